//! The system's unwinder gets from every instruction that an export runs to all of its callers, as a
//! profiler or a debugger must.

#[cfg_attr(target_os = "linux", path = "unwinding/linux.rs")]
#[cfg_attr(windows, path = "unwinding/windows.rs")]
mod system;

use crate::exports::for_each_call;
use std::arch::{asm, naked_asm};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const TRAP_FLAG: u32 = 1 << 8;

/// Where the function under test returns to.
static RETURN: AtomicUsize = AtomicUsize::new(0);
static TRAPS: AtomicUsize = AtomicUsize::new(0);
/// The fewest and the most frames that a backtrace had from `RETURN` outwards.
static FEWEST: AtomicUsize = AtomicUsize::new(0);
static MOST: AtomicUsize = AtomicUsize::new(0);

/// Takes the backtrace of a trap before the instruction at `next`. Returns whether to step again.
fn on_step(next: usize, frames: &[usize]) -> bool {
    let caller = RETURN.load(Relaxed);
    // The first trap comes before the call. The last comes after it, and gives the true count.
    if TRAPS.fetch_add(1, Relaxed) > 0 {
        let outer = frames.iter().skip_while(|&&frame| frame != caller).count();
        FEWEST.fetch_min(outer, Relaxed);
        MOST.fetch_max(outer, Relaxed);
    }
    next != caller
}

/// Whether each backtrace during the call had all the frames that there are after it.
///
/// # Safety
///
/// It must be safe to call `function` by the System V convention with these arguments.
#[inline(never)]
unsafe fn unwinds(function: *const (), [rdi, rsi, rdx, rcx, r8]: [usize; 5]) -> bool {
    TRAPS.store(0, Relaxed);
    FEWEST.store(usize::MAX, Relaxed);
    MOST.store(0, Relaxed);
    // SAFETY: the caller's promise. The handler changes nothing but the trap flag.
    unsafe {
        asm!(
            "lea rax, [rip + 2f]", "mov [r10], rax", "int3", "call r11", "2:",
            in("rdi") rdi, in("rsi") rsi, in("rdx") rdx, in("rcx") rcx, in("r8") r8,
            in("r10") RETURN.as_ptr(), in("r11") function,
            clobber_abi("sysv64"),
        );
    }
    let most = MOST.load(Relaxed);
    assert!(TRAPS.load(Relaxed) > 4, "the call was not stepped through");
    assert!(most > 2, "the unwinder does not work here");
    FEWEST.load(Relaxed) == most
}

#[test]
fn every_instruction_has_a_whole_backtrace() {
    system::catch_traps();
    for_each_call(|name, function, arguments| {
        // SAFETY: `for_each_call` gives sound calls.
        assert!(unsafe { unwinds(function, arguments) }, "{name}");
    });

    /// Has a frame with zeros in it, and does not say so.
    #[unsafe(naked)]
    extern "sysv64" fn control() {
        naked_asm!("push 0", "pop rax", "ret");
    }
    // SAFETY: it changes only a scratch register.
    assert!(!unsafe { unwinds(control as _, [0; 5]) });
}
