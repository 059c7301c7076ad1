(* On fresh samples, the CCS game is won with chance 1/2, up to extraction's distance and the advantage of ToGexp.

   With a uniform key in place of the extracted one, the game is ToGexp's real game. In its ideal game a
   challenge is random bytes for either value of the hidden bit, which can then be drawn last. *)

require import AllCore List Distr DBool DList SDist.
from Jasmin require import JWord.
require import SpecPrelude SpecBlock SpecDExt SpecFExp SpecSkye Games RandomBytes X3dh Ccs CcsDdh.

lemma fit32K x : fit32 (fit32 x) = fit32 x.
proof. exact/fit32_id/size_fit32. qed.

section.

declare module A <: CcsAdversary {-Challenger, -Skye, -Log, -GexpReal, -GexpIdeal}.

(* ---- From the extracted key to a uniform one ---- *)

local clone Dist as Keys with type a <- (Block, Refusal) result proof *.

local module Keyed = {
  var key : (Block, Refusal) result

  proc init(samples : Sample list) = { }

  proc derive(gamma : Gamma, n : W64.t) = {
    return unless_refused (and_then key (fun k => Ok (fexp k gamma (W64.to_uint n))));
  }
}.

local module WithKey = {
  proc guess(key : (Block, Refusal) result) = {
    var publics, unused, win;
    Keyed.key <- key;
    (publics, unused) <@ X3dh.handshake(0);
    win <@ Ccs(Keyed, A).play(publics, unused);
    return win;
  }
}.

local module Key = {
  proc extracted(v : int) = { var samples, key; samples <$ dlist dsample v; key <- extract samples; return key; }

  proc uniform() = { var k, key; k <$ dbytes 16; key <- Ok<:Block, Refusal> k; return key; }

  proc on_extracted(v : int) = { var key, win; key <@ extracted(v); win <@ WithKey.guess(key); return win; }

  proc on_uniform() = { var key, win; key <@ uniform(); win <@ WithKey.guess(key); return win; }
}.

local lemma extracted_key n &m :
  Pr[Fresh(A).main(n) @ &m : res] = Pr[Keys.Sample(WithKey).main(dmap (dlist dsample n) extract) @ &m : res].
proof.
have -> : Pr[Fresh(A).main(n) @ &m : res] = Pr[Key.on_extracted(n) @ &m : res].
+ byequiv (: ={glob A, v} ==> _) => //; proc; inline *; wp.
  call (: ={glob Challenger} /\ Keyed.key{2} = extract Skye.samples{1}); 1,2: by proc; sp; if => //; inline *; auto.
  by auto.
byequiv (: ={glob A} /\ v{1} = n /\ d{2} = dmap (dlist dsample n) extract ==> _) => //; proc.
seq 1 1 : (={glob A} /\ key{1} = x{2}); 2: by sim.
by inline *; sp; wp 2 1; rndsem*{1} 0; auto.
qed.

local lemma uniform_key &m :
  Pr[Keys.Sample(WithKey).main(dmap (dbytes 16) Ok) @ &m : res] = Pr[Gexp(GexpReal, ToGexp(A)).main() @ &m : res].
proof.
have -> : Pr[Keys.Sample(WithKey).main(dmap (dbytes 16) Ok) @ &m : res] = Pr[Key.on_uniform() @ &m : res].
+ byequiv (: ={glob A} /\ d{1} = dmap (dbytes 16) Ok ==> _) => //; proc.
  seq 1 1 : (={glob A} /\ x{1} = key{2}); 2: by sim.
  by inline *; wp 1 2; rndsem*{2} 0; auto.
byequiv => //; proc; inline *; wp.
call (: ={glob Challenger} /\ Keyed.key{1} = Ok GexpReal.key{2}); 3: by auto.
+ by proc; sp; if => //; inline *; auto => /> *; rewrite fit32K.
by proc; sp; if => //; inline *; auto => /> *; rewrite fit32K.
qed.

lemma key_step v &m :
  `| Pr[Fresh(A).main(v) @ &m : res] - Pr[Gexp(GexpReal, ToGexp(A)).main() @ &m : res] |
  <= sdist (dmap (dlist dsample v) extract) (dmap (dbytes 16) Ok).
proof. by rewrite extracted_key -uniform_key; exact (Keys.adv_sdist WithKey). qed.

(* ---- The ideal game hides the bit ---- *)

local module Blind = {
  proc query = Challenger(Forward(Logged(GexpIdeal))).query

  proc challenge(gamma : Gamma, n : W64.t) = {
    var random;
    var y <- None;
    if (! fit32 gamma \in unzip1 Challenger.log) {
      Challenger.log <- (fit32 gamma, W64.to_uint n) :: Challenger.log;
      Challenger.challenged <- fit32 gamma :: Challenger.challenged;
      random <$ dbytes (W64.to_uint n);
      y <- Some random;
    }
    return y;
  }
}.

local module BitLast = {
  proc main() = {
    var publics, unused, guess, bit;
    GexpIdeal.init();
    (publics, unused) <@ X3dh.handshake(0);
    Challenger.log <- [];
    Challenger.challenged <- [];
    guess <@ A(Blind).guess(publics);
    bit <$ {0,1};
    return guess = bit;
  }
}.

local lemma bit_last &m : Pr[Gexp(GexpIdeal, ToGexp(A)).main() @ &m : res] = Pr[BitLast.main() @ &m : res].
proof.
byequiv => //; proc; swap{2} 6 -1; inline *; wp.
call (: ={Challenger.log, Challenger.challenged} /\
  (forall g, ! g \in Challenger.challenged{1} => GexpIdeal.drawn{1} g = GexpIdeal.drawn{2} g) /\
  (forall g, ! g \in unzip1 Challenger.log{1} => GexpIdeal.drawn{1} g = [])); 3: by auto.
+ proc; sp; if => //; inline *; auto => /> &1 &2 same unasked allowed.
  rewrite !fit32K -(same _ allowed) /= => more -> /=.
  by rewrite !fupdate_eq; smt(fupdateE).
proc; sp; if => //; inline *; case (Challenger.bit{1}).
+ wp; rnd{1}; auto => /> &1 &2 same unasked fresh.
  rewrite !fit32K unasked //= => _ more more_in; rewrite more_in fupdate_eq /= => _ _.
  have := supp_dlist_size _ _ _ _ more_in; 1: by have := W64.to_uint_cmp n{2}.
  by move=> <-; rewrite take_size; smt(fupdateE).
wp; rnd; wp; rnd{1}; auto => /> &1 &2 same unasked fresh.
by rewrite !fit32K; smt(fupdateE).
qed.

lemma ideal_is_half &m :
  (forall (O <: CcsOracles {-A}), islossless O.query => islossless O.challenge => islossless A(O).guess) =>
  Pr[Gexp(GexpIdeal, ToGexp(A)).main() @ &m : res] = 1%r / 2%r.
proof.
move=> A_ll; rewrite bit_last; byphoare => //; proc; rnd (pred1 guess).
conseq (: _ ==> true); 1: by move=> &hr _ guess; rewrite dbool1E /pred1 /#.
call (A_ll Blind _ _); islossless; smt(dbytes_ll dsecret_ll).
qed.

(* ---- What ToGexp spends ---- *)

lemma to_gexp_ll (O <: GexpOracle {-A}) :
  (forall (O <: CcsOracles {-A}), islossless O.query => islossless O.challenge => islossless A(O).guess) =>
  islossless O.query => islossless ToGexp(A, O).distinguish.
proof.
move=> A_ll O_ll; proc; inline Ccs(Forward(O), A).play; wp.
call (A_ll (Challenger(Forward(O))) _ _); islossless; smt(dbytes_ll dsecret_ll).
qed.

(* Its queries are A's, one for one. *)
lemma to_gexp_queries (O <: GexpWorld {-A, -Challenger, -Log}) :
  hoare [Gexp(O, ToGexp(A)).main : true ==> Log.queries = Challenger.log].
proof.
proc; inline *; wp; call (: Log.queries = Challenger.log).
+ by proc; sp; if => //; inline *; wp; call (: true); auto => /> *; rewrite fit32K.
+ by proc; sp; if => //; inline *; auto; call (: true); auto => /> *; rewrite fit32K.
by auto; call (: true); auto.
qed.

lemma to_gexp_within (O <: GexpWorld {-A, -Challenger, -Log}) q tau :
  (forall (K <: Kdf {-A, -Challenger}), hoare [Ccs(K, A).play : true ==> within q tau Challenger.log]) =>
  hoare [Gexp(O, ToGexp(A)).main : true ==> within q tau Log.queries].
proof.
move=> budget; conseq (to_gexp_queries O) (: true ==> within q tau Challenger.log) => //.
by proc; inline ToGexp(A, Logged(O)).distinguish; wp; call (budget (Forward(Logged(O)))).
qed.

end section.
