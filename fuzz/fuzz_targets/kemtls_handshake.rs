//! Edits the plaintext of an honest KEMTLS-PDK handshake, and protects it with the right keys, so that
//! the encrypted messages' parsers are reached. Only the honest messages may complete the handshake.

#![no_main]

mod edit;
mod kemtls;

use edit::edit;
use kemtls::Parties;
use kemtls::script::Sealer;
use skye_specs::kemtls::HANDSHAKE;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, size, edits @ ..] = input else {
        return;
    };
    let (is_server, parties) = Parties::choose(*choice);

    // The messages under each key in turn.
    let epochs = parties.dialogue.epochs[usize::from(!is_server)].iter();
    let honest: Vec<_> = epochs
        .map(|(key, messages)| (*key, messages.concat()))
        .collect();
    let mut edited = honest.clone();
    edit(
        &mut edited[usize::from(choice >> 2) % honest.len()].1,
        edits,
    );

    let (mut side, mut data, mut result) = (parties.side(is_server), Vec::new(), Ok(()));
    let mut sealer = Sealer::CLEAR;
    for (first, messages) in edited.clone() {
        // A key may serve in two flights, and its records are numbered on.
        if first.0 != sealer.0 {
            sealer = first;
        }
        for piece in messages.chunks(1 + usize::from(*size) * 16) {
            result = side.receive(&sealer.record(HANDSHAKE, piece), &mut data);
        }
    }
    assert!(data.is_empty());
    assert_eq!(result.is_ok() && !side.is_handshaking(), edited == honest);
    assert!(side.receive_eof().is_err());
});
