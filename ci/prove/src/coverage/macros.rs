//! The public methods that a `macro_rules!` gives to the type that its call names first.

use proc_macro2::{TokenStream, TokenTree};

/// The names after `pub fn` and `pub const fn`, at any depth.
pub fn methods(body: TokenStream) -> Vec<String> {
    let (mut found, mut words) = (Vec::new(), Vec::new());
    for token in body {
        if let TokenTree::Group(group) = &token {
            found.extend(methods(group.stream()));
        }
        let word = token.to_string();
        if words.ends_with(&["pub".into(), "fn".into()]) {
            found.push(word.clone());
        }
        if word != "const" {
            words.push(word);
        }
    }
    found
}

/// The first name in a call, outside its attributes.
pub fn subject(arguments: TokenStream) -> Option<String> {
    arguments.into_iter().find_map(|token| match token {
        TokenTree::Ident(name) => Some(name.to_string()),
        _ => None,
    })
}
