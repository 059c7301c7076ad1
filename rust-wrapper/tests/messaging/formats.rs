//! Wire and stored forms. Each file in `fixtures/` was written by its version, and must go on opening.

use crate::support::stored::version_1;
use crate::{INFO, Parties, SAVED_THEIRS, fresh, replaced, send};
use fastrand::Rng;
use serde_json::{Value, json};
use skye_crypto::mudh::{
    self, Bundle, FirstMessage, FormatError, Identity, Protocol, Responder, StorageKey,
};
use skye_crypto::session::{self, Config, Record, Session, SessionId, Version};

const PROTOCOLS: [(&str, Protocol); 2] = [("mudh", Protocol::Mudh), ("pqmudh", Protocol::PqMudh)];

fn fixtures() -> Value {
    serde_json::from_str(include_str!("fixtures/v1.json")).unwrap()
}

fn fixture(protocol: &str, name: &str) -> Vec<u8> {
    hex::decode(fixtures()[protocol][name].as_str().unwrap()).unwrap()
}

/// One of everything, from a conversation with a rotated prekey and a late message.
fn written(protocol: Protocol) -> Value {
    let rng = &mut Rng::with_seed(1);
    let mut parties = Parties::new((protocol, true), rng);
    parties.bob.rotate_from_seed(&[1; 32]);
    let (responder, (key, first)) = (parties.bob.save(), parties.handshake(rng));
    let mut alice = parties.session(rng);
    let [late, opening] = [&b"late"[..], b"opening"].map(|text| send(&mut alice, text, rng));
    let (mut bob, _) = Session::accept(&mut parties.bob, &opening, INFO).unwrap();
    let reply = send(&mut bob, b"reply", rng);
    json!({
        "identity": hex::encode(version_1(&parties.alice.save())),
        "responder": hex::encode(version_1(&responder)),
        "bundle": hex::encode(parties.bundle.to_bytes()),
        "first_message": hex::encode(first.to_bytes()),
        "key": hex::encode(key.as_bytes()),
        "late": hex::encode(late),
        "reply": hex::encode(reply),
        "unanswered_session": hex::encode(version_1(&alice.save())),
        "session": hex::encode(version_1(&bob.save())),
    })
}

#[test]
fn version_1_is_still_what_its_calls_send() {
    let now = Value::from_iter(PROTOCOLS.map(|(name, protocol)| (name, written(protocol))));
    assert!(
        now == fixtures(),
        "the same conversation now gives\n{now:#}"
    );
}

#[test]
fn version_1_still_opens() {
    for (name, _) in PROTOCOLS {
        let get = |item| fixture(name, item);
        let identity = Identity::restore(&get("identity")).unwrap();
        let bundle = Bundle::from_bytes(&get("bundle")).unwrap();
        let first = FirstMessage::from_bytes(&get("first_message")).unwrap();
        let responder = || Responder::restore(&get("responder")).unwrap();
        assert_eq!(first.identity(), identity.public_key());
        assert_eq!(bundle.identity(), responder().identity().public_key());
        assert_eq!(
            responder().respond(&first, INFO).unwrap().as_bytes()[..],
            get("key")
        );
        assert_eq!(
            Session::accept(&mut responder(), &get("late"), INFO)
                .unwrap()
                .1,
            b"late"
        );

        let mut alice = Session::restore(&get("unanswered_session")).unwrap();
        let mut bob = Session::restore(&get("session")).unwrap();
        let rng = &mut Rng::with_seed(2);
        assert_eq!(bob.decrypt(&get("late")).unwrap(), b"late");
        assert_eq!(
            bob.decrypt(&send(&mut alice, b"same turn", rng)).unwrap(),
            b"same turn"
        );
        assert_eq!(alice.decrypt(&get("reply")).unwrap(), b"reply");
        assert_eq!(
            bob.decrypt(&send(&mut alice, b"new turn", rng)).unwrap(),
            b"new turn"
        );
    }
}

/// One of each kind of version 2: a record with a late message due, and an upgraded session.
fn written_2() -> Value {
    let rng = &mut Rng::with_seed(3);
    let mut parties = Parties::new((Protocol::Mudh, true), rng);
    let (responder, mut alice) = (parties.bob.save(), parties.session_in(Version::V2, rng));
    let [late, opening] = [&b"late"[..], b"opening"].map(|text| send(&mut alice, text, rng));
    let mut bob = Record::new(parties.alice.public_key());
    bob.decrypt(&mut parties.bob, &opening, b"", &Config::new(INFO))
        .unwrap();
    let reply = bob.encrypt(b"reply", b"", &mut fresh(rng)).unwrap();
    let encrypted = StorageKey::from_bytes(&[1; 32]).encrypt(b"bob", &bob.save(), &mut fresh(rng));
    let upgraded = |name| {
        let mut session = Session::restore(&fixture("mudh", name)).unwrap();
        session.upgrade();
        hex::encode(session.encrypt_from_seed(b"up", &[2; 32]).unwrap())
    };
    json!({
        "identity": hex::encode(parties.alice.save()),
        "responder": hex::encode(responder),
        "late": hex::encode(late),
        "reply": hex::encode(reply),
        "session": hex::encode(alice.save()),
        "exported": hex::encode(alice.export_key(b"label").unwrap().as_bytes()),
        "signature": hex::encode(parties.alice.sign(b"context", b"text", &mut fresh(rng)).unwrap()),
        "encrypted_record": hex::encode(encrypted.unwrap()),
        "upgraded_opening": upgraded("unanswered_session"),
        "upgraded_reply": upgraded("session"),
    })
}

#[test]
fn version_2_is_what_is_written_and_opens() {
    let stored: Value = serde_json::from_str(include_str!("fixtures/v2.json")).unwrap();
    let now = written_2();
    assert!(now == stored, "the same conversation now gives\n{now:#}");

    let get = |name| hex::decode(stored[name].as_str().unwrap()).unwrap();
    let identity = Identity::restore(&get("identity")).unwrap();
    let signature = get("signature").try_into().unwrap();
    identity
        .public_key()
        .verify(b"context", b"text", &signature)
        .unwrap();
    let mut responder = Responder::restore(&get("responder")).unwrap();
    let record = StorageKey::from_bytes(&[1; 32]).decrypt(b"bob", &get("encrypted_record"));
    let mut record = Record::restore(&record.unwrap()).unwrap();
    let late = record.decrypt(&mut responder, &get("late"), b"", &Config::new(INFO));
    assert_eq!(late.unwrap().plaintext.unwrap(), b"late");
    let (bob, _) = Session::accept(&mut responder, &get("late"), INFO).unwrap();
    assert_eq!(
        bob.export_key(b"label").unwrap().as_bytes()[..],
        get("exported")
    );
    for (saved, message, text) in [
        (get("session"), "reply", "reply"),
        (fixture("mudh", "session"), "upgraded_opening", "up"),
        (
            fixture("mudh", "unanswered_session"),
            "upgraded_reply",
            "up",
        ),
    ] {
        let opened = Session::restore(&saved).unwrap().decrypt(&get(message));
        assert_eq!(opened.unwrap(), text.as_bytes());
    }
}

type Parser = fn(&[u8]) -> Result<(), session::Error>;

const PARSERS: [(&str, Parser); 6] = [
    ("identity", |bytes| Ok(Identity::restore(bytes).map(drop)?)),
    (
        "responder",
        |bytes| Ok(Responder::restore(bytes).map(drop)?),
    ),
    ("bundle", |bytes| Ok(Bundle::from_bytes(bytes).map(drop)?)),
    ("first_message", |bytes| {
        Ok(FirstMessage::from_bytes(bytes).map(drop)?)
    }),
    ("unanswered_session", |bytes| {
        Session::restore(bytes).map(drop)
    }),
    ("session", |bytes| Session::restore(bytes).map(drop)),
];

#[test]
fn a_cut_extended_newer_or_foreign_encoding_names_its_fault() {
    let fault = |cause| Err(session::Error::Format(cause));
    for (protocol, _) in PROTOCOLS {
        for (name, parse) in PARSERS {
            let bytes = fixture(protocol, name);
            for len in 0..bytes.len() {
                assert_eq!(
                    parse(&bytes[..len]),
                    fault(FormatError::Truncated),
                    "{name}, {len}"
                );
            }
            assert_eq!(
                parse(&[&bytes, &[0][..]].concat()),
                fault(FormatError::TrailingBytes)
            );
            assert_eq!(
                parse(&replaced(&bytes, 0, &[3])),
                fault(FormatError::UnknownVersion(3))
            );
            assert_eq!(
                parse(&fixture(protocol, "reply")),
                fault(FormatError::WrongKind)
            );
            assert_eq!(
                SessionId::opened_by(&bytes).map(drop),
                fault(FormatError::WrongKind)
            );
        }
        for name in ["late", "reply"] {
            let (bytes, parse) = (fixture(protocol, name), |bytes: &[u8]| {
                SessionId::opened_by(bytes).map(drop)
            });
            for len in 0..bytes.len() - name.len() {
                assert_eq!(
                    parse(&bytes[..len]),
                    fault(FormatError::Truncated),
                    "{name}, {len}"
                );
            }
            assert_eq!(
                parse(&replaced(&bytes, 0, &[3])),
                fault(FormatError::UnknownVersion(3))
            );
        }
    }
}

#[test]
fn flags_and_counts_out_of_range_are_refused() {
    let refusal = |name, at, with: &[u8]| {
        let (_, parse) = PARSERS.iter().find(|parser| parser.0 == name).unwrap();
        parse(&replaced(&fixture("mudh", name), at, with)).unwrap_err()
    };
    let invalid = session::Error::Format(FormatError::InvalidField);
    assert_eq!(refusal("bundle", 2, &[4]), invalid);
    assert_eq!(refusal("first_message", 2, &[5]), invalid);
    assert_eq!(refusal("responder", 2, &[2]), invalid);
    assert_eq!(refusal("session", SAVED_THEIRS + 40, &[2]), invalid);
    assert_eq!(refusal("session", 252, &1_001u64.to_be_bytes()), invalid);
    for count in [35, 43] {
        assert_eq!(
            refusal("responder", count, &[0xff; 8]),
            FormatError::Truncated.into()
        );
    }
    assert_eq!(
        refusal("responder", 60, &[0; 8]),
        mudh::Error::BadSignature.into()
    );
}
