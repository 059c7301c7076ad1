//! `proofs/claims.lock`: for each claim that a machine may be unable to check, the digests of its
//! inputs when it last passed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::claims::Claim;
use crate::project::Project;
use crate::{files, statements};

pub const PATH: &str = "proofs/claims.lock";
const VERSION: u32 = 1;
const HEADER: &str = "# Written by `make prove` when a check succeeds. Never edit it by hand.\n";

/// A digest for each input of one claim.
#[derive(PartialEq, Deserialize, Serialize)]
pub struct Inputs(BTreeMap<String, String>);

impl Inputs {
    pub fn of(project: &Project, claim: &Claim) -> Result<Self> {
        let programs = &project.tools[&claim.tool].programs;
        let entry = serde_json::to_vec(claim)?;
        let versions = serde_json::to_vec(programs)?;
        let mut digests = BTreeMap::from([
            ("its entry in claims.toml".into(), files::digest(entry)),
            ("the tool's version".into(), files::digest(versions)),
        ]);
        let globs = claim.query.check().inputs().into_iter();
        let globs = globs.chain(statements::path(claim));
        let (excluded, taken): (Vec<_>, Vec<_>) = globs.partition(|glob| glob.starts_with('!'));
        for glob in taken {
            let globs: Vec<_> = excluded.iter().chain([&glob]).collect();
            let paths = files::list(&project.root, &globs)?;
            digests.insert(glob, files::digest_all(&project.root, &paths)?);
        }
        Ok(Self(digests))
    }

    /// The names of the inputs that differ.
    pub fn changes<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let names: BTreeSet<_> = self.0.keys().chain(other.0.keys()).collect();
        let differs = |name: &&String| self.0.get(*name) != other.0.get(*name);
        let changed = names.into_iter().filter(differs);
        changed.map(String::as_str).collect()
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    version: u32,
    pub claim: BTreeMap<String, Inputs>,
}

impl Lock {
    pub fn read(project: &Project) -> Result<Self> {
        if !project.root.join(PATH).exists() {
            return Ok(Self {
                version: VERSION,
                claim: BTreeMap::new(),
            });
        }
        let lock: Self = files::read_toml(&project.root, PATH)?;
        ensure!(
            lock.version == VERSION,
            "{PATH} has version {}, and this driver reads version {VERSION}",
            lock.version
        );
        Ok(lock)
    }

    /// Records checks that succeeded, and forgets claims that the project no longer makes.
    pub fn record(mut self, project: &Project, passed: Vec<(String, Inputs)>) -> Result<()> {
        if passed.is_empty() {
            return Ok(());
        }
        self.claim.extend(passed);
        let claims = &project.manifest.claims;
        self.claim
            .retain(|id, _| claims.iter().any(|claim| claim.id == *id));
        let text = HEADER.to_owned() + &toml::to_string(&self)?;
        if files::update(&project.root.join(PATH), text)? {
            project.say(format_args!("updated {PATH}: commit it"));
        }
        Ok(())
    }
}
