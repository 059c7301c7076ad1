//! Runs one instruction on the processor, from any state of the registers.
//!
//! The instruction lies alone among `int3`s, so wherever it goes next, a signal follows. A handler
//! swaps the interrupted registers with a spare set: one `int3` of ours enters the instruction, and
//! the next signal leaves it. Its data is one page between two that cannot be touched.

use super::Suite;
use crate::Error;
use crate::lean::PAGE;
use libc::{PROT_EXEC, PROT_NONE, PROT_READ, PROT_WRITE, c_int, c_void};
use std::arch::{asm, is_x86_feature_detected};
use std::sync::atomic::{AtomicI32, AtomicI64, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, mem, ptr};

// The mapping: a stack for the handler, the code, a guard, the data, a guard.
const CODE: usize = 16 * PAGE;
const CODE_SIZE: usize = 4 * PAGE;
const DATA: usize = CODE + CODE_SIZE + PAGE;
const SIZE: usize = DATA + 2 * PAGE;

/// Only a hint. Where the system grants it, every run has the same states.
const ADDRESS: usize = 0x2bad_c0de_0000;

const INT3: u8 = 0xcc;
const SIGNALS: [c_int; 3] = [libc::SIGTRAP, libc::SIGSEGV, libc::SIGILL];

/// The places in a signal's context of the general registers, in their encoding's order, then of
/// `rip` and the flags.
#[rustfmt::skip]
const SAVED: [c_int; 18] = [
    libc::REG_RAX, libc::REG_RCX, libc::REG_RDX, libc::REG_RBX,
    libc::REG_RSP, libc::REG_RBP, libc::REG_RSI, libc::REG_RDI,
    libc::REG_R8, libc::REG_R9, libc::REG_R10, libc::REG_R11,
    libc::REG_R12, libc::REG_R13, libc::REG_R14, libc::REG_R15,
    libc::REG_RIP, libc::REG_EFL,
];

/// CF, PF, AF, ZF, SF and OF.
const STATUS_FLAGS: u64 = 0x8d5;

static SPARE: [AtomicI64; 18] = [const { AtomicI64::new(0) }; 18];
static LAST_SIGNAL: AtomicI32 = AtomicI32::new(0);
static ONE_MACHINE: Mutex<()> = Mutex::new(());

extern "C" fn swap_registers(signal: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes an `SA_SIGINFO` handler the interrupted context, for its sole use.
    let registers = unsafe { &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs };
    for (spare, place) in SPARE.iter().zip(SAVED) {
        registers[place as usize] = spare.swap(registers[place as usize], SeqCst);
    }
    LAST_SIGNAL.store(signal, SeqCst);
}

#[derive(Clone)]
pub struct State {
    /// An offset from [`Machine::origin`].
    pub pc: u64,
    pub flags: u64,
    pub gpr: [u64; 16],
    /// Only those of the suite count.
    pub vectors: [[u8; 64]; 32],
    pub page: [u8; PAGE],
}

pub enum Outcome {
    Done(Box<State>),
    /// It touched memory that it may not.
    Fault,
    Illegal,
}

pub struct Machine {
    pub suite: Suite,
    mapping: *mut u8,
    _exclusive: MutexGuard<'static, ()>,
}

fn check(status: c_int) -> io::Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

impl Machine {
    pub fn new(suite: Suite) -> Result<Self, Error> {
        let features = [
            ("avx2", is_x86_feature_detected!("avx2")),
            ("aes", is_x86_feature_detected!("aes")),
            ("vaes", is_x86_feature_detected!("vaes")),
            (
                "avx512bw",
                suite == Suite::Avx2 || is_x86_feature_detected!("avx512bw"),
            ),
        ];
        let lacking = features.iter().filter(|(_, present)| !present);
        let lacking: Vec<_> = lacking.map(|(name, _)| *name).collect();
        if !lacking.is_empty() {
            return Err(Error::Lacks(lacking.join(", ")));
        }

        let _exclusive = ONE_MACHINE.lock().unwrap_or_else(PoisonError::into_inner);
        let hint = ptr::without_provenance_mut(ADDRESS);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: without `MAP_FIXED` this replaces nothing. It is never unmapped.
        let mapping = unsafe { libc::mmap(hint, SIZE, PROT_NONE, flags, -1, 0) };
        if mapping == libc::MAP_FAILED {
            return Err(io::Error::last_os_error().into());
        }
        let machine = Self {
            suite,
            mapping: mapping.cast(),
            _exclusive,
        };
        machine.protect(0, CODE, PROT_READ | PROT_WRITE)?;
        let stack = libc::stack_t {
            ss_sp: mapping,
            ss_flags: 0,
            ss_size: CODE,
        };
        // SAFETY: that part of the mapping is writable, and has no other use.
        check(unsafe { libc::sigaltstack(&stack, ptr::null_mut()) })?;
        Ok(machine)
    }

    /// The address of the code's offset 0.
    pub fn origin(&self) -> u64 {
        (self.mapping.addr() + CODE) as u64
    }

    /// The address of the data.
    pub fn page(&self) -> u64 {
        (self.mapping.addr() + DATA) as u64
    }

    /// Runs `instruction`, which must be of a form in the model and not jump to itself.
    pub fn run(&mut self, instruction: &[u8], from: &State, writable: bool) -> io::Result<Outcome> {
        let mut code = vec![INT3; CODE_SIZE];
        code[from.pc as usize..][..instruction.len()].copy_from_slice(instruction);
        self.load(CODE, &code, PROT_READ | PROT_EXEC)?;
        let write = if writable { PROT_WRITE } else { PROT_NONE };
        self.load(DATA, &from.page, PROT_READ | write)?;

        let special = [self.origin() + from.pc, from.flags & STATUS_FLAGS];
        for (spare, value) in SPARE.iter().zip(from.gpr.iter().chain(&special)) {
            spare.store(value.cast_signed(), SeqCst);
        }
        let mut vectors = from.vectors;
        enter(self.suite, &mut vectors)?;
        let [gpr @ .., rip, flags] = SPARE.each_ref().map(|x| x.load(SeqCst).cast_unsigned());

        Ok(match LAST_SIGNAL.load(SeqCst) {
            libc::SIGTRAP => Outcome::Done(Box::new(State {
                pc: rip.wrapping_sub(self.origin() + 1),
                flags,
                gpr,
                vectors,
                // SAFETY: the page is mapped and readable.
                page: unsafe { self.mapping.add(DATA).cast::<[u8; PAGE]>().read() },
            })),
            libc::SIGSEGV => Outcome::Fault,
            _ => Outcome::Illegal,
        })
    }

    fn load(&mut self, offset: usize, bytes: &[u8], protection: c_int) -> io::Result<()> {
        self.protect(offset, bytes.len(), PROT_READ | PROT_WRITE)?;
        // SAFETY: these bytes of the mapping are now writable, and nothing borrows them.
        unsafe { (self.mapping.add(offset)).copy_from(bytes.as_ptr(), bytes.len()) };
        self.protect(offset, bytes.len(), protection)
    }

    fn protect(&self, offset: usize, size: usize, protection: c_int) -> io::Result<()> {
        assert!(offset + size <= SIZE);
        // SAFETY: the range lies within the mapping, into which there are no references.
        check(unsafe { libc::mprotect(self.mapping.add(offset).cast(), size, protection) })
    }
}

/// Runs from the spare registers and `vectors` until the next signal, and leaves the result in both.
fn enter(suite: Suite, vectors: &mut [[u8; 64]; 32]) -> io::Result<()> {
    macro_rules! trap {
        ($move:literal, $register:literal, $more:literal) => {
            asm!(
                concat!(".irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", $more),
                concat!($move, " ", $register, r"\i, [rdi + 64 * \i]"),
                ".endr",
                "int3",
                concat!(".irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", $more),
                concat!($move, r" [rdi + 64 * \i], ", $register, r"\i"),
                ".endr",
                "vzeroupper",
                in("rdi") vectors,
                clobber_abi("sysv64"),
            )
        };
    }
    // SAFETY: all zeroes is a valid `sigaction`. The second signal restores every general register
    // and the flags, the vector registers are declared clobbered, and the instruction in between
    // addresses only the data page and its guards. The kernel keeps the vectors across a handler.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        let mut previous = [action; SIGNALS.len()];
        action.sa_sigaction = swap_registers as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        for (&signal, previous) in SIGNALS.iter().zip(&mut previous) {
            check(libc::sigaction(signal, &action, previous))?;
        }
        match suite {
            Suite::Avx2 => trap!("vmovdqu", "ymm", ""),
            Suite::Avx512 => trap!(
                "vmovdqu64",
                "zmm",
                ",16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
            ),
        }
        for (&signal, previous) in SIGNALS.iter().zip(&previous) {
            check(libc::sigaction(signal, previous, ptr::null_mut()))?;
        }
    }
    Ok(())
}
