//! Short samples of every case in turn, so that a busy spell falls on all alike.

use crate::worker::{Build, Case, Worker};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const ROUNDS: usize = 300;
const SAMPLE_NANOS: f64 = 200_000.0;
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
        let Some(nanos) = worker.sample(case, repeats)? else {
            return Ok(None);
        };
        best = best.min(nanos.max(1.0));
        repeats = (SAMPLE_NANOS / best).ceil() as u64;
        if best > 100.0 * SAMPLE_NANOS {
            break;
        }
    }
    Ok(Some(best))
}

pub fn measure(cases: BTreeSet<Case>, target: &Path) -> Result<Timings> {
    let mut workers = BTreeMap::new();
    for build in cases
        .iter()
        .map(|case| case.build)
        .collect::<BTreeSet<Build>>()
    {
        workers.insert(build, Worker::start(build, target)?);
    }

    eprintln!("timing {} cases", cases.len());
    let mut plan = Vec::new();
    for case in cases {
        let worker = workers
            .get_mut(&case.build)
            .expect("a worker for every build");
        if let Some(nanos) = estimate(worker, &case)? {
            plan.push((case, nanos, Vec::new()));
        }
    }
    for round in 0..ROUNDS {
        for (case, nanos, samples) in &mut plan {
            let period = ((*nanos / SAMPLE_NANOS) as usize).clamp(1, ROUNDS / FEWEST_SAMPLES);
            if round % period == 0 {
                let worker = workers
                    .get_mut(&case.build)
                    .expect("a worker for every build");
                samples.extend(worker.sample(case, (SAMPLE_NANOS / *nanos).ceil() as u64)?);
            }
        }
    }
    Ok(Timings(
        plan.into_iter()
            .map(|(case, _, samples)| (case, Timing::of(samples)))
            .collect(),
    ))
}

/// The peak memory of a new process, in KiB, after each of `cases`.
pub fn peak_memory(cases: &[Case], target: &Path) -> Result<Option<Vec<u64>>> {
    let mut worker = Worker::start(Build::Default, target)?;
    let mut peaks = Vec::new();
    for case in cases {
        worker.sample(case, 1)?;
        peaks.push(worker.peak_memory());
    }
    Ok(peaks.into_iter().collect())
}
