(* The chain's advantage is chain_length times that of ChainReduction.

   Hybrid j draws j message keys and a chain key, and computes the later steps. The reduction at step j
   plays hybrid j against ButterKnife, and hybrid j + 1 against a random function. *)

require import AllCore List FMap Distr DList StdBigop.
from Jasmin require import JWord.
require import SpecBlock SpecButterKnife SpecFExp SpecChain SpecMessaging Games RandomBytes Hybrids ChainGames.

lemma uniform_kept : dmap (dbytes 128) kept = dbytes 16 `*` dbytes 80.
proof.
rewrite -uniform_split // (uniform_bytes_cat 32 96) // dmap_comp /=.
have := dprod_marginalR (dbytes 32) (dbytes 96) (fun y => split_state y 80).
rewrite dbytes_ll dscalar1 => <-.
apply eq_dmap_in => -[s r] h; have [size_s size_r] := uniform_pair_sizes 32 96 s r _ _ h => //.
rewrite /(\o) /kept /=; congr; rewrite -{2}(mkseq_nth W8.zero r) size_r.
by apply eq_in_mkseq => i hi /=; rewrite nth_cat /#.
qed.

lemma uniform_step j : 0 <= j =>
  dmap (dlist (dbytes 80) j `*` dbytes 128) (fun (p : _ * _) => (rcons p.`1 (kept p.`2).`2, (kept p.`2).`1))
  = dlist (dbytes 80) (j + 1) `*` dbytes 16.
proof.
move=> ge0_j; rewrite dlistSr //= dmap_dprodL !dmap_dprodE dprod_dlet dlet_dlet /=.
apply eq_dlet => // keys /=.
rewrite -(dmap_comp kept (fun (p : _ * _) => (rcons keys p.`2, p.`1))) uniform_kept dmap_dprodE_swap dlet_dlet /=.
by apply eq_dlet => // k /=; rewrite dlet_unit.
qed.

section.

declare module A <: ChainAdversary {-Count, -PrfReal, -PrfIdeal}.

local module Hybrid = {
  proc main(j : int) = {
    var id, keys, key, b;
    id <@ A.name();
    keys <$ dlist (dbytes 80) j;
    key <$ dbytes 16;
    (keys, key) <- foldl (advance id) (keys, key) (range j chain_length);
    b <@ A.distinguish(keys, key);
    return b;
  }
}.

local module At (F : PrfWorld) = {
  proc main(none : unit, j : int) = {
    var b;
    Count.queries <- 0;
    F.init();
    b <@ ChainReduction(A, Counted(F)).at(j);
    return b;
  }
}.

local lemma mean (F <: PrfWorld {-A, -Count}) &m :
  Pr[Prf(F, ChainReduction(A)).main() @ &m : res] = Pr[Step.Rand(At(F)).f(drange 0 chain_length, ()) @ &m : res].
proof.
byequiv (: ={glob A, glob F} /\ dt{2} = drange 0 chain_length ==> _) => //; proc.
inline {1} 3; inline {2} 2; swap {1} 3 -2; wp.
by sim; auto.
qed.

local lemma at_real i &m : i < chain_length =>
  Pr[At(PrfReal).main((), i) @ &m : res] = Pr[Hybrid.main(i) @ &m : res].
proof.
move=> lt_j; byequiv (: ={glob A, j} /\ j{1} < chain_length ==> _) => //; proc; inline *; swap {1} 2 3.
wp; call (: true); auto; call (: true); auto => /> &2 lt id keys _ key _.
by rewrite (range_ltn j{2}) //= !block_at_fit32.
qed.

local lemma at_ideal i &m : 0 <= i =>
  Pr[At(PrfIdeal).main((), i) @ &m : res] = Pr[Hybrid.main(i + 1) @ &m : res].
proof.
move=> ge0_j; byequiv (: ={glob A} /\ 0 <= j{1} /\ j{2} = j{1} + 1 ==> _) => //; proc; inline *.
wp; call (: true); wp -1 -1.
seq 4 1 : (={glob A, id} /\ 0 <= j0{1} /\ j{2} = j0{1} + 1 /\ PrfIdeal.table{1} = empty).
+ by wp; call (: true); auto.
conseq (: _ ==> ={keys, key}) => //.
transitivity {1} { keys <$ dlist (dbytes 80) j0; y <$ dbytes 128; (keys, key) <- (rcons keys (kept y).`2, (kept y).`1); }
  (={j0} /\ PrfIdeal.table{1} = empty ==> ={keys, key}) (0 <= j0{1} /\ j{2} = j0{1} + 1 ==> ={keys, key}) => //.
+ smt().
+ by auto => />; smt(mem_empty get_set_sameE).
rndsem* {1} 0; rndsem* {2} 0; rnd; skip => &1 &2 [ge0 ->].
by have := uniform_step _ ge0; rewrite dmap_dprodE dprod_dlet /= => ->.
qed.

lemma chain_exact &m : 0 < chain_length =>
  `|Pr[ChainGame(A).real() @ &m : res] - Pr[ChainGame(A).ideal() @ &m : res]|
  = chain_length%r * `|Pr[Prf(PrfReal, ChainReduction(A)).main() @ &m : res]
                       - Pr[Prf(PrfIdeal, ChainReduction(A)).main() @ &m : res]|.
proof.
move=> gt0_n; have -> : Pr[ChainGame(A).real() @ &m : res] = Pr[Hybrid.main(0) @ &m : res].
+ byequiv => //; proc; call (: true); wp; rnd; rnd {2}; call (: true); skip => />.
  by move=> id keys; rewrite supp_dlist0 // => ->.
have -> : Pr[ChainGame(A).ideal() @ &m : res] = Pr[Hybrid.main(chain_length) @ &m : res].
+ by byequiv => //; proc; call (: true); auto; call (: true); skip => /> *; rewrite range_geq.
rewrite (mean PrfReal) (mean PrfIdeal).
rewrite (Step.total_prob_drange (At(PrfReal))) // (Step.total_prob_drange (At(PrfIdeal))) //.
have /= -> // := mean_of_steps (fun j => Pr[Hybrid.main(j) @ &m : res])
  (fun j => Pr[At(PrfReal).main((), j) @ &m : res]) (fun j => Pr[At(PrfIdeal).main((), j) @ &m : res]) _ gt0_n.
+ by move=> j [ge0_j lt_j]; rewrite at_real // at_ideal.
by rewrite StdOrder.RealOrder.normrM; congr => /#.
qed.

end section.

lemma chain_queries (A <: ChainAdversary {-Count}) (F <: PrfWorld {-Count}) :
  hoare [Prf(F, ChainReduction(A)).main : true ==> Count.queries = 1].
proof.
proc; inline *; wp; call (: true); wp; call (: true); auto; call (: true); auto.
by call (: true); auto.
qed.
