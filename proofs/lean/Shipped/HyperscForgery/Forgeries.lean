import Shipped.Hypersc.Pad
import Shipped.HyperscForgery.Simulation

/-! # A forgery uses a tag that the attacker drew, unless it gives `x` or a collision, or its tag is a guess

If the user hashed its `Z` to receive, then `x_b = x`. If the user hashed it to send, then it is no forgery. -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Security.Dist Classical
open Security hiding Bytes

variable [NistP256] [Algebra] [Curve] {x : Scalar} {log notes : Log} {table : Table} {f : Delivery}

theorem extract_eq (found : x = f.x_b ∨ ∃ entry ∈ notes, x ∈ candidates f entry.1) : extract (base x) f notes = x := by
  unfold extract
  cases first : List.find? _ _ with
  | none => exact absurd (decide_eq_true rfl) (List.find?_eq_none.1 first x (List.mem_cons.2 (found.imp_right List.mem_flatMap.2)))
  | some k => exact base_inj.1 (by simpa using List.find?_some first)

/-- What a forgery leaves the reductions with. -/
def Useful (x : Scalar) (f : Delivery) (notes : Log) : Prop :=
  extract (base x) f notes = x ∨
    ∃ input why answer, (.hash input why, answer) ∈ notes ∧ f.Uses (base x) (.hash input why) answer ∧ f.wrapped.t ≠ why.α * invert why.β

variable [Hashes]

private def strings (x : Scalar) (f : Delivery) (log : Log) : List (List U8) :=
  f.info.bytes f.content.mode (base x) (base f.x_b) :: f.content.hashed ++ log.flatMap (·.1.hashed (base x))

/-- A tag that was in the table is the user's, and so is the pad. -/
private theorem made (nonzero : x ≠ 0) (free : ¬Collide (strings x f log)) (useless : ¬Useful x f notes) {z ctx d t}
    (origin : Origin x log notes table z ctx d t) (point : z = shared f.x_b (base x) f.wrapped.t f.wrapped.s) (finite : is_infinity z = false)
    (context : ctx = f.info.ctx f.content.mode (base x) (base f.x_b)) (digest : d = f.content.digest) (tag : t = f.wrapped.t) :
    ∃ pad, table (.pad z ctx) = some pad ∧ (f.content.payload = pad.xor f.wrapped.masked → f.Made log) := by
  obtain ⟨x_b, info, content, t', s, masked⟩ := f
  dsimp only at point context digest tag
  have ⟨receiver, sum⟩ : ¬is_infinity (base x_b) ∧ x_b * (t' + x) ≠ 0 := by
    rw [point, shared, sum_base, Bool.eq_false_iff, Ne, infinity_iff] at finite
    rw [infinity_iff]
    refine ⟨mt ?_ finite, mt ?_ finite⟩ <;> clear origin useless free point context digest finite <;> grind
  have hashed {entry} (asked : entry ∈ log) : entry.1.hashed (base x) ⊆ strings x ⟨x_b, info, content, t', s, masked⟩ log :=
    fun _ member => List.mem_append_right _ (List.mem_flatMap.2 ⟨_, asked, member⟩)
  cases origin with
  | attacker asked usual => exact (useless (.inr ⟨_, _, _, asked, ⟨_, _, _, _, by rw [point], rfl, tag, point ▸ finite⟩, tag ▸ usual⟩)).elim
  | receiver asked =>
    have same := (ctx_inj free (hashed asked (.head _)) (.head _) context).2.2
    exact (useless (.inl (extract_eq (.inl (base_inj.1 (encode_inj (mt infinity_iff.1 nonzero) receiver same)))))).elim
  | @sender b _ seed c _ s' pad asked proper stored =>
    subst tag
    obtain ⟨rfl, mode, same⟩ := ctx_inj free (hashed asked (.head _)) (.head _) context
    obtain rfl := digest_inj free (c := c) (c' := content) (fun _ member => hashed asked (.tail _ member))
      (fun _ member => List.mem_append_left _ (.tail _ member)) mode digest
    obtain rfl := encode_inj proper receiver same
    rw [shared, sum_base, scale_base, base_inj] at point
    obtain rfl : s' = s := cancel sum (by clear hashed useless free context asked stored same; grind)
    refine ⟨pad, stored, fun (opens : c.payload = _) => ⟨seed, ?_⟩⟩
    rwa [opens, Output.xor, Output.xor, fexp_xor_twice] at asked

private theorem last_step {state} (nonzero : x ≠ 0) (inv : Invariant x log notes table state) (useless : ¬Useful x f notes) :
    Pr (checking oracle (base x) f table) (fun r => (r.1 ∧ ¬f.Made log) ∧ ¬Collide (strings x f log)) ≤ chance 1 := by
  let ctx := f.info.ctx f.content.mode (base x) (base f.x_b)
  let z := shared f.x_b (base x) f.wrapped.t f.wrapped.s
  show Pr (oracle (.tag z ctx f.content.digest) table >>= fun t => oracle (.pad z ctx) t.2 >>= fun pad =>
    pure (is_infinity z = false ∧ f.content.payload = pad.1.xor f.wrapped.masked ∧ f.wrapped.t = t.1.scalar, pad.2) : Dist _) _ ≤ _
  cases found : table (.tag z ctx f.content.digest) with
  | none =>
    rw [oracle_new found]
    refine Rat.le_trans (randomOutput.mean_mono fun t => (oracle _ _).mean_le fun _ => ?_) (Pr_among [f.wrapped.t])
    exact indicator_mono fun h => List.mem_singleton.2 h.1.1.2.2.symm
  | some t =>
    rw [oracle_known found]
    refine (randomFunction_keeps randomOutput (.pad z ctx) table).mean_le fun pad kept => ?_
    refine Rat.le_trans (Std.le_of_eq (indicator_of_not ?_)) (chance_nonneg 1)
    rintro ⟨⟨⟨finite, opens, tag⟩, new⟩, free⟩
    obtain ⟨_, stored, sent⟩ := made nonzero free useless (inv.origins _ _ _ _ found) rfl finite rfl rfl tag.symm
    cases kept.1.symm.trans (kept.2 _ _ stored)
    exact new (sent opens)

/-- The attacker against the simulator. -/
noncomputable def simulated (A : Attacker) (x : Scalar) := run (watched (base x) (tests x)) (A (base x)) (([], fun _ => none), [])

theorem forgeries {keys : Dist Scalar} {A : Attacker} {N S : Nat} (nonzero : keys.Always (· ≠ 0)) (asks : A.Within N S) :
    Pr (game keys A) (·.forged) ≤
      keys.mean (fun x => Pr (simulated A x) fun r => Useful x r.1 r.2.2) + Pr (game keys A) (·.collided) + chance ((2 * S + 1) * (N + 1)) := by
  suffices Pr (game keys A) (fun o => o.forged ∧ ¬o.collided) ≤
      keys.mean (fun x => Pr (simulated A x) fun r => Useful x r.1 r.2.2) + chance ((2 * S + 1) * (N + 1)) by
    have split := Rat.le_trans (Pr_mono (d := game keys A) (p := (·.forged)) (q := fun o => o.forged ∧ ¬o.collided ∨ o.collided)
      fun o h => (em o.collided).symm.imp_left (⟨h, ·⟩)) Pr_or
    grind
  rw [← keys.mean_const (chance _), ← mean_add]
  refine nonzero.mean_mono fun x nonzero => ?_
  have start : Invariant x [] [] (fun _ => none) ([], fun _ => none) := ⟨fun _ _ _ => rfl, ⟨fun _ _ _ _ => rfl, nofun⟩, nofun⟩
  have close := simulation (A (base x)) N S (2 * N) start (asks _) (by simp)
    (fun a => Pr (checking oracle (base x) a.1 a.2.1) fun r => (r.1 ∧ ¬a.1.Made a.2.2) ∧ ¬Collide (strings x a.1 a.2.2))
    (fun b => indicator (Useful x b.1 b.2.2) + chance 1) (fun _ => Pr_le_one)
    (fun _ => Rat.add_nonneg (indicator_nonneg _) (chance_nonneg 1)) fun a b ended => by
      by_cases found : Useful x b.1 b.2.2
      · exact Rat.le_trans Pr_le_one (by have := chance_nonneg 1; rw [indicator_of found]; grind)
      rw [indicator_of_not found, Rat.zero_add]
      cases ended with
      | collided collide =>
        refine mean_le _ fun _ => Rat.le_trans (Std.le_of_eq (indicator_of_not fun h => h.2 (collide.mono ?_))) (chance_nonneg 1)
        rw [List.flatMap_map]
        exact List.subset_append_right ..
      | guessed asked => exact (found (.inl (extract_eq (.inr ⟨_, asked, .head _⟩)))).elim
      | together same inv => exact last_step nonzero inv (same ▸ found)
  rw [mean_add, mean_const, Rat.add_assoc, ← chance_add, show 1 + (N + S * (2 * N + 2)) = (2 * S + 1) * (N + 1) by grind] at close
  exact close

end Shipped.Hypersc.Forgery
