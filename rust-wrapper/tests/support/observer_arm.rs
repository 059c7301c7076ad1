//! `observer.rs` for AArch64.

use std::arch::asm;

const DEAD_STACK: usize = 128 << 10;

/// What `x19`, `x21` to `x28` and `d8` to `d15` hold at the call. `x20` holds the address of the record.
const SENTINEL: u64 = 0x5e17_1e15_5e17_1e15;

#[repr(C)]
pub struct Record {
    vectors: [[u64; 2]; 32],
    scratch: [u64; 19],
    saved: [u64; 9],
    pub stack: [u8; DEAD_STACK],
}

impl Record {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            vectors: [[0; 2]; _],
            scratch: [0; _],
            saved: [0; _],
            stack: [0; _],
        })
    }

    /// Records `call(state)`, which cannot unwind.
    pub fn call<S>(&mut self, call: fn(&mut S), state: &mut S) {
        extern "C" fn enter<S>(call: &fn(&mut S), state: &mut S) {
            call(state);
        }
        let arguments = [&raw const call as usize, &raw mut *state as usize, 0, 0, 0];
        // SAFETY: these are the arguments that `enter` takes.
        unsafe { self.observe(enter::<S> as _, arguments) }.unwrap();
    }

    /// The vector registers, and then the scratch registers.
    pub fn registers(&self) -> Vec<u8> {
        let words = self.vectors.as_flattened().iter().chain(&self.scratch);
        words.flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Records one call, and checks that it keeps the callee-saved registers.
    ///
    /// # Safety
    ///
    /// It must be safe to call `function` by the C convention with these arguments.
    pub unsafe fn observe(
        &mut self,
        function: *const (),
        arguments: [usize; 5],
    ) -> Result<(), &str> {
        let [x0, x1, x2, x3, x4] = arguments;
        // SAFETY: the stack below `sp` is free, `x19` is restored, every other register that changes
        // is declared, and the stores stay within the record.
        unsafe {
            asm!(
                "str x19, [sp, #-16]!",
                "sub x9, sp, #{dead}",
                "2: stp xzr, xzr, [x9], #16", "cmp sp, x9", "b.ne 2b",
                ".irp r,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31", r"fmov d\r, xzr", ".endr",
                ".irp r,8,9,10,11,12,13,14,15", r"fmov d\r, x21", ".endr",
                ".irp r,19,22,23,24,25,26,27,28", r"mov x\r, x21", ".endr",
                ".irp r,5,6,7,8,9,10,11,12,13,14,15,17,18", r"mov x\r, #0", ".endr",
                "blr x16",
                ".irp r,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                r"str q\r, [x20], #16",
                ".endr",
                ".irp r,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,21,22,23,24,25,26,27,28",
                r"str x\r, [x20], #8",
                ".endr",
                "sub x9, sp, #{dead}",
                "3: ldr q0, [x9], #16", "str q0, [x20], #16", "cmp sp, x9", "b.ne 3b",
                "ldr x19, [sp], #16",
                dead = const DEAD_STACK,
                in("x0") x0, in("x1") x1, in("x2") x2, in("x3") x3, in("x4") x4,
                in("x16") function,
                inout("x20") &raw mut *self => _,
                inout("x21") SENTINEL => _,
                out("x22") _, out("x23") _, out("x24") _, out("x25") _, out("x26") _, out("x27") _, out("x28") _,
                clobber_abi("C"),
            );
        }
        let kept =
            self.saved == [SENTINEL; 9] && self.vectors[8..16].iter().all(|v| v[0] == SENTINEL);
        kept.then_some(()).ok_or("a callee-saved register changed")
    }
}
