//! Targets without the assembly, where only the portable back end runs.

use super::portable;
use crate::backend::Backend;

/// The portable back end.
#[derive(Clone, Copy)]
pub(super) struct Runnable;

macro_rules! methods {
    ($($export:ident($($name:ident: $type:ty),*) $(-> $result:ty)? [$($operands:tt)*])*) => {$(
        #[inline]
        pub(super) fn $export(self, $($name: $type),*) $(-> $result)? {
            portable::$export($($name),*)
        }
    )*};
}

impl Runnable {
    pub(super) fn new(backend: Backend) -> Option<Self> {
        (backend == Backend::Portable).then_some(Self)
    }

    /// # Safety
    ///
    /// [`new`](Self::new) must have accepted the back end.
    #[inline]
    pub(super) unsafe fn again(_: Backend) -> Self {
        Self
    }

    pub(super) fn backend(self) -> Backend {
        Backend::Portable
    }

    with_exports!(methods);
}
