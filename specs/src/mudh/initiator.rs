//! The initiator's side of the handshake.

use super::*;
use alloc::boxed::Box;
use skye_primitives::Secret;

/// The shared key and the first message, for a bundle that has passed `check_bundle`.
///
/// EK_A and ML-KEM's m both come from `seed`.
pub fn initiate(
    ik_a: &KeyPair,
    bundle: &Bundle,
    protocol: Protocol,
    info: &[u8],
    seed: &[u8; 32],
) -> Result<(Box<Secret<32>>, FirstMessage), Error> {
    check_protocol(protocol, bundle.kem.is_some())?;
    let ek_a = key_pair(&stretch::<32>(seed, b"ek").0);
    let (kem, ciphertext) = kem_part(bundle, seed)?.unzip();
    let (ik_b, spk_b, opk_b) = (&bundle.identity, &bundle.signed, bundle.one_time.as_ref());
    let agreement = initiator_agreement(ik_a, &ek_a, ik_b, spk_b, opk_b, kem.as_ref(), info)?;
    let first = FirstMessage {
        identity: ik_a.public,
        ephemeral: ek_a.public,
        signed: spk_b.bytes,
        one_time: opk_b.map(|key| key.bytes),
        ciphertext,
        confirmation: agreement.confirmation,
    };
    Ok((agreement.key, first))
}

fn kem_part(bundle: &Bundle, seed: &[u8; 32]) -> Result<Option<(KemSecret, Box<KemBytes>)>, Error> {
    match &bundle.kem {
        Some((pq_b, _)) => Ok(Some(encapsulate(pq_b, &stretch::<32>(seed, b"m").0)?)),
        None => Ok(None),
    }
}
