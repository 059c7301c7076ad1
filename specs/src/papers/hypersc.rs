//! HyperSC as published. **It can be forged**: see `specs/tests/hypersc/attacks.rs`.
//!
//! These details are our own choices, and no attack depends on them: points are compressed, AES has a
//! 256-bit key and a 96-bit IV, and the tag is read as a big-endian integer.

use super::parties::{Own, Peer, public};
use core::array::from_fn;
use skye_primitives::aead::Aes256Gcm;
use skye_primitives::hash::sha256;
use skye_primitives::hkdf;
use skye_primitives::nist_p256::{
    INFINITY, P, Point, Scalar, ZERO, encode_point, encode_scalar, invert, reduce,
};

/// What AES-GCM makes of a message.
#[derive(Clone, Debug)]
pub struct Encrypted {
    /// The IV.
    pub iv: [u8; 12],
    /// The ciphertext.
    pub c: Vec<u8>,
    /// The tag.
    pub t: [u8; 16],
}

/// `(iv, c, t, s)`.
#[derive(Clone, Debug)]
pub struct Sealed {
    /// `(iv, c, t)`.
    pub encrypted: Encrypted,
    /// A big-endian integer.
    pub s: [u8; 32],
}

/// The sender's random choices for one receiver.
#[derive(Clone, Copy, Debug)]
pub struct Coins {
    /// In `[1, q − 1]`.
    pub r: Scalar,
    /// The IV.
    pub iv: [u8; 12],
}

/// AES-GCM.
pub fn encrypt(k: [u8; 32], iv: [u8; 12], m: &[u8]) -> Encrypted {
    let sealed = Aes256Gcm::new(&k).seal(&iv, b"", m);
    let c = sealed[..m.len()].to_vec();
    let t = from_fn(|i| sealed[m.len() + i]);
    Encrypted { iv, c, t }
}

fn decrypt(k: [u8; 32], encrypted: &Encrypted) -> Option<Vec<u8>> {
    let sealed = [&encrypted.c[..], &encrypted.t].concat();
    Aes256Gcm::new(&k).open(&encrypted.iv, b"", &sealed)
}

/// `k = HKDF(ikm = SHA-256(Z), salt = Y_a ‖ Y_b ‖ id_a ‖ id_b ‖ k_ctx, info = "key")`.
pub fn key(z: Point, a: &Peer, b: &Peer, k_ctx: &[u8]) -> [u8; 32] {
    let (y_a, y_b) = (encode_point(&a.y), encode_point(&b.y));
    let salt = [&y_a[..], &y_b, &a.id, &b.id, k_ctx].concat();
    // SEC1 writes infinity as one zero byte.
    let z = if z == INFINITY {
        vec![0]
    } else {
        encode_point(&z).to_vec()
    };
    hkdf::derive(&salt, &[&sha256(&[&z])], &[b"key"]).0
}

/// `Z = r·Y_b`, `(c, t) = AES-GCM(k, iv, m)`, `s = r/(t + x_a)`.
pub fn seal(a: &Own, b: &Peer, k_ctx: &[u8], coins: Coins, m: &[u8]) -> Option<Sealed> {
    let k = key(b.y * coins.r, &public(a), b, k_ctx);
    let encrypted = encrypt(k, coins.iv, m);
    let divisor = reduce(&encrypted.t) + a.x;
    if divisor == ZERO {
        return None;
    }
    let s = encode_scalar(&(coins.r * invert(&divisor)));
    Some(Sealed { encrypted, s })
}

/// `Z = (s·x_b)·(t·P + Y_a)`, then AES-GCM's check. There is no other.
pub fn open(b: &Own, a: &Peer, k_ctx: &[u8], sealed: &Sealed) -> Option<Vec<u8>> {
    let (t, s) = (reduce(&sealed.encrypted.t), reduce(&sealed.s));
    let z = (P * t + a.y) * (s * b.x);
    decrypt(key(z, a, &public(b), k_ctx), &sealed.encrypted)
}

/// A block for each receiver, which seals the random `k_m`, and one body under `k_m`.
pub fn seal_multi(
    a: &Own,
    receivers: &[(Peer, Coins)],
    k_ctx: &[u8],
    k_m: [u8; 32],
    iv: [u8; 12],
    m: &[u8],
) -> Option<(Vec<Sealed>, Encrypted)> {
    let mut blocks = Vec::new();
    for (b, coins) in receivers {
        blocks.push(seal(a, b, k_ctx, *coins, &k_m)?);
    }
    Some((blocks, encrypt(k_m, iv, m)))
}

/// Opens the block for `k_m`, and the body with it.
pub fn open_multi(
    b: &Own,
    a: &Peer,
    k_ctx: &[u8],
    block: &Sealed,
    body: &Encrypted,
) -> Option<Vec<u8>> {
    let k_m = open(b, a, k_ctx, block)?;
    if k_m.len() != 32 {
        return None;
    }
    decrypt(from_fn(|i| k_m[i]), body)
}
