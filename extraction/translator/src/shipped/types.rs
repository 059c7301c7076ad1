//! Types as written in the source.

use super::Result;
use super::ir::{Name, Term, Ty};
use super::names::Target;
use super::scope::Scope;
use syn::{GenericArgument, PathArguments, Type, TypeParamBound};

/// What stands between `<` and `>` at the end of a path, apart from lifetimes.
pub fn generic_arguments(path: &syn::Path) -> Vec<&GenericArgument> {
    match path.segments.last().map(|last| &last.arguments) {
        Some(PathArguments::AngleBracketed(list)) => {
            let is_lifetime = |argument: &&_| matches!(argument, GenericArgument::Lifetime(_));
            list.args
                .iter()
                .filter(|argument| !is_lifetime(argument))
                .collect()
        }
        _ => Vec::new(),
    }
}

impl Scope<'_> {
    pub fn ty(&mut self, ty: &Type) -> Result<Ty> {
        Ok(match ty {
            Type::Reference(to) if to.mutability.is_none() => self.ty(&to.elem)?,
            Type::Slice(slice) => Ty::List(self.ty(&slice.elem)?.into()),
            Type::Array(array) => {
                let length = self.without_effects(&array.len)?;
                Ty::Array(self.ty(&array.elem)?.into(), Some(length.into()))
            }
            Type::Tuple(tuple) => Ty::Tuple(
                tuple
                    .elems
                    .iter()
                    .map(|part| self.ty(part))
                    .collect::<Result<_>>()?,
            ),
            Type::Path(named) if named.qself.is_none() => self.named(&named.path)?,
            Type::ImplTrait(any) => match (any.bounds.first(), any.bounds.len()) {
                (Some(TypeParamBound::Trait(bound)), 1) => self.named(&bound.path)?,
                _ => return self.file.refuse(ty, "several bounds"),
            },
            _ => return self.file.refuse(ty, "this type"),
        })
    }

    fn named(&mut self, path: &syn::Path) -> Result<Ty> {
        let name = match self.file.resolve(path)? {
            Target::Own(name, _) => {
                self.definition(path, &name)?;
                return Ok(Ty::Named(name));
            }
            Target::Library(name) => name,
        };
        let arguments = generic_arguments(path);
        if name == Name::new("skye_primitives", "Secret")
            && let [length] = arguments[..]
        {
            return Ok(Ty::Array(
                Ty::U8.into(),
                Some(self.constant(length)?.into()),
            ));
        }
        let arguments = arguments.iter().map(|argument| match argument {
            GenericArgument::Type(ty) => self.ty(ty),
            _ => self
                .file
                .refuse(argument, "a generic argument that is not a type"),
        });
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let boxed = |ty: &Ty| Box::new(ty.clone());
        Ok(match (&*name.to_string(), &arguments[..]) {
            ("Core.bool" | "SkyePrimitives.Verdict", []) => Ty::Bool,
            ("Core.u8", []) => Ty::U8,
            ("Core.u64", []) => Ty::U64,
            ("Core.usize", []) => Ty::Usize,
            ("Core.Option", [value]) => Ty::Option(boxed(value)),
            ("Core.Result", [value, error]) => Ty::Result(boxed(value), boxed(error)),
            ("Vec.Vec", [item]) => Ty::List(boxed(item)),
            ("SkyePrimitives.Table", [_, _]) => Ty::List(Ty::Tuple(arguments.clone()).into()),
            ("Boxed.Box" | "Sync.Arc" | "Zeroize.Zeroizing", [inner]) => inner.clone(),
            (_, []) if self.program.library.types.contains(&name) => Ty::Named(name),
            _ => return self.file.refuse(path, format!("the type `{}`", name.item)),
        })
    }

    /// A const generic's argument. The parser takes a lone name for a type.
    pub fn constant(&mut self, argument: &GenericArgument) -> Result<Term> {
        match argument {
            GenericArgument::Const(value) => self.without_effects(value),
            GenericArgument::Type(Type::Path(name)) if name.qself.is_none() => {
                self.path(&name.path)
            }
            _ => self.file.refuse(argument, "this generic argument"),
        }
    }
}
