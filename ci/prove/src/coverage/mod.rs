//! The part of the soundness page that says what is proved and tested of each public function.
//!
//! `proofs/coverage.toml` has the words, and points them at claims and tests. A function in no row is
//! an error, and so is a pointer to nothing.

mod api;
mod lines;
mod macros;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use globset::Glob;
use serde::Deserialize;

use crate::claims::{Claim, Kind, Manifest};
use crate::{files, pattern, tools};

const PATH: &str = "proofs/coverage.toml";
const PAGE: &str = "docs/assurance/soundness.md";
const START: &str = "<!-- `make generate` writes from here -->\n";
const END: &str = "<!-- to here. -->";
const UNPROVED: &str = "### Items with no proof\n\n| Items | Tested for |\n|---|---|\n";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    properties: Vec<String>,
    row: Vec<Row>,
    #[serde(default)]
    code: Vec<lines::Group>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    /// Globs. A function is in the first row that matches it.
    #[serde(default)]
    functions: Vec<String>,
    /// The heading of a row with proofs.
    title: Option<String>,
    #[serde(default)]
    proved: Vec<Statement>,
    /// What a reader might take those proofs to cover, and they do not.
    not_proved: Option<String>,
    /// For some of the properties, a file with tests.
    #[serde(default)]
    tested: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Statement {
    /// The code that the claims are about: "the object code", "a symbolic model".
    of: String,
    says: String,
    /// Patterns, as in `ONLY`, over the claims of kind theorem.
    claims: Vec<String>,
}

/// The page, with that part written afresh.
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

fn is_test(item: &syn::Item) -> bool {
    matches!(item, syn::Item::Fn(item) if item.attrs.iter().any(|a| a.path().is_ident("test")))
}

impl Table {
    /// A section for each row with proofs, and then one table of the other rows.
    fn render(&self, root: &Path, manifest: &Manifest) -> Result<String> {
        let mut left = api::functions(root)?;
        let (mut sections, mut unproved) = (String::new(), String::new());
        for row in &self.row {
            let functions = row.take(&mut left)?;
            let tested = row.tested(root, &self.properties)?;
            if let Some(title) = &row.title {
                let section = row.section(&functions, &tested, manifest);
                sections += &format!("### {title}\n\n{}\n", section.context(title.clone())?);
            } else {
                let bare = row.proved.is_empty() && row.not_proved.is_none();
                ensure!(bare, "the row of {functions} needs a title");
                unproved += &format!("| {functions} | {tested} |\n");
            }
        }
        let left = Vec::from_iter(left).join(", ");
        ensure!(left.is_empty(), "no row has {left}");
        let lines = lines::table(root, &self.code)?;
        Ok(format!("{sections}{UNPROVED}{unproved}{lines}"))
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

    /// The properties that have tests, in the order of `properties`.
    fn tested(&self, root: &Path, properties: &[String]) -> Result<String> {
        for (property, file) in &self.tested {
            let known = properties.contains(property);
            ensure!(known, "there is no property `{property}`");
            let tested = api::parse(root, file)?.items.iter().any(is_test);
            ensure!(tested, "{file} has no test");
        }
        let mut tested = properties.to_vec();
        tested.retain(|property| self.tested.contains_key(property));
        if tested.is_empty() {
            return Ok("none of the properties".into());
        }
        Ok(tested.join(", "))
    }

    fn section(&self, functions: &str, tested: &str, manifest: &Manifest) -> Result<String> {
        ensure!(!self.proved.is_empty(), "a row with a title needs a proof");
        let mut text = String::new();
        for statement in &self.proved {
            text += &statement.render(manifest)?;
        }
        if let Some(rest) = &self.not_proved {
            text += &bullet("Not proved:", rest);
        }
        if functions.is_empty() {
            return Ok(text);
        }
        let tests = bullet("The Rust is tested for", &format!("{tested}."));
        Ok(format!("{functions}\n\n{text}{tests}"))
    }
}

impl Statement {
    fn render(&self, manifest: &Manifest) -> Result<String> {
        ensure!(!self.claims.is_empty(), "a statement names no claim");
        let mut tools = BTreeSet::new();
        for pattern in &self.claims {
            let theorems = manifest.claims.iter().filter(|c| c.kind == Kind::Theorem);
            let claims = pattern::select(theorems, |claim: &Claim| &claim.id, Some(pattern))?;
            tools.extend(claims.iter().map(|claim| claim.tool.as_str()));
        }
        let (tools, claims) = (Vec::from_iter(tools).join(", "), self.claims.join("`, `"));
        let text = format!("{}\n({tools}: `{claims}`)", self.says.trim());
        Ok(bullet(&format!("Proved of {}.", self.of), &text))
    }
}

fn bullet(lead: &str, text: &str) -> String {
    format!("- **{lead}** {}\n", text.trim().replace('\n', "\n  "))
}
