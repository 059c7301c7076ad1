//! Runs one test of this program again, under valgrind or qemu.

use std::process::Command;

/// The exit code and the standard error of `tool`. The test itself must pass.
fn rerun(tool: &mut Command, test: &str) -> (Option<i32>, String) {
    let output = tool
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", test, "--include-ignored"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap_or_else(|error| panic!("{tool:?}: {error}. ci/test-tools.sh installs it."));
    let [out, log] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let status = output.status;
    assert!(
        out.contains("ok. 1 passed"),
        "{tool:?}: {status}\n{out}{log}"
    );
    (status.code(), log.into())
}

/// Valgrind's exit code after a complaint.
pub const LEAK: i32 = 99;

/// Valgrind, watching for branches and addresses that depend on marked secrets.
///
/// With `excuse`, it passes over the places in `declassified.supp`.
pub fn valgrind(excuse: bool) -> Command {
    let excuses = concat!(
        "--suppressions=",
        env!("CARGO_MANIFEST_DIR"),
        "/tests/support/declassified.supp"
    );
    let mut valgrind = Command::new("valgrind");
    valgrind
        .args(["--quiet", "--leak-check=no", "--num-callers=6"])
        .arg(format!("--error-exitcode={LEAK}"))
        .args(excuse.then_some(excuses));
    valgrind
}

/// What [`valgrind`] says of a test, if anything.
pub fn complaints(test: &str, excuse: bool) -> Option<String> {
    match rerun(&mut valgrind(excuse), test) {
        (Some(0), _) => None,
        (Some(LEAK), log) => Some(log),
        (code, log) => panic!("valgrind gave {code:?}\n{log}"),
    }
}

/// Checks that valgrind complains of nothing but the excused places.
///
/// As a control it runs again without excuses, and the marks must then reach each of `places`.
/// That run's log is returned.
#[track_caller]
pub fn assert_constant_time(test: &str, places: &[&str]) -> String {
    if let Some(log) = complaints(test, true) {
        panic!("{log}");
    }
    let log = complaints(test, false).expect("the control");
    for place in places {
        assert!(log.contains(place), "no mark reaches {place}:\n{log}");
    }
    log
}

/// Every dependency runs its portable code on this CPU, and the observer still has XSAVE.
pub const PLAIN_CPU: &str = "SandyBridge,-aes,-pclmulqdq";

pub fn assert_passes_on(cpu: &str, test: &str) {
    let (code, log) = rerun(Command::new("qemu-x86_64").args(["-cpu", cpu]), test);
    assert_eq!(code, Some(0), "{cpu}: {log}");
}

/// Runs a test with qemu's VAES, which version 7.2 computes wrongly; then without VAES, without the
/// saving of AVX registers, without AVX2, and without AES-NI.
pub fn assert_passes_on_other_cpus(test: &str) {
    for cpu in ["max", "Haswell", "max,-xsave", "SandyBridge", "Conroe"] {
        assert_passes_on(cpu, test);
    }
}
