import Spec.DExt

/-! Routes through the samples of the generic extractor.

Each block has `c` disjoint sets of samples, its routes, such that flipping bit `t` in all the samples
of a route flips bit `t` of that block and of no other. Fewer than `c` samples cannot meet every route. -/

namespace Security.DExt

/-- `f 0 ⊕ … ⊕ f (n - 1)`. -/
def parity (f : Nat → Bool) (n : Nat) : Bool := (List.range n).foldl (fun b i => b ^^ f i) false

@[simp] theorem parity_zero (f : Nat → Bool) : parity f 0 = false := rfl

theorem parity_succ (f : Nat → Bool) (n : Nat) : parity f (n + 1) = (parity f n ^^ f n) := by
  simp [parity, List.range_succ]

theorem parity_xor {f g h : Nat → Bool} {n : Nat} (sum : ∀ i < n, h i = (f i ^^ g i)) :
    parity h n = (parity f n ^^ parity g n) := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [parity_succ, parity_succ, parity_succ, ih fun i hi => sum i (by omega), sum n (by omega)]
    cases parity f n <;> cases parity g n <;> cases f n <;> cases g n <;> rfl

theorem parity_false (n : Nat) : parity (fun _ => false) n = false := by
  induction n <;> simp [parity_succ, *]

theorem parity_single (a : Nat) (p : Prop) [Decidable p] (n : Nat) :
    parity (fun i => decide (i = a ∧ p)) n = decide (a < n ∧ p) := by
  induction n with
  | zero => simp
  | succ n ih => rw [parity_succ, ih]; grind

theorem xor_of_group_eq (samples : List (List Bool)) (start c t : Nat) :
    Spec.xor_of_group samples start c t = parity (fun i => (samples.getD (start + i) []).getD t false) c := rfl

/-- The route of block `j` on which sample `p` lies, or `c` for none, where `s` is the stride. A route keeps one
residue modulo `s`. It runs from the block to the first sample, or to the last, or is one sample that only this
block reads. -/
def route (c s j p : Nat) : Nat :=
  if p % s < c - s then (if p / s ≤ j then p % s else p % s + s) else if p / s = j then p % s else c

theorem route_at {c s j k : Nat} (i : Nat) (low : k < s) :
    route c s j (i * s + k) = if k < c - s then (if i ≤ j then k else k + s) else if i = j then k else c := by
  have quotient : (i * s + k) / s = i := by
    rw [Nat.add_comm, Nat.add_mul_div_right _ _ (by omega), Nat.div_eq_of_lt low, Nat.zero_add]
  rw [route, quotient, Nat.mul_add_mod_of_lt low]

/-- Block `i` reads an odd number of the samples on a route of block `j` only if `i = j`. -/
theorem route_parity {c s r : Nat} (j i : Nat) (short : s ≤ c) (long : c ≤ 2 * s) (hr : r < c) :
    parity (fun k => decide (route c s j (i * s + k) = r)) c = decide (i = j) := by
  let m := if r < s then r else r - s
  let near := if s ≤ r then j < i else if r < c - s then i ≤ j else i = j
  let far := if s ≤ r then j ≤ i else i < j
  rw [parity_xor (f := fun k => decide (k = m ∧ near)) (g := fun k => decide (k = m + s ∧ far))]
  · rw [parity_single, parity_single]; grind
  · intro k hk
    by_cases low : k < s
    · rw [route_at i low]; grind (splits := 30)
    · rw [show i * s + k = (i + 1) * s + (k - s) by grind, route_at (i + 1) (by omega)]; grind (splits := 30)

/-- A list of fewer than `c` numbers misses one below `c`. -/
theorem exists_not_mem {c : Nat} {taken : List Nat} (few : taken.length < c) : ∃ r < c, r ∉ taken := by
  induction c generalizing taken with
  | zero => omega
  | succ c ih =>
    by_cases top : c ∈ taken
    · have := List.length_pos_of_mem top
      obtain ⟨r, hr, free⟩ := @ih (taken.erase c) (by rw [List.length_erase_of_mem top]; omega)
      exact ⟨r, by omega, fun mem => free ((List.mem_erase_of_ne (by omega)).2 mem)⟩
    · exact ⟨c, by omega, top⟩

end Security.DExt
