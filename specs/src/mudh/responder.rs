//! The responder's side of the handshake, and the prekeys that it keeps.

use super::*;
use alloc::boxed::Box;
use core::mem;
use skye_primitives::{Secret, Table, Verdict};

/// SPK_B with its secret. In pqMuDH each has a KEM prekey, and the two rotate together.
pub struct SignedPrekey {
    /// SPK_B.
    pub pair: KeyPair,
    /// Its signature.
    pub signature: Signature,
    /// PQ_B and its signature.
    pub kem: Option<(KemKeyPair, Signature)>,
}

/// A new signed prekey.
pub fn signed_prekey(ik_b: &KeyPair, protocol: Protocol, seed: &[u8; 32]) -> SignedPrekey {
    let pair = key_pair(&stretch::<32>(seed, b"spk").0);
    let signature = sign_prekey(ik_b, SPK_LABEL, &pair.public.bytes, seed);
    let mut kem = None;
    if protocol == Protocol::PqMudh {
        let kem_pair = kem_key_pair(&stretch::<64>(seed, b"pqpk").0);
        let kem_signature = sign_prekey(ik_b, PQPK_LABEL, &*kem_pair.public, seed);
        kem = Some((kem_pair, kem_signature));
    }
    SignedPrekey {
        pair,
        signature,
        kem,
    }
}

fn sign_prekey(ik_b: &KeyPair, label: &[u8], prekey: &[u8], seed: &[u8; 32]) -> Signature {
    let z = stretch::<64>(seed, label);
    sign(ik_b, &statement(label, prekey), &z.0)
}

/// A signed prekey's bundle, with no one-time prekey.
pub fn bundle_of(ik_b: &KeyPair, prekey: &SignedPrekey) -> Bundle {
    let kem = prekey.kem.as_ref();
    Bundle {
        identity: ik_b.public,
        signed: prekey.pair.public,
        signature: prekey.signature,
        one_time: None,
        kem: kem.map(|(pair, signature)| (pair.public.clone(), *signature)),
    }
}

/// A responder's state. Both tables go by public key.
pub struct Responder {
    /// IK_B.
    pub identity: KeyPair,
    /// The handshake that it speaks.
    pub protocol: Protocol,
    /// The newest signed prekey.
    pub current: SignedPrekey,
    /// Earlier ones that still work.
    pub previous: Table<[u8; 32], SignedPrekey>,
    /// The unused one-time prekeys.
    pub one_time: Table<[u8; 32], KeyPair>,
}

/// A responder with one signed prekey.
pub fn new_responder(identity: KeyPair, protocol: Protocol, seed: &[u8; 32]) -> Responder {
    Responder {
        current: signed_prekey(&identity, protocol, seed),
        identity,
        protocol,
        previous: Table::new(),
        one_time: Table::new(),
    }
}

/// Makes a new signed prekey the newest.
pub fn rotate(responder: &mut Responder, seed: &[u8; 32]) {
    let next = signed_prekey(&responder.identity, responder.protocol, seed);
    let last = mem::replace(&mut responder.current, next);
    responder.previous.append(last.pair.public.bytes, last);
}

/// Adds the one-time prekey with this secret key.
pub fn add_one_time_prekey(responder: &mut Responder, secret: &[u8; 32]) -> PublicKey {
    let pair = key_pair(secret);
    let public = pair.public;
    responder.one_time.append(public.bytes, pair);
    public
}

/// Drops a one-time prekey or a previous signed prekey, and says whether there was one.
pub fn remove_prekey(responder: &mut Responder, name: &[u8; 32]) -> bool {
    let before = (responder.previous.len(), responder.one_time.len());
    responder.previous.discard(name);
    responder.one_time.discard(name);
    before != (responder.previous.len(), responder.one_time.len())
}

/// Whether a handshake could still use the prekey of this name.
pub fn holds_prekey(responder: &Responder, name: &[u8; 32]) -> bool {
    find_signed(responder, name).is_some() || responder.one_time.named(name).is_some()
}

fn find_signed<'a>(responder: &'a Responder, name: &[u8; 32]) -> Option<&'a SignedPrekey> {
    if responder.current.pair.public.bytes == *name {
        return Some(&responder.current);
    }
    responder.previous.named(name)
}

fn find_one_time<'a>(
    responder: &'a Responder,
    first: &FirstMessage,
) -> Result<Option<&'a KeyPair>, Error> {
    let Some(name) = &first.one_time else {
        return Ok(None);
    };
    let held = responder.one_time.named(name);
    Ok(Some(held.ok_or(Error::UnknownOneTimePrekey)?))
}

/// The key that the sender of `first` has, and SPK_B's pair. It changes nothing.
pub fn confirm<'a>(
    responder: &'a Responder,
    first: &FirstMessage,
    info: &[u8],
) -> Result<(Box<Secret<32>>, &'a KeyPair), Error> {
    check_protocol(responder.protocol, first.ciphertext.is_some())?;
    let signed = find_signed(responder, &first.signed).ok_or(Error::UnknownSignedPrekey)?;
    let opk_b = find_one_time(responder, first)?;
    let kem = match (&signed.kem, &first.ciphertext) {
        (Some((pq_b, _)), Some(ct)) => Some(decapsulate(pq_b, ct)),
        _ => None,
    };
    let (ik_b, spk_b) = (&responder.identity, &signed.pair);
    let (ik_a, ek_a) = (&first.identity, &first.ephemeral);
    let agreement = responder_agreement(ik_b, spk_b, opk_b, ik_a, ek_a, kem.as_ref(), info)?;
    if !Verdict::equal(&agreement.confirmation, &first.confirmation).declassify() {
        return Err(Error::BadConfirmation);
    }
    Ok((agreement.key, spk_b))
}

/// Drops the one-time prekey that `first` names.
pub fn use_up(responder: &mut Responder, first: &FirstMessage) {
    if let Some(name) = &first.one_time {
        responder.one_time.discard(name);
    }
}

/// The key that the sender of `first` has. Only success uses up the one-time prekey.
pub fn respond(
    responder: &mut Responder,
    first: &FirstMessage,
    info: &[u8],
) -> Result<Box<Secret<32>>, Error> {
    let (key, _) = confirm(responder, first, info)?;
    use_up(responder, first);
    Ok(key)
}
