//! The soundness page's table follows the claims, the tests and the crate's functions.

use crate::fixture::Fixture;

const TABLE: &str = "proofs/coverage.toml";
const SOURCE: &str = "rust-wrapper/src/lib.rs";
const TESTS: &str = "rust-wrapper/tests/keys.rs";

fn project() -> Fixture {
    let project = Fixture::new();
    let page = "A\n<!-- `make generate` writes from here -->\nold\n<!-- to here. -->\nB\n";
    project.write("docs/assurance/soundness.md", page);
    project.write(SOURCE, "impl Key { pub fn a() {} pub fn b() {} fn c() {} }");
    project.write(TESTS, "#[test] fn works() {}");
    let table = format!(
        "properties = ['Right', 'Safe']\n[[row]]\nfunctions = ['Key::*']\n\
        cells.Right = {{ claims = ['alpha'], of = 'model', tests = '{TESTS}' }}\n"
    );
    project.write(TABLE, &table);
    project
}

#[test]
fn a_cell_names_its_claims_their_tool_and_its_tests() {
    let row = format!(
        "| `Key::{{a, b}}` | **Proved** of the model: `alpha` (stub). [Tested](../../{TESTS}) | Neither |\n\
        \n<!-- to here. -->\nB\n"
    );
    project().run("coverage").exits(0).says(&row);
}

#[test]
fn functions_have_the_names_that_users_write() {
    let project = project();
    project.edit(TABLE, "Key::*", "*");
    project.write(
        SOURCE,
        "pub use keys::{Key, Made}; pub mod raw { pub use super::keys::step as turn; }
        #[doc(hidden)] pub mod inner { pub use crate::keys::Part; pub fn unlisted() {} }
        impl Read for Key { fn read() {} } impl Debug for Key { fn fmt() {} }",
    );
    project.write(
        "rust-wrapper/src/keys/mod.rs",
        "pub struct Key; pub struct Part; impl Part { pub fn unlisted() {} } pub fn step() {}
        macro_rules! make { ($t:ident) => { impl $t { pub const fn new() {} fn own() {} } } }
        make! { #[doc = \"A key.\"] Made }",
    );
    let row = "| `Key::read`, `Made::new`, `raw::turn` |";
    project.run("coverage").exits(0).says(row);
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
        (TABLE, "cells.Right", "cells.Fast", "no property `Fast`"),
    ] {
        let project = project();
        project.edit(file, old, new);
        project.run("coverage").exits(2).says(reason);
    }
}
