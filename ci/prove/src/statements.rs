//! The `statements.txt` beside a `claims.toml`: what the provers print for its claims.
//!
//! A file is a list of named blocks. Claims may share blocks, and each compares those that it rests
//! on. Line breaks do not count. What another version of the prover may rightly print otherwise, such
//! as a bound, has the version in its name, and is compared only when that version runs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use similar::TextDiff;

use crate::claims::Claim;
use crate::files;
use crate::query::Query;
use crate::tree::Tree;

const HEADER: &str = "Printed by the prover and recorded by `make pin`. Format 1.\n";
const MARK: &str = "\n=== ";
const VERSION_MARK: &str = ", from version ";

/// Texts by name, such as `theorem Theorems.fexp`.
pub type Statements = BTreeMap<String, String>;

/// The name of a block that only this version of its prover need print.
pub fn versioned(name: &str, version: &str) -> String {
    format!("{name}{VERSION_MARK}{version}")
}

fn unversioned(name: &str) -> &str {
    name.split(VERSION_MARK).next().unwrap_or(name)
}

/// All blocks of the claim's file.
pub fn pinned(tree: &Tree, claim: &Claim) -> Result<Statements> {
    let Some(path) = claim.statements_file().filter(|path| tree.has(path)) else {
        return Ok(Statements::new());
    };
    let blocks = tree.source(&path)?.text.split(MARK).skip(1);
    let blocks = blocks.map(|block| block.split_once('\n').unwrap_or((block, "")));
    Ok(blocks
        .map(|(name, text)| (name.trim().to_owned(), tidy(text)))
        .collect())
}

/// Whether the claim's check must print this block, once it is pinned. A shared theorem or
/// definition may be there for another claim, and the check itself fails without its own theorems.
pub fn is_due(claim: &Claim, name: &str) -> bool {
    match claim.query {
        Query::Easycrypt(_) => name.starts_with("axioms ") || name.starts_with("library axioms"),
        Query::Lean(_) => false,
        _ => name.split([' ', ':']).next() == Some(&claim.id),
    }
}

/// Puts `printed` in the place of the same blocks of `kept`, from whichever version. Writes the
/// theorems first, since an auditor starts from them. Returns whether the file changed.
pub fn write(path: &Path, mut kept: Statements, printed: Statements) -> Result<bool> {
    let replaced: Vec<_> = printed.keys().map(|name| unversioned(name)).collect();
    kept.retain(|name, _| !replaced.contains(&unversioned(name)));
    kept.extend(printed);
    let mut blocks = Vec::from_iter(kept);
    blocks.sort_by_key(|(name, _)| (!name.starts_with("theorem"), name.contains(VERSION_MARK)));
    let mut file = HEADER.to_owned();
    for (name, text) in blocks {
        file += &format!("{MARK}{name}\n{}", tidy(&text));
    }
    files::update(path, file)
}

/// Succeeds if every printed statement equals its pinned copy, and none is missing. Returns the
/// version that the pinned copies are from, if some could not be compared for that reason.
pub fn compare<'a>(
    claim: &Claim,
    printed: &Statements,
    pinned: &'a Statements,
) -> Result<Option<&'a str>> {
    let (mut differences, mut other_version) = (String::new(), None);
    for (name, text) in printed {
        let mut versions = pinned
            .keys()
            .filter_map(|name| name.split_once(VERSION_MARK));
        let twin = versions.find(|(base, _)| *base != name && *base == unversioned(name));
        let (what, old) = match (pinned.get(name), twin) {
            (Some(old), _) if old.split_whitespace().eq(text.split_whitespace()) => continue,
            (Some(old), _) => ("changed", old.as_str()),
            (None, Some((_, version))) => {
                other_version = Some(version);
                continue;
            }
            (None, None) => ("new", ""),
        };
        let text = tidy(text);
        let diff = TextDiff::from_lines(old, text.as_str());
        differences += &format!("{what}: {name}\n{}", diff.unified_diff());
    }
    for name in pinned.keys().filter(|name| is_due(claim, name)) {
        if !printed.keys().any(|n| unversioned(n) == unversioned(name)) {
            differences += &format!("missing: {name}\n");
        }
    }
    ensure!(
        differences.is_empty(),
        "the prover's statements differ from the pinned ones; if that is meant, run `make pin`\n{}",
        files::excerpt(&differences)
    );
    Ok(other_version)
}

fn tidy(text: &str) -> String {
    let lines = text.trim().lines();
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}
