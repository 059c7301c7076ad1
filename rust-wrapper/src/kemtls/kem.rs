//! ML-KEM from libcrux, in its unpacked form: a key's matrix is sampled once, not at each use.

use super::Error;
use crate::secret::Secret;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// A parameter set of ML-KEM (FIPS 203).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kem {
    /// ML-KEM-512.
    MlKem512,
    /// ML-KEM-768.
    #[default]
    MlKem768,
    /// ML-KEM-1024.
    MlKem1024,
}

pub(super) trait EncapsulationKey: Send + Sync {
    /// A ciphertext, and its shared secret.
    fn encapsulate(&self, coins: &[u8; 32]) -> (Vec<u8>, Secret<32>);
}

pub(super) trait DecapsulationKey: Send + Sync {
    /// Fails only on a ciphertext of the wrong length.
    fn decapsulate(&self, ciphertext: &[u8]) -> Result<Secret<32>, Error>;
    fn public_bytes(&self) -> Vec<u8>;
}

/// One parameter set on one of libcrux's back ends.
struct Implementation {
    generate: fn(&[u8; 64]) -> Box<dyn DecapsulationKey>,
    unpack: fn(&[u8]) -> Option<Box<dyn EncapsulationKey>>,
}

macro_rules! implementation {
    ($set:ident, $backend:ident, $Pair:ident, $Public:ident) => {{
        use libcrux_ml_kem::$set::$backend::{unpacked, validate_public_key};

        struct Pair(unpacked::$Pair);

        impl DecapsulationKey for Pair {
            fn decapsulate(&self, ciphertext: &[u8]) -> Result<Secret<32>, Error> {
                let ciphertext = ciphertext.try_into().map_err(|_| Error::IllegalParameter)?;
                Ok(Secret(unpacked::decapsulate(&self.0, &ciphertext)))
            }

            fn public_bytes(&self) -> Vec<u8> {
                let key = unpacked::key_pair_serialized_public_key(&self.0);
                key.as_slice().to_vec()
            }
        }

        impl Drop for Pair {
            fn drop(&mut self) {
                // libcrux wipes nothing. Its blank key is all zeros.
                self.0 = unpacked::init_key_pair();
                zeroize::optimization_barrier(&self.0);
            }
        }

        struct Public(unpacked::$Public);

        impl EncapsulationKey for Public {
            fn encapsulate(&self, coins: &[u8; 32]) -> (Vec<u8>, Secret<32>) {
                let (ciphertext, shared) = unpacked::encapsulate(&self.0, *coins);
                (ciphertext.as_slice().to_vec(), Secret(shared))
            }
        }

        Implementation {
            generate: |seed| {
                let mut pair = Box::new(Pair(unpacked::init_key_pair()));
                unpacked::generate_key_pair_mut(*seed, &mut pair.0);
                pair
            },
            unpack: |bytes| {
                let packed = bytes.try_into().ok().filter(validate_public_key)?;
                let mut key = Box::new(Public(unpacked::init_public_key()));
                unpacked::unpacked_public_key(&packed, &mut key.0);
                Some(key)
            },
        }
    }};
}

macro_rules! on_backend {
    ($kem:expr, $b:ident) => {
        match $kem {
            Kem::MlKem512 => implementation!(
                mlkem512,
                $b,
                MlKem512KeyPairUnpacked,
                MlKem512PublicKeyUnpacked
            ),
            Kem::MlKem768 => implementation!(
                mlkem768,
                $b,
                MlKem768KeyPairUnpacked,
                MlKem768PublicKeyUnpacked
            ),
            Kem::MlKem1024 => implementation!(
                mlkem1024,
                $b,
                MlKem1024KeyPairUnpacked,
                MlKem1024PublicKeyUnpacked
            ),
        }
    };
}

impl Kem {
    /// libcrux leaves the choice of a back end for unpacked keys to its caller.
    fn implementation(self) -> Implementation {
        #[cfg(target_arch = "x86_64")]
        if libcrux_platform::simd256_support() {
            return on_backend!(self, avx2);
        }
        on_backend!(self, portable)
    }

    /// The key of FIPS 203's seed `d ‖ z`.
    pub(super) fn generate(self, seed: &[u8; 64]) -> Box<dyn DecapsulationKey> {
        (self.implementation().generate)(seed)
    }

    /// Makes FIPS 203's checks of an encapsulation key, and unpacks it.
    pub(super) fn unpack(self, bytes: &[u8]) -> Result<Box<dyn EncapsulationKey>, Error> {
        (self.implementation().unpack)(bytes).ok_or(Error::InvalidKey)
    }

    pub(super) fn code(self) -> [u8; 2] {
        match self {
            Self::MlKem512 => [0xfe, 1],
            Self::MlKem768 => [0xfe, 2],
            Self::MlKem1024 => [0xfe, 3],
        }
    }

    pub(super) fn from_code(code: [u8; 2]) -> Result<Self, Error> {
        [Self::MlKem512, Self::MlKem768, Self::MlKem1024]
            .into_iter()
            .find(|kem| kem.code() == code)
            .ok_or(Error::UnsupportedVersion)
    }
}
