(* A subtweakey can be made with three byte shuffles.

   Byte i of STK(r, 0) is tweak[p] ^ L^r(key[p]) ^ RC(r, 0)[i], where p = H^r(i). L is linear, so
   L^r of a byte is the XOR of two look-ups, one for each nibble. A shuffle is sixteen look-ups. *)

require import AllCore Bool IntDiv List.
from Jasmin require import JModel_x86.
require import SpecBlock SpecButterKnife Blocks.

(* STK(r, 0). *)
op [opaque smt_opaque] round_key (key tweak : W128.t) (r : int) : W128.t =
  word (stk (bytes key) (bytes tweak) r W8.zero).

(* ---- The specification's schedule, byte by byte ---- *)

op [opaque smt_opaque] h_power (r i : int) : int = iter r (nth 0 H) i.

lemma H_range i : 0 <= i < 16 => 0 <= nth 0 H i < 16.
proof.
move=> hi; have /List.allP in_range : all (fun x => 0 <= x < 16) H by done.
exact/in_range/mem_nth.
qed.

lemma h_power_range r i : 0 <= r => 0 <= i < 16 => 0 <= h_power r i < 16.
proof.
move=> + hi; rewrite /h_power; elim: r => [|r hr ih]; first by rewrite iter0.
by rewrite (iterS _ _ _ hr); apply (H_range _ ih).
qed.

lemma nth_tk1 tweak r : 0 <= r => forall i, 0 <= i < 16 =>
  nth W8.zero (tk1 tweak r) i = nth W8.zero tweak (h_power r i).
proof.
rewrite /tk1 /h_power /=; elim: r => [|r hr ih] i hi; first by rewrite range_geq // iter0.
by rewrite rangeSr 1:// foldl_rcons /= nth_mkseq 1:// /= (ih _ (H_range i hi)) (iterSr _ _ _ hr).
qed.

lemma nth_tk2 key r : 0 <= r => forall i, 0 <= i < 16 =>
  nth W8.zero (tk2 key r) i = iter r lfsr (nth W8.zero key (h_power r i)).
proof.
rewrite /tk2 /h_power /=; elim: r => [|r hr ih] i hi; first by rewrite range_geq // !iter0.
have hp := H_range i hi; rewrite rangeSr 1:// foldl_rcons /= nth_mkseq 1:// /= nth_mkseq 1:// /=.
by rewrite (ih _ hp) (iterS _ lfsr _ hr) (iterSr _ (nth 0 H) _ hr).
qed.

lemma byte_round_key key tweak r i : 0 <= r => 0 <= i < 16 =>
  round_key key tweak r \bits8 i =
  (tweak \bits8 h_power r i) `^` iter r lfsr (key \bits8 h_power r i) `^` nth W8.zero (rc r W8.zero) i.
proof.
move=> hr hi; rewrite /round_key byte_word_mkseq 1:// /= nth_mkseq 1:// /=.
by rewrite nth_tk1 1,2:// nth_tk2 1,2:// !nth_bytes.
qed.

lemma round_key0 key tweak : round_key key tweak 0 = key `^` tweak `^` word (rc 0 W8.zero).
proof.
apply W16u8.wordP => i hi; rewrite byte_round_key 1,2:// /h_power !iter0 1,2:// /= byte_word 1://.
by rewrite (W8.xorwC (key \bits8 i)).
qed.

(* ---- L ---- *)

lemma lfsr_bit b i : 0 <= i < 8 => (lfsr b).[i] = if i = 0 then b.[7] ^^ b.[5] else b.[i - 1].
proof.
move=> hi; rewrite /lfsr /= W8.nth_one hi /=.
by case: (i = 0) => [->|] //=; rewrite W8.get_out.
qed.

lemma lfsr_xor a b : lfsr (a `^` b) = lfsr a `^` lfsr b.
proof. by apply W8.wordP => i hi; rewrite W8.xorwE !lfsr_bit //= /#. qed.

lemma iter_lfsr_xor r a b : 0 <= r => iter r lfsr (a `^` b) = iter r lfsr a `^` iter r lfsr b.
proof. by elim: r => [|r hr ih]; [rewrite !iter0 | rewrite !iterS // ih lfsr_xor]. qed.

(* L on integers, which the prover can evaluate. *)
op lfsr_int (n : int) : int = 2 * n + (n %% 256 %/ 128 + n %% 256 %/ 32) %% 2.

lemma lfsr_of_int n : lfsr (W8.of_int n) = W8.of_int (lfsr_int n).
proof.
rewrite /lfsr W8.orw_disjoint.
+ by apply W8.wordP => i hi /=; rewrite W8.nth_one; smt(W8.get_out).
rewrite /lfsr_int W8.of_intD W8.shlMP 1:// pow2_1 (mulzC 2); congr.
apply W8.wordP => i hi; rewrite W8.andwE W8.nth_one W8.xorwE !W8.shrwE hi.
case: (i = 0) => [-> | ne0] /=; first by rewrite !W8.of_intwE /int_bit /= /#.
have [] -> : (n %% 256 %/ 128 + n %% 256 %/ 32) %% 2 = 0 \/
             (n %% 256 %/ 128 + n %% 256 %/ 32) %% 2 = 1 by smt().
+ done.
by rewrite W8.nth_one ne0.
qed.

(* ---- Nibbles ---- *)

op [opaque smt_opaque] low_nibbles (w : W128.t) : W128.t =
  word (mkseq (fun i => (w \bits8 i) `&` W8.of_int 15) 16).

op [opaque smt_opaque] high_nibbles (w : W128.t) : W128.t =
  word (mkseq (fun i => (w \bits8 i) `>>>` 4) 16).

lemma nibble_mask_bit i : (W8.of_int 15).[i] = (0 <= i < 4).
proof. by have /= -> := W8.of_int_powm1 4 i => /#. qed.

lemma low_nibblesE w m :
  (forall i, 0 <= i < 16 => m \bits8 i = W8.of_int 15) => w `&` m = low_nibbles w.
proof. by move=> hm; apply W16u8.wordP => i hi; rewrite /low_nibbles byte_word_mkseq 1:// /= hm. qed.

(* The shift is on 16-bit words. The mask removes the bits that crossed from one byte to the next. *)
lemma high_nibblesE w m :
  (forall i, 0 <= i < 16 => m \bits8 i = W8.of_int 15) =>
  VPSRL_8u16 w (W128.of_int 4) `&` m = high_nibbles w.
proof.
move=> hm; apply W16u8.wordP => i hi; rewrite /high_nibbles byte_word_mkseq 1:// W16u8.andb8E hm 1://.
have -> : i = 2 * (i %/ 2) + i %% 2 by smt().
beta; rewrite -!W128_bits16_bits8 1,2:/# /VPSRL_8u16 W8u16.mapbE 1:/# /=.
move: (w \bits16 _) => x; apply W8.wordP => k hk /=; rewrite nibble_mask_bit hk /=.
case: (k < 4) => low; last by rewrite (W8.get_out _ (k + 4)) /#.
by rewrite !W2u8.bits8iE 1,2:/# /= /#.
qed.

lemma nibbles_xor (b : W8.t) :
  b = W8.of_int (to_uint (b `&` W8.of_int 15)) `^` W8.of_int (16 * to_uint (b `>>>` 4)).
proof.
have /= shift := W8.shlMP (to_uint (b `>>>` 4)) 4.
rewrite mulzC -shift; apply W8.wordP => i hi /=; rewrite nibble_mask_bit /#.
qed.

(* ---- Shuffles ---- *)

lemma byte_shuffle table mask i : 0 <= i < 16 => to_uint (mask \bits8 i) < 16 =>
  VPSHUFB_128 table mask \bits8 i = table \bits8 to_uint (mask \bits8 i).
proof.
move=> hi small; rewrite /VPSHUFB_128 W16u8.mapbE // /VPSHUFB_128_B /=.
by have := W8.to_uint_cmp (mask \bits8 i); smt().
qed.

(* Byte x of the table is L^r(scale * x). *)
op is_l_table (r scale : int) (table : W128.t) =
  forall x, 0 <= x < 16 => table \bits8 x = iter r lfsr (W8.of_int (scale * x)).

(* As a shuffle mask, applies h^r. *)
op is_h_mask (r : int) (mask : W128.t) =
  forall i, 0 <= i < 16 => to_uint (mask \bits8 i) = h_power r i.

lemma byte_lookup r low high key i :
  0 <= r => 0 <= i < 16 => is_l_table r 1 low => is_l_table r 16 high =>
  (VPSHUFB_128 low (low_nibbles key) \bits8 i) `^` (VPSHUFB_128 high (high_nibbles key) \bits8 i) =
  iter r lfsr (key \bits8 i).
proof.
move=> hr hi hlow hhigh; pose b := key \bits8 i.
have el : low_nibbles key \bits8 i = b `&` W8.of_int 15 by rewrite /low_nibbles byte_word_mkseq.
have eh : high_nibbles key \bits8 i = b `>>>` 4 by rewrite /high_nibbles byte_word_mkseq.
have rl : 0 <= to_uint (b `&` W8.of_int 15) < 16 by have /= -> := W8.to_uint_and_mod 4 b => /#.
have rh : 0 <= to_uint (b `>>>` 4) < 16.
+ by rewrite W8.to_uint_shr //; have /= := W8.to_uint_cmp b => /#.
rewrite !byte_shuffle ?el ?eh // 1,2:/# hlow // hhigh // -iter_lfsr_xor //.
by rewrite mul1z -nibbles_xor.
qed.

lemma round_key_by_shuffles key tweak r low high mask :
  0 <= r => is_l_table r 1 low => is_l_table r 16 high => is_h_mask r mask =>
  round_key key tweak r =
  VPSHUFB_128 (VPSHUFB_128 low (low_nibbles key) `^` tweak `^` VPSHUFB_128 high (high_nibbles key)) mask
  `^` word (rc r W8.zero).
proof.
move=> hr hlow hhigh hmask; apply W16u8.wordP => i hi; have hp := h_power_range r i hr hi.
rewrite byte_round_key 1,2:// W16u8.xorb8E byte_word 1:// byte_shuffle 1:// hmask 1,3:// 1:/#.
by rewrite -(byte_lookup r low high) 1..4:// /= W8.xorwA (W8.xorwC (tweak \bits8 _)).
qed.

lemma shuffle_identity w mask : is_h_mask 0 mask => VPSHUFB_128 w mask = w.
proof.
move=> hmask; apply W16u8.wordP => i hi.
by rewrite byte_shuffle ?hmask // /h_power iter0 // /#.
qed.
