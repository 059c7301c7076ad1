(* The two games of the Skye paper that FExp's bound relates, on the extracted specification.

   An adversary's advantage is the distance between its chances of answering true:

     Adv_prf(D)  = `| Pr[Prf(PrfReal, D).main() @ &m : res]   - Pr[Prf(PrfIdeal, D).main() @ &m : res] |
     Adv_gexp(A) = `| Pr[Gexp(GexpReal, A).main() @ &m : res] - Pr[Gexp(GexpIdeal, A).main() @ &m : res] |

   Security.ec states the bound between them. *)

require import AllCore List FMap Distr DList.
from Jasmin require import JWord.
require import SpecPrelude SpecBlock SpecButterKnife SpecFExp.

(* n uniform bytes, and none if n <= 0. *)
op dbytes (n : int) : W8.t list distr = dlist W8.dword n.

(* The specification's arrays are lists, and it reads a missing byte as zero. Both games therefore cut or
   pad an input to 32 bytes; otherwise two lists that stand for one array would tell real from ideal. *)
op fit32 (x : W8.t list) : W8.t list = mkseq (nth W8.zero x) 32.

(* ---- prf: ButterKnife against a random function from 32 bytes, tweak ‖ block, to 128 ---- *)

module type PrfOracle = { proc f(x : W8.t list) : W8.t list }.
module type PrfWorld = { proc init() : unit  include PrfOracle }.
module type PrfAdversary (F : PrfOracle) = { proc distinguish() : bool }.

module PrfReal : PrfWorld = {
  var key : Block

  proc init() = { key <$ dbytes 16; }

  proc f(x : W8.t list) = { return butterknife key (block_at x 0) (block_at x 16); }
}.

module PrfIdeal : PrfWorld = {
  var table : (W8.t list, W8.t list) fmap

  proc init() = { table <- empty; }

  proc f(x : W8.t list) = {
    var y;
    y <$ dbytes 128;
    if (x \notin table) { table.[x] <- y; }
    return oget table.[x];
  }
}.

(* Every query counts, repeated or not. *)
module Count = { var queries : int }.

module Counted (F : PrfOracle) : PrfOracle = {
  proc f(x : W8.t list) = {
    var y;
    Count.queries <- Count.queries + 1;
    y <@ F.f(fit32 x);
    return y;
  }
}.

module Prf (F : PrfWorld) (D : PrfAdversary) = {
  proc main() = {
    var b;
    Count.queries <- 0;
    F.init();
    b <@ D(Counted(F)).distinguish();
    return b;
  }
}.

(* ---- gexp: FExp against an endless random string for each context, of which a query gets n bytes ---- *)

module type GexpOracle = { proc query(gamma : Gamma, n : int) : W8.t list }.
module type GexpWorld = { proc init() : unit  include GexpOracle }.
module type GexpAdversary (O : GexpOracle) = { proc distinguish() : bool }.

module GexpReal : GexpWorld = {
  var key : Block

  proc init() = { key <$ dbytes 16; }

  proc query(gamma : Gamma, n : int) = { return fexp key gamma n; }
}.

module GexpIdeal : GexpWorld = {
  var drawn : Gamma -> W8.t list

  proc init() = { drawn <- fun _ => []; }

  proc query(gamma : Gamma, n : int) = {
    var more;
    more <$ dbytes (n - size (drawn gamma));
    drawn <- drawn.[gamma <- drawn gamma ++ more];
    return take n (drawn gamma);
  }
}.

(* The queries so far, the newest first. *)
module Log = { var queries : (Gamma * int) list }.

module Logged (O : GexpOracle) : GexpOracle = {
  proc query(gamma : Gamma, n : int) = {
    var y;
    Log.queries <- (fit32 gamma, n) :: Log.queries;
    y <@ O.query(fit32 gamma, n);
    return y;
  }
}.

module Gexp (O : GexpWorld) (A : GexpAdversary) = {
  proc main() = {
    var b;
    Log.queries <- [];
    O.init();
    b <@ A(Logged(O)).distinguish();
    return b;
  }
}.

(* ---- What a gexp adversary spends ---- *)

(* The counter calls B_0, B_1, ... that an output of n bytes takes. *)
op calls (n : int) : int = div_ceil (saturating_sub n 96) 128.

(* The distinct contexts. *)
op contexts (log : (Gamma * int) list) : Gamma list = undup (unzip1 log).

(* The counter calls of the longest query on gamma. *)
op calls_on (log : (Gamma * int) list) (gamma : Gamma) : int =
  with log = [] => 0
  with log = query :: older =>
    if query.`1 = gamma then max (calls query.`2) (calls_on older gamma) else calls_on older gamma.

op total_calls (log : (Gamma * int) list) : int = sumz (map (calls_on log) (contexts log)).

(* At most q contexts and tau counter calls, and no context's 128-bit counter wraps. *)
op within (q tau : int) (log : (Gamma * int) list) : bool =
  size (contexts log) <= q /\ total_calls log <= tau /\ forall gamma, calls_on log gamma <= 2 ^ 128.
