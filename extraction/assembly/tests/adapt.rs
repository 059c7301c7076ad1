//! The edits, and the refusals, on a miniature of jasminc's output.

use skye_assembly::{EXPORTS, Error, adapt};

fn miniature() -> String {
    let mut text = String::from("\t.att_syntax\n\t.text\n\t.p2align\t5\n");
    for export in EXPORTS {
        text += &format!("\t.global\tskye_{export}\n");
    }
    for export in EXPORTS {
        text += &format!(
            "\t.type\tskye_{export}, %function\nskye_{export}:\nLskye_{export}$1:\n\
             \tvpxor\tglob_data + 16(%rip), %xmm0, %xmm0\n\tmovq\t$-3, -8(%rsi,%rax,2)\n\
             \tjb  \tLskye_{export}$1\n\tret\n"
        );
    }
    text + "\t.data\n\t.p2align\t5\nglob_data:\nG$TABLE:\n\t.byte\t  1, 255\n\
            \t.ident\t\"Jasmin Compiler 1.0\"\n\t.section\t\".note.GNU-stack\", \"\", %progbits\n"
}

/// What the adapter writes, with `P` for the start of each name.
fn adapted(input: &str) -> Result<String, Error> {
    Ok(adapt("vaes", input)?.replace("skye_crypto_{major}_{minor}_{patch}_vaes", "P"))
}

#[test]
fn renames_and_declares_every_symbol() {
    let out = adapted(&miniature()).unwrap();
    assert!(out.ends_with(
        "\tskye_function\tP_dext\nP_dext:\n\tskye_unwind\tP_dext\n1:\n\
         \tvpxor\tP_tables + 16(%rip), %xmm0, %xmm0\n\tmovq\t$-3, -8(%rsi,%rax,2)\n\
         \tjb\t1b\n\tret\n\tskye_end_unwind\n\tskye_end\tP_dext\n\t.popsection\n\
         \tskye_constants\tP\n\tskye_object\tP_tables\n\
         P_tables:\n\t.byte\t  1, 255\n\tskye_end\tP_tables\n\t.popsection\n"
    ));
    for export in EXPORTS {
        assert!(!out.contains(&format!("skye_{export}")), "{export}");
    }
}

/// The miniature, with `inside` in a frame of its first export.
fn with_frame(inside: &str) -> String {
    let frame = format!(
        "\tmovq\t%rsp, %r10\n\tandq\t$-32, %rsp\n{inside}\n\
         Lskye_butterknife$2:\n\tmovq\t%r10, %rsp\n\tret"
    );
    miniature().replacen("\tret", &frame, 1)
}

#[test]
fn says_where_the_stack_pointer_is_kept() {
    let input = with_frame("\tmovq\t%rsp, %rax\n\tjmp \tLskye_butterknife$2");
    assert!(adapted(&input).unwrap().contains(
        "\tmovq\t%rsp, %r10\n\tskye_stack_in\tP_butterknife, %r10\n\
         \tandq\t$-32, %rsp\n\tmovq\t%rsp, %rax\n\tjmp\t2f\n2:\n\
         \tmovq\t%r10, %rsp\n\tskye_stack_in\tP_butterknife, %rsp\n\tret\n"
    ));
}

#[test]
fn refuses_what_unwind_information_cannot_describe() {
    let framed = [
        "\txorl\t%r10d, %r10d",
        "\tmovq\t%r10, 8(%rsp)",
        "\tmovq\t%rbx, (%rsp)",
        "\tjmp \tLskye_butterknife$1",
        "\tret",
    ];
    let unframed = ["\tsubq\t$8, %rsp", "\tpushq\t%rax", "\tmovq\t%rsp, %rbp"];
    let unframed = unframed.map(|bad| miniature().replacen("\tret", &format!("{bad}\n\tret"), 1));
    for input in framed.map(with_frame).iter().chain(&unframed) {
        let refusal = adapted(input);
        assert!(matches!(refusal, Err(Error::Unwind { .. })), "{input}");
    }
}

#[test]
fn refuses_a_line_of_unknown_form_and_names_it() {
    for bad in [
        "\tcall\tmemcpy",
        "\tjmp \t*%rax",
        "\tjmp \tLskye_dext$1",
        "\tmovq\tother(%rip), %rax",
        "\tmovq\t8(%rip), %rax",
        "\tvpxord\t%zmm0, %zmm0, %zmm0{%k1}",
        "\tnop; .byte 0",
        "\t.byte\t144",
        "elsewhere:",
    ] {
        let input = miniature().replacen("\tret", bad, 1);
        let Err(Error::Unexpected { line, found, .. }) = adapt("vaes", &input) else {
            panic!("{bad:?} was not refused");
        };
        assert_eq!((line, found.as_str()), (18, bad.trim()));
    }
}

#[test]
fn refuses_other_exports_data_and_names() {
    let good = miniature();
    assert!(matches!(
        adapt("vaes", &good.replace("dext", "other")),
        Err(Error::Exports(_))
    ));
    assert!(matches!(
        adapt("vaes", &good.replace("255", "256")),
        Err(Error::Unexpected { .. })
    ));
    assert!(matches!(
        adapt("vaes", &good.repeat(2)),
        Err(Error::Unexpected { .. })
    ));
    assert!(matches!(adapt("v aes", &good), Err(Error::BackendName(_))));
}

#[test]
fn refuses_every_truncation() {
    let good = miniature();
    for len in 0..good.len() - 1 {
        assert!(adapt("vaes", &good[..len]).is_err(), "cut at {len}");
    }
}
