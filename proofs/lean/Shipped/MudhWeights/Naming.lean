import Shipped.MudhWeights.Chances
import Shipped.MudhWeights.Setting

/-! # From a simulation for each named pair to the attacker's advantage

Split both games by the pair that the attacker names, which costs N². For each pair both are close to one simulation,
which costs the factor 2. -/

namespace Shipped.MudhWeights
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes
open Security.Dist (Coupled mean_mul mean_sub mean_swap mean_congr mean_mono)

theorem twice_square_nonneg (N : Nat) : (0 : Rat) ≤ 2 * N * N :=
  Rat.mul_nonneg (Rat.mul_nonneg (by decide) Rat.natCast_nonneg) Rat.natCast_nonneg

variable [Curve25519] {N : Nat} {rule : Rule}

/-- The mean over a challenge, a guess at the names, and the other pairs. -/
def overSettings (source : Dist Pair) (N : Nat) (f : Setting → Pair → Pair → Rat) : Rat :=
  source.mean fun x => source.mean fun y => (below N).mean fun i => (below N).mean fun j => (source.times N).mean fun own =>
    f (.of x y i j own) x y

theorem overSettings_le {source : Dist Pair} {f g : Setting → Pair → Pair → Rat}
    (le : ∀ x y i j own, f (.of x y i j own) x y ≤ g (.of x y i j own) x y) : overSettings source N f ≤ overSettings source N g :=
  mean_mono _ fun x => mean_mono _ fun y => mean_mono _ fun i => mean_mono _ fun j => mean_mono _ fun own => le x y i j own

theorem sessions_append (queries more : List Query) : sessions (queries ++ more) = sessions queries ++ sessions more :=
  List.filterMap_append

theorem Fair.earlier {pairs : List Pair} {i j : Nat} (queries : List Query) (query : Query) (fair : Fair rule pairs i j (queries ++ [query])) :
    Fair rule pairs i j queries :=
  ⟨fun _ member => fair.1 _ (List.mem_append_left _ member), (List.nodup_append.1 (sessions_append .. ▸ fair.2)).1⟩

/-- Which pair has the place `n`. -/
theorem placed {own : List Pair} {x y pair : Pair} {i j n : Nat} (h : pair ∈ ((own.set i x).set j y)[n]?) :
    n = j ∧ pair = y ∨ n ≠ j ∧ (n = i ∧ pair = x ∨ n ≠ i ∧ pair ∈ own) := by
  simp only [Option.mem_def, List.getElem?_set] at h
  have := @List.mem_of_getElem? _ own n pair
  grind only

variable [Algebra] [Logarithm]

/-- The chance that the attacker names `i` and `j`, keeps the rules and says "real". -/
noncomputable def naming (rule : Rule) (A : Attacker N) (real : Bool) (i j : Nat) (pairs : List Pair) : Rat :=
  fairly (fun verdict => j = verdict.j ∧ i = verdict.i ∧ verdict.real) (Fair rule pairs i j) (oracle ofBytes real pairs)
    (A (pairs.map (·.1.«public»))) (fun _ => none, fun _ => none) []

theorem saysReal_eq (source : Dist Pair) (A : Attacker N) (real : Bool) : saysReal rule ofBytes source A real =
    N * (N * overSettings source N fun c x y => naming rule A real c.i c.j ((c.own.set c.i x).set c.j y)) := by
  have again (i j : Nat) : (source.mean fun x => source.mean fun y => (source.times N).mean fun own =>
      naming rule A real i j ((own.set i x).set j y)) = (source.times N).mean (naming rule A real i j) := by
    rw [mean_swap, ← times_set source N j]
    exact mean_congr _ fun y => times_set source N i fun own => naming rule A real i j (own.set j y)
  simp only [overSettings, mean_swap source (below N), again]
  simp only [mean_swap (below N) (source.times N), ← mean_mul (source.times N)]
  refine mean_congr _ fun pairs => ?_
  refine (Pr_by_guess _ (·.1.i) fun i (last : Verdict N × _ × List Query) => last.1.real ∧ Fair rule pairs i last.1.j last.2.2).trans (congrArg _ ?_)
  rw [← mean_mul]
  refine mean_congr _ fun i => ?_
  refine (Pr_by_guess _ (·.1.j) fun j (last : Verdict N × _ × List Query) => i = last.1.i ∧ last.1.real ∧ Fair rule pairs i j last.2.2).trans ?_
  simp only [naming, fairly, and_assoc]

theorem advantage_le_bad {τ : Type} (source : Dist Pair) (A : Attacker N) (simulation : Setting → Oracle τ Query Answer) (start : τ)
    (bad : Setting → Pair → Pair → τ → Prop)
    (related : Pair → Pair → Setting → List Query → (Keys → Option (List (List U8))) × HkdfTable → τ → Prop)
    (starts : ∀ x y c, related x y c [] (fun _ => none, fun _ => none) start)
    (stays : ∀ c x y query view, bad c x y view → (simulation c query view).Always (bad c x y ·.2))
    (step : ∀ x y i j own real queries query tables view, Fair rule ((own.set i x).set j y) i j (queries ++ [query]) →
      related x y (.of x y i j own) queries tables view →
      Coupled (oracle ofBytes real ((own.set i x).set j y) query tables) (simulation (.of x y i j own) query view) fun a b =>
        bad (.of x y i j own) x y b.2 ∨ a.1 = b.1 ∧ related x y (.of x y i j own) (queries ++ [query]) a.2 b.2) :
    keyAdvantage rule ofBytes source A ≤
      2 * N * N * overSettings source N fun c x y => Pr (run (simulation c) (A c.publics) start) (bad c x y ·.2) := by
  have twice {a b own bad : Rat} : a ≤ own + bad → own - bad ≤ b → a - b ≤ 2 * bad := by clear starts stays step; grind only
  have scaled {a b bad n : Rat} (n0 : 0 ≤ n) (close : a - b ≤ 2 * bad) : n * (n * a) - n * (n * b) ≤ 2 * n * n * bad := by
    have := Rat.mul_le_mul_of_nonneg_left close (Rat.mul_nonneg n0 n0)
    clear starts stays step twice
    grind only
  suffices ∀ real real', saysReal rule ofBytes source A real - saysReal rule ofBytes source A real' ≤ _ from
    abs_le.2 ⟨this true false, by rw [Rat.neg_sub]; exact this false true⟩
  intro real real'
  rw [saysReal_eq, saysReal_eq]
  refine scaled Rat.natCast_nonneg ?_
  simp only [overSettings, ← mean_sub, ← mean_mul]
  refine mean_mono _ fun x => mean_mono _ fun y => mean_mono _ fun i => mean_mono _ fun j => mean_mono _ fun own => ?_
  have close (real : Bool) := until_bad_or_foul (good := fun verdict : Verdict N => j = verdict.j ∧ i = verdict.i ∧ verdict.real)
    _ _ Fair.earlier (stays (.of x y i j own) x y) (step x y i j own real) (A (Setting.of x y i j own).publics) (starts x y _)
  simp only [naming, List.map_set]
  exact twice (close real).1 (close real').2

end Shipped.MudhWeights
