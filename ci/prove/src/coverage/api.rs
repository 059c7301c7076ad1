//! The crate's public functions, read from its source and named as a user would name them.
//!
//! Every `pub fn` counts, unless it is hidden or of a private type. So a function whose
//! export is not understood keeps the path of its definition, and still needs a row.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use syn::{Attribute, ImplItem, Item, ItemImpl, UseTree, Visibility};

use super::macros;
use crate::files;

const SOURCE: &str = "rust-wrapper/src/";
/// Traits whose methods only copy, compare, convert, print or wipe.
const PLUMBING: &str = "Clone Debug Display Drop From Hash PartialEq";

type Name = Vec<String>;

struct Impl {
    module: Name,
    owner: String,
    of_trait: Option<String>,
    methods: Vec<String>,
}

#[derive(Default)]
struct Crate {
    functions: BTreeSet<Name>,
    types: BTreeSet<Name>,
    traits: BTreeSet<String>,
    impls: Vec<Impl>,
    /// For each definition that a `pub use` names, its public path, unless that is hidden.
    exports: BTreeMap<Name, Option<Name>>,
    /// The public methods that each macro defines.
    macros: BTreeMap<String, Vec<String>>,
    /// Each macro that is called, and the type that it is called on.
    calls: Vec<(String, Name)>,
}

/// As in `skye`, `Key::expand` and `mudh::hazmat::initiate`.
pub fn functions(root: &Path) -> Result<BTreeSet<String>> {
    let mut source = Crate::default();
    for file in files::list(root, &[format!("{SOURCE}**/*.rs")])? {
        let parts = file[SOURCE.len()..].trim_end_matches(".rs").split('/');
        let module = parts.filter(|part| !["lib", "mod"].contains(part));
        let module: Name = module.map(String::from).collect();
        source.read(&module, false, &parse(root, &file)?.items)?;
    }
    Ok(source.public_names())
}

pub fn parse(root: &Path, file: &str) -> Result<syn::File> {
    syn::parse_file(&files::read(&root.join(file))?).with_context(|| file.to_owned())
}

impl Crate {
    fn read(&mut self, module: &[String], hidden: bool, items: &[Item]) -> Result<()> {
        for item in items {
            match item {
                Item::Mod(item) => {
                    let hidden = hidden || item.attrs.iter().any(is_hidden);
                    if let Some((_, items)) = &item.content {
                        self.read(&child(module, &item.ident), hidden, items)?;
                    }
                }
                Item::Use(item) if is_public(&item.vis) => {
                    self.read_use((!hidden).then_some(module), module, &item.tree)?;
                }
                _ if hidden => {}
                Item::Fn(item) if is_public(&item.vis) => {
                    self.functions.insert(child(module, &item.sig.ident));
                }
                Item::Struct(syn::ItemStruct { ident, vis, .. })
                | Item::Enum(syn::ItemEnum { ident, vis, .. }) => {
                    if !is_public(vis) {
                        self.exports.insert(child(module, ident), None);
                    }
                    self.types.insert(child(module, ident));
                }
                Item::Trait(item) => {
                    self.traits.insert(item.ident.to_string());
                }
                Item::Impl(item) if item.attrs.iter().any(is_hidden) => {}
                Item::Impl(item) => self.impls.extend(Impl::read(module, item)),
                Item::Macro(item) => {
                    let tokens = item.mac.tokens.clone();
                    if let Some(name) = &item.ident {
                        self.macros
                            .insert(name.to_string(), macros::methods(tokens));
                    } else if let Some(owner) = macros::subject(tokens) {
                        self.calls
                            .push((last(&item.mac.path), child(module, owner)));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_use(&mut self, into: Option<&[String]>, from: &[String], tree: &UseTree) -> Result<()> {
        let (old, new) = match tree {
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(rename) => (&rename.ident, &rename.rename),
            UseTree::Path(path) => {
                let from = match &*path.ident.to_string() {
                    "crate" => Name::new(),
                    "self" => from.to_vec(),
                    "super" => from[..from.len().saturating_sub(1)].to_vec(),
                    name => child(from, name),
                };
                return self.read_use(into, &from, &path.tree);
            }
            UseTree::Group(group) => {
                let mut trees = group.items.iter();
                return trees.try_for_each(|tree| self.read_use(into, from, tree));
            }
            UseTree::Glob(_) => {
                ensure!(into.is_none(), "name what `{}::*` exports", from.join("::"));
                return Ok(());
            }
        };
        let export = self.exports.entry(child(from, old)).or_default();
        if let Some(into) = into {
            *export = Some(child(into, new));
        }
        Ok(())
    }

    fn public_names(mut self) -> BTreeSet<String> {
        let mut methods = Vec::new();
        for (name, owner) in &self.calls {
            for method in self.macros.get(name).into_iter().flatten() {
                self.types.insert(owner.clone());
                methods.push((owner.clone(), method));
            }
        }
        for block in &self.impls {
            let skipped =
                |name| self.traits.contains(name) || PLUMBING.split(' ').any(|p| p == name);
            if !block.of_trait.as_ref().is_some_and(skipped) {
                let owner = self.definition(block);
                methods.extend(block.methods.iter().map(|method| (owner.clone(), method)));
            }
        }
        let export = |name: &Name| {
            self.exports
                .get(name)
                .cloned()
                .unwrap_or(Some(name.clone()))
        };
        let methods = methods
            .iter()
            .filter_map(|(owner, method)| Some(child(&export(owner)?, method)));
        let names = self.functions.iter().filter_map(export).chain(methods);
        names.map(|name| name.join("::")).collect()
    }

    /// Of the types with the block's name, the one that is defined nearest to it.
    fn definition(&self, block: &Impl) -> Name {
        let shared = |name: &&Name| {
            name.iter()
                .zip(&block.module)
                .take_while(|(a, b)| a == b)
                .count()
        };
        let namesakes = self
            .types
            .iter()
            .filter(|name| name.last() == Some(&block.owner));
        let nearest = namesakes.max_by_key(shared).cloned();
        nearest.unwrap_or_else(|| child(&block.module, &block.owner))
    }
}

impl Impl {
    fn read(module: &[String], item: &ItemImpl) -> Option<Self> {
        let syn::Type::Path(owner) = &*item.self_ty else {
            return None;
        };
        let of_trait = item.trait_.as_ref().map(|(_, path, _)| last(path));
        let methods = item.items.iter().filter_map(|item| match item {
            ImplItem::Fn(method) if of_trait.is_some() || is_public(&method.vis) => {
                Some(method.sig.ident.to_string())
            }
            _ => None,
        });
        Some(Self {
            module: module.to_vec(),
            owner: last(&owner.path),
            methods: methods.collect(),
            of_trait,
        })
    }
}

fn child(parent: &[String], name: impl ToString) -> Name {
    [parent, &[name.to_string()]].concat()
}

fn last(path: &syn::Path) -> String {
    String::from_iter(path.segments.last().map(|last| last.ident.to_string()))
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn is_hidden(attribute: &Attribute) -> bool {
    let argument = attribute.parse_args::<syn::Ident>();
    attribute.path().is_ident("doc") && argument.is_ok_and(|argument| argument == "hidden")
}
