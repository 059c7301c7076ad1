//! `skye-translator OUT_ROOT`, run from the root of the repository.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    match args.as_slice() {
        [out_root] if !out_root.as_encoded_bytes().starts_with(b"-") => {
            match skye_translator::run(Path::new("specs/src"), Path::new(out_root)) {
                Ok(()) => ExitCode::SUCCESS,
                Err(error) => {
                    eprintln!("{error}");
                    ExitCode::FAILURE
                }
            }
        }
        _ => {
            eprintln!("usage, from the root of the repository: skye-translator OUT_ROOT");
            ExitCode::from(2)
        }
    }
}
