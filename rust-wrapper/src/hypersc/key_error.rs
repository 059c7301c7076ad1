//! Why a key was refused, and how to convert it.

use core::fmt;

/// Why a key was refused. Where a command converts the file, the message has it between backticks,
/// with `FILE` for the file's name.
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
    /// The input is empty, or holds nothing that we know for a key.
    NoPemKey,
    /// A PEM block has no matching end, or is not Base64.
    Pem,
    /// The text holds more than one key of the kind that was asked for.
    SeveralKeys,
    /// The input is longer than 1 MiB.
    TooLong,
    /// A scalar or a point on its own, which does not say what curve it is for.
    Bare,
    /// A curve's parameters, with no key.
    ParametersOnly,
    /// What `openssl` prints with `-text -noout`.
    Printout,
    /// A PKCS#12 archive.
    Pkcs12,
    /// A Java key store in the JKS format.
    JavaKeyStore,
    /// A private key in OpenSSH's own format.
    OpenSshSecretKey,
    /// A public key in OpenSSH's one-line format.
    OpenSshPublicKey,
    /// A public key in the format of RFC 4716.
    Ssh2PublicKey,
    /// A PuTTY key file.
    Putty,
    /// A JSON Web Key, where a private key was asked for.
    JwkSecretKey,
    /// A JSON Web Key, where a public key was asked for.
    JwkPublicKey,
    /// OpenPGP's armoured text.
    OpenPgp,
}

/// The advice for a file that no command converts.
macro_rules! make_a_key {
    ($cause:literal) => {
        concat!(
            $cause,
            ": make a P-256 key with \
             `openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out new.pem`"
        )
    };
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfRange => "the private key is 0, or not below the order of P-256",
            Self::PointEncoding => {
                "the point is neither compressed nor uncompressed SEC1: convert a hybrid one with \
                 `openssl ec -in FILE -conv_form uncompressed -out new.pem`, adding -pubin for a \
                 public key"
            }
            Self::NotOnCurve => "the point is not on P-256",
            Self::Infinity => "the point is the point at infinity",
            Self::Mismatch => "the public key stored with the private key belongs to another",
            Self::WrongAlgorithm => make_a_key!("the key is for RSA, Ed25519 or another algorithm"),
            Self::WrongCurve => make_a_key!("the key is on another curve"),
            Self::UnnamedCurve => {
                "the key does not name its curve: if it spells out the parameters, convert it with \
                 `openssl ec -in FILE -param_enc named_curve -out new.pem`, adding -pubin for a \
                 public key"
            }
            Self::Encrypted => {
                "the private key is encrypted: decrypt it with `openssl pkey -in FILE -out new.pem`"
            }
            Self::ExpectedPublicKey => {
                "this is a private key, and a public key is needed: get it with \
                 `openssl pkey -in FILE -pubout -out new.pem`"
            }
            Self::ExpectedSecretKey => "this is a public key, and a private key is needed",
            Self::Certificate => {
                "this is a certificate or a request for one, and not a key: get its public key with \
                 `openssl x509 -in FILE -pubkey -noout -out new.pem`, with req in place of x509 for \
                 a request"
            }
            Self::Der => {
                "the bytes are cut short, damaged, or not the DER of a SEC1, PKCS#8 or SPKI key; \
                 from_der reads no text, which from_pem does"
            }
            Self::NoPemKey => "the input is empty, or has no key in PEM, DER, hex or Base64",
            Self::Pem => "a PEM block is cut short, has a damaged BEGIN or END line, or is not Base64",
            Self::SeveralKeys => "the text holds more than one key: keep the one that you mean",
            Self::TooLong => "the input is longer than 1 MiB, which no key file is",
            Self::Bare => {
                "this looks like a bare scalar or point, which does not name its curve: if it is \
                 for P-256, give its bytes to from_bytes, with 04 before a point's x and y"
            }
            Self::ParametersOnly => make_a_key!("these are a curve's parameters, with no key"),
            Self::Printout => {
                "this is OpenSSL's description of a key, and not the key: print it without -noout"
            }
            Self::Pkcs12 => {
                "this is a PKCS#12 archive: get its key with \
                 `openssl pkcs12 -in FILE -nodes -nocerts -out new.pem`, adding -legacy for an old one"
            }
            Self::JavaKeyStore => {
                "this is a Java key store: convert it with \
                 `keytool -importkeystore -srckeystore FILE -destkeystore new.p12 -deststoretype PKCS12`"
            }
            Self::OpenSshSecretKey => {
                "this is an OpenSSH private key: convert a copy with \
                 `install -m 600 FILE new.pem && ssh-keygen -p -N '' -m PKCS8 -f new.pem`"
            }
            Self::OpenSshPublicKey => {
                "this is an OpenSSH public key: convert it with \
                 `ssh-keygen -e -m PKCS8 -f FILE > new.pem`"
            }
            Self::Ssh2PublicKey => {
                "this is an SSH2 public key: convert it with \
                 `ssh-keygen -i -f FILE > new.pub && ssh-keygen -e -m PKCS8 -f new.pub > new.pem`"
            }
            Self::Putty => {
                "this is a PuTTY key: convert it with `puttygen FILE -O private-openssh -o new.pem`"
            }
            Self::JwkSecretKey => {
                "this is a JSON Web Key: take it out of any set, and convert it with \
                 `(umask 077; node -p \"crypto.createPrivateKey({key:JSON.parse(fs.readFileSync(0)),format:'jwk'})\
                 .export({type:'pkcs8',format:'pem'})\" < FILE > new.pem)`"
            }
            Self::JwkPublicKey => {
                "this is a JSON Web Key: take it out of any set, and convert it with \
                 `node -p \"crypto.createPublicKey({key:JSON.parse(fs.readFileSync(0)),format:'jwk'})\
                 .export({type:'spki',format:'pem'})\" < FILE > new.pem`"
            }
            Self::OpenPgp => make_a_key!("this is OpenPGP's format, which OpenSSL cannot convert"),
        })
    }
}

impl core::error::Error for KeyError {}
