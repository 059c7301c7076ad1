//! Each limit, from one below it to one above.

use crate::support::stored::resealed;
use crate::{INDEX, INFO, PREVIOUS, Parties, SAVED_RECEIVING_INDEX, SAVED_SENDING_INDEX};
use crate::{allocator, established, refuses, replaced, send};
use fastrand::Rng;
use skye_crypto::mudh::Protocol;
use skye_crypto::session::{Error, Limits, MAX_GAP, MAX_SKIPPED_KEYS, Session};

fn lose(session: &mut Session, count: u64, rng: &mut Rng) {
    (0..count).for_each(|_| drop(send(session, b"lost", rng)));
}

#[test]
fn a_gap_is_crossed_up_to_the_limit() {
    let rng = &mut Rng::with_seed(1);
    for gap in [MAX_GAP - 1, MAX_GAP, MAX_GAP + 1] {
        let expected = if gap <= MAX_GAP {
            Ok(b"text".to_vec())
        } else {
            Err(Error::GapTooLarge)
        };

        let mut parties = Parties::new((Protocol::Mudh, true), rng);
        let mut alice = parties.session(rng);
        lose(&mut alice, gap, rng);
        let accepted = Session::accept(&mut parties.bob, &send(&mut alice, b"text", rng), INFO);
        assert_eq!(
            accepted.map(|(_, text)| text),
            expected,
            "before the session opens"
        );

        let (mut alice, mut bob) = established(rng);
        lose(&mut alice, gap, rng);
        assert_eq!(
            bob.decrypt(&send(&mut alice, b"text", rng)),
            expected,
            "at a turn's start"
        );

        let (mut alice, mut bob) = established(rng);
        lose(&mut bob, gap, rng);
        assert_eq!(
            alice.decrypt(&send(&mut bob, b"text", rng)),
            expected,
            "within a turn"
        );

        let (mut alice, mut bob) = established(rng);
        lose(&mut bob, gap, rng);
        bob.decrypt(&send(&mut alice, b"", rng)).unwrap();
        assert_eq!(
            alice.decrypt(&send(&mut bob, b"text", rng)),
            Ok(b"text".to_vec()),
            "at a turn's end"
        );
        assert_eq!(alice.skipped_keys() as u64, gap);
    }
}

#[test]
fn a_refused_gap_is_crossed_once_a_message_inside_it_arrives() {
    let rng = &mut Rng::with_seed(2);
    let (mut alice, mut bob) = established(rng);
    let inside = send(&mut bob, b"", rng);
    lose(&mut bob, MAX_GAP, rng);
    let beyond = send(&mut bob, b"beyond", rng);
    assert_eq!(refuses(&mut alice, &beyond), Error::GapTooLarge);
    alice.decrypt(&inside).unwrap();
    assert_eq!(alice.decrypt(&beyond).unwrap(), b"beyond");
}

#[test]
fn a_mere_repeat_from_a_long_turn_is_not_taken_for_a_gap() {
    let rng = &mut Rng::with_seed(8);
    let (mut alice, mut bob) = established(rng);
    lose(&mut bob, MAX_GAP, rng);
    let message = send(&mut bob, b"", rng);
    alice.decrypt(&message).unwrap();
    bob.decrypt(&send(&mut alice, b"", rng)).unwrap();
    alice.decrypt(&send(&mut bob, b"", rng)).unwrap();
    assert_eq!(refuses(&mut alice, &message), Error::Decryption);
    assert_eq!(alice.decrypt(&send(&mut bob, b"on", rng)).unwrap(), b"on");
}

/// If a chain were stepped that far, this test would not end.
#[test]
fn a_huge_gap_is_refused_at_once_and_a_forged_one_takes_no_memory() {
    let rng = &mut Rng::with_seed(3);
    let (mut alice, mut bob) = established(rng);
    let (same_turn, new_turn) = (send(&mut bob, b"", rng), send(&mut alice, b"", rng));
    for claim in [1 << 32, 1 << 63, u64::MAX].map(u64::to_be_bytes) {
        assert_eq!(
            refuses(&mut alice, &replaced(&same_turn, INDEX, &claim)),
            Error::GapTooLarge
        );
        assert_eq!(
            refuses(&mut bob, &replaced(&new_turn, INDEX, &claim)),
            Error::GapTooLarge
        );
        assert_eq!(
            refuses(&mut bob, &replaced(&new_turn, PREVIOUS, &claim)),
            Error::Decryption
        );
    }
    let forged = replaced(&same_turn, INDEX, &MAX_GAP.to_be_bytes());
    let peak = allocator::peak(|| assert_eq!(alice.decrypt(&forged), Err(Error::Decryption)));
    assert!(peak <= forged.len(), "{peak}");
}

#[test]
fn the_oldest_skipped_keys_go_first() {
    let rng = &mut Rng::with_seed(4);
    for missing in [MAX_SKIPPED_KEYS - 1, MAX_SKIPPED_KEYS, MAX_SKIPPED_KEYS + 1] {
        let (mut alice, mut bob) = established(rng);
        bob.set_limits(Limits {
            max_gap: u64::MAX,
            ..Limits::default()
        });
        let late: Vec<_> = (0..missing).map(|_| send(&mut alice, b"", rng)).collect();
        bob.decrypt(&send(&mut alice, b"", rng)).unwrap();
        let mut bob = Session::restore(&bob.save()).unwrap();
        for (n, message) in late.iter().enumerate() {
            assert_eq!(
                bob.decrypt(message).is_ok(),
                missing - n <= MAX_SKIPPED_KEYS,
                "{n}"
            );
        }
    }
}

#[test]
fn counters_do_not_wrap_and_an_exhausted_turn_stays_so() {
    let rng = &mut Rng::with_seed(5);
    for start in [u64::from(u32::MAX), u64::MAX - 2] {
        let (mut alice, mut bob) = established(rng);
        let turn = send(&mut alice, b"", rng);
        let at = |session: &Session, field| {
            let edited = replaced(&session.save(), field, &start.to_be_bytes());
            Session::restore(&resealed(&edited)).unwrap()
        };
        (alice, bob) = (
            at(&alice, SAVED_RECEIVING_INDEX),
            at(&bob, SAVED_SENDING_INDEX),
        );
        let sent = [0, 1].map(|n| send(&mut bob, &[n], rng));
        assert_eq!(sent[1][INDEX..][..8], (start + 1).to_be_bytes());
        assert_eq!(alice.decrypt(&sent[1]).unwrap(), [1]);
        if start == u64::MAX - 2 {
            for _ in 0..2 {
                assert_eq!(
                    bob.encrypt_from_seed(b"", &[1; 32]),
                    Err(Error::ChainExhausted)
                );
                bob = Session::restore(&bob.save()).unwrap();
            }
            let beyond = replaced(&sent[1], INDEX, &u64::MAX.to_be_bytes());
            assert_eq!(refuses(&mut alice, &beyond), Error::Decryption);
        }
        bob.decrypt(&turn).unwrap();
        assert_eq!(
            alice.decrypt(&send(&mut bob, b"next turn", rng)).unwrap(),
            b"next turn"
        );
        assert_eq!(alice.decrypt(&sent[0]).unwrap(), [0]);
    }
}

#[test]
fn short_and_long_plaintexts_come_back() {
    let rng = &mut Rng::with_seed(6);
    let (mut alice, mut bob) = established(rng);
    for len in (0..70).chain([65_535, 65_536, (1 << 24) + 1]) {
        let text: Vec<_> = (0..len).map(|n| (n % 251) as u8).collect();
        let message = send(&mut alice, &text, rng);
        assert_eq!(message.len(), len + 66);
        assert!(bob.decrypt(&message).unwrap() == text, "{len}");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn a_plaintext_beyond_the_ciphers_limit_is_refused() {
    let len = (1 << 36) - 31;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: a new read-only mapping of zero pages, which is never unmapped.
    let text = unsafe {
        let start = libc::mmap(std::ptr::null_mut(), len, libc::PROT_READ, flags, -1, 0);
        assert_ne!(start, libc::MAP_FAILED);
        std::slice::from_raw_parts(start.cast(), len)
    };
    let (mut alice, _) = established(&mut Rng::with_seed(7));
    let before = alice.save();
    assert_eq!(alice.encrypt_from_seed(text, &[1; 32]), Err(Error::TooLong));
    let rng = &mut crate::fresh(&mut Rng::with_seed(8));
    assert_eq!(
        alice.encrypt_with(
            b"",
            &text[..1 << 32],
            &mut crate::fresh(&mut Rng::with_seed(9))
        ),
        Err(Error::TooLong)
    );
    assert_eq!(
        skye_crypto::mudh::StorageKey::from_bytes(&[1; 32]).encrypt(b"", text, rng),
        Err(skye_crypto::mudh::Error::TooLong)
    );
    assert!(alice.save() == before);
}
