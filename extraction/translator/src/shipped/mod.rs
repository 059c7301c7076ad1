//! The front end for the shipped protocols: from Rust with state, early returns and panics to [`ir`].
//!
//! This file finds each protocol's items. `items` translates one when it is first needed, so the output
//! has each before its uses. A function's body becomes a list of steps in `statements`, `expressions`,
//! `calls` and `places`, and `flow` folds those into one term.

mod calls;
mod expressions;
mod flow;
pub mod ir;
mod items;
mod library;
mod names;
mod places;
mod scope;
mod statements;
mod types;

use crate::Error;
use ir::{Item, Name};
use library::{Library, Signature};
use names::File;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use syn::spanned::Spanned;
use syn::visit::Visit;

/// A file of a protocol.
#[derive(Clone, Debug)]
pub struct ProtocolFile {
    /// The protocol's module in specs/.
    pub protocol: String,
    /// Where the file is.
    pub path: PathBuf,
    /// Its code.
    pub text: String,
}

type Result<T> = std::result::Result<T, Error>;

/// The items of all protocols, each after those that it uses.
pub fn translate(sources: &[ProtocolFile]) -> Result<Vec<Item>> {
    let mut program = Program {
        library: Library::read(),
        sources: BTreeMap::new(),
        started: HashSet::new(),
        signatures: HashMap::new(),
        items: Vec::new(),
    };
    let mut names = Vec::new();
    for source in sources {
        names.extend(program.declare(source)?);
    }
    for name in names {
        program.require(&name)?;
    }
    Ok(program.items)
}

struct Program {
    library: Library,
    sources: BTreeMap<Name, (Rc<File>, Rc<syn::Item>)>,
    started: HashSet<Name>,
    /// Those of the finished functions.
    signatures: HashMap<Name, Signature>,
    items: Vec<Item>,
}

impl Program {
    fn declare(&mut self, source: &ProtocolFile) -> Result<Vec<Name>> {
        let mut file = File::new(source);
        let mut parsed = syn::parse_file(&source.text).map_err(|error| file.locate(&error))?;
        let traits = parsed.items.iter().filter_map(|item| match item {
            syn::Item::Trait(item) => Some(item.ident.to_string()),
            _ => None,
        });
        let mut inert: Vec<_> = traits.collect();
        inert.extend(UNREACHABLE.map(String::from));
        parsed.items.retain(|item| !implements(item, &inert));
        let mut attributes = OtherAttribute(None);
        attributes.visit_file(&parsed);
        if let Some(attribute) = attributes.0 {
            return file.refuse(attribute, "an attribute that could change the meaning");
        }
        let mut declared = Vec::new();
        for item in parsed.items {
            let ident = match &item {
                syn::Item::Use(item) if item.leading_colon.is_none() => {
                    file.import(Vec::new(), &item.tree)?;
                    continue;
                }
                syn::Item::Const(item) => &item.ident,
                syn::Item::Enum(item) => &item.ident,
                syn::Item::Fn(item) => &item.sig.ident,
                syn::Item::Struct(item) => &item.ident,
                syn::Item::Trait(item) => &item.ident,
                syn::Item::Type(item) => &item.ident,
                _ => return file.refuse(&item, "this kind of item"),
            };
            declared.push((file.define(ident)?, item));
        }
        let (file, mut names) = (Rc::new(file), Vec::new());
        for (name, item) in declared {
            if self.sources.contains_key(&name) {
                return file.refuse(&item, format!("a second definition of `{}`", name.item));
            }
            names.push(name.clone());
            self.sources.insert(name, (file.clone(), item.into()));
        }
        Ok(names)
    }
}

/// Traits that translated code cannot reach. Their implementations are left out, as are those of a
/// file's own traits, since the provers take every implementation of these into account.
///
/// `?` could reach `From`. It is translated without a conversion, so Lean would refuse the types.
const UNREACHABLE: [&str; 3] = ["Display", "Error", "From"];

fn implements(item: &syn::Item, traits: &[String]) -> bool {
    let syn::Item::Impl(item) = item else {
        return false;
    };
    let name = item.trait_.as_ref().and_then(|of| of.1.segments.last());
    name.is_some_and(|name| traits.contains(&name.ident.to_string()))
}

struct OtherAttribute<'a>(Option<&'a syn::Attribute>);

impl<'a> Visit<'a> for OtherAttribute<'a> {
    fn visit_attribute(&mut self, attribute: &'a syn::Attribute) {
        let harmless = [
            "allow",
            "default",
            "derive",
            "doc",
            "inline",
            "non_exhaustive",
        ];
        if !harmless.iter().any(|name| attribute.path().is_ident(name)) {
            self.0.get_or_insert(attribute);
        }
    }
}

impl File {
    fn locate(&self, error: &syn::Error) -> Error {
        Error::Refused {
            path: self.path.clone(),
            line: error.span().start().line,
            reason: error.to_string(),
        }
    }

    fn refuse<T>(&self, at: &impl Spanned, what: impl std::fmt::Display) -> Result<T> {
        let reason = format!("outside the subset: {what}");
        Err(self.locate(&syn::Error::new(at.span(), reason)))
    }
}

/// The files that a protocol's `mod.rs` lists. It may hold nothing but `mod x;` and `pub use x::*;`.
///
/// A file under `cfg` is translated all the same. A build without it only lacks its items.
pub fn listed_files(source: &ProtocolFile) -> Result<Vec<String>> {
    let file = File::new(source);
    let parsed = syn::parse_file(&source.text).map_err(|error| file.locate(&error))?;
    let is_cfg = |attribute: &syn::Attribute| attribute.path().is_ident("cfg");
    let mut names = Vec::new();
    for item in &parsed.items {
        match item {
            syn::Item::Mod(module)
                if module.attrs.iter().all(is_cfg) && module.content.is_none() =>
            {
                names.push(module.ident.to_string());
            }
            syn::Item::Use(syn::ItemUse {
                tree: syn::UseTree::Path(from),
                ..
            }) if names.contains(&from.ident.to_string())
                && matches!(*from.tree, syn::UseTree::Glob(_)) => {}
            _ => return file.refuse(item, "anything in mod.rs but `mod x;` and `pub use x::*;`"),
        }
    }
    Ok(names)
}
