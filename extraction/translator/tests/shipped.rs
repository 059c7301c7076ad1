//! What the front end for the shipped protocols refuses. examples/semantics tests what it accepts.

use skye_translator::{ProtocolFile, translate_protocols};

/// The source must be refused on its last line.
#[track_caller]
fn assert_refused(source: &str, reason: &str) {
    let file = ProtocolFile {
        protocol: "case".into(),
        path: "case.rs".into(),
        text: source.into(),
    };
    let message = translate_protocols(&[file]).expect_err(source).to_string();
    let place = format!("case.rs:{}: ", source.lines().count());
    assert!(message.starts_with(&place), "{source}\n{message}");
    assert!(message.contains(reason), "{source}\n{message}");
}

#[track_caller]
fn assert_bodies_refused(cases: &[(&str, &str)]) {
    let head = "use alloc::vec::Vec;\nfn g(v: &mut Vec<u8>) -> bool { true }\n\
                fn h(b: &mut u8, c: Option<u8>) {}\n\
                fn f(n: usize, s: &[u8], out: &mut Vec<u8>, o: &mut Option<u8>) {";
    for (body, reason) in cases {
        assert_refused(&format!("{head}\n{body} }}"), reason);
    }
}

#[test]
fn a_value_has_one_name() {
    assert_bodies_refused(&[
        ("let mut alias = out; alias.push(1);", "a second name"),
        ("let pair = (out, n);", "a second name"),
        ("if let Some(inner) = o { *inner = 1; }", "a second name"),
        ("for byte in out { *byte = 0; }", "a second name"),
        ("let alias = &mut *out;", "kind of expression"),
        ("if let Some(ref mut inner) = *o {}", "this pattern"),
        ("o.as_mut();", "the method `as_mut`"),
        ("let v = s.to_vec(); g(v);", "neither a parameter"),
        ("let v = s.to_vec(); v.push(1);", "not `mut`"),
    ]);
    assert_refused("struct S<'a> { a: &'a mut u8 }", "this type");
    assert_refused("fn f(a: &mut u8) -> &mut u8 { a }", "this type");
    assert_refused("fn f(mut a: &mut u8) {}", "`mut` itself");
}

#[test]
fn effects_stand_only_where_they_always_happen() {
    assert_bodies_refused(&[
        ("let b = n == 0 || s[0] == 1;", "possible panic"),
        ("let b = n == 0 && g(out);", "an assignment"),
        ("s.iter().find(|b| g(out));", "an assignment"),
        ("s.iter().map(|b| n + 1);", "possible panic"),
        ("s.iter().map(g);", "as a value"),
        ("h(&mut out[n], o.take());", "beside arguments with effects"),
        (
            "h(&mut out[5], Some(s[0]));",
            "beside arguments with effects",
        ),
        ("out[n + 1] = 0;", "an index with effects"),
        ("match n { _ if g(out) => {} _ => {} }", "a guard"),
        ("let a = (n, return);", "kind of expression"),
    ]);
}

#[test]
fn other_control_flow_is_refused() {
    assert_bodies_refused(&[
        ("while n > 0 {}", "kind of expression"),
        ("for b in s { break; }", "kind of expression"),
        ("for i in 0..=n {}", "kind of expression"),
        ("panic!();", "kind of statement"),
        ("s.last_chunk::<1>()?;", "no `Option` or `Result`"),
        ("f(n, s, out, o);", "recursive"),
        (
            "let Some(b) = *o else { g(out); };",
            "does not end in `return`",
        ),
    ]);
}

#[test]
fn names_and_numbers_keep_their_meaning() {
    assert_bodies_refused(&[
        ("if n == 0 { let s = n; }", "shadowing `s`"),
        ("let out = n;", "shadowing `out`"),
        ("match n { LIMIT => {} _ => {} }", "this pattern"),
        ("let a = 5;", "could be an `i32`"),
        ("let (a, b) = (n, 5);", "could be an `i32`"),
        ("for i in 0..5 {}", "kind of expression"),
        ("let a = n << n;", "this operator"),
        ("s.last_chunk();", "spell out"),
        ("let a = (n, n).1;", "a part of a tuple"),
    ]);
}

#[test]
fn items_that_could_change_the_meaning_are_refused() {
    for (item, reason) in [
        ("impl Drop for S { fn drop(&mut self) {} }", "kind of item"),
        (
            "impl Clone for S { fn clone(&self) -> S { S } }",
            "kind of item",
        ),
        ("impl S { fn len(&self) -> usize { 0 } }", "kind of item"),
        (
            "trait T { fn len(&self) -> usize; }",
            "a new `&self` method",
        ),
        (
            "trait T { fn m(&mut self) -> bool; }",
            "a new `&self` method",
        ),
        ("#[cfg(test)] fn f() {}", "attribute"),
        ("static X: u8 = 0;", "kind of item"),
        ("fn f<T>(t: T) {}", "type parameter"),
        ("use core::mem::swap as replace;", "a `use` with `as`"),
        ("use other::Some;", "a second meaning"),
        (
            "use other::mem; fn f(a: &mut u8) { mem::replace(a, 0); }",
            "this path",
        ),
        ("fn f(x: i32) {}", "no name in scope"),
    ] {
        assert_refused(item, reason);
    }
}
