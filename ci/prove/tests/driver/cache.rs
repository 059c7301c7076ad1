//! A check is repeated unless the same programs have passed it on the same bytes.

use std::process::Command;

use crate::fixture::{Fixture, LOCK, PINNED, Run, claim};

const CACHE: &str = "target/prove/cache.json";

/// A script that counts its runs, and a model.
fn project() -> Fixture {
    let script =
        "check.test = { run = 'echo >> target/runs; stub-prover inputs/one', inputs = ['ci'] }";
    let model = "check.proverif.models = ['m.pv']";
    let claims = claim("script", "stub", script) + &claim("model", "proverif", model);
    let project = Fixture::with_claims(&claims);
    project.write("m.pv", "RESULT a is true.\n0\n");
    project.run("pin").exits(0);
    project
}

fn cached(run: &Run) -> Vec<bool> {
    run.report.iter().map(|row| row["cached"] == true).collect()
}

#[test]
fn a_second_run_repeats_nothing_and_says_so() {
    let project = project();
    let run = project.run("prove");
    run.exits(0).reports(&["proved"; 2]);
    run.says("2 of these passed in an earlier run");
    assert_eq!(cached(&run), [true; 2]);
    assert_eq!(project.read("target/runs"), "\n");

    for again in ["prove --fresh", "prove --strict", "pin"] {
        let run = project.run(again);
        run.exits(0).never_says("earlier run");
        assert_eq!(cached(&run), [false; 2]);
    }
    assert_eq!(project.read("target/runs"), "\n\n\n\n");
}

#[test]
fn whatever_a_check_might_read_repeats_it() {
    type Change = fn(&Fixture, &mut Command);
    let changes: [(Change, [bool; 2]); 8] = [
        (|p, _| p.write("undeclared", ""), [false, true]),
        (|p, _| p.write(".cargo/config.toml", "#"), [false, true]),
        (|_, c| _ = c.env("RUSTFLAGS", "-Ca"), [false, true]),
        (|p, _| p.edit("m.pv", "\n0", "\n(* *)\n0"), [false; 2]),
        (|p, _| p.edit(PINNED, "true", "false"), [true, false]),
        (|_, c| _ = c.env("STUB_VERSION", "1.2.4"), [false; 2]),
        (|p, _| p.write(CACHE, "{\"cut sho"), [false; 2]),
        (|p, _| p.remove("target/prove"), [false; 2]),
    ];
    for (index, (change, expected)) in changes.into_iter().enumerate() {
        let project = project();
        let mut command = project.equipped("prove");
        change(&project, &mut command);
        assert_eq!(cached(&project.finish(&mut command)), expected, "{index}");
    }
}

#[test]
fn a_failure_is_not_forgotten_and_a_missing_tool_proves_nothing() {
    let project = project();
    let run = project.run_bare("prove --only script");
    run.reports(&["not-rechecked"]);
    project.write("inputs/one", "false");
    for _ in 0..2 {
        project.run("prove").reports(&["failed", "proved"]);
    }
}

#[test]
fn a_check_that_had_all_of_its_time_does_not_enter_the_lock_from_the_cache() {
    let project = project();
    project.run("prove --fresh").exits(0);
    project.remove(LOCK);
    assert_eq!(cached(&project.run("prove")), [false; 2]);
}

#[test]
fn a_check_of_the_cpu_is_always_repeated() {
    let check = "check.test = { run = 'true', inputs = ['inputs'], cpu = ['aes'] }";
    let project = Fixture::new();
    project.write("proofs/a/claims.toml", &claim("cpu", "shell", check));
    project.run("prove");
    assert_eq!(cached(&project.run("prove")), [true, true, false]);
}
