//! A model's `functions.txt`. Each line is empty, a `#` comment, or one of these:
//!
//! ```text
//! source PROTOCOL…    Modules of specs/src, each after those that it uses. Names are in the last.
//! print FUNCTION…     What to print. `f<32>` fixes a const generic. `f/A/B` is named `f_A`, and fails
//!                     unless the enum that has the variants A and B is one of them.
//! given FUNCTION…     What the model defines by hand.
//! flaw NAME           A variant of the source, made by the edits that follow:
//!   in FILE           a file of the last protocol,
//!   - TEXT            text that it has exactly once,
//!   + TEXT            and any number of lines to put in its place.
//! ```

use crate::Error;
use crate::shipped::ProtocolFile;
use crate::shipped::ir::Name;
use std::path::{Path, PathBuf};

/// What to print for one model.
#[derive(Debug, Default)]
pub struct Manifest {
    path: PathBuf,
    pub(super) model: String,
    pub(super) protocols: Vec<String>,
    pub(super) printed: Vec<Entry>,
    pub(super) given: Vec<Entry>,
    pub(super) flaws: Vec<Flaw>,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub line: usize,
    pub name: Name,
    pub generics: Vec<u64>,
    pub states: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Flaw {
    pub line: usize,
    pub name: String,
    edits: Vec<Edit>,
}

#[derive(Debug)]
struct Edit {
    line: usize,
    file: PathBuf,
    find: String,
    replace: String,
}

impl Manifest {
    /// Reads the manifest of `model`. `path` is for messages.
    pub fn parse(model: &str, path: &Path, text: &str) -> Result<Self, Error> {
        let mut manifest = Self {
            path: path.to_owned(),
            model: model.to_owned(),
            ..Self::default()
        };
        let mut file = None;
        for (line, text) in (1..).zip(text.lines().map(str::trim)) {
            if !text.is_empty() && !text.starts_with('#') {
                let read = manifest.read(line, text, &mut file);
                read.ok_or_else(|| manifest.refuse(line, "a line that is unknown or misplaced"))?;
            }
        }
        Ok(manifest)
    }

    fn read(&mut self, line: usize, text: &str, file: &mut Option<PathBuf>) -> Option<()> {
        let (keyword, rest) = text.split_once(' ')?;
        let words = rest.split_whitespace();
        let entry = |word: &str| {
            let mut states = word.split('/');
            let mut parts = states.next()?.split_terminator(['<', '>']);
            Some(Entry {
                line,
                name: Name::new(self.protocols.last()?, parts.next()?),
                generics: parts.map(|n| n.parse().ok()).collect::<Option<_>>()?,
                states: states.map(String::from).collect(),
            })
        };
        let entries = || words.clone().map(entry).collect::<Option<Vec<_>>>();
        match keyword {
            "source" => self.protocols.extend(words.map(String::from)),
            "print" => self.printed.extend(entries()?),
            "given" => self.given.extend(entries()?),
            "flaw" => {
                let (name, edits) = (rest.to_owned(), Vec::new());
                self.flaws.push(Flaw { line, name, edits });
                *file = None;
            }
            "in" => *file = Some(Path::new(self.protocols.last()?).join(rest)),
            "-" => self.flaws.last_mut()?.edits.push(Edit {
                line,
                file: file.clone()?,
                find: rest.to_owned(),
                replace: String::new(),
            }),
            "+" => self.flaws.last_mut()?.edits.last_mut()?.replace += &format!("{rest} "),
            _ => return None,
        }
        Some(())
    }

    /// The sources with a flaw's edits.
    pub(super) fn plant(
        &self,
        flaw: &Flaw,
        sources: &[ProtocolFile],
    ) -> Result<Vec<ProtocolFile>, Error> {
        let mut sources = sources.to_vec();
        for edit in &flaw.edits {
            let file = edit.file.display();
            let source = sources.iter_mut().find(|it| it.path.ends_with(&edit.file));
            let source = source.ok_or_else(|| self.refuse(edit.line, format!("no file {file}")))?;
            let count = source.text.matches(&edit.find).count();
            if count != 1 {
                return Err(self.refuse(edit.line, format!("{file} has this {count} times")));
            }
            source.text = source.text.replace(&edit.find, &edit.replace);
        }
        Ok(sources)
    }

    pub(super) fn refuse(&self, line: usize, reason: impl Into<String>) -> Error {
        let (path, reason) = (self.path.clone(), reason.into());
        Error::Refused { path, line, reason }
    }
}
