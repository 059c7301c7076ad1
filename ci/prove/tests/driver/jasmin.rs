//! How the answers of Jasmin's checkers are judged. The stub prints its source file.

use crate::fixture::{CLAIMS, Fixture, claim};

const CONSTANT_TIME: &str = "check.constant-time = { source = 'a.jazz' }";

#[test]
fn a_secret_that_is_declared_public_changes_the_statement() {
    let project = Fixture::with_claims(&claim("ct", "jasmin", CONSTANT_TIME));
    project.write("a.jazz", "#[ct = \"secret → secret\"]\nfn skye_a (k)\n0\n");
    project.run("prove").fails_with("new: ct: security types");
    project.run("pin").exits(0);
    project.run("prove").exits(0).reports(&["proved"]);
    project.edit("a.jazz", "secret →", "public →");
    project.run("prove").fails_with("+#[ct = \"public → secret");
    project.write("a.jazz", "\n0\n");
    project.run("pin").fails_with("has no exports");
}

#[test]
fn a_control_must_be_rejected_for_its_leak() {
    let project = Fixture::with_claims(&claim("control", "jasmin", CONSTANT_TIME));
    project.edit(CLAIMS, "'holds'", "'rejected'");
    project.edit(CLAIMS, "'theorem'", "'control'");
    project.write("a.jazz", "k has type secret it needs to be public\n1\n");
    project.run("prove").exits(0).reports(&["proved"]);
    project.write("a.jazz", "parse error\n1\n");
    project.run("prove").fails_with("for another reason");
    project.write("a.jazz", "\n0\n");
    project.run("prove").fails_with("accepted a program");
}

#[test]
fn safety_needs_the_exit_code_the_verdict_and_the_ranges() {
    let check =
        "check.safety = { source = 'a.jazz', exports = [{ name = 'f', bounds = ['n ≥ p'] }] }";
    let safe = "Analyzing function f\n*** No Safety Violation\nkey: [0; 16]\n{n ≥ p, p ≥ 0}\n0\n";
    let project = Fixture::with_claims(&claim("safe", "jasmin", check));
    project.write("a.jazz", safe);
    project.run("pin").exits(0).reports(&["proved"]);
    for (old, new, reason) in [
        ("}\n0", "}\n2", "exit status: 2"),
        ("No Safety", "Possible Safety", "no verdict"),
        ("function f", "function g", "no verdict"),
        ("{n ≥ p", "{2·n ≥ p", "does not show `n ≥ p`"),
        ("16]", "17]", "changed: safe: memory ranges of f"),
    ] {
        project.write("a.jazz", &safe.replace(old, new));
        project.run("prove").fails_with(reason);
    }
}
