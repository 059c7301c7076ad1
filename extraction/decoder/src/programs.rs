//! All of a library's programs, as Lean reads them.

use crate::{Error, arm, arm_module, container, decode, exports, lean_module};
use object::Architecture;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The text of each export's Lean module, by its path.
pub type Programs = BTreeMap<PathBuf, String>;

/// Decodes every export of an rlib.
pub fn programs(rlib: &[u8]) -> Result<Programs, Error> {
    if container::first_architecture(rlib)? == Some(Architecture::Aarch64) {
        let module = |function| Ok(arm_module(&function, &arm::decode(&function)?));
        return arm::exports(rlib)?.into_iter().map(module).collect();
    }
    let module = |function| Ok(lean_module(&function, &decode(&function)?));
    exports(rlib)?.into_iter().map(module).collect()
}

/// Succeeds if Lean would read the very same text, so that a theorem about one holds of the other.
pub fn require_same(proved: &Programs, other: &Programs) -> Result<(), Error> {
    let mut paths = proved.keys().chain(other.keys());
    let Some(path) = paths.find(|&path| proved.get(path) != other.get(path)) else {
        return Ok(());
    };
    Err(Error::Differs(path.with_extension("")))
}
