//! `make generate`.

use anyhow::{Context, Result, bail};

use crate::checks::{Checkers, generated};
use crate::job::{Batch, Job};
use crate::process::Runner;
use crate::project::Project;
use crate::query::Query;
use crate::tree::Tree;
use crate::{files, pattern};

/// Rewrites the generated files. If a generator is missing or fails, no file changes.
pub fn run(project: &Project, only: Option<&str>) -> Result<()> {
    let all = project.manifest.claims.iter();
    let all = all.filter(|claim| matches!(claim.query, Query::Generated(_)));
    let chosen = pattern::select(all, |claim| &claim.id, only).context("ONLY")?;
    let (tree, mut runner) = (Tree::open(&project.root)?, Runner::new(project));
    let checkers = Checkers::open(&mut runner, &tree, &chosen);
    let batch = Batch::new(runner, &tree, chosen);

    let mut produced = Vec::new();
    for claim in &batch.claims {
        if let Err(lack) = checkers.tool(project, claim) {
            bail!("for {}, {}; ONLY= can leave it out", claim.id, lack.advice);
        }
        if let Query::Generated(query) = &claim.query {
            let out = generated::produce(&Job::new(&batch, claim, false), query)?;
            produced.push((out, &query.outputs));
        }
    }
    for (out, outputs) in produced {
        for path in files::mirror(&out, &project.root, outputs)? {
            let kept = out.join(&path).exists();
            let verb = if kept { "wrote" } else { "removed" };
            project.say(format_args!("{verb} {path}"));
        }
    }
    Ok(())
}
