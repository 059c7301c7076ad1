import Security.Skye.Ddh
import Security.Skye.Expansion
import Security.Skye.Refusals

/-! Skye's bound, from its three steps: DDH, extraction and expansion. -/

namespace Security.Skye
open Dist

theorem mixed_eq (dh : Dh) (A : CcsAdversary) (v : Nat) :
    mixed dh (ccs skye v A) v = Spec.extract <$> dh.fresh.times v >>= keyed dh A := by
  rw [bind_map_left]
  refine (times_length _ v).bind_congr fun samples length => bind_congr fun h => ?_
  simp only [ccs, List.take_left' length]; rfl

theorem three_steps {dh : Dh} (agrees : dh.Agrees) (A : CcsAdversary) {v : Nat} {δ : Rat} (pos : 0 < v) (few : v ≤ 4)
    (close : (Spec.extract <$> dh.fresh.times v).Near (.ok <$> randomBytes 16) δ) :
    ccsAdvantage dh skye v A ≤ 2 * (v * ddhAdvantage dh (toDdh skye dh v A) + δ
      + advantage (fexpReal (toFExp dh A)) (fexpIdeal (toFExp dh A))) := by
  have extraction := close.advantage (keyed dh A)
  rw [← mixed_eq, ← toFExp_real] at extraction
  rw [← ddh_step agrees skye A pos few]
  simp only [ccsAdvantage, advantage, toFExp_ideal] at extraction ⊢
  grind [Rat.abs]

theorem bound {B : FExpAdversary Bool → PrfAdversary Bool} (fexp : FExpBound B) :
    SkyeCcs skye (toDdh skye) fun dh A => B (toFExp dh A) := by
  intro dh A q τ within
  have within := toFExp_asks dh within
  have expansion := (fexp (toFExp dh A) q τ).1 within.always
  refine ⟨(fexp _ q τ).2 within, fun ε p agrees rare => ⟨fun good => ?_, fun good => ?_⟩⟩
  · have := three_steps agrees A (by omega) (by omega) (extract_three rare good)
    generalize (((2 * q - 1) * τ : Nat) : Rat) / 2 ^ 256 = collision at *
    simp only [Rat.natCast_ofNat] at this; grind
  · have := three_steps agrees A (by omega) (by omega) (extract_four rare good)
    generalize (((2 * q - 1) * τ : Nat) : Rat) / 2 ^ 256 = collision at *
    simp only [Rat.natCast_ofNat] at this; grind

end Security.Skye
