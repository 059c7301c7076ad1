//! The assembly keeps to the calling convention.

use crate::manifest::EXPORTS;
use crate::support::observer::Record;
use skye_crypto::Backend;

/// The address of an export of the assembly, which is hidden from other binaries but not from this one.
#[rustfmt::skip] // It indents the attribute further on every run.
macro_rules! export {
    ($backend:ident, $export:literal) => {{
        unsafe extern "sysv64" {
            #[link_name = concat!(
                "skye_crypto_",
                env!("CARGO_PKG_VERSION_MAJOR"), "_",
                env!("CARGO_PKG_VERSION_MINOR"), "_",
                env!("CARGO_PKG_VERSION_PATCH"), "_",
                stringify!($backend), "_", $export
            )]
            fn export();
        }
        export as *const ()
    }};
}

#[test]
fn the_assembly_keeps_callee_saved_registers() {
    let mut memory = [[1_u8; 4096]; 4];
    let [a, b, c, d] = memory.each_mut().map(|buffer| buffer.as_mut_ptr() as usize);
    let mut record = Record::new();
    macro_rules! on_backends {
        ($export:literal $arguments:tt $($Backend:ident $name:ident $features:tt)*) => {$(
            if Backend::$Backend.is_available() {
                // SAFETY: the CPU can run it, and each pointer is to a buffer of its own.
                let kept = unsafe { record.observe(export!($name, $export), $arguments) };
                assert_eq!(kept, Ok(()), $export);
            }
        )*};
    }
    macro_rules! check {
        ($($export:literal: $arguments:tt,)*) => {
            assert_eq!([$($export),*], EXPORTS);
            $(with_backends!(on_backends $export $arguments);)*
        };
    }
    for (len, count) in [(0, 2), (50, 3), (3500, 4)] {
        check! {
            "butterknife": [a, b, c, d, 0],
            "fexp_step": [a, b, c, 0, 0],
            "chain_step": [a, b, c, 7, 0],
            "fexp": [a, len, b, c, 0],
            "fexp_xor": [a, len, b, c, 0],
            "fexp_stream": [a, len, b, c, 7],
            "fexp_stream_xor": [a, len, b, c, 7],
            "dext": [a, b, count, 0, 0],
        }
    }

    #[unsafe(naked)]
    extern "sysv64" fn control() {
        std::arch::naked_asm!("inc r14", "ret");
    }
    // SAFETY: it changes only a register that the observer declares clobbered.
    assert!(unsafe { record.observe(control as _, [0; 5]) }.is_err());
}
