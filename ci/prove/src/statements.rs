//! The `statements.txt` beside a `claims.toml`: what the provers print for its claims.
//!
//! A file is a list of named blocks. Claims that share definitions share a file, and each compares
//! the blocks that it rests on.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use similar::TextDiff;

use crate::claims::Claim;
use crate::files;
use crate::process::excerpt;

const HEADER: &str = "Printed by the prover and recorded by `make pin`. Format 1.\n";
const MARK: &str = "\n=== ";

/// Texts by name, such as `theorem Theorems.fexp`.
pub type Statements = BTreeMap<String, String>;

/// The file that holds a claim's statements, if it has any.
pub fn path(claim: &Claim) -> Option<String> {
    let pinned = claim.query.check().is_pinned(claim);
    pinned.then(|| claim.file.replace("claims.toml", "statements.txt"))
}

pub fn read(path: &Path) -> Result<Statements> {
    if !path.exists() {
        return Ok(Statements::new());
    }
    let text = files::read(path)?;
    let blocks = text.split(MARK).skip(1);
    let blocks = blocks.map(|block| block.split_once('\n').unwrap_or((block, "")));
    Ok(blocks
        .map(|(name, text)| (name.trim().to_owned(), tidy(text)))
        .collect())
}

/// Writes the theorems first, since an auditor starts from them. Returns whether the file changed.
pub fn write(path: &Path, statements: &Statements) -> Result<bool> {
    let mut blocks: Vec<_> = statements.iter().collect();
    blocks.sort_by_key(|(name, _)| (!name.starts_with("theorem"), name.starts_with("library")));
    let mut file = HEADER.to_owned();
    for (name, text) in blocks {
        file += &format!("{MARK}{name}\n{}", tidy(text));
    }
    files::update(path, file)
}

/// Succeeds if every printed statement equals its pinned copy.
pub fn compare(printed: &Statements, pinned: &Statements) -> Result<()> {
    let mut differences = String::new();
    for (name, text) in printed {
        let text = tidy(text);
        let (what, old) = match pinned.get(name) {
            Some(old) if *old == text => continue,
            Some(old) => ("changed", old.as_str()),
            None => ("new", ""),
        };
        let diff = TextDiff::from_lines(old, text.as_str());
        differences += &format!("{what}: {name}\n{}", diff.unified_diff());
    }
    ensure!(
        differences.is_empty(),
        "the prover's statements differ from the pinned ones; if that is meant, run `make pin`\n{}",
        excerpt(&differences)
    );
    Ok(())
}

fn tidy(text: &str) -> String {
    let lines = text.trim().lines();
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}
