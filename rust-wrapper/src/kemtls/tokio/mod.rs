//! KEMTLS-PDK for tokio: a [`Connector`], an [`Acceptor`], and the [`Stream`] that they give.
//!
//! Randomness comes from the operating system. There is no clock, so put a time-out around each
//! handshake. The example `kemtls_http` serves HTTP with hyper.
//!
//! ```
//! use skye_crypto::kemtls::tokio::{Acceptor, Connector};
//! use skye_crypto::kemtls::{ClientConfig, Kem, PrivateKey, ServerConfig};
//! use tokio::io::{AsyncReadExt, AsyncWriteExt};
//!
//! # tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
//! let key = PrivateKey::generate(Kem::default(), &mut getrandom::SysRng)?;
//! let connector = Connector::new(ClientConfig::new(key.public_key().clone()));
//! let acceptor = Acceptor::new(ServerConfig::new(key));
//!
//! let (near, far) = tokio::io::duplex(4096);
//! let server = tokio::spawn(async move {
//!     let mut stream = acceptor.accept(far).await?;
//!     stream.write_all(b"hello").await?;
//!     stream.shutdown().await
//! });
//!
//! let mut text = String::new();
//! connector.connect(near).await?.read_to_string(&mut text).await?;
//! assert_eq!(text, "hello");
//! # server.await?
//! # })?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod error;
mod handshake;
mod polled;
mod stream;

pub use error::HandshakeError;
pub use handshake::{Acceptor, Connector};
pub use stream::Stream;
