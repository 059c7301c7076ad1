//! From a peer's X25519 key to its Edwards point.
//!
//! The key is public, so its one inversion is a variable-time GCD. That takes a fifth of the time of
//! the exponentiation in `from_u`, which the tests compare this with.

use super::{Point, decode_point};
use ruint::{aliases::U256, uint};

/// 2^255 − 19.
const P: U256 = uint!(0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed_U256);

/// The u-coordinates of the points of order 2, 4 and 8. The neutral element has none.
const SMALL_ORDER: [U256; 4] = uint!([
    0_U256,
    1_U256,
    0x00b8495f16056286fdb1329ceb8d09da6ac49ff1fae35616aeb8413b7c7aebe0_U256,
    0x57119fd0dd4e22d8868e1c58c45c44045bef839c55b1d0b1248c50a3bc959c5f_U256,
]);

/// Whether `u` is below 2^255 − 19.
pub fn is_canonical(u: &[u8; 32]) -> bool {
    U256::from_le_bytes(*u) < P
}

/// Whether a canonical `u` is that of a point of the curve whose order divides 8.
pub fn has_small_order(u: &[u8; 32]) -> bool {
    SMALL_ORDER.contains(&U256::from_le_bytes(*u))
}

/// [`from_u`](super::from_u): the point with y = (u − 1)/(u + 1) = 1 − 2/(u + 1), and even x.
pub fn lift(u: &[u8; 32]) -> Option<Point> {
    let u: U256 = U256::from_le_bytes(*u) & (U256::MAX >> 1);
    // u = −1, which has no y, lies on the twist.
    let inverse = U256::ONE.add_mod(u, P).inv_mod(P)?;
    let y = U256::ONE.add_mod(P - inverse.add_mod(inverse, P), P);
    decode_point(&y.to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve25519::from_u;
    use curve25519_dalek::constants::EIGHT_TORSION;

    #[test]
    fn every_point_of_small_order_is_listed() {
        for point in EIGHT_TORSION {
            assert!(has_small_order(&point.to_montgomery().0));
        }
    }

    /// Numbers near 0, p, p/2^k and the powers of two give a GCD its extreme quotients.
    #[test]
    fn it_is_the_librarys_map_on_edge_cases_and_seeded_keys() {
        let mut rng = fastrand::Rng::with_seed(1);
        for k in 0..255_usize {
            let random = U256::from_le_bytes::<32>(core::array::from_fn(|_| rng.u8(..))) % P;
            let power = U256::ONE << k;
            for base in [power, P - power, P >> k, random, random >> k] {
                for u in [base, base - U256::ONE, base + P] {
                    let bytes = u.to_le_bytes();
                    assert_eq!(lift(&bytes), from_u(&bytes), "{u}");
                    let is_small = from_u(&bytes).is_some_and(|point| point.is_small_order());
                    assert!(u >= P || has_small_order(&bytes) == is_small, "{u}");
                }
            }
        }
    }
}
