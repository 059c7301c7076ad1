//! Valgrind's client requests, which do nothing outside valgrind.

const MAKE_UNDEFINED: usize = 0x4d43_0001;
const MAKE_DEFINED: usize = 0x4d43_0002;
const CHANGE_ERROR_DISABLEMENT: usize = 0x1801;

fn request(code: usize, bytes: &mut [u8]) {
    send([code, bytes.as_mut_ptr() as usize, bytes.len(), 0, 0, 0]);
}

fn send(arguments: [usize; 6]) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the rotations add up to 128 bits, so on a real CPU only the flags change.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") &arguments,
            inout("rdx") 0 => _,
        );
    }
    std::hint::black_box(arguments);
}

/// Bytes on which valgrind allows no branch and no address to depend. Seed 0 gives zeros.
pub fn secret<const N: usize>(seed: u8) -> [u8; N] {
    let mut bytes = std::array::from_fn(|i| seed.wrapping_mul(i as u8 | 1));
    request(MAKE_UNDEFINED, &mut bytes);
    bytes
}

/// A copy that may be branched on.
pub fn publish(bytes: &[u8]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    request(MAKE_DEFINED, &mut copy);
    copy
}

/// Makes these bytes as those of [`secret`].
pub fn mark(bytes: &mut [u8]) {
    request(MAKE_UNDEFINED, bytes);
}

/// Runs `work` with no complaints. Marks still spread through it.
pub fn unwatched<T>(work: impl FnOnce() -> T) -> T {
    send([CHANGE_ERROR_DISABLEMENT, 1, 0, 0, 0, 0]);
    let result = std::hint::black_box(work());
    send([CHANGE_ERROR_DISABLEMENT, usize::MAX, 0, 0, 0, 0]);
    result
}
