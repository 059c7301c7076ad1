//! Refuses words that let a prover skip a proof.

use std::path::Path;

use anyhow::{Result, ensure};
use regex::Regex;

use crate::files;

/// As much of a prover's syntax as it takes to tell code from comments and strings.
pub struct Language {
    /// Opens and closes a comment, which may nest.
    pub comment: (&'static str, &'static str),
    /// Matches strings and other text that is not code, apart from those comments.
    pub inert: &'static str,
    /// Matches what is refused.
    pub refused: &'static str,
}

impl Language {
    /// Succeeds if none of the files has a refused word in its code.
    pub fn scan(&self, root: &Path, paths: &[String]) -> Result<()> {
        let (open, inert, refused) = (regex::escape(self.comment.0), self.inert, self.refused);
        let token = Regex::new(&format!("{inert}|(?<comment>{open})|(?<word>{refused})"))?;
        let mut found = Vec::new();
        for path in paths {
            let source = files::read(&root.join(path))?;
            let mut at = 0;
            while let Some(next) = token.captures_at(&source, at) {
                at = next.get_match().end();
                if next.name("comment").is_some() {
                    at += self.rest_of_comment(&source.as_bytes()[at..]);
                } else if let Some(word) = next.name("word") {
                    let line = source[..at].lines().count();
                    found.push(format!("{path}:{line}: `{}` is refused", word.as_str()));
                }
            }
        }
        ensure!(found.is_empty(), found.join("\n"));
        Ok(())
    }

    fn rest_of_comment(&self, text: &[u8]) -> usize {
        let (open, close) = (self.comment.0.as_bytes(), self.comment.1.as_bytes());
        let (mut at, mut depth) = (0, 1);
        while depth > 0 && at < text.len() {
            if text[at..].starts_with(close) {
                (at, depth) = (at + close.len(), depth - 1);
            } else if text[at..].starts_with(open) {
                (at, depth) = (at + open.len(), depth + 1);
            } else {
                at += 1;
            }
        }
        at
    }
}
