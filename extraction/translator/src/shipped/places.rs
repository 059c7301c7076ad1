//! Places: a variable, or a part of one, that is assigned or lent with `&mut`.

use super::Result;
use super::expressions::exposed;
use super::ir::{Pattern, Term};
use super::scope::{Access, Scope};
use syn::{Expr, Member};

pub enum Projection {
    Field(String),
    /// A secret's bytes.
    Exposed,
    Index(Term),
    /// From a start, and up to an end unless that is left out.
    Range(Term, Option<Term>),
}

pub struct Place {
    pub variable: String,
    pub path: Vec<Projection>,
}

impl Place {
    pub fn is_indexed(&self) -> bool {
        let is_index =
            |step: &Projection| matches!(step, Projection::Index(_) | Projection::Range(..));
        self.path.iter().any(is_index)
    }
}

impl Scope<'_> {
    pub fn place(&mut self, expr: &Expr) -> Result<Place> {
        let (base, projection) = match expr {
            Expr::Paren(inner) => return self.place(&inner.expr),
            Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Deref(_)) => {
                return self.place(&unary.expr);
            }
            Expr::Field(field) => match &field.member {
                Member::Named(name) => (&field.base, Projection::Field(name.to_string())),
                Member::Unnamed(at) if at.index == 0 => (&field.base, Projection::Exposed),
                other => return self.file.refuse(other, "a part of a tuple"),
            },
            Expr::Index(index) => {
                let steps = self.steps.len();
                let projection = self.subscript(&index.index)?;
                if self.steps.len() > steps {
                    return self.file.refuse(index, "an index with effects in a place");
                }
                (&index.expr, projection)
            }
            Expr::Path(name) if name.path.get_ident().is_some() => {
                let variable = name.path.segments[0].ident.to_string();
                return match self.access(&variable) {
                    Some(Access::Write | Access::Borrowed) => Ok(Place {
                        variable,
                        path: Vec::new(),
                    }),
                    _ => self.file.refuse(
                        expr,
                        format!("a change to `{variable}`, which is not `mut`"),
                    ),
                };
            }
            _ => {
                return self
                    .file
                    .refuse(expr, "a change to anything but a part of a variable");
            }
        };
        let mut place = self.place(base)?;
        place.path.push(projection);
        Ok(place)
    }

    pub fn subscript(&mut self, index: &Expr) -> Result<Projection> {
        match index {
            Expr::Range(range) if matches!(range.limits, syn::RangeLimits::HalfOpen(_)) => {
                let mut bound =
                    |bound: Option<&Expr>| bound.map(|bound| self.expr(bound)).transpose();
                let (start, end) = (bound(range.start.as_deref())?, bound(range.end.as_deref())?);
                Ok(Projection::Range(start.unwrap_or(Term::Number(0)), end))
            }
            _ => Ok(Projection::Index(self.expr(index)?)),
        }
    }

    pub fn project(&mut self, whole: Term, projection: &Projection) -> Term {
        match projection {
            Projection::Field(name) => Term::Field(whole.into(), name.clone(), Vec::new()),
            Projection::Exposed => exposed(whole),
            Projection::Index(at) => self.run(Term::builtin("index", vec![whole, at.clone()])),
            Projection::Range(start, end) => {
                self.run(Term::builtin("slice", bounds(whole, start, end)))
            }
        }
    }

    /// What a place holds.
    pub fn current(&mut self, place: &Place) -> Term {
        self.follow(&place.variable, &place.path)
    }

    fn follow(&mut self, variable: &str, path: &[Projection]) -> Term {
        let whole = Term::Variable(variable.to_owned());
        path.iter()
            .fold(whole, |whole, projection| self.project(whole, projection))
    }

    /// Binds the place's variable anew, with `value` in that place.
    pub fn write(&mut self, place: &Place, mut value: Term) {
        for (depth, projection) in place.path.iter().enumerate().rev() {
            let whole = self.follow(&place.variable, &place.path[..depth]);
            value = match projection {
                Projection::Field(name) => Term::With(whole.into(), name.clone(), value.into()),
                Projection::Exposed => exposed(value),
                Projection::Index(at) => {
                    self.run(Term::builtin("set", vec![whole, at.clone(), value]))
                }
                Projection::Range(start, end) => {
                    let arguments = [bounds(whole, start, end), vec![value]].concat();
                    self.run(Term::builtin("splice", arguments))
                }
            };
        }
        self.assigned.push(place.variable.clone());
        self.bind(Pattern::Variable(place.variable.clone()), value);
    }
}

fn bounds(whole: Term, start: &Term, end: &Option<Term>) -> Vec<Term> {
    let length = || Term::builtin("length", vec![whole.clone()]);
    let end = end.clone().unwrap_or_else(length);
    vec![whole, start.clone(), end]
}
