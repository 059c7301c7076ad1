import Shipped.Hypersc.Encodings
import Shipped.HyperscForgery.Statements

/-! # But for a collision, a context tells its fields, and a digest its content -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256

variable [Hashes] {strings : List (List U8)}

theorem Collide.mono {more : List (List U8)} (h : Collide strings) (subset : strings ⊆ more) : Collide more :=
  let ⟨a, first, b, second, collide⟩ := h
  ⟨a, subset first, b, subset second, collide⟩

private theorem unhash (free : ¬Collide strings) {a b} (first : a ∈ strings) (second : b ∈ strings)
    (same : Hashes.sha256 a = Hashes.sha256 b) : a = b :=
  Decidable.byContradiction fun differ => free ⟨a, first, b, second, differ, same⟩

theorem digest_inj (free : ¬Collide strings) {c c' : Content} (first : c.hashed ⊆ strings) (second : c'.hashed ⊆ strings)
    (mode : c.mode = c'.mode) (same : c.digest = c'.digest) : c = c' := by
  cases c <;> cases c' <;> dsimp only [Content.mode] at mode <;> try exact absurd mode (by decide)
  all_goals
    simp only [Content.hashed, List.cons_subset] at first second
    have inputs := unhash free first.1 second.1 (by
      simpa [Content.digest, block_digest, key_digest, head_digest, Hash.sha256, Sha256Input.bytes, Stream.Input.bytes] using same)
  · rw [inputs]
  · obtain ⟨rfl, hashes⟩ := Sha256Input.block_digest.inj (injective.sha256 _ _ trivial trivial inputs)
    rw [unhash free first.2.1 second.2.1 hashes]
  all_goals simpa [Stream.Input.bytes, Vector.toList_inj] using inputs

theorem ctx_inj [NistP256] (free : ¬Collide strings) {info info' : Info} {mode mode' a a' b b'} (first : info.bytes mode a b ∈ strings)
    (second : info'.bytes mode' a' b' ∈ strings) (same : info.ctx mode a b = info'.ctx mode' a' b') :
    info = info' ∧ mode = mode' ∧ encode_point b = encode_point b' := by
  have := Sha256Input.context.inj (injective.sha256 (.context ..) (.context ..) info.fits info'.fits (unhash free first second same))
  cases info; cases info'
  simp_all

end Shipped.Hypersc.Forgery
