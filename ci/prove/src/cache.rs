//! `target/prove/cache.json`: the checks that have passed in this checkout, so that a run with
//! nothing changed need not repeat them. Unlike the lock, it goes by exact bytes and by the very
//! programs that ran.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::claims::Claim;
use crate::project::Project;
use crate::query::Query;
use crate::tree::Tree;
use crate::{files, imports, inputs, lock};

const FILE: &str = "cache.json";
/// Hidden files that change what cargo builds.
const CARGO_CONFIGURATION: [&str; 2] = [".cargo/config.toml", ".cargo/config"];

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Key {
    /// The files that the check may read, the driver, and the tool.
    pub sources: String,
    pub statements: String,
}

#[derive(Deserialize, Serialize)]
pub struct Entry {
    pub key: Key,
    /// Whether it passed in half of its time.
    pub hurried: bool,
    pub note: Option<String>,
}

/// By claim.
pub type Cache = BTreeMap<String, Entry>;

/// A cache that cannot be read is an empty one.
pub fn read(project: &Project) -> Cache {
    let bytes = fs::read(project.work(FILE)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

pub fn write(project: &Project, cache: &Cache) -> Result<()> {
    files::update(&project.work(FILE), serde_json::to_vec(cache)?).map(drop)
}

/// Computes the keys for one state of the files.
pub struct Keys<'a> {
    tree: &'a Tree,
    /// The driver, and all claims, since those that share a model must account for all its results.
    common: String,
    /// For scripts and for Lean, which runs scripts. They may read any file, and may run cargo.
    everything: String,
}

impl<'a> Keys<'a> {
    pub fn new(project: &Project, tree: &'a Tree, rust: &str) -> Result<Self> {
        let written = [&format!("!{}", lock::PATH), "!**/statements.txt"];
        let mut everything = listing(tree, tree.list(&[&["*"][..], &written].concat())?)? + rust;
        for path in CARGO_CONFIGURATION {
            everything += &files::digest(fs::read(project.root.join(path)).unwrap_or_default());
        }
        let variables = std::env::vars_os().filter(|(name, _)| {
            let prefixes = [
                "RUST",
                "CARGO_BUILD_RUST",
                "CARGO_ENCODED_",
                "CARGO_PROFILE_",
            ];
            let name = name.to_string_lossy();
            prefixes.iter().any(|prefix| name.starts_with(prefix)) || name.ends_with("RUSTFLAGS")
        });
        everything += &format!("{:?}", BTreeMap::from_iter(variables));
        let manifest = listing(
            tree,
            tree.list(&["**/claims.toml", "**/easycrypt.project"])?,
        )?;
        Ok(Self {
            tree,
            common: files::digest(files::stamp(&std::env::current_exe()?)? + &manifest),
            everything: files::digest(everything),
        })
    }

    /// `tool` is the identity of the claim's tool.
    pub fn of(&self, claim: &Claim, tool: &str) -> Result<Key> {
        let tree = self.tree;
        let sources = match claim.query {
            Query::Generated(_) | Query::Test(_) | Query::Lean(_) => self.everything.clone(),
            Query::Easycrypt(_) => listing(tree, tree.list(&[imports::EASYCRYPT])?)?,
            _ => {
                let sources = inputs::sources(tree, claim)?;
                listing(tree, sources.into_iter().map(|import| import.path))?
            }
        };
        Ok(Key {
            sources: files::digest([&self.common, tool, &sources].join("\n")),
            statements: files::digest(listing(tree, claim.statements_file())?),
        })
    }
}

fn listing(tree: &Tree, paths: impl IntoIterator<Item = String>) -> Result<String> {
    let paths = paths.into_iter().filter(|path| tree.has(path));
    let line = |path: String| Ok(format!("{} {path}\n", tree.source(&path)?.digest));
    paths.map(line).collect()
}
