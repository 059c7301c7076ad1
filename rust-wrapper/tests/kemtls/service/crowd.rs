//! Two thousand connections at once, in full duplex, with cancellations and cuts.

use super::{Transport, impatiently, run, run_on_threads, sockets};
use crate::heap::{alone, settled};
use crate::setup::*;
use fastrand::Rng;
use skye_crypto::kemtls::tokio::Stream;
use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll, Waker};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf, duplex, split};
use tokio::task::{JoinHandle, spawn, yield_now};

/// These get through their handshake. Some more are abandoned in it.
const CROWD: usize = 2000;
const ABANDONED: usize = 100;

static TEXT: LazyLock<Vec<u8>> = LazyLock::new(|| noise(1 << 20));
static CANCELLED: AtomicUsize = AtomicUsize::new(0);

/// A transport that is cut when it has taken `room` bytes.
struct Cable {
    inner: Option<Box<dyn Transport>>,
    room: usize,
    reader: Option<Waker>,
}

impl Cable {
    fn new(inner: impl Transport) -> Self {
        Self {
            inner: Some(Box::new(inner)),
            room: usize::MAX,
            reader: None,
        }
    }

    fn inner(&mut self) -> io::Result<Pin<&mut Box<dyn Transport>>> {
        let inner = self.inner.as_mut().ok_or(ErrorKind::ConnectionReset)?;
        Ok(Pin::new(inner))
    }
}

impl AsyncRead for Cable {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.reader = Some(context.waker().clone());
        self.inner()?.poll_read(context, out)
    }
}

impl AsyncWrite for Cable {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if self.room == 0 {
            self.inner = None;
            self.reader.take().into_iter().for_each(Waker::wake);
        }
        let piece = &bytes[..bytes.len().min(self.room)];
        self.inner()?.poll_write(context, piece).map_ok(|count| {
            self.room -= count;
            count
        })
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner()?.poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner()?.poll_shutdown(context)
    }
}

type Side = Stream<Cable>;

/// Gives up on a call that waits, at random.
async fn fickle<R>(rng: &mut Rng, call: impl Future<Output = R>) -> Option<R> {
    let result = impatiently(rng.usize(..3), call).await;
    CANCELLED.fetch_add(usize::from(result.is_none()), Ordering::Relaxed);
    result
}

/// A call after a cancelled one offers other bytes, so none of the first may have gone.
async fn send(to: &mut (impl AsyncWrite + Unpin), mut text: &[u8], mut rng: Rng) -> io::Result<()> {
    while !text.is_empty() {
        let piece = &text[..rng.usize(1..=text.len())];
        let (front, back) = piece.split_at(rng.usize(..=piece.len()));
        let slices = [IoSlice::new(front), IoSlice::new(back)];
        let taken = fickle(&mut rng, to.write_vectored(&slices)).await;
        text = &text[taken.unwrap_or(Ok(0))?..];
    }
    while fickle(&mut rng, to.flush()).await.transpose()?.is_none() {}
    Ok(())
}

async fn expect(
    from: &mut (impl AsyncRead + Unpin),
    mut text: &[u8],
    mut rng: Rng,
) -> io::Result<()> {
    while !text.is_empty() {
        let mut piece = vec![0; 1 << rng.u8(6..15)];
        if let Some(count) = fickle(&mut rng, from.read(&mut piece)).await.transpose()? {
            assert!(count > 0, "a clean end that nobody sent");
            assert!(text.split_off(..count) == Some(&piece[..count]));
        }
    }
    Ok(())
}

/// Sends in one task and reads in another. Says whether each succeeded.
async fn talk(side: Side, [own, peers]: [&'static [u8]; 2], mut rng: Rng) -> (Side, [bool; 2]) {
    let ((mut reader, mut writer), other) = (split(side), rng.fork());
    let sending = spawn(async move { (send(&mut writer, own, other).await, writer) });
    let received = expect(&mut reader, peers, rng).await;
    let (sent, writer) = sending.await.unwrap();
    (reader.unsplit(writer), [sent.is_ok(), received.is_ok()])
}

async fn all<R>(tasks: Vec<JoinHandle<R>>) -> Vec<R> {
    let mut results = Vec::new();
    for task in tasks {
        results.push(task.await.unwrap());
    }
    results
}

/// The client and the server of each connection, in turn. Every 50th is over TCP.
async fn connect(setups: &[Setup], rng: &mut Rng) -> Vec<Side> {
    let mut cables = Vec::new();
    for index in 0..CROWD + ABANDONED {
        cables.push(if index % 50 == 0 {
            <[_; 2]>::from(sockets().await).map(Cable::new)
        } else {
            <[_; 2]>::from(duplex(1 << rng.u8(7..16))).map(Cable::new)
        });
    }
    let mut tasks = Vec::new();
    for (index, [near, far]) in cables.into_iter().enumerate() {
        let (setup, mut patience) = (&setups[rng.usize(..setups.len())], [usize::MAX; 2]);
        if index >= CROWD {
            patience[index % 2] = 0;
        }
        let accepting = setup.acceptor().accept_with(far, |_| async {
            yield_now().await;
            true
        });
        let connecting = setup.connector().connect(near);
        tasks.push(spawn(impatiently(patience[0], connecting)));
        tasks.push(spawn(impatiently(patience[1], accepting)));
    }
    let mut results = all(tasks).await;
    // A client finishes first, so it may learn only from a read that its server has left.
    for mut side in results.split_off(2 * CROWD).into_iter().flatten().flatten() {
        side.read(&mut [0]).await.unwrap_err();
    }
    results.into_iter().map(|it| it.unwrap().unwrap()).collect()
}

/// It gives the streams that were not cut.
async fn crowd() -> Vec<Side> {
    let setups = Setup::both_modes().map(|setup| [setup.clone(), setup.outdated()]);
    let (setups, rng) = (setups.as_flattened(), &mut Rng::with_seed(18));
    let mut sides = connect(setups, rng).await.into_iter();

    // One client in seven is cut within its data.
    let is_cut = |index: usize| index.is_multiple_of(7);
    let mut tasks = Vec::new();
    for index in 0..CROWD {
        let (mut client, server) = (sides.next().unwrap(), sides.next().unwrap());
        let [up, down] = [(); 2].map(|()| &TEXT[rng.usize(..900_000)..][..rng.usize(1..70_000)]);
        if is_cut(index) {
            client.get_mut().room = rng.usize(..up.len());
        }
        tasks.push(spawn(talk(client, [up, down], rng.fork())));
        tasks.push(spawn(talk(server, [down, up], rng.fork())));
    }
    drop(sides);
    let results = all(tasks).await;
    for (index, pair) in results.chunks(2).enumerate() {
        let ([client_sent, _], [_, server_received]) = (pair[0].1, pair[1].1);
        if is_cut(index) {
            assert!(!client_sent && !server_received, "connection {index}");
        } else {
            assert_eq!([pair[0].1, pair[1].1], [[true; 2]; 2], "connection {index}");
        }
    }
    assert!(CANCELLED.load(Ordering::Relaxed) > 10 * CROWD);

    // Half of the others close, and half stay idle.
    let end = |(index, (mut side, _)): (usize, (Side, _))| {
        spawn(async move {
            if index % 4 < 2 {
                side.shutdown().await.unwrap();
                assert_eq!(side.read(&mut [0]).await.unwrap(), 0);
            }
            side
        })
    };
    let whole = (results.into_iter().enumerate()).filter(|(index, _)| !is_cut(index / 2));
    all(whole.map(end).collect()).await
}

async fn weighed_crowd() {
    let before = settled();
    let mut sides = crowd().await;

    // The streams are weighed without their pipes, which keep buffers of their own.
    for side in &mut sides {
        let cable = side.get_mut();
        (cable.inner, cable.reader) = (None, None);
    }
    let each = (settled() - before) / sides.len() as isize;
    eprintln!("{each} bytes a stream, after {CANCELLED:?} cancelled calls");
    // Half of the streams hold a peer's public key, which is most of this.
    assert!(each < 12 << 10, "{each}");
}

#[test]
fn nothing_hangs_nothing_is_lost_and_memory_returns() {
    alone(
        "service::crowd::nothing_hangs_nothing_is_lost_and_memory_returns",
        || {
            LazyLock::force(&TEXT);
            let before = settled();
            run(weighed_crowd());
            let left = settled() - before;
            eprintln!("{left} bytes are left");
            assert!(left < 16 << 10, "{left}");
        },
    );
}

#[test]
fn nothing_hangs_and_nothing_is_lost_on_several_threads() {
    run_on_threads(async { drop(crowd().await) });
}
