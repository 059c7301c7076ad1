//! Statuses, time-outs and the reports.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::fixture::{Fixture, JUNIT, LOCK, claim};

const SPAWNS: &str =
    "check.test = { run = 'sleep 600 & echo $! > pid.new; mv pid.new pid; wait', inputs = ['ci'] }";

#[test]
fn a_real_check_writes_the_same_lock_every_time() {
    let project = Fixture::new();
    let committed = project.read(LOCK);
    project.remove(LOCK);
    let run = project.run("prove --strict");
    run.exits(0).reports(&["proved", "proved"]).says("[ 2/ 2]");
    assert_eq!(project.read(LOCK), committed);

    let row = &run.report[0];
    let fields = "cached id kind seconds status tool version";
    assert!(row.keys().eq(fields.split(' ')));
    assert_eq!(row["id"], "alpha-one");
    assert_eq!(row["tool"], "stub");
    assert!(row["seconds"].is_number());
}

#[test]
fn a_missing_tool_is_never_counted_as_proof() {
    let project = Fixture::new();
    let run = project.run_bare("prove");
    run.exits(0).reports(&["not-rechecked"; 2]);
    run.says("0 proved, 2 not-rechecked")
        .says("install Stub 1.2");
    assert!(project.read(JUNIT).contains(r#"failures="0" skipped="2""#));

    let strict = project.run_bare("prove --strict");
    strict.exits(1).reports(&["not-rechecked"; 2]);
    assert!(project.read(JUNIT).contains(r#"failures="2" skipped="0""#));
}

#[test]
fn another_version_counts_as_missing_and_is_named() {
    let project = Fixture::new();
    let run = project.finish(project.equipped("prove").env("STUB_VERSION", "1.20"));
    run.exits(0).reports(&["not-rechecked"; 2]);
    run.says("is version 1.20, and the proofs need 1.2");
}

#[test]
fn a_failed_check_is_not_locked() {
    let project = Fixture::new();
    let lock = project.read(LOCK);
    project.write("inputs/two", "false");
    let run = project.run("prove");
    run.exits(1)
        .reports(&["proved", "failed"])
        .says("cannot prove");
    assert!(project.read(JUNIT).contains("&lt;inputs/two&gt; &amp;"));
    assert_eq!(project.read(LOCK), lock);
}

#[test]
fn the_junit_file_is_xml_whatever_a_prover_prints() {
    let check = "check.test = { run = 'cat inputs/one; false', inputs = ['inputs'] }";
    let project = Fixture::with_claims(&claim("noisy", "stub", check));
    let mut noise: String = ('\0'..='\u{a0}').collect();
    noise += "\u{fffe}\u{ffff}]]>\u{1f511}";
    project.write("inputs/one", &noise);
    project.run("prove").exits(1);
    let junit = project.read(JUNIT);
    roxmltree::Document::parse(&junit).unwrap();
    assert!(junit.contains("\u{a0}\u{fffd}\u{fffd}]]&gt;\u{1f511}"));
}

#[test]
fn a_claim_falls_with_what_it_needs_even_under_only() {
    let test = |run| format!("check.test = {{ run = '{run}', inputs = ['ci'] }}");
    let project = Fixture::with_claims(&format!(
        "needs.stub = ['base']\n{}{}",
        claim("base", "shell", &test("test -e inputs/one")),
        claim("top", "stub", &test("true")),
    ));
    project
        .run("prove --only top")
        .exits(0)
        .reports(&["proved"]);
    project.remove("inputs/one");
    project.run("prove --only top").fails_with("it needs base");
    project.run_bare("prove").reports(&["failed", "stale"]);
}

#[test]
fn a_strict_run_does_not_take_a_need_from_the_lock() {
    let test = "check.test = { run = 'true', inputs = ['ci'] }";
    let project = Fixture::with_claims(&format!(
        "needs.shell = ['base']\n{}{}",
        claim("base", "stub", test),
        claim("top", "shell", test),
    ));
    project.run("prove").exits(0);
    project.run_bare("prove --only top").exits(0);
    project
        .run_bare("prove --only top --strict")
        .exits(1)
        .reports(&["not-rechecked"]);
}

#[test]
fn no_more_jobs_run_at_once_than_allowed() {
    let check = "check.generated = { inputs = ['ci'], outputs = ['inputs/one'], \
        run = 'mkdir busy; sleep 0.2; rmdir busy; cp -R inputs \"$OUT\"; rm \"$OUT/inputs/two\"' }";
    let claims = ["a", "b", "c"].map(|id| claim(id, "shell", check));
    let project = Fixture::with_claims(&claims.concat());
    project.run("prove --jobs 1").reports(&["proved"; 3]);
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn grandchild_ends(project: &Fixture) {
    let pid = project.read("pid");
    eventually("the grandchild ends", || {
        let mut ps = Command::new("ps");
        let state = ps.args(["-o", "stat=", "-p", pid.trim()]).output().unwrap();
        matches!(state.stdout.trim_ascii().first(), None | Some(b'Z'))
    });
}

#[test]
fn a_time_out_fails_and_kills_the_process_group() {
    let project = Fixture::with_claims(&claim("slow", "shell", &format!("timeout = 2\n{SPAWNS}")));
    project.run("prove").fails_with("timed out after");
    grandchild_ends(&project);
}

#[test]
fn a_claim_enters_the_lock_only_if_half_its_time_is_enough() {
    let check = "timeout = 4\ncheck.test = { run = 'sleep 3', inputs = ['ci'] }";
    let project = Fixture::with_claims(&claim("slow", "stub", check));
    project.run("prove").fails_with("timed out after");
}

#[test]
fn an_interrupt_kills_the_process_group() {
    let project = Fixture::with_claims(&claim("slow", "shell", SPAWNS));
    let mut driver = project.bare("prove").stderr(Stdio::null()).spawn().unwrap();
    eventually("the check starts", || project.path("pid").exists());
    let pid = Pid::from_raw(driver.id().try_into().unwrap());
    kill(pid, Signal::SIGINT).unwrap();
    assert_eq!(driver.wait().unwrap().code(), Some(130));
    grandchild_ends(&project);
}
