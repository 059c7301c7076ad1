//! A session's stored form. `docs/reference/messaging.md` has the layout.

use super::ratchet::{Ratchet, Receiving, Sending};
use super::skipped::Skipped;
use super::{MAX_SKIPPED_KEYS, SessionId};
use crate::mudh::format::{Fields, Kind, SecretWriter};
use crate::mudh::{FirstMessage, FormatError, PublicKey};
use crate::{Chain, ChainKey};
use alloc::{boxed::Box, vec::Vec};
use skye_primitives::Secret;
use skye_primitives::wipe;
use zeroize::Zeroizing;

fn write_chain(out: &mut SecretWriter, chain: &Chain) {
    out.put(chain.key().as_bytes());
    out.put(&chain.id());
    out.put_number(chain.index());
}

fn read_chain(fields: &mut Fields<'_>) -> Result<Chain, FormatError> {
    let key = ChainKey::from_bytes(fields.array()?);
    Ok(Chain::resume(&key, *fields.array()?, fields.number()?))
}

pub(super) fn save(ratchet: &Ratchet<Chain>) -> Zeroizing<Vec<u8>> {
    wipe::after_curve25519(|| {
        let mut out = SecretWriter::new(Kind::Session);
        out.put(ratchet.id.as_bytes());
        out.put(ratchet.peer.as_bytes());
        out.put(&ratchet.root.0);
        out.put(&ratchet.theirs);
        out.put_number(ratchet.previous);
        out.put(&[u8::from(ratchet.sending.is_some())]);
        if let Some(sending) = &ratchet.sending {
            out.put(&sending.secret.0);
            write_chain(&mut out, &sending.chain);
        }
        out.put(&[u8::from(matches!(ratchet.receiving, Receiving::Chain(_)))]);
        match &ratchet.receiving {
            Receiving::Chain(chain) => write_chain(&mut out, chain),
            Receiving::Unanswered(handshake) => out.put(handshake),
        }
        out.put_number(ratchet.skipped.0.len() as u64);
        for skipped in &ratchet.skipped.0 {
            out.put(&skipped.ratchet_key);
            out.put_number(skipped.index);
            out.put(&skipped.key.0);
        }
        out.0
    })
}

pub(super) fn restore(bytes: &[u8]) -> Result<Box<Ratchet<Chain>>, FormatError> {
    wipe::after_curve25519(|| {
        let mut fields = Fields::of(Kind::Session, bytes)?;
        let ratchet = Box::new(Ratchet {
            id: SessionId(*fields.array()?),
            peer: PublicKey::from_bytes(fields.array()?).map_err(|_| FormatError::InvalidField)?,
            root: Secret(*fields.array()?),
            theirs: *fields.array()?,
            previous: fields.number()?,
            sending: match fields.flag()? {
                true => Some(Sending::new(fields.array()?, read_chain(&mut fields)?)),
                false => None,
            },
            receiving: match fields.flag()? {
                true => Receiving::Chain(read_chain(&mut fields)?),
                false => Receiving::Unanswered(FirstMessage::take(&mut fields)?.to_vec()),
            },
            skipped: read_skipped(&mut fields)?,
        });
        fields.end()?;
        Ok(ratchet)
    })
}

fn read_skipped(fields: &mut Fields<'_>) -> Result<Skipped, FormatError> {
    let count = fields.number()?;
    if count > MAX_SKIPPED_KEYS as u64 {
        return Err(FormatError::InvalidField);
    }
    let mut skipped = Skipped::default();
    for _ in 0..count {
        skipped.push(fields.array()?, fields.number()?, fields.array()?);
    }
    Ok(skipped)
}
