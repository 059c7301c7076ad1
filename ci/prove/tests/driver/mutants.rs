//! A mutant counts as killed only if its claim passes without it and fails for the reason given.

use crate::fixture::Fixture;

fn project(find: &str, replace: &str, reason: &str) -> Fixture {
    let project = Fixture::new();
    let table = format!(
        "[[mutant]]\nid = 'm'\nfile = 'inputs/o*'\nfind = '{find}'\nreplace = '{replace}'\n\
        claim = 'alpha'\nreason = '{reason}'\n"
    );
    project.write("ci/mutants.toml", &table);
    project
}

#[test]
fn a_caught_fault_is_killed_in_a_copy() {
    let project = project("true", "false", "cannot prove");
    let run = project.run("mutants");
    run.exits(0).says("1 killed, 0 survived, 0 skipped");
    assert_eq!(project.read("inputs/one"), "true\n");
    let run = project.run_bare("mutants");
    run.exits(0).says("0 killed, 0 survived, 1 skipped");
    project.run_bare("mutants --strict").exits(1);
}

#[test]
fn a_mutant_that_hides_a_tool_is_not_skipped_for_lack_of_it() {
    let project = project("true", "false", "changed since its last check");
    project.edit("ci/mutants.toml", "claim =", "lean_only = true\nclaim =");
    let run = project.run_bare("mutants");
    run.exits(0).says("1 killed, 0 survived, 0 skipped");
}

#[test]
fn a_fault_that_passes_or_fails_otherwise_survives() {
    let harmless = project("true", "very true", "cannot prove").run("mutants");
    harmless.exits(1).says("0 killed, 1 survived");
    let otherwise = project("true", "false", "a type error").run("mutants");
    otherwise.exits(1).says("failed otherwise");
}

#[test]
fn a_mutant_needs_a_match_and_a_passing_claim() {
    let project = project("maybe", "false", "cannot prove");
    project.run("mutants").exits(2).says("matches nothing");
    project.write("inputs/one", "maybe");
    project.run("mutants").exits(2).says("without a fault");
}

#[test]
fn a_test_kills_only_by_failing_for_the_reason_given() {
    for (replace, reason, code, words) in [
        ("false", "FAILED", 0, "killed by one FAILED"),
        ("very true", "FAILED", 1, "the test still passes"),
        ("false", "overflow", 1, "failed otherwise"),
    ] {
        let project = project("true", replace, reason);
        let test = "test = 'grep -q true inputs/one || { echo one FAILED; false; }'";
        project.edit("ci/mutants.toml", "claim = 'alpha'", test);
        project.run("mutants").exits(code).says(words);
        project.write("inputs/one", "maybe");
        project.run("mutants").exits(2).says("without a fault");
    }
}
