(* The X3DH source, and the DDH game for its function.

   X25519 is left undefined, so what is proved holds for every function on 256-bit words that meets a
   theorem's premises. It takes a scalar, which it clamps itself, and a u-coordinate. *)

require import AllCore List Distr.
from Jasmin require import JWord.
require import SpecDExt.

type Scalar = W256.t.
type Point = W256.t.

op x25519 : Scalar -> Point -> Point.

op dsecret : Scalar distr = W256.dword.

op public (k : Scalar) : Point = x25519 k (W256.of_int 9).

(* The two sides of an exchange get the same value (RFC 7748, section 6.1). *)
op both_sides_agree : bool = forall a b, x25519 a (public b) = x25519 b (public a).

(* A u-coordinate as 32 bytes, little-endian. *)
op encode (u : Point) : Sample = mkseq (fun i => u \bits8 i) 32.

(* The bytes of a fresh public key: what DDH puts in a sample's place. *)
op dsample : Sample distr = dmap dsecret (fun k => encode (public k)).

(* ---- ddh: Adv_ddh(D) = `| Pr[Ddh(D).main(true) @ &m : res] - Pr[Ddh(D).main(false) @ &m : res] | ---- *)

module type DdhAdversary = { proc distinguish(gx gy gz : Point) : bool }.

module Ddh (D : DdhAdversary) = {
  proc main(genuine : bool) = {
    var x, y, z, b;
    x <$ dsecret;  y <$ dsecret;  z <$ dsecret;
    b <@ D.distinguish(public x, public y, if genuine then x25519 x (public y) else public z);
    return b;
  }
}.

(* ---- One honest handshake: its public keys, and its first v samples ---- *)

(* Alice has an identity key and an ephemeral key. Bob has an identity key, a signed prekey and a one-time
   prekey, which is published but not used if v = 3. *)
module X3dh = {
  proc handshake(v : int) : Point list * Sample list = {
    var ika, eka, ikb, spk, opk, dh;
    ika <$ dsecret;  eka <$ dsecret;  ikb <$ dsecret;  spk <$ dsecret;  opk <$ dsecret;
    dh <- [x25519 ika (public spk); x25519 eka (public ikb); x25519 eka (public spk); x25519 eka (public opk)];
    return (map public [ika; eka; ikb; spk; opk], take v (map encode dh));
  }
}.
