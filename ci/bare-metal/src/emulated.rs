//! A start and an end under qemu's user mode, through two of Linux's calls.

use core::arch::asm;
use core::fmt::{self, Write};

const EXIT: usize = 1;
const WRITE: usize = 4;
const PAINTED_WORDS: usize = 32 << 10;
const PAINT: u32 = 0x5c1e_a5a5;

fn call(number: usize, [a, b, c]: [usize; 3]) {
    // SAFETY: neither call writes to memory. r7 is the frame pointer, so it is put back.
    unsafe {
        asm!(
            "mov r4, r7", "mov r7, r3", "svc 0", "mov r7, r4",
            inout("r0") a => _, in("r1") b, in("r2") c, in("r3") number, out("r4") _,
        );
    }
}

struct Output;

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        call(WRITE, [1, text.as_ptr().expose_provenance(), text.len()]);
        Ok(())
    }
}

fn exit(status: usize, report: impl fmt::Display) -> ! {
    _ = writeln!(Output, "{report}");
    loop {
        call(EXIT, [status, 0, 0]);
    }
}

/// Prints how many bytes below this frame `open_all` wrote to.
#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let mut buffer = [0; _];
    let top: *mut u32;
    // SAFETY: qemu maps 8 MiB of stack, and an optimised build calls nothing while it paints or reads.
    let deepest = unsafe {
        asm!("mov {}, sp", out(reg) top);
        for depth in 1..=PAINTED_WORDS {
            top.sub(depth).write_volatile(PAINT);
        }
        super::open_all(&mut buffer);
        let mut depth = PAINTED_WORDS;
        while top.sub(depth).read_volatile() == PAINT {
            depth -= 1;
        }
        depth
    };
    exit(0, 4 * deepest)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    exit(1, info)
}
