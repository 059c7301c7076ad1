//! Small operations on byte strings.

/// `data ^= pad`, as far as the shorter goes.
#[inline]
pub(crate) fn xor_into(data: &mut [u8], pad: &[u8]) {
    data.iter_mut()
        .zip(pad)
        .for_each(|(byte, pad)| *byte ^= pad);
}

/// The first and the last 16 bytes.
#[inline]
pub(crate) fn halves(bytes: &[u8; 32]) -> (&[u8; 16], &[u8; 16]) {
    let (halves, _) = bytes.as_chunks();
    (&halves[0], &halves[1])
}
