//! How much of the Rust that users run is translated for the provers, and what the rest does.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::files;

/// Every file here must be in a group.
const SHIPPED: &str = "{primitives,rust-wrapper}/src/**/*.rs";
/// Counts are rounded to this, so that a small change leaves the page as it is.
const STEP: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// Globs. A file is in the first group that matches it.
    files: Vec<String>,
    does: String,
    #[serde(default)]
    proved: bool,
}

/// The lines that are neither blank, comments nor unit tests.
fn count(path: &str, text: &str) -> usize {
    let code = text.split("\n#[cfg(test)]\n").next().unwrap_or_default();
    let lines = code.lines().map(str::trim);
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with("//");
    match path.ends_with("/tests.rs") {
        true => 0,
        false => lines.filter(is_code).count(),
    }
}

pub fn table(root: &Path, groups: &[Group]) -> Result<String> {
    if groups.is_empty() {
        return Ok(String::new());
    }
    let (mut seen, mut rows, mut unproved) = (BTreeSet::new(), String::new(), 0);
    for group in groups {
        let mut lines = 0;
        for path in files::list(root, &group.files)? {
            if seen.insert(path.clone()) {
                lines += count(&path, &files::read(&root.join(&path))?);
            }
        }
        ensure!(lines > 0, "no code is left for {:?}", group.files);
        let lines = (lines + STEP / 2) / STEP * STEP;
        let (status, open) = if group.proved {
            ("yes", 0)
        } else {
            ("no", lines)
        };
        unproved += open;
        rows += &format!("| {lines} | {status} | {} |\n", group.does);
    }
    for path in files::list(root, &[SHIPPED.to_owned()])? {
        ensure!(seen.contains(&path), "no group of code has {path}");
    }
    Ok(format!(
        "\n### Lines of Rust\n\nAbout {unproved} lines of the Rust that users run are not proved. \
         Counts leave out comments, blank lines and tests, and are rounded to {STEP}.\n\n\
         | Lines | Proved | What they do |\n|---|---|---|\n{rows}"
    ))
}
