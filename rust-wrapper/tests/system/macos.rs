//! Nothing here runs a program for macOS, so this links one and reads it.

use crate::consumer::{Consumer, PACKAGED, PROBE, VERSION};
use crate::manifest::{BACKENDS, exports_of};
use gimli::{BaseAddresses, CfaRule, EhFrame, LittleEndian, UnwindContext, UnwindSection, X86_64};
use object::{File, Object, ObjectSection, ObjectSymbol};
use std::fs;

/// Without `std`, so that it links without Apple's SDK.
const SOURCE: &str = "#![no_std]
    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }

    #[unsafe(no_mangle)]
    pub extern \"C\" fn derive(x: &[u8; 16], out: &mut [u8; 128]) {
        skye_crypto::hazmat::butterknife(x, x, x, out);
    }";

/// For each byte of a function, how to find its caller's stack pointer and the return address.
fn unwind_rules(file: &File, name: &str) -> Vec<(CfaRule<usize>, gimli::RegisterRule<usize>)> {
    let start = file.symbols().find(|symbol| symbol.name() == Ok(name));
    let start = start.expect(name).address();
    let section = file.section_by_name(".eh_frame").unwrap();
    let frames = EhFrame::new(section.data().unwrap(), LittleEndian);
    let bases = BaseAddresses::default().set_eh_frame(section.address());
    let entry = frames.fde_for_address(&bases, start, EhFrame::cie_from_offset);
    let (entry, mut context) = (entry.expect(name), UnwindContext::new());
    assert_eq!(entry.initial_address(), start, "{name}");

    let (mut rows, mut rules) = (entry.rows(&frames, &bases, &mut context).unwrap(), vec![]);
    while let Some(row) = rows.next_row().unwrap() {
        let rule = (row.cfa().clone(), row.register(X86_64::RA).expect(name));
        rules.resize((row.end_address() - start) as usize, rule);
    }
    rules
}

/// `api/unwinding.rs` tests the rules on Linux.
#[test]
fn a_library_for_macos_links_and_unwinds_as_on_linux() {
    let library = Consumer {
        name: "apple",
        dependencies: &PACKAGED,
        manifest: "[lib]\ncrate-type = [\"cdylib\"]\n[profile.release]\npanic = \"abort\"\nlto = \"fat\"",
        source: Some(("lib.rs", SOURCE)),
        rustflags: "-Clinker=rust-lld -Clink-arg=-undefined -Clink-arg=dynamic_lookup",
        cross: Some("x86_64-apple-darwin"),
    };
    let files = [&library.build("libapple.dylib"), &*PROBE].map(|path| fs::read(path).unwrap());
    let [macos, linux] = files.each_ref().map(|data| File::parse(&**data).unwrap());

    let prefix = format!("skye_crypto_{}", VERSION.replace('.', "_"));
    for backend in BACKENDS {
        for export in exports_of(backend) {
            let name = format!("{prefix}_{backend}_{export}");
            let rules = unwind_rules(&macos, &name);
            assert!(
                !rules.is_empty() && rules == unwind_rules(&linux, &name),
                "{name}"
            );
        }
    }
    let ours = |symbol: &object::Symbol| symbol.name().unwrap().starts_with(&prefix);
    let exported = macos
        .symbols()
        .filter(ours)
        .find(|symbol| symbol.is_global());
    assert!(exported.is_none(), "{exported:?}");
}
