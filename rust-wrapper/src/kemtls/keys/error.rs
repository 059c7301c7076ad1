//! Why a key was refused, and what to do about it.

use core::fmt;

/// Why a key was refused. Where a command converts the file, the message has it between backticks,
/// with `FILE` for the file's name. The commands take OpenSSL 3.5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyError {
    /// The KEM has no key or seed of this length.
    Length,
    /// A coefficient is not below ML-KEM's modulus.
    OutOfRange,
    /// The seed, the secret vector, the public key and its hash do not all belong to one key.
    Mismatch,
    /// The key is for neither ML-KEM nor X-Wing.
    WrongAlgorithm,
    /// The private key is encrypted.
    Encrypted,
    /// A private key was given for a public one.
    ExpectedPublicKey,
    /// A public key was given for a private one.
    ExpectedPrivateKey,
    /// A certificate, or a request for one, was given for a key.
    Certificate,
    /// The bytes are not the DER of a key.
    Der,
    /// The input is empty, or holds nothing that we know for a key.
    NoPemKey,
    /// A PEM block has no matching end, or is not Base64.
    Pem,
    /// The text holds more than one key of the kind that was asked for.
    SeveralKeys,
    /// The input is longer than 1 MiB.
    TooLong,
    /// A seed on its own, which does not say what KEM it is for.
    BareSeed,
    /// A raw key, which `from_raw` reads.
    BareKey,
    /// What `to_bytes` wrote, which `from_bytes` reads.
    Stored,
    /// What `openssl` prints with `-text -noout`.
    Printout,
    /// A PKCS#12 archive.
    Pkcs12,
    /// A key in a format of SSH, OpenPGP or Java, or a JSON Web Key.
    OtherFormat,
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Length => {
                "the length does not fit the KEM: for ML-KEM-512, -768 and -1024 a public key has \
                 800, 1184 or 1568 bytes, an expanded private key 1632, 2400 or 3168, and a seed \
                 64; for X-Wing a public key has 1216, and a seed 32"
            }
            Self::OutOfRange => "the key is damaged, or is not ML-KEM's: a coefficient is 3329 or more",
            Self::Mismatch => "the private key is damaged: its parts do not belong to one key",
            Self::WrongAlgorithm => {
                "the key is for another algorithm than ML-KEM or X-Wing: make one with \
                 `openssl genpkey -algorithm ML-KEM-768 -out new.pem`"
            }
            Self::Encrypted => {
                "the private key is encrypted: decrypt it with `openssl pkey -in FILE -out new.pem`"
            }
            Self::ExpectedPublicKey => {
                "this is a private key, and a public key is needed: read it as a PrivateKey and call \
                 public_key, or for ML-KEM run `openssl pkey -in FILE -pubout -out new.pem`"
            }
            Self::ExpectedPrivateKey => "this is a public key, and a private key is needed",
            Self::Certificate => {
                "this is a certificate or a request for one, and not a key: get its public key with \
                 `openssl x509 -in FILE -pubkey -noout -out new.pem`, with req in place of x509 for \
                 a request"
            }
            Self::Der => {
                "the bytes are cut short, damaged, or not the DER of a PKCS#8 or SPKI key; from_der \
                 reads no text, which from_pem does, and no raw key, which from_raw does"
            }
            Self::NoPemKey => "the input is empty, or has no key in PEM, DER, hex or Base64",
            Self::Pem => "a PEM block is cut short, has a damaged BEGIN or END line, or is not Base64",
            Self::SeveralKeys => "the text holds more than one key: keep the one that you mean",
            Self::TooLong => "the input is longer than 1 MiB, which no key file is",
            Self::BareSeed => {
                "this looks like a bare seed, which does not name its KEM (64 bytes fit every size \
                 of ML-KEM, and 32 fit X-Wing and much else): give its bytes and its Kem to \
                 PrivateKey::from_raw"
            }
            Self::BareKey => {
                "this looks like a raw key: give its bytes, not their hex or Base64, to from_raw"
            }
            Self::Stored => "this is the stored form that to_bytes writes: give its bytes to from_bytes",
            Self::Printout => {
                "this is OpenSSL's description of a key, and not the key: print it without -noout"
            }
            Self::Pkcs12 => {
                "this is a PKCS#12 archive: get its key with \
                 `openssl pkcs12 -in FILE -nodes -nocerts -out new.pem`"
            }
            Self::OtherFormat => {
                "this is in a format of SSH, OpenPGP or Java, or is a JSON Web Key: an ML-KEM or \
                 X-Wing key in PKCS#8 or SPKI is needed"
            }
        })
    }
}

impl core::error::Error for KeyError {}
