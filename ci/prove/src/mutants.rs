//! `make mutants`: plants the faults of `ci/mutants.toml` in a scratch copy, one at a time, and
//! expects a claim or a test to fail on each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde::Deserialize;

use crate::outcome::Status;
use crate::process::{Finished, Runner, Share};
use crate::project::{LEAN_BUILD, Project};
use crate::{files, generate, pattern, prove};

const PATH: &str = "ci/mutants.toml";
const TEST_TIMEOUT: Duration = Duration::from_secs(900);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    mutant: Vec<Mutant>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mutant {
    id: String,
    /// A glob. The first of its files in which `find` matches is changed, at the first match.
    file: String,
    find: String,
    replace: String,
    /// The generators to run after the change, as a pattern over claims.
    regenerate: Option<String>,
    /// A pattern over claims. One of them must fail, with a reason that `reason` matches.
    claim: Option<String>,
    /// In place of `claim`, a script. It must fail, and print a line that `reason` matches.
    test: Option<String>,
    reason: String,
    /// Hides the optional tools, so that only cargo and Lean can catch the fault.
    #[serde(default)]
    lean_only: bool,
}

enum Fate {
    Killed(String),
    Survived(String),
    Skipped(String),
}

/// A copy of the project that keeps its build caches from one mutant, and one run, to the next.
struct Scratch<'a> {
    original: &'a Project,
    directory: PathBuf,
    /// For each pattern of claims that passes unmutated, the missing tool if there is one.
    baselines: BTreeMap<&'a str, Option<String>>,
    /// The scripts that pass unmutated.
    passing: BTreeSet<&'a str>,
}

/// Returns whether no mutant survived and, if `strict`, none was skipped.
pub fn run(project: &Project, only: Option<&str>, strict: bool) -> Result<bool> {
    let table: Table = files::read_toml(&project.root, PATH)?;
    let mutants = pattern::select(&table.mutant, |mutant| &mutant.id, only).context("ONLY")?;
    ensure!(!mutants.is_empty(), "{PATH} has no mutants");
    let mut scratch = Scratch::new(project)?;
    let (mut killed, mut survived, mut skipped) = (0, 0, 0);
    for mutant in mutants {
        let fate = scratch.try_mutant(mutant);
        let (count, word, detail) = match fate.with_context(|| format!("mutant {}", mutant.id))? {
            Fate::Killed(detail) => (&mut killed, "killed by", detail),
            Fate::Survived(detail) => (&mut survived, "SURVIVED:", detail),
            Fate::Skipped(detail) => (&mut skipped, "skipped:", detail),
        };
        *count += 1;
        println!("{}: {word} {detail}", mutant.id);
    }
    if let Some(only) = only {
        println!("Partial run: ONLY={only}.");
    }
    println!("{killed} killed, {survived} survived, {skipped} skipped");
    let unchecked = strict && skipped > 0;
    if unchecked {
        println!("STRICT=1: a mutant that is skipped fails the run.");
    }
    Ok(survived == 0 && !unchecked)
}

impl<'a> Scratch<'a> {
    fn new(original: &'a Project) -> Result<Self> {
        let directory = original.root.join("target/mutants");
        let optional = original.tools.values().filter(|tool| tool.optional);
        let programs = optional.flat_map(|tool| tool.programs.keys());
        let hidden: BTreeSet<_> = programs.map(String::as_str).collect();
        files::path_without(&hidden, &directory.join("bin"))?;
        let (built, copy) = (
            original.root.join(LEAN_BUILD),
            directory.join("tree").join(LEAN_BUILD),
        );
        files::create_parent(&copy)?;
        if built.is_dir() && !copy.exists() {
            let runner = Runner::new(original);
            let mut command = runner.command("cp");
            command.arg("-R").args([built, copy]);
            runner.ask("copy of Lean's build", &mut command)?;
        }
        Ok(Self {
            original,
            directory,
            baselines: BTreeMap::new(),
            passing: BTreeSet::new(),
        })
    }

    fn restore(&self) -> Result<PathBuf> {
        let tree = self.directory.join("tree");
        files::mirror(&self.original.root, &tree, &["*", "!**/Generated"])?;
        Ok(tree)
    }

    fn open(&self, lean_only: bool) -> Result<Project> {
        let mut project = Project::open(&self.directory.join("tree"), self.original.jobs)?;
        project.progress = false;
        // Cargo goes by file times, and would take a mutant's build for the original's.
        let cargo = self.directory.join("cargo");
        project.environment.insert("CARGO_TARGET_DIR", cargo.into());
        if lean_only {
            let bin = self.directory.join("bin");
            project.environment.insert("PATH", bin.into());
        }
        Ok(project)
    }

    /// A failure means something only if the claims pass without the fault.
    fn missing_tool(&mut self, claims: &'a str) -> Result<Option<String>> {
        if !self.baselines.contains_key(claims) {
            eprintln!("checking {claims} without a fault");
            self.restore()?;
            let project = self.open(false)?;
            let outcomes = prove::run(&project, Some(claims), prove::Mode::default())?;
            if let Some(bad) = outcomes.iter().find(|o| !o.status.passes(false)) {
                bail!("{} fails without a fault: {}", bad.claim.id, bad.reason);
            }
            let lacking = outcomes.into_iter().find_map(|outcome| outcome.lacking);
            self.baselines.insert(claims, lacking);
        }
        Ok(self.baselines[claims].clone())
    }

    fn test(&self, script: &str) -> Result<Finished> {
        let project = self.open(false)?;
        let runner = Runner::new(&project);
        runner.run(
            "test",
            &mut runner.shell(script),
            Share::AllCores,
            TEST_TIMEOUT,
        )
    }

    fn try_mutant(&mut self, mutant: &'a Mutant) -> Result<Fate> {
        let reason = Regex::new(&mutant.reason)?;
        match (&mutant.claim, &mutant.test) {
            (Some(claims), None) => self.try_claims(mutant, claims, &reason),
            (None, Some(script)) => self.try_test(mutant, script, &reason),
            _ => bail!("give either `claim` or `test`"),
        }
    }

    fn try_test(&mut self, mutant: &Mutant, script: &'a str, reason: &Regex) -> Result<Fate> {
        if self.passing.insert(script) {
            eprintln!("running `{script}` without a fault");
            self.restore()?;
            let unmutated = self.test(script)?.checked();
            unmutated.context("the test fails without a fault")?;
        }
        mutant.plant(&self.restore()?)?;
        let finished = self.test(script)?;
        let mut lines = finished.stdout.lines().chain(finished.stderr.lines());
        Ok(match lines.find(|line| reason.is_match(line)) {
            _ if finished.succeeded() => Fate::Survived("the test still passes".into()),
            Some(line) => Fate::Killed(line.into()),
            None => Fate::Survived(format!("failed otherwise: {}", finished.ending())),
        })
    }

    fn try_claims(&mut self, mutant: &'a Mutant, claims: &'a str, reason: &Regex) -> Result<Fate> {
        for claims in mutant.regenerate.as_deref().into_iter().chain([claims]) {
            if let Some(advice) = self.missing_tool(claims)?.filter(|_| !mutant.lean_only) {
                return Ok(Fate::Skipped(advice));
            }
        }
        mutant.plant(&self.restore()?)?;
        let project = self.open(mutant.lean_only)?;
        if let Some(generators) = &mutant.regenerate {
            generate::run(&project, Some(generators))?;
        }
        let mut outcomes = prove::run(&project, Some(claims), prove::Mode::default())?;
        outcomes.retain(|outcome| matches!(outcome.status, Status::Failed | Status::Stale));
        for outcome in &outcomes {
            if let Some(line) = outcome.reason.lines().find(|line| reason.is_match(line)) {
                return Ok(Fate::Killed(format!("{}: {line}", outcome.claim.id)));
            }
        }
        Ok(Fate::Survived(match outcomes.first() {
            Some(other) => format!("{} failed otherwise: {}", other.claim.id, other.reason),
            None => format!("{claims} still passes"),
        }))
    }
}

impl Mutant {
    fn plant(&self, tree: &std::path::Path) -> Result<()> {
        let find = Regex::new(&self.find)?;
        for path in files::list(tree, &[&self.file])? {
            let text = files::read(&tree.join(&path))?;
            if find.is_match(&text) {
                let mutated = find.replace(&text, &self.replace);
                let changed = files::update(&tree.join(&path), &*mutated)?;
                ensure!(changed, "the replacement leaves {path} as it is");
                return Ok(());
            }
        }
        bail!("`{}` matches nothing in {}", self.find, self.file)
    }
}
