//! What is compared with what.
//!
//! A protocol has one name for its module here, its module in the worker, and the cargo feature that
//! brings its peers. Its module here gives `rows` and `tables`, and stands in `PROTOCOLS`.

mod hypersc;
pub mod kemtls;
mod messaging;
pub mod skye;

use crate::measure::Lab;
use crate::worker::{Build, Case};
use anyhow::Result;

type Protocol = (fn() -> Vec<Row>, fn() -> Vec<Table>);

#[rustfmt::skip]
const PROTOCOLS: &[Protocol] = &[
    (skye::rows, skye::tables),
    (kemtls::rows, kemtls::tables),
    (hypersc::rows, hypersc::tables),
    (messaging::rows, messaging::tables),
];

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;
pub const GIB: usize = 1 << 30;

/// The builds from which a peer's fastest is taken.
pub const BEST: &[Build] = &[Build::Default, Build::Native];

/// The ratio of a row is the fastest peer's time over ours, per byte and per unit of `count` where
/// those differ.
pub struct Row {
    pub name: &'static str,
    pub about: &'static str,
    pub floor: Option<f64>,
    pub ours: Case,
    pub peers: Vec<Case>,
}

/// Markdown that follows the rows: sizes, memory, or times side by side.
pub struct Table {
    pub name: &'static str,
    /// Timed along with the rows.
    pub timed: Vec<Case>,
    /// What `write` will ask of [`Lab::number`] and [`Lab::peak_memory`]. One case for each protocol
    /// and build is enough.
    pub asked: Vec<Case>,
    pub write: fn(&mut Lab) -> Result<String>,
}

pub fn rows() -> Vec<Row> {
    PROTOCOLS.iter().flat_map(|(rows, _)| rows()).collect()
}

pub fn tables() -> Vec<Table> {
    PROTOCOLS.iter().flat_map(|(_, tables)| tables()).collect()
}

/// Whether `pattern`, in which `*` stands for any text, matches some part of `name`.
pub fn matches(pattern: &str, name: &str) -> bool {
    let after = pattern
        .split('*')
        .try_fold(name, |rest, piece| Some(rest.split_once(piece)?.1));
    after.is_some()
}

#[test]
fn a_pattern_matches_pieces_in_order() {
    for pattern in ["", "chain", "chain-*", "*-vs-*kdf"] {
        assert!(matches(pattern, "chain-vs-hkdf"));
    }
    assert!(!matches("hkdf*chain", "chain-vs-hkdf"));
}
