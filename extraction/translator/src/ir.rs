//! The typed, purely functional language between the front end and the printers.

#[derive(Clone, Debug)]
pub enum Ty {
    Bool,
    Usize,
    /// An unsigned word of this many bits.
    Word(u32),
    /// An array with its length, or a slice or `Vec` without one.
    List(Box<Ty>, Option<usize>),
    Tuple(Vec<Ty>),
    Option(Box<Ty>),
    Result(Box<Ty>, Box<Ty>),
    Enum(String),
    Alias(String, Box<Ty>),
}

impl Ty {
    pub fn list(element: Ty, length: Option<usize>) -> Ty {
        Ty::List(Box::new(element), length)
    }

    /// The type behind any aliases.
    pub fn plain(&self) -> &Ty {
        match self {
            Ty::Alias(_, ty) => ty.plain(),
            ty => ty,
        }
    }

    /// Whether the provers see one type, which is so whatever the aliases and lengths.
    pub fn same(&self, other: &Ty) -> bool {
        match (self.plain(), other.plain()) {
            (Ty::Bool, Ty::Bool) | (Ty::Usize, Ty::Usize) => true,
            (Ty::Word(a), Ty::Word(b)) => a == b,
            (Ty::Enum(a), Ty::Enum(b)) => a == b,
            (Ty::List(a, _), Ty::List(b, _)) | (Ty::Option(a), Ty::Option(b)) => a.same(b),
            (Ty::Result(a, e), Ty::Result(b, f)) => a.same(b) && e.same(f),
            (Ty::Tuple(a), Ty::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.same(b))
            }
            _ => false,
        }
    }

    /// What an index out of bounds gives, in a list of this type's values.
    pub fn default_value(&self) -> Option<Expr> {
        let kind = match self.plain() {
            Ty::Bool => Kind::Bool(false),
            Ty::Usize | Ty::Word(_) => Kind::Number(0),
            Ty::List(..) => Kind::List(Vec::new()),
            _ => return None,
        };
        Some(kind.of(self.clone()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    Xor,
    Shl,
    Shr,
    And,
    Or,
    Eq,
    Ne,
    Lt,
    Le,
    Append,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Ty,
}

/// `start..end`, with the name that each of its values takes in turn.
#[derive(Clone, Debug)]
pub struct Range {
    pub index: String,
    pub start: usize,
    pub end: Box<Expr>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Bool(bool),
    Number(u128),
    /// A variable or a constant.
    Name(String),
    /// An enum and one of its variants.
    Variant(String, String),
    /// A function of the specification or of the preludes.
    Call(String, Vec<Expr>),
    None,
    Some(Box<Expr>),
    Ok(Box<Expr>),
    Err(Box<Expr>),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Repeat(Box<Expr>, usize),
    Length(Box<Expr>),
    Take {
        list: Box<Expr>,
        count: Box<Expr>,
    },
    Index {
        list: Box<Expr>,
        index: Box<Expr>,
        default: Box<Expr>,
    },
    Binary(Op, Box<Expr>, Box<Expr>),
    /// The operand as a number, reduced into the type of the whole expression.
    Cast(Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Let(String, Box<Expr>, Box<Expr>),
    /// `let name = value?; rest`.
    Try(String, Box<Expr>, Box<Expr>),
    /// The list of the body's values. The range starts at 0.
    Map(Range, Box<Expr>),
    Any(Range, Box<Expr>),
    /// A left fold from the present value of the named variable. The body is its next value.
    Fold(Range, String, Box<Expr>),
}

impl Kind {
    pub fn of(self, ty: Ty) -> Expr {
        Expr { kind: self, ty }
    }
}

/// The lines of a doc comment.
pub type Doc = Vec<String>;

pub enum Definition {
    Alias(Ty),
    Enum(Vec<(String, Doc)>),
    /// A function, or with no parameters a constant.
    Value {
        params: Vec<(String, Ty)>,
        ty: Ty,
        body: Expr,
    },
}

pub struct Item {
    pub name: String,
    pub doc: Doc,
    pub definition: Definition,
}

impl Item {
    /// Whether this is a constant so long that no prover should unfold it unasked.
    pub fn is_big_table(&self) -> bool {
        matches!(&self.definition, Definition::Value { params, body, .. }
            if params.is_empty() && matches!(&body.kind, Kind::List(items) if items.len() > 32))
    }
}

pub struct Module {
    /// The name in Rust.
    pub name: String,
    /// The name for the provers.
    pub title: String,
    pub doc: Doc,
    /// The titles of the modules that it uses.
    pub imports: Vec<String>,
    pub items: Vec<Item>,
}
