(* The game for the message-key chain, and its reduction to ButterKnife.

   The adversary names the chain. It then gets the first `chain_length` message keys and the chain key
   after them, or as many uniform strings. That the message keys look random to one who has the later
   chain key is forward secrecy. *)

require import AllCore List Distr DList.
from Jasmin require import JWord.
require import SpecBlock SpecChain SpecMessaging Games.

(* Nothing is assumed of it, so the theorems hold for every value. *)
op chain_length : int.

(* Step i, on the message keys so far and the chain key. *)
op advance (id : Block) (chain : MessageKey list * Block) (i : int) : MessageKey list * Block =
  let step = chain_step chain.`2 id (W64.of_int i) in (rcons chain.`1 step.`2, step.`1).

module type ChainAdversary = {
  proc name() : Block
  proc distinguish(message_keys : MessageKey list, chain_key : Block) : bool
}.

module ChainGame (A : ChainAdversary) = {
  proc real() = {
    var id, keys, key, b;
    id <@ A.name();
    key <$ dbytes 16;
    (keys, key) <- foldl (advance id) ([], key) (range 0 chain_length);
    b <@ A.distinguish(keys, key);
    return b;
  }

  proc ideal() = {
    var id, keys, key, b;
    id <@ A.name();
    keys <$ dlist (dbytes 80) chain_length;
    key <$ dbytes 16;
    b <@ A.distinguish(keys, key);
    return b;
  }
}.

(* What a step keeps of ButterKnife's output: the next chain key and the message key. *)
op kept (y : W8.t list) : Block * MessageKey = split_state (mkseq (fun i => nth W8.zero y (32 + i)) 96) 80.

(* Draws the message keys before a random step j, asks its oracle for step j, and computes the rest. *)
module ChainReduction (A : ChainAdversary) (F : PrfOracle) = {
  proc at(j : int) = {
    var id, keys, key, y, b;
    id <@ A.name();
    keys <$ dlist (dbytes 80) j;
    y <@ F.f(join id (SpecPrelude.u128_to_be_bytes (W128.of_int (W64.to_uint (W64.of_int j)))));
    (keys, key) <- (rcons keys (kept y).`2, (kept y).`1);
    (keys, key) <- foldl (advance id) (keys, key) (range (j + 1) chain_length);
    b <@ A.distinguish(keys, key);
    return b;
  }

  proc distinguish() = {
    var j, b;
    j <$ drange 0 chain_length;
    b <@ at(j);
    return b;
  }
}.
