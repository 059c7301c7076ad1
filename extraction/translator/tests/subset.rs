//! What the front end refuses, and what becomes of the constructs that are easy to get wrong.

use skye_translator::{Error, Output, Source, translate};

fn run(text: &str) -> Result<Vec<Output>, Error> {
    translate(&[Source {
        path: "dir/case.rs".into(),
        title: "Case".into(),
        text: text.into(),
    }])
}

/// A function around `body`, which starts on line 2.
fn function(result: &str, body: &str) -> String {
    format!("fn f(n: usize, b: u8, w: u64, s: &[u8], r: Result<u8, u8>) -> {result} {{\n{body}\n}}")
}

/// The source must be refused on the line that holds `// here`.
#[track_caller]
fn assert_refused(source: &str, reason: &str) {
    let line = 1 + source.lines().position(|l| l.contains("// here")).unwrap();
    let message = run(source).expect_err(source).to_string();
    let place = format!("dir/case.rs:{line}: ");
    assert!(message.starts_with(&place), "{source}\n{message}");
    assert!(message.contains(reason), "{source}\n{message}");
}

#[track_caller]
fn assert_bodies_refused(cases: &[(&str, &str)]) {
    for (body, reason) in cases {
        assert_refused(&function("u8", &format!("{body} // here")), reason);
    }
}

#[test]
fn other_items_are_refused() {
    for (item, reason) in [
        ("struct S;", "kind of item"),
        ("static X: u8 = 0;", "kind of item"),
        ("mod m {}", "kind of item"),
        ("enum E { A(u8) }", "fields"),
        ("fn g<T>(x: u8) -> u8 { x }", "generic"),
        ("unsafe fn g() -> u8 { 0 }", "unsafe"),
        ("fn g(x: i32) -> u8 { 0 }", "the type `i32`"),
        ("fn g(x: &mut [u8]) -> u8 { 0 }", "this type"),
        ("fn g(x: u8) -> u8 { g(x) }", "defined earlier"),
        ("#[cfg(test)] const X: u8 = 0;", "attribute"),
        ("fn g() u8 {}", "expected"),
    ] {
        assert_refused(&format!("const A0: u8 = 0;\n\n{item} // here"), reason);
    }
}

#[test]
fn a_name_cannot_change_its_meaning() {
    for (item, reason) in [
        ("use core::array::repeat as from_fn;", "`use`"),
        ("use crate::elsewhere::ONE;", "`use`"),
        ("use other::*;", "`use`"),
        ("fn ONE() -> u8 { 2 }", "second definition"),
        ("fn from_fn(x: u8) -> u8 { x }", "reserved"),
        ("type u8 = u64;", "reserved"),
        ("fn g(size: usize) -> usize { size }", "reserved"),
        ("fn g(x: u8) -> u8 { let x = x; x }", "shadowing"),
    ] {
        assert_refused(&format!("const ONE: u8 = 1;\n{item} // here"), reason);
    }
}

#[test]
fn other_expressions_are_refused() {
    assert_bodies_refused(&[
        ("return b", "kind of expression"),
        ("match b { _ => b }", "kind of expression"),
        ("!b", "kind of expression"),
        ("let _ = b; b", "`let _`"),
        ("s[1..2][0]", "kind of expression"),
        ("todo!()", "kind of expression"),
        ("b.rotate_left(1)", "the method `rotate_left`"),
        ("(n << 1) as u8", "Shl on Usize"),
        ("b / 2", "Div on Word(8)"),
        ("s[w as usize]", "a cast from Word(64)"),
        ("b ^ w", "Word(64) in the place of Word(8)"),
        ("#[cfg(any())] let x = b; b", "attribute"),
    ]);
}

/// rustc would take each of these for an `i32`, on which `0 - 1` neither panics nor stops at zero.
#[test]
fn an_integers_type_is_never_guessed() {
    let bodies = [
        "let x = 0; (x - 1) as u8",
        "(0 - 1) as u8",
        "b << (0 - 1 + 2)",
        "let mut x = b; for i in 0..2 { x = (i - 1) as u8; } x",
        "let mut x = b; for _ in 0..(0 - 1 + 2) { x = b; } x",
        "if (0..2).any(|i| i - 1 < i) { b } else { 0 }",
    ];
    assert_bodies_refused(&bodies.map(|body| (body, "context does not give")));
}

#[test]
fn an_effect_cannot_escape_its_block() {
    assert_bodies_refused(&[
        ("let mut x = b; let y = { x = 1; b }; x", "inner block"),
        ("let mut x = b; if n == 0 { x = 1; } x", "kind of statement"),
        ("let mut x = s.to_vec(); x[0] = b; b", "whole variable"),
        ("let mut x = s.to_vec(); x.clear(); b", "kind of update"),
        ("let mut x = b; while x == 0 { x = 1; } x", "statement"),
        ("let mut x = b; for _ in 0..=n { x = b; } x", "start..end"),
        (
            "let mut x = b; let mut y = b; for _ in 0..n { y = x; x = y; } x",
            "an update of `y`",
        ),
        (
            "let mut x = b; for _ in 0..n { break; x = b; } x",
            "kind of statement",
        ),
    ]);
    let inner = "let x: Result<u8, u8> = {\nlet y = r?; // here\nOk(y) };\nOk(b)";
    assert_refused(&function("Result<u8, u8>", inner), "`?` in an inner block");
}

/// Each prover's text must contain its excerpt, once all white space is made single spaces.
#[track_caller]
fn assert_translation(source: &str, easycrypt: &str, lean: &str) {
    let outputs = run(source).unwrap();
    for (path, expected) in [("SpecCase.ec", easycrypt), ("Case.lean", lean)] {
        let file = outputs.iter().find(|o| o.path.ends_with(path)).unwrap();
        let text = Vec::from_iter(file.text.split_whitespace()).join(" ");
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn rusts_precedence_is_spelled_out() {
    assert_translation(
        &function("bool", "b & 1 << n + 1 == b | b ^ 2"),
        "(b `&` (W8.of_int 1 `<<<` (n + 1))) = (b `|` (b +^ W8.of_int 2)).",
        "(b &&& (1#8 <<< (n + 1))) == (b ||| (b ^^^ 2#8)) end",
    );
    assert_translation(
        &function("bool", "n - 1 - (n - 2) > n / 2 % 3"),
        "((n %/ 2) %% 3) < ((n - 1) - (n - 2)).",
        "decide (((n / 2) % 3) < ((n - 1) - (n - 2))) end",
    );
}

#[test]
fn casts_go_through_the_number() {
    assert_translation(
        &function("(u8, u128, usize)", "(w as u8, n as u128, b as usize)"),
        "(W8.of_int (W64.to_uint w), W128.of_int n, W8.to_uint b).",
        "(BitVec.setWidth 8 w, BitVec.ofNat 128 n, b.toNat) end",
    );
}

#[test]
fn loops_are_left_folds() {
    assert_translation(
        &function(
            "u8",
            "let mut x = b; for i in 2..5 { for j in 1..i { x ^= s[j]; } x = x + s[i]; } x",
        ),
        "foldl (fun (x : W8.t) (i : int) => \
         let x = foldl (fun (x : W8.t) (j : int) => x +^ nth W8.zero s j) x (range 1 i) in \
         x + nth W8.zero s i) x (range 2 5).",
        "(List.range' 2 3).foldl (fun x i => \
         let x : BitVec 8 := (List.range' 1 (i - 1)).foldl (fun x j => x ^^^ s.getD j 0#8) x \
         x + s.getD i 0#8) x end",
    );
}

#[test]
fn from_fn_takes_its_length_from_each_context() {
    assert_translation(
        &function("[[u8; 3]; 2]", "from_fn(|i| from_fn(|j| s[i + j]))"),
        "mkseq (fun (i : int) => mkseq (fun (j : int) => nth W8.zero s (i + j)) 3) 2.",
        "(List.range 2).map (fun i => (List.range 3).map (fun j => s.getD (i + j) 0#8)) end",
    );
}

#[test]
fn the_question_mark_is_a_bind() {
    assert_translation(
        &function("Result<bool, u8>", "let x = r?; Ok(x == b)"),
        "(bool, W8.t) result = and_then r (fun x => Ok (x = b)).",
        "Except (BitVec 8) Bool := r.bind (fun x => Except.ok (x == b)) end",
    );
}

#[test]
fn a_doc_comment_cannot_become_code() {
    assert_translation(
        "/// a (*) b /-/ c\nconst X: usize = 1;",
        "(* a ( * ) b / - / c *) op X",
        "/-- a ( * ) b / - / c -/ def X",
    );
}
