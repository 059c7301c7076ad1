(* The game of chosen-context security (CCS) for a key derivation function on the X3DH source, and
   the reductions that Skye's bound names.

   The adversary sees the public keys, and asks for keys under contexts and lengths of its choice. A
   challenge is answered with the derived key or with random bytes, as a hidden bit says. It must guess the bit:

     Adv_ccs(A) = `| 2%r * Pr[Ccs(K, A).main(v) @ &m : res] - 1%r |

   It may make several challenges; the usual game has one. A refusal by the function counts for the
   adversary, since a random answer is never a refusal. *)

require import AllCore List Distr DBool.
from Jasmin require import JWord.
require import SpecPrelude SpecDExt SpecFExp SpecSkye Games X3dh.

module type Kdf = {
  proc init(samples : Sample list) : unit
  proc derive(gamma : Gamma, n : W64.t) : W8.t list option
}.

module type CcsOracles = {
  proc query(gamma : Gamma, n : W64.t) : W8.t list option
  proc challenge(gamma : Gamma, n : W64.t) : W8.t list option
}.

module type CcsAdversary (O : CcsOracles) = { proc guess(publics : Point list) : bool }.

(* A challenge's context is used once only. `log` holds what was answered, the newest first. *)
module Challenger (K : Kdf) : CcsOracles = {
  var bit : bool
  var log : (Gamma * int) list
  var challenged : Gamma list

  proc query(gamma : Gamma, n : W64.t) = {
    var y <- None;
    if (! fit32 gamma \in challenged) {
      log <- (fit32 gamma, W64.to_uint n) :: log;
      y <@ K.derive(fit32 gamma, n);
    }
    return y;
  }

  proc challenge(gamma : Gamma, n : W64.t) = {
    var random;
    var y <- None;
    if (! fit32 gamma \in unzip1 log) {
      log <- (fit32 gamma, W64.to_uint n) :: log;
      challenged <- fit32 gamma :: challenged;
      y <@ K.derive(fit32 gamma, n);
      random <$ dbytes (W64.to_uint n);
      y <- if bit then y else Some random;
    }
    return y;
  }
}.

module Ccs (K : Kdf) (A : CcsAdversary) = {
  proc play(publics : Point list, samples : Sample list) = {
    var guess;
    K.init(samples);
    Challenger.log <- [];
    Challenger.challenged <- [];
    Challenger.bit <$ {0,1};
    guess <@ A(Challenger(K)).guess(publics);
    return guess = Challenger.bit;
  }

  proc main(v : int) = {
    var publics, samples, win;
    (publics, samples) <@ X3dh.handshake(v);
    win <@ play(publics, samples);
    return win;
  }
}.

(* ---- Skye, as specified ---- *)

op unless_refused (r : ('a, Refusal) result) : 'a option =
  with r = Ok y => Some y
  with r = Err _ => None.

module Skye : Kdf = {
  var samples : Sample list

  proc init(source : Sample list) = { samples <- source; }

  proc derive(gamma : Gamma, n : W64.t) = { return unless_refused (skye samples gamma (W64.to_uint n)); }
}.

(* ---- The reductions to DDH and to FExp. Each runs A once. ---- *)

(* A handshake whose sample i, counted from 0, is gz, made from the public keys gx and gy. The samples
   before it are random, and those after it are real. *)
module Embed = {
  proc handshake(i : int, gx gy gz : Point) : Point list * Sample list = {
    var ika, eka, ikb, spk, opk, r0, r1, r2, publics, dh;
    ika <$ dsecret;  eka <$ dsecret;  ikb <$ dsecret;  spk <$ dsecret;  opk <$ dsecret;
    r0 <$ dsecret;  r1 <$ dsecret;  r2 <$ dsecret;
    if (i = 0) {
      publics <- [gx; public eka; public ikb; gy; public opk];
      dh <- [gz; x25519 eka (public ikb); x25519 eka gy; x25519 eka (public opk)];
    } elif (i = 1) {
      publics <- [public ika; gx; gy; public spk; public opk];
      dh <- [public r0; gz; x25519 spk gx; x25519 opk gx];
    } elif (i = 2) {
      publics <- [public ika; gx; public ikb; gy; public opk];
      dh <- [public r0; public r1; gz; x25519 opk gx];
    } else {
      publics <- [public ika; gx; public ikb; public spk; gy];
      dh <- [public r0; public r1; public r2; gz];
    }
    return (publics, map encode dh);
  }
}.

module ToDdh (A : CcsAdversary) = {
  proc run(v : int, gx gy gz : Point) = {
    var i, publics, samples, win;
    i <$ drange 0 v;
    (publics, samples) <@ Embed.handshake(i, gx, gy, gz);
    win <@ Ccs(Skye, A).play(publics, take v samples);
    return win;
  }
}.

module ToDdh3 (A : CcsAdversary) : DdhAdversary = {
  proc distinguish(gx gy gz : Point) = { var win; win <@ ToDdh(A).run(3, gx, gy, gz); return win; }
}.

module ToDdh4 (A : CcsAdversary) : DdhAdversary = {
  proc distinguish(gx gy gz : Point) = { var win; win <@ ToDdh(A).run(4, gx, gy, gz); return win; }
}.

(* One gexp query for each query or challenge of A, with the same context and length. *)
module Forward (O : GexpOracle) : Kdf = {
  proc init(samples : Sample list) = { }

  proc derive(gamma : Gamma, n : W64.t) = { var y; y <@ O.query(gamma, W64.to_uint n); return Some y; }
}.

module (ToGexp (A : CcsAdversary) : GexpAdversary) (O : GexpOracle) = {
  proc distinguish() = {
    var publics, samples, win;
    (publics, samples) <@ X3dh.handshake(0);
    win <@ Ccs(Forward(O), A).play(publics, samples);
    return win;
  }
}.
