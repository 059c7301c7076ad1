//! Writing figures into the performance page.

use anyhow::{Context, Result};

const START: &str = "<!-- The benchmark writes from here -->\n";
const END: &str = "<!-- to here. -->\n";
/// How the figures of each run begin.
pub const HEADING: &str = "Measured on ";

/// What stands before, between and after the markers.
fn parts(page: &str) -> Result<[&str; 3]> {
    let (before, rest) = page
        .split_once(START)
        .context("the page has no start marker")?;
    let (figures, after) = rest.split_once(END).context("the page has no end marker")?;
    Ok([before, figures.trim_matches('\n'), after])
}

/// `page`, with `figures` in place of what stands between its markers.
pub fn splice(page: &str, figures: &str) -> Result<String> {
    let [before, _, after] = parts(page)?;
    Ok(format!("{before}{START}\n{figures}\n{END}{after}"))
}

fn row_name(line: &str) -> Option<&str> {
    Some(line.strip_prefix("| `")?.split_once('`')?.0)
}

/// `page`, with the rows of one run ahead of its other figures, and taken out of those.
///
/// Each run keeps the line that names its machine, for as long as it has a row.
pub fn prepend_rows(page: &str, figures: &str) -> Result<String> {
    let [_, old, _] = parts(page)?;
    let new: Vec<_> = figures.lines().filter_map(row_name).collect();
    let stays = |line: &&str| row_name(line).is_none_or(|name| !new.contains(&name));
    let mut text = figures.to_owned();
    for run in old.split(HEADING) {
        let lines: Vec<_> = run.trim_end().lines().filter(stays).collect();
        if lines.iter().any(|line| row_name(line).is_some()) {
            text += &format!("\n{HEADING}{}\n", lines.join("\n"));
        }
    }
    splice(page, &text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = include_str!("../../docs/reference/performance.md");

    #[test]
    fn only_the_figures_of_the_page_are_replaced() {
        let (first, second) = (
            splice(PAGE, "FIRST").unwrap(),
            splice(PAGE, "SECOND").unwrap(),
        );
        assert_eq!(splice(&first, "SECOND").unwrap(), second);
        assert_eq!(first.replace("FIRST", "SECOND"), second);
        assert!(splice("no markers", "").is_err());
    }

    #[test]
    fn each_row_stands_once_under_the_machine_that_measured_it() {
        let run = |machine, rows| format!("{HEADING}{machine}\n\n| Row |\n{rows}");
        let page = |runs: &[&str]| splice(PAGE, &runs.join("\n")).unwrap();
        let whole = run("A", "| `a` | 1 |\n| `b` | 1 |\n\nMore\n");
        let rest = run("A", "| `a` | 1 |\n\nMore\n");
        let (second, third) = (run("B", "| `b` | 2 |\n"), run("C", "| `b` | 3 |\n"));
        let once = prepend_rows(&page(&[&whole]), &second).unwrap();
        assert_eq!(once, page(&[&second, &rest]));
        assert_eq!(prepend_rows(&once, &third).unwrap(), page(&[&third, &rest]));
    }
}
