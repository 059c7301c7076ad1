(* The PRF-PRNG's advantage is at most `rounds` times the sum of its two reductions'.

   Hybrid j has j ideal rounds. Round j turns ideal in two moves: for a secret input, by the dual PRF,
   and then for a known one, by FExp's security. The second needs the state to be a fresh key, and a
   safe state after ideal rounds is: drawing it again changes nothing. *)

require import AllCore List Distr DList StdOrder.
from Jasmin require import JWord.
require import SpecBlock SpecFExp SpecMessaging Games RandomBytes Hybrids PrngGames.

lemma random_update_ll : is_lossless random_update.
proof. by apply dprod_ll; rewrite !dbytes_ll. qed.

lemma known_update state g : real_update state (Some g) = dunit (prf_prng_update state g output_bytes).
proof. by rewrite /real_update /= dmap_dunit. qed.

lemma redrawn_update : dlet random_update (fun (y : Update) => dmap (dbytes 16) (fun s => (s, y.`2))) = random_update.
proof.
rewrite /random_update {1}dprod_dlet dlet_dlet /= -(dmap_id (_ `*` _)) dmap_dprodE_swap /=.
rewrite -(dlet_cst (dbytes 16) (dlet (dbytes output_bytes) _)) 1:dbytes_ll.
by apply eq_dlet => // s /=; rewrite dlet_dlet; apply eq_dlet => // r /=; rewrite dlet_unit.
qed.

section.

declare module A <: PrngAdversary {-Prng, -Around, -Log, -GexpReal, -GexpIdeal}.

local module Steps = {
  proc start_one_more(j : int) = {
    Around(A).before(j);
    (Prng.state, Prng.output) <$ if Prng.safe then random_update else real_update Prng.state Around.input;
  }

  proc start_redrawn(j : int) = {
    Prng(A).start(true, j);
    if (Prng.safe) { Prng.state <$ dbytes 16; }
  }

  proc ask_redrawn(j : int) = {
    Around.j <- j;
    start_redrawn(j);
    Around.input <@ Prng(A).ask();
  }

  proc before_redrawn(j : int) = {
    Around(A).before(j);
    if (Prng.safe /\ Around.input <> None) { Prng.state <$ dbytes 16; }
  }

  proc hybrid(j : int) = {
    var b;
    Prng(A).start(true, j);
    Prng(A).play(false, rounds - j);
    b <@ A.distinguish(Prng.state, Prng.output);
    return b;
  }

  (* Round j is ideal for a secret input, or for a known one, as the flags say. *)
  proc between(secret known : bool, j : int) = {
    var y, b;
    Around(A).before(j);
    y <$ if Prng.safe /\ (if Around.input = None then secret else known)
         then random_update else real_update Prng.state Around.input;
    b <@ Around(A).after(y);
    return b;
  }
}.

local equiv one_more : Prng(A).start ~ Steps.start_one_more :
  ={glob A} /\ 0 <= j{2} /\ arg{1} = (true, j{2} + 1) ==> ={glob A, Prng.state, Prng.output, Prng.safe}.
proof.
proc; inline Around(A).before Prng(A).start Prng(A).play; splitwhile {1} 6 : (1 < n0).
seq 6 10 : (={glob A, Prng.state, Prng.output, Prng.safe} /\ ideal0{1} /\ n0{1} = 1).
+ while (={glob A, Prng.state, Prng.output, Prng.safe, ideal0} /\ 0 <= n0{2} /\ n0{1} = n0{2} + 1); last by auto => /#.
  by wp; rnd; call (: ={glob A, Prng.state, Prng.output, Prng.safe}); [sim | auto => /#].
rcondt {1} 1; first by auto.
rcondf {1} 4; first by move=> &m; wp; conseq (: true).
by wp; rnd; call (: ={glob A, Prng.state, Prng.output, Prng.safe}); [sim | auto => />].
qed.

local equiv redraw : Prng(A).start ~ Steps.start_redrawn :
  ={glob A} /\ 0 <= j{2} /\ arg{1} = (true, j{2}) ==> ={glob A, Prng.state, Prng.output, Prng.safe}.
proof.
proc*; inline Steps.start_redrawn; case (j{2} = 0).
+ inline Prng(A).start Prng(A).play; rcondf {1} 8; first by auto.
  rcondf {2} 9; first by auto.
  rcondt {2} 9; first by auto.
  by swap {1} 3 4; rnd; wp; rnd {2}; auto => />; rewrite dbytes_ll.
transitivity {1} { Steps.start_one_more(n - 1); }
  (={glob A, n} /\ ideal{1} /\ 0 < n{1} ==> ={glob A, Prng.state, Prng.output, Prng.safe})
  (={glob A} /\ n{1} = j{2} /\ 0 < j{2} ==> ={glob A, Prng.state, Prng.output, Prng.safe}) => //; first smt().
+ by call one_more; auto => /#.
symmetry; transitivity {1} { Steps.start_one_more(j - 1); if (Prng.safe) { Prng.state <$ dbytes 16; } }
  (={glob A, j} /\ 0 < j{1} ==> ={glob A, Prng.state, Prng.output, Prng.safe})
  (={glob A} /\ j{1} = n{2} ==> ={glob A, Prng.state, Prng.output, Prng.safe}) => //; first smt().
+ by seq 2 1 : #post; [call one_more; auto => /# | sim].
inline Steps.start_one_more; seq 2 2 : (#post /\ ={Around.input}); first by sim; auto.
case (Prng.safe{1}); last by rcondf {1} 2; auto.
rcondt {1} 2; first by auto.
conseq (: _ ==> ={Prng.state, Prng.output}) => //; rndsem* {1} 0; rnd; skip => &1 &2 [#] _ _ _ <- _ -> /=.
by rewrite redrawn_update.
qed.

local equiv ask_redraw : Around(A).before ~ Steps.ask_redrawn :
  ={glob A, arg} /\ 0 <= arg{1} ==> ={glob A, glob Prng, Around.j, Around.input}.
proof. by proc; seq 2 2 : (={glob A, glob Prng, Around.j}); [call redraw; auto | sim]. qed.

local equiv before_redraw : Around(A).before ~ Steps.before_redrawn :
  ={glob A, arg} /\ 0 <= arg{1}
  ==> ={glob A, Prng.output, Prng.safe, Around.j, Around.input} /\ (Around.input{1} <> None => ={Prng.state}).
proof.
transitivity Steps.ask_redrawn
  (={glob A, arg} /\ 0 <= arg{1} ==> ={glob A, glob Prng, Around.j, Around.input})
  (={glob A, arg} /\ 0 <= arg{1}
   ==> ={glob A, Prng.output, Prng.safe, Around.j, Around.input} /\ (Around.input{1} <> None => ={Prng.state}))
  => //; [smt() | exact ask_redraw |].
proc*; inline Steps.before_redrawn; sp; symmetry.
transitivity {1} { Steps.ask_redrawn(j0); if (Prng.safe /\ Around.input <> None) { Prng.state <$ dbytes 16; } }
  (={glob A, j0} /\ 0 <= j0{1} ==> ={glob A, glob Prng, Around.j, Around.input})
  (={glob A} /\ j0{1} = j{2}
   ==> ={glob A, Prng.output, Prng.safe, Around.j, Around.input} /\ (Around.input{1} <> None => ={Prng.state}))
  => //; [smt() | smt() | by seq 1 1 : #post; [call ask_redraw | sim] |].
inline Steps.ask_redrawn Steps.start_redrawn Prng(A).ask.
seq 4 4 : (={glob A, glob Prng, Around.j}); first by sim; auto.
swap 2 -1; seq 1 1 : (#pre /\ ={taken}); first by sim.
case (!Prng.safe{1} \/ taken{1}).
+ seq 4 4 : (={glob A, glob Prng, Around.j, Around.input} /\ (Prng.safe{1} => Around.input{1} = None)).
  + seq 1 1 : #pre; first by if; auto.
    by wp; if => //; call (: true); auto => /#.
  by rcondf {1} 1; auto => /#.
rcondt {1} 1; first by auto => /#.
rcondt {2} 1; first by auto => /#.
rcondf {1} 2; first by auto => /#.
rcondf {2} 2; first by auto => /#.
swap {2} 1 3; seq 4 3 : (={glob A, Prng.output, Prng.safe, Around.j, Around.input} /\ Prng.safe{1}).
+ by wp; call (: true); auto => />; smt(dbytes_ll).
by if {1}; auto => />; rewrite dbytes_ll.
qed.

local lemma real_round i &m : i < rounds =>
  Pr[Steps.hybrid(i) @ &m : res] = Pr[Steps.between(false, false, i) @ &m : res].
proof.
move=> lt_j; byequiv (: ={glob A, j} /\ j{1} < rounds /\ !secret{2} /\ !known{2} ==> _) => //.
proc; inline Around(A).before Around(A).after Prng(A).play; sp.
seq 1 1 : (={glob A, glob Prng} /\ j{1} = Around.j{2} /\ j{1} < rounds /\ !secret{2} /\ !known{2}).
+ by call (: ={glob A, arg} ==> ={glob A, glob Prng}); [sim | auto].
rcondt {1} 3; first by auto => /#.
seq 5 6 : (={glob A, glob Prng, ideal, n}); last by sim.
by wp; rnd; call (: ={glob A, glob Prng}); [sim | auto => />].
qed.

local lemma ideal_round i &m : 0 <= i =>
  Pr[Steps.hybrid(i + 1) @ &m : res] = Pr[Steps.between(true, true, i) @ &m : res].
proof.
move=> ge0_j; byequiv (: ={glob A} /\ 0 <= j{2} /\ j{1} = j{2} + 1 /\ secret{2} /\ known{2} ==> _) => //; proc.
transitivity {1} { Steps.start_one_more(j - 1); Prng(A).play(false, rounds - j); b <@ A.distinguish(Prng.state, Prng.output); }
  (={glob A, j} /\ 0 < j{1} ==> ={b}) (={glob A} /\ j{1} = j{2} + 1 /\ secret{2} /\ known{2} ==> ={b}) => //; first smt().
+ by seq 1 1 : (={glob A, glob Prng, j}); [call one_more; auto => /# | sim].
inline Steps.start_one_more Around(A).after Around(A).before; wp; call (: true).
call (: ={glob A, glob Prng, arg} ==> ={glob A, glob Prng}); first by sim.
wp; rnd; call (: ={glob A, glob Prng}); first by sim.
by call (: ={glob A, arg} ==> ={glob A, glob Prng}); [sim | auto => /> /#].
qed.

local hoare secret_is_safe : Around(A).before : true ==> Around.input = None => Prng.safe.
proof. by proc; inline Prng(A).ask; seq 4 : true => //; auto => /#. qed.

local equiv same_before : Around(A).before ~ Around(A).before :
  ={glob A, arg} ==> ={glob A, glob Prng, Around.j, Around.input} /\ (Around.input{1} = None => Prng.safe{1}).
proof. by conseq (: _ ==> ={glob A, glob Prng, Around.j, Around.input}) secret_is_safe => //; sim. qed.

local equiv same_after : Around(A).after ~ Around(A).after : ={glob A, Prng.safe, Around.j, arg} ==> ={res}.
proof. by sim. qed.

local module Between = {
  proc main(flags : bool * bool, j : int) = { var b; b <@ Steps.between(flags.`1, flags.`2, j); return b; }
}.

local clone TotalProb.TotalRange as Round with type input <- bool * bool proof *.

local lemma dual_mean world &m : is_lossless secret_input =>
  Pr[Dual(DualReduction(A)).main(world) @ &m : res] = Pr[Round.Rand(Between).f(drange 0 rounds, (world, false)) @ &m : res].
proof.
move=> secret_ll; byequiv (: ={glob A} /\ arg{2} = (drange 0 rounds, (ideal{1}, false)) ==> _) => //; proc.
inline DualReduction(A).key DualReduction(A).distinguish Between.main Steps.between; wp; call same_after.
seq 3 7 : (={glob A, glob Prng, Around.j, Around.input} /\ (Around.input{1} = None => Prng.safe{1})
           /\ key{1} = Prng.state{1} /\ secret{2} = ideal{1} /\ !known{2}).
+ by wp; call same_before; auto.
case (Around.input{1} = None); first by auto => /#.
wp; rnd {1}; rnd {2}; skip => /> &1 &2 _; case: (Around.input{2}) => //= g.
have ll : is_lossless (real_update Prng.state{2} None) by exact dmap_ll.
by rewrite known_update; smt(dunit_ll supp_dunit random_update_ll).
qed.

local lemma gexp_real_mean &m :
  Pr[Gexp(GexpReal, PrngReduction(A)).main() @ &m : res] = Pr[Round.Rand(Between).f(drange 0 rounds, (true, false)) @ &m : res].
proof.
byequiv (: ={glob A} /\ arg{2} = (drange 0 rounds, (true, false)) ==> _) => //; proc.
inline PrngReduction(A, Logged(GexpReal)).distinguish PrngReduction(A, Logged(GexpReal)).at GexpReal.init.
inline Between.main Steps.between; swap {1} 2 3; wp; call same_after.
seq 3 6 : (={glob A} /\ j0{1} = j0{2} /\ 0 <= j0{2} /\ secret{2} /\ !known{2}); first by auto; smt(supp_drange).
transitivity {2} { Steps.before_redrawn(j0);
                   y <$ if Prng.safe /\ Around.input = None then random_update else real_update Prng.state Around.input; }
  (={glob A, j0} ==> ={glob A, Prng.safe, Around.j, y})
  (={glob A, j0} /\ 0 <= j0{2} /\ secret{2} /\ !known{2} ==> ={glob A, Prng.safe, Around.j, y}) => //; first smt().
+ inline Steps.before_redrawn; seq 1 2 : (={glob A, glob Prng, Around.j, Around.input}); first by call same_before; auto.
  if {2}; last by rcondf {1} 2; auto => />; smt(dbytes_ll).
  rcondt {1} 2; first by auto.
  inline *; rnd {2}; auto => /> &2; case: (Around.input{2}) => //= g _ k _.
  by rewrite known_update fexp_of_fit; smt(dunit_ll supp_dunit).
symmetry; seq 1 1 : (={glob A, Prng.safe, Around.j, Around.input} /\ (Around.input{1} <> None => ={Prng.state})
                     /\ (Around.input{1} = None => Prng.safe{1}) /\ secret{1} /\ !known{1}); last by auto => /> /#.
call (: ={glob A, arg} /\ 0 <= arg{1} ==> ={glob A, Prng.safe, Around.j, Around.input}
        /\ (Around.input{1} <> None => ={Prng.state}) /\ (Around.input{1} = None => Prng.safe{1})) => //.
by conseq before_redraw secret_is_safe.
qed.

local lemma gexp_ideal_mean &m : 0 <= output_bytes =>
  Pr[Gexp(GexpIdeal, PrngReduction(A)).main() @ &m : res] = Pr[Round.Rand(Between).f(drange 0 rounds, (true, true)) @ &m : res].
proof.
move=> ge0_n; byequiv (: ={glob A} /\ arg{2} = (drange 0 rounds, (true, true)) ==> _) => //; proc.
inline PrngReduction(A, Logged(GexpIdeal)).distinguish PrngReduction(A, Logged(GexpIdeal)).at GexpIdeal.init.
inline Between.main Steps.between; wp; call same_after.
seq 5 7 : (={glob A, glob Prng, Around.j, Around.input} /\ secret{2} /\ known{2} /\ GexpIdeal.drawn{1} = fun _ => []).
+ by call same_before; auto.
if {1}; last by auto => />.
conseq (: _ ==> ={y}) => //.
transitivity {1} { out <$ dbytes (16 + output_bytes); y <- split_state out output_bytes; }
  (GexpIdeal.drawn{1} = (fun _ => []) ==> ={y}) (Prng.safe{2} /\ secret{2} /\ known{2} ==> ={y}) => //.
+ inline *; auto => /> &1 more; rewrite supp_dlist 1:/# => -[size_more _].
  by rewrite fupdate_eq take_oversize /#.
by rndsem* {1} 0; auto => />; rewrite uniform_split.
qed.

lemma prng_bound &m : 0 < rounds => 0 <= output_bytes => is_lossless secret_input =>
  `|Pr[Prng(A).main(false) @ &m : res] - Pr[Prng(A).main(true) @ &m : res]|
  <= rounds%r * (`|Pr[Dual(DualReduction(A)).main(false) @ &m : res] - Pr[Dual(DualReduction(A)).main(true) @ &m : res]|
               + `|Pr[Gexp(GexpReal, PrngReduction(A)).main() @ &m : res] - Pr[Gexp(GexpIdeal, PrngReduction(A)).main() @ &m : res]|).
proof.
move=> gt0_n ge0_n secret_ll.
have -> : Pr[Prng(A).main(false) @ &m : res] = Pr[Steps.hybrid(0) @ &m : res].
+ byequiv => //; proc; inline Prng(A).start; inline {2} 6; rcondf {2} 8; first by auto.
  call (: true); call (: ={glob A, glob Prng, arg} ==> ={glob A, glob Prng}); first by sim.
  by auto.
have -> : Pr[Prng(A).main(true) @ &m : res] = Pr[Steps.hybrid(rounds) @ &m : res].
+ byequiv => //; proc; inline {2} 2; swap {2} 1 2; rcondf {2} 4; first by move=> &1; call (: true) => //; auto.
  by call (: true); call (: ={glob A, arg} ==> ={glob A, glob Prng}); [sim | auto].
have between : forall f i, Pr[Between.main(f, i) @ &m : res] = Pr[Steps.between(f.`1, f.`2, i) @ &m : res].
+ by move=> f i; byequiv => //; proc*; inline Between.main; wp; call (: ={glob A, arg} ==> ={res}); [sim | auto].
rewrite !dual_mean // gexp_real_mean gexp_ideal_mean // !(Round.total_prob_drange Between) //.
have /= -> := mean_of_steps (fun j => Pr[Steps.hybrid(j) @ &m : res])
  (fun j => Pr[Between.main((false, false), j) @ &m : res]) (fun j => Pr[Between.main((true, true), j) @ &m : res]) _ gt0_n _.
+ by move=> j [ge0_j lt_j] /=; rewrite !between real_round // ideal_round.
rewrite RealOrder.normrM (RealOrder.ger0_norm rounds%r) 1:/# RealOrder.ler_wpmul2l 1:/#.
exact RealOrder.ler_dist_add.
qed.

end section.

lemma prng_queries (A <: PrngAdversary {-Log}) (O <: GexpWorld {-Log}) :
  hoare [Gexp(O, PrngReduction(A)).main : true ==> Log.queries = [] \/ exists g, Log.queries = [(g, 16 + output_bytes)]].
proof.
proc; inline 3; inline 4; wp; seq 5 : (Log.queries = []); first by seq 1 : #post; [auto | conseq (: true)].
seq 1 : #post; last by conseq (: true).
by if; [inline *; wp; call (: true); auto => /# | auto].
qed.

lemma healing_is_dual (D <: KnownKeyAdversary {-Prng, -Known}) world &m : rounds = 1 =>
  Pr[Prng(AfterCompromise(D)).main(world) @ &m : res] = Pr[Dual(OnKnownKey(D)).main(world) @ &m : res].
proof.
move=> one; byequiv => //; proc; inline *; rcondt {1} 8; first by auto => /#.
rcondf {1} ^while; first by auto => /#.
by wp; call (: true); auto => /> /#.
qed.
