//! Stored states of version 2: damage, encryption, and prekeys that are restored without arithmetic.

use crate::support::stored::{resealed, version_1};
use crate::{INFO, Parties, established_in, flipped, fresh, open, replaced, send};
use fastrand::Rng;
use skye_crypto::mudh::hazmat::{self, KeyPair};
use skye_crypto::mudh::{Error, FormatError, Identity, Protocol, Responder, StorageKey};
use skye_crypto::session::{self, Record, Session, Version};

type Parser = fn(&[u8]) -> Result<(), session::Error>;

fn states(rng: &mut Rng) -> [(Vec<u8>, Parser); 4] {
    let parties = Parties::new((Protocol::PqMudh, true), rng);
    let (mut alice, mut bob) = established_in(Version::V2, rng);
    send(&mut alice, b"lost", rng);
    open(&mut bob, &send(&mut alice, b"", rng));
    let (session, mut record) = (bob.save(), Record::new(bob.peer()));
    record.add(bob).unwrap();
    [
        (parties.alice.save().to_vec(), |bytes| {
            Ok(Identity::restore(bytes).map(drop)?)
        }),
        (parties.bob.save().to_vec(), |bytes| {
            Ok(Responder::restore(bytes).map(drop)?)
        }),
        (session.to_vec(), |bytes| Session::restore(bytes).map(drop)),
        (record.save().to_vec(), |bytes| {
            Record::restore(bytes).map(drop)
        }),
    ]
}

#[test]
fn any_flipped_bit_cut_or_addition_is_noticed() {
    let damaged = Err(FormatError::Damaged.into());
    for (saved, parse) in states(&mut Rng::with_seed(1)) {
        assert_eq!(parse(&saved), Ok(()));
        for (at, byte) in saved.iter().enumerate() {
            assert!(parse(&saved[..at]).is_err());
            for bit in 0..8 {
                let result = parse(&replaced(&saved, at, &[byte ^ 1 << bit]));
                assert!(result == damaged || at < 2 && result.is_err(), "{at}");
            }
        }
        assert_eq!(parse(&[&saved[..], b"\n"].concat()), damaged);
        assert!(parse(&replaced(&saved, 0, &[1])).is_err());
        let longer = resealed(&[&saved[..], &[0]].concat());
        assert_eq!(parse(&longer), Err(FormatError::TrailingBytes.into()));
    }
}

#[test]
fn an_all_zero_secret_is_refused_in_both_versions() {
    let saved = Identity::from_seed(&[0; 32]).save();
    for saved in [version_1(&saved), saved.to_vec()] {
        assert_eq!(Identity::restore(&saved).unwrap_err(), Error::ZeroSecret);
    }
}

#[test]
fn an_encrypted_state_opens_only_whole_under_its_key_and_in_its_place() {
    let rng = &mut Rng::with_seed(2);
    let [key, other] = [1, 2].map(|n| StorageKey::from_bytes(&[n; 32]));
    for (saved, parse) in states(rng) {
        let [file, again] =
            [(); 2].map(|()| key.encrypt(b"here", &saved, &mut fresh(rng)).unwrap());
        assert_eq!(file.len(), saved.len() + 50);
        assert_ne!(file[34..50], again[34..50]);
        assert!(*key.decrypt(b"here", &file).unwrap() == saved);
        assert_eq!(parse(&file), Err(FormatError::WrongKind.into()));
        assert_eq!(
            key.decrypt(b"here", &saved).unwrap_err(),
            FormatError::WrongKind.into()
        );
        assert_eq!(
            key.decrypt(b"there", &file).unwrap_err(),
            Error::Undecryptable
        );
        assert_eq!(
            other.decrypt(b"here", &file).unwrap_err(),
            Error::Undecryptable
        );
        for at in 0..file.len() {
            key.decrypt(b"here", &flipped(&file, at)).unwrap_err();
            key.decrypt(b"here", &file[..at]).unwrap_err();
        }
    }
    assert!(!format!("{key:?}").contains('1'));
}

#[test]
fn a_restored_one_time_prekey_serves_wherever_a_public_key_does() {
    let rng = &mut Rng::with_seed(3);
    let mut parties = Parties::new((Protocol::Mudh, false), rng);
    let added: Vec<_> = (1..9)
        .map(|n| parties.bob.add_one_time_prekey_from_seed(&[n; 32]))
        .collect();
    let mut bob = Responder::restore(&parties.bob.save()).unwrap();
    let restored: Vec<_> = bob.one_time_prekeys().copied().collect();
    assert_eq!(restored, added);

    let pair = KeyPair::from_secret(&[9; 32]);
    for (n, (restored, added)) in (1..).zip(restored.iter().zip(&added)) {
        parties.bundle = bob.bundle().with_one_time_prekey(*restored);
        let (key, first) = parties.handshake(rng);
        assert_eq!(
            bob.respond(&first, INFO).unwrap().as_bytes(),
            key.as_bytes()
        );

        let tags = |key| {
            let initiated = hazmat::initiate(&pair, &pair, key, key, Some(key), None, b"");
            let responded = hazmat::respond(&pair, &pair, None, key, key, None, b"");
            (initiated.unwrap().1, responded.unwrap().1)
        };
        assert_eq!(tags(restored), tags(added));
        let signature = Identity::from_seed(&[n; 32]).sign(b"", b"", &mut fresh(rng));
        assert_eq!(restored.verify(b"", b"", &signature.unwrap()), Ok(()));
    }
    assert_eq!(bob.one_time_prekeys().len(), 0);
}
