(* Two adversaries, which also show that the premises of FExp's bound can be met.

   Replay wins against an FExp that outputs its seed K1 ‖ K2: it asks for the seed as a context, and gets B_0 again.

   Probe makes one query with one counter call, and hopes that the seed equals the context. Over a random function
   its advantage is almost 2^-256, which is the bound at q = tau = 1. It also has "at most q = 2 contexts and at
   most sigma = 2 calls in all", where 2q(sigma - q) / 2^256 is zero. *)

require import AllCore List FMap Distr DList StdOrder.
from Jasmin require import JWord.
require import SpecPrelude SpecBlock SpecFExp Games RandomBytes CounterInputs FExpReduction FExpBound.
require FExpAnyPrf.
import RealOrder.

op [smt_opaque] zero_context : Gamma = nseq 32 W8.zero.

(* The first n bytes of Y ‖ B_0 ‖ B_1 ‖ …, with all of Y. *)
module GexpExposed : GexpWorld = {
  proc init = GexpReal.init

  proc query(gamma : Gamma, n : int) = {
    return take n (fexp_seed GexpReal.key gamma ++ fexp GexpReal.key gamma (n - 32));
  }
}.

module Replay (O : GexpOracle) = {
  proc distinguish() = {
    var y, z;
    y <@ O.query(zero_context, 256);
    z <@ O.query(take 32 y, 128);
    return z = drop 128 y;
  }
}.

module Probe (O : GexpOracle) = {
  proc distinguish() = {
    var y;
    y <@ O.query(zero_context, 224);
    return drop 96 y = zero_context ++ take 96 y;
  }
}.

lemma size_zero_context : size zero_context = 32.
proof. by rewrite size_nseq. qed.

lemma fit_zero_context : fit32 zero_context = zero_context.
proof. exact/fit32_id/size_zero_context. qed.

(* ---- Replay ---- *)

lemma replay_stops (O <: GexpOracle) : islossless O.query => islossless Replay(O).distinguish.
proof. by move=> answers; islossless. qed.

lemma replay_within (O <: GexpWorld {-Log}) : hoare [Gexp(O, Replay).main : true ==> within 2 3 Log.queries].
proof.
proc; inline *; do 3!(wp; call (: true)); auto => &m _ y /=.
rewrite /within /total_calls /contexts /sumz /= /calls /div_ceil /saturating_sub /max /=.
by move: (fit32 (take 32 y)) (fit32 zero_context) => a b; case (a = b) => /= /#.
qed.

lemma exposedE key gamma n : 32 <= n => take n (fexp_seed key gamma ++ fexp key gamma (n - 32)) =
  take n (first_call key gamma ++
          flatten (map (first_call key) (counter_inputs (take 32 (first_call key gamma)) (calls (n - 32))))).
proof.
move=> hn; rewrite fexp_expansion /fexp_seed /FExpAnyPrf.expansion /=.
move: (first_call key gamma) (size_first_call key gamma) => y wide; move: (flatten _) => rest.
have -> : mkseq (fun i => nth W8.zero y i) 32 = take 32 y by rewrite -{2}(mkseq_nth W8.zero y) take_mkseq 1:/#.
rewrite -{3}(cat_take_drop 32 y) -catA !(take_cat n (take 32 y)) size_take // wide /= take_take.
by rewrite take_take.
qed.

lemma replay_exposed &m : Pr[Gexp(GexpExposed, Replay).main() @ &m : res] = 1%r.
proof.
byphoare => //; proc; inline *; wp; rnd predT; auto => &hr _; rewrite dbytes_ll /= => key _.
rewrite !exposedE // /calls /div_ceil /saturating_sub /max /=.
rewrite /counter_inputs mkseq0 mkseq1 /= flatten_nil flatten_seq1 cats0.
rewrite (take_oversize 256) 1:size_cat 1:!size_first_call 1:// drop_size_cat 1:size_first_call 1://.
by rewrite take_catl 1:size_first_call 1:// take_oversize 1:size_first_call 1:// counter_input0.
qed.

lemma replay_ideal &m : Pr[Gexp(GexpIdeal, Replay).main() @ &m : res] <= 1%r / 2%r ^ 256 + 1%r / 2%r ^ 1024.
proof.
byphoare => //; proc; inline *; sp.
seq 1 : (take 32 more = zero_context) (1%r / 2%r ^ 256) 1%r 1%r (1%r / 2%r ^ 1024)
  (size more = 256 /\ gamma1 = zero_context /\ n1 = 256 /\ GexpIdeal.drawn = fun _ => []) => //.
+ by auto => /> y /size_dbytes; rewrite fit_zero_context.
+ by rnd; auto => />; rewrite (mu_prefix 32 224) 1:size_zero_context.
wp; rnd (pred1 (drop 128 more)); auto => /> &hr sized other.
rewrite fupdate_eq (take_oversize 256) 1:/# fit32_id 1:size_take 1:// 1:/# !fupdate_neq 1:/# /=.
split => [| _ z /size_dbytes long]; first exact (mu1_dbytes_le 128).
by rewrite fupdate_eq take_oversize 1:/#.
qed.

(* ---- Probe ---- *)

lemma probe_stops (O <: GexpOracle) : islossless O.query => islossless Probe(O).distinguish.
proof. by move=> answers; islossless. qed.

lemma probe_spends (O <: GexpWorld {-Log}) :
  hoare [Gexp(O, Probe).main : true ==> size (contexts Log.queries) = 1 /\ total_calls Log.queries = 1].
proof.
by proc; inline *; do 2!(wp; call (: true)); auto.
qed.

lemma probe_ideal &m : Pr[Gexp(GexpIdeal, Probe).main() @ &m : res] <= 1%r / 2%r ^ 1024.
proof.
byphoare => //; proc; inline *; wp; rnd (fun y => drop 96 y = zero_context ++ take 96 y); auto => &hr _ /=.
split => [| _ y /size_dbytes sized]; last by rewrite fupdate_eq (take_oversize 224) 1:/#.
rewrite (dbytes_cat 96 128) //; apply mu_dlet_bound => [| x /size_dbytes sized /=]; first by rewrite invr_ge0 expr_ge0.
rewrite dmapE; apply (ler_trans _ _ _ _ (mu1_dbytes_le 128 (zero_context ++ x) _)) => //.
by apply mu_sub => y; rewrite /(\o) /= drop_size_cat 1:/# take_size_cat 1:/#.
qed.

lemma probe_random_function &m : 1%r / 2%r ^ 256 <= Pr[Prf(PrfIdeal, B(Probe)).main() @ &m : res].
proof.
byphoare => //; proc; inline *; sp; rcondt 1; first by auto.
sp; seq 1 : (take 32 y4 = zero_context) (1%r / 2%r ^ 256) 1%r 0%r 0%r
  (size y4 = 128 /\ x1 = zero_context /\ gamma0 = zero_context /\ n0 = 224 /\ PrfIdeal.table = empty /\
   Cache.made = fun _ => 0) => //.
+ by auto => /> y /size_dbytes; rewrite !fit_zero_context.
+ by rnd; auto => />; rewrite (mu_prefix 32 96) 1:size_zero_context.
rcondt ^while; first by auto.
rcondf ^while; first by auto => /> *; rewrite fupdate_eq.
wp; rnd predT; auto => /> &hr sized hit; rewrite mem_empty dbytes_ll /= => y _ _.
rewrite get_set_sameE /= !fupdate_eq hit counter_input0 !fit_zero_context mem_set /= get_set_sameE /=.
have front : size (drop 32 y4{hr}) = 96 by rewrite size_drop // sized.
by rewrite (take_oversize 224) 1:size_cat 1:/# drop_size_cat // take_size_cat // -hit cat_take_drop.
qed.

lemma probe_advantage &m : 0%r < 1%r / 2%r ^ 256 - 1%r / 2%r ^ 1024
  <= Pr[Prf(PrfIdeal, B(Probe)).main() @ &m : res] - Pr[Gexp(GexpIdeal, Probe).main() @ &m : res].
proof.
split => [| _]; last exact (ler_sub _ _ _ _ (probe_random_function &m) (probe_ideal &m)).
rewrite subr_gt0 /= ltr_pinv ?RField.expf_eq0 ?expr_gt0 // (RField.exprD _ 256 768) // ltr_pmulr 1:expr_gt0 //.
by rewrite exprn_egt1.
qed.
