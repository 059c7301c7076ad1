//! Keys in DER: SPKI and PKCS#8, as OpenSSL 3.5 has them for ML-KEM and its draft for X-Wing.
//!
//! In PKCS#8, X-Wing's private key is its seed, and ML-KEM's is the DER of this:
//!
//! ```text
//! CHOICE { seed [0] IMPLICIT OCTET STRING, expandedKey OCTET STRING,
//!          both SEQUENCE { seed OCTET STRING, expandedKey OCTET STRING } }
//! ```

use super::{KEMS, Kem, KeyError, PrivateKey, PublicKey};
use crate::key_file::der::{Form, decode, form};
use crate::key_file::within_limit;
use alloc::vec;
use alloc::vec::Vec;
use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{self, AnyRef, Encode, Tag, TagNumber, Tagged};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use skye_primitives::{Verdict, wipe};
use skye_specs::kemtls::parameters;
use zeroize::Zeroizing;

const ENCODES: &str = "a valid key has an encoding";
const SEED_TAG: Tag = Tag::ContextSpecific {
    constructed: false,
    number: TagNumber(0),
};

/// What PKCS#8 holds of a private key. X-Wing has only [`Seed`](Self::Seed).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pkcs8Form {
    /// The seed: OpenSSL's `seed-only`.
    Seed,
    /// The expanded decapsulation key: OpenSSL's `priv-only`.
    Expanded,
    /// Both: OpenSSL's `seed-priv`, its default.
    Both,
}

fn identifier(kem: Kem) -> AlgorithmIdentifierRef<'static> {
    const OIDS: [ObjectIdentifier; KEMS.len()] = [
        ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.4.1"),
        ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.4.2"),
        ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.4.3"),
        ObjectIdentifier::new_unwrap("1.3.6.1.4.1.62253.25722"),
    ];
    let index = KEMS.iter().position(|&known| known == kem);
    AlgorithmIdentifierRef {
        oid: OIDS[index.expect("every KEM is listed")],
        parameters: None,
    }
}

fn kem_of(algorithm: AlgorithmIdentifierRef) -> Result<Kem, KeyError> {
    let kem = KEMS
        .into_iter()
        .find(|&kem| identifier(kem).oid == algorithm.oid);
    match (kem, algorithm.parameters) {
        (None, _) => Err(KeyError::WrongAlgorithm),
        (Some(kem), None) => Ok(kem),
        (Some(_), Some(_)) => Err(KeyError::Der),
    }
}

/// Encodes into a buffer that never grows, which would leave a copy behind.
fn encode(value: &impl Encode) -> der::Result<Zeroizing<Vec<u8>>> {
    let mut buffer = Zeroizing::new(vec![0; value.encoded_len()?.try_into()?]);
    value.encode_to_slice(&mut buffer)?;
    Ok(buffer)
}

fn pkcs8(kem: Kem, private_key: &[u8]) -> der::Result<Zeroizing<Vec<u8>>> {
    encode(&PrivateKeyInfoRef::new(
        identifier(kem),
        OctetStringRef::new(private_key)?,
    ))
}

fn tagged(kem: Kem, tag: Tag, value: &[u8]) -> der::Result<Zeroizing<Vec<u8>>> {
    pkcs8(kem, &encode(&AnyRef::new(tag, value)?)?)
}

fn both(kem: Kem, seed: &[u8], expanded: &[u8]) -> der::Result<Zeroizing<Vec<u8>>> {
    let field = |value| AnyRef::new(Tag::OctetString, value);
    pkcs8(kem, &encode(&vec![field(seed)?, field(expanded)?])?)
}

fn must_equal(ours: &[u8], stored: &[u8]) -> Result<(), KeyError> {
    match Verdict::equal(ours, stored).declassify() {
        true => Ok(()),
        false => Err(KeyError::Mismatch),
    }
}

impl PublicKey {
    /// Reads SPKI.
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_der(der: &[u8]) -> Result<Self, KeyError> {
        within_limit(der)?;
        // The bytes may turn out to be a private key.
        let Form::Spki = wipe::after_hash(|| form(der))? else {
            return Err(KeyError::ExpectedPublicKey);
        };
        let info: SubjectPublicKeyInfoRef = decode(der)?;
        let kem = kem_of(info.algorithm)?;
        Self::from_raw(
            kem,
            info.subject_public_key.as_bytes().ok_or(KeyError::Der)?,
        )
    }

    /// SPKI, as `openssl pkey -pubout -outform DER` writes it.
    pub fn to_spki_der(&self) -> Vec<u8> {
        let info = SubjectPublicKeyInfoRef {
            algorithm: identifier(self.kem()),
            subject_public_key: BitStringRef::from_bytes(self.as_raw()).expect(ENCODES),
        };
        info.to_der().expect(ENCODES)
    }
}

impl PrivateKey {
    /// Reads unencrypted PKCS#8 in any [`Pkcs8Form`], or in the older ones that OpenSSL calls
    /// `bare-seed`, `bare-priv` and `oqskeypair`. All that the file holds must belong to one key.
    /// `der` is yours to wipe.
    ///
    /// # Errors
    ///
    /// The [`KeyError`] that names the cause.
    pub fn from_der(der: &[u8]) -> Result<Self, KeyError> {
        within_limit(der)?;
        wipe::after_kem(|| match form(der)? {
            Form::Spki => Err(KeyError::ExpectedPrivateKey),
            Form::Sec1 | Form::Sec1WithParameters => Err(KeyError::WrongAlgorithm),
            Form::Pkcs8 => {
                let info: PrivateKeyInfoRef = decode(der)?;
                let key = Self::read_field(kem_of(info.algorithm)?, info.private_key.as_bytes())?;
                if let Some(public) = info.public_key {
                    must_equal(key.public_key().as_raw(), public.raw_bytes())?;
                }
                Ok(key)
            }
        })
    }

    /// Reads PKCS#8's `privateKey`. Lengths tell the bare forms, whose every byte is secret.
    fn read_field(kem: Kem, field: &[u8]) -> Result<Self, KeyError> {
        let sizes = parameters(kem);
        let expanded_len = match sizes.expanded_len() {
            Some(len) if field.len() == len => return Self::read_expanded(kem, field),
            Some(len) if field.len() != sizes.seed_len() => len,
            _ => return Self::read_seed(kem, field),
        };
        let choice: AnyRef = decode(field)?;
        match (choice.tag(), choice.value()) {
            (SEED_TAG, seed) => Self::read_seed(kem, seed),
            (Tag::OctetString, pair) if pair.len() == expanded_len + sizes.public_len() => {
                let (expanded, public) = pair.split_at(expanded_len);
                let key = Self::read_expanded(kem, expanded)?;
                must_equal(key.public_key().as_raw(), public).map(|()| key)
            }
            (Tag::OctetString, expanded) => Self::read_expanded(kem, expanded),
            _ => {
                let [seed, expanded] = decode::<Vec<&OctetStringRef>>(field)?[..] else {
                    return Err(KeyError::Der);
                };
                let key = Self::read_seed(kem, seed.as_bytes())?;
                must_equal(&key.to_raw(), expanded.as_bytes()).map(|()| key)
            }
        }
    }

    /// Unencrypted PKCS#8, as `openssl pkey -outform DER` writes it: the seed and the expanded key,
    /// or the one of them that this key has.
    pub fn to_pkcs8_der(&self) -> Zeroizing<Vec<u8>> {
        let mut forms = [Pkcs8Form::Both, Pkcs8Form::Seed, Pkcs8Form::Expanded].into_iter();
        forms
            .find_map(|form| self.to_pkcs8_der_as(form))
            .expect(ENCODES)
    }

    /// Unencrypted PKCS#8 in this form, unless it takes a seed or an expanded key that this key lacks.
    pub fn to_pkcs8_der_as(&self, form: Pkcs8Form) -> Option<Zeroizing<Vec<u8>>> {
        let kem = self.public_key().kem();
        let expanded = || self.pair.unpacked.expanded_bytes();
        wipe::after_kem(|| {
            let der = match form {
                Pkcs8Form::Seed if kem == Kem::XWing => pkcs8(kem, self.seed()?),
                Pkcs8Form::Seed => tagged(kem, SEED_TAG, self.seed()?),
                Pkcs8Form::Expanded => tagged(kem, Tag::OctetString, &expanded()?),
                Pkcs8Form::Both => both(kem, self.seed()?, &expanded()?),
            };
            Some(der.expect(ENCODES))
        })
    }
}
