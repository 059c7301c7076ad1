//! Blocks, branches, loops and `?`.

use super::Result;
use super::flow::{Body, End, Step};
use super::ir::{Constructor, Pattern, Term, Ty};
use super::scope::Scope;
use syn::{Expr, Stmt};

impl Scope<'_> {
    pub fn statements(&mut self, statements: &[Stmt]) -> Result<End> {
        for (at, statement) in statements.iter().enumerate() {
            let is_last = at + 1 == statements.len();
            match statement {
                Stmt::Expr(last @ Expr::Return(_), _) | Stmt::Expr(last, None) if is_last => {
                    return self.end(last);
                }
                Stmt::Expr(expr, _) => {
                    let value = self.expr(expr)?;
                    self.bind(Pattern::Any, value);
                }
                Stmt::Local(local) => self.local(local)?,
                _ => return self.file.refuse(statement, "this kind of statement"),
            }
        }
        Ok(End::Value(Term::UNIT))
    }

    /// An expression that ends its block.
    pub fn end(&mut self, expr: &Expr) -> Result<End> {
        match expr {
            Expr::Block(inner) if inner.label.is_none() && self.steps.is_empty() => {
                self.statements(&inner.block.stmts)
            }
            Expr::Return(syn::ExprReturn { expr: None, .. }) => Ok(End::Return(Term::UNIT)),
            Expr::Return(syn::ExprReturn {
                expr: Some(value), ..
            }) => Ok(End::Return(self.expr(value)?)),
            _ => Ok(End::Value(self.expr(expr)?)),
        }
    }

    fn local(&mut self, local: &syn::Local) -> Result<()> {
        let Some(init) = &local.init else {
            return self.file.refuse(local, "`let` without a value");
        };
        let mut value = self.expr(&init.expr)?;
        let mut pattern = &local.pat;
        if let syn::Pat::Type(typed) = pattern {
            (value, pattern) = (Term::Typed(value.into(), self.ty(&typed.ty)?), &typed.pat);
        } else if is_untyped(&init.expr) {
            return self
                .file
                .refuse(local, "a number without a type, which could be an `i32`");
        }
        if let Some((_, otherwise)) = &init.diverge {
            let body = self.nested(|scope| scope.end(otherwise))?;
            if !matches!(body.end, End::Return(_)) {
                return self
                    .file
                    .refuse(otherwise, "an `else` that does not end in `return`");
            }
            let (pass, fail) = (self.pattern(pattern)?, (Pattern::Any, body));
            self.steps.push(Step::Guard {
                on: value,
                pass,
                fail,
            });
        } else {
            let pattern = self.pattern(pattern)?;
            self.bind(pattern, value);
        }
        Ok(())
    }

    /// `value?`. Rust allows it only on the kind of value that the function gives.
    pub fn attempt(&mut self, attempt: &syn::ExprTry) -> Result<Term> {
        let on = self.expr(&attempt.expr)?;
        let (pattern, value) = self.temporary();
        let (pass, fail, names) = match self.result {
            Some(Ty::Option(_)) => (Constructor::Some, Constructor::None, vec![]),
            Some(Ty::Result(..)) => (Constructor::Ok, Constructor::Err, vec![self.temporary()]),
            _ => {
                return self
                    .file
                    .refuse(attempt, "`?` where the result is no `Option` or `Result`");
            }
        };
        let (patterns, values) = names.into_iter().unzip();
        let body = Body {
            steps: Vec::new(),
            end: End::Return(Term::Make(fail.clone(), values)),
        };
        let (pass, fail) = (
            Pattern::Make(pass, vec![pattern]),
            (Pattern::Make(fail, patterns), body),
        );
        self.steps.push(Step::Guard { on, pass, fail });
        Ok(value)
    }

    pub fn choice(&mut self, choice: &syn::ExprIf) -> Result<Term> {
        let (on, test) = match &*choice.cond {
            Expr::Let(test) => (self.expr(&test.expr)?, Some(&*test.pat)),
            condition => (self.expr(condition)?, None),
        };
        let start = self.assigned.len();
        let then = self.arm(test, |scope| scope.statements(&choice.then_branch.stmts))?;
        let otherwise = self.nested(|scope| match &choice.else_branch {
            Some((_, otherwise)) => scope.end(otherwise),
            None => Ok(End::Value(Term::UNIT)),
        })?;
        let other = test.map_or(Pattern::Bool(false), |_| Pattern::Any);
        Ok(self.branch(on, vec![then, (other, otherwise)], start))
    }

    pub fn selection(&mut self, selection: &syn::ExprMatch) -> Result<Term> {
        let on = self.expr(&selection.expr)?;
        let (start, mut arms) = (self.assigned.len(), Vec::new());
        for arm in &selection.arms {
            if let Some((_, guard)) = &arm.guard {
                return self.file.refuse(guard, "a guard");
            }
            arms.push(self.arm(Some(&arm.pat), |scope| scope.end(&arm.body))?);
        }
        Ok(self.branch(on, arms, start))
    }

    /// A block in which a pattern's variables are bound. No pattern stands for `true`.
    fn arm(
        &mut self,
        pattern: Option<&syn::Pat>,
        inner: impl FnOnce(&mut Self) -> Result<End>,
    ) -> Result<(Pattern, Body)> {
        let mut bound = Pattern::Bool(true);
        let body = self.nested(|scope| {
            if let Some(pattern) = pattern {
                bound = scope.pattern(pattern)?;
            }
            inner(scope)
        })?;
        Ok((bound, body))
    }

    fn branch(&mut self, on: Term, arms: Vec<(Pattern, Body)>, start: usize) -> Term {
        let ((result, value), assigned) = (self.temporary(), self.assigned_since(start));
        self.steps.push(Step::Branch {
            on,
            arms,
            result,
            assigned,
        });
        value
    }

    pub fn each(&mut self, each: &syn::ExprForLoop) -> Result<Term> {
        let over = match &*each.expr {
            Expr::Range(syn::ExprRange {
                start: Some(start),
                limits: syn::RangeLimits::HalfOpen(_),
                end: Some(end),
                ..
            }) if !(is_untyped(start) && is_untyped(end)) => {
                Term::builtin("range", self.operands([&**start, end])?)
            }
            items => self.expr(items)?,
        };
        let start = self.assigned.len();
        let (item, body) = self.arm(Some(&each.pat), |scope| scope.statements(&each.body.stmts))?;
        let assigned = self.assigned_since(start);
        self.steps.push(Step::Loop {
            over,
            item,
            body,
            assigned,
        });
        Ok(Term::UNIT)
    }
}

/// Whether the expression has a number whose type nothing in it gives.
fn is_untyped(expr: &Expr) -> bool {
    let last = |block: &syn::Block| matches!(block.stmts.last(), Some(Stmt::Expr(last, None)) if is_untyped(last));
    match expr {
        Expr::Lit(literal) => matches!(literal.lit, syn::Lit::Int(_)),
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. })
        | Expr::Index(syn::ExprIndex { expr, .. }) => is_untyped(expr),
        Expr::Binary(binary) => is_untyped(&binary.left) && is_untyped(&binary.right),
        Expr::Tuple(tuple) => tuple.elems.iter().any(is_untyped),
        Expr::Array(array) => array.elems.iter().all(is_untyped),
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(name) if name.path.is_ident("Some"))
                && call.args.iter().any(is_untyped)
        }
        Expr::If(choice) => last(&choice.then_branch),
        Expr::Match(selection) => selection.arms.iter().all(|arm| is_untyped(&arm.body)),
        _ => false,
    }
}
