//! Windows, where a callee restores `rsi`, `rdi` and the low 16 bytes of `xmm6` to `xmm15`.
//!
//! Those hold only what the caller had there before. To clobber them would make the compiler save
//! them on the stack that was just wiped, and an `asm!` block cannot clobber half a register.

use core::arch::naked_asm;

/// # Safety
///
/// The CPU must have each extension whose flag is set.
// SAFETY: it changes only scratch registers. So it is a leaf, which needs no unwind information.
#[unsafe(naked)]
pub unsafe extern "win64" fn clear(avx: bool, avx512: bool) {
    naked_asm!(
        "test dl, dl",
        "jz 2f",
        clear_avx512!(),
        "2: test cl, cl",
        "jz 3f",
        "vzeroupper",
        "3:",
        for_each!("0,1,2,3,4,5", r"pxor xmm\r, xmm\r"),
        for_each!("eax,ecx,edx,r8d,r9d,r10d,r11d", r"xor \r, \r"),
        "ret",
    )
}
