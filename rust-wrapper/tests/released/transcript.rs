//! A record of what calls returned, and its comparison with the release's.

use sha2::{Digest, Sha256, Sha512};
use std::fmt::{Debug, Display};
use std::fs;

/// Bytes that depend on `label` alone, and not on some version of a generator.
pub fn seed<const N: usize>(label: impl Display) -> [u8; N] {
    let blocks = (0..).flat_map(|block| Sha512::digest(format!("{label} {block}")));
    blocks.take(N).collect::<Vec<_>>().try_into().unwrap()
}

pub fn replaced(bytes: &[u8], at: usize, with: &[u8]) -> Vec<u8> {
    [&bytes[..at], with, &bytes[at + with.len()..]].concat()
}

pub fn flipped(bytes: &[u8], at: usize) -> Vec<u8> {
    replaced(bytes, at, &[bytes[at] ^ (1 << (at % 8))])
}

/// What a call did: a verdict in words, and named byte strings.
pub struct Outcome {
    verdict: String,
    values: Vec<(&'static str, Vec<u8>)>,
}

impl Outcome {
    pub fn new(verdict: impl Display) -> Self {
        let (verdict, values) = (verdict.to_string(), Vec::new());
        Self { verdict, values }
    }

    pub fn ok(bytes: impl AsRef<[u8]>) -> Self {
        Self::new("ok").with("out", bytes)
    }

    pub fn of(result: Result<impl AsRef<[u8]>, impl Debug>) -> Self {
        result.map_or_else(Self::refused, Self::ok)
    }

    pub fn refused(error: impl Debug) -> Self {
        Self::new(format!("{error:?}"))
    }

    pub fn noting(mut self, words: impl Display) -> Self {
        self.verdict += &format!(", {words}");
        self
    }

    pub fn with(mut self, name: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        self.values.push((name, bytes.as_ref().to_vec()));
        self
    }

    /// Adds the saved state after the call, or that it is as before.
    pub fn with_state(self, before: &[u8], after: &[u8]) -> Self {
        match before == after {
            true => self.noting("unchanged"),
            false => self.noting("changed").with("state", after),
        }
    }

    /// Short values are in hex. A longer one is its length, `#`, and the start of its SHA-256.
    fn text(&self) -> String {
        let value = |(name, bytes): &(_, Vec<u8>)| match bytes.len() {
            0 => String::new(),
            1..=16 => format!(" {name}={}", hex::encode(bytes)),
            length => format!(" {name}={length}#{}", short(Sha256::new_with_prefix(bytes))),
        };
        self.verdict.clone() + &self.values.iter().map(value).collect::<String>()
    }
}

fn short(hash: Sha256) -> String {
    hex::encode(&hash.finalize()[..8])
}

#[derive(Default)]
pub struct Transcript(Vec<String>);

impl Transcript {
    pub fn section(&mut self, title: impl Display) {
        self.0.push(format!("# {title}"));
    }

    pub fn step(&mut self, name: impl Display, outcome: Outcome) {
        self.0.push(format!("{name}: {}", outcome.text()));
    }

    /// Records `attempt` on each of `0..count`: the runs of one verdict, and a digest of everything.
    pub fn each(
        &mut self,
        name: impl Display,
        count: usize,
        mut attempt: impl FnMut(usize) -> Outcome,
    ) {
        let mut hash = Sha256::new();
        let verdict = |at| {
            let outcome = attempt(at);
            hash.update(outcome.text() + "\n");
            (at, outcome.verdict)
        };
        let verdicts: Vec<_> = (0..count).map(verdict).collect();
        for run in verdicts.chunk_by(|a, b| a.1 == b.1) {
            let (first, verdict) = &run[0];
            let end = first + run.len();
            self.0.push(format!("{name} {first}..{end}: {verdict}"));
        }
        self.0.push(format!("{name}, all: #{}", short(hash)));
    }

    /// Records `attempt` on `honest`, then with a byte more, a bit flipped in each byte, and each cut.
    pub fn damage(
        &mut self,
        title: impl Display,
        honest: &[u8],
        mut attempt: impl FnMut(&[u8]) -> Outcome,
    ) {
        self.section(format!("{title}, {} bytes", honest.len()));
        self.step("whole", attempt(honest));
        self.step("extended", attempt(&[honest, &[0]].concat()));
        self.each("flip", honest.len(), |at| attempt(&flipped(honest, at)));
        self.each("cut", honest.len(), |at| attempt(&honest[..at]));
    }

    /// Leaves this transcript in the build directory, and fails unless it is the release's.
    pub fn compare(self, name: &str) {
        let ours = format!("{}/{name}.txt", env!("CARGO_TARGET_TMPDIR"));
        fs::write(&ours, self.0.join("\n") + "\n").unwrap();
        let root = env!("CARGO_MANIFEST_DIR");
        let path = format!("{root}/../vectors/released/{name}.txt");
        let released = corrected(fs::read_to_string(&path).expect(&path), root);
        for (line, (released, now)) in (1..).zip(released.lines().zip(&self.0)) {
            assert_eq!(released, now, "line {line} of {path} and {ours}");
        }
        assert_eq!(released.lines().count(), self.0.len(), "{path} and {ours}");
    }
}

/// The release's transcript, with the results that were wrong in it replaced.
fn corrected(transcript: String, root: &str) -> String {
    let corrections = fs::read_to_string(format!("{root}/../vectors/released/corrections.txt"));
    let corrections = corrections.unwrap();
    corrections.split("\n\n").fold(transcript, |text, hunk| {
        let side = |mark| {
            let lines = hunk.lines().filter_map(|line| line.strip_prefix(mark));
            lines.collect::<Vec<_>>().join("\n")
        };
        assert!(text.matches(&side("- ")).count() <= 1, "{hunk}");
        text.replace(&side("- "), &side("+ "))
    })
}
