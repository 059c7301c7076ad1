//! The specifications of skye-crypto, in hacspec. Programs should depend on that crate alone.
//!
//! `‖` joins strings, `⊕` is XOR, `⟨i⟩` is `i` as 16 big-endian bytes, and `LP(x)` is the length of
//! `x` as 8 big-endian bytes, then `x`.
//!
//! # The protocols
//!
//! `hypersc`, `mudh`, `session` and `kemtls` are the code that skye-crypto runs. They branch on no
//! secret and wipe what they keep. Their caller draws the randomness, and wipes the stack.
//!
//! # The reference
//!
//! The other modules define what the assembly computes. They are slow, index tables by secrets and
//! wipe nothing: never give them a real key. Read them in this order: `block`, `aes`, `butterknife`,
//! `fexp`, `dext`, `skye`, `chain`, `general_kdf`, `kdf`. Names and section numbers are those of
//! Bhati, Dufka, Andreeva, Roy and Preneel, *Skye: An Expanding PRF based Fast KDF and its
//! Applications* (ASIA CCS 2024). `papers` has what the sources propose and we do not ship.

#![cfg_attr(not(feature = "reference"), no_std)]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(any(feature = "kemtls", feature = "mudh"))]
extern crate alloc;

pub mod expansion;
#[cfg(feature = "hypersc")]
pub mod hypersc;
#[cfg(feature = "kemtls")]
pub mod kemtls;
#[cfg(feature = "mudh")]
pub mod mudh;
#[cfg(feature = "session")]
pub mod session;

#[cfg(feature = "reference")]
pub mod aes;
#[cfg(feature = "reference")]
pub mod block;
#[cfg(feature = "reference")]
pub mod butterknife;
#[cfg(feature = "reference")]
pub mod chain;
#[cfg(feature = "reference")]
pub mod dext;
#[cfg(feature = "reference")]
pub mod fexp;
#[cfg(feature = "reference")]
pub mod general_kdf;
#[cfg(feature = "reference")]
pub mod kdf;
#[cfg(feature = "reference")]
pub mod papers;
#[cfg(feature = "reference")]
pub mod skye;

#[cfg(feature = "reference")]
#[doc(hidden)]
pub use papers::messaging;
pub use skye_primitives as primitives;
