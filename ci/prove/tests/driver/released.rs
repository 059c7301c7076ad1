//! What programs that were written against the first release rely on.

use std::process::Command;

use skye_prove::claims::Manifest;
use skye_prove::{files, tools};

use crate::fixture::{Fixture, JUNIT, repository};

#[test]
fn every_released_claim_keeps_its_id_and_its_tool() {
    let tools = files::read_toml(&repository(), tools::PATH).unwrap();
    let claims = Manifest::read(&repository(), &tools).unwrap().claims;
    let today = claims.iter().map(|c| format!("{} {}", c.id, c.tool));
    let today: Vec<_> = today.collect();
    let released = include_str!("../fixtures/released-claims.txt").lines();
    assert_eq!(released.clone().count(), 143);
    for line in released {
        assert!(today.iter().any(|claim| claim == line), "{line} is gone");
    }
}

#[test]
fn the_reports_keep_their_fields_and_values() {
    let project = Fixture::new();
    let run = project.run("prove");
    run.says("2 proved, 0 not-rechecked, 0 stale, 0 failed");
    let row = &run.report[0];
    assert_eq!([&row["id"], &row["tool"]], ["alpha-one", "stub"]);
    assert_eq!(row["status"], "proved");
    assert!(row["seconds"].is_number());
    let case = r#"<testcase name="alpha-one" classname="stub" time=""#;
    assert!(project.read(JUNIT).contains(case));

    project.write("inputs/two", "false");
    project.run("prove").reports(&["proved", "failed"]);
    let run = project.run_bare("prove");
    run.reports(&["not-rechecked", "stale"]);
}

#[test]
fn every_released_target_takes_the_released_flags() {
    for target in "help test prove pin generate mutants bench oracle lint".split(' ') {
        let mut make = Command::new("make");
        make.current_dir(repository()).env_remove("MAKEFLAGS");
        make.args(["--dry-run", target, "ONLY=a", "STRICT=1", "JOBS=1"]);
        let output = make.output().unwrap();
        assert!(
            output.status.success() && !output.stdout.is_empty(),
            "{target}"
        );
    }
}
