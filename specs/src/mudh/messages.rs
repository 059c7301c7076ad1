//! The bundle that a responder publishes, and the first message that an initiator sends.

use super::*;
use alloc::{boxed::Box, vec::Vec};
use skye_primitives::bytes::{concat, length_prefix, or_empty};
use skye_primitives::ml_kem::{EncapsulationKey, MlKem};

/// What IK_B signs for SPK_B starts with this.
pub const SPK_LABEL: &[u8] = b"skye-crypto spk v1";
/// What IK_B signs for PQ_B starts with this.
pub const PQPK_LABEL: &[u8] = b"skye-crypto pqpk v1";

/// What is signed: `LP(label) ‖ prekey`.
pub fn statement(label: &[u8], prekey: &[u8]) -> Vec<u8> {
    concat(&[&length_prefix(label), label, prekey])
}

/// A responder's public keys.
#[derive(Clone)]
pub struct Bundle {
    /// IK_B.
    pub identity: PublicKey,
    /// SPK_B.
    pub signed: PublicKey,
    /// Its signature.
    pub signature: Signature,
    /// OPK_B, which is not signed.
    pub one_time: Option<PublicKey>,
    /// PQ_B and its signature.
    pub kem: Option<(Box<KemBytes>, Signature)>,
}

/// A bundle's wire form.
pub fn encode_bundle(bundle: &Bundle) -> Vec<u8> {
    concat(&[
        &prefix(Kind::Bundle),
        &[mode_byte(bundle.one_time.is_some(), bundle.kem.is_some())],
        &bundle.identity.bytes,
        &bundle.signed.bytes,
        &bundle.signature,
        or_empty(bundle.one_time.as_ref().map(|key| &key.bytes)),
        or_empty(bundle.kem.as_ref().map(|(key, _)| &**key)),
        or_empty(bundle.kem.as_ref().map(|(_, signature)| signature)),
    ])
}

/// The inverse of [`encode_bundle`]. It checks every key and signature.
pub fn parse_bundle(bytes: &[u8]) -> Result<Bundle, Error> {
    let mut rest = after_prefix(Kind::Bundle, bytes).map_err(Error::Format)?;
    let (has_opk, has_kem) = take_mode(&mut rest).map_err(Error::Format)?;
    let identity = take::<32>(&mut rest).map_err(Error::Format)?;
    let signed = take::<32>(&mut rest).map_err(Error::Format)?;
    let signature = take::<64>(&mut rest).map_err(Error::Format)?;
    let one_time = take_if::<32>(has_opk, &mut rest).map_err(Error::Format)?;
    let kem_key = take_if::<1568>(has_kem, &mut rest).map_err(Error::Format)?;
    let kem_signature = take_if::<64>(has_kem, &mut rest).map_err(Error::Format)?;
    expect_end(rest).map_err(Error::Format)?;

    let bundle = Bundle {
        identity: public_key(identity)?,
        signed: public_key(signed)?,
        signature: *signature,
        one_time: optional_key(one_time)?,
        kem: kem_key
            .map(|key| Box::new(*key))
            .zip(kem_signature.copied()),
    };
    check_bundle(&bundle)?;
    Ok(bundle)
}

fn optional_key(bytes: Option<&[u8; 32]>) -> Result<Option<PublicKey>, Error> {
    match bytes {
        Some(u) => Ok(Some(public_key(u)?)),
        None => Ok(None),
    }
}

/// Checks PQ_B, and the signatures.
pub fn check_bundle(bundle: &Bundle) -> Result<(), Error> {
    let signed = statement(SPK_LABEL, &bundle.signed.bytes);
    verify(&bundle.identity, &signed, &bundle.signature)?;
    if let Some((key, signature)) = &bundle.kem {
        if !EncapsulationKey::is_valid(MlKem::MlKem1024, &**key) {
            return Err(Error::InvalidKemKey);
        }
        verify(&bundle.identity, &statement(PQPK_LABEL, &**key), signature)?;
    }
    Ok(())
}

/// What an initiator sends.
#[derive(Clone)]
pub struct FirstMessage {
    /// IK_A.
    pub identity: PublicKey,
    /// EK_A.
    pub ephemeral: PublicKey,
    /// SPK_B. The responder looks its prekeys up, and never computes with these bytes.
    pub signed: [u8; 32],
    /// OPK_B.
    pub one_time: Option<[u8; 32]>,
    /// ct.
    pub ciphertext: Option<Box<KemBytes>>,
    /// The tag that confirms the key.
    pub confirmation: [u8; 16],
}

/// A first message's wire form.
pub fn encode_first_message(first: &FirstMessage) -> Vec<u8> {
    let mode = mode_byte(first.one_time.is_some(), first.ciphertext.is_some());
    concat(&[
        &prefix(Kind::FirstMessage),
        &[mode],
        &first.identity.bytes,
        &first.ephemeral.bytes,
        &first.signed,
        or_empty(first.one_time.as_ref()),
        or_empty(first.ciphertext.as_deref()),
        &first.confirmation,
    ])
}

/// A first message whose keys have not been checked.
struct Fields<'a> {
    identity: &'a [u8; 32],
    ephemeral: &'a [u8; 32],
    signed: &'a [u8; 32],
    one_time: Option<&'a [u8; 32]>,
    ciphertext: Option<&'a KemBytes>,
    confirmation: &'a [u8; 16],
}

fn take_fields<'a>(rest: &mut &'a [u8]) -> Result<Fields<'a>, FormatError> {
    *rest = after_prefix(Kind::FirstMessage, rest)?;
    let (has_opk, has_kem) = take_mode(rest)?;
    Ok(Fields {
        identity: take::<32>(rest)?,
        ephemeral: take::<32>(rest)?,
        signed: take::<32>(rest)?,
        one_time: take_if::<32>(has_opk, rest)?,
        ciphertext: take_if::<1568>(has_kem, rest)?,
        confirmation: take::<16>(rest)?,
    })
}

/// The inverse of [`encode_first_message`]. It checks the initiator's keys.
pub fn parse_first_message(bytes: &[u8]) -> Result<FirstMessage, Error> {
    let mut rest = bytes;
    let fields = take_fields(&mut rest).map_err(Error::Format)?;
    expect_end(rest).map_err(Error::Format)?;
    Ok(FirstMessage {
        identity: public_key(fields.identity)?,
        ephemeral: public_key(fields.ephemeral)?,
        signed: *fields.signed,
        one_time: fields.one_time.copied(),
        ciphertext: fields.ciphertext.map(|ct| Box::new(*ct)),
        confirmation: *fields.confirmation,
    })
}

/// The wire form of a first message, from the front of `rest`. Its keys are not checked.
pub fn take_first_message<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], FormatError> {
    let bytes = *rest;
    take_fields(rest)?;
    Ok(&bytes[..bytes.len() - rest.len()])
}
