//! Calls. A callee gets the value of each `&mut` argument, and gives back what is then written there.

use super::Result;
use super::expressions::exposed;
use super::flow::Step;
use super::ir::{Definition, Name, Pattern, Term, bundle};
use super::library::{Passing, Signature};
use super::names::Target;
use super::places::{Place, Projection};
use super::scope::Scope;
use super::types::generic_arguments;
use syn::spanned::Spanned;
use syn::{Expr, GenericArgument};

/// An argument, and whether it is a method's receiver, which Rust borrows unasked.
type Argument<'e> = (&'e Expr, bool);

impl Scope<'_> {
    pub fn call(&mut self, call: &syn::ExprCall) -> Result<Term> {
        let Expr::Path(syn::ExprPath {
            path, qself: None, ..
        }) = &*call.func
        else {
            return self
                .file
                .refuse(call, "a call of anything but a named function");
        };
        let first = &path.segments[0].ident;
        if self.access(&first.to_string()).is_some() && path.segments.len() == 1 {
            return self.file.refuse(call, "a call of a variable");
        }
        let target = if self.fexp.as_ref() == Some(first) && path.segments.len() == 2 {
            Target::Library(Name::new("FExp", &path.segments[1].ident.to_string()))
        } else if let Some((constructor, _)) = self.constructor(path)? {
            return Ok(Term::Make(constructor, self.operands(&call.args)?));
        } else {
            self.file.resolve(path)?
        };
        let signature = match target {
            Target::Library(name)
                if name == Name::new("skye_primitives", "Secret") && call.args.len() == 1 =>
            {
                return Ok(exposed(self.expr(&call.args[0])?));
            }
            Target::Library(name) => self.program.library.functions.get(&name),
            Target::Own(name, _) => self.program.signatures.get(&name),
        };
        let Some(signature) = signature.cloned() else {
            return self.file.refuse(path, "a function that is not known");
        };
        let arguments = call.args.iter().map(|argument| (argument, false));
        self.apply(
            call,
            &signature,
            &generic_arguments(path),
            arguments.collect(),
        )
    }

    pub fn method(&mut self, call: &syn::ExprMethodCall) -> Result<Term> {
        let (name, receiver) = match &*call.receiver {
            Expr::MethodCall(inner) if inner.method == "iter" => {
                (format!("iter_{}", call.method), &inner.receiver)
            }
            _ => (call.method.to_string(), &call.receiver),
        };
        if let Some(signature) = self.program.library.methods.get(&name).cloned() {
            let generics: Vec<_> = call.turbofish.iter().flat_map(|list| &list.args).collect();
            let others = call.args.iter().map(|argument| (argument, false));
            let arguments = [(&**receiver, true)].into_iter().chain(others);
            return self.apply(call, &signature, &generics, arguments.collect());
        }
        let is_of_trait = self.program.items.iter().any(|item| {
            matches!(&item.definition, Definition::Trait(methods) if methods.iter().any(|method| method.0 == name))
        });
        if !is_of_trait {
            return self
                .file
                .refuse(&call.method, format!("the method `{name}`"));
        }
        let mut arguments =
            self.in_order([&**receiver].into_iter().chain(&call.args), Self::read)?;
        Ok(Term::Field(arguments.remove(0).into(), name, arguments))
    }

    fn apply(
        &mut self,
        at: &impl Spanned,
        callee: &Signature,
        generics: &[&GenericArgument],
        arguments: Vec<Argument>,
    ) -> Result<Term> {
        let mut terms = Vec::new();
        for generic in generics {
            let is_fexp = matches!((generic, &self.fexp), (GenericArgument::Type(syn::Type::Path(ty)), Some(name)) if ty.path.is_ident(name));
            if !is_fexp {
                terms.push(self.constant(generic)?);
            }
        }
        if terms.len() != callee.constants || arguments.len() != callee.parameters.len() {
            return self.file.refuse(
                at,
                "a call that does not spell out its const generics and arguments",
            );
        }
        let arguments = || {
            arguments
                .iter()
                .copied()
                .zip(callee.parameters.iter().copied())
        };
        let steps = self.steps.len();
        let mut values = self.in_order(
            arguments(),
            |scope, ((argument, _), passing)| match passing {
                Passing::Value => scope.expr(argument),
                Passing::Shared => scope.read(argument),
                Passing::Mutable | Passing::MutableSlice => Ok(Term::UNIT),
            },
        )?;
        if callee.same {
            return Ok(values.remove(0));
        }
        // The callee sees a lent place as it is once all the arguments are there.
        let (mut lent, has_effects) = (Vec::new(), self.steps.len() > steps);
        for (value, (argument, passing)) in values.iter_mut().zip(arguments()) {
            if passing.is_mutable() {
                let (place, is_borrowed_here) = self.lent(argument)?;
                // Rust checks an index when it comes to that argument.
                if has_effects && place.is_indexed() {
                    return self
                        .file
                        .refuse(at, "an index in a `&mut`, beside arguments with effects");
                }
                *value = self.current(&place);
                let is_range = matches!(place.path.last(), Some(Projection::Range(..)));
                lent.push((
                    place,
                    passing == Passing::MutableSlice && is_borrowed_here && !is_range,
                ));
            }
        }
        terms.extend(values);
        let call = Term::Call(callee.name.clone(), terms);
        if lent.is_empty() {
            return Ok(if callee.panics { self.run(call) } else { call });
        }
        Ok(self.write_back(callee, call, lent))
    }

    /// The place behind a `&mut` argument, and whether the borrow starts at this call.
    fn lent(&mut self, (argument, is_receiver): Argument) -> Result<(Place, bool)> {
        match argument {
            Expr::Reference(to) if to.mutability.is_some() => Ok((self.place(&to.expr)?, true)),
            _ if is_receiver || self.borrowed(argument).is_some() => {
                Ok((self.place(argument)?, false))
            }
            _ => self.file.refuse(
                argument,
                "a `&mut` that is neither a parameter nor taken here",
            ),
        }
    }

    /// Each place comes with whether it may be an array that was lent as a slice.
    fn write_back(&mut self, callee: &Signature, call: Term, lent: Vec<(Place, bool)>) -> Term {
        let (result, value) = self.temporary();
        let mut patterns = Vec::from_iter(callee.has_result.then_some(result));
        let mut pending = Vec::new();
        for (place, may_be_array) in lent {
            if place.path.is_empty() && !may_be_array && pending.is_empty() {
                patterns.push(Pattern::Variable(place.variable.clone()));
                self.assigned.push(place.variable);
            } else {
                let (pattern, new) = self.temporary();
                patterns.push(pattern);
                pending.push((place, may_be_array, new));
            }
        }
        let step = if callee.panics { Step::Then } else { Step::Let };
        self.steps
            .push(step(bundle(patterns, Pattern::Tuple), call));
        for (place, may_be_array, mut new) in pending {
            if may_be_array {
                let old = self.current(&place);
                new = self.run(Term::builtin("refill", vec![old, new]));
            }
            self.write(&place, new);
        }
        if callee.has_result { value } else { Term::UNIT }
    }
}
