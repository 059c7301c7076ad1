//! What each format's flags say about a section.

use object::{ObjectSection, Section, SectionFlags, elf, macho, pe};

/// What a section holds that the linker copies as it is, and that the program cannot write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Code,
    Constants,
}

/// Any further flag gives `None`, since it might let the linker merge or replace the section.
pub fn content(section: &Section) -> Option<Content> {
    let (flags, code, constants) = match section.flags() {
        SectionFlags::Elf { sh_flags, .. } => (
            sh_flags.0,
            elf::SHF_ALLOC.0 | elf::SHF_EXECINSTR.0,
            elf::SHF_ALLOC.0,
        ),
        // Here the segment decides what may be written.
        SectionFlags::MachO { flags, .. } if section.segment_name() == Ok(Some("__TEXT")) => (
            (flags.0 & !macho::S_ATTR_SOME_INSTRUCTIONS.0).into(),
            macho::S_ATTR_PURE_INSTRUCTIONS.0.into(),
            0,
        ),
        SectionFlags::Coff { characteristics } => (
            (characteristics.0 & !pe::IMAGE_SCN_ALIGN_MASK).into(),
            (pe::IMAGE_SCN_CNT_CODE | pe::IMAGE_SCN_MEM_READ | pe::IMAGE_SCN_MEM_EXECUTE)
                .0
                .into(),
            (pe::IMAGE_SCN_CNT_INITIALIZED_DATA | pe::IMAGE_SCN_MEM_READ)
                .0
                .into(),
        ),
        _ => return None,
    };
    let code = (flags == code).then_some(Content::Code);
    code.or((flags == constants).then_some(Content::Constants))
}
