//! KEMTLS-PDK: a post-quantum secure channel for a client that already holds the server's key.
//!
//! The handshake has no signatures and takes one round trip, with or without client
//! authentication. Data then travels in TLS 1.3's records. The encodings are our own: this is not
//! TLS, and it talks to no other implementation. It has had no outside audit.
//!
//! A [`Connection`] does no I/O: you carry its bytes. With the feature `std`, `Stream` carries them
//! over any blocking `Read + Write`. The feature `tokio` adds a module of that name, for services.
//!
//! ```
//! use skye_crypto::kemtls::{ClientConfig, Connection, Error, Kem, PrivateKey, ServerConfig};
//!
//! /// Stands in for the network, and returns the data that arrived.
//! fn carry(from: &mut Connection, to: &mut Connection) -> Result<Vec<u8>, Error> {
//!     let mut data = Vec::new();
//!     to.receive(from.outgoing(), &mut data)?;
//!     from.consume_outgoing(from.outgoing().len());
//!     Ok(data)
//! }
//!
//! let rng = &mut getrandom::SysRng;
//! let server_key = PrivateKey::generate(Kem::default(), rng)?;
//! let client_config = ClientConfig::new(server_key.public_key().clone());
//! let server_config = ServerConfig::new(server_key);
//!
//! let mut client = Connection::client(&client_config, rng)?;
//! let mut server = Connection::server(&server_config, rng)?;
//! carry(&mut client, &mut server)?;
//! carry(&mut server, &mut client)?;
//! client.send(b"hello")?;
//! client.close()?;
//! assert_eq!(carry(&mut client, &mut server)?, b"hello");
//! assert!(server.is_closed_by_peer());
//! # Ok::<(), Error>(())
//! ```

mod allowance;
mod buffer;
mod channel;
mod config;
mod connection;
mod error;
mod handshake;
mod incoming;
mod keys;
mod other_protocol;
mod record;
mod spares;
#[cfg(feature = "std")]
mod stream;
#[cfg(feature = "tokio")]
pub mod tokio;

pub use config::{ClientConfig, ServerConfig};
pub use connection::Connection;
pub use error::{Alert, Error};
pub use keys::{KeyError, Pkcs8Form, PrivateKey, PublicKey};
pub use other_protocol::OtherProtocol;
#[doc(inline)]
pub use skye_specs::kemtls::{CipherSuite, Kem};
#[cfg(feature = "std")]
pub use stream::split::{ReadHalf, WriteHalf};
#[cfg(feature = "std")]
pub use stream::{Parts, Stream};
