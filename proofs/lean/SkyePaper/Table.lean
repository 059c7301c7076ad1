import SkyePaper.Codes

/-! Table 3, up to ten samples. Greedy codes give the lower bounds, and packing or Plotkin's bound the upper ones. -/

namespace SkyePaper
open Security.DExt

variable {v k c : Nat} {G : Rows}

/-- The number whose bits are `f 0, …, f (n - 1)`. -/
def mask (f : Nat → Bool) (n : Nat) : Nat := (BitVec.ofBoolListLE ((List.range n).map f)).toNat

theorem mask_lt (f : Nat → Bool) (n : Nat) : mask f n < 2 ^ n := by
  simpa [mask] using (BitVec.ofBoolListLE ((List.range n).map f)).isLt

theorem testBit_mask (f : Nat → Bool) {n i : Nat} (inside : i < n) : (mask f n).testBit i = f i := by
  rw [mask, BitVec.testBit_toNat, BitVec.getLsbD_ofBoolListLE]; simp [inside]

theorem exists_bit {m : Nat} (small : m < 2 ^ k) (nonzero : m ≠ 0) : ∃ j < k, m.testBit j = true :=
  let ⟨j, set⟩ := Nat.exists_testBit_of_ne_zero nonzero
  ⟨j, (Nat.pow_lt_pow_iff_right (by omega)).1 (Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit set) small), set⟩

def Checked (v k c : Nat) (G : Rows) : Prop := ∀ m < 2 ^ k, m ≠ 0 → c ≤ (List.range v).countP (combined G k m.testBit)

noncomputable instance : Decidable (Checked v k c G) := Nat.decidableBallLT ..

theorem Checked.isCode (checked : Checked v k c G) : IsCode v k c G := fun chosen ⟨j, hj, set⟩ => by
  have same : combined G k (mask chosen k).testBit = combined G k chosen :=
    funext fun _ => parity_congr fun i hi => by rw [testBit_mask _ hi]
  exact same ▸ checked _ (mask_lt chosen k) fun zero => by simpa [zero, set] using testBit_mask chosen hj

theorem IsCode.fewer {l : Nat} (code : IsCode v k c G) (le : l ≤ k) : IsCode v l c G := fun chosen ⟨j, hj, set⟩ => by
  have same : combined G k (fun j => decide (0 ≤ j ∧ j < 0 + l) && chosen j) = combined G l chosen := funext fun p => by
    simp only [combined, Bool.and_assoc]
    rw [parity_window, Nat.sub_zero, Nat.min_eq_left le]; simp
  exact same ▸ code _ ⟨j, by omega, by simp [hj, set]⟩

def distance (v s t : Nat) : Nat := (List.range v).countP fun p => s.testBit p ^^ t.testBit p

/-- The code's words move a set of diameter below `c` to disjoint places. -/
theorem IsCode.packing (code : IsCode v k c G) (pos : 0 < c) (ball : List Nat)
    (small : ball.Pairwise fun s t => 0 < distance v s t ∧ distance v s t < c) : ball.length * 2 ^ k ≤ 2 ^ v := by
  let word (s m : Nat) := mask (fun p => combined G k m.testBit p ^^ s.testBit p) v
  have apart {s t m n} (hm : m < 2 ^ k) (hn : n < 2 ^ k) (same : word s m = word t n) :
      if m = n then distance v s t = 0 else c ≤ distance v s t := by
    have sum : distance v s t = (List.range v).countP (combined G k (m ^^^ n).testBit) := List.countP_congr fun p hp => by
      have := congrArg (·.testBit p) same
      simp only [word, testBit_mask _ (List.mem_range.1 hp)] at this
      rw [funext (Nat.testBit_xor m n), combined_xor]; grind
    rw [sum]; split
    next equal => simp [equal, combined, parity_false]
    next other =>
      refine code _ (exists_bit (Nat.xor_lt_two_pow hm hn) fun zero => other (Nat.eq_of_testBit_eq fun i => ?_))
      simpa using congrArg (·.testBit i) zero
  have distinct : (ball.flatMap fun s => (List.range (2 ^ k)).map (word s)).Nodup := by
    refine List.pairwise_flatMap.2 ⟨fun s _ => List.pairwise_map.2 (List.nodup_range.imp_of_mem fun hm hn ne same => ?_),
      small.imp fun close => ?_⟩
    · have := apart (List.mem_range.1 hm) (List.mem_range.1 hn) same
      have : distance v s s = 0 := by simp [distance]
      grind
    · simp only [List.forall_mem_map, List.mem_range]
      intro m hm n hn same
      have := apart hm hn same
      split at this <;> omega
  simpa [List.map_const'] using distinct.length_le_of_subset (l₂ := List.range (2 ^ v)) fun _ member => by
    simp only [List.mem_flatMap, List.mem_map] at member
    obtain ⟨_, _, _, _, rfl⟩ := member
    exact List.mem_range.2 (mask_lt ..)

/-- The non-empty choices of `k` blocks. -/
def choices (k : Nat) : List Nat := List.range' 1 (2 ^ k - 1)

abbrev Halves (k : Nat) : Prop :=
  ∀ column < 2 ^ k, (choices k).countP (fun m => parity (fun j => m.testBit j && column.testBit j) k) ≤ 2 ^ (k - 1)

/-- Each sample is in at most half of the XORs. -/
theorem IsCode.plotkin (code : IsCode v k c G) (halves : Halves k) : (2 ^ k - 1) * c ≤ v * 2 ^ (k - 1) := by
  let total (ms : List Nat) (v : Nat) := (ms.map fun m => (List.range v).countP (combined G k m.testBit)).sum
  have lower (ms : List Nat) (valid : ∀ m ∈ ms, m < 2 ^ k ∧ m ≠ 0) : ms.length * c ≤ total ms v := by
    induction ms with
    | nil => simp
    | cons m ms ih =>
      have := code _ (exists_bit (valid m (.head _)).1 (valid m (.head _)).2)
      have := ih fun m h => valid m (.tail _ h)
      simp only [total, List.map_cons, List.sum_cons, List.length_cons, Nat.succ_mul] at this ⊢; omega
  have column (ms : List Nat) p : total ms (p + 1) = total ms p + ms.countP fun m => combined G k m.testBit p := by
    simp only [total, List.range_succ, List.countP_append, List.countP_singleton]
    induction ms <;> simp only [List.map, List.sum_cons, List.sum_nil, List.countP_cons, List.countP_nil] <;> omega
  have upper v : total (choices k) v ≤ v * 2 ^ (k - 1) := by
    induction v with
    | zero => simp [total, List.map_const']
    | succ p ih =>
      rw [column, Nat.succ_mul]
      refine Nat.add_le_add ih (Nat.le_trans (Nat.le_of_eq ?_) (halves _ (mask_lt (G · p) k)))
      exact congrArg (List.countP · _) (funext fun m => parity_congr fun j hj => by rw [testBit_mask _ hj])
  simpa [choices] using Nat.le_trans (lower (choices k) (by simp only [choices, List.mem_range'_1]; omega)) (upper v)

/-- A parity bit makes an odd distance even. -/
theorem IsCode.extend (code : IsCode v k c G) (odd : c % 2 = 1) : ∃ H, IsCode (v + 1) k (c + 1) H := by
  refine ⟨fun j p => if p = v then parity (G j) v else G j p, fun chosen some => ?_⟩
  have last := parity_blocks G k chosen (fun _ => true) v
  simp only [Bool.and_true] at last
  have := code chosen some
  have := parity_odd (combined G k chosen) v
  rw [List.range_succ, List.countP_append, List.countP_singleton, List.countP_congr (q := combined G k chosen)
    fun p hp => by simp [combined, Nat.ne_of_lt (List.mem_range.1 hp)], combined]
  simp only [if_true, last]
  grind

/-- Words of weight at most 0 or 1, with one more bit left free if `c` is even. -/
def ball (v c : Nat) : List Nat :=
  let core (n : Nat) := 0 :: if c ≤ 2 then [] else (List.range n).map (2 ^ ·)
  if c % 2 = 1 then core v else (core (v - 1)).flatMap fun s => [2 * s, 2 * s + 1]

abbrev Impossible (v k c : Nat) : Prop :=
  if c ≤ 4 then 2 ^ v < (ball v c).length * 2 ^ k ∧ (ball v c).Pairwise fun s t => 0 < distance v s t ∧ distance v s t < c
  else (v + c % 2) * 2 ^ (k - 1) < (2 ^ k - 1) * (c + c % 2) ∧ Halves k

theorem Impossible.no_code (impossible : Impossible v k c) (pos : 0 < c) : ¬IsCode v k c G := fun code => by
  unfold Impossible at impossible
  split at impossible
  · exact Nat.not_le.2 impossible.1 (code.packing pos _ impossible.2)
  refine Nat.not_le.2 impossible.1 ?_
  obtain even | odd := c.mod_two_eq_zero_or_one
  · rw [even]; exact code.plotkin impossible.2
  · rw [odd]; exact (code.extend odd).elim fun _ code => code.plotkin impossible.2

/-- Each row is the least number at distance `c` from the XORs of those before it. -/
def greedy (c : Nat) : Rows := fun j =>
  Nat.testBit <| (if c = 3 then [7, 25, 42, 75, 385, 642] else if c = 4 then [15, 51, 85, 150, 771] else [31, 227, 805]).getD j 0

theorem table3 : Table3 := fun v c k pos few small => by
  have upper : ∀ v < 11, ∀ c < v, 0 < c → Impossible v (blocks v c + shortfall v c + 1) c := by decide +kernel
  have lower : ∀ v < 11, ∀ c < v, shortfall v c ≠ 0 → Checked v (blocks v c + shortfall v c) c (greedy c) := by
    decide +kernel
  refine ⟨fun ⟨G, code⟩ => Nat.le_of_not_lt fun more => (upper v (by omega) c few pos).no_code pos (code.fewer more), fun le => ?_⟩
  by_cases best : shortfall v c = 0
  · exact ⟨_, (b2 v c pos few).1.fewer (by omega)⟩
  · exact ⟨_, (lower v (by omega) c few best).isCode.fewer le⟩

end SkyePaper
