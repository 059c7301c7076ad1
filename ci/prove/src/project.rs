//! A checkout of the project, held for one run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::claims::Manifest;
use crate::files;
use crate::tools::{self, Tool};

/// Where reports, logs and scratch files go, whatever `CARGO_TARGET_DIR` says.
pub const WORK: &str = "target/prove";
/// What Lake keeps between runs.
pub const LEAN_BUILD: &str = "proofs/lean/.lake";

pub struct Project {
    pub root: PathBuf,
    pub manifest: Manifest,
    pub tools: BTreeMap<String, Tool>,
    /// How many provers may run at once.
    pub jobs: NonZeroUsize,
    /// Variables that every child process gets on top of ours.
    pub environment: BTreeMap<&'static str, OsString>,
    /// Whether to tell the user about each step.
    pub progress: bool,
    _exclusive: File,
}

impl Project {
    /// Reads the claims and tools, then waits until no other run uses this checkout.
    pub fn open(root: &Path, jobs: NonZeroUsize) -> Result<Self> {
        let root = fs::canonicalize(root).with_context(|| root.display().to_string())?;
        let tools = files::read_toml(&root, tools::PATH)?;
        let manifest = Manifest::read(&root, &tools)?;
        Ok(Self {
            _exclusive: files::lock(&root.join(WORK).join("running"))?,
            root,
            manifest,
            tools,
            jobs,
            environment: BTreeMap::new(),
            progress: true,
        })
    }

    pub fn work(&self, name: &str) -> PathBuf {
        self.root.join(WORK).join(name)
    }

    pub fn say(&self, line: std::fmt::Arguments) {
        if self.progress {
            eprintln!("{line}");
        }
    }
}
