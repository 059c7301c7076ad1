//! Inaccessible pages on Linux and macOS.

use std::os::fd::AsRawFd;

/// One page, between two that are inaccessible.
pub fn fenced_page() -> &'static mut [u8] {
    // SAFETY: a new private mapping is made and never unmapped, and its inner part is opened.
    unsafe {
        let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let (none, flags) = (std::ptr::null_mut(), libc::MAP_PRIVATE | libc::MAP_ANON);
        let mapping = libc::mmap(none, 3 * page, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(mapping, libc::MAP_FAILED);
        let inner = mapping.add(page);
        assert_eq!(
            libc::mprotect(inner, page, libc::PROT_READ | libc::PROT_WRITE),
            0
        );
        std::slice::from_raw_parts_mut(inner.cast(), page)
    }
}

/// The kernel answers with an error where a program would be killed.
pub fn is_readable(at: *const u8) -> bool {
    let (_reader, writer) = std::io::pipe().unwrap();
    // SAFETY: the kernel checks the address, and only reads from it.
    unsafe { libc::write(writer.as_raw_fd(), at.cast(), 1) == 1 }
}
