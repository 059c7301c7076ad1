//! `proofs/claims.toml`: everything that the project claims.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::checks::Query;
use crate::tools::Tool;

pub const PATH: &str = "proofs/claims.toml";
const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    version: u32,
    /// For a tool, the claims that all of its claims rest on.
    #[serde(default)]
    needs: BTreeMap<String, Vec<String>>,
    /// Named shell commands that claims run first, each once in a run.
    #[serde(default)]
    pub steps: BTreeMap<String, String>,
    #[serde(rename = "claim")]
    pub claims: Vec<Claim>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub id: String,
    pub sentence: String,
    pub tool: String,
    pub expect: Verdict,
    /// Seconds that each of the claim's processes may take.
    pub timeout: Option<NonZeroU32>,
    #[serde(rename = "check")]
    pub query: Query,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Holds,
    /// The tool must find the fault: a control, or a known attack.
    Rejected,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Syntax(#[from] toml::de::Error),
    #[error("the file has version {0}, and this driver reads version {VERSION}")]
    Version(u32),
    #[error("there are no claims")]
    Empty,
    #[error("the id {0:?} is not made of lower-case letters, digits and hyphens")]
    BadId(String),
    #[error("two claims have the id `{0}`")]
    DuplicateId(String),
    #[error("the tool `{0}` is not in ci/tools.toml")]
    UnknownTool(String),
    #[error("`needs` names `{0}`, which is not a claim")]
    UnknownNeed(String),
    #[error("`needs` names `{0}`, which has needs of its own")]
    NestedNeed(String),
    #[error("claim `{id}`: {problem}")]
    Query { id: String, problem: String },
}

impl Manifest {
    pub fn parse(text: &str, tools: &BTreeMap<String, Tool>) -> Result<Self, Error> {
        let manifest: Self = toml::from_str(text)?;
        if manifest.version != VERSION {
            return Err(Error::Version(manifest.version));
        }
        if manifest.claims.is_empty() {
            return Err(Error::Empty);
        }
        let named = manifest.claims.iter().map(|claim| &claim.tool);
        let mut named = named.chain(manifest.needs.keys());
        if let Some(tool) = named.find(|tool| !tools.contains_key(*tool)) {
            return Err(Error::UnknownTool(tool.clone()));
        }
        let mut ids = BTreeSet::new();
        for claim in &manifest.claims {
            let id = claim.id.clone();
            let allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-');
            if id.is_empty() || !id.chars().all(allowed) {
                return Err(Error::BadId(id));
            }
            if !ids.insert(&claim.id) {
                return Err(Error::DuplicateId(id));
            }
            if let Some(problem) = claim.problem(&manifest) {
                return Err(Error::Query { id, problem });
            }
        }
        for id in manifest.needs.values().flatten() {
            match manifest.claims.iter().find(|claim| claim.id == *id) {
                None => return Err(Error::UnknownNeed(id.clone())),
                Some(need) if manifest.needs.contains_key(&need.tool) => {
                    return Err(Error::NestedNeed(id.clone()));
                }
                Some(_) => {}
            }
        }
        Ok(manifest)
    }

    /// The claims that `claim` rests on.
    pub fn needs(&self, claim: &Claim) -> impl Iterator<Item = &Claim> {
        let ids = self.needs.get(&claim.tool);
        let needed = move |other: &&Claim| ids.is_some_and(|ids| ids.contains(&other.id));
        self.claims.iter().filter(needed)
    }
}

impl Claim {
    fn problem(&self, manifest: &Manifest) -> Option<String> {
        let check = self.query.check();
        if self.sentence.trim().is_empty() {
            return Some("the sentence is empty".into());
        }
        if let Some(tool) = check.tool().filter(|tool| *tool != self.tool) {
            return Some(format!("this kind of check has the tool `{tool}`"));
        }
        if self.expect == Verdict::Rejected && !check.can_reject() {
            return Some("this kind of check cannot expect `rejected`".into());
        }
        check.validate(manifest).err().map(|why| why.to_string())
    }
}
