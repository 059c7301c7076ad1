//! What a call needs to know of its callee, and the callees that the protocols do not define.

use super::ir::Name;
use std::collections::HashMap;
use syn::{FnArg, TraitItem, Type};

/// How an argument is passed.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    Shared,
    Mutable,
    /// `&mut [T]`, for which an array may be given.
    MutableSlice,
}

impl Passing {
    pub fn of(ty: &Type) -> Self {
        match ty {
            Type::Reference(to) => match (to.mutability, &*to.elem) {
                (None, _) => Self::Shared,
                (_, Type::Slice(_)) => Self::MutableSlice,
                _ => Self::Mutable,
            },
            _ => Self::Value,
        }
    }

    pub fn is_mutable(self) -> bool {
        matches!(self, Self::Mutable | Self::MutableSlice)
    }
}

#[derive(Clone)]
pub struct Signature {
    pub name: Name,
    pub constants: usize,
    pub parameters: Vec<Passing>,
    pub has_result: bool,
    pub panics: bool,
    /// It gives back its one argument.
    pub same: bool,
}

impl Signature {
    pub fn read(name: Name, sig: &syn::Signature) -> Self {
        let parameters = sig.inputs.iter().map(|input| match input {
            FnArg::Receiver(receiver) => Passing::of(&receiver.ty),
            FnArg::Typed(typed) => Passing::of(&typed.ty),
        });
        Self {
            name,
            constants: sig.generics.const_params().count(),
            parameters: parameters.collect(),
            has_result: matches!(sig.output, syn::ReturnType::Type(..)),
            panics: false,
            same: false,
        }
    }
}

/// prelude/library.txt.
#[derive(Default)]
pub struct Library {
    pub functions: HashMap<Name, Signature>,
    pub methods: HashMap<String, Signature>,
    pub constants: Vec<Name>,
    pub types: Vec<Name>,
}

impl Library {
    pub fn read() -> Self {
        let file = syn::parse_file(include_str!("../../prelude/library.txt"));
        let mut library = Self::default();
        for item in file.expect("the library's declarations").items {
            if let syn::Item::Trait(space) = item {
                let title = space.ident.to_string();
                space
                    .items
                    .iter()
                    .for_each(|item| library.add(&title, item));
            }
        }
        library
    }

    fn add(&mut self, space: &str, item: &TraitItem) {
        let name = |ident: &syn::Ident| Name::new(space, &ident.to_string());
        match item {
            TraitItem::Const(item) => self.constants.push(name(&item.ident)),
            TraitItem::Type(item) => self.types.push(name(&item.ident)),
            TraitItem::Fn(item) => {
                let marked = |mark| item.attrs.iter().any(|attr| attr.path().is_ident(mark));
                let signature = Signature {
                    panics: marked("panics"),
                    same: marked("same"),
                    ..Signature::read(name(&item.sig.ident), &item.sig)
                };
                let earlier = match item.sig.receiver() {
                    Some(_) => self.methods.insert(item.sig.ident.to_string(), signature),
                    None => self.functions.insert(signature.name.clone(), signature),
                };
                assert!(earlier.is_none(), "{} is declared twice", item.sig.ident);
            }
            _ => {}
        }
    }
}
