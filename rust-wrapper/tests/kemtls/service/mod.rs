//! The connector, the acceptor and the stream for tokio.

mod crowd;
mod handshake;
mod stream;

use crate::setup::Setup;
use skye_crypto::kemtls::tokio::{Acceptor, Connector, Stream};
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};

trait Transport: AsyncRead + AsyncWrite + Unpin + Send + 'static {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send + 'static> Transport for T {}

/// Runs a test on this thread. It is a task of its own, so that the watchdog's wake-up cannot stand in
/// for a lost one.
fn run(test: impl Future<Output = ()> + Send + 'static) {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build().unwrap().block_on(async {
        let watched = tokio::time::timeout(Duration::from_secs(300), tokio::spawn(test));
        watched.await.expect("it hangs").unwrap();
    });
}

/// Runs a test beside three workers, which take the tasks that it spawns.
fn run_on_threads(test: impl Future<Output = ()>) {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    runtime
        .worker_threads(3)
        .enable_all()
        .build()
        .unwrap()
        .block_on(async {
            // The watchdog is polled first, for the same reason.
            let (mut test, mut watchdog) = (
                pin!(test),
                pin!(tokio::time::sleep(Duration::from_secs(300))),
            );
            poll_fn(|context| {
                assert!(watchdog.as_mut().poll(context).is_pending(), "it hangs");
                test.as_mut().poll(context)
            })
            .await;
        });
}

/// Drops the future when it has been pending more often than this.
async fn impatiently<R>(mut patience: usize, future: impl Future<Output = R>) -> Option<R> {
    let mut future = pin!(future);
    let poll = poll_fn(|context| match future.as_mut().poll(context) {
        Poll::Ready(result) => Poll::Ready(Some(result)),
        Poll::Pending if patience == 0 => Poll::Ready(None),
        Poll::Pending => {
            patience -= 1;
            Poll::Pending
        }
    });
    poll.await
}

async fn sockets() -> (TcpStream, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let near = TcpStream::connect(listener.local_addr().unwrap()).await;
    let pair = (near.unwrap(), listener.accept().await.unwrap().0);
    pair.0.set_nodelay(true).unwrap();
    pair.1.set_nodelay(true).unwrap();
    pair
}

impl Setup {
    fn connector(&self) -> Connector {
        Connector::new(self.client_config.clone())
    }

    fn acceptor(&self) -> Acceptor {
        Acceptor::new(self.server_config.clone())
    }
}

async fn connected<C: Transport, S: Transport>((near, far): (C, S)) -> (Stream<C>, Stream<S>) {
    let setup = Setup::anonymous();
    let server = tokio::spawn(setup.acceptor().accept(far));
    let client = setup.connector().connect(near).await.unwrap();
    (client, server.await.unwrap().unwrap())
}
