//! The initiator's side of the handshake.

use super::{Bundle, Error, FirstMessage, Identity, Protocol, SharedKey, wiped};
use crate::random::with_seed;
use rand_core::TryCryptoRng;
use skye_specs::mudh as spec;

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
    let work = || spec::initiate(&identity.0, &bundle.0, protocol, info, seed);
    let (key, first) = wiped(protocol, work)?;
    Ok((SharedKey(key), FirstMessage(first)))
}
