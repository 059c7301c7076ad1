import MachineCode.Aesni.ChainStep
import MachineCode.Aesni.Dext
import MachineCode.Aesni.Fexp
import MachineCode.Aesni.FexpStep
import MachineCode.Avx512.Fexp
import MachineCode.Neon.ChainStep
import MachineCode.Neon.Dext
import MachineCode.Neon.Fexp
import MachineCode.Neon.FexpStep
import MachineCode.Vaes.ChainStep
import MachineCode.Vaes.Dext
import MachineCode.Vaes.Fexp
import MachineCode.Vaes.FexpStep
import Security.Machine.Chain
import Security.Machine.FExp
import Security.Machine.Skye
import Security.Machine.Witness
import Security.Numbers

/-! # The crate's object code is secure

Each theorem proves a statement of `Security/Games.lean`, for the reductions named, about what the decoder found in the
built crate. The workloads are those of `Security/Numbers.lean`. -/

namespace Security.Machine
open MachineCode (Small)

open Generated in
def backEnds : List BackEnd :=
  [⟨Aesni.fexp, Aesni.fexp_step, Aesni.chain_step, Aesni.dext, Aesni.fexp⟩,
    ⟨Vaes.fexp, Vaes.fexp_step, Vaes.chain_step, Vaes.dext, Vaes.fexp⟩,
    ⟨Avx512.fexp, Vaes.fexp_step, Vaes.chain_step, Vaes.dext, Vaes.fexp⟩,
    ⟨Neon.fexp, Neon.fexp_step, Neon.chain_step, Neon.dext, Neon.fexp⟩]

variable {code : BackEnd} (shipped : code ∈ backEnds)
include shipped

open MachineCode in
theorem meets : code.Meets := by
  simp only [backEnds, List.mem_cons, List.not_mem_nil, or_false] at shipped
  obtain rfl | rfl | rfl | rfl := shipped
  · exact ⟨Aesni.fexp, Aesni.fexp_step, Aesni.chain_step, Aesni.dext, Aesni.fexp⟩
  · exact ⟨Vaes.fexp, Vaes.fexp_step, Vaes.chain_step, Vaes.dext, Vaes.fexp⟩
  · exact ⟨Avx512.fexp, Vaes.fexp_step, Vaes.chain_step, Vaes.dext, Vaes.fexp⟩
  · exact ⟨Neon.fexp, Neon.fexp_step, Neon.chain_step, Neon.dext, Neon.fexp⟩

/-- The premise on the code in `Security/Machine/Witness.lean`. -/
theorem small : Small code.fexp ∧ Small code.fexpStep ∧ Small code.chainStep ∧ Small code.dext := by
  revert code; decide +kernel

theorem fexp_secure : FExpSecure code fun A => Security.FExp.reduction (FExp.simulate A) :=
  FExp.secure Security.FExp.bound (meets shipped)

theorem chain_secure : ChainSecure code.chainStep Chain.reduction := Chain.secure (meets shipped).chainStep

theorem skye_secure :
    SkyeSecure code (fun {v} dh A => Security.Skye.toDdh skye dh v (Skye.simulate A))
      fun dh A => Security.FExp.reduction (Security.Skye.toFExp dh (Skye.simulate A)) :=
  Skye.secure (Security.Skye.bound Security.FExp.bound) (meets shipped)

/-- 2^32 outputs of up to 1 MiB under one key. -/
theorem fexp_numbers (A : FExpCaller code Bool)
    (workload : A.Asks fun calls => calls.length ≤ 2 ^ 32 ∧ ∀ call ∈ calls, call.query.2 ≤ 2 ^ 20) :
    let B := Security.FExp.reduction (FExp.simulate A)
    advantage (fexpReal A) (fexpIdeal A) ≤ prfAdvantage B + 1 / 2 ^ 178 ∧ B.Asks (·.length ≤ 2 ^ 46) := by
  rw [FExp.real_eq (meets shipped), FExp.ideal_eq]
  exact Numbers.fexp _ <| FExp.simulate_asks <| workload.mono fun _ h => ⟨by rw [List.length_map]; exact h.1, List.forall_mem_map.2 h.2⟩

/-- 2^20 steps of one chain. -/
theorem chain_numbers (A : ChainCaller code.chainStep) (workload : A.Asks (·.length ≤ 2 ^ 20)) :
    advantage (chainReal A) (chainIdeal A) = 2 ^ 20 * prfAdvantage (Chain.reduction (2 ^ 20) A) := by
  rw [(chain_secure shipped _ A).1 workload, Rat.natCast_pow, Rat.natCast_ofNat]

/-- 2^20 keys of up to 1 KiB from one handshake of three samples. -/
theorem skye_numbers (dh : Dh) (A : SkyeCaller code 3) (ε : Rat) (agrees : dh.Agrees)
    (rare : ∀ sample, Pr dh.fresh (· = sample) ≤ 1 / 2 ^ 250) (good : GoodSample 64 ε dh.fresh) (bias : ε ^ 2 ≤ 5 / 2 ^ 164)
    (workload : ∀ publics, (A publics).Asks fun log => log.length ≤ 2 ^ 20 ∧ ∀ request ∈ log, request.query.length ≤ 2 ^ 10) :
    let B := Security.FExp.reduction (Security.Skye.toFExp dh (Skye.simulate A))
    ccsAdvantage dh A ≤ 2 * prfAdvantage B + 6 * ddhAdvantage dh (Security.Skye.toDdh skye dh 3 (Skye.simulate A)) + 1 / 2 ^ 158 ∧
      B.Asks (·.length ≤ 2 ^ 24) := by
  obtain ⟨queries, three, -⟩ := Numbers.skye dh (Skye.simulate A) ε agrees rare fun publics =>
    (Skye.simulate_asks (workload publics)).mono fun _ ⟨_, h, sub⟩ =>
      ⟨Nat.le_trans sub.length_le (by rw [List.length_map]; exact h.1), fun _ mem =>
        have ⟨request, mem, is⟩ := List.mem_map.1 (sub.subset mem); is ▸ h.2 request mem⟩
  rw [Skye.advantage_eq (meets shipped) (by decide)]
  exact ⟨three good bias, queries⟩

end Security.Machine
