//! Jasmin's checkers: constant time, speculative constant time, and safety.

use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};

use crate::claims::Verdict;
use crate::job::Job;
use crate::process::{Finished, Share, locked};
use crate::query::{ConstantTime, Export, Safety};
use crate::statements::Statements;

const EXPORT_PREFIX: &str = "skye_";

/// The exports' security types are pinned, because an export that calls its secrets public would
/// pass.
pub fn constant_time(job: &Job, query: &ConstantTime) -> Result<Statements> {
    let (mode, rejection) = match query.speculative {
        true => ("--sct", "but should be at most #public"),
        false => ("--print", "it needs to be public"),
    };
    let (id, mut command) = (&job.claim.id, job.runner().command("jasmin-ct"));
    command.args(["--doit", mode, &query.source]);
    let finished = job.run(id, &mut command, Share::OneCore)?;
    if job.claim.expect == Verdict::Rejected {
        return rejected(finished, rejection).map(|()| Statements::new());
    }
    let printed = finished.checked()?.stdout;
    let printed = printed.replace("/* Security types:", "").replace("*/", "");
    let types = export_types(&printed);
    ensure!(!types.is_empty(), "{} has no exports", query.source);
    Ok([(format!("{id}: security types"), types)].into())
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

/// The checker reports the memory that an export touches through a raw pointer in place of judging
/// it, so those ranges are pinned.
pub fn safety(job: &Job, query: &Safety) -> Result<Statements> {
    let statements = Mutex::new(Statements::new());
    job.each(&query.exports, |export| {
        let (id, name) = (&job.claim.id, &export.name);
        let mut command = job.runner().command("jasminc");
        command.args(["-checksafety", "-slice", name]);
        command.args(&export.flags).arg(&query.source);
        let finished = job.run(&format!("{id} {name}"), &mut command, Share::OneCore)?;
        if job.claim.expect == Verdict::Rejected {
            return rejected(finished, "Possible Safety Violation");
        }
        let ranges = ranges(export, finished.checked()?)?;
        locked(&statements).insert(format!("{id}: memory ranges of {name}"), ranges);
        Ok(())
    })?;
    Ok(locked(&statements).clone())
}

fn ranges(export: &Export, finished: Finished) -> Result<String> {
    let name = &export.name;
    let printed = finished.stderr + &finished.stdout;
    let (_, ranges) = printed
        .split_once(&format!("Analyzing function {name}\n"))
        .and_then(|(_, rest)| rest.split_once("*** No Safety Violation"))
        .with_context(|| format!("the safety checker gave no verdict on {name}"))?;
    // Sorted, since the order in which they come shifts with unrelated changes.
    let mut constraints: Vec<_> = ranges.split(['\n', '{', ',', '}']).map(str::trim).collect();
    constraints.retain(|line| !line.is_empty() && !line.ends_with(':'));
    constraints.sort_unstable();
    for bound in &export.bounds {
        ensure!(
            constraints.contains(&bound.as_str()),
            "the safety checker does not show `{bound}` for {name}:{ranges}"
        );
    }
    Ok(constraints.join("\n"))
}

/// A control counts only if the checker itself refuses it: a syntax error does not.
fn rejected(finished: Finished, message: &str) -> Result<()> {
    let refused = finished.status.is_some_and(|status| !status.success());
    if !(refused && (finished.stderr.contains(message) || finished.stdout.contains(message))) {
        let other = finished.checked();
        other.context("the control failed for another reason than its fault")?;
        bail!("the checker accepted a program that it must reject");
    }
    Ok(())
}
