//! MuDH and pqMuDH: a handshake with a party who is offline, in one multi-scalar multiplication.
//!
//! MuDH does the job of Signal's X3DH, and pqMuDH that of PQXDH (Benedikt, Clermont, Fischlin and
//! Schmalz, ePrint 2025/1843). We lack that paper: the weighted sum is reconstructed from its
//! authors' benchmark, and the rest is our own design. We claim no conformance with it.
//!
//! A [`Responder`] publishes a [`Bundle`]. From it, [`initiate`] makes a [`SharedKey`] and a
//! [`FirstMessage`], from which the responder gets the same key. To exchange messages, use the
//! `session` module, which runs this handshake itself.
//!
//! **The handshake shows which identity key the peer holds, not whose key that is.** Compare
//! [`Bundle::identity`] and [`FirstMessage::identity`] with a key that you have reason to trust.
//!
//! ```
//! use skye_crypto::mudh::{self, Bundle, FirstMessage, Identity, Protocol, Responder};
//!
//! let rng = &mut getrandom::SysRng;
//! let (alice, bob) = (Identity::generate(rng)?, Identity::generate(rng)?);
//!
//! let mut responder = Responder::new(&bob, Protocol::PqMudh, rng)?;
//! let one_time = responder.add_one_time_prekey(rng)?;
//! let published = responder.bundle().with_one_time_prekey(one_time).to_bytes();
//!
//! let bundle = Bundle::from_bytes(&published)?;
//! assert_eq!(bundle.identity(), bob.public_key());
//! let (key, first) = mudh::initiate(&alice, &bundle, Protocol::PqMudh, b"example v1", rng)?;
//!
//! let first = FirstMessage::from_bytes(&first.to_bytes())?;
//! assert_eq!(first.identity(), alice.public_key());
//! assert_eq!(responder.respond(&first, b"example v1")?.as_bytes(), key.as_bytes());
//!
//! let replay = responder.respond(&first, b"example v1");
//! assert_eq!(replay.unwrap_err(), mudh::Error::UnknownOneTimePrekey);
//! # Ok::<(), mudh::Error>(())
//! ```

mod agreement;
mod bundle;
mod error;
mod first_message;
pub(crate) mod format;
mod initiator;
mod kem;
mod keys;
mod lift;
mod prekey;
mod responder;
mod seed;
mod xeddsa;

pub use agreement::SharedKey;
pub use bundle::Bundle;
pub use error::{Error, FormatError};
pub use first_message::FirstMessage;
pub use initiator::{initiate, initiate_from_seed};
pub use keys::{Identity, PublicKey};
pub use responder::Responder;

/// The key agreement alone, for test vectors and for protocols with messages of their own.
///
/// Nothing here checks a signature or a confirmation tag, or stops a key from being used twice.
///
/// ```
/// use skye_crypto::mudh::hazmat::{KeyPair, initiate, respond};
///
/// let [ik_a, ek_a, ik_b, spk_b] = [1, 2, 3, 4].map(|n| KeyPair::from_secret(&[n; 32]));
/// let (a, _) = initiate(&ik_a, &ek_a, ik_b.public_key(), spk_b.public_key(), None, None, b"")?;
/// let (b, _) = respond(&ik_b, &spk_b, None, ik_a.public_key(), ek_a.public_key(), None, b"")?;
/// assert_eq!(a.as_bytes(), b.as_bytes());
/// # Ok::<(), skye_crypto::mudh::Error>(())
/// ```
pub mod hazmat {
    pub use super::agreement::{initiate, respond};
    pub use super::kem::{KemKeyPair, KemSecret, encapsulate};
    pub use super::keys::KeyPair;
}

/// Which handshake a party speaks. Both must choose the same one.
///
/// It is never taken from what arrives, or whoever relays a bundle could strip its KEM key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Protocol {
    /// Curve25519 only.
    Mudh,
    /// Curve25519 and ML-KEM-1024. Recorded traffic stays secret if Curve25519 is broken later.
    PqMudh,
}

impl Protocol {
    fn check(self, has_kem: bool) -> Result<(), Error> {
        match (self, has_kem) {
            (Self::PqMudh, false) => Err(Error::MissingKem),
            (Self::Mudh, true) => Err(Error::UnexpectedKem),
            _ => Ok(()),
        }
    }
}
