//! Whole archives, sound and faulty, through the library and the program.

use object::write::{Object, Relocation, Symbol, SymbolId, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, RelocationFlags, SectionKind, elf};
use object::{SymbolFlags, SymbolKind, SymbolScope};
use skye_decoder::{BACKENDS, EXPORTS, Error, decode, exports};
use std::fs;
use std::path::Path;
use std::process::Command;

/// `lea rax, [rip + …]; ret`
const CODE: [u8; 8] = [0x48, 0x8d, 0x05, 0, 0, 0, 0, 0xc3];

/// The assembly of a crate whose exports all return the address of byte 1 of their tables.
struct Assembly(Object<'static>);

impl Assembly {
    fn new(architecture: Architecture, tables: SectionKind, code: SectionKind) -> Self {
        let mut this = Self(Object::new(
            BinaryFormat::Elf,
            architecture,
            Endianness::Little,
        ));
        for backend in BACKENDS {
            this.define(&format!("{backend}_tables"), tables, &[1, 2, 0]);
            for export in EXPORTS {
                let name = format!("{backend}_{export}");
                this.define(&name, code, &CODE);
                this.relocate(&name, 3, &format!("{backend}_tables"), elf::R_X86_64_PC32);
            }
        }
        this
    }

    fn sound() -> Self {
        Self::new(
            Architecture::X86_64,
            SectionKind::ReadOnlyData,
            SectionKind::Text,
        )
    }

    /// In a section of its own, after 8 other bytes.
    fn define(&mut self, name: &str, kind: SectionKind, bytes: &[u8]) {
        let section = self.0.add_section(vec![], format!(".{name}").into(), kind);
        self.0.append_section_data(section, &[0xcc; 8], 1);
        let value = self.0.append_section_data(section, bytes, 1);
        self.0.add_symbol(Symbol {
            name: format!("skye_crypto_10_2_3_{name}").into(),
            value,
            size: bytes.len() as u64,
            kind: SymbolKind::Data,
            scope: SymbolScope::Linkage,
            weak: false,
            section: SymbolSection::Section(section),
            flags: SymbolFlags::None,
        });
    }

    fn id(&self, name: &str) -> SymbolId {
        let name = format!("skye_crypto_10_2_3_{name}");
        self.0.symbol_id(name.as_bytes()).unwrap()
    }

    fn symbol(&mut self, name: &str) -> &mut Symbol {
        self.0.symbol_mut(self.id(name))
    }

    fn relocate(&mut self, name: &str, offset: i64, to: &str, r_type: elf::RelocationType) {
        let relocation = Relocation {
            offset: self.symbol(name).value.wrapping_add_signed(offset),
            symbol: self.id(to),
            addend: -3,
            flags: RelocationFlags::Elf { r_type },
        };
        let section = self.symbol(name).section.id().unwrap();
        self.0.add_relocation(section, relocation).unwrap();
    }

    /// Replaces `vaes_dext` with `code`, which has no relocations.
    fn replace(&mut self, code: &[u8]) {
        self.symbol("vaes_dext").name = b"old".into();
        self.define("vaes_dext", SectionKind::Text, code);
    }

    fn rlib(&self) -> Vec<u8> {
        let object = self.0.write().unwrap();
        let header = format!("!<arch>\n{:<48}{:<10}`\n", "crate.o/", object.len());
        [header.as_bytes(), &object].concat()
    }

    fn refusal(&self) -> String {
        let decoded: Result<Vec<_>, _> =
            exports(&self.rlib()).and_then(|functions| functions.iter().map(decode).collect());
        decoded.unwrap_err().to_string()
    }
}

#[track_caller]
fn refused(expected: &str, fault: impl FnOnce(&mut Assembly)) {
    let mut assembly = Assembly::sound();
    fault(&mut assembly);
    let refusal = assembly.refusal();
    assert!(refusal.contains(expected), "{refusal}");
}

#[test]
fn the_symbols_must_be_just_the_exports_and_their_tables() {
    let text = SectionKind::Text;
    refused("vaes_fexp is missing", |a| {
        a.symbol("vaes_fexp").name = b"other".into()
    });
    refused("vaes_more is neither", |a| {
        a.define("vaes_more", text, &[0xc3])
    });
    refused("avx512_fexp is neither", |a| {
        a.define("avx512_fexp", text, &[0xc3])
    });
    refused("vaes_fexp is defined twice", |a| {
        a.define("4_vaes_fexp", text, &[0xc3])
    });
    refused("aesni_tables is weak", |a| {
        a.symbol("aesni_tables").weak = true
    });
    refused("aesni_dext is weak or local", |a| {
        a.symbol("aesni_dext").scope = SymbolScope::Compilation;
    });
    for size in [0, 9, u64::MAX] {
        refused("vaes_fexp is empty, or", |a| {
            a.symbol("vaes_fexp").size = size
        });
    }
}

#[test]
fn the_sections_must_be_constant() {
    use SectionKind::{Data, ReadOnlyData, Text};
    for (tables, code, expected) in [
        (Data, Text, "vaes_tables is in a section that is writable"),
        (ReadOnlyData, Data, "vaes_butterknife is in a section"),
    ] {
        let refusal = Assembly::new(Architecture::X86_64, tables, code).refusal();
        assert!(refusal.contains(expected), "{refusal}");
    }
    refused("vaes_tables has relocations", |a| {
        a.relocate("vaes_tables", -1, "vaes_fexp", elf::R_X86_64_PC32);
    });
}

#[test]
fn other_relocations_are_refused() {
    let expected = "has a relocation other than";
    for (to, kind) in [
        ("aesni_tables", elf::R_X86_64_PC32),
        ("vaes_tables", elf::R_X86_64_GOTPCREL),
    ] {
        refused(expected, |a| {
            a.replace(&CODE);
            a.relocate("vaes_dext", 3, to, kind);
        });
    }
    // A second one in the same place, and one that reaches in from before the function.
    for offset in [3, -3] {
        refused(expected, |a| {
            a.relocate("vaes_dext", offset, "vaes_tables", elf::R_X86_64_PC32)
        });
    }
}

#[test]
fn other_files_are_refused() {
    let rlib = Assembly::sound().rlib();
    for cut in [0, 40, rlib.len() / 2, rlib.len() - 1] {
        assert!(
            matches!(exports(&rlib[..cut]), Err(Error::Format(_))),
            "{cut}"
        );
    }
    let arm = Assembly::new(
        Architecture::Aarch64,
        SectionKind::ReadOnlyData,
        SectionKind::Text,
    );
    assert_eq!(arm.refusal(), "crate.o is not an object for x86-64");
}

#[test]
fn the_program_writes_only_what_has_changed_and_nothing_on_a_refusal() {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("decoder");
    let _ = fs::remove_dir_all(&directory);
    fs::create_dir_all(&directory).unwrap();
    let run = |assembly: &Assembly| {
        fs::write(directory.join("crate.rlib"), assembly.rlib()).unwrap();
        let mut decoder = Command::new(env!("CARGO_BIN_EXE_skye-decoder"));
        decoder.args(["crate.rlib", "."]).current_dir(&directory);
        decoder.output().unwrap()
    };
    let (first, last) = (
        directory.join("Aesni/Butterknife.lean"),
        directory.join("Vaes/Dext.lean"),
    );

    let mut assembly = Assembly::sound();
    assert!(run(&assembly).status.success());
    let text = fs::read_to_string(directory.join("Vaes/FexpXor.lean")).unwrap();
    for expected in [
        "def fexp_xor :",
        "⟨nat_lit 7, .lea (nat_lit 0) (.table (nat_lit 1))⟩",
        "Size := 3\n",
        " 0x0000201\n",
    ] {
        assert!(text.contains(expected), "{text}");
    }

    let file = fs::File::options().write(true).open(&first).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    assembly.replace(&[0x0f, 0xae, 0xe8, 0xc3]);
    assert!(run(&assembly).status.success());
    assert!(fs::read_to_string(&last).unwrap().contains(".lfence"));
    assert_eq!(
        fs::metadata(&first).unwrap().modified().unwrap(),
        std::time::UNIX_EPOCH
    );

    fs::remove_file(&first).unwrap();
    assembly.replace(&[0x90]);
    let output = run(&assembly);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("vaes_dext at offset 0x0: `nop`"));
    assert!(!first.exists());
}
