//! `skye-generator DIRECTORY` writes `avx512.s` and `neon.s`, whose instructions Jasmin lacks.
//!
//! Nothing here is trusted: Lean checks the object code. The exports are those of
//! `jasmin/common/exports.jinc`.

#[macro_use]
mod text;

mod avx512;
mod neon;
mod tables;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

fn write(directory: &Path) -> io::Result<()> {
    fs::write(directory.join("avx512.s"), avx512::assembly())?;
    fs::write(directory.join("neon.s"), neon::assembly())
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let failure = match &arguments[..] {
        [directory] => match write(directory) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => format!("{}: {error}", directory.display()),
        },
        _ => "usage: skye-generator DIRECTORY".to_owned(),
    };
    eprintln!("skye-generator: {failure}");
    ExitCode::FAILURE
}
