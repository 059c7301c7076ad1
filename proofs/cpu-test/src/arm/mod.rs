//! The test of AArch64, on an emulator.

mod cases;
mod samples;

use crate::choices::SEED;
use crate::{Error, lean};
use fastrand::Rng;
use skye_arm_runner::Message;
use skye_decoder::arm::{decode, exports};
use skye_decoder::arm_module;
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};

/// Builds the runner, and starts it under qemu. It is relative to the project's root.
const RUNNER: [&str; 5] = [
    "ci/aarch64.sh",
    "run",
    "--quiet",
    "--package",
    "skye-arm-runner",
];

pub fn test(rlib: &[u8], project: &Path) -> Result<(), Error> {
    let rng = &mut Rng::with_seed(SEED);
    let function = samples::function(rng)?;
    let lines = decode(&function)?;
    for export in exports(rlib)? {
        samples::check_coverage(&lines, &decode(&export)?)?;
    }

    let mut command = Command::new(RUNNER[0]);
    command
        .args(&RUNNER[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut runner = command.spawn().map_err(Error::Emulator)?;
    let mut input = runner.stdin.take().expect("it is piped");
    let mut output = BufReader::new(runner.stdout.take().expect("it is piped"));
    let mut run = |state: Message| {
        let answer = state
            .write(&mut input)
            .and_then(|()| Message::read(&mut output));
        answer.map_err(Error::Emulator)
    };
    let mut records = Vec::new();
    let recorded = (lines.iter())
        .try_for_each(|line| cases::record(&mut records, &mut run, rng, &function, line));
    drop(input);
    runner.wait().map_err(Error::Emulator)?;
    recorded?;
    lean::compare(project, "Arm", arm_module(&function, &lines), &records)
}
