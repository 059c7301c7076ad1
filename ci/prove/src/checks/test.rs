//! A command that must succeed: a test, for what no prover can check.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Check, Job};
use crate::claims::Manifest;
use crate::process::Share;
use crate::statements::Statements;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    run: String,
    inputs: Vec<String>,
    #[serde(default)]
    cpu: Vec<Feature>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Feature {
    Aes,
    Avx2,
    Vaes,
}

impl Feature {
    pub fn name(self) -> &'static str {
        match self {
            Self::Aes => "AES-NI",
            Self::Avx2 => "AVX2",
            Self::Vaes => "VAES",
        }
    }

    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    pub fn is_present(self) -> bool {
        match self {
            Self::Aes => is_x86_feature_detected!("aes"),
            Self::Avx2 => is_x86_feature_detected!("avx2"),
            Self::Vaes => is_x86_feature_detected!("vaes"),
        }
    }

    #[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
    pub fn is_present(self) -> bool {
        false
    }
}

impl Check for Test {
    fn run(&self, job: &Job) -> Result<Statements> {
        let mut command = job.runner().shell(&self.run);
        job.run(&job.claim.id, &mut command, Share::AllCores)?
            .checked()?;
        Ok(Statements::new())
    }

    fn inputs(&self) -> Vec<String> {
        self.inputs.clone()
    }

    fn validate(&self, _: &Manifest) -> Result<()> {
        ensure!(!self.run.trim().is_empty(), "`run` is empty");
        ensure!(!self.inputs.is_empty(), "`inputs` is empty");
        Ok(())
    }

    fn cpu(&self) -> &[Feature] {
        &self.cpu
    }
}
