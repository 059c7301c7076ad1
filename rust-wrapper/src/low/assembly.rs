//! The generated assembly, and the calls into it.
//!
//! Its symbols are `skye_crypto_<major>_<minor>_<patch>_<back end>_<export>`, so that two versions of
//! the crate can share a binary. They are hidden, which is why no function here may be inlined into
//! another crate: that crate could be in another shared object.

use super::portable;
use super::registers::{clear_integers, for_each};
use super::selection::{active, chosen};
use crate::Backend;
use core::arch::{asm, global_asm};

const fn number(digits: &str) -> u64 {
    match u64::from_str_radix(digits, 10) {
        Ok(number) => number,
        Err(_) => panic!("cargo sets each part of the version to a number"),
    }
}

const MAJOR: u64 = number(env!("CARGO_PKG_VERSION_MAJOR"));
const MINOR: u64 = number(env!("CARGO_PKG_VERSION_MINOR"));
const PATCH: u64 = number(env!("CARGO_PKG_VERSION_PATCH"));

global_asm!(
    include_str!("../asm/aesni.s"),
    include_str!("../asm/vaes.s"),
    major = const MAJOR,
    minor = const MINOR,
    patch = const PATCH,
    options(att_syntax),
);

/// Calls an export with the System V convention, then zeroes the scratch registers, leaving `rax` to
/// the instruction `$rax`. `vzeroall` also spares the caller's next SSE instruction a long stall.
macro_rules! call {
    ($backend:literal, $export:ident, $rax:literal, $($operands:tt)*) => {
        asm!(
            concat!("call skye_crypto_{}_{}_{}_", $backend, "_", stringify!($export)),
            "vzeroall",
            clear_integers!(),
            $rax,
            const MAJOR,
            const MINOR,
            const PATCH,
            $($operands)*
            clobber_abi("sysv64"),
        )
    };
}

/// Defines each export that returns nothing: its signature, and where its arguments go.
macro_rules! exports {
    ($(fn $export:ident($($name:ident: $type:ty),*) { $($operands:tt)* })*) => {$(
        #[inline(never)]
        pub(crate) fn $export($($name: $type),*) {
            /// Out of line, so that the other paths need save no register.
            #[cold]
            #[inline(never)]
            fn first_use($($name: $type),*) {
                active();
                $export($($name),*);
            }

            // SAFETY: the machine can run the chosen back end. An export touches only its own stack
            // frame and the bytes that its arguments borrow, at any alignment, and writes only to
            // those borrowed mutably, which overlap no others.
            unsafe {
                match chosen() {
                    Some(Backend::Vaes) => call!("vaes", $export, "xor eax, eax", $($operands)*),
                    Some(Backend::Aesni) => call!("aesni", $export, "xor eax, eax", $($operands)*),
                    Some(Backend::Portable) => portable::$export($($name),*),
                    None => first_use($($name),*),
                }
            }
        }
    )*};
}

exports! {
    fn butterknife(out: &mut [u8; 128], key: &[u8; 16], tweak: &[u8; 16], block: &[u8; 16]) {
        in("rdi") out, in("rsi") key, in("rdx") tweak, in("rcx") block,
    }
    fn fexp_step(out: &mut [u8; 96], key: &[u8; 16], gamma: &[u8; 32]) {
        in("rdi") out, in("rsi") key, in("rdx") gamma,
    }
    fn chain_step(key: &mut [u8; 16], out: &mut [u8; 80], id: &[u8; 16], index: u64) {
        in("rdi") key, in("rsi") out, in("rdx") id, in("rcx") index,
    }
    fn fexp(out: &mut [u8], key: &[u8; 16], gamma: &[u8; 32]) {
        in("rdi") out.as_mut_ptr(), in("rsi") out.len(), in("rdx") key, in("rcx") gamma,
    }
    fn fexp_xor(out: &mut [u8], key: &[u8; 16], gamma: &[u8; 32]) {
        in("rdi") out.as_mut_ptr(), in("rsi") out.len(), in("rdx") key, in("rcx") gamma,
    }
    fn fexp_stream(out: &mut [u8], key: &[u8; 16], seed: &[u8; 32], first: u64) {
        in("rdi") out.as_mut_ptr(), in("rsi") out.len(), in("rdx") key, in("rcx") seed, in("r8") first,
    }
    fn fexp_stream_xor(out: &mut [u8], key: &[u8; 16], seed: &[u8; 32], first: u64) {
        in("rdi") out.as_mut_ptr(), in("rsi") out.len(), in("rdx") key, in("rcx") seed, in("r8") first,
    }
}

#[inline(never)]
pub(crate) fn dext(key: &mut [u8; 16], samples: &[[u8; 32]]) -> u64 {
    let (start, count) = (samples.as_ptr(), samples.len());
    let status;
    // SAFETY: as for the other exports. It reads `count` samples, or none.
    unsafe {
        match active() {
            Backend::Vaes => call!(
                "vaes", dext, "", in("rdi") key, in("rsi") start, in("rdx") count, out("rax") status,
            ),
            Backend::Aesni => call!(
                "aesni", dext, "", in("rdi") key, in("rsi") start, in("rdx") count, out("rax") status,
            ),
            Backend::Portable => status = portable::dext(key, samples),
        }
    }
    status
}
