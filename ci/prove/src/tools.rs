//! `ci/tools.toml`: the provers, their versions, and whether this machine has them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::process::Runner;

pub const PATH: &str = "ci/tools.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    /// What a user has to install.
    pub name: String,
    /// Where its makers say how.
    pub instructions: String,
    /// Whether its claims fall back on the lock when it is missing. Otherwise they fail.
    pub optional: bool,
    #[serde(default)]
    pub programs: BTreeMap<String, Program>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// The argument that makes the program print its version.
    ask: String,
    /// A version or the start of one: `4.13` takes 4.13.3, and not 4.130.
    pub version: String,
}

impl Tool {
    /// Succeeds if each of the tool's programs is on PATH in the right version.
    pub fn probe(&self, runner: &Runner) -> Result<()> {
        for (name, program) in &self.programs {
            let path = runner.find(name);
            let path = path.with_context(|| format!("{name} is not on PATH"))?;
            program.probe(runner, &path)?;
        }
        Ok(())
    }
}

impl Program {
    pub fn probe(&self, runner: &Runner, path: &Path) -> Result<()> {
        let label = format!("{} {}", path.display(), self.ask);
        let answer = runner.ask(&label, runner.command(path).arg(&self.ask))?;
        let line = answer.lines().find(|line| line.contains(char::is_numeric));
        let line = line.unwrap_or_default();
        ensure!(
            names_version(line, &self.version),
            "wrong version: {} says {line:?}, and the proofs need {}",
            path.display(),
            self.version
        );
        Ok(())
    }
}

fn names_version(line: &str, version: &str) -> bool {
    line.split([' ', ','])
        .filter_map(|word| word.strip_prefix(version))
        .any(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Fills `directory` with links to all programs on our PATH but the `hidden` ones. As a PATH, it
/// stands for a machine that lacks them.
pub fn path_without(hidden: &BTreeSet<&str>, directory: &Path) -> Result<()> {
    files::empty_directory(directory)?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let listings = std::env::split_paths(&path).filter_map(|dir| fs::read_dir(dir).ok());
    for program in listings.flatten().flatten() {
        let name = program.file_name();
        let link = directory.join(&name);
        if !hidden.contains(&*name.to_string_lossy()) && !link.is_symlink() {
            std::os::unix::fs::symlink(std::path::absolute(program.path())?, link)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::names_version;

    #[test]
    fn a_version_matches_up_to_a_dot() {
        assert!(names_version("Z3 version 4.13.3 - 64 bit", "4.13"));
        assert!(names_version("Lean (version 4.33.0, commit 5d)", "4.33.0"));
        assert!(!names_version("Z3 version 4.130.1", "4.13"));
        assert!(!names_version("Z3 version 14.13.1", "4.13"));
        assert!(!names_version("Lean (version 4.33.0-rc1, x)", "4.33.0"));
    }
}
