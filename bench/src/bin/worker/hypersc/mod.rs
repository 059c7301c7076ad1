//! Signcryption: HyperSC and two peers, all on the `p256` crate and all in place.
//!
//! A `count` of 0 is the form for one receiver; any other is the form for that many.

mod ecies;
mod gcm;
mod hpke;
mod ours;
mod random;
mod scheme;

use crate::run::{Answer, Run};
use anyhow::{Result, bail};
use scheme::Scheme;
use std::hint::black_box;

fn answer_with<S: Scheme>(run: Run) -> Result<Answer> {
    let (scheme, multi) = (S::new(run.count.max(1)), run.count > 0);
    let seal = if multi { S::seal_multi } else { S::seal };
    let open = if multi { S::open_multi } else { S::open };
    Ok(match run.workload {
        "seal" => Answer::Time(run.time(|buffer| drop(black_box(seal(&scheme, buffer))))),
        "open" => Answer::Time(run.time_prepared(
            |buffer| seal(&scheme, buffer),
            |extra, buffer| open(&scheme, &extra, buffer),
        )),
        "extra-bytes" => Answer::Number(seal(&scheme, run.buffer).len()),
        "hold" => Answer::Number(run.buffer.len()),
        workload => bail!("unknown workload {workload:?}"),
    })
}

pub fn answer(run: Run) -> Result<Answer> {
    match run.implementation {
        "hypersc" => answer_with::<ours::HyperSc>(run),
        "hpke" => answer_with::<hpke::Hpke>(run),
        "ecies-ecdsa" => answer_with::<ecies::EciesEcdsa>(run),
        name => bail!("unknown scheme {name:?}"),
    }
}
