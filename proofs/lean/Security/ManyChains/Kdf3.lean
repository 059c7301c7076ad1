import Security.Chain.Step
import Security.Probability.Reductions
import Security.Probability.Tables

/-! The attack on the paper's KDF3. Its input is constant, so one table of guessed keys serves against every chain. -/

namespace Security.ManyChains
open Dist Adversary Chain

/-- `⟨i⟩`. -/
def block (i : Nat) : Sized 16 := ⟨Spec.u128_to_be_bytes (.ofNat 128 i), be_bytes_length _⟩

def guess (key : Bytes) : ChainQuery := .call key (kdf3Input (block 0) 0)

def firstStep (chain : Nat) : ChainQuery := .step chain (block chain) 0

def guesses (T : Nat) : List Bytes := (List.range T).map fun i => (block i).bytes

/-- Computes the message keys of `T` chain keys. Then it steps `u` chains once, each with its own id, and looks for
one of those message keys. -/
def tabulating (T u : Nat) : ChainsAdversary Bool := do
  let outputs ← askAll ((guesses T).map guess)
  let messages ← askAll ((List.range u).map firstStep)
  return ∃ message ∈ messages, message ∈ outputs.map fun y => (kept y).2

theorem blocks_nodup {α : Type} {n : Nat} (few : n ≤ 2 ^ 128) (f : Sized 16 → α) (injective : ∀ a b, f a = f b → a = b) :
    ((List.range n).map fun i => f (block i)).Nodup := by
  refine List.pairwise_map.2 (List.nodup_range.imp_of_mem fun hi hj ne same => ne ?_)
  have := congrArg BitVec.toNat (be_bytes_injective (Sized.mk.inj (injective _ _ same)))
  simp only [List.mem_range, BitVec.toNat_ofNat] at hi hj this
  omega

theorem tabulating_spends (T : Nat) {u : Nat} (few : u ≤ 2 ^ 128) : (tabulating T u).Asks (Spends T u 1) := by
  refine Ends.asks_bind ((askAll_ends _).mono ?_)
  rintro _ _ rfl
  refine Ends.asks_bind ((askAll_ends _).mono ?_)
  rintro _ _ rfl
  have none {α β : Type} (xs : List α) : xs.filterMap (fun _ => (none : Option β)) = [] := by simp
  simp only [pure_eq, Asks, Spends, callsOf, stepsOf, List.append_nil, List.filterMap_nil, List.filterMap_append,
    List.filterMap_map, Function.comp_def, guess, firstStep, none, List.filterMap_eq_map', List.nil_append]
  exact ⟨by simp [guesses], by simp, List.nodup_iff_count.1 (blocks_nodup few (·, (0 : BitVec 64)) (by simp))⟩

/-- Each of these keys is in the table, with one of these outputs. -/
def Tabled (keys outputs : List Bytes) (table : Bytes × Sized 32 → Option Bytes) : Prop :=
  ∀ key ∈ keys, ∃ y ∈ outputs, table (key, kdf3Input (block 0) 0) = some y

theorem tabled_calls (keys : List Bytes) (chains table) :
    (run (chainsOracle kdf3Input) (askAll (keys.map guess)) (chains, table)).Always fun r =>
      r.2.1 = chains ∧ Tabled keys r.1 r.2.2 ∧ ∀ x y, table x = some y → r.2.2 x = some y := by
  induction keys generalizing table with
  | nil => simp [askAll, run, Tabled]
  | cons key keys ih =>
    simp only [List.map_cons, askAll, run, run_bind, guess, chainsOracle, bind_assoc, pure_bind, pure_eq]
    refine (randomFunction_keeps ..).bind fun r ⟨stored, older⟩ => (ih r.2).bind fun last ⟨same, tabled, later⟩ => ?_
    refine always_pure.2 ⟨same, List.forall_mem_cons.2 ⟨⟨r.1, by simp, later _ _ stored⟩, fun k member => ?_⟩, by grind⟩
    obtain ⟨y, output, found⟩ := tabled k member
    exact ⟨y, by simp [output], found⟩

/-- If a fresh key is outside the table with chance `miss`, then all of `u` chains escape with at most `miss ^ u`. -/
theorem all_escape {keys outputs : List Bytes} {cs : List Nat} (distinct : cs.Nodup) {chains table}
    (new : ∀ c ∈ cs, chains c = randomBytes 16) (tabled : Tabled keys outputs table) :
    Pr (run (chainsOracle kdf3Input) (askAll (cs.map firstStep)) (chains, table))
      (fun r => ∀ message ∈ r.1, message ∉ outputs.map fun y => (kept y).2) ≤ Pr (randomBytes 16) (· ∉ keys) ^ cs.length := by
  induction cs generalizing chains table with
  | nil => rw [List.length_nil, Rat.pow_zero]; exact Pr_le_one
  | cons c cs ih =>
    simp only [List.map_cons, askAll, run, run_bind, firstStep, chainsOracle, bind_assoc, pure_bind, pure_eq,
      new c List.mem_cons_self, List.length_cons, Rat.pow_succ]
    rw [Pr_bind]
    conv => rhs; rhs; rw [Pr]
    rw [← mean_mul]
    refine mean_mono _ fun key => ?_
    by_cases hit : key ∈ keys
    · obtain ⟨y, output, found⟩ := tabled key hit
      have : (kept y).2 ∈ outputs.map fun y => (kept y).2 := List.mem_map_of_mem output
      rw [show kdf3Input (block c) 0 = kdf3Input (block 0) 0 by simp only [kdf3Input]]
      simp only [randomFunction, found, pure_bind]
      simp [Pr, hit, this, -List.mem_map]
    · rw [indicator_of hit, Rat.mul_one, Pr_bind]
      refine (randomFunction_keeps ..).mean_le fun r ⟨_, older⟩ => Rat.le_trans ?_
        (ih (List.nodup_cons.1 distinct).2 (chains := update chains c (pure (kept r.1).1)) (table := r.2)
          (by grind [update]) fun k member => (tabled k member).imp fun y h => ⟨h.1, older _ _ h.2⟩)
      exact Pr_mono (d := run ..) (p := fun last => ∀ message ∈ _ :: last.1, _) fun _ all => (List.forall_mem_cons.1 all).2

theorem Pr_guesses {T : Nat} (few : T ≤ 2 ^ 128) : Pr (randomBytes 16) (· ∈ guesses T) = T / 2 ^ 128 := by
  have each : ∀ x ∈ guesses T, (randomBytes 16).mean (fun key => indicator (x = key)) = 1 / 2 ^ 128 :=
    List.forall_mem_map.2 fun i _ => by
      simpa only [Sized.length, Pr, eq_comm (a := (block i).bytes)] using Pr_randomBytes_eq (block i).bytes
  have distinct : (guesses T).Nodup := blocks_nodup few _ fun _ _ => Sized.ext
  simp only [Pr, ← sumOver_indicator_eq distinct, mean_sumOver]
  rw [sumOver_congr each]
  simp [guesses, Rat.div_def]

theorem escape_small {p : Rat} (low : 0 ≤ p) (high : 0 ≤ 1 - p) (u : Nat) : (1 - p) ^ u * (1 + u * p) ≤ 1 := by
  induction u with
  | zero => simp; grind
  | succ u ih =>
    have := Rat.mul_nonneg (Rat.pow_nonneg (n := u) high)
      (Rat.mul_nonneg (Rat.natCast_nonneg (a := u + 1)) (Rat.mul_nonneg low low))
    rw [Rat.pow_succ]
    generalize (1 - p) ^ u = a at *
    simp only [Rat.natCast_add, Rat.natCast_ofNat] at *
    grind

theorem tabulating_real {T : Nat} (few : T ≤ 2 ^ 128) (u : Nat) :
    Pr (play (chainsOracle kdf3Input) (tabulating T u) (fun _ => randomBytes 16, fun _ => none)) (¬· = true) *
      (1 + u * (T / 2 ^ 128)) ≤ 1 := by
  have low : (0 : Rat) ≤ T / 2 ^ 128 := Pr_guesses few ▸ Pr_nonneg
  have miss : Pr (randomBytes 16) (· ∉ guesses T) = 1 - T / 2 ^ 128 := by rw [Pr_not, Pr_guesses few]
  refine Rat.le_trans (Rat.mul_le_mul_of_nonneg_right ?_ (Rat.add_nonneg (by decide) (Rat.mul_nonneg Rat.natCast_nonneg low)))
    (escape_small low (miss ▸ Pr_nonneg) u)
  rw [tabulating, play_bind, Pr_bind]
  refine (tabled_calls ..).mean_le fun r ⟨same, tabled, _⟩ => ?_
  have := all_escape (cs := List.range u) (chains := r.2.1) List.nodup_range (by simp [same]) tabled
  rw [miss, List.length_range] at this
  simp only [pure_eq, play_bind_done]
  rw [play_eq, Pr_map, Pr_map]
  exact Rat.le_trans (Pr_mono (by simp)) this

private theorem indicator_or (p q : Prop) : indicator (p ∨ q) ≤ indicator p + indicator q := by grind [indicator]

theorem random_messages (seen : List Bytes) (cs : List Nat) (table) :
    Pr (run randomKeys (askAll (cs.map firstStep)) table) (fun r => ∃ message ∈ r.1, message ∈ seen) ≤
      cs.length * (seen.length / 2 ^ (8 * 80)) := by
  induction cs with
  | nil => simp [askAll, run]
  | cons c cs ih =>
    have first := Pr_guessed 80 seen
    generalize (seen.length : Rat) / 2 ^ (8 * 80) = p at *
    simp only [List.map_cons, askAll, run, run_bind, firstStep, randomKeys, bind_assoc, pure_bind, pure_eq]
    refine Rat.le_trans (b := (randomBytes 80).mean fun message => indicator (message ∈ seen) + cs.length * p)
      (mean_mono _ fun message => ?_) (by rw [mean_add, mean_const]; simp [Pr] at first ⊢; grind)
    refine Rat.le_trans ?_ (Rat.add_le_add_left.2 ih)
    rw [Pr, ← mean_const (run randomKeys (askAll (cs.map firstStep)) table) (indicator _), ← mean_add]
    exact mean_mono (run ..) fun _ => by simpa using indicator_or ..

theorem tabulating_ideal (T u : Nat) :
    Pr (play randomKeys (tabulating T u) fun _ => none) (· = true) ≤ u * (T / 2 ^ (8 * 80)) := by
  rw [tabulating, play_bind, Pr_bind]
  refine (run_askAll_length ..).mean_le fun r length => ?_
  have := random_messages (r.1.map fun y => (kept y).2) (List.range u) r.2
  rw [List.length_map, length, List.length_map, guesses, List.length_map, List.length_range, List.length_range] at this
  simp only [pure_eq, play_bind_done]
  rw [play_eq, Pr_map, Pr_map]
  exact Rat.le_trans (Pr_mono fun _ => of_decide_eq_true) this

/-- The attack keeps within limits for which our step's bound is `T/2^128`. While `u·T` is below `2^128` its advantage
is about `u` times that, and beyond it nears 1. -/
theorem kdf3_broken {T u : Nat} (calls : T ≤ 2 ^ 128) (chains : u ≤ 2 ^ 128) : ∃ A : ChainsAdversary Bool,
    A.Asks (Spends T u 1) ∧ 1 - 1 / (1 + u * (T / 2 ^ 128)) - u * (T / 2 ^ (8 * 80)) ≤ chainsAdvantage kdf3Input A := by
  refine ⟨tabulating T u, tabulating_spends T chains, Rat.le_trans ?_ (le_abs _)⟩
  have share : (0 : Rat) ≤ u * (T / 2 ^ 128) := Rat.mul_nonneg Rat.natCast_nonneg (Pr_guesses calls ▸ Pr_nonneg)
  have positive : (0 : Rat) < 1 + u * (T / 2 ^ 128) := by grind
  have real := div_le_div_right (tabulating_real calls u) positive
  have ideal := tabulating_ideal T u
  rw [Rat.mul_div_cancel (Rat.ne_of_gt positive), Pr_not] at real
  generalize 1 / (1 + (u : Rat) * (T / 2 ^ 128)) = miss, (u : Rat) * (T / 2 ^ (8 * 80)) = luck at real ideal
  grind

end Security.ManyChains
