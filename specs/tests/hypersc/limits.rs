//! What the repaired scheme does not give, as its documentation warns.

use crate::{SEED, party, repaired};
use skye_specs::hypersc::ONE;
use skye_specs::primitives::nist_p256::{P, encode_point, invert, reduce};

/// `Z = s·(t·Y_b + x_a·Y_b)`, and `x_a·Y_b = x_b·Y_a`.
#[test]
fn one_leaked_z_opens_the_reply_too() {
    let [(alice, a), (bob, b)] = ["alice", "bob"].map(party);
    let header = |sealed: &[u8]| (reduce(&sealed[..32]), reduce(&sealed[32..64]));
    let sent = repaired::seal(&alice, &b, b"", b"", SEED, b"question").unwrap();
    let reply = repaired::seal(&bob, &a, b"", b"", [8; 32], b"answer").unwrap();
    let (t, s) = header(&sent);
    let leaked = (P * t + a.y) * (s * bob.x);

    let shared = leaked * invert(&s) + b.y * -t;
    let (t, s) = header(&reply);
    let ctx = repaired::context(ONE, &b, &a, b"", b"");
    let read = repaired::masked(&encode_point(&((a.y * t + shared) * s)), &ctx, &reply[64..]);
    assert_eq!(read, b"answer");
}
