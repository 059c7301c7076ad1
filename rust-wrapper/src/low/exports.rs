//! Each export, on the active back end.

use super::selection::{active, chosen};

macro_rules! on_the_active_backend {
    ($($export:ident($($name:ident: $type:ty),*) $(-> $result:ty)? [$($operands:tt)*])*) => {$(
        /// Never inlined: the assembly's symbols are hidden, and the caller could be in another
        /// shared object.
        #[inline(never)]
        pub(crate) fn $export($($name: $type),*) $(-> $result)? {
            /// Out of line, so that the other paths need save no register.
            #[cold]
            #[inline(never)]
            fn first_use($($name: $type),*) $(-> $result)? {
                active().$export($($name),*)
            }

            match chosen() {
                Some(backend) => backend.$export($($name),*),
                None => first_use($($name),*),
            }
        }
    )*};
}

with_exports!(on_the_active_backend);
