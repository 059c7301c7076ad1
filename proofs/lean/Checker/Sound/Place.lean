import Checker.Sound.World

/-! # An access that `locate` places is where it says, is allowed, and has a public address -/

namespace Checker
open Cpu X86

variable {c : Context} {w : World} {ρ : Valuation} {origin : Nat} {facts : List Lin}

theorem ofInt_sub (x y : Int) : BitVec.ofInt 64 (x - y) = .ofInt 64 x - .ofInt 64 y := by
  rw [Int.sub_eq_add_neg, BitVec.ofInt_add, BitVec.ofInt_neg, BitVec.sub_eq_add_neg]

theorem mem_of_lookup {α β : Type} [BEq α] [LawfulBEq α] {l : List (α × β)} {k : α} {v : β}
    (h : l.lookup k = some v) : (k, v) ∈ l := by
  obtain ⟨_, _, rfl, _⟩ := List.lookup_eq_some_iff.1 h
  simp

theorem within_sound {offset limit : Lin} {size : Nat} (hold : Lin.Hold ρ facts)
    (h : within facts offset size limit = true) : ∃ k : Nat, offset.eval ρ = k ∧ k + size ≤ limit.eval ρ := by
  unfold within at h
  split at h
  · rename_i k n hk hn
    refine ⟨k, Lin.toNat?_sound hk ρ, ?_⟩
    rw [Lin.toNat?_sound hn]
    simp only [Nat.ble_eq, Nat.add_eq] at h; omega
  · simp only [Bool.and_eq_true] at h
    have low := Lin.follows_sound hold h.1
    have high := Lin.follows_sound hold h.2
    simp only [Lin.eval_sub, Lin.eval_plus] at high
    exact ⟨(offset.eval ρ).toNat, by omega, by omega⟩

theorem Sym.address_sound {σ : Sym} {s : State} {a : Address} {base : Base} {l : Lin}
    (holds : σ.Holds c w ρ origin s) (h : σ.address a = some (base, l)) :
    a.eval w.tables s = w.base c base + .ofInt 64 (l.eval ρ) := by
  have value {r b x} (known : σ.getGpr r = .offset b x) : s.gpr r = w.base c b + .ofInt 64 (x.eval ρ) := by
    simpa only [known, Scalar.Holds] using holds.gpr r
  have zero : w.base c .zero = 0 := rfl
  cases a <;> simp only [Sym.address] at h
  case table => cases h; simp [Address.eval, World.base]
  case base =>
    split at h <;> cases h
    simp [Address.eval, value ‹_›, BitVec.ofInt_add, BitVec.add_assoc]
  case indexed r index scale disp =>
    split at h
    · rename_i hr hi; cases h
      simp [Address.eval, value hr, value hi, zero, BitVec.ofInt_add, BitVec.ofInt_mul, BitVec.add_assoc]
    · rename_i hr hi
      simp only [Bool.cond_eq_ite, Nat.beq_eq, Option.ite_none_right_eq_some] at h
      obtain ⟨rfl, h⟩ := h; cases h
      simp only [Address.eval, value hr, value hi, zero, Lin.eval_plus, Lin.eval_add, BitVec.ofInt_add]
      grind
    · cases h

theorem Context.outSize_eval (length : c.length.eval ρ = w.length) :
    c.task.lead + c.outSize.eval ρ = w.total c.task := by
  unfold Context.outSize World.total
  cases c.task.outSize <;> simp [length]

theorem locate_sound {size : Nat} {base : Base} {l : Lin} {p : Place} (valid : w.Valid c)
    (length : c.length.eval ρ = w.length) (hold : Lin.Hold ρ facts) (h : locate c facts size base l = some p) :
    p.Holds c w ρ (w.base c base + .ofInt 64 (l.eval ρ)) size := by
  have total := c.outSize_eval length
  cases base <;> simp only [locate, Bool.cond_eq_ite, Nat.ble_eq, Nat.add_eq] at h
  case zero => cases h
  case tables =>
    simp only [Option.bind_eq_some_iff, Option.ite_some_none_eq_some] at h
    obtain ⟨k, hk, fits, rfl⟩ := h
    exact ⟨by simp [World.base, Lin.toNat?_sound hk], fits⟩
  case frame =>
    obtain ⟨inside, rfl⟩ := Option.ite_some_none_eq_some.1 h
    obtain ⟨k, hk, fits⟩ := within_sound hold inside
    exact ⟨k, hk, by simp [World.base, hk], by simp only [Lin.eval_of] at fits; omega⟩
  case entry r =>
    split at h
    · obtain ⟨inside, rfl⟩ := Option.ite_some_none_eq_some.1 h
      obtain ⟨k, hk, fits⟩ := within_sound hold inside
      refine ⟨rfl, k + c.task.lead, by simp [hk], by omega, fun i _ => ?_⟩
      rw [World.place, if_neg (by omega), hk, BitVec.ofInt_natCast, add_ofNat_add, ‹r = _›]
      congr 2; omega
    · split at h
      · simp only [Option.bind_eq_some_iff, Option.ite_some_none_eq_some] at h
        obtain ⟨k, hk, fits, rfl⟩ := h
        rw [Lin.toNat?_sound hk, BitVec.ofInt_natCast]
        refine ⟨rfl, fun i _ => ?_⟩
        rw [add_ofNat_add]
        exact valid.inputs r _ (mem_of_lookup ‹_›) _ (by omega)
      · obtain ⟨⟨rfl, inside⟩, rfl⟩ := Option.ite_some_none_eq_some.1 h
        obtain ⟨k, hk, fits⟩ := within_sound hold inside
        rw [Lin.eval_of] at fits
        refine ⟨rfl, k, hk, by unfold World.total; omega, fun i _ => ?_⟩
        rw [World.place, if_pos (by omega), hk, BitVec.ofInt_natCast, add_ofNat_add]; rfl

theorem locate_public {size : Nat} {base : Base} {l : Lin} {p : Place} {w' : World}
    (alike : w.Alike c.task w') (h : locate c facts size base l = some p) : w.base c base = w'.base c base := by
  cases base
  case zero => rfl
  case tables => exact alike.tables
  case frame => simp only [World.base, World.frame, alike.top]
  case entry r =>
    apply alike.pointers
    simp only [locate] at h
    split at h
    · simp [*]
    · split at h
      · have := List.mem_map_of_mem (f := (·.1)) (mem_of_lookup ‹_›)
        simp only [List.mem_cons]; exact .inr (.inr this)
      · simp [(Option.ite_some_none_eq_some.1 h).1.1]

namespace Place.Holds
variable {p : Place} {a : Word} {size : Nat}

theorem lane {lanes n : Nat} (h : p.Holds c w ρ a (16 * lanes)) (among : n < lanes) :
    (p.plus (16 * n)).Holds c w ρ (a + .ofNat 64 (16 * n)) 16 := by
  cases p <;> simp only [Place.Holds, Place.plus, Nat.add_eq, Lin.eval_plus] at h ⊢
  · exact ⟨by rw [h.1, add_ofNat_add], by omega⟩
  · obtain ⟨k, hk, ha, _⟩ := h; exact ⟨k + 16 * n, by omega, by rw [ha, add_ofNat_add], by omega⟩
  · exact ⟨by rw [h.1, add_ofNat_add], fun i _ => by rw [add_ofNat_add]; exact h.2 _ (by omega)⟩
  · obtain ⟨ha, x, hx, _, bytes⟩ := h
    refine ⟨by rw [ha, BitVec.ofInt_add, BitVec.add_assoc, BitVec.ofInt_natCast], x + 16 * n, by omega, by omega, fun i _ => ?_⟩
    rw [add_ofNat_add, bytes _ (by omega), Nat.add_assoc]

theorem mayWrite (valid : w.Valid c) (h : p.Holds c w ρ a size) (writable : p.writable = true) :
    w.allows c.task (.store a size) := by
  intro i hi
  cases p <;> try contradiction
  · obtain ⟨k, _, rfl, _⟩ := h
    rw [add_ofNat_add]; exact .inl (valid.frame_stack (by omega))
  · obtain ⟨_, x, _, _, bytes⟩ := h
    exact .inr ⟨x + i, by omega, bytes i hi⟩

theorem mayRead (valid : w.Valid c) (h : p.Holds c w ρ a size) : w.allows c.task (.load a size) := by
  intro i hi
  cases p
  case table k =>
    rw [h.1, add_ofNat_add]; exact .inl (valid.tables _ (by have := h.2; omega)).1
  case input => exact .inl (h.2 i hi)
  all_goals exact .inr (h.mayWrite valid rfl i hi)

end Place.Holds
end Checker
