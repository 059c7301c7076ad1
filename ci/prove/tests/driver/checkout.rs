//! A default checkout on Windows or macOS has the same files as one on Linux.

use std::collections::BTreeSet;
use std::process::Command;

use regex::Regex;

use crate::fixture::repository;

/// The entries that `git ls-files` gives with this flag: what it says of each, and the path.
fn listed(flag: &str) -> Vec<(String, String)> {
    let mut git = Command::new("git");
    let git = git.args(["ls-files", "-z", flag]).current_dir(repository());
    let listing = String::from_utf8(git.output().unwrap().stdout).unwrap();
    let entries = listing.split('\0').filter_map(|line| line.split_once('\t'));
    let entries = Vec::from_iter(entries.map(|(facts, path)| (facts.into(), path.into())));
    assert!(entries.len() > 100);
    entries
}

#[test]
fn git_converts_no_line_endings() {
    for (facts, path) in listed("--eol") {
        assert!(facts.contains("attr/-text"), "{path}: {facts}");
    }
}

#[test]
fn nothing_is_a_symbolic_link() {
    for (facts, path) in listed("--stage") {
        assert!(facts.starts_with("100"), "{path}: {facts}");
    }
}

#[test]
fn every_name_is_allowed_and_stays_apart_without_case() {
    let devices = r"(^|/)(aux|con|nul|prn|com\d|lpt\d)($|[./])";
    let refused = Regex::new(&format!(r#"[\\:*?"<>|]|[. ]($|/)|{devices}"#)).unwrap();
    let mut seen = BTreeSet::new();
    for (_, path) in listed("--stage") {
        let path = path.to_lowercase();
        assert!(
            !refused.is_match(&path) && seen.insert(path.clone()),
            "{path}"
        );
    }
}
