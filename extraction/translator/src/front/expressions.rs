//! Expressions, other than operators and calls.
//!
//! Types flow down as a `hint`, which gives literals, `from_fn` and constructors their types.
//! Nothing is guessed: where a hint is needed and there is none, the expression is refused.

use super::names::{Scope, bare, path};
use super::types::count;
use super::{Global, refuse};
use crate::ir::{Expr, Kind, Ty};
use syn::Result;
use syn::spanned::Spanned;

pub fn expect(at: &impl Spanned, found: Expr, ty: &Ty) -> Result<Expr> {
    if found.ty.same(ty) {
        Ok(found)
    } else {
        refuse(at, format!("{:?} in the place of {ty:?}", found.ty))
    }
}

pub fn untyped<T>(at: &impl Spanned) -> Result<T> {
    refuse(at, "an expression whose type its context does not give")
}

/// The type of the elements, if the hint is a list.
pub fn element(hint: Option<&Ty>) -> Option<&Ty> {
    match hint?.plain() {
        Ty::List(element, _) => Some(element),
        _ => None,
    }
}

impl Scope<'_> {
    pub fn check(&mut self, expr: &syn::Expr, ty: &Ty) -> Result<Expr> {
        expect(expr, self.infer(expr, Some(ty))?, ty)
    }

    /// Like [`Self::check`], in a place where rustc too demands exactly `ty`.
    pub fn argument(&mut self, expr: &syn::Expr, ty: &Ty) -> Result<Expr> {
        if let Some(local) = bare(expr).and_then(|name| self.local(&name)) {
            local.pinned = true;
        }
        self.check(expr, ty)
    }

    /// A shift's distance or a range's end. rustc takes any integer type there, so there is no hint
    /// except for a lone literal, whose value is the same in all of them.
    pub fn amount(&mut self, expr: &syn::Expr) -> Result<Expr> {
        let hint = matches!(expr, syn::Expr::Lit(_)).then_some(&Ty::Usize);
        expect(expr, self.infer(expr, hint)?, &Ty::Usize)
    }

    pub fn infer(&mut self, expr: &syn::Expr, hint: Option<&Ty>) -> Result<Expr> {
        match expr {
            syn::Expr::Paren(inner) => self.infer(&inner.expr, hint),
            syn::Expr::Reference(to) if to.mutability.is_none() => self.infer(&to.expr, hint),
            syn::Expr::Block(inner) if inner.label.is_none() => self.block(&inner.block, hint),
            syn::Expr::Lit(lit) => literal(&lit.lit, hint),
            syn::Expr::Path(_) => self.name(expr, hint),
            syn::Expr::Array(array) => self.array(array, hint),
            syn::Expr::Repeat(repeat) => {
                let item = self.infer(&repeat.expr, element(hint))?;
                let length = count(&repeat.len)?;
                let ty = Ty::list(item.ty.clone(), Some(length));
                Ok(Kind::Repeat(item.into(), length).of(ty))
            }
            syn::Expr::Tuple(tuple) => self.tuple(tuple, hint),
            syn::Expr::Index(index) => self.index(index),
            syn::Expr::If(choice) => self.choice(choice, hint),
            syn::Expr::Binary(binary) => self.binary(binary, hint),
            syn::Expr::Cast(cast) => self.cast(cast),
            syn::Expr::Call(call) => self.call(call, hint),
            syn::Expr::MethodCall(call) => self.method(call, hint),
            _ => refuse(expr, "this kind of expression"),
        }
    }

    fn name(&mut self, expr: &syn::Expr, hint: Option<&Ty>) -> Result<Expr> {
        let globals = &self.globals.items;
        match path(expr).as_deref() {
            Some([name]) if name == "None" => match hint {
                Some(ty) if matches!(ty.plain(), Ty::Option(_)) => Ok(Kind::None.of(ty.clone())),
                _ => untyped(expr),
            },
            Some([name]) => match (self.local(name), globals.get(name)) {
                (Some(local), _) => Ok(Kind::Name(name.clone()).of(local.ty.clone())),
                (_, Some(Global::Const(ty))) => Ok(Kind::Name(name.clone()).of(ty.clone())),
                _ => refuse(expr, format!("`{name}`, no variable or earlier constant")),
            },
            Some([ty, name]) if matches!(globals.get(name), Some(Global::Variant(of)) if of == ty) => {
                Ok(Kind::Variant(ty.clone(), name.clone()).of(Ty::Enum(ty.clone())))
            }
            _ => refuse(expr, "this path"),
        }
    }

    fn array(&mut self, array: &syn::ExprArray, hint: Option<&Ty>) -> Result<Expr> {
        let Some(ty) = element(hint) else {
            return untyped(array);
        };
        let items = array.elems.iter().map(|item| self.check(item, ty));
        let list = Kind::List(items.collect::<Result<_>>()?);
        Ok(list.of(Ty::list(ty.clone(), Some(array.elems.len()))))
    }

    fn tuple(&mut self, tuple: &syn::ExprTuple, hint: Option<&Ty>) -> Result<Expr> {
        match hint.map(Ty::plain) {
            Some(ty @ Ty::Tuple(types)) if types.len() == tuple.elems.len() => {
                let parts = tuple.elems.iter().zip(types);
                let parts = parts.map(|(part, ty)| self.check(part, ty));
                Ok(Kind::Tuple(parts.collect::<Result<_>>()?).of(ty.clone()))
            }
            _ => untyped(tuple),
        }
    }

    fn index(&mut self, expr: &syn::ExprIndex) -> Result<Expr> {
        let list = self.infer(&expr.expr, None)?;
        let Some(default) = element(Some(&list.ty)).and_then(Ty::default_value) else {
            return refuse(expr, "an index into this type");
        };
        let ty = default.ty.clone();
        let kind = Kind::Index {
            list: list.into(),
            index: self.argument(&expr.index, &Ty::Usize)?.into(),
            default: default.into(),
        };
        Ok(kind.of(ty))
    }

    fn choice(&mut self, choice: &syn::ExprIf, hint: Option<&Ty>) -> Result<Expr> {
        let Some((_, otherwise)) = &choice.else_branch else {
            return refuse(choice, "`if` without `else`");
        };
        let condition = self.check(&choice.cond, &Ty::Bool)?;
        let then = self.block(&choice.then_branch, hint)?;
        let ty = then.ty.clone();
        let otherwise = self.check(otherwise, &ty)?;
        Ok(Kind::If(condition.into(), then.into(), otherwise.into()).of(ty))
    }
}

fn literal(lit: &syn::Lit, hint: Option<&Ty>) -> Result<Expr> {
    match lit {
        syn::Lit::Bool(lit) => Ok(Kind::Bool(lit.value).of(Ty::Bool)),
        syn::Lit::Int(lit) if lit.suffix().is_empty() => match hint.map(Ty::plain) {
            Some(ty @ (Ty::Usize | Ty::Word(_))) => {
                Ok(Kind::Number(lit.base10_parse()?).of(ty.clone()))
            }
            _ => untyped(lit),
        },
        _ => refuse(lit, "this kind of literal"),
    }
}
