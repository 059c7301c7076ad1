//! What the checks of one run share: the tools, and work that is done once for several claims.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{easycrypt, lean, models};
use crate::claims::Claim;
use crate::process::{Finished, Runner, Share, locked};
use crate::project::Project;

const DEFAULT_TIMEOUT_SECONDS: u32 = 900;

pub struct Session<'a> {
    pub runner: Runner<'a>,
    /// The claims that this run may check.
    pub claims: Vec<&'a Claim>,
    /// The claims that get half of each time limit.
    pub hurried: BTreeSet<&'a str>,
    pub(super) easycrypt: easycrypt::State,
    pub(super) lean: lean::State,
    pub(super) models: models::State<'a>,
    /// Why each missing tool cannot be used.
    missing: BTreeMap<&'a str, String>,
    steps: BTreeMap<&'a str, Once<()>>,
}

/// Something that this machine would need to check a claim.
pub struct Lack {
    pub advice: String,
    /// Whether the claim fails, in place of falling back on the lock.
    pub fatal: bool,
}

impl<'a> Session<'a> {
    /// Looks for the tools of `claims`, and installs Lean if they need it.
    pub fn open(project: &'a Project, claims: &[&'a Claim]) -> Self {
        let steps = project.manifest.steps.keys();
        let mut session = Self {
            runner: Runner::new(project),
            claims: claims.to_vec(),
            hurried: BTreeSet::new(),
            easycrypt: easycrypt::State::default(),
            lean: lean::State::default(),
            models: models::State::new(project),
            missing: BTreeMap::new(),
            steps: steps.map(|name| (&**name, Once::default())).collect(),
        };
        let names: BTreeSet<_> = claims.iter().map(|claim| claim.tool.as_str()).collect();
        for name in names {
            let (tool, runner) = (&project.tools[name], &mut session.runner);
            let found = match name {
                easycrypt::TOOL => session.easycrypt.set_up(runner, tool),
                lean::TOOL => lean::install::provide(runner, tool),
                _ => tool.probe(runner),
            };
            if let Err(why) = found {
                session.missing.insert(name, format!("{why:#}"));
            }
        }
        session
    }

    pub fn project(&self) -> &'a Project {
        self.runner.project
    }

    pub fn lacking(&self, claim: &Claim) -> Option<Lack> {
        if let Some(why) = self.missing.get(claim.tool.as_str()) {
            let tool = &self.project().tools[&claim.tool];
            return Some(Lack {
                advice: format!("install {}, see {} ({why})", tool.name, tool.instructions),
                fatal: !tool.optional,
            });
        }
        let mut features = claim.query.check().cpu().iter();
        let absent = features.find(|feature| !feature.is_present())?;
        Some(Lack {
            advice: format!("use x86-64 Linux on a CPU with {}", absent.name()),
            fatal: false,
        })
    }
}

/// Work that the first claim to need it does for all, with the time that it took.
pub struct Once<T>(OnceLock<(Result<T, String>, Duration)>);

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

/// The checking of one claim.
pub struct Job<'a> {
    pub session: &'a Session<'a>,
    pub claim: &'a Claim,
    timeout: Duration,
    time: Mutex<Duration>,
}

fn timeout(claim: &Claim) -> Duration {
    let seconds = claim.timeout.map_or(DEFAULT_TIMEOUT_SECONDS, Into::into);
    Duration::from_secs(seconds.into())
}

impl<'a> Job<'a> {
    pub fn new(session: &'a Session<'a>, claim: &'a Claim) -> Self {
        Self {
            session,
            claim,
            timeout: timeout(claim),
            time: Mutex::default(),
        }
    }

    pub fn root(&self) -> &'a Path {
        &self.session.project().root
    }

    pub fn runner(&self) -> &'a Runner<'a> {
        &self.session.runner
    }

    pub fn time(&self) -> Duration {
        *locked(&self.time)
    }

    /// This claim's share of a time limit.
    pub fn allow(&self, time: Duration) -> Duration {
        if self.session.hurried.contains(&*self.claim.id) {
            time / 2
        } else {
            time
        }
    }

    pub fn run(&self, label: &str, command: &mut Command, share: Share) -> Result<Finished> {
        let timeout = self.allow(self.timeout);
        let finished = self.runner().run(label, command, share, timeout)?;
        *locked(&self.time) += finished.elapsed;
        Ok(finished)
    }

    /// Shared work gets the longest time-out among the claims of its tool.
    pub fn once<T>(
        &self,
        cell: &'a Once<T>,
        work: impl FnOnce(&Job) -> Result<T>,
    ) -> Result<&'a T> {
        let (result, time) = cell.0.get_or_init(|| {
            let claims = self.session.claims.iter().copied();
            let peers = claims.filter(|claim| claim.tool == self.claim.tool);
            let job = Job {
                timeout: peers.map(timeout).fold(self.timeout, Duration::max),
                ..Job::new(self.session, self.claim)
            };
            (work(&job).map_err(|why| format!("{why:#}")), job.time())
        });
        *locked(&self.time) += *time;
        result.as_ref().map_err(|why| anyhow!("{why}"))
    }

    /// Runs one of the manifest's steps, unless this run has already.
    pub fn step(&self, name: &str) -> Result<()> {
        let script = &self.session.project().manifest.steps[name];
        self.once(&self.session.steps[name], |job| {
            let mut command = job.runner().shell(script);
            let finished = job.run(&format!("step {name}"), &mut command, Share::AllCores)?;
            finished.checked().map(drop)
        })
        .copied()
    }

    /// Works through `items` in order on all cores, and starts no more after the first error.
    pub fn each<T: Sync>(&self, items: &[T], work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
        let next = AtomicUsize::new(0);
        let error = OnceLock::new();
        std::thread::scope(|scope| {
            for _ in 0..self.session.project().jobs.get().min(items.len()) {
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
