//! What is compared with what.
//!
//! A protocol has one name for its module here, its module in the worker, and the cargo feature that
//! brings its peers. Its module here gives `rows` and `tables`, and stands in `PROTOCOLS`.

mod hypersc;
mod kemtls;
mod latency;
mod messaging;
mod older_cpus;
pub mod skye;

use crate::row::{Row, Table};

type Protocol = (fn() -> Vec<Row>, fn() -> Vec<Table>);

#[rustfmt::skip]
const PROTOCOLS: &[Protocol] = &[
    (skye::rows, skye::tables),
    (kemtls::rows, kemtls::tables),
    (Vec::new, latency::tables),
    (hypersc::rows, hypersc::tables),
    (messaging::rows, messaging::tables),
    (older_cpus::rows, Vec::new),
];

pub fn rows() -> Vec<Row> {
    PROTOCOLS.iter().flat_map(|(rows, _)| rows()).collect()
}

pub fn tables() -> Vec<Table> {
    PROTOCOLS.iter().flat_map(|(_, tables)| tables()).collect()
}

/// Whether `pattern` matches some part of `name`. In it `*` is any text, and `,` separates alternatives.
pub fn matches(pattern: &str, name: &str) -> bool {
    pattern.split(',').any(|alternative| {
        let after = alternative
            .split('*')
            .try_fold(name, |rest, piece| Some(rest.split_once(piece)?.1));
        after.is_some()
    })
}

#[test]
fn a_pattern_matches_pieces_in_order() {
    for pattern in ["", "chain", "chain-*", "*-vs-*kdf", "bulk,chain"] {
        assert!(matches(pattern, "chain-vs-hkdf"));
    }
    assert!(!matches("hkdf*chain,bulk", "chain-vs-hkdf"));
}
