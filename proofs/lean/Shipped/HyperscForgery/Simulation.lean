import Shipped.HyperscForgery.Send

/-! # The attacker sees the same game, until it hashes `x` or finds a collision -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Security.Dist
open Security hiding Bytes

variable [NistP256]

private theorem log_grows {σ α : Type} (O : Oracle σ Query Answer) (q : Query) (next : Answer → Adversary Query Answer α) (s : σ) (log : Log) :
    (run (recorded O) (.ask q next) (s, log)).Always fun r => q :: log.map (·.1) ⊆ r.2.2.map (·.1) := by
  simp only [run, recorded, bind_assoc, pure_bind]
  refine always_bind fun r => run_invariant (inv := fun s : σ × Log => q :: log.map (·.1) ⊆ s.2.map (·.1)) ?_ _ (List.Subset.refl _)
  exact fun _ _ h => always_bind fun _ => always_pure.2 (List.subset_cons_of_subset _ h)

variable [Algebra] [Curve] {x : Scalar} {log notes : Log} {table : Table} {state : List Entry × Memo}

private theorem subset_noted {ddh q answer} : notes ⊆ noted ddh state q answer notes := by
  unfold noted
  split <;> simp

variable [Hashes]

private theorem hash_kept (inv : Invariant x log notes table state) (q : Query) (hashes : q.isSend = false)
    (blind : ∀ seed ctx d why, q ≠ .hash (.nonce x seed ctx d) why) :
    Slack 1 (user x q table) (simulator (base x) (tests x) q state) (Kept x log (noted (tests x) state q · notes) q (state.1.length + 1)) := by
  have kept {input} label p rare hashes open' := respond_kept (input := input) (notes' := (noted (tests x) state q · notes))
    (fun _ => subset_noted) .hashed label p rare hashes open' inv.mirrors
    (inv.remembers.cons q) fun _ _ _ _ present => .inl (inv.origins _ _ _ _ present)
  match q with
  | .hash input why =>
    have known : input = input.label.at (input.poly.eval x) := by
      cases input <;> simp only [Input.label, Input.poly, Label.at, Poly.eval, dlog_base, Lean.Grind.Semiring.mul_zero,
        Lean.Grind.Semiring.add_zero, base_dlog]
    have open' : NoNonce x input := fun _ _ _ same => blind _ _ _ _ (by rw [same])
    refine kept (input := input) _ _ (why.α * invert why.β) known open' ?_
    rintro z ctx d tag _ rfl new usual
    have missing := (inv.mirrors.find_eq _ _ (known ▸ open')).trans (known ▸ new)
    exact .attacker (by rw [noted, if_pos (.inl ⟨z, ctx, d, why, rfl, missing⟩)]; exact .head _) usual
  | .key purpose =>
    have own : Poly.eval ⟨base 0, base 1⟩ x = x := by clear kept; simp only [Poly.eval, dlog_base]; grind
    exact kept (input := .key x purpose) (.key purpose) ⟨base 0, base 1⟩ 0 (by rw [own]; rfl) nofun nofun
  | .receive mode a info t s d =>
    have point : shared x a t s = base (Poly.eval ⟨base 0, sum_with_base (s * t) s a⟩ x) := by
      clear kept blind hashes
      obtain ⟨a, rfl⟩ := Curve.generated a
      simp only [shared, sum_base, base_inj, Poly.eval, dlog_base]; grind
    cases d with
    | none => exact kept (input := .pad (shared ..) _) (.pad _) _ 0 (by rw [point]; rfl) nofun nofun
    | some d =>
      refine kept (input := .tag (shared ..) _ d) (.tag _ d) _ 0 (by rw [point]; rfl) nofun ?_
      rintro _ _ _ _ _ ⟨⟩ _ _
      exact .receiver (.head _)

/-- How the game and its simulation can end. -/
inductive Ended (x : Scalar) (a : Delivery × Table × Log) (b : Delivery × (List Entry × Memo) × Log) : Prop
  | collided : Collide ((a.2.2.map (·.1)).flatMap (·.hashed (base x))) → Ended x a b
  | guessed {seed ctx d why answer} : (.hash (.nonce x seed ctx d) why, answer) ∈ b.2.2 → Ended x a b
  | together : b.1 = a.1 → Invariant x a.2.2 b.2.2 a.2.1 b.2.1 → Ended x a b

/-- The reduction's list never has more than `size` entries. -/
theorem simulation (A : Adversary Query Answer Delivery) (n k size : Nat) (inv : Invariant x log notes table state)
    (asks : A.Asks fun queries => queries.length ≤ n ∧ queries.countP Query.isSend ≤ k) (room : state.1.length + 2 * n ≤ size) :
    Slack (n + k * (size + 2)) (run (recorded (user x)) A (table, log)) (run (watched (base x) (tests x)) A (state, notes)) (Ended x) := by
  induction A generalizing n k log notes table state with
  | done => exact .pure (.together rfl inv)
  | draw d next ih => exact .same asks fun b asks => ih b n k inv asks room
  | ask q next ih =>
    obtain collide | collide := Classical.em (Collide ((q :: log.map (·.1)).flatMap (·.hashed (base x))))
    · refine .of_coupled (Coupled.of_always ((log_grows ..).mono fun _ longer _ => .collided (collide.mono fun _ member => ?_))).symm
      obtain ⟨q, asked, hashed⟩ := List.mem_flatMap.1 member
      exact List.mem_flatMap.2 ⟨q, longer asked, hashed⟩
    obtain guess | guess := Classical.em (∃ seed ctx d why, q = .hash (.nonce x seed ctx d) why)
    · obtain ⟨seed, ctx, d, why, guess⟩ := guess
      refine .of_coupled (.of_always ?_)
      simp only [run, watched, bind_assoc, pure_bind]
      refine always_bind fun r => (run_invariant (inv := fun s => (q, r.1) ∈ s.2) ?_ _ ?_).mono fun _ kept _ => .guessed (guess ▸ kept)
      · exact fun _ _ kept => always_bind fun _ => always_pure.2 (subset_noted kept)
      · rw [noted, if_pos (.inr ⟨x, seed, ctx, d, why, guess⟩)]; exact .head _
    have : Inhabited Answer := ⟨.sent none⟩
    obtain ⟨_, some, sends⟩ := (asks default).exists
    obtain ⟨n, rfl⟩ := Nat.exists_eq_add_of_le' (Nat.le_trans (Nat.le_add_left 1 _) some)
    obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le' (m := if q.isSend then 1 else 0) (n := k) (by rw [List.countP_cons] at sends; omega)
    have step : Slack (1 + (if q.isSend then 1 else 0) * (size + 2)) (user x q table) (simulator (base x) (tests x) q state)
        (Kept x log (noted (tests x) state q · notes) q (state.1.length + 2)) := by
      cases kind : q.isSend
      · exact (hash_kept inv q kind fun _ _ _ _ h => guess ⟨_, _, _, _, h⟩).mono (Nat.le_add_right ..)
          fun _ _ kept => ⟨kept.1, Nat.le_succ_of_le kept.2.1, kept.2.2⟩
      · cases q <;> cases kind
        exact (send_kept inv collide).mono (by simp only [if_true]; omega) fun _ _ kept => by simpa [noted, Query.New] using kept
    simp only [run, recorded, watched, bind_assoc, pure_bind]
    refine (step.bind (n := n + k * (size + 2)) ?_).mono (by rw [Nat.add_mul]; omega) fun _ _ => id
    rintro a b ⟨same, short, inv⟩
    rw [same]
    exact ih a.1 n k inv ((asks a.1).mono fun _ h => by simp only [List.length_cons, List.countP_cons] at h; omega) (by omega)

end Shipped.Hypersc.Forgery
