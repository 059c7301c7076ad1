//! Short samples of every case in turn, so that a busy spell falls on all alike.

use crate::worker::{Build, Case, Worker};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const ROUNDS: usize = 300;
/// Where a process's stack happens to lie can cost it a twentieth, so each serves only this many rounds.
const ROUNDS_PER_PROCESS: usize = 60;
const SAMPLE_NANOS: f64 = 200_000.0;
/// A repeat this long needs no warming up.
const SLOW_NANOS: f64 = 100.0 * SAMPLE_NANOS;
/// A case whose one repeat outlasts a sample sits out rounds, but is still sampled this often.
const FEWEST_SAMPLES: usize = 5;

/// Nanoseconds for one repeat of a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The 5th percentile. Other work on the machine can only add time.
    pub fast: f64,
    pub median: f64,
}

impl Timing {
    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        Self {
            fast: samples[samples.len() / 20],
            median: samples[samples.len() / 2],
        }
    }
}

/// The cases that this machine can run.
pub struct Timings(pub BTreeMap<Case, Timing>);

impl Timings {
    pub fn fastest<'a>(&self, cases: &'a [Case]) -> Option<(&'a Case, Timing)> {
        let timed = cases
            .iter()
            .filter_map(|case| Some((case, *self.0.get(case)?)));
        timed.min_by(|a, b| a.1.fast.total_cmp(&b.1.fast))
    }
}

/// One repeat's time, near enough to size the samples.
fn estimate(worker: &mut Worker, case: &Case) -> Result<Option<f64>> {
    let (mut repeats, mut best) = (1, f64::MAX);
    for _ in 0..4 {
        let Some(nanos) = worker.sample(case, repeats / 4, repeats)? else {
            return Ok(None);
        };
        best = best.min(nanos.max(1.0));
        repeats = (SAMPLE_NANOS / best).ceil() as u64;
        if best > SLOW_NANOS {
            break;
        }
    }
    Ok(Some(best))
}

/// The workers, and what they have measured.
pub struct Lab {
    workers: BTreeMap<Build, Worker>,
    pub timings: Timings,
}

impl Lab {
    /// Builds each worker that `cases` need, with the peers of their protocols alone.
    pub fn new<'a>(cases: impl Iterator<Item = &'a Case>, target: &Path) -> Result<Self> {
        let mut needs = BTreeMap::<Build, BTreeSet<&str>>::new();
        for case in cases {
            needs.entry(case.build).or_default().insert(case.protocol);
        }
        let mut workers = BTreeMap::new();
        for (build, protocols) in needs {
            workers.insert(build, Worker::build(build, &protocols, target)?);
        }
        let timings = Timings(BTreeMap::new());
        Ok(Self { workers, timings })
    }

    fn worker(&mut self, case: &Case) -> Result<&mut Worker> {
        let worker = self.workers.get_mut(&case.build);
        worker.with_context(|| format!("no worker was built for {case:?}"))
    }

    pub fn measure(&mut self, cases: BTreeSet<&Case>) -> Result<()> {
        eprintln!("timing {} cases", cases.len());
        let mut plan = Vec::new();
        for case in cases {
            if let Some(nanos) = estimate(self.worker(case)?, case)? {
                plan.push((case, nanos, Vec::new()));
            }
        }
        for round in 0..ROUNDS {
            if round > 0 && round % ROUNDS_PER_PROCESS == 0 {
                for worker in self.workers.values_mut() {
                    *worker = worker.fresh()?;
                }
            }
            for (case, nanos, samples) in &mut plan {
                let period = ((*nanos / SAMPLE_NANOS) as usize).clamp(1, ROUNDS / FEWEST_SAMPLES);
                if round % period == 0 {
                    let repeats = (SAMPLE_NANOS / *nanos).ceil() as u64;
                    let warm_ups = (repeats / 4).max((*nanos < SLOW_NANOS).into());
                    samples.extend(self.worker(case)?.sample(case, warm_ups, repeats)?);
                }
            }
        }
        for (case, _, samples) in plan {
            self.timings.0.insert(case.clone(), Timing::of(samples));
        }
        Ok(())
    }

    /// The answer to a workload that stands for a number and not for a time.
    pub fn number(&mut self, case: &Case) -> Result<u64> {
        let number = self.worker(case)?.sample(case, 0, 1)?;
        Ok(number.with_context(|| format!("{case:?} is unavailable"))? as u64)
    }

    /// The peak memory of one new process, in KiB, after each of `cases`.
    pub fn peak_memory(&mut self, cases: &[Case]) -> Result<Option<Vec<u64>>> {
        let mut worker = self.worker(cases.first().context("no cases")?)?.fresh()?;
        let mut peaks = Vec::new();
        for case in cases {
            worker.sample(case, 0, 1)?;
            peaks.push(worker.peak_memory());
        }
        Ok(peaks.into_iter().collect())
    }
}
