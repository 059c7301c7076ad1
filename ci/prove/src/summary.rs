//! What a run prints at its end: why claims failed, a table, and a few plain lines.

use std::collections::{BTreeMap, BTreeSet};

use crate::claims::Kind;
use crate::outcome::{Outcome, Status};
use crate::project::{Project, WORK};

pub fn print(project: &Project, outcomes: &[Outcome], only: Option<&str>, strict: bool) {
    let with = |statuses: &[Status]| {
        Vec::from_iter(outcomes.iter().filter(|o| statuses.contains(&o.status)))
    };
    print_reasons(&with(&[Status::Stale, Status::Failed]));
    print_table(outcomes);
    let counts = Status::ALL.map(|status| format!("{} {}", with(&[status]).len(), status.name()));
    println!("\n{}. Reports are in {WORK}/.", counts.join(", "));
    let proved = with(&[Status::Proved]);
    let theorems = proved.iter().filter(|o| o.claim.kind == Kind::Theorem);
    let (theorems, passed) = (theorems.count(), proved.len());
    if theorems < passed {
        println!(
            "Theorems are {theorems} of the {passed} proved; the rest are other checks that passed."
        );
    }
    if let Some(only) = only {
        let (chosen, all) = (outcomes.len(), project.manifest.claims.len());
        println!("Partial run: ONLY={only} chose {chosen} of {all} claims.");
    }
    print_checked(project, &proved);
    print_unchecked(project, &with(&[Status::NotRechecked, Status::Stale]));
    if strict && !with(&[Status::NotRechecked]).is_empty() {
        println!("STRICT=1: a claim that is not-rechecked fails the run.");
    }
    let bad = with(&[Status::Stale, Status::Failed]);
    if !bad.is_empty() {
        println!("\nFailed or stale, for the reasons above: {}.", kinds(&bad));
    }
}

/// Prints each reason once, under the claims that share it.
fn print_reasons(bad: &[&Outcome]) {
    let mut seen = BTreeSet::new();
    for first in bad.iter().filter(|o| seen.insert(&o.reason)) {
        println!();
        for same in bad.iter().filter(|o| o.reason == first.reason) {
            println!("{}: {}", same.claim.id, same.status.name());
        }
        first.reason.lines().for_each(|line| println!("    {line}"));
    }
}

fn print_table(outcomes: &[Outcome]) {
    let ids = outcomes.iter().map(|outcome| outcome.claim.id.len());
    let width = ids.fold(5, usize::max);
    println!(
        "\n{:width$}  tool         status         seconds  kind",
        "claim"
    );
    for outcome in outcomes {
        let (id, tool) = (&outcome.claim.id, &outcome.claim.tool);
        let (status, kind) = (outcome.status.name(), outcome.claim.kind.name());
        let seconds = outcome.time.as_secs_f64();
        println!("{id:width$}  {tool:11}  {status:13}  {seconds:7.1}  {kind}");
    }
}

/// Such as `2 theorems, 1 control`.
fn kinds(outcomes: &[&Outcome]) -> String {
    let counts = Kind::ALL.into_iter().filter_map(|kind| {
        let count = outcomes.iter().filter(|o| o.claim.kind == kind).count();
        let plural = if count == 1 { "" } else { "s" };
        (count > 0).then(|| format!("{count} {}{plural}", kind.name()))
    });
    Vec::from_iter(counts).join(", ")
}

/// A headline shows once, and only if all the claims that carry it were proved.
fn print_checked(project: &Project, proved: &[&Outcome]) {
    if proved.is_empty() {
        return;
    }
    println!("\nChecked here: {}.", kinds(proved));
    let ids: BTreeSet<_> = proved.iter().map(|outcome| &outcome.claim.id).collect();
    let (claims, mut seen) = (&project.manifest.claims, BTreeSet::new());
    for headline in claims.iter().flat_map(|claim| &claim.headline) {
        let mut carriers = claims
            .iter()
            .filter(|c| c.headline.as_ref() == Some(headline));
        if seen.insert(headline) && carriers.all(|claim| ids.contains(&claim.id)) {
            println!("  - {}", headline.trim().replace('\n', "\n    "));
        }
    }
    let cached = proved.iter().filter(|outcome| outcome.cached).count();
    if cached > 0 {
        println!(
            "{cached} of these passed in an earlier run, on the same files with the same programs. \
            FRESH=1 checks them again."
        );
    }
    for note in BTreeSet::from_iter(proved.iter().flat_map(|outcome| &outcome.note)) {
        println!("{note}");
    }
}

fn print_unchecked(project: &Project, unchecked: &[&Outcome]) {
    if unchecked.is_empty() {
        return;
    }
    println!("\nNot checked here: {}.", kinds(unchecked));
    let mut by_advice = BTreeMap::<_, Vec<_>>::new();
    for outcome in unchecked {
        if let Some(advice) = &outcome.lacking {
            by_advice.entry(advice).or_default().push(outcome.claim);
        }
    }
    for (advice, claims) in by_advice {
        let subjects = claims.iter().map(|claim| {
            let checks = project.tools[&claim.tool].checks.as_deref();
            checks.unwrap_or(&claim.id)
        });
        let subjects = Vec::from_iter(BTreeSet::from_iter(subjects)).join("; ");
        println!("  - {subjects}: {advice}");
    }
}
