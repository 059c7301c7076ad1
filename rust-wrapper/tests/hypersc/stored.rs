//! Messages that version 1 sealed. They must open for ever, so never make them again.

use crate::{fixture, parties};

const MESSAGE: &[u8] = b"Sealed by version 1 of the format.";
const CONTEXT_KEY: &[u8] = b"a context key for the fixture...";

#[test]
fn version_1_opens() {
    let [alice, bob, carol] = parties();
    let read = |name| fixture(&format!("v1/{name}"));
    assert_eq!(
        bob.receiver()
            .open(alice.peer(), &read("plain.sealed"))
            .unwrap(),
        MESSAGE
    );

    let [bob, carol] = [&bob, &carol].map(|party| {
        party
            .receiver()
            .with_context_key(CONTEXT_KEY)
            .with_associated_data(b"v1")
    });
    assert_eq!(
        bob.open(alice.peer(), &read("bound.sealed")).unwrap(),
        MESSAGE
    );
    for (receiver, block) in [(bob, "bob.block"), (carol, "carol.block")] {
        let opened = receiver.open_multi(alice.peer(), &read(block), &read("group.body"));
        assert_eq!(opened.unwrap(), MESSAGE);
    }
}
