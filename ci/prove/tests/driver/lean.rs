//! Lean claims, with the real Lean, which the driver installs if it has to.

use std::collections::BTreeSet;

use crate::fixture::{CLAIMS, Fixture, LOCK, PINNED, claim};

const A: &str = "proofs/lean/A.lean";
const SOURCE: &str = "/- No /- nested -/ sorry here. -/
def step (n : Nat) := n + 1 -- nor an axiom
def steps : Nat → Nat | 0 => 0 | n + 1 => step (steps n)
theorem a : 0 < steps 2 := by decide
";

fn check(module: &str, more: &str) -> String {
    let id = module.to_lowercase();
    let check = format!("check.lean = {{ module = '{module}', theorems = ['{id}']{more} }}");
    claim(&id, "lean", &check)
}

fn project(claims: &str) -> Fixture {
    let project = Fixture::with_claims(claims);
    let lakefile = "name = 'p'\n[[lean_lib]]\nname = 'P'\nroots = ['A', 'B', 'Generated']\n";
    project.write("proofs/lean/lakefile.toml", lakefile);
    project.write(A, SOURCE);
    project
}

#[test]
fn a_weaker_statement_or_definition_fails() {
    let project = project(&check("A", ""));
    let lock = project.read(LOCK);
    project.run("pin").exits(0);
    project.run("prove --strict").exits(0).reports(&["proved"]);
    assert_eq!(project.read(LOCK), lock);
    let built = "proofs/lean/.lake/build/earlier";
    project.write(built, "");
    project
        .run("prove")
        .says("1 of these passed in an earlier run");
    project.run("prove --fresh").exits(0);
    assert!(!project.path(built).exists());

    project.edit(A, "0 < steps", "0 ≤ steps");
    project.edit(A, ":= n + 1", ":= n + 2");
    let run = project.run("prove");
    run.fails_with("changed: theorem a");
    run.says("changed: definition step\n");
}

#[test]
fn a_gap_or_a_new_axiom_fails_and_cannot_be_pinned() {
    let project = project(&check("A", ""));
    for (old, new, reason) in [
        ("by decide", "by sorry", "A.lean:4: `sorry`"),
        (
            "def step ",
            "axiom bad : False\ndef step ",
            "A.lean:2: `axiom`",
        ),
        (
            "by decide",
            "sorryAx _ false",
            "a rests on the axiom sorryAx",
        ),
        ("by decide", "by native_decide", "a rests on the axiom"),
        ("theorem a", "theorem b", "there is no theorem a"),
    ] {
        project.write(A, &SOURCE.replace(old, new));
        project.run("pin").fails_with(reason);
    }
    assert!(!project.path(PINNED).exists());
}

#[test]
fn generated_code_is_checked_at_each_run_and_its_failure_hides_no_other_claim() {
    let steps = "steps.decode = 'cp inputs/code proofs/lean/Generated.lean'\n";
    let project =
        project(&(steps.to_owned() + &check("A", "") + &check("B", ", after = 'decode'")));
    let theorem = "import Generated\ntheorem b : code % 2 = 0 := by decide\n";
    project.write("proofs/lean/B.lean", theorem);
    project.write("inputs/code", "def code := 2\n");
    project.run("pin").exits(0).reports(&["proved"; 2]);
    assert!(!project.read(PINNED).contains("definition code"));

    project.write("inputs/code", "def code := 3\n");
    let run = project.run("prove");
    run.exits(1).reports(&["proved", "failed"]);
    run.says("error: B.lean:2:").says("is false");

    project.edit(CLAIMS, "cp inputs/code", "cp inputs/none");
    let run = project.run("prove");
    run.reports(&["proved", "failed"]).says("step decode ended");
}

#[test]
fn without_any_way_to_install_lean_its_claims_fail_and_say_how() {
    let project = project(&check("A", ""));
    let hidden = BTreeSet::from(["lean", "lake", "elan", "micromamba", "mamba", "conda"]);
    skye_prove::files::path_without(&hidden, &project.path("target/bin")).unwrap();
    let mut command = project.bare("prove");
    command.env("PATH", project.path("target/bin"));
    command.env("XDG_CACHE_HOME", project.path("target/cache"));
    let run = project.finish(&mut command);
    run.fails_with("install Lean 4.33.0");
    run.says("elan, micromamba or conda");
}
