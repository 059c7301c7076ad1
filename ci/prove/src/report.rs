//! The final table, `report.json` and `junit.xml`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde::Serialize;

use crate::claims::Kind;
use crate::files;
use crate::project::{Project, WORK};
use crate::prove::{Outcome, Status};

const JSON: &str = "report.json";
const JUNIT: &str = "junit.xml";

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    tool: &'a str,
    status: &'a str,
    seconds: f64,
    kind: &'a str,
}

impl<'a> Row<'a> {
    fn of(outcome: &'a Outcome) -> Self {
        Self {
            id: &outcome.claim.id,
            tool: &outcome.claim.tool,
            status: outcome.status.name(),
            seconds: (outcome.time.as_secs_f64() * 100.0).round() / 100.0,
            kind: outcome.claim.kind.name(),
        }
    }
}

/// Removes the last run's reports, so that a run that breaks off leaves none.
pub fn withdraw(root: &Path) -> Result<()> {
    files::remove(&root.join(WORK).join(JSON))?;
    files::remove(&root.join(WORK).join(JUNIT))
}

/// Writes the reports and prints the table. Returns whether the run passes.
pub fn publish(
    project: &Project,
    outcomes: &[Outcome],
    only: Option<&str>,
    strict: bool,
) -> Result<bool> {
    let rows: Vec<_> = outcomes.iter().map(Row::of).collect();
    let json = serde_json::to_string_pretty(&rows)? + "\n";
    files::update(&project.work(JSON), json)?;
    files::update(&project.work(JUNIT), junit(outcomes, strict)?)?;

    print_reasons(outcomes);
    print_table(&rows);
    let count = |status| outcomes.iter().filter(|o| o.status == status).count();
    let counts = Status::ALL.map(|status| format!("{} {}", count(status), status.name()));
    println!("\n{}. Reports are in {WORK}/.", counts.join(", "));
    if let Some(only) = only {
        let (chosen, all) = (outcomes.len(), project.manifest.claims.len());
        println!("Partial run: ONLY={only} chose {chosen} of {all} claims.");
    }
    let lacking: BTreeSet<_> = outcomes.iter().flat_map(|o| &o.lacking).collect();
    if !lacking.is_empty() {
        println!("Claims that are not-rechecked or stale were not proved here. To check them:");
        lacking.iter().for_each(|advice| println!("  {advice}"));
    }
    if strict && count(Status::NotRechecked) > 0 {
        println!("STRICT=1: a claim that is not-rechecked fails the run.");
    }
    print_kinds("Checked here", outcomes, Status::Proved);
    print_headlines(project, outcomes);
    print_kinds("Not checked here", outcomes, Status::NotRechecked);
    Ok(outcomes.iter().all(|o| o.status.passes(strict)))
}

fn print_kinds(heading: &str, outcomes: &[Outcome], status: Status) {
    let counts = Kind::ALL.into_iter().filter_map(|kind| {
        let counted = |o: &&Outcome| o.status == status && o.claim.kind == kind;
        let count = outcomes.iter().filter(counted).count();
        let plural = if count == 1 { "" } else { "s" };
        (count > 0).then(|| format!("{count} {}{plural}", kind.name()))
    });
    let counts = Vec::from_iter(counts).join(", ");
    if !counts.is_empty() {
        println!("\n{heading}: {counts}.");
    }
}

/// A headline shows once, and only if all the claims that carry it were proved.
fn print_headlines(project: &Project, outcomes: &[Outcome]) {
    let proved = outcomes.iter().filter(|o| o.status == Status::Proved);
    let proved: BTreeSet<_> = proved.map(|outcome| &outcome.claim.id).collect();
    let claims = &project.manifest.claims;
    let mut seen = BTreeSet::new();
    for headline in claims.iter().flat_map(|claim| &claim.headline) {
        let mut carriers = claims
            .iter()
            .filter(|c| c.headline.as_ref() == Some(headline));
        if seen.insert(headline) && carriers.all(|claim| proved.contains(&claim.id)) {
            println!("  - {}", headline.trim().replace('\n', "\n    "));
        }
    }
}

/// Prints each reason once, under the claims that share it.
fn print_reasons(outcomes: &[Outcome]) {
    let bad: Vec<_> = outcomes
        .iter()
        .filter(|outcome| !outcome.status.passes(false))
        .collect();
    let mut seen = BTreeSet::new();
    for first in bad.iter().filter(|o| seen.insert(&o.reason)) {
        println!();
        for same in bad.iter().filter(|o| o.reason == first.reason) {
            println!("{}: {}", same.claim.id, same.status.name());
        }
        first.reason.lines().for_each(|line| println!("    {line}"));
    }
}

fn print_table(rows: &[Row]) {
    let width = rows.iter().map(|row| row.id.len()).fold(5, usize::max);
    println!(
        "\n{:width$}  {:11}  {:13}  seconds  kind",
        "claim", "tool", "status"
    );
    for row in rows {
        let (id, tool, status, seconds) = (row.id, row.tool, row.status, row.seconds);
        println!(
            "{id:width$}  {tool:11}  {status:13}  {seconds:7.1}  {}",
            row.kind
        );
    }
}

fn junit(outcomes: &[Outcome], strict: bool) -> Result<String> {
    let element = |outcome: &Outcome| match outcome.status {
        Status::Proved => None,
        status if status.passes(strict) => Some("skipped"),
        _ => Some("failure"),
    };
    let count = |name| outcomes.iter().filter(|o| element(o) == Some(name)).count();
    let case = |xml: &mut Writer<Vec<u8>>, outcome: &Outcome| {
        let row = Row::of(outcome);
        let case = xml
            .create_element("testcase")
            .with_attributes([("name", row.id), ("classname", row.tool)])
            .with_attribute(("time", &*row.seconds.to_string()));
        let Some(name) = element(outcome) else {
            return case.write_empty().map(drop);
        };
        case.write_inner_content(|xml| {
            xml.create_element(name)
                .with_attribute(("message", row.status))
                .write_text_content(BytesText::new(&outcome.reason))
                .map(drop)
        })
        .map(drop)
    };

    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuite")
        .with_attribute(("name", "claims"))
        .with_attribute(("tests", &*outcomes.len().to_string()))
        .with_attribute(("failures", &*count("failure").to_string()))
        .with_attribute(("skipped", &*count("skipped").to_string()))
        .write_inner_content(|xml| outcomes.iter().try_for_each(|outcome| case(xml, outcome)))?;
    Ok(String::from_utf8(xml.into_inner())?.replace(|c| !is_xml(c), "\u{fffd}"))
}

/// XML 1.0 cannot hold the other characters, not even escaped.
fn is_xml(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}
