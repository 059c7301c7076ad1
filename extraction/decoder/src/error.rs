//! Why object code is refused.

use std::path::{Path, PathBuf};

/// A failure to decode the crate.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error("not an rlib of ELF, Mach-O or COFF objects: {0}")]
    Format(#[from] object::Error),
    #[error("{0} is not an object for {1:?}")]
    Architecture(String, object::Architecture),
    #[error("the symbol skye_crypto_*_{0} is missing")]
    Missing(String),
    #[error("{0} is neither a known export nor a back end's tables, so nothing is proved of it")]
    Additional(String),
    #[error("{0} is defined twice")]
    Duplicate(String),
    #[error("{0} is weak or local, so the linker could put another in its place")]
    Replaceable(String),
    #[error("{0} is empty, or does not lie within a section, or lacks its end label")]
    Extent(String),
    #[error("{0} has another symbol inside it, at which the linker could cut it")]
    Split(String),
    #[error("{0} is in a section that is writable, or has other unexpected flags")]
    SectionFlags(String),
    #[error("{0} has relocations, so its bytes are not constants")]
    RelocatedTables(String),
    #[error("the libraries hold different programs for {}", .0.display())]
    Differs(PathBuf),
    #[error("{function} at offset {offset:#x}: `{instruction}` {refusal}")]
    Instruction {
        function: String,
        offset: u64,
        instruction: String,
        refusal: Refusal,
    },
}

/// What is wrong with one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("is not a whole, valid instruction")]
    Invalid,
    #[error("is not a form in the model")]
    Form,
    #[error("has a prefix or a segment that the model lacks")]
    Prefix,
    #[error("has a relocation other than a plain reference to its back end's tables")]
    Relocation,
    #[error("refers to something outside its back end's tables")]
    OutsideTables,
    #[error("jumps out of the function or into an instruction")]
    Jump,
}

impl Error {
    /// Adds the path to an error of the file system.
    pub fn at(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        let path = path.to_owned();
        |source| Self::Io { path, source }
    }
}
