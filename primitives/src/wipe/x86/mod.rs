//! Clearing the x86-64 registers that a callee may leave as it likes.

cpufeatures::new!(cpu_avx, "avx");
cpufeatures::new!(cpu_avx512, "avx512f", "avx512vl");

/// Assembly that repeats `$instruction` with `\r` standing for each of `$registers`.
macro_rules! for_each {
    ($registers:literal, $instruction:literal) => {
        concat!(".irp r,", $registers, "\n", $instruction, "\n.endr")
    };
}

/// Assembly that zeroes the registers that only AVX-512 has. No convention saves them.
macro_rules! clear_avx512 {
    () => {
        concat!(
            for_each!(
                "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                r"vpxord xmm\r, xmm\r, xmm\r"
            ),
            "\n",
            for_each!("0,1,2,3,4,5,6,7", r"kxorw k\r, k\r, k\r"),
        )
    };
}

/// Assembly that zeroes System V's scratch integer registers, `rax` apart.
#[macro_export]
macro_rules! clear_integers {
    () => {
        ".irp r,ecx,edx,esi,edi,r8d,r9d,r10d,r11d\nxor \\r, \\r\n.endr"
    };
}

#[cfg_attr(not(windows), path = "system_v.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod convention;

/// Zeroes every scratch register after compiled code has handled secrets.
///
/// That includes AVX-512's upper sixteen, through which the C library's `memcpy` goes, and its masks,
/// which the compiler uses when it builds for such a CPU.
pub fn registers() {
    let (avx, avx512) = (cpu_avx::get(), cpu_avx512::get());
    // SAFETY: the CPU has what it announces.
    unsafe { convention::clear(avx, avx512) }
}
