(* The keys that DExt makes of three and of four samples are within 6 eps^2 and 12 eps^2 of uniform.

   Each instance is the generic extractor with c = 2 on bits 8, ..., w + 7 of the samples, followed by a
   bijection from 128 bits to 16 bytes. *)

require import AllCore Bool List IntDiv Distr DList SDist Binomial StdOrder.
from Jasmin require import JUtils JWord.
require import SpecPrelude SpecBlock SpecDExt Games Samples DExtBound.

(* ---- From bits to a key ---- *)

op key_of_bits (bits : bool list) : Block = u128_to_be_bytes (W128.bits2w bits).

op bits_of_key (key : Block) : bool list = W128.w2bits (W16u8.pack16 (rev key)).

lemma be_bytesE x : u128_to_be_bytes x = rev (W16u8.to_list x).
proof. by rewrite /u128_to_be_bytes /mkseq -iotaredE /rev. qed.

lemma bits_of_keyK key : size key = 16 => key_of_bits (bits_of_key key) = key.
proof.
move=> sized; rewrite /key_of_bits /bits_of_key W128.w2bitsK.
apply (eq_from_nth W8.zero); rewrite size_mkseq ?sized // => i hi; rewrite nth_mkseq 1:/# /=.
by rewrite W16u8.pack16bE 1:/# W16u8.Pack.get_of_list 1:/# nth_rev /#.
qed.

lemma key_of_bitsK bits : size bits = 128 => bits_of_key (key_of_bits bits) = bits.
proof.
move=> sized; rewrite /key_of_bits /bits_of_key be_bytesE revK.
have -> : forall x, W16u8.pack16 (W16u8.to_list x) = x by move=> x; apply W16u8.allP.
exact W128.bits2wK.
qed.

lemma uniform_key : dmap (dbits 128) key_of_bits = dbytes 16.
proof.
apply same_uniform.
+ exact/dmap_ll/dbits_ll.
+ exact/dlist_ll/W8.dword_ll.
+ apply dmap_uni_in_inj; 2: exact dbits_uni.
  by move=> x y; rewrite !supp_dbits // => hx hy same; rewrite -(key_of_bitsK x) // same key_of_bitsK.
+ exact/dlist_uni/W8.dword_uni.
move=> key; rewrite supp_dmap supp_dlist //; split => [[bits [_ ->]]|[sized _]].
+ by rewrite size_mkseq; split => //; apply/List.allP => x _; exact W8.dword_fu.
by exists (bits_of_key key); rewrite bits_of_keyK // supp_dbits // W128.size_w2bits.
qed.

(* ---- The instances as the generic extractor ---- *)

lemma lsbE d w t : 0 <= w <= 64 => (lsb d w).[t] = (0 <= t < w /\ (nth W8.zero d (1 + t %/ 8)).[t %% 8]).
proof.
move=> hw; rewrite /lsb.
have -> : (W128.one `<<<` w) - W128.one = W128.masklsb w by rewrite W128.shlMP 1:/# lez_maxr 1:/#.
rewrite W128.andwE W128.masklsbE; case (0 <= t < w) => ht; 2: smt().
rewrite /u128_from_le_bytes W16u8.pack16wE 1:/# W16u8.Pack.get_of_list 1:/# nth_mkseq /#.
qed.

lemma xor_of_pair samples j t :
  xor_of_group samples j 2 t = nth false (nth [] samples j) t ^^ nth false (nth [] samples (j + 1)) t.
proof. by rewrite /xor_of_group 2?range_ltn // range_geq //= /#. qed.

(* Bit t of the key's number is bit `position t` of the blocks. *)
op position3 (t : int) : int = if t < 64 then 64 + t else t - 64.
op position4 (t : int) : int = if t < 42 then 86 + t else if t < 85 then 43 + (t - 42) else t - 85.

lemma key_bit w position samples t : 0 <= t < 128 =>
  (W128.bits2w (kept_bits w 2 (mkseq position 128) samples)).[t]
  = nth false (nth [] samples (position t %/ w)) (position t %% w)
    ^^ nth false (nth [] samples (position t %/ w + 1)) (position t %% w).
proof. by move=> ht; rewrite W128.get_bits2w // /kept_bits map_mkseq nth_mkseq // /(\o) /= xor_of_pair. qed.

lemma in_block (w j t p : int) : 0 <= t < w => p = j * w + t => p %/ w = j /\ p %% w = t.
proof. by move=> ht ->; rewrite modzMDl divzMDl 1:/# pmod_small // pdiv_small. qed.

lemma dext3E a b c :
  dext3 a b c = key_of_bits (kept_bits 64 2 (mkseq position3 128) (map (sample_bits 64) [a; b; c])).
proof.
rewrite /dext3 /key_of_bits /=; congr; apply W128.wordP => t ht; rewrite key_bit //= !lsbE // ht.
case (t < 64) => low.
+ have [-> ->] /= := in_block 64 1 t (position3 t) _ _; 1,2: smt().
  by rewrite !nth_mkseq /#.
have [-> ->] /= := in_block 64 0 (t - 64) (position3 t) _ _; 1,2: smt().
by rewrite !nth_mkseq /#.
qed.

lemma dext4E a b c d :
  dext4 a b c d = key_of_bits (kept_bits 43 2 (mkseq position4 128) (map (sample_bits 43) [a; b; c; d])).
proof.
rewrite /dext4 /key_of_bits /=; congr; apply W128.wordP => t ht; rewrite key_bit //= !lsbE // ht.
case (t < 42) => low; 2: case (t < 85) => middle.
+ have [-> ->] /= := in_block 43 2 t (position4 t) _ _; 1,2: smt().
  by rewrite !nth_mkseq /#.
+ have [-> ->] /= := in_block 43 1 (t - 42) (position4 t) _ _; 1,2: smt().
  by rewrite !nth_mkseq /#.
have [-> ->] /= := in_block 43 0 (t - 85) (position4 t) _ _; 1,2: smt().
by rewrite !nth_mkseq /#.
qed.

(* ---- Their bounds ---- *)

lemma key_bound (ds : Sample distr list) w position eps :
  0 <= w => all (good_sample w eps) ds =>
  (forall t, 0 <= t < 128 => 0 <= position t < (size ds - 1) * w) =>
  (forall s t, 0 <= s < 128 => 0 <= t < 128 => position s = position t => s = t) =>
  sdist (dmap (djoin ds) (fun s => key_of_bits (kept_bits w 2 (mkseq position 128) (map (sample_bits w) s))))
        (dbytes 16)
    <= (2 * bin (size ds) 2)%r * eps ^ 2.
proof.
move=> hw /List.allP good exist distinct.
have := kept_bits_bound (map (fun d => dmap d (sample_bits w)) ds) w 2 (mkseq position 128) eps _ hw _ _ _ => //.
+ by apply map_inj_in_uniq; [smt(mem_iota) | exact iota_uniq].
+ by move=> p /mkseqP [t [ht ->]]; rewrite size_map /dext_blocks /div_ceil /=; have := exist t ht; smt().
+ by move=> d /mapP [e [/good [e_ll close] ->]]; rewrite /= dmap_ll.
rewrite -(djoin_dmap idfun) map_id size_mkseq size_map lez_maxr // !RField.expr2 -uniform_key => bound.
rewrite -(dmap_comp (kept_bits w 2 (mkseq position 128) \o map (sample_bits w)) key_of_bits) -(dmap_comp (List.map _)).
by apply (RealOrder.ler_trans _ _ _ (sdist_dmap _ _ _)); apply (RealOrder.ler_trans _ _ _ bound) => /#.
qed.

lemma pairs : bin 3 2 = 3 /\ bin 4 2 = 6.
proof.
have := binSn 3 1; have := binSn 2 1; have := binSn 2 0; have := binSn 1 0.
by rewrite /= !binn // !bin0 /#.
qed.

lemma three_bound ds eps : size ds = 3 => all (good_sample 64 eps) ds =>
  sdist (dmap (djoin ds) (fun d => dext3 (nth [] d 0) (nth [] d 1) (nth [] d 2))) (dbytes 16) <= 6%r * eps ^ 2.
proof.
move=> three good; have := key_bound ds 64 position3 eps _ good _ _; 1..3: smt().
rewrite three; have [-> _] /= := pairs; apply/RealOrder.ler_trans/RealOrder.lerr_eq; congr.
apply eq_dmap_in => d /supp_djoin_size sized /=; rewrite dext3E; do 3!congr.
by rewrite -{4}(mkseq_nth [] d) sized three /mkseq -iotaredE.
qed.

lemma four_bound ds eps : size ds = 4 => all (good_sample 43 eps) ds =>
  sdist (dmap (djoin ds) (fun d => dext4 (nth [] d 0) (nth [] d 1) (nth [] d 2) (nth [] d 3))) (dbytes 16)
    <= 12%r * eps ^ 2.
proof.
move=> four good; have := key_bound ds 43 position4 eps _ good _ _; 1..3: smt().
rewrite four; have [_ ->] /= := pairs; apply/RealOrder.ler_trans/RealOrder.lerr_eq; congr.
apply eq_dmap_in => d /supp_djoin_size sized /=; rewrite dext4E; do 3!congr.
by rewrite -{5}(mkseq_nth [] d) sized four /mkseq -iotaredE.
qed.
