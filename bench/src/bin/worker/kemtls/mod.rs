//! Whole handshakes in memory: ours and rustls's, driven by the same loop.

mod link;
mod ours;
mod side;
mod tls;

use crate::run::{Answer, Run};
use anyhow::{Result, bail};
use link::{Link, milestones};
use side::{Side, carry, flights_before_data, handshake};
use skye_crypto::kemtls::Kem;
use std::time::Duration;

/// `connect` gives a new client and a new server, from settings that it has made beforehand.
fn measure<S: Side>(run: Run, connect: impl Fn() -> Result<[S; 2]>) -> Result<Answer> {
    let (wire, mut sizes) = (&mut Vec::new(), Vec::new());
    let mut sides = connect()?;
    handshake(&mut sides, wire, |flight| sizes.push(flight.len()))?;
    Ok(match run.workload {
        "handshake" => Answer::Time(run.time(|_| {
            let done = connect().and_then(|mut sides| handshake(&mut sides, wire, |_| ()));
            done.expect("the handshake has just worked");
        })),
        "record" => {
            let ([client, server], data) = (&mut sides, &mut Vec::new());
            Answer::Time(run.time(|buffer| {
                data.clear();
                client.send(buffer).expect("an open connection");
                carry(client, server, wire, data).expect("an honest record");
                assert_eq!(data.len(), buffer.len());
            }))
        }
        "bytes" => Answer::Number(sizes.iter().sum()),
        "flights" => Answer::Number(sizes.len()),
        "until-client-sends" => Answer::Number(flights_before_data(connect()?, 0)?),
        "until-server-sends" => Answer::Number(flights_before_data(connect()?, 1)?),
        "sent" => latency(&run, 0, connect)?,
        "answered" => latency(&run, 1, connect)?,
        "authenticated" => latency(&run, 2, connect)?,
        workload => bail!("no workload {workload:?}"),
    })
}

/// The least of several runs. The implementation's name ends in `@MICROSECONDS@MEGABITS`.
fn latency<S: Side>(
    run: &Run,
    milestone: usize,
    connect: impl Fn() -> Result<[S; 2]>,
) -> Result<Answer> {
    let [_, round_trip, megabits] = Vec::from_iter(run.implementation.split('@'))[..] else {
        bail!("{:?} names no link", run.implementation);
    };
    let link = Link {
        round_trip: Duration::from_micros(round_trip.parse()?),
        megabits: megabits.parse()?,
    };
    let mut least = Duration::MAX;
    for _ in 0..20 {
        least = least.min(milestones(&link, &connect)?[milestone]);
    }
    Ok(Answer::Time(least))
}

pub fn answer(run: Run) -> Result<Answer> {
    let mutual = run.count == 2;
    let (kem, is_outdated) = match run.implementation.split('@').next().unwrap_or_default() {
        "rustls" => return measure(run, tls::connector(mutual, false)?),
        "rustls-pinned" => return measure(run, tls::connector(mutual, true)?),
        "ml-kem-512" => (Kem::MlKem512, false),
        "ml-kem-768" => (Kem::MlKem768, false),
        "ml-kem-1024" => (Kem::MlKem1024, false),
        "x-wing" => (Kem::XWing, false),
        "fallback-512" => (Kem::MlKem512, true),
        name => bail!("no implementation {name:?}"),
    };
    let connect = ours::connector(kem, mutual, is_outdated)?;
    match run.workload {
        "kem-bytes" => Ok(Answer::Number(ours::kem_bytes(connect()?)?)),
        _ => measure(run, connect),
    }
}
