(* The parts of Rust's library that the specifications use.
   skye-translator copies this file from extraction/translator/prelude. Edit it only there. *)

require import AllCore IntDiv List.
from Jasmin require import JWord.

(* `Result<T, E>`. *)
type ('t, 'e) result = [Ok of 't | Err of 'e].

(* `let x = r?; rest x`. *)
op and_then ['t 'u 'e] (r : ('t, 'e) result) (rest : 't -> ('u, 'e) result) : ('u, 'e) result =
  with r = Ok x => rest x
  with r = Err e => Err e.

(* `usize::div_ceil`. *)
op div_ceil (a b : int) : int = (a + b - 1) %/ b.

(* `usize::saturating_sub`. *)
op saturating_sub (a b : int) : int = max 0 (a - b).

(* `u128::to_be_bytes`. Byte 0 of `\bits8` is the least significant. *)
op u128_to_be_bytes (w : W128.t) : W8.t list = mkseq (fun i => w \bits8 (15 - i)) 16.

(* `u128::from_le_bytes`. *)
op u128_from_le_bytes (bytes : W8.t list) : W128.t = W16u8.pack16 bytes.
