//! `skye-decoder RLIB DIRECTORY` writes `DIRECTORY/<Backend>/<Export>.lean` for every export.
//! It writes nothing unless all of them decode.

use skye_decoder::{Error, decode, exports, lean_module, write_if_changed};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn run(rlib: &Path, directory: &Path) -> Result<(), Error> {
    let mut modules = Vec::new();
    for function in exports(&std::fs::read(rlib).map_err(Error::at(rlib))?)? {
        modules.push(lean_module(&function, &decode(&function)?));
    }
    (modules.iter()).try_for_each(|(path, text)| write_if_changed(&directory.join(path), text))
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let failure = match &arguments[..] {
        [rlib, directory] => match run(rlib, directory) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => error.to_string(),
        },
        _ => "usage: skye-decoder RLIB DIRECTORY".to_owned(),
    };
    eprintln!("skye-decoder: {failure}");
    ExitCode::FAILURE
}
