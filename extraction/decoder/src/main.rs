//! `skye-decoder RLIB DIRECTORY` writes `DIRECTORY/<Backend>/<Export>.lean` for every export.
//! It writes nothing unless all of them decode.
//!
//! `skye-decoder --same RLIB OTHER` succeeds if both libraries would give the same files.

use skye_decoder::{Error, Programs, programs, require_same, write_if_changed};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const USAGE: &str = "usage: skye-decoder RLIB DIRECTORY, or skye-decoder --same RLIB OTHER";

fn read(rlib: &Path) -> Result<Programs, Error> {
    programs(&std::fs::read(rlib).map_err(Error::at(rlib))?)
}

fn write(rlib: &Path, directory: &Path) -> Result<(), Error> {
    (read(rlib)?.iter()).try_for_each(|(path, text)| write_if_changed(&directory.join(path), text))
}

fn compare(proved: &Path, other: &Path) -> Result<(), Error> {
    require_same(&read(proved)?, &read(other)?)
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let same = Path::new("--same");
    let result = match &arguments[..] {
        [rlib, directory] if rlib != same => write(rlib, directory).map_err(|e| e.to_string()),
        [flag, proved, other] if flag == same => compare(proved, other).map_err(|e| e.to_string()),
        _ => Err(USAGE.to_owned()),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("skye-decoder: {failure}");
            ExitCode::FAILURE
        }
    }
}
