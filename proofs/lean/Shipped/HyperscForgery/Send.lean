import Shipped.HyperscForgery.Collisions
import Shipped.HyperscForgery.Invariant

/-! # The reduction wraps as the user does

A new `r` is seldom 0 and seldom gives a `Z` that has been hashed, and `t + x` is seldom 0. Otherwise `t` and `s = r/(t + x)` are
uniform. An old `r` comes with its old receiver, unless two contexts collide. -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Security.Dist Classical
open Security hiding Bytes

variable [NistP256] [Algebra] [Hashes] [Curve] {x : Scalar} {log notes : Log} {table : Table} {state : List Entry × Memo}
  {b : Point} {info : Info} {seed : Bytes 32} {c : Content}

local notation "ctx" => Info.ctx info (Content.mode c) (base x) b

private def reply (x : Scalar) (c : Content) (r t : Scalar) (pad : Output) : Answer :=
  .sent (if is_zero (r * invert (t + x)) then none else some ⟨t, r * invert (t + x), pad.xor c.payload⟩)

private theorem user_send (finite : ¬is_infinity b) : user x (.send b info seed c) table =
    (oracle (.nonce x seed ctx c.digest) table >>= fun r => oracle (.tag (scale b r.1.scalar) ctx c.digest) r.2 >>= fun t =>
      oracle (.pad (scale b r.1.scalar) ctx) t.2 >>= fun pad => pure (reply x c r.1.scalar t.1.scalar pad.1, pad.2) : Dist _) := by
  simp only [user, finite]
  rfl

omit [Hashes] in
private theorem sentPoly_eval (t s : Scalar) : (sentPoly b t s).eval x = dlog b * (s * (t + x)) := by
  simp only [sentPoly, Poly.eval, scale_eq, dlog_base]
  grind

/-- The last hash of a wrap, once `t` and `s` are fixed. -/
private theorem finish_kept {r t s : Scalar} (finite : ¬is_infinity b) (nonzero : s ≠ 0) (invertible : t + x ≠ 0) (nonce : r = s * (t + x))
    (mirrors : Mirrors x table state.1) (remembers : Remembers x (.send b info seed c :: log.map (·.1)) table state.2)
    (origins : ∀ z c' d tag, table (.tag z c' d) = some tag → Origin x log notes table z c' d tag.scalar ∨
      z = scale b r ∧ c' = ctx ∧ d = c.digest ∧ tag.scalar = t) :
    Slack 1 (oracle (.pad (scale b r) ctx) table >>= fun pad => pure (reply x c r t pad.1, pad.2) : Dist _)
      (respond (tests x) (fun pad => .sent (some ⟨t, s, pad.xor c.payload⟩)) (.pad ctx) (sentPoly b t s) state)
      (Kept x log (fun _ => notes) (.send b info seed c) (state.1.length + 1)) := by
  simp only [reply, ← eq_mul_invert invertible nonce.symm, is_zero_iff, nonzero, if_false]
  subst nonce
  refine respond_kept (fun _ => List.Subset.refl _) (fun pad => .sent (some ⟨t, s, pad.xor c.payload⟩)) _ _ 0 (by rw [sentPoly_eval, scale_eq]; rfl)
    nofun mirrors remembers (fun z c' d tag present => (origins z c' d tag present).imp_right ?_) nofun
  rintro ⟨rfl, rfl, rfl, rfl⟩ pad _ stored
  exact .sender (.head _) finite stored

omit [Hashes] in
/-- Drawing `r` and dividing by `t + x` is drawing `s`. -/
private theorem draw_quotient {α : Type} (x : Scalar) (next : Scalar → Output → Dist α) :
    (randomScalar >>= fun s => randomOutput >>= next s) =
      randomOutput >>= fun r => randomOutput >>= fun t => next (r.scalar * if t.scalar + x = 0 then 1 else invert (t.scalar + x)) t := by
  rw [bind_swap, bind_swap randomOutput randomOutput fun r t => next (r.scalar * _) t]
  refine bind_congr fun t => Dist.ext fun f => .symm ?_
  split
  · exact mean_times (c' := 1) (by grind) fun s => (next s t).mean f
  next invertible => exact mean_times (c' := t.scalar + x) (by have := mul_invert _ invertible; grind) fun s => (next s t).mean f

private theorem first_send (inv : Invariant x log notes table state) (finite : ¬is_infinity b) (new : state.2 (seed, ctx, c.digest) = none) :
    Slack (state.1.length + 3) (user x (.send b info seed c) table) (simulator (base x) (tests x) (.send b info seed c) state)
      (Kept x log (fun _ => notes) (.send b info seed c) (state.1.length + 2)) := by
  have unused := inv.remembers.new _ _ _ new
  simp only [simulator, finite, new, Bool.false_eq_true, if_false]
  rw [user_send finite, oracle_new unused, bind_assoc, draw_quotient x]
  refine ((Slack.avoiding (0 :: state.1.map (·.poly.eval x * invert (dlog b)))).bind (n := 1 + 1) ?_).mono (by simp) fun _ _ => id
  rintro r _ ⟨rfl, usual⟩
  simp only [List.mem_cons, List.mem_map, not_or, not_exists, not_and] at usual
  have absent := (inv.mirrors.nonce seed ctx c.digest (some r)).absent ctx c.digest (v := dlog b * r.scalar)
    fun e member same => usual.2 e member (eq_mul_invert (finite_iff.1 finite) (by rw [same, Lean.Grind.CommSemiring.mul_comm])).symm
  rw [← scale_eq] at absent
  rw [pure_bind, oracle_new absent, bind_assoc]
  refine (Slack.avoiding [-x]).bind ?_
  rintro t _ ⟨rfl, apart⟩
  have invertible : t.scalar + x ≠ 0 := fun zero => apart (List.mem_singleton.2 (by clear usual; grind))
  rw [pure_bind, if_neg invertible]
  have nonce : r.scalar = r.scalar * invert (t.scalar + x) * (t.scalar + x) := by
    rw [Lean.Grind.Semiring.mul_assoc, Lean.Grind.CommSemiring.mul_comm (invert _), mul_invert _ invertible, Lean.Grind.Semiring.mul_one]
  generalize r.scalar * invert (t.scalar + x) = s at nonce
  have nonzero : s ≠ 0 := fun zero => usual.1 (by rw [nonce, zero, Lean.Grind.Semiring.zero_mul])
  have larger : Extends table (update (update table (.nonce x seed ctx c.digest) (some r)) (.tag (scale b r.scalar) ctx c.digest) (some t)) :=
    fun _ _ known => extends_update (by simp [absent]) _ _ (extends_update (by simp [unused]) _ _ known)
  refine finish_kept (state := (_ :: state.1, _)) finite nonzero invertible nonce ?_ ⟨fun seed' c' d unsigned => ?_, fun seed' c' d t' s' signed => ?_⟩
    fun z c' d tag present => ?_
  · simpa only [sentPoly_eval, ← nonce, Label.at, ← scale_eq] using
      (inv.mirrors.nonce seed ctx c.digest (some r)).cons (.tag ctx c.digest) (sentPoly b t.scalar s) t
  · simp only [update] at unsigned
    split at unsigned
    · cases unsigned
    next differ => simpa [update, inv.remembers.new _ _ _ unsigned] using differ
  · simp only [update] at signed
    split at signed
    next same =>
      cases same; cases signed
      exact ⟨b, info, c, r, t, .head _, finite, rfl, nonzero, invertible, nonce, rfl, by simp [update], update_same ..⟩
    · exact (inv.remembers.old _ _ _ _ _ signed).mono (List.subset_cons_self ..) larger
  · simp only [update, reduceCtorEq, if_false] at present
    split at present
    next same => cases same; cases present; exact .inr ⟨rfl, rfl, rfl, rfl⟩
    · exact .inl ((inv.origins _ _ _ _ present).mono (List.Subset.refl _) (List.Subset.refl _) larger)

theorem send_kept (inv : Invariant x log notes table state)
    (free : ¬Collide ((Query.send b info seed c :: log.map (·.1)).flatMap (·.hashed (base x)))) :
    Slack (state.1.length + 3) (user x (.send b info seed c) table) (simulator (base x) (tests x) (.send b info seed c) state)
      (Kept x log (fun _ => notes) (.send b info seed c) (state.1.length + 2)) := by
  by_cases finite : is_infinity b
  · simp only [user, simulator, finite, if_true]
    exact .pure ⟨rfl, by simp, inv.mirrors, inv.remembers.cons _,
      fun _ _ _ _ present => (inv.origins _ _ _ _ present).mono (List.subset_cons_self ..) (List.Subset.refl _) fun _ _ => id⟩
  obtain new | ⟨⟨t, s⟩, old⟩ := Option.eq_none_or_eq_some (state.2 (seed, ctx, c.digest))
  · exact first_send inv finite new
  obtain ⟨b', info', c', r, tag, asked, finite', context, nonzero, invertible, nonce, rfl, first, second⟩ := inv.remembers.old _ _ _ _ _ old
  have same := (ctx_inj free (List.mem_flatMap.2 ⟨_, .head _, .head _⟩) (List.mem_flatMap.2 ⟨_, .tail _ asked, .head _⟩) context).2.2
  rw [← encode_inj finite finite' same] at second
  simp only [simulator, finite, old, Bool.false_eq_true, if_false]
  rw [user_send finite, oracle_known first, pure_bind, oracle_known second, pure_bind]
  exact (finish_kept finite nonzero invertible nonce inv.mirrors (inv.remembers.cons _)
    fun _ _ _ _ present => .inl (inv.origins _ _ _ _ present)).mono (by omega) fun _ _ kept => ⟨kept.1, Nat.le_succ_of_le kept.2.1, kept.2.2⟩

end Shipped.Hypersc.Forgery
