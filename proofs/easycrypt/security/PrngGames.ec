(* The game for the paper's PRF-PRNG (its Appendix D), and two reductions.

   The state starts uniform, as Skye leaves it. In each round the adversary sees the last output, may
   take the state, and then names the input of the update or asks for a secret one. The state is safe
   until it is taken, and again after a secret input: that is the healing. In the ideal world a safe
   update gives a uniform state and output. At the end the adversary gets the state too, so a safe state
   is as good as a fresh key: FExp's bound covers its use as a PRF, and earlier outputs stay random. *)

require import AllCore List Distr.
from Jasmin require import JWord.
require import SpecBlock SpecFExp SpecMessaging Games.

(* Nothing is assumed of these, so the theorems hold for every value. *)
op rounds : int.
op output_bytes : int.
op secret_input : Gamma distr.

type Update = Block * W8.t list.

op real_update (state : Block) (input : Gamma option) : Update distr =
  dmap (oapp dunit secret_input input) (fun gamma => prf_prng_update state gamma output_bytes).

op random_update : Update distr = dbytes 16 `*` dbytes output_bytes.

module type PrngAdversary = {
  proc take_state(output : W8.t list) : bool
  proc choose(state : Block option) : Gamma option
  proc distinguish(state : Block, output : W8.t list) : bool
}.

module Prng (A : PrngAdversary) = {
  var state : Block
  var output : W8.t list
  var safe : bool

  proc ask() = {
    var taken, input;
    taken <@ A.take_state(output);
    if (taken) { safe <- false; input <@ A.choose(Some state); } else { input <@ A.choose(None); }
    if (input = None) { safe <- true; }
    return input;
  }

  proc play(ideal : bool, n : int) = {
    var input;
    while (0 < n) {
      input <@ ask();
      (state, output) <$ if ideal /\ safe then random_update else real_update state input;
      n <- n - 1;
    }
  }

  proc start(ideal : bool, n : int) = {
    state <$ dbytes 16;
    output <- [];
    safe <- true;
    play(ideal, n);
  }

  proc main(ideal : bool) = {
    var b;
    start(ideal, rounds);
    b <@ A.distinguish(state, output);
    return b;
  }
}.

(* ---- The dual PRF: FExp keyed by its context, on one known key. ButterKnife's designers do not claim it. ---- *)

module type DualAdversary = {
  proc key() : Block
  proc distinguish(y : Update) : bool
}.

module Dual (D : DualAdversary) = {
  proc main(ideal : bool) = {
    var key, y, b;
    key <@ D.key();
    y <$ if ideal then random_update else real_update key None;
    b <@ D.distinguish(y);
    return b;
  }
}.

(* ---- Both reductions play ideal rounds before a random round j, and real ones after it ---- *)

module Around (A : PrngAdversary) = {
  var j : int
  var input : Gamma option

  proc before(round : int) = {
    j <- round;
    Prng(A).start(true, j);
    input <@ Prng(A).ask();
  }

  proc after(y : Update) = {
    var b;
    (Prng.state, Prng.output) <- y;
    Prng(A).play(false, rounds - j - 1);
    b <@ A.distinguish(Prng.state, Prng.output);
    return b;
  }
}.

(* Uses its challenge if round j has a secret input. *)
module DualReduction (A : PrngAdversary) : DualAdversary = {
  proc key() = {
    var j;
    j <$ drange 0 rounds;
    Around(A).before(j);
    return Prng.state;
  }

  proc distinguish(y : Update) = {
    var b;
    if (Around.input <> None) { y <- prf_prng_update Prng.state (oget Around.input) output_bytes; }
    b <@ Around(A).after(y);
    return b;
  }
}.

(* Uses its oracle if round j has a safe state and a known input. *)
module PrngReduction (A : PrngAdversary) (O : GexpOracle) = {
  proc at(j : int) = {
    var out, y, b;
    Around(A).before(j);
    if (Prng.safe /\ Around.input <> None) {
      out <@ O.query(oget Around.input, 16 + output_bytes);
      y <- split_state out output_bytes;
    } else {
      y <$ if Prng.safe then random_update else real_update Prng.state Around.input;
    }
    b <@ Around(A).after(y);
    return b;
  }

  proc distinguish() = {
    var j, b;
    j <$ drange 0 rounds;
    b <@ at(j);
    return b;
  }
}.

(* ---- The converse: whoever tells FExp under a known, uniform key from random attacks the healing ---- *)

module type KnownKeyAdversary = { proc distinguish(key : Block, y : Update) : bool }.

module Known = { var key : Block }.

module OnKnownKey (D : KnownKeyAdversary) : DualAdversary = {
  proc key() = { Known.key <$ dbytes 16; return Known.key; }
  proc distinguish(y : Update) = { var b; b <@ D.distinguish(Known.key, y); return b; }
}.

module AfterCompromise (D : KnownKeyAdversary) : PrngAdversary = {
  proc take_state(output : W8.t list) = { return true; }
  proc choose(state : Block option) : Gamma option = { Known.key <- oget state; return None; }
  proc distinguish(state : Block, output : W8.t list) = { var b; b <@ D.distinguish(Known.key, (state, output)); return b; }
}.
