//! Binary operators and casts.

use super::names::Scope;
use super::refuse;
use crate::ir::{Expr, Kind, Op, Ty};
use syn::{BinOp, Result};

impl Scope<'_> {
    pub fn binary(&mut self, expr: &syn::ExprBinary, hint: Option<&Ty>) -> Result<Expr> {
        let (a, b) = (&*expr.left, &*expr.right);
        let (op, left, right) = match expr.op {
            BinOp::Add(_) => (Op::Add, a, b),
            BinOp::Sub(_) => (Op::Sub, a, b),
            BinOp::Mul(_) => (Op::Mul, a, b),
            BinOp::Div(_) => (Op::Div, a, b),
            BinOp::Rem(_) => (Op::Rem, a, b),
            BinOp::BitAnd(_) => (Op::BitAnd, a, b),
            BinOp::BitOr(_) => (Op::BitOr, a, b),
            BinOp::BitXor(_) => (Op::Xor, a, b),
            BinOp::Shl(_) => (Op::Shl, a, b),
            BinOp::Shr(_) => (Op::Shr, a, b),
            BinOp::And(_) => (Op::And, a, b),
            BinOp::Or(_) => (Op::Or, a, b),
            BinOp::Eq(_) => (Op::Eq, a, b),
            BinOp::Ne(_) => (Op::Ne, a, b),
            BinOp::Lt(_) => (Op::Lt, a, b),
            BinOp::Le(_) => (Op::Le, a, b),
            BinOp::Gt(_) => (Op::Lt, b, a),
            BinOp::Ge(_) => (Op::Le, b, a),
            _ => return refuse(&expr.op, "this operator"),
        };
        self.operation(op, left, right, hint)
    }

    pub fn operation(
        &mut self,
        op: Op,
        left: &syn::Expr,
        right: &syn::Expr,
        hint: Option<&Ty>,
    ) -> Result<Expr> {
        let compares = matches!(op, Op::Eq | Op::Ne | Op::Lt | Op::Le);
        let hint = hint.filter(|_| !compares);
        let (a, b) = if matches!(op, Op::Shl | Op::Shr) {
            (self.infer(left, hint)?, self.amount(right)?)
        } else if matches!(left, syn::Expr::Lit(_)) {
            let b = self.infer(right, hint)?;
            (self.check(left, &b.ty)?, b)
        } else {
            let a = self.infer(left, hint)?;
            let b = self.check(right, &a.ty)?;
            (a, b)
        };
        if !is_defined(op, &a.ty) {
            return refuse(left, format!("{op:?} on {:?}", a.ty));
        }
        let ty = if compares { Ty::Bool } else { a.ty.clone() };
        Ok(Kind::Binary(op, a.into(), b.into()).of(ty))
    }

    /// A cast to a word keeps the low bits. Only a byte is sure to fit a `usize`.
    pub fn cast(&mut self, cast: &syn::ExprCast) -> Result<Expr> {
        let value = self.infer(&cast.expr, None)?;
        let ty = self.globals.ty(&cast.ty)?;
        match (value.ty.plain(), ty.plain()) {
            (Ty::Usize | Ty::Word(_), Ty::Word(_)) | (Ty::Word(8), Ty::Usize) => {
                Ok(Kind::Cast(value.into()).of(ty))
            }
            (from, to) => refuse(cast, format!("a cast from {from:?} to {to:?}")),
        }
    }
}

fn is_defined(op: Op, ty: &Ty) -> bool {
    use Op::*;
    match (op, ty.plain()) {
        (Eq | Ne, Ty::List(element, _)) => is_defined(op, element),
        (Eq | Ne | And | Or | Xor, Ty::Bool) => true,
        (Eq | Ne | Lt | Le | Add | Sub | Mul | Div | Rem, Ty::Usize) => true,
        (Eq | Ne | Add | Sub | BitAnd | BitOr | Xor | Shl | Shr, Ty::Word(_)) => true,
        _ => false,
    }
}
