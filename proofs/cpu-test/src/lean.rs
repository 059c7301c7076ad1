//! The Lean side of a test, and the records that `CpuTest/Case.lean` reads.

use crate::Error;
use skye_decoder::write_if_changed;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use skye_arm_runner::PAGE;

/// Only so many bytes at one end of the page are not zero, before or after.
pub const WINDOW: usize = 128;

/// Has `CpuTest/<suite>.lean` run its model on `records`. `samples` is their module's path and text.
pub fn compare(
    project: &Path,
    suite: &str,
    samples: (PathBuf, String),
    records: &[u8],
) -> Result<(), Error> {
    let path = Path::new("Generated").join(samples.0);
    write_if_changed(&project.join(&path), &samples.1)?;
    let module = path.with_extension("").to_string_lossy().replace('/', ".");
    lake(
        project,
        &[
            "build",
            "--quiet",
            "CpuTest.Coverage",
            "CpuTest.Run",
            &module,
        ],
        &[],
    )?;
    lake(
        project,
        &["env", "lean", "--run", &format!("CpuTest/{suite}.lean")],
        records,
    )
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
