//! Clearing the AArch64 registers that a callee may leave as it likes.

/// Assembly that zeroes the wholly scratch registers, `x0` apart.
#[macro_export]
macro_rules! clear_scratch {
    () => {
        ".irp r,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
         movi v\\r\\().2d, #0
         .endr
         .irp r,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17
         mov x\\r, #0
         .endr"
    };
}

/// A callee restores the low half of `v8` to `v15`, and an `asm!` block cannot clobber half a register.
// SAFETY: it changes only scratch registers. So it is a leaf, which needs no unwind information.
#[unsafe(naked)]
extern "C" fn clear() {
    core::arch::naked_asm!(
        // `bti c`, for a linker's veneer.
        "hint #34",
        clear_scratch!(),
        ".irp r,8,9,10,11,12,13,14,15",
        r"fmov d\r, d\r",
        ".endr",
        "mov x0, #0",
        "ret",
    )
}

/// Zeroes every scratch register after compiled code has handled secrets.
#[inline]
pub fn registers() {
    clear();
    // Compiled code uses `x18` on Linux. The compiler refuses this block if a flag reserves that register.
    #[cfg(all(target_os = "linux", not(target_env = "ohos")))]
    // SAFETY: the register is declared clobbered.
    unsafe {
        core::arch::asm!("mov x18, #0", out("x18") _, options(nostack));
    }
}
