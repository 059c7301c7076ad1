//! Whole handshakes in memory: ours and rustls's, driven by the same loop.

mod ours;
mod tls;

use crate::{Answer, Run};
use anyhow::{Result, bail, ensure};
use skye_crypto::kemtls::Kem;

/// One side of a connection.
trait Side {
    /// Appends what waits to be sent.
    fn take_outgoing(&mut self, wire: &mut Vec<u8>);
    /// Takes bytes, and appends the peer's data.
    fn receive(&mut self, wire: &[u8], data: &mut Vec<u8>) -> Result<()>;
    /// Sends as early as the protocol allows, or fails, or keeps the data for later.
    fn send(&mut self, data: &[u8]) -> Result<()>;
    fn is_handshaking(&self) -> bool;
}

/// Runs a handshake, and shows each flight to `observe`.
fn handshake(
    sides: &mut [impl Side; 2],
    wire: &mut Vec<u8>,
    mut observe: impl FnMut(&[u8]),
) -> Result<()> {
    let [from, to] = sides;
    let (mut from, mut to) = (from, to);
    while from.is_handshaking() || to.is_handshaking() {
        carry(from, to, wire, &mut Vec::new())?;
        ensure!(!wire.is_empty(), "the handshake has stalled");
        observe(wire);
        (from, to) = (to, from);
    }
    Ok(())
}

fn carry<S: Side>(from: &mut S, to: &mut S, wire: &mut Vec<u8>, data: &mut Vec<u8>) -> Result<()> {
    wire.clear();
    from.take_outgoing(wire);
    to.receive(wire, data)
}

/// How many flights come before the first that carries data from side `sender`.
fn flights_before_data(mut sides: [impl Side; 2], sender: usize) -> Result<usize> {
    let mut data = Vec::new();
    for flight in 0..6 {
        let [from, to] = &mut sides;
        if flight % 2 == sender {
            // It is refused while it is too early.
            let _ = from.send(b"data");
        }
        carry(from, to, &mut Vec::new(), &mut data)?;
        if !data.is_empty() {
            return Ok(flight);
        }
        sides.swap(0, 1);
    }
    bail!("no data arrived")
}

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
        workload => bail!("no workload {workload:?}"),
    })
}

pub fn answer(run: Run) -> Result<Answer> {
    let mutual = run.count == 2;
    let kem = match run.implementation {
        "rustls" => return measure(run, tls::connector(mutual, false)?),
        "rustls-pinned" => return measure(run, tls::connector(mutual, true)?),
        "ml-kem-512" => Kem::MlKem512,
        "ml-kem-768" => Kem::MlKem768,
        "ml-kem-1024" => Kem::MlKem1024,
        name => bail!("no implementation {name:?}"),
    };
    let connect = ours::connector(kem, mutual)?;
    match run.workload {
        "kem-bytes" => Ok(Answer::Number(ours::kem_bytes(connect()?)?)),
        _ => measure(run, connect),
    }
}
