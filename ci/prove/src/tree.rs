//! The project's files, each read at most once.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};

use crate::{files, language};

/// Written during a run, and not committed.
const PRODUCTS: [&str; 3] = ["!proofs/lean/Generated", "!fuzz/corpus", "!fuzz/artifacts"];

pub struct Tree {
    root: PathBuf,
    files: BTreeMap<String, OnceLock<Result<Source, String>>>,
}

pub struct Source {
    pub text: String,
    /// The digest of its bytes.
    pub digest: String,
    path: String,
    code: OnceLock<Option<String>>,
}

impl Source {
    /// The text without comments, if its language is known.
    pub fn code(&self) -> Option<&str> {
        let code = || language::code(&self.path, &self.text);
        self.code.get_or_init(code).as_deref()
    }

    /// A digest that comments do not change.
    pub fn content(&self) -> String {
        self.code().map_or(self.digest.clone(), files::digest)
    }
}

impl Tree {
    pub fn open(root: &Path) -> Result<Self> {
        let paths = files::list(root, &[&["*"][..], &PRODUCTS].concat())?;
        Ok(Self {
            root: root.into(),
            files: paths.into_iter().map(|p| (p, OnceLock::new())).collect(),
        })
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// As [`files::list`].
    pub fn list(&self, globs: &[impl AsRef<str>]) -> Result<Vec<String>> {
        let filter = files::Filter::new(globs)?;
        let paths = self.files.keys().filter(|path| filter.takes(path));
        Ok(paths.cloned().collect())
    }

    pub fn source(&self, path: &str) -> Result<&Source> {
        let cell = self.files.get(path);
        let source = cell.with_context(|| format!("there is no file {path}"))?;
        let source = source.get_or_init(|| {
            let bytes = fs::read(self.root.join(path)).map_err(|why| why.to_string())?;
            Ok(Source {
                text: String::from_utf8_lossy(&bytes).into_owned(),
                digest: files::digest(bytes),
                path: path.into(),
                code: OnceLock::new(),
            })
        });
        let source = source.as_ref();
        source.map_err(|why| anyhow!("cannot read {path}: {why}"))
    }

    /// Succeeds if none of the files has a word in its code that lets a prover skip a proof.
    pub fn scan(&self, paths: &[String]) -> Result<()> {
        let mut found = Vec::new();
        for path in paths {
            found.extend(language::refusals(path, &self.source(path)?.text));
        }
        ensure!(found.is_empty(), found.join("\n"));
        Ok(())
    }
}
