//! Wiping a value together with its padding.

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// A value whose every byte is zeroed after its own `Drop`.
///
/// A move to the heap also copies a value's padding, and the idle part of a union. Those bytes are
/// whatever lay on the stack, keys included, and the value's own `Drop` need not reach them.
pub struct Whole<T>(MaybeUninit<T>);

impl<T> Whole<T> {
    /// Takes the value over.
    #[inline]
    pub fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }
}

impl<T> Deref for Whole<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: only `drop` ends the value that `new` put there.
        unsafe { self.0.assume_init_ref() }
    }
}

impl<T> DerefMut for Whole<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above.
        unsafe { self.0.assume_init_mut() }
    }
}

impl<T> Drop for Whole<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the value is dropped once, and a `MaybeUninit` may hold any bytes.
        unsafe {
            self.0.assume_init_drop();
            self.0.as_mut_ptr().write_bytes(0, 1);
        }
        zeroize::optimization_barrier(&self.0);
    }
}
