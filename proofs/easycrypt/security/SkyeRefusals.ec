(* Skye's extraction, refusals included, is close to a uniform key.

   It differs from DExt only if a sample is zero or repeats an earlier one. If no value of a sample is likelier
   than p, that has chance at most (1 + 2 + ... + v) p. *)

require import AllCore List Distr DList SDist RealSeries StdOrder.
from Jasmin require import JWord.
require import SpecPrelude SpecBlock SpecDExt SpecSkye Games Samples Resilience DExtKeys.
import RealOrder.

lemma mean_le (d : 'a distr) (F : 'a -> 'b distr) E bad r : 0%r <= r =>
  (forall x, x \in d => !bad x => mu (F x) E <= r) => mu (dlet d F) E <= mu d bad + r.
proof.
move=> r_ge0 small; apply (ler_trans (mu d bad + r * weight d)); 2: smt(mu_bounded).
rewrite dletE muE weightE -sumZ -sumD; [exact/summable_cond/summable_mu1 | exact/summableZ/summable_mu1 |].
apply ler_sum_pos => [x /=|]; 2: by apply summableD; [exact/summable_cond/summable_mu1 | exact/summableZ/summable_mu1].
have := small x; have := mu_bounded (F x) E; have := ge0_mu1 d x; rewrite /support.
by move: (mu1 d x) (mu (F x) E) => p e; smt().
qed.

lemma clash_chance (d : 'a distr) zero v : 0 <= v =>
  mu (dlist d v) (fun xs => ! uniq (zero :: xs)) <= (v * (v + 1))%r / 2%r * p_max d.
proof.
elim: v => [|v hv ih]; 1: by rewrite dlist0 // dunitE.
rewrite dlistS //= dmap_dprodE_swap.
apply (ler_trans _ _ _ (mean_le _ _ _ (fun xs => ! uniq (zero :: xs)) ((v + 1)%r * p_max d) _ _)).
+ smt(pmax_ge0).
+ move=> xs /(supp_dlist_size _ _ _ hv) sized /= fine; rewrite dmapE.
  apply (ler_trans (mu d (mem (zero :: xs)))); 1: by apply mu_le => x _ @/(\o) /#.
  by have := mu_mem_le_mu1 d (zero :: xs) _ (pmax_upper_bound d); rewrite /= sized addzC.
by move: ih => /=; move: (mu _ _) (p_max d) => chance p /#.
qed.

lemma sdist_unless (d : 'a distr) (f g : 'a -> 'b) bad :
  (forall x, x \in d => !bad x => f x = g x) => sdist (dmap d f) (dmap d g) <= mu d bad.
proof.
move=> same; apply sdist_le_ub => E; rewrite !dmapE (mu_split d (E \o f) bad) (mu_split d (E \o g) bad).
rewrite (mu_eq_support d (predI (E \o f) (predC bad)) (predI (E \o g) (predC bad))) 1:/#.
have := mu_sub d (predI (E \o f) bad) bad _; 1: smt().
have := mu_sub d (predI (E \o g) bad) bad _; 1: smt().
smt(ge0_mu).
qed.

lemma accepted samples : uniq (nseq 32 W8.zero :: samples) => ! has_zero samples /\ ! has_repeat samples.
proof.
move=> [no_zero distinct]; rewrite !hasPn; split => i /mem_range hi /=; 1: smt(mem_nth).
apply/hasPn => j /mem_range hj /=.
by have := index_uniq [] i samples hi distinct; have := index_uniq [] j samples _ distinct; smt().
qed.

lemma extract_bound (d : Sample distr) v (key : Sample list -> Block) distance : 0 <= v =>
  (forall s, size s = v => ! has_zero s => ! has_repeat s => extract s = Ok (key s)) =>
  sdist (dmap (djoin (nseq v d)) key) (dbytes 16) <= distance =>
  sdist (dmap (dlist d v) extract) (dmap (dbytes 16) Ok) <= distance + (v * (v + 1))%r / 2%r * p_max d.
proof.
move=> hv usual close; apply (ler_trans _ _ _ (sdist_triangle (dmap (dlist d v) (Ok \o key)) _ _)).
rewrite RField.addrC; apply ler_add.
+ by rewrite -dmap_comp dlist_djoin //; apply (ler_trans _ _ _ (sdist_dmap _ _ _)).
apply: (ler_trans _ _ _ _ (clash_chance d (nseq 32 W8.zero) v hv)); apply sdist_unless.
by move=> s /(supp_dlist_size _ _ _ hv) sized /negbNE /accepted []; exact usual.
qed.

lemma extract_three d eps : good_sample 64 eps d =>
  sdist (dmap (dlist d 3) extract) (dmap (dbytes 16) Ok) <= 6%r * eps ^ 2 + 6%r * p_max d.
proof.
move=> good; have := extract_bound d 3 _ _ _ _ (three_bound (nseq 3 d) eps _ _) => //.
+ by move=> s sized @/extract -> ->; rewrite sized.
+ by rewrite size_nseq.
by rewrite all_nseq good.
qed.

lemma extract_four d eps : good_sample 43 eps d =>
  sdist (dmap (dlist d 4) extract) (dmap (dbytes 16) Ok) <= 12%r * eps ^ 2 + 10%r * p_max d.
proof.
move=> good; have := extract_bound d 4 _ _ _ _ (four_bound (nseq 4 d) eps _ _) => //.
+ by move=> s sized @/extract -> ->; rewrite sized.
+ by rewrite size_nseq.
by rewrite all_nseq good.
qed.
