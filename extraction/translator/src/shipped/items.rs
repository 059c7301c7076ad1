//! Items: types, traits, constants and functions.

use super::flow::Leaving;
use super::ir::{Definition, Fields, Item, Name, Pattern, Ty, bundle};
use super::library::{Passing, Signature};
use super::names::Target;
use super::scope::{Access, Scope};
use super::{Program, Result};
use crate::front::doc;
use syn::{FnArg, GenericParam, ReturnType, TypeParamBound};

impl Program {
    /// Translates an item, unless that has begun.
    pub(super) fn require(&mut self, name: &Name) -> Result<()> {
        let Some((file, item)) = self.sources.get(name).cloned() else {
            return Ok(());
        };
        if self.started.insert(name.clone()) {
            let (attributes, definition) = Scope::new(self, &file).item(name, &item)?;
            let (name, doc) = (name.clone(), doc(attributes));
            self.items.push(Item {
                name,
                doc,
                definition,
            });
        }
        Ok(())
    }
}

impl Scope<'_> {
    /// The translation of an item that this one uses.
    pub fn definition(&mut self, at: &syn::Path, name: &Name) -> Result<&Definition> {
        self.program.require(name)?;
        match self.program.items.iter().find(|item| item.name == *name) {
            Some(item) => Ok(&item.definition),
            None => self.file.refuse(
                at,
                format!("`{}`, which is unknown or recursive", name.item),
            ),
        }
    }

    fn item<'i>(
        &mut self,
        name: &Name,
        item: &'i syn::Item,
    ) -> Result<(&'i [syn::Attribute], Definition)> {
        let plain =
            |generics: &syn::Generics| generics.params.len() == generics.lifetimes().count();
        Ok(match item {
            syn::Item::Type(item) if plain(&item.generics) => {
                (&item.attrs, Definition::Alias(self.ty(&item.ty)?))
            }
            syn::Item::Struct(item)
                if plain(&item.generics) && matches!(item.fields, syn::Fields::Named(_)) =>
            {
                (&item.attrs, Definition::Struct(self.fields(&item.fields)?))
            }
            syn::Item::Enum(item) if plain(&item.generics) => {
                (&item.attrs, self.enumeration(item)?)
            }
            syn::Item::Trait(item) if plain(&item.generics) && item.supertraits.is_empty() => {
                let methods = item.items.iter().map(|method| self.trait_method(method));
                (
                    &item.attrs,
                    Definition::Trait(methods.collect::<Result<_>>()?),
                )
            }
            syn::Item::Const(item) => {
                let definition = Definition::Function {
                    parameters: Vec::new(),
                    result: self.ty(&item.ty)?,
                    panics: false,
                    body: self.without_effects(&item.expr)?,
                };
                (&item.attrs, definition)
            }
            syn::Item::Fn(item) => (&item.attrs, self.function(name, item)?),
            _ => {
                return self
                    .file
                    .refuse(item, "a generic type, a tuple struct or a supertrait");
            }
        })
    }

    fn fields(&mut self, fields: &syn::Fields) -> Result<Fields> {
        let fields = fields.iter().enumerate().map(|(at, field)| {
            let name = field
                .ident
                .as_ref()
                .map_or(format!("_{at}"), |name| name.to_string());
            Ok((name, self.ty(&field.ty)?))
        });
        fields.collect()
    }

    fn enumeration(&mut self, item: &syn::ItemEnum) -> Result<Definition> {
        let mut variants = Vec::new();
        for variant in &item.variants {
            variants.push((variant.ident.to_string(), self.fields(&variant.fields)?));
        }
        let has_equality = item.attrs.iter().any(|attribute| {
            let list = attribute.meta.require_list();
            list.is_ok_and(|list| list.tokens.to_string().contains("PartialEq"))
        });
        Ok(Definition::Enum(variants, has_equality))
    }

    fn trait_method(&mut self, item: &syn::TraitItem) -> Result<(String, Vec<Ty>, Ty)> {
        if let syn::TraitItem::Fn(syn::TraitItemFn { sig, .. }) = item
            && sig
                .receiver()
                .is_some_and(|receiver| Passing::of(&receiver.ty) == Passing::Shared)
            && sig.generics.params.is_empty()
            && let ReturnType::Type(_, result) = &sig.output
            && !self
                .program
                .library
                .methods
                .contains_key(&sig.ident.to_string())
        {
            let mut parameters = Vec::new();
            for input in &sig.inputs {
                if let FnArg::Typed(typed) = input {
                    parameters.push(self.ty(&typed.ty)?);
                }
            }
            return Ok((sig.ident.to_string(), parameters, self.ty(result)?));
        }
        self.file.refuse(
            item,
            "a trait's item other than a new `&self` method with a result",
        )
    }

    /// The const generics, which become parameters. A type parameter can only stand for FExp.
    fn generics(&mut self, generics: &syn::Generics) -> Result<Fields> {
        let mut parameters = Vec::new();
        for parameter in &generics.params {
            match parameter {
                GenericParam::Lifetime(_) => {}
                GenericParam::Const(constant) => {
                    self.declare(&constant.ident, Access::Read)?;
                    parameters.push((constant.ident.to_string(), self.ty(&constant.ty)?));
                }
                GenericParam::Type(ty) => match (ty.bounds.first(), ty.bounds.len(), &self.fexp) {
                    (Some(TypeParamBound::Trait(bound)), 1, None) if matches!(self.file.resolve(&bound.path)?, Target::Own(name, None) if name == Name::new("expansion", "FExp")) =>
                    {
                        self.fexp = Some(ty.ident.clone());
                    }
                    _ => {
                        return self
                            .file
                            .refuse(ty, "a type parameter other than one `FExp`");
                    }
                },
            }
        }
        Ok(parameters)
    }

    fn function(&mut self, name: &Name, item: &syn::ItemFn) -> Result<Definition> {
        let sig = &item.sig;
        if sig.unsafety.is_some() || sig.asyncness.is_some() || sig.generics.where_clause.is_some()
        {
            return self.file.refuse(sig, "`unsafe`, `async` or `where`");
        }
        let mut parameters = self.generics(&sig.generics)?;
        let mut results = Vec::new();
        if let ReturnType::Type(_, ty) = &sig.output {
            results.push(self.ty(ty)?);
            self.result = results.first().cloned();
        }
        let mut leaving = Leaving {
            has_result: self.result.is_some(),
            borrowed: Vec::new(),
        };
        for input in &sig.inputs {
            let FnArg::Typed(input) = input else {
                return self.file.refuse(input, "`self`");
            };
            let Pattern::Variable(parameter) = self.pattern(&input.pat)? else {
                return self.file.refuse(input, "a parameter that is not a name");
            };
            let ty = match &*input.ty {
                syn::Type::Reference(to) if to.mutability.is_some() => {
                    if self.access(&parameter) != Some(Access::Read) {
                        return self
                            .file
                            .refuse(input, "a `&mut` parameter that is `mut` itself");
                    }
                    self.variables.pop();
                    self.variables.push((parameter.clone(), Access::Borrowed));
                    leaving.borrowed.push(parameter.clone());
                    results.push(self.ty(&to.elem)?);
                    self.ty(&to.elem)?
                }
                ty => self.ty(ty)?,
            };
            parameters.push((parameter, ty));
        }
        let body = self.nested(|scope| scope.statements(&item.block.stmts))?;
        let panics = body.panics();
        let signature = Signature {
            panics,
            ..Signature::read(name.clone(), sig)
        };
        self.program.signatures.insert(name.clone(), signature);
        Ok(Definition::Function {
            parameters,
            result: bundle(results, Ty::Tuple),
            panics,
            body: leaving.fold(body),
        })
    }
}
