//! The assembly's exports, for tests that call them without the crate's wrapper.

use crate::manifest::EXPORTS;
use skye_crypto::Backend;

/// The address of an export of the assembly, which is hidden from other binaries but not from this one.
#[rustfmt::skip] // It indents the attribute further on every run.
macro_rules! export {
    ($backend:ident $export:ident) => {{
        unsafe extern "C" {
            #[link_name = concat!(
                // The first byte keeps the compiler from adding Mach-O's underscore.
                "\x01skye_crypto_",
                env!("CARGO_PKG_VERSION_MAJOR"), "_",
                env!("CARGO_PKG_VERSION_MINOR"), "_",
                env!("CARGO_PKG_VERSION_PATCH"), "_",
                stringify!($backend), "_", stringify!($export)
            )]
            fn export();
        }
        export as *const ()
    }};
}

/// Gives `each` the name, the address and sound arguments of every export that this CPU can
/// run, for an empty, a short and a long output.
pub fn for_each_call(mut each: impl FnMut(&str, *const (), [usize; 5])) {
    let mut memory = [[1_u8; 4096]; 4];
    let [a, b, c, d] = memory.each_mut().map(|buffer| buffer.as_mut_ptr() as usize);
    macro_rules! on_backends {
        ($export:ident $arguments:tt $($Backend:ident $name:ident $features:tt)*) => {$(
            if Backend::$Backend.is_available() {
                each(concat!(stringify!($name), "_", stringify!($export)), with_owner!(export $name $export), $arguments);
            }
        )*};
    }
    macro_rules! check {
        ($($export:ident: $arguments:tt,)*) => {
            assert_eq!([$(stringify!($export)),*], EXPORTS);
            $(with_backends!(on_backends $export $arguments);)*
        };
    }
    for (len, count) in [(0, 2), (50, 3), (3500, 4)] {
        check! {
            butterknife: [a, b, c, d, 0],
            fexp_step: [a, b, c, 0, 0],
            chain_step: [a, b, c, 7, 0],
            fexp: [a, len, b, c, 0],
            fexp_xor: [a, len, b, c, 0],
            fexp_stream: [a, len, b, c, 7],
            fexp_stream_xor: [a, len, b, c, 7],
            dext: [a, b, count, 0, 0],
        }
    }
}
