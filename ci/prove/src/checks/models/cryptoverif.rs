//! CryptoVerif. It finds no attacks: `rejected` means only that its proof fails.

use std::path::PathBuf;

use anyhow::{Context, Result};
use regex::Regex;

use super::answer::Answer;
use crate::claims::Verdict;
use crate::probe::{self, Found};
use crate::process::Runner;
use crate::tools::Tool;

const PROGRAM: &str = "cryptoverif";
const LIBRARY: &str = "default.ocvl";
/// Where a source tree and opam keep the standard library, then nixpkgs, then others.
const PLACES: [&str; 4] = [".", "libexec", "lib/cryptoverif", "share/cryptoverif"];

#[derive(Default)]
pub struct CryptoVerif {
    pub version: String,
    libraries: PathBuf,
}

impl CryptoVerif {
    pub fn set_up(&mut self, runner: &Runner, tool: &Tool) -> Result<Found> {
        let mut found = Found::probe(runner, tool)?;
        self.libraries = probe::library(runner, PROGRAM, &PLACES, LIBRARY).with_context(|| {
            let places = PLACES[1..].join(", ");
            format!("{LIBRARY} is neither beside {PROGRAM} nor in {places} under its prefix")
        })?;
        for model in [".ocv", ".cv"] {
            found.loads(&self.library(model));
        }
        self.version = found.version(PROGRAM).into();
        Ok(found)
    }

    /// Naming any library turns off the standard one, so that has to be named too.
    pub fn library(&self, model: &str) -> PathBuf {
        let oracles = model.ends_with(".ocv");
        (self.libraries).join(if oracles { LIBRARY } else { "default.cvl" })
    }
}

/// One line lists all queries that are not proved. The lines that define the running times in a
/// bound go with the answer before them, if there is one.
pub fn answers<'a>(results: impl Iterator<Item = &'a str>) -> Result<Vec<Answer>> {
    let quantifier = Regex::new("forall [^;]*; ")?;
    let list = |text: &str| {
        let text = quantifier.replace_all(text.trim_end_matches('.'), "");
        sorted(text.split("; ").map(query), "; ")
    };
    let mut answers = Vec::<Answer>::new();
    for line in results {
        if let Some(rest) = line.strip_prefix("Proved ") {
            let statement = rest.split(" up to probability").next().unwrap_or(rest);
            let mut answer =
                Answer::new(format!("Proved {}", list(statement)), Some(Verdict::Holds));
            answer.bounds.push(line.into());
            answers.push(answer);
        } else if let Some(rest) = line.strip_prefix("Could not prove ") {
            let line = format!("Could not prove {}", list(rest));
            answers.push(Answer::new(line, Some(Verdict::Rejected)));
        } else if !line.starts_with("time") {
            answers.push(Answer::new(line.into(), None));
        } else if let Some(answer) = answers.last_mut().filter(|a| !a.bounds.is_empty()) {
            answer.bounds.push(line.into());
        }
    }
    Ok(answers)
}

/// The order of the public variables means nothing.
fn query(text: &str) -> String {
    const PUBLIC: &str = " with public variables ";
    match text.split_once(PUBLIC) {
        Some((query, names)) => {
            let names = sorted(names.split(", ").map(String::from), ", ");
            format!("{query}{PUBLIC}{names}")
        }
        None => text.into(),
    }
}

fn sorted(items: impl Iterator<Item = String>, separator: &str) -> String {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items.join(separator)
}
