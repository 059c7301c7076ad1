//! On AArch64, the unwind tables follow the stack pointer through every export. No flag there lets a
//! program step through itself, so this reads them.

use crate::exports::for_each_call;
use gimli::{AArch64, BaseAddresses, CfaRule, EhFrame, LittleEndian, UnwindContext, UnwindSection};
use object::{File, Object, ObjectSection, ObjectSymbol};

/// How far an instruction lowers the stack pointer. The decoder allows no other way to move it.
fn allocates(word: u32) -> i64 {
    let bytes = i64::from(word >> 10 & 0xfff);
    match word & !(0xfff << 10) {
        0xd100_03ff => bytes,
        0x9100_03ff => -bytes,
        _ => 0,
    }
}

#[test]
fn every_instruction_has_its_frame_in_the_tables() {
    let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    let file = File::parse(&*program).unwrap();
    let section = file.section_by_name(".eh_frame").unwrap();
    let frames = EhFrame::new(section.data().unwrap(), LittleEndian);
    let bases = BaseAddresses::default().set_eh_frame(section.address());
    let mut deepest = 0;

    for_each_call(|name, function, _| {
        let ours = |symbol: &object::Symbol| symbol.name().unwrap().ends_with(name);
        let symbol = file.symbols().find(ours).expect(name);
        let entry = frames.fde_for_address(&bases, symbol.address(), EhFrame::cie_from_offset);
        let (entry, mut context, mut offset) = (entry.expect(name), UnwindContext::new(), 0);
        for at in (0..symbol.size()).step_by(4) {
            let row =
                entry.unwind_info_for_address(&frames, &bases, &mut context, symbol.address() + at);
            let expected = CfaRule::RegisterAndOffset {
                register: AArch64::SP,
                offset,
            };
            assert_eq!(row.expect(name).cfa(), &expected, "{name} at {at}");
            // SAFETY: this is within the function, and code can be read.
            offset += allocates(unsafe { function.byte_add(at as usize).cast::<u32>().read() });
            deepest = deepest.max(offset);
        }
    });
    assert_eq!(deepest > 0, skye_crypto::Backend::Neon.is_available());
}
