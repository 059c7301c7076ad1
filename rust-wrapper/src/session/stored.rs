//! A session's stored form. `docs/reference/messaging.md` has the layout.

use crate::mudh::FormatError;
use crate::mudh::stored::{SecretWriter, take_flag};
use alloc::{boxed::Box, vec::Vec};
use skye_primitives::Secret;
use skye_specs::mudh::{Kind, after_prefix, expect_end, public_key};
use skye_specs::mudh::{take, take_first_message, take_number};
use skye_specs::session::{
    Chain, MAX_SKIPPED_KEYS, Ratchet, Receiving, Skipped, SkippedKey, our_turn,
};
use zeroize::Zeroizing;

fn put_chain(out: &mut SecretWriter, chain: &Chain) {
    out.put(&chain.state.0);
    out.put_number(chain.index);
}

fn take_chain(rest: &mut &[u8]) -> Result<Chain, FormatError> {
    let (state, index) = (Secret(*take(rest)?), take_number(rest)?);
    Ok(Chain { state, index })
}

pub(super) fn save(ratchet: &Ratchet) -> Zeroizing<Vec<u8>> {
    let mut out = SecretWriter::new(Kind::Session);
    out.put(&ratchet.id);
    out.put(&ratchet.peer.bytes);
    out.put(&ratchet.root.0);
    out.put(&ratchet.theirs);
    out.put_number(ratchet.previous);
    out.put(&[u8::from(ratchet.sending.is_some())]);
    if let Some(sending) = &ratchet.sending {
        out.put(&sending.secret.0);
        put_chain(&mut out, &sending.chain);
    }
    out.put(&[u8::from(matches!(ratchet.receiving, Receiving::Chain(_)))]);
    match &ratchet.receiving {
        Receiving::Chain(chain) => put_chain(&mut out, chain),
        Receiving::Unanswered(handshake) => out.put(handshake),
    }
    out.put_number(ratchet.skipped.len() as u64);
    for skipped in &ratchet.skipped {
        out.put(&skipped.ratchet_key);
        out.put_number(skipped.index);
        out.put(&skipped.key.0);
    }
    out.0
}

pub(super) fn restore(bytes: &[u8]) -> Result<Box<Ratchet>, FormatError> {
    let rest = &mut after_prefix(Kind::Session, bytes)?;
    let ratchet = Box::new(Ratchet {
        id: *take(rest)?,
        peer: public_key(take(rest)?).map_err(|_| FormatError::InvalidField)?,
        root: Secret(*take(rest)?),
        theirs: *take(rest)?,
        previous: take_number(rest)?,
        sending: match take_flag(rest)? {
            true => Some(our_turn(take(rest)?, take_chain(rest)?)),
            false => None,
        },
        receiving: match take_flag(rest)? {
            true => Receiving::Chain(take_chain(rest)?),
            false => Receiving::Unanswered(take_first_message(rest)?.to_vec()),
        },
        skipped: take_skipped(rest)?,
    });
    expect_end(rest).map(|()| ratchet)
}

fn take_skipped(rest: &mut &[u8]) -> Result<Skipped, FormatError> {
    let count = take_number(rest)?;
    if count > MAX_SKIPPED_KEYS as u64 {
        return Err(FormatError::InvalidField);
    }
    let take_key = |_| {
        Ok(SkippedKey {
            ratchet_key: *take(rest)?,
            index: take_number(rest)?,
            key: Box::new(Secret(*take(rest)?)),
        })
    };
    (0..count).map(take_key).collect()
}
