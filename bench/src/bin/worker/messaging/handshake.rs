//! One side of a handshake with a one-time prekey: from its own key pairs and the bytes of the peer's
//! public keys to the shared key. Neither side generates keys or checks signatures on the clock.
//!
//! Generating a key costs MuDH more than X3DH, by the square root and the inversion that fix its sign.
//! An initiator pays that once a handshake, and these rows leave it out.

use super::inputs::INFO;
use crate::run::Run;
use anyhow::{Result, bail};
use hkdf::Hkdf;
use sha2::Sha256;
use skye_crypto::mudh::PublicKey;
use skye_crypto::mudh::hazmat::{self, KeyPair};
use std::hint::black_box;
use std::time::Duration;

/// IK_A, EK_A, IK_B, SPK_B and OPK_B.
const SECRETS: [[u8; 32]; 5] = [[1; 32], [2; 32], [3; 32], [4; 32], [5; 32]];

/// X3DH's pairs, as places in `SECRETS`: the initiator's key, then the responder's.
const PAIRS: [(usize, usize); 4] = [(0, 3), (1, 2), (1, 3), (1, 4)];

/// `dh` takes the place of one's own secret key, and the peer's public key.
fn x3dh(run: Run, public: [[u8; 32]; 5], dh: impl Fn(usize, &[u8; 32]) -> [u8; 32]) -> Duration {
    let initiator = run.workload == "initiator";
    let pairs = PAIRS.map(|(a, b)| if initiator { (a, b) } else { (b, a) });
    run.time(|_| {
        let (mut secret, mut key) = ([[0xff; 32]; 5], [0; 32]);
        for (out, (own, theirs)) in secret[1..].iter_mut().zip(black_box(pairs)) {
            *out = dh(own, black_box(&public[theirs]));
        }
        let prk = Hkdf::<Sha256>::new(None, secret.as_flattened());
        prk.expand(INFO, &mut key).expect("a short output");
        black_box(key);
    })
}

pub fn time(run: Run) -> Result<Duration> {
    let pairs = SECRETS.each_ref().map(KeyPair::from_secret);
    let public = pairs.each_ref().map(|pair| *pair.public_key().as_bytes());
    let checked = |at: usize| PublicKey::from_bytes(black_box(&public[at])).expect("a valid key");
    let [ik_a, ek_a, ik_b, spk_b, opk_b] = black_box(&pairs);
    Ok(match (run.implementation, run.workload) {
        ("mudh", "initiator") => run.time(|_| {
            let [ik_b, spk_b, opk_b] = [2, 3, 4].map(checked);
            let key = hazmat::initiate(ik_a, ek_a, &ik_b, &spk_b, Some(&opk_b), None, INFO);
            black_box(key.expect("honest keys"));
        }),
        ("mudh", _) => run.time(|_| {
            let [ik_a, ek_a] = [0, 1].map(checked);
            let key = hazmat::respond(ik_b, spk_b, Some(opk_b), &ik_a, &ek_a, None, INFO);
            black_box(key.expect("honest keys"));
        }),
        ("x25519-dalek", _) => {
            let secrets = SECRETS.map(x25519_dalek::StaticSecret::from);
            x3dh(run, public, |own, &theirs| {
                let shared = secrets[own].diffie_hellman(&theirs.into());
                assert!(shared.was_contributory());
                shared.to_bytes()
            })
        }
        #[cfg(feature = "aws-lc")]
        ("aws-lc", _) => {
            use aws_lc_rs::agreement::{PrivateKey, UnparsedPublicKey, X25519, agree};
            let secrets = SECRETS
                .iter()
                .map(|secret| PrivateKey::from_private_key(&X25519, secret));
            let secrets = secrets.collect::<Result<Vec<_>, _>>()?;
            x3dh(run, public, |own, theirs| {
                let theirs = UnparsedPublicKey::new(&X25519, theirs);
                let copy = |shared: &[u8]| shared.try_into().map_err(drop);
                agree(&secrets[own], theirs, (), copy).expect("honest keys")
            })
        }
        (other, _) => bail!("no handshake {other:?}"),
    })
}
