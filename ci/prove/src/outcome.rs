//! What a run says of a claim.

use std::time::Duration;

use crate::claims::Claim;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// The check gave the expected verdict, whatever the claim's kind.
    Proved,
    NotRechecked,
    Stale,
    Failed,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Proved, Self::NotRechecked, Self::Stale, Self::Failed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::NotRechecked => "not-rechecked",
            Self::Stale => "stale",
            Self::Failed => "failed",
        }
    }

    pub fn passes(self, strict: bool) -> bool {
        self == Self::Proved || (self == Self::NotRechecked && !strict)
    }
}

#[derive(Clone)]
pub struct Outcome<'a> {
    pub claim: &'a Claim,
    pub status: Status,
    /// Why it is not proved.
    pub reason: String,
    /// What this machine would need to check it.
    pub lacking: Option<String>,
    /// The programs that gave the verdict, with their versions.
    pub version: Option<String>,
    /// Whether an earlier run gave it, on the same bytes with the same programs.
    pub cached: bool,
    /// What was left out of a check that passed.
    pub note: Option<String>,
    /// The time of the processes that it rests on, shared ones included.
    pub time: Duration,
}

impl<'a> Outcome<'a> {
    pub fn new(claim: &'a Claim, status: Status, reason: impl Into<String>) -> Self {
        Self {
            claim,
            status,
            reason: reason.into(),
            lacking: None,
            version: None,
            cached: false,
            note: None,
            time: Duration::ZERO,
        }
    }
}
