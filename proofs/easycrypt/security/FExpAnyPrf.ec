(* FExp's bound over any keyed function from 32 bytes to 128. The key, its distribution and the function
   are left open, and nothing is assumed of them.

   With the real function, B computes exactly FExp: its cache holds a prefix of the output.
   With a random function, FExpHybrids.eca applies. *)

require import AllCore List Distr StdOrder.
from Jasmin require import JWord.
require import SpecFExp Games RandomBytes CounterInputs FExpReduction.
require FExpHybrids.
import RealOrder.

type key.
op dkey : key distr.
op prf : key -> W8.t list -> W8.t list.

(* Y[32..128] ‖ B_0 ‖ … ‖ B_(m - 1). *)
op expansion (f : W8.t list -> W8.t list) (gamma : Gamma) (m : int) : W8.t list =
  drop 32 (f gamma) ++ flatten (map f (counter_inputs (take 32 (f gamma)) m)).

module Keyed : PrfWorld = {
  var key : key

  proc init() = { key <$ dkey; }

  proc f(x : W8.t list) = { return prf key x; }
}.

module Expanded : GexpWorld = {
  proc init = Keyed.init

  proc query(gamma : Gamma, n : int) = { return take n (expansion (prf Keyed.key) gamma (calls n)); }
}.

lemma expansion0 f gamma : expansion f gamma 0 = drop 32 (f gamma).
proof. by rewrite /expansion /counter_inputs mkseq0 /= flatten_nil cats0. qed.

lemma expansionS f gamma m : 0 <= m =>
  expansion f gamma (m + 1) = expansion f gamma m ++ f (counter_input (take 32 (f gamma)) m).
proof. by move=> hm; rewrite /expansion /counter_inputs mkseqS // map_rcons flatten_rcons catA. qed.

lemma size_expansion f gamma m : (forall x, size (f x) = 128) => 0 <= m => size (expansion f gamma m) = 96 + 128 * m.
proof.
move=> wide; elim: m => [|m hm ih]; first by rewrite expansion0 size_drop // wide.
by rewrite expansionS // size_cat ih wide /#.
qed.

lemma expansion_prefix f gamma n m : (forall x, size (f x) = 128) => calls n <= m =>
  take n (expansion f gamma m) = take n (expansion f gamma (calls n)).
proof.
move=> wide enough; have [k [hk ->]] : exists k, 0 <= k /\ m = calls n + k by exists (m - calls n) => /#.
have ge0 := calls_ge0 n; elim: k hk => [// | k hk <-]; rewrite addzA expansionS 1:/# take_catl //.
by rewrite size_expansion 1:// 1:/#; smt(calls_cover).
qed.

section.

declare module A <: GexpAdversary {-Count, -Keyed, -PrfIdeal, -Log, -GexpIdeal, -Cache}.

local clone FExpHybrids as Hybrids.

local op cached f known (seed output : Gamma -> W8.t list) made = tidy known made /\
  forall g, g \in known => seed g = take 32 (f g) /\ output g = expansion f g (made g).

local lemma simulated &m : (forall k x, size (prf k x) = 128) =>
  Pr[Prf(Keyed, B(A)).main() @ &m : res] = Pr[Gexp(Expanded, A).main() @ &m : res].
proof.
move=> wide; byequiv => //; proc; inline *; wp.
call (: ={Keyed.key} /\ (cached (prf Keyed.key) Cache.known Cache.seed Cache.output Cache.made){1}); last by auto.
proc; inline *; wp.
seq 4 0 : (={Keyed.key} /\ gamma0{1} = fit32 gamma{2} /\ n0{1} = n{2} /\
           (gamma0 \in Cache.known /\ cached (prf Keyed.key) Cache.known Cache.seed Cache.output Cache.made){1}).
+ auto => &1 &2 /= [#] <- <- <- [neat each] /=; rewrite (fit32_id (fit32 _)) 1:size_fit32 1://.
  move: (fit32 _) => c; case (c \in Cache.known{1}) => //= new.
  rewrite mem_rcons /cached tidy_context //= => g; rewrite mem_rcons /= !fupdateE (eq_sym g).
  case (c = g) => [<- /= | _ /= /each //].
  by case: neat => _ /(_ c) [_ /(_ new) ->]; rewrite expansion0.
wp; while{1} (gamma0 \in Cache.known /\ cached (prf Keyed.key) Cache.known Cache.seed Cache.output Cache.made){1}
             (calls n0 - Cache.made gamma0){1}.
+ move=> &2 z; auto => &1 [#] seen [neat each] _ <- /=; rewrite fit32_id 1:size_counter_input 1://.
  rewrite seen fupdate_eq /cached tidy_call //=; split => [g /each | /#]; rewrite !fupdateE.
  by case (gamma0{1} = g) => // <- [-> ->]; rewrite expansionS //; case: neat => _ /(_ gamma0{1}).
auto => &1 &2 [#] <- <- <- seen -> /=; rewrite seen /= => made output; split => [/# | enough ok].
by rewrite ok /=; case: ok => _ /(_ _ seen) [_ ->]; rewrite expansion_prefix 1:&(wide) 1:/#.
qed.

lemma bound q tau &m : (forall k x, size (prf k x) = 128) => 1 <= q => 0 <= tau =>
  (forall (O <: GexpOracle {-A}), islossless O.query => islossless A(O).distinguish) =>
  hoare [Gexp(GexpIdeal, A).main : true ==> within q tau Log.queries] =>
     `|Pr[Gexp(Expanded, A).main() @ &m : res] - Pr[Gexp(GexpIdeal, A).main() @ &m : res]|
  <= `|Pr[Prf(Keyed, B(A)).main() @ &m : res] - Pr[Prf(PrfIdeal, B(A)).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256.
proof.
move=> wide hq htau stops budget; rewrite (simulated &m wide).
apply (ler_trans _ _ _ (ler_dist_add Pr[Prf(PrfIdeal, B(A)).main() @ &m : res] _ _)).
by rewrite ler_add2l; apply (Hybrids.over_random_function A q tau &m).
qed.

end section.
