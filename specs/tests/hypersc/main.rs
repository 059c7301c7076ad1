//! HyperSC's two specifications: honest runs, known answers, the attacks, and what remains.

mod attacks;
mod gcm;
mod limits;
#[path = "../support/hypersc.rs"]
mod repaired;
mod vectors;

use skye_specs::hypersc::Error;
use skye_specs::papers::hypersc::{self as published, Coins};
use skye_specs::papers::parties::{Own, Peer, public};
use skye_specs::primitives::{hash::sha512, nist_p256::reduce};

const SEED: [u8; 32] = [7; 32];
const IV: [u8; 12] = [9; 12];

fn party(name: &str) -> (Own, Peer) {
    let own = Own {
        x: reduce(&sha512(&[name.as_bytes()])),
        id: name.into(),
    };
    (own.clone(), public(&own))
}

fn coins(i: u8) -> Coins {
    Coins {
        r: reduce(&sha512(&[&[i]])),
        iv: [i; 12],
    }
}

#[test]
fn the_published_scheme_opens_what_it_seals() {
    let [(alice, a), (bob, b), (carol, c)] = ["alice", "bob", "carol"].map(party);
    for m in [&b""[..], &[5; 100]] {
        let sealed = published::seal(&alice, &b, b"key", coins(1), m).unwrap();
        assert_eq!(published::open(&bob, &a, b"key", &sealed).unwrap(), m);
        assert_eq!(published::open(&bob, &a, b"", &sealed), None);
        assert_eq!(published::open(&bob, &c, b"key", &sealed), None);
        assert_eq!(published::open(&carol, &a, b"key", &sealed), None);

        let to = [(b.clone(), coins(1)), (c.clone(), coins(2))];
        let (blocks, body) = published::seal_multi(&alice, &to, b"", SEED, IV, m).unwrap();
        let open = |own, block| published::open_multi(own, &a, b"", block, &body);
        assert_eq!(open(&bob, &blocks[0]).unwrap(), m);
        assert_eq!(open(&carol, &blocks[1]).unwrap(), m);
        assert_eq!(open(&carol, &blocks[0]), None);
    }
}

#[test]
fn the_repaired_scheme_needs_a_receiver() {
    let (alice, _) = party("alice");
    assert_eq!(
        repaired::seal_multi(&alice, &[], b"", b"", SEED, b"m"),
        Err(Error::NoReceivers)
    );
}
