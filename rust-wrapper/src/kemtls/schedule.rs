//! The key schedule and the transcript. Callers wipe the stack afterwards.

use super::Error;
use crate::secret::Secret;
use ctutils::CtEq;
use hkdf::Hkdf;
use sha2::{Digest, Sha256};

/// A secret, ready for HKDF-Expand-Label.
pub(super) struct Expander(Hkdf<Sha256>);

impl Expander {
    pub(super) fn new(secret: &Secret<32>) -> Self {
        Self(Hkdf::from_prk(&secret.0).expect("a PRK of one hash length"))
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
        let mut output = Secret::ZERO;
        self.0
            .expand_multi_info(&info, &mut output.0)
            .expect("one hash length is within HKDF's limit");
        output
    }
}

/// HMAC-SHA-256, which is also HKDF-Extract with the key as its salt.
fn hmac(key: &Secret<32>, message: &[u8]) -> Secret<32> {
    Secret(Hkdf::<Sha256>::extract(Some(&key.0), message).0.into())
}

/// The hash of the messages so far, and the current secret: ES, then HS, then MS.
pub(super) struct Schedule {
    transcript: Sha256,
    secret: Secret<32>,
}

impl Schedule {
    pub(super) fn new() -> Self {
        Self {
            transcript: Sha256::new(),
            secret: Secret::ZERO,
        }
    }

    pub(super) fn add_message(&mut self, message: &[u8]) {
        self.transcript.update(message);
    }

    /// Sets ES from `ss_S`.
    pub(super) fn start(&mut self, shared: &Secret<32>) {
        self.secret = hmac(&Secret::ZERO, &shared.0);
    }

    /// Moves on to HS with `ss_e`, or to MS with `ss_C`.
    pub(super) fn advance(&mut self, shared: &Secret<32>) {
        let salt = Expander::new(&self.secret).expand("derived", &Sha256::digest([]));
        self.secret = hmac(&salt, &shared.0);
    }

    /// Traffic secrets over the transcript so far.
    pub(super) fn traffic_secrets<const N: usize>(&self, labels: [&str; N]) -> [Secret<32>; N] {
        let (expander, hash) = (Expander::new(&self.secret), self.transcript.clone());
        let hash = hash.finalize();
        labels.map(|label| expander.expand(label, &hash))
    }

    /// The MAC of the transcript so far.
    pub(super) fn finished(&self, label: &str) -> Secret<32> {
        let key = Expander::new(&self.secret).expand(label, &[]);
        hmac(&key, &self.transcript.clone().finalize())
    }

    pub(super) fn check_finished(&self, label: &str, mac: &[u8]) -> Result<(), Error> {
        let mac: &[u8; 32] = mac.try_into().map_err(|_| Error::Malformed)?;
        declassify_finished(self.finished(label).0.ct_eq(mac))
    }
}

/// The one place where the handshake branches on a secret. The peer learns the verdict anyway.
#[inline(never)]
fn declassify_finished(equal: ctutils::Choice) -> Result<(), Error> {
    if equal.to_bool() {
        // Keeps the branch here, where the constant-time test allows it.
        core::hint::black_box(());
        return Ok(());
    }
    Err(Error::BadFinished)
}
