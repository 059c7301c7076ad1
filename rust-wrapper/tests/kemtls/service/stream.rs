//! One stream: in two tasks, cancelled, closed, and over a transport that breaks.

use super::{Transport, connected, impatiently, run, run_on_threads, sockets};
use crate::setup::noise;
use crate::stream::cause;
use skye_crypto::kemtls::{Alert, Error};
use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream, ReadBuf};
use tokio::io::{duplex, split};
use tokio::spawn;

async fn upload_with_echo(transports: (impl Transport, impl Transport)) {
    let (client, server) = connected(transports).await;
    let ((mut reader, mut writer), (mut from, mut to)) = (split(client), split(server));
    let echoing = spawn(async move {
        tokio::io::copy(&mut from, &mut to).await.unwrap();
        to.shutdown().await.unwrap();
    });
    let uploading = spawn(async move {
        writer.write_all(&noise(32 << 20)).await.unwrap();
        writer.shutdown().await.unwrap();
    });
    let mut echo = Vec::new();
    reader.read_to_end(&mut echo).await.unwrap();
    assert!(echo == noise(32 << 20));
    uploading.await.unwrap();
    echoing.await.unwrap();
}

#[test]
fn one_task_uploads_32_mib_while_another_reads_the_echo() {
    run(async {
        upload_with_echo(duplex(10_000)).await;
        upload_with_echo(sockets().await).await;
    });
    run_on_threads(async { upload_with_echo(sockets().await).await });
}

#[test]
fn a_shutdown_closes_one_direction_and_a_drop_closes_none() {
    run(async {
        let (mut client, mut server) = connected(duplex(1 << 16)).await;
        client.write_all(b"ques").await.unwrap();
        client.update_keys().unwrap();
        client.write_all(b"tion").await.unwrap();
        client.shutdown().await.unwrap();
        client.shutdown().await.unwrap();
        assert_eq!(
            cause(client.write(b"x").await.unwrap_err()).1,
            Error::Closed
        );

        let mut text = String::new();
        server.read_to_string(&mut text).await.unwrap();
        server.write_all(b", answer").await.unwrap();
        let mut transport = server.into_parts().transport;
        assert_eq!(transport.read(&mut [0]).await.unwrap(), 0);
        drop(transport);
        let mut rest = Vec::new();
        let error = client.read_to_end(&mut rest).await.unwrap_err();
        assert_eq!(cause(error), (ErrorKind::UnexpectedEof, Error::Truncated));
        assert_eq!((&text[..], &rest[..]), ("question", &b", answer"[..]));
    });
}

#[test]
fn slices_are_packed_into_one_record() {
    run(async {
        let (mut client, mut server) = connected(duplex(1 << 16)).await;
        assert!(client.is_write_vectored());
        let taken = client.write_vectored(&[IoSlice::new(b"four"); 50]).await;
        assert_eq!(taken.unwrap(), 200);
        assert_eq!(server.get_mut().read(&mut [0; 2000]).await.unwrap(), 222);
    });
}

#[test]
fn a_cancelled_write_has_sent_nothing() {
    run(async {
        let (mut client, mut server) = connected(duplex(10)).await;
        client.write_all(b"kept, ").await.unwrap();
        assert!(impatiently(0, client.write(b"dropped, ")).await.is_none());
        assert!(impatiently(0, server.read(&mut [0])).await.is_none());
        spawn(async move {
            client.write_all(b"kept").await.unwrap();
            client.shutdown().await.unwrap();
        });
        let mut text = String::new();
        server.read_to_string(&mut text).await.unwrap();
        assert_eq!(text, "kept, kept");
    });
}

#[derive(Default)]
struct Flag(AtomicBool);

impl Wake for Flag {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Flag {
    /// Polls once in the name of a new task, which must have to wait.
    fn waiting_for<R>(future: impl Future<Output = R>) -> Arc<Self> {
        let flag = Arc::new(Self::default());
        let waker = Waker::from(flag.clone());
        let polled = std::pin::pin!(future).poll(&mut Context::from_waker(&waker));
        assert!(polled.is_pending() && !flag.is_woken());
        flag
    }

    fn is_woken(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// A pipe whose writes can be made to fail, while its other direction stays open.
#[derive(Debug)]
struct Faulty(DuplexStream, Option<ErrorKind>);

impl AsyncRead for Faulty {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(context, out)
    }
}

impl AsyncWrite for Faulty {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        match self.1 {
            Some(kind) => Poll::Ready(Err(kind.into())),
            None => Pin::new(&mut self.0).poll_write(context, bytes),
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[test]
fn a_read_leaves_the_writers_waker_alone() {
    run(async {
        let (mut client, mut server) = connected(duplex(100)).await;
        client.write_all(&[7; 1000]).await.unwrap();
        let writer = Flag::waiting_for(client.flush());
        let reader = Flag::waiting_for(client.read(&mut [0]));
        Flag::waiting_for(server.read(&mut [0]));
        assert!(writer.is_woken() && !reader.is_woken());
    });
}

#[test]
fn a_failed_write_does_not_wait_and_leaves_the_readers_waker_alone() {
    run(async {
        // `WouldBlock` from an asynchronous transport promises no wake-up.
        for kind in [ErrorKind::BrokenPipe, ErrorKind::WouldBlock] {
            let (near, far) = duplex(1 << 16);
            let (mut client, mut server) = connected((Faulty(near, None), far)).await;
            let reader = Flag::waiting_for(client.read(&mut [0]));
            client.get_mut().1 = Some(kind);
            assert_eq!(client.shutdown().await.unwrap_err().kind(), kind);
            assert!(!reader.is_woken());
            server.write_all(b"x").await.unwrap();
            assert!(reader.is_woken());
            assert_eq!(client.read_u8().await.unwrap(), b'x');
        }
    });
}

#[test]
fn a_fault_in_the_input_frees_a_waiting_writer() {
    run(async {
        let (mut client, mut server) = connected(duplex(100)).await;
        client.write_all(&[7; 1000]).await.unwrap();
        let writer = Flag::waiting_for(client.flush());
        server.get_mut().write_all(&[0; 5]).await.unwrap();
        let error = cause(client.read(&mut [0]).await.unwrap_err()).1;
        assert!(writer.is_woken() && error == Error::UnexpectedMessage);
        assert_eq!(cause(client.flush().await.unwrap_err()).1, error);
    });
}

async fn write_until_the_alert(transports: (impl Transport, impl Transport)) {
    let (mut client, mut server) = connected(transports).await;
    server.write_all(b"last words").await.unwrap();
    client.get_mut().write_all(&[0; 5]).await.unwrap();
    server.read(&mut [0]).await.unwrap_err();
    server.shutdown().await.unwrap_err();
    drop(server);
    let error = loop {
        if let Err(error) = client.write_all(&[7; 512]).await {
            break cause(error).1;
        }
    };
    assert_eq!(error, Error::PeerAlert(Alert::UNEXPECTED_MESSAGE));
    let mut data = Vec::new();
    let again = cause(client.read_to_end(&mut data).await.unwrap_err()).1;
    assert_eq!((again, &data[..]), (error, &b"last words"[..]));
}

#[test]
fn a_write_error_gives_way_to_the_alert_and_the_data_before_it_is_kept() {
    run(async {
        write_until_the_alert(duplex(1 << 16)).await;
        // Other systems may drop a socket's input when it is reset.
        if cfg!(target_os = "linux") {
            write_until_the_alert(sockets().await).await;
        }
    });
}

/// Nothing yields between the alert and the failed write.
#[test]
#[cfg(target_os = "linux")]
fn a_write_error_gives_way_to_an_alert_that_the_runtime_has_not_yet_noticed() {
    run(async {
        let (mut client, mut server) = connected(sockets().await).await;
        client.get_mut().write_all(&[0; 5]).await.unwrap();
        server.read(&mut [0]).await.unwrap_err();
        assert!(impatiently(0, client.read(&mut [0])).await.is_none());
        server.shutdown().await.unwrap_err();
        drop(server);
        let error = client.write_all(&noise(16 << 20)).await.unwrap_err();
        assert_eq!(cause(error).1, Error::PeerAlert(Alert::UNEXPECTED_MESSAGE));
    });
}

/// Here a yield returns at once, and a worker notices the input. A worker that is kept from running
/// for too long loses a try, so a few may fail; with yields alone, most do.
#[test]
#[cfg(target_os = "linux")]
fn a_write_error_gives_way_to_the_alert_outside_the_workers_too() {
    run_on_threads(async {
        let mut hidden = 0;
        for _ in 0..100 {
            let (mut client, server) = connected(sockets().await).await;
            let mut server = server.into_parts();
            server.connection.receive_eof().unwrap_err();
            server
                .transport
                .write_all(server.connection.outgoing())
                .await
                .unwrap();
            drop(server);
            let error = loop {
                if let Err(error) = client.write_all(&[7; 16]).await {
                    break error;
                }
            };
            hidden += usize::from(error.downcast::<Error>().is_err());
        }
        assert!(hidden < 10, "{hidden}");
    });
}
