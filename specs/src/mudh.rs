//! MuDH and pqMuDH (Benedikt, Clermont, Fischlin and Schmalz, ePrint 2025/1843).
//!
//! We lack the paper. The weights and the sum are reconstructed from its authors' benchmark
//! (`choreutes/MuDH_Benchmark`, commit 5cb65e8). Signs, refusals, labels and the confirmation tag are
//! our own, and we claim no conformance.
//!
//! ```text
//! T   = IK_A ‖ IK_B ‖ EK_A ‖ SPK_B [‖ OPK_B]
//! a_i = SHA-256(T ‖ byte i) mod ℓ
//! Z   = 8·(a_1·DH(IK_A, SPK_B) + a_2·DH(EK_A, IK_B) + a_3·DH(EK_A, SPK_B) [+ a_4·DH(EK_A, OPK_B)])
//! ```
//!
//! Each role is written as this sum, term by term. The crate collects the terms by point.

use crate::curve25519::{
    BadKey, PublicKey, SecretKey, Signature, lift, public_key, scalar, xeddsa_verify,
};
use crate::kdf::length_prefixed;
use core::array::from_fn;
use skye_primitives::curve25519::{Point, Scalar, clear_cofactor, encode_point, neutral, reduce};
use skye_primitives::hash::sha256;
use skye_primitives::hkdf;
use skye_primitives::ml_kem::{DecapsulationKey, EncapsulationKey, MlKem};

/// An ML-KEM-1024 encapsulation key or ciphertext.
pub type KemBytes = [u8; 1568];

/// Why a handshake is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// One of the peer's X25519 keys does not lift.
    Key(BadKey),
    /// PQ_B fails the modulus check of FIPS 203.
    KemKey,
    /// A prekey's signature is wrong.
    Signature,
    /// The caller speaks pqMuDH, and the peer's KEM part is absent.
    MissingKem,
    /// The caller speaks MuDH, and the peer sent a KEM part.
    UnexpectedKem,
    /// Z is the neutral element.
    NeutralSum,
    /// The initiator's tag is not the responder's.
    Confirmation,
}

/// What both roles compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agreement {
    /// The shared key.
    pub key: [u8; 32],
    /// The tag in the first message, without which a forgery could use up a one-time prekey.
    pub confirmation: [u8; 16],
}

/// What pqMuDH adds to the derivation.
#[derive(Clone, Copy, Debug)]
pub struct Kem {
    /// ss.
    pub secret: [u8; 32],
    /// `SHA-256(PQ_B ‖ ct)`.
    pub binding: [u8; 32],
}

fn kem(secret: [u8; 32], pq_b: KemBytes, ct: KemBytes) -> Kem {
    let binding = sha256(&[&pq_b, &ct]);
    Kem { secret, binding }
}

/// The initiator's KEM part and ct, with FIPS 203's random bytes `m`.
pub fn encapsulate(pq_b: KemBytes, m: [u8; 32]) -> Result<(Kem, KemBytes), Refusal> {
    let key = EncapsulationKey::from_bytes(MlKem::MlKem1024, &pq_b).ok_or(Refusal::KemKey)?;
    let (bytes, ss) = key.encapsulate(&m);
    let ct = from_fn(|i| bytes[i]);
    Ok((kem(ss.0, pq_b, ct), ct))
}

/// PQ_B. Its secret key is FIPS 203's seed d ‖ z.
pub fn kem_public_key(seed: [u8; 64]) -> KemBytes {
    let ek = DecapsulationKey::from_seed(MlKem::MlKem1024, &seed).public_bytes();
    from_fn(|i| ek[i])
}

/// The responder's KEM part.
pub fn decapsulate(seed: [u8; 64], ct: KemBytes) -> Kem {
    let dk = DecapsulationKey::from_seed(MlKem::MlKem1024, &seed);
    let ss = dk.decapsulate(&ct).expect("the right length");
    kem(ss.0, kem_public_key(seed), ct)
}

/// T, from `[IK_A, IK_B, EK_A, SPK_B]` and OPK_B.
pub fn transcript(keys: [PublicKey; 4], opk_b: Option<PublicKey>) -> Vec<u8> {
    let mut t = keys.concat();
    if let Some(key) = opk_b {
        t.extend_from_slice(&key);
    }
    t
}

/// a_1 to a_4.
pub fn weights(t: &[u8]) -> [Scalar; 4] {
    from_fn(|i| reduce(&sha256(&[t, &[i as u8 + 1]])))
}

/// `Z = 8·Σ a_i·DH_i`, where DH_i is a pair of one party's secret and the other's public key.
pub fn weighted_sum(a: [Scalar; 4], pairs: &[(SecretKey, PublicKey)]) -> Result<Point, Refusal> {
    let mut sum = neutral();
    for i in 0..pairs.len() {
        let (secret, public) = pairs[i];
        let point = lift(public).map_err(Refusal::Key)?;
        sum += a[i] * scalar(secret) * point;
    }
    let z = clear_cofactor(&sum);
    if z == neutral() {
        return Err(Refusal::NeutralSum);
    }
    Ok(z)
}

/// ```text
/// mode = 1 with OPK_B, plus 2 with a KEM
/// ikm  = 32 bytes ff ‖ Z {‖ ss}
/// HKDF(salt = 32 zero bytes, ikm, LP(label) ‖ mode ‖ T {‖ SHA-256(PQ_B ‖ ct)} ‖ LP(info))
/// ```
fn agree(
    t: &[u8],
    pairs: &[(SecretKey, PublicKey)],
    kem: Option<Kem>,
    info: &[u8],
) -> Result<Agreement, Refusal> {
    let z = weighted_sum(weights(t), pairs)?;
    let mut ikm = [[0xff; 32], encode_point(&z)].concat();
    let mode = (pairs.len() == 4) as u8 + 2 * kem.is_some() as u8;
    let mut context = [&[mode], t].concat();
    if let Some(part) = kem {
        ikm.extend_from_slice(&part.secret);
        context.extend_from_slice(&part.binding);
    }
    context.extend_from_slice(&length_prefixed(info));
    let key = derive(&ikm, b"skye-crypto mudh v1", &context);
    let tag = derive(&ikm, b"skye-crypto mudh confirm v1", &context);
    Ok(Agreement {
        key,
        confirmation: from_fn(|i| tag[i]),
    })
}

fn derive(ikm: &[u8], label: &[u8], context: &[u8]) -> [u8; 32] {
    hkdf::derive(&[0; 32], &[ikm], &[&length_prefixed(label), context]).0
}

/// The initiator's side. With `kem` it is pqMuDH.
pub fn initiate(
    ik_a: SecretKey,
    ek_a: SecretKey,
    ik_b: PublicKey,
    spk_b: PublicKey,
    opk_b: Option<PublicKey>,
    kem: Option<Kem>,
    info: &[u8],
) -> Result<Agreement, Refusal> {
    let t = transcript([public_key(ik_a), ik_b, public_key(ek_a), spk_b], opk_b);
    let mut pairs = vec![(ik_a, spk_b), (ek_a, ik_b), (ek_a, spk_b)];
    if let Some(key) = opk_b {
        pairs.push((ek_a, key));
    }
    agree(&t, &pairs, kem, info)
}

/// The responder's side. With `kem` it is pqMuDH.
pub fn respond(
    ik_b: SecretKey,
    spk_b: SecretKey,
    opk_b: Option<SecretKey>,
    ik_a: PublicKey,
    ek_a: PublicKey,
    kem: Option<Kem>,
    info: &[u8],
) -> Result<Agreement, Refusal> {
    let t = transcript(
        [ik_a, public_key(ik_b), ek_a, public_key(spk_b)],
        opk_b.map(public_key),
    );
    let mut pairs = vec![(spk_b, ik_a), (ik_b, ek_a), (spk_b, ek_a)];
    if let Some(key) = opk_b {
        pairs.push((key, ek_a));
    }
    agree(&t, &pairs, kem, info)
}

/// What IK_B signs for SPK_B.
pub fn spk_statement(spk_b: PublicKey) -> Vec<u8> {
    [length_prefixed(b"skye-crypto spk v1"), spk_b.to_vec()].concat()
}

/// What IK_B signs for PQ_B.
pub fn pqpk_statement(pq_b: KemBytes) -> Vec<u8> {
    [length_prefixed(b"skye-crypto pqpk v1"), pq_b.to_vec()].concat()
}

/// Each caller fixes whether it speaks pqMuDH, and holds the peer's message to that.
pub fn check_protocol(post_quantum: bool, has_kem: bool) -> Result<(), Refusal> {
    if post_quantum && !has_kem {
        Err(Refusal::MissingKem)
    } else if !post_quantum && has_kem {
        Err(Refusal::UnexpectedKem)
    } else {
        Ok(())
    }
}

/// What the initiator checks before [`encapsulate`] and [`initiate`]. OPK_B is not signed.
pub fn check_bundle(
    post_quantum: bool,
    ik_b: PublicKey,
    spk_b: (PublicKey, Signature),
    pq_b: Option<(KemBytes, Signature)>,
) -> Result<(), Refusal> {
    let signer = lift(ik_b).map_err(Refusal::Key)?;
    let mut signed = xeddsa_verify(signer, &spk_statement(spk_b.0), spk_b.1);
    if let Some((key, signature)) = pq_b {
        signed = signed && xeddsa_verify(signer, &pqpk_statement(key), signature);
    }
    if !signed {
        return Err(Refusal::Signature);
    }
    check_protocol(post_quantum, pq_b.is_some())
}

/// What the responder checks after [`check_protocol`] and [`respond`], before it deletes OPK_B.
pub fn confirm(agreement: Agreement, received: [u8; 16]) -> Result<[u8; 32], Refusal> {
    if received == agreement.confirmation {
        Ok(agreement.key)
    } else {
        Err(Refusal::Confirmation)
    }
}
