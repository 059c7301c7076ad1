//! The kinds of check. A new prover is a module here that implements [`Check`], a variant of
//! [`Query`], and an entry in `ci/tools.toml`.

mod easycrypt;
pub mod generated;
mod jasmin;
mod lean;
mod models;
mod session;
mod test;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::claims::{Claim, Manifest};
use crate::statements::Statements;
use models::{Models, cryptoverif::CryptoVerif, proverif::ProVerif};
pub use session::{Job, Session};

/// The `check` table of a claim.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Query {
    Generated(generated::Generated),
    ConstantTime(jasmin::ConstantTime),
    Safety(jasmin::Safety),
    Easycrypt(easycrypt::Theorems),
    Lean(lean::Theorems),
    Proverif(Models<ProVerif>),
    Cryptoverif(Models<CryptoVerif>),
    Test(test::Test),
}

impl Query {
    pub fn check(&self) -> &dyn Check {
        match self {
            Self::Generated(check) => check,
            Self::ConstantTime(check) => check,
            Self::Safety(check) => check,
            Self::Easycrypt(check) => check,
            Self::Lean(check) => check,
            Self::Proverif(check) => check,
            Self::Cryptoverif(check) => check,
            Self::Test(check) => check,
        }
    }

    fn model_queries(&self) -> Option<&models::Queries> {
        match self {
            Self::Proverif(check) => Some(&check.queries),
            Self::Cryptoverif(check) => Some(&check.queries),
            _ => None,
        }
    }
}

pub trait Check {
    /// Runs the tool. Unless it gives the wrong verdict, returns the statements that it printed.
    fn run(&self, job: &Job) -> Result<Statements>;

    /// Slow work that the verdict also needs, which starts only if the statements are the pinned
    /// ones.
    fn confirm(&self, _job: &Job) -> Result<()> {
        Ok(())
    }

    /// Globs for every file that the verdict depends on.
    fn inputs(&self) -> Vec<String>;

    /// Refuses an entry that could not fail, or that names something unknown.
    fn validate(&self, manifest: &Manifest) -> Result<()>;

    /// The only tool that does this kind of check.
    fn tool(&self) -> Option<&'static str> {
        None
    }

    /// Whether what [`Check::run`] returns is pinned.
    fn is_pinned(&self, _claim: &Claim) -> bool {
        false
    }

    /// Whether a claim may expect the tool to find a fault.
    fn can_reject(&self) -> bool {
        false
    }

    /// The x86-64 features that the machine must have.
    fn cpu(&self) -> &[test::Feature] {
        &[]
    }
}
