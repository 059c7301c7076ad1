import Shipped.Hypersc.Open
import Shipped.HyperscStream.Statements

/-! # Every way in which a piece can end, and exactly which pieces are accepted -/

namespace Shipped.Hypersc.Stream
open Rust

variable [Hashes]

@[simp] theorem length_mask_chunk (k d m) : (mask_chunk k d m).length = m.length := length_fexp_xor ..
@[simp] theorem mask_chunk_twice (k d m) : mask_chunk k d (mask_chunk k d m) = m := fexp_xor_twice ..

variable [NistP256]

private theorem open_key_outcome (o b a block) : ∃ found o', open_key o b a block = .returns (found, o') ∧
    (Codec → ∀ next new, found = some next ∧ o' = new ↔ ∃ k : Digest, next = .Segment ∧ new = { o with k } ∧
      Unwraps STREAM b a (Bytes.part 0 64 block) (Bytes.part 64 32 block).toList (key_digest k) k.toList) := by
  obtain ⟨found, out, h, length, unwraps⟩ := unwrap_outcome STREAM b a (Bytes.part 0 64 block) (Bytes.part 64 32 block).toList
  obtain ⟨k, rfl⟩ : ∃ k : Digest, out = k.toList := ⟨⟨out.toArray, by simpa using length⟩, rfl⟩
  simp only [open_key, h, returns_bind, refill_toList]
  cases found with
  | none => exact ⟨_, _, rfl, fun codec _ _ => by simp only [unwraps codec]; simp⟩
  | some unwrapped =>
    cases signed : signs unwrapped (key_digest k) <;> simp only [signed] <;> refine ⟨_, _, rfl, fun codec _ _ => ?_⟩ <;>
      simp only [unwraps codec, Vector.toList_inj] <;> grind

variable [BasePoint]

private theorem open_head_outcome (o a head) : ∃ found o', open_head o a head = .returns (found, o') ∧
    (Codec → ∀ next new, found = some next ∧ o' = new ↔ parse_link (Bytes.part 64 40 head) = some next ∧
      new = { o with before := o.after, after := head_digest o.after (Bytes.part 64 40 head) } ∧
      Unwraps SEGMENT (anyone o.k) a (Bytes.part 0 64 head) [] (head_digest o.after (Bytes.part 64 40 head)) []) := by
  obtain ⟨found, out, h, length, unwraps⟩ := unwrap_outcome SEGMENT (anyone o.k) a (Bytes.part 0 64 head) []
  obtain rfl := List.eq_nil_of_length_eq_zero length
  have refill : Op.refill (Bytes.repeated 0 0) [] = .returns (Bytes.repeated 0 0) := rfl
  have nothing : (Bytes.repeated 0 0).toList = [] := rfl
  unfold anyone at h
  simp only [open_head, nothing, h, returns_bind, refill]
  cases found with
  | none => exact ⟨_, _, rfl, fun codec _ _ => by simp only [unwraps codec]; simp⟩
  | some signature =>
    cases signed : signs signature (head_digest o.after (Bytes.part 64 40 head)) <;> simp only [signed] <;>
      refine ⟨_, _, rfl, fun codec _ _ => ?_⟩ <;> simp only [unwraps codec] <;> grind

variable [Blake3]

private theorem check_piece_returns (o b a front text) :
    ∃ result o' m, check_piece o b a front text = .returns (result, o', m) ∧ m.length = text.length := by
  unfold check_piece open_chunk
  repeat' split
  all_goals try exact ⟨_, _, _, rfl, rfl⟩
  next block _ _ =>
    obtain ⟨_, _, h, _⟩ := open_key_outcome o b a block
    exact ⟨_, _, _, by rw [h]; rfl, rfl⟩
  next head _ _ =>
    obtain ⟨_, _, h, _⟩ := open_head_outcome o a head
    exact ⟨_, _, _, by rw [h]; rfl, rfl⟩
  next h =>
    refine ⟨_, _, _, rfl, ?_⟩
    dsimp only at h
    split at h <;> cases h <;> exact length_mask_chunk ..

theorem open_piece_safe (o b a front text) : Safe (open_piece o b a front text) := by
  obtain ⟨result, _, _, h, _⟩ := check_piece_returns o b a front text
  cases result <;> simp [open_piece, h]

theorem refusals : Refusals where
  zeros o b a front text _ _ _ refused := by
    obtain ⟨result, _, _, h, length⟩ := check_piece_returns o b a front text
    rw [open_piece, h] at refused
    cases result <;> cases refused
    exact ⟨length ▸ rfl, rfl⟩
  final o _ _ _ _ over := by obtain h | h := over <;> simp [open_piece, check_piece, h]
  finish o := by unfold finish_opening; split <;> simp_all

private theorem checked_of_accepted (codec : Codec) {o b a front text m o'}
    (accepted : open_piece o b a front text = .returns (.ok (), o', m)) : Checked b a o ⟨front, text⟩ m o' := by
  obtain ⟨⟨result, new, out⟩, h, ends⟩ := bind_eq_returns.1 accepted
  cases result <;> cases ends
  rename_i next
  have ok_or {α : Type} {found : Option α} {error : Error} {value} : Maybe.ok_or found error = .ok value ↔ found = some value := by
    cases found <;> simp [Maybe.ok_or]
  unfold check_piece at h
  split at h <;> try cases h
  all_goals
    rename_i stage
    split at h <;> try cases h
    rename_i part sized
    obtain rfl := sized_eq_some.1 (ok_or.1 sized)
    split at h <;> try cases h
    rename_i length
  · obtain rfl : text = [] := by simpa [is_absent] using length
    obtain ⟨found, _, ran, meaning⟩ := open_key_outcome o b a part
    simp only [ran, returns_bind, Run.returns.injEq, Prod.mk.injEq, ok_or] at h
    obtain ⟨k, rfl, rfl, unwraps⟩ := (meaning codec next new).1 ⟨h.1, h.2.1⟩
    exact h.2.2 ▸ .block part k stage unwraps
  · obtain rfl : text = [] := by simpa [is_absent] using length
    obtain ⟨found, _, ran, meaning⟩ := open_head_outcome o a part
    simp only [ran, returns_bind, Run.returns.injEq, Prod.mk.injEq, ok_or] at h
    obtain ⟨parsed, rfl, unwraps⟩ := (meaning codec next new).1 ⟨h.1, h.2.1⟩
    exact h.2.2 ▸ .head part next stage unwraps parsed
  · simp only [has_length, Bool.not_eq_true', decide_eq_false_iff_not, Decidable.not_not] at length
    subst length
    simp only [open_chunk, Run.returns.injEq, Prod.mk.injEq, ok_or] at h
    split at h
    · cases h.1
    next same =>
      obtain ⟨parsed, rfl, rfl⟩ := h
      exact .chunk part text _ next stage (by simpa [Vector.toList_inj] using same) parsed

theorem accepts (codec : Codec) : Accepts := by
  refine fun o b a piece m o' => ⟨checked_of_accepted codec, fun checked => ?_⟩
  cases checked with
  | block block k stage unwraps =>
    obtain ⟨_, _, ran, meaning⟩ := open_key_outcome o b a block
    obtain ⟨rfl, rfl⟩ := (meaning codec _ _).2 ⟨k, rfl, rfl, unwraps⟩
    simp [open_piece, check_piece, stage, Maybe.ok_or, is_absent, ran]
  | head head next stage unwraps parsed =>
    obtain ⟨_, _, ran, meaning⟩ := open_head_outcome o a head
    obtain ⟨rfl, rfl⟩ := (meaning codec _ _).2 ⟨parsed, rfl, unwraps⟩
    simp [open_piece, check_piece, stage, Maybe.ok_or, is_absent, ran]
  | chunk link c d next stage same parsed =>
    simp [open_piece, check_piece, stage, Maybe.ok_or, has_length, open_chunk, same, parsed]

end Shipped.Hypersc.Stream
