//! The input is a script for two parties and their network: send, deliver, deliver after edits, restart.
//! A genuine message opens exactly once; anything else is refused and changes nothing.

#![no_main]

mod edit;
mod messaging;

use messaging::{INFO, Parties};
use skye_crypto::session::{Session, SessionId};

struct Sent {
    to: usize,
    bytes: Vec<u8>,
    opened: bool,
}

fn deliver(parties: &mut Parties, session: &mut Option<Session>, bytes: &[u8]) -> Option<Vec<u8>> {
    let _ = SessionId::opened_by(bytes);
    let state = |parties: &Parties, session: &Option<Session>| {
        (parties.bob.save(), session.as_ref().map(Session::save))
    };
    let before = state(parties, session);
    let text = match session {
        Some(session) => session.decrypt(bytes),
        None => Session::accept(&mut parties.bob, bytes, INFO).map(|(new, text)| {
            *session = Some(new);
            text
        }),
    };
    assert!(text.is_ok() || state(parties, session) == before);
    text.ok()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [mode, script @ ..] = input else { return };
    let mut parties = Parties::new(usize::from(mode % 4));
    let (mut sessions, mut sent) = ([Some(parties.initiate()), None], Vec::<Sent>::new());
    assert_eq!(
        deliver(
            &mut parties,
            &mut sessions[usize::from(mode / 4 % 2)],
            script
        ),
        None
    );

    // Too few steps to reach the limit on skipped keys.
    for (step, &[action, which, ref edits @ ..]) in (0..100).zip(script.as_chunks::<10>().0) {
        let (side, number) = (
            usize::from(which % 2),
            usize::from(which) % sent.len().max(1),
        );
        match (action % 4, &mut sessions[side]) {
            (0, Some(session)) => {
                let bytes = session
                    .encrypt_from_seed(&[sent.len() as u8], &[100 + step; 32])
                    .unwrap();
                sent.push(Sent {
                    to: 1 - side,
                    bytes,
                    opened: false,
                });
            }
            (1, Some(session)) => *session = Session::restore(&session.save()).unwrap(),
            (2 | 3, _) if !sent.is_empty() => {
                let (to, mut bytes) = (sent[number].to, sent[number].bytes.clone());
                if action % 4 == 3 {
                    edit::edit(&mut bytes, edits);
                }
                let fresh = sent
                    .iter()
                    .position(|m| m.to == to && m.bytes == bytes && !m.opened);
                let text = deliver(&mut parties, &mut sessions[to], &bytes);
                assert_eq!(text, fresh.map(|number| vec![number as u8]));
                fresh.inspect(|&number| sent[number].opened = true);
            }
            _ => {}
        }
    }
});
