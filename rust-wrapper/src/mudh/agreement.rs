//! The weighted sum, and the key that is derived from it. `specs/src/mudh.rs` is the definition.

use super::format::Mode;
use super::kem::KemSecret;
use super::keys::KeyPair;
use super::{Error, PublicKey};
use crate::bytes;
use alloc::boxed::Box;
use skye_primitives::Secret;
use skye_primitives::curve25519::{self, Point, Scalar, encode_point, neutral, weighted_sum};
use skye_primitives::hash::Sha256;
use skye_primitives::hkdf::{self, Expander};
use skye_primitives::length_prefix;
use skye_primitives::wipe;

/// The 32 bytes that a handshake agrees on. They are wiped on drop, and `Debug` does not show them.
#[derive(Debug)]
pub struct SharedKey(Box<Secret<32>>);

impl SharedKey {
    /// The secret bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0.0
    }
}

impl zeroize::ZeroizeOnDrop for SharedKey {}

/// T: the public keys of one handshake.
struct Transcript {
    keys: [[u8; 32]; 5],
    one_time: bool,
}

impl Transcript {
    fn new([ik_a, ik_b, ek_a, spk_b]: [&PublicKey; 4], opk_b: Option<&PublicKey>) -> Self {
        Self {
            keys: [ik_a, ik_b, ek_a, spk_b, opk_b.unwrap_or(spk_b)].map(|key| *key.as_bytes()),
            one_time: opk_b.is_some(),
        }
    }

    fn as_bytes(&self) -> &[u8] {
        self.keys[..4 + usize::from(self.one_time)].as_flattened()
    }

    fn weights(&self) -> [Scalar; 4] {
        let mut prefix = Sha256::default();
        prefix.update(&[self.as_bytes()]);
        [1, 2, 3, 4].map(|i| {
            let mut hash = prefix.clone();
            hash.update(&[&[i]]);
            curve25519::reduce(&hash.finish())
        })
    }

    /// The key and the confirmation tag for Z = 8·`sum`.
    fn derive(
        &self,
        sum: &Point,
        kem: Option<&KemSecret>,
        info: &[u8],
    ) -> Result<(SharedKey, [u8; 16]), Error> {
        let z = curve25519::clear_cofactor(sum);
        if curve25519::equal(&z, &neutral()).declassify() {
            return Err(Error::NeutralSum);
        }
        let ikm: [&[u8]; _] = [
            &[0xff; 32],
            &encode_point(&z),
            kem.map_or(&[], |kem| &kem.secret.0),
        ];
        let prk = Expander::new(&hkdf::extract(&[0; 32], &ikm).0);

        let mode = Mode {
            one_time: self.one_time,
            kem: kem.is_some(),
        };
        let expand = |label: &[u8]| {
            prk.expand::<32>(&[
                &length_prefix(label),
                label,
                &[mode.byte()],
                self.as_bytes(),
                kem.map_or(&[], |kem| &kem.binding),
                &length_prefix(info),
                info,
            ])
        };
        let key = Box::new(expand(b"skye-crypto mudh v1"));
        let tag = *bytes::halves(&expand(b"skye-crypto mudh confirm v1").0).0;
        Ok((SharedKey(key), tag))
    }
}

/// The initiator's key, and the tag that confirms it. With `kem` this is pqMuDH.
///
/// # Errors
///
/// [`Error::NeutralSum`].
pub fn initiate(
    ik_a: &KeyPair,
    ek_a: &KeyPair,
    ik_b: &PublicKey,
    spk_b: &PublicKey,
    opk_b: Option<&PublicKey>,
    kem: Option<&KemSecret>,
    info: &[u8],
) -> Result<(SharedKey, [u8; 16]), Error> {
    let transcript = Transcript::new([ik_a.public_key(), ik_b, ek_a.public_key(), spk_b], opk_b);
    let [a1, a2, a3, a4] = transcript.weights();
    wipe::after_curve25519(|| {
        let (ik, ek) = (ik_a.scalar(), ek_a.scalar());
        let scalars = [a1 * ik + a3 * ek, a2 * ek, a4 * ek];
        let points = [spk_b, ik_b, opk_b.unwrap_or(spk_b)].map(|key| &key.point);
        let terms = 2 + usize::from(opk_b.is_some());
        let sum = weighted_sum(&scalars[..terms], &points[..terms]);
        transcript.derive(&sum, kem, info)
    })
}

/// The responder's key, and the tag that confirms it. With `kem` this is pqMuDH.
///
/// # Errors
///
/// [`Error::NeutralSum`].
pub fn respond(
    ik_b: &KeyPair,
    spk_b: &KeyPair,
    opk_b: Option<&KeyPair>,
    ik_a: &PublicKey,
    ek_a: &PublicKey,
    kem: Option<&KemSecret>,
    info: &[u8],
) -> Result<(SharedKey, [u8; 16]), Error> {
    let keys = [ik_a, ik_b.public_key(), ek_a, spk_b.public_key()];
    let transcript = Transcript::new(keys, opk_b.map(KeyPair::public_key));
    let [a1, a2, a3, a4] = transcript.weights();
    wipe::after_curve25519(|| {
        let (ik, spk) = (ik_b.scalar(), spk_b.scalar());
        let opk = opk_b.map_or(&Scalar::ZERO, KeyPair::scalar);
        let scalars = [a1 * spk, a2 * ik + a3 * spk + a4 * opk];
        let sum = weighted_sum(&scalars, &[&ik_a.point, &ek_a.point]);
        transcript.derive(&sum, kem, info)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use curve25519_dalek::constants::{ED25519_BASEPOINT_POINT, EIGHT_TORSION};

    /// No keys are known that lead here, since the weights are hashed.
    #[test]
    fn a_sum_of_small_order_is_refused() {
        let transcript = Transcript {
            keys: [[9; 32]; 5],
            one_time: true,
        };
        for sum in EIGHT_TORSION {
            assert_eq!(
                transcript.derive(&sum, None, b"").err(),
                Some(Error::NeutralSum)
            );
            assert!(
                transcript
                    .derive(&(sum + ED25519_BASEPOINT_POINT), None, b"")
                    .is_ok()
            );
        }
    }
}
