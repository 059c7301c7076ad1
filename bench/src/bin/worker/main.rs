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
mod run;
#[cfg(feature = "skye")]
mod skye;

use anyhow::{Result, bail};
use run::{Answer, CHUNK, Run};
use skye_crypto::Backend;
use std::io::{self, BufRead};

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
    // A build that denies the peers AES instructions denies us them too.
    let default_backend = if cfg!(aes_backend = "soft") {
        Backend::Portable
    } else {
        Backend::active()
    };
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
