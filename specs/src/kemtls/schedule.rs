//! The key schedule. A `transcript` is the plaintext handshake messages so far, joined.

use super::encoding::{number, vector};
use skye_primitives::hash::sha256;
use skye_primitives::hkdf::{self, hmac};

/// A KEM's shared secret, or a secret of the schedule.
pub type Secret = [u8; 32];

/// The schedule's `0`.
pub const ZERO: Secret = [0; 32];

/// RFC 8446's HKDF-Expand-Label (section 7.1).
pub fn expand_label<const N: usize>(secret: Secret, label: &[u8], context: &[u8]) -> [u8; N] {
    let (label, context) = (vector(1, &[b"tls13 ", label].concat()), vector(1, context));
    hkdf::expand(&secret, &[&number(2, N), &label, &context]).0
}

/// [`expand_label`] to the length of a secret.
pub fn expand(secret: Secret, label: &[u8], context: &[u8]) -> Secret {
    expand_label(secret, label, context)
}

/// `ES = Extract(0, ss_S)`.
pub fn early_secret(ss_s: Secret) -> Secret {
    hkdf::extract(&ZERO, &[&ss_s]).0
}

/// `HS = Extract(Expand(ES, "derived"), ss_e)`.
pub fn handshake_secret(es: Secret, ss_e: Secret) -> Secret {
    hkdf::extract(&expand(es, b"derived", &sha256(&[])), &[&ss_e]).0
}

/// `MS = Extract(Expand(HS, "derived"), ss_C)`, where `ss_C` is `0` unless the mode is mutual.
pub fn main_secret(hs: Secret, ss_c: Secret) -> Secret {
    hkdf::extract(&expand(hs, b"derived", &sha256(&[])), &[&ss_c]).0
}

/// Stage 1, `ETS`, over CH.
pub fn early_traffic_secret(es: Secret, transcript: &[u8]) -> Secret {
    expand(es, b"early data", &sha256(&[transcript]))
}

/// Stage 2, `CHTS`, over CH..SH.
pub fn client_handshake_traffic_secret(hs: Secret, transcript: &[u8]) -> Secret {
    expand(hs, b"c hs traffic", &sha256(&[transcript]))
}

/// Stage 3, `SHTS`, over CH..SH.
pub fn server_handshake_traffic_secret(hs: Secret, transcript: &[u8]) -> Secret {
    expand(hs, b"s hs traffic", &sha256(&[transcript]))
}

/// The MAC in SF, over CH..EE, or CH..SKC if the mode is mutual.
pub fn server_finished_mac(ms: Secret, transcript: &[u8]) -> [u8; 32] {
    hmac(&expand(ms, b"s finished", b""), &[&sha256(&[transcript])]).0
}

/// Stage 4, `SATS`, over CH..SF.
pub fn server_application_traffic_secret(ms: Secret, transcript: &[u8]) -> Secret {
    expand(ms, b"s ap traffic", &sha256(&[transcript]))
}

/// The MAC in CF, over CH..SF.
pub fn client_finished_mac(ms: Secret, transcript: &[u8]) -> [u8; 32] {
    hmac(&expand(ms, b"c finished", b""), &[&sha256(&[transcript])]).0
}

/// Stage 5, `CATS`, over CH..CF.
pub fn client_application_traffic_secret(ms: Secret, transcript: &[u8]) -> Secret {
    expand(ms, b"c ap traffic", &sha256(&[transcript]))
}
