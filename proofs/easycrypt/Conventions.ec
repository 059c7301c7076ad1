(* How the exports' memory and status codes stand for the specification's values.
   These are the only definitions of ours that Theorems.ec mentions. *)

require import AllCore List.
from Jasmin require import JWord JMemory.
require import SpecPrelude SpecBlock SpecDExt SpecSkye.

(* The n bytes at address p. *)
op bytes_at (m : global_mem_t) (p n : int) : W8.t list = mkseq (fun i => m.[p + i]) n.

(* The `count` samples at address p. *)
op samples_at (m : global_mem_t) (p count : int) : Sample list =
  mkseq (fun i => bytes_at m (p + 32 * i) 32) count.

op refusal_status (cause : Refusal) : int =
  with cause = SampleCount => 1
  with cause = ZeroSample => 2
  with cause = RepeatedSample => 3.

(* How skye_dext reports a result: the key, zero on a refusal, and a status. *)
op key_and_status (r : (Block, Refusal) result) : Block * int =
  with r = Ok key => (key, 0)
  with r = Err cause => (nseq 16 W8.zero, refusal_status cause).
