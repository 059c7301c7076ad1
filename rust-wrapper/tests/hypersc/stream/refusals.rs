//! What is not the sender's stream, whole and in order, gives at most a start of it.

use super::{SEED, open, seal};
use crate::repaired::between;
use crate::{Party, Tape, parties, streamed};
use skye_crypto::hypersc::{BLOCK_LEN, Block, Error, HEAD_LEN, LINK_LEN};
use skye_specs::expansion::Definition;
use skye_specs::hypersc::{self as spec, Next};
use std::ops::Range;

const SEGMENTS: [&[u8]; 2] = [b"one two ", b"six ten "];
const TEXT: &[u8] = b"one two six ten ";
const CHUNK: usize = LINK_LEN + 4;
const SEGMENT: usize = HEAD_LEN + 2 * CHUNK;
/// A head and two chunks, twice.
const PIECES: [Range<usize>; 6] = [
    0..HEAD_LEN,
    HEAD_LEN..HEAD_LEN + CHUNK,
    HEAD_LEN + CHUNK..SEGMENT,
    SEGMENT..SEGMENT + HEAD_LEN,
    SEGMENT + HEAD_LEN..SEGMENT + HEAD_LEN + CHUNK,
    SEGMENT + HEAD_LEN + CHUNK..2 * SEGMENT,
];

/// A stream from Alice to Bob and Carol.
struct Sent {
    parties: [Party; 3],
    blocks: Vec<Block>,
    body: Vec<u8>,
}

impl Sent {
    fn new() -> Self {
        let parties = parties();
        let [alice, bob, carol] = &parties;
        let (blocks, body) = seal(alice, &[bob.peer(), carol.peer()], 4, &SEGMENTS);
        assert_eq!(body.len(), 2 * SEGMENT);
        Self {
            parties,
            blocks,
            body,
        }
    }

    fn bob_opens(&self, body: &[u8]) -> (Vec<u8>, Result<(), Error>) {
        let [alice, bob, _] = &self.parties;
        open(bob.receiver(), alice.peer(), &self.blocks[0], body)
    }
}

/// The plaintext of the chunks that end by byte `at`, and then `error`.
fn stops(at: usize, error: Error) -> (Vec<u8>, Result<(), Error>) {
    let whole = |piece: &&Range<usize>| piece.len() == CHUNK && piece.end <= at;
    let chunks = PIECES.iter().filter(whole).count();
    (TEXT[..4 * chunks].into(), Err(error))
}

#[test]
fn a_change_or_a_cut_at_each_byte_stops_the_stream_there() {
    let sent = Sent::new();
    assert_eq!(sent.bob_opens(&sent.body), (TEXT.into(), Ok(())));
    for at in 0..sent.body.len() {
        let mut body = sent.body.clone();
        assert_eq!(sent.bob_opens(&body[..at]), stops(at, Error::Truncated));
        body[at] ^= 1 << (at % 8);
        assert_eq!(sent.bob_opens(&body), stops(at, Error::Open));
    }
    let longer = [&sent.body[..], &[0]].concat();
    assert_eq!(sent.bob_opens(&longer), stops(usize::MAX, Error::Trailing));

    let [alice, bob, _] = &sent.parties;
    for at in 0..BLOCK_LEN {
        let mut block = sent.blocks[0];
        block[at] ^= 1 << (at % 8);
        let opened = bob.receiver().open_stream(alice.peer(), &block, &[][..]);
        assert_eq!(opened.unwrap_err(), Error::Open);
    }
}

#[test]
fn a_piece_or_a_segment_out_of_place_is_refused() {
    let sent = Sent::new();
    for due in PIECES {
        for other in PIECES.into_iter().filter(|other| *other != due) {
            let body = [&sent.body[..due.start], &sent.body[other.start..], &[0; 99]];
            let opened = sent.bob_opens(&body.concat());
            assert_eq!(opened, stops(due.start, Error::Open));
        }
    }
    // A last segment with no chunks has only its head to tie it to those before.
    let [alice, bob, carol] = &sent.parties;
    let (_, body) = seal(alice, &[bob.peer(), carol.peer()], 4, &[SEGMENTS[0], b""]);
    assert_eq!(sent.bob_opens(&body), (SEGMENTS[0].into(), Ok(())));
    assert_eq!(sent.bob_opens(&body[SEGMENT..]), stops(0, Error::Open));
}

#[test]
fn a_fellow_receiver_cannot_forge_with_the_streams_key() {
    let sent = Sent::new();
    let [alice, _, carol] = &sent.parties;
    between(&carol.spec_own(), &[alice.spec_peer()], b"", b"", |c, a| {
        let (header, masked) = sent.blocks[1].split_first_chunk().unwrap();
        let mut k: [u8; 32] = masked.try_into().unwrap();
        spec::unwrap::<Definition>(spec::STREAM, c, a[0], header, &mut k).unwrap();
        let remake = |text, mut next| {
            let chunks = streamed::chunks(&k, &spec::START, &mut next, text, 4);
            (next, chunks)
        };
        let (_, same) = remake(SEGMENTS[0], Next::Segment);
        assert_eq!(same, sent.body[HEAD_LEN..SEGMENT], "she has the key");

        for text in [SEGMENTS[0], b"bad code"] {
            let (first, chunks) = remake(text, Next::End);
            let in_his_name = spec::Own { public: a[0], ..*c };
            let own = spec::seal_head::<Definition>(&in_his_name, SEED, &k, &mut [0; 32], first);
            let relinked = [&sent.body[..64], &spec::encode_link(first)].concat();
            for head in [&sent.body[..HEAD_LEN], &relinked, &own.unwrap()] {
                let opened = sent.bob_opens(&[head, &chunks].concat());
                assert_eq!(opened, stops(0, Error::Open));
            }
        }
    });
}

#[test]
fn a_repeated_seed_mixes_nothing() {
    let sent = Sent::new();
    let [alice, bob, carol] = &sent.parties;
    let to = [bob.peer(), carol.peer()];
    let (blocks, other) = seal(alice, &to, 4, &[b"ONE two ", SEGMENTS[1]]);
    assert_eq!(blocks, sent.blocks, "the key is the same");
    let spliced = [&sent.body[..SEGMENT], &other[SEGMENT..]].concat();
    assert_eq!(sent.bob_opens(&spliced), stops(SEGMENT, Error::Open));
    let pad = |body: &[u8], text: &[u8]| -> Vec<u8> {
        let masked = &body[HEAD_LEN + LINK_LEN..][..4];
        masked.iter().zip(text).map(|(c, m)| c ^ m).collect()
    };
    assert_ne!(pad(&sent.body, TEXT), pad(&other, b"ONE "));

    let (_, without_bob) = seal(alice, &to[1..], 4, &SEGMENTS);
    assert_eq!(sent.bob_opens(&without_bob), stops(0, Error::Open));
}

#[test]
fn a_block_does_not_open_with_another_streams_empty_body() {
    let sent = Sent::new();
    let [alice, bob, carol] = &sent.parties;
    // Only the seed differs, and so the key.
    let (blocks, writer) = (alice.sender())
        .seal_stream_with_seed(&[bob.peer(), carol.peer()], 4, Vec::new(), &[8; 32])
        .unwrap();
    let empty = writer.finish().unwrap();
    assert_eq!(empty.len(), HEAD_LEN, "no chunk ties it to its key");
    let with_its_own = open(bob.receiver(), alice.peer(), &blocks[0], &empty);
    assert_eq!(with_its_own, (Vec::new(), Ok(())));
    assert_eq!(sent.bob_opens(&empty), stops(0, Error::Open));
}

#[test]
fn a_block_opens_only_in_its_own_context_and_form() {
    let Sent {
        parties: [alice, bob, carol],
        blocks,
        body,
    } = Sent::new();
    let (many, _) = (alice.sender())
        .seal_multi_with_seed(&[bob.peer()], b"", SEED)
        .unwrap();
    let (to, from) = (bob.receiver(), alice.peer());
    for (to, from, block) in [
        (to, from, blocks[1]),
        (to, from, many[0]),
        (to, carol.peer(), blocks[0]),
        (to.with_context_key(b"key"), from, blocks[0]),
        (to.with_associated_data(b"data"), from, blocks[0]),
    ] {
        assert_eq!(open(to, from, &block, &body), stops(0, Error::Open));
    }
}

#[test]
fn the_opener_leaves_no_plaintext_of_a_refused_piece_and_takes_no_more() {
    let sent = Sent::new();
    let [alice, bob, _] = &sent.parties;
    let pieces = PIECES.map(|piece| &sent.body[piece]);
    let pieces = [&[&sent.blocks[0][..]], &pieces[..]].concat();
    let after = |count| {
        let mut opener = bob.receiver().opener(alice.peer());
        for piece in &pieces[..count] {
            assert_eq!(opener.wanted(), Ok(Some(piece.len())));
            opener.open(&mut piece.to_vec()).unwrap();
        }
        opener
    };
    for (count, &due) in pieces.iter().enumerate() {
        let changed = [&[!due[0]], &due[1..]].concat();
        for (mut piece, error) in [
            (changed, Error::Open),
            (Vec::new(), Error::PieceLength),
            (due[1..].into(), Error::PieceLength),
            ([due, &[1]].concat(), Error::PieceLength),
        ] {
            let mut opener = after(count);
            assert_eq!(opener.open(&mut piece), Err(error));
            if due.len() == CHUNK {
                assert!(piece.iter().skip(LINK_LEN).all(|&byte| byte == 0));
            }
            assert_eq!(opener.open(&mut due.to_vec()), Err(Error::Open));
            assert_eq!(opener.wanted(), Err(Error::Open));
        }
    }
    let mut opener = after(pieces.len());
    assert_eq!(format!("{opener:?}"), "Opener { wanted: Ok(None), .. }");
    assert_eq!(opener.open(&mut [0]), Err(Error::Trailing));
}

#[test]
fn not_even_the_sender_can_announce_a_chunk_beyond_the_limit() {
    let Sent {
        parties: [alice, bob, carol],
        blocks,
        ..
    } = Sent::new();
    let to = [bob.spec_peer(), carol.spec_peer()];
    for (len, error) in [
        (0, Error::Open),
        (1 << 20, Error::Truncated),
        ((1 << 20) + 1, Error::Open),
        (u64::MAX, Error::Open),
    ] {
        let head = between(&alice.spec_own(), &to, b"", b"", |a, to| {
            let k = spec::stream_key(a, SEED, &spec::audience(a, to).unwrap());
            let next = Next::Chunk(len, [1; 32]);
            spec::seal_head::<Definition>(a, SEED, &k, &mut [0; 32], next).unwrap()
        });
        let opened = open(bob.receiver(), alice.peer(), &blocks[0], &head);
        assert_eq!(opened, stops(0, error));
    }
}

#[test]
fn sealing_names_what_it_refuses_and_writes_nothing() {
    let [alice, bob, _] = parties();
    for (to, chunk_len, random, error) in [
        (&[bob.peer()][..], 0, &SEED[..], Error::ChunkLength),
        (&[bob.peer()], (1 << 20) + 1, SEED, Error::ChunkLength),
        (&[bob.peer()], usize::MAX, SEED, Error::ChunkLength),
        (&[], 1, SEED, Error::NoReceivers),
        (&[bob.peer()], 1, &[], Error::Randomness),
    ] {
        let mut body = Vec::new();
        let sealed = (alice.sender()).seal_stream(to, chunk_len, &mut body, &mut Tape(random));
        assert_eq!(sealed.map(drop), Err(error));
        assert!(body.is_empty());
    }
}
