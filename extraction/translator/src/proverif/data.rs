//! Values, the terms that stand for them, and the declarations that those terms need.
//!
//! A `bool` is a `bool`, a counter is a `nat`, and everything else is a `bitstring`.

use super::tree::apply;
use crate::shipped::ir::{Constructor, Fields, Name, Pattern, Term, Ty};
use std::collections::BTreeMap;

pub type Scope<'a> = Vec<(&'a str, Value<'a>)>;

#[derive(Clone)]
pub enum Value<'a> {
    /// A ProVerif term, and its type in Rust.
    Unknown(String, Ty),
    Bool(bool),
    Number(u64),
    Bytes(Vec<u8>),
    /// The length of a string. Terms have none, so a concatenation leaves it out: as a function of the
    /// string, it would bind all of it.
    Length,
    Tuple(Vec<Value<'a>>),
    /// The parts of a concatenation.
    Parts(Vec<Value<'a>>),
    /// With a struct's fields in the order of their declaration.
    Make(Constructor, Vec<Value<'a>>),
    Closure(&'a [Pattern], &'a Term, Scope<'a>),
}

/// The type of what is never taken apart.
pub fn opaque() -> Ty {
    Ty::List(Ty::U8.into())
}

pub fn sort(of: &Ty) -> &'static str {
    match of {
        Ty::Bool => "bool",
        Ty::U64 | Ty::Usize => "nat",
        _ => "bitstring",
    }
}

/// An item's name in ProVerif. Its const generics are a part of it.
pub fn identifier(name: &Name, generics: &[u64]) -> String {
    let start = format!("{}_{}", name.space, name.item);
    generics.iter().fold(start, |all, n| format!("{all}_{n}"))
}

/// Declarations, by the name that they declare.
#[derive(Default)]
pub struct Data {
    constants: BTreeMap<String, String>,
    constructors: BTreeMap<String, String>,
}

impl Data {
    /// Equal strings have one name, and different strings have different ones.
    pub fn constant(&mut self, bytes: &[u8]) -> Result<String, String> {
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let is_text = |byte: &u8| byte.is_ascii_alphanumeric() || b" -".contains(byte);
        let (name, note) = match bytes {
            [] => return Ok("empty".into()),
            [first, _, _, ..] if bytes.iter().all(|byte| byte == first) => {
                (format!("x{first:02x}_times{}", bytes.len()), String::new())
            }
            _ if bytes.iter().all(is_text) => {
                let text = String::from_utf8_lossy(bytes);
                let name = format!("text_{}", text.trim().replace([' ', '-'], "_"));
                (name, format!("  (* \"{text}\" *)"))
            }
            _ => (format!("x{hex}"), String::new()),
        };
        let declaration = format!("const {name}: bitstring.{note}\n");
        declare(&mut self.constants, name, declaration)
    }

    pub fn constructor(&mut self, of: &Constructor, fields: &Fields) -> Result<String, String> {
        let name = match of {
            Constructor::None => "None".into(),
            Constructor::Some => "Some".into(),
            Constructor::Struct(name, _) => identifier(name, &[]),
            Constructor::Variant(name, variant) => format!("{}_{variant}", identifier(name, &[])),
            _ => return Err(format!("`{of:?}` as data")),
        };
        let sorts: Vec<_> = fields.iter().map(|(_, of)| sort(of).into()).collect();
        let names: Vec<_> = fields.iter().map(|(name, _)| name.as_str()).collect();
        let function = format!("fun {}: bitstring [data].\n", apply(&name, &sorts));
        let declaration = match names.first() {
            None => format!("const {name}: bitstring.\n"),
            Some(first) if first.starts_with('_') => function,
            Some(_) => format!("(* {} *)\n{function}", names.join(", ")),
        };
        declare(&mut self.constructors, name, declaration)
    }

    pub fn declarations(&self) -> String {
        let all = |of: &BTreeMap<_, String>| of.values().cloned().collect::<String>();
        format!("{}\n{}", all(&self.constants), all(&self.constructors))
    }
}

fn declare(
    all: &mut BTreeMap<String, String>,
    name: String,
    declaration: String,
) -> Result<String, String> {
    match all.insert(name.clone(), declaration.clone()) {
        Some(other) if other != declaration => Err(format!("two things would be named {name}")),
        _ => Ok(name),
    }
}
