//! The two things that can answer a request. Both word a refusal in the same way.

use crate::request::Request;
use skye_crypto::{Chain, ChainKey, Context, Error, Key, MessageKey, hazmat};
use skye_specs::skye::Refusal;

pub type Implementation = fn(Request) -> Result<Vec<u8>, Error>;

pub fn specification(request: Request) -> Result<Vec<u8>, Error> {
    use skye_specs::{butterknife, chain, fexp, skye};
    match request {
        Request::ButterKnife { key, tweak, block } => {
            Ok(butterknife::butterknife(key, tweak, block).into())
        }
        Request::FExp { key, gamma, length } => Ok(fexp::fexp(key, gamma, length)),
        Request::Skye { dh, gamma, length } => {
            skye::skye(&dh, gamma, length).map_err(|refusal| match refusal {
                Refusal::SampleCount => Error::SampleCount,
                Refusal::ZeroSample => Error::ZeroSample,
                Refusal::RepeatedSample => Error::RepeatedSample,
            })
        }
        Request::Chain { mut key, id, steps } => {
            let mut out = Vec::new();
            for i in 0..steps as u64 {
                let (next, message_key) =
                    chain::chain_next(key, id, i).ok_or(Error::ChainExhausted)?;
                key = next;
                out.extend(message_key);
            }
            Ok(out)
        }
    }
}

/// The crate, on whichever back end is active.
pub fn library(request: Request) -> Result<Vec<u8>, Error> {
    let mut out = Vec::new();
    match request {
        Request::ButterKnife { key, tweak, block } => {
            let mut y = [0; 128];
            hazmat::butterknife(&key, &tweak, &block, &mut y);
            out.extend(y);
        }
        Request::FExp { key, gamma, length } => {
            out.resize(length, 0);
            Key::from_bytes(&key).expand(&Context::from_bytes(&gamma), &mut out);
        }
        Request::Skye { dh, gamma, length } => {
            out.resize(length, 0);
            skye_crypto::skye(&dh, &Context::from_bytes(&gamma), &mut out)?;
        }
        Request::Chain { key, id, steps } => {
            let mut chain = Chain::new(&ChainKey::from_bytes(&key), id);
            let mut message_key = MessageKey::zeroed();
            for _ in 0..steps {
                chain.step(&mut message_key)?;
                out.extend(message_key.as_bytes());
            }
        }
    }
    Ok(out)
}
