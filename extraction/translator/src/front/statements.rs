//! Blocks and loops. An update of `x` becomes `let x = …` over the rest of its block.
//!
//! That is right only if the update cannot outlive the block. So a block updates only the variables
//! that it declares, and a loop's body also the one variable that the fold carries.

use super::expressions::{expect, untyped};
use super::names::{Scope, bare};
use super::refuse;
use crate::ir::{Expr, Kind, Op, Range, Ty};
use syn::{BinOp, Result, Stmt};

/// Where a sequence of statements stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// How many variables were in scope at its start.
    outer: usize,
    /// In a loop's body, the variable that the fold carries.
    carried: Option<&'a str>,
    /// The type that its value should have.
    hint: Option<&'a Ty>,
    /// Whether it is a function's whole body, the only place where `?` returns the block's value.
    is_function: bool,
}

impl Scope<'_> {
    pub fn function_body(&mut self, block: &syn::Block, ty: &Ty) -> Result<Expr> {
        let place = Place {
            is_function: true,
            ..self.place(Some(ty))
        };
        expect(block, self.sequence(block, &block.stmts, place)?, ty)
    }

    pub fn block(&mut self, block: &syn::Block, hint: Option<&Ty>) -> Result<Expr> {
        self.nested(|scope| scope.sequence(block, &block.stmts, scope.place(hint)))
    }

    fn place<'a>(&self, hint: Option<&'a Ty>) -> Place<'a> {
        Place {
            outer: self.locals.len(),
            carried: None,
            hint,
            is_function: false,
        }
    }

    /// The value of `stmts`, which are the end of `block`.
    fn sequence(&mut self, block: &syn::Block, stmts: &[Stmt], place: Place) -> Result<Expr> {
        let (name, value, tries) = match stmts {
            [Stmt::Expr(last, _)] if place.carried.is_some() => {
                return Ok(self.update(last, place)?.1);
            }
            [Stmt::Expr(last, None)] => return self.infer(last, place.hint),
            [Stmt::Local(local), ..] => self.declaration(local, place)?,
            [Stmt::Expr(expr, _), ..] => {
                let (name, value) = self.update(expr, place)?;
                (name, value, false)
            }
            [other, ..] => return refuse(other, "this kind of statement"),
            [] => return refuse(block, "a block without a value"),
        };
        if name == "_" {
            return refuse(&stmts[0], "`let _`");
        }
        let rest = self.sequence(block, &stmts[1..], place)?;
        let ty = rest.ty.clone();
        if !tries && matches!(&rest.kind, Kind::Name(result) if *result == name) {
            return Ok(value.kind.of(ty));
        }
        let binding = if tries { Kind::Try } else { Kind::Let };
        Ok(binding(name, value.into(), rest.into()).of(ty))
    }

    /// A `let`: the name, the value, and whether `?` follows the value.
    fn declaration(&mut self, local: &syn::Local, place: Place) -> Result<(String, Expr, bool)> {
        let Some(syn::LocalInit {
            expr,
            diverge: None,
            ..
        }) = &local.init
        else {
            return refuse(local, "`let` without a value, or with `else`");
        };
        let (pattern, value, ty) = match (&local.pat, &**expr) {
            (pattern, syn::Expr::Try(attempt)) => {
                let value = self.infer(&attempt.expr, None)?;
                return match (value.ty.plain(), place.hint.map(Ty::plain)) {
                    (Ty::Result(ty, error), Some(Ty::Result(_, returned)))
                        if place.is_function && error.same(returned) =>
                    {
                        Ok((self.bind(pattern, (**ty).clone())?, value, true))
                    }
                    _ => refuse(attempt, "`?` in an inner block, or on another error type"),
                };
            }
            (syn::Pat::Type(typed), expr) => {
                let ty = self.globals.ty(&typed.ty)?;
                (&*typed.pat, self.check(expr, &ty)?, ty)
            }
            (pattern, expr) => {
                let value = self.infer(expr, None)?;
                let ty = value.ty.clone();
                (pattern, value, ty)
            }
        };
        Ok((self.bind(pattern, ty)?, value, false))
    }

    /// A statement that updates a variable: its name and its new value.
    fn update(&mut self, stmt: &syn::Expr, place: Place) -> Result<(String, Expr)> {
        let target = target(stmt)?;
        let Some(name) = bare(target) else {
            return refuse(target, "an update of anything but a whole variable");
        };
        let declared_here = self.locals[place.outer..].iter().any(|l| l.name == name);
        if !declared_here && place.carried != Some(&name) {
            return refuse(target, format!("an update of `{name}` from an inner block"));
        }
        let old = self.infer(target, None)?;
        let ty = old.ty.clone();
        let value = match stmt {
            syn::Expr::Assign(assign) => self.check(&assign.right, &ty)?,
            syn::Expr::Binary(xor) => self.operation(Op::Xor, target, &xor.right, None)?,
            syn::Expr::ForLoop(each) => self.fold(each, &name)?.of(ty),
            syn::Expr::MethodCall(call) if call.args.len() == 1 && call.method == "truncate" => {
                let count = self.argument(&call.args[0], &Ty::Usize)?.into();
                let list = old.into();
                Kind::Take { list, count }.of(ty)
            }
            syn::Expr::MethodCall(call)
                if call.args.len() == 1 && call.method == "extend_from_slice" =>
            {
                let more = self.check(&call.args[0], &ty)?;
                Kind::Binary(Op::Append, old.into(), more.into()).of(ty)
            }
            _ => return refuse(stmt, "this kind of update"),
        };
        Ok((name, value))
    }

    fn fold(&mut self, each: &syn::ExprForLoop, carried: &str) -> Result<Kind> {
        let (start, end) = self.bounds(&each.expr)?;
        self.nested(|scope| {
            let index = scope.bind(&each.pat, Ty::Usize)?;
            let place = Place {
                carried: Some(carried),
                ..scope.place(None)
            };
            let body = scope.sequence(&each.body, &each.body.stmts, place)?;
            // Between two literals, an index that no use pins to `usize` is an `i32` for rustc.
            let pinned = index == "_" || scope.local(&index).is_some_and(|local| local.pinned);
            if matches!(end.kind, Kind::Number(_)) && !pinned {
                return untyped(&each.pat);
            }
            let end = end.into();
            let range = Range { index, start, end };
            Ok(Kind::Fold(range, carried.to_owned(), body.into()))
        })
    }
}

/// What a statement updates. A loop updates what its last statement does.
fn target(stmt: &syn::Expr) -> Result<&syn::Expr> {
    match stmt {
        syn::Expr::Assign(assign) => Ok(&assign.left),
        syn::Expr::Binary(xor) if matches!(xor.op, BinOp::BitXorAssign(_)) => Ok(&xor.left),
        syn::Expr::MethodCall(call) => Ok(&call.receiver),
        syn::Expr::ForLoop(each) => match each.body.stmts.last() {
            Some(Stmt::Expr(last, _)) => target(last),
            _ => refuse(each, "a loop that does not end in an update"),
        },
        _ => refuse(stmt, "this kind of statement"),
    }
}
