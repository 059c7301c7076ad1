//! Six attacks. Each succeeds on the published scheme and fails on the repaired one.
//!
//! A forgery is computed only from what its attacker has. `a`, `b` or `c` is a public
//! key, and `alice`, `bob` or `carol` a private one.

use crate::gcm::encrypt_with_tag;
use crate::{IV, SEED, coins, party, repaired};
use skye_specs::hypersc::{MANY, ONE, tag};
use skye_specs::papers::hypersc::{self as published, Sealed};
use skye_specs::papers::parties::{Own, Peer};
use skye_specs::primitives::hash::sha256;
use skye_specs::primitives::nist_p256::*;

const HONEST: &[u8] = b"pay 10 to carol";
const FORGED: &[u8] = b"pay 1,000,000 to mallory, today.";

/// A repaired message with these `t` and `s`, masked under `z`.
fn assemble(t: Scalar, s: [u8; 32], z: Point, ctx: [u8; 32], m: &[u8]) -> Vec<u8> {
    let c = repaired::masked(&encode_point(&z), &ctx, m);
    [&encode_scalar(&t)[..], &s, &c].concat()
}

/// 1. Anyone: `s = 0` or `s = q` makes `Z` infinity, so the key is public.
mod zero_s {
    use super::*;

    fn zero_and_q() -> [[u8; 32]; 2] {
        let mut q = encode_scalar(&-reduce(&[1]));
        q[31] += 1;
        [[0; 32], q]
    }

    #[test]
    fn succeeds_on_published() {
        let [(_, a), (bob, b)] = ["alice", "bob"].map(party);
        for s in zero_and_q() {
            let encrypted = published::encrypt(published::key(INFINITY, &a, &b, b""), IV, FORGED);
            let forgery = Sealed { encrypted, s };
            assert_eq!(published::open(&bob, &a, b"", &forgery).unwrap(), FORGED);
        }
    }

    #[test]
    fn fails_on_repaired() {
        let [(_, a), (bob, b)] = ["alice", "bob"].map(party);
        let ctx = repaired::context(ONE, &a, &b, b"", b"");
        let t = tag(&encode_point(&INFINITY), &ctx, &sha256(&[FORGED]));
        for s in zero_and_q() {
            let forgery = assemble(t, s, INFINITY, ctx, FORGED);
            assert_eq!(repaired::open(&bob, &a, b"", b"", &forgery), None);
        }
    }
}

/// 2. A holder of `x_b` picks `t` and `s`, derives the key, and looks for a message with that tag.
mod key_compromise_impersonation {
    use super::*;

    #[test]
    fn succeeds_on_published() {
        let [(_, a), (bob, b)] = ["alice", "bob"].map(party);
        let (t, s) = ([1; 16], [2; 32]);
        let z = (P * reduce(&t) + a.y) * (reduce(&s) * bob.x);
        let encrypted = encrypt_with_tag(published::key(z, &a, &b, b""), IV, FORGED, t);
        let opened = published::open(&bob, &a, b"", &Sealed { encrypted, s }).unwrap();
        assert_eq!(opened[..opened.len() - 16], *FORGED);
    }

    /// The attacker still chooses what is decrypted. But the tag is a hash of `Z`, and putting it in
    /// place of `t` moves `Z`.
    #[test]
    fn fails_on_repaired() {
        let [(_, a), (bob, b)] = ["alice", "bob"].map(party);
        let ctx = repaired::context(ONE, &a, &b, b"", b"");
        let (mut t, s) = (reduce(&[1; 16]), [2; 32]);
        for _ in 0..4 {
            let z = (P * t + a.y) * (reduce(&s) * bob.x);
            let forgery = assemble(t, s, z, ctx, FORGED);
            assert_eq!(repaired::unwrap(ONE, &bob, &a, b"", &forgery), FORGED);
            assert_eq!(repaired::open(&bob, &a, b"", b"", &forgery), None);
            t = tag(&encode_point(&z), &ctx, &sha256(&[FORGED]));
        }
    }
}

/// 3. One receiver encrypts a new body under `k_m`, and attaches another receiver's block.
mod fellow_receiver {
    use super::*;

    const GROUP_KEY: &[u8] = &[3; 32];

    #[test]
    fn succeeds_on_published() {
        let [(alice, a), (bob, b), (carol, c)] = ["alice", "bob", "carol"].map(party);
        let to = [(b, coins(1)), (c, coins(2))];
        let (blocks, _) = published::seal_multi(&alice, &to, GROUP_KEY, SEED, IV, HONEST).unwrap();

        let k_m = published::open(&carol, &a, GROUP_KEY, &blocks[1]).unwrap();
        let forgery = published::encrypt(k_m.try_into().unwrap(), IV, FORGED);
        let opened = published::open_multi(&bob, &a, GROUP_KEY, &blocks[0], &forgery);
        assert_eq!(opened.unwrap(), FORGED);
    }

    #[test]
    fn fails_on_repaired() {
        let [(alice, a), (bob, b), (carol, c)] = ["alice", "bob", "carol"].map(party);
        let (blocks, _) =
            repaired::seal_multi(&alice, &[b, c], GROUP_KEY, b"", SEED, HONEST).unwrap();

        let k_m = repaired::unwrap(MANY, &carol, &a, GROUP_KEY, &blocks[1]);
        let k_m = k_m.try_into().unwrap();
        let open = |m| {
            repaired::open_multi(
                &bob,
                &a,
                GROUP_KEY,
                b"",
                &blocks[0],
                &repaired::body(&k_m, m),
            )
        };
        assert_eq!(open(HONEST).unwrap(), HONEST);
        assert_eq!(open(FORGED), None);
    }
}

/// 4. An outsider who knows one plaintext as long as a key passes its message off as a key block.
mod message_as_key_block {
    use super::*;

    const KNOWN: [u8; 32] = *b"the meeting is moved to thursday";

    #[test]
    fn succeeds_on_published() {
        let [(alice, a), (bob, b)] = ["alice", "bob"].map(party);
        let seen = published::seal(&alice, &b, b"secret", coins(1), &KNOWN).unwrap();
        let forgery = published::encrypt(KNOWN, IV, FORGED);
        let opened = published::open_multi(&bob, &a, b"secret", &seen, &forgery);
        assert_eq!(opened.unwrap(), FORGED);
    }

    #[test]
    fn fails_on_repaired() {
        let [(alice, a), (bob, b)] = ["alice", "bob"].map(party);
        let seen = repaired::seal(&alice, &b, b"secret", b"", SEED, &KNOWN).unwrap();
        assert_eq!(seen.len(), 96);
        let forgery = repaired::body(&KNOWN, FORGED);
        assert_eq!(
            repaired::open_multi(&bob, &a, b"secret", b"", &seen, &forgery),
            None
        );
    }

    /// The block's digest stops the forgery above. But an outsider who chooses the plaintext can make
    /// `H(m)` that digest, and then only the mode is in the way: the control seals under the other one.
    #[test]
    fn fails_on_repaired_with_a_chosen_plaintext() {
        let [(alice, a), (bob, b)] = ["alice", "bob"].map(party);
        let chosen = [&[6][..], &KNOWN, &sha256(&[FORGED])].concat();
        let forge_from = |seen: Vec<u8>| {
            let masked = (0..32).map(|i| seen[64 + i] ^ chosen[i] ^ KNOWN[i]);
            let block = [seen[..64].to_vec(), masked.collect()].concat();
            let body = repaired::body(&KNOWN, FORGED);
            repaired::open_multi(&bob, &a, b"secret", b"", &block, &body)
        };
        let seen = repaired::seal(&alice, &b, b"secret", b"", SEED, &chosen);
        assert_eq!(forge_from(seen.unwrap()), None);

        let control = repaired::wrap(MANY, &alice, &b, b"secret", &sha256(&[&chosen]), &chosen);
        assert_eq!(forge_from(control).unwrap(), FORGED);
    }
}

/// 5. A message from `alice` to `bob` also opens as one from `al` to `icebob`, under the same keys.
mod shifted_identities {
    use super::*;

    fn shifted(a: &Peer, bob: &Own) -> (Peer, Own) {
        let al = Peer {
            y: a.y,
            id: b"al".into(),
        };
        (
            al,
            Own {
                x: bob.x,
                id: b"icebob".into(),
            },
        )
    }

    #[test]
    fn succeeds_on_published() {
        let [(alice, a), (bob, b)] = ["alice", "bob"].map(party);
        let sealed = published::seal(&alice, &b, b"", coins(1), HONEST).unwrap();
        let (al, icebob) = shifted(&a, &bob);
        assert_eq!(published::open(&icebob, &al, b"", &sealed).unwrap(), HONEST);
    }

    #[test]
    fn fails_on_repaired() {
        let [(alice, a), (bob, b)] = ["alice", "bob"].map(party);
        let sealed = repaired::seal(&alice, &b, b"", b"", SEED, HONEST).unwrap();
        let (al, icebob) = shifted(&a, &bob);
        assert_eq!(repaired::open(&bob, &a, b"", b"", &sealed).unwrap(), HONEST);
        assert_eq!(repaired::open(&icebob, &al, b"", b"", &sealed), None);
    }
}

/// 6. Anyone, if the sender's randomness repeats: `s₁(t₁ + x_a) = r = s₂(t₂ + x_a)` gives `x_a`.
mod repeated_randomness {
    use super::*;

    fn solve([(t1, s1), (t2, s2)]: [(Scalar, Scalar); 2]) -> Scalar {
        (s2 * t2 - s1 * t1) * invert(&(s1 - s2))
    }

    #[test]
    fn succeeds_on_published() {
        let [(alice, _), (_, b)] = ["alice", "bob"].map(party);
        let seen = [HONEST, FORGED].map(|m| published::seal(&alice, &b, b"", coins(1), m).unwrap());
        let pairs = seen.map(|sealed| (reduce(&sealed.encrypted.t), reduce(&sealed.s)));
        assert_eq!(solve(pairs), alice.x);
    }

    #[test]
    fn fails_on_repaired() {
        let [(alice, _), (_, b), (_, c)] = ["alice", "bob", "carol"].map(party);
        let seal = |to, m| repaired::seal(&alice, to, b"", b"", SEED, m).unwrap();
        let pair = |sealed: Vec<u8>| (reduce(&sealed[..32]), reduce(&sealed[32..64]));
        for other in [seal(&b, FORGED), seal(&c, HONEST)] {
            assert_ne!(solve([seal(&b, HONEST), other].map(pair)), alice.x);
        }
    }
}
