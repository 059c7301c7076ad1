import Shipped.HyperscForgery.Scalars
import Shipped.HyperscStreamForgery.Chain

/-! # Whoever forges a stream and breaks no hash forges its suspect wrap -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Security.Dist Classical
open Security hiding Bytes

private theorem split (d : Dist Outcome) : Pr d (·.forged) ≤ Pr d (fun o => o.forged ∧ ¬o.collided) + Pr d (·.collided) :=
  Rat.le_trans (Pr_mono (q := fun o => o.forged ∧ ¬o.collided ∨ o.collided) fun o h => (em o.collided).symm.imp_left (⟨h, ·⟩)) Pr_or

variable [NistP256] [Hashes] [BasePoint] [Algebra]

private theorem pointing_asks (A : Adversary Query Answer (List Sealed × Received)) (log allowed) :
    (pointing A log).Asks allowed ↔ A.Asks allowed := by
  induction A generalizing log allowed <;> simp only [pointing, Adversary.Asks, *]

private theorem pointing_runs (O : Oracle Table Query Answer) (A : Adversary Query Answer (List Sealed × Received)) (table log f) :
    (run (recorded O) (pointing A log) (table, log)).mean f =
      (run (recorded O) A (table, log)).mean fun r => f (r.1.2.suspect r.2.2, r.2) := by
  induction A generalizing table log with
  | done => rfl
  | draw d next ih => exact d.mean_congr fun _ => ih ..
  | ask q next ih => exact (O q table).mean_congr fun _ => ih ..

private theorem made_of_suspect {r : Received} {log} (made : (r.suspect log).Made log) : ∀ f ∈ r.wraps, f.Made log := by
  unfold Received.suspect at made
  cases found : r.wraps.find? fun f => ¬f.Made log with
  | none => simpa using List.find?_eq_none.1 found
  | some f => exact absurd (by rwa [found] at made) (by simpa using List.find?_some found : ¬f.Made log)

variable [Blake3] [Curve]

private theorem reduces (keys : Dist Scalar) (A : StreamAttacker) :
    Pr (streamGame keys A) (fun o => o.forged ∧ ¬o.collided) ≤ Pr (game keys (single A)) (·.forged) := by
  simp only [streamGame, game, single, Pr, mean_bind, mean_pure, pointing_runs]
  refine keys.mean_mono fun x => mean_mono _ fun _ => mean_mono _ fun _ => indicator_mono ?_
  exact fun ⟨⟨explains, chained, accepted, new⟩, free⟩ => ⟨accepted, fun made => new (genuine explains chained (made_of_suspect made) free)⟩

theorem stream_bound {B F} (wraps : Unforgeable B F) : StreamUnforgeable B F where
  queries _ _ := pointing_asks _ _
  bound keys A N S loss nonzero within nonneg either :=
    Rat.le_trans (split _) (Rat.add_le_add_right.2 (Rat.le_trans (reduces keys A) (wraps keys (single A) N S loss nonzero within nonneg either)))

end Shipped.Hypersc.Forgery
