//! As much of each language as it takes to tell code from comments, and the words that let a prover
//! skip a proof.

use std::ops::Range;
use std::sync::LazyLock;

use proc_macro2::{Spacing, TokenStream, TokenTree};
use regex::Regex;

const STRING: &str = r#""(?s:[^"\\]|\\.)*""#;
/// Matches nowhere.
const NOTHING: &str = r"\b\B";

/// `exit` ends a file early, and `fail` lets a command go wrong.
static EASYCRYPT: LazyLock<Language> = LazyLock::new(|| {
    let refused = r"\b(?:admit|admitted|abort|exit|fail|undo|Proofs)\b|\bpragma\s+res(?:et|tart)\b";
    Language::new(("(*", "*)"), NOTHING, STRING, refused)
});

/// The axioms of a theorem show a gap that it rests on. This also finds those that nothing uses
/// yet, and the ways around the kernel, which leave no axiom.
static LEAN: LazyLock<Language> = LazyLock::new(|| {
    let refused = r"\b(?:sorry|admit|axiom|skipKernelTC|addDeclWithoutChecking)\b";
    Language::new(
        ("/-", "-/"),
        "--.*",
        &format!(r#"'\\?"'|{STRING}"#),
        refused,
    )
});

/// An axiom is taken on trust, a restriction drops traces, and the settings weaken the attacker.
static PROVERIF: LazyLock<Language> = LazyLock::new(|| {
    let refused = r"\b(?:axiom|restriction)\b|\bset\s+(?:attacker|ignoreTypes)\b";
    Language::new(("(*", "*)"), NOTHING, r#""[^"\n]*""#, refused)
});

/// Both words let a proof go on from a step that is not checked.
static CRYPTOVERIF: LazyLock<Language> =
    LazyLock::new(|| Language::new(("(*", "*)"), NOTHING, STRING, r"\b(?:assume|interactive)\b"));

static JASMIN: LazyLock<Language> =
    LazyLock::new(|| Language::new(("/*", "*/"), "//.*", STRING, NOTHING));

struct Language {
    /// Opens and closes a comment, which may nest.
    comment: (&'static str, &'static str),
    /// Matches a string, a comment to the end of its line, or the start of another comment.
    token: Regex,
    refused: Regex,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Code,
    Comment,
    String,
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn language(path: &str) -> Option<&'static Language> {
    Some(match extension(path) {
        "ec" | "eca" => &EASYCRYPT,
        "lean" => &LEAN,
        "pv" | "pvl" => &PROVERIF,
        "cv" | "cvl" | "ocv" | "ocvl" => &CRYPTOVERIF,
        "jazz" | "jinc" => &JASMIN,
        _ => return None,
    })
}

/// The text without its comments and blank lines. `None` if it has to count byte for byte.
pub fn code(path: &str, text: &str) -> Option<String> {
    match extension(path) {
        "rs" => text.parse().ok().map(rust),
        "toml" => text.parse::<toml::Table>().ok().map(|t| t.to_string()),
        extension => Some(language(path)?.code(text, extension == "lean")),
    }
}

/// A line for each word of the code that lets a prover skip a proof.
pub fn refusals(path: &str, text: &str) -> Vec<String> {
    let Some(language) = language(path) else {
        return vec![format!("{path}: no prover's language has this ending")];
    };
    let mut code = String::new();
    for (piece, range) in language.pieces(text) {
        match piece {
            Piece::Code => code += &text[range],
            _ => code += &format!(" {}", "\n".repeat(text[range].matches('\n').count())),
        }
    }
    let refusal = |word: regex::Match| {
        let line = code[..word.end()].lines().count();
        format!("{path}:{line}: `{}` is refused", word.as_str())
    };
    language.refused.find_iter(&code).map(refusal).collect()
}

impl Language {
    fn new(comment: (&'static str, &'static str), line: &str, string: &str, refused: &str) -> Self {
        let open = regex::escape(comment.0);
        let compile = |pattern: &str| Regex::new(pattern).expect("a constant pattern");
        Self {
            comment,
            token: compile(&format!("(?<string>{string})|{line}|{open}")),
            refused: compile(refused),
        }
    }

    fn pieces(&self, text: &str) -> Vec<(Piece, Range<usize>)> {
        let (mut pieces, mut at) = (Vec::new(), 0);
        while let Some(token) = self.token.captures_at(text, at) {
            let found = token.get_match();
            pieces.push((Piece::Code, at..found.start()));
            at = found.end();
            let mut piece = token
                .name("string")
                .map_or(Piece::Comment, |_| Piece::String);
            if found.as_str() == self.comment.0 {
                match self.rest_of_comment(&text.as_bytes()[at..]) {
                    Some(length) => at += length,
                    // A comment that never ends is a syntax error, which must count as a change.
                    None => piece = Piece::Code,
                }
            }
            pieces.push((piece, found.start()..at));
        }
        pieces.push((Piece::Code, at..text.len()));
        pieces
    }

    fn rest_of_comment(&self, text: &[u8]) -> Option<usize> {
        let (open, close) = (self.comment.0.as_bytes(), self.comment.1.as_bytes());
        let (mut at, mut depth) = (0, 1);
        while depth > 0 {
            let rest = text.get(at..)?;
            if rest.starts_with(close) {
                (at, depth) = (at + close.len(), depth - 1);
            } else if rest.starts_with(open) {
                (at, depth) = (at + open.len(), depth + 1);
            } else {
                at += 1;
            }
        }
        Some(at)
    }

    /// Each run of space and comments becomes one blank or, if `indented` and the run ends a line,
    /// a line break and the indentation after it.
    fn code(&self, text: &str, indented: bool) -> String {
        let (mut code, mut gap) = (String::new(), String::new());
        for (piece, range) in self.pieces(text) {
            if piece == Piece::Comment {
                gap.push(' ');
                continue;
            }
            for c in text[range].chars() {
                if piece == Piece::Code && c.is_whitespace() {
                    gap.push(c);
                    continue;
                }
                if !gap.is_empty() && !code.is_empty() {
                    let line = gap.rfind('\n').filter(|_| indented);
                    code += line.map_or(" ", |start| &gap[start..]);
                }
                gap.clear();
                code.push(c);
            }
        }
        code
    }
}

/// The lexer drops plain comments, and turns the others into `#[doc = …]` and `#![doc = …]`.
fn rust(tokens: TokenStream) -> String {
    let is_doc = |tokens: TokenStream| match &Vec::from_iter(tokens)[..] {
        [TokenTree::Ident(name), _, TokenTree::Literal(_)] => name == "doc",
        _ => false,
    };
    let mut code = String::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let mut marks = ["# ", "# ! ", "#! "].into_iter();
                match marks.find(|mark| code.ends_with(mark) && is_doc(group.stream())) {
                    Some(mark) => code.truncate(code.len() - mark.len()),
                    None => code += &format!("{:?}({}) ", group.delimiter(), rust(group.stream())),
                }
            }
            TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint => code.push(mark.as_char()),
            other => code += &format!("{other} "),
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::code;

    #[test]
    fn comments_and_layout_do_not_count() {
        for (path, plain, commented) in [
            (
                "a.rs",
                "fn f() { g(1) }",
                "//! A\n/// B\nfn f() { // C\n g(/** D */ 1) }",
            ),
            ("a.toml", "a = 1", "# A\na=1 # B"),
            (
                "a.ec",
                "op x = 1.",
                "(* a (* b *) *)\r\nop x (* \" *) =\n  1.\n",
            ),
            ("a.jinc", "x = 1;", "// a\nx = /* b /* c */ */ 1; // d"),
            (
                "a.lean",
                "def x :=\n  1",
                "/-- a -/\ndef x := -- b\n\n  1\n",
            ),
        ] {
            assert_eq!(code(path, plain).unwrap(), code(path, commented).unwrap());
        }
    }

    #[test]
    fn everything_else_does() {
        for (path, one, other) in [
            ("a.rs", r#"f("// a")"#, r#"f("// b")"#),
            ("a.rs", "#[cfg(a)] fn f() {}", "fn f() {}"),
            ("a.rs", "a && b", "a & &b"),
            ("a.rs", "f([doc = 1])", "f()"),
            ("a.ocv", r#"x "(* a *)""#, r#"x "(* b *)""#),
            ("a.ocv", r#"x "a b""#, r#"x "a  b""#),
            ("a.pv", "a(* *)b", "ab"),
            ("a.pv", "a (* b", "a"),
            ("a.lean", "do\n  a\n  b", "do\n  a\n   b"),
        ] {
            assert_ne!(code(path, one).unwrap(), code(path, other).unwrap());
        }
        assert_eq!(code("a.s", "ret # a"), None);
    }
}
