//! The generated assembly, whether the CPU has its instructions, and the calls into it.
//!
//! Its symbols are `skye_crypto_<major>_<minor>_<patch>_<back end>_<export>`, so that two versions of
//! the crate can share a binary.

#[macro_use]
#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm.rs")]
mod machine;

use super::portable;
use crate::backend::Backend;

/// A back end whose instructions this CPU has, and this system allows.
#[derive(Clone, Copy)]
pub(super) struct Runnable(Backend);

const fn number(digits: &str) -> u64 {
    match u64::from_str_radix(digits, 10) {
        Ok(number) => number,
        Err(_) => panic!("cargo sets each part of the version to a number"),
    }
}

const MAJOR: u64 = number(env!("CARGO_PKG_VERSION_MAJOR"));
const MINOR: u64 = number(env!("CARGO_PKG_VERSION_MINOR"));
const PATCH: u64 = number(env!("CARGO_PKG_VERSION_PATCH"));

#[cfg(target_os = "linux")]
macro_rules! format_macros {
    () => {
        include_str!("../../asm/formats/elf.s")
    };
}
#[cfg(target_os = "macos")]
macro_rules! format_macros {
    () => {
        include_str!("../../asm/formats/macho.s")
    };
}
#[cfg(target_os = "windows")]
macro_rules! format_macros {
    () => {
        include_str!("../../asm/formats/coff.s")
    };
}

macro_rules! assemble {
    ($($Backend:ident $name:ident $features:tt)*) => {
        assemble_text!(
            format_macros!(),
            $(include_str!(concat!("../../asm/", stringify!($name), ".s")),)*
            include_str!("../../asm/formats/purge.s"),
            major = const MAJOR,
            minor = const MINOR,
            patch = const PATCH,
        );
    };
}

with_backends!(assemble);

/// The back end that takes this call.
#[rustfmt::skip]
macro_rules! serving {
    ($on:ident fexp ($out:ident $($rest:tt)*)) => { $on.for_length($out.len()) };
    ($on:ident fexp_xor ($out:ident $($rest:tt)*)) => { $on.for_length($out.len()) };
    ($on:ident $export:ident $arguments:tt) => { $on };
}

macro_rules! dispatch {
    ($on:ident $export:ident $arguments:tt $operands:tt $($Backend:ident $name:ident $features:tt)*) => {
        match serving!($on $export $arguments).0 {
            // SAFETY: the machine can run this back end. An export touches only its own stack frame
            // and the bytes that its arguments borrow, at any alignment, and writes only to those
            // borrowed mutably, which overlap no others.
            $(Backend::$Backend => unsafe { with_owner!(call $name $export $operands) },)*
            _ => portable::$export $arguments,
        }
    };
}

macro_rules! methods {
    ($($export:ident($($name:ident: $type:ty),*) $(-> $result:ty)? [$($operands:tt)*])*) => {$(
        #[inline(always)]
        pub(super) fn $export(self, $($name: $type),*) $(-> $result)? {
            with_backends!(dispatch self $export ($($name),*) [[$($operands)*] $($result)?])
        }
    )*};
}

impl Runnable {
    pub(super) fn new(backend: Backend) -> Option<Self> {
        machine::has_instructions(backend).then_some(Self(backend))
    }

    /// # Safety
    ///
    /// [`new`](Self::new) must have accepted `backend`.
    #[inline]
    pub(super) unsafe fn again(backend: Backend) -> Self {
        Self(backend)
    }

    pub(super) fn backend(self) -> Backend {
        self.0
    }

    /// An output without a counter call gains nothing from 512 bits.
    /// A machine that can run `avx512` can run `vaes`.
    #[inline(always)]
    fn for_length(self, len: usize) -> Self {
        match self.0 {
            Backend::Avx512 if len <= 96 => Self(Backend::Vaes),
            _ => self,
        }
    }

    with_exports!(methods);
}
