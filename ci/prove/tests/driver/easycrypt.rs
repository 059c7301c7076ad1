//! What is asked of EasyCrypt, and how its answers are judged. The stub replays `printed.txt`.

use crate::fixture::{Fixture, LOCK, PINNED, claim};

const HELPER: &str = "proofs/easycrypt/deep/Helper.eca";
const PRINTED: &str = include_str!("../fixtures/printed.txt");
const CHECK: &str = "check.easycrypt = { theory = 'Theorems', theorems = ['run_adds_two'] }";

fn project() -> Fixture {
    let project = Fixture::with_claims(&claim("adds", "easycrypt", CHECK));
    project.write("proofs/easycrypt/Theorems.ec", "require import Defs.");
    project.write("proofs/easycrypt/Defs.ec", "");
    project.write("extraction/easycrypt/code/Code.ec", "");
    project.write(HELPER, "(* (* é *) admit *) op admit_free = \"abort\".\n");
    project.write("printed.txt", PRINTED);
    project.run("pin").exits(0).reports(&["proved"]);
    project
}

#[test]
fn the_pinned_copy_has_the_theorem_its_definitions_and_all_axioms() {
    let pinned = project().read(PINNED);
    assert_eq!(pinned, include_str!("../fixtures/pinned.txt"));
}

#[test]
fn every_file_is_checked_once_and_without_a_cache() {
    let project = project();
    let twice = claim("adds", "easycrypt", CHECK) + &claim("again", "easycrypt", CHECK);
    project.write("proofs/claims.toml", &format!("version = 1\n{twice}"));
    project.write("proofs/easycrypt/Defs.eco", "");
    project.remove("calls.txt");
    project.run("prove").exits(0).reports(&["proved"; 2]);

    let calls = project.read("calls.txt");
    for file in ["/Theorems.ec", "/Defs.ec", "/Code.ec", "/Helper.eca"] {
        assert_eq!(calls.lines().filter(|call| call.ends_with(file)).count(), 1);
    }
    let isolated = |call: &str| call.contains("-no-eco") && call.contains("target/prove/why3.conf");
    assert!(calls.lines().all(isolated));
    assert!(!project.path("proofs/easycrypt/Defs.eco").exists());
}

#[test]
fn a_changed_proof_must_pass_at_half_the_solvers_time_out() {
    let project = project();
    project.write("proofs/easycrypt/Defs.ec", "op changed = 1.");
    for limit in ["-timeout 10 ", "-timeout 20 "] {
        project.remove("calls.txt");
        project.run("prove --fresh").exits(0);
        let calls = project.read("calls.txt");
        assert!(calls.lines().all(|call| call.contains(limit)), "{calls}");
    }
}

#[test]
fn a_gap_in_a_file_that_nothing_imports_fails() {
    let project = project();
    for (text, reason) in [
        ("lemma l : false.", "cannot save an incomplete proof"),
        ("\nproof. by admit. qed.", "Helper.eca:2: `admit`"),
        ("(* a (* b *) *) admitted.", "`admitted`"),
        ("op s = \"(*\". abort.", "`abort`"),
        ("pragma Proofs : weak.", "`Proofs`"),
        ("exit.", "`exit`"),
    ] {
        project.write(HELPER, text);
        project.run("prove").fails_with(reason);
        project.run("pin").fails_with(reason);
    }
}

#[test]
fn ways_to_import_an_unchecked_theory_are_refused() {
    let project = project();
    project.write("extraction/easycrypt/Defs.ec", "");
    project.run("prove").fails_with("two files define");
    project.write("proofs/easycrypt.project", "");
    project.run("prove").fails_with("easycrypt.project");
}

#[test]
fn a_changed_statement_definition_or_axiom_fails() {
    let project = project();
    for (old, new, reason) in [
        (
            "res = n + 2",
            "true",
            "changed: theorem Theorems.run_adds_two",
        ),
        ("x + 1", "x + 0", "changed: definition Defs.step"),
        ("0 < z", "z < z", "changed: axioms of Defs.P"),
        ("1 < 2", "2 < 1", "changed: library axioms"),
        ("= Library =", "= Code.Clone =", "+Code.Clone: borrowed"),
        ("lemma run_adds_two", "axiom run_adds_two", "no lemma"),
    ] {
        project.write("printed.txt", &PRINTED.replace(old, new));
        project.run("prove --fresh").fails_with(reason);
    }
    project.write("printed.txt", &PRINTED.replace("int = x.", "int = 0."));
    project.run("prove --fresh").exits(0).reports(&["proved"]);
}

#[test]
fn without_the_library_an_edited_pin_is_stale() {
    let project = project();
    let run = || project.finish(project.equipped("prove").env("JASMIN_ECLIB", "inputs"));
    run().reports(&["not-rechecked"]).says("no JModel_x86.ec");
    project.edit(PINNED, "n + 2", "n + 3");
    run().exits(1).reports(&["stale"]).says(PINNED);
}

#[test]
fn a_claim_answers_for_the_files_that_it_requires() {
    let project = project();
    let other = "check.easycrypt = { theory = 'Other', theorems = ['l'] }";
    project.write("proofs/b/claims.toml", &claim("other", "easycrypt", other));
    project.write("proofs/easycrypt/Other.ec", "lemma l : false.");
    project.run("prove --only adds").exits(0);
    project.write("proofs/easycrypt/Defs.ec", "require [Other as O].");
    let run = project.run("prove --only adds");
    run.fails_with("Other.ec: line 1");
}

#[test]
fn another_version_may_break_lines_otherwise_and_have_other_library_axioms() {
    let project = project();
    let lock = project.read(LOCK);
    let printed = PRINTED
        .replace("1 < 2", "2 < 3")
        .replace("), hoare", "),\n  hoare");
    project.write("printed.txt", &printed);
    let run = || project.finish(project.equipped("prove --fresh").env("STUB_VERSION", "2.0"));
    run()
        .exits(0)
        .says("that easycrypt 1.2.3 pinned were not compared");
    assert_eq!(project.read(LOCK), lock);
    project.write("printed.txt", &printed.replace("0 < z", "z < z"));
    run().fails_with("changed: axioms of Defs.P");
}

#[test]
fn an_axiom_in_a_generated_theory_is_compared_under_every_version() {
    let project = project();
    let run = || project.finish(project.equipped("prove --fresh").env("STUB_VERSION", "2.0"));
    let cloned = format!("{PRINTED}\n========== Code.Clone ==========\n\naxiom old: true.\n");
    project.write("printed.txt", &cloned);
    run().fails_with("new: axioms in generated theories");
    project.run("pin").exits(0);
    run().exits(0);
    project.write("printed.txt", &(cloned + "\naxiom planted: false.\n"));
    run().fails_with("+Code.Clone: old planted");
    project.write("printed.txt", PRINTED);
    run().fails_with("missing: axioms in generated theories");
}
