//! MuDH, pqMuDH and the root step: their vectors, and why the weights are hashed.

use crate::support::{array, bytes, read, seeded};
use curve25519_dalek::constants::EIGHT_TORSION;
use serde_json::Value;
use skye_specs::curve25519::{BadKey, lift, public_key, scalar, xeddsa_sign, xeddsa_verify};
use skye_specs::mudh::*;
use skye_specs::primitives::curve25519::{Scalar, encode_point, mul_base, to_u};
use skye_specs::session::root_step;
use std::array::from_fn;

fn answer(line: &Value) -> Option<Vec<u8>> {
    let key = |name: &str| array::<32>(&line[name]);
    let present = |name: &str| Some(&line[name]).filter(|value| !value.is_null());
    let op = line["op"].as_str().unwrap();
    if op == "root_step" {
        let (rk, ck_0, id) = root_step(key("rk"), key("secret"), key("public"))?;
        return Some([&rk[..], &ck_0, &id].concat());
    }
    let (post_quantum, info) = (op.starts_with("pq"), bytes(&line["info"]));
    let opk_b = present("opk_b").map(array);
    if op.ends_with("_initiate") {
        check_protocol(post_quantum, present("pq_b").is_some()).ok()?;
        let kem = present("pq_b").map(|pq_b| encapsulate(array(pq_b), key("m")));
        let (kem, ct) = kem.transpose().ok()?.unzip();
        let out = initiate(
            key("ik_a"),
            key("ek_a"),
            key("ik_b"),
            key("spk_b"),
            opk_b,
            kem,
            &info,
        );
        Some(
            out.ok()?
                .key
                .into_iter()
                .chain(ct.into_iter().flatten())
                .collect(),
        )
    } else {
        check_protocol(post_quantum, present("ct").is_some()).ok()?;
        let kem = present("ct").map(|ct| decapsulate(array(&line["pq_b"]), array(ct)));
        let out = respond(
            key("ik_b"),
            key("spk_b"),
            opk_b,
            key("ik_a"),
            key("ek_a"),
            kem,
            &info,
        );
        Some(out.ok()?.key.to_vec())
    }
}

#[test]
fn every_line_gives_its_output_or_is_refused() {
    for (file, count) in [("mudh", 16), ("pqmudh", 11), ("session", 15)] {
        let text = read(&format!("vectors/{file}.jsonl"));
        assert_eq!(text.lines().count(), count);
        for line in text.lines() {
            let line: Value = serde_json::from_str(line).unwrap();
            let expected = (line["error"] != true).then(|| bytes(&line["output"]));
            assert_eq!(answer(&line), expected, "{line}");
        }
    }
}

#[test]
fn a_scalar_is_the_logarithm_of_its_lifted_key() {
    for case in 0..16 {
        let secret = seeded("secret", case);
        assert_eq!(lift(public_key(secret)), Ok(mul_base(&scalar(secret))));
    }
}

#[test]
fn keys_around_the_prime_are_refused() {
    let near_prime = |low| lift(from_fn(|i| [low, 0xff, 0x7f][i.min(1) + i / 31]));
    assert_eq!(near_prime(0xec), Err(BadKey::Twist));
    assert_eq!(near_prime(0xed), Err(BadKey::NonCanonical));
    assert_eq!(lift([0; 32]), Err(BadKey::SmallOrder));
}

#[test]
fn xeddsa_is_ed25519_under_the_lifted_key() {
    use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
    let mut even = 0;
    for case in 0..8 {
        let (secret, message) = (seeded("secret", case), seeded::<20>("message", case));
        let point = lift(public_key(secret)).unwrap();
        let ours = xeddsa_sign(secret, &message, [case as u8; 64]);
        let key = VerifyingKey::from_bytes(&encode_point(&point)).unwrap();
        key.verify_strict(&message, &ours.into()).unwrap();
        assert!(xeddsa_verify(point, &message, ours) && !xeddsa_verify(point, b"other", ours));

        let signer = SigningKey::from_bytes(&secret);
        let point = lift(signer.verifying_key().to_montgomery().0).unwrap();
        let same_sign = encode_point(&point) == signer.verifying_key().to_bytes();
        assert_eq!(
            xeddsa_verify(point, &message, signer.sign(&message).to_bytes()),
            same_sign
        );
        even += usize::from(same_sign);
    }
    assert!(even > 0);
}

#[test]
fn the_confirmation_tag_must_be_the_agreed_one() {
    let [ik_a, ek_a, ik_b, spk_b] = from_fn(|case| seeded("secret", case));
    let sent = |info| {
        initiate(
            ik_a,
            ek_a,
            public_key(ik_b),
            public_key(spk_b),
            None,
            None,
            info,
        )
        .unwrap()
    };
    let own = respond(
        ik_b,
        spk_b,
        None,
        public_key(ik_a),
        public_key(ek_a),
        None,
        b"a",
    )
    .unwrap();
    assert_eq!(confirm(own, sent(b"a").confirmation), Ok(own.key));
    assert_eq!(
        confirm(own, sent(b"b").confirmation),
        Err(Refusal::Confirmation)
    );
}

/// The key server hands out OPK_B = −(IK_B + SPK_B), which is unsigned, and learns IK_A's secret.
/// The pairs (EK_A, IK_B) and (EK_A, SPK_B) are honest and unrevealed, so Z ought to stay secret.
#[test]
fn with_unhashed_weights_a_chosen_one_time_prekey_cancels_the_ephemeral_key() {
    let ones = [Scalar::ONE; 4];
    let mut odd = 0;
    for case in 0..8 {
        let [ik_a, ek_a, guess] = ["ik_a", "ek_a", "guess"].map(|name| seeded(name, case));
        let [ik_b, spk_b] = ["ik_b", "spk_b"].map(|name| public_key(seeded(name, case)));
        let mut point = -(lift(ik_b).unwrap() + lift(spk_b).unwrap());
        if encode_point(&point)[31] >= 0x80 {
            // Adding (0, −1) negates x, and the factor 8 removes it again.
            point += EIGHT_TORSION[4];
            odd += 1;
        }
        let opk_b = to_u(&point);
        let pairs = |ek| [(ik_a, spk_b), (ek, ik_b), (ek, spk_b), (ek, opk_b)];
        let z = |a, ek| weighted_sum(a, &pairs(ek)).unwrap();

        assert_eq!(z(ones, ek_a), weighted_sum(ones, &[(ik_a, spk_b)]).unwrap());
        assert_eq!(
            weighted_sum(ones, &pairs(ek_a)[1..]),
            Err(Refusal::NeutralSum)
        );

        let a = weights(&transcript(
            [public_key(ik_a), ik_b, public_key(ek_a), spk_b],
            Some(opk_b),
        ));
        assert_ne!(z(a, ek_a), weighted_sum(a, &[(ik_a, spk_b)]).unwrap());
        assert_ne!(z(a, ek_a), z(a, guess));
    }
    assert!((1..8).contains(&odd), "both signs are met");
}
