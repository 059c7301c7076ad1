//! A million messages over a network that loses, delays, repeats and forges, between parties that
//! restart. A model with no cryptography in it says which deliveries must open.

use crate::{allocator, established, flipped, refuses, send};
use fastrand::Rng;
use skye_crypto::session::{Limits, Session, Version};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

const MESSAGES: usize = 1_000_000;
/// Few enough that some keys are dropped.
const KEPT: usize = 1_000;

/// Which of the peer's messages, numbered from 0 through all turns, can still be opened.
#[derive(Default)]
struct Model {
    next: usize,
    missing: BTreeSet<usize>,
}

impl Model {
    fn opens(&mut self, number: usize) -> bool {
        if number < self.next {
            return self.missing.remove(&number);
        }
        self.missing.extend(self.next..number);
        self.next = number + 1;
        while self.missing.len() > KEPT {
            self.missing.pop_first();
        }
        true
    }
}

struct Party {
    session: Session,
    model: Model,
    sent: usize,
    opened: Vec<bool>,
}

#[derive(Debug, Default)]
struct Tally {
    lost: usize,
    opened: usize,
    out_of_order: usize,
    expired: usize,
    replayed: usize,
    forged: usize,
    restarts: usize,
}

impl Party {
    fn new(mut session: Session) -> Self {
        session.set_limits(Limits {
            max_skipped_keys: KEPT,
            ..Limits::default()
        });
        Self {
            session,
            model: Model::default(),
            sent: 0,
            opened: vec![false; MESSAGES],
        }
    }

    fn receive(&mut self, number: usize, message: &[u8], tally: &mut Tally, rng: &mut Rng) {
        if rng.u8(..100) == 0 {
            let forgery = flipped(message, rng.usize(..message.len()));
            if tally.forged.is_multiple_of(10) {
                refuses(&mut self.session, &forgery);
            } else {
                self.session.decrypt(&forgery).unwrap_err();
            }
            tally.forged += 1;
        }
        if rng.u16(..1000) == 0 {
            self.session = Session::restore(&self.session.save()).unwrap();
            tally.restarts += 1;
        }
        let late = number < self.model.next;
        let expected = self
            .model
            .opens(number)
            .then(|| number.to_be_bytes().to_vec());
        assert_eq!(self.session.decrypt(message).ok(), expected, "{tally:?}");
        assert_eq!(self.session.skipped_keys(), self.model.missing.len());
        match (expected.is_some(), self.opened[number]) {
            (true, true) => panic!("message {number} opened twice"),
            (true, false) => {
                self.opened[number] = true;
                tally.opened += 1;
                tally.out_of_order += usize::from(late);
            }
            (false, true) => tally.replayed += 1,
            (false, false) => tally.expired += 1,
        }
    }
}

#[test]
fn every_message_within_the_limits_opens_exactly_once_in_bounded_memory() {
    let rng = &mut Rng::with_seed(1);
    let mut parties = <[Session; 2]>::from(established(rng)).map(Party::new);
    let mut tally = Tally::default();
    let peak = allocator::peak(|| {
        // When it is due, whom it is for, its number and its bytes.
        let mut network = BinaryHeap::<Reverse<(usize, usize, usize, Vec<u8>)>>::new();
        let mut speaker = 0;
        for now in 0..=MESSAGES {
            while let Some(Reverse((due, ..))) = network.peek()
                && (*due <= now || now == MESSAGES)
            {
                let Reverse((_, to, number, message)) = network.pop().unwrap();
                parties[to].receive(number, &message, &mut tally, rng);
            }
            if now == MESSAGES {
                break;
            }
            if now == MESSAGES / 2 {
                parties[0].session.upgrade();
            }
            speaker ^= usize::from(rng.u8(..100) == 0);
            let party = &mut parties[speaker];
            let (number, message) = (
                party.sent,
                send(&mut party.session, &party.sent.to_be_bytes(), rng),
            );
            party.sent += 1;
            let delays = match rng.u16(..10_000) {
                0..200 => [None, None],
                200..202 => [Some(rng.usize(..300_000)), None],
                202..302 => [Some(0), Some(rng.usize(..500))],
                302..2000 => [Some(rng.usize(..500)), None],
                _ => [Some(0), None],
            };
            tally.lost += usize::from(delays[0].is_none());
            for delay in delays.into_iter().flatten() {
                network.push(Reverse((now + delay, 1 - speaker, number, message.clone())));
            }
        }
    });
    println!("{tally:?}, at most {peak} bytes");
    assert_eq!(tally.lost + tally.opened + tally.expired, MESSAGES);
    assert!(
        (1..200).contains(&tally.expired),
        "only the very late ones expire"
    );
    assert!(tally.out_of_order > 100_000 && tally.replayed > 5_000);
    assert!(tally.forged > 5_000 && tally.restarts > 500);
    assert_eq!(parties[1].session.version(), Version::V2);
    // Both sessions, the model, the network and the saved states that are being compared.
    assert!(peak < 2 << 20);
}
