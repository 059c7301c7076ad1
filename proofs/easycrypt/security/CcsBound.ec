(* Skye's CCS advantage, from its three steps: DDH (CcsDdh.ec), extraction (SkyeRefusals.ec) and
   expansion (CcsGexp.ec), and then FExp's bound. Examples show that its premises can be met. *)

require import AllCore List Distr DBool DList SDist.
from Jasmin require import JWord.
require import SpecPrelude SpecDExt SpecFExp Games RandomBytes FExpReduction.
require import Samples X3dh Ccs CcsDdh CcsGexp SkyeRefusals ToySource.
require FExpBound.

section.

declare module A <: CcsAdversary {-Challenger, -Skye, -Log, -GexpReal, -GexpIdeal}.

lemma three_to_gexp eps &m : both_sides_agree => good_sample 64 eps dsample =>
  (forall (O <: CcsOracles {-A}), islossless O.query => islossless O.challenge => islossless A(O).guess) =>
  `|2%r * Pr[Ccs(Skye, A).main(3) @ &m : res] - 1%r|
  <= 2%r * (3%r * `|Pr[Ddh(ToDdh3(A)).main(true) @ &m : res] - Pr[Ddh(ToDdh3(A)).main(false) @ &m : res]|
            + 6%r * eps ^ 2 + 6%r * p_max dsample
            + `|Pr[Gexp(GexpReal, ToGexp(A)).main() @ &m : res] - Pr[Gexp(GexpIdeal, ToGexp(A)).main() @ &m : res]|).
proof.
move=> agree good stops; have := ddh_step3 A &m agree; have := key_step A 3 &m; have := ideal_is_half A &m stops.
by have := extract_three dsample eps good; move: (sdist _ _) (eps ^ 2) (p_max _) => distance e p /#.
qed.

lemma four_to_gexp eps &m : both_sides_agree => good_sample 43 eps dsample =>
  (forall (O <: CcsOracles {-A}), islossless O.query => islossless O.challenge => islossless A(O).guess) =>
  `|2%r * Pr[Ccs(Skye, A).main(4) @ &m : res] - 1%r|
  <= 2%r * (4%r * `|Pr[Ddh(ToDdh4(A)).main(true) @ &m : res] - Pr[Ddh(ToDdh4(A)).main(false) @ &m : res]|
            + 12%r * eps ^ 2 + 10%r * p_max dsample
            + `|Pr[Gexp(GexpReal, ToGexp(A)).main() @ &m : res] - Pr[Gexp(GexpIdeal, ToGexp(A)).main() @ &m : res]|).
proof.
move=> agree good stops; have := ddh_step4 A &m agree; have := key_step A 4 &m; have := ideal_is_half A &m stops.
by have := extract_four dsample eps good; move: (sdist _ _) (eps ^ 2) (p_max _) => distance e p /#.
qed.

end section.

section.

declare module A <: CcsAdversary {-Challenger, -Skye, -Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache}.

local lemma expansion q tau &m : 1 <= q => 0 <= tau =>
  (forall (O <: CcsOracles {-A}), islossless O.query => islossless O.challenge => islossless A(O).guess) =>
  (forall (K <: Kdf {-A, -Challenger}), hoare [Ccs(K, A).play : true ==> within q tau Challenger.log]) =>
     `|Pr[Gexp(GexpReal, ToGexp(A)).main() @ &m : res] - Pr[Gexp(GexpIdeal, ToGexp(A)).main() @ &m : res]|
  <= `|Pr[Prf(PrfReal, B(ToGexp(A))).main() @ &m : res] - Pr[Prf(PrfIdeal, B(ToGexp(A))).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256.
proof.
move=> hq htau stops budget; apply (FExpBound.bound (ToGexp(A)) q tau &m hq htau).
+ by move=> O; exact (to_gexp_ll A O stops).
exact (to_gexp_within A GexpIdeal q tau budget).
qed.

lemma three_samples eps q tau &m : both_sides_agree => good_sample 64 eps dsample => 1 <= q => 0 <= tau =>
  (forall (O <: CcsOracles {-A}), islossless O.query => islossless O.challenge => islossless A(O).guess) =>
  (forall (K <: Kdf {-A, -Challenger}), hoare [Ccs(K, A).play : true ==> within q tau Challenger.log]) =>
  `|2%r * Pr[Ccs(Skye, A).main(3) @ &m : res] - 1%r|
  <= 2%r * (3%r * `|Pr[Ddh(ToDdh3(A)).main(true) @ &m : res] - Pr[Ddh(ToDdh3(A)).main(false) @ &m : res]|
     + 6%r * eps ^ 2 + 6%r * p_max dsample
     + `|Pr[Prf(PrfReal, B(ToGexp(A))).main() @ &m : res] - Pr[Prf(PrfIdeal, B(ToGexp(A))).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256).
proof.
move=> agree good hq htau stops budget; have := expansion q tau &m hq htau stops budget.
have := three_to_gexp A eps &m agree good stops.
by move: (eps ^ 2) (p_max _) (((2 * q - 1) * tau)%r / 2%r ^ 256) => e p collision /#.
qed.

lemma four_samples eps q tau &m : both_sides_agree => good_sample 43 eps dsample => 1 <= q => 0 <= tau =>
  (forall (O <: CcsOracles {-A}), islossless O.query => islossless O.challenge => islossless A(O).guess) =>
  (forall (K <: Kdf {-A, -Challenger}), hoare [Ccs(K, A).play : true ==> within q tau Challenger.log]) =>
  `|2%r * Pr[Ccs(Skye, A).main(4) @ &m : res] - 1%r|
  <= 2%r * (4%r * `|Pr[Ddh(ToDdh4(A)).main(true) @ &m : res] - Pr[Ddh(ToDdh4(A)).main(false) @ &m : res]|
     + 12%r * eps ^ 2 + 10%r * p_max dsample
     + `|Pr[Prf(PrfReal, B(ToGexp(A))).main() @ &m : res] - Pr[Prf(PrfIdeal, B(ToGexp(A))).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256).
proof.
move=> agree good hq htau stops budget; have := expansion q tau &m hq htau stops budget.
have := four_to_gexp A eps &m agree good stops.
by move: (eps ^ 2) (p_max _) (((2 * q - 1) * tau)%r / 2%r ^ 256) => e p collision /#.
qed.

lemma prf_queries (F <: PrfWorld {-A, -Challenger, -Count, -Log, -Cache}) q tau :
  (forall (K <: Kdf {-A, -Challenger}), hoare [Ccs(K, A).play : true ==> within q tau Challenger.log]) =>
  hoare [Prf(F, B(ToGexp(A))).main : true ==> Count.queries <= q + tau].
proof.
by move=> budget; apply (queries_bound (ToGexp(A)) F q tau) => O; exact (to_gexp_within A O q tau budget).
qed.

end section.

(* ---- The premises can be met, and the game can be won ---- *)

(* An adversary that asks for 224 bytes, takes the first 32 as its challenge's context, and bets on a refusal. *)
module Curious (O : CcsOracles) = {
  proc guess(publics : Point list) = {
    var y;
    y <@ O.query([], W64.of_int 224);
    y <@ O.challenge(odflt [W8.one] y, W64.of_int 96);
    return y = None;
  }
}.

lemma curious_stops (O <: CcsOracles) : islossless O.query => islossless O.challenge => islossless Curious(O).guess.
proof. by move=> query_ll challenge_ll; islossless. qed.

lemma curious_within (K <: Kdf {-Challenger}) : hoare [Ccs(K, Curious).play : true ==> within 2 1 Challenger.log].
proof.
proc; inline *; rcondt ^if; 1: by auto; call (: true).
seq 10 : (Challenger.log = [(fit32 [], 224)]); 1: by call (: true); auto; call (: true).
sp; if.
+ auto; call (: true); auto => &m [#] _ _ -> _ -> /=.
  rewrite /within /total_calls /contexts /sumz /= /calls /div_ceil /saturating_sub.
  by move: (fit32 gamma0{m}) (fit32 []) => a b other; rewrite other /= /#.
auto => &m [#] _ _ _ _ -> _.
by rewrite /within /total_calls /contexts /sumz /= /calls /div_ceil /saturating_sub /#.
qed.

(* Against a function that always refuses, it always wins. *)
module Refuser : Kdf = {
  proc init(samples : Sample list) = { }

  proc derive(gamma : Gamma, n : W64.t) : W8.t list option = { return None; }
}.

lemma curious_wins v &m : Pr[Ccs(Refuser, Curious).main(v) @ &m : res] = 1%r.
proof.
have other : fit32 [W8.one] <> fit32 [].
+ by apply (neq_from_nth W8.zero _ _ 0); rewrite !nth_mkseq //= W8.to_uint_eq.
byphoare => //; conseq (: true ==> true) (: true ==> res) => //.
+ proc; inline *; rcondt ^if; 1: by auto.
  by rcondt ^if; auto => /#.
by islossless; smt(dsecret_ll dbytes_ll).
qed.

lemma premises_met v &m :
  Toy.both_sides_agree /\ good_sample 64 0%r Toy.dsample /\ good_sample 43 0%r Toy.dsample /\
  (forall (O <: CcsOracles), islossless O.query => islossless O.challenge => islossless Curious(O).guess) /\
  (forall (K <: Kdf {-Challenger}), hoare [Ccs(K, Curious).play : true ==> within 2 1 Challenger.log]) /\
  Pr[Ccs(Refuser, Curious).main(v) @ &m : res] = 1%r.
proof.
split; 1: exact toy_agrees.
do 2! (split; 1: exact toy_sample).
split; 1: exact curious_stops.
by split; [exact curious_within | exact (curious_wins v &m)].
qed.
