//! Clearing the registers that a callee may leave as it likes.

use core::arch::asm;

cpufeatures::new!(cpu_avx, "avx");
cpufeatures::new!(cpu_avx512, "avx512f", "avx512vl");

/// Assembly that repeats `$instruction` with `\r` standing for each of `$registers`.
macro_rules! for_each {
    ($registers:literal, $instruction:literal) => {
        concat!(".irp r,", $registers, "\n", $instruction, "\n.endr")
    };
}

/// Assembly that zeroes the scratch integer registers, `rax` apart.
#[macro_export]
macro_rules! clear_integers {
    () => {
        ".irp r,ecx,edx,esi,edi,r8d,r9d,r10d,r11d\nxor \\r, \\r\n.endr"
    };
}

/// Zeroes every scratch register after compiled code has handled secrets.
///
/// That includes AVX-512's upper sixteen, through which the C library's `memcpy` goes, and its masks,
/// which the compiler uses when it builds for such a CPU.
///
/// No block is `nomem`. That would let the compiler put off a secret's copy from one place in memory
/// to another until afterwards, and the copy would go through the registers again.
pub fn registers() {
    let (avx, avx512) = (cpu_avx::get(), cpu_avx512::get());
    // SAFETY: each block runs only on a CPU that has its instructions, and writes only registers that
    // it declares clobbered.
    unsafe {
        if avx512 {
            asm!(
                for_each!(
                    "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                    r"vpxord xmm\r, xmm\r, xmm\r"
                ),
                for_each!("0,1,2,3,4,5,6,7", r"kxorw k\r, k\r, k\r"),
                clobber_abi("sysv64"),
                options(nostack),
            );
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
