import Checker.Language
import Checker.Sound.Bytes

/-!
# Each instruction does what its `Op` does

It makes the same accesses, and leaves the same state, except that it may define a flag that the `Op` does not.
-/

namespace Checker
open Cpu X86

/-- `s` is `t`, perhaps with more flags defined. -/
def Refines (s t : State) : Prop :=
  ∃ cf zf, s = t.setFlags cf zf ∧ (t.cf = none ∨ t.cf = cf) ∧ (t.zf = none ∨ t.zf = zf)

theorem Refines.refl (s : State) : Refines s s := ⟨s.cf, s.zf, rfl, .inr rfl, .inr rfl⟩

variable {tables : Word} {s t : State}

theorem writeLanes_eq (m : Memory) (a : Word) (x : Nat → Lane) (lanes : Nat) (few : lanes ≤ 4) :
    writeLanes m a x lanes = m.write a (16 * lanes) fun i => (x (i / 16)).get i := by
  induction lanes with
  | zero => rfl
  | succ n ih =>
    funext p
    have step : (p - (a + .ofNat 64 (16 * n))).toNat = ((p - a).toNat + (2 ^ 64 - 16 * n)) % 2 ^ 64 := by bv_omega
    have small := (p - a).isLt
    simp only [writeLanes, ih (by omega), Memory.write, step]
    generalize (p - a).toNat = k at small
    by_cases low : k < 16 * n
    · rw [if_neg (by omega), if_pos low, if_pos (by omega)]
    · by_cases high : k < 16 * (n + 1)
      · rw [if_pos (by omega), if_pos high, show k / 16 = n by omega]
        exact congrArg (x n) (Fin.ext (by simp only [Fin.val_ofNat]; omega))
      · rw [if_neg (by omega), if_neg low, if_neg high]

theorem lowerX86_execute {instr : X86.Instr} (h : (lowerX86 instr).execute tables s = some t) :
    ∃ s', X86.execute tables s instr = some s' ∧ Refines s' t := by
  cases instr
  case ret => cases h
  case alu | inc | xor8 => cases h; exact ⟨_, rfl, _, _, rfl, .inl rfl, .inl rfl⟩
  case vptest => cases h; exact ⟨_, rfl, _, _, rfl, .inl rfl, .inr rfl⟩
  case shift =>
    simp only [lowerX86] at h
    split at h <;> cases h
    · exact ⟨_, if_pos ‹_›, .refl _⟩
    · exact ⟨_, if_neg ‹_›, _, _, rfl, .inl rfl, .inl rfl⟩
  case vstore w _ _ =>
    simp only [lowerX86, Op.execute, writeLanes_eq _ _ _ w.lanes (by cases w <;> decide)] at h
    exact ⟨t, h, .refl t⟩
  case vmovdqu _ _ src | lanewise _ _ _ _ src => cases src <;> exact ⟨t, h, .refl t⟩
  all_goals exact ⟨t, h, .refl t⟩

theorem lowerAddress_eval (a : Arm.Address) : (lowerAddress a).eval tables s = a.eval s := by
  cases a <;> simp [lowerAddress, Address.eval, Arm.Address.eval]

theorem lowerOperand_eval (x : Arm.Operand) : (lowerOperand x).eval tables s = x.eval s := by cases x <;> rfl

theorem lowerArm_execute {instr : Arm.Instr} (h : (lowerArm instr).execute tables s = some t) :
    ∃ s', Arm.execute tables s instr = some s' ∧ Refines s' t := by
  cases instr
  case ret => cases h
  case lanewise op _ _ _ => cases op <;> exact ⟨t, h, .refl t⟩
  all_goals simp only [lowerArm, Op.execute, lowerOperand_eval, Source.eval, writeLanes] at h
  case alu | shift => cases h; exact ⟨_, rfl, s.cf, s.zf, rfl, .inl rfl, .inl rfl⟩
  all_goals
    try simp only [Operand.eval, lowerAddress_eval] at h
    try simp only [Address.eval, LaneFn.apply, LaneOp.apply, BitVec.xor_self, Nat.mul_zero, BitVec.add_zero] at h
    exact ⟨t, h, .refl t⟩

theorem lower_execute {arch : Arch} {instr : arch.Instr} (h : (lower arch instr).execute tables s = some t) :
    ∃ s', arch.execute tables s instr = some s' ∧ Refines s' t := by
  cases arch
  · exact lowerX86_execute h
  · exact lowerArm_execute h

theorem lower_accesses {arch : Arch} {instr : arch.Instr} (other : instr ≠ arch.ret) :
    arch.accesses tables s instr = (lower arch instr).accesses tables s := by
  cases arch <;> cases instr
  case x86.ret => contradiction
  case x86.shift => simp only [lower, lowerX86]; split <;> rfl
  case x86.mov _ src | x86.alu _ _ src | x86.cmp _ src | x86.vmovdqu _ _ src | x86.lanewise _ _ _ _ src => cases src <;> rfl
  case arm.alu _ _ _ src | arm.cmp _ src => cases src <;> rfl
  all_goals first | rfl | simp only [lower, lowerArm, Op.accesses, access, Option.toList, List.map, lowerAddress_eval]; rfl

theorem lower_eq_ret {arch : Arch} {instr : arch.Instr} : lower arch instr = .ret ↔ instr = arch.ret := by
  cases arch <;> cases instr <;> simp only [lower, lowerX86, lowerArm, Arch.ret, reduceCtorEq]
  split <;> simp

theorem ret_execute (arch : Arch) :
    arch.execute tables s arch.ret = some (s.setGpr arch.sp (s.gpr arch.sp + .ofNat 64 arch.convention.pushed)) := by
  cases arch
  · rfl
  · refine congrArg (fun gpr => some { s with gpr }) (funext fun q => ?_)
    split <;> simp [*, Arch.convention, Convention.pushed]

/-- What `ret` reads, given the stack pointer. -/
def retAccesses (arch : Arch) (top : Word) : List Event := if arch.convention.link.isSome then [] else [.load top 8]

theorem ret_accesses (arch : Arch) : arch.accesses tables s arch.ret = retAccesses arch (s.gpr arch.sp) := by cases arch <;> rfl

theorem mem_retAccesses {arch : Arch} {top : Word} {event : Event} (mem : event ∈ retAccesses arch top) :
    event = .load top arch.convention.pushed := by
  cases arch
  · exact List.mem_singleton.1 mem
  · cases mem

end Checker
