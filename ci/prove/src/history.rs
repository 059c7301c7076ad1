//! What the lock and the cache say of a run's claims, and what the run adds to them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::cache::{self, Cache, Entry, Key, Keys};
use crate::claims::Claim;
use crate::inputs::{Inputs, is_locked};
use crate::lock::Lock;
use crate::outcome::{Outcome, Status};
use crate::probe::Found;
use crate::process::Runner;
use crate::project::Project;
use crate::tree::Tree;

pub struct History<'a> {
    project: &'a Project,
    lock: Lock,
    cache: Cache,
    /// Whether results may come from the cache.
    reuse: bool,
    /// What `rustc` says of its version.
    rust: String,
    /// For each locked claim, its inputs as the run starts, and how they differ from the lock's.
    inputs: BTreeMap<&'a str, (Inputs, Option<String>)>,
    /// For each claim that this machine can check, its key as the run starts, and its tool's identity.
    keys: BTreeMap<&'a str, (Key, String)>,
    /// The tools with a claim that differs from the lock.
    hurried: BTreeSet<&'a str>,
}

impl<'a> History<'a> {
    pub fn open<'b>(
        runner: &Runner<'a>,
        tree: &Tree,
        claims: impl Iterator<Item = (&'a Claim, Option<&'b Found>)>,
        reuse: bool,
    ) -> Result<Self> {
        let project = runner.project;
        // Without Rust, no check can depend on it.
        let rust = runner.ask("rustc -vV", runner.command("rustc").arg("-vV"));
        let mut history = Self {
            project,
            lock: Lock::read(project)?,
            cache: cache::read(project),
            reuse,
            rust: rust.unwrap_or_default(),
            inputs: BTreeMap::new(),
            keys: BTreeMap::new(),
            hurried: BTreeSet::new(),
        };
        let keys = Keys::new(project, tree, &history.rust)?;
        for (claim, found) in claims {
            if let Some(Found { identity, .. }) = found {
                let key = (keys.of(claim, identity)?, identity.clone());
                history.keys.insert(&claim.id, key);
            }
            if is_locked(project, claim) {
                let inputs = Inputs::of(project, tree, claim)?;
                let changes = history.lock.claim.get(&claim.id);
                let changes = changes.map(|old| inputs.changes(old, tree, claim));
                let staleness = match changes.transpose()?.map(|names| names.join(", ")) {
                    None => Some("no successful check is on record".into()),
                    Some(names) if names.is_empty() => None,
                    Some(names) => Some(format!("changed since its last check: {names}")),
                };
                history
                    .hurried
                    .extend(staleness.as_ref().map(|_| &*claim.tool));
                history.inputs.insert(&claim.id, (inputs, staleness));
            }
        }
        Ok(history)
    }

    /// Whether the claim's inputs are those in the lock.
    pub fn is_on_record(&self, claim: &Claim) -> bool {
        matches!(self.inputs.get(&*claim.id), Some((_, None)))
    }

    /// What is to enter the lock must pass in half the time, so that a slower machine can check it
    /// too. A tool's claims share work, so all its locked ones hurry if one must.
    pub fn is_hurried(&self, claim: &Claim) -> bool {
        self.inputs.contains_key(&*claim.id) && self.hurried.contains(&*claim.tool)
    }

    /// An earlier run's check that stands for one in this run. No key says which CPU ran a check.
    pub fn cached(&self, claim: &Claim) -> Option<&Entry> {
        let (entry, (key, _)) = (self.cache.get(&claim.id)?, self.keys.get(&*claim.id)?);
        let enters_lock = matches!(self.inputs.get(&*claim.id), Some((_, Some(_))));
        let reuse = self.reuse && claim.query.cpu().is_empty();
        (reuse && entry.key == *key && (entry.hurried || !enters_lock)).then_some(entry)
    }

    /// The outcome of a locked claim that this machine cannot check.
    pub fn consult_lock(&self, claim: &'a Claim, advice: String) -> Outcome<'a> {
        let (status, reason) = match &self.inputs[&*claim.id].1 {
            Some(staleness) => (Status::Stale, staleness.as_str()),
            None => (
                Status::NotRechecked,
                "this machine cannot check it; its inputs are those last checked",
            ),
        };
        Outcome {
            lacking: Some(advice),
            ..Outcome::new(claim, status, reason)
        }
    }

    /// Enters the checks that passed, unless a file changed while they ran: it may not be the one
    /// that they saw. One that left statements uncompared stays out of the lock. If the run has
    /// `pinned`, it changed the statements itself.
    pub fn record(mut self, outcomes: &[Outcome], pinned: bool) -> Result<()> {
        let (project, tree) = (self.project, Tree::open(&self.project.root)?);
        let keys = Keys::new(project, &tree, &self.rust)?;
        let mut passed = Vec::new();
        for outcome in outcomes {
            let (claim, id) = (outcome.claim, &outcome.claim.id);
            if outcome.status != Status::Proved {
                self.cache.remove(id);
                continue;
            }
            let (before, identity) = &self.keys[&**id];
            let key = keys.of(claim, identity)?;
            let steady = key == *before || (pinned && key.sources == before.sources);
            if steady && !outcome.cached {
                let (hurried, note) = (self.is_hurried(claim), outcome.note.clone());
                self.cache.insert(id.clone(), Entry { key, hurried, note });
            }
            if let Some((before, staleness)) = self.inputs.get_mut(&**id) {
                if outcome.note.is_some() {
                    if staleness.is_some() {
                        eprintln!(
                            "{id} is not locked: its inputs changed, and not all of its statements \
                            were compared. Run `make pin`, and read the diff."
                        );
                    }
                    continue;
                }
                let after = Inputs::of(project, &tree, claim)?;
                if pinned {
                    before.statements.clone_from(&after.statements);
                }
                match after.changes(before, &tree, claim)?.first() {
                    None => passed.push((id.clone(), after)),
                    Some(input) => eprintln!("{input} changed during the run: {id} is not locked"),
                }
            }
        }
        cache::write(project, &self.cache)?;
        self.lock.record(project, passed)
    }
}
