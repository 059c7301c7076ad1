(* The security theorems. security/Games.ec defines the prf and gexp games, on the specification in specs/.

   `Pr[G.main() @ &m : res]` is the chance that the adversary answers true in the game G, and an advantage is the
   distance between two such chances. `A <: T {-X}` is any adversary that does not touch the variables of X.
   The premise with `islossless` says that A stops. The one with `within q tau` says that, in the ideal game, A asks
   at most q distinct contexts, whose longest answers take at most tau counter calls in all and 2^128 each.

   No theorem assumes that ButterKnife is a PRF: each bound holds the advantage of an explicit reduction against it.
   The theorems about Jasmin code use Theorems.ec, and so the two assumptions of AesTies.ec. *)

require import AllCore List Distr.
from Jasmin require import JWord JMemory.
require import Games FExpReduction FExpJasmin FExpAttacks.
require import ChainGames PrngGames.
require ChainProof PrngProof.
require Aesni Vaes FExpAnyPrf FExpBound.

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

(* Adv_dual is needed: an attack on FExp under a known, uniform key is as good an attack on the healing. *)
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
