//! What the test programs share. Each of them takes it in by `#[path]`.

#![allow(dead_code, reason = "no program uses all of it")]

pub mod allocator;
pub mod backends;
#[cfg(target_arch = "x86_64")]
pub mod observer;
pub mod random;
pub mod rerun;
#[cfg(target_arch = "x86_64")]
pub mod residue;
pub mod taint;
