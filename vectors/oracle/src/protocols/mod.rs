//! The operations, in one module for each protocol.

#[cfg(feature = "hypersc")]
mod hypersc;
#[cfg(feature = "hypersc")]
mod hypersc_stream;
#[cfg(feature = "messaging")]
mod messaging;
#[cfg(feature = "hypersc")]
#[path = "../../../../specs/tests/support/hypersc.rs"]
mod repaired;
mod skye;
#[cfg(feature = "hypersc")]
#[path = "../../../../specs/tests/support/hypersc_stream.rs"]
mod streamed;

use crate::fields::{Fields, Malformed};

#[rustfmt::skip]
const PROTOCOLS: &[&[Operation]] = &[
    skye::OPERATIONS,
    #[cfg(feature = "messaging")]
    messaging::OPERATIONS,
    #[cfg(feature = "hypersc")]
    hypersc::OPERATIONS,
    #[cfg(feature = "hypersc")]
    hypersc_stream::OPERATIONS,
];

/// The output, or why the request is malformed or refused.
pub type Answer = Result<Vec<u8>, Box<dyn std::error::Error>>;

/// An `op`, and the function that answers it.
type Operation = (&'static str, fn(&Fields, Implementation) -> Answer);

/// The two things that can answer a request. Both word a refusal in the same way.
#[derive(Clone, Copy)]
pub enum Implementation {
    /// The specification, on FExp's definition.
    Specification,
    /// The crate, on whichever back end is active.
    Library,
}

pub fn answer(fields: &Fields, implementation: Implementation) -> Answer {
    let op = fields.get("op")?;
    let operations = || PROTOCOLS.iter().copied().flatten();
    match operations().find(|(name, _)| op == name) {
        Some((_, answer)) => answer(fields, implementation),
        None => Err(Malformed::Op(operations().map(|(name, _)| *name).collect()).into()),
    }
}
