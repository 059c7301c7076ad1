(* The security theorems. security/Games.ec defines the prf and gexp games, on the specification in specs/.

   `Pr[G.main() @ &m : res]` is the chance that the adversary answers true in the game G, and an advantage is the
   distance between two such chances. `A <: T {-X}` is any adversary that does not touch the variables of X.
   The premise with `islossless` says that A stops. The one with `within q tau` says that, in the ideal game, A asks
   at most q distinct contexts, whose longest answers take at most tau counter calls in all and 2^128 each.

   No theorem assumes that ButterKnife is a PRF: each bound holds the advantage of an explicit reduction against it.
   The theorems about Jasmin code use Theorems.ec, and so the two assumptions of AesTies.ec. *)

require import AllCore List Distr SDist Binomial.
from Jasmin require import JWord JMemory.
require import Games FExpReduction FExpJasmin FExpAttacks.
require import SpecDExt Samples X3dh Ccs CcsBound CcsJasmin ToySource.
require import ChainGames PrngGames.
require Aesni Vaes FExpAnyPrf FExpBound DExtBound DExtKeys DExtCounterexample ChainProof PrngProof.

(* ---- FExp: Adv_gexp(A) <= Adv_prf(B(A)) + (2q - 1) tau / 2^256 ---- *)

lemma fexp_bound (A <: GexpAdversary {-Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache}) q tau &m :
  1 <= q => 0 <= tau =>
  (forall (O <: GexpOracle {-A}), islossless O.query => islossless A(O).distinguish) =>
  hoare [Gexp(GexpIdeal, A).main : true ==> within q tau Log.queries] =>
     `|Pr[Gexp(GexpReal, A).main() @ &m : res] - Pr[Gexp(GexpIdeal, A).main() @ &m : res]|
  <= `|Pr[Prf(PrfReal, B(A)).main() @ &m : res] - Pr[Prf(PrfIdeal, B(A)).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256.
proof. exact (FExpBound.bound A q tau &m). qed.

(* B makes one query for each distinct context and one for each counter call, whatever its oracle answers. *)
lemma fexp_reduction_cost (A <: GexpAdversary {-Count, -Log, -Cache}) (F <: PrfWorld {-A, -Count, -Log, -Cache}) :
  hoare [Prf(F, B(A)).main : true ==> Count.queries = size (contexts Log.queries) + total_calls Log.queries].
proof. exact (queries_exact A F). qed.

lemma fexp_reduction_queries
    (A <: GexpAdversary {-Count, -Log, -Cache}) (F <: PrfWorld {-A, -Count, -Log, -Cache}) q tau :
  (forall (O <: GexpWorld {-A, -Log}), hoare [Gexp(O, A).main : true ==> within q tau Log.queries]) =>
  hoare [Prf(F, B(A)).main : true ==> Count.queries <= q + tau].
proof. exact (queries_bound A F q tau). qed.

(* The paper's figure, for sigma calls in all of which q are set aside for the contexts. *)
lemma fexp_paper_bound
    (A <: GexpAdversary {-Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache}) q sigma &m :
  1 <= q <= sigma =>
  (forall (O <: GexpOracle {-A}), islossless O.query => islossless A(O).distinguish) =>
  hoare [Gexp(GexpIdeal, A).main : true ==> within q (sigma - q) Log.queries] =>
     `|Pr[Gexp(GexpReal, A).main() @ &m : res] - Pr[Gexp(GexpIdeal, A).main() @ &m : res]|
  <= `|Pr[Prf(PrfReal, B(A)).main() @ &m : res] - Pr[Prf(PrfIdeal, B(A)).main() @ &m : res]|
     + (2 * q * (sigma - q))%r / 2%r ^ 256.
proof. exact (FExpBound.paper_bound A q sigma &m). qed.

(* The same construction over any keyed function with outputs of 128 bytes. *)
lemma fexp_bound_any_prf (A <: GexpAdversary {-Count, -FExpAnyPrf.Keyed, -PrfIdeal, -Log, -GexpIdeal, -Cache}) q tau &m :
  (forall k x, size (FExpAnyPrf.prf k x) = 128) => 1 <= q => 0 <= tau =>
  (forall (O <: GexpOracle {-A}), islossless O.query => islossless A(O).distinguish) =>
  hoare [Gexp(GexpIdeal, A).main : true ==> within q tau Log.queries] =>
     `|Pr[Gexp(FExpAnyPrf.Expanded, A).main() @ &m : res] - Pr[Gexp(GexpIdeal, A).main() @ &m : res]|
  <= `|Pr[Prf(FExpAnyPrf.Keyed, B(A)).main() @ &m : res] - Pr[Prf(PrfIdeal, B(A)).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256.
proof. exact (FExpAnyPrf.bound A q tau &m). qed.

(* ---- The same bound with the exported procedure as the oracle (security/FExpJasmin.ec) ---- *)

lemma aesni_fexp_secure
    (A <: FExpCaller {-Glob, -CodeKey, -Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache}) q tau &m :
  1 <= q => 0 <= tau =>
  (forall (O <: FExpCall {-A}), islossless O.fexp => islossless A(O).distinguish) =>
  hoare [Gexp(GexpIdeal, InMemory(A)).main : true ==> within q tau Log.queries] =>
     `|Pr[CodeGexp(Exported(Aesni.M), A).main() @ &m : res] - Pr[Gexp(GexpIdeal, InMemory(A)).main() @ &m : res]|
  <= `|Pr[Prf(PrfReal, B(InMemory(A))).main() @ &m : res] - Pr[Prf(PrfIdeal, B(InMemory(A))).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256.
proof.
by move=> hq ht /(in_memory_stops A); rewrite (aesni_is_real A); apply (FExpBound.bound (InMemory(A))).
qed.

lemma vaes_fexp_secure
    (A <: FExpCaller {-Glob, -CodeKey, -Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache}) q tau &m :
  1 <= q => 0 <= tau =>
  (forall (O <: FExpCall {-A}), islossless O.fexp => islossless A(O).distinguish) =>
  hoare [Gexp(GexpIdeal, InMemory(A)).main : true ==> within q tau Log.queries] =>
     `|Pr[CodeGexp(Exported(Vaes.M), A).main() @ &m : res] - Pr[Gexp(GexpIdeal, InMemory(A)).main() @ &m : res]|
  <= `|Pr[Prf(PrfReal, B(InMemory(A))).main() @ &m : res] - Pr[Prf(PrfIdeal, B(InMemory(A))).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256.
proof.
by move=> hq ht /(in_memory_stops A); rewrite (vaes_is_real A); apply (FExpBound.bound (InMemory(A))).
qed.

(* ---- The chain (security/ChainGames.ec): n message keys and the chain key after them, within n Adv_prf ---- *)

lemma chain_prg (A <: ChainAdversary {-Count, -PrfReal, -PrfIdeal}) &m : 0 < chain_length =>
    `|Pr[ChainGame(A).real() @ &m : res] - Pr[ChainGame(A).ideal() @ &m : res]|
  = chain_length%r *
    `|Pr[Prf(PrfReal, ChainReduction(A)).main() @ &m : res] - Pr[Prf(PrfIdeal, ChainReduction(A)).main() @ &m : res]|.
proof. exact (ChainProof.chain_exact A &m). qed.

lemma chain_reduction_queries (A <: ChainAdversary {-Count}) (F <: PrfWorld {-Count}) :
  hoare [Prf(F, ChainReduction(A)).main : true ==> Count.queries = 1].
proof. exact (ChainProof.chain_queries A F). qed.

(* ---- The paper's PRF-PRNG (security/PrngGames.ec): rounds (Adv_dual + Adv_gexp), each for one query ---- *)

lemma prf_prng (A <: PrngAdversary {-Prng, -Around, -Log, -GexpReal, -GexpIdeal}) &m :
  0 < rounds => 0 <= output_bytes => is_lossless secret_input =>
     `|Pr[Prng(A).main(false) @ &m : res] - Pr[Prng(A).main(true) @ &m : res]|
  <= rounds%r *
     (  `|Pr[Dual(DualReduction(A)).main(false) @ &m : res] - Pr[Dual(DualReduction(A)).main(true) @ &m : res]|
      + `|Pr[Gexp(GexpReal, PrngReduction(A)).main() @ &m : res] - Pr[Gexp(GexpIdeal, PrngReduction(A)).main() @ &m : res]|).
proof. exact (PrngProof.prng_bound A &m). qed.

lemma prf_prng_reduction_queries (A <: PrngAdversary {-Log}) (O <: GexpWorld {-Log}) :
  hoare [Gexp(O, PrngReduction(A)).main : true ==> Log.queries = [] \/ exists g, Log.queries = [(g, 16 + output_bytes)]].
proof. exact (PrngProof.prng_queries A O). qed.

(* A partial converse: an attack on FExp under a known, uniform key is as good an attack on one round's healing. *)
lemma prf_prng_needs_dual (D <: KnownKeyAdversary {-Prng, -Known}) world &m : rounds = 1 =>
  Pr[Prng(AfterCompromise(D)).main(world) @ &m : res] = Pr[Dual(OnKnownKey(D)).main(world) @ &m : res].
proof. exact (PrngProof.healing_is_dual D world &m). qed.

(* ---- Adaptive adversaries that meet the premises ---- *)

lemma fexp_premises_met :
  (forall (O <: GexpOracle), islossless O.query => islossless Replay(O).distinguish) /\
  (forall (O <: GexpWorld {-Log}), hoare [Gexp(O, Replay).main : true ==> within 2 3 Log.queries]).
proof. by split; [exact replay_stops | exact replay_within]. qed.

lemma fexp_caller_premises_met :
  (forall (O <: FExpCall), islossless O.fexp => islossless TwoCalls(O).distinguish) /\
  hoare [Gexp(GexpIdeal, InMemory(TwoCalls)).main : true ==> within 2 1 Log.queries].
proof. by split; [exact two_calls_stops | exact two_calls_within]. qed.

(* ---- Attacks (security/FExpAttacks.ec) ---- *)

(* If K1 ‖ K2 were output, two queries would tell FExp from random. *)
lemma fexp_exposed_seed_broken &m :
  Pr[Gexp(GexpExposed, Replay).main() @ &m : res] = 1%r /\
  Pr[Gexp(GexpIdeal, Replay).main() @ &m : res] <= 1%r / 2%r ^ 256 + 1%r / 2%r ^ 1024.
proof. by split; [exact (replay_exposed &m) | exact (replay_ideal &m)]. qed.

(* Probe asks one context and makes two calls in all, so "at most q and at most sigma" holds with q = sigma = 2, where
   2q(sigma - q) / 2^256 is zero. Yet it tells FExp over a random function, which is what B computes, from ideal. *)
lemma fexp_paper_bound_needs_exact_q &m :
  (forall (O <: GexpWorld {-Log}),
     hoare [Gexp(O, Probe).main : true ==> size (contexts Log.queries) = 1 /\ total_calls Log.queries = 1]) /\
  0%r < 1%r / 2%r ^ 256 - 1%r / 2%r ^ 1024
     <= Pr[Prf(PrfIdeal, B(Probe)).main() @ &m : res] - Pr[Gexp(GexpIdeal, Probe).main() @ &m : res].
proof. by split; [exact probe_spends | exact (probe_advantage &m)]. qed.

(* ---- DExt (security/Samples.ec defines the terms) ---- *)

(* ds are the distributions of v independent samples, and `bin v c` is the binomial coefficient. *)
lemma dext_bound ds w c kept eps :
  0 < c < size ds => all (near_uniform w eps) ds =>
  uniq kept => all (fun p => 0 <= p < dext_blocks (size ds) c * w) kept =>
  sdist (dmap (djoin ds) (fun samples => dext samples w c kept)) (dmap (dbits (size kept)) Some)
    <= 1%r / 2%r * (bin (size ds) c)%r * (2%r * eps) ^ c.
proof. exact (DExtBound.generic_bound ds w c kept eps). qed.

lemma dext3_bound ds eps : size ds = 3 => all (good_sample 64 eps) ds =>
  sdist (dmap (djoin ds) (fun d => dext3 (nth [] d 0) (nth [] d 1) (nth [] d 2))) (dbytes 16) <= 6%r * eps ^ 2.
proof. exact (DExtKeys.three_bound ds eps). qed.

lemma dext4_bound ds eps : size ds = 4 => all (good_sample 43 eps) ds =>
  sdist (dmap (djoin ds) (fun d => dext4 (nth [] d 0) (nth [] d 1) (nth [] d 2) (nth [] d 3))) (dbytes 16)
    <= 12%r * eps ^ 2.
proof. exact (DExtKeys.four_bound ds eps). qed.

(* The paper's Theorem 5.1 has (b/2) (2 eps)^c, which these samples exceed. *)
lemma dext_paper_bound_false :
  let eps = 1%r / 4%r in
  near_uniform 2 eps skewed /\
  (dext_blocks 3 2)%r / 2%r * (2%r * eps) ^ 2 = 8%r / 32%r /\
  9%r / 32%r <= sdist (dmap (djoin [skewed; skewed; skewed]) (fun samples => dext samples 2 2 [0; 1; 2; 3]))
                      (dmap (dbits 4) Some).
proof. exact DExtCounterexample.counterexample. qed.

(* ---- Skye on one X3DH handshake (security/X3dh.ec and security/Ccs.ec) ----

   Adv_ccs <= 2 (v Adv_ddh + DExt's distance + the chance of a refusal + Adv_prf + (2q - 1) tau / 2^256).
   `p_max dsample` is the chance of the likeliest public key. A stays within q and tau whatever function it faces. *)

lemma skye_ccs3
    (A <: CcsAdversary {-Challenger, -Skye, -Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache})
    eps q tau &m :
  both_sides_agree => good_sample 64 eps dsample => 1 <= q => 0 <= tau =>
  (forall (O <: CcsOracles {-A}), islossless O.query => islossless O.challenge => islossless A(O).guess) =>
  (forall (K <: Kdf {-A, -Challenger}), hoare [Ccs(K, A).play : true ==> within q tau Challenger.log]) =>
  `|2%r * Pr[Ccs(Skye, A).main(3) @ &m : res] - 1%r|
  <= 2%r * (3%r * `|Pr[Ddh(ToDdh3(A)).main(true) @ &m : res] - Pr[Ddh(ToDdh3(A)).main(false) @ &m : res]|
     + 6%r * eps ^ 2 + 6%r * p_max dsample
     + `|Pr[Prf(PrfReal, B(ToGexp(A))).main() @ &m : res] - Pr[Prf(PrfIdeal, B(ToGexp(A))).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256).
proof. exact (three_samples A eps q tau &m). qed.

lemma skye_ccs4
    (A <: CcsAdversary {-Challenger, -Skye, -Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache})
    eps q tau &m :
  both_sides_agree => good_sample 43 eps dsample => 1 <= q => 0 <= tau =>
  (forall (O <: CcsOracles {-A}), islossless O.query => islossless O.challenge => islossless A(O).guess) =>
  (forall (K <: Kdf {-A, -Challenger}), hoare [Ccs(K, A).play : true ==> within q tau Challenger.log]) =>
  `|2%r * Pr[Ccs(Skye, A).main(4) @ &m : res] - 1%r|
  <= 2%r * (4%r * `|Pr[Ddh(ToDdh4(A)).main(true) @ &m : res] - Pr[Ddh(ToDdh4(A)).main(false) @ &m : res]|
     + 12%r * eps ^ 2 + 10%r * p_max dsample
     + `|Pr[Prf(PrfReal, B(ToGexp(A))).main() @ &m : res] - Pr[Prf(PrfIdeal, B(ToGexp(A))).main() @ &m : res]|
     + ((2 * q - 1) * tau)%r / 2%r ^ 256).
proof. exact (four_samples A eps q tau &m). qed.

(* The reduction to ButterKnife makes at most q + tau queries. Those to DDH have no oracle. *)
lemma skye_reduction_queries
    (A <: CcsAdversary {-Challenger, -Skye, -Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache})
    (F <: PrfWorld {-A, -Challenger, -Count, -Log, -Cache}) q tau :
  (forall (K <: Kdf {-A, -Challenger}), hoare [Ccs(K, A).play : true ==> within q tau Challenger.log]) =>
  hoare [Prf(F, B(ToGexp(A))).main : true ==> Count.queries <= q + tau].
proof. exact (prf_queries A F q tau). qed.

(* With skye_dext and skye_fexp in the specification's place (security/CcsJasmin.ec), A wins just as often. *)
lemma aesni_skye_ccs (A <: CcsAdversary {-Glob, -Extracted, -Skye, -Challenger}) v &m :
  Pr[Ccs(SkyeCode(Aesni.M), A).main(v) @ &m : res] = Pr[Ccs(Skye, A).main(v) @ &m : res].
proof. exact (aesni_game A v &m). qed.

lemma vaes_skye_ccs (A <: CcsAdversary {-Glob, -Extracted, -Skye, -Challenger}) v &m :
  Pr[Ccs(SkyeCode(Vaes.M), A).main(v) @ &m : res] = Pr[Ccs(Skye, A).main(v) @ &m : res].
proof. exact (vaes_game A v &m). qed.

(* Some function and some adversary meet the premises, and that adversary beats a function that always refuses. *)
lemma skye_premises_met v &m :
  Toy.both_sides_agree /\ good_sample 64 0%r Toy.dsample /\ good_sample 43 0%r Toy.dsample /\
  (forall (O <: CcsOracles), islossless O.query => islossless O.challenge => islossless Curious(O).guess) /\
  (forall (K <: Kdf {-Challenger}), hoare [Ccs(K, Curious).play : true ==> within 2 1 Challenger.log]) /\
  Pr[Ccs(Refuser, Curious).main(v) @ &m : res] = 1%r.
proof. exact (premises_met v &m). qed.
