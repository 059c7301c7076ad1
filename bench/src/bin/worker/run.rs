//! One request, the clock that times it, and its answer.

use cpu_time::ThreadTime;
use std::hint::black_box;
use std::time::Duration;

/// Longer outputs of a workload named `stream` pass through a buffer of this size.
pub const CHUNK: usize = 16 << 10;

pub enum Answer {
    Time(Duration),
    /// A size, a count of round trips or the like.
    Number(usize),
    Unavailable,
}

/// One request, and an aligned buffer of `bytes` bytes.
pub struct Run<'a> {
    pub workload: &'a str,
    pub implementation: &'a str,
    pub bytes: usize,
    pub count: usize,
    pub warm_ups: u64,
    pub repeats: u64,
    pub buffer: &'a mut [u8],
}

impl Run<'_> {
    /// Warms up, then times the repeats of `work`.
    #[inline(always)]
    pub fn time(self, mut work: impl FnMut(&mut [u8])) -> Duration {
        let mut repeat = |repeats| {
            let start = ThreadTime::now();
            for _ in 0..repeats {
                work(self.buffer);
            }
            black_box(&mut *self.buffer);
            start.elapsed()
        };
        repeat(self.warm_ups);
        repeat(self.repeats)
    }

    /// The same, with `prepare` off the clock before each repeat. Reading the clock each time costs
    /// some hundred nanoseconds, so this is for slow work.
    pub fn time_prepared<T>(
        self,
        mut prepare: impl FnMut(&mut [u8]) -> T,
        mut work: impl FnMut(T, &mut [u8]),
    ) -> Duration {
        let times = (0..self.warm_ups + self.repeats).map(|_| {
            let prepared = prepare(self.buffer);
            let start = ThreadTime::now();
            work(prepared, self.buffer);
            black_box(&mut *self.buffer);
            start.elapsed()
        });
        times.skip(self.warm_ups as usize).sum()
    }
}
