//! A scratch copy of `fixtures/project`, and runs of the driver in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use skye_prove::files;
use tempfile::TempDir;

pub const CLAIMS: &str = "proofs/claims.toml";
pub const JUNIT: &str = "target/prove/junit.xml";
pub const PINNED: &str = "proofs/statements.txt";
pub const LOCK: &str = "proofs/claims.lock";

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub struct Fixture(TempDir);

/// An entry of `claims.toml` that expects `holds`.
pub fn claim(id: &str, tool: &str, check: &str) -> String {
    let kind = match check {
        _ if check.contains("check.generated") => "comparison",
        _ if check.contains("check.test") => "test",
        _ => "theorem",
    };
    format!(
        "[[claim]]\nid = '{id}'\nkind = '{kind}'\nsentence = 'It holds.'\ntool = '{tool}'\nexpect = 'holds'\n{check}\n"
    )
}

impl Fixture {
    /// Two claims of the stub prover, with a lock that matches.
    pub fn new() -> Self {
        let root = TempDir::with_prefix("a project ").unwrap();
        files::mirror(&fixtures().join("project"), root.path(), &["*"]).unwrap();
        Self(root)
    }

    pub fn with_claims(claims: &str) -> Self {
        let fixture = Self::new();
        fixture.write(CLAIMS, &format!("version = 1\n{claims}"));
        fixture
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        files::read(&self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        files::update(&self.path(path), text).unwrap();
    }

    pub fn remove(&self, path: &str) {
        files::remove(&self.path(path)).unwrap();
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "no {old:?} in {path}");
        self.write(path, &text.replace(old, new));
    }

    /// The driver, on a machine without the stub prover.
    pub fn bare(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skye-prove"));
        command
            .current_dir(self.0.path())
            .env_remove("JASMIN_ECLIB");
        command.args(arguments.split(' '));
        command
    }

    /// The driver, with the stubs first on PATH.
    pub fn equipped(&self, arguments: &str) -> Command {
        let (stubs, path) = (fixtures().join("bin"), std::env::var("PATH").unwrap());
        let mut command = self.bare(arguments);
        command.env("PATH", format!("{}:{path}", stubs.display()));
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.finish(&mut self.equipped(arguments))
    }

    pub fn run_bare(&self, arguments: &str) -> Run {
        self.finish(&mut self.bare(arguments))
    }

    pub fn finish(&self, command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let report = files::read(&self.path("target/prove/report.json")).unwrap_or("[]".into());
        Run {
            code: output.status.code().unwrap(),
            text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
            report: serde_json::from_str(&report).unwrap(),
        }
    }
}

pub struct Run {
    code: i32,
    text: String,
    pub report: Vec<BTreeMap<String, serde_json::Value>>,
}

impl Run {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "no {words:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        assert!(!self.text.contains(words), "{words:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn reports(&self, statuses: &[&str]) -> &Self {
        let reported: Vec<_> = self.report.iter().map(|row| &row["status"]).collect();
        assert_eq!(reported, statuses, "{}", self.text);
        self
    }

    /// The only claim failed, for this reason.
    #[track_caller]
    pub fn fails_with(&self, reason: &str) -> &Self {
        self.exits(1).reports(&["failed"]).says(reason)
    }
}
