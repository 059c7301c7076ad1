//! All that is particular to x86-64.

mod decode;
mod forms;
mod relocations;

pub use decode::{Function, Line, decode};
pub use forms::{FORMS, Form, Slot};
pub use relocations::exports;
