//! `ci/tools.toml`: the provers, and the versions of them that will do.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::Deserialize;

pub const PATH: &str = "ci/tools.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    /// What a user has to install.
    pub name: String,
    /// Where its makers say how.
    pub instructions: String,
    /// What its claims are about, for a run that could not check them.
    pub checks: Option<String>,
    /// Whether its claims fall back on the lock when it is missing. Otherwise they fail.
    pub optional: bool,
    #[serde(default)]
    pub programs: BTreeMap<String, Program>,
}

/// Each version here may be the start of one: `4.13` stands for 4.13.3, and not for 4.130.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// The argument that makes the program print its version.
    pub ask: String,
    /// The only version that will do, since the program's output is committed.
    pub version: Option<String>,
    /// A build that names this commit is that version, whatever it calls itself.
    commit: Option<String>,
    /// A checker may be this version, or any later one.
    oldest: Option<String>,
    /// The versions with which the claims are known to pass, if a later one might not manage.
    tried: Option<Vec<String>>,
    /// Something that not every build of the version can do.
    pub offers: Option<Offer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    pub ask: Vec<String>,
    /// What the answer must contain.
    pub word: String,
}

impl Program {
    /// The version in the program's answer, if it will do.
    pub fn accept(&self, answer: &str) -> Result<String> {
        let mut commit = self.commit.iter();
        if let Some(commit) = commit.find(|commit| answer.contains(*commit)) {
            return Ok(commit.clone());
        }
        let line = answer.lines().next().unwrap_or_default();
        let numbered = Regex::new(r"\br?\d+(\.\d+)+[\w+-]*")?;
        let found = answer.lines().take(2).find_map(|line| numbered.find(line));
        let found = found.with_context(|| format!("names no version in {line:?}"))?;
        let found = found.as_str();
        if let Some(version) = &self.version {
            let right = starts(found, version);
            ensure!(right, "is version {found}, and the proofs need {version}");
        }
        if let Some(oldest) = &self.oldest {
            ensure!(
                numbers(found) >= numbers(oldest),
                "is version {found}, and the proofs need {oldest} or later"
            );
        }
        Ok(found.into())
    }

    pub fn was_tried(&self, version: &str) -> bool {
        let among = |tried: &Vec<String>| tried.iter().any(|start| starts(version, start));
        self.tried.as_ref().is_none_or(among)
    }
}

fn starts(version: &str, start: &str) -> bool {
    let rest = version.strip_prefix(start);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn numbers(version: &str) -> Vec<u64> {
    let parts = version.split(|c: char| !c.is_ascii_digit());
    parts.filter_map(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::Program;

    fn accepted(keys: &str, answer: &str) -> Option<String> {
        let program: Program = toml::from_str(&format!("ask = '-v'\n{keys}")).unwrap();
        program.accept(answer).ok()
    }

    #[test]
    fn an_exact_version_matches_up_to_a_dot() {
        for (version, answer, found) in [
            ("4.13", "Z3 version 4.13.3 - 64 bit", Some("4.13.3")),
            ("4.13", "Z3 version 4.130.1", None),
            ("4.13", "Z3 version 14.13.1", None),
            ("4.33.0", "Lean (version 4.33.0, commit 5d)", Some("4.33.0")),
            ("4.33.0", "Lean (version 4.33.0-rc1, x)", None),
        ] {
            let keys = format!("version = '{version}'");
            assert_eq!(accepted(&keys, answer).as_deref(), found);
        }
    }

    #[test]
    fn a_range_goes_by_numbers() {
        for (oldest, answer, found) in [
            ("2.06", "Cryptoverif 2.11. Cryptographic", Some("2.11")),
            ("2.06", "Cryptoverif 2.05. Cryptographic", None),
            ("4.8", "Z3 version 4.12.6 - 64 bit", Some("4.12.6")),
            (
                "r2026.06",
                "git-hash: r2026.07-3-gab",
                Some("r2026.07-3-gab"),
            ),
            (
                "r2026.06",
                "git-hash: n/a\nload-path:\n  /ocaml.2030.1",
                None,
            ),
        ] {
            let keys = format!("oldest = '{oldest}'");
            assert_eq!(accepted(&keys, answer).as_deref(), found);
        }
    }

    #[test]
    fn a_build_of_the_commit_may_call_itself_anything() {
        let keys = "version = '0.3.7'\ncommit = '37ec'";
        assert!(accepted(keys, "hax \nversion=0.4.0\ncommit=37ecb8").is_some());
        assert!(accepted(keys, "hax \nversion=0.4.0\ncommit=5a1b00").is_none());
    }
}
