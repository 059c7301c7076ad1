//! The blocking stream, over loopback TCP and over a transport that misbehaves.

use crate::setup::*;
use fastrand::Rng;
use skye_crypto::kemtls::*;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

/// Runs a client and a server over loopback TCP.
pub fn over_tcp(
    setup: &Setup,
    client: impl FnOnce(Stream<TcpStream>) + Send,
    server: impl FnOnce(Stream<TcpStream>) + Send,
) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let outbound = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let inbound = listener.accept().unwrap().0;
    for socket in [&outbound, &inbound] {
        socket
            .set_read_timeout(Some(Duration::from_secs(300)))
            .unwrap();
        socket
            .set_write_timeout(Some(Duration::from_secs(300)))
            .unwrap();
    }
    std::thread::scope(|scope| {
        scope.spawn(|| server(Stream::new(setup.server(), inbound)));
        client(Stream::new(setup.client(), outbound));
    });
}

pub fn cause(error: io::Error) -> (ErrorKind, Error) {
    (error.kind(), error.downcast().unwrap())
}

#[test]
fn a_conversation_with_early_data_and_a_half_close() {
    let setup = Setup::mutual();
    let client = |mut stream: Stream<TcpStream>| {
        let mut greeting = [0; 7];
        stream.read_exact(&mut greeting).unwrap();
        assert_eq!(&greeting, b"welcome");
        stream.write_all(b"ques").unwrap();
        stream.update_keys().unwrap();
        stream.write_all(b"tion").unwrap();
        stream.close().unwrap();
        let late = stream.write(b"x").unwrap_err();
        assert_eq!(cause(late), (ErrorKind::BrokenPipe, Error::Closed));
        assert_eq!(io::read_to_string(stream).unwrap(), "answer");
    };
    over_tcp(&setup, client, |mut stream| {
        stream.write_early(b"welcome").unwrap();
        assert_eq!(stream.connection().client_key(), None);
        assert_eq!(io::read_to_string(&mut stream).unwrap(), "question");
        let alice = setup.client_key.as_ref().unwrap();
        assert_eq!(stream.connection().client_key(), Some(alice.public_key()));
        stream.write_all(b"answer").unwrap();
        stream.close().unwrap();
    });
}

#[test]
fn a_dropped_stream_is_not_a_clean_close() {
    let client = |mut stream: Stream<TcpStream>| stream.write_all(b"half").unwrap();
    over_tcp(&Setup::anonymous(), client, |mut stream| {
        let mut data = Vec::new();
        for _ in 0..2 {
            let error = stream.read_to_end(&mut data).unwrap_err();
            assert_eq!(cause(error), (ErrorKind::UnexpectedEof, Error::Truncated));
        }
        assert_eq!(data, b"half");
    });
}

#[test]
fn an_outdated_key_is_reported_through_the_stream() {
    let mut setup = Setup::anonymous();
    setup.server_config = Setup::mutual().server_config;
    let fails_with = |expected| {
        move |mut stream: Stream<TcpStream>| {
            let error = stream.write(b"secret").unwrap_err();
            assert_eq!(cause(error), (ErrorKind::InvalidData, expected));
            assert_eq!(cause(stream.read(&mut [0]).unwrap_err()).1, expected);
        }
    };
    let (client, server) = (Error::OutdatedServerKey, Error::UnknownServerKey);
    over_tcp(&setup, fails_with(client), fails_with(server));
}

/// Reads from a tape, and holds what is written until a flush. With a generator, it moves few bytes
/// at a time and often fails. While it is stalled, every write times out.
#[derive(Debug, Default)]
pub struct Unreliable {
    input: VecDeque<u8>,
    held: Vec<u8>,
    pub output: Vec<u8>,
    rng: Option<Rng>,
    pub stalled: bool,
}

impl Unreliable {
    pub fn reading(input: &[u8]) -> Self {
        Self {
            input: input.to_vec().into(),
            ..Self::default()
        }
    }

    fn allowance(&mut self, wanted: usize) -> io::Result<usize> {
        match self.rng.as_mut().map(|rng| rng.usize(..600)) {
            Some(..100) => Err(ErrorKind::Interrupted.into()),
            Some(100..300) => Err(ErrorKind::WouldBlock.into()),
            Some(roll) => Ok(wanted.min(roll - 299)),
            None => Ok(wanted),
        }
    }
}

impl Read for Unreliable {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.allowance(out.len())?;
        self.input.read(&mut out[..count])
    }
}

impl Write for Unreliable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.stalled {
            return Err(ErrorKind::TimedOut.into());
        }
        let count = self.allowance(bytes.len())?;
        self.held.write(&bytes[..count])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.allowance(0)?;
        self.output.append(&mut self.held);
        Ok(())
    }
}

fn retry<T>(mut call: impl FnMut() -> io::Result<T>) -> T {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            result => return result.unwrap(),
        }
    }
}

#[test]
fn no_byte_is_lost_or_doubled_by_short_and_failed_calls() {
    let setup = Setup::mutual();
    let text: Vec<u8> = (0..100_000).map(|i| (i % 253) as u8).collect();
    let [first, second, third] = setup.script().flights;
    let (_, mut server) = setup.connected();
    server.send(&text).unwrap();
    server.close().unwrap();
    for seed in 0..20 {
        let transport = Unreliable {
            input: [&second, server.outgoing()].concat().into(),
            rng: Some(Rng::with_seed(seed)),
            ..Unreliable::default()
        };
        let mut stream = Stream::new(setup.client(), transport);
        assert_eq!(retry(|| stream.read(&mut [])), 0);
        assert_eq!(stream.get_ref().output, [&first[..], &third].concat());

        let (mut received, mut piece) = (Vec::<u8>::new(), vec![0; 1 << seed]);
        while let count @ 1.. = retry(|| stream.read(&mut piece)) {
            received.extend(&piece[..count]);
        }
        assert_eq!(received, text);

        let mut rest = &text[..];
        while !rest.is_empty() {
            rest = &rest[retry(|| stream.write(rest))..];
        }
        retry(|| stream.close());
        let mut peer = setup.server();
        assert_eq!(feed(&mut peer, &stream.get_mut().output).unwrap(), text);
        assert!(peer.is_closed_by_peer());
    }
}

/// A client whose handshake is complete, and for which the transport holds the server's "answer".
fn client_before_an_answer(setup: &Setup) -> Stream<Unreliable> {
    let transport = Unreliable::reading(&setup.script().flights[1]);
    let (mut stream, mut server) = (Stream::new(setup.client(), transport), setup.connected().1);
    stream.handshake().unwrap();
    server.send(b"answer").unwrap();
    server.close().unwrap();
    stream.get_mut().input.extend(server.outgoing());
    stream
}

/// Otherwise each side would wait for the other.
#[test]
fn a_read_sends_what_was_written_before_it_waits() {
    let setup = Setup::anonymous();
    type Ask = fn(&mut Stream<Unreliable>) -> io::Result<()>;
    let ways: [Ask; _] = [
        |stream| stream.write_early(b"question"),
        |stream| stream.write_all(b"question"),
    ];
    for (ask, stalled) in ways.into_iter().flat_map(|w| [(w, true), (w, false)]) {
        let mut stream = client_before_an_answer(&setup);
        stream.get_mut().stalled = stalled;
        ask(&mut stream).unwrap();
        stream.get_mut().stalled = false;
        assert_eq!(io::read_to_string(&mut stream).unwrap(), "answer");
        let heard = feed(&mut setup.server(), &stream.get_ref().output);
        assert_eq!(heard.unwrap(), b"question");
    }
}

/// The peer may be unable to read until this side has.
#[test]
fn a_stalled_write_does_not_stop_a_read_and_is_reported_by_a_flush() {
    let mut stream = client_before_an_answer(&Setup::anonymous());
    stream.get_mut().stalled = true;
    stream.write_all(b"question").unwrap();
    assert_eq!(io::read_to_string(&mut stream).unwrap(), "answer");
    assert_eq!(stream.flush().unwrap_err().kind(), ErrorKind::TimedOut);
}

#[test]
fn data_before_a_bad_record_is_delivered_and_then_the_error() {
    let setup = Setup::anonymous();
    let (_, mut server) = setup.connected();
    server.send(b"good").unwrap();
    server.send(b"bad").unwrap();
    let mut input = [&setup.script().flights[1], server.outgoing()].concat();
    *input.last_mut().unwrap() ^= 1;
    let transport = Unreliable::reading(&input);
    let (mut stream, mut data) = (Stream::new(setup.client(), transport), Vec::new());
    let error = stream.read_to_end(&mut data).unwrap_err();
    assert_eq!(
        (cause(error).1, &data[..]),
        (Error::Decryption, &b"good"[..])
    );
    assert_eq!(cause(stream.write(b"x").unwrap_err()).1, Error::Decryption);
    let heard = feed(&mut setup.server(), &stream.get_ref().output);
    assert_eq!(heard, Err(Error::PeerAlert(Alert::BAD_RECORD_MAC)));
}

/// A transport whose reads time out once it has given so many bytes, as if at a deadline.
struct Deadline(Unreliable, usize);

impl Read for Deadline {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.1 == 0 {
            return Err(ErrorKind::TimedOut.into());
        }
        let room = out.len().min(self.1);
        self.0
            .read(&mut out[..room])
            .inspect(|count| self.1 -= count)
    }
}

impl Write for Deadline {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[test]
fn a_deadline_ends_a_read_amid_key_updates_and_loses_nothing() {
    let setup = Setup::anonymous();
    let (_, mut server) = setup.connected();
    (0..1000).for_each(|_| server.update_keys().unwrap());
    server.send(b"at last").unwrap();
    server.close().unwrap();
    let input = [&setup.script().flights[1], server.outgoing()].concat();
    let amid = input.len() - server.outgoing().len() / 2;
    let transport = Deadline(Unreliable::reading(&input), amid);
    let mut stream = Stream::new(setup.client(), transport);
    let error = stream.read(&mut [0]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimedOut);
    stream.get_mut().1 = usize::MAX;
    assert_eq!(io::read_to_string(stream).unwrap(), "at last");
}

/// Sends 1 GiB in which every block differs, and checks it. Each thread ends by calling `finally`.
pub fn transfer_a_gibibyte(suite: CipherSuite, finally: fn()) {
    const BLOCK: usize = 1 << 16;
    const BLOCKS: u64 = 1 << 14;
    let template = || Vec::from_iter((0..BLOCK).map(|i| (i % 251) as u8));
    let number = |block: &mut [u8], n: u64| {
        for record in block.chunks_mut(1 << 14) {
            record[..8].copy_from_slice(&n.to_le_bytes());
        }
    };
    let client = |mut stream: Stream<TcpStream>| {
        let mut block = template();
        for n in 0..BLOCKS {
            number(&mut block, n);
            stream.write_all(&block).unwrap();
        }
        stream.close().unwrap();
        finally();
    };
    let setup = Setup::new(5, Kem::default(), None, suite);
    over_tcp(&setup, client, |mut stream| {
        let (mut block, mut expected) = (vec![0; BLOCK], template());
        for n in 0..BLOCKS {
            number(&mut expected, n);
            stream.read_exact(&mut block).unwrap();
            assert!(block == expected, "block {n}");
        }
        assert_eq!(stream.read(&mut block).unwrap(), 0);
        finally();
    });
}

#[test]
fn a_gibibyte_arrives_whole_under_chacha20_poly1305() {
    transfer_a_gibibyte(CipherSuite::ChaCha20Poly1305, || ());
}
