//! Times workloads on request, so that samples from differently built copies can be interleaved.
//!
//! A request is the line `WORKLOAD IMPLEMENTATION BYTES REPEATS`. The answer is a line with the
//! nanoseconds of CPU time that the repeats took, or `unavailable`.

mod limit;
mod ours;
mod peers;
#[cfg(target_arch = "x86_64")]
mod wide_ctr;
#[cfg(not(target_arch = "x86_64"))]
mod wide_ctr {
    pub fn time(_: crate::Run) -> Option<std::time::Duration> {
        None
    }
}

use anyhow::{Result, bail};
use cpu_time::ThreadTime;
use skye_crypto::Backend;
use std::hint::black_box;
use std::io::{self, BufRead};
use std::time::Duration;

/// Longer outputs of the `stream` workload pass through a buffer of this size.
const CHUNK: usize = 16 << 10;

/// The Diffie-Hellman outputs of a handshake, and that of a ratchet step.
const HANDSHAKE: [[u8; 32]; 4] = [[1; 32], [2; 32], [4; 32], [8; 32]];
const RATCHET: [u8; 32] = [16; 32];

/// One request, and a buffer for its output.
struct Run<'a> {
    bytes: usize,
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
        repeat(self.repeats / 4);
        repeat(self.repeats)
    }
}

fn answer(request: &str, memory: &mut Vec<u8>) -> Result<Option<Duration>> {
    let [workload, implementation, bytes, repeats] = request.split(' ').collect::<Vec<_>>()[..]
    else {
        bail!("malformed request {request:?}");
    };
    let (bytes, repeats): (usize, u64) = (bytes.parse()?, repeats.parse()?);
    let len = if workload == "stream" {
        bytes.min(CHUNK)
    } else {
        bytes
    };
    memory.resize(memory.len().max(len + 63), 1);
    let start = memory.as_ptr().align_offset(64);
    let run = Run {
        bytes,
        repeats,
        buffer: &mut memory[start..start + len],
    };

    match Backend::ALL
        .iter()
        .find(|backend| backend.to_string() == implementation)
    {
        Some(backend) if backend.force().is_err() => Ok(None),
        Some(&backend) if workload == "limit" => Ok(limit::time(backend, run)),
        Some(_) => ours::time(workload, run).map(Some),
        None if implementation == "ctr-512" => Ok(wide_ctr::time(run)),
        None => peers::time(workload, implementation, run).map(Some),
    }
}

fn main() -> Result<()> {
    let mut memory = Vec::new();
    for request in io::stdin().lock().lines() {
        match answer(&request?, &mut memory)? {
            Some(time) => println!("{}", time.as_nanos()),
            None => println!("unavailable"),
        }
    }
    Ok(())
}
