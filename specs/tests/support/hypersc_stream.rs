//! The shipped HyperSC's streams on FExp's definition, whole and in memory.
//!
//! Other packages take this file in by `#[path]`.

use skye_specs::expansion::Definition;
use skye_specs::hypersc::{self as spec, Block, Digest, Error, Next, Own, Peer};

/// The link and the ciphertext of each chunk of `text`. `next` then names the first.
pub fn chunks(k: &Digest, before: &Digest, next: &mut Next, text: &[u8], len: usize) -> Vec<u8> {
    text.chunks(len).rfold(Vec::new(), |later, chunk| {
        let mut chunk = chunk.to_vec();
        let link = spec::seal_chunk::<Definition>(k, before, next, &mut chunk).unwrap();
        [&link[..], &chunk, &later].concat()
    })
}

/// The blocks, and a body with just these segments.
pub fn seal(
    a: &Own,
    to: &[Peer],
    seed: &[u8; 32],
    chunk_len: usize,
    segments: &[Vec<u8>],
) -> Result<(Vec<Block>, Vec<u8>), Error> {
    if !spec::is_chunk_length(chunk_len as u64) {
        return Err(Error::ChunkLength);
    }
    let k = spec::stream_key(a, seed, &spec::audience(a, to)?);
    let block = |&b| spec::seal_key::<Definition>(a, b, seed, &k);
    let blocks = to.iter().map(block).collect::<Result<_, _>>()?;
    let (mut before, mut body) = (spec::START, Vec::new());
    for (count, text) in (1..).zip(segments) {
        let is_last = count == segments.len();
        let mut next = if is_last { Next::End } else { Next::Segment };
        let sealed = chunks(&k, &before, &mut next, text, chunk_len);
        body.extend(spec::seal_head::<Definition>(
            a,
            seed,
            &k,
            &mut before,
            next,
        )?);
        body.extend(sealed);
    }
    Ok((blocks, body))
}

/// The plaintext of a block and a body.
pub fn open(b: &Own, a: Peer, block: &Block, body: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut state, mut plaintext) = (spec::start_opening(), Vec::new());
    let mut rest = &mut [block, body].concat()[..];
    while !rest.is_empty() {
        let (front, text) = spec::due(state.stage);
        let front = rest.split_off_mut(..front).ok_or(Error::Truncated)?;
        let text = rest.split_off_mut(..text as usize);
        let text = text.ok_or(Error::Truncated)?;
        spec::open_piece::<Definition>(&mut state, b, a, front, text)?;
        plaintext.extend_from_slice(text);
    }
    spec::finish_opening(&state).map(|()| plaintext)
}
