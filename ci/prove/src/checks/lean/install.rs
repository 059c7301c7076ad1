//! Finds Lean in the right version, or installs it for this user.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::files;
use crate::probe::{self, Found};
use crate::process::{Runner, Share};
use crate::tools::{Program, Tool};

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(3600);

/// Puts `lean` and `lake` on the runner's PATH.
///
/// They get there as two small scripts, because conda's Lean needs its own directory on PATH, and
/// the C compiler in there must not replace the one that cargo links with.
pub fn provide(runner: &mut Runner, tool: &Tool) -> Result<Found> {
    let lean = tool.programs.get("lean");
    let exact = lean.and_then(|lean| Some((lean, lean.version.as_deref()?)));
    let (lean, version) = exact.context("ci/tools.toml gives no version for lean")?;
    let installer = Installer {
        runner,
        lean,
        version,
    };
    let bin = installer.prefix()?.join("bin");
    let quoted = format!("'{}'", bin.to_string_lossy().replace('\'', r"'\''"));
    let scripts = runner.project.work("bin");
    for name in ["lean", "lake"] {
        let script = format!("#!/bin/sh\nPATH={quoted}:\"$PATH\" exec {quoted}/{name} \"$@\"\n");
        files::update(&scripts.join(name), script)?;
        fs::set_permissions(scripts.join(name), fs::Permissions::from_mode(0o755))?;
    }
    runner.prepend_to_path(&scripts)?;
    Found::probe(runner, tool)
}

struct Installer<'a> {
    runner: &'a Runner<'a>,
    lean: &'a Program,
    version: &'a str,
}

impl Installer<'_> {
    /// The directory that holds `bin/lean`.
    fn prefix(&self) -> Result<PathBuf> {
        let mut attempts = Vec::new();
        // The lean beside elan is its proxy, which might first download some other version.
        let is_real = |lean: PathBuf| !lean.with_file_name("elan").exists();
        if self.runner.find("lean").is_some_and(is_real) {
            match self.prefix_of(&mut self.runner.command("lean")) {
                Ok(prefix) => return Ok(prefix),
                Err(why) => attempts.push(format!("the lean on PATH: {why:#}")),
            }
        }

        let version = self.version;
        let cache = cache()?.join(format!("lean-{version}"));
        let _one_installer = files::lock(&cache.join("installing"))?;
        // Written last, so that an interrupted installation is not taken for a whole one.
        let record = cache.join("prefix");
        if let Ok(prefix) = files::read(&record).and_then(|path| self.verified(path.into())) {
            return Ok(prefix);
        }
        files::remove(&record)?;
        for manager in ["elan", "micromamba", "mamba", "conda"] {
            let installed = match (manager, self.runner.find(manager)) {
                (_, None) => continue,
                ("elan", _) => self.with_elan(),
                _ => self.with_conda(manager, &cache.join("conda")),
            };
            match installed {
                Ok(prefix) => {
                    files::update(&record, prefix.as_os_str().as_encoded_bytes())?;
                    return Ok(prefix);
                }
                Err(why) => attempts.push(format!("{why:#}")),
            }
        }
        attempts.push(format!(
            "put Lean {version} on PATH, or else elan, micromamba or conda to fetch it with"
        ));
        bail!("it could not be installed: {}", attempts.join("\n"))
    }

    fn with_elan(&self) -> Result<PathBuf> {
        let toolchain = format!("leanprover/lean4:v{}", self.version);
        let lean = || {
            let mut command = self.runner.command("elan");
            command.args(["run", "--install", &toolchain, "lean"]);
            command
        };
        self.download("elan", lean().arg("--version"))?;
        self.prefix_of(&mut lean())
    }

    fn with_conda(&self, manager: &str, prefix: &Path) -> Result<PathBuf> {
        files::remove(prefix)?;
        let mut command = self.runner.command(manager);
        command.args(["create", "--yes", "--prefix"]).arg(prefix);
        command.args(["--override-channels", "--channel", "conda-forge"]);
        self.download(manager, command.arg(format!("lean4={}", self.version)))?;
        self.verified(prefix.into())
    }

    fn download(&self, manager: &str, command: &mut Command) -> Result<()> {
        let label = format!("{manager} to install Lean {}", self.version);
        let finished = (self.runner).run(&label, command, Share::AllCores, DOWNLOAD_TIMEOUT)?;
        finished.checked().map(drop)
    }

    fn prefix_of(&self, lean: &mut Command) -> Result<PathBuf> {
        let answer = self.runner.ask("lean prefix", lean.arg("--print-prefix"))?;
        self.verified(answer.lines().next().unwrap_or_default().into())
    }

    fn verified(&self, prefix: PathBuf) -> Result<PathBuf> {
        probe::version(self.runner, self.lean, &prefix.join("bin/lean"))?;
        Ok(prefix)
    }
}

fn cache() -> Result<PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let named = named.filter(|path| path.is_absolute());
    let base = named.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(base
        .context("neither XDG_CACHE_HOME nor HOME is set")?
        .join("skye-crypto"))
}
