//! Protocol models. Each runs once, however many claims share its queries, and each of its results
//! must belong to a claim.

pub mod cryptoverif;
pub mod proverif;

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::session::Once;
use super::{Check, Job};
use crate::claims::{Claim, Manifest, Verdict};
use crate::files;
use crate::process::{Runner, Share};
use crate::project::Project;
use crate::scan::Language;
use crate::statements::Statements;

/// This module: a check under other rules is another check.
const RULES: &str = "ci/prove/src/checks/models";

/// What differs between the provers that read models.
pub trait Prover {
    const TOOL: &'static str;
    const LANGUAGE: Language;

    /// The command, up to the project's libraries and the model.
    fn command(runner: &Runner, model: &str) -> Result<Command>;

    fn answers(output: &str) -> Vec<Answer>;
}

/// What the prover says of a query.
pub struct Answer {
    /// The line that holds the query.
    line: String,
    /// `None` if the prover could not decide.
    verdict: Option<Verdict>,
    /// Lines that qualify it, which are pinned too.
    remarks: Vec<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Queries {
    models: Vec<String>,
    #[serde(default)]
    libraries: Vec<String>,
    /// Parts of the claim's result lines. Without any, all of them are the claim's.
    #[serde(default)]
    queries: Vec<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(transparent, bound = "")]
pub struct Models<P> {
    pub(super) queries: Queries,
    #[serde(skip)]
    prover: PhantomData<P>,
}

/// One start of a prover: the libraries, then the model.
type Files = Vec<String>;

/// For each start that the manifest calls for, the claims that share it, and its answers.
#[derive(Default)]
pub struct State<'a>(BTreeMap<Files, (Vec<&'a Queries>, Once<Vec<Answer>>)>);

impl<'a> State<'a> {
    pub fn new(project: &'a Project) -> Self {
        let mut state = Self::default();
        let claims = project.manifest.claims.iter();
        for queries in claims.filter_map(|claim| claim.query.model_queries()) {
            // A claim whose files cannot be listed fails when it is checked.
            for files in queries.starts(&project.root).unwrap_or_default() {
                state.0.entry(files).or_default().0.push(queries);
            }
        }
        state
    }
}

impl Queries {
    fn starts(&self, root: &Path) -> Result<Vec<Files>> {
        let mut starts = Vec::new();
        for glob in &self.models {
            let models = files::list(root, &[glob])?;
            ensure!(!models.is_empty(), "{glob} matches no file");
            let start = |model| [self.libraries.clone(), vec![model]].concat();
            starts.extend(models.into_iter().map(start));
        }
        Ok(starts)
    }

    fn takes(&self, answer: &Answer) -> bool {
        self.queries.is_empty() || self.queries.iter().any(|part| answer.line.contains(part))
    }

    /// The claim's own answers, if each of its queries has one and all are as it expects.
    fn judge(&self, model: &str, answers: &[Answer], expected: Verdict) -> Result<String> {
        for part in &self.queries {
            let asked = answers.iter().any(|answer| answer.line.contains(part));
            ensure!(asked, "{model} has no query with `{part}`");
        }
        let mut text = String::new();
        for answer in answers.iter().filter(|answer| self.takes(answer)) {
            let line = &answer.line;
            let agrees = answer.verdict == Some(expected);
            ensure!(agrees, "wrong verdict in {model}: {line}");
            for line in [line].into_iter().chain(&answer.remarks) {
                text += &format!("{line}\n");
            }
        }
        Ok(text)
    }
}

fn ask<P: Prover>(job: &Job, files: &Files, sharing: &[&Queries]) -> Result<Vec<Answer>> {
    P::LANGUAGE.scan(job.root(), files)?;
    let (libraries, model) = (&files[..files.len() - 1], &files[files.len() - 1]);
    let mut command = P::command(job.runner(), model)?;
    for library in libraries {
        command.args(["-lib", library]);
    }
    // The digest tells apart the logs of one model under different libraries.
    let label = format!("{model} {}", &files::digest(libraries.join(" "))[..4]);
    let finished = job.run(&label, command.arg(model), Share::OneCore)?;
    let answers = P::answers(&finished.checked()?.stdout);
    ensure!(!answers.is_empty(), "{model} has no query");
    for answer in &answers {
        let claimed = sharing.iter().any(|queries| queries.takes(answer));
        ensure!(
            claimed,
            "no claim has this result of {model}: {}",
            answer.line
        );
    }
    Ok(answers)
}

impl<P: Prover> Check for Models<P> {
    fn run(&self, job: &Job) -> Result<Statements> {
        let mut statements = Statements::new();
        for files in self.queries.starts(job.root())? {
            let model = &files[files.len() - 1];
            let Some((sharing, once)) = job.session.models.0.get(&files) else {
                bail!("{model} appeared during the run");
            };
            let answers = job.once(once, |job| ask::<P>(job, &files, sharing))?;
            let text = self.queries.judge(model, answers, job.claim.expect)?;
            statements.insert(format!("{} in {model}", job.claim.id), text);
        }
        Ok(statements)
    }

    fn inputs(&self) -> Vec<String> {
        let queries = &self.queries;
        [&queries.models[..], &queries.libraries, &[RULES.into()]].concat()
    }

    fn validate(&self, _: &Manifest) -> Result<()> {
        ensure!(!self.queries.models.is_empty(), "`models` is empty");
        Ok(())
    }

    fn tool(&self) -> Option<&'static str> {
        Some(P::TOOL)
    }

    fn is_pinned(&self, _: &Claim) -> bool {
        true
    }

    fn can_reject(&self) -> bool {
        true
    }
}
