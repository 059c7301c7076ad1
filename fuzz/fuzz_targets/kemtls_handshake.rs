//! Edits the plaintext of an honest KEMTLS-PDK handshake, and protects it with the right keys, so that
//! the encrypted messages' parsers are reached. Only the honest messages may complete the handshake.

#![no_main]

mod edit;
mod kemtls;

use edit::edit;
use kemtls::Parties;
use skye_specs::kemtls::handshake::EARLY_SUITE;
use skye_specs::kemtls::record::{HANDSHAKE, protect, record, take_record, unprotect};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, size, edits @ ..] = input else {
        return;
    };
    let (is_server, parties) = (choice & 1 == 1, Parties::get(choice & 2 == 2));
    let (suite, [ets, chts, shts, ..]) = (parties.session.suite, parties.session.stages);

    // The messages under each key in turn.
    let (hello, rest) = take_record(HANDSHAKE, &parties.flights[usize::from(!is_server)]).unwrap();
    let protected = if is_server {
        vec![
            (EARLY_SUITE, ets, &rest),
            (suite, chts, &parties.flights[2]),
        ]
    } else {
        vec![(suite, shts, &rest)]
    };
    let mut honest = vec![(None, hello)];
    for (suite, secret, record) in protected {
        let opened = unprotect(suite, secret, 0, record);
        honest.extend(opened.map(|(_, messages)| (Some((suite, secret)), messages)));
    }
    let mut edited = honest.clone();
    edit(
        &mut edited[usize::from(choice >> 2) % honest.len()].1,
        edits,
    );

    let (mut side, mut data, mut result) = (parties.side(is_server), Vec::new(), Ok(()));
    for (key, messages) in &edited {
        for (sequence, piece) in (0..).zip(messages.chunks(1 + usize::from(*size) * 16)) {
            let record = match *key {
                Some((suite, secret)) => protect(suite, secret, sequence, HANDSHAKE, piece),
                None => record(HANDSHAKE, piece),
            };
            result = side.receive(&record, &mut data);
        }
    }
    assert!(data.is_empty());
    assert_eq!(result.is_ok() && !side.is_handshaking(), edited == honest);
    assert!(side.receive_eof().is_err());
});
