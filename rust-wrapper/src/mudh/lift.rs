//! From a peer's X25519 key to its Edwards point, with every check.
//!
//! The key is public, so its one inversion is a variable-time GCD. That takes a fifth of the time of
//! the exponentiation in `curve25519::from_u`, which the tests compare this with.

use super::Error;
use ruint::{aliases::U256, uint};
use skye_primitives::curve25519::{Point, decode_point};

/// 2^255 − 19.
const P: U256 = uint!(0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed_U256);

/// The u-coordinates of the points of order 2, 4 and 8. The neutral element has none.
const SMALL_ORDER: [U256; 4] = uint!([
    0_U256,
    1_U256,
    0x00b8495f16056286fdb1329ceb8d09da6ac49ff1fae35616aeb8413b7c7aebe0_U256,
    0x57119fd0dd4e22d8868e1c58c45c44045bef839c55b1d0b1248c50a3bc959c5f_U256,
]);

/// The point with y = (u − 1)/(u + 1) = 1 − 2/(u + 1), and even x.
pub(super) fn lift(bytes: &[u8; 32]) -> Result<Point, Error> {
    let u = U256::from_le_bytes(*bytes);
    if u >= P {
        return Err(Error::NonCanonicalKey);
    }
    if SMALL_ORDER.contains(&u) {
        return Err(Error::SmallOrderKey);
    }
    // u = −1, which has no y, lies on the twist.
    let inverse = (u + U256::ONE).inv_mod(P).ok_or(Error::TwistKey)?;
    let y = U256::ONE.add_mod(P - inverse.add_mod(inverse, P), P);
    decode_point(&y.to_le_bytes()).ok_or(Error::TwistKey)
}

#[cfg(test)]
mod tests {
    use super::*;
    use curve25519_dalek::constants::EIGHT_TORSION;
    use skye_primitives::curve25519::from_u;

    #[test]
    fn every_point_of_small_order_is_refused() {
        for point in EIGHT_TORSION {
            assert_eq!(lift(&point.to_montgomery().0), Err(Error::SmallOrderKey));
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
                for u in [base, base - U256::ONE].into_iter().filter(|&u| u < P) {
                    let expected = match from_u(&u.to_le_bytes()) {
                        None => Err(Error::TwistKey),
                        Some(point) if point.is_small_order() => Err(Error::SmallOrderKey),
                        Some(point) => Ok(point),
                    };
                    assert_eq!(lift(&u.to_le_bytes()), expected, "{u}");
                }
            }
        }
    }
}
