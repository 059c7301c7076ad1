import SkyePaper.KeyLength
import SkyePaper.Prng
import SkyePaper.Table
import SkyePaper.Unhealed

/-! # The Skye paper's other theorems

Each proves a statement of `SkyePaper/Statements.lean`, for the reductions named. -/

namespace SkyePaper

theorem theorem_b1 : TheoremB1 := b1

theorem theorem_b2 : TheoremB2 := b2

theorem table_3 : Table3 := table3

theorem corollary_5_2_1 (dropped : Nat) : Corollary dropped (8 + dropped) Security.binomial := corollary dropped

theorem corollary_5_2_1_as_published : ¬Corollary 0 6 blocks := fun claimed =>
  let ⟨fits, sources, three, cited, far⟩ := paper_corollary_false
  far <| claimed 256 252 2 106 128 sources _ (by omega) (by omega) cited
    ⟨List.nodup_range, by simp [three, blocks, Spec.div_ceil]⟩ (three.symm ▸ fits)

theorem theorem_d1 : TheoremD1 toCcs toFExp toDual := d1

theorem prf_is_not_enough : PrfIsNotEnough (·.via twice ()) checking := tagged_broken

end SkyePaper
