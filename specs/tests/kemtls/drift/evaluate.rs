//! Computes a model's terms, on the messages and shared secrets of a real handshake.
//!
//! The labels, the order of each transcript and the shape of the schedule all come from the model.

use super::syntax::Token::{self, Group, Word};
use super::syntax::{binding, declaration, items, split};
use skye_specs::kemtls::schedule::{ZERO, expand};
use skye_specs::primitives::{hash::sha256, hkdf};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

pub type Value = Result<Vec<u8>, String>;

/// The arguments of the `letfun` that is being evaluated. One that is never used may be an error.
type Arguments<'a> = BTreeMap<&'a str, Value>;

pub struct Evaluator<'a> {
    pub model: &'a [Token],
    pub process: &'a [Token],
    pub mutual: bool,
    /// `msg_CH` and the like, and `ss_S`, `ss_e` and `ss_C`.
    pub given: &'a BTreeMap<String, Vec<u8>>,
    pub labels_used: &'a RefCell<BTreeSet<String>>,
}

impl Evaluator<'_> {
    pub fn value(&self, term: &[Token]) -> Value {
        self.term(term, &Arguments::new())
    }

    fn term(&self, term: &[Token], arguments: &Arguments) -> Value {
        let unknown = || format!("cannot evaluate {term:?}");
        match term {
            [Word(name)] => self.name(name, arguments),
            // A tuple is its parts, joined.
            [Group(tuple)] => {
                let parts = items(tuple).into_iter().map(|t| self.term(t, arguments));
                Ok(parts.collect::<Result<Vec<_>, _>>()?.concat())
            }
            [Word(function), Group(inner)] => self.call(function, &items(inner), arguments),
            [keyword, rest @ ..] if keyword.is("let") => {
                self.term(split(rest, "in").ok_or_else(unknown)?.1, arguments)
            }
            [keyword, rest @ ..] if keyword.is("if") => {
                let (condition, rest) = split(rest, "then").ok_or_else(unknown)?;
                let (yes, no) = split(rest, "else").ok_or_else(unknown)?;
                self.term(if self.holds(condition)? { yes } else { no }, arguments)
            }
            _ => Err(unknown()),
        }
    }

    /// The schedule depends on no condition but the mode.
    fn holds(&self, condition: &[Token]) -> Result<bool, String> {
        match condition {
            [Word(flag)] if flag.ends_with("mutual") => Ok(self.mutual),
            [_, equals, mode] if equals.is("=") && mode.is("mutual") => Ok(self.mutual),
            _ => Err(format!("unknown condition {condition:?}")),
        }
    }

    fn name(&self, name: &str, arguments: &Arguments) -> Value {
        if let Some(value) = arguments.get(name) {
            return value.clone();
        }
        if let Some(label) = name.strip_prefix("label_") {
            self.labels_used.borrow_mut().insert(label.into());
            return Ok(label.replace('_', " ").into());
        }
        match name {
            "zero" => Ok(ZERO.into()),
            "empty" | "no_message" => Ok(Vec::new()),
            "hash_of_empty" => Ok(sha256(&[b""]).into()),
            _ => self.value(binding(self.process, name).ok_or(format!("{name} is unbound"))?),
        }
    }

    fn call(&self, function: &str, terms: &[&[Token]], arguments: &Arguments) -> Value {
        let at = |index: usize| self.term(terms[index], arguments);
        let given = |name: &str| self.given.get(name).cloned().ok_or(format!("no {name}"));
        let shared_secret = |of: &str| given(&format!("ss_{}", of.rsplit('_').next().unwrap()));
        match (function, terms) {
            _ if function.starts_with("msg_") => given(function),
            ("kem_ss" | "kem_decap", [[Word(key)], _]) => shared_secret(key),
            _ if function.starts_with("ss_of_") || function.starts_with("decapsulate_") => {
                shared_secret(function)
            }
            ("hkdf_extract" | "Extract", [_, _]) => Ok(hkdf::extract(&at(0)?, &[&at(1)?]).0.into()),
            ("expand_label" | "Expand", [_, _, _]) => {
                let secret = at(0)?.try_into().map_err(|_| "not a secret")?;
                Ok(expand(secret, &at(1)?, &at(2)?).into())
            }
            ("hash", [_]) | ("H", [_, _]) => Ok(sha256(&[&at(terms.len() - 1)?]).into()),
            ("mac", [_, _]) => Ok(hkdf::hmac(&at(0)?, &[&at(1)?]).0.into()),
            // `verify` stands for the MAC that it would accept.
            ("HMAC", [_, _]) | ("verify", [_, _, _]) => {
                Ok(hkdf::hmac(&at(1)?, &[&at(0)?]).0.into())
            }
            ("if_fun", [condition, _, _]) => at(if self.holds(condition)? { 1 } else { 2 }),
            // A change of type, and the places where a control plants its flaw.
            ("hashed" | "unless" | "hashed_hello", _) => at(terms.len() - 1),
            _ => {
                let (parameters, body) = declaration(self.model, "letfun", function)
                    .ok_or(format!("unknown function {function}"))?;
                let mut inner = Arguments::new();
                for (index, parameter) in items(parameters).into_iter().enumerate() {
                    if let [Word(name), ..] = parameter {
                        inner.insert(name, at(index));
                    }
                }
                self.term(body, &inner)
            }
        }
    }
}
