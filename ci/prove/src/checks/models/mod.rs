//! Protocol models. Each runs once, however many claims share its queries, and each of its results
//! must belong to a claim.

mod answer;
mod cryptoverif;
mod proverif;

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use crate::claims::Verdict;
use crate::job::{Job, Once};
use crate::probe::Found;
use crate::process::{Runner, Share};
use crate::project::Project;
use crate::query::{Models, Query};
use crate::statements::{self, Statements};
use crate::tools::Tool;
use crate::tree::Tree;
use crate::{files, imports};
use answer::Answer;
use cryptoverif::CryptoVerif;

/// One run of a prover.
#[derive(Default)]
struct Start<'a> {
    /// The claims that share it.
    sharing: Vec<&'a Models>,
    answers: Once<Vec<Answer>>,
}

#[derive(Default)]
pub struct Checker<'a> {
    /// By libraries and model.
    starts: BTreeMap<(Vec<String>, String), Start<'a>>,
    cryptoverif: CryptoVerif,
}

impl<'a> Checker<'a> {
    pub fn new(project: &'a Project, tree: &Tree) -> Self {
        let mut checker = Self::default();
        let claims = project.manifest.claims.iter();
        for query in claims.filter_map(|claim| claim.query.models()) {
            // A claim whose files cannot be listed fails when it is checked.
            for model in imports::models(tree, query).unwrap_or_default() {
                let start = checker.starts.entry((query.libraries.clone(), model));
                start.or_default().sharing.push(query);
            }
        }
        checker
    }

    pub fn set_up_cryptoverif(&mut self, runner: &Runner, tool: &Tool) -> Result<Found> {
        self.cryptoverif.set_up(runner, tool)
    }

    pub fn check(&self, job: &Job, query: &Models) -> Result<Statements> {
        let mut statements = Statements::new();
        let models = imports::models(job.batch.tree, query)?;
        for model in &models {
            let start = &self.starts[&(query.libraries.clone(), model.clone())];
            let ask = |job: &Job| self.ask(job, &query.libraries, model, &start.sharing);
            let answers = job.once(&start.answers, ask)?;
            let name = match models.len() {
                1 => job.claim.id.clone(),
                _ => format!("{} in {}", job.claim.id, imports::file_name(model)),
            };
            let bounds =
                statements::versioned(&format!("{name}: bounds"), &self.cryptoverif.version);
            for answer in judge(query, model, answers, job.claim.expect)? {
                for (name, lines) in [(&name, &answer.lines), (&bounds, &answer.bounds)] {
                    for line in lines {
                        *statements.entry(name.clone()).or_default() += &format!("{line}\n");
                    }
                }
            }
        }
        Ok(statements)
    }

    fn ask(
        &self,
        job: &Job,
        libraries: &[String],
        model: &str,
        sharing: &[&Models],
    ) -> Result<Vec<Answer>> {
        let (tree, paths) = (job.batch.tree, [libraries, &[model.into()]].concat());
        tree.scan(&paths)?;
        let computational = matches!(job.claim.query, Query::Cryptoverif(_));
        let mut command = job.runner().command(&job.claim.tool);
        if computational {
            command.arg("-lib").arg(self.cryptoverif.library(model));
        }
        for library in libraries {
            command.args(["-lib", library]);
        }
        // The digest tells apart the logs of one model under different libraries.
        let label = format!("{model} {}", &files::digest(libraries.join(" "))[..4]);
        let finished = job.run(&label, command.arg(model), Share::OneCore)?;
        let output = finished.checked()?.stdout;
        let results = output.lines().filter_map(|l| l.strip_prefix("RESULT "));
        let answers = if computational {
            cryptoverif::answers(results)?
        } else {
            let code = |path: &String| Ok(tree.source(path)?.code().unwrap_or_default());
            let code = paths.iter().map(code).collect::<Result<Vec<_>>>()?;
            proverif::answers(results, &code.join(" "))?
        };
        ensure!(!answers.is_empty(), "{model} has no query");
        for answer in &answers {
            if !sharing.iter().any(|query| takes(query, answer)) {
                bail!("no claim has this result of {model}: {}", answer.line());
            }
        }
        Ok(answers)
    }
}

fn takes(query: &Models, answer: &Answer) -> bool {
    let parts = &query.queries;
    parts.is_empty() || parts.iter().any(|part| answer.line().contains(part))
}

/// The claim's own answers, if each of its queries has one and all are as it expects.
fn judge<'a>(
    query: &Models,
    model: &str,
    answers: &'a [Answer],
    expected: Verdict,
) -> Result<Vec<&'a Answer>> {
    for part in &query.queries {
        let asked = answers.iter().any(|answer| answer.line().contains(part));
        ensure!(asked, "{model} has no query with `{part}`");
    }
    let own: Vec<_> = answers.iter().filter(|a| takes(query, a)).collect();
    for answer in &own {
        let agrees = answer.verdict == Some(expected);
        ensure!(agrees, "wrong verdict in {model}: {}", answer.line());
    }
    Ok(own)
}
