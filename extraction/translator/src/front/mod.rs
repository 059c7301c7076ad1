//! The front end: from Rust to [`crate::ir`]. This file reads modules and their items.
//!
//! The provers get one flat namespace. So every item's name is unique across the modules, nothing
//! is renamed on import and nothing is shadowed: a name then means the same on both sides.

mod attributes;
mod calls;
mod expressions;
mod names;
mod operators;
mod statements;
mod types;

use crate::Source;
use crate::ir::{Definition, Expr, Item, Module, Ty};
pub use attributes::doc;
use names::Scope;
use std::collections::HashMap;
use syn::spanned::Spanned;
use syn::{Result, UseTree};

fn refuse<T>(at: &impl Spanned, what: impl std::fmt::Display) -> Result<T> {
    let reason = format!("outside the subset: {what}");
    Err(syn::Error::new(at.span(), reason))
}

enum Global {
    Type(Ty),
    Const(Ty),
    Function(Vec<Ty>, Ty),
    /// A variant of the named enum.
    Variant(String),
}

/// What the modules read so far define.
#[derive(Default)]
pub struct Globals {
    items: HashMap<String, Global>,
    titles: HashMap<String, String>,
}

impl Globals {
    pub fn module(&mut self, source: &Source) -> Result<Module> {
        let file = syn::parse_file(&source.text)?;
        attributes::check(&file)?;
        let stem = source.path.file_stem().unwrap_or_default();
        let mut module = Module {
            name: stem.to_string_lossy().into_owned(),
            title: source.title.clone(),
            doc: doc(&file.attrs),
            imports: Vec::new(),
            items: Vec::new(),
        };
        for item in &file.items {
            match item {
                syn::Item::Use(item) => module.imports.extend(self.import(&item.tree)?),
                item => module.items.push(self.item(item)?),
            }
        }
        self.titles
            .insert(module.name.clone(), module.title.clone());
        Ok(module)
    }

    /// The title of the module that a `use` names, if it is one of ours.
    fn import(&self, tree: &UseTree) -> Result<Option<String>> {
        if let UseTree::Path(root) = tree
            && let UseTree::Path(module) = &*root.tree
        {
            let leaves = match &*module.tree {
                UseTree::Group(group) => group.items.iter().collect(),
                leaf => vec![leaf],
            };
            let all = |known: &dyn Fn(&str) -> bool| {
                leaves.iter().all(
                    |leaf| matches!(leaf, UseTree::Name(name) if known(&name.ident.to_string())),
                )
            };
            if root.ident == "core" && module.ident == "array" && all(&|name| name == "from_fn") {
                return Ok(None);
            }
            if root.ident == "crate"
                && let Some(title) = self.titles.get(&module.ident.to_string())
                && all(&|name| self.items.contains_key(name))
            {
                return Ok(Some(title.clone()));
            }
        }
        refuse(tree, "a `use` of anything but earlier modules' items")
    }

    fn item(&mut self, item: &syn::Item) -> Result<Item> {
        let (ident, attrs, (global, definition)) = match item {
            syn::Item::Type(item) if item.generics.params.is_empty() => {
                let ty = self.ty(&item.ty)?;
                let alias = Ty::Alias(item.ident.to_string(), Box::new(ty.clone()));
                let meaning = (Global::Type(alias), Definition::Alias(ty));
                (&item.ident, &item.attrs, meaning)
            }
            syn::Item::Const(item) => {
                let ty = self.ty(&item.ty)?;
                let body = Scope::new(self).check(&item.expr, &ty)?;
                let meaning = (Global::Const(ty.clone()), value(Vec::new(), ty, body));
                (&item.ident, &item.attrs, meaning)
            }
            syn::Item::Enum(item) => (&item.ident, &item.attrs, self.enumeration(item)?),
            syn::Item::Fn(item) => (&item.sig.ident, &item.attrs, self.function(item)?),
            _ => return refuse(item, "this kind of item"),
        };
        Ok(Item {
            name: self.define(ident, global)?,
            doc: doc(attrs),
            definition,
        })
    }

    fn enumeration(&mut self, item: &syn::ItemEnum) -> Result<(Global, Definition)> {
        let name = item.ident.to_string();
        let mut variants = Vec::new();
        for variant in &item.variants {
            if !matches!(variant.fields, syn::Fields::Unit) || variant.discriminant.is_some() {
                return refuse(variant, "a variant with fields or a value");
            }
            let defined = self.define(&variant.ident, Global::Variant(name.clone()))?;
            variants.push((defined, doc(&variant.attrs)));
        }
        Ok((Global::Type(Ty::Enum(name)), Definition::Enum(variants)))
    }

    fn function(&self, item: &syn::ItemFn) -> Result<(Global, Definition)> {
        let sig = &item.sig;
        if !sig.generics.params.is_empty() || sig.unsafety.is_some() || sig.asyncness.is_some() {
            return refuse(sig, "a generic, unsafe or async function");
        }
        let syn::ReturnType::Type(_, ty) = &sig.output else {
            return refuse(sig, "a function without a result");
        };
        let ty = self.ty(ty)?;
        let mut scope = Scope::new(self);
        let mut params = Vec::new();
        for input in &sig.inputs {
            let syn::FnArg::Typed(input) = input else {
                return refuse(input, "`self`");
            };
            let ty = self.ty(&input.ty)?;
            params.push((scope.bind(&input.pat, ty.clone())?, ty));
        }
        let body = scope.function_body(&item.block, &ty)?;
        let param_types = params.iter().map(|(_, ty)| ty.clone()).collect();
        let global = Global::Function(param_types, ty.clone());
        Ok((global, value(params, ty, body)))
    }
}

fn value(params: Vec<(String, Ty)>, ty: Ty, body: Expr) -> Definition {
    Definition::Value { params, ty, body }
}
