//! Single instructions, from their bytes. `skye-cpu-test` checks what the accepted ones mean.

use skye_decoder::{Error, Function, Refusal, decode};

/// `vbroadcasti128 ymm2, [rip + …]`, whose displacement is at offset 5.
const FROM_TABLES: &str = "c4 e2 7d 5a 15 00 00 00 00";

fn function(hex: &str, relocations: &[(u64, Option<i64>)]) -> Function {
    let bytes = hex.split(' ').map(|byte| u8::from_str_radix(byte, 16));
    Function {
        backend: "vaes".to_owned(),
        name: "fexp".to_owned(),
        code: bytes.collect::<Result<_, _>>().unwrap(),
        relocations: relocations.iter().copied().collect(),
        tables: vec![0; 64],
    }
}

fn refusal(function: &Function) -> Refusal {
    match decode(function) {
        Err(Error::Instruction { refusal, .. }) => refusal,
        other => panic!("{:02x?} gave {other:?}", function.code),
    }
}

#[test]
fn operands_are_in_intel_order_with_their_signs() {
    for (hex, term) in [
        ("49 89 e2", ".mov 10 (.reg 4)"),
        ("48 83 e4 e0", ".alu .and 4 (.imm -32)"),
        ("48 8d a4 24 e0 f9 ff ff", ".lea 4 (.base 4 -1568)"),
        ("40 88 74 8f 01", ".store8 (.indexed 7 1 4 +1) 6"),
        ("48 d1 e8", ".shift .shr 0 1"),
        ("c4 e2 75 dc da", ".lanewise .vaesenc .ymm 3 1 (.reg 2)"),
        ("c5 7a 7f c1", ".vmovdqu .xmm 1 (.reg 8)"),
        ("62 e1 fe 48 7f 4f 02", ".vstore .zmm (.base 7 +128) 17"),
        ("c3 72 fd", ".jcc .b 0"),
    ] {
        let lines = decode(&function(hex, &[])).unwrap();
        assert_eq!(lines.last().unwrap().term, term);
    }
}

#[test]
fn a_relocation_gives_the_offset_in_the_tables() {
    for (addend, offset) in [(-4, 0), (59, 63)] {
        let lines = decode(&function(FROM_TABLES, &[(5, Some(addend))])).unwrap();
        assert_eq!(
            lines[0].term,
            format!(".vbroadcasti128 2 (.table {offset})")
        );
    }
}

#[test]
fn what_the_model_lacks_is_refused() {
    use Refusal::{Form, Invalid, Jump, Prefix};
    for (what, hex, expected) in [
        ("cut short", "48 83 e4", Invalid),
        ("ud2", "0f 0b", Form),
        ("call", "e8 00 00 00 00 c3", Form),
        ("indirect jump", "ff e0", Form),
        ("signed condition", "7c 00 c3", Form),
        ("ret that pops more", "c2 08 00", Form),
        ("32-bit add", "01 c8", Form),
        ("add to memory", "48 01 08", Form),
        ("cmov from memory", "48 0f 44 01", Form),
        ("high byte", "8a 20", Form),
        ("no base", "48 8b 04 cd 00 00 00 00", Form),
        ("aligned load", "c5 f9 6f 00", Form),
        ("EVEX at 256 bits", "62 f2 75 28 dc da", Form),
        ("a mask", "62 f1 f5 49 ef da", Form),
        ("a zeroing mask", "62 f1 f5 c9 ef da", Form),
        ("an embedded broadcast", "62 f1 f5 58 ef 18", Form),
        ("SSE", "66 0f 38 dc c1", Prefix),
        ("fs", "64 48 8b 00", Prefix),
        ("gs before VEX", "65 c5 fa 6f 00", Prefix),
        ("gs after REX", "48 65 48 8b 00", Prefix),
        ("two REX", "41 48 8b 00", Prefix),
        ("32-bit address", "67 48 8b 00", Prefix),
        ("16-bit jump", "66 eb 00 c3", Prefix),
        ("rep ret", "f3 c3", Prefix),
        ("lock", "f0 48 ff 00", Prefix),
        ("jump to the end", "eb 00", Jump),
        ("jump before the start", "eb fd", Jump),
        ("jump into an instruction", "74 01 48 ff c0", Jump),
    ] {
        assert_eq!(refusal(&function(hex, &[])), expected, "{what}");
    }
}

#[test]
fn only_references_to_the_tables_may_be_relocated() {
    use Refusal::{OutsideTables, Relocation};
    for (hex, relocations, expected) in [
        (FROM_TABLES, &[][..], OutsideTables),
        (FROM_TABLES, &[(5, Some(-5))], OutsideTables),
        (FROM_TABLES, &[(5, Some(60))], OutsideTables),
        (FROM_TABLES, &[(5, None)], Relocation),
        (FROM_TABLES, &[(4, Some(0))], Relocation),
        (FROM_TABLES, &[(5, Some(0)), (8, Some(0))], Relocation),
        ("48 c7 c0 00 00 00 00", &[(3, Some(0))], Relocation),
        ("e9 00 00 00 00 c3", &[(1, None)], Relocation),
    ] {
        let function = function(hex, relocations);
        assert_eq!(refusal(&function), expected, "{hex} {relocations:?}");
    }
}

#[test]
fn a_refusal_names_the_function_the_offset_and_the_instruction() {
    let error = decode(&function("48 ff c0 48 0f af c1", &[])).unwrap_err();
    let expected = "vaes_fexp at offset 0x3: `imul %rcx,%rax` is not a form in the model";
    assert_eq!(error.to_string(), expected);
}
