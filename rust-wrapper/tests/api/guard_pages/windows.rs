//! Inaccessible pages on Windows.

use std::ptr::{null, null_mut};
use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RESERVE, PAGE_NOACCESS, PAGE_READWRITE, VirtualAlloc,
};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

const PAGE: usize = 4096;

/// One page, between two that are inaccessible.
pub fn fenced_page() -> &'static mut [u8] {
    // SAFETY: three new pages are reserved and never released, and the inner one is committed.
    unsafe {
        let reserved = VirtualAlloc(null(), 3 * PAGE, MEM_RESERVE, PAGE_NOACCESS);
        assert!(!reserved.is_null());
        let inner = VirtualAlloc(reserved.add(PAGE), PAGE, MEM_COMMIT, PAGE_READWRITE);
        assert!(!inner.is_null());
        std::slice::from_raw_parts_mut(inner.cast(), PAGE)
    }
}

/// The kernel answers with an error where a program would be killed.
pub fn is_readable(at: *const u8) -> bool {
    let mut byte = 0_u8;
    let copy = (&raw mut byte).cast();
    // SAFETY: the kernel checks the address, and copies one byte from it.
    unsafe { ReadProcessMemory(GetCurrentProcess(), at.cast(), copy, 1, null_mut()) != 0 }
}
