//! What is timed of each scheme.

/// A sender and its receivers. Sealing returns all that is sent beside the ciphertext, which the first
/// receiver opens.
pub trait Scheme {
    fn new(receivers: usize) -> Self;
    fn seal(&self, buffer: &mut [u8]) -> Vec<u8>;
    fn open(&self, extra: &[u8], buffer: &mut [u8]);
}

/// The same for many receivers.
pub trait Group: Scheme {
    fn seal_multi(&self, buffer: &mut [u8]) -> Vec<u8>;
    fn open_multi(&self, extra: &[u8], buffer: &mut [u8]);
}
