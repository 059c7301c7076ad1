//! All that is particular to AArch64.

mod decode;
mod forms;
mod relocations;

pub use decode::{Function, Line, Part, TABLES, decode};
pub use forms::{FORMS, Form};
pub use relocations::exports;
