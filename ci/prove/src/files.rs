//! Finding, hashing and writing the project's files.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

pub const EXCERPT_LINES: usize = 40;

/// The files under `root` that the globs match, sorted, as paths relative to `root`.
///
/// A glob that matches a directory takes all that is in it, and one that starts with `!` takes
/// files away again. Hidden files, editors' backups and build products are never listed.
pub fn list(root: &Path, globs: &[impl AsRef<str>]) -> Result<Vec<String>> {
    let filter = Filter::new(globs)?;
    let mut found = Vec::new();
    let walk = WalkDir::new(root).min_depth(1).into_iter();
    for entry in walk.filter_entry(is_source) {
        let entry = entry?;
        let path = entry.path().strip_prefix(root)?.to_string_lossy();
        if filter.takes(&path) && entry.path().is_file() {
            found.push(path.into_owned());
        }
    }
    found.sort();
    Ok(found)
}

/// The globs of [`list`].
pub struct Filter {
    /// What every path that is taken starts with, to spare most paths the matching.
    starts: Vec<String>,
    taken: GlobSet,
    excluded: GlobSet,
}

impl Filter {
    pub fn new(globs: &[impl AsRef<str>]) -> Result<Self> {
        let (mut taken, mut excluded) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        let mut starts = Vec::new();
        for glob in globs.iter().map(AsRef::as_ref) {
            let (set, glob) = match glob.strip_prefix('!') {
                Some(rest) => (&mut excluded, rest),
                None => {
                    starts.push(fixed_part(glob).into());
                    (&mut taken, glob)
                }
            };
            set.add(GlobBuilder::new(glob).literal_separator(true).build()?);
        }
        Ok(Self {
            starts,
            taken: taken.build()?,
            excluded: excluded.build()?,
        })
    }

    pub fn takes(&self, path: &str) -> bool {
        let within = |set: &GlobSet| Path::new(path).ancestors().any(|part| set.is_match(part));
        self.starts.iter().any(|start| path.starts_with(start))
            && within(&self.taken)
            && !within(&self.excluded)
    }
}

/// A glob up to the last folder before its first wildcard.
pub fn fixed_part(glob: &str) -> &str {
    match glob.find(['*', '?', '[', '{', '\\']) {
        Some(wildcard) => &glob[..glob[..wildcard].rfind('/').unwrap_or(0)],
        None => glob,
    }
}

fn is_source(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let built = entry.depth() <= 2 && name == "target";
    !(built || name.starts_with('.') || name.ends_with('~') || name.ends_with(".eco"))
}

/// SHA-256, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Tells a program from one that has replaced it, without reading it.
pub fn stamp(program: &Path) -> Result<String> {
    let (path, file) = (fs::canonicalize(program)?, fs::metadata(program)?);
    Ok(format!("{path:?} {} {:?}", file.len(), file.modified()?))
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The start of a long text.
pub fn excerpt(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().take(EXCERPT_LINES + 1).collect();
    if let Some(last) = lines.get_mut(EXCERPT_LINES) {
        *last = "...";
    }
    lines.join("\n")
}

pub fn read_toml<T: DeserializeOwned>(root: &Path, path: &str) -> Result<T> {
    toml::from_str(&read(&root.join(path))?).with_context(|| path.to_owned())
}

/// Writes a file unless it has this content already, so that build caches stay valid.
/// Returns whether it wrote.
pub fn update(path: &Path, content: impl AsRef<[u8]>) -> Result<bool> {
    if fs::read(path).is_ok_and(|old| old == content.as_ref()) {
        return Ok(false);
    }
    create_parent(path)?;
    fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(true)
}

/// Makes the files that `globs` match under `to` equal those under `from`.
/// Returns the paths that it wrote or removed.
pub fn mirror(from: &Path, to: &Path, globs: &[impl AsRef<str>]) -> Result<Vec<String>> {
    let wanted = list(from, globs)?;
    let mut touched = list(to, globs)?;
    touched.retain(|path| !wanted.contains(path));
    for path in &touched {
        remove(&to.join(path))?;
    }
    for path in wanted {
        let (source, copy) = (from.join(&path), to.join(&path));
        if update(&copy, fs::read(&source)?)? {
            fs::set_permissions(copy, fs::metadata(source)?.permissions())?;
            touched.push(path);
        }
    }
    Ok(touched)
}

/// Removes a file or a directory tree, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    let result = if path.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    };
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot remove {}", path.display())),
    }
}

pub fn empty_directory(path: &Path) -> Result<()> {
    remove(path)?;
    create_directory(path)
}

pub fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), create_directory)
}

fn create_directory(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

/// Takes a lock that lasts until the returned file is closed.
pub fn lock(path: &Path) -> Result<File> {
    create_parent(path)?;
    let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            eprintln!("waiting for another run, which holds {}", path.display());
            file.lock()?;
        }
        other => other?,
    }
    Ok(file)
}

/// Fills `directory` with links to all programs on our PATH but the `hidden` ones. As a PATH, it
/// stands for a machine that lacks them.
pub fn path_without(hidden: &BTreeSet<&str>, directory: &Path) -> Result<()> {
    empty_directory(directory)?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let listings = std::env::split_paths(&path).filter_map(|dir| fs::read_dir(dir).ok());
    for program in listings.flatten().flatten() {
        let name = program.file_name();
        let link = directory.join(&name);
        if !hidden.contains(&*name.to_string_lossy()) && !link.is_symlink() {
            std::os::unix::fs::symlink(std::path::absolute(program.path())?, link)?;
        }
    }
    Ok(())
}
