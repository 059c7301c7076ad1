import Shipped.Hypersc.Agreement
import Shipped.HyperscStream.Formats
import Shipped.HyperscStream.Open

/-! # A sealed stream opens

Each sealed piece passes its check. The chunks of a segment, and then the segments, follow by induction. -/

namespace Shipped.Hypersc.Stream
open Rust Rust.NistP256

variable [Hashes] [NistP256]

theorem seal_key_cases (a b seed k) : seal_key a b seed k = .returns (.error .UnusableSeed) ∨
    ∃ (header : Header) (masked : Digest), Wraps STREAM a b seed (key_digest k) k.toList header masked.toList ∧
      seal_key a b seed k = .returns (.ok (Bytes.join header masked)) := by
  simp only [seal_key, wrap_eq, Wraps]
  generalize sent STREAM a b seed (key_digest k) = w
  obtain ⟨masked, same⟩ := mask_digest w.z w.ctx k
  cases is_zero w.s
  · exact .inr ⟨_, masked, ⟨rfl, rfl, same.symm⟩, by simp [same]⟩
  · exact .inl (by simp)

variable [BasePoint]

theorem seal_head_cases (a seed k before next) : seal_head a seed k before next = .returns (.error .UnusableSeed, before) ∨
    ∃ header : Header, let d := head_digest before (encode_link next)
      Wraps SEGMENT ⟨a.x, a.«public», k.toList, []⟩ (anyone k).«public» seed d [] header [] ∧
      seal_head a seed k before next = .returns (.ok (Bytes.join header (encode_link next)), d) := by
  have nothing : (Bytes.repeated 0 0).toList = [] := rfl
  have masked (z ctx) : mask z ctx [] = [] := List.eq_nil_of_length_eq_zero (length_mask ..)
  simp only [seal_head, wrap_eq, Wraps, anyone, nothing, masked]
  generalize sent SEGMENT _ _ seed _ = w
  cases is_zero w.s
  · exact .inr ⟨_, ⟨rfl, rfl, trivial⟩, rfl⟩
  · exact .inl rfl

variable [Blake3]

theorem Opens.append {b a o o' o'' first second m rest} (one : Opens b a o first m o') (two : Opens b a o' second rest o'') :
    Opens b a o (first ++ second) (m ++ rest) o'' := by
  induction one with
  | nil => exact two
  | cons step _ later => exact List.append_assoc .. ▸ .cons step (later two)

private theorem chunks_open (codec : Codec) {b a k before after tail texts pieces first} (allowed : Allowed tail)
    (sealed : SealsChunks k before tail texts pieces first) :
    Allowed first ∧ Opens b a ⟨.Body first, k, before, after⟩ pieces texts.flatten ⟨.Body tail, k, before, after⟩ := by
  induction sealed with
  | nil => exact ⟨allowed, .nil _⟩
  | @cons m _ _ next _ _ _ _ step later =>
    simp only [seal_chunk] at step
    split at step <;> cases step
    rename_i length
    refine ⟨(is_chunk_length_iff _).1 (by simpa using length), .cons ((accepts codec ..).2 ?_) later.2⟩
    have checked := Checked.chunk (b := b) (a := a)
      (o := ⟨.Body (.Chunk (length_of m) (chunk_digest k before (encode_link next) m)), k, before, after⟩)
      (encode_link next) (mask_chunk k (chunk_digest k before (encode_link next) m) m) (chunk_digest k before (encode_link next) m) next
      (by simp [length_of]) (by simp) ((links ..).2 ⟨rfl, later.1⟩)
    rwa [mask_chunk_twice] at checked

variable [Algebra]

private theorem body_opens (codec : Codec) (base : Base) {a b seed k before segments pieces} (honest : Honest a b)
    (sealed : SealsBody a seed k before segments pieces) : ∀ earlier, ∃ last, last.stage = .Body .End ∧
      Opens b a.«public» ⟨.Body (if segments = [] then .End else .Segment), k, earlier, before⟩ pieces segments.flatten.flatten last := by
  induction sealed with
  | nil => exact fun _ => ⟨_, rfl, .nil _⟩
  | @cons before after texts segments _ first _ _ chunks head _ later =>
    intro earlier
    obtain ⟨last, ended, rest⟩ := later before
    obtain ⟨allowed, opens⟩ := chunks_open codec (b := b) (a := a.«public») (after := after) (by split <;> trivial) chunks
    obtain h | ⟨header, wraps, h⟩ := seal_head_cases a seed k before first <;> cases head.symm.trans h
    have unwraps := wraps.unwraps (b := anyone k) ⟨honest.sender, base.1, base.2, rfl, rfl⟩
    obtain ⟨front, link⟩ := (eq_join_iff (a := header) (b := encode_link first)).1 rfl
    have checked := Checked.head (b := b) (a := a.«public») (o := ⟨.Body .Segment, k, earlier, before⟩)
      (Bytes.join header (encode_link first)) first rfl (by rwa [front, link]) ((links ..).2 ⟨link, allowed⟩)
    rw [link] at checked
    exact ⟨last, ended, by simpa using Opens.cons ((accepts codec ..).2 checked) (opens.append rest)⟩

theorem agrees (codec : Codec) (base : Base) : Agrees := by
  rintro a b seed k segments _ honest ⟨block, body, nonempty, key, sealed, rfl⟩
  obtain ⟨last, ended, opens⟩ := body_opens codec base honest sealed START
  rw [if_neg nonempty] at opens
  obtain h | ⟨header, masked, wraps, h⟩ := seal_key_cases a b.«public» seed k <;> cases key.symm.trans h
  obtain ⟨front, back⟩ := (eq_join_iff (a := header) (b := masked)).1 rfl
  have checked := Checked.block (b := b) (a := a.«public») (o := start_opening) (Bytes.join header masked) k rfl
    (by rw [front, back]; exact wraps.unwraps honest)
  exact ⟨last, .cons ((accepts codec ..).2 checked) opens, (refusals.finish _).2 ended⟩

end Shipped.Hypersc.Stream
