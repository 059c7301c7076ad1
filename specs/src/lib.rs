//! The specifications that the proofs and the tests hold the code to.
//!
//! Read the modules in this order: [`block`], [`aes`], [`butterknife`], [`fexp`], [`dext`],
//! [`skye`], [`chain`], [`general_kdf`], [`kdf`]. Names and section numbers are
//! those of Bhati, Dufka, Andreeva, Roy and Preneel, *Skye: An Expanding PRF based Fast KDF and its
//! Applications* (ASIA CCS 2024). `‖` joins strings, `⊕` is XOR, and `⟨i⟩` is `i` as 16 big-endian
//! bytes.
//!
//! For messaging, go on to [`curve25519`], [`mudh`] and [`session`]. [`hypersc`] and [`kemtls`]
//! stand on their own. [`papers`] has what the sources propose and we do not ship.
//!
//! This code is written to be read. It is slow, it indexes tables by secrets and it wipes nothing:
//! never give it a real key.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod aes;
pub mod block;
pub mod butterknife;
pub mod chain;
pub mod curve25519;
pub mod dext;
pub mod fexp;
pub mod general_kdf;
pub mod hypersc;
pub mod kdf;
pub mod kemtls;
pub mod mudh;
pub mod papers;
pub mod session;
pub mod skye;

#[doc(hidden)]
pub use papers::messaging;
pub use skye_primitives as primitives;
