//! The `check` table of a claim: what to ask of which tool.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Query {
    Generated(Generated),
    ConstantTime(ConstantTime),
    Safety(Safety),
    Easycrypt(EasyCrypt),
    Lean(Lean),
    Proverif(Models),
    Cryptoverif(Models),
    Test(Test),
}

/// Committed files that a script generates.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generated {
    /// Writes the files under `$OUT`, which stands for the project's root.
    pub run: String,
    pub inputs: Vec<String>,
    /// Globs for what the script owns. Any other file that matches is a leftover.
    pub outputs: Vec<String>,
    /// The outputs repeat the inputs' comments, and may lag behind in those alone.
    #[serde(default)]
    pub copies_comments: bool,
}

/// `jasmin-ct` on every function of a file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConstantTime {
    pub source: String,
    #[serde(default)]
    pub speculative: bool,
}

/// Jasmin's safety checker on some exports.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Safety {
    pub source: String,
    pub exports: Vec<Export>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Export {
    pub name: String,
    #[serde(default)]
    pub flags: Vec<String>,
    /// Constraints that the checker must print, such as `inv_n ≥ mem_out`.
    #[serde(default)]
    pub bounds: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EasyCrypt {
    pub theory: String,
    pub theorems: Vec<String>,
}

impl EasyCrypt {
    /// The theorems' full names.
    pub fn paths(&self) -> Vec<String> {
        let path = |name| format!("{}.{name}", self.theory);
        self.theorems.iter().map(path).collect()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lean {
    pub module: String,
    pub theorems: Vec<String>,
    /// A step of the manifest that writes sources which the module imports.
    pub after: Option<String>,
}

/// Protocol models, each run after the libraries.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Models {
    pub models: Vec<String>,
    #[serde(default)]
    pub libraries: Vec<String>,
    /// Parts of the claim's result lines. Without any, all of them are the claim's.
    #[serde(default)]
    pub queries: Vec<String>,
}

/// A script that must succeed, for what no prover can check.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub run: String,
    pub inputs: Vec<String>,
    #[serde(default)]
    pub cpu: Vec<Feature>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Feature {
    Aes,
    Avx2,
    Avx512,
    Vaes,
    /// An emulated AArch64.
    #[serde(rename = "qemu-aarch64")]
    Qemu,
}

impl Query {
    /// The only tool that does this kind of check.
    pub fn tool(&self) -> Option<&'static str> {
        match self {
            Self::Generated(_) | Self::Test(_) => None,
            Self::ConstantTime(_) | Self::Safety(_) => Some("jasmin"),
            Self::Easycrypt(_) => Some("easycrypt"),
            Self::Lean(_) => Some("lean"),
            Self::Proverif(_) => Some("proverif"),
            Self::Cryptoverif(_) => Some("cryptoverif"),
        }
    }

    /// Whether a claim may expect the tool to find a fault.
    pub fn can_reject(&self) -> bool {
        matches!(self, Self::ConstantTime(_) | Self::Safety(_)) || self.models().is_some()
    }

    pub fn models(&self) -> Option<&Models> {
        match self {
            Self::Proverif(models) | Self::Cryptoverif(models) => Some(models),
            _ => None,
        }
    }

    /// The x86-64 features that the machine must have.
    pub fn cpu(&self) -> &[Feature] {
        match self {
            Self::Test(test) => &test.cpu,
            _ => &[],
        }
    }

    /// Refuses an entry that could not fail, or that names a step outside `steps`.
    pub fn validate(&self, steps: &BTreeMap<String, String>) -> Result<()> {
        let lengths = match self {
            Self::Generated(q) => vec![("inputs", q.inputs.len()), ("outputs", q.outputs.len())],
            Self::ConstantTime(_) => vec![],
            Self::Safety(q) => vec![("exports", q.exports.len())],
            Self::Easycrypt(q) => vec![("theorems", q.theorems.len())],
            Self::Lean(q) => vec![("theorems", q.theorems.len())],
            Self::Proverif(q) | Self::Cryptoverif(q) => vec![("models", q.models.len())],
            Self::Test(q) => vec![("run", q.run.trim().len()), ("inputs", q.inputs.len())],
        };
        for (key, length) in lengths {
            ensure!(length > 0, "`{key}` is empty");
        }
        if let Self::Lean(query) = self
            && let Some(step) = &query.after
        {
            ensure!(steps.contains_key(step), "there is no step `{step}`");
        }
        Ok(())
    }
}
