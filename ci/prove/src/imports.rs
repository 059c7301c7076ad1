//! The files that a source really reads, by following its language's imports.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::{Captures, Regex};

use crate::files;
use crate::query::Models;
use crate::tree::Tree;

pub const EASYCRYPT: &str = "{proofs,extraction}/easycrypt/**/*.{ec,eca}";
const LEAN_ROOTS: [&str; 3] = ["proofs/lean", "extraction/lean", "extraction/hax"];

static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let jasmin = r#"\brequire(?: ?"[^"]*")+"#;
    [jasmin, r"\brequire\b[^.]*", r"\bimport (?:all )?(\S+)"]
        .map(|pattern| Regex::new(pattern).expect("a constant pattern"))
});

/// A file that a claim reads.
pub struct Import {
    pub path: String,
    /// Stands for its code, and for its name where the tool goes by that, but never for its folder.
    pub digest: String,
}

impl Import {
    /// A file that is missing has a digest too. The check itself says what is wrong.
    pub fn named(tree: &Tree, path: &str, name: &str) -> Result<Self> {
        let content = tree.has(path).then(|| tree.source(path)).transpose()?;
        let content = content.map(|source| source.content()).unwrap_or_default();
        Ok(Self {
            path: path.into(),
            digest: files::digest(format!("{name} {content}")),
        })
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn code<'a>(tree: &'a Tree, path: &str) -> Result<&'a str> {
    match tree.has(path) {
        true => Ok(tree.source(path)?.code().unwrap_or_default()),
        false => Ok(""),
    }
}

/// `path` and what it requires, in the order in which they are first named. In the digests, that
/// order stands for the paths.
pub fn jasmin(tree: &Tree, path: &str) -> Result<Vec<Import>> {
    let (mut paths, mut imports) = (vec![path.to_owned()], Vec::new());
    while let Some(path) = paths.get(imports.len()).cloned() {
        let numbered = PATTERNS[0].replace_all(code(tree, &path)?, |found: &Captures| {
            let mut numbers = String::from("require");
            for required in found[0].split('"').skip(1).step_by(2) {
                let required = beside(&path, required);
                let known = paths.iter().position(|path| *path == required);
                numbers += &format!(" {}", known.unwrap_or(paths.len()));
                paths.extend(known.is_none().then_some(required));
            }
            numbers
        });
        let digest = files::digest(&*numbered);
        imports.push(Import { path, digest });
    }
    Ok(imports)
}

fn beside(file: &str, relative: &str) -> String {
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in relative.split('/').filter(|part| *part != ".") {
        match part {
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The name of the EasyCrypt theory in a file.
pub fn theory(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

/// The files of the project's theories that `roots` are or require, by theory.
pub fn theories<'a>(
    tree: &'a Tree,
    roots: impl IntoIterator<Item = &'a str>,
) -> Result<BTreeMap<&'a str, Vec<String>>> {
    let all = tree.list(&[EASYCRYPT])?;
    let (mut found, mut pending) = (BTreeMap::new(), Vec::from_iter(roots));
    while let Some(name) = pending.pop() {
        let paths: Vec<_> = all.iter().filter(|p| theory(p) == name).cloned().collect();
        if paths.is_empty() || found.contains_key(name) {
            continue;
        }
        for path in &paths {
            for command in PATTERNS[1].find_iter(code(tree, path)?) {
                pending.extend(command.as_str().split([' ', '[', ']']));
            }
        }
        found.insert(name, paths);
    }
    Ok(found)
}

/// `path` and the project's Lean modules that it imports.
fn lean(tree: &Tree, path: &str) -> Result<Vec<Import>> {
    let (mut imports, mut read) = (vec![Import::named(tree, path, "")?], 0);
    while let Some(import) = imports.get(read) {
        for found in PATTERNS[2].captures_iter(code(tree, &import.path)?) {
            let paths =
                LEAN_ROOTS.map(|root| format!("{root}/{}.lean", found[1].replace('.', "/")));
            for path in paths.iter().filter(|path| tree.has(path)) {
                if imports.iter().all(|import| import.path != *path) {
                    imports.push(Import::named(tree, path, &found[1])?);
                }
            }
        }
        read += 1;
    }
    Ok(imports)
}

/// The files that a script reads, each with its path below the glob's folder. A glob that ends in
/// `.jazz` or `.lean` also brings in what its files import.
pub fn globs(tree: &Tree, globs: &[String]) -> Result<Vec<Import>> {
    let (excluded, taken): (Vec<_>, Vec<_>) = globs.iter().partition(|g| g.starts_with('!'));
    let mut imports = Vec::new();
    for glob in taken {
        for path in tree.list(&[&excluded[..], &[glob]].concat())? {
            let mut read = match glob.rsplit('.').next() {
                Some("jazz") => jasmin(tree, &path)?,
                Some("lean") => lean(tree, &path)?,
                _ => vec![Import::named(tree, &path, "")?],
            };
            let name = &path[files::fixed_part(glob).len()..];
            read[0].digest = files::digest(format!("{name} {}", read[0].digest));
            imports.extend(read);
        }
    }
    Ok(imports)
}

/// Refuses a glob, or one of its alternatives, that matches no file. After a move, the lock would
/// otherwise lose sight of that file.
pub fn all_match(tree: &Tree, globs: &[String]) -> Result<()> {
    for glob in globs.iter().filter(|glob| !glob.starts_with('!')) {
        let braces = glob.split_once('{');
        match braces.and_then(|(before, rest)| Some((before, rest.split_once('}')?))) {
            Some((before, (choices, after))) => {
                let choices = choices.split(',').map(|c| format!("{before}{c}{after}"));
                all_match(tree, &Vec::from_iter(choices))?;
            }
            None => ensure!(!tree.list(&[glob])?.is_empty(), "{glob} matches no file"),
        }
    }
    Ok(())
}

/// The model files of a claim.
pub fn models(tree: &Tree, query: &Models) -> Result<Vec<String>> {
    let mut models = Vec::new();
    for glob in &query.models {
        let matched = tree.list(&[glob])?;
        ensure!(!matched.is_empty(), "{glob} matches no file");
        models.extend(matched);
    }
    Ok(models)
}
