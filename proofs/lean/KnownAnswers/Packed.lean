import Spec.Block

/-! Strings of bytes held in one natural number, on which the kernel computes natively.

`Holds n b` says that the number `n` holds the block `b`. The definitions name `Nat`'s operations
directly, which saves the kernel from unfolding an instance at every use. -/

namespace KnownAnswers
open Spec

/-- Byte `i` of `n`, from the least significant. -/
def byte (n i : Nat) : Nat := Nat.mod (Nat.shiftRight n (Nat.mul 8 i)) 256

theorem byte_eq (n i : Nat) : byte n i = (n >>> (8 * i)) % 256 := rfl

theorem byte_lt (n i : Nat) : byte n i < 256 := Nat.mod_lt _ (by decide)

def Holds (n : Nat) (b : Block) : Prop := ∀ i < 16, b.getD i 0#8 = BitVec.ofNat 8 (byte n i)

/-- `rest n`. The kernel substitutes arguments unevaluated; this makes it evaluate `n` first. -/
noncomputable def strict {α : Type} (n : Nat) (rest : Nat → α) : α :=
  Nat.rec (rest 0) (fun m _ => rest (Nat.succ m)) n

theorem strict_eq {α : Type} (n : Nat) (rest : Nat → α) : strict n rest = rest n := by
  cases n <;> rfl

/-- `high`, with one more byte below it. -/
def push (low high : Nat) : Nat := Nat.add (Nat.mod low 256) (Nat.mul 256 high)

theorem byte_push_zero (low high : Nat) : byte (push low high) 0 = low % 256 := by
  show (low % 256 + 256 * high) % 256 = _
  omega

theorem byte_push_succ (low high i : Nat) : byte (push low high) (i + 1) = byte high i := by
  have : push low high >>> 8 = high := by
    rw [Nat.shiftRight_eq_div_pow]
    show (low % 256 + 256 * high) / 256 = _
    omega
  rw [byte_eq, Nat.mul_succ, Nat.add_comm, Nat.shiftRight_add, this, byte_eq]

/-- The number whose byte `i` is `f i`. -/
def tabulate (f : Nat → Nat) : Nat :=
  push (f 0) <| push (f 1) <| push (f 2) <| push (f 3) <| push (f 4) <| push (f 5) <|
  push (f 6) <| push (f 7) <| push (f 8) <| push (f 9) <| push (f 10) <| push (f 11) <|
  push (f 12) <| push (f 13) <| push (f 14) <| push (f 15) 0

theorem byte_tabulate (f : Nat → Nat) : ∀ i < 16, byte (tabulate f) i = f i % 256 := by
  simp only [Nat.forall_lt_succ_right, Nat.not_lt_zero, false_imp_iff, implies_true, tabulate,
    byte_push_succ, byte_push_zero, and_self]

theorem getD_map_range {α : Type} (f : Nat → α) (default : α) {n i : Nat} (hi : i < n) :
    ((List.range n).map f).getD i default = f i := by
  simp [hi]

/-- The same for any `i`, in a form that spares the kernel the walk along the list. -/
theorem getD_map_range_strict {α : Type} (f : Nat → α) (default : α) (n i : Nat) :
    ((List.range n).map f).getD i default = bif Nat.blt i n then strict i f else default := by
  by_cases hi : i < n <;> simp [hi, strict_eq, Nat.blt_eq, Bool.cond_eq_ite]

theorem holds_tabulate {f : Nat → Nat} {b : Block}
    (same : ∀ i < 16, b.getD i 0#8 = BitVec.ofNat 8 (f i)) : Holds (tabulate f) b := by
  intro i hi
  rw [same i hi, byte_tabulate f i hi]
  exact BitVec.eq_of_toNat_eq (by simp)

/-- The rule for a block that the specification builds with `from_fn`. -/
theorem holds_from_fn {f : Nat → Nat} {g : Nat → BitVec 8}
    (same : ∀ i < 16, g i = BitVec.ofNat 8 (f i)) : Holds (tabulate f) ((List.range 16).map g) :=
  holds_tabulate fun i hi => by rw [getD_map_range _ _ hi, same i hi]

def pack (b : Block) : Nat := tabulate fun i => (b.getD i 0#8).toNat

theorem holds_pack (b : Block) : Holds (pack b) b :=
  holds_tabulate fun _ _ => by simp

theorem Holds.xor {m n : Nat} {a b : Block} (ha : Holds m a) (hb : Holds n b) :
    Holds (Nat.xor m n) (Spec.xor a b) := by
  intro i hi
  rw [Spec.xor, getD_map_range _ _ hi, ha i hi, hb i hi, ← BitVec.ofNat_xor]
  simp only [byte_eq, Nat.xor_eq, Nat.shiftRight_xor_distrib, Nat.xor_mod_two_pow (n := 8)]

end KnownAnswers
