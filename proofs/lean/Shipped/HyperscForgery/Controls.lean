import Shipped.HyperscForgery.Link
import Shipped.HyperscForgery.Tables
import Shipped.HyperscStream.Toy

/-! # The published check loses the game, and toy primitives meet the laws -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Security.Dist
open Security hiding Bytes

private def blank : Info := ⟨[], [], [], [], by simp [fits_short]⟩

/-- The receiver's key is 1. `s = 1` and `t = 0` make `Z = Y_a`, and `s = 0` makes it infinity. -/
theorem published_falls [NistP256] [Hashes] [Algebra] [Curve] : PublishedFalls := by
  intro cipherTag mended solve solves
  let s : Scalar := if mended then 1 else 0
  let forge (key : Output) : Delivery := ⟨1, blank, .message (key.xor (solve key)), cipherTag key (solve key), s, solve key⟩
  refine ⟨fun y => .ask (.hash (.pad (sum_with_base 0 s y) (blank.ctx ONE y (base 1))) ⟨0, s⟩) fun
    | .hashed key => .done (forge key)
    | _ => .done (forge { scalar := 0 }), fun _ answer => by cases answer <;> simp [Adversary.Asks, Query.isSend],
    fun _ answer => by cases answer <;> simp [Adversary.Asks], fun keys nonzero => nonzero.bind fun x nonzero => ?_⟩
  have point (key : Output) : shared 1 (base x) (cipherTag key (solve key)) s = sum_with_base 0 s (base x) := by
    simp only [shared, sum_base, base_inj, s]
    cases mended <;> grind
  have finite (on : mended = true) : is_infinity (sum_with_base 0 s (base x)) = false := by
    simp only [sum_base, Bool.eq_false_iff, Ne, infinity_iff, s, on, if_true]
    grind
  refine always_bind (d := randomOutput) (next := fun key => published cipherTag mended (base x) (forge key)
    (update (fun _ => none) (.pad (sum_with_base 0 s (base x)) (blank.ctx ONE (base x) (base 1))) (some key)) >>= fun r =>
      pure (r.1 ∧ ¬(forge key).Made [(.hash (.pad (sum_with_base 0 s (base x)) (blank.ctx ONE (base x) (base 1))) ⟨0, s⟩, .hashed key)]))
    (q := id) fun key => ?_
  refine (randomFunction_keeps randomOutput _ _).bind (q := id) (next := fun r => pure (_ ∧ _)) fun r kept => always_pure.2 ?_
  have same : r.1 = key := Option.some.inj (kept.1.symm.trans (kept.2 _ _ (by simp only [forge, point]; exact update_same ..)))
  exact ⟨⟨fun on => point key ▸ finite on, same ▸ rfl, same ▸ rfl⟩, by simp [Delivery.Made]⟩

namespace Toy
open Hypersc.Toy Stream.Toy

scoped instance : Curve where
  scalars := List.finRange 11
  distinct := show (List.finRange 11).Nodup by decide +kernel
  complete := List.mem_finRange
  minus (a b : Fin 11) := a - b
  minus_base _ _ := rfl
  generated p := ⟨p, rfl⟩
  infinity_zero := rfl
  encode_point_inj (a b : Fin 11) nonzero nonzero' (same : filled 33 (max a.val 1) = filled 33 (max b.val 1)) :=
    have number (k : Fin 11) : k ≠ 0 → number (filled 33 (max k.val 1)).toList = k.val := by revert k; decide +kernel
    Fin.ext (by rw [← number a nonzero, same, number b nonzero'])
  reduce_encode := show ∀ k : Fin 11, Fin.ofNat 11 (number (filled 32 k).toList.reverse) = k by decide +kernel

theorem satisfiable : Satisfiable := by
  let a : Scalar := (2 : Fin 11)
  let b : Scalar := (3 : Fin 11)
  have honest : Honest (blank.sender a) (blank.receiver b) :=
    ⟨congrArg Algebra.base (Curve.reduce_encode a).symm, congrArg Algebra.base (Curve.reduce_encode b).symm,
      by rw [Info.receiver, Curve.reduce_encode]; exact show (3 : Fin 11) ≠ 0 by decide, rfl, rfl⟩
  obtain ⟨header, masked, sealed⟩ := of_succeeds (call := Hypersc.seal (blank.sender a) (blank.receiver b).«public» (filled 32 5) [7, 8])
    (by decide +kernel)
  obtain ⟨t, s, rfl, wrapped⟩ := (linked.wraps a (Algebra.base b) blank _ (.message [7, 8]) ..).1 (seal_eq_ok.1 sealed)
  obtain ⟨t', s', same, passes⟩ := (linked.unwraps b (Algebra.base a) blank (.message [7, 8]) ..).1 ((seal_eq_ok.1 sealed).unwraps honest)
  have ⟨first, second⟩ := field_inj.1 ((toList_join ..).symm.trans ((congrArg Vector.toList same).trans (toList_join ..)))
  obtain rfl : t = t' := by rw [← Curve.reduce_encode t, first, Curve.reduce_encode]
  obtain rfl : s = s' := by rw [← Curve.reduce_encode s, second, Curve.reduce_encode]
  exact ⟨inferInstance, inferInstance, inferInstance, inferInstance, inferInstance, codec, Stream.Toy.base, a, b, blank, _, _, _,
    show (2 : Fin 11) ≠ 0 by decide, List.cons_ne_nil _ _, wrapped, passes⟩

end Toy
end Shipped.Hypersc.Forgery
