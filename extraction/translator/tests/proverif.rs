//! The ProVerif printer, on small protocols.

use skye_translator::{Manifest, ProtocolFile, translate_model};

const IMPORTS: &str = "use skye_primitives::{Verdict, bytes::length_prefix, hash::sha256};
    pub enum Error { Bad }";

const CHECK: &str = r#"
    fn tag(key: &[u8], m: &[u8]) -> [u8; 32] { sha256(&[b"tag", key, &length_prefix(m), m]) }
    pub fn check(key: &[u8], m: &[u8], sent: &[u8; 32]) -> Result<[u8; 32], Error> {
        if !Verdict::equal(&tag(key, m), sent).declassify() { return Err(Error::Bad); }
        Ok(sha256(&[m]))
    }"#;

/// `data.pvl`, `functions.pvl` and `variants.pvl`, each on one line, or the refusal.
fn print(code: &str, manifest: &str) -> Result<Vec<String>, String> {
    let source = ProtocolFile {
        protocol: "toy".into(),
        path: "toy/code.rs".into(),
        text: format!("{IMPORTS}{code}"),
    };
    let manifest = Manifest::parse("toy", "list".as_ref(), &format!("source toy\n{manifest}"));
    let outputs = manifest.and_then(|manifest| translate_model(&manifest, &[source]));
    let outputs = outputs.map_err(|error| error.to_string())?;
    let flatten = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(outputs.iter().map(|file| flatten(&file.text)).collect())
}

#[track_caller]
fn assert_ends(file: &str, end: &str) {
    assert!(file.ends_with(end), "{file}");
}

#[test]
fn calls_are_unfolded_lengths_vanish_and_an_error_is_a_missing_else() {
    let files = print(CHECK, "print check").unwrap();
    assert!(files[0].contains("const text_tag: bitstring."));
    assert_ends(
        &files[1],
        "letfun Toy_check(v: variant, key': bitstring, m': bitstring, sent': bitstring) = \
         if Hash_sha256((text_tag, key', m')) = sent' then Hash_sha256(m').",
    );
}

#[test]
fn a_given_function_stays_a_call() {
    let files = print(CHECK, "print check\ngiven tag").unwrap();
    assert_ends(
        &files[1],
        "= if Toy_tag(key', m') = sent' then Hash_sha256(m').",
    );
}

#[test]
fn a_flaw_is_only_in_the_variants_and_only_where_it_differs() {
    let flaw = "print check\nflaw raw\nin code.rs\n- sha256(&[m])\n+ sha256(&[key])";
    let files = print(CHECK, flaw).unwrap();
    assert_eq!(files[1], print(CHECK, "print check").unwrap()[1]);
    assert!(files[2].contains("const raw: variant."));
    assert_ends(
        &files[2],
        "= if Hash_sha256((text_tag, key', m')) = sent' then \
         if v = raw then ( Hash_sha256(key') ) else Hash_sha256(m').",
    );
}

#[test]
fn fields_take_their_declared_order_and_each_state_its_own_case() {
    let code = "pub struct Pair { a: u64, b: bool }
        pub enum Step { First(u64), Second }
        pub fn next(step: &Step) -> Pair {
            match step {
                Step::First(n) => Pair { b: true, a: *n + 1 },
                Step::Second => Pair { a: 0, b: false },
            }
        }";
    let files = print(code, "print next").unwrap();
    assert!(files[0].contains("fun Toy_Pair(nat, bool): bitstring [data]."));
    assert_ends(
        &files[1],
        "= let Toy_Step_First(step_0') = step' in ( Toy_Pair(step_0' + 1, true) ) \
         else if step' = Toy_Step_Second then Toy_Pair(0, false).",
    );
    assert_ends(
        &print(code, "print next/Second").unwrap()[1],
        "Toy_next_Second(v: variant, step': bitstring) = \
         if step' = Toy_Step_Second then Toy_Pair(0, false).",
    );
}

#[test]
fn a_variant_that_is_known_is_not_tested_again() {
    let code = "#[derive(PartialEq)] pub enum Mode { Old, New }
        pub fn is_old(mode: Mode) -> bool {
            match mode {
                Mode::Old => mode == Mode::Old,
                Mode::New => mode == Mode::Old,
            }
        }";
    assert_ends(
        &print(code, "print is_old").unwrap()[1],
        "= if mode' = Toy_Mode_Old then ( true ) else if mode' = Toy_Mode_New then false.",
    );
}

#[test]
fn emptiness_is_a_comparison_with_the_empty_string() {
    let code = "pub fn either(a: &[u8], b: &[u8]) -> [u8; 32] {
            if a.is_empty() { sha256(&[b]) } else { sha256(&[a]) }
        }";
    assert_ends(
        &print(code, "print either").unwrap()[1],
        "= if a' = empty then ( Hash_sha256(b') ) else if a' <> empty then Hash_sha256(a').",
    );
}

#[test]
fn a_mapped_error_is_still_a_missing_else() {
    let code = format!(
        "{CHECK}
        pub enum Outer {{ Inner(Error) }}
        fn wrap(error: Error) -> Outer {{ Outer::Inner(error) }}
        pub fn outer(key: &[u8], m: &[u8], sent: &[u8; 32]) -> Result<[u8; 32], Outer> {{
            check(key, m, sent).map_err(wrap)
        }}"
    );
    assert_ends(
        &print(&code, "print outer").unwrap()[1],
        "= if Hash_sha256((text_tag, key', m')) = sent' then Hash_sha256(m').",
    );
}

#[test]
fn a_faulty_manifest_is_refused_at_its_line() {
    let flaw = |edit: &str| format!("print check\nflaw x\nin code.rs\n{edit}");
    for (manifest, message) in [
        ("show check".to_owned(), "list:2: a line that is unknown"),
        ("- text".to_owned(), "list:2: a line that is unknown"),
        ("print absent".to_owned(), "list:2: no function Toy.absent"),
        ("given absent".to_owned(), "list:2: no function Toy.absent"),
        (flaw("- absent"), "list:5: toy/code.rs has this 0 times"),
        (flaw("- sha256("), "list:5: toy/code.rs has this 2 times"),
        (flaw("- &length_prefix(m),"), "list:3: this flaw changes no"),
    ] {
        let error = print(CHECK, &manifest).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn what_a_term_cannot_express_is_refused() {
    for (code, message) in [
        ("fn f(m: &[u8]) -> usize { m.len() }", "a term for a length"),
        ("fn f(m: &[u8]) -> bool { m.len() == 3 }", "for a length"),
        ("fn f(n: u64) -> bool { n < 3 }", "the operator Lt"),
        ("fn f(m: &[u8]) -> u8 { m[0] }", "Op.index"),
        ("fn f(n: u8) -> [u8; 2] { [0, n] }", "known and unknown"),
        (
            "fn f() -> Result<(), Error> { Err(Error::Bad) }",
            "always fails",
        ),
        (
            r#"fn f() -> [u8; 32] { sha256(&[b"a b", b"a-b"]) }"#,
            "two things would be named text_a_b",
        ),
    ] {
        let error = print(code, "print f").unwrap_err();
        assert!(error.starts_with("list:2: in Toy.f: "), "{error}");
        assert!(error.contains(message), "{error}");
    }
}
