//! `skye-assembly BACKEND < jasminc.s > rust-wrapper/src/asm/BACKEND.s`

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [backend] = &arguments[..] else {
        return Err("usage: skye-assembly BACKEND < jasminc.s > BACKEND.s".into());
    };
    let input = io::read_to_string(io::stdin())?;
    let output = skye_assembly::adapt(&backend.to_string_lossy(), &input)?;
    Ok(io::stdout().write_all(output.as_bytes())?)
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("skye-assembly: {error}");
            ExitCode::FAILURE
        }
    }
}
