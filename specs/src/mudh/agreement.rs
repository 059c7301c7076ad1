//! The weighted sum, and the key that is derived from it.
//!
//! ```text
//! T   = IK_A ‖ IK_B ‖ EK_A ‖ SPK_B [‖ OPK_B]
//! a_i = SHA-256(T ‖ byte i) mod ℓ
//! Z   = 8·(a_1·DH(IK_A, SPK_B) + a_2·DH(EK_A, IK_B) + a_3·DH(EK_A, SPK_B) [+ a_4·DH(EK_A, OPK_B)])
//! ```
//!
//! Each role collects these terms by the peer's points, and adds them up in one pass.

use super::*;
use alloc::{boxed::Box, vec::Vec};
use skye_primitives::Secret;
use skye_primitives::bytes::{Part, concat, length_prefix, or_empty};
use skye_primitives::curve25519::{self, Point, Scalar, encode_point, neutral, weighted_sum};
use skye_primitives::hash::sha256;
use skye_primitives::hkdf::{self, Expander};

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

/// Holds the peer's bundle or first message to one's own protocol.
pub fn check_protocol(protocol: Protocol, has_kem: bool) -> Result<(), Error> {
    match (protocol, has_kem) {
        (Protocol::PqMudh, false) => Err(Error::MissingKem),
        (Protocol::Mudh, true) => Err(Error::UnexpectedKem),
        _ => Ok(()),
    }
}

/// What both roles compute.
pub struct Agreement {
    /// The shared key.
    pub key: Box<Secret<32>>,
    /// The tag in the first message, without which a forgery could use up a one-time prekey.
    pub confirmation: [u8; 16],
}

/// T.
pub fn transcript(
    ik_a: &PublicKey,
    ik_b: &PublicKey,
    ek_a: &PublicKey,
    spk_b: &PublicKey,
    opk_b: Option<&PublicKey>,
) -> Vec<u8> {
    let opk = or_empty(opk_b.map(|key| &key.bytes));
    concat(&[&ik_a.bytes, &ik_b.bytes, &ek_a.bytes, &spk_b.bytes, opk])
}

/// a_i.
pub fn weight(t: &[u8], i: u8) -> Scalar {
    curve25519::reduce(&sha256(&[t, &[i]]))
}

/// The initiator's Z/8.
pub fn initiator_sum(
    t: &[u8],
    ik_a: &KeyPair,
    ek_a: &KeyPair,
    ik_b: &PublicKey,
    spk_b: &PublicKey,
    opk_b: Option<&PublicKey>,
) -> Point {
    let of_spk = weight(t, 1) * scalar(ik_a) + weight(t, 3) * scalar(ek_a);
    let of_ik = weight(t, 2) * scalar(ek_a);
    match opk_b {
        None => weighted_sum(&[of_spk, of_ik], &[&spk_b.point, &ik_b.point]),
        Some(opk) => weighted_sum(
            &[of_spk, of_ik, weight(t, 4) * scalar(ek_a)],
            &[&spk_b.point, &ik_b.point, &opk.point],
        ),
    }
}

/// The responder's Z/8.
pub fn responder_sum(
    t: &[u8],
    ik_b: &KeyPair,
    spk_b: &KeyPair,
    opk_b: Option<&KeyPair>,
    ik_a: &PublicKey,
    ek_a: &PublicKey,
) -> Point {
    let of_ik = weight(t, 1) * scalar(spk_b);
    let mut of_ek = weight(t, 2) * scalar(ik_b) + weight(t, 3) * scalar(spk_b);
    if let Some(opk) = opk_b {
        of_ek += weight(t, 4) * scalar(opk);
    }
    weighted_sum(&[of_ik, of_ek], &[&ik_a.point, &ek_a.point])
}

/// ```text
/// ikm = 32 bytes ff ‖ Z {‖ ss}
/// HKDF(salt = 32 zero bytes, ikm, LP(label) ‖ mode ‖ T {‖ SHA-256(PQ_B ‖ ct)} ‖ LP(info))
/// ```
pub fn derive(
    sum: &Point,
    t: &[u8],
    has_opk: bool,
    kem: Option<&KemSecret>,
    info: &[u8],
) -> Result<Agreement, Error> {
    let z = curve25519::clear_cofactor(sum);
    if curve25519::equal(&z, &neutral()).declassify() {
        return Err(Error::NeutralSum);
    }
    let ss = or_empty(kem.map(|part| &part.secret.0));
    let prk = hkdf::extract(&[0; 32], &[&[0xff; 32], &encode_point(&z), ss]);
    let prk = Expander::new(&prk.0);

    let mode = mode_byte(has_opk, kem.is_some());
    let binding = or_empty(kem.map(|part| &part.binding));
    let key = expand(&prk, b"skye-crypto mudh v1", mode, t, binding, info);
    let tag = expand(&prk, b"skye-crypto mudh confirm v1", mode, t, binding, info);
    Ok(Agreement {
        key: Box::new(key),
        confirmation: *tag.0.part::<0, 16>(),
    })
}

fn expand(
    prk: &Expander,
    label: &[u8],
    mode: u8,
    t: &[u8],
    binding: &[u8],
    info: &[u8],
) -> Secret<32> {
    let (label_length, info_length) = (length_prefix(label), length_prefix(info));
    prk.expand::<32>(&[
        &label_length,
        label,
        &[mode],
        t,
        binding,
        &info_length,
        info,
    ])
}

/// The initiator's side. With `kem` it is pqMuDH.
pub fn initiator_agreement(
    ik_a: &KeyPair,
    ek_a: &KeyPair,
    ik_b: &PublicKey,
    spk_b: &PublicKey,
    opk_b: Option<&PublicKey>,
    kem: Option<&KemSecret>,
    info: &[u8],
) -> Result<Agreement, Error> {
    let t = transcript(&ik_a.public, ik_b, &ek_a.public, spk_b, opk_b);
    let sum = initiator_sum(&t, ik_a, ek_a, ik_b, spk_b, opk_b);
    derive(&sum, &t, opk_b.is_some(), kem, info)
}

/// The responder's side. With `kem` it is pqMuDH.
pub fn responder_agreement(
    ik_b: &KeyPair,
    spk_b: &KeyPair,
    opk_b: Option<&KeyPair>,
    ik_a: &PublicKey,
    ek_a: &PublicKey,
    kem: Option<&KemSecret>,
    info: &[u8],
) -> Result<Agreement, Error> {
    let opk = opk_b.map(|pair| &pair.public);
    let t = transcript(ik_a, &ik_b.public, ek_a, &spk_b.public, opk);
    let sum = responder_sum(&t, ik_b, spk_b, opk_b, ik_a, ek_a);
    derive(&sum, &t, opk_b.is_some(), kem, info)
}
