//! A KEMTLS-PDK client and server that authenticate each other and talk over loopback TCP.
//!
//!     cargo run --release -p skye-crypto --features kemtls,std --example kemtls

use getrandom::SysRng;
use skye_crypto::kemtls::{
    ClientConfig, Connection, Kem, PrivateKey, PublicKey, ServerConfig, Stream,
};
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

const MAX_REQUEST: usize = 1024;

/// Without a time-out, a silent peer would hold a thread for ever.
fn open(connection: Connection, socket: TcpStream) -> io::Result<Stream<TcpStream>> {
    socket.set_read_timeout(Some(Duration::from_secs(60)))?;
    socket.set_write_timeout(Some(Duration::from_secs(60)))?;
    socket.set_nodelay(true)?;
    Ok(Stream::new(connection, socket))
}

/// Greets one client, and sends its request back in capitals.
fn serve(listener: &TcpListener, config: &ServerConfig) -> io::Result<()> {
    let connection = Connection::server(config, &mut SysRng)?;
    let mut stream = open(connection, listener.accept()?.0)?;

    // This leaves with the server's first flight, before the client is authenticated.
    stream.write_early(b"Welcome. ")?;
    stream.handshake()?;
    if let Some(key) = stream.connection().client_key() {
        println!("server: the client holds {key:?}");
    }

    // Reaching the limit looks like an end, but only the client's close says that a request is whole.
    let request = io::read_to_string((&mut stream).take(MAX_REQUEST as u64 + 1))?;
    if request.len() > MAX_REQUEST {
        return Err(io::Error::other("the request is too long"));
    }
    stream.write_all(request.to_uppercase().as_bytes())?;
    stream.close()
}

fn ask(address: SocketAddr, config: &ClientConfig, request: &str) -> io::Result<String> {
    let connection = Connection::client(config, &mut SysRng)?;
    let mut stream = open(connection, TcpStream::connect(address)?)?;
    stream.write_all(request.as_bytes())?;
    stream.close()?;
    // It fails, and does not just end, if the connection is cut before the server's close.
    io::read_to_string(stream)
}

fn talk(request: &str) -> io::Result<String> {
    // Each side makes its key once, and hands the public half to the other by a trusted route.
    let server_key = PrivateKey::generate(Kem::default(), &mut SysRng)?;
    let client_key = PrivateKey::generate(Kem::default(), &mut SysRng)?;
    let published = server_key.public_key().to_bytes();
    let enrolled = *client_key.public_key().fingerprint();

    let server = ServerConfig::new(server_key)
        .with_required_client_key(move |key| *key.fingerprint() == enrolled);
    let client = ClientConfig::new(PublicKey::from_bytes(&published)?).with_identity(client_key);

    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    let serving = std::thread::spawn(move || serve(&listener, &server));
    let reply = ask(address, &client, request)?;
    serving.join().expect("the server does not panic")?;
    Ok(reply)
}

fn main() -> io::Result<()> {
    let reply = talk("no signatures were used.")?;
    println!("client: the server says {reply:?}");
    Ok(())
}

#[test]
fn the_client_gets_its_reply() {
    assert_eq!(talk("hello").unwrap(), "Welcome. HELLO");
}

#[test]
fn a_long_request_is_refused_and_not_cut_short() {
    assert!(talk(&"x".repeat(MAX_REQUEST)).is_ok());
    assert!(talk(&"x".repeat(MAX_REQUEST + 1)).is_err());
}
