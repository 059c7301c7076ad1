//! The soundness page follows the claims, the tests and the crate's functions.

use crate::fixture::{CLAIMS, Fixture, claim};

const TABLE: &str = "proofs/coverage.toml";
const SOURCE: &str = "rust-wrapper/src/lib.rs";
const TESTS: &str = "rust-wrapper/tests/keys.rs";
const PROOF: &str =
    "title = 'Keys'\nproved = [{ of = 'a model', says = 'It is safe.', claims = ['alpha'] }]\n";

fn project() -> Fixture {
    let theorem = "check.lean = { module = 'Keys', theorems = ['safe'] }";
    let project = Fixture::with_claims(&claim("alpha", "lean", theorem));
    let page = "A\n<!-- `make generate` writes from here -->\nold\n<!-- to here. -->\nB\n";
    project.write("docs/assurance/soundness.md", page);
    project.write(SOURCE, "impl Key { pub fn a() {} pub fn b() {} fn c() {} }");
    project.write(TESTS, "#[test] fn works() {}");
    let table = format!(
        "properties = ['results', 'wiping']\n[[row]]\nfunctions = ['Key::*']\n\
        tested.results = '{TESTS}'\n{PROOF}"
    );
    project.write(TABLE, &table);
    project
}

#[test]
fn a_section_says_what_is_proved_of_which_code_and_what_is_tested() {
    let section = "### Keys\n\n`Key::{a, b}`\n\n\
        - **Proved of a model.** It is safe.\n  (lean: `alpha`)\n\
        - **The Rust is tested for** results.\n";
    project().run("coverage").exits(0).says(section);
}

#[test]
fn a_row_without_proofs_is_listed_as_such() {
    let project = project();
    project.edit(TABLE, PROOF, "");
    let table = "here -->\n\n### Items with no proof\n\n| Items | Tested for |\n|---|---|\n\
        | `Key::{a, b}` | results |\n\n<!-- to here. -->\nB\n";
    project.run("coverage").exits(0).says(table);
}

#[test]
fn functions_have_the_names_that_users_write() {
    let project = project();
    project.edit(TABLE, "Key::*", "*");
    project.write(
        SOURCE,
        "pub use keys::{Key, Made}; pub mod raw { pub use super::keys::step as turn; }
        #[doc(hidden)] pub mod inner { pub use crate::keys::Part; pub fn unlisted() {} }
        impl Read for Key { fn read() {} } impl Debug for Key { fn fmt() {} }
        #[doc(hidden)] impl Seek for Key { fn seek() {} } struct Own; impl Read for Own { fn read() {} }",
    );
    project.write(
        "rust-wrapper/src/keys/mod.rs",
        "pub struct Key; pub struct Part; impl Part { pub fn unlisted() {} } pub fn step() {}
        macro_rules! make { ($t:ident) => { impl $t { pub const fn new() {} fn own() {} } } }
        make! { #[doc = \"A key.\"] Made }",
    );
    let row = "\n`Key::read`, `Made::new`, `raw::turn`\n";
    project.run("coverage").exits(0).says(row);
}

#[test]
fn only_a_theorem_is_called_proved() {
    for kind in ["attack", "control", "test"] {
        let project = project();
        project.edit(CLAIMS, "'theorem'", &format!("'{kind}'"));
        project.run("coverage").exits(2).says("matches none of");
    }
}

#[test]
fn nothing_may_be_left_out_or_point_at_nothing() {
    for (file, old, new, reason) in [
        (SOURCE, "impl", "pub fn new() {} impl", "no row has new"),
        (
            SOURCE,
            "impl",
            "pub use a::*; impl",
            "name what `a::*` exports",
        ),
        (SOURCE, "Key", "Lock", "matches no public function"),
        (TESTS, "#[test]", "", "has no test"),
        (TABLE, "alpha", "gamma", "matches none of"),
        (TABLE, "['alpha']", "[]", "names no claim"),
        (TABLE, "title =", "# title =", "needs a title"),
        (TABLE, "proved =", "# proved =", "needs a proof"),
        (TABLE, ".results", ".speed", "no property `speed`"),
    ] {
        let project = project();
        project.edit(file, old, new);
        project.run("coverage").exits(2).says(reason);
    }
}

#[test]
fn every_file_of_the_crate_is_counted() {
    let project = project();
    let groups = format!(
        "{PROOF}[[code]]\nfiles = ['specs/*.rs']\nproved = true\ndoes = 'Agrees.'\n\
        [[code]]\nfiles = ['{SOURCE}']\ndoes = 'Wraps.'\n"
    );
    project.edit(TABLE, PROOF, &groups);
    project.write("specs/keys.rs", &"const A: u8 = 0;\n".repeat(60));
    let code = "const A: u8 = 0;\n\n// A comment.\n".repeat(100);
    let source = format!("impl Key {{ pub fn a() {{}} }}\n{code}#[cfg(test)]\n{code}");
    project.write(SOURCE, &source);
    let rows = "| 50 | yes | Agrees. |\n| 100 | no | Wraps. |\n";
    project
        .run("coverage")
        .exits(0)
        .says("About 100")
        .says(rows);

    project.write("rust-wrapper/src/new.rs", "");
    project
        .run("coverage")
        .exits(2)
        .says("no group of code has");
}
