//! `skye-cpu-test RLIB LEAN_PROJECT` compares the Lean model of x86-64 with this processor.
//!
//! It makes up instructions of every form, decodes them as the crate's are decoded, and runs each
//! on seeded random states. `CpuTest` in the Lean project then runs the model on the same states.
//!
//! It exits with 0 if the two agree, 2 if this machine cannot run the test, and 1 otherwise.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod native;

const UNABLE: u8 = 2;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match &arguments[..] {
        [rlib, project] => test(rlib, project),
        _ => Err((1, "usage: skye-cpu-test RLIB LEAN_PROJECT".to_owned())),
    };
    let Err((status, message)) = outcome else {
        return ExitCode::SUCCESS;
    };
    eprintln!("skye-cpu-test: {message}");
    ExitCode::from(status)
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn test(rlib: &Path, project: &Path) -> Result<(), (u8, String)> {
    native::test(rlib, project).map_err(|error| match error {
        native::Error::Lacks(_) => (UNABLE, error.to_string()),
        _ => (1, error.to_string()),
    })
}

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
fn test(_: &Path, _: &Path) -> Result<(), (u8, String)> {
    Err((UNABLE, "not tested: this is not x86-64 Linux".to_owned()))
}
