//! The operands and places that a sample meets, on any architecture.

use crate::lean::{PAGE, WINDOW};
use fastrand::Rng;

pub const SEED: u64 = 0x736b_7965;

/// Where a memory operand lies. Whether the processor faults shows just which bytes it touches.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Inside,
    ReadOnly,
    AtStart,
    AtEnd,
    OneBeforeStart,
    OnePastEnd,
}

/// A word of the first source, from that of the second, its place in a vector, and a fresh number.
pub type Relation = fn(u64, usize, u64) -> u64;

/// The cases of each sample. The sources are equal, carry just or just not, are disjoint in one lane
/// or both, and so on. The last five cases are only for an instruction that touches memory.
pub const CASES: [(Place, Relation); 13] = [
    (Place::Inside, |_, _, fresh| fresh),
    (Place::Inside, |y, _, _| y),
    (Place::Inside, |y, _, _| y.wrapping_neg()),
    (Place::Inside, |y, _, _| !y),
    (Place::Inside, |y, _, _| y.wrapping_add(1)),
    (Place::Inside, |y, _, _| y.wrapping_sub(1)),
    (Place::Inside, |y, word, _| if word < 2 { 0 } else { y }),
    (Place::Inside, |y, word, _| if word < 2 { !0 } else { !y }),
    (Place::AtStart, |_, _, fresh| fresh),
    (Place::AtEnd, |_, _, fresh| fresh),
    (Place::ReadOnly, |_, _, fresh| fresh),
    (Place::OneBeforeStart, |_, _, fresh| fresh),
    (Place::OnePastEnd, |_, _, fresh| fresh),
];

/// The offsets in the page of the window and of the operand.
pub fn position(rng: &mut Rng, place: Place, size: usize) -> (usize, isize) {
    let (last_window, last) = (PAGE - WINDOW, (PAGE - size) as isize);
    match place {
        Place::Inside | Place::ReadOnly => (0, rng.isize(16..48)),
        Place::AtStart => (0, 0),
        Place::AtEnd => (last_window, last),
        Place::OneBeforeStart => (0, -1),
        Place::OnePastEnd => (last_window, last + 1),
    }
}

/// A number that is often at the edge of its 8, 32 or 64 bits.
pub fn edgy(rng: &mut Rng) -> u64 {
    let power = 1u64 << [0, 7, 8, 31, 32, 63][rng.usize(..6)];
    match rng.u8(..8) {
        0 => power,
        1 => power - 1,
        2 => power.wrapping_neg(),
        3 => rng.u64(..) >> rng.u8(..64),
        _ => rng.u64(..),
    }
}
