import Shipped.Mudh.Agreement

/-! # Toy primitives that meet every law, and with which all four handshakes complete

The group is the integers modulo 11, whose u forgets the sign. The KEM sends its secret XORed with the key. -/

namespace Shipped.Mudh.Toy
open Rust

def filled (n value : Nat) : Bytes n := Bytes.repeated n (BitVec.ofNat 8 value)

def number (bytes : List U8) : Nat := (bytes.headD 0).toNat

def checksum (bytes : List U8) : Nat := number bytes + number bytes.reverse

def point (u : Bytes 32) : Option (Fin 11) := if number u.toList ≤ 5 then some (Fin.ofNat 11 (number u.toList)) else none

scoped instance : Hashes where
  sha256 bytes := filled 32 (checksum bytes)
  sha512 bytes := filled 64 (checksum bytes)
  hmac key message := filled 32 (checksum (key ++ message))
  expand n key info := filled n (checksum (key.toList ++ info))

scoped instance : Curve25519 where
  Scalar := Fin 11
  Point := Fin 11
  plus := (· + ·)
  times := (· * ·)
  negate := (-·)
  opposite := (-·)
  sum terms := (terms.map fun (k, p) => k * p).sum
  ofBytes bytes := Fin.ofNat 11 (number bytes)
  x25519 _ u := u
  x25519_base secret := secret
  neutral := 0
  equal p q := p = q
  mul_base k := k
  clear_cofactor p := 8 * p
  public_sum_with_base k p b := k * p + b
  encode_point p := filled 32 p
  to_u p := filled 32 (min p.val (11 - p.val))
  from_u := point
  lift := point
  is_canonical u := number u.toList < 11
  has_small_order u := number u.toList = 0
  encode_scalar k := filled 32 k
  decode_scalar bytes := some (Fin.ofNat 11 (number bytes.toList))
  clamp secret := (Fin.ofNat 10 (number secret.toList)).succ

scoped instance : Kems where
  Public := U8
  Private := U8
  from_bytes _ bytes := some (bytes.headD 0)
  encapsulate key m := ((m[0] ^^^ key) :: List.replicate 1567 0, Bytes.repeated 32 m[0])
  from_seed _ seed := seed[0]
  public_bytes key := key :: List.replicate 1567 0
  decapsulate key ct := some (Bytes.repeated 32 (ct.headD 0 ^^^ key))

scoped instance : Algebra where
  toCommRing := inferInstanceAs (Lean.Grind.CommRing (Fin 11))
  plus_eq _ _ := rfl
  times_eq _ _ := rfl
  negate_eq _ := rfl
  equal_iff (p q : Fin 11) := decide_eq_true_iff (p := p = q)
  opposite_base _ := rfl
  sum_base _ := congrArg (List.sum (α := Fin 11)) List.map_map
  public_sum_base _ _ _ := rfl

private theorem own_keys : ∀ k : Fin 10, let u := filled 32 (min k.succ.val (11 - k.succ.val))
    (point u).isSome ∧ decide (number u.toList < 11) ∧ decide (number u.toList = 0) = false ∧
      ∀ p, point u = some p → p = k.succ ∨ p = -k.succ := by decide +kernel

theorem lifts : Lifts := fun _ => (own_keys _).1

theorem lengths : KemLengths :=
  ⟨fun _ => congrArg (· + 1) List.length_replicate, fun _ _ _ _ => congrArg (· + 1) List.length_replicate, fun _ _ _ => rfl⟩

theorem codecs : Codecs where
  scalar := show ∀ k : Fin 11, some (Fin.ofNat 11 (number (filled 32 k).toList)) = some k by decide +kernel
  sign _ := (own_keys _).2.2.2
  canonical _ := (own_keys _).2.1
  large_order _ := (own_keys _).2.2.1
  lift _ := rfl
  kem_key _ := rfl

theorem kem_correct {pair : KemKeyPair} (made : pair.Made) (m : Bytes 32) : KemCorrect pair m := by
  obtain ⟨_, made⟩ := made
  intro _ valid
  rw [← (kem_key_pair_eq made).2] at valid
  cases valid
  have cancels (a key : U8) : a ^^^ key ^^^ key = a := by simp [BitVec.xor_assoc]
  exact congrArg (some ∘ Bytes.repeated 32) (cancels m[0] pair.unpacked)

/-- Makes both parties and says whether `initiate` succeeds. -/
def starts (protocol : Protocol) (has_opk : Bool) : Run Bool :=
  (key_pair (filled 32 1)).bind fun ik_a =>
  (key_pair (filled 32 7)).bind fun ik_b =>
  (new_responder ik_b protocol (filled 32 3)).bind fun new =>
  (add_one_time_prekey new (filled 32 8)).bind fun (_, responder) =>
  let opk_b := responder.pairs.head?.filter fun _ => has_opk
  (initiate ik_a (offer responder responder.current opk_b) responder.protocol [] (filled 32 5)).bind fun result =>
  .returns (responder.protocol = protocol ∧ opk_b.isSome = has_opk ∧ result.isOk)

deriving instance DecidableEq for Run

theorem all_start (protocol : Protocol) (has_opk : Bool) : starts protocol has_opk = .returns true := by
  cases protocol <;> cases has_opk <;> decide +kernel

theorem satisfiable : Satisfiable := by
  refine ⟨inferInstance, inferInstance, inferInstance, inferInstance, lifts, lengths, codecs, fun protocol has_opk => ?_⟩
  obtain ⟨ik_a, made_a, h⟩ := bind_eq_returns.1 (all_start protocol has_opk)
  obtain ⟨_, made_b, h⟩ := bind_eq_returns.1 h
  obtain ⟨_, new, h⟩ := bind_eq_returns.1 h
  obtain ⟨⟨_, responder⟩, added, h⟩ := bind_eq_returns.1 h
  obtain ⟨_, initiated, h⟩ := bind_eq_returns.1 h
  obtain ⟨spoken, mode, succeeds⟩ := of_decide_eq_true (Run.returns.inj h)
  have ⟨made, signed⟩ := (stays_signed codecs).step _ _ ((stays_signed codecs).new _ _ _ _ ⟨_, made_b⟩ new) (.add added)
  have honest : Honest ik_a responder responder.current (responder.pairs.head?.filter fun _ => has_opk) (filled 32 5) :=
    ⟨⟨_, made_a⟩, made, signed, if_pos (decide_eq_true rfl),
      fun _ chosen => List.mem_of_mem_head? (Option.filter_eq_some_iff.1 chosen).1,
      fun _ held => kem_correct ((made.prekeys _ (.head _)).kem _ held) _⟩
  refine ⟨_, _, _, [], _, spoken, mode, honest, (agrees lifts lengths codecs _ _ _ _ _ _ honest).resolve_right fun refused => ?_⟩
  cases Run.returns.inj (initiated.symm.trans refused)
  cases succeeds

end Shipped.Mudh.Toy
