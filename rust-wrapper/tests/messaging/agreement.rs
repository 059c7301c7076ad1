//! The crate gives the specification's bytes on seeded random inputs.

use crate::support::backends::on_every_backend;
use crate::{INFO, MODES, array, field, stretch};
use fastrand::Rng;
use skye_crypto::mudh::hazmat::{self, KemKeyPair, KeyPair};
use skye_crypto::mudh::{Identity, Protocol, Responder};
use skye_crypto::session::{Session, SessionId};
use skye_specs::curve25519::{public_key, xeddsa_sign};
use skye_specs::primitives::hash::sha256;
use skye_specs::{mudh as spec, session};

/// Enough cases for the keys' signs to fall in most ways.
#[test]
fn both_roles_agree_with_the_specification() {
    let rng = &mut Rng::with_seed(1);
    for (protocol, one_time) in MODES.repeat(32) {
        let secrets: [[u8; 32]; 5] = [(); 5].map(|()| array(rng));
        let [ik_a, ek_a, ik_b, spk_b, opk_b] = secrets.each_ref().map(KeyPair::from_secret);
        let (seed, m, info) = (array(rng), array(rng), array::<200>(rng));
        let info = &info[..rng.usize(..=200)];
        let pq_b = (protocol == Protocol::PqMudh).then(|| KemKeyPair::from_seed(&seed));
        let sent = pq_b
            .as_ref()
            .map(|pair| hazmat::encapsulate(pair.public_key(), &m).unwrap());
        let received = pq_b
            .zip(sent.as_ref())
            .map(|(pair, (_, ct))| pair.decapsulate(ct));
        let opk_b = one_time.then_some(&opk_b);
        let ours = [
            hazmat::initiate(
                &ik_a,
                &ek_a,
                ik_b.public_key(),
                spk_b.public_key(),
                opk_b.map(KeyPair::public_key),
                sent.as_ref().map(|(secret, _)| secret),
                info,
            ),
            hazmat::respond(
                &ik_b,
                &spk_b,
                opk_b,
                ik_a.public_key(),
                ek_a.public_key(),
                received.as_ref(),
                info,
            ),
        ];

        let (s, p) = (secrets, secrets.map(public_key));
        let kems = sent.map(|(_, ct)| {
            let (kem, expected) = spec::encapsulate(spec::kem_public_key(seed), m).unwrap();
            assert_eq!(ct, expected);
            (kem, spec::decapsulate(seed, ct))
        });
        let (kem_a, kem_b) = kems.unzip();
        let expected = spec::initiate(
            s[0],
            s[1],
            p[2],
            p[3],
            one_time.then_some(p[4]),
            kem_a,
            info,
        );
        assert_eq!(
            spec::respond(
                s[2],
                s[3],
                one_time.then_some(s[4]),
                p[0],
                p[1],
                kem_b,
                info
            ),
            expected
        );
        for (key, confirmation) in ours.map(Result::unwrap) {
            assert_eq!(
                Ok(spec::Agreement {
                    key: *key.as_bytes(),
                    confirmation
                }),
                expected
            );
        }
    }
}

/// A bundle, a first message and the shared key, by the specification and the documented layouts.
pub fn specified_handshake(
    (protocol, one_time): (Protocol, bool),
    [ik_a, ik_b, opk_b, responder_seed, initiator_seed]: [[u8; 32]; 5],
) -> (Vec<u8>, Vec<u8>, [u8; 32]) {
    let post_quantum = protocol == Protocol::PqMudh;
    let mode = u8::from(one_time) + 2 * u8::from(post_quantum);
    let sign =
        |statement: Vec<u8>, label| xeddsa_sign(ik_b, &statement, stretch(&responder_seed, label));
    let (ek_a, spk) = (
        stretch(&initiator_seed, "ek"),
        public_key(stretch(&responder_seed, "spk")),
    );
    let signature = sign(spec::spk_statement(spk), "skye-crypto spk v1");
    let opk = one_time.then(|| public_key(opk_b));
    let pq = post_quantum.then(|| {
        let key = spec::kem_public_key(stretch(&responder_seed, "pqpk"));
        (key, sign(spec::pqpk_statement(key), "skye-crypto pqpk v1"))
    });
    assert_eq!(
        spec::check_bundle(post_quantum, public_key(ik_b), (spk, signature), pq),
        Ok(())
    );
    let encapsulate = |(key, _)| spec::encapsulate(key, stretch(&initiator_seed, "m")).unwrap();
    let (kem, ct) = pq.map(encapsulate).unzip();
    let agreement = spec::initiate(ik_a, ek_a, public_key(ik_b), spk, opk, kem, INFO).unwrap();

    let mut bundle = [&[1, 3, mode][..], &public_key(ik_b), &spk, &signature].concat();
    bundle.extend(opk.iter().flatten());
    bundle.extend(
        pq.iter()
            .flat_map(|(key, signature)| key.iter().chain(signature)),
    );
    let mut first = [
        &[1, 4, mode][..],
        &public_key(ik_a),
        &public_key(ek_a),
        &spk,
    ]
    .concat();
    first.extend(
        opk.iter()
            .flatten()
            .chain(ct.iter().flatten())
            .chain(&agreement.confirmation),
    );
    (bundle, first, agreement.key)
}

#[test]
fn a_whole_conversation_is_the_specification_byte_for_byte() {
    on_every_backend(check_conversations);
}

fn check_conversations(rng: &mut Rng) {
    for mode @ (protocol, one_time) in MODES.repeat(4) {
        let seeds @ [ik_a, ik_b, opk_b, responder_seed, initiator_seed] =
            [(); 5].map(|()| array(rng));
        let (expected_bundle, first, mut rk) = specified_handshake(mode, seeds);

        let mut responder =
            Responder::from_seed(&Identity::from_seed(&ik_b), protocol, &responder_seed);
        let mut bundle = responder.bundle();
        if one_time {
            bundle = bundle.with_one_time_prekey(responder.add_one_time_prekey_from_seed(&opk_b));
        }
        assert_eq!(bundle.to_bytes(), expected_bundle);
        let alice = Identity::from_seed(&ik_a);
        let mut speaker =
            Session::initiate_from_seed(&alice, &bundle, protocol, INFO, &initiator_seed).unwrap();
        assert_eq!(*speaker.id().as_bytes(), sha256(&[&first]));

        let (mut listener, mut theirs) = (None::<Session>, field(&expected_bundle, 35));
        let mut counts = vec![0, 0];
        for turn in 0..6 {
            let (secret, count) = (array(rng), rng.u64(1..5));
            let (ck_0, id);
            (rk, ck_0, id) = session::root_step(rk, secret, theirs).unwrap();
            theirs = public_key(secret);
            for index in 0..count {
                let text = array::<300>(rng);
                let text = &text[..rng.usize(..=300)];
                let header = session::header(
                    (turn == 0).then(|| first.clone()),
                    theirs,
                    counts[turn],
                    index,
                );
                let message = session::seal(session::message_key(ck_0, id, index), &header, text);
                assert_eq!(speaker.encrypt_from_seed(text, &secret).unwrap(), message);
                assert_eq!(
                    SessionId::opened_by(&message),
                    Ok((turn == 0).then(|| speaker.id()))
                );
                if let Some(listener) = &mut listener {
                    assert_eq!(listener.decrypt(&message).unwrap(), text);
                } else {
                    let (session, opened) =
                        Session::accept(&mut responder, &message, INFO).unwrap();
                    assert_eq!((session.id(), &opened[..]), (speaker.id(), text));
                    listener = Some(session);
                }
            }
            counts.push(count);
            std::mem::swap(&mut speaker, listener.as_mut().unwrap());
        }
    }
}
