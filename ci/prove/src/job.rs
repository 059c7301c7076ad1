//! The checking of one claim: its time limit, and work that is done once for several claims.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::claims::Claim;
use crate::process::{Broke, Finished, Runner, Share, locked};
use crate::project::Project;
use crate::tree::Tree;

const DEFAULT_TIMEOUT_SECONDS: u32 = 900;

/// What the jobs of one run share.
pub struct Batch<'a> {
    pub runner: Runner<'a>,
    pub tree: &'a Tree,
    /// The claims that this run may have to check.
    pub claims: Vec<&'a Claim>,
    steps: BTreeMap<&'a str, Once<()>>,
}

impl<'a> Batch<'a> {
    pub fn new(runner: Runner<'a>, tree: &'a Tree, claims: Vec<&'a Claim>) -> Self {
        let steps = runner.project.manifest.steps.keys();
        Self {
            steps: steps.map(|name| (&**name, Once::default())).collect(),
            runner,
            tree,
            claims,
        }
    }
}

/// Work that the first claim to need it does for all, with the time that it took.
pub struct Once<T>(OnceLock<(Result<T>, Duration)>);

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

pub struct Job<'a> {
    pub batch: &'a Batch<'a>,
    pub claim: &'a Claim,
    /// Whether it gets half of each time limit.
    hurried: bool,
    timeout: Duration,
    time: Mutex<Duration>,
}

fn timeout(claim: &Claim) -> Duration {
    let seconds = claim.timeout.map_or(DEFAULT_TIMEOUT_SECONDS, Into::into);
    Duration::from_secs(seconds.into())
}

impl<'a> Job<'a> {
    pub fn new(batch: &'a Batch<'a>, claim: &'a Claim, hurried: bool) -> Self {
        Self {
            batch,
            claim,
            hurried,
            timeout: timeout(claim),
            time: Mutex::default(),
        }
    }

    pub fn project(&self) -> &'a Project {
        self.batch.runner.project
    }

    pub fn root(&self) -> &'a Path {
        &self.project().root
    }

    pub fn runner(&self) -> &'a Runner<'a> {
        &self.batch.runner
    }

    pub fn time(&self) -> Duration {
        *locked(&self.time)
    }

    /// This claim's share of a time limit.
    pub fn allow(&self, time: Duration) -> Duration {
        if self.hurried { time / 2 } else { time }
    }

    pub fn run(&self, label: &str, command: &mut Command, share: Share) -> Result<Finished> {
        let timeout = self.allow(self.timeout);
        let finished = self.runner().run(label, command, share, timeout)?;
        *locked(&self.time) += finished.elapsed;
        Ok(finished)
    }

    /// Runs a script that may use all cores, and must succeed.
    pub fn script(&self, label: &str, script: &str) -> Result<()> {
        let finished = self.run(label, &mut self.runner().shell(script), Share::AllCores)?;
        finished.checked().map(drop)
    }

    /// Shared work gets the longest time-out among the claims of its tool.
    pub fn once<'b, T>(
        &self,
        cell: &'b Once<T>,
        work: impl FnOnce(&Job) -> Result<T>,
    ) -> Result<&'b T> {
        let (result, time) = cell.0.get_or_init(|| {
            let claims = self.batch.claims.iter().copied();
            let peers = claims.filter(|claim| claim.tool == self.claim.tool);
            let job = Job {
                timeout: peers.map(timeout).fold(self.timeout, Duration::max),
                ..Job::new(self.batch, self.claim, self.hurried)
            };
            (work(&job), job.time())
        });
        *locked(&self.time) += *time;
        result.as_ref().map_err(|why| match why.is::<Broke>() {
            true => Broke(format!("{why:#}")).into(),
            false => anyhow!("{why:#}"),
        })
    }

    /// Runs one of the manifest's steps, unless this run has already.
    pub fn step(&self, name: &str) -> Result<()> {
        let script = &self.project().manifest.steps[name];
        let run = |job: &Job| job.script(&format!("step {name}"), script);
        self.once(&self.batch.steps[name], run).copied()
    }

    /// Works through `items` in order on all cores, and starts no more after the first error.
    pub fn each<T: Sync>(&self, items: &[T], work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
        let next = AtomicUsize::new(0);
        let error = OnceLock::new();
        std::thread::scope(|scope| {
            for _ in 0..self.project().jobs.get().min(items.len()) {
                scope.spawn(|| {
                    while error.get().is_none()
                        && let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed))
                    {
                        if let Err(why) = work(item) {
                            error.get_or_init(|| why);
                        }
                    }
                });
            }
        });
        error.into_inner().map_or(Ok(()), Err)
    }
}
