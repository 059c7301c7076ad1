(* The terms in which DExt's bounds are stated. `sdist` is statistical distance, and `djoin ds` draws
   one value from each of the distributions ds, independently. *)

require import AllCore List IntDiv Distr DBool DList SDist.
from Jasmin require import JWord.
require import SpecPrelude SpecDExt.

(* w uniform bits. *)
op dbits (w : int) : bool list distr = dlist dbool w.

(* d always gives w bits, and is within eps of uniform. *)
op near_uniform (w : int) (eps : real) (d : bool list distr) : bool =
  is_lossless d /\ (forall x, x \in d => size x = w) /\ sdist d (dbits w) <= eps.

(* b, the number of blocks that DExt makes of v samples. *)
op dext_blocks (v c : int) : int = (v - c) %/ div_ceil c 2 + 1.

(* Bits 8, ..., w + 7 of a sample read little-endian. *)
op sample_bits (w : int) (d : Sample) : bool list =
  mkseq (fun t => (nth W8.zero d (1 + t %/ 8)).[t %% 8]) w.

(* A source of samples whose bits 8, ..., w + 7 are within eps of uniform. *)
op good_sample (w : int) (eps : real) (d : Sample distr) : bool =
  is_lossless d /\ sdist (dmap d (sample_bits w)) (dbits w) <= eps.

(* The counterexample's source: two uniform bits, with the number 1 replaced by 0. *)
op skewed : bool list distr = dmap (dbits 2) (fun z => if z = [true; false] then [false; false] else z).
