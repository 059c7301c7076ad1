import Security.Probability.Uniform
import Shipped.MudhWeights.Link

/-! # With all weights 1, a chosen one-time prekey cancels the ephemeral key

The attacker leaks IK_A and offers OPK_B = −(IK_B + SPK_B). Then Z = 8·ik_A·SPK_B, though EK_A and SPK_B are honest and unleaked. -/

namespace Shipped.MudhWeights.Control
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes

private theorem mean_ask {σ Q R α : Type} (O : Oracle σ Q R) (q : Q) (next : R → Adversary Q R α) (s : σ) (log : List Q) (f : _ → Rat) :
    (run (logged O) (.ask q next) (s, log)).mean f = (O q s).mean fun r => (run (logged O) (next r.1) (r.2, log ++ [q])).mean f := (rfl)

variable [Curve25519] [Algebra]

def chosen (encode : Point → Bytes 32) (ik_a ik_b ek_a spk_b : PublicKey) : Keys :=
  ⟨ik_a.bytes, ik_b.bytes, ek_a.bytes, spk_b.bytes, some (encode (sum (List.zip [-1, -1] [ik_b.point, spk_b.point])))⟩

def why (keys : Keys) (u : Bytes 32) : List Scalar :=
  if u = keys.ik_a then [0, 1] else if u = keys.ik_b then [0, 0, 1] else if u = keys.ek_a then [0, 0, 0, 1]
  else if u = keys.spk_b then [0, 0, 0, 0, 1] else [0, 0, -1, 0, -1]

def guess (spk_b : PublicKey) : Answer → Point
  | .pair (some ik_a) => clear_cofactor (sum (List.zip [ik_a.1.logarithm] [spk_b.point]))
  | _ => neutral

def alike : Answer → Answer → Bool
  | .output a, .output b => b = a
  | _, _ => false

def attack (encode : Point → Bytes 32) : Attacker 4
  | [ik_a, ik_b, ek_a, spk_b] =>
    let keys := chosen encode ik_a ik_b ek_a spk_b
    .ask (.leak 0) fun leaked =>
    .ask (.about keys (why keys) (.session true ⟨false, none, []⟩)) fun tested =>
    .ask (.about keys (why keys) (.hkdf (guess spk_b leaked) ⟨false, none, []⟩)) fun computed =>
    .done ⟨alike tested computed, 2, 3⟩
  | _ => .done ⟨false, 2, 3⟩

variable [Logarithm] [Kems] (codecs : Codecs) {encode : Point → Bytes 32} (encodes : Encodes encode) (a b e s : Pair)
include codecs encodes

theorem cancels (digests : List (List U8)) (four : digests.length = 4) :
    shared (fun _ => 1) (chosen encode a.1.«public» b.1.«public» e.1.«public» s.1.«public») digests =
      guess s.1.«public» (.pair (some a)) := by
  rw [shared, List.map_const', four]
  simp only [List.replicate, guess, terms, chosen, Option.toList, List.map, List.cons_append, List.nil_append, dot, encodes _, Logarithm.cleared,
    Logarithm.log_sum, fun pair : Pair => keyLog_made codecs pair.2, fun pair : Pair => log_made codecs pair.2]
  exact congrArg mul_base (by grind only)

theorem fair {rule : Rule} (either : rule ∈ [Algebraic, Hosted]) (z : Point) (use : Use) :
    let keys := chosen encode a.1.«public» b.1.«public» e.1.«public» s.1.«public»
    Fair rule [a, b, e, s] 2 3 [.leak 0, .about keys (why keys) (.session true use), .about keys (why keys) (.hkdf z use)] := by
  intro keys
  have explained (u) (member : u = keys.ik_a ∨ u = keys.ik_b ∨ u = keys.ek_a ∨ u = keys.spk_b ∨ keys.opk_b = some u) :
      Explained [a, b, e, s] (why keys) u := by
    unfold Explained why
    repeat' split
    case isFalse.isFalse.isFalse.isFalse =>
      obtain rfl := Option.some.inj (show keys.opk_b = some u by simpa only [*, false_or] using member)
      simp only [encodes _, Logarithm.log_sum, List.map, dot, fun pair : Pair => log_made codecs pair.2]
      grind only
    all_goals
      subst u
      simp only [keys, chosen, List.map, dot, fun pair : Pair => keyLog_made codecs pair.2]
      grind only
  have all : ∀ term ∈ terms keys, Explained [a, b, e, s] (why keys) term.1 ∧ Explained [a, b, e, s] (why keys) term.2 := by
    simp only [terms, keys, chosen, Option.toList, List.map, List.cons_append, List.nil_append, List.forall_mem_cons]
    have ek_a := explained _ (.inr (.inr (.inl rfl)))
    have spk_b := explained _ (.inr (.inr (.inr (.inl rfl))))
    exact ⟨⟨explained _ (.inl rfl), spk_b⟩, ⟨ek_a, explained _ (.inr (.inl rfl))⟩, ⟨ek_a, spk_b⟩,
      ⟨ek_a, explained _ (.inr (.inr (.inr (.inr rfl))))⟩, List.forall_mem_nil _⟩
  have hosted : Hosted [a, b, e, s] 2 3 (.about keys (why keys) (.session true use)) := by
    have ek_a : ∃ n ≠ 3, ∃ pair ∈ [a, b, e, s][n]?, pair.1.«public».bytes = keys.ek_a := ⟨2, by decide, e, rfl, rfl⟩
    refine ⟨by decide, _, .head _, 3, by decide, ?_⟩
    simp only [terms, keys, chosen, Option.toList, List.map, List.cons_append, List.nil_append, List.forall_mem_cons]
    exact ⟨⟨0, by decide, a, rfl, rfl⟩, ek_a, ek_a, ek_a, List.forall_mem_nil _⟩
  have spares : Spares [a, b, e, s] 2 3 (.about keys (why keys) (.session true use)) :=
    fun _ _ => ⟨e, rfl, s, rfl, .tail _ (.tail _ (.head _))⟩
  have rules : rule [a, b, e, s] 2 3 (.leak 0) ∧ rule [a, b, e, s] 2 3 (.about keys (why keys) (.session true use)) ∧
      rule [a, b, e, s] 2 3 (.about keys (why keys) (.hkdf z use)) := by
    rcases either with _ | ⟨_, _ | ⟨_, ⟨⟩⟩⟩
    · exact ⟨trivial, all, all⟩
    · exact ⟨trivial, hosted, trivial⟩
  refine ⟨?_, List.pairwise_singleton ..⟩
  simp only [List.forall_mem_cons]
  exact ⟨⟨rules.1, by decide, by decide⟩, ⟨rules.2.1, spares⟩, ⟨rules.2.2, fun _ h => by cases h⟩, List.forall_mem_nil _⟩

variable [Division]

theorem outcome {rule : Rule} (either : rule ∈ [Algebraic, Hosted]) (real : Bool) (nonzero : a.1.logarithm ≠ 0 ∧ s.1.logarithm ≠ 0) :
    Pr (run (logged (oracle (fun _ => 1) real [a, b, e, s])) (attack encode ([a, b, e, s].map (·.1.«public»))) ((fun _ => none, fun _ => none), []))
      (fun (verdict, _, queries) => verdict.real ∧ Fair rule [a, b, e, s] verdict.i verdict.j queries) =
    if real then 1 else (randomBytes 32).mean fun tested => Pr (randomBytes 32) (· = tested) := by
  have product {k l : Scalar} (hk : k ≠ 0) (hl : l ≠ 0) : k * l ≠ 0 := by
    have := Division.mul_inverse k hk
    grind only
  have accepted : guess s.1.«public» (.pair (some a)) ≠ neutral := fun h => by
    have := congrArg log h
    simp only [guess, Logarithm.cleared, Logarithm.log_base, Logarithm.log_neutral, Logarithm.log_sum, List.map, dot, log_made codecs s.2,
      Lean.Grind.Semiring.add_zero] at this
    exact product Division.eight (product nonzero.1 nonzero.2) this
  have fair := fair codecs encodes a b e s either
  have cancels := cancels codecs encodes a b e s
  simp only [List.map, attack] at fair ⊢
  generalize chosen .. = keys at fair cancels
  simp only [Pr, mean_ask, oracle, Dist.mean_pure, Dist.mean_bind, randomFunction_eq, Option.elim, List.getElem?_cons_zero, update_same]
  generalize guess .. = z at accepted cancels
  refine .trans ((Dist.times_length _ 4).mean_congr fun digests four => ?_) (Dist.mean_const ..)
  have three : ((3 : Fin 4) : Nat) = 3 := rfl
  simp only [cancels digests four, serve, if_neg accepted, hkdf, randomFunction_eq, run, Dist.mean_pure, List.nil_append, List.cons_append,
    three, Fin.val_two, fair, and_true]
  cases real <;> simp only [alike, Bool.false_eq_true, not_false_eq_true, not_true_eq_false, and_true, and_false, if_true, if_false, Dist.mean_bind,
    Dist.mean_pure, Option.elim, update_same, decide_eq_true_eq, indicator_true, Dist.mean_const]

omit encodes in
theorem broken : UnweightedBroken attack := by
  intro encode source encodes nonzero
  refine ⟨fun publics => ?_, fun rule either => Rat.le_trans ?_ (le_abs _)⟩
  · unfold attack
    split <;> simp [Adversary.Asks]
  rw [saysReal, saysReal, ← Dist.mean_sub]
  simp only [Dist.times, Dist.mean_bind, Dist.mean_pure]
  refine nonzero.le_mean fun a ha => Dist.le_mean _ fun b => Dist.le_mean _ fun e => nonzero.le_mean fun s hs => ?_
  rw [outcome codecs encodes a b e s either true ⟨ha, hs⟩, outcome codecs encodes a b e s either false ⟨ha, hs⟩, if_pos rfl, if_neg nofun,
    Rat.sub_eq_add_neg, Rat.sub_eq_add_neg]
  exact Rat.add_le_add_left.2 (Rat.neg_le_neg (Dist.mean_le _ (Pr_randomBytes_le 32)))

end Shipped.MudhWeights.Control
