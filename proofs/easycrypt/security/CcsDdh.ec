(* Replacing the v samples by fresh public keys changes the CCS game by v times the advantage of ToDdh.

   In hybrid i the first i samples are fresh. With a genuine triple in place i the reduction plays hybrid i,
   and with a random one hybrid i + 1. It picks i uniformly, so the differences add up. *)

require import AllCore List Distr DList StdBigop TotalProb.
from Jasmin require import JWord.
require import SpecDExt Games X3dh Ccs Resilience.
import Bigreal.BRA.

lemma dsecret_ll : is_lossless dsecret.
proof. exact W256.dword_ll. qed.

(* The game on fresh samples. *)
module Fresh (A : CcsAdversary) = {
  proc main(v : int) = {
    var samples, publics, unused, win;
    samples <$ dlist dsample v;
    (publics, unused) <@ X3dh.handshake(0);
    win <@ Ccs(Skye, A).play(publics, samples);
    return win;
  }
}.

lemma next_sample (F : Sample list -> 'a distr) n : 0 <= n =>
  dlet (dlist dsample (n + 1)) F
  = dlet dsecret (fun r => dlet (dlist dsample n) (fun rest => F (encode (public r) :: rest))).
proof. by move=> hn; rewrite !dlist_djoin 1,2:/# nseqS // dlet_first dlet_dmap. qed.

lemma fresh_samples v : v = 3 \/ v = 4 =>
  dlist dsample v = dlet dsecret (fun r0 => dlet dsecret (fun r1 => dlet dsecret (fun r2 => dmap dsecret (fun r3 =>
    take v [encode (public r0); encode (public r1); encode (public r2); encode (public r3)])))).
proof.
rewrite -(dlet_d_unit (dlist _ _)) => -[] ->.
+ rewrite (next_sample _ 2) //; apply eq_dlet => // r0 /=.
  rewrite (next_sample _ 1) //; apply eq_dlet => // r1 /=.
  rewrite (next_sample _ 0) //; apply eq_dlet => // r2 /=.
  by rewrite dlist0 // dlet_unit dmap_cst 1:dsecret_ll.
rewrite (next_sample _ 3) //; apply eq_dlet => // r0 /=.
rewrite (next_sample _ 2) //; apply eq_dlet => // r1 /=.
rewrite (next_sample _ 1) //; apply eq_dlet => // r2 /=.
rewrite (next_sample _ 0) //; apply eq_dlet => // r3 /=.
by rewrite dlist0 // dlet_unit.
qed.

section.

declare module A <: CcsAdversary {-Challenger, -Skye}.

local equiv same_play : Ccs(Skye, A).play ~ Ccs(Skye, A).play : ={arg, glob A} ==> ={res}.
proof. by sim. qed.

local module Mixed = {
  proc main(v i : int) = {
    var ika, eka, ikb, spk, opk, r0, r1, r2, r3, dh, win;
    ika <$ dsecret;  eka <$ dsecret;  ikb <$ dsecret;  spk <$ dsecret;  opk <$ dsecret;
    r0 <$ dsecret;  r1 <$ dsecret;  r2 <$ dsecret;  r3 <$ dsecret;
    dh <- [if 0 < i then public r0 else x25519 ika (public spk);
           if 1 < i then public r1 else x25519 eka (public ikb);
           if 2 < i then public r2 else x25519 eka (public spk);
           if 3 < i then public r3 else x25519 eka (public opk)];
    win <@ Ccs(Skye, A).play(map public [ika; eka; ikb; spk; opk], take v (map encode dh));
    return win;
  }
}.

local lemma first_hybrid n &m : Pr[Ccs(Skye, A).main(n) @ &m : res] = Pr[Mixed.main(n, 0) @ &m : res].
proof.
byequiv (: ={v, glob A} /\ i{2} = 0 ==> _) => //; proc; call same_play; inline *; wp.
by do 4!rnd{2}; auto; rewrite dsecret_ll.
qed.

local module Draw = {
  proc one_by_one(v : int) = {
    var r0, r1, r2, r3, samples;
    r0 <$ dsecret;  r1 <$ dsecret;  r2 <$ dsecret;  r3 <$ dsecret;
    samples <- take v [encode (public r0); encode (public r1); encode (public r2); encode (public r3)];
    return samples;
  }

  proc main(v : int) = {
    var samples, publics, unused, win;
    samples <@ one_by_one(v);
    (publics, unused) <@ X3dh.handshake(0);
    win <@ Ccs(Skye, A).play(publics, samples);
    return win;
  }
}.

local lemma last_hybrid n &m : n = 3 \/ n = 4 =>
  Pr[Mixed.main(n, n) @ &m : res] = Pr[Fresh(A).main(n) @ &m : res].
proof.
move=> hn; have -> : Pr[Mixed.main(n, n) @ &m : res] = Pr[Draw.main(n) @ &m : res].
+ byequiv (: ={v, glob A} /\ v{1} = n /\ i{1} = n ==> _) => //; proc; call same_play.
  by swap{1} [6..9] -5; inline *; auto; case: hn => ->.
byequiv (: ={v, glob A} /\ v{1} = n ==> _) => //; proc; seq 1 1 : (={samples, glob A}); 2: by sim.
inline *; sp; wp 5 1; rndsem*{1} 0.
by auto => &1 &2 [#] -> <- -> ->; rewrite -(fresh_samples n hn).
qed.

local clone TotalRange as Average with type input <- int * bool proof *.

(* The DDH game with the reduction's choice of i fixed. *)
local module Place = {
  proc main(game : int * bool, i : int) = {
    var x, y, z, publics, samples, win;
    x <$ dsecret;  y <$ dsecret;  z <$ dsecret;
    (publics, samples) <@ Embed.handshake(i, public x, public y, if game.`2 then x25519 x (public y) else public z);
    win <@ Ccs(Skye, A).play(publics, take game.`1 samples);
    return win;
  }
}.

(* The swaps line x, y and z up with the secrets they stand for, and set the unused secrets aside. *)
local lemma place_is_hybrid n genuine j &m : both_sides_agree => 0 <= j < 4 =>
  Pr[Place.main((n, genuine), j) @ &m : res] = Pr[Mixed.main(n, j + b2i (!genuine)) @ &m : res].
proof.
move=> agree hj.
byequiv (: ={glob A} /\ arg{1} = ((n, genuine), j) /\ arg{2} = (n, j + b2i (!genuine)) ==> _) => //.
proc; call same_play; inline *; swap{1} [4..7] 8; wp.
have [->>|[->>|[->>|->>]]] : j = 0 \/ j = 1 \/ j = 2 \/ j = 3 by smt().
+ swap{1} 9 -8; swap{1} 8 -7; swap{1} 6 -5; swap{2} 6 -5; swap{2} 5 -4; swap{2} 3 -2.
  rnd{2}; do 8!rnd; do 3!rnd{1}.
  by skip => &1 &2 [#] -> /= [#] -> -> [#] -> ->; rewrite /b2i; case: genuine.
+ swap{1} 10 -9; swap{1} 7 -6; swap{1} 7 -6; swap{2} 7 -6; swap{2} 4 -3; swap{2} 4 -3.
  rnd{2}; do 8!rnd; do 3!rnd{1}.
  by skip => &1 &2 [#] -> /= [#] -> -> [#] -> ->; rewrite /b2i; case: genuine => /= *; smt().
+ swap{1} 11 -10; swap{1} 8 -7; swap{1} 7 -6; swap{2} 8 -7; swap{2} 5 -4; swap{2} 4 -3.
  rnd{2}; do 8!rnd; do 3!rnd{1}.
  by skip => &1 &2 [#] -> /= [#] -> -> [#] -> ->; rewrite /b2i; case: genuine => /= *; smt().
swap{1} 8 -7; swap{1} 6 -5; swap{2} 9 -8; swap{2} 6 -5; swap{2} 4 -3.
do 9!rnd; do 2!rnd{1}.
by skip => &1 &2 [#] -> /= [#] -> -> [#] -> ->; rewrite /b2i; case: genuine.
qed.

local lemma hybrid_argument n &m : both_sides_agree => n = 3 \/ n = 4 =>
  Pr[Ccs(Skye, A).main(n) @ &m : res] - Pr[Fresh(A).main(n) @ &m : res]
  = n%r * (Pr[Average.Rand(Place).f(drange 0 n, (n, true)) @ &m : res]
           - Pr[Average.Rand(Place).f(drange 0 n, (n, false)) @ &m : res]).
proof.
move=> agree hn; rewrite first_hybrid -last_hybrid // !(Average.total_prob_drange Place) 1,2:/#.
case: hn => ->.
+ by rewrite 3?range_ltn // range_geq //= !big_cons !big_nil /predT /= !place_is_hybrid // /b2i /= /#.
by rewrite 4?range_ltn // range_geq //= !big_cons !big_nil /predT /= !place_is_hybrid // /b2i /= /#.
qed.

lemma ddh_step3 &m : both_sides_agree =>
  Pr[Ccs(Skye, A).main(3) @ &m : res] - Pr[Fresh(A).main(3) @ &m : res]
  = 3%r * (Pr[Ddh(ToDdh3(A)).main(true) @ &m : res] - Pr[Ddh(ToDdh3(A)).main(false) @ &m : res]).
proof.
move=> agree; rewrite hybrid_argument //.
suff same : forall g, Pr[Ddh(ToDdh3(A)).main(g) @ &m : res] = Pr[Average.Rand(Place).f(drange 0 3, (3, g)) @ &m : res].
+ by rewrite !same.
move=> g; byequiv (: ={glob A} /\ arg{1} = g /\ arg{2} = (drange 0 3, (3, g)) ==> _) => //.
proc; inline ToDdh3(A).distinguish ToDdh(A).run Place.main; wp; call same_play.
by call (: true); [sim | swap{1} 7 -6; swap{1} 11 -9; auto].
qed.

lemma ddh_step4 &m : both_sides_agree =>
  Pr[Ccs(Skye, A).main(4) @ &m : res] - Pr[Fresh(A).main(4) @ &m : res]
  = 4%r * (Pr[Ddh(ToDdh4(A)).main(true) @ &m : res] - Pr[Ddh(ToDdh4(A)).main(false) @ &m : res]).
proof.
move=> agree; rewrite hybrid_argument //.
suff same : forall g, Pr[Ddh(ToDdh4(A)).main(g) @ &m : res] = Pr[Average.Rand(Place).f(drange 0 4, (4, g)) @ &m : res].
+ by rewrite !same.
move=> g; byequiv (: ={glob A} /\ arg{1} = g /\ arg{2} = (drange 0 4, (4, g)) ==> _) => //.
proc; inline ToDdh4(A).distinguish ToDdh(A).run Place.main; wp; call same_play.
by call (: true); [sim | swap{1} 7 -6; swap{1} 11 -9; auto].
qed.

end section.
