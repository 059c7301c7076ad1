//! Bundles and first messages, raw and as edits of honest ones. What parses is written back unchanged.
//! Only the honest signed keys and first message are accepted, and a refusal consumes no prekey.

#![no_main]

mod edit;
mod messaging;

use messaging::{INFO, Parties};
use skye_crypto::mudh::{Bundle, FirstMessage, Responder, initiate_from_seed};
use std::sync::LazyLock;

static HONEST: LazyLock<[(Parties, FirstMessage); 4]> = LazyLock::new(|| {
    [0, 1, 2, 3].map(Parties::new).map(|p| {
        let (_, first) =
            initiate_from_seed(&p.alice, &p.bundle, p.protocol, INFO, &[5; 32]).unwrap();
        (p, first)
    })
});

fn offer((parties, honest): &(Parties, FirstMessage), bytes: &[u8]) {
    if let Ok(bundle) = Bundle::from_bytes(bytes) {
        assert_eq!(bundle.to_bytes(), bytes);
        if bundle.identity() == parties.bundle.identity() {
            assert_eq!(bundle.signed_prekey(), parties.bundle.signed_prekey());
        }
        let _ = initiate_from_seed(&parties.alice, &bundle, parties.protocol, INFO, &[6; 32]);
    }
    if let Ok(first) = FirstMessage::from_bytes(bytes) {
        assert_eq!(first.to_bytes(), bytes);
        let before = parties.bob.save();
        let mut bob = Responder::restore(&before).unwrap();
        let accepted = bob.respond(&first, INFO).is_ok();
        assert_eq!(accepted, first == *honest);
        assert!(accepted || bob.save() == before);
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [choice, rest @ ..] = input {
        let honest = &HONEST[usize::from(choice % 4)];
        let mut bytes = if choice & 4 == 0 {
            honest.0.bundle.to_bytes()
        } else {
            honest.1.to_bytes()
        };
        edit::edit(&mut bytes, rest);
        offer(honest, &bytes);
        offer(honest, rest);
    }
});
