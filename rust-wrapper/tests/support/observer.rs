//! Calls a function on a blank machine, and records what it leaves in registers and on the dead stack.

use std::arch::asm;

const DEAD_STACK: usize = 128 << 10;
/// XSAVE's components for SSE, AVX and AVX-512. Those that the CPU lacks are passed over.
const VECTOR_STATE: u32 = 0b1110_0110;
/// In the XSAVE area: MXCSR, `xmm0`, and the header, which tells how the registers got their values.
const MXCSR: usize = 24;
const FIRST_VECTOR: usize = 160;
const HEADER: std::ops::Range<usize> = 512..576;

/// What `rbx`, `rbp` and `r13` to `r15` hold at the call. `r12` holds the address of the record.
const SENTINEL: u64 = 0x5e17_1e15_5e17_1e15;

#[repr(C, align(64))]
pub struct Record {
    vectors: [u8; 4096],
    scratch: [u64; 9],
    saved: [u64; 5],
    pub stack: [u8; DEAD_STACK],
}

/// Windows maps a stack page by page, from the top, and only compiled code probes it that way.
#[cfg(windows)]
#[inline(never)]
fn grow_stack() {
    std::hint::black_box(&[const { std::cell::Cell::new(0_u8) }; DEAD_STACK + 4096]);
}

impl Record {
    pub fn new() -> Box<Self> {
        assert!(
            is_x86_feature_detected!("xsave"),
            "this test reads registers with XSAVE"
        );
        Box::new(Self {
            vectors: [0; _],
            scratch: [0; _],
            saved: [0; _],
            stack: [0; _],
        })
    }

    /// Records `call(state)`, which cannot unwind.
    pub fn call<S>(&mut self, call: fn(&mut S), state: &mut S) {
        extern "sysv64" fn enter<S>(call: &fn(&mut S), state: &mut S) {
            call(state);
        }
        let arguments = [&raw const call as usize, &raw mut *state as usize, 0, 0, 0];
        // SAFETY: these are the arguments that `enter` takes.
        unsafe { self.observe(enter::<S> as _, arguments) }.unwrap();
    }

    /// The vector registers, and then the scratch registers.
    pub fn registers(&self) -> Vec<u8> {
        let scratch = self.scratch.map(u64::to_le_bytes);
        [&self.vectors[FIRST_VECTOR..], scratch.as_flattened()].concat()
    }

    /// Records one call, and checks that it keeps the callee-saved registers.
    ///
    /// # Safety
    ///
    /// It must be safe to call `function` by the System V convention with these arguments.
    pub unsafe fn observe(
        &mut self,
        function: *const (),
        arguments: [usize; 5],
    ) -> Result<(), &str> {
        #[cfg(windows)]
        grow_stack();
        self.vectors.fill(0);
        self.vectors[MXCSR..][..4].copy_from_slice(&0x1f80_u32.to_le_bytes());
        let [rdi, rsi, rdx, rcx, r8] = arguments;
        // SAFETY: the stack below `rsp` is free, `rbx` and `rbp` are restored, every other register
        // that changes is declared, and the stores stay within the record.
        unsafe {
            asm!(
                "push rbx", "push rbp",
                "xchg rdi, r13", "xchg rcx, r14", "xchg rdx, r15",
                "lea rdi, [rsp - {dead}]", "mov ecx, {dead}", "xor eax, eax", "rep stosb",
                "mov eax, {state}", "xor edx, edx", "xrstor64 [r12]",
                "mov rdi, r13", "mov rcx, r14", "mov rdx, r15",
                "xor r9d, r9d", "xor r10d, r10d",
                ".irp r,rbx,rbp,r13,r14,r15", r"movabs \r, {sentinel}", ".endr",
                "call r11",
                "add r12, 4096",
                ".irp r,rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11,rbx,rbp,r13,r14,r15",
                r"mov [r12], \r", "add r12, 8",
                ".endr",
                "mov eax, {state}", "xor edx, edx", "xsave64 [r12 - {stack}]",
                "lea rsi, [rsp - {dead}]", "mov rdi, r12", "mov ecx, {dead}", "rep movsb",
                "pop rbp", "pop rbx",
                dead = const DEAD_STACK,
                state = const VECTOR_STATE,
                sentinel = const SENTINEL,
                stack = const std::mem::offset_of!(Self, stack),
                in("rdi") rdi, in("rsi") rsi, in("rdx") rdx, in("rcx") rcx, in("r8") r8,
                in("r11") function,
                inout("r12") &raw mut *self => _,
                out("r13") _, out("r14") _, out("r15") _,
                clobber_abi("sysv64"),
            );
        }
        self.vectors[HEADER].fill(0);
        let kept = std::mem::take(&mut self.saved) == [SENTINEL; 5];
        kept.then_some(()).ok_or("a callee-saved register changed")
    }
}
