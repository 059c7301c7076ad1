//! The encodings that the model covers, each with its constructor of `Arm.Instr`.

use Field::*;

/// Some bits of an instruction, and the argument that they give its constructor.
#[derive(Clone, Copy, Debug)]
enum Field {
    /// A general register, from this bit on. Here 31 would be the zero register.
    X(u32),
    /// One for which 31 is the stack pointer.
    XOrSp(u32),
    /// The destination of `add` and `sub`. The stack pointer may only move by a multiple of 16.
    Sum,
    V(u32),
    // `Arm.Operand`
    Register,
    Immediate,
    /// A rotated run of ones in 64 bits.
    Bitmask,
    // `Arm.Address`
    Unscaled,
    /// The displacement counts vectors.
    Scaled,
    Indexed,
    // Numbers
    Halfword,
    LeftShift,
    RightShift,
    WordShift,
    Condition(u32),
    /// A distance in instructions: its first bit and its width.
    Target(u32, u32),
}

/// An instruction has this form if it equals `bits` outside the fields, and each field gives an argument.
#[derive(Debug)]
pub struct Form {
    pub constructor: &'static str,
    pub bits: u32,
    fields: &'static [Field],
}

const fn form(constructor: &'static str, bits: u32, fields: &'static [Field]) -> Form {
    Form {
        constructor,
        bits,
        fields,
    }
}

const REGISTERS: &[Field] = &[X(0), X(5), Register];
const VECTORS: &[Field] = &[V(0), V(5), V(16)];

/// Every form but [`TABLES`](super::TABLES). `skye-cpu-test` runs each on an emulator.
#[rustfmt::skip]
pub const FORMS: &[Form] = &[
    form(".movz", 0xd280_0000, &[X(0), Halfword]),
    form(".alu .add", 0x9100_0000, &[Sum, XOrSp(5), Immediate]),
    form(".alu .sub", 0xd100_0000, &[Sum, XOrSp(5), Immediate]),
    form(".alu .and", 0x9240_0000, &[X(0), X(5), Bitmask]),
    form(".alu .or", 0xb240_0000, &[X(0), X(5), Bitmask]),
    form(".alu .xor", 0xd240_0000, &[X(0), X(5), Bitmask]),
    form(".alu .add", 0x8b00_0000, REGISTERS),
    form(".alu .sub", 0xcb00_0000, REGISTERS),
    form(".alu .and", 0x8a00_0000, REGISTERS),
    form(".alu .or", 0xaa00_0000, REGISTERS),
    form(".alu .xor", 0xca00_0000, REGISTERS),
    form(".cmp", 0xf100_001f, &[XOrSp(5), Immediate]),
    form(".cmp", 0xeb00_001f, &[X(5), Register]),
    form(".shift .shl", 0xd340_0000, &[X(0), X(5), LeftShift]),
    form(".shift .shr", 0xd340_fc00, &[X(0), X(5), RightShift]),
    form(".rev", 0xdac0_0c00, &[X(0), X(5)]),
    form(".csel", 0x9a80_0000, &[Condition(12), X(0), X(5), X(16)]),

    form(".ldr", 0xf840_0000, &[X(0), Unscaled]),
    form(".ldr", 0xf860_6800, &[X(0), Indexed]),
    form(".str", 0xf800_0000, &[Unscaled, X(0)]),
    form(".str", 0xf820_6800, &[Indexed, X(0)]),
    form(".ldrb", 0x3840_0000, &[X(0), Unscaled]),
    form(".ldrb", 0x3860_6800, &[X(0), Indexed]),
    form(".strb", 0x3800_0000, &[Unscaled, X(0)]),
    form(".strb", 0x3820_6800, &[Indexed, X(0)]),

    form(".b", 0x1400_0000, &[Target(0, 26)]),
    form(".bcond", 0x5400_0000, &[Condition(0), Target(5, 19)]),
    form(".ret", 0xd65f_03c0, &[]),
    form(".bti", 0xd503_245f, &[]),

    form(".ldrq", 0x3dc0_0000, &[V(0), Scaled]),
    form(".ldrq", 0x3ce0_6800, &[V(0), Indexed]),
    form(".strq", 0x3d80_0000, &[Scaled, V(0)]),
    form(".strq", 0x3ca0_6800, &[Indexed, V(0)]),
    form(".fmov", 0x9e67_0000, &[V(0), X(5)]),
    form(".zero", 0x6f00_e400, &[V(0)]),
    form(".lanewise .eor", 0x6e20_1c00, VECTORS),
    form(".lanewise .and", 0x4e20_1c00, VECTORS),
    form(".lanewise .tbl", 0x4e00_0000, VECTORS),
    form(".ushr", 0x6f10_0400, &[V(0), V(5), WordShift]),
    form(".aese", 0x4e28_4800, &[V(0), V(5)]),
    form(".aesmc", 0x4e28_6800, &[V(0), V(5)]),
];

const SP: u32 = 31;

/// macOS and Windows may use or change `x18` at any time, so not even a saved copy would do.
pub(super) fn general(number: u32) -> Option<u32> {
    Some(number).filter(|&number| number != 18 && number != SP)
}

fn ones(first: u32, width: u32) -> u32 {
    ((1 << width) - 1) << first
}

impl Field {
    fn mask(self) -> u32 {
        match self {
            X(first) | XOrSp(first) | V(first) => ones(first, 5),
            Sum => ones(0, 5),
            Register => ones(16, 5),
            Immediate | Bitmask | LeftShift => ones(10, 12),
            Unscaled => ones(5, 5) | ones(12, 9),
            Scaled => ones(5, 17),
            Indexed => ones(5, 5) | ones(16, 5),
            Halfword => ones(5, 16),
            RightShift => ones(16, 6),
            WordShift => ones(16, 4),
            Condition(first) => ones(first, 4),
            Target(first, width) => ones(first, width),
        }
    }

    /// `offset` is that of the instruction in its function.
    fn argument(self, word: u32, offset: u64) -> Option<String> {
        let bits = |first, width| (word & ones(first, width)) >> first;
        let signed = |first, width| i64::from(bits(first, width)) << (64 - width) >> (64 - width);
        let x = |first| general(bits(first, 5));
        let x_or_sp = |first| x(first).or((bits(first, 5) == SP).then_some(SP));
        Some(match self {
            X(first) => x(first)?.to_string(),
            XOrSp(first) => x_or_sp(first)?.to_string(),
            Sum if bits(5, 5) == SP && bits(10, 4) == 0 => x_or_sp(0)?.to_string(),
            Sum => x(0)?.to_string(),
            V(first) => bits(first, 5).to_string(),
            Register => format!("(.reg {})", x(16)?),
            Immediate => format!("(.imm +{})", bits(10, 12)),
            Bitmask => {
                let run = 2_u64.checked_pow(bits(10, 6) + 1)? - 1;
                format!("(.imm {:+})", run.rotate_right(bits(16, 6)).cast_signed())
            }
            Unscaled => format!("(.base {} {:+})", x_or_sp(5)?, signed(12, 9)),
            Scaled => format!("(.base {} +{})", x_or_sp(5)?, 16 * bits(10, 12)),
            Indexed => format!("(.indexed {} {})", x_or_sp(5)?, x(16)?),
            Halfword => bits(5, 16).to_string(),
            LeftShift if bits(16, 6) == bits(10, 6) + 1 => (63 - bits(10, 6)).to_string(),
            LeftShift => return None,
            RightShift => bits(16, 6).to_string(),
            WordShift => (16 - bits(16, 4)).to_string(),
            Condition(first) => match bits(first, 4) {
                0 => ".e",
                1 => ".ne",
                2 => ".ae",
                3 => ".b",
                8 => ".a",
                9 => ".be",
                _ => return None,
            }
            .to_owned(),
            // A jump to before the function wraps around, and so starts no instruction.
            Target(first, width) => offset
                .wrapping_add_signed(4 * signed(first, width))
                .to_string(),
        })
    }
}

impl Form {
    /// The bits that its fields take.
    pub fn free(&self) -> u32 {
        self.fields.iter().fold(0, |all, field| all | field.mask())
    }

    /// Whether its last argument is the target of a jump.
    pub fn jumps(&self) -> bool {
        matches!(self.fields.last(), Some(Target(..)))
    }

    pub(super) fn term(&self, word: u32, offset: u64) -> Option<String> {
        let start = (word & !self.free() == self.bits).then(|| self.constructor.to_owned())?;
        (self.fields.iter()).try_fold(start, |term, field| {
            Some(term + " " + &field.argument(word, offset)?)
        })
    }
}
