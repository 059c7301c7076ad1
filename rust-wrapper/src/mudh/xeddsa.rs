//! XEdDSA (Perrin, 2016): Ed25519 signatures by an X25519 key.

use super::keys::KeyPair;
use super::wipe::CURVE;
use super::{Error, PublicKey};
use crate::low::scrubbed_to;
use curve25519_dalek::{EdwardsPoint, Scalar};
use sha2::{Digest, Sha512};

pub(super) type Signature = [u8; 64];

/// SHA-512 of `before ‖ LP(label) ‖ prekey ‖ after`, as a scalar.
fn hash(before: [&[u8]; 2], label: &str, prekey: &[u8], after: &[u8]) -> Scalar {
    let length = (label.len() as u64).to_be_bytes();
    let mut hasher = Sha512::new();
    for part in [
        before[0],
        before[1],
        &length,
        label.as_bytes(),
        prekey,
        after,
    ] {
        hasher.update(part);
    }
    Scalar::from_bytes_mod_order_wide(&hasher.finalize().into())
}

fn challenge(commitment: &[u8], signer: &PublicKey, label: &str, prekey: &[u8]) -> Scalar {
    hash([commitment, &signer.point.compress().0], label, prekey, &[])
}

/// Signs `LP(label) ‖ prekey`.
pub(super) fn sign(signer: &KeyPair, label: &str, prekey: &[u8], random: &[u8; 64]) -> Signature {
    scrubbed_to::<CURVE, _>(|| {
        let mut domain = [0xff; 32];
        domain[0] = 0xfe;
        let nonce = hash([&domain, signer.scalar().as_bytes()], label, prekey, random);
        let commitment = EdwardsPoint::mul_base(&nonce).compress().0;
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
    let response = Scalar::from_canonical_bytes(halves[1]).into_option();
    let response = response.ok_or(Error::BadSignature)?;
    let challenge = challenge(&halves[0], signer, label, prekey);
    let commitment =
        EdwardsPoint::vartime_double_scalar_mul_basepoint(&challenge, &-signer.point, &response);
    if commitment.compress().0 == halves[0] {
        Ok(())
    } else {
        Err(Error::BadSignature)
    }
}
