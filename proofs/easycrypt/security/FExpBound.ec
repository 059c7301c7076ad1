(* FExp's bound for the extracted specification: FExpAnyPrf.ec with ButterKnife as the function. *)

require import AllCore List Distr StdOrder.
from Jasmin require import JWord.
require import SpecPrelude SpecBlock SpecButterKnife SpecFExp Games RandomBytes CounterInputs FExpReduction.
require FExpAnyPrf.
import RealOrder.

lemma size_first_call key x : size (first_call key x) = 128.
proof. by rewrite /first_call /butterknife /= size_mkseq. qed.

lemma counter_callE key seed i : counter_call key seed (W128.of_int i) = first_call key (counter_input seed i).
proof.
rewrite /counter_call /first_call /counter_input /=; congr; apply eq_in_mkseq => j hj /=.
+ by rewrite nth_mkseq 1:/# /= ifT 1:/# nth_mkseq.
by move: (block_at seed 16) (u128_to_be_bytes _) => a b; rewrite nth_mkseq 1:/# /= ifF 1:/# nth_mkseq.
qed.

lemma fexp_expansion key gamma n : fexp key gamma n = take n (FExpAnyPrf.expansion (first_call key) gamma (calls n)).
proof.
have wide := size_first_call key gamma.
rewrite /fexp /fexp_seed /fexp_step /fexp_stream /FExpAnyPrf.expansion /= -/(calls n).
move: (first_call key gamma) wide => y wide.
have -> : mkseq (fun i => nth W8.zero y i) 32 = take 32 y by rewrite -{2}(mkseq_nth W8.zero y) take_mkseq 1:/#.
have -> : mkseq (fun i => nth W8.zero y (32 + i)) 96 = drop 32 y.
+ by rewrite -{2}(mkseq_nth W8.zero y) drop_mkseq 1:/# wide.
have -> : forall m, 0 <= m =>
    foldl (fun out i => out ++ counter_call key (take 32 y) (W128.of_int i)) [] (range 0 m) =
    flatten (map (first_call key) (counter_inputs (take 32 y) m)); 2: exact calls_ge0.
+ rewrite /counter_inputs; elim => [|m hm ih]; first by rewrite range_geq // mkseq0.
  by rewrite rangeSr // foldl_rcons ih mkseqS // map_rcons flatten_rcons /= counter_callE.
by rewrite !take_cat size_drop // wide take_take /saturating_sub /#.
qed.

section.

declare module A <: GexpAdversary {-Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache}.

local clone FExpAnyPrf as BK with type key <- Block, op dkey <- dbytes 16, op prf <- first_call proof *.

lemma bound q tau &m : 1 <= q => 0 <= tau =>
  (forall (O <: GexpOracle {-A}), islossless O.query => islossless A(O).distinguish) =>
  hoare [Gexp(GexpIdeal, A).main : true ==> within q tau Log.queries] =>
     `|Pr[Gexp(GexpReal, A).main() @ &m : res] - Pr[Gexp(GexpIdeal, A).main() @ &m : res]|
  <= `|Pr[Prf(PrfReal, B(A)).main() @ &m : res] - Pr[Prf(PrfIdeal, B(A)).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256.
proof.
have -> : Pr[Gexp(GexpReal, A).main() @ &m : res] = Pr[Gexp(BK.Expanded, A).main() @ &m : res].
+ byequiv => //; proc; inline *; call (: GexpReal.key{1} = BK.Keyed.key{2}); last by auto.
  by proc; inline *; auto => &1 &2 [#] -> -> ->; rewrite fexp_expansion.
have -> : Pr[Prf(PrfReal, B(A)).main() @ &m : res] = Pr[Prf(BK.Keyed, B(A)).main() @ &m : res].
+ byequiv => //; proc; inline *; wp; call (: ={glob Cache} /\ PrfReal.key{1} = BK.Keyed.key{2}); last by auto.
  by sim (PrfReal.f ~ BK.Keyed.f : (PrfReal.key{1} = BK.Keyed.key{2})); proc; auto.
exact (BK.bound A q tau &m size_first_call).
qed.

lemma paper_bound q sigma &m : 1 <= q <= sigma =>
  (forall (O <: GexpOracle {-A}), islossless O.query => islossless A(O).distinguish) =>
  hoare [Gexp(GexpIdeal, A).main : true ==> within q (sigma - q) Log.queries] =>
     `|Pr[Gexp(GexpReal, A).main() @ &m : res] - Pr[Gexp(GexpIdeal, A).main() @ &m : res]|
  <= `|Pr[Prf(PrfReal, B(A)).main() @ &m : res] - Pr[Prf(PrfIdeal, B(A)).main() @ &m : res]|
     + (2 * q * (sigma - q))%r / 2%r ^ 256.
proof.
move=> hq stops budget; apply (ler_trans _ _ _ (bound q (sigma - q) &m _ _ stops budget)); 1,2: smt().
by rewrite ler_add2l ler_wpmul2r 1:invr_ge0 1:expr_ge0 // le_fromint /#.
qed.

end section.
