//! ProVerif. It says "is false" only when it has rebuilt the attack as a trace.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use regex::{Captures, Regex};

use super::answer::Answer;
use crate::claims::Verdict;

/// `code` is the text of the model and its libraries.
pub fn answers<'a>(results: impl Iterator<Item = &'a str>, code: &str) -> Result<Vec<Answer>> {
    let word = Regex::new(r"[A-Za-z][A-Za-z0-9_']*")?;
    let written: BTreeSet<_> = word.find_iter(code).map(|word| word.as_str()).collect();
    let mut answers = Vec::<Answer>::new();
    for line in results.map(|line| renumber(line, &word, &written)) {
        // "(but … is true.)" is about a weaker query than the one asked.
        let remark = ["(but ", "(even ", "(query encoded as "];
        if remark.iter().any(|start| line.starts_with(start))
            && let Some(answer) = answers.last_mut()
        {
            answer.lines.push(line);
            continue;
        }
        let verdict = match line.rsplit_once(" is ") {
            Some((_, "true.")) => Some(Verdict::Holds),
            Some((_, "false.")) => Some(Verdict::Rejected),
            _ => None,
        };
        answers.push(Answer::new(line, verdict));
    }
    Ok(answers)
}

/// ProVerif prints the variable `y` as `y_200`, by a counter that any edit or other version shifts.
/// This gives it back its name, and calls a second one in the line `y#2`. A name that is `written`
/// with such an ending keeps it.
fn renumber(line: &str, word: &Regex, written: &BTreeSet<&str>) -> String {
    let mut seen = BTreeMap::<String, Vec<String>>::new();
    let renumbered = word.replace_all(line, |found: &Captures| {
        let name = &found[0];
        let base = match name.rsplit_once('_') {
            Some((base, n)) if n.parse::<u32>().is_ok() && !written.contains(name) => base,
            _ => name,
        };
        let namesakes = seen.entry(base.into()).or_default();
        if !namesakes.iter().any(|known| known == name) {
            namesakes.push(name.into());
        }
        match namesakes.iter().position(|known| known == name) {
            Some(index @ 1..) => format!("{base}#{}", index + 1),
            _ => base.into(),
        }
    });
    renumbered.into_owned()
}
