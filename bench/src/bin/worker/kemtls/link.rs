//! One request and its response over a simulated link. The computing is real, and the waiting is not.

use super::side::Side;
use anyhow::{Result, bail, ensure};
use cpu_time::ThreadTime;
use std::time::Duration;

/// A TCP segment's payload, and what Ethernet, IP and TCP with timestamps add to it.
const SEGMENT: usize = 1448;
const HEADERS: usize = 66;
/// A longer flight would wait for an acknowledgement, which is not simulated.
const INITIAL_WINDOW: usize = 10 * SEGMENT;
const REQUEST: [u8; 64] = [1; 64];
const RESPONSE: [u8; 1024] = [2; 1024];

pub struct Link {
    pub round_trip: Duration,
    pub megabits: u32,
}

impl Link {
    fn crossing(&self, payload: usize) -> Duration {
        let bytes = payload + payload.div_ceil(SEGMENT).max(1) * HEADERS;
        self.round_trip / 2 + Duration::from_micros(8 * bytes as u64) / self.megabits
    }
}

/// From TCP's first packet, until the client has sent its request, has the response, and has
/// authenticated the server.
pub fn milestones<S: Side>(
    link: &Link,
    connect: impl Fn() -> Result<[S; 2]>,
) -> Result<[Duration; 3]> {
    let start = ThreadTime::now();
    let mut waited = 2 * link.crossing(0);
    let [mut client, mut server] = connect()?;
    let (mut sent, mut authenticated) = (None, None);
    let mut cross = |from: &mut S, to: &mut S| {
        let (mut wire, mut data) = (Vec::new(), Vec::new());
        from.take_outgoing(&mut wire);
        ensure!(
            (1..=INITIAL_WINDOW).contains(&wire.len()),
            "a flight of {} bytes",
            wire.len()
        );
        let left = waited + start.elapsed();
        waited += link.crossing(wire.len());
        to.receive(&wire, &mut data)?;
        Ok((left, waited + start.elapsed(), data))
    };
    loop {
        let (left, _, request) = cross(&mut client, &mut server)?;
        if request == REQUEST {
            sent = Some(left);
            server.send(&RESPONSE)?;
        }
        let (_, now, response) = cross(&mut server, &mut client)?;
        match (sent, authenticated) {
            (Some(sent), Some(authenticated)) if response == RESPONSE => {
                return Ok([sent, now, authenticated]);
            }
            (None, None) if client.is_handshaking() => {}
            (None, None) => {
                authenticated = Some(now);
                client.send(&REQUEST)?;
            }
            _ => bail!("the request or the response was lost"),
        }
    }
}
