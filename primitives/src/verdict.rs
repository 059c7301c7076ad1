//! A yes or no that was computed from secrets.

use core::hint::black_box;
use core::ops::{BitAnd, Not};
use ctutils::{Choice, CtEq};

/// It combines without a branch, and only [`declassify`](Self::declassify) reads it.
#[derive(Clone, Copy)]
#[must_use]
pub struct Verdict(Choice);

impl Verdict {
    /// Whether two strings are equal. Their lengths are public.
    #[inline]
    pub fn equal(a: &[u8], b: &[u8]) -> Self {
        Self(a.ct_eq(b))
    }

    /// Whether two numbers are equal.
    #[inline]
    pub fn same(a: u64, b: u64) -> Self {
        Self(a.ct_eq(&b))
    }

    /// Makes the verdict public. The caller must be about to reveal it anyway.
    ///
    /// The compiler cannot see through the first arm, so the branch stays in this function and the
    /// result does not derive from the verdict. The secret-taint tests excuse it by name.
    #[inline(never)]
    pub fn declassify(self) -> bool {
        if self.0.to_bool() {
            black_box(true)
        } else {
            false
        }
    }
}

impl BitAnd for Verdict {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Verdict {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// What the groups' comparisons give.
#[cfg(any(feature = "curve25519", feature = "p256"))]
impl From<subtle::Choice> for Verdict {
    #[inline]
    fn from(choice: subtle::Choice) -> Self {
        Self(Choice::from_u8_lsb(choice.unwrap_u8()))
    }
}
