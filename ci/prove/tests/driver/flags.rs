//! `ONLY`, `STRICT` and `JOBS`, given to the real Makefile. A run checks what was asked, or fails.

use std::process::Command;

use crate::fixture::{Fixture, JUNIT, LOCK, Run, claim, repository};

/// On a machine without the stub prover. Make exits with 2 after any failure.
fn make(project: &Fixture, target: &str, flag: &str) -> Run {
    let mut make = Command::new("make");
    for inherited in ["MAKEFLAGS", "ONLY", "JOBS", "STRICT", "FRESH"] {
        make.env_remove(inherited);
    }
    make.current_dir(project.path("."));
    make.arg("--file").arg(repository().join("Makefile"));
    make.arg(format!("DRIVER='{}'", env!("CARGO_BIN_EXE_skye-prove")));
    project.finish(make.args([target, flag]))
}

#[test]
fn only_takes_some_claims_and_says_so() {
    let project = Fixture::new();
    let lock = project.read(LOCK);
    for pattern in ["beta", "b*all", "^beta.*", "-all$", "beta,beta-all"] {
        let run = make(&project, "prove", &format!("ONLY={pattern}"));
        run.exits(0).says("chose 1 of 2 claims");
        assert_eq!(run.report[0]["id"], "beta-all");
    }
    for pattern in ["", "alpha, beta ", "alpha | beta", "(alpha,beta)-(one|all)"] {
        let run = make(&project, "prove", &format!("ONLY={pattern}"));
        run.exits(0).reports(&["not-rechecked"; 2]);
    }
    assert_eq!(project.read(LOCK), lock);
}

#[test]
fn every_alternative_must_match_in_every_target() {
    let check = "check.generated = { inputs = ['inputs'], outputs = ['made'], run = 'touch ran' }";
    let project = Fixture::with_claims(&claim("alpha-one", "shell", check));
    let mutant = "id = 'alpha-one'\nfile = 'a'\nfind = 'a'\nreplace = 'b'\nreason = 'c'";
    project.write(
        "ci/mutants.toml",
        &format!("[[mutant]]\n{mutant}\ntest = 'true'"),
    );
    for (pattern, cause) in [
        ("alhpa", "the nearest are alpha-one"),
        ("alpha,gamma", "`gamma` matches none"),
        ("alpha, gamma", "`gamma` matches none"),
        ("alpha|gam*a", "`gam*a` matches none"),
        ("alpha-(one|two)", "`two` matches none"),
        ("one,alpha-(one,alpha)", "`alpha` matches none"),
        ("alpha gamma", "`alpha gamma` matches none"),
        ("alpha,", "empty alternative"),
        (",alpha", "empty alternative"),
        ("alpha, ,alpha", "empty alternative"),
        ("alpha(", "is not a pattern"),
    ] {
        for target in ["prove", "pin", "generate", "mutants"] {
            let run = make(&project, target, &format!("ONLY={pattern}"));
            run.exits(2).says(cause);
        }
    }
    assert!(!project.path("ran").exists());
}

#[test]
fn strict_is_on_or_off_as_its_word_says() {
    let project = Fixture::new();
    for target in ["prove", "pin"] {
        for off in ["", "0", "false", "no", "OFF"] {
            make(&project, target, &format!("STRICT={off}")).exits(0);
        }
        for on in ["1", "true", "Yes", "on"] {
            let run = make(&project, target, &format!("STRICT={on}"));
            run.exits(2).says("not-rechecked fails the run");
        }
    }
}

#[test]
fn an_unknown_value_is_refused_and_leaves_no_report() {
    let project = Fixture::new();
    for flag in [
        "STRICT=2",
        "STRICT=flase",
        "STRICT=$x",
        "FRESH=again",
        "JOBS=0",
        "JOBS=-1",
        "JOBS=many",
        "JOBS=1 2",
    ] {
        make(&project, "prove", "JOBS=").exits(0);
        let run = make(&project, "prove", flag);
        run.exits(2).reports(&[]).says(&format!("{flag} is n"));
        assert!(!project.path(JUNIT).exists());
    }
    let run = make(&project, "prove", "strict=1");
    run.exits(2).says("strict= would be ignored");
}
