//! The translator answers any text with its output or a refusal.

#![no_main]

use skye_translator::{Source, translate};

const BLOCK: &str = include_str!("../../specs/src/block.rs");

fn source(name: &str, title: &str, text: &str) -> Source {
    Source {
        path: format!("{name}.rs").into(),
        title: title.into(),
        text: text.into(),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Most modules import this one, and would be refused at their first line without it.
    let sources = [source("block", "Block", BLOCK), source("a", "A", text)];
    if let Ok(outputs) = translate(&sources) {
        assert!(!outputs.is_empty());
    }
});
