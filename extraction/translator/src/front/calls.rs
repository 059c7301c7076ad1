//! Calls: the specification's own functions, and the few of Rust's library that are known.

use super::expressions::{element, expect, untyped};
use super::names::{Scope, path};
use super::types::count;
use super::{Global, refuse};
use crate::ir::{Expr, Kind, Range, Ty};
use syn::Result;

fn bytes16() -> Ty {
    Ty::list(Ty::Word(8), Some(16))
}

impl Scope<'_> {
    pub fn call(&mut self, call: &syn::ExprCall, hint: Option<&Ty>) -> Result<Expr> {
        let name = path(&call.func).unwrap_or_default().join("::");
        let args: Vec<_> = call.args.iter().collect();
        if let Some(Global::Function(params, ty)) = self.globals.items.get(&name)
            && params.len() == args.len()
        {
            let args = args.iter().zip(params);
            let args = args.map(|(arg, ty)| self.argument(arg, ty));
            return Ok(Kind::Call(name, args.collect::<Result<_>>()?).of(ty.clone()));
        }
        match (name.as_str(), args.as_slice(), hint.map(Ty::plain)) {
            ("u128::from_le_bytes", [bytes], _) => {
                let args = vec![self.check(bytes, &bytes16())?];
                Ok(Kind::Call("u128_from_le_bytes".into(), args).of(Ty::Word(128)))
            }
            ("from_fn", [closure], Some(ty @ Ty::List(item, Some(length)))) => {
                let end = Kind::Number(*length as u128).of(Ty::Usize);
                let (range, body) = self.closure(closure, (0, end), Some(item))?;
                let body = expect(closure, body, item)?;
                Ok(Kind::Map(range, body.into()).of(ty.clone()))
            }
            ("Vec::new", [], Some(ty @ Ty::List(..))) => Ok(Kind::List(Vec::new()).of(ty.clone())),
            ("Some", [value], Some(ty @ Ty::Option(inner))) => {
                Ok(Kind::Some(self.check(value, inner)?.into()).of(ty.clone()))
            }
            ("Ok", [value], Some(ty @ Ty::Result(inner, _))) => {
                Ok(Kind::Ok(self.check(value, inner)?.into()).of(ty.clone()))
            }
            ("Err", [value], Some(ty @ Ty::Result(_, inner))) => {
                Ok(Kind::Err(self.check(value, inner)?.into()).of(ty.clone()))
            }
            ("from_fn" | "Vec::new" | "Some" | "Ok" | "Err", ..) => untyped(call),
            _ => refuse(call, format!("`{name}`, not a function defined earlier")),
        }
    }

    pub fn method(&mut self, call: &syn::ExprMethodCall, hint: Option<&Ty>) -> Result<Expr> {
        let name = call.method.to_string();
        let args: Vec<_> = call.args.iter().collect();
        match (name.as_str(), args.as_slice()) {
            _ if call.turbofish.is_some() => refuse(call, "a turbofish"),
            ("collect", []) => self.collect(&call.receiver, hint),
            ("any", [closure]) => {
                let bounds = self.bounds_of_usize(&call.receiver)?;
                let (range, body) = self.closure(closure, bounds, None)?;
                let body = expect(closure, body, &Ty::Bool)?;
                Ok(Kind::Any(range, body.into()).of(Ty::Bool))
            }
            (_, args) => {
                let receiver = self.infer(&call.receiver, None)?;
                match (name.as_str(), receiver.ty.plain().clone(), args) {
                    ("len", Ty::List(..), []) => Ok(Kind::Length(receiver.into()).of(Ty::Usize)),
                    ("to_vec", Ty::List(item, _), []) => Ok(receiver.kind.of(Ty::List(item, None))),
                    ("to_be_bytes", Ty::Word(128), []) => {
                        Ok(Kind::Call("u128_to_be_bytes".into(), vec![receiver]).of(bytes16()))
                    }
                    ("div_ceil" | "saturating_sub", Ty::Usize, [other]) => {
                        let args = vec![receiver, self.argument(other, &Ty::Usize)?];
                        Ok(Kind::Call(name, args).of(Ty::Usize))
                    }
                    (_, ty, _) => refuse(&call.method, format!("the method `{name}` on {ty:?}")),
                }
            }
        }
    }

    /// The receiver in `(0..n).map(|i| …).collect()`.
    fn collect(&mut self, receiver: &syn::Expr, hint: Option<&Ty>) -> Result<Expr> {
        if let syn::Expr::MethodCall(map) = receiver
            && map.method == "map"
            && map.args.len() == 1
            && let bounds @ (0, _) = self.bounds_of_usize(&map.receiver)?
        {
            let Some(item) = element(hint) else {
                return untyped(receiver);
            };
            let (range, body) = self.closure(&map.args[0], bounds, Some(item))?;
            let body = expect(receiver, body, item)?;
            Ok(Kind::Map(range, body.into()).of(Ty::list(item.clone(), None)))
        } else {
            refuse(receiver, "`collect` on anything but `(0..n).map(…)`")
        }
    }

    /// The start and the end of `start..end`.
    pub fn bounds(&mut self, expr: &syn::Expr) -> Result<(usize, Expr)> {
        match expr {
            syn::Expr::Paren(inner) => self.bounds(&inner.expr),
            syn::Expr::Range(syn::ExprRange {
                start: Some(start),
                limits: syn::RangeLimits::HalfOpen(_),
                end: Some(end),
                ..
            }) => Ok((count(start)?, self.amount(end)?)),
            _ => refuse(expr, "iteration over anything but `start..end`"),
        }
    }

    /// Bounds whose end is no literal, so that rustc too takes them for `usize`.
    fn bounds_of_usize(&mut self, expr: &syn::Expr) -> Result<(usize, Expr)> {
        match self.bounds(expr)? {
            (_, end) if matches!(end.kind, Kind::Number(_)) => untyped(expr),
            bounds => Ok(bounds),
        }
    }

    /// `|i| body`, with `i` running between the bounds.
    fn closure(
        &mut self,
        expr: &syn::Expr,
        (start, end): (usize, Expr),
        hint: Option<&Ty>,
    ) -> Result<(Range, Expr)> {
        match expr {
            syn::Expr::Closure(closure)
                if closure.inputs.len() == 1
                    && closure.asyncness.is_none()
                    && matches!(closure.output, syn::ReturnType::Default) =>
            {
                self.nested(|scope| {
                    let index = scope.bind(&closure.inputs[0], Ty::Usize)?;
                    let end = end.into();
                    let body = scope.infer(&closure.body, hint)?;
                    Ok((Range { index, start, end }, body))
                })
            }
            _ => refuse(expr, "an argument other than a closure `|i| …`"),
        }
    }
}
