import Checker.Sound.Lower
import Cpu.Facts

/-! # An `Op` changes only the bytes that it stores to -/

namespace Checker
open Cpu X86

variable {tables x : Word} {s s' : State} {op : Op}

def Op.stores : Op → Bool
  | .store .. | .store8 .. | .vstore .. => true
  | _ => false

theorem Op.not_stored (quiet : op.stores = false) : ¬ Stored (op.accesses tables s) x := by
  unfold Op.accesses access
  split <;> first | contradiction | simp [eventOf]

theorem Op.execute_mem (quiet : op.stores = false) (h : op.execute tables s = some s') : s'.mem = s.mem := by
  cases op
  case store | store8 | vstore => cases quiet
  case select => obtain ⟨_, _, rfl⟩ := Option.map_eq_some_iff.1 h; rfl
  case jcc => obtain ⟨b, _, rfl⟩ := Option.map_eq_some_iff.1 h; cases b <;> rfl
  all_goals cases h <;> rfl

theorem writeLanes_outside {m : Memory} {a : Word} {lane : Nat → Lane} {n : Nat} (apart : ∀ i < 16 * n, x ≠ a + .ofNat 64 i) :
    writeLanes m a lane n x = m x := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [writeLanes, Memory.write_outside _ _ fun i _ => add_ofNat_add .. ▸ apart _ (by omega), ih fun i _ => apart i (by omega)]

theorem Op.execute_untouched (h : op.execute tables s = some s') (untouched : ¬ Stored (op.accesses tables s) x) :
    s'.mem x = s.mem x := by
  cases quiet : op.stores
  · rw [execute_mem quiet h]
  · cases op <;> cases quiet <;> cases h
    all_goals have apart i hi is := untouched (stored_store.2 ⟨i, hi, is⟩)
    · exact Memory.write_outside _ _ apart
    · exact Memory.write_outside _ _ apart
    · exact writeLanes_outside apart

end Checker
