//! x86-64: which back ends the CPU can run, and how an export is called.

use crate::backend::Backend;

macro_rules! detect {
    ($($Backend:ident $name:ident [$($feature:tt),*])*) => {
        // These also ask whether the operating system saves the YMM and ZMM registers.
        $(cpufeatures::new!($name, $($feature),*);)*

        pub(super) fn has_instructions(backend: Backend) -> bool {
            match backend {
                $(Backend::$Backend => $name::get(),)*
                _ => backend == Backend::Portable,
            }
        }
    };
}

with_backends!(detect);

macro_rules! assemble_text {
    ($($text:tt)*) => { core::arch::global_asm!($($text)* options(att_syntax)); };
}

/// `vzeroall` also spares the caller's next SSE instruction a long stall.
macro_rules! clear_vectors {
    (avx512) => {
        ".irp r,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
         vpxord xmm\\r, xmm\\r, xmm\\r
         .endr
         vzeroall"
    };
    ($backend:ident) => {
        "vzeroall"
    };
}

/// Calls an export with the System V convention, then zeroes the scratch registers, a result apart.
///
/// Windows needs nothing more. The compiler saves what that system's callers expect to keep (`rsi`,
/// `rdi`, `xmm6` to `xmm15`), since the block clobbers it. An export is proved to touch nothing below
/// `rsp`, and nothing more than 2 KiB below its return address, so it cannot step over a guard page.
macro_rules! call {
    ($backend:ident $export:ident [$arguments:tt]) => {
        call!($backend $export $arguments "xor eax, eax")
    };
    ($backend:ident $export:ident [$arguments:tt $result:ty]) => {{
        let result: $result;
        call!($backend $export $arguments "" out("rax") result,);
        result
    }};
    ($backend:ident $export:ident [$a:expr, $b:expr, $c:expr $(, $d:expr $(, $e:expr)?)?] $rax:literal $($result:tt)*) => {
        core::arch::asm!(
            concat!("call skye_crypto_{}_{}_{}_", stringify!($backend), "_", stringify!($export)),
            clear_vectors!($backend),
            skye_primitives::clear_integers!(),
            $rax,
            const MAJOR,
            const MINOR,
            const PATCH,
            in("rdi") $a, in("rsi") $b, in("rdx") $c, $(in("rcx") $d, $(in("r8") $e,)?)?
            $($result)*
            clobber_abi("sysv64"),
        )
    };
}
