//! The command line. The Makefile is the interface that users see.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use skye_prove::project::Project;
use skye_prove::prove::{self, Mode};
use skye_prove::{coverage, flags, generate, mutants, process, report, summary};

/// Checks the claims in the files named claims.toml.
#[derive(Parser)]
struct Arguments {
    /// The project's root directory.
    #[arg(long, global = true, default_value = ".")]
    root: PathBuf,
    /// Take only the claims or mutants whose id contains this pattern.
    #[arg(long, global = true)]
    only: Option<String>,
    /// How many provers run at once [default: the number of cores].
    #[arg(long, global = true)]
    jobs: Option<String>,
    /// Fail if a claim or a mutant could not be checked on this machine.
    #[arg(long, global = true, num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    strict: Option<String>,
    /// Check again what passed in an earlier run.
    #[arg(long, global = true, num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    fresh: Option<String>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Check the claims.
    Prove,
    /// Check the claims, and record their statements as the provers now print them.
    Pin,
    /// Rewrite the generated files.
    Generate,
    /// Plant the faults of ci/mutants.toml in a scratch copy; each must be caught.
    Mutants,
    /// Print the soundness page, with its table written afresh.
    Coverage,
}

fn run(arguments: Arguments) -> Result<bool> {
    process::stop_children_on_signal()?;
    let pin = matches!(arguments.action, Action::Pin);
    if pin || matches!(arguments.action, Action::Prove) {
        report::withdraw(&arguments.root)?;
    }
    let only = arguments.only.as_deref().filter(|only| !only.is_empty());
    let strict = flags::switch("STRICT", &arguments.strict.unwrap_or_default())?;
    let fresh = flags::switch("FRESH", &arguments.fresh.unwrap_or_default())?;
    let jobs = flags::jobs(&arguments.jobs.unwrap_or_default())?;
    // Not before it is needed: a claim runs `coverage` while the project is held.
    let open = || Project::open(&arguments.root, jobs);
    match arguments.action {
        Action::Prove | Action::Pin => {
            let project = open()?;
            let outcomes = prove::run(&project, only, Mode { strict, pin, fresh })?;
            report::write(&project, &outcomes, strict)?;
            summary::print(&project, &outcomes, only, strict);
            Ok(outcomes.iter().all(|outcome| outcome.status.passes(strict)))
        }
        Action::Generate => generate::run(&open()?, only).map(|()| true),
        Action::Mutants => mutants::run(&open()?, only, strict),
        Action::Coverage => {
            print!("{}", coverage::page(&arguments.root)?);
            Ok(true)
        }
    }
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
