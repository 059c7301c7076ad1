//! The kinds of check, and the tools that they have on this machine.

mod easycrypt;
pub mod generated;
mod jasmin;
mod lean;
mod models;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::claims::Claim;
use crate::imports;
use crate::job::Job;
use crate::probe::{self, Found};
use crate::process::Runner;
use crate::project::Project;
use crate::query::{Generated, Query, Test};
use crate::statements::Statements;
use crate::tree::Tree;

pub struct Checkers<'a> {
    /// Each tool, or the one line that says why it cannot be used.
    tools: BTreeMap<&'a str, Result<Found, String>>,
    easycrypt: easycrypt::Checker,
    lean: lean::Checker,
    models: models::Checker<'a>,
}

/// Something that this machine would need to check a claim.
pub struct Lack {
    pub advice: String,
    /// Whether the claim fails, in place of falling back on the lock.
    pub fatal: bool,
}

impl<'a> Checkers<'a> {
    /// Looks for the tools of `claims`, and installs Lean if they need it.
    pub fn open(runner: &mut Runner<'a>, tree: &Tree, claims: &[&'a Claim]) -> Self {
        let project = runner.project;
        let mut checkers = Self {
            tools: BTreeMap::new(),
            easycrypt: easycrypt::Checker::default(),
            lean: lean::Checker::default(),
            models: models::Checker::new(project, tree),
        };
        for name in BTreeSet::from_iter(claims.iter().map(|claim| claim.tool.as_str())) {
            let tool = &project.tools[name];
            let found = match name {
                "easycrypt" => checkers.easycrypt.set_up(runner, tree, tool),
                "cryptoverif" => checkers.models.set_up_cryptoverif(runner, tool),
                "lean" => lean::install::provide(runner, tool),
                _ => Found::probe(runner, tool),
            };
            let line = |why: anyhow::Error| format!("{why:#}").replace('\n', "; ");
            checkers.tools.insert(name, found.map_err(line));
        }
        checkers
    }

    /// The claim's tool, if this machine can check the claim.
    pub fn tool(&self, project: &Project, claim: &Claim) -> Result<&Found, Lack> {
        let tool = &project.tools[&claim.tool];
        let found = self.tools[&*claim.tool].as_ref().map_err(|why| Lack {
            advice: format!("install {}, see {} ({why})", tool.name, tool.instructions),
            fatal: !tool.optional,
        })?;
        match probe::lacking_feature(claim.query.cpu()) {
            Some(advice) => Err(Lack {
                advice,
                fatal: false,
            }),
            None => Ok(found),
        }
    }

    /// Runs the tool. Unless it gives the wrong verdict, returns the statements that it printed.
    /// `on_record` says that the claim's inputs are those in the lock.
    pub fn run(&self, job: &Job, on_record: bool) -> Result<Statements> {
        if let Query::Generated(Generated { inputs, .. }) | Query::Test(Test { inputs, .. }) =
            &job.claim.query
        {
            imports::all_match(job.batch.tree, inputs)?;
        }
        let unpinned = |()| Statements::new();
        match &job.claim.query {
            Query::Generated(query) => generated::compare(job, query, on_record).map(unpinned),
            Query::Test(query) => job.script(&job.claim.id, &query.run).map(unpinned),
            Query::ConstantTime(query) => jasmin::constant_time(job, query),
            Query::Safety(query) => jasmin::safety(job, query),
            Query::Easycrypt(query) => self.easycrypt.print(job, query),
            Query::Lean(query) => self.lean.check(job, query),
            Query::Proverif(query) | Query::Cryptoverif(query) => self.models.check(job, query),
        }
    }

    /// Slow work that the verdict also needs, which starts only if the statements are the pinned
    /// ones.
    pub fn confirm(&self, job: &Job) -> Result<()> {
        match &job.claim.query {
            Query::Easycrypt(query) => self.easycrypt.check(job, query),
            _ => Ok(()),
        }
    }
}
