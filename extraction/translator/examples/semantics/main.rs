//! Prints a Lean file that holds the translation of `cases.rs`, and requires of it what Rust computes.
//!
//! That tests the translator, and the models of Rust's library in proofs/lean/Rust, against rustc.

extern crate alloc;

mod cases;

use skye_translator::{Error, ProtocolFile, translate_protocols};
use std::panic;

type Case = fn(&[u8]) -> Vec<u8>;

macro_rules! named {
    ($($name:ident)*) => { [$((stringify!($name), cases::$name as Case)),*] };
}

/// A function that cannot panic is not a run.
const OUTCOME: &str = r#"
class Outcome (α : Type) where of : α → Option (List Rust.U8)
instance : Outcome (List Rust.U8) := ⟨some⟩
instance : Outcome (Rust.Run (List Rust.U8)) := ⟨fun | .returns value => some value | .panics => none⟩

def agrees {α : Type} [Outcome α] (case : List Rust.U8 → α) (outcomes : String) : Bool :=
  let shown := fun | some (bytes : List Rust.U8) => toString (bytes.map (·.toNat)) | none => "panic"
  " ".intercalate (inputs.map fun input => shown (Outcome.of (case input))) == outcomes
"#;

fn main() -> Result<(), Error> {
    let source = ProtocolFile {
        protocol: "cases".into(),
        path: "cases.rs".into(),
        text: include_str!("cases.rs").into(),
    };
    println!("{}", translate_protocols(&[source])?[0].text);

    let mut rng = fastrand::Rng::with_seed(1);
    let mut byte = || [0, 1, 2, 3, 8, 200, 252, 255][rng.usize(..8)];
    let inputs: Vec<Vec<u8>> = (0..160)
        .map(|n| (0..n % 8).map(|_| byte()).collect())
        .collect();
    println!("def inputs : List (List Rust.U8) := {inputs:?}\n{OUTCOME}");
    panic::set_hook(Box::new(|_| {}));
    for (name, case) in
        named!(order early_returns branches places arithmetic slices tables collections)
    {
        let outcome = |input: &Vec<u8>| match panic::catch_unwind(|| case(input)) {
            Ok(output) => format!("{output:?}"),
            Err(_) => "panic".into(),
        };
        // As text, since Lean takes long over a large literal.
        let outcomes = inputs.iter().map(outcome).collect::<Vec<_>>().join(" ");
        println!("#guard agrees Shipped.Cases.{name} \"{outcomes}\"");
    }
    Ok(())
}
