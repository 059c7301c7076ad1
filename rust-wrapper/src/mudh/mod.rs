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

mod bundle;
mod first_message;
pub mod hazmat;
mod initiator;
mod keys;
mod responder;
mod safety_number;
mod storage_key;
pub(crate) mod stored;

pub use bundle::Bundle;
pub use first_message::FirstMessage;
pub use initiator::{initiate, initiate_from_seed};
pub use keys::{Identity, PublicKey, SharedKey};
pub use responder::Responder;
pub use safety_number::SafetyNumber;
#[doc(inline)]
pub use skye_specs::mudh::{Error, FormatError, Protocol};
pub use storage_key::StorageKey;

/// Runs a step of this protocol, and wipes the stack that it may have used.
pub(crate) fn wiped<T>(protocol: Protocol, work: impl FnOnce() -> T) -> T {
    match protocol {
        Protocol::Mudh => skye_primitives::wipe::after_curve25519(work),
        _ => skye_primitives::wipe::after_kem(work),
    }
}
