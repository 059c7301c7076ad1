//! `proofs/claims.lock`: for each claim that a machine may be unable to check, its inputs when it
//! last passed.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::inputs::{Inputs, is_locked};
use crate::project::Project;

pub const PATH: &str = "proofs/claims.lock";
const VERSION: u32 = 2;
const HEADER: &str = "# Written by `make prove` when a check succeeds. Never edit it by hand.\n";

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    version: u32,
    pub claim: BTreeMap<String, Inputs>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Lock {
    /// A lock of an earlier version vouches for nothing, and is replaced as claims pass.
    pub fn read(project: &Project) -> Result<Self> {
        if project.root.join(PATH).exists() {
            let Versioned { version } = files::read_toml(&project.root, PATH)?;
            ensure!(
                version <= VERSION,
                "{PATH} has version {version}, and this driver reads version {VERSION}"
            );
            if version == VERSION {
                return files::read_toml(&project.root, PATH);
            }
        }
        Ok(Self {
            version: VERSION,
            claim: BTreeMap::new(),
        })
    }

    /// Records checks that succeeded, and forgets claims that no longer need an entry.
    pub fn record(mut self, project: &Project, passed: Vec<(String, Inputs)>) -> Result<()> {
        if passed.is_empty() {
            return Ok(());
        }
        self.claim.extend(passed);
        let claims = &project.manifest.claims;
        let wanted = |id: &String| claims.iter().any(|c| c.id == *id && is_locked(project, c));
        self.claim.retain(|id, _| wanted(id));
        let text = HEADER.to_owned() + &toml::to_string(&self)?;
        if files::update(&project.root.join(PATH), text)? {
            project.say(format_args!("updated {PATH}: commit it"));
        }
        Ok(())
    }
}
