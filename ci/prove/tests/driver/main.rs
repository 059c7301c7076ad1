//! Runs the driver on small projects. Lean is the real one. The optional provers are stubs from
//! `fixtures/bin`, so these tests say the same on every machine; `make mutants` tries the real ones.

mod coverage;
mod easycrypt;
mod fixture;
mod flags;
mod generated;
mod jasmin;
mod kinds;
mod lean;
mod manifest;
mod models;
mod mutants;
mod released;
mod statuses;
