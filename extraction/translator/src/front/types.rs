//! Types as written in the source.

use super::{Global, Globals, refuse};
use crate::ir::Ty;
use syn::{GenericArgument, PathArguments, Result, Type};

impl Globals {
    pub(super) fn ty(&self, ty: &Type) -> Result<Ty> {
        match ty {
            Type::Reference(to) if to.mutability.is_none() => self.ty(&to.elem),
            Type::Slice(slice) => Ok(Ty::list(self.ty(&slice.elem)?, None)),
            Type::Array(array) => Ok(Ty::list(self.ty(&array.elem)?, Some(count(&array.len)?))),
            Type::Tuple(tuple) if tuple.elems.len() > 1 => {
                let parts = tuple.elems.iter().map(|part| self.ty(part));
                Ok(Ty::Tuple(parts.collect::<Result<_>>()?))
            }
            Type::Path(named) if named.qself.is_none() && named.path.segments.len() == 1 => {
                self.named(&named.path.segments[0])
            }
            _ => refuse(ty, "this type"),
        }
    }

    fn named(&self, segment: &syn::PathSegment) -> Result<Ty> {
        let mut args = Vec::new();
        if let PathArguments::AngleBracketed(list) = &segment.arguments {
            for arg in &list.args {
                let GenericArgument::Type(ty) = arg else {
                    return refuse(arg, "a generic argument that is not a type");
                };
                args.push(Box::new(self.ty(ty)?));
            }
        }
        let name = segment.ident.to_string();
        Ok(
            match (name.as_str(), args.as_slice(), self.items.get(&name)) {
                ("bool", [], _) => Ty::Bool,
                ("usize", [], _) => Ty::Usize,
                ("u8", [], _) => Ty::Word(8),
                ("u64", [], _) => Ty::Word(64),
                ("u128", [], _) => Ty::Word(128),
                ("Vec", [element], _) => Ty::List(element.clone(), None),
                ("Option", [value], _) => Ty::Option(value.clone()),
                ("Result", [value, error], _) => Ty::Result(value.clone(), error.clone()),
                (_, [], Some(Global::Type(ty))) => ty.clone(),
                _ => return refuse(segment, format!("the type `{name}`")),
            },
        )
    }
}

/// An array's length or a range's start, which must be a plain literal.
pub fn count(expr: &syn::Expr) -> Result<usize> {
    if let syn::Expr::Lit(literal) = expr
        && let syn::Lit::Int(number) = &literal.lit
        && number.suffix().is_empty()
    {
        number.base10_parse()
    } else {
        refuse(expr, "a length or start that is not a plain literal")
    }
}
