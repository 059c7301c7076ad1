//! AArch64: whether the CPU can run `neon`, and how an export is called.

use crate::backend::Backend;

#[cfg(not(windows))]
mod cpu {
    cpufeatures::new!(aes, "aes");
    cpufeatures::new!(dit, "dit");

    pub(crate) fn has_aes() -> bool {
        aes::get()
    }

    #[inline]
    pub(crate) fn has_dit() -> bool {
        dit::get()
    }
}

/// `cpufeatures` cannot ask Windows.
#[cfg(windows)]
mod cpu {
    const PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE: u32 = 30;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn IsProcessorFeaturePresent(feature: u32) -> i32;
    }

    pub(crate) fn has_aes() -> bool {
        IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE) != 0
    }

    /// That function has no such feature, so only a build for CPUs with it can know.
    #[inline]
    pub(crate) fn has_dit() -> bool {
        cfg!(target_feature = "dit")
    }
}

pub(super) use cpu::has_dit;

pub(super) fn has_instructions(backend: Backend) -> bool {
    backend == Backend::Portable || backend == Backend::Neon && cpu::has_aes()
}

macro_rules! assemble_text {
    ($($text:tt)*) => { core::arch::global_asm!($($text)*); };
}

/// Calls an export with data-independent timing (DIT) on, then zeroes the scratch registers, a result apart.
///
/// An export is proved to keep every register that this block does not clobber. `x20` tells whether
/// the block has to set DIT and clear it again. The barriers let nothing run ahead of the setting.
macro_rules! call {
    ($backend:ident $export:ident [$arguments:tt]) => {
        call!($backend $export $arguments "mov x0, #0" _)
    };
    ($backend:ident $export:ident [$arguments:tt $result:ty]) => {{
        let result: $result;
        call!($backend $export $arguments "" result);
        result
    }};
    ($backend:ident $export:ident $arguments:tt $x0:literal $result:tt) => {
        call!($backend $export $arguments $x0 $result [
            "x1" "x2" "x3" "x4" "x5" "x6" "x7" "x8" "x9" "x10" "x11" "x12" "x13" "x14" "x15" "x16" "x17" "x30"
            "v0" "v1" "v2" "v3" "v4" "v5" "v6" "v7" "v16" "v17" "v18" "v19" "v20" "v21" "v22" "v23"
            "v24" "v25" "v26" "v27" "v28" "v29" "v30" "v31"
        ])
    };
    ($backend:ident $export:ident [$a:expr, $b:expr, $c:expr $(, $d:expr $(, $e:expr)?)?] $x0:literal $result:tt [$($clobbered:tt)*]) => {
        core::arch::asm!(
            "cbz x20, 2f",
            "mrs x20, s3_3_c4_c2_5", // DIT
            "eor x20, x20, #1 << 24",
            "cbz x20, 2f",
            ".inst 0xd503415f", // msr dit, #1
            "dsb nsh",
            "isb",
            "2:",
            concat!("bl skye_crypto_{}_{}_{}_", stringify!($backend), "_", stringify!($export)),
            skye_primitives::clear_scratch!(),
            $x0,
            "cbz x20, 3f",
            ".inst 0xd503405f", // msr dit, #0
            "3:",
            const MAJOR,
            const MINOR,
            const PATCH,
            in("x0") $a, in("x1") $b, in("x2") $c, $(in("x3") $d, $(in("x4") $e,)?)?
            inout("x20") u64::from(machine::has_dit()) => _,
            lateout("x0") $result,
            $(lateout($clobbered) _,)*
        )
    };
}
