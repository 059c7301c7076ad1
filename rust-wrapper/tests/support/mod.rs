//! What the test programs share. Each of them takes it in by `#[path]`.

#![allow(dead_code, reason = "no program uses all of it")]

pub mod allocator;
pub mod backends;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub mod observer;
pub mod random;
pub mod rerun;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub mod residue;
pub mod taint;
