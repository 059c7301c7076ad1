//! Translates the specifications for the provers.
//!
//! `front` turns the reference modules into the typed, total language of `ir`. `shipped` turns the
//! protocols, which have state and may panic, into a language of its own. Each refuses whatever it does
//! not know, and `print` and `proverif` write the result for each prover. The input must also be accepted by rustc:
//! borrows are not checked again. SUBSET.md lists what each accepts.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod front;
mod ir;
mod print;
mod proverif;
mod shipped;

pub use proverif::Manifest;
pub use shipped::ProtocolFile;

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The translated modules, each after those that it uses: its file, then its name for the provers.
const MODULES: [(&str, &str); 9] = [
    ("block", "Block"),
    ("aes", "Aes"),
    ("butterknife", "ButterKnife"),
    ("fexp", "FExp"),
    ("dext", "DExt"),
    ("skye", "Skye"),
    ("papers/messaging", "Messaging"),
    ("chain", "Chain"),
    ("general_kdf", "GeneralKdf"),
];

/// The shipped protocols, each after those that it uses.
const PROTOCOLS: [&str; 4] = ["hypersc", "mudh", "session", "kemtls"];

/// The folders of proverif/ whose models call the shipped protocols.
const MODELS: [&str; 7] = [
    "hypersc",
    "hypersc-stream",
    "mudh",
    "ratchet",
    "session",
    "kemtls",
    "kemtls-fallback",
];

/// Why a translation failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The source is outside the subset.
    #[error("{}:{line}: {reason}", path.display())]
    Refused {
        /// The source file.
        path: PathBuf,
        /// The line, counted from 1.
        line: usize,
        /// What was found there.
        reason: String,
    },
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

/// A Rust module to translate.
#[derive(Debug)]
pub struct Source {
    /// Its file, whose stem is the module's name in Rust.
    pub path: PathBuf,
    /// `X` gives the EasyCrypt theory `SpecX` and the Lean module `Spec.X`.
    pub title: String,
    /// Its code.
    pub text: String,
}

/// A generated file.
#[derive(Debug)]
pub struct Output {
    /// Its place under the output root.
    pub path: PathBuf,
    /// Its contents.
    pub text: String,
}

/// Translates modules, each given after those that it uses. The preludes are part of the result.
pub fn translate(sources: &[Source]) -> Result<Vec<Output>, Error> {
    let mut globals = front::Globals::default();
    let mut modules = Vec::new();
    for source in sources {
        modules.push(globals.module(source).map_err(|error| Error::Refused {
            path: source.path.clone(),
            line: error.span().start().line,
            reason: error.to_string(),
        })?);
    }
    let mut outputs = print::easycrypt::files(&modules);
    outputs.extend(print::lean::files(&modules));
    Ok(outputs)
}

/// Translates the shipped protocols to Lean.
pub fn translate_protocols(files: &[ProtocolFile]) -> Result<Vec<Output>, Error> {
    Ok(print::shipped::files(&shipped::translate(files)?))
}

/// Translates what a ProVerif model needs of the shipped protocols.
pub fn translate_model(manifest: &Manifest, files: &[ProtocolFile]) -> Result<Vec<Output>, Error> {
    proverif::files(manifest, files)
}

/// The files of all shipped protocols.
fn read_protocols(src_dir: &Path) -> Result<Vec<ProtocolFile>, Error> {
    let mut files = Vec::new();
    for protocol in PROTOCOLS {
        let read = |name: &str| {
            let path = src_dir.join(protocol).join(format!("{name}.rs"));
            let text = fs::read_to_string(&path).map_err(io_error(&path))?;
            let protocol = protocol.to_owned();
            Ok(ProtocolFile {
                protocol,
                path,
                text,
            })
        };
        for name in shipped::listed_files(&read("mod")?)? {
            files.push(read(&name)?);
        }
    }
    Ok(files)
}

/// Translates the specifications in `src_dir`. A refusal leaves `out_root` as it was.
pub fn run(src_dir: &Path, out_root: &Path) -> Result<(), Error> {
    let mut sources = Vec::new();
    for (name, title) in MODULES {
        let path = src_dir.join(format!("{name}.rs"));
        let text = fs::read_to_string(&path).map_err(io_error(&path))?;
        let title = title.to_owned();
        sources.push(Source { path, title, text });
    }
    let mut outputs = translate(&sources)?;
    outputs.extend(translate_protocols(&read_protocols(src_dir)?)?);
    write(outputs, out_root)
}

/// Translates the functions that the models in `models_dir` ask for. A refusal writes nothing.
pub fn run_proverif(src_dir: &Path, models_dir: &Path, out_root: &Path) -> Result<(), Error> {
    let (files, mut outputs) = (read_protocols(src_dir)?, Vec::new());
    for model in MODELS {
        let path = models_dir.join(model).join("functions.txt");
        let text = fs::read_to_string(&path).map_err(io_error(&path))?;
        let manifest = Manifest::parse(model, &path, &text)?;
        outputs.extend(translate_model(&manifest, &files)?);
    }
    write(outputs, out_root)
}

fn write(outputs: Vec<Output>, out_root: &Path) -> Result<(), Error> {
    for output in outputs {
        let path = out_root.join(output.path);
        if let Some(dir) = path.parent() {
            fs::create_dir_all(dir).map_err(io_error(dir))?;
        }
        fs::write(&path, output.text).map_err(io_error(&path))?;
    }
    Ok(())
}

fn io_error(path: &Path) -> impl FnOnce(io::Error) -> Error {
    let path = path.to_owned();
    |source| Error::Io { path, source }
}
