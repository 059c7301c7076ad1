//! ECIES with AES-128-GCM, then ECDSA with SHA-256 over what it gives, all on AWS-LC and P-256.

use super::aws_lc::{POINT, generate, parse, shared};
use super::scheme::Scheme;
use aws_lc_rs::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use aws_lc_rs::agreement::{self, PrivateKey};
use aws_lc_rs::digest::{Context, Digest, SHA256};
use aws_lc_rs::hkdf::{HKDF_SHA256, Salt};
use aws_lc_rs::signature::{
    ECDSA_P256_SHA256_FIXED, ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair,
    ParsedPublicKey,
};

/// What is sent is the ephemeral point, the tag and the signature.
const TAG: usize = 16;

pub struct AwsLcEcies {
    signing: EcdsaKeyPair,
    verifying: ParsedPublicKey,
    secret: PrivateKey,
    public: agreement::ParsedPublicKey,
}

/// Each key encrypts once, so the nonce is fixed.
fn cipher(shared: &[u8; 32], point: &[u8]) -> (LessSafeKey, Nonce) {
    let (extracted, info) = (Salt::new(HKDF_SHA256, b"").extract(shared), [point]);
    let key = extracted.expand(&info, &AES_128_GCM).expect("a short key");
    let nonce = Nonce::assume_unique_for_key([0; 12]);
    (LessSafeKey::new(UnboundKey::from(key)), nonce)
}

fn digest(parts: [&[u8]; 3]) -> Digest {
    let mut hash = Context::new(&SHA256);
    parts.iter().for_each(|part| hash.update(part));
    hash.finish()
}

impl Scheme for AwsLcEcies {
    fn new(_: usize) -> Self {
        let signing = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).expect("randomness");
        let verifying = ParsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, signing.public_key());
        let (secret, public) = generate();
        Self {
            verifying: verifying.expect("a point"),
            signing,
            secret,
            public: parse(public.as_ref()),
        }
    }

    fn seal(&self, buffer: &mut [u8]) -> Vec<u8> {
        let (ephemeral, point) = generate();
        let point = point.as_ref();
        let (key, nonce) = cipher(&shared(&ephemeral, self.public.clone()), point);
        let tag = key.seal_in_place_separate_tag(nonce, Aad::empty(), buffer);
        let tag = tag.expect("a message within GCM's limit");
        let digest = digest([buffer, point, tag.as_ref()]);
        let signature = self.signing.sign_digest(&digest).expect("a digest");
        [point, tag.as_ref(), signature.as_ref()].concat()
    }

    fn open(&self, extra: &[u8], buffer: &mut [u8]) {
        let (point, rest) = extra.split_at(POINT);
        let (tag, signature) = rest.split_at(TAG);
        self.verifying
            .verify_digest_sig(&digest([buffer, point, tag]), signature)
            .expect("an honest message");
        let (key, nonce) = cipher(&shared(&self.secret, parse(point)), point);
        key.open_in_place_separate_tag(nonce, Aad::empty(), tag, buffer)
            .expect("an honest message");
    }
}
