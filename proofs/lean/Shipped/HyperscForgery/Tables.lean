import Security.Probability.Oracles
import Shipped.HyperscForgery.Reduction
import Shipped.HyperscForgery.Slack

/-! # The reduction's list is the oracle's table, but for the user's nonces -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra Classical
open Security hiding Bytes

variable [NistP256] [Algebra] [Curve]

noncomputable def Poly.eval (p : Poly) (x : Scalar) : Scalar := dlog p.u + x * dlog p.v

def Label.at (v : Scalar) : Label → Input
  | .nonce seed ctx d => .nonce v seed ctx d
  | .key purpose => .key v purpose
  | .tag ctx d => .tag (base v) ctx d
  | .pad ctx => .pad (base v) ctx

/-- The true answers to DDH tests. -/
def tests (x : Scalar) (u v : Point) : Prop := v = scale u x

def NoNonce (x : Scalar) (input : Input) : Prop := ∀ seed ctx d, input ≠ .nonce x seed ctx d

def Mirrors (x : Scalar) (table : Table) (entries : List Entry) : Prop :=
  ∀ (label : Label) v, NoNonce x (label.at v) → table (label.at v) = (entries.find? fun e => e.label = label ∧ e.poly.eval x = v).map (·.output)

def Extends (table table' : Table) : Prop := ∀ input output, table input = some output → table' input = some output

omit [Algebra] [Curve] in
theorem extends_update {table : Table} {input output} (free : ∀ old, table input = some old → old = output) :
    Extends table (update table input (some output)) := by
  intro other; grind [update]

variable {x : Scalar} {table : Table} {entries : List Entry}

theorem oracle_known {input output} (known : table input = some output) : oracle input table = pure (output, table) := by
  simp only [oracle, randomFunction, known]

theorem oracle_new {input} (new : table input = none) :
    oracle input table = randomOutput >>= fun output => pure (output, update table input (some output)) := by
  simp only [oracle, randomFunction, new]

private theorem at_inj {label label' : Label} {v v' : Scalar} : label.at v = label'.at v' ↔ label' = label ∧ v' = v := by
  cases label <;> cases label' <;> simp [Label.at, base_inj] <;> grind

theorem Mirrors.find_eq (h : Mirrors x table entries) (label : Label) (p : Poly) (open' : NoNonce x (label.at (p.eval x))) :
    find (tests x) label p entries = table (label.at (p.eval x)) := by
  have minus (a b : Point) : Curve.minus a b = base (dlog a - dlog b) := by rw [← Curve.minus_base, base_dlog, base_dlog]
  have same (p' : Poly) : tests x (Curve.minus p.v p'.v) (Curve.minus p'.u p.u) ↔ p'.eval x = p.eval x := by
    simp only [tests, minus, scale_base, base_inj, Poly.eval]
    clear minus
    constructor <;> intro <;> grind
  simp only [find, same, h _ _ open']

theorem Mirrors.cons (h : Mirrors x table entries) (label : Label) (p : Poly) (output : Output) :
    Mirrors x (update table (label.at (p.eval x)) (some output)) (⟨label, p, output⟩ :: entries) := by
  intro label' v open'
  by_cases same : label = label' ∧ p.eval x = v
  · simp [same.1, same.2]
  · rw [update_other _ _ (mt at_inj.1 same), h _ _ open', List.find?_cons_of_neg (by simpa using same)]

theorem Mirrors.nonce (h : Mirrors x table entries) (seed ctx d value) : Mirrors x (update table (.nonce x seed ctx d) value) entries :=
  fun label v open' => (update_other _ _ (open' seed ctx d)).trans (h label v open')

theorem Mirrors.absent (h : Mirrors x table entries) (ctx d) {v : Scalar} (new : ∀ e ∈ entries, e.poly.eval x ≠ v) :
    table (.tag (base v) ctx d) = none := by
  refine (h (.tag ctx d) v nofun).trans ?_
  simpa using fun e member _ => new e member

/-- A new output seldom has the scalar `rare`. -/
theorem Mirrors.lookup (h : Mirrors x table entries) (label : Label) (p : Poly) (open' : NoNonce x (label.at (p.eval x))) (rare : Scalar) :
    Slack 1 (oracle (label.at (p.eval x)) table) (lookup (tests x) label p entries) fun a b =>
      b.1 = a.1 ∧ Mirrors x a.2 b.2 ∧ b.2.length ≤ entries.length + 1 ∧ a.2 = update table (label.at (p.eval x)) (some a.1) ∧
      (table (label.at (p.eval x)) = some a.1 ∨ table (label.at (p.eval x)) = none ∧ a.1.scalar ≠ rare) := by
  simp only [Forgery.lookup, h.find_eq _ _ open']
  cases found : table (label.at (p.eval x)) with
  | some output =>
    rw [oracle_known found]
    exact .pure ⟨rfl, h, Nat.le_succ _, by rw [← found, update_self], .inl rfl⟩
  | none =>
    rw [oracle_new found]
    refine (Slack.avoiding [rare]).bind (n := 0) ?_
    rintro output _ ⟨rfl, usual⟩
    exact .pure ⟨rfl, h.cons label p output, Nat.le_refl _, rfl, .inr ⟨rfl, by simpa using usual⟩⟩

end Shipped.Hypersc.Forgery
