//! What every implementation is given alike.

pub const INFO: &[u8] = b"skye-bench";
