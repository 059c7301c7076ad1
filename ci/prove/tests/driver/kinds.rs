//! Claims beside their proofs, their kinds, and the lines that end a run.

use crate::fixture::{Fixture, claim};

const TRUE: &str = "RESULT not attacker(k) is true.\n0\n";
const FALSE: &str = "RESULT not attacker(k) is false.\n0\n";

fn model(id: &str, more: &str) -> String {
    let check = format!("{more}\ncheck.proverif.models = ['proverif/{id}.pv']");
    claim(id, "proverif", &check)
}

fn attack(id: &str) -> String {
    let claim = model(id, "").replace("'holds'", "'rejected'");
    claim.replace("'theorem'", "'attack'")
}

/// Two theorems with one headline and an attack, beside the two tests of the fixture.
fn project() -> Fixture {
    let project = Fixture::new();
    let headline = "headline = 'The key is secret.'";
    project.write("proverif/a/claims.toml", &model("one", headline));
    let others = model("two", headline) + &attack("leak");
    project.write("proverif/b/claims.toml", &others);
    for (name, result) in [("one", TRUE), ("two", TRUE), ("leak", FALSE)] {
        project.write(&format!("proverif/{name}.pv"), result);
    }
    project.run("pin").exits(0);
    project
}

#[test]
fn statements_are_pinned_beside_their_claims() {
    let project = project();
    let pinned = project.read("proverif/b/statements.txt");
    assert!(pinned.contains("=== two") && !pinned.contains("=== one"));
    project.write("proverif/c/claims.toml", &model("one", ""));
    let run = project.run("prove");
    run.exits(2).says("proverif/c/claims.toml: two claims have");
}

#[test]
fn the_summary_and_the_report_count_by_kind() {
    let run = project().run("prove");
    run.says("5 proved, 0 not-rechecked, 0 stale, 0 failed.");
    run.says("Theorems are 2 of the 5 proved;");
    run.says("Checked here: 2 theorems, 1 attack, 2 tests.");
    let kinds: Vec<_> = run.report.iter().map(|row| &row["kind"]).collect();
    assert_eq!(kinds, ["test", "test", "theorem", "theorem", "attack"]);
}

#[test]
fn a_rejection_is_no_theorem_and_a_failed_proof_no_attack() {
    let theorem = attack("a").replace("'attack'", "'theorem'");
    let failed_proof = attack("a").replace("proverif", "cryptoverif");
    for claim in [theorem, failed_proof] {
        let run = Fixture::with_claims(&claim).run("prove");
        run.exits(2).says("cannot have the kind");
    }
}

#[test]
fn a_headline_shows_only_if_all_its_claims_were_proved_here() {
    let (project, headline) = (project(), "- The key is secret.");
    project.run("prove").says(headline);
    project
        .run("prove --only ^one")
        .exits(0)
        .never_says(headline);
    project.write("proverif/two.pv", FALSE);
    project.run("prove").exits(1).never_says(headline);
    project.write("proverif/two.pv", TRUE);
    let run = project.finish(project.equipped("prove").env("STUB_VERSION", "0.1"));
    run.exits(0).never_says(headline);
    run.says("Not checked here: 2 theorems, 1 attack, 2 tests.");
}
