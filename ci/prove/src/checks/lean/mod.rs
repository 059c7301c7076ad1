//! Lean. One `lake build` makes the modules of all chosen claims. Then Lean prints the statements
//! and axioms of those that built.

pub mod install;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::files::{self, excerpt};
use crate::job::{Job, Once};
use crate::language;
use crate::process::{Finished, Share};
use crate::query::{Lean, Query};
use crate::statements::Statements;

const PACKAGE: &str = "proofs/lean";
const SOURCES: &str = "{proofs/lean,extraction/lean,extraction/hax}/**/*.lean";
const STANDARD_AXIOMS: [&str; 3] = ["propext", "Classical.choice", "Quot.sound"];
const AUDIT: &str = include_str!("Audit.lean");

#[derive(Default)]
pub struct Checker(Once<Built>);

struct Built {
    /// Why a module is not built.
    broken: BTreeMap<String, String>,
    /// By the step that the modules come after.
    audits: BTreeMap<Option<String>, Audit>,
}

/// What `Audit.lean` writes.
#[derive(Deserialize)]
struct Audit {
    theorems: BTreeMap<String, Theorem>,
    /// The text of each theorem and definition.
    texts: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Theorem {
    axioms: Vec<String>,
    definitions: Vec<String>,
}

impl Checker {
    pub fn check(&self, job: &Job, query: &Lean) -> Result<Statements> {
        let Built { broken, audits } = job.once(&self.0, Built::run)?;
        if let Some(why) = broken.get(&query.module) {
            bail!("{why}");
        }
        let audit = &audits[&query.after];
        let mut statements = Statements::new();
        for name in &query.theorems {
            let theorem = audit.theorems.get(name);
            let theorem = theorem.with_context(|| format!("there is no theorem {name}"))?;
            for axiom in &theorem.axioms {
                let standard = STANDARD_AXIOMS.contains(&axiom.as_str());
                ensure!(standard, "{name} rests on the axiom {axiom}");
            }
            let definitions = theorem.definitions.iter().map(|name| ("definition", name));
            for (kind, name) in definitions.chain([("theorem", name)]) {
                let text = audit.texts.get(name).context("Lean's answer is partial")?;
                statements.insert(format!("{kind} {name}"), text.clone());
            }
        }
        Ok(statements)
    }
}

impl Built {
    fn run(job: &Job) -> Result<Self> {
        let mut queries = Vec::new();
        let mut broken = BTreeMap::new();
        for claim in &job.batch.claims {
            if let Query::Lean(query) = &claim.query {
                queries.push(query);
            }
        }
        for step in BTreeSet::from_iter(queries.iter().filter_map(|query| query.after.as_ref())) {
            if let Err(why) = job.step(step) {
                let waiting = queries.iter().filter(|q| q.after.as_ref() == Some(step));
                broken.extend(waiting.map(|query| (query.module.clone(), format!("{why:#}"))));
            }
        }
        // From the disk, since the steps have just written some of them.
        let mut refusals = Vec::new();
        for path in files::list(job.root(), &[SOURCES])? {
            let text = files::read(&job.root().join(&path))?;
            refusals.extend(language::refusals(&path, &text));
        }
        ensure!(refusals.is_empty(), refusals.join("\n"));

        queries.retain(|query| !broken.contains_key(&query.module));
        broken.extend(build(job, &modules(&queries))?);
        queries.retain(|query| !broken.contains_key(&query.module));
        // What one step brings in must not change how the statements of another are printed.
        queries.sort_by_key(|query| &query.after);
        let mut audits = BTreeMap::new();
        for group in queries.chunk_by(|a, b| a.after == b.after) {
            audits.insert(group[0].after.clone(), audit(job, group)?);
        }
        Ok(Self { broken, audits })
    }
}

fn modules<'a>(queries: &[&'a Lean]) -> BTreeSet<&'a str> {
    queries.iter().map(|query| query.module.as_str()).collect()
}

fn lake(job: &Job, label: &str, arguments: &[String]) -> Result<Finished> {
    let mut command = job.runner().command("lake");
    command.current_dir(job.root().join(PACKAGE));
    command.env("LEAN_NUM_THREADS", job.project().jobs.to_string());
    job.run(label, command.args(arguments), Share::AllCores)
}

/// Builds the modules, and says for each one that fails what Lean said. Lake carries on after an
/// error, so one failure does not hide other results.
fn build(job: &Job, modules: &BTreeSet<&str>) -> Result<BTreeMap<String, String>> {
    let mut broken = BTreeMap::new();
    if modules.is_empty() {
        return Ok(broken);
    }
    let mut arguments = vec!["build".into()];
    arguments.extend(modules.iter().map(|module| format!("+{module}")));
    let all = lake(job, "lake build", &arguments)?;
    if all.succeeded() {
        return Ok(broken);
    }
    for module in modules {
        let arguments = ["build".into(), "--no-build".into(), format!("+{module}")];
        let one = lake(job, &format!("lake status of {module}"), &arguments)?;
        if !one.succeeded() {
            let messages = excerpt(&errors(&all, &one));
            broken.insert(module.to_string(), format!("{}\n{messages}", all.ending()));
        }
    }
    Ok(broken)
}

/// Lean's errors in the modules that `status` lists as out of date, or else all of Lake's.
fn errors(build: &Finished, status: &Finished) -> String {
    let listed = status.stdout.lines().chain(status.stderr.lines());
    let unbuilt: Vec<_> = listed.filter_map(|line| line.strip_prefix("- ")).collect();
    let (mut in_module, mut in_error) = (false, false);
    let mut text = String::new();
    for line in build.stdout.lines() {
        if line.starts_with(['✖', '✔', '⚠', 'ℹ']) || line.starts_with("Some required") {
            in_module = line.split(' ').any(|word| unbuilt.contains(&word));
            in_error = false;
        } else if let Some(("error" | "warning" | "info" | "trace", _)) = line.split_once(": ") {
            in_error = line.starts_with("error");
        }
        if in_module && in_error {
            text += &format!("{line}\n");
        }
    }
    match text.is_empty() {
        true => build.stderr.clone() + &build.stdout,
        false => text,
    }
}

fn audit(job: &Job, queries: &[&Lean]) -> Result<Audit> {
    let project = job.project();
    let (source, answer) = (project.work("Audit.lean"), project.work("audit.json"));
    let theorems = BTreeSet::from_iter(queries.iter().flat_map(|query| &query.theorems));
    let imports = modules(queries).into_iter();
    let imports: String = imports.map(|module| format!("import {module}\n")).collect();
    // Lean reads these JSON strings and lists as its own.
    let call = format!(
        "run_meta SkyeAudit.write {} {}\n",
        serde_json::to_string(&answer)?,
        serde_json::to_string(&theorems)?
    );
    files::update(&source, imports + AUDIT + &call)?;
    files::remove(&answer)?;
    let arguments = ["env", "lean", &source.to_string_lossy()].map(String::from);
    lake(job, "lean statements", &arguments)?.checked()?;
    Ok(serde_json::from_str(&files::read(&answer)?)?)
}
