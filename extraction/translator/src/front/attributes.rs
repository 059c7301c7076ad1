//! Attributes. Doc comments are kept, `derive` is ignored, and the rest could change the meaning.

use super::refuse;
use crate::ir::Doc;
use syn::visit::Visit;
use syn::{Attribute, Result};

/// Refuses the first other attribute, wherever in the file it stands.
pub fn check(file: &syn::File) -> Result<()> {
    struct FirstOther<'a>(Option<&'a Attribute>);
    impl<'a> Visit<'a> for FirstOther<'a> {
        fn visit_attribute(&mut self, attr: &'a Attribute) {
            if !attr.path().is_ident("doc") && !attr.path().is_ident("derive") {
                self.0.get_or_insert(attr);
            }
        }
    }
    let mut first = FirstOther(None);
    first.visit_file(file);
    match first.0 {
        Some(attr) => refuse(attr, "an attribute other than `doc` and `derive`"),
        None => Ok(()),
    }
}

pub fn doc(attrs: &[Attribute]) -> Doc {
    let mut lines = Vec::new();
    for attr in attrs {
        if let syn::Meta::NameValue(meta) = &attr.meta
            && let syn::Expr::Lit(literal) = &meta.value
            && let syn::Lit::Str(text) = &literal.lit
        {
            let text = text.value();
            lines.push(text.strip_prefix(' ').unwrap_or(&text).to_owned());
        }
    }
    lines
}
