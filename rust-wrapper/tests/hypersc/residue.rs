//! What a call leaves in registers and on the dead stack must not depend on its secrets, except
//! through what it publishes. The method is that of `tests/api/residue`.

use crate::support::observer::Record;
use crate::{Tape, array, on_every_backend};
use fastrand::Rng;
use skye_crypto::hypersc::{BLOCK_LEN, Block, Peer, Receiver, SecretKey, Sender};
use skye_specs::primitives::nist_p256::{P, reduce};
use std::hint::black_box;

/// Everything that a call reads or writes, on the heap. The party writes to itself.
struct State {
    key: SecretKey,
    seed: [u8; 32],
    k_ctx: [u8; 32],
    header: [u8; 64],
    sealed: [u8; 300],
    blocks: [Block; 1],
    commitment: [u8; 32],
    body: [u8; 300],
    /// In place of an assertion, since a panic cannot unwind through the observer.
    surprised: bool,
}

impl State {
    fn new(rng: &mut Rng) -> Self {
        let mut state = Self {
            key: SecretKey::from_bytes(&array(rng)).unwrap(),
            seed: array(rng),
            k_ctx: array(rng),
            header: [0; 64],
            sealed: array(rng),
            blocks: [[0; BLOCK_LEN]],
            commitment: [0; 32],
            body: array(rng),
            surprised: false,
        };
        state.seal();
        state.seal_multi();
        state
    }

    fn seal(&mut self) {
        let sender = Sender::new(&self.key, b"").with_context_key(&self.k_ctx);
        let to = Peer::new(self.key.public_key(), b"");
        self.header = sender
            .seal_in_place(to, &mut self.sealed, &mut Tape(&self.seed))
            .unwrap();
    }

    fn seal_multi(&mut self) {
        let sender = Sender::new(&self.key, b"").with_context_key(&self.k_ctx);
        let (to, rng) = (
            [Peer::new(self.key.public_key(), b"")],
            &mut Tape(&self.seed),
        );
        self.commitment = sender
            .seal_multi_in_place(&to, &mut self.blocks, &mut self.body, rng)
            .unwrap();
    }

    fn open(&mut self) -> bool {
        let receiver = Receiver::new(&self.key, b"").with_context_key(&self.k_ctx);
        let from = Peer::new(self.key.public_key(), b"");
        receiver
            .open_in_place(from, &self.header, &mut self.sealed)
            .is_ok()
    }

    fn open_multi(&mut self) -> bool {
        let receiver = Receiver::new(&self.key, b"").with_context_key(&self.k_ctx);
        let from = Peer::new(self.key.public_key(), b"");
        receiver
            .open_multi_in_place(from, &self.blocks[0], &self.commitment, &mut self.body)
            .is_ok()
    }
}

type Call = fn(&mut State);

/// How many bytes of the dead stack and the registers differ between two runs, other than pieces of
/// the header and the commitment.
fn residue(rng: &mut Rng, call: Call) -> usize {
    let (mut state, mut record) = (Box::new(State::new(rng)), Record::new());
    let (mut runs, mut public) = (Vec::new(), Vec::new());
    for _ in 0..black_box(3) {
        *state = State::new(rng);
        record.call(call, &mut state);
        assert!(!state.surprised);
        runs.push([&record.stack[..], &record.registers()].concat());
        public = [&state.header[..], &state.commitment].concat();
    }
    let mut differs: Vec<_> = runs[1].iter().zip(&runs[2]).map(|(a, b)| a != b).collect();
    for (at, window) in runs[2].windows(8).enumerate() {
        if window != [0; 8] && public.windows(8).any(|piece| piece == window) {
            differs[at..at + 8].fill(false);
        }
    }
    differs.into_iter().filter(|&differs| differs).count()
}

#[test]
#[cfg_attr(
    debug_assertions,
    ignore = "unoptimised code copies secrets freely: use --release"
)]
fn no_call_leaves_a_secret() {
    let calls: [(&str, Call); 6] = [
        ("seal", State::seal),
        ("seal_multi", State::seal_multi),
        ("open", |state| state.surprised = !state.open()),
        ("open_multi", |state| state.surprised = !state.open_multi()),
        ("failed open", |state| {
            state.header[40] ^= 1;
            state.surprised = state.open();
        }),
        ("failed open_multi", |state| {
            state.commitment[0] ^= 1;
            state.surprised = state.open_multi();
        }),
    ];
    on_every_backend(|rng| {
        let found = calls.map(|(name, call)| (name, residue(rng, call)));
        assert_eq!(found, calls.map(|(name, _)| (name, 0)));
    });
}

#[test]
fn the_scan_finds_what_the_curve_leaves_unaided() {
    let multiply: Call = |state| _ = black_box(P * reduce(state.key.as_bytes()));
    assert!(residue(&mut Rng::with_seed(1), multiply) > 1000);
}
