//! The probe on this CPU, on emulated ones, and under valgrind.

use crate::consumer::{PROBE, SOFTWARE_PROBE};
use crate::support::rerun::{LEAK, valgrind};
use crate::{output, run};
use skye_crypto::Backend::{self, Aesni, Portable};
use std::process::Command;

/// Checks that the probe found just the back ends from `fastest` down, and got the same bytes from
/// each as the portable back end gives on this CPU.
pub fn check_report(report: &str, fastest: Backend) {
    let native = run(&mut Command::new(&*PROBE));
    let digest = native
        .lines()
        .find_map(|line| line.strip_prefix("portable "))
        .unwrap();
    let (missing, present) =
        Backend::ALL.split_at(Backend::ALL.iter().position(|&b| b == fastest).unwrap());

    let mut expected = vec![format!("default {fastest}")];
    expected.extend(
        missing
            .iter()
            .map(|backend| format!("BackendUnavailable({backend:?})")),
    );
    expected.extend(present.iter().map(|backend| format!("{backend} {digest}")));
    expected.push(
        if fastest.is_proved() {
            "proved Ok(())"
        } else {
            "proved Err(NoProvedBackend)"
        }
        .into(),
    );
    assert_eq!(report.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_packaged_crate_runs() {
    check_report(&run(&mut Command::new(&*PROBE)), Backend::active());
}

#[test]
fn the_build_without_assembly_runs() {
    check_report(&run(&mut Command::new(&*SOFTWARE_PROBE)), Portable);
}

/// qemu emulates AVX2 from version 7.2 on.
#[test]
fn older_cpus_get_a_back_end_that_they_can_run() {
    for (cpu, fastest) in [
        ("Haswell", Aesni),
        ("max,-vaes", Aesni),
        ("max,-avx2", Portable),
        ("max,-aes", Portable),
        // The CPU has AVX2, but the system would not save its registers.
        ("max,-xsave", Portable),
        ("SandyBridge", Portable),
        ("Westmere", Portable),
        ("Conroe", Portable),
    ] {
        println!("on {cpu}");
        check_report(
            &run(Command::new("qemu-x86_64").args(["-cpu", cpu]).arg(&*PROBE)),
            fastest,
        );
    }
}

/// Valgrind has neither VAES nor SHA-NI, so this covers `aesni`, `portable` and software SHA-256.
#[test]
fn no_branch_or_address_depends_on_a_secret() {
    let fastest = if Aesni.is_available() {
        Aesni
    } else {
        Portable
    };
    check_report(&run(valgrind(true).arg(&*PROBE)), fastest);
    check_report(&run(valgrind(true).arg(&*SOFTWARE_PROBE)), Portable);
}

#[test]
fn valgrind_finds_planted_leaks_and_the_declassification() {
    for (command, complaint) in [
        (
            valgrind(true).arg(&*PROBE).arg("branch"),
            "Conditional jump",
        ),
        (
            valgrind(true).arg(&*PROBE).arg("index"),
            "Use of uninitialised value",
        ),
        (valgrind(false).arg(&*PROBE), "Verdict::declassify"),
    ] {
        let result = output(command);
        let log = String::from_utf8_lossy(&result.stderr);
        assert!(
            result.status.code() == Some(LEAK) && log.contains(complaint),
            "{command:?}\n{log}"
        );
    }
}
