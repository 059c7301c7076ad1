//! The repaired HyperSC.

use super::Implementation::{self, Library, Specification};
use super::{Answer, Operation, repaired};
use crate::fields::{Fields, Malformed};
use skye_crypto::hypersc::{Error, Peer, PublicKey, Receiver, SecretKey, Sender};
use skye_specs::papers::parties as spec;

pub const OPERATIONS: &[Operation] = &[
    ("hypersc_seal", |fields, with| seal(fields, with, false)),
    ("hypersc_seal_multi", |fields, with| {
        seal(fields, with, true)
    }),
    ("hypersc_open", |fields, with| open(fields, with, false)),
    ("hypersc_open_multi", |fields, with| {
        open(fields, with, true)
    }),
];

/// The specification does not say what is wrong with a key, so neither answer does.
pub fn key<T>(name: &str, key: Option<T>) -> Result<T, String> {
    key.ok_or_else(|| format!("`{name}` is not a key on P-256"))
}

pub fn binding(fields: &Fields) -> Result<(Vec<u8>, Vec<u8>), Malformed> {
    Ok((fields.string("k_ctx")?, fields.string("ad")?))
}

fn seal(fields: &Fields, implementation: Implementation, multi: bool) -> Answer {
    let (x_a, id_a) = (fields.bytes("x_a")?, fields.string("id_a")?);
    let (y_b, id_b) = if multi {
        (fields.list("y_b")?, fields.strings("id_b")?)
    } else {
        (vec![fields.bytes("y_b")?], vec![fields.string("id_b")?])
    };
    if y_b.len() != id_b.len() {
        return Err("`y_b` and `id_b` must be lists of one length".into());
    }
    let (k_ctx, ad) = binding(fields)?;
    let (seed, m) = (fields.bytes("seed")?, fields.string("message")?);
    match implementation {
        Specification => {
            let a = key("x_a", spec::own(x_a, &id_a))?;
            let to = y_b.iter().zip(&id_b).map(|(&y, id)| spec::peer(y, id));
            let to: Vec<_> = key("y_b", to.collect())?;
            let sealed = if multi {
                repaired::seal_multi(&a, &to, &k_ctx, &ad, seed, &m)
                    .map(|(blocks, body)| [blocks.concat(), body].concat())
            } else {
                repaired::seal(&a, &to[0], &k_ctx, &ad, seed, &m)
            };
            Ok(sealed?)
        }
        Library => {
            let x_a = key("x_a", SecretKey::from_bytes(&x_a).ok())?;
            let keys: Vec<_> = key(
                "y_b",
                y_b.iter().map(|y| PublicKey::from_bytes(y).ok()).collect(),
            )?;
            let to: Vec<_> = keys
                .iter()
                .zip(&id_b)
                .map(|(y, id)| Peer::new(y, id))
                .collect();
            let sender = Sender::new(&x_a, &id_a)
                .with_context_key(&k_ctx)
                .with_associated_data(&ad);
            if multi {
                let (blocks, body) = sender.seal_multi_with_seed(&to, &m, &seed)?;
                Ok([blocks.concat(), body].concat())
            } else {
                Ok(sender.seal_with_seed(to[0], &m, &seed)?)
            }
        }
    }
}

fn open(fields: &Fields, implementation: Implementation, multi: bool) -> Answer {
    let (x_b, id_b) = (fields.bytes("x_b")?, fields.string("id_b")?);
    let (y_a, id_a) = (fields.bytes("y_a")?, fields.string("id_a")?);
    let (k_ctx, ad) = binding(fields)?;
    let block = multi.then(|| fields.string("block")).transpose()?;
    let data = fields.string(if multi { "body" } else { "sealed" })?;
    let opened = match implementation {
        Specification => {
            let b = key("x_b", spec::own(x_b, &id_b))?;
            let a = key("y_a", spec::peer(y_a, &id_a))?;
            let opened = match block {
                Some(block) => repaired::open_multi(&b, &a, &k_ctx, &ad, &block, &data),
                None => repaired::open(&b, &a, &k_ctx, &ad, &data),
            };
            opened.ok_or(Error::Open)
        }
        Library => {
            let x_b = key("x_b", SecretKey::from_bytes(&x_b).ok())?;
            let y_a = key("y_a", PublicKey::from_bytes(&y_a).ok())?;
            let from = Peer::new(&y_a, &id_a);
            let receiver = Receiver::new(&x_b, &id_b)
                .with_context_key(&k_ctx)
                .with_associated_data(&ad);
            match block {
                Some(block) => receiver.open_multi(from, &block, &data),
                None => receiver.open(from, &data),
            }
        }
    };
    Ok(opened?)
}
