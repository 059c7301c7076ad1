//! Handshakes: every flow, admission that awaits, and what a failure tells.

use super::{run, sockets};
use crate::setup::*;
use skye_crypto::kemtls::{Alert, Error, OtherProtocol, PrivateKey};
use std::future::{pending, ready};
use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf, duplex};
use tokio::net::TcpStream;
use tokio::{spawn, task::yield_now};

/// The direct flow and the fallback, over a pipe that holds one byte and over one that holds a flight.
fn flows(setup: Setup) -> impl Iterator<Item = (Setup, bool, usize)> {
    let flows = [(setup.clone(), false), (setup.outdated(), true)].into_iter();
    flows.flat_map(|(setup, falls_back)| [1, 1 << 16].map(|room| (setup.clone(), falls_back, room)))
}

#[test]
fn every_flow_completes_and_asks_once_about_a_clients_key() {
    run(async {
        for (setup, falls_back, room) in Setup::both_modes().into_iter().flat_map(flows) {
            let ((near, far), connector) = (duplex(room), setup.connector());
            let client = spawn(async move {
                let mut stream = connector.connect(near).await.unwrap();
                stream.write_all(b"hello").await.unwrap();
                stream.shutdown().await.unwrap();
                stream
            });
            let (mut asked, mut text) = (None, String::new());
            let accepting = setup.acceptor().accept_with(far, |key| {
                asked = Some(key);
                async {
                    yield_now().await;
                    true
                }
            });
            let mut server = accepting.await.unwrap();
            let identity = setup.client_key.as_ref().map(PrivateKey::public_key);
            assert_eq!(asked.as_ref(), identity);
            assert_eq!(server.connection().client_key(), identity);
            server.read_to_string(&mut text).await.unwrap();
            assert_eq!(text, "hello");
            let client = client.await.unwrap();
            assert_eq!(client.connection().new_server_key().is_some(), falls_back);
        }
    });
}

#[test]
fn a_refusal_names_the_key_whoever_gave_it() {
    run(async {
        for (mut setup, _, room) in flows(Setup::mutual()) {
            for settings_admit in [true, false] {
                let calls = Arc::new(AtomicUsize::new(0));
                let count = calls.clone();
                setup.server_config = setup.server_config.with_required_client_key(move |_| {
                    count.fetch_add(1, Ordering::Relaxed);
                    settings_admit
                });
                let (near, far) = duplex(room);
                let client = spawn(setup.connector().connect(near));
                let accepting = setup.acceptor().accept_with(far, |_| {
                    assert!(settings_admit, "it is asked about a refused key");
                    ready(false)
                });
                let error = accepting.await.unwrap_err();
                assert_eq!(error.protocol_error(), Some(Error::ClientKeyRejected));
                let identity = setup.client_key.as_ref().map(PrivateKey::public_key);
                assert_eq!(error.refused_key(), identity);
                assert_eq!(calls.load(Ordering::Relaxed), 1);
                let error = io::Error::from(client.await.unwrap().unwrap_err());
                let alert = Error::PeerAlert(Alert::ACCESS_DENIED);
                assert_eq!(error.downcast::<Error>().unwrap(), alert);
            }
        }
    });
}

#[test]
fn nothing_is_sent_before_the_verdict_and_input_behind_the_key_is_kept() {
    run(async {
        let setup = Setup::mutual();
        let flight = take(&mut setup.client());
        let (mut near, far) = duplex(1 << 16);
        near.write_all(&flight).await.unwrap();
        let mut was_asked = false;
        let accepting = setup.acceptor().accept_with(far, |_| {
            was_asked = true;
            pending()
        });
        assert!(super::impatiently(0, accepting).await.is_none() && was_asked);
        assert_eq!(near.read(&mut [0]).await.unwrap(), 0);

        let (mut near, far) = duplex(1 << 16);
        let input = [&flight[..], &[21, 3, 3, 0, 2, 2, 80]].concat();
        near.write_all(&input).await.unwrap();
        let accepting = setup.acceptor().accept_with(far, |_| ready(true));
        let error = accepting.await.unwrap_err().protocol_error();
        assert!(matches!(error, Some(Error::PeerAlert(alert)) if alert.code() == 80));
    });
}

#[test]
fn a_client_learns_the_key_that_it_did_not_trust() {
    run(async {
        let mut setup = Setup::mutual().outdated();
        setup.client_config = setup.client_config.with_fallback(|_| false);
        let (near, far) = duplex(64);
        let server = spawn(setup.acceptor().accept(far));
        let error = setup.connector().connect(near).await.unwrap_err();
        assert_eq!(error.protocol_error(), Some(Error::UntrustedServerKey));
        assert_eq!(error.refused_key(), Some(setup.server_key.public_key()));
        let alert = Error::PeerAlert(Alert::BAD_CERTIFICATE);
        let error = server.await.unwrap().unwrap_err();
        assert_eq!(error.protocol_error(), Some(alert));
    });
}

#[test]
fn an_http_server_that_never_reads_is_named_and_not_waited_for() {
    run(async {
        for buffered in [0, 8192] {
            let (near, mut far) = duplex(64);
            far.write_all(b"HTTP/1.1 400 Bad Request").await.unwrap();
            let near = tokio::io::BufWriter::with_capacity(buffered, near);
            let error = Setup::anonymous().connector().connect(near).await;
            let expected = Error::OtherProtocol(OtherProtocol::Http);
            assert_eq!(error.unwrap_err().protocol_error(), Some(expected));
        }
    });
}

#[test]
fn an_error_of_the_transport_is_passed_on() {
    run(async {
        let (near, _) = duplex(64);
        let error = Setup::anonymous().connector().connect(near).await;
        let error = error.unwrap_err();
        assert_eq!(error.protocol_error(), None);
        assert_eq!(io::Error::from(error).kind(), ErrorKind::BrokenPipe);
    });
}

/// Writes 512 bytes at a time, and lets other tasks run in between. Its input shows only once a write
/// has failed, as when the runtime notices it late.
#[derive(Debug)]
struct Slow {
    socket: TcpStream,
    has_rested: bool,
    has_failed: bool,
    room: usize,
}

impl AsyncRead for Slow {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if !self.has_failed {
            return Poll::Pending;
        }
        Pin::new(&mut self.socket).poll_read(context, out)
    }
}

impl AsyncWrite for Slow {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.has_rested ^= true;
        // Beyond its room it waits for the peer to leave, and then fails.
        if self.room == 0 && self.socket.poll_read_ready(context).is_ready() {
            self.has_failed = true;
            return Poll::Ready(Err(ErrorKind::BrokenPipe.into()));
        }
        if self.room == 0 || self.has_rested {
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        let piece = &bytes[..self.room.min(512)];
        let result = Pin::new(&mut self.socket).poll_write(context, piece);
        result.map_ok(|count| {
            self.room -= count;
            count
        })
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

/// The server answers CH and leaves, while the client is still writing its key.
#[test]
fn a_write_error_in_the_handshake_gives_way_to_the_alert() {
    run(async {
        let (socket, far) = sockets().await;
        let server = spawn(Setup::anonymous().acceptor().accept(far));
        let slow = Slow {
            socket,
            has_rested: false,
            has_failed: false,
            room: 5 * 512,
        };
        let error = Setup::mutual().connector().connect(slow).await.unwrap_err();
        assert_eq!(error.protocol_error(), Some(Error::OutdatedServerKey));
        let error = server.await.unwrap().unwrap_err();
        assert_eq!(error.protocol_error(), Some(Error::UnknownServerKey));
    });
}
