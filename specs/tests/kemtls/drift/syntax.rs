//! Just enough of ProVerif's and CryptoVerif's syntax to find a definition in a model.

#[derive(Clone, Debug)]
pub enum Token {
    /// A name, a symbol or a string.
    Word(String),
    /// What stands between parentheses.
    Group(Vec<Token>),
}

use Token::{Group, Word};

impl Token {
    pub fn is(&self, text: &str) -> bool {
        matches!(self, Word(word) if word == text)
    }
}

pub fn parse(text: &str) -> Vec<Token> {
    let (mut open, mut rest) = (vec![Vec::new()], text.trim_start());
    while let Some(first) = rest.chars().next() {
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        let length = match first {
            _ if rest.starts_with("(*") => rest.find("*)").unwrap() + 2,
            '"' => rest[1..].find('"').unwrap() + 2,
            _ if rest.starts_with("<-") => 2,
            _ if in_name(first) => rest.find(|c| !in_name(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        match &rest[..length] {
            "(" => open.push(Vec::new()),
            ")" => {
                let group = Group(open.pop().unwrap());
                open.last_mut().unwrap().push(group);
            }
            comment if comment.starts_with("(*") => {}
            word => open.last_mut().unwrap().push(Word(word.into())),
        }
        rest = rest[length..].trim_start();
    }
    assert_eq!(open.len(), 1, "unbalanced parentheses");
    open.remove(0)
}

/// What comes before the first `word`, and what comes after it.
pub fn split<'a>(tokens: &'a [Token], word: &str) -> Option<(&'a [Token], &'a [Token])> {
    let at = tokens.iter().position(|token| token.is(word))?;
    Some((&tokens[..at], &tokens[at + 1..]))
}

pub fn items(group: &[Token]) -> Vec<&[Token]> {
    group.split(|token| token.is(",")).collect()
}

/// The text from each token to the end of its group, at every depth, in reading order.
pub fn tails(tokens: &[Token]) -> Vec<&[Token]> {
    let mut all = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        all.push(&tokens[at..]);
        if let Group(inner) = token {
            all.extend(tails(inner));
        }
    }
    all
}

/// The distinct names with this prefix, without it, in the order of their first use.
pub fn names<'a>(tokens: &'a [Token], prefix: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for tail in tails(tokens) {
        if let Word(word) = &tail[0] {
            found.extend(
                word.strip_prefix(prefix)
                    .filter(|name| !found.contains(name)),
            );
        }
    }
    found
}

/// Each call of one of these functions.
pub fn calls<'a>(tokens: &'a [Token], functions: &[&str]) -> Vec<&'a [Token]> {
    let is_call = |tail: &&[Token]| match tail {
        [head, Group(_), ..] => functions.iter().any(|function| head.is(function)),
        _ => false,
    };
    let found = tails(tokens).into_iter().filter(is_call);
    found.map(|tail| &tail[..2]).collect()
}

/// The parameters and the body of `keyword name(parameters) = body.`
pub fn declaration<'a>(
    model: &'a [Token],
    keyword: &str,
    name: &str,
) -> Option<(&'a [Token], &'a [Token])> {
    let mut declarations = model.split(|token| token.is("."));
    declarations.find_map(|declaration| match declaration {
        [first, second, Group(parameters), _, body @ ..]
            if first.is(keyword) && second.is(name) =>
        {
            Some((&parameters[..], body))
        }
        _ => None,
    })
}

/// The term that a process gives a variable. A message that it is matched against comes first.
pub fn binding<'a>(process: &'a [Token], variable: &str) -> Option<&'a [Token]> {
    let is_message = |token: &Token| matches!(token, Word(word) if word.starts_with("msg_"));
    let matched = |tail: &'a [Token]| match tail {
        [a, Group(_), equals, b, ..] if is_message(a) && equals.is("=") && b.is(variable) => {
            Some(&tail[..2])
        }
        [a, equals, b, Group(_), ..] if a.is(variable) && equals.is("=") && is_message(b) => {
            Some(&tail[2..4])
        }
        _ => None,
    };
    let assigned = |tail: &'a [Token]| match tail {
        [keyword, name, rest @ ..] if keyword.is("let") && name.is(variable) => {
            Some(split(split(rest, "=")?.1, "in")?.0)
        }
        [name, arrow, rest @ ..] | [name, _, _, arrow, rest @ ..]
            if name.is(variable) && arrow.is("<-") && (tail[1].is("<-") || tail[1].is(":")) =>
        {
            Some(split(rest, ";").map_or(rest, |(term, _)| term))
        }
        _ => None,
    };
    let all = || tails(process).into_iter();
    all().find_map(matched).or_else(|| all().find_map(assigned))
}
