import Shipped.MudhWeights.Link
import Shipped.MudhWeights.Naming
import Shipped.MudhWeights.Rewinding.Reduction

/-! # The reduction recognises the Z of every session, and no other point -/

namespace Shipped.MudhWeights.Rewinding
open Rust Rust.Curve25519 Mudh

variable [Curve25519] [Algebra] [Logarithm]

theorem log_total (side : Side) (weights : List Scalar) {w : Scalar} {k l : Bytes 32 → Scalar}
    (parts : ∀ term ∈ side, keyLog term.1 = w * k term.1 + l term.1) :
    dot weights (side.map fun term => keyLog term.1 * keyLog term.2) = w * log (side.total weights k) + log (side.total weights l) := by
  simp only [Side.total, Logarithm.log_sum]
  induction weights generalizing side with
  | nil => simp only [List.zipWith_nil_left, dot]; clear parts; grind only
  | cons a weights ih =>
    cases side with
    | nil => simp only [List.zipWith_nil_right, List.map, dot]; clear ih parts; grind only
    | cons term side =>
      simp only [List.zipWith_cons_cons, List.map, dot]
      rw [ih side fun _ later => parts _ (.tail _ later), parts _ (.head _), keyLog]
      clear ih parts
      grind only

variable [Division] [Kems] (codecs : Codecs)
include codecs

theorem gives_iff {side : Side} {own : List Pair} {w : Pair} (known : side.known own w.1.«public») (weights : List Scalar) (z : Point) :
    side.gives isTriple own w.1.«public» weights z ↔ z = mul_base (8 * dot weights (side.map fun term => keyLog term.1 * keyLog term.2)) := by
  rw [log_total side weights (w := w.1.logarithm) (k := fun u => if u = w.1.«public».bytes then 1 else 0)
    (l := fun u => if u = w.1.«public».bytes then 0 else (secretOf own u).getD 0)]
  · simp only [Side.gives, isTriple, Bool.and_eq_true, decide_eq_true_eq, Logarithm.cleared, Logarithm.log_sum, List.map, dot, log_made codecs w.2]
    generalize log (side.total weights _) = P, log (side.total weights _) = R
    have := Division.mul_inverse (8 : Scalar) Division.eight
    have cancel (a : Scalar) : Division.inverse 8 * (8 * a) = a := by
      rw [← Lean.Grind.Semiring.mul_assoc, Lean.Grind.CommSemiring.mul_comm _ 8, this, Lean.Grind.Semiring.one_mul]
    clear this known
    constructor
    · rintro ⟨inside, triple⟩
      refine inside.symm.trans (congrArg (mul_base <| 8 * ·) ?_)
      clear cancel inside
      grind only
    · rintro rfl
      rw [Logarithm.log_base, cancel]
      clear cancel
      exact ⟨congrArg _ (by grind only), by grind only⟩
  · intro term member
    have listed := List.all_eq_true.1 known term member
    split
    next same => rw [same, keyLog_made codecs w.2]; clear listed known; grind only
    next differs =>
      simp only [differs, decide_false, Bool.false_or, secretOf, Option.isSome_map] at listed
      obtain ⟨pair, found⟩ := Option.isSome_iff_exists.1 listed
      have same := List.find?_some found
      rw [secretOf, found, ← of_decide_eq_true same, keyLog_made codecs pair.2, Lean.Grind.Semiring.mul_zero]
      exact (Lean.Grind.AddCommMonoid.zero_add _).symm

variable {x y : Pair} {i j : Nat} {own : List Pair} {keys : Keys} {digests : List (List U8)} {z : Point}

theorem recognise_iff : recognise isTriple (.of x y i j own) keys digests z ↔
    (∃ w ∈ [x, y], ∃ side ∈ [terms keys, (terms keys).map Prod.swap], Side.known side own w.1.«public») ∧ z = shared ofBytes keys digests := by
  have each (w : Pair) {side : Side} (member : side ∈ [terms keys, (terms keys).map Prod.swap]) (known : side.known own w.1.«public») :
      side.gives isTriple own w.1.«public» (digests.map ofBytes) z ↔ z = shared ofBytes keys digests := by
    rw [gives_iff codecs known, shared]
    rcases member with _ | ⟨_, _ | ⟨_, ⟨⟩⟩⟩
    · rfl
    · rw [List.map_map, show (fun term => keyLog term.1 * keyLog term.2) ∘ Prod.swap = fun term => keyLog term.1 * keyLog term.2 from
        funext fun _ => Lean.Grind.CommSemiring.mul_comm ..]
  show ([x, y].map (·.1.«public»)).any _ ↔ _
  simp only [List.any_map, List.any_eq_true, Function.comp, Bool.and_eq_true]
  exact ⟨fun ⟨w, one, side, member, known, gives⟩ => ⟨⟨w, one, side, member, known⟩, (each w member known).1 gives⟩,
    fun ⟨⟨w, one, side, member, known⟩, same⟩ => ⟨w, one, side, member, known, (each w member known).2 same⟩⟩

theorem recognise_hosted {why : Bytes 32 → List Scalar} {test : Bool} {use : Use}
    (hosted : Hosted ((own.set i x).set j y) i j (.about keys why (.session test use))) :
    recognise isTriple (.of x y i j own) keys digests (shared ofBytes keys digests) := by
  obtain ⟨_, half, either, absent, named, honest⟩ := hosted
  have known : ∀ term ∈ terms keys,
      (half term = (if absent = j then x else y).1.«public».bytes || (secretOf own (half term)).isSome) = true := by
    intro term member
    obtain ⟨n, present, pair, here, same⟩ := honest term member
    simp only [List.mem_cons, List.not_mem_nil, or_false] at named
    obtain ⟨_, rfl⟩ | ⟨_, ⟨_, rfl⟩ | ⟨_, listed⟩⟩ := placed here
    · rw [if_neg (by omega), same]; simp
    · rw [if_pos (by omega), same]; simp
    · simp only [secretOf, Option.isSome_map, Bool.or_eq_true, List.find?_isSome]
      exact .inr ⟨pair, listed, decide_eq_true same⟩
  refine (recognise_iff codecs).2 ⟨⟨if absent = j then x else y, by split <;> simp, ?_⟩, rfl⟩
  rcases either with _ | ⟨_, _ | ⟨_, ⟨⟩⟩⟩
  · exact ⟨_, .head _, List.all_eq_true.2 known⟩
  · exact ⟨_, .tail _ (.head _), List.all_map.trans (List.all_eq_true.2 known)⟩

end Shipped.MudhWeights.Rewinding
