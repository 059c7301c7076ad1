//! CryptoVerif. It finds no attacks: `rejected` means only that its proof fails.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use super::{Answer, Prover};
use crate::claims::Verdict;
use crate::process::Runner;
use crate::scan::Language;

pub struct CryptoVerif;

impl Prover for CryptoVerif {
    const TOOL: &'static str = "cryptoverif";

    /// Both let a proof go on from a step that is not checked.
    const LANGUAGE: Language = Language {
        comment: ("(*", "*)"),
        inert: r#""(?s:[^"\\]|\\.)*""#,
        refused: r"\b(?:assume|interactive)\b",
    };

    /// Naming any library turns off the standard one, which lies beside the program.
    fn command(runner: &Runner, model: &str) -> Result<Command> {
        let program = runner.find(Self::TOOL);
        let program = program.context("cryptoverif is not on PATH")?;
        let name = match model.ends_with(".ocv") {
            true => "default.ocvl",
            false => "default.cvl",
        };
        let places = [fs::canonicalize(&program)?, program];
        let mut libraries = places.iter().map(|place| place.with_file_name(name));
        let standard = libraries.find(|library| library.is_file());
        let standard = standard.with_context(|| format!("no {name} beside cryptoverif"))?;
        let mut command = runner.command(Self::TOOL);
        command.arg("-lib").arg(standard);
        Ok(command)
    }

    /// One line lists all queries that are not proved. The lines that define the running times in
    /// a bound go with the answer before them, if there is one.
    fn answers(output: &str) -> Vec<Answer> {
        let mut answers = Vec::<Answer>::new();
        for line in output.lines().filter_map(|l| l.strip_prefix("RESULT ")) {
            let verdict = if line.starts_with("Proved ") {
                Some(Verdict::Holds)
            } else if line.starts_with("Could not prove ") {
                Some(Verdict::Rejected)
            } else if line.starts_with("time") {
                if let Some(answer) = answers.last_mut() {
                    answer.remarks.push(line.into());
                }
                continue;
            } else {
                None
            };
            answers.push(Answer {
                line: line.into(),
                verdict,
                remarks: Vec::new(),
            });
        }
        answers
    }
}
