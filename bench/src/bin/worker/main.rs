//! Times workloads on request, so that samples from differently built copies can be interleaved.
//!
//! A request is the line `PROTOCOL WORKLOAD IMPLEMENTATION BYTES COUNT WARM-UPS REPEATS`. The answer
//! is a line with the nanoseconds of CPU time that the repeats took, or some other number that the
//! workload stands for, or `unavailable`.

// What one protocol leaves unused, another uses.
#![allow(dead_code)]

#[cfg(feature = "hypersc")]
mod hypersc;
#[cfg(feature = "kemtls")]
mod kemtls;
#[cfg(feature = "messaging")]
mod messaging;
#[cfg(feature = "skye")]
mod skye;

use anyhow::{Result, bail};
use cpu_time::ThreadTime;
use skye_crypto::Backend;
use std::hint::black_box;
use std::io::{self, BufRead};
use std::time::Duration;

/// Longer outputs of a workload named `stream` pass through a buffer of this size.
const CHUNK: usize = 16 << 10;

enum Answer {
    Time(Duration),
    /// A size, a count of round trips or the like.
    Number(usize),
    Unavailable,
}

/// One request, and an aligned buffer of `bytes` bytes.
struct Run<'a> {
    workload: &'a str,
    implementation: &'a str,
    bytes: usize,
    count: usize,
    warm_ups: u64,
    repeats: u64,
    buffer: &'a mut [u8],
}

impl Run<'_> {
    /// Warms up, then times the repeats of `work`.
    #[inline(always)]
    fn time(self, mut work: impl FnMut(&mut [u8])) -> Duration {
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
    fn time_prepared<T>(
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

fn answer(request: &str, memory: &mut Vec<u8>) -> Result<Answer> {
    let fields: Vec<_> = request.split(' ').collect();
    let [
        protocol,
        workload,
        implementation,
        bytes,
        count,
        warm_ups,
        repeats,
    ] = fields[..]
    else {
        bail!("malformed request {request:?}");
    };
    let bytes: usize = bytes.parse()?;
    let len = if workload == "stream" {
        bytes.min(CHUNK)
    } else {
        bytes
    };
    memory.resize(memory.len().max(len + 63), 1);
    let start = memory.as_ptr().align_offset(64);
    let run = Run {
        workload,
        implementation,
        bytes,
        count: count.parse()?,
        warm_ups: warm_ups.parse()?,
        repeats: repeats.parse()?,
        buffer: &mut memory[start..start + len],
    };
    match protocol {
        #[cfg(feature = "hypersc")]
        "hypersc" => hypersc::answer(run),
        #[cfg(feature = "messaging")]
        "messaging" => messaging::answer(run),
        #[cfg(feature = "skye")]
        "skye" => skye::answer(run),

        #[cfg(feature = "kemtls")]
        "kemtls" => kemtls::answer(run),

        _ => bail!("no protocol {protocol:?} for {:?}", run.workload),
    }
}

fn main() -> Result<()> {
    let mut memory = Vec::new();
    let default_backend = Backend::active();
    for request in io::stdin().lock().lines() {
        // The request before may have forced another.
        default_backend.force()?;
        match answer(&request?, &mut memory)? {
            Answer::Time(time) => println!("{}", time.as_nanos()),
            Answer::Number(number) => println!("{number}"),
            Answer::Unavailable => println!("unavailable"),
        }
    }
    Ok(())
}
