//! The files named `claims.toml`: everything that the project claims.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::query::Query;
use crate::tools::Tool;

pub const PATH: &str = "proofs/claims.toml";
const BESIDE_PROOFS: &str = "{proofs,proverif}/**/claims.toml";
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
    #[serde(default, rename = "claim")]
    pub claims: Vec<Claim>,
}

/// A `claims.toml` beside some proofs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    claim: Vec<Claim>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub id: String,
    pub kind: Kind,
    pub sentence: String,
    /// Plain words for the end of a run in which this theorem, and every other with the same words,
    /// is proved.
    pub headline: Option<String>,
    pub tool: String,
    pub expect: Verdict,
    /// Seconds that each of the claim's processes may take.
    pub timeout: Option<NonZeroU32>,
    #[serde(rename = "check")]
    pub query: Query,
    /// The `claims.toml` that it stands in.
    #[serde(skip)]
    pub file: String,
}

/// What a claim that passes has shown.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A prover has shown a property of a scheme or of its code.
    Theorem,
    /// An attack on a scheme, or a counterexample to a published result, is expected and found.
    Attack,
    /// A check can fail, or a model or hypothesis is not empty.
    Control,
    /// Committed files are what their generator writes.
    Comparison,
    /// Something holds on the inputs that were tried.
    Test,
}

impl Kind {
    pub const ALL: [Self; 5] = [
        Self::Theorem,
        Self::Attack,
        Self::Control,
        Self::Comparison,
        Self::Test,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Theorem => "theorem",
            Self::Attack => "attack",
            Self::Control => "control",
            Self::Comparison => "comparison",
            Self::Test => "test",
        }
    }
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
    /// Reads [`PATH`], and then every other `claims.toml` among the proofs and models.
    pub fn read(root: &Path, tools: &BTreeMap<String, Tool>) -> anyhow::Result<Self> {
        let mut manifest: Self = files::read_toml(root, PATH)?;
        manifest
            .claims
            .iter_mut()
            .for_each(|c| c.file = PATH.into());
        for path in files::list(root, &[BESIDE_PROOFS, &format!("!{PATH}")])? {
            let Part { claim } = files::read_toml(root, &path)?;
            let file = || path.clone();
            let claims = claim.into_iter().map(|c| Claim { file: file(), ..c });
            manifest.claims.extend(claims);
        }
        manifest.validate(tools).context(PATH)?;
        let mut ids = BTreeSet::new();
        for claim in &manifest.claims {
            let valid = match ids.insert(&claim.id) {
                true => claim.validate(&manifest, tools),
                false => Err(Error::DuplicateId(claim.id.clone())),
            };
            valid.with_context(|| claim.file.clone())?;
        }
        manifest.validate_needs().context(PATH)?;
        Ok(manifest)
    }

    fn validate(&self, tools: &BTreeMap<String, Tool>) -> Result<(), Error> {
        if self.version != VERSION {
            return Err(Error::Version(self.version));
        }
        if self.claims.is_empty() {
            return Err(Error::Empty);
        }
        match self.needs.keys().find(|tool| !tools.contains_key(*tool)) {
            Some(tool) => Err(Error::UnknownTool(tool.clone())),
            None => Ok(()),
        }
    }

    fn validate_needs(&self) -> Result<(), Error> {
        for id in self.needs.values().flatten() {
            match self.claims.iter().find(|claim| claim.id == *id) {
                None => return Err(Error::UnknownNeed(id.clone())),
                Some(need) if self.needs.contains_key(&need.tool) => {
                    return Err(Error::NestedNeed(id.clone()));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// The claims that `claim` rests on.
    pub fn needs(&self, claim: &Claim) -> impl Iterator<Item = &Claim> {
        let ids = self.needs.get(&claim.tool);
        let needed = move |other: &&Claim| ids.is_some_and(|ids| ids.contains(&other.id));
        self.claims.iter().filter(needed)
    }
}

impl Claim {
    /// The file that pins what the prover prints for this claim, if it prints anything.
    pub fn statements_file(&self) -> Option<String> {
        let pinned = match self.query {
            Query::Generated(_) | Query::Test(_) => false,
            Query::ConstantTime(_) | Query::Safety(_) => self.expect == Verdict::Holds,
            _ => true,
        };
        pinned.then(|| self.file.replace("claims.toml", "statements.txt"))
    }

    fn validate(&self, manifest: &Manifest, tools: &BTreeMap<String, Tool>) -> Result<(), Error> {
        let id = self.id.clone();
        let allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-');
        if id.is_empty() || !id.chars().all(allowed) {
            return Err(Error::BadId(id));
        }
        if !tools.contains_key(&self.tool) {
            return Err(Error::UnknownTool(self.tool.clone()));
        }
        let problem = self.problem(manifest);
        problem.map_or(Ok(()), |problem| Err(Error::Query { id, problem }))
    }

    /// The kinds that this check, with this verdict, can show.
    fn kinds(&self) -> &'static [Kind] {
        use Kind::*;
        match (&self.query, self.expect) {
            (Query::Generated(_), _) => &[Comparison],
            (Query::Test(_), _) => &[Test, Control],
            // A proof that fails is no attack.
            (Query::Cryptoverif(_), Verdict::Rejected) => &[Control],
            (_, Verdict::Rejected) => &[Attack, Control],
            (_, Verdict::Holds) => &[Theorem, Attack, Control, Test],
        }
    }

    fn problem(&self, manifest: &Manifest) -> Option<String> {
        let check = &self.query;
        if self.sentence.trim().is_empty() {
            return Some("the sentence is empty".into());
        }
        if let Some(tool) = check.tool().filter(|tool| *tool != self.tool) {
            return Some(format!("this kind of check has the tool `{tool}`"));
        }
        if self.expect == Verdict::Rejected && !check.can_reject() {
            return Some("this kind of check cannot expect `rejected`".into());
        }
        if !self.kinds().contains(&self.kind) {
            let kind = self.kind.name();
            return Some(format!(
                "this check and verdict cannot have the kind `{kind}`"
            ));
        }
        if self.headline.is_some() && self.kind != Kind::Theorem {
            return Some("only a theorem has a `headline`".into());
        }
        check
            .validate(&manifest.steps)
            .err()
            .map(|why| why.to_string())
    }
}
