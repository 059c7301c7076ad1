//! Jasmin's checkers: constant time, speculative constant time, and safety.

use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Check, Job};
use crate::claims::{Claim, Manifest, Verdict};
use crate::process::{Finished, Share, locked};
use crate::statements::Statements;

const TOOL: &str = "jasmin";
/// This module: a check under other flags is another check.
const RULES: &str = "ci/prove/src/checks/jasmin.rs";
const SOURCES: &str = "jasmin";
const EXPORT_PREFIX: &str = "skye_";

/// `jasmin-ct` on every function of a file. The exports' security types are pinned, because an
/// export that calls its secrets public would pass.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ConstantTime {
    source: String,
    #[serde(default)]
    speculative: bool,
}

/// The safety checker on some exports. It reports the memory that an export touches through a raw
/// pointer in place of judging it, so those ranges are pinned.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Safety {
    source: String,
    exports: Vec<Export>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Export {
    name: String,
    #[serde(default)]
    flags: Vec<String>,
    /// Constraints that the checker must print, such as `inv_n ≥ mem_out`.
    #[serde(default)]
    bounds: Vec<String>,
}

/// What differs between the checkers.
trait Checker {
    fn verdict(&self, job: &Job) -> Result<Statements>;

    fn source(&self) -> &str;

    /// Whether the entry asks about nothing.
    fn is_empty(&self) -> bool {
        false
    }
}

impl<T: Checker> Check for T {
    fn run(&self, job: &Job) -> Result<Statements> {
        let named = |(name, text)| (format!("{name} in {}", job.claim.id), text);
        Ok(self.verdict(job)?.into_iter().map(named).collect())
    }

    fn inputs(&self) -> Vec<String> {
        vec![SOURCES.into(), RULES.into(), self.source().into()]
    }

    fn validate(&self, _: &Manifest) -> Result<()> {
        ensure!(!self.is_empty(), "`exports` is empty");
        Ok(())
    }

    fn tool(&self) -> Option<&'static str> {
        Some(TOOL)
    }

    fn is_pinned(&self, claim: &Claim) -> bool {
        claim.expect == Verdict::Holds
    }

    fn can_reject(&self) -> bool {
        true
    }
}

impl Checker for ConstantTime {
    fn verdict(&self, job: &Job) -> Result<Statements> {
        let (mode, rejection) = match self.speculative {
            true => ("--sct", "but should be at most #public"),
            false => ("--print", "it needs to be public"),
        };
        let mut command = job.runner().command("jasmin-ct");
        command.args(["--doit", mode, &self.source]);
        let finished = job.run(&job.claim.id, &mut command, Share::OneCore)?;
        if job.claim.expect == Verdict::Rejected {
            return rejected(finished, rejection);
        }
        let printed = finished.checked()?.stdout;
        let printed = printed.replace("/* Security types:", "").replace("*/", "");
        let types = export_types(&printed);
        ensure!(!types.is_empty(), "{} has no exports", self.source);
        Ok([("security types".into(), types)].into())
    }

    fn source(&self) -> &str {
        &self.source
    }
}

/// One line for each export. The checker starts a function with an annotation or a modifier.
fn export_types(printed: &str) -> String {
    let mut functions: Vec<String> = Vec::new();
    for word in printed.split_whitespace() {
        match functions.last_mut() {
            Some(last) if !matches!(word, "#[ct" | "modmsf" | "nomodmsf") => {
                *last += &format!(" {word}");
            }
            _ => functions.push(word.into()),
        }
    }
    functions.retain(|function| function.contains(&format!(" {EXPORT_PREFIX}")));
    functions.join("\n")
}

impl Checker for Safety {
    fn verdict(&self, job: &Job) -> Result<Statements> {
        let statements = Mutex::new(Statements::new());
        job.each(&self.exports, |export| {
            let mut command = job.runner().command("jasminc");
            command.args(["-checksafety", "-slice", &export.name]);
            command.args(&export.flags).arg(&self.source);
            let label = format!("{} {}", job.claim.id, export.name);
            let finished = job.run(&label, &mut command, Share::OneCore)?;
            let printed = match job.claim.expect {
                Verdict::Holds => export.ranges(finished.checked()?)?,
                Verdict::Rejected => rejected(finished, "Possible Safety Violation")?,
            };
            locked(&statements).extend(printed);
            Ok(())
        })?;
        Ok(locked(&statements).clone())
    }

    fn source(&self) -> &str {
        &self.source
    }

    fn is_empty(&self) -> bool {
        self.exports.is_empty()
    }
}

impl Export {
    fn ranges(&self, finished: Finished) -> Result<Statements> {
        let name = &self.name;
        let printed = finished.stderr + &finished.stdout;
        let (_, ranges) = printed
            .split_once(&format!("Analyzing function {name}\n"))
            .and_then(|(_, rest)| rest.split_once("*** No Safety Violation"))
            .with_context(|| format!("the safety checker gave no verdict on {name}"))?;
        // Sorted, since the order in which they come shifts with unrelated changes.
        let mut constraints: Vec<_> = ranges.split(['\n', '{', ',', '}']).map(str::trim).collect();
        constraints.retain(|line| !line.is_empty() && !line.ends_with(':'));
        constraints.sort_unstable();
        for bound in &self.bounds {
            ensure!(
                constraints.contains(&bound.as_str()),
                "the safety checker does not show `{bound}` for {name}:{ranges}"
            );
        }
        Ok([(format!("memory ranges of {name}"), constraints.join("\n"))].into())
    }
}

/// A control counts only if the checker itself refuses it: a syntax error does not.
fn rejected(finished: Finished, message: &str) -> Result<Statements> {
    let refused = finished.status.is_some_and(|status| !status.success());
    if !(refused && (finished.stderr.contains(message) || finished.stdout.contains(message))) {
        let other = finished.checked();
        other.context("the control failed for another reason than its fault")?;
        bail!("the checker accepted a program that it must reject");
    }
    Ok(Statements::new())
}
