//! Empty vectors, which all connections share.
//!
//! A connection cannot tell a pause between two records from the start of a long silence. So it gives
//! its buffers up at once, and finds them here for the next record. Without `std` there is no lock
//! to share them under, and they go back to the allocator.

use alloc::vec::Vec;

/// The least capacity. Each further one is twice the last, and 16 of these hold a record of 16 KiB.
pub(super) const SMALLEST: usize = 1056;

/// The greatest capacity that is shared.
pub(super) const LARGEST: usize = 64 * SMALLEST;

/// An empty vector with room for at least `length` bytes.
pub(super) fn take(length: usize) -> Vec<u8> {
    if length > LARGEST {
        return Vec::with_capacity(length);
    }
    let capacity = SMALLEST * length.div_ceil(SMALLEST).next_power_of_two();
    #[cfg(feature = "std")]
    if let Some(spare) = shelves::take(capacity) {
        return spare;
    }
    Vec::with_capacity(capacity)
}

/// Takes an empty vector whose memory holds no secret.
pub(super) fn give(spare: Vec<u8>) {
    #[cfg(feature = "std")]
    if (SMALLEST..=LARGEST).contains(&spare.capacity()) {
        return shelves::give(spare);
    }
    drop(spare);
}

/// Threads are spread over a few shelves, so that they seldom meet, and many threads hold no more than
/// a few do. None waits for a shelf: it turns to the allocator.
#[cfg(feature = "std")]
mod shelves {
    use alloc::vec::Vec;
    use core::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Mutex, MutexGuard};

    const SHELVES: usize = 16;
    const MAX_SPARES: usize = 16;
    const MAX_BYTES: usize = 256 << 10;

    /// The oldest spare comes first. Each shelf has its cache lines to itself.
    #[repr(align(128))]
    struct Shelf(Mutex<Vec<Vec<u8>>>);

    fn own_shelf() -> Option<MutexGuard<'static, Vec<Vec<u8>>>> {
        static ALL: [Shelf; SHELVES] = [const { Shelf(Mutex::new(Vec::new())) }; SHELVES];
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        std::thread_local! {
            static INDEX: usize = THREADS.fetch_add(1, Ordering::Relaxed) % SHELVES;
        }
        ALL[INDEX.try_with(|index| *index).ok()?].0.try_lock().ok()
    }

    pub(super) fn take(capacity: usize) -> Option<Vec<u8>> {
        let mut shelf = own_shelf()?;
        let at = shelf.iter().rposition(|it| it.capacity() == capacity)?;
        Some(shelf.remove(at))
    }

    pub(super) fn give(spare: Vec<u8>) {
        let Some(mut shelf) = own_shelf() else { return };
        shelf.push(spare);
        while shelf.len() > MAX_SPARES || shelf.iter().map(Vec::capacity).sum::<usize>() > MAX_BYTES
        {
            shelf.remove(0);
        }
    }
}
