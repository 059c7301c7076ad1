//! Single steps and backtraces on Linux, with the C library's unwinder.

use super::{TRAP_FLAG, on_step};
use libc::{REG_EFL, REG_RIP, c_int, siginfo_t, ucontext_t};

extern "C" fn handler(_: c_int, _: *mut siginfo_t, context: &mut ucontext_t) {
    let registers = &mut context.uc_mcontext.gregs;
    let mut frames = [0_usize; 64];
    // SAFETY: the array has room for 64 addresses, and the interrupted code holds no lock.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr().cast(), 64) };
    let again = on_step(registers[REG_RIP as usize] as _, &frames[..count as usize]);
    registers[REG_EFL as usize] &= !i64::from(TRAP_FLAG);
    registers[REG_EFL as usize] |= i64::from(if again { TRAP_FLAG } else { 0 });
}

pub fn catch_traps() {
    // SAFETY: the handler has the type that `SA_SIGINFO` asks for, and no other test traps.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        let old = std::ptr::null_mut();
        assert_eq!(libc::sigaction(libc::SIGTRAP, &action, old), 0);
    }
}
