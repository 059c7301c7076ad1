//! Edits the records of an honest KEMTLS-PDK connection, or sends raw bytes, in pieces of any size. No
//! forged data is delivered, and only the honest bytes give a clean close.

#![no_main]

mod edit;
mod kemtls;

use edit::edit;
use kemtls::Parties;
use skye_specs::kemtls::{ALERT, APPLICATION_DATA};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, size, rest @ ..] = input else {
        return;
    };
    let (is_server, parties) = Parties::choose(*choice);
    let (mut honest, mut sealer) = (parties.input(is_server), parties.sealer(is_server));
    honest.extend(sealer.record(APPLICATION_DATA, b"data"));
    honest.extend(sealer.record(ALERT, &[1, 0]));

    let mut wire = honest.clone();
    if choice & 4 == 4 {
        wire = rest.to_vec();
    } else {
        edit(&mut wire, rest);
    }
    let (mut side, mut data) = (parties.side(is_server), Vec::new());
    let mut pieces = wire.chunks(1 + usize::from(*size) * 16);
    let result = pieces.try_for_each(|piece| side.receive(piece, &mut data));
    let result = result.and_then(|()| side.receive_eof());
    assert!(data.is_empty() || data == b"data");
    assert_eq!(result.is_ok(), wire.starts_with(&honest));
});
