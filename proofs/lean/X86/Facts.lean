import X86.Runs

/-! # A call has one outcome, and changes only the bytes that it stores to -/

namespace X86

variable {tables : Word} {code : List Line} {s s' : State} {x : Word}

theorem Returns.unique {s₁ s₂ : State} {trace₁ trace₂ : List Event} {target₁ target₂ : Word}
    (one : Returns tables code s trace₁ target₁ s₁) (other : Returns tables code s trace₂ target₂ s₂) :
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

def Instr.stores : Instr → Bool
  | .store .. | .store8 .. | .vstore .. => true
  | _ => false

theorem Instr.not_stored {instr : Instr} (quiet : instr.stores = false) : ¬ Stored (instr.accesses tables s) x := by
  unfold Instr.accesses
  split <;> first | contradiction | simp

theorem execute_mem {instr : Instr} (quiet : instr.stores = false) (h : execute tables s instr = some s') : s'.mem = s.mem := by
  cases instr
  case store | store8 | vstore => cases quiet
  case shift => simp only [execute] at h; split at h <;> cases h <;> rfl
  case cmov => obtain ⟨_, _, rfl⟩ := Option.map_eq_some_iff.1 h; rfl
  case jcc => obtain ⟨b, _, rfl⟩ := Option.map_eq_some_iff.1 h; cases b <;> rfl
  all_goals cases h; rfl

theorem execute_untouched {instr : Instr} (h : execute tables s instr = some s')
    (untouched : ¬ Stored (instr.accesses tables s) x) : s'.mem x = s.mem x := by
  cases quiet : instr.stores
  · rw [execute_mem quiet h]
  · cases instr <;> cases quiet <;> cases h
    all_goals exact if_neg fun inside => untouched (stored_store.2 ⟨_, inside, by
      rw [BitVec.ofNat_toNat, BitVec.setWidth_eq, BitVec.add_comm, BitVec.sub_add_cancel]⟩)

theorem Returns.untouched {trace : List Event} {target : Word} (returns : Returns tables code s trace target s')
    (untouched : ¬ Stored trace x) : s'.mem x = s.mem x := by
  induction returns with
  | ret _ executes => rw [execute_mem rfl executes]
  | step _ _ executes _ ih =>
    rw [List.cons_append, stored_fetch, stored_append, not_or] at untouched
    exact (ih untouched.2).trans (execute_untouched executes untouched.1 :)

end X86
