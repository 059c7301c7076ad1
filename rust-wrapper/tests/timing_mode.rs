//! On AArch64 the assembly runs with data-independent timing (DIT), and the caller keeps its own setting.
//! The crate asks about DIT only once, so this is one test in a process of its own.

#![cfg(all(target_arch = "aarch64", target_os = "linux", not(skye_no_asm)))]

use libc::{PROT_READ, PROT_WRITE, c_int, c_void};
use skye_crypto::{Backend, hazmat};
use std::arch::asm;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::{mem, ptr};

const DIT: u64 = 1 << 24;

static AT_FAULT: AtomicU64 = AtomicU64::new(0);

/// Notes the state at a store to a read-only page, and lets the store go on.
extern "C" fn note(_: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes both to an `SA_SIGINFO` handler.
    unsafe {
        AT_FAULT.store(
            (*context.cast::<libc::ucontext_t>()).uc_mcontext.pstate,
            SeqCst,
        );
        let page = (*info).si_addr().map_addr(|address| address & !0xfff);
        libc::mprotect(page, 1, PROT_READ | PROT_WRITE);
    }
}

/// DIT at a call's first store to its output, and after the call.
fn during_and_after(before: u64) -> [u64; 2] {
    let after: u64;
    // SAFETY: the CPU has DIT, all zeroes is a valid `sigaction`, and the handler makes the new page writable.
    unsafe {
        let (mut action, mut previous): (libc::sigaction, _) = (mem::zeroed(), mem::zeroed());
        action.sa_sigaction = note as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        assert_eq!(libc::sigaction(libc::SIGSEGV, &action, &mut previous), 0);
        let page = libc::mmap(
            ptr::null_mut(),
            128,
            PROT_READ,
            libc::MAP_PRIVATE | libc::MAP_ANONYMOUS,
            -1,
            0,
        );
        assert_ne!(page, libc::MAP_FAILED);

        asm!("msr s3_3_c4_c2_5, {}", in(reg) before);
        hazmat::butterknife(&[1; 16], &[2; 16], &[3; 16], &mut *page.cast());
        asm!("mrs {}, s3_3_c4_c2_5", "msr s3_3_c4_c2_5, xzr", out(reg) after);

        libc::sigaction(libc::SIGSEGV, &previous, ptr::null_mut());
        libc::munmap(page, 128);
    }
    [AT_FAULT.load(SeqCst) & DIT, after]
}

/// Whether the CPU has DIT. qemu 7.2 has it and leaves it out of `AT_HWCAP`, so this puts it in.
fn has_dit() -> bool {
    unsafe extern "C" {
        static environ: *mut u64;
    }
    // SAFETY: Linux answers for the register if it announces `CPUID`. Nothing has changed the
    // environment, so the auxiliary vector follows it, and no other thread reads that now.
    unsafe {
        let announced = |bit| libc::getauxval(libc::AT_HWCAP) & bit != 0;
        if announced(libc::HWCAP_DIT) || !announced(libc::HWCAP_CPUID) {
            return announced(libc::HWCAP_DIT);
        }
        let features: u64;
        asm!("mrs {}, id_aa64pfr0_el1", out(reg) features);
        let variables = (0..).take_while(|&i| *environ.add(i) != 0).count();
        let mut entry = environ.add(variables + 1);
        while *entry != libc::AT_HWCAP {
            entry = entry.add(2);
        }
        let present = features >> 48 & 15 != 0;
        *entry.add(1) |= if present { libc::HWCAP_DIT } else { 0 };
        present
    }
}

#[test]
fn dit_is_set_for_the_call_alone() {
    if !has_dit() {
        return eprintln!("this CPU has no DIT, so no test covers it here");
    }
    // The portable back end is the control.
    for (backend, during) in [(Backend::Neon, DIT), (Backend::Portable, 0)] {
        backend.force().unwrap();
        assert_eq!(during_and_after(0), [during, 0], "{backend}");
        assert_eq!(during_and_after(DIT), [DIT, DIT], "{backend}");
    }
}
