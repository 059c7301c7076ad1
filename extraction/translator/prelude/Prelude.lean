/-! The parts of Rust's library that the specifications use.
skye-translator copies this file from extraction/translator/prelude. Edit it only there. -/

namespace Spec

/-- `usize::div_ceil`. -/
def div_ceil (a b : Nat) : Nat := (a + b - 1) / b

/-- `usize::saturating_sub`. -/
def saturating_sub (a b : Nat) : Nat := a - b

/-- `u128::to_be_bytes`. -/
def u128_to_be_bytes (w : BitVec 128) : List (BitVec 8) :=
  (List.range 16).map (fun i => w.extractLsb' (8 * (15 - i)) 8)

/-- `u128::from_le_bytes`. -/
def u128_from_le_bytes (bytes : List (BitVec 8)) : BitVec 128 :=
  bytes.foldr (fun byte high => (high <<< 8) ||| byte.setWidth 128) 0#128

end Spec
