//! The soundness page's table follows the claims, the tests and the crate's functions.

use crate::fixture::Fixture;

const TABLE: &str = "proofs/coverage.toml";
const SOURCE: &str = "rust-wrapper/src/lib.rs";
const TESTS: &str = "rust-wrapper/tests/keys.rs";

fn project() -> Fixture {
    let project = Fixture::new();
    let page = "A\n<!-- `make generate` writes from here -->\nold\n<!-- to here. -->\nB\n";
    project.write("docs/soundness.md", page);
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
        "| `Key::{{a, b}}` | **Proved** of the model: `alpha` (stub). [Tested](../{TESTS}) | Neither |\n\
        \n<!-- to here. -->\nB\n"
    );
    project().run("coverage").exits(0).says(&row);
}

#[test]
fn nothing_may_be_left_out_or_point_at_nothing() {
    for (file, old, new, reason) in [
        (SOURCE, "impl", "pub fn new() {} impl", "no row has new"),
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
