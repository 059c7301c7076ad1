import Checker.Sound.Blocks
import MachineCode.Contracts

/-! # The specification's lists are stretches of `Secrets.pad` -/

namespace MachineCode
open Cpu Checker

/-- `n` bytes of the outputs of all calls, from byte `skip` on. -/
def stretch (e : Secrets) (skip n : Nat) : List Byte := (List.range n).map fun i => e.pad (skip + i)

variable {e : Secrets} {key gamma seed : List Byte}

theorem getD_range {f : Nat → Byte} {n k : Nat} (h : k < n) : ((List.range n).map f).getD k 0#8 = f k := by simp [h]

theorem map_range_congr {f g : Nat → Byte} {n : Nat} (h : ∀ i < n, f i = g i) : (List.range n).map f = (List.range n).map g :=
  List.map_congr_left fun i mem => h i (List.mem_range.1 mem)

theorem toLane_bytes (m : Memory) (a : Word) : toLane (bytes m a 16) = m.lane a := funext (toLane_range _)

theorem ofFn_lane (m : Memory) (a : Word) : List.ofFn (m.lane a) = bytes m a 16 := by
  rw [← toLane_bytes, ofFn_toLane (by simp [bytes])]

theorem block_at_bytes (m : Memory) (a : Word) {k : Nat} (h : k ≤ 16) :
    Spec.block_at (bytes m a 32) k = bytes m (a + .ofNat 64 k) 16 :=
  map_range_congr fun i hi => by rw [bytes, getD_range (by omega), Memory.byte, Memory.byte, add_ofNat_add]

theorem stretch_append (skip n k : Nat) : stretch e skip n ++ stretch e (skip + n) k = stretch e skip (n + k) := by
  simp [stretch, List.range_add, Nat.add_assoc]

theorem stretch_take {skip n k : Nat} (h : k ≤ n) : (stretch e skip n).take k = stretch e skip k := by
  simp only [stretch, ← List.map_take, List.take_range, Nat.min_eq_left h]

theorem stretch_slice {skip n offset k : Nat} (h : offset + k ≤ n) :
    ((List.range k).map fun i => (stretch e skip n).getD (offset + i) 0#8) = stretch e (skip + offset) k :=
  map_range_congr fun i hi => by rw [stretch, getD_range (by omega), Nat.add_assoc]

theorem butterknife_eq (call : Nat) :
    Spec.butterknife (List.ofFn e.key) (e.tweakOf call) (e.blockOf call) = stretch e (128 * call) 128 :=
  map_range_congr fun i hi => by
    rw [Secrets.pad, show (128 * call + i) / 128 = call by omega, show (128 * call + i) % 128 = i by omega]
    simp only [Spec.butterknife, BitVec.ofNat_eq_ofNat, getD_range hi]

/-- The first call is the one that FExp makes for this key and context. -/
structure FirstCall (e : Secrets) (key gamma : List Byte) : Prop where
  key : List.ofFn e.key = key
  tweak : List.ofFn e.tweak = Spec.block_at gamma 0
  block : List.ofFn e.block = Spec.block_at gamma 16

theorem FirstCall.first_call (h : FirstCall e key gamma) : Spec.first_call key gamma = stretch e 0 128 := by
  rw [Spec.first_call, ← h.key, ← h.tweak, ← h.block]; exact butterknife_eq 0

theorem FirstCall.fexp_step (h : FirstCall e key gamma) : Spec.fexp_step key gamma = stretch e 32 96 := by
  rw [Spec.fexp_step, h.first_call]; exact stretch_slice (by omega)

theorem FirstCall.fexp_seed (h : FirstCall e key gamma) {k : Nat} (small : k ≤ 16) :
    Spec.block_at (Spec.fexp_seed key gamma) k = stretch e k 16 :=
  map_range_congr fun i hi => by
    rw [Spec.fexp_seed, getD_range (by omega), h.first_call, stretch, getD_range (by omega), Nat.zero_add]

theorem fexp_stream_eq {n : Nat} (hkey : List.ofFn e.key = key) (k1 : List.ofFn e.k1 = Spec.block_at seed 0)
    (k2 : List.ofFn e.k2 = Spec.block_at seed 16) (fits : e.first.toNat + Spec.div_ceil n 128 ≤ 2 ^ 64) :
    Spec.fexp_stream key seed e.first n = stretch e 128 n := by
  have calls (count : Nat) (fits : e.first.toNat + count ≤ 2 ^ 64) : (List.range count).foldl
      (fun out i => out ++ Spec.counter_call key seed (e.first.setWidth 128 + .ofNat 128 i)) [] = stretch e 128 (128 * count) := by
    induction count with
    | zero => rfl
    | succ i ih =>
      have counter : e.first.setWidth 128 + .ofNat 128 i = (e.first + .ofNat 64 i).setWidth 128 := by bv_omega
      rw [List.range_succ, List.foldl_append, ih (by omega), List.foldl_cons, List.foldl_nil, Nat.mul_succ, ← stretch_append,
        show 128 + 128 * i = 128 * (i + 1) by omega, ← butterknife_eq, Secrets.tweakOf, Secrets.blockOf, bigEndian,
        ofFn_toLane (by simp [Spec.u128_to_be_bytes]), hkey, k1, k2, counter, Spec.counter_call]
  rw [Spec.fexp_stream, calls _ fits, stretch_take (by unfold Spec.div_ceil; omega)]

theorem FirstCall.fexp {n : Nat} (h : FirstCall e key gamma) (k1 : List.ofFn e.k1 = Spec.block_at (Spec.fexp_seed key gamma) 0)
    (k2 : List.ofFn e.k2 = Spec.block_at (Spec.fexp_seed key gamma) 16) (first : e.first = 0#64) (small : n < 2 ^ 64) :
    Spec.fexp key gamma n = stretch e 32 n := by
  rw [Spec.fexp, h.fexp_step, ← first,
    fexp_stream_eq h.key k1 k2 (by simp only [first, Spec.div_ceil, Spec.saturating_sub, BitVec.toNat_zero]; omega),
    stretch_append 32 96, stretch_take (by unfold Spec.saturating_sub; omega)]

theorem FirstCall.chain_step {id : List Byte} {index : Word}
    (h : FirstCall e key (Spec.join id (Spec.u128_to_be_bytes (index.setWidth 128)))) :
    Spec.chain_step key id index = (stretch e 32 16, stretch e 48 80) := by
  rw [Spec.chain_step, h.fexp_step, Spec.block_at, stretch_slice (by omega), stretch_slice (by omega)]

theorem block_at_join (a b : List Byte) :
    Spec.block_at (Spec.join a b) 0 = List.ofFn (toLane a) ∧ Spec.block_at (Spec.join a b) 16 = List.ofFn (toLane b) := by
  constructor <;> refine (ofFn_toLane (by simp [Spec.block_at])).symm.trans (congrArg _ (funext fun i => ?_))
  all_goals
    rw [Spec.block_at, toLane_range, Spec.join, getD_range (by omega)]
    simp [toLane, Nat.not_lt.2 (Nat.le_add_right 16 _)]

end MachineCode
