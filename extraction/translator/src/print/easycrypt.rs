//! The EasyCrypt printer: one theory `SpecX` for each module.

use super::{
    Code, apply, atom, comment, conditional, hang, indent, infix, list, loose, notice, output,
    tuple,
};
use crate::Output;
use crate::ir::{Definition, Expr, Item, Kind, Module, Op, Range, Ty};

const PRELUDE: &str = include_str!("../../prelude/SpecPrelude.ec");

pub fn files(modules: &[Module]) -> Vec<Output> {
    let path = |title: &str| format!("easycrypt/spec/Spec{title}.ec");
    let mut files = vec![output(path("Prelude"), PRELUDE)];
    files.extend(modules.iter().map(|m| output(path(&m.title), theory(m))));
    files
}

fn theory(module: &Module) -> String {
    let mut text = comment("(*", &[notice(module)], "*)");
    text += &comment("(*", &module.doc, "*)");
    text += "\nrequire import AllCore Bool IntDiv List.\n";
    text += "from Jasmin require import JWord.\nrequire import SpecPrelude";
    for title in &module.imports {
        text += &format!(" Spec{title}");
    }
    text += ".\n";
    for item in &module.items {
        text += &format!("\n{}{}.\n", comment("(*", &item.doc, "*)"), define(item));
    }
    text
}

fn define(item: &Item) -> String {
    let name = &item.name;
    match &item.definition {
        Definition::Alias(of) => format!("type {name} = {}", ty(of)),
        Definition::Enum(variants) => {
            let variants = variants.iter().map(|(variant, doc)| {
                indent(&format!("{}| {variant}", comment("(*", doc, "*)"))) + "\n"
            });
            format!("type {name} = [\n{}]", variants.collect::<String>())
        }
        Definition::Value {
            params,
            ty: result,
            body,
        } => {
            let mut head = match item.is_big_table() {
                true => format!("op [opaque smt_opaque] {name}"),
                false => format!("op {name}"),
            };
            for (param, of) in params {
                head += &format!(" ({param} : {})", ty(of));
            }
            format!("{head} : {} =\n{}", ty(result), indent(&expr(body).text))
        }
    }
}

fn ty(of: &Ty) -> String {
    match of {
        Ty::Bool => "bool".into(),
        Ty::Usize => "int".into(),
        Ty::Word(bits) => format!("W{bits}.t"),
        Ty::List(item, _) => format!("{} list", ty(item)),
        Ty::Tuple(parts) => format!("({})", parts.iter().map(ty).collect::<Vec<_>>().join(" * ")),
        Ty::Option(value) => format!("{} option", ty(value)),
        Ty::Result(value, error) => format!("({}, {}) result", ty(value), ty(error)),
        Ty::Enum(name) | Ty::Alias(name, _) => name.clone(),
    }
}

fn expr(e: &Expr) -> Code {
    match &e.kind {
        Kind::Bool(value) => atom(value),
        Kind::Number(value) => from_int(atom(value), &e.ty),
        Kind::Name(name) | Kind::Variant(_, name) => atom(name),
        Kind::Call(name, args) => apply(name, args.iter().map(expr)),
        Kind::None => atom("None"),
        Kind::Some(value) => apply("Some", [expr(value)]),
        Kind::Ok(value) => apply("Ok", [expr(value)]),
        Kind::Err(error) => apply("Err", [expr(error)]),
        Kind::Tuple(parts) => tuple(parts.iter().map(expr)),
        Kind::List(items) => table(items).unwrap_or_else(|| list(items.iter().map(expr), ";")),
        Kind::Repeat(item, count) => apply("nseq", [atom(count), expr(item)]),
        Kind::Length(of) => apply("size", [expr(of)]),
        Kind::Take { list, count } => apply("take", [expr(count), expr(list)]),
        Kind::Index {
            list,
            index,
            default,
        } => apply("nth", [expr(default), expr(list), expr(index)]),
        Kind::Binary(op, a, b) => infix(expr(a), symbol(*op, &a.ty), expr(b)),
        Kind::Cast(value) => from_int(to_int(value), &e.ty),
        Kind::If(condition, a, b) => conditional(expr(condition), expr(a), expr(b)),
        Kind::Let(name, value, rest) => {
            let head = hang(&format!("let {name} ="), &expr(value).text);
            loose(format!("{head} in\n{}", expr(rest).text))
        }
        Kind::Try(name, value, rest) => apply("and_then", [expr(value), lambda(name, rest)]),
        Kind::Map(over, body) => apply("mkseq", [lambda(&binder(over), body), expr(&over.end)]),
        Kind::Any(over, body) => apply("has", [lambda(&binder(over), body), range(over)]),
        Kind::Fold(over, state, body) => {
            let binders = format!("({state} : {}) {}", ty(&e.ty), binder(over));
            apply("foldl", [lambda(&binders, body), atom(state), range(over)])
        }
    }
}

fn from_int(value: Code, to: &Ty) -> Code {
    match to.plain() {
        Ty::Word(bits) if value.text == "0" => atom(format!("W{bits}.zero")),
        Ty::Word(bits) => apply(&format!("W{bits}.of_int"), [value]),
        _ => value,
    }
}

fn to_int(value: &Expr) -> Code {
    match value.ty.plain() {
        Ty::Word(bits) => apply(&format!("W{bits}.to_uint"), [expr(value)]),
        _ => expr(value),
    }
}

/// A list of literal words is written over integers, on which EasyCrypt can compute.
fn table(items: &[Expr]) -> Option<Code> {
    let Ty::Word(bits) = items.first()?.ty.plain() else {
        return None;
    };
    let numbers = items.iter().map(|item| match item.kind {
        Kind::Number(value) => Some(atom(value)),
        _ => None,
    });
    let numbers = list(numbers.collect::<Option<Vec<_>>>()?.into_iter(), ";");
    Some(apply(&format!("map W{bits}.of_int"), [numbers]))
}

fn binder(over: &Range) -> String {
    format!("({} : int)", over.index)
}

fn range(over: &Range) -> Code {
    apply("range", [atom(over.start), expr(&over.end)])
}

fn lambda(binders: &str, body: &Expr) -> Code {
    let body = expr(body).text;
    loose(hang(&format!("fun {binders} =>"), &body))
}

fn symbol(op: Op, operand: &Ty) -> &'static str {
    match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "%/",
        Op::Rem => "%%",
        Op::BitAnd => "`&`",
        Op::BitOr => "`|`",
        Op::Xor if operand.same(&Ty::Bool) => "^^",
        Op::Xor => "+^",
        Op::Shl => "`<<<`",
        Op::Shr => "`>>>`",
        Op::And => "/\\",
        Op::Or => "\\/",
        Op::Eq => "=",
        Op::Ne => "<>",
        Op::Lt => "<",
        Op::Le => "<=",
        Op::Append => "++",
    }
}
