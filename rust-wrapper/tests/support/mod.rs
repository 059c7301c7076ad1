//! What the test programs share. Each of them takes it in by `#[path]`.

#![allow(dead_code, reason = "no program uses all of it")]

pub mod allocator;
pub mod backends;
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_os = "linux")
))]
#[cfg_attr(target_arch = "aarch64", path = "observer_arm.rs")]
pub mod observer;
pub mod random;
pub mod rerun;
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_os = "linux")
))]
pub mod residue;
pub mod stored;
pub mod taint;
