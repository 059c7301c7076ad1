//! Runs the driver on small projects. Lean is the real one. The optional provers are stubs from
//! `fixtures/bin`, so these tests say the same on every machine; `make mutants` tries the real ones.

mod cache;
mod checkout;
mod coverage;
mod easycrypt;
mod fixture;
mod flags;
mod generated;
mod jasmin;
mod kinds;
mod lean;
mod lock;
mod manifest;
mod models;
mod mutants;
mod real_tree;
mod released;
mod statuses;
mod versions;
