//! Long-term keys, and their stored form:
//!
//! ```text
//! "KEMTLS" ‖ version (1) ‖ kind (1) ‖ KEM (2) ‖ key or seed ‖ SHA-256 of all that, cut to 8 bytes
//! ```

use super::{Error, Kem};
use crate::random::with_seed;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use rand_core::TryCryptoRng;
use ref_cast::{RefCastCustom, ref_cast_custom};
use skye_primitives::hash::sha256;
use skye_primitives::{Secret, Verdict, wipe};
use skye_specs::kemtls::{self as spec, kem_code, parse_kem};
use zeroize::Zeroizing;

const MAGIC: &[u8; 6] = b"KEMTLS";
const VERSION: u8 = 1;
const PUBLIC: u8 = 1;
const PRIVATE: u8 = 2;
const CHECKSUM: usize = 8;

fn store(kind: u8, kem: Kem, body: &[u8]) -> Vec<u8> {
    let parts: [&[u8]; _] = [
        MAGIC,
        &[VERSION, kind],
        &kem_code(kem),
        body,
        &[0; CHECKSUM],
    ];
    let mut stored = parts.concat();
    let end = stored.len() - CHECKSUM;
    let digest = sha256(&[&stored[..end]]);
    stored[end..].copy_from_slice(&digest[..CHECKSUM]);
    stored
}

fn load(expected_kind: u8, stored: &[u8]) -> Result<(Kem, &[u8]), Error> {
    let rest = match stored.strip_prefix(MAGIC) {
        Some([VERSION, rest @ ..]) => rest,
        Some([_, ..]) => return Err(Error::UnsupportedVersion),
        _ => return Err(Error::InvalidKey),
    };
    let Some((&[kind, high, low, ref body @ ..], checksum)) = rest.split_last_chunk::<CHECKSUM>()
    else {
        return Err(Error::InvalidKey);
    };
    let digest = sha256(&[&stored[..stored.len() - CHECKSUM]]);
    if !Verdict::equal(&digest[..CHECKSUM], checksum).declassify() {
        return Err(Error::InvalidKey);
    }
    if kind != expected_kind {
        return Err(Error::WrongKeyKind);
    }
    Ok((parse_kem(&[high, low]).map_err(Error::of)?, body))
}

/// A server's or a client's public key. Clones are cheap.
#[derive(Clone, RefCastCustom)]
#[repr(transparent)]
pub struct PublicKey(pub(super) Arc<spec::PublicKey>);

impl PublicKey {
    #[ref_cast_custom]
    pub(super) fn of(key: &Arc<spec::PublicKey>) -> &Self;

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(stored: &[u8]) -> Result<Self, Error> {
        // The bytes may turn out to be a private key.
        let (kem, bytes) = wipe::after_aead(|| load(PUBLIC, stored))?;
        spec::public_key(kem, bytes).map(Self).map_err(Error::of)
    }

    /// The stored form, which has a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        store(PUBLIC, self.kem(), &self.0.bytes)
    }

    /// The key's parameter set.
    pub fn kem(&self) -> Kem {
        self.0.kem
    }

    /// SHA-256 of the ML-KEM encapsulation key. A client names the server's key by it.
    pub fn fingerprint(&self) -> &[u8; 32] {
        &self.0.fingerprint
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        Verdict::equal(self.fingerprint(), other.fingerprint()).declassify()
    }
}

impl Eq for PublicKey {}

impl Hash for PublicKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint().hash(state);
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({:?}, ", self.kem())?;
        for byte in self.fingerprint() {
            write!(f, "{byte:02x}")?;
        }
        f.write_str(")")
    }
}

/// A server's or a client's private key.
///
/// Clones are cheap and share one copy, which is wiped when the last is dropped. `Debug` shows only
/// the public key.
///
/// ```
/// use skye_crypto::kemtls::{Kem, PrivateKey, PublicKey};
///
/// let key = PrivateKey::generate(Kem::MlKem1024, &mut getrandom::SysRng)?;
/// let (for_the_server, for_clients) = (key.to_bytes(), key.public_key().to_bytes());
///
/// let key = PrivateKey::from_bytes(&for_the_server)?;
/// assert_eq!(key.public_key(), &PublicKey::from_bytes(&for_clients)?);
/// # Ok::<(), skye_crypto::kemtls::Error>(())
/// ```
#[derive(Clone)]
pub struct PrivateKey {
    pub(super) pair: Arc<spec::PrivateKey>,
    seed: Arc<Secret<64>>,
}

impl PrivateKey {
    /// A new key. [`Kem::default`] is ML-KEM-768.
    pub fn generate(kem: Kem, rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Self, Error> {
        with_seed(rng, Error::Random, |seed| Self::from_seed(kem, seed))
    }

    /// The key of FIPS 203's seed `d ‖ z`, which must be secret and uniformly random.
    pub fn from_seed(kem: Kem, seed: &[u8; 64]) -> Self {
        wipe::after_kem(|| Self {
            pair: spec::private_key(kem, seed),
            seed: Arc::new(Secret(*seed)),
        })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(stored: &[u8]) -> Result<Self, Error> {
        let (kem, seed) = wipe::after_aead(|| load(PRIVATE, stored))?;
        let seed = seed.try_into().map_err(|_| Error::InvalidKey)?;
        Ok(Self::from_seed(kem, seed))
    }

    /// The stored form, which has a version and a checksum. It is not encrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let kem = self.public_key().kem();
        wipe::after_aead(|| Zeroizing::new(store(PRIVATE, kem, &self.seed.0)))
    }

    /// The key to hand out.
    pub fn public_key(&self) -> &PublicKey {
        PublicKey::of(&self.pair.public)
    }
}

impl zeroize::ZeroizeOnDrop for PrivateKey {}

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey")
            .field("public_key", self.public_key())
            .finish_non_exhaustive()
    }
}
