import MachineCode.Contracts

/-!
# The preconditions can be met

The tables stand at address 0, the buffer of argument `i` at `(i + 1) · 2^57`, and the stack at `2^63`.
-/

namespace MachineCode
open Cpu

/-- The tables fit below the first buffer. -/
abbrev Small (p : Program) : Prop := p.tableSize ≤ 2 ^ 57

def exampleArgument (c : Contract) (n i : Nat) : Word := .ofNat 64 (if c.length = some i then n else (i + 1) * 2 ^ 57)

def exampleCall (c : Contract) (p : Program) (n : Nat) : State where
  pc := 0
  gpr r := if r = p.arch.sp then .ofNat 64 (2 ^ 63) else exampleArgument c n (((List.range 4).map p.arch.convention.argument).idxOf r)
  vec _ _ := .zero
  cf := none
  zf := none
  mem a := .ofNat 8 (p.tables >>> (8 * a.toNat))

theorem exampleCall_sp {c : Contract} {p : Program} {n : Nat} : (exampleCall c p n).gpr p.arch.sp = .ofNat 64 (2 ^ 63) := if_pos rfl

theorem exampleCall_arg {c : Contract} {p : Program} {n i : Nat} (few : i < 5) : arg p.arch (exampleCall c p n) i = exampleArgument c n i := by
  have ⟨other, index⟩ : p.arch.convention.argument i ≠ p.arch.sp ∧
      ((List.range 4).map p.arch.convention.argument).idxOf (p.arch.convention.argument i) = i := by
    revert i; cases p.arch <;> decide
  simp only [arg, exampleCall, if_neg other, index]

/-- Neither wraps around, and one ends before the other starts. -/
def Ordered (b b' : Buffer) : Prop :=
  b.start.toNat + b.size ≤ b'.start.toNat ∧ b'.start.toNat + b'.size ≤ 2 ^ 64 ∨
  b'.start.toNat + b'.size ≤ b.start.toNat ∧ b.start.toNat + b.size ≤ 2 ^ 64

theorem Ordered.apart {b b' : Buffer} (h : Ordered b b') : b.Apart b' := by
  rintro _ ⟨i, hi, rfl⟩ ⟨j, hj, same⟩
  unfold Ordered at h
  bv_omega

def Contract.all : List Contract := [butterknife, fexp_step, chain_step, fexp, fexp_xor, fexp_stream, fexp_stream_xor, dext]

theorem exampleCall_before {c : Contract} {p : Program} (small : Small p) (known : c ∈ Contract.all) (n : Nat) (hn : n < 2 ^ 56) :
    c.Before p 0 (exampleCall c p n) ∧ ∀ i ∈ c.length, (arg p.arch (exampleCall c p n) i).toNat = n := by
  suffices (c.writable p (exampleCall c p n)).Pairwise Ordered ∧
      (∀ b ∈ c.readonly p 0 (exampleCall c p n), ∀ b' ∈ c.writable p (exampleCall c p n), Ordered b b') ∧
      c.requires (arg p.arch (exampleCall c p n)) ∧ ∀ i ∈ c.length, (arg p.arch (exampleCall c p n) i).toNat = n from
    ⟨⟨rfl, fun i hi => by simp [exampleCall, Memory.byte, Nat.mod_eq_of_lt (show i < 2 ^ 64 by omega)],
      this.1.imp Ordered.apart, fun b mem b' mem' => (this.2.1 b mem b' mem').apart, this.2.2.1⟩, this.2.2.2⟩
  have exact : n % 18446744073709551616 = n := by omega
  have pushed : p.arch.convention.pushed ≤ 8 := by cases p.arch <;> decide
  simp only [Contract.all, List.mem_cons, List.not_mem_nil, or_false] at known
  obtain rfl | rfl | rfl | rfl | rfl | rfl | rfl | rfl := known
  all_goals
    simp [Contract.writable, Contract.readonly, frame, Ordered, exampleCall_sp, exampleCall_arg, exampleArgument, exact,
      Contract.butterknife, Contract.fexp_step, Contract.chain_step, Contract.fexp, Contract.fexp_xor, Contract.fexp_stream,
      Contract.fexp_stream_xor, Contract.dext, Contract.anyLength, Contract.counterFits, Spec.div_ceil]
    try split
    all_goals omega

theorem satisfiable {c : Contract} {p : Program} (small : Small p) (known : c ∈ Contract.all)
    (n : Nat) (hn : n < 2 ^ 56) : ∃ tables s, c.Before p tables s ∧ ∀ i ∈ c.length, (arg p.arch s i).toNat = n :=
  ⟨_, _, exampleCall_before small known n hn⟩

end MachineCode
