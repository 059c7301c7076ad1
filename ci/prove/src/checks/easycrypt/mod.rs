//! EasyCrypt. It trusts whatever a file imports, so every claim rests on all files being checked.

mod printed;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::session::Once;
use super::{Check, Job, Query};
use crate::claims::{Claim, Manifest};
use crate::files;
use crate::process::{Runner, Share};
use crate::scan::Language;
use crate::statements::Statements;
use crate::tools::Tool;
use printed::Printed;

pub const TOOL: &str = "easycrypt";
const HAND_WRITTEN: &str = "proofs/easycrypt/";
const SOURCES: [&str; 2] = [
    "proofs/easycrypt/**/*.{ec,eca}",
    "extraction/easycrypt/**/*.{ec,eca}",
];
/// This module: a check under other flags or other rules is another check.
const RULES: &str = "ci/prove/src/checks/easycrypt";
const LIBRARY_VARIABLE: &str = "JASMIN_ECLIB";
const SOLVERS: [&str; 4] = ["-p", "Z3", "-p", "CVC5"];
const SOLVER_TIMEOUT: Duration = Duration::from_secs(20);

/// `exit` ends a file early, and `fail` lets a command go wrong.
const LANGUAGE: Language = Language {
    comment: ("(*", "*)"),
    inert: r#""(?s:[^"\\]|\\.)*""#,
    refused: r"\b(?:admit|admitted|abort|exit|fail|undo|Proofs)\b|\bpragma\s+res(?:et|tart)\b",
};

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Theorems {
    theory: String,
    theorems: Vec<String>,
}

#[derive(Default)]
pub struct State {
    /// Arguments that name Why3's configuration and Jasmin's library.
    arguments: Vec<OsString>,
    printed: Once<Printed>,
    checked: Once<()>,
}

impl State {
    pub fn set_up(&mut self, runner: &Runner, tool: &Tool) -> Result<()> {
        tool.probe(runner)?;
        let why3 = runner.project.work("why3.conf");
        files::remove(&why3)?;
        let easycrypt = |action: &str| {
            let mut command = runner.command(TOOL);
            command.args([action, "-why3"]).arg(&why3);
            runner.ask(&format!("{TOOL} {action}"), &mut command)
        };
        easycrypt("why3config")?;
        let configuration = easycrypt("config")?;
        for prover in ["Z3@", "CVC5@"] {
            let name = prover.trim_end_matches('@');
            ensure!(configuration.contains(prover), "Why3 does not find {name}");
        }

        self.arguments = vec!["-why3".into(), why3.into()];
        if let Some(library) = jasmin_library(runner)? {
            let mut include = OsString::from("Jasmin:");
            include.push(library);
            self.arguments.extend(["-I".into(), include]);
        } else if !configuration.contains("Jasmin@") {
            bail!("Jasmin's EasyCrypt library is not found; set {LIBRARY_VARIABLE}");
        }
        Ok(())
    }
}

fn jasmin_library(runner: &Runner) -> Result<Option<PathBuf>> {
    let is_library = |directory: &PathBuf| directory.join("JModel_x86.ec").is_file();
    if let Some(named) = std::env::var_os(LIBRARY_VARIABLE) {
        let named = std::path::absolute(named)?;
        ensure!(is_library(&named), "no JModel_x86.ec in {LIBRARY_VARIABLE}");
        return Ok(Some(named));
    }
    let link = runner.find("jasminc");
    let target = link.as_ref().and_then(|link| fs::canonicalize(link).ok());
    let programs = link.iter().chain(&target);
    let prefixes = programs.filter_map(|program| program.ancestors().nth(2));
    let mut beside = prefixes.map(|prefix| prefix.join("lib/easycrypt/jasmin"));
    Ok(beside.find(is_library))
}

impl Theorems {
    fn paths(&self) -> Vec<String> {
        let path = |name| format!("{}.{name}", self.theory);
        self.theorems.iter().map(path).collect()
    }
}

impl Check for Theorems {
    fn run(&self, job: &Job) -> Result<Statements> {
        let state = &job.session.easycrypt;
        let printed = job.once(&state.printed, |job| Sources::find(job)?.print(job))?;
        printed.statements(&self.paths())
    }

    fn confirm(&self, job: &Job) -> Result<()> {
        let checked = &job.session.easycrypt.checked;
        job.once(checked, |job| Sources::find(job)?.check(job))
            .copied()
    }

    fn inputs(&self) -> Vec<String> {
        SOURCES
            .into_iter()
            .chain([RULES])
            .map(String::from)
            .collect()
    }

    fn validate(&self, _: &Manifest) -> Result<()> {
        ensure!(!self.theorems.is_empty(), "`theorems` is empty");
        Ok(())
    }

    fn tool(&self) -> Option<&'static str> {
        Some(TOOL)
    }

    fn is_pinned(&self, _: &Claim) -> bool {
        true
    }
}

/// All of the project's theories, the longest first so that no core is left waiting for one.
struct Sources(Vec<String>);

fn theory(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.split('.').next().unwrap_or(name)
}

impl Sources {
    fn find(job: &Job) -> Result<Self> {
        let root = job.root();
        if let Some(path) = files::list(root, &["**/easycrypt.project"])?.first() {
            bail!("{path} is refused: it could import theories that are not checked");
        }
        let mut paths = files::list(root, &SOURCES)?;
        let mut theories = BTreeSet::new();
        for name in paths.iter().map(|path| theory(path)) {
            ensure!(theories.insert(name), "two files define the theory {name}");
        }
        let length = |path: &String| fs::metadata(root.join(path)).map_or(0, |file| file.len());
        paths.sort_by_cached_key(|path| {
            std::cmp::Reverse((path.starts_with(HAND_WRITTEN), length(path)))
        });
        Ok(Self(paths))
    }

    /// Runs EasyCrypt on one file, and returns what it printed.
    fn compile(&self, job: &Job, file: &Path) -> Result<String> {
        let mut command = job.runner().command(TOOL);
        command.args(["compile", "-script", "-no-eco", "-pp-width", "100"]);
        let seconds = job.allow(SOLVER_TIMEOUT).as_secs().to_string();
        command.args(SOLVERS).args(["-timeout", &seconds]);
        command.args(&job.session.easycrypt.arguments);
        let directories = self.0.iter().filter_map(|path| Path::new(path).parent());
        for directory in BTreeSet::from_iter(directories) {
            command.arg("-I").arg(directory);
        }
        let name = file.file_name().context("a source has no name")?.display();
        let label = format!("{TOOL} {name}");
        let mut finished = job.run(&label, command.arg(file), Share::OneCore)?;
        // With -script, progress lines start with P, and a message takes one line.
        let lines = finished.stderr.lines();
        let messages: Vec<_> = lines.filter(|line| !line.starts_with("P ")).collect();
        finished.stderr = messages.join("\n").replace("\\n", "\n");
        Ok(finished.checked()?.stdout)
    }

    fn check(&self, job: &Job) -> Result<()> {
        job.each(&self.0, |path| {
            // EasyCrypt skips a file whose .eco is up to date, even with -no-eco.
            files::remove(&job.root().join(path).with_extension("eco"))?;
            self.compile(job, Path::new(path)).map(drop)
        })
    }

    /// Loads every theory, which also refuses a file that ends inside a proof, and prints the
    /// claims' lemmas, the hand-written theories and all axioms.
    fn print(&self, job: &Job) -> Result<Printed> {
        LANGUAGE.scan(job.root(), &self.0)?;
        let all: BTreeSet<_> = self.0.iter().map(|path| theory(path)).collect();
        let hand_written = self.0.iter().filter(|path| path.starts_with(HAND_WRITTEN));
        let ours: BTreeSet<_> = hand_written.map(|path| theory(path)).collect();
        let mut query = String::from("require import AllCore List.\n");
        query.extend(all.iter().map(|name| format!("require {name}.\n")));
        for claim in &job.session.claims {
            if let Query::Easycrypt(theorems) = &claim.query {
                let paths = theorems.paths().into_iter();
                query.extend(paths.map(|path| format!("print lemma {path}.\n")));
            }
        }
        query.extend(ours.iter().map(|name| format!("print theory {name}.\n")));
        query += "print axiom.\n";
        let file = job.session.project().work("PrintStatements.ec");
        files::update(&file, query)?;
        Printed::parse(&self.compile(job, &file)?, &ours)
    }
}
