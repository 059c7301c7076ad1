//! Whole archives, sound and faulty, through the library and the program.

#[path = "../../../rust-wrapper/src/asm/manifest.rs"]
mod manifest;

use manifest::exports_of;
use object::BinaryFormat::{self, Coff, Elf, MachO};
use object::SectionKind::{self, Data, ReadOnlyData, Text};
use object::write::{Mangling, Object, Relocation, Symbol, SymbolId, SymbolSection};
use object::{Architecture, Endianness, RelocationEncoding, RelocationFlags, RelocationKind};
use object::{SymbolFlags, SymbolKind, SymbolScope};
use skye_decoder::{BACKENDS, Error, Programs, exports, programs, require_same};
use std::fs;
use std::path::Path;
use std::process::Command;

const FORMATS: [BinaryFormat; 3] = [Elf, MachO, Coff];

/// `lea rax, [rip + …]; ret`
const CODE: [u8; 8] = [0x48, 0x8d, 0x05, 0, 0, 0, 0, 0xc3];

/// The assembly of a crate whose exports all return the address of byte 1 of their tables.
struct Assembly(Object<'static>);

impl Assembly {
    fn new(format: BinaryFormat, tables: SectionKind, code: SectionKind) -> Self {
        let mut this = Self::empty(format, Architecture::X86_64);
        for backend in BACKENDS {
            let to = format!("{backend}_tables");
            this.define(&to, tables, &[1, 2, 0]);
            for export in exports_of(backend) {
                let name = format!("{backend}_{export}");
                this.define(&name, code, &CODE);
                this.relocate(&name, 3, &to, RelocationKind::Relative);
            }
        }
        this
    }

    fn empty(format: BinaryFormat, architecture: Architecture) -> Self {
        let mut object = Object::new(format, architecture, Endianness::Little);
        object.set_mangling(Mangling::None);
        Self(object)
    }

    fn sound(format: BinaryFormat) -> Self {
        Self::new(format, ReadOnlyData, Text)
    }

    /// In a section of its own, after 8 other bytes.
    fn define(&mut self, name: &str, kind: SectionKind, bytes: &[u8]) {
        let segment = if kind == Data { "__DATA" } else { "__TEXT" };
        let section = self.0.add_section(segment.into(), b".s".into(), kind);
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
        if self.0.format() != Elf {
            self.label(name, "end", bytes.len() as u64);
        }
    }

    fn label(&mut self, name: &str, suffix: &str, offset: u64) {
        let &mut Symbol { value, section, .. } = self.symbol(name);
        self.0.add_symbol(Symbol {
            name: format!("skye_crypto_10_2_3_{name}.{suffix}").into(),
            value: value + offset,
            size: 0,
            kind: SymbolKind::Data,
            scope: SymbolScope::Compilation,
            weak: false,
            section,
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

    /// `object` brings the addend to each format's own convention.
    fn relocate(&mut self, name: &str, offset: i64, to: &str, kind: RelocationKind) {
        let encoding = match kind {
            RelocationKind::Relative => RelocationEncoding::X86RipRelative,
            _ => RelocationEncoding::Generic,
        };
        let relocation = Relocation {
            offset: self.symbol(name).value.wrapping_add_signed(offset),
            symbol: self.id(to),
            addend: -3,
            flags: RelocationFlags::Generic {
                kind,
                encoding,
                size: 32,
            },
        };
        let section = self.symbol(name).section.id().unwrap();
        self.0.add_relocation(section, relocation).unwrap();
    }

    /// Replaces `vaes_dext` with `code`, which has no relocations.
    fn replace(&mut self, code: &[u8]) {
        self.symbol("vaes_dext").name = b"old".into();
        if self.0.format() != Elf {
            self.symbol("vaes_dext.end").name = b"old.end".into();
        }
        self.define("vaes_dext", Text, code);
    }

    fn rlib(&self) -> Vec<u8> {
        let object = self.0.write().unwrap();
        let header = format!("!<arch>\n{:<48}{:<10}`\n", "crate.o/", object.len());
        [header.as_bytes(), &object].concat()
    }

    fn programs(&self) -> Programs {
        programs(&self.rlib()).unwrap()
    }

    fn refusal(&self) -> String {
        programs(&self.rlib()).unwrap_err().to_string()
    }
}

#[track_caller]
fn refused_in(formats: &[BinaryFormat], expected: &str, fault: impl Fn(&mut Assembly)) {
    for &format in formats {
        let mut assembly = Assembly::sound(format);
        fault(&mut assembly);
        let refusal = assembly.refusal();
        assert!(refusal.contains(expected), "{format:?}: {refusal}");
    }
}

#[track_caller]
fn refused(expected: &str, fault: impl Fn(&mut Assembly)) {
    refused_in(&FORMATS, expected, fault);
}

#[test]
fn every_format_gives_the_same_programs_and_any_change_shows() {
    let proved = Assembly::sound(Elf).programs();
    for format in FORMATS {
        require_same(&proved, &Assembly::sound(format).programs()).unwrap();

        let differs = |expected: &str, assembly: &Assembly| {
            let result = require_same(&proved, &assembly.programs());
            assert!(matches!(result, Err(Error::Differs(path)) if path == Path::new(expected)));
        };
        let mut assembly = Assembly::sound(format);
        assembly.replace(&[0xc3]);
        differs("Vaes/Dext", &assembly);

        let tables = assembly.symbol("aesni_tables").section.id().unwrap();
        assembly.0.section_mut(tables).data_mut()[10] ^= 1;
        differs("Aesni/Butterknife", &assembly);
    }
}

#[test]
fn the_symbols_must_be_just_the_exports_and_their_tables() {
    refused("vaes_fexp is missing", |a| {
        a.symbol("vaes_fexp").name = b"other".into()
    });
    refused("vaes_more is neither", |a| {
        a.define("vaes_more", Text, &[0xc3])
    });
    refused("sse_fexp is neither", |a| {
        a.define("sse_fexp", Text, &[0xc3])
    });
    refused("vaes_fexp is defined twice", |a| {
        a.define("4_vaes_fexp", Text, &[0xc3])
    });
    refused("aesni_tables is weak", |a| {
        a.symbol("aesni_tables").weak = true
    });
    refused("aesni_dext is weak or local", |a| {
        a.symbol("aesni_dext").scope = SymbolScope::Compilation;
    });
}

#[test]
fn each_symbol_must_have_one_end_within_its_section() {
    let (expected, labelled) = ("vaes_fexp is empty, or", &[MachO, Coff]);
    for size in [0, 9, u64::MAX] {
        refused_in(&[Elf], expected, |a| a.symbol("vaes_fexp").size = size);
    }
    for end in [0, 8, 17] {
        refused_in(labelled, expected, |a| {
            a.symbol("vaes_fexp.end").value = end
        });
    }
    refused_in(labelled, expected, |a| a.label("vaes_fexp", "end", 7));
    refused_in(labelled, expected, |a| {
        a.symbol("vaes_fexp.end").name = b"other".into()
    });
    refused_in(labelled, expected, |a| {
        a.symbol("vaes_fexp.end").section = a.symbol("vaes_dext").section
    });
    refused_in(&[MachO], "vaes_fexp has another symbol inside", |a| {
        a.label("vaes_fexp", "inner", 7);
        a.symbol("vaes_fexp.inner").name = b".Linner".into();
    });
}

#[test]
fn the_sections_must_be_constant() {
    for format in FORMATS {
        for (tables, code, expected) in [
            (Data, Text, "_tables is in a section that is writable"),
            (ReadOnlyData, Data, "_fexp is in a section"),
            (ReadOnlyData, ReadOnlyData, "_fexp is in a section"),
        ] {
            let refusal = Assembly::new(format, tables, code).refusal();
            assert!(refusal.contains(expected), "{format:?}: {refusal}");
        }
    }
    refused("vaes_tables has relocations", |a| {
        a.relocate("vaes_tables", -1, "vaes_fexp", RelocationKind::Relative);
    });
}

#[test]
fn other_relocations_are_refused() {
    let expected = "has a relocation other than";
    for (to, kind) in [
        ("aesni_tables", RelocationKind::Relative),
        ("vaes_tables", RelocationKind::Absolute),
    ] {
        refused(expected, |a| {
            a.replace(&CODE);
            a.relocate("vaes_dext", 3, to, kind);
        });
    }
    // A second one in the same place, and one that reaches in from before the function.
    refused(expected, |a| {
        a.relocate("vaes_dext", 3, "vaes_tables", RelocationKind::Relative)
    });
    refused(expected, |a| {
        a.replace(&[0x48, 0x89, 0xc8, 0xc3]);
        a.relocate("vaes_dext", -3, "vaes_tables", RelocationKind::Relative);
        // Some formats keep the addend in the code.
        let section = a.symbol("vaes_dext").section.id().unwrap();
        a.0.section_mut(section).data_mut()[8] = 0x48;
    });
}

#[test]
fn other_files_are_refused() {
    for format in FORMATS {
        let rlib = Assembly::sound(format).rlib();
        for cut in [0, 40, rlib.len() / 2, rlib.len() - 1] {
            let result = exports(&rlib[..cut]);
            assert!(matches!(result, Err(Error::Format(_))), "{cut}");
        }
        let arm = Assembly::empty(format, Architecture::Aarch64).rlib();
        let refusal = exports(&arm).unwrap_err().to_string();
        assert_eq!(refusal, "crate.o is not an object for X86_64");
    }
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

    let mut assembly = Assembly::sound(Elf);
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
