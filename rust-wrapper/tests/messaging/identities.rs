//! Signatures, safety numbers, and what a first message claims.

use crate::{MODES, Parties, flipped, fresh, send};
use fastrand::Rng;
use skye_crypto::mudh::{Error, Identity, Protocol, SafetyNumber};
use skye_crypto::session::{SessionId, Version, handshake_in};

#[test]
fn a_signature_holds_for_one_key_context_and_message() {
    let rng = &mut Rng::with_seed(1);
    let [signer, other] = [1, 2].map(|n| Identity::from_seed(&[n; 32]));
    let signature = signer.sign(b"ab", b"c", &mut fresh(rng)).unwrap();
    let (key, bad) = (signer.public_key(), Err(Error::BadSignature));
    assert_eq!(key.verify(b"ab", b"c", &signature), Ok(()));
    assert_eq!(key.verify(b"a", b"bc", &signature), bad);
    assert_eq!(other.public_key().verify(b"ab", b"c", &signature), bad);
    for at in 0..64 {
        let altered = flipped(&signature, at).try_into().unwrap();
        assert_eq!(key.verify(b"ab", b"c", &altered), bad);
    }
}

#[test]
fn a_prekeys_signature_is_no_messages() {
    let parties = Parties::new((Protocol::Mudh, false), &mut Rng::with_seed(2));
    let (bundle, bytes) = (&parties.bundle, parties.bundle.to_bytes());
    let (prekey, signature) = (
        bundle.signed_prekey().as_bytes(),
        bytes.last_chunk().unwrap(),
    );
    let verdict = bundle
        .identity()
        .verify(b"skye-crypto spk v1", prekey, signature);
    assert_eq!(verdict, Err(Error::BadSignature));
}

#[test]
fn a_safety_number_depends_on_both_keys_and_names_but_not_on_their_order() {
    let [a, b, c] = [1, 2, 3].map(|n| *Identity::from_seed(&[n; 32]).public_key());
    let number = SafetyNumber::new((&a, b"alice"), (&b, b"bob"));
    assert_eq!(number, SafetyNumber::new((&b, b"bob"), (&a, b"alice")));
    assert_ne!(number, SafetyNumber::new((&a, b"alice"), (&c, b"bob")));
    assert_ne!(number, SafetyNumber::new((&a, b"bob"), (&b, b"alice")));
}

#[test]
fn a_first_message_names_its_sender_prekeys_and_session() {
    let rng = &mut Rng::with_seed(3);
    for mode in MODES {
        let parties = Parties::new(mode, rng);
        let mut alice = parties.session_in(Version::V2, rng);
        let message = send(&mut alice, b"", rng);
        let (first, bundle) = (handshake_in(&message).unwrap().unwrap(), &parties.bundle);
        assert_eq!(first.identity(), parties.alice.public_key());
        assert_eq!(first.signed_prekey(), bundle.signed_prekey().as_bytes());
        assert_eq!(
            first.one_time_prekey(),
            bundle.one_time_prekey().map(|key| key.as_bytes())
        );
        let id = SessionId::from_bytes(alice.id().as_bytes());
        assert_eq!(SessionId::opened_by(&message), Ok(Some(id)));
    }
    let (mut alice, _) = crate::established(rng);
    assert_eq!(handshake_in(&send(&mut alice, b"", rng)), Ok(None));
}
