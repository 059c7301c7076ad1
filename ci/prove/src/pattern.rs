//! Patterns over ids, as in `ONLY`: regular expressions in which `*` stands for any text and `,`
//! separates alternatives.

use regex::Regex;
use regex_syntax::ast::Ast;
use regex_syntax::ast::parse::Parser;

const SUGGESTIONS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{pattern}` is not a pattern: {why}")]
    Syntax { pattern: String, why: String },
    #[error("`{0}` has an empty alternative, which would match everything")]
    Empty(String),
    #[error("`{alternative}` matches none of the {count} ids; the nearest are {}", nearest.join(", "))]
    Unmatched {
        alternative: String,
        count: usize,
        nearest: Vec<String>,
    },
}

/// The items whose id contains the pattern, or all of them if there is no pattern. Each alternative,
/// at any depth, must match some id, so that a misspelt one is not lost among the others.
pub fn select<'a, T>(
    items: impl IntoIterator<Item = &'a T>,
    id: impl Fn(&T) -> &str,
    pattern: Option<&str>,
) -> Result<Vec<&'a T>, Error> {
    let mut items: Vec<_> = items.into_iter().collect();
    let Some(pattern) = pattern else {
        return Ok(items);
    };
    let syntax = |why: &dyn std::fmt::Display| Error::Syntax {
        pattern: pattern.into(),
        why: why.to_string(),
    };
    let compile = |text: &str| Regex::new(text).map_err(|why| syntax(&why));
    let parts: Vec<_> = pattern.split([',', '|']).map(str::trim).collect();
    let text = parts.join("|").replace(".*", "*").replace('*', ".*");
    let ast = Parser::new().parse(&text);
    let mut alternatives = alternatives(&ast.map_err(|why| syntax(why.kind()))?, &text);
    alternatives.push((&text, text.clone()));

    let ids: Vec<_> = items.iter().map(|item| id(item)).collect();
    for (alternative, narrowed) in alternatives {
        if alternative.is_empty() {
            return Err(Error::Empty(pattern.into()));
        }
        let narrowed = compile(&narrowed)?;
        if !ids.iter().any(|id| narrowed.is_match(id)) {
            let nearest = similar::get_close_matches(narrowed.as_str(), &ids, SUGGESTIONS, 0.0);
            return Err(Error::Unmatched {
                alternative: alternative.replace(".*", "*"),
                count: ids.len(),
                nearest: nearest.into_iter().map(String::from).collect(),
            });
        }
    }
    let whole = compile(&text)?;
    items.retain(|item| whole.is_match(id(item)));
    Ok(items)
}

/// Each alternative within `ast`, and the text of `ast` narrowed to the matches that take it.
fn alternatives<'a>(ast: &Ast, text: &'a str) -> Vec<(&'a str, String)> {
    let range = |ast: &Ast| ast.span().start.offset..ast.span().end.offset;
    let children = match ast {
        Ast::Alternation(choice) => {
            let branches = choice.asts.iter().flat_map(|branch| {
                let own = &text[range(branch)];
                alternatives(branch, text)
                    .into_iter()
                    .chain([(own, own.into())])
            });
            return branches.collect();
        }
        Ast::Concat(sequence) => &sequence.asts[..],
        Ast::Group(group) => std::slice::from_ref(&*group.ast),
        Ast::Repetition(repetition) => std::slice::from_ref(&*repetition.ast),
        _ => &[],
    };
    let mut found = Vec::new();
    for child in children {
        let before = &text[range(ast).start..range(child).start];
        let after = &text[range(child).end..range(ast).end];
        let inner = alternatives(child, text).into_iter();
        found.extend(inner.map(|(name, narrowed)| (name, format!("{before}{narrowed}{after}"))));
    }
    found
}
