(* The reduction B from gexp to prf, which queries it makes, and how many.

   B runs the gexp game and computes FExp with its own oracle. It keeps what it has computed, so it
   makes one query for each context and one for each counter call, however often they are asked for. *)

require import AllCore IntDiv List.
from Jasmin require import JWord.
require import SpecPrelude SpecFExp Games CounterInputs.

module Cache = {
  var known : Gamma list           (* the contexts so far, the oldest first *)
  var seed : Gamma -> Seed
  var made : Gamma -> int          (* how many counter calls *)
  var output : Gamma -> W8.t list
}.

module FExpFrom (F : PrfOracle) : GexpWorld = {
  proc init() = {
    Cache.known <- [];
    Cache.made <- fun _ => 0;
  }

  proc query(gamma : Gamma, n : int) = {
    var y;
    if (!(gamma \in Cache.known)) {
      y <@ F.f(gamma);
      Cache.known <- rcons Cache.known gamma;
      Cache.seed <- Cache.seed.[gamma <- take 32 y];
      Cache.output <- Cache.output.[gamma <- drop 32 y];
    }
    while (Cache.made gamma < calls n) {
      y <@ F.f(counter_input (Cache.seed gamma) (Cache.made gamma));
      Cache.made <- Cache.made.[gamma <- Cache.made gamma + 1];
      Cache.output <- Cache.output.[gamma <- Cache.output gamma ++ y];
    }
    return take n (Cache.output gamma);
  }
}.

module B (A : GexpAdversary) (F : PrfOracle) = { proc distinguish = Gexp(FExpFrom(F), A).main }.

(* ---- The cache follows the log ---- *)

op [smt_opaque] follows (known : Gamma list) (made : Gamma -> int) log =
  known = rev (contexts log) /\ made = calls_on log.

op learn (known : Gamma list) gamma = if gamma \in known then known else rcons known gamma.

(* During a query, gamma's count rises to calls n and no other changes. *)
op raising (old made : Gamma -> int) gamma n =
  old gamma <= made gamma <= max (calls n) (old gamma) /\ forall g, g <> gamma => made g = old g.

lemma calls_ge0 n : 0 <= calls n.
proof. by rewrite /calls /div_ceil /saturating_sub /#. qed.

lemma calls_cover n : n <= 96 + 128 * calls n.
proof. by rewrite /calls /div_ceil /saturating_sub /#. qed.

lemma calls_on_ge0 log gamma : 0 <= calls_on log gamma.
proof. by elim: log => //= /#. qed.

lemma follows_nil : follows [] (fun _ => 0) [].
proof. by rewrite /follows /contexts /= rev_nil /= fun_ext. qed.

lemma follows_cons known old made log gamma n : follows known old log => raising old made gamma n =>
  calls n <= made gamma => follows (learn known gamma) made ((gamma, n) :: log).
proof.
case=> -> -> raised enough; split; last by apply fun_ext => g /= /#.
by rewrite /learn /contexts /= mem_rev mem_undup; case (gamma \in unzip1 log) => // _; rewrite rev_cons.
qed.

lemma follows_totals known made log : follows known made log =>
  uniq known /\ size known = size (contexts log) /\ sumz (map made known) = total_calls log.
proof.
case=> -> ->; rewrite rev_uniq undup_uniq size_rev /total_calls /= !StdBigop.Bigint.sumzE.
by apply/StdBigop.Bigint.BIA.eq_big_perm/perm_eq_map/perm_eq_sym/perm_eq_rev.
qed.

(* ---- Sums over the known contexts ---- *)

lemma sumz_rcons (f : 'a -> int) s x : sumz (map f (rcons s x)) = sumz (map f s) + f x.
proof. by rewrite /sumz; elim: s => //= /#. qed.

lemma sumz_change (f g : 'a -> int) s x : uniq s => (forall y, y <> x => g y = f y) =>
  sumz (map g s) = sumz (map f s) + if x \in s then g x - f x else 0.
proof. by move=> + same; rewrite /sumz; elim: s => //= /#. qed.

op tidy (known : Gamma list) (made : Gamma -> int) =
  uniq known /\ forall g, 0 <= made g /\ (!(g \in known) => made g = 0).

lemma tidy_context known made g : tidy known made => !(g \in known) => tidy (rcons known g) made.
proof. smt(mem_rcons rcons_uniq). qed.

lemma tidy_call known made g : tidy known made => g \in known => tidy known made.[g <- made g + 1].
proof. by case=> distinct each seen; split => // h; rewrite fupdateE /#. qed.

(* ---- Which queries B makes ---- *)

op repeats known seeds (made : Gamma -> int) = !uniq (known ++ all_counter_inputs seeds (map made known)).

(* asked holds the known contexts and their counter inputs, in some order. *)
op [opaque smt_opaque] lists asked known (seed : Gamma -> Seed) (made : Gamma -> int) =
  forall p, count p asked = count p known + sumz (map (fun g => count p (counter_inputs (seed g) (made g))) known).

lemma lists_nil seed made : lists [] [] seed made.
proof. by rewrite /lists /sumz. qed.

lemma lists_context asked known seed made g s : tidy known made => !(g \in known) =>
  lists asked known seed made => lists (g :: asked) (rcons known g) seed.[g <- s] made.
proof.
move=> [distinct zero] new; rewrite /lists => old p; rewrite sumz_rcons /= old -cats1 count_cat.
rewrite (sumz_change (fun g => count p (counter_inputs (seed g) (made g)))
                     (fun h => count p (counter_inputs (seed.[g <- s] h) (made h))) _ g) 1:// 1:/#.
by rewrite new (: made g = 0) 1:/# /counter_inputs mkseq0 /= /#.
qed.

lemma lists_call asked known seed made g : tidy known made => g \in known =>
  lists asked known seed made => lists (counter_input (seed g) (made g) :: asked) known seed made.[g <- made g + 1].
proof.
move=> [distinct zero] seen; rewrite /lists => old p /=; rewrite old eq_sym.
rewrite (sumz_change (fun g => count p (counter_inputs (seed g) (made g))) _ _ g) 1:// 1:/# seen /= fupdate_eq.
by rewrite /counter_inputs mkseqS 1:/# -cats1 count_cat /= /#.
qed.

lemma lists_repeats asked known seed made : lists asked known seed made =>
  repeats known (map seed known) made = !uniq asked.
proof.
rewrite /lists /repeats => same; congr; apply/eq_iff/perm_eq_uniq/perm_eqP => p.
by rewrite same count_cat count_flatten /sumz; congr; elim: (known) => //= /#.
qed.

(* ---- How many ---- *)

section.

declare module A <: GexpAdversary {-Count, -Log, -Cache}.
declare module F <: PrfWorld {-A, -Count, -Log, -Cache}.

local op spent known (made : Gamma -> int) queries = tidy known made /\ queries = size known + sumz (map made known).

lemma queries_exact :
  hoare [Prf(F, B(A)).main : true ==> Count.queries = size (contexts Log.queries) + total_calls Log.queries].
proof.
proc; inline *; wp.
call (: follows Cache.known Cache.made Log.queries /\ spent Cache.known Cache.made Count.queries); last first.
+ by wp; call (: true); auto => &m _; rewrite follows_nil /spent /tidy {1}/sumz /=; smt(follows_totals).
proc; inline *; wp; exlim Cache.known, Cache.made, Log.queries => known old log.
while (gamma0 \in Cache.known /\ spent Cache.known Cache.made Count.queries /\ raising old Cache.made gamma0 n0).
+ wp; call (: true); auto => &m [#] seen [neat count] raised more; have [distinct _] := neat.
  rewrite /spent tidy_call // (sumz_change Cache.made{m} Cache.made{m}.[_ <- _] _ gamma0{m}) 1:// 1:/#.
  by rewrite /raising seen !fupdate_eq /=; split; [smt() | split => [/# | g]; rewrite fupdateE /#].
seq 4 : (Cache.known = learn known gamma0 /\ Cache.made = old /\ spent Cache.known old Count.queries /\
         follows known old log /\ Log.queries = (gamma0, n0) :: log); last by auto; smt(follows_cons mem_rcons).
sp; if; last by auto => /#.
by wp; call (: true); auto => &m; rewrite /spent sumz_rcons size_rcons; smt(rcons_uniq mem_rcons).
qed.

lemma queries_bound q tau :
  (forall (O <: GexpWorld {-A, -Log}), hoare [Gexp(O, A).main : true ==> within q tau Log.queries]) =>
  hoare [Prf(F, B(A)).main : true ==> Count.queries <= q + tau].
proof.
move=> budget; conseq (: true ==> within q tau Log.queries) queries_exact; first smt().
by proc; call (budget (FExpFrom(Counted(F)))); call (: true); auto.
qed.

end section.
