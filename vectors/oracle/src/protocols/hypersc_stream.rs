//! HyperSC's streams.

use super::Implementation::{self, Library, Specification};
use super::hypersc::{binding, key};
use super::repaired::between;
use super::{Answer, Operation, streamed};
use crate::fields::Fields;
use skye_crypto::hypersc::{Peer, PublicKey, Receiver, SecretKey, Sender};
use skye_specs::papers::parties as spec;
use std::io::{Read, Write};

pub const OPERATIONS: &[Operation] =
    &[("hypersc_seal_stream", seal), ("hypersc_open_stream", open)];

/// Up to this length, the crate never divides a segment of its own accord.
const LONGEST_SEGMENT: usize = 1 << 16;

fn seal(fields: &Fields, implementation: Implementation) -> Answer {
    let (x_a, id_a) = (fields.bytes("x_a")?, fields.string("id_a")?);
    let (y_b, id_b) = (fields.list::<33>("y_b")?, fields.strings("id_b")?);
    if y_b.len() != id_b.len() {
        return Err("`y_b` and `id_b` must be lists of one length".into());
    }
    let ((k_ctx, ad), seed) = (binding(fields)?, fields.bytes("seed")?);
    let chunk_len = fields.number("chunk_len", 1 << 30)?;
    let segments = fields.strings("segments")?;
    let (last, earlier) = segments.split_last().ok_or("`segments` is empty")?;
    if earlier.iter().any(Vec::is_empty) || segments.iter().any(|s| s.len() > LONGEST_SEGMENT) {
        return Err("a segment has at most 64 KiB, and only the last may be empty".into());
    }
    let (blocks, body) = match implementation {
        Specification => {
            let a = key("x_a", spec::own(x_a, &id_a))?;
            let to = y_b.iter().zip(&id_b).map(|(&y, id)| spec::peer(y, id));
            let to: Vec<_> = key("y_b", to.collect())?;
            between(&a, &to, &k_ctx, &ad, |a, to| {
                streamed::seal(a, to, &seed, chunk_len, &segments)
            })?
        }
        Library => {
            let x_a = key("x_a", SecretKey::from_bytes(&x_a).ok())?;
            let keys = y_b.iter().map(|y| PublicKey::from_bytes(y).ok());
            let keys: Vec<_> = key("y_b", keys.collect())?;
            let to = keys.iter().zip(&id_b).map(|(y, id)| Peer::new(y, id));
            let (blocks, mut writer) = Sender::new(&x_a, &id_a)
                .with_context_key(&k_ctx)
                .with_associated_data(&ad)
                .seal_stream_with_seed(&Vec::from_iter(to), chunk_len, Vec::new(), &seed)?;
            for segment in earlier {
                writer.write_all(segment)?;
                writer.flush()?;
            }
            writer.write_all(last)?;
            (blocks, writer.finish()?)
        }
    };
    Ok([blocks.concat(), body].concat())
}

fn open(fields: &Fields, implementation: Implementation) -> Answer {
    let (x_b, id_b) = (fields.bytes("x_b")?, fields.string("id_b")?);
    let (y_a, id_a) = (fields.bytes("y_a")?, fields.string("id_a")?);
    let (k_ctx, ad) = binding(fields)?;
    let (block, body) = (fields.bytes("block")?, fields.string("body")?);
    match implementation {
        Specification => {
            let b = key("x_b", spec::own(x_b, &id_b))?;
            let a = key("y_a", spec::peer(y_a, &id_a))?;
            Ok(between(&b, &[a], &k_ctx, &ad, |b, a| {
                streamed::open(b, a[0], &block, &body)
            })?)
        }
        Library => {
            let x_b = key("x_b", SecretKey::from_bytes(&x_b).ok())?;
            let y_a = key("y_a", PublicKey::from_bytes(&y_a).ok())?;
            let mut plaintext = Vec::new();
            Receiver::new(&x_b, &id_b)
                .with_context_key(&k_ctx)
                .with_associated_data(&ad)
                .open_stream(Peer::new(&y_a, &id_a), &block, &body[..])?
                .read_to_end(&mut plaintext)?;
            Ok(plaintext)
        }
    }
}
