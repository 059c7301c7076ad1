//! The initiator's side of the handshake.

use super::keys::KeyPair;
use super::seed::stretch;
use super::{Bundle, Error, FirstMessage, Identity, Protocol, SharedKey, agreement, kem};
use crate::random::with_seed;
use alloc::boxed::Box;
use rand_core::TryCryptoRng;
use skye_primitives::wipe;

/// Agrees on a key with the owner of `bundle`, who gets it from the first message.
///
/// `info` names the application and anything else that both sides must agree on. It is not sent.
///
/// # Errors
///
/// [`Error::Random`], [`Error::MissingKem`], [`Error::UnexpectedKem`] or [`Error::NeutralSum`].
pub fn initiate(
    identity: &Identity,
    bundle: &Bundle,
    protocol: Protocol,
    info: &[u8],
    rng: &mut (impl TryCryptoRng + ?Sized),
) -> Result<(SharedKey, FirstMessage), Error> {
    with_seed(rng, Error::Random, |seed| {
        initiate_from_seed(identity, bundle, protocol, info, seed)
    })?
}

/// [`initiate`] with its random bytes given. `seed` must be secret, uniform and used once.
///
/// # Errors
///
/// [`Error::MissingKem`], [`Error::UnexpectedKem`] or [`Error::NeutralSum`].
pub fn initiate_from_seed(
    identity: &Identity,
    bundle: &Bundle,
    protocol: Protocol,
    info: &[u8],
    seed: &[u8; 32],
) -> Result<(SharedKey, FirstMessage), Error> {
    protocol.check(bundle.kem.is_some())?;
    let ephemeral = wipe::after_curve25519(|| KeyPair::from_secret(&stretch(seed, "ek")));
    let encapsulate = |key| wipe::after_curve25519(|| kem::encapsulate(key, &stretch(seed, "m")));
    let kem = bundle.kem.as_deref().map(|(key, _)| encapsulate(key));
    let (kem_secret, ciphertext) = kem.transpose()?.unzip();
    let (key, confirmation) = agreement::initiate(
        &identity.0,
        &ephemeral,
        bundle.identity(),
        bundle.signed_prekey(),
        bundle.one_time_prekey(),
        kem_secret.as_ref(),
        info,
    )?;
    let first = FirstMessage {
        identity: *identity.public_key(),
        ephemeral: *ephemeral.public_key(),
        signed: *bundle.signed_prekey().as_bytes(),
        one_time: bundle.one_time_prekey().map(|key| *key.as_bytes()),
        ciphertext: ciphertext.map(Box::new),
        confirmation,
    };
    Ok((key, first))
}
