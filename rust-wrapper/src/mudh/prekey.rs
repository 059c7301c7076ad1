//! A signed prekey with its secrets. In pqMuDH each has a KEM prekey, and the two rotate together.

use super::bundle::{KEM_PREKEY_LABEL, SIGNED_PREKEY_LABEL};
use super::format::{Fields, SecretWriter};
use super::kem::KemKeyPair;
use super::keys::KeyPair;
use super::seed::stretch;
use super::xeddsa::{self, Signature};
use super::{Bundle, Error, Identity, Protocol};
use alloc::boxed::Box;
use skye_primitives::wipe;

pub(super) struct SignedPrekey {
    pub(super) pair: KeyPair,
    signature: Signature,
    pub(super) kem: Option<(KemKeyPair, Signature)>,
}

impl SignedPrekey {
    pub(super) fn new(identity: &Identity, protocol: Protocol, seed: &[u8; 32]) -> Self {
        wipe::after_curve25519(|| {
            let sign =
                |label, key: &[u8]| xeddsa::sign(&identity.0, label, key, &stretch(seed, label));
            let pair = KeyPair::from_secret(&stretch(seed, "spk"));
            let kem = (protocol == Protocol::PqMudh).then(|| {
                let pair = KemKeyPair::from_seed(&stretch(seed, "pqpk"));
                let signature = sign(KEM_PREKEY_LABEL, pair.public_key());
                (pair, signature)
            });
            let signature = sign(SIGNED_PREKEY_LABEL, pair.public_key().as_bytes());
            Self {
                pair,
                signature,
                kem,
            }
        })
    }

    pub(super) fn bundle(&self, identity: &Identity) -> Bundle {
        let kem = self.kem.as_ref();
        Bundle {
            identity: *identity.public_key(),
            signed: (*self.pair.public_key(), self.signature),
            one_time: None,
            kem: kem.map(|(pair, signature)| Box::new((*pair.public_key(), *signature))),
        }
    }

    pub(super) fn write(&self, out: &mut SecretWriter) {
        out.put(self.pair.secret());
        out.put(&self.signature);
        if let Some((pair, signature)) = &self.kem {
            out.put(pair.seed());
            out.put(signature);
        }
    }

    pub(super) fn read(
        fields: &mut Fields<'_>,
        identity: &Identity,
        has_kem: bool,
    ) -> Result<Self, Error> {
        let (secret, signature) = (fields.array()?, fields.array()?);
        let kem = fields.array_if(has_kem)?.zip(fields.array_if(has_kem)?);
        let prekey = Self {
            pair: KeyPair::from_secret(secret),
            signature: *signature,
            kem: kem.map(|(seed, signature)| (KemKeyPair::from_seed(seed), *signature)),
        };
        prekey.bundle(identity).verify()?;
        Ok(prekey)
    }
}
