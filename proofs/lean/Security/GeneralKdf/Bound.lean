import Security.GeneralKdf.Hybrid
import Security.GeneralKdf.Numbering
import Spec.GeneralKdf

/-! The bound on HKDF followed by FExp, from its two stages and FExp's bound for one context. -/

namespace Security.GeneralKdf
open Dist

theorem is_fexp : IsFExp Spec.expand_okm := fun key γ n short long => by
  rw [Spec.expand_okm, Spec.block_at, range_map_getD (by simp [short]), range_map_getD (by simp [short, long]),
    List.drop_zero, List.take_left' short, List.drop_left' short, List.take_of_length_le (Nat.le_of_eq long)]

theorem bound {expand : Bytes → Nat → Bytes} {B : FExpAdversary Bool → PrfAdversary Bool} (isFExp : IsFExp expand)
    (fexp : FExpBound B) : GeneralKdfBound expand fun u A => B (toFExp expand u A) := by
  intro A Q u τ noWrap derives
  have asks := numbered_asks derives
  have within : (toFExp expand u A).Asks (Within 1 τ) :=
    always_of_forall (atNumber_asks noWrap (asks.mono fun _ all q member => (all q member).2))
  refine ⟨(fexp _ 1 τ).2 within, fun source p rare => ?_⟩
  have guessing := numbered_real expand (derives.mono fun _ h => h.1) rare
  have expansion := Rat.mul_le_mul_of_nonneg_left ((fexp _ 1 τ).1 within.always) (Rat.natCast_nonneg (a := u))
  rw [← hybrid_step isFExp (asks.mono fun _ all q member => (all q member).1), Nat.one_mul] at expansion
  rw [kdfAdvantage, numbered_ideal]
  exact Rat.le_trans (advantage_triangle ..)
    (Rat.le_trans (Rat.add_le_add_right.2 guessing) (Rat.add_le_add_left.2 expansion))

end Security.GeneralKdf
