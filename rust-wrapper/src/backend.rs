//! The names of the back ends. `low::selection` chooses among them.

use core::fmt;

/// An implementation of ButterKnife, FExp and DExt. All give the same bytes.
///
/// One back end serves the whole process. The first call that needs it picks the first available
/// one of [`Backend::ALL`]; most programs never mention this type.
///
/// A back end is available only after it has given a known answer on this machine. If even the portable
/// one does not, the machine miscomputes AES or SHA-256, and the call panics rather than give wrong keys.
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
    /// Assembly for AVX2 and 256-bit VAES, on x86-64 Linux, macOS and Windows.
    Vaes,
    /// Assembly for AVX2 and AES-NI, on x86-64 Linux, macOS and Windows.
    Aesni,
    /// Constant-time Rust, bitsliced where the CPU has no AES instructions. It is tested, not proved.
    Portable,
    /// [`Vaes`](Self::Vaes), but with AVX-512 for readers and outputs of over 96 bytes.
    Avx512,
    /// Assembly for the AES instructions of AArch64, on Linux, macOS and Windows.
    Neon,
}

impl Backend {
    /// Every back end, the fastest of each architecture first.
    pub const ALL: &[Self] = &[
        Self::Neon,
        Self::Avx512,
        Self::Vaes,
        Self::Aesni,
        Self::Portable,
    ];

    /// Whether its code is proved equal to the specification.
    pub const fn is_proved(self) -> bool {
        matches!(self, Self::Neon | Self::Avx512 | Self::Vaes | Self::Aesni)
    }
}

/// `neon`, `avx512`, `vaes`, `aesni` or `portable`.
impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Neon => "neon",
            Self::Avx512 => "avx512",
            Self::Vaes => "vaes",
            Self::Aesni => "aesni",
            Self::Portable => "portable",
        })
    }
}
