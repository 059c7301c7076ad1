//! Rust's operators and library, which are evaluated, and the primitives, which a model gives.

use super::data::{Scope, Value, opaque};
use super::evaluate::{Run, Step, Stop, refuse};
use crate::shipped::ir::{Constructor, Name, Op, Term, Ty};

/// The primitives that give a string, a key or a group's element.
const GIVE_VALUES: &str = "Aead.seal_once Aead.seal_siv Bytes.join Bytes.part \
    Curve25519.clear_cofactor Curve25519.encode_point Curve25519.neutral Curve25519.x25519 \
    Curve25519.x25519_base DecapsulationKey.from_seed DecapsulationKey.public_bytes \
    Expander.expand Expander.new FExp.fexp_xor Hash.sha256 Hash.sha512 Hkdf.derive Hkdf.expand \
    Hkdf.extract Hkdf.hmac MlKem.MlKem1024 NistP256.encode_point NistP256.encode_scalar \
    NistP256.reduce Sha256.default Sha256.finish Sha256.update Hash.blake3 U64.to_be_bytes \
    Wipe.bytes";
const GIVE_PAIRS: &str = "EncapsulationKey.encapsulate FExp.chain_step";
const GIVE_OPTIONS: &str = "Aead.open_once Aead.open_siv DecapsulationKey.decapsulate \
    EncapsulationKey.from_bytes NistP256.decode_scalar";
const GIVE_BOOLEANS: &str =
    "Curve25519.equal EncapsulationKey.is_valid NistP256.is_infinity NistP256.is_zero";

fn primitive(name: &str) -> Option<Ty> {
    let kinds = [
        (GIVE_VALUES, opaque()),
        (GIVE_PAIRS, Ty::Tuple(vec![opaque(), opaque()])),
        (GIVE_OPTIONS, Ty::Option(opaque().into())),
        (GIVE_BOOLEANS, Ty::Bool),
    ];
    let has = |(names, _): &(&str, Ty)| names.split(' ').any(|other| other == name);
    kinds.into_iter().find(has).map(|(_, result)| result)
}

/// An array or a slice: known bytes, a length in bytes, or the parts of a concatenation.
pub fn sequence(mut items: Vec<Value<'_>>) -> Step<Value<'_>> {
    let byte = |item: &Value| match item {
        Value::Number(n) => u8::try_from(*n).ok(),
        _ => None,
    };
    if let Some(bytes) = items.iter().map(byte).collect() {
        return Ok(Value::Bytes(bytes));
    }
    if items.iter().any(|item| matches!(item, Value::Number(_))) {
        return refuse("an array of known and unknown numbers");
    }
    items.retain(|item| !matches!(item, Value::Length));
    Ok(match items.is_empty() {
        true => Value::Length,
        false => Value::Parts(items),
    })
}

fn optional(value: Option<Value<'_>>) -> Value<'_> {
    match value {
        Some(value) => Value::Make(Constructor::Some, vec![value]),
        None => Value::Make(Constructor::None, Vec::new()),
    }
}

impl<'a> Run<'a, '_> {
    pub fn call_library(&mut self, name: &Name, arguments: Vec<Value<'a>>) -> Step<Value<'a>> {
        let path = name.to_string();
        if let Some(result) = primitive(&path) {
            return self.call_given(name, &arguments, &result);
        }
        let empty = Value::Bytes(Vec::new());
        Ok(match (path.as_str(), arguments.as_slice()) {
            ("Bytes.length_prefix" | "Slice.len", _)
            | ("Usize.saturating_add" | "Op.cast", [Value::Length, ..]) => Value::Length,
            ("Op.cast", [small @ Value::Number(0..=255)]) => small.clone(),
            ("Op.refill", [_, value]) | ("Slice.to_vec", [value]) => value.clone(),
            ("Bytes.sized", [_, value]) => optional(Some(value.clone())),
            ("Mem.replace", _) => Value::Tuple(arguments),
            ("Vec.new" | "Vec.with_capacity", _) => empty,
            ("Bytes.concat", [parts]) => Value::Unknown(self.term(parts)?, opaque()),
            ("Vec.extend_from_slice", _) => {
                Value::Unknown(self.term(&Value::Parts(arguments))?, opaque())
            }
            ("Op.add", [Value::Unknown(term, Ty::U64), Value::Number(n)]) => {
                Value::Unknown(format!("{term} + {n}"), Ty::U64)
            }
            ("Op.not", [flag]) => Value::Bool(!self.truth(flag.clone())?),
            ("U8.from", [flag]) => Value::Number(self.truth(flag.clone())?.into()),
            ("Verdict.equal", [a, b]) => Value::Bool(self.equal(a, b)?),
            ("Slice.is_empty", [text]) => Value::Bool(self.equal(text, &empty)?),
            ("Bytes.or_empty", [option]) => self.content(option)?.unwrap_or(empty),
            ("Fallible.ok", [result]) => optional(self.content(result)?),
            ("Maybe.is_some", [option]) => Value::Bool(self.content(option)?.is_some()),
            ("Maybe.expect", [option, _]) => self.content(option)?.ok_or(Stop::Fails)?,
            ("Maybe.ok_or", [option, error]) => match self.content(option)? {
                Some(value) => Value::Make(Constructor::Ok, vec![value]),
                None => Value::Make(Constructor::Err, vec![error.clone()]),
            },
            ("Maybe.map", [option, closure]) => {
                let value = self.content(option)?;
                let value = value.map(|value| self.apply_closure(closure, value));
                optional(value.transpose()?)
            }
            ("Maybe.unzip", [option]) => Value::Tuple(match self.content(option)? {
                None => vec![optional(None), optional(None)],
                Some(Value::Tuple(pair)) => pair.into_iter().map(Some).map(optional).collect(),
                Some(_) => return refuse("`unzip` of an unknown pair"),
            }),
            _ => return refuse(format!("{name} on these arguments")),
        })
    }

    /// What is in a `Some` or an `Ok`.
    fn content(&mut self, value: &Value<'a>) -> Step<Option<Value<'a>>> {
        match self.open(value.clone())? {
            Value::Make(Constructor::Some | Constructor::Ok, mut parts) => Ok(parts.pop()),
            Value::Make(Constructor::None | Constructor::Err, _) => Ok(None),
            _ => refuse("the content of this option"),
        }
    }

    pub fn binary(
        &mut self,
        op: Op,
        left: &'a Term,
        right: &'a Term,
        scope: &Scope<'a>,
    ) -> Step<Value<'a>> {
        let left = self.evaluate(left, scope)?;
        if let Op::And | Op::Or = op {
            return match self.truth(left)? {
                settled if settled == (op == Op::Or) => Ok(Value::Bool(settled)),
                _ => self.evaluate(right, scope),
            };
        }
        Ok(match (op, left, self.evaluate(right, scope)?) {
            (Op::Eq | Op::Ne, a, b) => Value::Bool(self.equal(&a, &b)? == (op == Op::Eq)),
            (Op::BitOr, Value::Number(a), Value::Number(b)) => Value::Number(a | b),
            (Op::Shl, Value::Number(a @ 0..=1), Value::Number(b @ 0..=7)) => Value::Number(a << b),
            (Op::BitAnd, a, b) => Value::Bool(self.truth(a)? && self.truth(b)?),
            (Op::BitOr, a, b) => Value::Bool(self.truth(a)? || self.truth(b)?),
            _ => return refuse(format!("the operator {op:?} on these operands")),
        })
    }

    fn equal(&mut self, a: &Value<'a>, b: &Value<'a>) -> Step<bool> {
        if let (Value::Bool(_), _) | (_, Value::Bool(_)) = (a, b) {
            return Ok(self.truth(a.clone())? == self.truth(b.clone())?);
        }
        if let (Some(a), Some(b)) = (self.known_variant(a), self.known_variant(b)) {
            return Ok(a == b);
        }
        let (a, b) = (self.term(a)?, self.term(b)?);
        let answer = self.test(&format!("{a} = {b}"), &format!("{a} <> {b}"))?;
        self.truth(answer)
    }
}
