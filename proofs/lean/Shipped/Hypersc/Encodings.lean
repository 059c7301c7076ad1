import Shipped.Rules
import Shipped.Hypersc.Statements

/-! # The bytes that HyperSC hashes and expands, and that they tell their purpose and their fields -/

namespace Shipped.Hypersc
open Rust Rust.NistP256

private theorem framed_append_inj {a b x y : List U8} (fits : Fits a) (fits' : Fits b) (same : framed a ++ x = framed b ++ y) :
    a = b ∧ x = y := by
  simp only [framed, List.append_assoc, field_inj] at same
  exact (framed_inj fits fits').1 same

theorem first_byte (input : Sha256Input) : input.bytes.head? = some (match input with
    | .context .. => 0 | .message_key .. => 3 | .commitment .. => 4 | .block_digest .. => 6) := by
  have label : (framed LABEL).head? = some 0 := by decide +kernel
  cases input <;> simp only [Sha256Input.bytes, List.head?_append, label, List.head?_cons, Option.some_or]

private theorem sha256_inj (a b : Sha256Input) (fit : a.Fit) (fit' : b.Fit) (same : a.bytes = b.bytes) : a = b := by
  have heads := congrArg List.head? same
  rw [first_byte, first_byte] at heads
  cases a <;> cases b <;> dsimp only at heads <;> try exact absurd heads (by decide)
  all_goals simp only [Sha256Input.bytes, List.append_assoc, List.append_right_inj, field_inj, Vector.toList_inj] at same
  · obtain ⟨mode, same⟩ := List.cons.inj same
    obtain ⟨y_a, same⟩ := field_inj.1 same
    obtain ⟨y_b, same⟩ := field_inj.1 same
    obtain ⟨id_a, same⟩ := framed_append_inj fit.1 fit'.1 same
    obtain ⟨id_b, same⟩ := framed_append_inj fit.2.1 fit'.2.1 same
    obtain ⟨k_ctx, same⟩ := framed_append_inj fit.2.2.1 fit'.2.2.1 same
    rw [mode, y_a, y_b, id_a, id_b, k_ctx, (field_inj.1 same).2]
  · obtain ⟨x_a, seed, same⟩ := same
    obtain ⟨k_ctx, same⟩ := framed_append_inj fit.1 fit'.1 same
    obtain ⟨ad, h_m⟩ := framed_append_inj fit.2 fit'.2 same
    rw [x_a, seed, k_ctx, ad, Vector.toList_inj.1 h_m]
  · rw [same]
  · rw [same.1, same.2]

theorem injective : Injective where
  sha256 := sha256_inj
  sha512 a b := by cases a <;> cases b <;> simp [Sha512Input.bytes, Vector.toList_inj]
  pad a b := by cases a <;> cases b <;> simp +contextual [PadInput.ikm, PadInput.info, Vector.toList_inj]
  pads_apart _ _ _ := ⟨fun same => by simpa [PadInput.ikm] using congrArg List.length same, by simp [PadInput.info]⟩
  modes := by decide

theorem inputs [Hashes] [NistP256] : Inputs where
  context _ _ _ _ _ := by simp [context, Hash.sha256, Sha256Input.bytes, framed]
  message_key _ _ _ := by simp [message_key, Hash.sha256, Sha256Input.bytes, framed]
  commitment _ := by simp [commitment, Hash.sha256, Sha256Input.bytes]
  block_digest _ _ := by simp [block_digest, Hash.sha256, Sha256Input.bytes]
  nonce _ _ _ _ := by simp [nonce, reduce, Hash.sha512, Sha512Input.bytes]
  tag _ _ _ := by simp [tag, reduce, Hash.sha512, Sha512Input.bytes]
  mask _ _ _ := by simp [mask, xor_pad, PadInput.xor, PadInput.ikm, PadInput.info, Hkdf.derive, Hkdf.expand, Hkdf.extract, Hkdf.hmac]
  mask_body _ _ := by
    simp [mask_body, xor_pad, PadInput.xor, PadInput.ikm, PadInput.info, Hkdf.derive, Hkdf.expand, Hkdf.extract, Hkdf.hmac]

end Shipped.Hypersc
