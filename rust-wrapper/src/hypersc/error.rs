//! Why a call or a key was refused.

use core::fmt;

/// Why sealing, opening or generating a key failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The message does not open. Every cause gives this one error.
    Open,
    /// The random number generator failed, or gave bytes that stand for the key 0.
    Randomness,
    /// The list of receivers is empty.
    NoReceivers,
    /// There is not room for exactly one block for each receiver.
    BlockCount,
    /// This seed cannot seal this message, which befalls about one seed in 2^255.
    UnusableSeed,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Open => "the message does not open",
            Self::Randomness => "the random number generator failed",
            Self::NoReceivers => "the list of receivers is empty",
            Self::BlockCount => "there must be one block for each receiver",
            Self::UnusableSeed => "this seed cannot seal this message",
        })
    }
}

impl core::error::Error for Error {}

/// Why a key was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyError {
    /// The private key is 0, or not below the group's order.
    OutOfRange,
    /// The point is neither compressed (33 bytes) nor uncompressed (65 bytes).
    PointEncoding,
    /// The point is not on P-256.
    NotOnCurve,
    /// The point is the point at infinity.
    Infinity,
    /// The public key stored with a private key belongs to another.
    Mismatch,
    /// The key is for RSA, Ed25519 or some other algorithm.
    WrongAlgorithm,
    /// The key is on another curve.
    WrongCurve,
    /// The key spells out its curve's parameters, or omits them.
    UnnamedCurve,
    /// The private key is encrypted.
    Encrypted,
    /// A private key was given for a public one.
    ExpectedPublicKey,
    /// A public key was given for a private one.
    ExpectedSecretKey,
    /// A certificate, or a request for one, was given for a key.
    Certificate,
    /// The bytes are not the DER of a key.
    Der,
    /// The text has no PEM block that holds a SEC1, PKCS#8 or SPKI key.
    NoPemKey,
    /// A PEM block has no matching end, or is not Base64.
    Pem,
    /// The text holds more than one key of the kind that was asked for.
    SeveralKeys,
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfRange => "the private key is 0, or not below the order of P-256",
            Self::PointEncoding => "the point is neither compressed nor uncompressed SEC1",
            Self::NotOnCurve => "the point is not on P-256",
            Self::Infinity => "the point is the point at infinity",
            Self::Mismatch => "the public key stored with the private key belongs to another",
            Self::WrongAlgorithm => "the key is for another algorithm than P-256",
            Self::WrongCurve => "the key is on another curve than P-256",
            Self::UnnamedCurve => {
                "the key does not name its curve: try `openssl ec -param_enc named_curve`"
            }
            Self::Encrypted => "the private key is encrypted: decrypt it with `openssl pkey`",
            Self::ExpectedPublicKey => "this is a private key, and a public key is needed",
            Self::ExpectedSecretKey => "this is a public key, and a private key is needed",
            Self::Certificate => "this is a certificate or a request for one, and not a key",
            Self::Der => "the bytes are not the DER of a SEC1, PKCS#8 or SPKI key",
            Self::NoPemKey => "there is no SEC1, PKCS#8 or SPKI key in ASCII or UTF-8 PEM text",
            Self::Pem => "a PEM block has no matching end, or is not Base64",
            Self::SeveralKeys => "the text holds more than one key",
        })
    }
}

impl core::error::Error for KeyError {}
