import Shipped.HyperscForgery.Tables

/-! # What the oracle's table holds while the simulation is right -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra
open Security hiding Bytes

variable [NistP256] [Algebra] [Hashes] [Curve]

/-- Who first asked for the tag `t` of `z`, `ctx` and `d`. -/
inductive Origin (x : Scalar) (log notes : Log) (table : Table) : Point → Digest → Digest → Scalar → Prop
  | attacker {z ctx d why tag} : (.hash (.tag z ctx d) why, .hashed tag) ∈ notes → tag.scalar ≠ why.α * invert why.β →
    Origin x log notes table z ctx d tag.scalar
  | receiver {mode a info t' s d' answer z d t} : (.receive mode a info t' s d', answer) ∈ log →
    Origin x log notes table z (info.ctx mode a (base x)) d t
  | sender {b} {info : Info} {seed c t s pad} : (.send b info seed c, .sent (some ⟨t, s, Output.xor pad c.payload⟩)) ∈ log → ¬is_infinity b →
    table (.pad (scale b (s * (t + x))) (info.ctx c.mode (base x) b)) = some pad →
    Origin x log notes table (scale b (s * (t + x))) (info.ctx c.mode (base x) b) c.digest t

/-- An earlier wrap, to `b`, drew the nonce and the tag that give `t` and `s`. -/
def Signed (x : Scalar) (queries : List Query) (table : Table) (seed ctx d : Digest) (t s : Scalar) : Prop :=
  ∃ b info c r tag, .send b info seed c ∈ queries ∧ ¬is_infinity b ∧ ctx = info.ctx c.mode (base x) b ∧
    s ≠ 0 ∧ t + x ≠ 0 ∧ r.scalar = s * (t + x) ∧ tag.scalar = t ∧
    table (.nonce x seed ctx d) = some r ∧ table (.tag (scale b r.scalar) ctx d) = some tag

structure Remembers (x : Scalar) (queries : List Query) (table : Table) (memo : Memo) : Prop where
  new : ∀ seed ctx d, memo (seed, ctx, d) = none → table (.nonce x seed ctx d) = none
  old : ∀ seed ctx d t s, memo (seed, ctx, d) = some (t, s) → Signed x queries table seed ctx d t s

structure Invariant (x : Scalar) (log notes : Log) (table : Table) (state : List Entry × Memo) : Prop where
  mirrors : Mirrors x table state.1
  remembers : Remembers x (log.map (·.1)) table state.2
  origins : ∀ z ctx d tag, table (.tag z ctx d) = some tag → Origin x log notes table z ctx d tag.scalar

variable {x : Scalar} {log log' notes notes' : Log} {queries queries' : List Query} {table table' : Table}

omit [Curve] in
theorem Origin.mono {z ctx d t} (h : Origin x log notes table z ctx d t) (longer : log ⊆ log') (more : notes ⊆ notes')
    (larger : Extends table table') : Origin x log' notes' table' z ctx d t := by
  cases h with
  | attacker asked usual => exact .attacker (more asked) usual
  | receiver asked => exact .receiver (longer asked)
  | sender asked finite pad => exact .sender (longer asked) finite (larger _ _ pad)

omit [Curve] in
theorem Signed.mono {seed ctx d t s} (h : Signed x queries table seed ctx d t s) (longer : queries ⊆ queries') (larger : Extends table table') :
    Signed x queries' table' seed ctx d t s :=
  let ⟨b, info, c, r, tag, asked, finite, context, nonzero, invertible, nonce, scalar, first, second⟩ := h
  ⟨b, info, c, r, tag, longer asked, finite, context, nonzero, invertible, nonce, scalar, larger _ _ first, larger _ _ second⟩

omit [Curve] in
theorem Remembers.cons {memo} (h : Remembers x queries table memo) (q : Query) : Remembers x (q :: queries) table memo :=
  ⟨h.new, fun _ _ _ _ _ found => (h.old _ _ _ _ _ found).mono (List.subset_cons_self ..) fun _ _ => id⟩

/-- The invariant holds again, and the list is at most `size` long. -/
def Kept (x : Scalar) (log : Log) (notes : Answer → Log) (q : Query) (size : Nat) (a : Answer × Table) (b : Answer × List Entry × Memo) : Prop :=
  b.1 = a.1 ∧ b.2.1.length ≤ size ∧ Invariant x ((q, a.1) :: log) (notes a.1) a.2 b.2

/-- Every query ends with one hash. `fresh` accounts for that hash if it is a new tag, and `origins` for all the older ones. -/
theorem respond_kept {state : List Entry × Memo} {q : Query} {notes' : Answer → Log} (more : ∀ a, notes ⊆ notes' a)
    (reply : Output → Answer) (label : Label) (p : Poly) (rare : Scalar) {input : Input}
    (hashes : input = label.at (p.eval x)) (open' : NoNonce x input)
    (mirrors : Mirrors x table state.1) (remembers : Remembers x (q :: log.map (·.1)) table state.2)
    (origins : ∀ z ctx d tag, table (.tag z ctx d) = some tag → Origin x log notes table z ctx d tag.scalar ∨
      ∀ output table', table' input = some output → Origin x ((q, reply output) :: log) (notes' (reply output)) table' z ctx d tag.scalar)
    (fresh : ∀ z ctx d tag table', input = .tag z ctx d → table input = none → tag.scalar ≠ rare →
      Origin x ((q, reply tag) :: log) (notes' (reply tag)) table' z ctx d tag.scalar) :
    Slack 1 (oracle input table >>= fun r => pure (reply r.1, r.2) : Dist _) (respond (tests x) reply label p state)
      (Kept x log notes' q (state.1.length + 1)) := by
  have looked := mirrors.lookup label p (hashes ▸ open') rare
  rw [← hashes] at looked
  refine looked.bind (n := 0) ?_
  rintro ⟨output, _⟩ ⟨_, entries⟩ ⟨rfl, mirrors, size, updated, found⟩
  dsimp only at updated found
  subst updated
  rename_i output
  have larger : Extends table (update table input (some output)) := extends_update (by grind)
  refine .pure ⟨rfl, size, mirrors, ⟨fun seed ctx d absent => ?_, fun _ _ _ _ _ present => ?_⟩, fun z ctx d tag present => ?_⟩
  · exact (update_other _ _ (open' seed ctx d).symm).trans (remembers.new _ _ _ absent)
  · exact (remembers.old _ _ _ _ _ present).mono (List.Subset.refl _) larger
  have : table (.tag z ctx d) = some tag ∨ input = .tag z ctx d ∧ tag = output ∧ table input = none ∧ tag.scalar ≠ rare := by
    simp only [update] at present
    split at present <;> grind
  obtain old | ⟨same, rfl, new, usual⟩ := this
  · exact (origins _ _ _ _ old).elim (·.mono (List.subset_cons_self ..) (more _) larger) (· _ _ (update_same ..))
  · exact fresh _ _ _ _ _ same new usual

end Shipped.Hypersc.Forgery
