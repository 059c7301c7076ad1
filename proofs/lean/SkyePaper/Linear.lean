import SkyePaper.Statements

/-! A little linear algebra over the field of two elements. -/

namespace SkyePaper
open Security.DExt

variable {f g h : Nat → Bool} {n k : Nat}

theorem parity_congr (same : ∀ i < n, f i = g i) : parity f n = parity g n := by
  induction n <;> simp only [parity_succ, parity_zero] <;> grind

theorem parity_none (none : ∀ i < n, f i = false) : parity f n = false := (parity_congr none).trans (parity_false n)

theorem parity_pick (f : Nat → Bool) {a : Nat} (inside : a < n) : parity (fun i => decide (i = a) && f i) n = f a := by
  rw [parity_congr (g := fun i => decide (i = a ∧ f a = true)) (by grind), parity_single]; simp [inside]

theorem parity_odd (f : Nat → Bool) (n : Nat) : parity f n = true ↔ (List.range n).countP f % 2 = 1 := by
  induction n with
  | zero => simp
  | succ n ih => rw [parity_succ, List.range_succ, List.countP_append, List.countP_singleton]; grind

theorem combined_xor (G : Rows) (k : Nat) (f g : Nat → Bool) (p : Nat) :
    combined G k (fun j => f j ^^ g j) p = (combined G k f p ^^ combined G k g p) := parity_xor (by grind)

/-- The XOR of the chosen blocks is the XOR of the samples that it involves. -/
theorem parity_blocks (G : Rows) (k : Nat) (chosen x : Nat → Bool) (v : Nat) :
    parity (fun j => chosen j && parity (fun p => G j p && x p) v) k = parity (fun p => combined G k chosen p && x p) v := by
  induction v with
  | zero => exact parity_none (by simp)
  | succ v ih =>
    rw [parity_succ _ v, ← ih, parity_xor (f := fun j => chosen j && parity (fun p => G j p && x p) v)
      (g := fun j => chosen j && G j v && x v) fun j _ => by rw [parity_succ]; grind]
    cases x v <;> simp [combined, parity_false]

/-- Linear equations have a solution, or some of them add up to `0 = 1`. -/
theorem solve (G : Rows) (k v : Nat) (target : Nat → Bool) :
    (∃ x : Nat → Bool, ∀ j < k, parity (fun p => G j p && x p) v = target j) ∨
    ∃ chosen, (∀ p < v, combined G k chosen p = false) ∧ parity (fun j => chosen j && target j) k = true := by
  induction v generalizing target with
  | zero =>
    by_cases some : ∃ j < k, target j = true
    · obtain ⟨j, inside, set⟩ := some
      exact .inr ⟨(· = j), by simp, (parity_pick target inside).trans set⟩
    · exact .inl ⟨fun _ => false, by simpa using some⟩
  | succ v ih =>
    have extend (x : Nat → Bool) (last : Bool) j : parity (fun p => G j p && if p = v then last else x p) (v + 1)
        = (parity (fun p => G j p && x p) v ^^ (G j v && last)) := by
      rw [parity_succ, if_pos rfl, parity_congr (g := fun p => G j p && x p) (by grind)]
    obtain ⟨x, solved⟩ | ⟨a, zeroA, oneA⟩ := ih target
    · exact .inl ⟨_, fun j hj => (extend x false j).trans (by simp [solved j hj])⟩
    obtain ⟨x, solved⟩ | ⟨b, zeroB, oneB⟩ := ih fun j => target j ^^ G j v
    · exact .inl ⟨_, fun j hj => (extend x true j).trans (by simp [solved j hj])⟩
    have oneB : (parity (fun j => b j && target j) k ^^ combined G k b v) = true := (parity_xor (by grind)).symm.trans oneB
    have sum : parity (fun j => (a j ^^ b j) && target j) k
      = (parity (fun j => a j && target j) k ^^ parity (fun j => b j && target j) k) := parity_xor (by grind)
    cases lastA : combined G k a v
    · exact .inr ⟨a, by grind, oneA⟩
    cases lastB : combined G k b v
    · exact .inr ⟨b, by grind, by simpa [lastB] using oneB⟩
    · exact .inr ⟨fun j => a j ^^ b j, fun p _ => by rw [combined_xor]; grind, by rw [sum, oneA]; simpa [lastB] using oneB⟩

end SkyePaper
