//! What a prover says of a query.

use crate::claims::Verdict;

pub struct Answer {
    /// `None` if the prover could not decide.
    pub verdict: Option<Verdict>,
    /// The query with its verdict, then any remarks, without what differs between versions.
    pub lines: Vec<String>,
    /// Probabilities and running times, which another version may derive otherwise.
    pub bounds: Vec<String>,
}

impl Answer {
    pub fn new(line: String, verdict: Option<Verdict>) -> Self {
        Self {
            verdict,
            lines: vec![line],
            bounds: Vec::new(),
        }
    }

    pub fn line(&self) -> &str {
        &self.lines[0]
    }
}
