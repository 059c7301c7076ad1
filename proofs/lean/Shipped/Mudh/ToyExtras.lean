import Shipped.Mudh.Toy

/-! # A signature and a stored state with the toy primitives -/

namespace Shipped.Mudh.ToyExtras
open Rust Toy

/-- It hides nothing. Its tag depends on the associated data. -/
local instance : Ciphers where
  encrypt _ _ ad text := (text, filled 16 (Toy.checksum ad))
  decrypt _ _ ad text tag := if tag = filled 16 (Toy.checksum ad) then some text else none

private instance {ε α : Type} [DecidableEq ε] [DecidableEq α] : DecidableEq (Except ε α)
  | .ok a, .ok b => decidable_of_iff (a = b) (by simp)
  | .error a, .error b => decidable_of_iff (a = b) (by simp)
  | .ok _, .error _ | .error _, .ok _ => isFalse nofun

theorem satisfiable : ExtrasSatisfiable := by
  refine ⟨inferInstance, inferInstance, inferInstance, inferInstance, inferInstance, codecs, fun _ _ _ _ _ _ => if_pos rfl,
    ⟨_, filled 32 3, _, ⟨filled 32 1, rfl⟩, rfl, ?_⟩, ⟨filled 32 1, filled 32 2, _, rfl, ?_⟩, ?_⟩ <;> decide +kernel

end Shipped.Mudh.ToyExtras
