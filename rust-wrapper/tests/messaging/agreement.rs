//! On seeded random inputs, the crate agrees with MuDH's sum taken term by term, and with the
//! specification on FExp's definition.

use crate::support::backends::on_every_backend;
use crate::{INFO, MODES, array, terms};
use fastrand::Rng;
use skye_crypto::mudh::hazmat::{self, KemKeyPair, KeyPair};
use skye_crypto::mudh::{Identity, Protocol, Responder};
use skye_crypto::session::{Session, SessionId};
use skye_specs::expansion::Definition;
use skye_specs::primitives::curve25519::x25519_base;
use skye_specs::primitives::hash::sha256;
use skye_specs::{mudh as spec, session};

/// Enough cases for the keys' signs to fall in most ways.
const TERMS: &session::Terms = &session::Terms {
    info: INFO,
    limits: session::Limits { gap: 10, keys: 10 },
};

#[test]
fn both_roles_agree_with_the_sum_term_by_term() {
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

        let (s, p) = (secrets, secrets.each_ref().map(x25519_base));
        let kem = sent.map(|(_, ct)| spec::decapsulate(&spec::kem_key_pair(&seed), &ct));
        let count = 3 + usize::from(one_time);
        let keys = &[p[0], p[2], p[1], p[3], p[4]][..=count];
        let pairs = [(0, 3), (1, 2), (1, 3), (1, 4)];
        let views = [
            pairs.map(|(a, b)| (s[a], p[b])),
            pairs.map(|(a, b)| (s[b], p[a])),
        ];
        for pairs in views {
            let expected = terms::agreement(keys, &pairs[..count], kem.as_ref(), info);
            for (key, confirmation) in ours.iter().map(|found| found.as_ref().unwrap()) {
                assert_eq!(*key.as_bytes(), expected.key.0);
                assert_eq!(*confirmation, expected.confirmation);
            }
        }
    }
}

#[test]
fn a_whole_conversation_is_that_on_the_definition_of_fexp() {
    on_every_backend(check_conversations);
}

fn check_conversations(rng: &mut Rng) {
    for (protocol, one_time) in MODES.repeat(4) {
        let [ik_a, ik_b, opk_b, responder_seed, seed] = &[(); 5].map(|()| array(rng));
        let mut responder =
            Responder::from_seed(&Identity::from_seed(ik_b), protocol, responder_seed);
        let mut bob = spec::new_responder(spec::key_pair(ik_b), protocol, responder_seed);
        let (mut bundle, mut prekeys) = (
            responder.bundle(),
            spec::bundle_of(&bob.identity, &bob.current),
        );
        if one_time {
            bundle = bundle.with_one_time_prekey(responder.add_one_time_prekey_from_seed(opk_b));
            prekeys.one_time = Some(spec::add_one_time_prekey(&mut bob, opk_b));
        }
        let alice = Identity::from_seed(ik_a);
        let mut speaker = (
            Session::initiate_from_seed(&alice, &bundle, protocol, INFO, seed).unwrap(),
            session::initiate(
                &spec::key_pair(ik_a),
                &prekeys,
                protocol,
                session::Version::One,
                TERMS,
                seed,
            )
            .unwrap(),
        );
        let (id, mut listener) = (speaker.0.id(), None::<(Session, _)>);
        for turn in 0..6 {
            let secret = &array(rng);
            for _ in 0..rng.u64(1..5) {
                let text = array::<300>(rng);
                let text = &text[..rng.usize(..=300)];
                let message = speaker.0.encrypt_from_seed(text, secret).unwrap();
                let expected =
                    session::encrypt::<Definition>(&mut speaker.1, text, b"", Some(secret));
                assert_eq!(message, expected.unwrap());
                assert_eq!(
                    SessionId::opened_by(&message),
                    Ok((turn == 0).then_some(id))
                );

                let parsed = &session::parse_message(&message).unwrap();
                if let Some((session, ratchet)) = &mut listener {
                    assert_eq!(session.decrypt(&message).unwrap(), text);
                    assert_eq!(
                        session::decrypt::<Definition>(ratchet, parsed, b"").unwrap(),
                        text
                    );
                } else {
                    assert_eq!(*id.as_bytes(), sha256(&[parsed.header.handshake.unwrap()]));
                    let (session, opened) =
                        Session::accept(&mut responder, &message, INFO).unwrap();
                    assert_eq!((session.id(), &opened[..]), (id, text));
                    let (ratchet, _) =
                        session::accept::<Definition>(&mut bob, parsed, b"", TERMS).unwrap();
                    listener = Some((session, ratchet));
                }
            }
            std::mem::swap(&mut speaker, listener.as_mut().unwrap());
        }
    }
}
