//! Wire and stored forms. `fixtures/v1.json` was written by version 1, and must go on opening.

use crate::{INFO, Parties, SAVED_THEIRS, replaced, send};
use fastrand::Rng;
use serde_json::{Value, json};
use skye_crypto::mudh::{self, Bundle, FirstMessage, FormatError, Identity, Protocol, Responder};
use skye_crypto::session::{self, MAX_SKIPPED_KEYS, Session, SessionId};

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
        "identity": hex::encode(parties.alice.save()),
        "responder": hex::encode(responder),
        "bundle": hex::encode(parties.bundle.to_bytes()),
        "first_message": hex::encode(first.to_bytes()),
        "key": hex::encode(key.as_bytes()),
        "late": hex::encode(late),
        "reply": hex::encode(reply),
        "unanswered_session": hex::encode(alice.save()),
        "session": hex::encode(bob.save()),
    })
}

#[test]
fn version_1_is_what_is_written() {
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
                parse(&replaced(&bytes, 0, &[2])),
                fault(FormatError::UnknownVersion(2))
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
                parse(&replaced(&bytes, 0, &[2])),
                fault(FormatError::UnknownVersion(2))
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
    assert_eq!(
        refusal("session", 252, &(MAX_SKIPPED_KEYS as u64 + 1).to_be_bytes()),
        invalid
    );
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
