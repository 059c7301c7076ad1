//! The loop that drives both sides of any connection.

use anyhow::{Result, bail, ensure};

/// One side of a connection.
pub trait Side {
    /// Appends what waits to be sent.
    fn take_outgoing(&mut self, wire: &mut Vec<u8>);
    /// Takes bytes, and appends the peer's data.
    fn receive(&mut self, wire: &[u8], data: &mut Vec<u8>) -> Result<()>;
    /// Sends as early as the protocol allows, or fails, or keeps the data for later.
    fn send(&mut self, data: &[u8]) -> Result<()>;
    fn is_handshaking(&self) -> bool;
}

/// Runs a handshake, and shows each flight to `observe`.
pub fn handshake(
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

pub fn carry<S: Side>(
    from: &mut S,
    to: &mut S,
    wire: &mut Vec<u8>,
    data: &mut Vec<u8>,
) -> Result<()> {
    wire.clear();
    from.take_outgoing(wire);
    to.receive(wire, data)
}

/// How many flights come before the first that carries data from side `sender`.
pub fn flights_before_data(mut sides: [impl Side; 2], sender: usize) -> Result<usize> {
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
