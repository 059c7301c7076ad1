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

#[test]
fn renames_hides_and_sizes_every_symbol() {
    let out = adapt("vaes", &miniature()).unwrap();
    let out = out.replace("skye_crypto_{major}_{minor}_{patch}_vaes", "P");
    assert!(out.contains(
        "\t.globl\tP_dext\n\t.hidden\tP_dext\n\t.type\tP_dext, @function\nP_dext:\n.LP_dext_1:\n\
         \tvpxor\tP_tables + 16(%rip), %xmm0, %xmm0\n\tmovq\t$-3, -8(%rsi,%rax,2)\n\
         \tjb\t.LP_dext_1\n\tret\n\t.size\tP_dext, . - P_dext\n\t.popsection\n\
         \t.pushsection\t.rodata.P,\"a\",@progbits\n"
    ));
    assert!(out.ends_with(
        "P_tables:\n\t.byte\t  1, 255\n\t.size\tP_tables, . - P_tables\n\t.popsection\n"
    ));
    assert!(
        !out.contains("skye_"),
        "a name is left without version and back end"
    );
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
