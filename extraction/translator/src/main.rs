//! `skye-translator [--proverif] OUT_ROOT`, run from the root of the repository.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let is_path = |arg: &OsString| !arg.as_encoded_bytes().starts_with(b"-");
    let src_dir = Path::new("specs/src");
    let result = match args.as_slice() {
        [out_root] if is_path(out_root) => skye_translator::run(src_dir, Path::new(out_root)),
        [flag, out_root] if flag == "--proverif" && is_path(out_root) => {
            skye_translator::run_proverif(src_dir, Path::new("proverif"), Path::new(out_root))
        }
        _ => {
            eprintln!(
                "usage, from the root of the repository: skye-translator [--proverif] OUT_ROOT"
            );
            return ExitCode::from(2);
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
