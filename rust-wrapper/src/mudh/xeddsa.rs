//! XEdDSA (Perrin, 2016): Ed25519 signatures by an X25519 key.

use super::keys::KeyPair;
use super::{Error, PublicKey};
use skye_primitives::curve25519::{self, Scalar, encode_point};
use skye_primitives::hash::sha512;
use skye_primitives::length_prefix;
use skye_primitives::wipe;

pub(super) type Signature = [u8; 64];

/// SHA-512 of `before ‖ LP(label) ‖ prekey ‖ after`, as a scalar.
fn hash(before: [&[u8]; 2], label: &str, prekey: &[u8], after: &[u8]) -> Scalar {
    let ([first, second], label) = (before, label.as_bytes());
    curve25519::reduce(&sha512(&[
        first,
        second,
        &length_prefix(label),
        label,
        prekey,
        after,
    ]))
}

fn challenge(commitment: &[u8], signer: &PublicKey, label: &str, prekey: &[u8]) -> Scalar {
    hash(
        [commitment, &encode_point(&signer.point)],
        label,
        prekey,
        &[],
    )
}

/// Signs `LP(label) ‖ prekey`.
pub(super) fn sign(signer: &KeyPair, label: &str, prekey: &[u8], random: &[u8; 64]) -> Signature {
    wipe::after_curve25519(|| {
        let mut domain = [0xff; 32];
        domain[0] = 0xfe;
        let nonce = hash([&domain, signer.scalar().as_bytes()], label, prekey, random);
        let commitment = encode_point(&curve25519::mul_base(&nonce));
        let challenge = challenge(&commitment, signer.public_key(), label, prekey);
        let mut signature = [0; 64];
        signature[..32].copy_from_slice(&commitment);
        signature[32..].copy_from_slice((nonce + challenge * signer.scalar()).as_bytes());
        signature
    })
}

/// Unlike XEdDSA's text, this also refuses a response that is not reduced.
pub(super) fn verify(
    signer: &PublicKey,
    label: &str,
    prekey: &[u8],
    signature: &Signature,
) -> Result<(), Error> {
    let (halves, _) = signature.as_chunks::<32>();
    let response = curve25519::decode_scalar(&halves[1]).ok_or(Error::BadSignature)?;
    let challenge = challenge(&halves[0], signer, label, prekey);
    let commitment = curve25519::public_sum_with_base(&challenge, &-signer.point, &response);
    if encode_point(&commitment) == halves[0] {
        Ok(())
    } else {
        Err(Error::BadSignature)
    }
}
