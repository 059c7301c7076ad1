import Checker.Sound.Dext
import MachineCode.Proof.Example
import MachineCode.Proof.Reduction
import MachineCode.Proof.Stream
import MachineCode.Proof.Tasks

/-!
# Code that passes the four tasks of `dext` meets its contract

The count is below 3, or 3, or 4, or above 4. In the first and the last case the specification
refuses whatever the samples are, just as it refuses none at all.
-/

namespace MachineCode
open Cpu Checker

variable (arch : Arch)

def samplesRead (count : Nat) : Nat := if count = 3 ∨ count = 4 then count else 0

def dextTask (count : Nat) : Checker.Task :=
  Task.dext arch (if count < 3 then 0 else min count 5) (if 4 < count then 2 ^ 64 - 1 else max count 2) (samplesRead count)

def dextExpected (s : State) : Expected :=
  let secrets : Secrets := ⟨.zero, .zero, .zero, .zero, .zero, 0, s.mem.byte (arg arch s 1)⟩
  let result := Spec.extract (secrets.samples (samplesRead (arg arch s 2).toNat))
  { secrets, want := fun k => (keyOf result).getD k 0, result := (· = statusOf result) }

theorem extract_samplesRead (f : Nat → Spec.Sample) (count : Nat) :
    Spec.extract ((List.range (samplesRead count)).map f) = Spec.extract ((List.range count).map f) := by
  unfold samplesRead
  split
  · rfl
  · simp_all [Spec.extract]

theorem keyOf_length (samples : List Spec.Sample) : (keyOf (Spec.extract samples)).length = 16 := by
  simp only [Spec.extract, apply_ite keyOf, apply_ite List.length]
  simp [keyOf, Spec.dext3, Spec.dext4, Spec.u128_to_be_bytes]

theorem dext_reduction (s : State) : Reduction .dext arch (dextTask arch (arg arch s 2).toNat) s (dextExpected arch s) where
  reads := by simp only [Contract.dext, dextTask, Task.dext, samplesRead, apply_ite (32 * ·)]; rfl
  writes := rfl
  small := by simp [dextTask, Task.dext]
  pointers := by simp only [dextTask, Task.dext, List.map]; cases arch <;> decide
  named _ _ := {
    length := fun _ is => by cases is; simp [Expected.world, Contract.lengthOf, Contract.dext, arg]
    range := by
      have := (arg arch s 2).isLt
      simp only [dextTask, Task.dext, Expected.world, Contract.lengthOf, Contract.dext, Option.elim]
      grind
    names := List.forall_mem_map.2 fun k _ origin => funext fun i => by
      simp only [Sum.eval_atom, Memory.lane, Memory.byte, add_ofNat_add]; rfl
    seeded := nofun
    first := fun _ => rfl
    indexed := nofun
    samples := fun _ is => by cases is; rfl
    padded := nofun
    word := fun _ _ accepted _ => Term.isKey_sound accepted
    result := fun _ accepted _ _ value =>
      have ⟨term, is, accepted⟩ := (Option.any_eq_true ..).1 accepted
      (value term is).trans (Term.isStatus_sound accepted) }
  ensures _ _ m rax _ output status := by
    have samples : (fun i => bytes s.mem (arg arch s 1 + .ofNat 64 (32 * i)) 32) =
        fun k => (List.range 32).map fun i => s.mem.byte (arg arch s 1) (32 * k + i) :=
      funext fun _ => map_range_congr fun _ _ => by simp only [Memory.byte, add_ofNat_add]
    simp only [Contract.dext, samples, ← extract_samplesRead _ (arg arch s 2).toNat]
    refine ⟨?_, status⟩
    rw [← ofFn_lane, ← ofFn_toLane (keyOf_length _)]
    exact congrArg _ (funext fun i => output i i.isLt)

theorem dext_meets {p : Program} (few : Passes p (Task.dext p.arch 0 2 0)) (three : Passes p (Task.dext p.arch 3 3 3))
    (four : Passes p (Task.dext p.arch 4 4 4)) (many : Passes p (Task.dext p.arch 5 (2 ^ 64 - 1) 0)) (small : Small p := by decide) :
    Meets p .dext :=
  meets_of_passes (dextTask _) (dextExpected _) (dext_reduction _) (by decide) (satisfiable small (by simp [Contract.all])) fun
    | 0 | 1 | 2 => few
    | 3 => three
    | 4 => four
    | n + 5 => by simpa [dextTask, samplesRead, show ¬ n + 5 < 3 by omega] using many

end MachineCode
