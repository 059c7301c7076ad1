//! The low layer: the exports of the Jasmin code as safe functions, on whichever back end is active.
//!
//! The arguments are those of `jasmin/common/exports.jinc`, in that order. Every function leaves
//! nothing secret on the dead stack, nor, where there is assembly, in a register. All of the crate's
//! `unsafe` code is in `assembly` and `registers`.

mod portable;

cfg_if::cfg_if! {
    if #[cfg(all(
        target_arch = "x86_64",
        target_os = "linux",
        target_pointer_width = "64",
        target_feature = "sse2",
        not(any(miri, skye_no_asm)),
    ))] {
        #[allow(unsafe_code)]
        mod assembly;
        #[allow(unsafe_code)]
        mod registers;
        mod selection;

        pub(crate) use assembly::*;
        pub(crate) use registers::clear_registers;
        pub(crate) use selection::{active, force, is_available, require_proved};
    } else {
        mod no_assembly;

        pub(crate) use no_assembly::*;
        pub(crate) use portable::*;
    }
}

// What `dext` returns, as in `jasmin/common/dext.jinc`.
pub(crate) const ACCEPTED: u64 = 0;
const SAMPLE_COUNT: u64 = 1;
pub(crate) const ZERO_SAMPLE: u64 = 2;
pub(crate) const REPEATED_SAMPLE: u64 = 3;

/// The unit of every depth to wipe: the stack that stands for 1 KiB of optimised code's.
///
/// Unoptimised code has far larger frames. ML-KEM-1024 on AVX2 then takes over 600 KiB.
pub(crate) const KIB: usize = if cfg!(debug_assertions) {
    8 << 10
} else {
    1 << 10
};

/// More stack than anything under [`scrubbed`] takes.
const SCRUBBED_STACK: usize = 4 * KIB;

/// Runs `work`, then wipes the stack that it used and the scratch registers.
///
/// This reaches the temporaries of compiled code and of other crates, which no `Drop` can.
#[inline]
pub(crate) fn scrubbed(work: impl FnOnce()) {
    scrubbed_to::<SCRUBBED_STACK, ()>(work);
}

/// [`scrubbed`], for work that takes up to `DEPTH` bytes of stack. Its result must hold no secret.
#[inline]
pub(crate) fn scrubbed_to<const DEPTH: usize, T>(work: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    let result = in_own_frame(work);
    zeroize::zeroize_stack::<DEPTH>();
    clear_registers();
    result
}

/// Clears the registers once a function's result, which may have passed through them, is in its place.
pub(crate) struct ClearRegistersOnDrop;

impl Drop for ClearRegistersOnDrop {
    #[inline]
    fn drop(&mut self) {
        clear_registers();
    }
}

/// `data ^= pad`, as far as the shorter goes.
#[inline]
pub(crate) fn xor_into(data: &mut [u8], pad: &[u8]) {
    data.iter_mut()
        .zip(pad)
        .for_each(|(byte, pad)| *byte ^= pad);
}

/// The first and the last 16 bytes.
#[inline]
pub(crate) fn halves(bytes: &[u8; 32]) -> (&[u8; 16], &[u8; 16]) {
    let (halves, _) = bytes.as_chunks();
    (&halves[0], &halves[1])
}
