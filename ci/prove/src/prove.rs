//! From checks to statuses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::checks::{Job, Session};
use crate::claims::Claim;
use crate::lock::{Inputs, Lock};
use crate::pattern;
use crate::project::Project;
use crate::statements::{self, Statements};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Proved,
    NotRechecked,
    Stale,
    Failed,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Proved, Self::NotRechecked, Self::Stale, Self::Failed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::NotRechecked => "not-rechecked",
            Self::Stale => "stale",
            Self::Failed => "failed",
        }
    }

    pub fn passes(self, strict: bool) -> bool {
        self == Self::Proved || (self == Self::NotRechecked && !strict)
    }
}

#[derive(Clone)]
pub struct Outcome<'a> {
    pub claim: &'a Claim,
    pub status: Status,
    /// Why it is not proved.
    pub reason: String,
    /// What this machine would need to check it.
    pub lacking: Option<String>,
    /// The time of the processes that it rests on, shared ones included.
    pub time: Duration,
    printed: Statements,
}

#[derive(Clone, Copy, Default)]
pub struct Mode {
    /// Nothing may rest on the lock, not even a claim that a chosen one needs.
    pub strict: bool,
    /// Records the claims' statements in place of comparing them.
    pub pin: bool,
}

struct Run<'a> {
    session: Session<'a>,
    lock: &'a Lock,
    inputs: &'a BTreeMap<&'a str, Inputs>,
    mode: Mode,
    outcomes: BTreeMap<&'a str, OnceLock<Outcome<'a>>>,
}

/// Checks the chosen claims and updates the lock.
pub fn run<'a>(project: &'a Project, only: Option<&str>, mode: Mode) -> Result<Vec<Outcome<'a>>> {
    let pin = mode.pin;
    let manifest = &project.manifest;
    let chosen = pattern::select(&manifest.claims, |claim| &claim.id, only).context("ONLY")?;
    let needs = chosen.iter().flat_map(|claim| manifest.needs(claim));
    let involved: Vec<_> = needs.chain(chosen.iter().copied()).collect();

    let lock = Lock::read(project)?;
    let mut inputs = BTreeMap::new();
    for claim in involved.iter().filter(|claim| is_locked(project, claim)) {
        inputs.insert(claim.id.as_str(), Inputs::of(project, claim)?);
    }
    let cells = involved.iter().map(|claim| (&*claim.id, OnceLock::new()));
    let mut session = Session::open(project, &involved);
    session.hurried = hurried(&involved, &inputs, &lock);
    let run = Run {
        outcomes: cells.collect(),
        session,
        lock: &lock,
        inputs: &inputs,
        mode,
    };

    let done = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        for claim in &chosen {
            scope.spawn(|| {
                let status = run.outcome(claim).status.name();
                let (done, all) = (done.fetch_add(1, Ordering::Relaxed) + 1, chosen.len());
                project.say(format_args!("[{done:2}/{all:2}] {}: {status}", claim.id));
            });
        }
    });
    let outcomes = chosen.iter().map(|&claim| Outcome {
        claim,
        ..run.outcome(claim).clone()
    });
    let outcomes: Vec<_> = outcomes.collect();

    let proved = outcomes.iter().filter(|o| o.status == Status::Proved);
    let proved: Vec<_> = proved.collect();
    if pin {
        record_statements(project, &proved)?;
    }
    let mut passed = Vec::new();
    for claim in proved.iter().map(|outcome| outcome.claim) {
        let Some(before) = inputs.get(claim.id.as_str()) else {
            continue;
        };
        // A file that was edited while the prover ran may not be the one that it checked.
        let after = Inputs::of(project, claim)?;
        let repinned = statements::path(claim).filter(|_| pin);
        let mut changes = before.changes(&after).into_iter();
        match changes.find(|input| Some(*input) != repinned.as_deref()) {
            None => passed.push((claim.id.clone(), after)),
            Some(input) => eprintln!("{input} changed during the run: {} is not locked", claim.id),
        }
    }
    lock.record(project, passed)?;
    Ok(outcomes)
}

/// Whether a machine may lack the means to check this claim and still pass.
fn is_locked(project: &Project, claim: &Claim) -> bool {
    project.tools[&claim.tool].optional || !claim.query.check().cpu().is_empty()
}

/// What is to enter the lock must pass in half the time, so that a slower machine can check it too.
/// A tool's claims share work, so all its locked ones hurry if one must.
fn hurried<'a>(
    claims: &[&'a Claim],
    inputs: &BTreeMap<&str, Inputs>,
    lock: &Lock,
) -> BTreeSet<&'a str> {
    let locked = claims.iter().filter(|c| inputs.contains_key(&*c.id));
    let changed = locked
        .clone()
        .filter(|c| inputs.get(&*c.id) != lock.claim.get(&c.id));
    let tools: BTreeSet<_> = changed.map(|claim| &claim.tool).collect();
    let hurried = locked.filter(|claim| tools.contains(&claim.tool));
    hurried.map(|claim| &*claim.id).collect()
}

impl<'a> Run<'a> {
    fn outcome(&self, claim: &'a Claim) -> &Outcome<'a> {
        self.outcomes[claim.id.as_str()].get_or_init(|| self.decide(claim))
    }

    fn decide(&self, claim: &'a Claim) -> Outcome<'a> {
        let project = self.session.project();
        let job = Job::new(&self.session, claim);
        let lacking = self.session.lacking(claim);
        let mut needs = project.manifest.needs(claim).map(|need| self.outcome(need));
        let unmet = needs.find(|need| !need.status.passes(self.mode.strict));
        let mut printed = Statements::new();

        let (status, reason) = match (&lacking, unmet) {
            (Some(lack), _) if lack.fatal => (Status::Failed, lack.advice.clone()),
            (_, Some(need)) => {
                let (id, status) = (&need.claim.id, need.status);
                let reason = format!("it needs {id}, which is {}: {}", status.name(), need.reason);
                (lacking.as_ref().map_or(status, |_| Status::Stale), reason)
            }
            (Some(_), None) => self.consult_lock(claim),
            (None, None) => match self.check(&job) {
                Ok(statements) => {
                    printed = statements;
                    (Status::Proved, String::new())
                }
                Err(error) => (Status::Failed, format!("{error:#}")),
            },
        };
        let lacking = lacking.filter(|lack| !lack.fatal).map(|lack| lack.advice);
        Outcome {
            claim,
            status,
            reason,
            lacking: lacking.or_else(|| unmet?.lacking.clone()),
            time: job.time(),
            printed,
        }
    }

    fn check(&self, job: &Job) -> Result<Statements> {
        let check = job.claim.query.check();
        let printed = check.run(job)?;
        if let Some(path) = statements::path(job.claim).filter(|_| !self.mode.pin) {
            let pinned = statements::read(&job.root().join(&path))?;
            statements::compare(&printed, &pinned).context(path)?;
        }
        check.confirm(job)?;
        Ok(printed)
    }

    fn consult_lock(&self, claim: &Claim) -> (Status, String) {
        let Some(checked) = self.lock.claim.get(&claim.id) else {
            return (Status::Stale, "no successful check is on record".into());
        };
        match self.inputs[claim.id.as_str()].changes(checked).join(", ") {
            changes if changes.is_empty() => {
                let reason = "this machine cannot check it; its inputs are those last checked";
                (Status::NotRechecked, reason.into())
            }
            changes => (
                Status::Stale,
                format!("changed since its last check: {changes}"),
            ),
        }
    }
}

/// A file keeps its other blocks unless every claim that shares it has just printed its own.
fn record_statements(project: &Project, proved: &[&Outcome]) -> Result<()> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for outcome in proved {
        if let Some(path) = statements::path(outcome.claim) {
            by_file.entry(path).or_default().push(&outcome.printed);
        }
    }
    for (name, printed) in by_file {
        let path = project.root.join(&name);
        let claims = project.manifest.claims.iter();
        let sharing = claims.filter(|claim| statements::path(claim).as_ref() == Some(&name));
        let mut all = statements::read(&path)?;
        if sharing.count() == printed.len() {
            all.clear();
        }
        all.extend(printed.into_iter().flat_map(Clone::clone));
        if statements::write(&path, &all)? {
            project.say(format_args!("updated {name}: read the diff, and commit it"));
        }
    }
    Ok(())
}
