//! Runs a function on unknown arguments.
//!
//! A run follows a list of choices, one for each question that the arguments leave open. When the
//! list ends it stops with its question, and `Program::explore` starts a run for each answer.

use super::data::{Data, Scope, Value, identifier, opaque, sort};
use super::manifest::Entry;
use super::tree::{Tree, apply};
use crate::shipped::ir::{Constructor, Definition, Fields, Item, Name, Pattern, Term, Ty};
use std::collections::{BTreeMap, BTreeSet};

pub struct Program<'a> {
    items: BTreeMap<&'a Name, &'a Definition>,
    given: BTreeSet<&'a Name>,
}

/// A function in ProVerif.
#[derive(PartialEq)]
pub struct Printed {
    /// Its name and parameters.
    pub head: String,
    pub body: Tree,
}

impl<'a> Program<'a> {
    pub fn new(items: &'a [Item], given: impl Iterator<Item = &'a Name>) -> Self {
        let items = items.iter().map(|item| (&item.name, &item.definition));
        let (items, given) = (items.collect(), given.collect());
        Self { items, given }
    }

    pub fn has_function(&self, name: &Name) -> bool {
        matches!(self.items.get(name), Some(Definition::Function { .. }))
    }

    pub fn print(&self, entry: &'a Entry, data: &mut Data) -> Result<Printed, String> {
        let (name, generics) = (&entry.name, &entry.generics);
        let Definition::Function { parameters, .. } = self.items[name] else {
            return Err("it is no function".into());
        };
        let open = parameters
            .get(generics.len()..)
            .ok_or("too many generics")?;
        let start = |run: &mut Run<'a, '_>| {
            run.states = &entry.states;
            let fixed = generics.iter().map(|n| Value::Number(*n));
            let open = open.iter().map(|(name, of)| run.variable(name, of));
            let arguments = fixed.chain(open).collect();
            let result = run.call(name, arguments)?;
            run.term(&result)
        };
        let body = self.explore(&start, &[], data)?;
        if body == Tree::Fails {
            return Err("it always fails".into());
        }
        let typed = |(name, of): &(String, Ty)| format!("{}: {}", local(name, 1), sort(of));
        let mut parameters = vec!["v: variant".to_owned()];
        parameters.extend(open.iter().map(typed));
        let state = entry.states.first().map(|state| format!("_{state}"));
        let head = identifier(name, generics) + &state.unwrap_or_default();
        let head = apply(&head, &parameters);
        Ok(Printed { head, body })
    }

    /// What follows the last of `choices`.
    fn explore(
        &self,
        start: &impl Fn(&mut Run<'a, '_>) -> Step<String>,
        choices: &[usize],
        data: &mut Data,
    ) -> Result<Tree, String> {
        let mut run = Run {
            program: self,
            data,
            states: &[],
            choices,
            lets: Vec::new(),
            names: BTreeMap::new(),
            aliases: BTreeMap::new(),
            answers: BTreeMap::new(),
        };
        let (outcome, lets) = (start(&mut run), run.lets);
        let tree = match outcome {
            Ok(term) => Tree::Gives(term),
            Err(Stop::Fails) => Tree::Fails,
            Err(Stop::Refused(why)) => return Err(why),
            Err(Stop::Asks(tests)) => {
                let cases = tests.into_iter().enumerate().map(|(at, test)| {
                    let choices = [choices, &[at]].concat();
                    Ok((test, self.explore(start, &choices, data)?))
                });
                Tree::cases(cases.collect::<Result<_, String>>()?)?
            }
        };
        Ok(lets.into_iter().rfold(tree, Tree::with_let))
    }
}

/// The prime keeps a variable apart from ProVerif's keywords and from the models' names.
fn local(stem: &str, count: usize) -> String {
    match count {
        1 => format!("{stem}'"),
        _ => format!("{stem}'{count}"),
    }
}

/// Why a run gives no value.
pub enum Stop {
    /// The tests for each answer to an open question.
    Asks(Vec<String>),
    Fails,
    Refused(String),
}

impl From<String> for Stop {
    fn from(why: String) -> Self {
        Self::Refused(why)
    }
}

pub type Step<T> = Result<T, Stop>;

pub fn refuse<T>(what: impl std::fmt::Display) -> Step<T> {
    Err(Stop::Refused(format!("ProVerif's printer lacks {what}")))
}

pub struct Run<'a, 'r> {
    program: &'r Program<'a>,
    data: &'r mut Data,
    /// The only variants to consider of the enum that has them.
    states: &'a [String],
    /// Those still to follow.
    choices: &'r [usize],
    /// The terms named since the last choice.
    lets: Vec<(String, String)>,
    /// How many variables have each stem.
    names: BTreeMap<String, usize>,
    /// The variable for each term that has one.
    aliases: BTreeMap<String, String>,
    /// What this run has found terms to be.
    answers: BTreeMap<String, Value<'a>>,
}

impl<'a> Run<'a, '_> {
    fn fresh(&mut self, stem: &str) -> String {
        let count = self.names.entry(stem.into()).or_default();
        *count += 1;
        local(stem, *count)
    }

    fn variable(&mut self, stem: &str, of: &Ty) -> Value<'a> {
        Value::Unknown(self.fresh(stem), of.clone())
    }

    /// Gives a term the name that the source has for it. The front end's own names have a prime.
    fn named(&mut self, stem: &str, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Unknown(term, of) if term.contains('(') && !stem.contains('\'') => {
                if !self.aliases.contains_key(&term) {
                    let name = self.fresh(stem);
                    self.lets.push((name.clone(), term.clone()));
                    self.aliases.insert(term.clone(), name);
                }
                Value::Unknown(self.aliases[&term].clone(), of)
            }
            _ => value,
        }
    }

    /// What `subject` is: the value beside the test that it passes.
    fn ask(&mut self, subject: &str, mut cases: Vec<(String, Value<'a>)>) -> Step<Value<'a>> {
        if let Some(answer) = self.answers.get(subject) {
            return Ok(answer.clone());
        }
        let Some((choice, later)) = self.choices.split_first() else {
            return Err(Stop::Asks(cases.into_iter().map(|case| case.0).collect()));
        };
        self.choices = later;
        self.lets.clear();
        let answer = cases.swap_remove(*choice).1;
        self.answers.insert(subject.into(), answer.clone());
        Ok(answer)
    }

    pub fn test(&mut self, yes: &str, no: &str) -> Step<Value<'a>> {
        let case = |test, answer| (format!("if {test} then"), Value::Bool(answer));
        self.ask(yes, vec![case(yes, true), case(no, false)])
    }

    /// The variant without fields that a value is, if this run knows.
    pub fn known_variant(&self, value: &Value<'a>) -> Option<Constructor> {
        match value {
            Value::Unknown(term, _) => self.known_variant(self.answers.get(term)?),
            Value::Make(it @ Constructor::Variant(..), parts) if parts.is_empty() => {
                Some(it.clone())
            }
            _ => None,
        }
    }

    /// A value with its outermost constructor, if its type has any.
    pub fn open(&mut self, value: Value<'a>) -> Step<Value<'a>> {
        let Value::Unknown(term, of) = &value else {
            return Ok(value);
        };
        if let Some(answer) = self.answers.get(term) {
            return Ok(answer.clone());
        }
        let mut cases = Vec::new();
        // Parts are named after the variable or the function that gave the whole.
        let stem = match term.split_once('(') {
            Some((function, _)) => function.split_once('_').map_or(function, |name| name.1),
            None => term.split_once('\'').map_or("part", |name| name.0),
        };
        match of {
            Ty::Bool => return self.test(&format!("{term} = true"), &format!("{term} = false")),
            Ty::Tuple(parts) => {
                let name = |(at, of)| (self.fresh(&format!("{stem}_{at}")), of);
                let names: Vec<_> = parts.iter().enumerate().map(name).collect();
                let typed = names.iter().map(|(it, of)| format!("{it}: {}", sort(of)));
                let typed = typed.collect::<Vec<_>>().join(", ");
                let parts = names.into_iter();
                let parts = parts.map(|(name, of)| Value::Unknown(name, of.clone()));
                let test = format!("let ({typed}) = {term} in");
                cases.push((test, Value::Tuple(parts.collect())));
            }
            _ => {
                let is_wanted = |(it, _): &(Constructor, Fields)| matches!(it, Constructor::Variant(_, name) if self.states.contains(name));
                let mut constructors = self.constructors(of);
                if constructors.iter().any(is_wanted) {
                    constructors.retain(is_wanted);
                }
                for (constructor, fields) in constructors {
                    cases.push(self.case(term, stem, constructor, &fields)?);
                }
            }
        }
        match cases.is_empty() {
            true => Ok(value),
            false => self.ask(term, cases),
        }
    }

    /// The test that `term` has this constructor, and its value if so.
    fn case(
        &mut self,
        term: &str,
        stem: &str,
        constructor: Constructor,
        fields: &Fields,
    ) -> Step<(String, Value<'a>)> {
        let name = self.data.constructor(&constructor, fields)?;
        let parts = fields.iter().map(|(field, of)| {
            self.variable(&format!("{stem}_{}", field.trim_start_matches('_')), of)
        });
        let parts: Vec<_> = parts.collect();
        let test = match self.terms(&parts)?.as_slice() {
            [] => format!("if {term} = {name} then"),
            names => format!("let {} = {term} in", apply(&name, names)),
        };
        Ok((test, Value::Make(constructor, parts)))
    }

    fn constructors(&self, of: &Ty) -> Vec<(Constructor, Fields)> {
        match of {
            Ty::Option(inner) => vec![
                (Constructor::None, Vec::new()),
                (Constructor::Some, vec![("_0".into(), (**inner).clone())]),
            ],
            Ty::Named(name) => match self.program.items.get(name) {
                Some(Definition::Alias(of)) => self.constructors(of),
                Some(Definition::Struct(fields)) => {
                    let names = fields.iter().map(|(name, _)| name.clone()).collect();
                    vec![(Constructor::Struct(name.clone(), names), fields.clone())]
                }
                Some(Definition::Enum(variants, _)) => {
                    let variant = |(variant, fields): &(String, Fields)| {
                        let constructor = Constructor::Variant(name.clone(), variant.clone());
                        (constructor, fields.clone())
                    };
                    variants.iter().map(variant).collect()
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// A constructor as it is declared, with its fields.
    fn declared(&self, constructor: &Constructor) -> Option<(Constructor, Fields)> {
        let of = match constructor {
            Constructor::Struct(name, _) => {
                return self.constructors(&Ty::Named(name.clone())).pop();
            }
            Constructor::Variant(name, _) => Ty::Named(name.clone()),
            _ => Ty::Option(opaque().into()),
        };
        let mut all = self.constructors(&of).into_iter();
        all.find(|(other, _)| other == constructor)
    }

    /// The term for a value. `Ok(x)` is `x`, and a value with an `Err` in it is a failure.
    pub fn term(&mut self, value: &Value<'a>) -> Step<String> {
        Ok(match value {
            Value::Unknown(term, _) => term.clone(),
            Value::Bool(value) => value.to_string(),
            Value::Number(value) => value.to_string(),
            Value::Bytes(bytes) => self.data.constant(bytes)?,
            Value::Parts(parts) if parts.is_empty() => self.data.constant(&[])?,
            Value::Parts(parts) if parts.len() == 1 => self.term(&parts[0])?,
            Value::Parts(parts) | Value::Tuple(parts) => {
                format!("({})", self.terms(parts)?.join(", "))
            }
            Value::Make(Constructor::Ok, parts) => self.term(&parts[0])?,
            Value::Make(Constructor::Err, _) => return Err(Stop::Fails),
            Value::Make(constructor, parts) => {
                let (_, fields) = self.declared(constructor).ok_or("a loop".to_owned())?;
                let name = self.data.constructor(constructor, &fields)?;
                apply(&name, &self.terms(parts)?)
            }
            Value::Length => return refuse("a term for a length"),
            Value::Closure(..) => return refuse("a term for a closure"),
        })
    }

    fn terms(&mut self, values: &[Value<'a>]) -> Step<Vec<String>> {
        values.iter().map(|value| self.term(value)).collect()
    }

    pub fn call(&mut self, name: &Name, arguments: Vec<Value<'a>>) -> Step<Value<'a>> {
        match self.program.items.get(name) {
            Some(Definition::Function { result, .. }) if self.program.given.contains(name) => {
                self.call_given(name, &arguments, result)
            }
            Some(Definition::Function {
                parameters, body, ..
            }) => {
                let pairs = parameters.iter().zip(arguments);
                let pairs = pairs.map(|((name, _), value)| (&**name, self.named(name, value)));
                let scope = pairs.collect();
                self.evaluate(body, &scope)
            }
            _ => self.call_library(name, arguments),
        }
    }

    /// A call of what the model defines by hand. That fails where Rust gives `None` or `Err`.
    pub fn call_given(&mut self, name: &Name, all: &[Value<'a>], result: &Ty) -> Step<Value<'a>> {
        let generics = all.iter().map_while(|value| match value {
            Value::Number(n) => Some(*n),
            _ => None,
        });
        let generics: Vec<_> = generics.collect();
        let arguments = self.terms(&all[generics.len()..])?;
        let call = apply(&identifier(name, &generics), &arguments);
        let (success, failure, of) = match result {
            Ty::Bool => return self.test(&call, &format!("not({call})")),
            Ty::Option(of) => (Constructor::Some, Constructor::None, of),
            Ty::Result(of, _) => (Constructor::Ok, Constructor::Err, of),
            _ => return Ok(Value::Unknown(call, result.clone())),
        };
        let stem = name.item.trim_start_matches("parse_");
        let value = self.variable(stem.trim_start_matches("find_"), of);
        let test = format!("let {} = {call} in", self.term(&value)?);
        let error = (failure == Constructor::Err).then(|| Value::Tuple(Vec::new()));
        let success = (test, Value::Make(success, vec![value]));
        let failure = Value::Make(failure, error.into_iter().collect());
        self.ask(&call, vec![success, (String::new(), failure)])
    }

    pub fn apply_closure(&mut self, closure: &Value<'a>, to: Value<'a>) -> Step<Value<'a>> {
        match closure {
            Value::Closure([pattern], body, scope) => self.select(to, [(pattern, *body)], scope),
            _ => refuse("this kind of function as an argument"),
        }
    }

    fn evaluate_all(&mut self, terms: &'a [Term], scope: &Scope<'a>) -> Step<Vec<Value<'a>>> {
        terms.iter().map(|it| self.evaluate(it, scope)).collect()
    }

    /// A run that panics is a failure, so runs and values are one here.
    pub fn evaluate(&mut self, term: &'a Term, scope: &Scope<'a>) -> Step<Value<'a>> {
        match term {
            Term::Bool(value) => Ok(Value::Bool(*value)),
            Term::Number(value) => Ok(Value::Number(*value)),
            Term::Text(bytes) => Ok(Value::Bytes(bytes.clone())),
            Term::Variable(name) => match scope.iter().rfind(|(other, _)| other == name) {
                Some((_, value)) => Ok(value.clone()),
                None => refuse(format!("a value for `{name}`")),
            },
            // The new error is left unknown, so a test of it is refused.
            Term::Call(name, arguments) if name.to_string() == "Fallible.map_err" => {
                Ok(match self.evaluate(&arguments[0], scope)? {
                    Value::Make(Constructor::Err, _) => {
                        Value::Make(Constructor::Err, vec![Value::Tuple(Vec::new())])
                    }
                    other => other,
                })
            }
            Term::Call(name, arguments) => {
                let arguments = self.evaluate_all(arguments, scope)?;
                self.call(name, arguments)
            }
            Term::Make(constructor, parts) => {
                let parts = self.evaluate_all(parts, scope)?;
                let (constructor, parts) = self.in_order(constructor, parts)?;
                Ok(Value::Make(constructor, parts))
            }
            Term::Tuple(parts) => Ok(Value::Tuple(self.evaluate_all(parts, scope)?)),
            Term::List(items) | Term::Array(items) => {
                super::library::sequence(self.evaluate_all(items, scope)?)
            }
            Term::Repeat(item, length) => {
                match (self.evaluate(item, scope)?, self.evaluate(length, scope)?) {
                    (item @ Value::Number(_), Value::Number(length)) => {
                        super::library::sequence((0..length).map(|_| item.clone()).collect())
                    }
                    _ => refuse("an array of unknown bytes or length"),
                }
            }
            Term::Field(whole, field, arguments) => {
                let whole = self.evaluate(whole, scope)?;
                let arguments = self.evaluate_all(arguments, scope)?;
                self.member(whole, field, arguments)
            }
            Term::With(whole, field, value) => {
                let (whole, value) = (self.evaluate(whole, scope)?, self.evaluate(value, scope)?);
                let (constructor, mut parts, at) = self.find_field(whole, field)?;
                parts[at] = self.named(field, value);
                Ok(Value::Make(constructor, parts))
            }
            Term::Binary(op, left, right) => self.binary(*op, left, right, scope),
            Term::Typed(value, _) | Term::Returns(value) => self.evaluate(value, scope),
            Term::Function(parameters, body) => Ok(Value::Closure(parameters, body, scope.clone())),
            Term::Let(pattern, value, rest) | Term::Then(pattern, value, rest) => {
                let value = self.evaluate(value, scope)?;
                self.select(value, [(pattern, &**rest)], scope)
            }
            Term::Match(on, arms) => {
                let value = self.evaluate(on, scope)?;
                self.select(value, arms.iter().map(|(test, arm)| (test, arm)), scope)
            }
        }
    }

    /// Sorts a struct's fields as its declaration does.
    fn in_order<T: Clone>(&self, of: &Constructor, parts: Vec<T>) -> Step<(Constructor, Vec<T>)> {
        let (Constructor::Struct(_, written), Some((declared, fields))) = (of, self.declared(of))
        else {
            return Ok((of.clone(), parts));
        };
        let part = |(field, _): &(String, Ty)| match written.iter().position(|it| it == field) {
            Some(at) => Ok(parts[at].clone()),
            None => refuse(format!("a struct without its field `{field}`")),
        };
        Ok((declared, fields.iter().map(part).collect::<Step<_>>()?))
    }

    fn find_field(
        &mut self,
        whole: Value<'a>,
        field: &str,
    ) -> Step<(Constructor, Vec<Value<'a>>, usize)> {
        if let Value::Make(Constructor::Struct(name, fields), parts) = self.open(whole)? {
            let at = fields.iter().position(|other| other == field);
            let at = at.ok_or(format!("{name} has no field `{field}`"))?;
            return Ok((Constructor::Struct(name, fields), parts, at));
        }
        refuse(format!("the field `{field}` of what is not a struct"))
    }

    /// A field, or a trait's method, which the model gives.
    fn member(&mut self, whole: Value<'a>, name: &str, rest: Vec<Value<'a>>) -> Step<Value<'a>> {
        if let Value::Unknown(_, Ty::Named(of)) = &whole {
            let methods = match self.program.items.get(of) {
                Some(Definition::Trait(methods)) => methods.as_slice(),
                _ => &[],
            };
            if let Some((_, _, result)) = methods.iter().find(|method| method.0 == name) {
                let method = Name::new(&of.space, name);
                return self.call_given(&method, &[vec![whole], rest].concat(), result);
            }
        }
        let (_, mut parts, at) = self.find_field(whole, name)?;
        Ok(parts.swap_remove(at))
    }

    /// Takes the first arm that matches.
    fn select(
        &mut self,
        value: Value<'a>,
        arms: impl IntoIterator<Item = (&'a Pattern, &'a Term)>,
        scope: &Scope<'a>,
    ) -> Step<Value<'a>> {
        for (pattern, arm) in arms {
            let mut scope = scope.clone();
            if self.matches(pattern, value.clone(), &mut scope)? {
                return self.evaluate(arm, &scope);
            }
        }
        refuse("an arm for some value")
    }

    fn matches(&mut self, to: &'a Pattern, value: Value<'a>, scope: &mut Scope<'a>) -> Step<bool> {
        let (patterns, parts) = match to {
            Pattern::Any => return Ok(true),
            Pattern::Variable(name) => {
                scope.push((name, self.named(name, value)));
                return Ok(true);
            }
            Pattern::Bool(wanted) => return Ok(self.truth(value)? == *wanted),
            Pattern::Tuple(patterns) => match self.open(value)? {
                Value::Tuple(parts) => (patterns.iter().collect(), parts),
                _ => return refuse("the parts of this tuple"),
            },
            Pattern::Make(wanted, patterns) => {
                let (wanted, patterns) = self.in_order(wanted, patterns.iter().collect())?;
                match self.open(value)? {
                    Value::Make(found, parts) if found == wanted => (patterns, parts),
                    Value::Make(..) => return Ok(false),
                    _ => return refuse(format!("a test for `{wanted:?}`")),
                }
            }
        };
        for (pattern, part) in patterns.into_iter().zip(parts) {
            if !self.matches(pattern, part, scope)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn truth(&mut self, value: Value<'a>) -> Step<bool> {
        match self.open(value)? {
            Value::Bool(value) => Ok(value),
            _ => refuse("this condition"),
        }
    }
}
