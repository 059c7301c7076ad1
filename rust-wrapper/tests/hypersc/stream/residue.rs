//! What streams leave in registers, on the dead stack and in freed memory.

use super::seal;
use crate::repaired::between;
use crate::support::residue::{Found, dependent_bytes, search};
use crate::{Party, array, bytes, on_every_backend, parties};
use fastrand::Rng;
use skye_crypto::hypersc::{Block, BorrowedKey, HEAD_LEN, LINK_LEN, Opener};
use skye_specs::hypersc as spec;
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::sync::LazyLock;

static PARTIES: LazyLock<[Party; 3]> = LazyLock::new(parties);

/// An opener, and the piece that it takes next.
struct Midway {
    opener: Opener<'static>,
    piece: [u8; LINK_LEN + 9000],
    len: usize,
    opened: bool,
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised code copies secrets freely")]
fn no_piece_leaves_a_secret() {
    let [alice, bob, _] = &*PARTIES;
    let midway = |rng: &mut Rng, count: usize, is_changed: bool| {
        let (blocks, mut writer) = (alice.sender())
            .seal_stream_with_seed(&[bob.peer()], 9000, Vec::new(), &array(rng))
            .unwrap();
        writer.write_all(&bytes(rng, 9000)).unwrap();
        let mut body = writer.finish().unwrap();
        let (head, chunk) = body.split_at_mut(HEAD_LEN);
        let pieces = [&mut { blocks[0] }[..], head, chunk].map(|piece| piece.to_vec());
        let mut opener = bob.receiver().opener(alice.peer());
        for piece in &pieces[..count] {
            opener.open(&mut piece.clone()).unwrap();
        }
        let (mut piece, len) = ([0; _], pieces[count].len());
        piece[..len].copy_from_slice(&pieces[count]);
        piece[len - 1] ^= u8::from(is_changed);
        Midway {
            opener,
            piece,
            len,
            opened: is_changed,
        }
    };
    on_every_backend(|rng| {
        for (count, is_changed) in (0..3).flat_map(|count| [(count, false), (count, true)]) {
            let found = dependent_bytes(
                || midway(rng, count, is_changed),
                |at| at.opened = at.opener.open(&mut at.piece[..at.len]).is_ok(),
                |at| {
                    assert_ne!(at.opened, is_changed);
                    Vec::new()
                },
            );
            assert_eq!(found, [0, 0], "piece {count}, changed: {is_changed}");
        }
    });
}

struct Whole {
    seed: [u8; 32],
    /// One chunk of the greatest length, for which BLAKE3 goes deepest.
    text: Vec<u8>,
    blocks: Vec<Block>,
    body: Vec<u8>,
}

impl Whole {
    fn write(&mut self) -> impl Write {
        let [alice, bob, _] = &*PARTIES;
        let (_, mut writer) = (alice.sender())
            .seal_stream_with_seed(&[bob.peer()], 1 << 20, io::sink(), &self.seed)
            .unwrap();
        writer.write_all(&self.text).unwrap();
        writer
    }

    fn read(&mut self) {
        let [alice, bob, _] = &*PARTIES;
        let reader = (bob.receiver()).open_stream(alice.peer(), &self.blocks[0], &self.body[..]);
        reader.unwrap().read_exact(&mut self.text).unwrap();
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised code copies secrets freely")]
fn no_writer_or_reader_leaves_a_key_or_plaintext() {
    let [alice, bob, _] = &*PARTIES;
    let rng = &mut Rng::with_seed(3);
    let (seed, pattern) = (array(rng), array::<32>(rng));
    let text = pattern.repeat(1 << 15);
    let (blocks, body) = seal(alice, &[bob.peer()], 1 << 20, &[&text]);
    let keys = between(&alice.spec_own(), &[bob.spec_peer()], b"", b"", |a, to| {
        [&seed, super::SEED].map(|seed| spec::stream_key(a, seed, &spec::audience(a, to).unwrap()))
    });
    let secrets = [seed, pattern, *alice.key.as_bytes(), *bob.key.as_bytes()];
    let secrets = [secrets.as_flattened(), keys.as_flattened()].concat();
    let secrets = secrets.as_chunks::<8>().0.iter().copied().collect();
    let mut state = Box::new(Whole {
        seed,
        text,
        blocks,
        body,
    });
    let mut leftovers = |call| search(&secrets, 4, call, &mut *state);
    let calls: [fn(&mut Whole); _] = [
        |whole| drop(whole.write()),
        |whole| whole.write().flush().unwrap(),
        Whole::read,
        |_| _ = black_box(BorrowedKey::new(PARTIES[1].key.as_bytes())),
    ];
    assert_eq!(calls.map(&mut leftovers), [Found::default(); _]);
    let found = leftovers(|whole| drop(black_box(whole.text.clone())));
    assert!(found.in_freed_memory > 0, "the control");
}
