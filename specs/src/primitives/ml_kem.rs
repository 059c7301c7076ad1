//! ML-KEM (FIPS 203), with its randomness as an argument.

/// A parameter set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MlKem {
    /// ML-KEM-512.
    MlKem512,
    /// ML-KEM-768.
    MlKem768,
    /// ML-KEM-1024.
    MlKem1024,
}

/// Evaluates `$body` with `$library` standing for the parameter set's portable code in libcrux.
macro_rules! with_library {
    ($kem:expr, $library:ident, $body:block) => {
        match $kem {
            MlKem::MlKem512 => {
                use libcrux_ml_kem::mlkem512::portable as $library;
                $body
            }
            MlKem::MlKem768 => {
                use libcrux_ml_kem::mlkem768::portable as $library;
                $body
            }
            MlKem::MlKem1024 => {
                use libcrux_ml_kem::mlkem1024::portable as $library;
                $body
            }
        }
    };
}

/// The encapsulation key and the decapsulation key of the seed `d ‖ z`.
pub fn ml_kem_keygen(kem: MlKem, seed: [u8; 64]) -> (Vec<u8>, Vec<u8>) {
    with_library!(kem, library, {
        let pair = library::generate_key_pair(seed);
        (pair.pk().to_vec(), pair.sk().to_vec())
    })
}

/// A ciphertext and its shared secret, unless the key fails the checks of section 7.2.
pub fn ml_kem_encaps(kem: MlKem, pk: &[u8], coins: [u8; 32]) -> Option<(Vec<u8>, [u8; 32])> {
    with_library!(kem, library, {
        let pk = pk.try_into().ok().filter(library::validate_public_key)?;
        let (ciphertext, shared) = library::encapsulate(&pk, coins);
        Some((ciphertext.as_slice().to_vec(), shared))
    })
}

/// The shared secret, unless a length is wrong.
pub fn ml_kem_decaps(kem: MlKem, sk: &[u8], ciphertext: &[u8]) -> Option<[u8; 32]> {
    with_library!(kem, library, {
        let (sk, ciphertext) = (sk.try_into().ok()?, ciphertext.try_into().ok()?);
        Some(library::decapsulate(&sk, &ciphertext))
    })
}
