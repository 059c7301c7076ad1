(* The two assumptions of AesTies.ec can be met together with the library's axioms.

   The library asks that Sbox have a left inverse (InvSboxK), and that MixColumns have a linear one
   (InvMixColumnsK, InvMixColumnsD). The specification's functions do: the S-box has no repeated entry,
   and MixColumns is linear and of order 4. This file uses neither the ties nor the library's AES theory. *)

require import AllCore IntDiv List Bool StdRing.
from Jasmin require import JUtils JWord.
require import SpecAes.

(* ---- The S-box ---- *)

lemma SBOX_size : size SBOX = 256.
proof. by rewrite /SBOX size_map. qed.

lemma SBOX_uniq : uniq SBOX.
proof.
apply (uniq_map W8.to_uint); rewrite /SBOX -map_comp.
rewrite (eq_map _ (fun x => x %% 256)); 1: by move=> x; rewrite /(\o) W8.of_uintK.
by cbv.
qed.

lemma sbox_has_inverse : exists inverse, cancel sbox inverse.
proof.
exists (fun b => W8.of_int (index b SBOX)) => b /=.
by rewrite /sbox index_uniq 2:SBOX_uniq // SBOX_size; have /= := W8.to_uint_cmp b.
qed.

(* ---- MixColumns ---- *)

lemma xtimeE b : xtime b = (b `<<<` 1) +^ (if b.[7] then W8.of_int 27 else W8.zero).
proof.
rewrite /xtime; suff -> : (b `&` W8.of_int 128 = W8.zero) = !b.[7] by case (b.[7]).
have -> : W8.of_int 128 = W8.one `<<<` 7 by rewrite W8.shlMP.
rewrite eq_iff; split => [/(congr1 (fun (w : W8.t) => w.[7]))|top].
+ by rewrite /= W8.nth_one /#.
by apply W8.wordP => i hi; rewrite /= W8.nth_one /#.
qed.

lemma xtime_xor a b : xtime (a +^ b) = xtime a +^ xtime b.
proof.
rewrite !xtimeE /=.
have -> : (a +^ b) `<<<` 1 = (a `<<<` 1) +^ (b `<<<` 1) by apply W8.wordP => i hi /= /#.
move: (W8.of_int 27) (a `<<<` 1) (b `<<<` 1) => p x y.
by apply W8.wordP => i _; case (a.[7]); case (b.[7]) => _ _; rewrite /Bool.(^^) /= /#.
qed.

(* One byte of a mixed column, and of a column mixed twice. Of x = xtime, only linearity matters. *)
op once x (a b c d : W8.t) = x a +^ x b +^ b +^ c +^ d.
op twice x (a c : W8.t) = a +^ x (x (a +^ c)).
op linear (x : W8.t -> W8.t) = forall a b, x (a +^ b) = x a +^ x b.

lemma once_xor x a b c d a' b' c' d' : linear x =>
  once x (a +^ a') (b +^ b') (c +^ c') (d +^ d') = once x a b c d +^ once x a' b' c' d'.
proof. by move=> lin; rewrite /once !lin; apply W8.wordP => k _ /=; ring. qed.

lemma once_once x a b c d : linear x =>
  once x (once x a b c d) (once x b c d a) (once x c d a b) (once x d a b c) = twice x a c.
proof. by move=> lin; rewrite /once /twice !lin; apply W8.wordP => k _ /=; ring. qed.

lemma twice_twice x a c : linear x => twice x (twice x a c) (twice x c a) = a.
proof. by move=> lin; rewrite /twice !lin; apply W8.wordP => k _ /=; ring. qed.

(* The specification's MixColumns, on words. *)
op mix (s : W128.t) : W128.t = W16u8.pack16 (mix_columns (W16u8.to_list s)).

lemma mix_bytes s : W16u8.to_list (mix s) = mix_columns (W16u8.to_list s).
proof. by rewrite /mix /mix_columns /mkseq -iotaredE. qed.

op down (i k : int) = 4 * (i %/ 4) + (i + k) %% 4.

lemma mix_byte s i : 0 <= i < 16 =>
  mix s \bits8 i =
  once xtime (s \bits8 i) (s \bits8 down i 1) (s \bits8 down i 2) (s \bits8 down i 3).
proof.
rewrite -mem_range; move: i; apply/List.allP; rewrite /range /= -iotaredE.
by rewrite /mix /mix_columns /mkseq -iotaredE /below /down /once.
qed.

lemma mix_xor s t : mix (s +^ t) = mix s +^ mix t.
proof.
apply W16u8.wordP => i hi; rewrite W16u8.xorb8E !mix_byte // !W16u8.xorb8E.
exact/once_xor/xtime_xor.
qed.

lemma mix_mix_byte s i : 0 <= i < 16 =>
  mix (mix s) \bits8 i = twice xtime (s \bits8 i) (s \bits8 down i 2).
proof.
move=> hi; rewrite !mix_byte 1..5:/#.
rewrite -(once_once xtime _ (s \bits8 down i 1) _ (s \bits8 down i 3) xtime_xor).
by move: i hi => i /mem_range; move: i; apply/List.allP; rewrite /range /= -iotaredE /down.
qed.

lemma mix_order s : mix (mix (mix (mix s))) = s.
proof.
apply W16u8.wordP => i hi; rewrite mix_mix_byte // !mix_mix_byte 1,2:/#.
have -> : down (down i 2) 2 = i by smt().
exact/twice_twice/xtime_xor.
qed.

(* ---- A model of the ties and of the library's three axioms ---- *)

lemma aes_ties_are_consistent :
  exists (Sbox InvSbox : W8.t -> W8.t) (MixColumns InvMixColumns : W128.t -> W128.t),
       (forall b, Sbox b = sbox b)
    /\ (forall s, W16u8.to_list (MixColumns s) = mix_columns (W16u8.to_list s))
    /\ (forall b, InvSbox (Sbox b) = b)
    /\ (forall s, InvMixColumns (MixColumns s) = s)
    /\ (forall s t, InvMixColumns (s +^ t) = InvMixColumns s +^ InvMixColumns t).
proof.
have [inverse inverseK] := sbox_has_inverse.
exists sbox inverse mix (fun s => mix (mix (mix s))); do !split => //.
+ exact mix_bytes.
+ exact mix_order.
by move=> s t /=; rewrite !mix_xor.
qed.
