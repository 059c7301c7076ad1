//! Generated files are compared by `prove` and rewritten by `generate`.

use crate::fixture::{CLAIMS, Fixture, LOCK, claim};

fn project() -> Fixture {
    let check = "check.generated = { inputs = ['inputs'], outputs = ['made', '!made/notes'], \
        run = 'cp -R inputs \"$OUT/made\"' }";
    let project = Fixture::with_claims(&claim("copy", "stub", check));
    project.write("made/notes", "not generated");
    project.run("generate").exits(0).says("wrote made/one");
    project.run("prove").exits(0).reports(&["proved"]);
    project
}

#[test]
fn a_difference_fails_until_the_files_are_regenerated() {
    type Change = fn(&Fixture);
    let changes: [(Change, &str); 4] = [
        (|p| p.write("made/one", "edited"), "made/one differs"),
        (|p| p.write("inputs/one", "edited"), "made/one differs"),
        (|p| p.remove("made/two"), "made/two is missing"),
        (|p| p.write("made/old/three", ""), "made/old/three is extra"),
    ];
    for (change, reason) in changes {
        let project = project();
        change(&project);
        project.run("prove").fails_with(reason);
        project.run_bare("prove").exits(1).reports(&["stale"]);
        project.run("generate").exits(0);
        project.run("prove").exits(0).reports(&["proved"]);
        assert_eq!(project.read("made/notes"), "not generated");
    }
}

#[test]
fn an_excluded_file_is_not_an_input() {
    let project = project();
    project.write("made/notes", "edited");
    project.run_bare("prove").reports(&["not-rechecked"]);
}

#[test]
fn a_missing_or_broken_generator_changes_nothing() {
    let project = project();
    project.write("inputs/one", "edited");
    project.run_bare("generate").exits(2).says("install Stub");
    project.edit(CLAIMS, "made\"'", "made\"; false | cat'");
    project.run("generate").exits(2).says("exit status: 1");
    project.edit(CLAIMS, "false | cat", "touch \"$OUT/stray\"");
    project.run("generate").exits(2).says("not an output");
    project.edit(CLAIMS, "cp -R", "exit; cp -R");
    project.run("generate").exits(2).says("generated none");
    assert_eq!(project.read("made/one"), "true\n");
}

#[test]
fn copied_comments_may_lag_behind_but_not_be_edited() {
    let check = "check.generated = { inputs = ['a.ec'], outputs = ['b.ec'], \
        copies_comments = true, run = 'cp a.ec \"$OUT/b.ec\"' }";
    let project = Fixture::with_claims(&claim("copy", "shell", check));
    project.write("a.ec", "(* old *) op x = 1.");
    project.run("generate").exits(0);
    project.run("prove").exits(0);
    let lock = project.read(LOCK);

    project.edit("a.ec", "old", "new");
    project.run("prove").exits(0).says("b.ec has old comments");
    assert_eq!(project.read(LOCK), lock);
    project.edit("b.ec", "old", "edited");
    project.run("prove").fails_with("b.ec differs");
    project.edit("b.ec", "edited", "old");
    project.edit("a.ec", "1", "2");
    project.run("prove").fails_with("b.ec differs");
}
