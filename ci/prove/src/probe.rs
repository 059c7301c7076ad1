//! What this machine has: the tools' programs, and the processor's features.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};

use crate::files;
use crate::process::Runner;
use crate::query::Feature;
use crate::tools::{Program, Tool};

/// A tool that can be used.
#[derive(Default)]
pub struct Found {
    /// By program.
    versions: BTreeMap<String, String>,
    /// Whether some version is not known to manage the claims.
    pub untried: bool,
    /// Changes when a program, or a library that it loads, is replaced.
    pub identity: String,
}

impl Found {
    /// Succeeds if each of the tool's programs is on PATH in a version that will do.
    pub fn probe(runner: &Runner, tool: &Tool) -> Result<Self> {
        let mut found = Self::default();
        for (name, program) in &tool.programs {
            let path = runner.find(name);
            let path = path.with_context(|| format!("{name} is not on PATH"))?;
            let version = version(runner, program, &path)?;
            found.untried |= !program.was_tried(&version);
            found.identity += &format!("{version} {}\n", files::stamp(&path)?);
            found.versions.insert(name.clone(), version);
        }
        Ok(found)
    }

    /// Makes a library's file, or its absence, part of the tool's identity.
    pub fn loads(&mut self, file: &Path) {
        self.identity += &files::digest(fs::read(file).unwrap_or_default());
    }

    pub fn version(&self, program: &str) -> &str {
        self.versions.get(program).map_or("unknown", String::as_str)
    }

    /// Such as `easycrypt r2026.06, z3 4.13.3`.
    pub fn describe(&self) -> String {
        let programs = self.versions.iter();
        let programs = programs.map(|(name, version)| format!("{name} {version}"));
        Vec::from_iter(programs).join(", ")
    }
}

pub fn version(runner: &Runner, program: &Program, path: &Path) -> Result<String> {
    let ask = |arguments: &[String]| {
        let label = format!("{} {}", path.display(), arguments.join(" "));
        runner.ask(&label, runner.command(path).args(arguments))
    };
    let version = program.accept(&ask(std::slice::from_ref(&program.ask))?);
    let version = version.map_err(|why| anyhow!("{} {why}", path.display()))?;
    if let Some(offer) = &program.offers {
        let (path, word) = (path.display(), &offer.word);
        let offered = ask(&offer.ask)?.contains(word);
        ensure!(offered, "{path} is a build of {version} without {word}");
    }
    Ok(version)
}

/// The first of the `places` that holds `file`, under the prefix of `program` as it is on PATH or
/// of what that links to. The place `.` is the program's own directory.
pub fn library(runner: &Runner, program: &str, places: &[&str], file: &str) -> Option<PathBuf> {
    let link = runner.find(program)?;
    let programs = [fs::canonicalize(&link).ok()?, link];
    let mut directories = programs.iter().flat_map(|program| {
        places.iter().filter_map(|place| match *place {
            "." => Some(program.parent()?.to_owned()),
            _ => Some(program.parent()?.parent()?.join(place)),
        })
    });
    directories.find(|directory| directory.join(file).is_file())
}

/// How to get the first feature that this machine lacks.
pub fn lacking_feature(features: &[Feature]) -> Option<String> {
    features.iter().find_map(|&feature| {
        let name = match feature {
            Feature::Aes => "AES-NI",
            Feature::Avx2 => "AVX2",
            Feature::Avx512 => "AVX-512",
            Feature::Vaes => "VAES",
            Feature::Qemu => {
                let advice = "install qemu-aarch64, as `make test` does";
                let path = env::var_os("PATH").unwrap_or_default();
                let found =
                    env::split_paths(&path).any(|place| place.join("qemu-aarch64").is_file());
                return (!found).then(|| advice.into());
            }
        };
        (!has(feature)).then(|| format!("use x86-64 Linux on a CPU with {name}"))
    })
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn has(feature: Feature) -> bool {
    match feature {
        Feature::Aes => is_x86_feature_detected!("aes"),
        Feature::Avx2 => is_x86_feature_detected!("avx2"),
        Feature::Avx512 => is_x86_feature_detected!("avx512bw"),
        Feature::Vaes => is_x86_feature_detected!("vaes"),
        Feature::Qemu => false,
    }
}

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
fn has(_: Feature) -> bool {
    false
}
