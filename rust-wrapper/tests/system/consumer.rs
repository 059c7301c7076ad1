//! Packages of a user's that depend on the crate, built outside the workspace.

use crate::run;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn crate_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn workspace() -> &'static Path {
    crate_root().parent().unwrap()
}

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("system")
}

pub fn empty_directory(name: &str) -> PathBuf {
    let directory = scratch().join(name);
    if directory.exists() {
        fs::remove_dir_all(&directory).unwrap();
    }
    fs::create_dir_all(&directory).unwrap();
    directory
}

fn cargo(directory: &Path, rustflags: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .current_dir(directory)
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env("RUSTFLAGS", rustflags);
    command
}

/// What `cargo package` makes of the crate and of the two packages under it.
static ARCHIVES: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = empty_directory("packaging");
    run(cargo(workspace(), "")
        .args(["package", "--allow-dirty", "--no-verify"])
        .args(["--package=skye-crypto", "--package=skye-specs"])
        .arg("--package=skye-crypto-primitives")
        .arg("--target-dir")
        .arg(&target));
    target.join("package")
});

fn unpack_package(package: &str, name: &str) -> PathBuf {
    let directory = empty_directory(name);
    // -m gives the files today's date, so that cargo does not take an earlier build for current.
    run(Command::new("tar")
        .arg("-xmzf")
        .arg(ARCHIVES.join(format!("{package}-{VERSION}.crate")))
        .arg("-C")
        .arg(&directory));
    directory.join(format!("{package}-{VERSION}"))
}

/// A new copy of the packaged crate.
pub fn unpack(name: &str) -> PathBuf {
    unpack_package("skye-crypto", name)
}

/// The packaged primitives and specifications, in place of the registry's. A git dependency brings its own.
static PATCH: LazyLock<String> = LazyLock::new(|| {
    let lines = ["skye-crypto-primitives", "skye-specs"].map(|package| {
        let path = unpack_package(package, &format!("unpacked-{package}"));
        format!("{package}.path = {path:?}\n")
    });
    format!("[patch.crates-io]\n{}", lines.concat())
});

/// The dependency on the packaged crate.
pub static PACKAGED: LazyLock<String> =
    LazyLock::new(|| format!("skye-crypto.path = {:?}", unpack("unpacked")));

#[derive(Default)]
pub struct Consumer<'a> {
    pub name: &'a str,
    pub dependencies: &'a str,
    /// More sections for the manifest.
    pub manifest: &'a str,
    /// A file in `src/` and its text. Without one, the program is the probe.
    pub source: Option<(&'a str, &'a str)>,
    pub rustflags: &'a str,
    /// Another target than this machine.
    pub cross: Option<&'a str>,
}

impl Consumer<'_> {
    /// Builds it for release, and returns the path of `artifact`.
    pub fn build(&self, artifact: &str) -> PathBuf {
        let Self {
            name,
            dependencies,
            manifest,
            ..
        } = self;
        let directory = empty_directory(name);
        let mut manifest = format!(
            "[workspace]\n[package]\nname = {name:?}\nedition = \"2024\"\n\
             [dependencies]\n{dependencies}\n{manifest}\n"
        );
        if dependencies.contains(&*PACKAGED) {
            manifest += &PATCH;
        }
        if let Some((file, text)) = self.source {
            fs::create_dir(directory.join("src")).unwrap();
            fs::write(directory.join("src").join(file), text).unwrap();
        } else {
            let probe = crate_root().join("tests/system/probe/main.rs");
            manifest += &format!("[[bin]]\nname = {name:?}\npath = {probe:?}\n");
        }
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        fs::copy(workspace().join("Cargo.lock"), directory.join("Cargo.lock")).unwrap();

        let target = scratch().join(if self.rustflags.is_empty() {
            "target"
        } else {
            "target-flags"
        });
        run(cargo(&directory, self.rustflags)
            .args(["build", "--release", "--target-dir"])
            .arg(&target)
            .args(self.cross.map(|cross| format!("--target={cross}"))));
        let built = target.join(self.cross.unwrap_or_default());
        built.join("release").join(artifact)
    }
}

/// The probe, on the packaged crate.
pub static PROBE: LazyLock<PathBuf> = LazyLock::new(|| {
    Consumer {
        name: "probe",
        dependencies: &PACKAGED,
        ..Consumer::default()
    }
    .build("probe")
});

/// The same with no assembly, AES or SHA instructions: the code that other architectures get.
pub static SOFTWARE_PROBE: LazyLock<PathBuf> = LazyLock::new(|| {
    let rustflags =
        r#"--cfg skye_no_asm --cfg aes_backend="soft" --cfg sha2_backend="soft" -D warnings"#;
    Consumer {
        name: "software",
        dependencies: &PACKAGED,
        rustflags,
        ..Consumer::default()
    }
    .build("software")
});
