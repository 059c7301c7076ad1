//! Errors, and the alerts that tell the peer of them.

use super::OtherProtocol;
use core::fmt;
use skye_specs::kemtls::Abort;

/// Why a call was refused, or a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The random number generator failed.
    Random,
    /// A key is not valid, or is in a form that `from_bytes` does not read, such as a bare seed.
    InvalidKey,
    /// A stored private key was given where a public one belongs, or the reverse.
    WrongKeyKind,
    /// A stored key, or the peer, uses a version or a KEM that this crate does not know.
    UnsupportedVersion,
    /// A list of cipher suites is empty, or the client offers none of the server's.
    NoCipherSuite,
    /// The handshake has not come far enough for this call. The connection can go on.
    HandshakeIncomplete,
    /// This side has closed the connection, and can only receive.
    Closed,
    /// The server says that it does not hold the key that this client has for it. The client's copy
    /// is outdated, or it has reached the wrong server.
    ///
    /// The answer is not authenticated. Get the new key by the same trusted route as the old one.
    OutdatedServerKey,
    /// The client asked for a key that this server does not hold.
    UnknownServerKey,
    /// This server requires a client key, and the client offered none.
    ClientKeyRequired,
    /// This server does not admit the key that the client offered.
    ClientKeyRejected,
    /// A record or a message came out of order.
    UnexpectedMessage,
    /// A record or a message cannot be decoded.
    Malformed,
    /// A record or a message is longer than the protocol allows.
    Oversized,
    /// A field of a message has a value that the protocol, or this side's offer, rules out.
    IllegalParameter,
    /// A record is not authentic.
    Decryption,
    /// The peer's Finished message is wrong: it has not shown that it holds its key.
    BadFinished,
    /// The peer sent more records under one key than the protocol allows.
    KeyExhausted,
    /// The transport ended before the peer closed the connection. Data may be missing.
    Truncated,
    /// The peer ended the connection. During the handshake, an alert may be forged.
    PeerAlert(Alert),
    /// The server showed a key for the fallback, and this client does not trust it.
    UntrustedServerKey,
    /// The client offers none of this server's application protocols.
    NoApplicationProtocol,
    /// The name of an application protocol is empty or too long, or their list is too long.
    InvalidProtocols,
    /// The label or the length of an exported key is above its limit.
    ExportTooLong,
    /// The peer's first bytes are not KEMTLS-PDK: the address or the port may be wrong.
    OtherProtocol(OtherProtocol),
    /// The peer sent more than 32 empty records with no data between them.
    TooManyEmptyRecords,
    /// The peer sent more than 32 key updates with no data between them, besides one for each record
    /// of data that this side has sent.
    TooManyKeyUpdates,
    /// This server does not take the KEM of the client's ephemeral key.
    EphemeralKemRefused,
}

impl Error {
    pub(super) fn of(abort: Abort) -> Self {
        match abort {
            Abort::InvalidKey => Self::InvalidKey,
            Abort::UnsupportedVersion => Self::UnsupportedVersion,
            Abort::NoCipherSuite => Self::NoCipherSuite,
            Abort::UnknownServerKey => Self::UnknownServerKey,
            Abort::ClientKeyRequired => Self::ClientKeyRequired,
            Abort::ClientKeyRejected => Self::ClientKeyRejected,
            Abort::UnexpectedMessage => Self::UnexpectedMessage,
            Abort::Malformed => Self::Malformed,
            Abort::Oversized => Self::Oversized,
            Abort::IllegalParameter => Self::IllegalParameter,
            Abort::Decryption => Self::Decryption,
            Abort::BadFinished => Self::BadFinished,
            Abort::KeyExhausted => Self::KeyExhausted,
            Abort::UntrustedServerKey => Self::UntrustedServerKey,
            Abort::NoApplicationProtocol => Self::NoApplicationProtocol,
        }
    }

    /// What to tell the peer when this error ends a connection.
    pub(super) fn alert(self) -> Option<Alert> {
        Some(match self {
            Self::InvalidKey | Self::IllegalParameter => Alert::ILLEGAL_PARAMETER,
            Self::UnsupportedVersion | Self::OtherProtocol(OtherProtocol::Tls) => {
                Alert::PROTOCOL_VERSION
            }
            Self::NoCipherSuite => Alert::HANDSHAKE_FAILURE,
            Self::UnknownServerKey => Alert::UNKNOWN_PSK_IDENTITY,
            Self::ClientKeyRequired => Alert::CERTIFICATE_REQUIRED,
            Self::ClientKeyRejected => Alert::ACCESS_DENIED,
            Self::UnexpectedMessage
            | Self::KeyExhausted
            | Self::OtherProtocol(_)
            | Self::TooManyEmptyRecords
            | Self::TooManyKeyUpdates => Alert::UNEXPECTED_MESSAGE,
            Self::Malformed | Self::Truncated => Alert::DECODE_ERROR,
            Self::Oversized => Alert::RECORD_OVERFLOW,
            Self::Decryption => Alert::BAD_RECORD_MAC,
            Self::BadFinished => Alert::DECRYPT_ERROR,
            Self::EphemeralKemRefused => Alert::INSUFFICIENT_SECURITY,
            Self::UntrustedServerKey => Alert::BAD_CERTIFICATE,
            Self::NoApplicationProtocol => Alert::NO_APPLICATION_PROTOCOL,
            // The peer has ended the connection itself.
            Self::OutdatedServerKey | Self::PeerAlert(_) => return None,
            // These end no connection.
            Self::Random
            | Self::WrongKeyKind
            | Self::HandshakeIncomplete
            | Self::Closed
            | Self::InvalidProtocols
            | Self::ExportTooLong => {
                return None;
            }
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random => "the random number generator failed",
            Self::InvalidKey => {
                "the key is not valid, or not in a form that from_bytes reads: \
                 from_pem names the cause, and a bare seed goes to from_raw"
            }
            Self::WrongKeyKind => "a private key was given for a public one, or the reverse",
            Self::UnsupportedVersion => "the version or the KEM is not supported",
            Self::NoCipherSuite => "there is no cipher suite to use",
            Self::HandshakeIncomplete => "the handshake has not come far enough",
            Self::Closed => "this side has closed the connection",
            Self::OutdatedServerKey => {
                "the server says that it does not hold this key: \
                 the client's copy is outdated, or this is the wrong server"
            }
            Self::UnknownServerKey => "the client asked for a key that this server does not hold",
            Self::ClientKeyRequired => "the client offered no key, and one is required",
            Self::ClientKeyRejected => "the client's key is not admitted",
            Self::UnexpectedMessage => "a record or message came out of order",
            Self::Malformed => "a record or message cannot be decoded",
            Self::Oversized => "a record or message is too long",
            Self::IllegalParameter => "a message has a field with an illegal value",
            Self::Decryption => "a record is not authentic",
            Self::BadFinished => "the peer's Finished message is wrong",
            Self::KeyExhausted => "the peer sent too many records under one key",
            Self::Truncated => "the transport ended before the peer closed the connection",
            Self::UntrustedServerKey => {
                "the server showed a new key that this client does not trust"
            }
            Self::NoApplicationProtocol => "the client offers none of this server's protocols",
            Self::InvalidProtocols => {
                "a protocol's name must have 1 to 255 bytes, and their list at most 512"
            }
            Self::ExportTooLong => "an exported key may have 8,160 bytes, and its label 249",
            Self::EphemeralKemRefused => "this server does not take the client's ephemeral KEM",
            Self::TooManyEmptyRecords => "the peer sent too many empty records in a row",
            Self::TooManyKeyUpdates => "the peer sent too many key updates in a row",
            Self::OtherProtocol(other) => {
                return write!(f, "the peer seems to speak {other}, and not KEMTLS-PDK");
            }
            Self::PeerAlert(alert) => return write!(f, "the peer sent the alert {alert}"),
        })
    }
}

impl core::error::Error for Error {}

/// A TLS alert (RFC 8446, section 6).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Alert(pub(super) u8);

macro_rules! alerts {
    ($($(#[$doc:meta])* $name:ident = $code:literal;)*) => {
        impl Alert {
            $($(#[$doc])* pub const $name: Self = Self($code);)*
        }

        impl fmt::Display for Alert {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    $($code => f.write_str(stringify!($name)),)*
                    code => write!(f, "{code}"),
                }
            }
        }
    };
}

alerts! {
    /// A clean close. It is an error only during the handshake.
    CLOSE_NOTIFY = 0;
    /// Sent for [`Error::UnexpectedMessage`], [`Error::KeyExhausted`], too many records without data,
    /// and a protocol other than TLS.
    UNEXPECTED_MESSAGE = 10;
    /// Sent for [`Error::Decryption`].
    BAD_RECORD_MAC = 20;
    /// Sent for [`Error::Oversized`].
    RECORD_OVERFLOW = 22;
    /// Sent for [`Error::NoCipherSuite`].
    HANDSHAKE_FAILURE = 40;
    /// Sent for [`Error::UntrustedServerKey`].
    BAD_CERTIFICATE = 42;
    /// Sent for [`Error::IllegalParameter`] and [`Error::InvalidKey`].
    ILLEGAL_PARAMETER = 47;
    /// Sent for [`Error::ClientKeyRejected`].
    ACCESS_DENIED = 49;
    /// Sent for [`Error::Malformed`] and [`Error::Truncated`].
    DECODE_ERROR = 50;
    /// Sent for [`Error::BadFinished`].
    DECRYPT_ERROR = 51;
    /// Sent for [`Error::UnsupportedVersion`], and to a peer that speaks TLS.
    PROTOCOL_VERSION = 70;
    /// Sent for [`Error::EphemeralKemRefused`].
    INSUFFICIENT_SECURITY = 71;
    /// Sent for [`Error::UnknownServerKey`]. The client reports [`Error::OutdatedServerKey`].
    UNKNOWN_PSK_IDENTITY = 115;
    /// Sent for [`Error::ClientKeyRequired`].
    CERTIFICATE_REQUIRED = 116;
    /// Sent for [`Error::NoApplicationProtocol`].
    NO_APPLICATION_PROTOCOL = 120;
}

impl Alert {
    /// Its `AlertDescription` on the wire.
    pub const fn code(self) -> u8 {
        self.0
    }
}

impl fmt::Debug for Alert {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
