//! The blocking stream in halves and in parts, its vectored writes, and a transport that breaks.

use crate::setup::*;
use crate::stream::{Unreliable, cause, over_tcp};
use skye_crypto::kemtls::*;
use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::net::TcpStream;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

#[test]
fn the_types_keep_their_auto_traits() {
    fn has_all<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    has_all::<(Connection, Stream<TcpStream>, Error, ClientConfig)>();
    has_all::<(ReadHalf<TcpStream>, WriteHalf<TcpStream>, Parts<TcpStream>)>();
}

/// The echo fills both directions, so the upload ends only if the reader runs beside it.
#[test]
fn one_thread_uploads_32_mib_while_another_reads_the_echo() {
    let text = noise(32 << 20);
    let client = |stream: Stream<TcpStream>| {
        let second = stream.get_ref().try_clone().unwrap();
        let (mut reader, mut writer) = stream.split(second).unwrap();
        let mut echo = Vec::new();
        thread::scope(|scope| {
            scope.spawn(|| reader.read_to_end(&mut echo).unwrap());
            for piece in text.chunks(1 << 20) {
                writer.write_all(piece).unwrap();
                writer.update_keys().unwrap();
            }
            writer.close().unwrap();
        });
        assert!(echo == text);
        let (stream, _) = reader.unsplit(writer).unwrap();
        assert!(stream.connection().is_closed_by_peer());
    };
    over_tcp(&Setup::anonymous(), client, |mut stream| {
        let mut piece = vec![0; 1 << 16];
        while let count @ 1.. = stream.read(&mut piece).unwrap() {
            stream.write_all(&piece[..count]).unwrap();
        }
        stream.close().unwrap();
    });
}

/// A transport without any buffer: a write waits until the peer reads.
#[derive(Debug)]
struct Rendezvous(SyncSender<u8>, Receiver<u8>);

impl Rendezvous {
    fn pair() -> (Self, Self) {
        let (up, down) = (sync_channel(0), sync_channel(0));
        (Self(up.0, down.1), Self(down.0, up.1))
    }
}

impl Read for Rendezvous {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let byte = self.1.recv_timeout(Duration::from_secs(300));
        out[0] = byte.map_err(io::Error::other)?;
        Ok(1)
    }
}

impl Write for Rendezvous {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes[0]).map_err(io::Error::other)?;
        Ok(1)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn the_fallback_needs_no_room_in_the_transport() {
    let (setup, (near, far)) = (Setup::mutual().outdated(), Rendezvous::pair());
    let (mut client, server) = (Stream::new(setup.client(), near), setup.server());
    let server = thread::spawn(|| Stream::new(server, far).handshake().unwrap());
    client.handshake().unwrap();
    assert!(client.connection().new_server_key().is_some());
    server.join().unwrap();
}

#[test]
fn a_waiting_writer_holds_up_no_read_and_then_sends_the_readers_alert() {
    let (client, mut server) = Setup::anonymous().connected();
    server.send(b"good").unwrap();
    let stream = Stream::new(
        client,
        Unreliable::reading(&[server.outgoing(), &[0; 5]].concat()),
    );
    let (near, mut far) = Rendezvous::pair();
    let (mut reader, mut writer) = stream.split(near).unwrap();
    let writing = thread::spawn(move || {
        writer.write_all(b"question").unwrap();
        cause(writer.flush().unwrap_err()).1
    });

    // From its first byte on, the writer waits in the transport.
    let (mut heard, mut data) = (vec![0], Vec::new());
    far.read_exact(&mut heard).unwrap();
    let error = cause(reader.read_to_end(&mut data).unwrap_err()).1;
    assert_eq!((error, &data[..]), (Error::UnexpectedMessage, &b"good"[..]));
    assert!(reader.get_ref().output.is_empty());

    far.read_to_end(&mut heard).unwrap_err();
    assert_eq!(writing.join().unwrap(), error);
    let alert = Error::PeerAlert(Alert::UNEXPECTED_MESSAGE);
    assert_eq!(refusal(server, &heard), (alert, b"question".to_vec()));
}

#[test]
fn halves_of_different_streams_do_not_join() {
    let halves = || {
        let stream = Stream::new(Setup::anonymous().connected().0, io::empty());
        stream.split(io::sink()).unwrap()
    };
    let ((reader, writer), (_, other)) = (halves(), halves());
    let (reader, _) = *reader.unsplit(other).unwrap_err();
    assert!(reader.unsplit(writer).is_ok());
}

#[test]
fn the_parts_hold_every_byte_that_was_on_its_way() {
    let (client, mut server) = Setup::anonymous().connected();
    server.send(b"first, second").unwrap();
    server.close().unwrap();
    let input = [server.outgoing(), b"in the clear"].concat();
    let mut stream = Stream::new(client, Unreliable::reading(&input));
    stream.read_exact(&mut [0; 7]).unwrap();
    stream.get_mut().stalled = true;
    stream.write_all(b"unsent").unwrap();

    let mut parts = stream.into_parts();
    assert_eq!(*parts.unread, b"second");
    assert_eq!(parts.trailing, b"in the clear");
    assert!(parts.transport.output.is_empty());
    let heard = carry(&mut parts.connection, &mut server);
    assert_eq!(heard.unwrap(), b"unsent");
}

#[test]
fn a_connection_goes_on_from_the_middle_of_a_record() {
    let (client, mut server) = Setup::anonymous().connected();
    server.send(b"a").unwrap();
    server.send(b"b").unwrap();
    let (start, rest) = server.outgoing().split_at(30);
    let mut stream = Stream::new(client, Unreliable::reading(start));
    stream.read_exact(&mut [0]).unwrap();
    let mut connection = stream.into_parts().connection;
    assert_eq!(feed(&mut connection, rest).unwrap(), b"b");
}

#[test]
fn slices_are_packed_into_records() {
    let (setup, text) = (Setup::anonymous(), noise(100_000));
    for (sizes, taken, sent) in [
        (&[4; 50][..], 200, 222),
        (&[], 0, 0),
        (&[0, 3, 0], 3, 25),
        (&[100, 16_284], 16_384, 16_406),
        (&[100, 50_000, 9], 32_768, 32_812),
        (&[0, 50_000, 9], 32_768, 32_812),
    ] {
        let ((client, mut server), mut rest) = (setup.connected(), &text[..]);
        let slice = |size: &usize| IoSlice::new(rest.split_off(..*size).unwrap());
        let slices = Vec::from_iter(sizes.iter().map(slice));
        let mut stream = Stream::new(client, Unreliable::default());
        assert_eq!(stream.write_vectored(&slices).unwrap(), taken);
        stream.flush().unwrap();
        let output = &stream.get_ref().output;
        assert_eq!(output.len(), sent);
        assert_eq!(feed(&mut server, output).unwrap(), text[..taken]);
    }
}

/// Takes `room` bytes, fails once with `kind`, and then with a broken pipe, as a socket does.
/// Without input, a read would wait for ever.
pub struct Breaking<'a> {
    room: usize,
    kind: ErrorKind,
    input: Option<&'a [u8]>,
}

impl<'a> Breaking<'a> {
    pub fn reset(input: &'a [u8]) -> Self {
        let (room, kind, input) = (0, ErrorKind::ConnectionReset, Some(input));
        Self { room, kind, input }
    }
}

impl Read for Breaking<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.input.as_mut().expect("the read hangs").read(out)
    }
}

impl Write for Breaking<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(self.room).min(512);
        self.room -= count;
        match count {
            0 => Err(std::mem::replace(&mut self.kind, ErrorKind::BrokenPipe).into()),
            _ => Ok(count),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The server answers CH and leaves, while the client is still writing its key.
#[test]
fn a_write_error_in_the_handshake_gives_way_to_the_alert() {
    let (setup, mut server) = (Setup::mutual(), Setup::anonymous().server());
    let room = 5 * 512;
    feed(&mut server, &setup.client().outgoing()[..room]).unwrap_err();
    for kind in [ErrorKind::BrokenPipe, ErrorKind::ConnectionReset] {
        let fail = |input| {
            let mut stream = Stream::new(setup.client(), Breaking { room, kind, input });
            stream.write(b"x").unwrap_err()
        };
        let error = cause(fail(Some(server.outgoing()))).1;
        assert_eq!(error, Error::OutdatedServerKey);
        assert_eq!(fail(Some(b"")).kind(), kind, "without an alert");
    }
}

#[test]
fn a_reset_gives_way_to_the_alert_and_the_data_before_it_is_kept() {
    let (client, mut server) = Setup::anonymous().connected();
    server.send(&noise(100_000)).unwrap();
    server.receive_eof().unwrap_err();
    let mut stream = Stream::new(client, Breaking::reset(server.outgoing()));
    let mut data = Vec::new();
    let alert = Error::PeerAlert(Alert::DECODE_ERROR);
    stream.write_all(b"taken").unwrap();
    assert_eq!(cause(stream.write(b"refused").unwrap_err()).1, alert);
    assert_eq!(cause(stream.read_to_end(&mut data).unwrap_err()).1, alert);
    assert!(data == noise(100_000));
}

#[test]
fn a_writer_does_not_wait_for_a_direction_that_may_be_open() {
    let setup = Setup::anonymous();
    for (client, kind) in [
        (setup.client(), ErrorKind::TimedOut),
        (setup.connected().0, ErrorKind::BrokenPipe),
    ] {
        let (room, input) = (0, None);
        let mut stream = Stream::new(client, Breaking { room, kind, input });
        assert_eq!(stream.close().unwrap_err().kind(), kind);
    }
}

#[test]
fn a_flush_in_the_handshake_does_not_wait_either() {
    let (room, kind, input) = (0, ErrorKind::BrokenPipe, None);
    let mut stream = Stream::new(Setup::anonymous().client(), Breaking { room, kind, input });
    assert_eq!(stream.flush().unwrap_err().kind(), kind);
}

/// After an orderly close, Linux reports a broken pipe. Other systems may drop a socket's input.
#[test]
#[cfg(target_os = "linux")]
fn on_tcp_a_broken_pipe_gives_way_to_the_alert() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let socket = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let (client, mut server) = Setup::anonymous().connected();
    server.receive_eof().unwrap_err();
    listener
        .accept()
        .unwrap()
        .0
        .write_all(server.outgoing())
        .unwrap();
    let mut stream = Stream::new(client, &socket);
    let error = std::iter::repeat_with(|| stream.write_all(&[7; 512])).find_map(Result::err);
    assert_eq!(
        cause(error.unwrap()).1,
        Error::PeerAlert(Alert::DECODE_ERROR)
    );
}

#[test]
fn joined_halves_send_the_alert_that_the_reader_left() {
    let stream = Stream::new(
        Setup::anonymous().connected().0,
        Unreliable::reading(&[0; 5]),
    );
    let (mut reader, writer) = stream.split(io::sink()).unwrap();
    reader.read(&mut [0]).unwrap_err();
    let (mut stream, _) = reader.unsplit(writer).ok().unwrap();
    assert_eq!(
        cause(stream.flush().unwrap_err()).1,
        Error::UnexpectedMessage
    );
    assert_eq!(split_records(&stream.get_ref().output).len(), 1);
}

#[test]
#[cfg(target_arch = "x86_64")]
#[cfg_attr(debug_assertions, ignore = "unoptimised code wipes far more stack")]
fn reading_fits_a_stack_of_32_kib() {
    let ((client, mut server), text) = (Setup::anonymous().connected(), noise(200_000));
    server.send(&text).unwrap();
    server.close().unwrap();
    let (mut stream, mut data) = (
        Stream::new(client, Unreliable::reading(server.outgoing())),
        Vec::new(),
    );
    thread::scope(|scope| {
        let small = thread::Builder::new().stack_size(32 << 10);
        small
            .spawn_scoped(scope, || stream.read_to_end(&mut data).unwrap())
            .unwrap();
    });
    assert!(data == text);
}
