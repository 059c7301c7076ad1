//! Control flow: from steps that may assign, return and panic to one term.
//!
//! An assignment is a new binding of the same name. A branch that never returns gives its value together
//! with the variables that it assigns. If one can return, what follows it moves into each other arm.

use super::ir::{Constructor, Pattern, Term, bundle};

#[derive(Clone)]
pub enum Step {
    Let(Pattern, Term),
    /// Binds the value of a run.
    Then(Pattern, Term),
    /// `?` and `let … else`: goes on if the value fits `pass`, and otherwise takes an arm that returns.
    Guard {
        on: Term,
        pass: Pattern,
        fail: (Pattern, Body),
    },
    Branch {
        on: Term,
        arms: Vec<(Pattern, Body)>,
        result: Pattern,
        assigned: Vec<String>,
    },
    Loop {
        over: Term,
        item: Pattern,
        body: Body,
        assigned: Vec<String>,
    },
}

#[derive(Clone)]
pub enum End {
    Value(Term),
    Return(Term),
}

#[derive(Clone)]
pub struct Body {
    pub steps: Vec<Step>,
    pub end: End,
}

impl Step {
    /// Where this step binds `name`.
    pub fn binder(&mut self, name: &str) -> Option<&mut Pattern> {
        fn find<'p>(pattern: &'p mut Pattern, name: &str) -> Option<&'p mut Pattern> {
            match pattern {
                Pattern::Variable(bound) if bound == name => Some(pattern),
                Pattern::Tuple(parts) | Pattern::Make(_, parts) => {
                    parts.iter_mut().find_map(|part| find(part, name))
                }
                _ => None,
            }
        }
        match self {
            Self::Let(pattern, _)
            | Self::Then(pattern, _)
            | Self::Guard { pass: pattern, .. }
            | Self::Branch {
                result: pattern, ..
            } => find(pattern, name),
            Self::Loop { .. } => None,
        }
    }

    fn inner(&self) -> Vec<&Body> {
        match self {
            Self::Let(..) | Self::Then(..) => Vec::new(),
            Self::Guard {
                fail: (_, body), ..
            }
            | Self::Loop { body, .. } => vec![body],
            Self::Branch { arms, .. } => arms.iter().map(|(_, body)| body).collect(),
        }
    }

    /// A loop counts as a run, so that the library needs only one kind.
    fn panics(&self) -> bool {
        matches!(self, Self::Then(..) | Self::Loop { .. })
            || self.inner().into_iter().any(Body::panics)
    }

    fn returns(&self) -> bool {
        self.inner().into_iter().any(Body::returns)
    }
}

impl Body {
    pub fn panics(&self) -> bool {
        self.steps.iter().any(Step::panics)
    }

    pub fn returns(&self) -> bool {
        matches!(self.end, End::Return(_)) || self.steps.iter().any(Step::returns)
    }
}

/// What a function gives when it ends.
pub struct Leaving {
    pub has_result: bool,
    /// Its `&mut` parameters.
    pub borrowed: Vec<String>,
}

/// Makes the term that follows a value.
type Next<'a> = &'a dyn Fn(Term) -> Term;

impl Leaving {
    pub fn fold(&self, body: Body) -> Term {
        let panics = body.panics();
        let results = |value| {
            let value = self.has_result.then_some(value).into_iter();
            bundle(
                value.chain(variables(&self.borrowed)).collect(),
                Term::Tuple,
            )
        };
        let finish = |results| give(results, panics);
        Folder {
            results: &results,
            finish: &finish,
        }
        .fold(body, &|value| finish(results(value)))
    }
}

#[derive(Clone, Copy)]
struct Folder<'a> {
    /// The function's results, for its own value.
    results: Next<'a>,
    /// Leaves the function with those results.
    finish: Next<'a>,
}

impl Folder<'_> {
    fn fold(self, Body { mut steps, end }: Body, next: Next) -> Term {
        let is_result = |result: &Pattern| matches!((result, &end), (Pattern::Variable(a), End::Value(Term::Variable(b))) if a == b && super::scope::is_temporary(&Term::Variable(b.clone())));
        let last =
            steps.pop_if(|step| matches!(step, Step::Branch { result, .. } if is_result(result)));
        let last = match (last, end) {
            (Some(Step::Branch { on, arms, .. }), _) => self.arms(on, arms, next),
            (_, End::Value(value)) => next(value),
            (_, End::Return(value)) => (self.finish)((self.results)(value)),
        };
        steps
            .into_iter()
            .rfold(last, |rest, step| self.step(step, rest))
    }

    fn arms(self, on: Term, arms: Vec<(Pattern, Body)>, next: Next) -> Term {
        let arms = arms
            .into_iter()
            .map(|(pattern, body)| (pattern, self.fold(body, next)));
        Term::Match(on.into(), arms.collect())
    }

    fn step(self, step: Step, rest: Term) -> Term {
        let (panics, returns) = (step.panics(), step.returns());
        match step {
            Step::Let(pattern, value) => bind(pattern, value, rest, false),
            Step::Then(pattern, run) => bind(pattern, run, rest, true),
            Step::Guard {
                on,
                pass,
                fail: (pattern, body),
            } => {
                let is_last = pattern == Pattern::Any;
                // The arm returns, so it has no value to go on with.
                let mut arms = vec![(pattern, self.fold(body, &|value| value)), (pass, rest)];
                if is_last {
                    arms.reverse();
                }
                Term::Match(on.into(), arms)
            }
            Step::Branch {
                on, arms, result, ..
            } if returns => self.arms(on, arms, &|value| {
                bind(result.clone(), value, rest.clone(), false)
            }),
            Step::Branch {
                on,
                arms,
                result,
                assigned,
            } => {
                let result = Some(result).filter(|result| *result != Pattern::Any);
                let joined = self.arms(on, arms, &|value| {
                    let value = result.as_ref().map(|_| value).into_iter();
                    give(
                        bundle(value.chain(variables(&assigned)).collect(), Term::Tuple),
                        panics,
                    )
                });
                let pattern = result
                    .into_iter()
                    .chain(assigned.into_iter().map(Pattern::Variable));
                bind(
                    bundle(pattern.collect(), Pattern::Tuple),
                    joined,
                    rest,
                    panics,
                )
            }
            Step::Loop {
                over,
                item,
                body,
                assigned,
            } => {
                let state = bundle(variables(&assigned).collect(), Term::Tuple);
                let pattern = bundle(
                    assigned.into_iter().map(Pattern::Variable).collect(),
                    Pattern::Tuple,
                );
                let flow = |way, value| give(Term::Make(way, vec![value]), true);
                let inner = Folder {
                    finish: &|results| flow(Constructor::Exit, results),
                    ..self
                };
                let body = inner.fold(body, &|_| match returns {
                    true => flow(Constructor::Next, state.clone()),
                    false => give(state.clone(), true),
                });
                let arguments = vec![
                    over,
                    state,
                    Term::Function(vec![pattern.clone(), item], body.into()),
                ];
                if !returns {
                    return bind(pattern, Term::builtin("fold", arguments), rest, true);
                }
                let (name, value) = (
                    Pattern::Variable("flow'0".into()),
                    Term::Variable("flow'0".into()),
                );
                let arms = vec![
                    (
                        Pattern::Make(Constructor::Exit, vec![name.clone()]),
                        (self.finish)(value.clone()),
                    ),
                    (Pattern::Make(Constructor::Next, vec![pattern]), rest),
                ];
                bind(
                    name,
                    Term::builtin("loop", arguments),
                    Term::Match(value.into(), arms),
                    true,
                )
            }
        }
    }
}

fn variables(names: &[String]) -> impl Iterator<Item = Term> {
    names.iter().cloned().map(Term::Variable)
}

fn give(value: Term, as_run: bool) -> Term {
    if as_run {
        Term::Returns(value.into())
    } else {
        value
    }
}

/// `rest`, with `pattern` bound to a value or to a run's.
fn bind(pattern: Pattern, value: Term, rest: Term, is_run: bool) -> Term {
    let is_bound = |term: &Term| matches!((&pattern, term), (Pattern::Variable(a), Term::Variable(b)) if a == b);
    match rest {
        Term::Returns(result) if is_bound(&result) => give(value, !is_run),
        rest if is_run => Term::Then(pattern, value.into(), rest.into()),
        rest if is_bound(&rest) => value,
        rest if pattern == Pattern::Any => rest,
        rest => Term::Let(pattern, value.into(), rest.into()),
    }
}
