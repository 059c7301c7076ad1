//! The key schedule and the transcript. Callers wipe the stack afterwards.

use super::Error;
use skye_primitives::Secret;
use skye_primitives::Verdict;
use skye_primitives::hash::{Sha256, sha256};
use skye_primitives::hkdf::{self, hmac};

/// A secret, ready for HKDF-Expand-Label.
pub(super) struct Expander(hkdf::Expander);

impl Expander {
    pub(super) fn new(secret: &Secret<32>) -> Self {
        Self(hkdf::Expander::new(&secret.0))
    }

    /// RFC 8446's HKDF-Expand-Label.
    pub(super) fn expand<const N: usize>(&self, label: &str, context: &[u8]) -> Secret<N> {
        const PREFIX: &str = "tls13 ";
        let info = [
            &[0, N as u8, (PREFIX.len() + label.len()) as u8],
            PREFIX.as_bytes(),
            label.as_bytes(),
            &[context.len() as u8],
            context,
        ];
        self.0.expand(&info)
    }
}

/// The hash of the messages so far, and the current secret: ES, then HS, then MS.
pub(super) struct Schedule {
    transcript: Sha256,
    secret: Secret<32>,
}

impl Schedule {
    pub(super) fn new() -> Self {
        Self {
            transcript: Sha256::default(),
            secret: Secret::ZERO,
        }
    }

    pub(super) fn add_message(&mut self, message: &[u8]) {
        self.transcript.update(&[message]);
    }

    /// Sets ES from `ss_S`.
    pub(super) fn start(&mut self, shared: &Secret<32>) {
        self.secret = hkdf::extract(&[0; 32], &[&shared.0]);
    }

    /// Moves on to HS with `ss_e`, or to MS with `ss_C`.
    pub(super) fn advance(&mut self, shared: &Secret<32>) {
        let salt = Expander::new(&self.secret).expand::<32>("derived", &sha256(&[]));
        self.secret = hkdf::extract(&salt.0, &[&shared.0]);
    }

    /// Traffic secrets over the transcript so far.
    pub(super) fn traffic_secrets<const N: usize>(&self, labels: [&str; N]) -> [Secret<32>; N] {
        let (expander, hash) = (Expander::new(&self.secret), self.transcript.clone());
        let hash = hash.finish();
        labels.map(|label| expander.expand(label, &hash))
    }

    /// The MAC of the transcript so far.
    pub(super) fn finished(&self, label: &str) -> Secret<32> {
        let key = Expander::new(&self.secret).expand::<32>(label, &[]);
        hmac(&key.0, &[&self.transcript.clone().finish()])
    }

    pub(super) fn check_finished(&self, label: &str, mac: &[u8]) -> Result<(), Error> {
        let mac: &[u8; 32] = mac.try_into().map_err(|_| Error::Malformed)?;
        // The peer learns this from what follows.
        let right = Verdict::equal(&self.finished(label).0, mac).declassify();
        right.then_some(()).ok_or(Error::BadFinished)
    }
}
