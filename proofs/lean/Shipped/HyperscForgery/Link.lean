import Shipped.Hypersc.Encodings
import Shipped.HyperscForgery.Statements
import Shipped.HyperscStream.Open

/-! # The game's wrapping and checking are the shipped ones -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra

theorem fits_short {bytes : List U8} (short : bytes.length ≤ 32) : Fits bytes := by
  have := usize_bounds
  unfold Fits
  omega

variable [NistP256] [Hashes] [Algebra]

private theorem mask_eq (z : Point) (ctx data) : mask (encode_point z) ctx data = (specHash (.pad z ctx)).run.xor data := inputs.mask ..

private theorem unwraps_iff {b : Own} {x_b y_a} {info : Info} (key : ofBytes b.x.toList = x_b)
    (rest : b = ⟨b.x, ⟨public_key (base x_b), info.id_b⟩, info.k_ctx, info.ad⟩) (c : Content) (header masked) :
    Unwraps c.mode b ⟨public_key y_a, info.id_a⟩ header masked c.digest c.payload ↔ Passes x_b y_a info c header masked := by
  rw [rest]
  simp only [Unwraps, recovered, key, times_eq, mask_eq, inputs.context]
  rfl

variable [Curve]

theorem linked : Linked where
  wraps x y_b info seed c header masked := by
    let w := sent c.mode (info.sender x) ⟨public_key y_b, info.id_b⟩ seed c.digest
    have wrapped : (wrapping specHash x y_b info seed c).run = if is_zero w.s then none else some ⟨w.t, w.s, mask w.z w.ctx c.payload⟩ := by
      simp only [w, sent, Info.sender, Curve.reduce_encode, times_eq, plus_eq, mask_eq, inputs.context]
      rfl
    rw [wrapped]
    show is_zero w.s = false ∧ header = header_of w.t w.s ∧ masked = mask w.z w.ctx c.payload ↔ _
    generalize w = w
    cases is_zero w.s
    · exact ⟨fun ⟨_, header, masked⟩ => ⟨_, _, header, masked ▸ rfl⟩, by rintro ⟨_, _, header, ⟨⟩⟩; exact ⟨rfl, header, rfl⟩⟩
    · simp
  unwraps _ _ _ := unwraps_iff (Curve.reduce_encode _) rfl
  message_key _ _ _ _ := inputs.message_key ..
  stream_key _ _ _ _ := by simp [stream_key, specHash, Id.run, Hash.sha256, Stream.Input.bytes, Info.sender]

theorem covered [Blake3] [BasePoint] (codec : Codec) (common : Stream.Base) : Covered where
  one _ _ _ _ _ m opens := (linked.unwraps _ _ _ (.message m) ..).1 (((accepts codec).open ..).1 opens)
  many _ _ _ _ _ _ m opens := by
    obtain ⟨k_m, committed, body, block⟩ := ((accepts codec).open_multi ..).1 opens
    exact ⟨k_m, committed, by rw [body, mask_body_twice], (linked.unwraps _ _ _ (.block k_m m) ..).1 block⟩
  stream x_b y_a info o front text o' m opens := by
    cases (Stream.accepts codec _ _ _ ⟨front, text⟩ _ _).1 opens with
    | block block k stage passes => exact ⟨fun _ => ⟨block, rfl, (linked.unwraps _ _ _ (.stream_key k) ..).1 passes⟩, by simp [stage]⟩
    | chunk _ _ _ _ stage => simp [stage]
    | head head _ stage passes =>
      have fits := And.intro info.fits.1 (And.intro (fits_short (bytes := []) (by simp))
        (And.intro (fits_short (bytes := o.k.toList) (by simp)) (fits_short (bytes := []) (by simp))))
      refine ⟨by simp [stage], fun _ => ⟨head, fits, rfl, (unwraps_iff (b := Stream.anyone o.k) rfl ?_ (.head ..) ..).1 passes⟩⟩
      show _ = Own.mk _ ⟨public_key (base (ofBytes common_key.1.toList)), _⟩ _ _
      rw [← common.1]
      rfl

end Shipped.Hypersc.Forgery
