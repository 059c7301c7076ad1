//! The test itself, on x86-64 Linux.

mod cases;
mod machine;
mod samples;

use fastrand::Rng;
use machine::Machine;
use skye_decoder::{decode, exports, lean_module, write_if_changed};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

const SEED: u64 = 0x736b_7965;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("not tested: this processor lacks {0}")]
    Lacks(String),
    #[error(transparent)]
    Decoder(#[from] skye_decoder::Error),
    #[error("no sample has the shape of {0}")]
    Uncovered(String),
    #[error("on `{0}` the processor {1}")]
    Unexpected(String, &'static str),
    #[error("cannot set up the memory and signals for the test: {0}")]
    System(#[from] io::Error),
    #[error("cannot run lake: {0}")]
    Lake(io::Error),
    #[error("`lake {0}` failed")]
    Lean(String),
}

pub fn test(rlib: &Path, project: &Path) -> Result<(), Error> {
    let mut machine = Machine::new()?;
    let rng = &mut Rng::with_seed(SEED);
    let function = samples::function(rng)?;
    let lines = decode(&function)?;

    let rlib = std::fs::read(rlib).map_err(skye_decoder::Error::at(rlib))?;
    for export in exports(&rlib)? {
        samples::check_coverage(&lines, &decode(&export)?)?;
    }

    let mut records = Vec::new();
    for line in &lines {
        cases::record(&mut records, &mut machine, rng, &function, line)?;
    }

    let (path, text) = lean_module(&function, &lines);
    write_if_changed(&project.join("Generated").join(path), &text)?;
    lake(project, &["build", "--quiet", "CpuTest"], &[])?;
    let run = ["env", "lean", "--run", "CpuTest/Main.lean"];
    lake(project, &run, &records)
}

fn lake(project: &Path, arguments: &[&str], input: &[u8]) -> Result<(), Error> {
    let mut child = Command::new("lake")
        .args(arguments)
        .current_dir(project)
        .stdin(Stdio::piped())
        .spawn()
        .map_err(Error::Lake)?;
    let written = (child.stdin.take()).map_or(Ok(()), |mut stdin| stdin.write_all(input));
    if !child.wait().map_err(Error::Lake)?.success() {
        return Err(Error::Lean(arguments.join(" ")));
    }
    written.map_err(Error::Lake)
}
