//! The driver behind `make prove`, `make pin`, `make generate` and `make mutants`.
//!
//! Each group of modules uses only itself and those above it.

// Files and text
pub mod files;
pub mod flags;
mod language;
pub mod pattern;
pub mod tree;

// What the project claims, and with which tools
pub mod claims;
pub mod project;
mod query;
mod statements;
pub mod tools;

// What a claim rests on, and what was checked before
mod cache;
mod imports;
pub mod inputs;
mod lock;

// Running the tools
mod checks;
mod job;
mod probe;
pub mod process;

// The commands
pub mod coverage;
pub mod generate;
mod history;
pub mod mutants;
pub mod outcome;
pub mod prove;
pub mod report;
pub mod summary;
