//! The crate as users get it: packaged or fetched, linked into their programs, and run on other CPUs.
//!
//! These tests run cargo, git, tar, valgrind and qemu-x86_64, and fail if one is missing.

#![cfg(all(
    target_arch = "x86_64",
    target_os = "linux",
    target_env = "gnu",
    not(skye_no_asm)
))]

mod consumer;
mod faulty_machine;
mod linking;
mod macos;
#[path = "../../src/asm/manifest.rs"]
mod manifest;
mod running;
#[path = "../support/mod.rs"]
mod support;

use std::process::{Command, Output};

fn output(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| {
        let tool = command.get_program().display();
        panic!(
            "cannot run {tool}: {error}. These tests need git, valgrind and qemu-user installed."
        )
    })
}

/// The standard output of a command that must succeed.
fn run(command: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = output(command);
    assert!(
        status.success(),
        "{command:?}: {status}\n{}",
        String::from_utf8_lossy(&stderr)
    );
    String::from_utf8(stdout).unwrap()
}
