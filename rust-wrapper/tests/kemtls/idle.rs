//! Memory goes back when a connection falls idle, and a busy one does not ask for it again and again.

use crate::heap::{alone, settled};
use crate::setup::*;
use crate::support::allocator;
use skye_crypto::kemtls::*;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSlice, Read, Write};

/// For one side, keys included.
const FEW_KB: isize = 6 << 10;

#[track_caller]
fn assert_two_idle_sides(before: isize) {
    let held = settled() - before;
    eprintln!("two idle sides hold {held} bytes");
    assert!((1..2 * FEW_KB).contains(&held), "{held}");
}

/// Carries all but `left` bytes in pieces that split records.
fn pour(from: &mut Connection, to: &mut Connection, left: usize) -> Result<usize, Error> {
    let (mut data, mut total) = (Vec::new(), 0);
    while let count @ 1.. = (from.outgoing().len() - left).min(50_000) {
        to.receive(&from.outgoing()[..count], &mut data)?;
        from.consume_outgoing(count);
        total += data.drain(..).len();
    }
    Ok(total)
}

#[test]
fn a_connection_shrinks_after_100_mb_a_close_and_a_failure() {
    alone(
        "idle::a_connection_shrinks_after_100_mb_a_close_and_a_failure",
        || {
            let (setup, text) = (Setup::anonymous(), vec![7; 100_000_000]);
            let before = settled();
            let (mut client, mut server) = setup.connected();
            assert_two_idle_sides(before);

            client.send(&text).unwrap();
            assert!(settled() - before > 100_000_000, "the control");
            let most = pour(&mut client, &mut server, 100).unwrap();
            assert!(settled() - before < 128 << 10, "a small rest");
            let rest = pour(&mut client, &mut server, 0).unwrap();
            assert_eq!(most + rest, text.len());
            assert_two_idle_sides(before);

            client.send(&text[..1 << 20]).unwrap();
            client.close().unwrap();
            pour(&mut client, &mut server, 0).unwrap();
            assert_two_idle_sides(before);

            server.send(&text[..1 << 20]).unwrap();
            pour(&mut server, &mut client, 100).unwrap();
            server.consume_outgoing(100);
            assert_eq!(client.receive_eof(), Err(Error::Truncated));
            assert_two_idle_sides(before);
        },
    );
}

/// One end of two queues that never grow. It would block where a socket would wait.
struct End<'a>(&'a RefCell<VecDeque<u8>>, &'a RefCell<VecDeque<u8>>);

const QUEUE: usize = 50_000;

impl Read for End<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self.0.borrow_mut().read(out)? {
            0 => Err(ErrorKind::WouldBlock.into()),
            count => Ok(count),
        }
    }
}

impl Write for End<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut queue = self.1.borrow_mut();
        match bytes.len().min(QUEUE - queue.len()) {
            0 => Err(ErrorKind::WouldBlock.into()),
            count => queue.write(&bytes[..count]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn queues() -> [RefCell<VecDeque<u8>>; 2] {
    [(); 2].map(|()| VecDeque::with_capacity(QUEUE).into())
}

fn streams<'a>(setup: &Setup, [up, down]: &'a [RefCell<VecDeque<u8>>; 2]) -> [Stream<End<'a>>; 2] {
    let (client, server) = setup.connected();
    [
        Stream::new(client, End(down, up)),
        Stream::new(server, End(up, down)),
    ]
}

/// Sends `rounds` times two slices of this size, and reads them. Nothing is flushed.
fn transfer([from, to]: &mut [Stream<End<'_>>; 2], size: usize, rounds: usize) {
    let (text, out) = ([7; 1 << 14], &mut [0; 1 << 15]);
    for _ in 0..rounds {
        let taken = from.write_vectored(&[IoSlice::new(&text[..size]); 2]);
        assert_eq!(taken.unwrap(), 2 * size);
        to.read_exact(&mut out[..2 * size]).unwrap();
    }
}

#[test]
fn a_stream_shrinks_after_100_mb_a_close_and_a_failure() {
    alone(
        "idle::a_stream_shrinks_after_100_mb_a_close_and_a_failure",
        || {
            let (setup, queues) = (Setup::anonymous(), queues());
            let before = settled();
            let mut sides = streams(&setup, &queues);
            transfer(&mut sides, 1 << 14, 3052);
            assert_two_idle_sides(before);

            let [client, server] = &mut sides;
            client.close().unwrap();
            assert_eq!(server.read(&mut [0]).unwrap(), 0);
            assert_two_idle_sides(before);

            // The server fails with bytes that it cannot send.
            let mut sides = {
                drop(sides);
                streams(&setup, &queues)
            };
            while sides[1].write(&[7; 1 << 15]).is_ok() {}
            assert!(settled() - before > 1 << 15, "the control");
            queues[0].borrow_mut().extend([0; 5]);
            let error = sides[1].read(&mut [0]).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidData);
            assert_two_idle_sides(before);
        },
    );
}

#[test]
fn steady_transfer_allocates_nothing() {
    alone("idle::steady_transfer_allocates_nothing", || {
        let (setup, queues) = (Setup::anonymous(), queues());
        let mut sides = streams(&setup, &queues);
        let (mut client, mut server) = setup.connected();
        let (text, mut data) = (vec![7; 1 << 16], Vec::new());
        for size in [50, 700, 5000, 1 << 14] {
            let mut work = |rounds| {
                transfer(&mut sides, size, rounds);
                for _ in 0..rounds {
                    client.send(&text[..4 * size]).unwrap();
                    for piece in client.outgoing().chunks(10_000) {
                        server.receive(piece, &mut data).unwrap();
                    }
                    client.consume_outgoing(usize::MAX);
                    assert_eq!(data.drain(..).len(), 4 * size);
                }
            };
            work(50);
            // Only a size that is new to the spare buffers needs one.
            let count = allocator::allocations(|| work(300));
            assert!(count < 10, "{count} for {size}");
        }
    });
}
