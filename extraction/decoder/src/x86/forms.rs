//! The encodings that the model covers, each with its constructor of `X86.Instr`.

use Slot::{Address, Immediate, Operand, Register, Target, VectorOperand};
use iced_x86::Code::{self, *};

/// The type of a constructor's argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// `X86.Reg`
    Register,
    /// `X86.Address`
    Address,
    /// `X86.Operand`
    Operand,
    /// `X86.VOperand`
    VectorOperand,
    /// An unsigned byte.
    Immediate,
    /// An offset in the function.
    Target,
}

/// An instruction has this form if it has one of the `codes` and its operands fit the `slots`.
/// The code fixes the operation and the width of every operand.
#[derive(Debug)]
pub struct Form {
    pub constructor: &'static str,
    pub slots: &'static [Slot],
    pub codes: &'static [Code],
}

const fn form(constructor: &'static str, slots: &'static [Slot], codes: &'static [Code]) -> Form {
    Form {
        constructor,
        slots,
        codes,
    }
}

const SCALAR: &[Slot] = &[Register, Operand];
const REGISTERS: &[Slot] = &[Register, Register];
const LOAD: &[Slot] = &[Register, Address];
const STORE: &[Slot] = &[Address, Register];
const LANEWISE: &[Slot] = &[Register, Register, VectorOperand];

/// Every form. `skye-cpu-test` runs each code of each on the processor.
#[rustfmt::skip]
pub const FORMS: &[Form] = &[
    form(".mov", SCALAR, &[Mov_r64_rm64, Mov_rm64_r64, Mov_rm64_imm32, Mov_r64_imm64]),
    form(".store", STORE, &[Mov_rm64_r64]),
    form(".lea", LOAD, &[Lea_r64_m]),
    form(".alu .add", SCALAR, &[Add_r64_rm64, Add_rm64_r64, Add_rm64_imm8, Add_rm64_imm32, Add_RAX_imm32]),
    form(".alu .sub", SCALAR, &[Sub_r64_rm64, Sub_rm64_r64, Sub_rm64_imm8, Sub_rm64_imm32, Sub_RAX_imm32]),
    form(".alu .and", SCALAR, &[And_r64_rm64, And_rm64_r64, And_rm64_imm8, And_rm64_imm32, And_RAX_imm32]),
    form(".alu .or", SCALAR, &[Or_r64_rm64, Or_rm64_r64, Or_rm64_imm8, Or_rm64_imm32, Or_RAX_imm32]),
    form(".alu .xor", SCALAR, &[Xor_r64_rm64, Xor_rm64_r64, Xor_rm64_imm8, Xor_rm64_imm32, Xor_RAX_imm32]),
    form(".cmp", SCALAR, &[Cmp_r64_rm64, Cmp_rm64_r64, Cmp_rm64_imm8, Cmp_rm64_imm32, Cmp_RAX_imm32]),
    form(".inc", &[Register], &[Inc_rm64]),
    form(".shift .shl", &[Register, Immediate], &[Shl_rm64_imm8, Shl_rm64_1]),
    form(".shift .shr", &[Register, Immediate], &[Shr_rm64_imm8, Shr_rm64_1]),
    form(".bswap", &[Register], &[Bswap_r64]),
    form(".cmov .b", REGISTERS, &[Cmovb_r64_rm64]),
    form(".cmov .ae", REGISTERS, &[Cmovae_r64_rm64]),
    form(".cmov .e", REGISTERS, &[Cmove_r64_rm64]),
    form(".cmov .ne", REGISTERS, &[Cmovne_r64_rm64]),
    form(".cmov .be", REGISTERS, &[Cmovbe_r64_rm64]),
    form(".cmov .a", REGISTERS, &[Cmova_r64_rm64]),
    form(".load8", LOAD, &[Mov_r8_rm8]),
    form(".xor8", LOAD, &[Xor_r8_rm8]),
    form(".store8", STORE, &[Mov_rm8_r8]),

    form(".jmp", &[Target], &[Jmp_rel8_64, Jmp_rel32_64]),
    form(".jcc .b", &[Target], &[Jb_rel8_64, Jb_rel32_64]),
    form(".jcc .ae", &[Target], &[Jae_rel8_64, Jae_rel32_64]),
    form(".jcc .e", &[Target], &[Je_rel8_64, Je_rel32_64]),
    form(".jcc .ne", &[Target], &[Jne_rel8_64, Jne_rel32_64]),
    form(".jcc .be", &[Target], &[Jbe_rel8_64, Jbe_rel32_64]),
    form(".jcc .a", &[Target], &[Ja_rel8_64, Ja_rel32_64]),
    form(".ret", &[], &[Retnq]),
    form(".lfence", &[], &[Lfence]),

    form(".vmovdqu .xmm", &[Register, VectorOperand], &[VEX_Vmovdqu_xmm_xmmm128, VEX_Vmovdqu_xmmm128_xmm]),
    form(".vmovdqu .ymm", &[Register, VectorOperand], &[VEX_Vmovdqu_ymm_ymmm256, VEX_Vmovdqu_ymmm256_ymm]),
    form(".vstore .xmm", STORE, &[VEX_Vmovdqu_xmmm128_xmm]),
    form(".vstore .ymm", STORE, &[VEX_Vmovdqu_ymmm256_ymm]),
    form(".vmovq", REGISTERS, &[VEX_Vmovq_xmm_rm64]),
    form(".vpbroadcastq .xmm", REGISTERS, &[VEX_Vpbroadcastq_xmm_xmmm64]),
    form(".vpbroadcastq .ymm", REGISTERS, &[VEX_Vpbroadcastq_ymm_xmmm64]),
    form(".vbroadcasti128", LOAD, &[VEX_Vbroadcasti128_ymm_m128]),
    form(".vextracti128", &[Register, Register, Immediate], &[VEX_Vextracti128_xmmm128_ymm_imm8]),
    form(".lanewise .vpxor .xmm", LANEWISE, &[VEX_Vpxor_xmm_xmm_xmmm128]),
    form(".lanewise .vpxor .ymm", LANEWISE, &[VEX_Vpxor_ymm_ymm_ymmm256]),
    form(".lanewise .vpand .xmm", LANEWISE, &[VEX_Vpand_xmm_xmm_xmmm128]),
    form(".lanewise .vpand .ymm", LANEWISE, &[VEX_Vpand_ymm_ymm_ymmm256]),
    form(".lanewise .vpaddq .xmm", LANEWISE, &[VEX_Vpaddq_xmm_xmm_xmmm128]),
    form(".lanewise .vpaddq .ymm", LANEWISE, &[VEX_Vpaddq_ymm_ymm_ymmm256]),
    form(".lanewise .vpshufb .xmm", LANEWISE, &[VEX_Vpshufb_xmm_xmm_xmmm128]),
    form(".lanewise .vpshufb .ymm", LANEWISE, &[VEX_Vpshufb_ymm_ymm_ymmm256]),
    form(".lanewise .vaesenc .xmm", LANEWISE, &[VEX_Vaesenc_xmm_xmm_xmmm128]),
    form(".lanewise .vaesenc .ymm", LANEWISE, &[VEX_Vaesenc_ymm_ymm_ymmm256]),
    form(".vpsrlw .xmm", &[Register, Register, Immediate], &[VEX_Vpsrlw_xmm_xmm_imm8]),
    form(".vpsrlw .ymm", &[Register, Register, Immediate], &[VEX_Vpsrlw_ymm_ymm_imm8]),
    form(".vptest", REGISTERS, &[VEX_Vptest_ymm_ymmm256]),

    form(".vmovdqu .zmm", &[Register, VectorOperand], &[EVEX_Vmovdqu64_zmm_k1z_zmmm512]),
    form(".vstore .zmm", STORE, &[EVEX_Vmovdqu64_zmmm512_k1z_zmm]),
    form(".vpbroadcastq .zmm", REGISTERS, &[EVEX_Vpbroadcastq_zmm_k1z_xmmm64]),
    form(".vbroadcasti32x4", LOAD, &[EVEX_Vbroadcasti32x4_zmm_k1z_m128]),
    form(".vshufi32x4", &[Register, Register, Register, Immediate], &[EVEX_Vshufi32x4_zmm_k1z_zmm_zmmm512b32_imm8]),
    form(".lanewise .vpxor .zmm", LANEWISE, &[EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64]),
    form(".lanewise .vpand .zmm", LANEWISE, &[EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64]),
    form(".lanewise .vpaddq .zmm", LANEWISE, &[EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64]),
    form(".lanewise .vpshufb .zmm", LANEWISE, &[EVEX_Vpshufb_zmm_k1z_zmm_zmmm512]),
    form(".lanewise .vaesenc .zmm", LANEWISE, &[EVEX_Vaesenc_zmm_zmm_zmmm512]),
    form(".vpsrlw .zmm", &[Register, Register, Immediate], &[EVEX_Vpsrlw_zmm_k1z_zmmm512_imm8]),
];
