//! ProVerif. It says "is false" only when it has rebuilt the attack as a trace.

use std::process::Command;

use anyhow::Result;

use super::{Answer, Prover};
use crate::claims::Verdict;
use crate::process::Runner;
use crate::scan::Language;

pub struct ProVerif;

impl Prover for ProVerif {
    const TOOL: &'static str = "proverif";

    /// An axiom is taken on trust, a restriction drops traces, and the settings weaken the attacker.
    const LANGUAGE: Language = Language {
        comment: ("(*", "*)"),
        inert: r#""[^"\n]*""#,
        refused: r"\b(?:axiom|restriction)\b|\bset\s+(?:attacker|ignoreTypes)\b",
    };

    fn command(runner: &Runner, _: &str) -> Result<Command> {
        Ok(runner.command(Self::TOOL))
    }

    fn answers(output: &str) -> Vec<Answer> {
        let mut answers = Vec::<Answer>::new();
        for line in output.lines().filter_map(|l| l.strip_prefix("RESULT ")) {
            // "(but … is true.)" is about a weaker query than the one asked.
            let remark = ["(but ", "(even ", "(query encoded as "];
            if remark.iter().any(|start| line.starts_with(start))
                && let Some(answer) = answers.last_mut()
            {
                answer.remarks.push(line.into());
                continue;
            }
            let verdict = match line.rsplit_once(" is ") {
                Some((_, "true.")) => Some(Verdict::Holds),
                Some((_, "false.")) => Some(Verdict::Rejected),
                _ => None,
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
