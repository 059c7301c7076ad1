//! Sends an open KEMTLS-PDK connection authentic records with any content, type and padding. What it
//! delivers is the data that was sent, up to the first error or close.

#![no_main]

mod kemtls;

use kemtls::Parties;
use skye_specs::kemtls::APPLICATION_DATA;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, rest @ ..] = input else {
        return;
    };
    let ((is_server, parties), mut rest) = (Parties::choose(choice & 1), rest);
    let (mut side, mut data, mut sent) = (parties.side(is_server), Vec::new(), Vec::new());
    side.receive(&parties.input(is_server), &mut data).unwrap();
    let mut sealer = parties.sealer(is_server);

    while let [action, padding, length, tail @ ..] = rest {
        let content;
        (content, rest) = tail.split_at(tail.len().min(usize::from(*length)));
        if action & 1 == 1 {
            sealer.rekey();
        }
        if action & 2 == 2 {
            let _ = side.send(content);
        }
        let inner = [content, &vec![0; usize::from(*padding) * 65]].concat();
        let record = sealer.inner(&inner);

        let was_open = !side.is_closed_by_peer();
        let accepted = side.receive(&record, &mut data).is_ok() && was_open;
        let end = content.iter().rposition(|&byte| byte != 0);
        if let Some(end) = end.filter(|&end| accepted && content[end] == APPLICATION_DATA) {
            sent.extend_from_slice(&content[..end]);
        }
        assert_eq!(data, sent);
    }
});
