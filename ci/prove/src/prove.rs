//! From checks to statuses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result};

use crate::checks::Checkers;
use crate::claims::Claim;
use crate::history::History;
use crate::job::{Batch, Job};
use crate::outcome::{Outcome, Status};
use crate::probe::Found;
use crate::process::{Broke, Runner, locked};
use crate::project::{LEAN_BUILD, Project};
use crate::statements::{self, Statements};
use crate::tree::Tree;
use crate::{files, pattern};

#[derive(Clone, Copy, Default)]
pub struct Mode {
    /// Nothing may rest on the lock or the cache, not even a claim that a chosen one needs.
    pub strict: bool,
    /// Records the claims' statements in place of comparing them.
    pub pin: bool,
    /// Nothing may rest on an earlier run, not even a module that Lean has built.
    pub fresh: bool,
}

struct Run<'a, 'b> {
    batch: Batch<'b>,
    checkers: &'b Checkers<'a>,
    history: &'b History<'a>,
    mode: Mode,
    outcomes: BTreeMap<&'a str, OnceLock<Outcome<'a>>>,
    project: &'a Project,
    /// What the provers printed for the claims that passed.
    printed: Mutex<BTreeMap<&'a str, Statements>>,
}

/// Checks the chosen claims and updates the lock.
pub fn run<'a>(project: &'a Project, only: Option<&str>, mode: Mode) -> Result<Vec<Outcome<'a>>> {
    let manifest = &project.manifest;
    let chosen = pattern::select(&manifest.claims, |claim| &claim.id, only).context("ONLY")?;
    let needs = chosen.iter().flat_map(|claim| manifest.needs(claim));
    let involved = needs.chain(chosen.iter().copied());
    let involved = BTreeMap::from_iter(involved.map(|claim| (&*claim.id, claim)));
    let claims = Vec::from_iter(involved.values().copied());

    let (tree, mut runner) = (Tree::open(&project.root)?, Runner::new(project));
    let checkers = Checkers::open(&mut runner, &tree, &claims);
    let tools = claims.iter().map(|&c| (c, checkers.tool(project, c).ok()));
    let reuse = !(mode.strict || mode.pin || mode.fresh);
    let history = History::open(&runner, &tree, tools, reuse)?;
    if mode.fresh && claims.iter().any(|claim| claim.tool == "lean") {
        files::remove(&project.root.join(LEAN_BUILD).join("build"))?;
    }
    let unchecked = claims
        .iter()
        .filter(|claim| history.cached(claim).is_none());
    let run = Run {
        batch: Batch::new(runner, &tree, unchecked.copied().collect()),
        checkers: &checkers,
        history: &history,
        mode,
        outcomes: involved.keys().map(|id| (*id, OnceLock::new())).collect(),
        project,
        printed: Mutex::default(),
    };

    let done = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        for claim in &chosen {
            scope.spawn(|| {
                let outcome = run.outcome(claim);
                let (done, all) = (done.fetch_add(1, Ordering::Relaxed) + 1, chosen.len());
                let (id, status) = (&claim.id, outcome.status.name());
                if !outcome.cached {
                    project.say(format_args!("[{done:2}/{all:2}] {id}: {status}"));
                }
            });
        }
    });
    if mode.pin {
        run.pin()?;
    }
    let outcomes = chosen.iter().map(|claim| run.outcome(claim).clone());
    let outcomes = outcomes.collect();
    let all: Vec<_> = run
        .outcomes
        .values()
        .filter_map(OnceLock::get)
        .cloned()
        .collect();
    drop(run);
    history.record(&all, mode.pin)?;
    Ok(outcomes)
}

impl<'a> Run<'a, '_> {
    fn outcome(&self, claim: &'a Claim) -> &Outcome<'a> {
        self.outcomes[claim.id.as_str()].get_or_init(|| self.decide(claim))
    }

    fn decide(&self, claim: &'a Claim) -> Outcome<'a> {
        let needs = self.project.manifest.needs(claim);
        let mut needs = needs.map(|need| self.outcome(need));
        let unmet = needs.find(|need| !need.status.passes(self.mode.strict));
        match (self.checkers.tool(self.project, claim), unmet) {
            (Err(lack), _) if lack.fatal => Outcome::new(claim, Status::Failed, lack.advice),
            (tool, Some(need)) => {
                let (id, status) = (&need.claim.id, need.status);
                let reason = format!("it needs {id}, which is {}: {}", status.name(), need.reason);
                let status = tool.as_ref().map_or(Status::Stale, |_| status);
                Outcome {
                    lacking: tool.err().map(|lack| lack.advice).or(need.lacking.clone()),
                    ..Outcome::new(claim, status, reason)
                }
            }
            (Err(lack), None) => self.history.consult_lock(claim, lack.advice),
            (Ok(found), None) => self.check(claim, found),
        }
    }

    fn check(&self, claim: &'a Claim, found: &Found) -> Outcome<'a> {
        let proved = |note, cached| Outcome {
            note,
            cached,
            ..Outcome::new(claim, Status::Proved, "")
        };
        let job = Job::new(&self.batch, claim, self.history.is_hurried(claim));
        let outcome = match self.history.cached(claim) {
            Some(entry) => proved(entry.note.clone(), true),
            None => match self.verdict(&job, claim) {
                Ok(note) => proved(note, false),
                // A version that breaks off has said nothing against the claim.
                Err(error) if found.untried && error.is::<Broke>() => {
                    return self.unusable(claim, found, &error);
                }
                Err(error) => Outcome::new(claim, Status::Failed, format!("{error:#}")),
            },
        };
        Outcome {
            version: Some(found.describe()),
            time: job.time(),
            ..outcome
        }
    }

    fn unusable(&self, claim: &'a Claim, found: &Found, error: &anyhow::Error) -> Outcome<'a> {
        let advice = format!(
            "use versions that ci/tools.toml lists as tried ({} broke off; see target/prove/logs/)",
            found.describe()
        );
        let mut outcome = self.history.consult_lock(claim, advice);
        outcome.reason += &format!("\n{error:#}");
        outcome
    }

    /// Succeeds if the claim holds, with a note if not all of its statements could be compared.
    fn verdict(&self, job: &Job, claim: &'a Claim) -> Result<Option<String>> {
        let printed = self.checkers.run(job, self.history.is_on_record(claim))?;
        let mut note = None;
        if let Some(path) = claim.statements_file().filter(|_| !self.mode.pin) {
            let pinned = statements::pinned(self.batch.tree, claim)?;
            note = statements::compare(claim, &printed, &pinned).context(path)?.map(|version| {
                let tool = &claim.tool;
                format!("Bounds or library axioms that {tool} {version} pinned were not compared: another version ran.")
            });
        }
        self.checkers.confirm(job)?;
        locked(&self.printed).insert(&claim.id, printed);
        Ok(note)
    }

    /// A file keeps its other blocks unless every claim that shares it has just printed its own.
    fn pin(&self) -> Result<()> {
        let (claims, printed) = (&self.project.manifest.claims, locked(&self.printed));
        let passed = claims.iter().filter(|c| printed.contains_key(&*c.id));
        for path in BTreeSet::from_iter(passed.filter_map(Claim::statements_file)) {
            let sharing = claims
                .iter()
                .filter(|c| c.statements_file().as_ref() == Some(&path));
            let (mut kept, mut new) = (Statements::new(), Statements::new());
            for claim in sharing.clone() {
                match printed.get(&*claim.id) {
                    Some(blocks) => new.extend(blocks.clone()),
                    None => kept = statements::pinned(self.batch.tree, claim)?,
                }
            }
            for claim in sharing.filter(|claim| printed.contains_key(&*claim.id)) {
                kept.retain(|name, _| !statements::is_due(claim, name));
            }
            if statements::write(&self.project.root.join(&path), kept, new)? {
                let line = format_args!("updated {path}: read the diff, and commit it");
                self.project.say(line);
            }
        }
        Ok(())
    }
}
