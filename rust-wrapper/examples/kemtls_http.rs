//! Serves HTTP with hyper over KEMTLS-PDK on loopback TCP, to clients that are found in a directory.
//!
//!     cargo run --release -p skye-crypto --features tokio --example kemtls_http

use getrandom::SysRng;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use skye_crypto::kemtls::tokio::{Acceptor, Connector};
use skye_crypto::kemtls::{ClientConfig, Kem, PrivateKey, PublicKey, ServerConfig};
use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

/// Without a time-out, a silent peer would hold its task for ever.
const HANDSHAKE_TIME: Duration = Duration::from_secs(60);

/// The users' names, by the fingerprints of their keys. A service would ask its database.
struct Directory(HashMap<[u8; 32], &'static str>);

impl Directory {
    async fn name_of(&self, key: &PublicKey) -> Option<&'static str> {
        self.0.get(key.fingerprint()).copied()
    }
}

async fn serve(acceptor: Acceptor, users: Arc<Directory>, socket: TcpStream) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let mut claimed = None;
    let accepting = acceptor.accept_with(socket, |key| {
        let (users, claimed) = (&users, &mut claimed);
        async move {
            *claimed = users.name_of(&key).await;
            claimed.is_some()
        }
    });
    let stream = timeout(HANDSHAKE_TIME, accepting).await??;

    // Only now has the client proved that it holds the key.
    let name = claimed.ok_or_else(|| io::Error::other("the client has no key"))?;
    let greet = service_fn(|request: Request<_>| async move {
        let body = format!("Hello {name}, this is {}.", request.uri());
        Ok::<_, Infallible>(Response::new(body))
    });
    let serving = http1::Builder::new().serve_connection(TokioIo::new(stream), greet);
    serving.await.map_err(io::Error::other)
}

async fn listen(listener: TcpListener, acceptor: Acceptor, users: Directory) -> io::Result<()> {
    let users = Arc::new(users);
    loop {
        let (socket, address) = listener.accept().await?;
        // The handshake runs in the client's own task, so that a slow client delays no other.
        let serving = serve(acceptor.clone(), users.clone(), socket);
        tokio::spawn(async move {
            if let Err(error) = serving.await {
                println!("server: {address}: {error}");
            }
        });
    }
}

async fn get(connector: &Connector, address: SocketAddr, path: &str) -> io::Result<String> {
    let socket = TcpStream::connect(address).await?;
    socket.set_nodelay(true)?;
    let mut stream = timeout(HANDSHAKE_TIME, connector.connect(socket)).await??;
    let request = format!("GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).await?;
    stream.flush().await?;
    let mut reply = String::new();
    stream.read_to_string(&mut reply).await?;
    Ok(reply)
}

/// What Alice gets, and what a stranger does.
async fn visits() -> io::Result<[io::Result<String>; 2]> {
    let new_key = || PrivateKey::generate(Kem::default(), &mut SysRng);
    let (server_key, alice, stranger) = (new_key()?, new_key()?, new_key()?);
    let users = Directory([(*alice.public_key().fingerprint(), "Alice")].into());
    let client = ClientConfig::new(server_key.public_key().clone());
    // Every client needs a key, and which keys are admitted is left to `accept_with`.
    let server = ServerConfig::new(server_key).with_required_client_key(|_| true);

    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(listen(listener, Acceptor::new(server), users));

    let [alice, stranger] =
        [alice, stranger].map(|key| Connector::new(client.clone().with_identity(key)));
    Ok([
        get(&alice, address, "/home").await,
        get(&stranger, address, "/home").await,
    ])
}

fn run() -> io::Result<[io::Result<String>; 2]> {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build()?.block_on(visits())
}

fn main() -> io::Result<()> {
    for visit in run()? {
        match visit {
            Ok(reply) => println!("client: {reply:?}"),
            Err(error) => println!("client: {error}"),
        }
    }
    Ok(())
}

#[test]
fn a_user_is_greeted_and_a_stranger_is_refused() {
    use skye_crypto::kemtls::{Alert, Error};

    let [alice, stranger] = run().unwrap();
    let reply = alice.unwrap();
    assert!(reply.starts_with("HTTP/1.1 200 OK\r\n"), "{reply}");
    assert!(reply.ends_with("Hello Alice, this is /home."), "{reply}");
    let error: Error = stranger.unwrap_err().downcast().unwrap();
    assert_eq!(error, Error::PeerAlert(Alert::ACCESS_DENIED));
}
