//! What a verdict depends on, by content. Comments, paths and the driver's own code are no part of it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::claims::Claim;
use crate::imports::{self, Import};
use crate::project::Project;
use crate::query::Query;
use crate::tree::Tree;
use crate::{files, statements};

/// How many hexadecimal digits of a file's digest are kept to name it in a message.
const HINT: usize = 6;

/// Raise a number by hand when that kind of check starts to refuse something that it passed, or
/// runs its tool with other flags. Its claims are then stale until they pass under the new rules.
fn rules(query: &Query) -> u32 {
    match query {
        Query::Generated(_) | Query::Test(_) => 1,
        Query::ConstantTime(_) | Query::Safety(_) => 1,
        Query::Lean(_) => 1,
        Query::Easycrypt(_) | Query::Proverif(_) | Query::Cryptoverif(_) => 2,
    }
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Inputs {
    rules: u32,
    /// What is asked, the expected verdict, and the tool's version if only one will do.
    question: String,
    sources: String,
    pub statements: String,
    /// The start of each source's digest. It tells which files changed, and decides nothing.
    hints: String,
}

/// Whether a claim has an entry in the lock. That never depends on the machine.
pub fn is_locked(project: &Project, claim: &Claim) -> bool {
    let lags = matches!(&claim.query, Query::Generated(query) if query.copies_comments);
    project.tools[&claim.tool].optional || !claim.query.cpu().is_empty() || lags
}

impl Inputs {
    pub fn of(project: &Project, tree: &Tree, claim: &Claim) -> Result<Self> {
        let programs = project.tools[&claim.tool].programs.iter();
        let exact = programs.filter_map(|(name, program)| Some((name, program.version.as_ref()?)));
        let exact = BTreeMap::from_iter(exact);
        let question = json!([claim.tool, exact, claim.expect, question(&claim.query)]);
        let sources = sources(tree, claim)?;
        let digests = || sources.iter().map(|import| &*import.digest);
        Ok(Self {
            rules: rules(&claim.query),
            question: files::digest(question.to_string()),
            sources: files::digest(String::from_iter(digests())),
            statements: files::digest(json!(pinned(tree, claim)?).to_string()),
            hints: Vec::from_iter(digests().map(|digest| &digest[..HINT])).join(" "),
        })
    }

    /// What has changed since `old`, in words.
    pub fn changes(&self, old: &Self, tree: &Tree, claim: &Claim) -> Result<Vec<String>> {
        let mut changes = Vec::new();
        if self.sources != old.sources {
            let known: BTreeSet<_> = old.hints.split(' ').collect();
            let sources = sources(tree, claim)?.into_iter();
            let new = sources.filter(|import| !known.contains(&import.digest[..HINT]));
            changes.extend(BTreeSet::from_iter(new.map(|import| import.path)));
            if changes.is_empty() {
                changes.push("which files it reads".into());
            }
        }
        if self.statements != old.statements {
            changes.extend(claim.statements_file().or(Some("its statements".into())));
        }
        if self.question != old.question {
            changes.push(format!(
                "its entry in {}, or its tool's version",
                claim.file
            ));
        }
        if self.rules != old.rules {
            changes.push("the rules of its check".into());
        }
        Ok(changes)
    }
}

/// The query without its paths.
fn question(query: &Query) -> serde_json::Value {
    match query {
        Query::Generated(q) => json!(["generated", q.run, q.copies_comments]),
        Query::ConstantTime(q) => json!(["constant-time", q.speculative]),
        Query::Safety(q) => json!(["safety", q.exports]),
        Query::Easycrypt(q) => json!(q.paths()),
        Query::Lean(q) => json!([q.module, q.theorems, q.after]),
        Query::Proverif(q) | Query::Cryptoverif(q) => json!([q.libraries.len(), q.queries]),
        Query::Test(q) => json!(["test", q.run, q.cpu]),
    }
}

/// The files that a claim reads.
pub fn sources(tree: &Tree, claim: &Claim) -> Result<Vec<Import>> {
    match &claim.query {
        Query::Generated(query) => {
            let mut sources = imports::globs(tree, &query.inputs)?;
            // The outputs count byte for byte, so that no edit to them goes unseen.
            for mut output in imports::globs(tree, &query.outputs)? {
                output.digest = files::digest(output.digest + &tree.source(&output.path)?.digest);
                sources.push(output);
            }
            Ok(sources)
        }
        Query::Test(query) => imports::globs(tree, &query.inputs),
        Query::ConstantTime(query) => imports::jasmin(tree, &query.source),
        Query::Safety(query) => imports::jasmin(tree, &query.source),
        Query::Easycrypt(query) => {
            let paths = imports::theories(tree, [&*query.theory])?.into_values();
            let import = |path: String| Import::named(tree, &path, imports::file_name(&path));
            paths.flatten().map(import).collect()
        }
        Query::Lean(_) => imports::globs(tree, &["{proofs,extraction}/**/*.lean".into()]),
        Query::Proverif(query) | Query::Cryptoverif(query) => {
            // The ending of a name picks the prover's front end.
            let import = |path: &String| {
                let ending = path.rsplit('.').next().unwrap_or_default();
                Import::named(tree, path, ending)
            };
            let models = tree.list(&query.models)?;
            let mut models = models.iter().map(import).collect::<Result<Vec<_>>>()?;
            models.sort_by(|a, b| a.digest.cmp(&b.digest));
            let libraries = query.libraries.iter().map(import);
            libraries.chain(models.into_iter().map(Ok)).collect()
        }
    }
}

/// The pinned blocks that the claim's check compares.
fn pinned(tree: &Tree, claim: &Claim) -> Result<statements::Statements> {
    let mut blocks = statements::pinned(tree, claim)?;
    match &claim.query {
        Query::Easycrypt(query) => {
            let (theories, theorems) = (imports::theories(tree, [&*query.theory])?, query.paths());
            blocks.retain(|name, _| match name.split_once(' ') {
                Some(("theorem", path)) => theorems.iter().any(|own| own == path),
                Some(("definition", path)) => theories.contains_key(imports::theory(path)),
                _ => true,
            });
        }
        Query::Lean(_) => {}
        _ => blocks.retain(|name, _| statements::is_due(claim, name)),
    }
    Ok(blocks)
}
