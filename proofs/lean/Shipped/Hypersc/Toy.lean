import Shipped.Hypersc.Agreement

/-! # Toy primitives that meet every law, and with which sealing succeeds

The group is the integers modulo 11. As in P-256, 0 inverts to 0, and infinity has the encoding of a finite point. -/

namespace Shipped.Hypersc.Toy
open Rust

def filled (n value : Nat) : Bytes n := Bytes.repeated n (BitVec.ofNat 8 value)

def number (bytes : List U8) : Nat := (bytes.headD 0).toNat

def checksum (bytes : List U8) : Nat := number bytes + number bytes.tail + 1

scoped instance : Hashes where
  sha256 bytes := filled 32 (checksum bytes)
  sha512 bytes := filled 64 (checksum bytes)
  hmac key message := filled 32 (checksum (key ++ message))
  expand n key info := filled n (checksum (key.toList ++ info))

def decode (bytes : List U8) : Option (Fin 11) :=
  (some (Fin.ofNat 11 (number bytes))).filter fun k => bytes = (filled 32 k).toList

scoped instance : NistP256 where
  Scalar := Fin 11
  Point := Fin 11
  plus := (· + ·)
  times := (· * ·)
  scale := (· * ·)
  ofBytes bytes := Fin.ofNat 11 (number bytes.reverse)
  invert k := Fin.ofNat 11 (k.val ^ 9)
  is_zero k := k = 0
  encode_scalar k := filled 32 k
  decode_scalar := decode
  sum_with_base a b y := a + b * y
  is_infinity p := p = 0
  encode_point p := filled 33 (max p.val 1)

scoped instance : Algebra where
  toCommRing := inferInstanceAs (Lean.Grind.CommRing (Fin 11))
  base k := k
  plus_eq _ _ := rfl
  times_eq _ _ := rfl
  is_zero_iff (k : Fin 11) := decide_eq_true_iff (p := k = 0)
  invert_zero := rfl
  mul_invert := show ∀ k : Fin 11, k ≠ 0 → k * Fin.ofNat 11 (k.val ^ 9) = 1 by decide +kernel
  scale_base _ _ := rfl
  sum_base _ _ _ := rfl
  infinity_base (k : Fin 11) := of_decide_eq_true (p := k = 0)

theorem codec : Codec := show ∀ bytes (k : Fin 11), decode bytes = some k ↔ bytes = (filled 32 k).toList by
  have decodes : ∀ k : Fin 11, decode (filled 32 k).toList = some k := by decide +kernel
  refine fun bytes k => ⟨fun h => ?_, fun h => h ▸ decodes k⟩
  rw [decode, Option.filter_eq_some_iff] at h
  exact of_decide_eq_true h.2

def party (x : Nat) : Own := ⟨filled 32 x, ⟨public_key (NistP256.ofBytes (filled 32 x).toList), [BitVec.ofNat 8 x]⟩, [1], [2]⟩

theorem honest (x y : Nat) (nonzero : Fin.ofNat 11 (number (filled 32 y).toList.reverse) ≠ 0) : Honest (party x) (party y) :=
  ⟨rfl, rfl, nonzero, rfl, rfl⟩

def succeeds {α β : Type} : Run (Except Error α × β) → Bool
  | .returns (.ok _, _) => true
  | _ => false

theorem of_succeeds {α β : Type} : ∀ {call : Run (Except Error α × β)}, succeeds call → ∃ value rest, call = .returns (.ok value, rest)
  | .returns (.ok _, _), _ => ⟨_, _, rfl⟩

theorem satisfiable : Satisfiable := by
  have first := honest 2 3 (by decide +kernel)
  have second := honest 2 4 (by decide +kernel)
  obtain ⟨header, c, one⟩ := of_succeeds (call := Hypersc.seal (party 2) (party 3).«public» (filled 32 5) [7, 8]) (by decide +kernel)
  obtain ⟨key_hash, ⟨blocks, body⟩, many⟩ := of_succeeds
    (call := seal_multi (party 2) [⟨(party 3).«public»⟩, ⟨(party 4).«public»⟩] (filled 32 5) [filled 96 0, filled 96 0] [7, 8])
    (by decide +kernel)
  exact ⟨inferInstance, inferInstance, inferInstance, codec, _, _, _, _, _, List.cons_ne_nil _ _, first, second,
    ⟨header, c, one, (agrees codec).one _ _ _ _ _ _ first one⟩, _, key_hash, blocks, body, many,
    (agrees codec).many _ _ _ _ _ _ _ _ _ 0 first rfl many, (agrees codec).many _ _ _ _ _ _ _ _ _ 1 second rfl many⟩

end Shipped.Hypersc.Toy
