//! The generated assembly, whether the CPU has its instructions, and the calls into it.
//!
//! Its symbols are `skye_crypto_<major>_<minor>_<patch>_<back end>_<export>`, so that two versions of
//! the crate can share a binary.

use super::portable;
use crate::backend::Backend;
use core::arch::{asm, global_asm};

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
        include_str!("../asm/formats/elf.s")
    };
}
#[cfg(target_os = "macos")]
macro_rules! format_macros {
    () => {
        include_str!("../asm/formats/macho.s")
    };
}
#[cfg(target_os = "windows")]
macro_rules! format_macros {
    () => {
        include_str!("../asm/formats/coff.s")
    };
}

macro_rules! assemble {
    ($($Backend:ident $name:ident [$($feature:tt),*])*) => {
        global_asm!(
            format_macros!(),
            $(include_str!(concat!("../asm/", stringify!($name), ".s")),)*
            include_str!("../asm/formats/purge.s"),
            major = const MAJOR,
            minor = const MINOR,
            patch = const PATCH,
            options(att_syntax),
        );

        // These also ask whether the operating system saves the YMM registers.
        $(cpufeatures::new!($name, $($feature),*);)*

        fn has_instructions(backend: Backend) -> bool {
            match backend {
                $(Backend::$Backend => $name::get(),)*
                Backend::Portable => true,
            }
        }
    };
}

with_backends!(assemble);

/// Calls an export with the System V convention, then zeroes the scratch registers, a result apart.
/// `vzeroall` also spares the caller's next SSE instruction a long stall.
///
/// Windows needs nothing more. The compiler saves what that system's callers expect to keep (`rsi`,
/// `rdi`, `xmm6` to `xmm15`), since the block clobbers it. An export is proved to touch nothing below
/// `rsp`, and nothing more than 2 KiB below its return address, so it cannot step over a guard page.
macro_rules! call {
    ($backend:ident $export:ident [[$($operands:tt)*]]) => {
        call!($backend $export "xor eax, eax", $($operands)*)
    };
    ($backend:ident $export:ident [[$($operands:tt)*] $result:ty]) => {{
        let result: $result;
        call!($backend $export "", $($operands)*, out("rax") result);
        result
    }};
    ($backend:ident $export:ident $rax:literal, $($operands:tt)*) => {
        asm!(
            concat!("call skye_crypto_{}_{}_{}_", stringify!($backend), "_", stringify!($export)),
            "vzeroall",
            skye_primitives::clear_integers!(),
            $rax,
            const MAJOR,
            const MINOR,
            const PATCH,
            $($operands)*,
            clobber_abi("sysv64"),
        )
    };
}

macro_rules! dispatch {
    ($on:ident $export:ident $arguments:tt $operands:tt $($Backend:ident $name:ident $features:tt)*) => {
        match $on.0 {
            // SAFETY: the machine can run this back end. An export touches only its own stack frame
            // and the bytes that its arguments borrow, at any alignment, and writes only to those
            // borrowed mutably, which overlap no others.
            $(Backend::$Backend => unsafe { call!($name $export $operands) },)*
            Backend::Portable => portable::$export $arguments,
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
        has_instructions(backend).then_some(Self(backend))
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

    with_exports!(methods);
}
