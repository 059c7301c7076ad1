//! Expressions. Each adds the steps of its effects, in Rust's order, and gives a term that has none.

use super::Result;
use super::flow::{Body, End, Step};
use super::ir::{Definition, Op, Term, Ty};
use super::names::Target;
use super::scope::{Access, Scope, is_temporary};
use syn::{BinOp, Expr, Lit, Member, UnOp};

/// `secret.0`. The type lets Lean refuse a tuple's first part.
pub fn exposed(secret: Term) -> Term {
    Term::Typed(secret.into(), Ty::Array(Ty::U8.into(), None))
}

impl Scope<'_> {
    /// An expression whose value is kept.
    pub fn expr(&mut self, expr: &Expr) -> Result<Term> {
        Ok(match expr {
            Expr::Path(_) if self.borrowed(expr).is_some() => {
                return self.file.refuse(expr, "a second name for a `&mut`");
            }
            Expr::Path(name) if name.qself.is_none() => self.path(&name.path)?,
            Expr::Paren(inner) => self.expr(&inner.expr)?,
            Expr::Reference(to) if to.mutability.is_none() => match &*to.expr {
                Expr::Array(array) => Term::List(self.in_order(&array.elems, Self::read)?),
                inner => self.read(inner)?,
            },
            Expr::Unary(unary) => match unary.op {
                UnOp::Not(_) => Term::builtin("not", vec![self.expr(&unary.expr)?]),
                UnOp::Neg(_) => Term::builtin("neg", vec![self.expr(&unary.expr)?]),
                _ => self.read(&unary.expr)?,
            },
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(flag) => Term::Bool(flag.value),
                Lit::ByteStr(text) => Term::Text(text.value()),
                Lit::Int(number) if number.suffix().is_empty() => Term::Number(
                    number
                        .base10_parse()
                        .map_err(|error| self.file.locate(&error))?,
                ),
                // A panic's message.
                Lit::Str(_) => Term::UNIT,
                other => return self.file.refuse(other, "this kind of literal"),
            },
            Expr::Array(array) => Term::Array(self.operands(&array.elems)?),
            Expr::Repeat(repeat) => {
                let length = self.without_effects(&repeat.len)?;
                Term::Repeat(self.expr(&repeat.expr)?.into(), length.into())
            }
            Expr::Tuple(tuple) => Term::Tuple(self.operands(&tuple.elems)?),
            Expr::Struct(made) if made.rest.is_none() && made.qself.is_none() => {
                self.structure(made)?
            }
            Expr::Field(field) => match &field.member {
                Member::Named(name) => {
                    Term::Field(self.read(&field.base)?.into(), name.to_string(), Vec::new())
                }
                Member::Unnamed(at) if at.index == 0 => exposed(self.read(&field.base)?),
                other => return self.file.refuse(other, "a part of a tuple"),
            },
            Expr::Index(index) => {
                let items = self.read(&index.expr)?;
                let start = self.assigned.len();
                let projection = self.subscript(&index.index)?;
                if self.assigned.len() > start {
                    return self.file.refuse(index, "an index that assigns");
                }
                self.project(items, &projection)
            }
            Expr::Cast(cast) => {
                let value = Term::builtin("cast", vec![self.expr(&cast.expr)?]);
                Term::Typed(value.into(), self.ty(&cast.ty)?)
            }
            Expr::Binary(binary) => self.binary(binary)?,
            Expr::Assign(assign) => {
                let value = self.expr(&assign.right)?;
                let place = self.place(&assign.left)?;
                self.write(&place, value);
                Term::UNIT
            }
            Expr::Closure(closure) if closure.asyncness.is_none() => {
                let mut parameters = Vec::new();
                let body = self.pure(expr, |scope| {
                    parameters = scope.patterns(&closure.inputs)?;
                    scope.expr(&closure.body)
                })?;
                Term::Function(parameters, body.into())
            }
            Expr::Call(call) => self.call(call)?,
            Expr::MethodCall(call) => self.method(call)?,
            Expr::Try(attempt) => self.attempt(attempt)?,
            Expr::If(choice) => self.choice(choice)?,
            Expr::Match(selection) => self.selection(selection)?,
            Expr::ForLoop(each) if each.label.is_none() => self.each(each)?,
            _ => return self.file.refuse(expr, "this kind of expression"),
        })
    }

    /// An expression that is only looked at, and so may be a `&mut` parameter.
    pub fn read(&mut self, expr: &Expr) -> Result<Term> {
        match self.borrowed(expr) {
            Some(name) => Ok(Term::Variable(name)),
            None => self.expr(expr),
        }
    }

    /// The `&mut` parameter that this expression is.
    pub fn borrowed(&self, expr: &Expr) -> Option<String> {
        let Expr::Path(name) = expr else { return None };
        let name = name.path.get_ident()?.to_string();
        (self.access(&name) == Some(Access::Borrowed)).then_some(name)
    }

    /// A variable, a constant, or a variant or function as a value.
    pub fn path(&mut self, path: &syn::Path) -> Result<Term> {
        if let Some(name) = path.get_ident().map(ToString::to_string)
            && self.access(&name).is_some()
        {
            return Ok(Term::Variable(name));
        }
        if let Some((constructor, fields)) = self.constructor(path)? {
            let (patterns, values): (Vec<_>, _) = fields.iter().map(|_| self.temporary()).unzip();
            let value = Term::Make(constructor, values);
            return Ok(if patterns.is_empty() {
                value
            } else {
                Term::Function(patterns, value.into())
            });
        }
        match self.file.resolve(path)? {
            Target::Library(name) if self.program.library.constants.contains(&name) => {
                return Ok(Term::Call(name, Vec::new()));
            }
            Target::Own(name, None) => {
                let is_total = matches!(
                    self.definition(path, &name)?,
                    Definition::Function { panics: false, .. }
                );
                let is_plain = self.program.signatures.get(&name).is_none_or(|function| {
                    let parameters = &function.parameters;
                    function.constants == 0
                        && !parameters.is_empty()
                        && !parameters.iter().any(|passing| passing.is_mutable())
                });
                if is_total && is_plain {
                    return Ok(Term::Call(name, Vec::new()));
                }
            }
            _ => {}
        }
        self.file.refuse(path, "this name as a value")
    }

    fn structure(&mut self, made: &syn::ExprStruct) -> Result<Term> {
        let Some((constructor, names)) = self.constructor(&made.path)? else {
            return self
                .file
                .refuse(&made.path, "a struct that no protocol defines");
        };
        let values = self.operands(made.fields.iter().map(|field| &field.expr))?;
        let mut fields: Vec<_> = made.fields.iter().zip(values).collect();
        fields.sort_by_key(|(field, _)| match &field.member {
            Member::Named(given) => names.iter().position(|name| given == name),
            Member::Unnamed(at) => Some(at.index as usize),
        });
        Ok(Term::Make(
            constructor,
            fields.into_iter().map(|(_, value)| value).collect(),
        ))
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Result<Term> {
        let (left, right) = (&*binary.left, &*binary.right);
        let (op, is_reversed) = match binary.op {
            BinOp::Add(_) => return self.arithmetic("add", left, right),
            BinOp::Sub(_) => return self.arithmetic("sub", left, right),
            BinOp::Mul(_) => return self.arithmetic("mul", left, right),
            BinOp::AddAssign(_) => {
                let (more, place) = (self.expr(right)?, self.place(left)?);
                let old = self.current(&place);
                let sum = self.run(Term::builtin("add", vec![old, more]));
                self.write(&place, sum);
                return Ok(Term::UNIT);
            }
            // The right side may not run.
            BinOp::And(_) | BinOp::Or(_) => {
                let op = if matches!(binary.op, BinOp::And(_)) {
                    Op::And
                } else {
                    Op::Or
                };
                return Ok(Term::Binary(
                    op,
                    self.expr(left)?.into(),
                    self.without_effects(right)?.into(),
                ));
            }
            // rustc refuses a literal that is too large, and Lean anything but a byte.
            BinOp::Shl(_) if matches!(right, Expr::Lit(_)) => {
                let byte = Term::Typed(self.expr(left)?.into(), Ty::U8);
                return Ok(Term::Binary(Op::Shl, byte.into(), self.expr(right)?.into()));
            }
            BinOp::BitAnd(_) => (Op::BitAnd, false),
            BinOp::BitOr(_) => (Op::BitOr, false),
            BinOp::Eq(_) => (Op::Eq, false),
            BinOp::Ne(_) => (Op::Ne, false),
            BinOp::Lt(_) => (Op::Lt, false),
            BinOp::Le(_) => (Op::Le, false),
            BinOp::Gt(_) => (Op::Lt, true),
            BinOp::Ge(_) => (Op::Le, true),
            _ => return self.file.refuse(&binary.op, "this operator"),
        };
        let mut sides = self.operands([left, right])?;
        let (a, b) = (sides.remove(usize::from(is_reversed)), sides.remove(0));
        Ok(Term::Binary(op, a.into(), b.into()))
    }

    fn arithmetic(&mut self, name: &str, left: &Expr, right: &Expr) -> Result<Term> {
        let sides = self.operands([left, right])?;
        Ok(self.run(Term::builtin(name, sides)))
    }

    pub fn operands<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Term>> {
        self.in_order(all, Self::expr)
    }

    /// Evaluates from left to right. A value is set aside if a later operand assigns to anything.
    pub fn in_order<T>(
        &mut self,
        all: impl IntoIterator<Item = T>,
        mut evaluate: impl FnMut(&mut Self, T) -> Result<Term>,
    ) -> Result<Vec<Term>> {
        let mut values = Vec::new();
        for operand in all {
            values.push((
                evaluate(self, operand)?,
                self.steps.len(),
                self.assigned.len(),
            ));
        }
        for (value, at, assignments) in values.iter_mut().rev() {
            let is_fixed = is_temporary(value)
                || matches!(value, Term::Number(_))
                || matches!(value, Term::Tuple(parts) if parts.is_empty());
            if *assignments < self.assigned.len() && !is_fixed {
                let (pattern, name) = self.temporary();
                self.steps
                    .insert(*at, Step::Let(pattern, std::mem::replace(value, name)));
            }
        }
        Ok(values.into_iter().map(|(value, ..)| value).collect())
    }

    pub fn without_effects(&mut self, expr: &Expr) -> Result<Term> {
        self.pure(expr, |scope| scope.expr(expr))
    }

    fn pure(&mut self, at: &Expr, inner: impl FnOnce(&mut Self) -> Result<Term>) -> Result<Term> {
        match self.nested(|scope| inner(scope).map(End::Value))? {
            Body {
                steps,
                end: End::Value(value),
            } if steps.is_empty() => Ok(value),
            _ => self
                .file
                .refuse(at, "a branch, an assignment or a possible panic here"),
        }
    }
}
