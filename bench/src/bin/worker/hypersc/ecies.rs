//! ECIES, then ECDSA over what it gives, put together from the `p256` and `aes-gcm` crates.
//!
//! For many receivers, the message is encrypted and signed once, and one ephemeral key serves them all.

use super::gcm::{decrypt, encrypt};
use super::random::{random, rng};
use super::scheme::{Group, Scheme};
use p256::ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier};
use p256::ecdsa::{Signature, SigningKey};
use p256::elliptic_curve::Generate;
use p256::elliptic_curve::sec1::ToSec1Point;
use p256::{PublicKey, SecretKey};
use sha2::{Digest, Sha256};

/// What is sent is the signature, then the compressed ephemeral key and the message's tag, then for
/// each of many receivers an encrypted key and its tag.
const SIGNATURE: usize = 64;
const POINT: usize = 33;

pub struct EciesEcdsa {
    sender: SigningKey,
    receivers: Vec<(SecretKey, PublicKey)>,
}

fn shared_key(own: &SecretKey, other: &PublicKey, ephemeral: &[u8]) -> [u8; 16] {
    let mut key = [0; 16];
    let extracted = own.diffie_hellman(other).extract::<Sha256>(None);
    extracted.expand(ephemeral, &mut key).expect("a short key");
    key
}

fn ephemeral() -> (SecretKey, Vec<u8>) {
    let key = SecretKey::generate_from_rng(&mut rng());
    let point = key.public_key().to_sec1_point(true).as_bytes().to_vec();
    (key, point)
}

fn digest(point: &[u8], tag: &[u8], ciphertext: &[u8]) -> [u8; 32] {
    let hash = Sha256::new().chain_update(point).chain_update(tag);
    hash.chain_update(ciphertext).finalize().into()
}

impl EciesEcdsa {
    fn encrypt_and_sign(&self, key: [u8; 16], point: &[u8], buffer: &mut [u8]) -> Vec<u8> {
        let tag = encrypt(key, buffer);
        let signature: Signature = self
            .sender
            .sign_prehash(&digest(point, &tag, buffer))
            .expect("a digest");
        [&signature.to_bytes()[..], point, &tag].concat()
    }

    /// The key shared with the first receiver, the message's tag, and the rest.
    fn verify<'a>(&self, extra: &'a [u8], buffer: &[u8]) -> ([u8; 16], &'a [u8], &'a [u8]) {
        let (signature, rest) = extra.split_at(SIGNATURE);
        let (point, rest) = rest.split_at(POINT);
        let (tag, rest) = rest.split_at(16);
        let signature = Signature::from_slice(signature).expect("a signature");
        let verdict = self
            .sender
            .verifying_key()
            .verify_prehash(&digest(point, tag, buffer), &signature);
        verdict.expect("an honest message");
        let other = PublicKey::from_sec1_bytes(point).expect("a point");
        (shared_key(&self.receivers[0].0, &other, point), tag, rest)
    }
}

impl Scheme for EciesEcdsa {
    fn new(receivers: usize) -> Self {
        let pair = |_| {
            let key = SecretKey::generate_from_rng(&mut rng());
            (key.clone(), key.public_key())
        };
        Self {
            sender: SigningKey::generate_from_rng(&mut rng()),
            receivers: (0..receivers).map(pair).collect(),
        }
    }

    fn seal(&self, buffer: &mut [u8]) -> Vec<u8> {
        let (own, point) = ephemeral();
        self.encrypt_and_sign(
            shared_key(&own, &self.receivers[0].1, &point),
            &point,
            buffer,
        )
    }

    fn open(&self, extra: &[u8], buffer: &mut [u8]) {
        let (key, tag, _) = self.verify(extra, buffer);
        decrypt(key, buffer, tag);
    }
}

impl Group for EciesEcdsa {
    fn seal_multi(&self, buffer: &mut [u8]) -> Vec<u8> {
        let ((own, point), key) = (ephemeral(), random());
        let mut extra = self.encrypt_and_sign(key, &point, buffer);
        for (_, public) in &self.receivers {
            let mut wrapped = key;
            let tag = encrypt(shared_key(&own, public, &point), &mut wrapped);
            extra.extend([wrapped, tag].as_flattened());
        }
        extra
    }

    fn open_multi(&self, extra: &[u8], buffer: &mut [u8]) {
        let (shared, tag, blocks) = self.verify(extra, buffer);
        let mut key = *blocks.first_chunk().expect("a block");
        decrypt(shared, &mut key, &blocks[16..32]);
        decrypt(key, buffer, tag);
    }
}
