//! Seeing and choosing the code that runs.

use crate::{Error, low};
use core::fmt;

/// An implementation of ButterKnife, FExp and DExt. All give the same bytes.
///
/// One back end serves the whole process. The first call that needs it picks the first available
/// one of [`Backend::ALL`]; most programs never mention this type.
///
/// ```
/// use skye_crypto::Backend;
///
/// match Backend::require_proved() {
///     Ok(()) => assert!(Backend::active().is_proved()),
///     Err(cause) => eprintln!("not starting: {cause}"),
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Assembly for AVX2 and 256-bit VAES, on x86-64 Linux.
    Vaes,
    /// Assembly for AVX2 and AES-NI, on x86-64 Linux.
    Aesni,
    /// Constant-time Rust on the `aes` crate's round function. It is tested, not proved.
    Portable,
}

impl Backend {
    /// Every back end, the fastest first.
    pub const ALL: &[Self] = &[Self::Vaes, Self::Aesni, Self::Portable];

    /// The back end in use.
    pub fn active() -> Self {
        low::active()
    }

    /// Whether this CPU, operating system and build can run it.
    pub fn is_available(self) -> bool {
        low::is_available(self)
    }

    /// Whether its code is proved equal to the specification.
    pub const fn is_proved(self) -> bool {
        matches!(self, Self::Vaes | Self::Aesni)
    }

    /// Uses this back end from now on, in every thread. Keys, chains and readers carry on.
    ///
    /// # Errors
    ///
    /// [`Error::BackendUnavailable`] or [`Error::BackendForbidden`].
    pub fn force(self) -> Result<(), Error> {
        low::force(self)
    }

    /// Uses only proved back ends for the rest of the process, whatever is forced before or after.
    ///
    /// # Errors
    ///
    /// [`Error::NoProvedBackend`]. The crate then goes on working with the portable back end, so a
    /// program that must not use it has to stop. The Rust around a back end is never proved.
    pub fn require_proved() -> Result<(), Error> {
        low::require_proved()
    }
}

/// `vaes`, `aesni` or `portable`.
impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vaes => "vaes",
            Self::Aesni => "aesni",
            Self::Portable => "portable",
        })
    }
}
