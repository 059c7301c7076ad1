//! The variables inside an item, and the patterns that bind them.
//!
//! A variable may be shadowed only in its own block. So code can be moved into an earlier branch, and
//! an assignment can become a new binding, without a name changing its meaning.

use super::flow::{Body, End, Step};
use super::ir::{Constructor, Definition, Pattern, Term, Ty};
use super::names::{File, Target};
use super::{Program, Result};
use std::mem;
use syn::Pat;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    /// Declared `mut`.
    Write,
    /// A `&mut` parameter. Nothing else ever holds a `&mut`, so each value has one name.
    Borrowed,
}

pub struct Scope<'a> {
    pub(super) program: &'a mut Program,
    pub file: &'a File,
    /// The type parameter that stands for FExp.
    pub fexp: Option<syn::Ident>,
    /// The function's own result.
    pub result: Option<Ty>,
    pub variables: Vec<(String, Access)>,
    /// Where the innermost block's variables start.
    block: usize,
    /// That block's steps so far.
    pub steps: Vec<Step>,
    /// The variable of each assignment so far.
    pub assigned: Vec<String>,
    temporaries: usize,
}

/// No Rust name has this mark.
const TEMPORARY: char = '\'';

impl<'a> Scope<'a> {
    pub(super) fn new(program: &'a mut Program, file: &'a File) -> Self {
        Self {
            program,
            file,
            fexp: None,
            result: None,
            variables: Vec::new(),
            block: 0,
            steps: Vec::new(),
            assigned: Vec::new(),
            temporaries: 0,
        }
    }

    pub fn access(&self, name: &str) -> Option<Access> {
        let found = self.variables.iter().rfind(|(known, _)| known == name);
        found.map(|(_, access)| *access)
    }

    pub fn declare(&mut self, ident: &syn::Ident, access: Access) -> Result<Pattern> {
        let name = ident.to_string();
        let outer = &self.variables[..self.block];
        if outer.iter().any(|(known, _)| *known == name) || name.starts_with("r#") {
            return self
                .file
                .refuse(ident, format!("shadowing `{name}` from an inner block"));
        }
        self.variables.push((name.clone(), access));
        Ok(Pattern::Variable(name))
    }

    /// A new name for a value that is used once.
    pub fn temporary(&mut self) -> (Pattern, Term) {
        self.temporaries += 1;
        let name = format!("t{TEMPORARY}{}", self.temporaries);
        (Pattern::Variable(name.clone()), Term::Variable(name))
    }

    /// The value of a run.
    pub fn run(&mut self, run: Term) -> Term {
        let (pattern, value) = self.temporary();
        self.steps.push(Step::Then(pattern, run));
        value
    }

    /// Binds a value. If the last step has just given it a temporary name, `pattern` takes that place.
    pub fn bind(&mut self, pattern: Pattern, value: Term) {
        if is_temporary(&value)
            && let Term::Variable(name) = &value
            && let Some(place) = self.steps.last_mut().and_then(|step| step.binder(name))
        {
            *place = pattern;
        } else if pattern != Pattern::Any {
            self.steps.push(Step::Let(pattern, value));
        }
    }

    /// Translates a block of its own.
    pub fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Result<End>) -> Result<Body> {
        let (block, steps) = (self.block, mem::take(&mut self.steps));
        self.block = self.variables.len();
        let end = inner(self)?;
        self.variables.truncate(self.block);
        self.block = block;
        let steps = mem::replace(&mut self.steps, steps);
        Ok(Body { steps, end })
    }

    /// The variables in scope that were assigned after the first `start` assignments.
    pub fn assigned_since(&self, start: usize) -> Vec<String> {
        let mut names = self.assigned[start..].to_vec();
        names.retain(|name| self.access(name).is_some());
        names.sort();
        names.dedup();
        names
    }

    pub fn pattern(&mut self, pattern: &Pat) -> Result<Pattern> {
        match pattern {
            Pat::Wild(_) => Ok(Pattern::Any),
            Pat::Lit(syn::ExprLit {
                lit: syn::Lit::Bool(flag),
                ..
            }) => Ok(Pattern::Bool(flag.value)),
            Pat::Ident(name) if name.ident == "None" => {
                Ok(Pattern::Make(Constructor::None, Vec::new()))
            }
            // A name in upper case could be a constant, which is compared and not bound.
            Pat::Ident(name)
                if name.by_ref.is_none()
                    && name.subpat.is_none()
                    && !name.ident.to_string().starts_with(char::is_uppercase) =>
            {
                let access = name.mutability.map_or(Access::Read, |_| Access::Write);
                self.declare(&name.ident, access)
            }
            Pat::Tuple(tuple) => Ok(Pattern::Tuple(self.patterns(&tuple.elems)?)),
            Pat::Path(unit) if unit.qself.is_none() => self.variant(&unit.path, []),
            Pat::TupleStruct(made) if made.qself.is_none() => self.variant(&made.path, &made.elems),
            Pat::Struct(made) if made.qself.is_none() => self.fields_of(made),
            _ => self.file.refuse(pattern, "this pattern"),
        }
    }

    pub fn patterns<'p>(
        &mut self,
        parts: impl IntoIterator<Item = &'p Pat>,
    ) -> Result<Vec<Pattern>> {
        parts.into_iter().map(|part| self.pattern(part)).collect()
    }

    fn variant<'p>(
        &mut self,
        path: &syn::Path,
        parts: impl IntoIterator<Item = &'p Pat>,
    ) -> Result<Pattern> {
        match self.constructor(path)? {
            Some((constructor, _)) => Ok(Pattern::Make(constructor, self.patterns(parts)?)),
            None => self.file.refuse(path, "a pattern that is no variant"),
        }
    }

    fn fields_of(&mut self, made: &syn::PatStruct) -> Result<Pattern> {
        let Some((constructor, names)) = self.constructor(&made.path)? else {
            return self
                .file
                .refuse(&made.path, "a struct that no protocol defines");
        };
        let parts = names.iter().map(|name| {
            let is_it = |field: &&syn::FieldPat| matches!(&field.member, syn::Member::Named(given) if given == name);
            match made.fields.iter().find(is_it) {
                Some(field) => self.pattern(&field.pat),
                None => self.file.refuse(made, "a pattern that leaves a field out"),
            }
        });
        Ok(Pattern::Make(constructor, parts.collect::<Result<_>>()?))
    }

    /// The struct or variant that a path names, with its fields' names.
    pub fn constructor(&mut self, path: &syn::Path) -> Result<Option<(Constructor, Vec<String>)>> {
        let names =
            |fields: &[(String, Ty)]| Vec::from_iter(fields.iter().map(|field| field.0.clone()));
        Ok(match self.file.resolve(path)? {
            Target::Library(name) => match &*name.to_string() {
                "Core.None" => Some((Constructor::None, Vec::new())),
                "Core.Some" => Some((Constructor::Some, vec!["_0".into()])),
                "Core.Ok" => Some((Constructor::Ok, vec!["_0".into()])),
                "Core.Err" => Some((Constructor::Err, vec!["_0".into()])),
                _ => None,
            },
            Target::Own(name, variant) => match (self.definition(path, &name)?, variant) {
                (Definition::Struct(fields), None) => {
                    Some((Constructor::Struct(name, names(fields)), names(fields)))
                }
                (Definition::Enum(variants, _), Some(variant)) => {
                    let found = variants.iter().find(|(known, _)| *known == variant);
                    found.map(|(_, fields)| (Constructor::Variant(name, variant), names(fields)))
                }
                _ => None,
            },
        })
    }
}

pub fn is_temporary(term: &Term) -> bool {
    matches!(term, Term::Variable(name) if name.contains(TEMPORARY))
}
