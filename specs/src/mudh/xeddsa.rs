//! XEdDSA (Perrin, 2016): Ed25519 signatures by an X25519 key.

use super::*;
use skye_primitives::bytes::{Part, join};
use skye_primitives::curve25519::{self, Scalar, encode_point, encode_scalar, reduce};
use skye_primitives::hash::sha512;

/// R, then s.
pub type Signature = [u8; 64];

fn challenge(big_r: &[u8; 32], signer: &PublicKey, message: &[u8]) -> Scalar {
    reduce(&sha512(&[big_r, &encode_point(&signer.point), message]))
}

/// Signs with 64 random bytes `z`.
pub fn sign(signer: &KeyPair, message: &[u8], z: &[u8; 64]) -> Signature {
    let a = scalar(signer);
    let digest = sha512(&[&[0xfe], &[0xff; 31], &encode_scalar(&a), message, z]);
    let r = reduce(&digest);
    let big_r = encode_point(&curve25519::mul_base(&r));
    let s = r + challenge(&big_r, &signer.public, message) * a;
    join(&big_r, &encode_scalar(&s))
}

/// XEdDSA's verification, but with s < ℓ in place of s < 2^253.
pub fn verify(signer: &PublicKey, message: &[u8], signature: &Signature) -> Result<(), Error> {
    let big_r = signature.part::<0, 32>();
    let s = curve25519::decode_scalar(signature.part::<32, 32>()).ok_or(Error::BadSignature)?;
    let h = challenge(big_r, signer, message);
    let expected = curve25519::public_sum_with_base(&h, &-signer.point, &s);
    if encode_point(&expected) != *big_r {
        return Err(Error::BadSignature);
    }
    Ok(())
}
