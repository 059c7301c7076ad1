//! X-Wing (draft-connolly-cfrg-xwing-kem): ML-KEM-768 and X25519, joined by SHA3-256.
//!
//! A key or a ciphertext is ML-KEM's, and then 32 bytes of X25519's.

use super::{DecapsulationKey, EncapsulationKey, Implementation, MlKem, Private, Public};
use crate::Secret;
use crate::bytes::Part;
use crate::curve25519::{x25519, x25519_base};
use alloc::boxed::Box;
use alloc::vec::Vec;
use libcrux_sha3::{sha256 as sha3_256, shake256};
use zeroize::Zeroizing;

const LABEL: &[u8; 6] = br"\.//^\";

pub(super) const IMPLEMENTATION: Implementation = Implementation {
    generate: |seed| Box::new(Pair::from_seed(seed.part::<0, 32>())),
    is_valid: |bytes| {
        let halves = bytes.split_last_chunk::<32>();
        halves.is_some_and(|(lattice, _)| EncapsulationKey::is_valid(MlKem::MlKem768, lattice))
    },
    unpack: |bytes| Box::new(Key::from_bytes(bytes).expect("a valid key")),
    unpack_expanded: |_| None,
};

fn combine(ss_m: &Secret<32>, ss_x: &Secret<32>, ct_x: &[u8; 32], pk_x: &[u8; 32]) -> Secret<32> {
    let mut input = Secret::<{ 4 * 32 + LABEL.len() }>::ZERO;
    let (fields, label) = input.0.as_chunks_mut::<32>();
    fields.copy_from_slice(&[ss_m.0, ss_x.0, *ct_x, *pk_x]);
    label.copy_from_slice(LABEL);
    Secret(sha3_256(&input.0))
}

/// An encapsulation key.
pub struct Key {
    lattice: EncapsulationKey,
    pk_x: [u8; 32],
}

impl Key {
    /// Makes ML-KEM's checks. X25519 takes any bytes.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (lattice, &pk_x) = bytes.split_last_chunk()?;
        let lattice = EncapsulationKey::from_bytes(MlKem::MlKem768, lattice)?;
        Some(Self { lattice, pk_x })
    }

    /// The draft's `EncapsulateDerand`.
    pub fn encapsulate_derand(&self, eseed: &[u8; 64]) -> (Vec<u8>, Secret<32>) {
        let (mut ciphertext, ss_m) = self.lattice.encapsulate(eseed.part::<0, 32>());
        let ek_x = eseed.part::<32, 32>();
        let (ct_x, ss_x) = (x25519_base(ek_x), x25519(ek_x, &self.pk_x));
        ciphertext.extend_from_slice(&ct_x);
        (ciphertext, combine(&ss_m, &ss_x, &ct_x, &self.pk_x))
    }
}

impl Public for Key {
    fn encapsulate(&self, coins: &[u8; 32]) -> (Vec<u8>, Secret<32>) {
        self.encapsulate_derand(&Secret(shake256(coins)).0)
    }
}

struct Pair {
    lattice: DecapsulationKey,
    sk_x: Secret<32>,
    pk_x: [u8; 32],
}

impl Pair {
    fn from_seed(seed: &[u8; 32]) -> Self {
        let expanded = Secret::<96>(shake256(seed));
        let sk_x = Secret(*expanded.0.part::<64, 32>());
        Self {
            lattice: DecapsulationKey::from_seed(MlKem::MlKem768, expanded.0.part::<0, 64>()),
            pk_x: x25519_base(&sk_x.0),
            sk_x,
        }
    }
}

impl Private for Pair {
    fn decapsulate(&self, ciphertext: &[u8]) -> Option<Secret<32>> {
        let (ct_m, ct_x) = ciphertext.split_last_chunk()?;
        let ss_m = self.lattice.decapsulate(ct_m)?;
        let ss_x = x25519(&self.sk_x.0, ct_x);
        Some(combine(&ss_m, &ss_x, ct_x, &self.pk_x))
    }

    fn public_bytes(&self) -> Vec<u8> {
        [&self.lattice.public_bytes()[..], &self.pk_x].concat()
    }

    fn expanded_bytes(&self) -> Option<Zeroizing<Vec<u8>>> {
        None
    }
}
