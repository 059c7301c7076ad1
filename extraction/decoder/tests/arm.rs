//! Single AArch64 instructions, from their bits. `skye-cpu-test` checks what the accepted ones mean.

use skye_decoder::arm::{Function, Part, decode};
use skye_decoder::{Error, Refusal};

const RET: u32 = 0xd65f_03c0;
/// `adrp x8, …` and `add x8, x8, …`
const ADRP: u32 = 0x9000_0008;
const ADD: u32 = 0x9100_0108;
const BOTH: &[(u64, Option<Part>)] = &[(0, Some(Part::Page)), (4, Some(Part::Low12))];

fn last_term(words: &[u32], relocations: &[(u64, Option<Part>)]) -> Result<String, Refusal> {
    let function = Function {
        code: words.iter().flat_map(|word| word.to_le_bytes()).collect(),
        relocations: relocations.iter().copied().collect(),
        ..Function::default()
    };
    match decode(&function) {
        Ok(mut lines) => Ok(lines.pop().unwrap().term),
        Err(Error::Instruction { refusal, .. }) => Err(refusal),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn operands_have_their_order_scale_and_sign() {
    for (word, term) in [
        (0x927c_ec22, ".alu .and 2 1 (.imm -16)"),
        (0xd106_03ff, ".alu .sub 31 31 (.imm +384)"),
        (0xf85f_f029, ".ldr 9 (.base 1 -1)"),
        (0x3d80_07e2, ".strq (.base 31 +16) 2"),
        (0xd36b_a884, ".shift .shl 4 4 21"),
        (0x9a83_00c3, ".csel .e 3 6 3"),
        (0x54ff_ffe3, ".bcond .b 0"),
    ] {
        assert_eq!(last_term(&[RET, word], &[]).as_deref(), Ok(term));
    }
}

#[test]
fn what_the_model_or_a_platform_forbids_is_refused() {
    use Refusal::{Form, Jump};
    for (what, word, expected) in [
        ("a write to x18", 0xd280_0012, Form),
        ("a read of x18", 0x9100_0240, Form),
        ("x18 as a base", 0x3dc0_0240, Form),
        ("the zero register", 0xaa01_03e0, Form),
        ("a stack pointer that moves by 8", 0xd100_23ff, Form),
        ("a stack pointer from another register", 0x9100_001f, Form),
        ("a 32-bit add", 0x0b02_0020, Form),
        ("a shifted operand", 0x8b02_0420, Form),
        ("adds", 0xab02_0020, Form),
        ("write-back", 0xf840_8429, Form),
        ("a bit field", 0xd344_2020, Form),
        ("a mask of all ones", 0x9240_fc22, Form),
        ("a signed condition", 0x5400_000b, Form),
        ("bl", 0x9400_0000, Form),
        ("ret x1", 0xd65f_0020, Form),
        ("adrp without its relocation", ADRP, Form),
        ("a jump to the end", 0x1400_0001, Jump),
        ("a jump before the start", 0x17ff_ffff, Jump),
    ] {
        assert_eq!(last_term(&[word], &[]), Err(expected), "{what}");
    }
}

#[test]
fn only_the_whole_address_of_the_tables_may_be_relocated() {
    assert_eq!(last_term(&[ADRP, ADD], BOTH).as_deref(), Ok(".tables 8"));
    assert_eq!(
        last_term(&[ADRP, ADD, 0x17ff_ffff], BOTH),
        Err(Refusal::Jump)
    );
    for (what, words, relocations) in [
        ("no low part", &[ADRP, ADD][..], &BOTH[..1]),
        ("another target", &[ADRP, ADD], &[BOTH[0], (4, None)]),
        (
            "a third relocation",
            &[ADRP, ADD],
            &[BOTH[0], BOTH[1], (6, None)],
        ),
        ("another register", &[ADRP, ADD + 1], BOTH),
        ("an addend in adrp", &[ADRP + 32, ADD], BOTH),
        ("an addend in add", &[ADRP, ADD + 1024], BOTH),
        ("a relocated jump", &[0x1400_0000], &[(0, None)]),
    ] {
        assert_eq!(
            last_term(words, relocations),
            Err(Refusal::Relocation),
            "{what}"
        );
    }
}
