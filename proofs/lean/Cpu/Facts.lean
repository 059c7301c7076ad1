import Cpu.Runs

/-! # A call has one outcome, and what a trace stores to is what its parts do -/

namespace Cpu

variable {tables : Word} {p : Program} {s : State} {x : Word}

theorem Returns.unique {s₁ s₂ : State} {trace₁ trace₂ : List Event} {target₁ target₂ : Word}
    (one : Returns tables p s trace₁ target₁ s₁) (other : Returns tables p s trace₂ target₂ s₂) :
    trace₁ = trace₂ ∧ target₁ = target₂ ∧ s₁ = s₂ := by
  induction one generalizing trace₂ with
  | ret code executes =>
    cases other with
    | ret _ executes' => exact ⟨rfl, rfl, Option.some.inj (executes.symm.trans executes')⟩
    | step code' differs => cases code.symm.trans code'; contradiction
  | step code differs executes _ ih =>
    cases other with
    | ret code' => cases code.symm.trans code'; contradiction
    | step code' _ executes' rest =>
      cases code.symm.trans code'
      cases executes.symm.trans executes'
      exact ⟨by rw [(ih rest).1], (ih rest).2⟩

@[simp] theorem stored_nil : ¬ Stored [] x := by simp [Stored]

@[simp] theorem stored_fetch {pc : Nat} {rest : List Event} : Stored (.fetch pc :: rest) x ↔ Stored rest x := by simp [Stored]

@[simp] theorem stored_load {a : Word} {size : Nat} {rest : List Event} : Stored (.load a size :: rest) x ↔ Stored rest x := by
  simp [Stored]

theorem stored_append {first rest : List Event} : Stored (first ++ rest) x ↔ Stored first x ∨ Stored rest x := by
  simp only [Stored, List.mem_append, or_and_right, exists_or]

theorem stored_store {a : Word} {size : Nat} : Stored [.store a size] x ↔ ∃ i < size, x = a + .ofNat 64 i :=
  ⟨fun ⟨_, _, mem, has⟩ => by cases List.mem_singleton.1 mem; exact has, fun has => ⟨_, _, .head _, has⟩⟩

end Cpu
