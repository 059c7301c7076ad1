//! Runs one instruction, from any state of the registers.
//!
//! The instruction lies alone among traps, so wherever it goes next, a signal follows. A handler swaps
//! the interrupted registers with a spare set: a trap of ours enters the instruction, and the next
//! signal leaves it.

use libc::{PROT_EXEC, PROT_NONE, PROT_READ, PROT_WRITE, c_int, c_void};
use skye_arm_runner::*;
use std::arch::asm;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering::SeqCst};
use std::{io, mem, ptr};

/// `x0` to `x30`, `sp`, `pc` and the flags.
static SPARE: [AtomicU64; 34] = [const { AtomicU64::new(0) }; 34];
static LAST_SIGNAL: AtomicI32 = AtomicI32::new(0);

extern "C" fn swap_registers(signal: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes an `SA_SIGINFO` handler the interrupted context, for its sole use.
    let context = unsafe { &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext };
    // Our own code goes on after its trap.
    if !(CODE..DATA).contains(&context.pc) {
        context.pc += 4;
    }
    let special = [&mut context.sp, &mut context.pc, &mut context.pstate];
    for (spare, register) in SPARE.iter().zip(context.regs.iter_mut().chain(special)) {
        *register = spare.swap(*register, SeqCst);
    }
    LAST_SIGNAL.store(signal, SeqCst);
}

fn check(status: c_int) -> io::Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// The mapping at [`CODE`].
pub struct Machine(*mut u8);

impl Machine {
    pub fn new() -> io::Result<Self> {
        let (hint, size) = (
            ptr::without_provenance_mut(CODE as usize),
            CODE_SIZE + 3 * PAGE,
        );
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: without `MAP_FIXED` this replaces nothing. It is never unmapped.
        let mapping = unsafe { libc::mmap(hint, size, PROT_NONE, flags, -1, 0) };
        if mapping != hint {
            return Err(io::Error::other("the test's addresses are taken"));
        }

        let stack = vec![0_u8; 1 << 18].leak();
        let stack = libc::stack_t {
            ss_size: stack.len(),
            ss_sp: stack.as_mut_ptr().cast(),
            ss_flags: 0,
        };
        // SAFETY: the stack has no other use, and all zeroes is a valid `sigaction`.
        unsafe {
            check(libc::sigaltstack(&stack, ptr::null_mut()))?;
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = swap_registers as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            for signal in [libc::SIGTRAP, libc::SIGSEGV, libc::SIGILL, libc::SIGBUS] {
                check(libc::sigaction(signal, &action, ptr::null_mut()))?;
            }
        }
        Ok(Self(mapping.cast()))
    }

    fn at(&self, address: u64) -> *mut u8 {
        self.0.wrapping_add((address - CODE) as usize)
    }

    fn load(&mut self, address: u64, bytes: &[u8], protection: c_int) -> io::Result<()> {
        let start = self.at(address);
        // SAFETY: the callers stay within the mapping, into which there are no references.
        unsafe {
            check(libc::mprotect(
                start.cast(),
                bytes.len(),
                PROT_READ | PROT_WRITE,
            ))?;
            start.copy_from(bytes.as_ptr(), bytes.len());
            check(libc::mprotect(start.cast(), bytes.len(), protection))
        }
    }

    /// The instruction must be of a form in the model, and not jump to itself.
    pub fn run(&mut self, state: &mut Message) -> io::Result<()> {
        let mut code = TRAP.to_le_bytes().repeat(CODE_SIZE / 4);
        code[state.pc as usize..][..8].copy_from_slice(&state.code.to_le_bytes());
        self.load(CODE, &code, PROT_READ | PROT_EXEC)?;
        let write = if state.writable == 1 {
            PROT_WRITE
        } else {
            PROT_NONE
        };
        self.load(DATA, &state.page[..PAGE], PROT_READ | write)?;

        let special = [CODE + state.pc, state.nzcv << 28];
        for (spare, &value) in SPARE.iter().zip(state.gpr.iter().chain(&special)) {
            spare.store(value, SeqCst);
        }
        macro_rules! each_vector {
            ($instruction:literal) => {
                concat!(
                    ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n",
                    $instruction, r" q\i, [x0, #16 * \i]", "\n.endr"
                )
            };
        }
        // SAFETY: the second signal restores every general register and the flags, the vector registers
        // are declared clobbered, and the instruction in between addresses only the data and its guards.
        unsafe {
            asm!(each_vector!("ldr"), "brk #0", each_vector!("str"), in("x0") &mut state.vectors, clobber_abi("C"));
            self.at(DATA).copy_to(state.page.as_mut_ptr(), PAGE);
        }

        let [gpr @ .., pc, flags] = SPARE.each_ref().map(|x| x.load(SeqCst));
        (state.gpr, state.pc, state.nzcv) = (gpr, pc.wrapping_sub(CODE), flags >> 28 & 15);
        state.outcome = match LAST_SIGNAL.load(SeqCst) {
            libc::SIGTRAP => DONE,
            libc::SIGSEGV => FAULT,
            _ => ILLEGAL,
        };
        Ok(())
    }
}
