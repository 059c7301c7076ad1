//! Which names may be defined, and what is in scope inside an item.

use super::{Global, Globals, refuse};
use crate::ir::Ty;
use syn::{Ident, Pat, Result};

/// Names that the front end takes to be Rust's own, or that a printer emits. To define one would
/// capture those uses. A prover's keyword needs no entry: the prover rejects it.
const RESERVED: &str = "bool usize u8 u64 u128 Vec Option Result None Some Ok Err from_fn \
    div_ceil saturating_sub u128_to_be_bytes u128_from_le_bytes and_then \
    int list option result W8 W64 W128 size nth take map mkseq nseq has foldl range \
    Bool Nat BitVec List Except none some decide";

impl Globals {
    fn fresh(&self, ident: &Ident) -> Result<String> {
        let name = ident.to_string();
        if RESERVED.split_whitespace().any(|word| word == name) || name.starts_with("r#") {
            refuse(ident, format!("the reserved name `{name}`"))
        } else if self.items.contains_key(&name) {
            refuse(ident, format!("a second definition of `{name}`"))
        } else {
            Ok(name)
        }
    }

    pub(super) fn define(&mut self, ident: &Ident, global: Global) -> Result<String> {
        let name = self.fresh(ident)?;
        self.items.insert(name.clone(), global);
        Ok(name)
    }
}

pub struct Local {
    pub name: String,
    pub ty: Ty,
    /// Whether it has stood alone as an index or an argument, which fixes its type for rustc too.
    pub pinned: bool,
}

pub struct Scope<'a> {
    pub globals: &'a Globals,
    pub locals: Vec<Local>,
}

impl<'a> Scope<'a> {
    pub fn new(globals: &'a Globals) -> Self {
        let locals = Vec::new();
        Scope { globals, locals }
    }

    pub fn local(&mut self, name: &str) -> Option<&mut Local> {
        self.locals.iter_mut().find(|local| local.name == name)
    }

    /// Brings a variable into scope, and returns its name.
    pub fn bind(&mut self, pattern: &Pat, ty: Ty) -> Result<String> {
        let name = match pattern {
            Pat::Wild(_) => "_".to_owned(),
            Pat::Ident(pat) if pat.by_ref.is_none() && pat.subpat.is_none() => {
                let name = self.globals.fresh(&pat.ident)?;
                if self.local(&name).is_some() {
                    return refuse(pat, format!("shadowing `{name}`"));
                }
                name
            }
            _ => return refuse(pattern, "a pattern other than a name or `_`"),
        };
        self.locals.push(Local {
            name: name.clone(),
            ty,
            pinned: false,
        });
        Ok(name)
    }

    /// Runs `inner`, then forgets the variables that it bound.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.locals.len();
        let result = inner(self);
        self.locals.truncate(depth);
        result
    }
}

/// The segments of an expression such as `x` or `Vec::new`, if it is one and has no generics.
pub fn path(expr: &syn::Expr) -> Option<Vec<String>> {
    match expr {
        syn::Expr::Path(expr) if expr.qself.is_none() && expr.path.leading_colon.is_none() => {
            let segments = expr.path.segments.iter();
            segments
                .map(|s| s.arguments.is_none().then(|| s.ident.to_string()))
                .collect()
        }
        _ => None,
    }
}

/// The name that an expression consists of, if it is just a name.
pub fn bare(expr: &syn::Expr) -> Option<String> {
    let [name] = path(expr)?.try_into().ok()?;
    Some(name)
}
