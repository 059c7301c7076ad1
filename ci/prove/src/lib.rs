//! The driver behind `make prove`, `make pin`, `make generate` and `make mutants`.
//!
//! [`claims`] reads what the project claims, [`tools`] finds the provers, [`checks`] runs them, and
//! [`prove`] turns their answers into statuses with the help of [`statements`] and [`lock`].
//! [`coverage`] writes the table of the soundness page.

pub mod checks;
pub mod claims;
pub mod coverage;
pub mod files;
pub mod flags;
pub mod lock;
pub mod mutants;
pub mod pattern;
pub mod process;
pub mod project;
pub mod prove;
pub mod report;
pub mod scan;
pub mod statements;
pub mod tools;
