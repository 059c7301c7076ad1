//! Opening a stream, piece by piece: the block, and then each head and chunk. A piece is a front of
//! fixed size and, for a chunk, its text.

use super::*;
use crate::expansion::FExp;
use skye_primitives::bytes::{Part, sized};
use skye_primitives::{Secret, Verdict, wipe};

/// Which piece is due.
#[derive(Clone, Copy)]
pub enum Stage {
    /// The receiver's block.
    Key,
    /// What an authenticated link says.
    Body(Next),
    /// None, after a refusal.
    Failed,
}

/// All that a receiver keeps between pieces.
pub struct Opening {
    /// Which piece is due.
    pub stage: Stage,
    k: Secret<32>,
    /// This segment's `before`.
    before: Digest,
    /// The next segment's.
    after: Digest,
}

/// The state before the block.
pub fn start_opening() -> Opening {
    Opening {
        stage: Stage::Key,
        k: Secret([0; 32]),
        before: START,
        after: START,
    }
}

/// The lengths of the front and of the text that are due.
pub fn due(stage: Stage) -> (usize, u64) {
    match stage {
        Stage::Key => (96, 0),
        Stage::Body(Next::Segment) => (104, 0),
        Stage::Body(Next::Chunk(length, _)) => (40, length),
        _ => (0, 0),
    }
}

fn is_absent(text: &[u8]) -> bool {
    text.is_empty()
}

fn has_length(text: &[u8], length: u64) -> bool {
    length_of(text) == length
}

/// The inverse of [`seal_key`].
fn open_key<F: FExp>(o: &mut Opening, b: &Own, a: Peer, block: &Block) -> Option<Next> {
    let mut k = *block.part::<64, 32>();
    let unwrapped = unwrap::<F>(STREAM, b, a, block.part::<0, 64>(), &mut k)?;
    if !signs(&unwrapped, &key_digest(&k)).declassify() {
        return None;
    }
    o.k = Secret(k);
    Some(Next::Segment)
}

/// The inverse of [`seal_head`].
fn open_head<F: FExp>(o: &mut Opening, a: Peer, head: &Head) -> Option<Next> {
    let (x, y) = common_key();
    let all = Own {
        x: &x,
        public: Peer { y: &y, id: b"" },
        k_ctx: &o.k.0,
        ad: b"",
    };
    let link = head.part::<64, 40>();
    let d = head_digest(&o.after, link);
    let mut nothing: [u8; 0] = [0; 0];
    let signature = unwrap::<F>(SEGMENT, &all, a, head.part::<0, 64>(), &mut nothing)?;
    if !signs(&signature, &d).declassify() {
        return None;
    }
    o.before = o.after;
    o.after = d;
    parse_link(link)
}

/// The inverse of [`seal_chunk`], for the digest `d` that the link before gave.
fn open_chunk<F: FExp>(o: &Opening, d: &Digest, link: &Link, m: &mut [u8]) -> Option<Next> {
    mask_chunk::<F>(&o.k.0, d, m);
    if !Verdict::equal(&chunk_digest(&o.k.0, &o.before, link, m), d).declassify() {
        return None;
    }
    parse_link(link)
}

fn check_piece<F: FExp>(
    o: &mut Opening,
    b: &Own,
    a: Peer,
    front: &[u8],
    text: &mut [u8],
) -> Result<Next, Error> {
    match o.stage {
        Stage::Key => {
            let block = sized::<96>(front).ok_or(Error::PieceLength)?;
            if !is_absent(text) {
                return Err(Error::PieceLength);
            }
            open_key::<F>(o, b, a, block).ok_or(Error::Open)
        }
        Stage::Body(Next::Segment) => {
            let head = sized::<104>(front).ok_or(Error::PieceLength)?;
            if !is_absent(text) {
                return Err(Error::PieceLength);
            }
            open_head::<F>(o, a, head).ok_or(Error::Open)
        }
        Stage::Body(Next::Chunk(length, d)) => {
            let link = sized::<40>(front).ok_or(Error::PieceLength)?;
            if !has_length(text, length) {
                return Err(Error::PieceLength);
            }
            open_chunk::<F>(o, &d, link, text).ok_or(Error::Open)
        }
        Stage::Body(Next::End) => Err(Error::Trailing),
        Stage::Failed => Err(Error::Open),
    }
}

/// Takes the piece that is due, and decrypts its text. A refusal leaves only zeros, and is final.
pub fn open_piece<F: FExp>(
    o: &mut Opening,
    b: &Own,
    a: Peer,
    front: &[u8],
    text: &mut [u8],
) -> Result<(), Error> {
    match check_piece::<F>(o, b, a, front, text) {
        Ok(next) => {
            o.stage = Stage::Body(next);
            Ok(())
        }
        Err(error) => {
            o.stage = Stage::Failed;
            wipe::bytes(text);
            Err(error)
        }
    }
}

/// Whether the stream may stop here.
pub fn finish_opening(o: &Opening) -> Result<(), Error> {
    match o.stage {
        Stage::Body(Next::End) => Ok(()),
        Stage::Failed => Err(Error::Open),
        _ => Err(Error::Truncated),
    }
}
