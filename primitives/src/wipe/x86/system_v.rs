//! Linux and macOS, where every vector register is scratch.

use core::arch::asm;

/// No block is `nomem`. That would let the compiler put off a secret's copy from one place in memory
/// to another until afterwards, and the copy would go through the registers again.
///
/// # Safety
///
/// The CPU must have each extension whose flag is set.
#[inline]
pub unsafe fn clear(avx: bool, avx512: bool) {
    // SAFETY: each block runs only on a CPU that has its instructions, and writes only registers that
    // it declares clobbered.
    unsafe {
        if avx512 {
            asm!(clear_avx512!(), clobber_abi("sysv64"), options(nostack));
        }
        if avx {
            asm!("vzeroall", clobber_abi("sysv64"), options(nostack));
        } else {
            asm!(
                for_each!(
                    "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
                    r"pxor xmm\r, xmm\r"
                ),
                clobber_abi("sysv64"),
                options(nostack),
            );
        }
        asm!(
            clear_integers!(),
            "xor eax, eax",
            clobber_abi("sysv64"),
            options(nostack)
        );
    }
}
