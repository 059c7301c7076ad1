//! The command line. The Makefile is the interface that users see.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use skye_prove::project::Project;
use skye_prove::prove::{self, Mode};
use skye_prove::{checks, coverage, mutants, process, report};

/// Checks the claims in proofs/claims.toml.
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
    jobs: Option<NonZeroUsize>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Check the claims.
    Prove {
        /// Fail if a claim could not be re-checked.
        #[arg(long)]
        strict: bool,
    },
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
    // Not before it is needed: a claim runs `coverage` while the project is held.
    let open = || Project::open(&arguments.root, arguments.jobs);
    let only = arguments.only.as_deref();
    let mode = match arguments.action {
        Action::Prove { strict: false } => Mode::Check,
        Action::Prove { strict: true } => Mode::Strict,
        Action::Pin => Mode::Pin,
        Action::Generate => return checks::generated::rewrite(&open()?, only).map(|()| true),
        Action::Mutants => return mutants::run(&open()?, only),
        Action::Coverage => {
            print!("{}", coverage::page(&arguments.root)?);
            return Ok(true);
        }
    };
    let project = open()?;
    let outcomes = prove::run(&project, only, mode)?;
    report::publish(&project, &outcomes, only, mode == Mode::Strict)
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
