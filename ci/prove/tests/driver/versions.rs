//! Provers as users have them: other versions, other layouts, and builds that cannot be used.

use std::fs;

use crate::fixture::{Fixture, LOCK, PINNED, Run, claim, fixtures};

fn project(tool: &str, model: &str, printed: &str) -> Fixture {
    let check = format!("check.{tool}.models = ['{model}']");
    let project = Fixture::with_claims(&claim("a", tool, &check));
    project.write(model, &format!("RESULT {printed}\n0\n"));
    project.run("pin").exits(0);
    project
}

/// Runs a prover of this version, which passes its output through `sed`.
fn other(project: &Fixture, tool: &str, version: &str, sed: &str) -> Run {
    let (stub, program) = (
        fixtures().join("bin").join(tool),
        format!("target/bin/{tool}"),
    );
    let script = format!("#!/bin/sh\n'{}' \"$@\" | sed '{sed}'\n", stub.display());
    project.write(&program, &script);
    let executable = fs::metadata(stub).unwrap().permissions();
    fs::set_permissions(project.path(&program), executable).unwrap();
    let (bin, path) = (project.path("target/bin"), std::env::var("PATH").unwrap());
    let mut command = project.bare("prove");
    command.env("PATH", format!("{}:{path}", bin.display()));
    project.finish(command.env("STUB_VERSION", version))
}

#[test]
fn a_later_checker_runs_is_reported_and_leaves_the_lock_alone() {
    let project = project("proverif", "m.pv", "a is true.");
    let lock = project.read(LOCK);
    let run = other(&project, "proverif", "1.10", "");
    run.exits(0).reports(&["proved"]);
    assert_eq!(run.report[0]["version"], "proverif 1.10");
    assert_eq!(project.read(LOCK), lock);

    let run = other(&project, "proverif", "1.0", "");
    run.reports(&["not-rechecked"]);
    run.says("is version 1.0, and the proofs need 1.1 or later");
    assert!(run.report[0]["version"].is_null());
}

#[test]
fn a_version_that_was_not_tried_may_break_off_but_not_disagree() {
    let project = project("proverif", "m.pv", "a is true.");
    // This ends the script with a command that fails on a model.
    let breaks = "'; [ \"$1\" = --version ] #";
    let run = other(&project, "proverif", "1.3", breaks);
    run.exits(0).reports(&["not-rechecked"]);
    run.says("proverif 1.3 broke off");
    other(&project, "proverif", "1.2", breaks).fails_with("exit status: 1");
    other(&project, "proverif", "1.3", "s/true/false/").fails_with("wrong verdict");
    project.edit("m.pv", "a is", "b is");
    let run = other(&project, "proverif", "1.3", breaks);
    run.exits(1).reports(&["stale"]).says("exit status: 1");
}

#[test]
fn the_numbers_of_variables_do_not_count_but_their_identity_does() {
    let project = project("proverif", "m.pv", "e(x,Y,x,c_1) is true.\nconst c_2.");
    let printed = |variables: &str| other(&project, "proverif", "1.2", variables);
    project.edit(PINNED, "x,Y,x", "x,x#2,x");
    printed("s/x,Y,x/x_200,x_8,x_200/").exits(0);
    printed("s/x,Y,x/x,x_31,x/").exits(0);
    printed("s/x,Y,x/x_8,x_8,x_8/").fails_with("changed: a");
    printed("s/x,Y,x,c_1/x,x_8,x,c_2/").fails_with("changed: a");
}

#[test]
fn cryptoverif_finds_its_library_where_packages_put_it() {
    for place in ["bin", "libexec", "lib/cryptoverif", "share/cryptoverif"] {
        let project = project("cryptoverif", "m.ocv", "Proved a");
        let run = other(&project, "cryptoverif", "2.11", "");
        run.exits(0).reports(&["not-rechecked"]);
        run.says("(default.ocvl is neither beside cryptoverif nor in libexec,");
        project.write(&format!("target/{place}/default.ocvl"), "");
        other(&project, "cryptoverif", "2.11", "").reports(&["proved"]);
    }
}

#[test]
fn bounds_are_compared_only_with_those_of_the_same_version() {
    let printed = "Proved forall a, b: t; q with public variables x, y up to probability P";
    let project = project("cryptoverif", "m.ocv", printed);
    project.write("target/bin/default.ocvl", "");
    let reordered = "s/a, b/b, a/; s/x, y/y, x/; s/P$/Q/";
    let run = other(&project, "cryptoverif", "2.13", reordered);
    run.exits(0).reports(&["proved"]).says("were not compared");
    other(&project, "cryptoverif", "1.2.3", reordered).fails_with("changed: a: bounds");
    other(&project, "cryptoverif", "2.13", "s/x, y/x/").fails_with("changed: a\n");
}

#[test]
fn a_build_that_lacks_what_is_needed_gets_one_line() {
    let project = Fixture::new();
    let offers = r#"offers = { ask = ["--version"], word = "legacy" }, version ="#;
    project.edit(
        "ci/tools.toml",
        r#"version = "1.2""#,
        &format!(r#"{offers} "1.2""#),
    );
    let run = project.run("prove");
    run.exits(0).reports(&["not-rechecked"; 2]);
    run.says("stub-prover is a build of 1.2.3 without legacy)\n");
    project.edit("ci/tools.toml", "legacy", "Stub");
    project.run("prove").reports(&["proved"; 2]);
    project.edit("ci/tools.toml", r#"["--version"]"#, r#"["ci/none"]"#);
    let run = project.run("prove");
    run.reports(&["not-rechecked"; 2]).says("No such file");
}

#[test]
fn an_edit_stays_out_of_the_lock_while_its_bounds_are_not_compared() {
    let project = project("cryptoverif", "m.ocv", "Proved a up to probability P");
    project.write("target/bin/default.ocvl", "");
    let lock = project.read(LOCK);
    other(&project, "cryptoverif", "2.13", "").never_says("not locked");
    project.edit("m.ocv", "P\n", "2 * P\n");
    for _ in 0..2 {
        let run = other(&project, "cryptoverif", "2.13", "");
        run.says("a is not locked").says("Run `make pin`");
        assert_eq!(project.read(LOCK), lock);
    }
    project.run("pin").exits(0);
    assert_ne!(project.read(LOCK), lock);
}
