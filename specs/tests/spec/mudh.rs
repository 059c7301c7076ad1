//! MuDH, pqMuDH and the root step: their vectors, and why the weights are hashed.

use crate::support::{array, bytes, read, seeded};
use crate::terms::{logarithm, sum, weights};
use curve25519_dalek::constants::{ED25519_BASEPOINT_POINT, EIGHT_TORSION};
use serde_json::Value;
use skye_specs::mudh::*;
use skye_specs::primitives::bytes::or_empty;
use skye_specs::primitives::curve25519::{Scalar, clear_cofactor, encode_point, from_u};
use skye_specs::primitives::curve25519::{mul_base, neutral, to_u, x25519, x25519_base};
use skye_specs::session::root_step;
use std::array::from_fn;

fn answer(line: &Value) -> Option<Vec<u8>> {
    let key = |name: &str| array::<32>(&line[name]);
    let (pair, public) = (|name| key_pair(&key(name)), |name| public_key(&key(name)));
    let present = |name: &str| Some(&line[name]).filter(|value| !value.is_null());
    let op = line["op"].as_str().unwrap();
    if op == "root_step" {
        let (rk, chain) = root_step(&key("rk"), &key("secret"), &key("public")).ok()?;
        return Some([rk.0, chain.state.0].concat());
    }
    let protocol = [Protocol::Mudh, Protocol::PqMudh][usize::from(op.starts_with("pq"))];
    let info = &bytes(&line["info"]);
    if op.ends_with("_initiate") {
        check_protocol(protocol, present("pq_b").is_some()).ok()?;
        let kem = present("pq_b").map(|pq_b| encapsulate(&array(pq_b), &key("m")));
        let (kem, ct) = kem.transpose().ok()?.unzip();
        let (ik_a, ek_a) = (&pair("ik_a"), &pair("ek_a"));
        let (ik_b, spk_b) = (&public("ik_b").ok()?, &public("spk_b").ok()?);
        let opk_b = present("opk_b").map(|_| public("opk_b")).transpose().ok()?;
        let out = initiator_agreement(ik_a, ek_a, ik_b, spk_b, opk_b.as_ref(), kem.as_ref(), info);
        Some([&out.ok()?.key.0[..], or_empty(ct.as_deref())].concat())
    } else {
        check_protocol(protocol, present("ct").is_some()).ok()?;
        let kem =
            present("ct").map(|ct| decapsulate(&kem_key_pair(&array(&line["pq_b"])), &array(ct)));
        let (ik_a, ek_a) = (&public("ik_a").ok()?, &public("ek_a").ok()?);
        let (ik_b, spk_b) = (&pair("ik_b"), &pair("spk_b"));
        let opk_b = present("opk_b").map(|_| pair("opk_b"));
        let out = responder_agreement(ik_b, spk_b, opk_b.as_ref(), ik_a, ek_a, kem.as_ref(), info);
        Some(out.ok()?.key.0.to_vec())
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
        let (pair, u) = (
            key_pair(&secret),
            x25519(&secret, &from_fn(|i| 9 * u8::from(i == 0))).0,
        );
        assert_eq!((pair.public.bytes, scalar(&pair)), (u, logarithm(secret)));
        assert_eq!(pair.public.point, mul_base(&scalar(&pair)));
        assert_eq!(pair.public.point, public_key(&u).unwrap().point);
    }
}

#[test]
fn keys_around_the_prime_are_refused() {
    let near_prime = |low| public_key(&from_fn(|i| [low, 0xff, 0x7f][i.min(1) + i / 31])).err();
    assert_eq!(near_prime(0xec), Some(Error::TwistKey));
    assert_eq!(near_prime(0xed), Some(Error::NonCanonicalKey));
}

#[test]
fn every_key_of_small_order_is_refused() {
    for point in EIGHT_TORSION {
        let key = public_key(&point.to_montgomery().0);
        assert_eq!(key.err(), Some(Error::SmallOrderKey));
    }
}

/// No keys are known that lead here, since the weights are hashed.
#[test]
fn a_sum_of_small_order_is_refused() {
    let refusal = |sum| derive(&sum, &[9; 160], true, None, b"").err();
    for sum in EIGHT_TORSION {
        assert_eq!(refusal(sum), Some(Error::NeutralSum));
        assert_eq!(refusal(sum + ED25519_BASEPOINT_POINT), None);
    }
}

#[test]
fn xeddsa_is_ed25519_under_the_lifted_key() {
    use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
    let mut even = 0;
    for case in 0..8 {
        let (secret, message) = (seeded("secret", case), seeded::<20>("message", case));
        let pair = key_pair(&secret);
        let ours = sign(&pair, &message, &[case as u8; 64]);
        let point = from_u(&x25519_base(&secret)).unwrap();
        let key = VerifyingKey::from_bytes(&encode_point(&point)).unwrap();
        key.verify_strict(&message, &ours.into()).unwrap();
        assert_eq!(verify(&pair.public, &message, &ours), Ok(()));
        assert_eq!(
            verify(&pair.public, b"other", &ours),
            Err(Error::BadSignature)
        );

        let signer = SigningKey::from_bytes(&secret);
        let lifted = public_key(&signer.verifying_key().to_montgomery().0).unwrap();
        let same_sign = encode_point(&lifted.point) == signer.verifying_key().to_bytes();
        let theirs = signer.sign(&message).to_bytes();
        assert_eq!(verify(&lifted, &message, &theirs).is_ok(), same_sign);
        even += usize::from(same_sign);
    }
    assert!(even > 0);
}

#[test]
fn the_confirmation_tag_must_be_the_agreed_one() {
    let [ik_a, ik_b] = from_fn(|case| key_pair(&seeded("secret", case)));
    let bob = new_responder(ik_b, Protocol::Mudh, &seeded("responder", 0));
    let bundle = bundle_of(&bob.identity, &bob.current);
    let (key, first) = initiate(&ik_a, &bundle, Protocol::Mudh, b"a", &[1; 32]).unwrap();
    let confirmed = |info| confirm(&bob, &first, info).map(|(key, _)| key.0);
    assert_eq!(confirmed(b"a"), Ok(key.0));
    assert_eq!(confirmed(b"b"), Err(Error::BadConfirmation));
}

/// The key server hands out OPK_B = −(IK_B + SPK_B), which is unsigned, and learns IK_A's secret.
/// The pairs (EK_A, IK_B) and (EK_A, SPK_B) are honest and unrevealed, so Z ought to stay secret.
#[test]
fn with_unhashed_weights_a_chosen_one_time_prekey_cancels_the_ephemeral_key() {
    let ones = [Scalar::ONE; 4];
    let mut odd = 0;
    for case in 0..8 {
        let [ik_a, ek_a, guess] = ["ik_a", "ek_a", "guess"].map(|name| seeded(name, case));
        let [ik_b, spk_b] = ["ik_b", "spk_b"].map(|name| x25519_base(&seeded(name, case)));
        let mut point = -(from_u(&ik_b).unwrap() + from_u(&spk_b).unwrap());
        if encode_point(&point)[31] >= 0x80 {
            // Adding (0, −1) negates x, and the factor 8 removes it again.
            point += EIGHT_TORSION[4];
            odd += 1;
        }
        let opk_b = to_u(&point);
        let pairs = |ek| [(ik_a, spk_b), (ek, ik_b), (ek, spk_b), (ek, opk_b)];
        let z = |a, pairs: &[_]| clear_cofactor(&sum(a, pairs));

        assert_eq!(z(ones, &pairs(ek_a)), z(ones, &[(ik_a, spk_b)]));
        assert_eq!(z(ones, &pairs(ek_a)[1..]), neutral());

        let t = &[x25519_base(&ik_a), ik_b, x25519_base(&ek_a), spk_b, opk_b].concat();
        let [ik_b, spk, opk] = &[ik_b, spk_b, opk_b].map(|u| public_key(&u).unwrap());
        let shipped = |ek| {
            let sum = initiator_sum(t, &key_pair(&ik_a), &key_pair(&ek), ik_b, spk, Some(opk));
            clear_cofactor(&sum)
        };
        assert_eq!(shipped(ek_a), z(weights(t), &pairs(ek_a)));
        assert_ne!(shipped(ek_a), z(weights(t), &[(ik_a, spk_b)]));
        assert_ne!(shipped(ek_a), shipped(guess));
    }
    assert!((1..8).contains(&odd), "both signs are met");
}
