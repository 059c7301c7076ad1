//! What two people compare to check each other's identity keys.

use super::PublicKey;
use core::fmt;
use skye_specs::mudh::fingerprint;

/// Sixty digits that are the same for both parties, if each has the other's true identity key.
///
/// Show it with `Display`. The parties must compare all of it, over a channel that they trust.
///
/// ```
/// use skye_crypto::mudh::{Identity, SafetyNumber};
///
/// let rng = &mut getrandom::SysRng;
/// let (a, b) = (Identity::generate(rng)?, Identity::generate(rng)?);
/// let (alice, bob) = ((a.public_key(), &b"alice"[..]), (b.public_key(), &b"bob"[..]));
/// assert_eq!(SafetyNumber::new(alice, bob), SafetyNumber::new(bob, alice));
/// # Ok::<(), skye_crypto::mudh::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SafetyNumber([[u64; 6]; 2]);

impl SafetyNumber {
    /// The number of two parties, in either order. Each is a key and a lasting name that both spell alike.
    pub fn new(one: (&PublicKey, &[u8]), other: (&PublicKey, &[u8])) -> Self {
        let mut halves = [one, other].map(|(key, name)| {
            let bytes = fingerprint(key.as_bytes(), name);
            let (groups, _) = bytes.as_chunks::<5>();
            let push = |number, byte: &u8| number << 8 | u64::from(*byte);
            core::array::from_fn(|at| groups[at].iter().fold(0, push) % 100_000)
        });
        halves.sort_unstable();
        Self(halves)
    }
}

impl fmt::Display for SafetyNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, group) in self.0.as_flattened().iter().enumerate() {
            let space = if at == 0 { "" } else { " " };
            write!(f, "{space}{group:05}")?;
        }
        Ok(())
    }
}
