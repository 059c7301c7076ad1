//! Committed files that a command generates: `make prove` compares them, `make generate` rewrites
//! them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Check, Job, Query, Session};
use crate::claims::{Claim, Manifest};
use crate::process::{Share, excerpt};
use crate::project::Project;
use crate::statements::Statements;
use crate::{files, pattern};

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Generated {
    /// A script that writes the files under `$OUT`, which stands for the project's root.
    run: String,
    inputs: Vec<String>,
    /// Globs for what the script owns. Any other file that matches is a leftover.
    outputs: Vec<String>,
}

impl Generated {
    /// Runs the script, and returns the directory that it filled.
    fn produce(&self, job: &Job) -> Result<PathBuf> {
        let id = &job.claim.id;
        let out = job.session.project().work("generated").join(id);
        files::empty_directory(&out)?;
        let mut command = job.runner().shell(&self.run);
        job.run(id, command.env("OUT", &out), Share::OneCore)?
            .checked()?;

        let owned = files::list(&out, &self.outputs)?;
        ensure!(!owned.is_empty(), "{id} generated none of its outputs");
        for path in files::list(&out, &["*"])? {
            ensure!(owned.contains(&path), "{path} is not an output of {id}");
        }
        Ok(out)
    }
}

impl Check for Generated {
    fn run(&self, job: &Job) -> Result<Statements> {
        let out = self.produce(job)?;
        let mut paths = BTreeSet::from_iter(files::list(&out, &self.outputs)?);
        paths.extend(files::list(job.root(), &self.outputs)?);
        let mut problems = String::new();
        for path in paths {
            let problem = match (fs::read(out.join(&path)), fs::read(job.root().join(&path))) {
                (Ok(fresh), Ok(committed)) if fresh == committed => continue,
                (Ok(_), Ok(_)) => "differs",
                (Ok(_), Err(_)) => "is missing",
                (Err(_), _) => "is extra",
            };
            problems += &format!("{path} {problem}\n");
        }
        ensure!(
            problems.is_empty(),
            "generated files are out of date; run `make generate`\n{}",
            excerpt(&problems)
        );
        Ok(Statements::new())
    }

    fn inputs(&self) -> Vec<String> {
        [&self.inputs[..], &self.outputs].concat()
    }

    fn validate(&self, _: &Manifest) -> Result<()> {
        ensure!(!self.inputs.is_empty(), "`inputs` is empty");
        ensure!(!self.outputs.is_empty(), "`outputs` is empty");
        Ok(())
    }
}

/// Rewrites the generated files. If a generator is missing or fails, no file changes.
pub fn rewrite(project: &Project, only: Option<&str>) -> Result<()> {
    fn generator(claim: &Claim) -> Option<&Generated> {
        match &claim.query {
            Query::Generated(generated) => Some(generated),
            _ => None,
        }
    }
    let all = project.manifest.claims.iter();
    let all = all.filter(|claim| generator(claim).is_some());
    let chosen = pattern::select(all, |claim| &claim.id, only).context("ONLY")?;
    let session = Session::open(project, &chosen);

    let mut produced = Vec::new();
    for (claim, generated) in chosen.iter().filter_map(|c| Some((c, generator(c)?))) {
        if let Some(lack) = session.lacking(claim) {
            bail!("for {}, {}; ONLY= can leave it out", claim.id, lack.advice);
        }
        produced.push((generated.produce(&Job::new(&session, claim))?, generated));
    }
    for (out, generated) in produced {
        for path in files::mirror(&out, &project.root, &generated.outputs)? {
            let kept = out.join(&path).exists();
            let verb = if kept { "wrote" } else { "removed" };
            project.say(format_args!("{verb} {path}"));
        }
    }
    Ok(())
}
