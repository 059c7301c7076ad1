//! How fast the AES units can go: ButterKnife's count of rounds, with nothing between them.

use crate::run::Run;
use skye_crypto::Backend;
use std::time::Duration;

/// The time for 71 rounds per 128 bytes, at the vector width of `backend`, which must be available.
#[cfg(target_arch = "x86_64")]
pub fn time(backend: Backend, run: Run) -> Option<Duration> {
    /// Enough independent chains to hide the latency of a round on any CPU.
    const CHAINS: u64 = 15;

    macro_rules! spin {
        ($lanes:literal, $round:literal) => {{
            let rounds = run.bytes as f64 / 128.0 * 71.0 * run.repeats as f64;
            let laps = (rounds as u64 / (CHAINS * $lanes)).max(1);
            let spin = || {
                let start = cpu_time::ThreadTime::now();
                // SAFETY: the back end is available, so the CPU has these instructions. They write
                // only registers that are declared clobbered.
                unsafe {
                    std::arch::asm!(
                        ".p2align 6",
                        "2:",
                        ".irp r,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14",
                        $round,
                        ".endr",
                        "dec rcx",
                        "jnz 2b",
                        "vzeroupper",
                        inout("rcx") laps => _,
                        clobber_abi("sysv64"),
                        options(nomem, nostack),
                    );
                }
                start.elapsed()
            };
            spin();
            Some(spin().mul_f64(rounds / (laps * CHAINS * $lanes) as f64))
        }};
    }

    match backend {
        Backend::Avx512 => spin!(4, r"vaesenc zmm\r, zmm\r, zmm15"),
        Backend::Vaes => spin!(2, r"vaesenc ymm\r, ymm\r, ymm15"),
        Backend::Aesni => spin!(1, r"vaesenc xmm\r, xmm\r, xmm15"),
        _ => None,
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn time(_: Backend, _: Run) -> Option<Duration> {
    None
}
