//! Times skye-crypto beside its peers, and writes `target/bench.tsv`. `docs/performance.md` has the
//! method.

mod measure;
mod plot;
mod report;
mod rows;
mod worker;

use anyhow::{Context, Result, bail, ensure};
use report::Outcome;
use rows::{GIB, MIB};
use skye_crypto::Backend;
use std::path::{Path, PathBuf};
use std::{env, fs};

const USAGE: &str = "usage: skye-bench [--update-docs | PART-OF-A-ROW-NAME]";

fn write(path: PathBuf, text: &str) -> Result<()> {
    fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    eprintln!("wrote {}", path.display());
    Ok(())
}

fn streaming_memory(target: &Path) -> Result<String> {
    let cases = [MIB, GIB].map(|bytes| rows::ours("stream", Backend::active(), bytes));
    Ok(match measure::peak_memory(&cases, target)?.as_deref() {
        Some([short, long]) => format!(
            "Peak memory of the process: {short} KiB after streaming 1 MiB, {long} KiB after 1 GiB.\n"
        ),
        _ => "This system does not report the peak memory of a process.\n".into(),
    })
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_str()).collect();
    let (update_docs, filter) = match arguments[..] {
        [] => (false, ""),
        [Some("--update-docs")] => (true, ""),
        [Some(filter)] if !filter.starts_with('-') => (false, filter),
        _ => bail!(USAGE),
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .context("no root")?;
    let target = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from);
    let target = std::path::absolute(target)?;

    let mut rows = rows::rows();
    rows.retain(|row| row.name.contains(filter));
    ensure!(!rows.is_empty(), "no row's name contains {filter:?}");
    let series = if update_docs {
        rows::series()
    } else {
        Vec::new()
    };
    let compared = rows
        .iter()
        .flat_map(|row| row.peers.iter().chain([&row.ours]));
    let plotted = series.iter().flat_map(|line| line.points.iter().flatten());
    let timings = measure::measure(compared.chain(plotted).cloned().collect(), &target)?;

    let mut outcomes = Vec::new();
    for row in &rows {
        match Outcome::of(row, &timings) {
            Some(outcome) => outcomes.push(outcome),
            None => eprintln!("{}: this machine cannot run its back end", row.name),
        }
    }
    let mut figures = format!(
        "Measured on {}. The default back end there is `{}`.\n\n{}",
        report::machine(),
        Backend::active(),
        report::markdown(&outcomes),
    );
    if rows.iter().any(|row| row.ours.workload == "stream") {
        figures += &format!("\n{}", streaming_memory(&target)?);
    }
    print!("{figures}");
    write(target.join("bench.tsv"), &report::tsv(&outcomes))?;

    if update_docs {
        let page = root.join("docs/performance.md");
        let text = fs::read_to_string(&page).context("cannot read the performance page")?;
        write(
            root.join("docs/performance.svg"),
            &plot::svg(&series, &timings)?,
        )?;
        write(page, &report::splice(&text, &figures)?)?;
    }
    Ok(())
}
