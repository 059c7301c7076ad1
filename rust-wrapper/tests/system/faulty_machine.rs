//! A machine that gets an instruction wrong must not give wrong keys.

use crate::consumer::PROBE;
use crate::manifest::BACKENDS;
use crate::running::check_report;
use crate::support::rerun::assert_passes_on;
use crate::{output, run};
use iced_x86::{Code, Decoder, DecoderOptions, FlowControl};
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use skye_crypto::{Backend, Context, skye};
use skye_primitives::aead::Aes256Gcm;
use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::process::Command;

#[test]
#[ignore = "a later test runs it under qemu"]
fn skye_gives_the_right_byte() {
    let (samples, mut out) = ([[1; 32], [2; 32], [4; 32]], [0; 32]);
    skye(&samples, &Context::new(b"t", &[]), &mut out).unwrap();
    assert_eq!(out[16], 0x6e);
}

/// The `aes` crate takes VAES for long texts only. The tag is OpenSSL's.
#[test]
#[ignore = "the next test runs it under qemu"]
fn a_long_text_gets_the_right_tag() {
    let tag = Aes256Gcm::new(&[1; 32]).seal_in_place(&[2; 12], b"", &mut [3; 4096]);
    assert_eq!(hex::encode(tag), "359547be8244a190b5dc03e6b5f55e81");
}

/// qemu 7.2 announces VAES and miscomputes its upper lane. Later versions get it right.
#[test]
fn qemu_with_every_feature_gives_the_right_bytes() {
    assert_passes_on("max", "faulty_machine::skye_gives_the_right_byte");
    assert_passes_on("max", "faulty_machine::a_long_text_gets_the_right_tag");
    let report = run(Command::new("qemu-x86_64")
        .args(["-cpu", "max"])
        .arg(&*PROBE));
    let trusted = report.starts_with("default vaes");
    check_report(
        &report,
        if trusted {
            Backend::Vaes
        } else {
            Backend::Aesni
        },
    );
}

/// Where in the program each kind of instruction of a back end stands, jumps apart.
fn instructions(program: &[u8], backend: &str) -> BTreeMap<Code, Vec<Range<usize>>> {
    let file = object::File::parse(program).unwrap();
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for symbol in file.symbols().filter(|s| s.kind() == SymbolKind::Text) {
        let name = symbol.name().unwrap();
        if !name.starts_with("skye_crypto_") || !name.contains(&format!("_{backend}_")) {
            continue;
        }
        let section = file
            .section_by_index(symbol.section_index().unwrap())
            .unwrap();
        let start = section.file_range().unwrap().0 + symbol.address() - section.address();
        let code = &program[start as usize..][..symbol.size() as usize];
        for instruction in Decoder::with_ip(64, code, start, DecoderOptions::NONE) {
            if instruction.flow_control() == FlowControl::Next {
                let place = instruction.ip() as usize..instruction.next_ip() as usize;
                places.entry(instruction.code()).or_default().push(place);
            }
        }
    }
    places
}

/// For each kind of instruction in turn, the probe runs as on a machine where that kind does nothing.
/// It may refuse the back end, crash or hang. Whatever it does print must be right.
#[test]
fn the_check_covers_every_kind_of_instruction() {
    const NOP: u8 = 0x90;
    let program = fs::read(&*PROBE).unwrap();
    let right = run(&mut Command::new(&*PROBE));
    let copy = tempfile::NamedTempFile::new().unwrap();
    // The loader runs the copy, which another thread's child might still hold open for writing.
    let probe = || {
        output(
            Command::new("prlimit")
                .args(["--cpu=1", "--core=0", "/lib64/ld-linux-x86-64.so.2"])
                .arg(copy.path()),
        )
    };

    for backend in Backend::ALL.iter().filter(|b| b.is_available()) {
        let name = backend.to_string();
        if !BACKENDS.contains(&&*name) {
            continue;
        }
        let refusal = format!("BackendUnavailable({backend:?})");
        let mut refused = 0;
        let kinds = instructions(&program, &name);
        let count = kinds.len();
        for (kind, places) in kinds {
            let mut broken = program.clone();
            places.into_iter().for_each(|place| broken[place].fill(NOP));
            fs::write(&copy, broken).unwrap();
            let report = String::from_utf8(probe().stdout).unwrap();
            let mut digests = report.lines().filter(|line| line.starts_with(&name));
            assert!(
                digests.all(|line| right.contains(line)),
                "{name} without {kind:?}"
            );
            if report.contains(&refusal) {
                assert!(!report.contains(&format!("default {name}")), "{kind:?}");
                refused += 1;
            }
        }
        // The control: crashes and hangs alone would pass the loop above.
        assert!(3 * refused > count, "{name}: {refused} of {count} refused");
    }
}
