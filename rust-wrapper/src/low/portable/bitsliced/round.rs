//! The AES round on bit planes, without ShiftRows.

use super::planes::{Planes, translate, xor};

/// The S-box as Boyar and Peralta's circuit of 32 ANDs and 83 XORs (ePrint 2009/191), with their names.
/// They number bits from the top.
#[inline(always)]
#[rustfmt::skip]
pub(super) fn sub_bytes([x7, x6, x5, x4, x3, x2, x1, x0]: Planes) -> Planes {
    // Into the tower field.
    let y14 = x3 ^ x5;    let y13 = x0 ^ x6;    let y9 = x0 ^ x3;     let y8 = x0 ^ x5;
    let t0 = x1 ^ x2;     let y1 = t0 ^ x7;     let y4 = y1 ^ x3;     let y12 = y13 ^ y14;
    let y2 = y1 ^ x0;     let y5 = y1 ^ x6;     let y3 = y5 ^ y8;     let t1 = x4 ^ y12;
    let y15 = t1 ^ x5;    let y20 = t1 ^ x1;    let y6 = y15 ^ x7;    let y10 = y15 ^ t0;
    let y11 = y20 ^ y9;   let y7 = x7 ^ y11;    let y17 = y10 ^ y11;  let y19 = y10 ^ y8;
    let y16 = t0 ^ y11;   let y21 = y13 ^ y16;  let y18 = x0 ^ y16;

    // The norm, in GF(16).
    let (t2, t7, t12) = (y12 & y15, y13 & y16, y9 & y11);
    let (t14, t16) = (y14 & y17 ^ t12, y8 & y10 ^ t12);
    let t21 = y3 & y6 ^ t2 ^ t14 ^ y20;
    let t22 = y4 & x7 ^ t2 ^ t16 ^ y19;
    let t23 = y5 & y1 ^ t7 ^ t14 ^ y21;
    let t24 = y2 & y7 ^ t7 ^ t16 ^ y18;

    // Its inverse.
    let (t25, t26) = (t21 ^ t22, t21 & t23);
    let t27 = t24 ^ t26;
    let t29 = t25 & t27 ^ t22;
    let t33 = (t22 ^ t26) & (t23 ^ t24) ^ t24;
    let t36 = t24 & (t27 ^ t33);
    let t37 = t36 ^ t23 ^ t33;
    let t40 = t25 ^ t29 & (t27 ^ t36);

    // The inverse in GF(256).
    let (t41, t42, t43, t44) = (t40 ^ t37, t29 ^ t33, t29 ^ t40, t33 ^ t37);
    let t45 = t42 ^ t41;
    let (z0, z1, z2, z9, z10, z11) = (t44 & y15, t37 & y6, t33 & x7, t44 & y12, t37 & y3, t33 & y4);
    let (z3, z4, z5, z12, z13, z14) = (t43 & y16, t40 & y1, t29 & y7, t43 & y13, t40 & y5, t29 & y2);
    let (z6, z7, z8, z15, z16, z17) = (t42 & y11, t45 & y17, t41 & y10, t42 & y9, t45 & y14, t41 & y8);

    // Out of the tower field, and the affine map.
    let t46 = z15 ^ z16;  let t48 = z5 ^ z13;   let t49 = z9 ^ z10;   let t52 = z7 ^ z8;
    let t53 = z0 ^ z3;    let t54 = z6 ^ z7;    let t58 = z4 ^ t46;   let t59 = z3 ^ t54;
    let t57 = z2 ^ z12 ^ t53;                   let t61 = z14 ^ t57;  let t62 = t52 ^ t58;
    let t63 = t49 ^ t58;  let t64 = z4 ^ t59;   let t65 = t61 ^ t62;  let t66 = z1 ^ t63;
    let s3 = t53 ^ t66;
    [
        !(t48 ^ t46 ^ t57),
        !(z12 ^ t48 ^ t62),
        z10 ^ z11 ^ t65,
        z2 ^ z5 ^ t66,
        s3,
        !(z16 ^ z17 ^ t64 ^ t65),
        !(t64 ^ s3),
        t59 ^ t63,
    ]
}

/// MixColumns on a state whose columns slant: the byte below is `SLANT` columns to the right.
#[inline(always)]
pub(super) fn mix_columns<const SLANT: usize>(state: &Planes) -> Planes {
    let below = translate(state, 1, SLANT);
    let sum = xor(state, &below);
    let [b0, b1, b2, b3, b4, b5, b6, b7] = sum;
    let doubled = [b7, b0 ^ b7, b1, b2 ^ b7, b3 ^ b7, b4, b5, b6];
    xor(&xor(&doubled, &below), &translate(&sum, 2, 2 * SLANT))
}
