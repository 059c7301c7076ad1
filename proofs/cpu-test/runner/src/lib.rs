//! What `skye-cpu-test` and the runner under the emulator tell each other.

use std::io::{self, Read, Write};

pub const PAGE: usize = 4096;

// The runner's memory: the code, a guard, the data, a guard.
pub const CODE: u64 = 0x2b_c0de_0000;
pub const CODE_SIZE: usize = PAGE;
pub const DATA: u64 = CODE + (CODE_SIZE + PAGE) as u64;

/// `brk #0`, which fills the code around the instruction.
pub const TRAP: u32 = 0xd420_0000;

/// How an instruction ended: at a trap, by touching memory that it may not, or otherwise.
pub const DONE: u64 = 0;
pub const FAULT: u64 = 1;
pub const ILLEGAL: u64 = 2;

/// A state before an instruction, or after it.
#[derive(Clone, Default)]
pub struct Message {
    /// The two words at `pc`, of which the second is often a trap.
    pub code: u64,
    /// 1 if the data may be written, else 0.
    pub writable: u64,
    pub outcome: u64,
    /// An offset from [`CODE`].
    pub pc: u64,
    pub nzcv: u64,
    /// The last is the stack pointer.
    pub gpr: [u64; 32],
    pub vectors: [[u64; 2]; 32],
    pub page: Vec<u8>,
}

impl Message {
    fn words(&mut self) -> impl Iterator<Item = &mut u64> {
        [
            &mut self.code,
            &mut self.writable,
            &mut self.outcome,
            &mut self.pc,
            &mut self.nzcv,
        ]
        .into_iter()
        .chain(&mut self.gpr)
        .chain(self.vectors.as_flattened_mut())
    }

    pub fn write(mut self, to: &mut impl Write) -> io::Result<()> {
        let mut bytes: Vec<_> = self.words().flat_map(|word| word.to_le_bytes()).collect();
        bytes.append(&mut self.page);
        to.write_all(&bytes)?;
        to.flush()
    }

    pub fn read(from: &mut impl Read) -> io::Result<Self> {
        let mut message = Self::default();
        for word in message.words() {
            let mut bytes = [0; 8];
            from.read_exact(&mut bytes)?;
            *word = u64::from_le_bytes(bytes);
        }
        message.page = vec![0; PAGE];
        from.read_exact(&mut message.page)?;
        Ok(message)
    }
}
