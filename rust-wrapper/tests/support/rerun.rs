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

/// What valgrind says of branches and addresses that depend on marked secrets, if anything.
///
/// `declassified` is a file that lists the places to excuse.
pub fn complaints(test: &str, declassified: Option<&str>) -> Option<String> {
    let mut valgrind = Command::new("valgrind");
    valgrind
        .args(["--quiet", "--leak-check=no", "--num-callers=6"])
        .arg("--error-exitcode=99")
        .args(declassified.map(|file| format!("--suppressions={file}")));
    match rerun(&mut valgrind, test) {
        (Some(0), _) => None,
        (Some(99), log) => Some(log),
        (code, log) => panic!("valgrind gave {code:?}\n{log}"),
    }
}

/// Checks that valgrind complains of nothing but the places in the file `declassified`.
#[track_caller]
pub fn assert_constant_time(test: &str, declassified: &str) {
    if let Some(log) = complaints(test, Some(declassified)) {
        panic!("{log}");
    }
}

/// Without VAES, without the saving of AVX registers, without AVX2, and without AES-NI.
pub const OLDER_CPUS: [&str; 4] = ["Haswell", "max,-xsave", "SandyBridge", "Conroe"];

/// Every dependency runs its portable code on this CPU, and the observer still has XSAVE.
pub const PLAIN_CPU: &str = "SandyBridge,-aes,-pclmulqdq";

pub fn assert_passes_on(cpu: &str, test: &str) {
    let (code, log) = rerun(Command::new("qemu-x86_64").args(["-cpu", cpu]), test);
    assert_eq!(code, Some(0), "{cpu}: {log}");
}
