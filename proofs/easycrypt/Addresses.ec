(* Arithmetic on 64-bit addresses and lengths, as integers.

   2^64 is written out in full, because the solvers do not evaluate powers. *)

require import AllCore IntDiv.
from Jasmin require import JUtils JWord.

lemma to_uint_range (w : W64.t) : 0 <= to_uint w < 18446744073709551616.
proof. exact (W64.to_uint_cmp w). qed.

lemma to_uint_add (w : W64.t) k :
  0 <= to_uint w + k < 18446744073709551616 => to_uint (w + W64.of_int k) = to_uint w + k.
proof. by move=> fits; rewrite -{1}(W64.to_uintK w) -W64.of_intD W64.to_uint_small. qed.

lemma to_uint_sub (w : W64.t) k : 0 <= k <= to_uint w => to_uint (w - W64.of_int k) = to_uint w - k.
proof. by move=> fits; rewrite -W64.of_intN to_uint_add; smt(to_uint_range). qed.

lemma round_down (w : W64.t) k :
  0 <= k <= 64 => to_uint (w `&` W64.of_int (- 2 ^ k)) = 2 ^ k * (to_uint w %/ 2 ^ k).
proof.
move=> hk; have [_ <-] := W64.splitAtP k w hk; rewrite /splitMask /= lez_maxr 1:/#; do 2!congr.
have := W64.twos_compl (W64.of_int (2 ^ k - 1)); rewrite W64.of_intN'.
by move=> e; rewrite -(W64.WRingA.addrK W64.one (W64.invw _)) -e -W64.of_intS /#.
qed.
