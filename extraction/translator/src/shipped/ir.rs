//! The purely functional language that the shipped protocols become.
//!
//! It has types only where the source writes them. Lean infers the rest, and refuses what is ill typed.

use crate::ir::Doc;
use std::fmt;

/// An item of a protocol or of the library: `space` is its module or type, in upper camel case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    pub space: String,
    pub item: String,
}

impl Name {
    pub fn new(space: &str, item: &str) -> Self {
        let upper = |word: &str| {
            let mut letters = word.chars();
            let first = letters.next().map(|first| first.to_ascii_uppercase());
            first.into_iter().chain(letters).collect::<String>()
        };
        let (space, item) = (space.split('_').map(upper).collect(), item.to_owned());
        Self { space, item }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.space, self.item)
    }
}

/// References, boxes and secrets are what they hold.
#[derive(Clone, Debug)]
pub enum Ty {
    Bool,
    U8,
    U64,
    Usize,
    /// With its length, unless that is left to inference.
    Array(Box<Ty>, Option<Box<Term>>),
    /// A slice, a `Vec` or a `Table`.
    List(Box<Ty>),
    Tuple(Vec<Ty>),
    Option(Box<Ty>),
    Result(Box<Ty>, Box<Ty>),
    Named(Name),
}

/// What builds a value, and what a pattern takes apart.
#[derive(Clone, Debug, PartialEq)]
pub enum Constructor {
    None,
    Some,
    Ok,
    Err,
    /// A loop goes on with this state.
    Next,
    /// A loop's body returns this from the function.
    Exit,
    /// With the names of its fields.
    Struct(Name, Vec<String>),
    /// An enum, and one of its variants.
    Variant(Name, String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Any,
    Variable(String),
    Bool(bool),
    Tuple(Vec<Pattern>),
    Make(Constructor, Vec<Pattern>),
}

/// The operators that cannot panic. The others are calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Eq,
    Ne,
    Lt,
    Le,
    And,
    Or,
    BitAnd,
    BitOr,
    Shl,
}

/// A value, or a *run*: a computation that gives a value or panics.
#[derive(Clone, Debug)]
pub enum Term {
    Bool(bool),
    Number(u64),
    /// A string of bytes, written as text.
    Text(Vec<u8>),
    Variable(String),
    /// A function, with its const generics first, or a constant. It is a run if the function can panic.
    Call(Name, Vec<Term>),
    Make(Constructor, Vec<Term>),
    Tuple(Vec<Term>),
    /// `&[a, b]`.
    List(Vec<Term>),
    /// `[a, b]`.
    Array(Vec<Term>),
    /// `[byte; length]`.
    Repeat(Box<Term>, Box<Term>),
    /// A field, or a trait's method with its other arguments.
    Field(Box<Term>, String, Vec<Term>),
    /// A struct with one field replaced.
    With(Box<Term>, String, Box<Term>),
    Binary(Op, Box<Term>, Box<Term>),
    Typed(Box<Term>, Ty),
    Function(Vec<Pattern>, Box<Term>),
    Let(Pattern, Box<Term>, Box<Term>),
    /// The first arm that matches. `if` is a match on `true` and `false`.
    Match(Box<Term>, Vec<(Pattern, Term)>),
    /// The run that gives this value.
    Returns(Box<Term>),
    /// A run, and the run that follows unless it panics.
    Then(Pattern, Box<Term>, Box<Term>),
}

impl Term {
    pub const UNIT: Self = Self::Tuple(Vec::new());

    /// A call of what Rust has built in.
    pub fn builtin(name: &str, arguments: Vec<Self>) -> Self {
        Self::Call(Name::new("Op", name), arguments)
    }
}

/// Several things as one: a tuple, unless there is exactly one.
pub fn bundle<T>(parts: Vec<T>, tuple: fn(Vec<T>) -> T) -> T {
    match <[T; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(parts) => tuple(parts),
    }
}

/// Named or numbered fields.
pub type Fields = Vec<(String, Ty)>;

pub enum Definition {
    Alias(Ty),
    Struct(Fields),
    /// Each variant's fields, and whether `==` is derived.
    Enum(Vec<(String, Fields)>, bool),
    /// Each method's other parameters and result. A method is taken to be pure, and not to panic.
    Trait(Vec<(String, Vec<Ty>, Ty)>),
    /// A function or a constant. It gives Rust's result, unless that is `()`, and then the last value
    /// of each `&mut` parameter. If it can panic, its body is a run.
    Function {
        parameters: Fields,
        result: Ty,
        panics: bool,
        body: Term,
    },
}

pub struct Item {
    pub name: Name,
    pub doc: Doc,
    pub definition: Definition,
}
