(* The inputs of FExp's counter calls, and the chance that two PRF inputs are equal when the seeds are
   uniform and independent of the contexts and lengths.

   A seed with m calls meets a given input for at most m of its values. It meets the m' calls of another
   seed only if the two differ by i ⊕ i' <= i + i', so for at most m + m' values. Induction over the
   seeds adds these up. *)

require import AllCore List Distr DList RealSeries StdOrder.
from Jasmin require import JWord.
require import SpecPrelude SpecBlock SpecFExp Games RandomBytes.
import RealOrder.

(* K1 ‖ K2 ⊕ ⟨i⟩. *)
op [opaque smt_opaque] counter_input (seed : Seed) (i : int) : W8.t list =
  join (block_at seed 0) (xor (block_at seed 16) (u128_to_be_bytes (W128.of_int i))).

op counter_inputs (seed : Seed) (m : int) : W8.t list list = mkseq (counter_input seed) m.

op all_counter_inputs (seeds : Seed list) (ms : int list) : W8.t list list =
  flatten (map (fun (p : Seed * int) => counter_inputs p.`1 p.`2) (zip seeds ms)).

lemma counter_inputE s i : counter_input s i =
  mkseq (fun j => nth W8.zero s j +^ if j < 16 then W8.zero else W128.of_int i \bits8 (31 - j)) 32.
proof.
rewrite /counter_input; apply eq_in_mkseq => j hj /=; case (j < 16) => half; first by rewrite nth_mkseq 1:/#.
by rewrite nth_mkseq 1:/# /= !nth_mkseq 1,2:/# /=; congr; congr => /#.
qed.

lemma size_counter_input s i : size (counter_input s i) = 32.
proof. by rewrite counter_inputE size_mkseq. qed.

lemma counter_input0 s : counter_input s 0 = fit32 s.
proof. by rewrite counter_inputE; apply eq_in_mkseq => j hj /=; rewrite W16u8.get_zero. qed.

lemma counter_input_twice s i j :
  counter_input (counter_input s i) j = counter_input s (to_uint (W128.of_int i +^ W128.of_int j)).
proof.
rewrite !counter_inputE W128.to_uintK; apply eq_in_mkseq => k hk /=; rewrite nth_mkseq //=.
by case (k < 16) => //= _; rewrite W8.xorwA.
qed.

lemma counter_inputK s i : size s = 32 => counter_input (counter_input s i) i = s.
proof. by move=> hs; rewrite counter_input_twice W128.xorwK W128.to_uint0 counter_input0 fit32_id. qed.

lemma uniq_counter_inputs s m : m <= 2 ^ 128 => uniq (counter_inputs s m).
proof.
move=> /= hm; rewrite map_inj_in_uniq 2:iota_uniq => i j /mem_iota hi /mem_iota hj same.
suff : W128.of_int i = W128.of_int j by rewrite W128.to_uint_eq !W128.of_uintK /= /#.
apply W16u8.wordP => k hk.
have : nth W8.zero (counter_input s i) (31 - k) = nth W8.zero (counter_input s j) (31 - k) by rewrite same.
rewrite !counter_inputE !nth_mkseq 1,2:/# /= !ifF 1,2:/# (: 31 - (31 - k) = k) 1:/#.
exact W8.WRing.addrI.
qed.

lemma xor_le_sum (a b : W128.t) : to_uint (a +^ b) <= to_uint a + to_uint b.
proof.
have -> : a +^ b = (a `&` invw b) `|` (b `&` invw a).
+ by apply W128.wordP => i hi; rewrite W128.xorwE W128.orwE !W128.andwE !W128.invwE hi /#.
rewrite W128.to_uint_orw_disjoint; last by apply IntOrder.ler_add; apply W128.to_uint_ule_andw.
by apply W128.wordP => i hi; rewrite !W128.andwE !W128.invwE W128.zerowE /#.
qed.

lemma mu_dlet_bound (d : 'a distr) (F : 'a -> 'b distr) E c :
  0%r <= c => (forall x, x \in d => mu (F x) E <= c) => mu (dlet d F) E <= c.
proof.
move=> hc each; rewrite dletE; apply (ler_trans (sum (fun x => mu1 d x * c))).
+ apply ler_sum => /=; [smt(ge0_mu) | by apply summable_mu1_wght; smt(mu_bounded) |].
  by apply (eq_summable (fun x => c * mu1 d x)); [smt() | exact/summableZ/summable_mu1].
by rewrite sumZr -weightE; smt(mu_bounded).
qed.

section.

local op [opaque smt_opaque] eps = 1%r / 2%r ^ 256.

local lemma eps_ge0 : 0%r <= eps.
proof. by rewrite /eps /= invr_ge0 expr_ge0. qed.

local op meets (m : int) (inputs : W8.t list list) (s : Seed) = has (mem inputs) (counter_inputs s m).

local lemma among x m (p : Seed -> bool) : 0 <= m =>
  (forall s, size s = 32 => p s => exists i, 0 <= i < m /\ s = counter_input x i) => mu (dbytes 32) p <= m%r * eps.
proof.
move=> hm few; apply (ler_trans (mu (dbytes 32) (mem (counter_inputs x m)))).
+ by apply mu_le => s /size_dbytes hs ps; apply/mkseqP/few.
have {2}-> : m = size (counter_inputs x m) by rewrite size_mkseq /#.
by apply mu_mem_le_mu1 => s; rewrite /eps; apply (mu1_dbytes_le 32).
qed.

local lemma meets_nil m : mu (dbytes 32) (meets m []) = 0%r.
proof. by apply mu0_false => s _; rewrite /meets hasP. qed.

local lemma meets_cat m xs ys :
  mu (dbytes 32) (meets m (xs ++ ys)) <= mu (dbytes 32) (meets m xs) + mu (dbytes 32) (meets m ys).
proof.
rewrite (mu_eq _ _ (predU (meets m xs) (meets m ys))); last by rewrite mu_or; smt(ge0_mu).
by move=> s; rewrite /predU /meets !hasP; smt(mem_cat).
qed.

local lemma meets_contexts m xs : 0 <= m => mu (dbytes 32) (meets m xs) <= (size xs * m)%r * eps.
proof.
move=> hm; elim: xs => [|x xs ih]; first by rewrite meets_nil.
suff : mu (dbytes 32) (meets m [x]) <= m%r * eps by have /= := meets_cat m [x] xs; smt().
by apply (among x) => // s hs /hasP [y] [/mkseqP [i] [hi ->]] /= <-; exists i; rewrite counter_inputK.
qed.

local lemma meets_counters m seeds ms : 0 <= m => size seeds = size ms => all ((<=) 0) ms =>
  mu (dbytes 32) (meets m (all_counter_inputs seeds ms)) <= (size ms * m + sumz ms)%r * eps.
proof.
move=> hm; elim: ms seeds => [|m' ms ih] [|s' seeds]; 2,3: smt(size_ge0).
+ by rewrite /all_counter_inputs /= flatten_nil meets_nil /sumz.
move=> sizes [hm' rest]; rewrite /all_counter_inputs /= flatten_cons -/(all_counter_inputs _ _).
apply (ler_trans _ _ _ (meets_cat _ _ _)); have := ih seeds _ rest; first smt().
suff : mu (dbytes 32) (meets m (counter_inputs s' m')) <= (m + m')%r * eps.
+ have -> : (1 + size ms) * m + sumz (m' :: ms) = (m + m') + (size ms * m + sumz ms) by rewrite /sumz /=; ring.
  by rewrite (fromintD (m + m')) RField.mulrDl; apply ler_add.
apply (among s') => [/# | s hs /hasP [y] [/mkseqP [i] [hi ->]] /mkseqP [j] [hj same]].
exists (to_uint (W128.of_int j +^ W128.of_int i)); rewrite -counter_input_twice -same counter_inputK //=.
have := xor_le_sum (W128.of_int j) (W128.of_int i).
have [-> _] := W128.to_uint_cmp (W128.of_int j +^ W128.of_int i).
by rewrite !W128.of_uintK /=; move: (W128.to_uint _) hi hj => k; clear => /#.
qed.

lemma inputs_collide gammas ms : uniq gammas => all (fun m => 0 <= m <= 2 ^ 128) ms =>
  mu (dlist (dbytes 32) (size ms)) (fun seeds => !uniq (gammas ++ all_counter_inputs seeds ms))
  <= ((size gammas + size ms - 1) * sumz ms)%r / 2%r ^ 256.
proof.
move=> distinct; have -> : inv (2%r ^ 256) = eps by rewrite /eps.
elim: ms => [_ | m ms ih [hm rest]].
+ by rewrite dlist0E //= /all_counter_inputs /= flatten_nil cats0 distinct /sumz.
have ge0 : all ((<=) 0) ms by apply/List.allP => k; move/List.allP: rest => rest /rest [].
pose old seeds := gammas ++ all_counter_inputs seeds ms.
rewrite (: size (m :: ms) = size ms + 1) 1:/# dlistS 1:size_ge0 dapply_dmap dmapE.
pose d := _ `*` _.
pose before (p : Seed * Seed list) := !uniq (old p.`2).
pose now (p : Seed * Seed list) := meets m (old p.`2) p.`1.
apply (ler_trans (mu d (predU before now))).
+ apply mu_sub => -[s seeds]; rewrite /(\o) /predU /before /now /= {1}/all_counter_inputs /= flatten_cons catA.
  rewrite -/(all_counter_inputs _ _) (perm_eq_uniq _ (old seeds ++ counter_inputs s m)) 1:perm_catAC 1:perm_eq_refl.
  by rewrite (cat_uniq (old seeds)) uniq_counter_inputs; [case: hm | rewrite /meets /= negb_and].
have : mu d before <= ((size gammas + size ms - 1) * sumz ms)%r * eps.
+ by rewrite (dprodEr _ _ (fun seeds => !uniq (old seeds))) dbytes_ll /= ih.
have : mu d now <= (size gammas * m + size ms * m + sumz ms)%r * eps.
+ rewrite /d dprod_dlet dlet_swap; apply mu_dlet_bound => [|seeds /(supp_dlist_size _ _ _ (size_ge0 ms)) sizes /=].
  + have [m0 _] := hm; rewrite mulr_ge0 2:eps_ge0 le_fromint !addz_ge0 ?IntOrder.mulr_ge0 ?size_ge0 //.
    exact sumz_ge0.
  rewrite (dmapE _ (fun s => (s, seeds))) (mu_eq _ _ (meets m (old seeds))); first by move=> s.
  apply (ler_trans _ _ _ (meets_cat _ _ _)).
  have [m0 _] := hm; rewrite -addzA fromintD RField.mulrDl.
  by apply ler_add; [apply meets_contexts | apply meets_counters].
have -> : (size gammas + (size ms + 1) - 1) * sumz (m :: ms) =
          (size gammas + size ms - 1) * sumz ms + (size gammas * m + size ms * m + sumz ms) by rewrite /sumz /=; ring.
by rewrite mu_or (fromintD (_ * _)%Int (_ + _)%Int) RField.mulrDl; have := ge0_mu d (predI before now); smt().
qed.

end section.
