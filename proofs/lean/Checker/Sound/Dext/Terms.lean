import Checker.Dext
import Checker.Meaning
import Checker.Sound.Bytes

/-! # `Term.value` and `Term.bit` are sound, by induction on the term -/

namespace Checker
open Cpu X86
variable {e : Secrets} {origin : Nat} {known : Known}

def Test.passes (e : Secrets) (origin : Nat) (test : Test) : Bool :=
  ((test.lane 0).eval e origin).isZero && ((test.lane 16).eval e origin).isZero

def Known.Holds (e : Secrets) (origin : Nat) (known : Known) : Prop :=
  ∀ entry ∈ known, entry.1.passes e origin = entry.2

theorem Test.passes_iff (test : Test) :
    test.passes e origin ↔ ∀ i < 32, test.foldr (fun k rest => e.sample (32 * k + i) ^^^ rest) 0#8 = 0#8 := by
  simp only [passes, lane, Lane.isZero, Sum.eval, List.foldr_map, Atom.eval, constLane, Nat.zero_shiftRight,
    Bool.and_eq_true, decide_eq_true_eq, Nat.add_assoc, Nat.zero_add]
  constructor
  · intro ⟨low, high⟩ i small
    by_cases h : i < 16
    · exact low ⟨i, h⟩
    · have := high ⟨i - 16, by omega⟩
      rwa [show 16 + (i - 16) = i by omega] at this
  · exact fun h => ⟨fun i => h _ (by omega), fun i => h _ (by omega)⟩

theorem Test.byteOf_word (test : Test) (offset : Nat) {i : Nat} (small : i < 8) :
    byteOf ((test.word offset).eval e origin) i = test.foldr (fun k rest => e.sample (32 * k + (offset + i)) ^^^ rest) 0#8 := by
  fun_induction Test.word
  · simp [Term.eval, byteOf]
  · simp [Term.eval, byteOf_wordOf _ small, Nat.add_assoc]
  · simp only [Term.eval, AluOp.apply, byteOf_xor, byteOf_wordOf _ small, List.foldr_cons, Nat.add_assoc, *]

theorem Test.term_eq_zero (test : Test) : test.term.eval e origin = 0 ↔ test.passes e origin := by
  have word (offset : Nat) : (test.word offset).eval e origin = 0#64 ↔
      ∀ i < 8, test.foldr (fun k rest => e.sample (32 * k + (offset + i)) ^^^ rest) 0#8 = 0#8 :=
    ⟨fun zero i hi => by rw [← test.byteOf_word (origin := origin) _ hi, zero]; simp [byteOf],
      fun zero => word_ext fun i hi => by rw [test.byteOf_word _ hi, zero i hi]; simp [byteOf]⟩
  simp only [term, Term.eval, AluOp.apply, BitVec.ofInt_ofNat, BitVec.xor_zero, BitVec.ofNat_eq_ofNat, BitVec.or_eq_zero_iff, word, passes_iff]
  refine ⟨fun ⟨⟨⟨a, b⟩, c⟩, d⟩ i hi => ?_, fun all => by refine ⟨⟨⟨?_, ?_⟩, ?_⟩, ?_⟩ <;> exact fun i _ => all _ (by omega)⟩
  have rest := Nat.mod_lt i (show 0 < 8 by decide)
  obtain h | h | h | h : i = 0 + i % 8 ∨ i = 8 + i % 8 ∨ i = 16 + i % 8 ∨ i = 24 + i % 8 := by omega
  all_goals rw [h]; first | exact a _ rest | exact b _ rest | exact c _ rest | exact d _ rest

theorem Known.outcome_sound (holds : known.Holds e origin) {t : Term} {zero : Bool} (h : known.outcome t = some zero) :
    t.eval e origin = 0 ↔ zero := by
  obtain ⟨entry, found, rfl⟩ := Option.map_eq_some_iff.1 h
  obtain rfl : t = entry.1.term := by simpa using List.find?_some found
  rw [Test.term_eq_zero, holds entry (List.mem_of_find?_eq_some found)]

theorem Term.value_sound (holds : known.Holds e origin) {t : Term} {x : Word}
    (h : t.value known = some x) : t.eval e origin = x := by
  induction t generalizing x with
  | nonzero low high =>
    obtain ⟨entry, found, rfl⟩ := Option.map_eq_some_iff.1 h
    obtain ⟨rfl, rfl⟩ : low = entry.1.lane 0 ∧ high = entry.1.lane 16 := by
      simpa using List.find?_some found
    rw [← holds entry (List.mem_of_find?_eq_some found)]; rfl
  | ifZero test yes no =>
    have outcome := @Known.outcome_sound e origin known holds test
    simp only [value] at h
    simp only [eval]
    cases decided : test.value known <;> simp only [decided, Option.map, Option.or] at h <;> grind
  | _ => simp only [value, Option.bind_eq_some_iff, Option.map_eq_some_iff] at h; grind [eval]

/-- Bit `n` of the samples. -/
def Secrets.bit (e : Secrets) (n : Nat) : Bool := (e.sample (n / 8)).getLsbD (n % 8)

def Secrets.parity (e : Secrets) (bits : List Nat) : Bool := bits.foldr (e.bit · ^^ ·) false

@[simp] theorem Secrets.parity_nil : e.parity [] = false := rfl

@[simp] theorem Secrets.parity_cons (n : Nat) (bits : List Nat) :
    e.parity (n :: bits) = (e.bit n ^^ e.parity bits) := rfl

theorem Secrets.parity_append (xs ys : List Nat) : e.parity (xs ++ ys) = (e.parity xs ^^ e.parity ys) := by
  induction xs <;> simp [*]

theorem Secrets.parity_perm {xs ys : List Nat} (h : xs.Perm ys) : e.parity xs = e.parity ys :=
  h.foldr_eq' (f := (e.bit · ^^ ·)) (fun _ _ _ _ _ => Bool.xor_left_comm ..) false

theorem getLsbD_byteOf (w : Word) (i : Nat) {k : Nat} (h : k < 8) :
    (byteOf w i).getLsbD k = w.getLsbD (8 * i + k) := by
  simp [byteOf, h]

theorem getLsbD_wordOf (b : Nat → Byte) {k : Nat} (h : k < 64) :
    (wordOf b).getLsbD k = (b (k / 8)).getLsbD (k % 8) := by
  rw [← byteOf_wordOf b (i := k / 8) (by omega), getLsbD_byteOf _ _ (by omega), Nat.div_add_mod]

theorem Term.bit_sound (holds : known.Holds e origin) {t : Term} {k : Nat} {bits : List Nat}
    (small : k < 64) (h : t.bit known k = some bits) : (t.eval e origin).getLsbD k = e.parity bits := by
  have value {t x} := Term.value_sound holds (t := t) (x := x)
  have nil := e.parity_nil
  induction t generalizing k bits with
  | const c => simp only [bit] at h; simp only [eval]; grind
  | sample offset =>
    cases h
    simp [eval, getLsbD_wordOf _ small, Secrets.bit, Nat.mul_add_div]
  | alu op x y =>
    cases op <;> simp only [bit, Option.bind_eq_some_iff, Option.map_eq_some_iff] at h <;>
      simp only [eval, AluOp.apply, BitVec.getLsbD_and, BitVec.getLsbD_or, BitVec.getLsbD_xor] <;>
      grind [Secrets.parity_append]
  | shift op x count ih =>
    cases op <;> simp only [bit] at h <;> split at h <;>
      simp only [eval, ShiftOp.apply, BitVec.getLsbD_shiftLeft, BitVec.getLsbD_ushiftRight]
    · cases h; simp [*]
    · simp [← ih (by omega) h, *]
    · exact ih (by omega) h
    · cases h; exact BitVec.getLsbD_of_ge _ _ (by omega)
  | bswap x ih =>
    rw [eval, byteSwap, getLsbD_wordOf _ small, getLsbD_byteOf _ _ (by omega), ih (by omega) h]
  | nonzero => cases h
  | ifZero test yes no _ ihYes ihNo =>
    obtain ⟨x, decided, h⟩ := Option.bind_eq_some_iff.1 h
    rw [eval, value decided]
    split at h
    · rw [if_pos ‹_›, ihYes small h]
    · rw [if_neg ‹_›, ihNo small h]

end Checker
