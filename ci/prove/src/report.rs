//! `report.json` and `junit.xml`.

use std::path::Path;

use anyhow::Result;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde::Serialize;

use crate::files;
use crate::outcome::{Outcome, Status};
use crate::project::{Project, WORK};

const JSON: &str = "report.json";
const JUNIT: &str = "junit.xml";

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    tool: &'a str,
    status: &'a str,
    seconds: f64,
    kind: &'a str,
    version: Option<&'a str>,
    cached: bool,
}

impl<'a> Row<'a> {
    fn of(outcome: &'a Outcome) -> Self {
        Self {
            id: &outcome.claim.id,
            tool: &outcome.claim.tool,
            status: outcome.status.name(),
            seconds: (outcome.time.as_secs_f64() * 100.0).round() / 100.0,
            kind: outcome.claim.kind.name(),
            version: outcome.version.as_deref(),
            cached: outcome.cached,
        }
    }
}

/// Removes the last run's reports, so that a run that breaks off leaves none.
pub fn withdraw(root: &Path) -> Result<()> {
    files::remove(&root.join(WORK).join(JSON))?;
    files::remove(&root.join(WORK).join(JUNIT))
}

pub fn write(project: &Project, outcomes: &[Outcome], strict: bool) -> Result<()> {
    let rows: Vec<_> = outcomes.iter().map(Row::of).collect();
    let json = serde_json::to_string_pretty(&rows)? + "\n";
    files::update(&project.work(JSON), json)?;
    files::update(&project.work(JUNIT), junit(outcomes, strict)?).map(drop)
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
