//! How the answers of ProVerif and CryptoVerif are judged. The stubs print their model.

use crate::fixture::{CLAIMS, Fixture, PINNED, claim};

fn model(tool: &str, id: &str, more: &str) -> String {
    claim(
        id,
        tool,
        &format!("check.{tool} = {{ models = ['m.*']{more} }}"),
    )
}

fn attack(tool: &str, id: &str, more: &str) -> String {
    model(tool, id, more)
        .replace("'holds'", "'rejected'")
        .replace("'theorem'", "'control'")
}

#[test]
fn a_symbolic_query_needs_its_text_and_its_verdict() {
    let secret = "RESULT not attacker(k) is true.\n0\n";
    let project = Fixture::with_claims(&model("proverif", "secret", ""));
    project.run("pin").fails_with("matches no file");
    project.write("m.pv", secret);
    project.run("pin").exits(0).reports(&["proved"]);
    for (old, new, reason) in [
        ("is true", "is false", "wrong verdict"),
        ("is true", "cannot be proved", "wrong verdict"),
        ("true.", "true if the lemmas hold.", "wrong verdict"),
        ("(k)", "(j)", "changed: secret\n"),
        ("RESULT", "Query", "has no query"),
        ("\n0", "\n2", "exit status: 2"),
        ("\n0", "\naxiom false.\n0", "`axiom` is refused"),
    ] {
        project.write("m.pv", &secret.replace(old, new));
        project.run("prove").fails_with(reason);
    }
}

#[test]
fn an_attack_must_be_found_and_a_weaker_query_does_not_count() {
    let found = "RESULT inj-event(a) is false.\nRESULT (but event(a) is true.)\n0\n";
    let project = Fixture::with_claims(&attack("proverif", "replay", ""));
    project.write("m.pv", found);
    project.run("pin").exits(0).reports(&["proved"]);
    project.edit(CLAIMS, "'rejected'", "'holds'");
    project.run("pin").fails_with("wrong verdict");
    project.edit(CLAIMS, "'holds'", "'rejected'");
    project.edit("m.pv", "is false", "cannot be proved");
    project.run("pin").fails_with("wrong verdict");
}

#[test]
fn claims_that_share_a_model_must_take_all_of_its_results() {
    let secret = model("proverif", "secret", ", queries = ['attacker']");
    let runs = attack("proverif", "runs", ", queries = ['event']");
    let both = "RESULT not attacker(k) is true.\nRESULT not event(end) is false.\n0\n";
    let project = Fixture::with_claims(&(secret.clone() + &runs));
    project.write("m.pv", both);
    project.run("pin").exits(0).reports(&["proved", "proved"]);
    project.run("prove --only secret").exits(0);
    project.write("m.pv", "RESULT not attacker(k) is true.\n0\n");
    let run = project.run("prove --only runs");
    run.fails_with("has no query with `event`");

    let project = Fixture::with_claims(&secret);
    project.write("m.pv", both);
    project.run("pin").fails_with("no claim has this result");
}

#[test]
fn a_computational_proof_needs_its_bound_and_no_unchecked_step() {
    let proved = "RESULT Proved secrecy of k up to probability P(time_1)\nRESULT time_1 = t\n0\n";
    let project = Fixture::with_claims(&model("cryptoverif", "secret", ""));
    project.write("m.cv", proved);
    project.run("pin").exits(0).reports(&["proved"]);
    for (old, new, reason) in [
        ("Proved", "Could not prove", "wrong verdict"),
        ("Proved", "Using unchecked commands, shown", "wrong verdict"),
        ("P(", "2 * P(", "changed: secret: bounds"),
        ("= t", "= 2 * t", "changed: secret: bounds"),
        (proved, "All queries proved.\n0\n", "has no query"),
    ] {
        project.write("m.cv", &proved.replace(old, new));
        project.run("prove").fails_with(reason);
    }
}

#[test]
fn a_computational_control_must_not_be_proved() {
    let project = Fixture::with_claims(&attack("cryptoverif", "control", ""));
    project.write("m.cv", "RESULT time_1 = t\nRESULT Could not prove a.\n0\n");
    project.run("pin").exits(0).reports(&["proved"]);
    project.edit("m.cv", "Could not prove", "Proved");
    project.run("pin").fails_with("wrong verdict");
}

#[test]
fn a_pinned_result_cannot_disappear() {
    let claims = attack("proverif", "a", "") + &attack("proverif", "a-too", "");
    let project = Fixture::with_claims(&claims);
    for file in ["m.1.pv", "m.2.pv", "m.3.pv"] {
        project.write(file, "RESULT not event(end) is false.\n0\n");
    }
    project.run("pin").exits(0);
    project.remove("m.2.pv");
    let run = project.run("prove --only ^a$");
    run.fails_with("missing: a in m.2.pv").never_says("a-too");
    project.run("pin --only ^a$").exits(0);
    assert!(project.read(PINNED).contains("=== a-too in m.2.pv"));
    project.run("prove").reports(&["proved", "failed"]);
}
