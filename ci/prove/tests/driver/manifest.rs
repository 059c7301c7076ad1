//! A bad `claims.toml` is refused with its cause, and nothing runs.

use crate::fixture::{CLAIMS, Fixture, LOCK, claim};

#[test]
fn each_mistake_is_named() {
    for (old, new, cause) in [
        ("version = 1", "version = 2", "has version 2"),
        ("version = 1", "", "missing field `version`"),
        ("kind = \"test\"", "", "missing field `kind`"),
        ("\"test\"", "\"theorem\"", "cannot have the kind `theorem`"),
        ("sentence", "headline = 'A'\nsentence", "only a theorem has"),
        ("sentence", "sentense", "unknown field `sentense`"),
        ("run =", "ran =", "unknown field `ran`"),
        ("check.test", "check.guess", "unknown variant `guess`"),
        (
            "beta-all",
            "alpha-one",
            "two claims have the id `alpha-one`",
        ),
        ("beta-all", "../beta", "lower-case letters"),
        ("\"stub\"", "\"oracle\"", "`oracle` is not in ci/tools.toml"),
        ("holds", "rejected", "cannot expect `rejected`"),
        ("holds\"", "holds\"\ntimeout = 0", "line 9"),
        ("The first input is true.", " ", "the sentence is empty"),
        ("stub-prover inputs/one", "", "`run` is empty"),
        ("= 1", "= 1\nneeds.stub = ['gamma']", "is not a claim"),
        ("= 1", "= 1\nneeds.stub = ['beta-all']", "needs of its own"),
    ] {
        let project = Fixture::new();
        project.remove(LOCK);
        project.edit(CLAIMS, old, new);
        project.run("prove").exits(2).says(CLAIMS).says(cause);
        assert!(!project.path(LOCK).exists());
    }
}

#[test]
fn a_claim_that_could_not_fail_is_refused() {
    for (tool, check, cause) in [
        ("lean", "lean = { module = 'A', theorems = [] }", "is empty"),
        (
            "easycrypt",
            "easycrypt = { theory = 'A', theorems = [] }",
            "is empty",
        ),
        (
            "jasmin",
            "safety = { source = 'a', exports = [] }",
            "is empty",
        ),
        (
            "stub",
            "lean = { module = 'A', theorems = ['a'] }",
            "tool `lean`",
        ),
        (
            "lean",
            "lean = { module = 'A', theorems = ['a'], after = 'x' }",
            "no step",
        ),
    ] {
        let project = Fixture::with_claims(&claim("a", tool, &format!("check.{check}")));
        project.run("prove").exits(2).says(cause);
    }
    let project = Fixture::with_claims("claim = []");
    project.run("prove").exits(2).says("there are no claims");
}

#[test]
fn a_lock_of_another_version_vouches_for_nothing() {
    let project = Fixture::new();
    project.edit(LOCK, "version = 2", "version = 3");
    project.run_bare("prove").exits(2).says("has version 3");
    project.write(LOCK, "version = 1\nclaim.alpha-one.inputs = '00'");
    project.run_bare("prove").reports(&["stale"; 2]);
}
