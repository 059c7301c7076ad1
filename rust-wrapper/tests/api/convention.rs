//! The assembly keeps to the calling convention.

use crate::exports::for_each_call;
use crate::support::observer::Record;

#[test]
fn the_assembly_keeps_callee_saved_registers() {
    let mut record = Record::new();
    for_each_call(|name, function, arguments| {
        // SAFETY: `for_each_call` gives sound calls.
        let kept = unsafe { record.observe(function, arguments) };
        assert_eq!(kept, Ok(()), "{name}");
    });

    #[unsafe(naked)]
    #[cfg(target_arch = "x86_64")]
    extern "sysv64" fn control() {
        std::arch::naked_asm!("inc r14", "ret");
    }
    #[unsafe(naked)]
    #[cfg(target_arch = "aarch64")]
    extern "C" fn control() {
        std::arch::naked_asm!("fmov d15, xzr", "ret");
    }
    // SAFETY: it changes only a register that the observer declares clobbered.
    assert!(unsafe { record.observe(control as _, [0; 5]) }.is_err());
}

/// Windows saves more registers than System V, and the assembly and the wiping use them all.
#[cfg(windows)]
#[test]
fn the_crate_keeps_what_windows_saves() {
    use skye_crypto::{Context, GeneralKdf};
    use std::arch::{asm, naked_asm};

    fn keeps(function: extern "win64" fn()) -> bool {
        let (mut vectors, mut integers) = ([[0x5e_u8; 16]; 10], [0x5e_u64; 2]);
        let [rsi, rdi] = &mut integers;
        // SAFETY: the callee gets its 32 bytes of home space, and the stores stay within `vectors`.
        unsafe {
            asm!(
                ".irp n,6,7,8,9,10,11,12,13,14,15", r"movups xmm\n, [r12 + 16 * \n - 96]", ".endr",
                "sub rsp, 32", "call rax", "add rsp, 32",
                ".irp n,6,7,8,9,10,11,12,13,14,15", r"movups [r12 + 16 * \n - 96], xmm\n", ".endr",
                in("rax") function, in("r12") &raw mut vectors, inout("rsi") *rsi, inout("rdi") *rdi,
                clobber_abi("sysv64"),
            );
        }
        (vectors, integers) == ([[0x5e; 16]; 10], [0x5e; 2])
    }

    extern "win64" fn derive() {
        GeneralKdf::default().derive(&[1; 32], &Context::from_bytes(&[2; 32]), &mut [0; 2000]);
    }
    extern "win64" fn wipe() {
        skye_primitives::wipe::registers();
    }
    crate::on_every_backend(|_| assert!(keeps(derive) && keeps(wipe)));

    #[unsafe(naked)]
    extern "win64" fn control() {
        naked_asm!("pxor xmm15, xmm15", "ret");
    }
    assert!(!keeps(control));
}
