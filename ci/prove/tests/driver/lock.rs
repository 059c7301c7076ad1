//! What makes a claim stale on a machine without its tool, and what does not.

use crate::fixture::{CLAIMS, Fixture, LOCK, claim};

#[test]
fn any_changed_input_is_stale_without_the_tool() {
    type Change = fn(&Fixture);
    let changes: [(Change, &str); 5] = [
        (|p| p.write("inputs/two", "true "), "check: inputs"),
        (|p| p.write("inputs/new", ""), "check: inputs"),
        (|p| p.remove("inputs/two"), "check: which files"),
        (|p| p.edit(CLAIMS, "inputs/two", "inputs/one"), "its entry"),
        (
            |p| p.edit(CLAIMS, "beta-all", "beta"),
            "no successful check",
        ),
    ];
    for (change, reason) in changes {
        let project = Fixture::new();
        let lock = project.read(LOCK);
        change(&project);
        for action in ["prove", "pin"] {
            let run = project.run_bare(action);
            run.exits(1)
                .reports(&["not-rechecked", "stale"])
                .says(reason);
        }
        assert_eq!(project.read(LOCK), lock);
    }
    let project = Fixture::new();
    project.edit("ci/tools.toml", r#""1.2""#, r#""1.3""#);
    project
        .run_bare("prove")
        .reports(&["stale"; 2])
        .says("version");
}

#[test]
fn an_input_that_changes_during_its_check_is_not_locked() {
    let check = "check.test = { run = 'echo x >> inputs/one', inputs = ['inputs'] }";
    let project = Fixture::with_claims(&claim("racy", "stub", check));
    project.run("prove").says("racy is not locked");
    project.run_bare("prove").reports(&["stale"]);
}

#[test]
fn words_about_a_claim_and_the_place_of_its_entry_do_not_count() {
    let project = Fixture::new();
    let lock = project.read(LOCK);
    let claims = project.read(CLAIMS).replace("second", "last");
    project.write("proofs/a/claims.toml", &claims.replace("version = 1", ""));
    project.write(CLAIMS, "version = 1");
    project.run_bare("prove").reports(&["not-rechecked"; 2]);
    project.run("prove").exits(0);
    assert_eq!(project.read(LOCK), lock);
}

#[test]
fn other_rules_are_another_check() {
    let project = Fixture::new();
    project.edit(LOCK, "rules = ", "rules = 9");
    let run = project.run_bare("prove");
    run.reports(&["stale"; 2]).says("the rules of its check");
}

#[test]
fn files_that_trade_places_have_changed() {
    let project = Fixture::new();
    project.write("inputs/one", "true 1");
    project.write("inputs/two", "true 2");
    project.run("prove").exits(0);
    project.write("inputs/one", "true 2");
    project.write("inputs/two", "true 1");
    project.run_bare("prove").reports(&["stale"; 2]);
}

#[test]
fn a_machine_that_checks_only_some_claims_keeps_the_entries_of_the_others() {
    let check = "check.test = { run = 'true', inputs = ['inputs'], cpu = ['aes'] }";
    let project = Fixture::new();
    project.write("proofs/a/claims.toml", &claim("cpu", "shell", check));
    project.run("prove");
    let lock = project.read(LOCK);
    project.run_bare("prove --fresh");
    assert_eq!(project.read(LOCK), lock);
}

#[test]
fn an_input_that_matches_no_file_fails() {
    let check = "check.test = { run = 'true', inputs = ['inputs/{one,moved}'] }";
    let project = Fixture::with_claims(&claim("a", "stub", check));
    project
        .run("prove")
        .fails_with("inputs/moved matches no file");
}
