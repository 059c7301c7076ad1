//! EasyCrypt. It trusts whatever a file requires, so a claim has each such file checked by itself.

mod printed;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::files;
use crate::imports::{self, theory};
use crate::job::{Job, Once};
use crate::probe::{self, Found};
use crate::process::{Runner, Share};
use crate::query::{EasyCrypt, Query};
use crate::statements::Statements;
use crate::tools::Tool;
use crate::tree::Tree;
use printed::Printed;

const PROGRAM: &str = "easycrypt";
const HAND_WRITTEN: &str = "proofs/easycrypt/";
const LIBRARY_VARIABLE: &str = "JASMIN_ECLIB";
const LIBRARY_FILE: &str = "JModel_x86.ec";
const SOLVERS: [&str; 4] = ["-p", "Z3", "-p", "CVC5"];
const SOLVER_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Checker {
    version: String,
    /// Arguments that name Why3's configuration, Jasmin's library and our own folders.
    arguments: Vec<OsString>,
    /// All of the project's theories, by path.
    checked: BTreeMap<String, Once<()>>,
    printed: Once<Printed>,
}

impl Checker {
    pub fn set_up(&mut self, runner: &Runner, tree: &Tree, tool: &Tool) -> Result<Found> {
        let mut found = Found::probe(runner, tool)?;
        self.version = found.version(PROGRAM).into();
        let why3 = runner.project.work("why3.conf");
        files::remove(&why3)?;
        let easycrypt = |action: &str| {
            let mut command = runner.command(PROGRAM);
            command.args([action, "-why3"]).arg(&why3);
            runner.ask(&format!("{PROGRAM} {action}"), &mut command)
        };
        easycrypt("why3config")?;
        let configuration = easycrypt("config")?;
        for solver in ["Z3", "CVC5"] {
            let known = configuration.contains(&format!("{solver}@"));
            ensure!(known, "Why3 does not recognise this {solver}");
        }

        self.arguments = vec!["-why3".into(), why3.into()];
        let mut configured = configuration.lines().map(str::trim);
        let configured = configured.find_map(|line| line.strip_prefix("Jasmin@"));
        let Some(library) = jasmin_library(runner)?.or(configured.map(PathBuf::from)) else {
            bail!("Jasmin's EasyCrypt library is not found; set {LIBRARY_VARIABLE}");
        };
        for file in files::list(&library, &["*.ec"]).unwrap_or_default() {
            found.loads(&library.join(file));
        }
        let mut include = OsString::from("Jasmin:");
        include.push(library);
        self.arguments.extend(["-I".into(), include]);

        let paths = tree.list(&[imports::EASYCRYPT])?;
        for folder in BTreeSet::from_iter(paths.iter().filter_map(|p| Path::new(p).parent())) {
            self.arguments.extend(["-I".into(), folder.into()]);
        }
        self.checked = paths.into_iter().map(|p| (p, Once::default())).collect();
        Ok(found)
    }

    /// The claim's theorems, the definitions that they mention, and all axioms.
    pub fn print(&self, job: &Job, query: &EasyCrypt) -> Result<Statements> {
        let printed = job.once(&self.printed, |job| self.print_all(job))?;
        let theories = imports::theories(job.batch.tree, [&*query.theory])?;
        printed.statements(&query.paths(), |name| theories.contains_key(name))
    }

    /// Checks the files that the claim imports. So that no file goes unchecked, every claim also
    /// answers for those that none imports.
    pub fn check(&self, job: &Job, query: &EasyCrypt) -> Result<()> {
        let tree = job.batch.tree;
        let claims = job.project().manifest.claims.iter();
        let roots = claims.filter_map(|claim| match &claim.query {
            Query::Easycrypt(query) => Some(&*query.theory),
            _ => None,
        });
        let imported = imports::theories(tree, roots)?;
        let own = imports::theories(tree, [&*query.theory])?;
        let mut paths = Vec::from_iter(self.checked.keys());
        paths.retain(|path| own.contains_key(theory(path)) || !imported.contains_key(theory(path)));
        // The longest first, so that no core is left waiting for one.
        let length = |path: &str| tree.source(path).map_or(0, |source| source.text.len());
        paths.sort_by_key(|path| std::cmp::Reverse((path.starts_with(HAND_WRITTEN), length(path))));
        job.each(&paths, |path| {
            let check = |job: &Job| {
                // EasyCrypt skips a file whose .eco is up to date, even with -no-eco.
                files::remove(&job.root().join(path).with_extension("eco"))?;
                self.compile(job, path).map(drop)
            };
            job.once(&self.checked[*path], check).copied()
        })
    }

    /// Runs EasyCrypt on one file, and returns what it printed.
    fn compile(&self, job: &Job, file: &str) -> Result<String> {
        let mut command = job.runner().command(PROGRAM);
        command.args(["compile", "-script", "-no-eco", "-pp-width", "100"]);
        let seconds = job.allow(SOLVER_TIMEOUT).as_secs().to_string();
        command.args(SOLVERS).args(["-timeout", &seconds]);
        command.args(&self.arguments).arg(file);
        let label = format!("{PROGRAM} {}", imports::file_name(file));
        let mut finished = job.run(&label, &mut command, Share::OneCore)?;
        // With -script, progress lines start with P, and a message takes one line.
        let lines = finished.stderr.lines();
        let messages: Vec<_> = lines.filter(|line| !line.starts_with("P ")).collect();
        finished.stderr = messages.join("\n").replace("\\n", "\n");
        Ok(finished.checked()?.stdout)
    }

    /// Loads every theory, which also refuses a file that ends inside a proof, and prints the
    /// claims' lemmas, the hand-written theories and all axioms.
    fn print_all(&self, job: &Job) -> Result<Printed> {
        let (tree, paths) = (job.batch.tree, Vec::from_iter(self.checked.keys().cloned()));
        if let Some(path) = tree.list(&["**/easycrypt.project"])?.first() {
            bail!("{path} is refused: it could import theories that are not checked");
        }
        let mut all = BTreeSet::new();
        for name in paths.iter().map(|path| theory(path)) {
            ensure!(all.insert(name), "two files define the theory {name}");
        }
        tree.scan(&paths)?;
        let hand_written = paths.iter().filter(|path| path.starts_with(HAND_WRITTEN));
        let ours: BTreeSet<_> = hand_written.map(|path| theory(path)).collect();
        let mut text = String::from("require import AllCore List.\n");
        text.extend(all.iter().map(|name| format!("require {name}.\n")));
        for claim in &job.batch.claims {
            if let Query::Easycrypt(query) = &claim.query {
                let paths = query.paths().into_iter();
                text.extend(paths.map(|path| format!("print lemma {path}.\n")));
            }
        }
        text.extend(ours.iter().map(|name| format!("print theory {name}.\n")));
        text += "print axiom.\n";
        let file = job.project().work("PrintStatements.ec");
        files::update(&file, text)?;
        let output = self.compile(job, &file.to_string_lossy())?;
        Printed::parse(&output, &all, &ours, &self.version)
    }
}

fn jasmin_library(runner: &Runner) -> Result<Option<PathBuf>> {
    if let Some(named) = std::env::var_os(LIBRARY_VARIABLE) {
        let named = std::path::absolute(named)?;
        let is_library = named.join(LIBRARY_FILE).is_file();
        ensure!(is_library, "no {LIBRARY_FILE} in {LIBRARY_VARIABLE}");
        return Ok(Some(named));
    }
    let beside = |program| probe::library(runner, program, &["lib/easycrypt/jasmin"], LIBRARY_FILE);
    Ok(beside("jasminc").or_else(|| beside(PROGRAM)))
}
