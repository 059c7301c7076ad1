//! Record numbers that no connection in a test reaches.

use crate::script::Sealer;
use skye_specs::kemtls::{APPLICATION_DATA, RECORD_LIMIT, SUITES, protect, protection};
use skye_specs::primitives::Secret;

/// Two sides that both cut the number short would still understand each other.
#[test]
fn every_bit_of_the_record_number_reaches_the_nonce() {
    for suite in SUITES {
        for first in (1..24).map(|bit| (1 << bit) - 1).chain([RECORD_LIMIT - 2]) {
            let mut key = protection(suite, Secret([5; 32]));
            key.sequence = first;
            let mut sealer = Sealer(Some((suite, [5; 32])), first);
            for _ in 0..2 {
                let mut record = Vec::new();
                protect(&mut key, APPLICATION_DATA, b"data", &mut record);
                assert_eq!(record, sealer.record(APPLICATION_DATA, b"data"));
            }
        }
    }
}
