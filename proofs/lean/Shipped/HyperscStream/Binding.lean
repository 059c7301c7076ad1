import Shipped.HyperscStream.Formats
import Shipped.HyperscStream.Open

/-! # Nothing but a start of the sealed stream opens

Two runs from one state stay together until their pieces differ. Two chunks that one state accepts have one digest. -/

namespace Shipped.Hypersc.Stream
open Rust

variable [Hashes] [Blake3] [NistP256] [BasePoint]

private theorem breaks {b a o piece other m m' o₁ o₂} (one : Checked b a o piece m o₁) (two : Checked b a o other m' o₂)
    (differ : other ≠ piece) : Breaks b a o piece other := by
  have checked := two
  cases one with
  | block _ _ stage | head _ _ stage =>
    refine .wrap (by simp [stage]) (fun same => ?_) checked
    cases two <;> simp_all
  | chunk link c d _ stage digest =>
    cases two with
    | block _ _ stage' | head _ _ stage' => cases stage.symm.trans stage'
    | chunk link' c' d' _ stage' digest' =>
      obtain rfl : d = d' := by simp_all
      by_cases collide : mask_chunk o.k d c ≠ mask_chunk o.k d c' ∧ Blake3.hash (mask_chunk o.k d c) = Blake3.hash (mask_chunk o.k d c')
      · exact .blake3 stage collide.1 collide.2
      refine .sha256 stage rfl rfl rfl rfl (fun same => ?_) (by rw [← inputs.chunk_digest, ← inputs.chunk_digest, digest, digest'])
      obtain ⟨_, _, rfl, hashes⟩ := Input.chunk_digest.inj (injective.sha256 same)
      have texts := congrArg (mask_chunk o.k d) (Decidable.not_not.1 fun h => collide ⟨h, hashes⟩)
      simp only [mask_chunk_twice] at texts
      exact differ (texts ▸ rfl)

theorem binds (codec : Codec) : Binds := by
  intro b a o pieces text last others text' last' one finished two
  have over {o : Opening} {front text o' m} (ended : finish_opening o = .ok ()) : open_piece o b a front text ≠ .returns (.ok (), o', m) := by
    obtain ⟨_, _, h⟩ := refusals.final o b a front text (.inr ((refusals.finish o).1 ended))
    simp [h]
  induction one generalizing others text' with
  | nil =>
    cases two with
    | nil => exact .inl (by simp)
    | cons step => exact (over finished step).elim
  | @cons o _ _ piece _ _ _ step _ later =>
    cases two with
    | nil => exact .inl ⟨List.nil_prefix, List.nil_prefix, fun ended => (over ended step).elim⟩
    | @cons _ _ _ other _ _ _ step' rest =>
      by_cases same : other = piece
      · subst same
        cases step.symm.trans step'
        obtain agree | ⟨common, first, second, _, _, left, right, opens, broken⟩ := later _ _ finished rest
        · exact .inl (by simpa [List.prefix_append_right_inj] using agree)
        · exact .inr ⟨other :: common, first, second, _, _, by simpa using left, by simpa using right, .cons step opens, broken⟩
      · exact .inr ⟨[], piece, other, _, o, by simp, by simp, .nil _, breaks ((accepts codec ..).1 step) ((accepts codec ..).1 step') same⟩

end Shipped.Hypersc.Stream
