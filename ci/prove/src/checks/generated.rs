//! Committed files that a script generates.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::job::Job;
use crate::process::Share;
use crate::query::Generated;
use crate::{files, language};

/// Runs the script, and returns the directory that it filled.
pub fn produce(job: &Job, query: &Generated) -> Result<PathBuf> {
    let id = &job.claim.id;
    let out = job.project().work("generated").join(id);
    files::empty_directory(&out)?;
    let mut command = job.runner().shell(&query.run);
    job.run(id, command.env("OUT", &out), Share::OneCore)?
        .checked()?;

    let owned = files::list(&out, &query.outputs)?;
    ensure!(!owned.is_empty(), "{id} generated none of its outputs");
    for path in files::list(&out, &["*"])? {
        ensure!(owned.contains(&path), "{path} is not an output of {id}");
    }
    Ok(out)
}

/// If the claim is `on_record`, the committed files are the very bytes that the script once wrote,
/// and only comments have changed in its inputs since. Their copies may then lag behind.
pub fn compare(job: &Job, query: &Generated, on_record: bool) -> Result<()> {
    let out = produce(job, query)?;
    let mut paths = BTreeSet::from_iter(files::list(&out, &query.outputs)?);
    paths.extend(files::list(job.root(), &query.outputs)?);
    let (id, mut problems) = (&job.claim.id, String::new());
    for path in paths {
        let code = |bytes: &[u8]| language::code(&path, &String::from_utf8_lossy(bytes));
        let lags = |fresh: &[u8], committed: &[u8]| {
            let same = || code(fresh).is_some_and(|fresh| Some(fresh) == code(committed));
            query.copies_comments && on_record && same()
        };
        let problem = match (fs::read(out.join(&path)), fs::read(job.root().join(&path))) {
            (Ok(fresh), Ok(committed)) if fresh == committed => continue,
            (Ok(fresh), Ok(committed)) if lags(&fresh, &committed) => {
                let line = format_args!("{path} has old comments: `make generate` renews them");
                job.project().say(line);
                continue;
            }
            (Ok(_), Ok(_)) => "differs",
            (Ok(_), Err(_)) => "is missing",
            (Err(_), _) => "is extra",
        };
        problems += &format!("{path} {problem}\n");
    }
    ensure!(
        problems.is_empty(),
        "generated files are out of date; run `make generate ONLY={id}`\n{}",
        files::excerpt(&problems)
    );
    Ok(())
}
