//! All eight exports for AArch64 with the AES instructions.
//!
//! They call nothing, and use only `x0` to `x15`, `v0` to `v7` and `v16` to `v31`. So they save no
//! register, never touch `x18`, and have no return address in memory to sign.

mod butterknife;
mod dext;
mod fexp;

use crate::text::{ANY_LENGTH, Text};

/// A linker may reach an export through a veneer, which jumps through a register.
const LANDING_PAD: &str = "hint #34";

/// An export without a frame.
fn leaf(text: &mut Text, name: &str, body: fn(&mut Text)) {
    text.function(name, |text, symbol| {
        op!(text, "skye_unwind {symbol}");
        op!(text, "{LANDING_PAD}");
        body(text);
    });
}

pub fn assembly() -> String {
    let mut text = Text::new("neon");
    op!(text, ".arch_extension aes");
    leaf(&mut text, "butterknife", butterknife::butterknife);
    leaf(&mut text, "fexp_step", butterknife::fexp_step);
    leaf(&mut text, "chain_step", butterknife::chain_step);
    for (name, seeded, sink) in ANY_LENGTH {
        text.function(name, |text, symbol| {
            fexp::export(text, symbol, seeded, sink)
        });
    }
    leaf(&mut text, "dext", dext::dext);
    text.finish()
}
