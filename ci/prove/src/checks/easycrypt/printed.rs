//! Reads EasyCrypt's answers to `print lemma`, `print theory` and `print axiom`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use regex::Regex;

use crate::files;
use crate::statements::{self, Statements};

const ITEM_MARKS: [&str; 2] = ["(* import *) ", "(* no import *) "];
const HEADING: &str = "==========";

pub struct Printed {
    /// Printed from outside their theory, so that every name in them is qualified.
    lemmas: BTreeMap<String, String>,
    items: Vec<Item>,
    /// Every axiom in scope: a block for each hand-written theory, one with the names of those in
    /// generated theories, and one with digests of all that are not hand-written.
    axioms: Statements,
}

/// A declaration in a hand-written theory.
struct Item {
    theory: String,
    text: String,
}

impl Printed {
    /// `all` names the project's theories, and `ours` the hand-written ones. Generated ones clone
    /// a library's axioms, so only their names hold for every version.
    pub fn parse(
        output: &str,
        all: &BTreeSet<&str>,
        ours: &BTreeSet<&str>,
        version: &str,
    ) -> Result<Self> {
        let mut parts = output.split(HEADING);
        let declarations = parts.next().unwrap_or_default();
        let lemma = Regex::new(r"(?ms)^\(\* (\S+) \*\)\n(lemma .*?)\n\n")?;
        let lemmas = lemma.captures_iter(declarations);
        let lemmas = lemmas.map(|found| (found[1].to_owned(), found[2].to_owned()));

        let mut axioms = Statements::new();
        let library = statements::versioned("library axioms", version);
        while let (Some(theory), Some(text)) = (parts.next().map(str::trim), parts.next()) {
            let file = theory.split('.').next().unwrap_or(theory);
            let mut add = |name: &str, text: &str| {
                *axioms.entry(name.into()).or_default() += &format!("{text}\n");
            };
            if ours.contains(file) {
                add(&format!("axioms of {theory}"), text.trim());
                continue;
            }
            let names = format!("{theory}: {}", axiom_names(text));
            if all.contains(file) {
                add("axioms in generated theories", &names);
            }
            // The libraries' text is not ours to keep, so its digest stands for it.
            let digest = files::digest(text.trim());
            add(&library, &format!("{names}\nsha256 {digest}"));
        }
        if axioms.is_empty() {
            bail!("EasyCrypt printed no axioms, not even those of its prelude");
        }
        Ok(Self {
            lemmas: lemmas.collect(),
            items: items(declarations),
            axioms,
        })
    }

    /// The theorems, the definitions that they mention directly or not, and all axioms. `imports`
    /// says which theories the definitions can come from.
    pub fn statements(
        &self,
        theorems: &[String],
        imports: impl Fn(&str) -> bool,
    ) -> Result<Statements> {
        let mut statements = self.axioms.clone();
        let mut mentioned = BTreeSet::new();
        for path in theorems {
            let lemma = self.lemmas.get(path);
            let lemma = lemma.with_context(|| format!("there is no lemma {path}"))?;
            mentioned.extend(words(lemma));
            statements.insert(format!("theorem {path}"), lemma.clone());
        }

        let mut left: Vec<_> = self.items.iter().filter(|i| i.is_definition()).collect();
        left.retain(|item| imports(item.theory.split('.').next().unwrap_or_default()));
        while let Some(next) = left.iter().position(|item| item.is_among(&mentioned)) {
            let item = left.remove(next);
            mentioned.extend(words(&item.text));
            let block = statements.entry(format!("definition {}", item.path()));
            *block.or_default() += &format!("{}\n", item.text);
        }
        Ok(statements)
    }
}

fn axiom_names(text: &str) -> String {
    let axioms = text.lines().filter_map(|line| line.strip_prefix("axiom "));
    let names: Vec<_> = axioms.filter_map(|rest| words(rest).next()).collect();
    names.join(" ")
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '\''
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

/// Splits printed theories into declarations, each without the indentation of its theory.
fn items(output: &str) -> Vec<Item> {
    let (mut items, mut open) = (Vec::<Item>::new(), Vec::new());
    let mut margin = 0;
    for line in output.lines() {
        let trimmed = line.trim();
        let start = ITEM_MARKS
            .iter()
            .find_map(|mark| trimmed.strip_prefix(mark));
        let head = start.unwrap_or(trimmed).strip_suffix('.');
        let head: Vec<_> = head.unwrap_or_default().split(' ').collect();
        match (&head[..], start) {
            ([.., "theory", name], _) => open.push(*name),
            (["end", name], None) if open.last() == Some(name) => drop(open.pop()),
            (_, Some(start)) => {
                margin = line.trim_end().len() - start.len();
                items.push(Item {
                    theory: open.join("."),
                    text: start.into(),
                });
            }
            (_, None) => {
                if let Some(item) = items.last_mut().filter(|_| !trimmed.is_empty()) {
                    let indent = (line.len() - line.trim_start().len()).saturating_sub(margin);
                    item.text += &format!("\n{:indent$}{trimmed}", "");
                }
            }
        }
    }
    items
}

impl Item {
    /// The first words, without attributes such as `[opaque]` and type parameters such as `'a`.
    fn head(&self) -> impl Iterator<Item = &str> {
        let mut in_attributes = false;
        self.text.split_whitespace().filter(move |word| {
            let skipped = in_attributes || word.starts_with('[');
            in_attributes = skipped && !word.contains(']');
            !skipped && !word.trim_start_matches('(').starts_with('\'') && *word != "local"
        })
    }

    fn keyword(&self) -> &str {
        self.head().next().unwrap_or_default()
    }

    fn name(&self) -> &str {
        let mut rest = self.head().skip(1).skip_while(|word| *word == "type");
        let word = rest.next().unwrap_or_default();
        match word.starts_with(is_word) {
            true => words(word).next().unwrap_or(word),
            false => word,
        }
    }

    fn path(&self) -> String {
        format!("{}.{}", self.theory, self.name())
    }

    fn is_definition(&self) -> bool {
        let keywords = ["op", "pred", "inductive", "abbrev", "type", "module"];
        keywords.contains(&self.keyword())
    }

    /// Errs on the side of yes. A type may show only through its constructors or fields, and an
    /// operator only as a symbol.
    fn is_among(&self, mentioned: &BTreeSet<&str>) -> bool {
        let name = self.name();
        self.keyword() == "type" || !name.starts_with(is_word) || mentioned.contains(name)
    }
}
