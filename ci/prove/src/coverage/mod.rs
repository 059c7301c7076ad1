//! The soundness page's table of public functions against properties.
//!
//! `proofs/coverage.toml` points each cell at claims or at tests, and the cell's words come from
//! those. A function in no row is an error, and so is a pointer to nothing.

mod api;
mod macros;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use globset::Glob;
use serde::Deserialize;

use crate::claims::{Claim, Manifest, Verdict};
use crate::{files, pattern, tools};

const PATH: &str = "proofs/coverage.toml";
const PAGE: &str = "docs/assurance/soundness.md";
const START: &str = "<!-- `make generate` writes from here -->\n";
const END: &str = "<!-- to here. -->";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    properties: Vec<String>,
    row: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    /// Globs. A function is in the first row that matches it.
    functions: Vec<String>,
    #[serde(default)]
    cells: BTreeMap<String, Cell>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cell {
    /// Patterns over claims, as in `ONLY`.
    #[serde(default)]
    claims: Vec<String>,
    /// What those claims are about, if it is less than the function: "assembly", "model".
    of: Option<String>,
    /// A file with tests.
    tests: Option<String>,
}

/// The page, with its table written afresh.
pub fn page(root: &Path) -> Result<String> {
    let tools = files::read_toml(root, tools::PATH)?;
    let manifest = Manifest::read(root, &tools)?;
    let table: Table = files::read_toml(root, PATH)?;
    let text = table.render(root, &manifest).context(PATH)?;
    let page = files::read(&root.join(PAGE))?;
    let parts = page.split_once(START).zip(page.split_once(END));
    let ((before, _), (_, after)) = parts.with_context(|| format!("{PAGE} lacks its markers"))?;
    Ok(format!("{before}{START}\n{text}\n{END}{after}"))
}

fn parse(root: &Path, file: &str) -> Result<syn::File> {
    syn::parse_file(&files::read(&root.join(file))?).with_context(|| file.to_owned())
}

fn is_test(item: &syn::Item) -> bool {
    matches!(item, syn::Item::Fn(item) if item.attrs.iter().any(|a| a.path().is_ident("test")))
}

impl Table {
    fn render(&self, root: &Path, manifest: &Manifest) -> Result<String> {
        let mut functions = api::functions(root)?;
        let mut text = format!("| Functions | {} |\n", self.properties.join(" | "));
        text += &format!("|---{}|\n", "|---".repeat(self.properties.len()));
        for row in &self.row {
            text += &format!("| {} |", row.take(&mut functions)?);
            for property in row.cells.keys() {
                let known = self.properties.contains(property);
                ensure!(known, "there is no property `{property}`");
            }
            for property in &self.properties {
                let cell = row.cells.get(property);
                let cell = cell.map(|cell| cell.render(root, manifest));
                text += &format!(" {} |", cell.transpose()?.unwrap_or("Neither".into()));
            }
            text += "\n";
        }
        let left = Vec::from_iter(functions).join(", ");
        ensure!(left.is_empty(), "no row has {left}");
        Ok(text)
    }
}

impl Row {
    /// Removes the row's functions from `left`, and names them type by type.
    fn take(&self, left: &mut BTreeSet<String>) -> Result<String> {
        let mut by_owner = BTreeMap::<String, Vec<String>>::new();
        for glob in &self.functions {
            let matcher = Glob::new(glob)?.compile_matcher();
            let taken: Vec<_> = left
                .iter()
                .filter(|f| matcher.is_match(f))
                .cloned()
                .collect();
            ensure!(!taken.is_empty(), "`{glob}` matches no public function");
            for path in taken {
                left.remove(&path);
                let (owner, name) = path.split_at(path.rfind(':').map_or(0, |at| at + 1));
                by_owner.entry(owner.into()).or_default().push(name.into());
            }
        }
        let name = |(owner, names): (String, Vec<String>)| match &names[..] {
            [name] => format!("`{owner}{name}`"),
            _ => format!("`{owner}{{{}}}`", names.join(", ")),
        };
        Ok(Vec::from_iter(by_owner.into_iter().map(name)).join(", "))
    }
}

impl Cell {
    fn render(&self, root: &Path, manifest: &Manifest) -> Result<String> {
        let mut proofs = Vec::new();
        for pattern in &self.claims {
            let holding = manifest
                .claims
                .iter()
                .filter(|c| c.expect == Verdict::Holds);
            let claims = pattern::select(holding, |claim: &Claim| &claim.id, Some(pattern))?;
            let tools = BTreeSet::from_iter(claims.iter().map(|claim| claim.tool.as_str()));
            let tools = Vec::from_iter(tools).join(", ");
            proofs.push(format!("`{pattern}` ({tools})"));
        }
        let mut parts = Vec::new();
        if !proofs.is_empty() {
            let of = self.of.iter().map(|of| format!(" of the {of}"));
            parts.push(format!(
                "**Proved**{}: {}",
                String::from_iter(of),
                proofs.join(", ")
            ));
        }
        if let Some(file) = &self.tests {
            let tested = parse(root, file)?.items.iter().any(is_test);
            ensure!(tested, "{file} has no test");
            parts.push(format!("[Tested](../../{file})"));
        }
        ensure!(!parts.is_empty(), "a cell has neither claims nor tests");
        Ok(parts.join(". "))
    }
}
