import Rust.Library
import Spec.Chain

/-! # The trait `FExp`, as its implementation `Definition` has it

The crate implements it with the exports `fexp_xor` and `chain_step`, whose contracts name the same two
functions of the specification. -/

namespace Rust.FExp

/-- The first `n` bytes. Each list here has exactly that many. -/
def first (n : Nat) (bytes : List U8) : Bytes n := Vector.ofFn (bytes.getD · 0)

def fexp_xor (data : List U8) (key : Bytes 16) (gamma : Bytes 32) : List U8 :=
  Spec.fexp_xor key.toList gamma.toList data

/-- `ck_(i+1) ‖ id`, and message key `i`. -/
def chain_step (chain : Bytes 32) (i : U64) (_message_key : Bytes 80) : Bytes 32 × Bytes 80 :=
  let id := Bytes.part 16 16 chain
  let step := Spec.chain_step (Bytes.part 0 16 chain).toList id.toList i
  (Bytes.join (first 16 step.1) id, first 80 step.2)

end Rust.FExp
