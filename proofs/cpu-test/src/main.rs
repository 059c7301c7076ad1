//! `skye-cpu-test SUITE RLIB LEAN_PROJECT` compares a Lean model of instructions with a processor.
//!
//! It makes up instructions of every form, decodes them as the crate's are decoded, and runs each
//! on seeded random states. `CpuTest` in the Lean project then runs the model on the same states.
//!
//! It exits with 0 if the two agree, 2 if this machine cannot run the test, and 1 otherwise.

mod arm;
mod choices;
mod error;
mod lean;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod x86;

use error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const UNABLE: u8 = 2;

fn test(suite: &Path, rlib: &Path, project: &Path) -> Result<(), Error> {
    let rlib = std::fs::read(rlib).map_err(skye_decoder::Error::at(rlib))?;
    match suite.to_str() {
        Some("arm") => arm::test(&rlib, project),
        #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
        Some("x86") => x86::test(x86::Suite::Avx2, &rlib, project),
        #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
        Some("avx512") => x86::test(x86::Suite::Avx512, &rlib, project),
        #[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
        Some("x86" | "avx512") => Err(Error::Lacks("x86-64 Linux".to_owned())),
        _ => Err(Error::Usage),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match &arguments[..] {
        [suite, rlib, project] => test(suite, rlib, project),
        _ => Err(Error::Usage),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    eprintln!("skye-cpu-test: {error}");
    match error {
        Error::Lacks(_) => ExitCode::from(UNABLE),
        _ => ExitCode::FAILURE,
    }
}
