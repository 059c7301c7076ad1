//! The system's allocator, watched: what a thread allocates, and what is in the memory that it frees.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    /// The unused part of the log of freed bytes, while there is one.
    static LOG: Cell<Option<(*mut u8, usize)>> = const { Cell::new(None) };
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: every request goes to `System` unchanged.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        HELD.set(HELD.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(HELD.get()));
        // Zeroed, so that a block is not blamed for what its last owner left in it.
        // SAFETY: the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        if let Some((log, room)) = LOG.get() {
            let len = layout.size().min(room);
            // SAFETY: the block is still live, and the log has `room` bytes left.
            unsafe { log.copy_from_nonoverlapping(block, len) };
            LOG.set(Some((log.wrapping_add(len), room - len)));
        }
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// How many blocks `work` allocated.
pub fn allocations(work: impl FnOnce()) -> usize {
    let before = COUNT.get();
    work();
    COUNT.get() - before
}

/// The most bytes that `work` held at once.
pub fn peak(work: impl FnOnce()) -> usize {
    let before = HELD.get();
    PEAK.set(before);
    work();
    (PEAK.get() - before) as usize
}

/// The most bytes that this thread has held at once, if it has not called [`peak`].
pub fn peak_so_far() -> usize {
    PEAK.get() as usize
}

/// The bytes that this thread has allocated, less those that it has freed.
pub fn held() -> isize {
    HELD.get()
}

/// The contents of every block that `work` freed.
pub fn freed(work: impl FnOnce()) -> Vec<u8> {
    struct Stop;
    impl Drop for Stop {
        fn drop(&mut self) {
            LOG.set(None);
        }
    }
    // A stream's writer frees 4 MiB.
    let mut log = vec![0; 5 << 20];
    let stop = Stop;
    LOG.set(Some((log.as_mut_ptr(), log.len())));
    work();
    let (_, room) = LOG.get().unwrap();
    drop(stop);
    assert!(room > 0, "the log is too short");
    log.truncate(log.len() - room);
    log
}

/// Whether a block that `work` freed, or that its result held, still had the first 16 bytes of `secret`.
pub fn frees<T>(secret: &[u8], work: impl FnOnce() -> T) -> bool {
    let log = freed(|| drop(std::hint::black_box(work())));
    log.windows(16).any(|window| *window == secret[..16])
}
