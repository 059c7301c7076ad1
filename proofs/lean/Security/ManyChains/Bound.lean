import Security.ManyChains.Clashes

/-! The bound for many chains holds of every step whose input tells its id and its index. -/

namespace Security.ManyChains
open Dist

variable (input : StepInput)

theorem callsOf_append (log more : List ChainQuery) : callsOf (log ++ more) = callsOf log ++ callsOf more :=
  List.filterMap_append

theorem until_clash (A : ChainsAdversary Bool) (keys : Nat → Dist Bytes) :
    advantage (play (chainsOracle input) A (keys, fun _ => none)) ((·.1) <$> outcome input A keys ((fun _ => none, []), [])) ≤
      Pr (outcome input A keys ((fun _ => none, []), [])) (·.2.bad) := by
  refine until_bad (O := chainsOracle input) (O' := newOutputs input) (t := (keys, (fun _ => none, []), []))
    (fun s t => s.1 = t.1 ∧ (∀ call, call ∉ t.2.2 → s.2 call = t.2.1.1 call) ∧
      ∀ call, call ∉ callsOf t.2.1.2 → t.2.1.1 call = none) (·.2.bad) ?_ ?_ A (by simp)
  · rintro q ⟨keys, ⟨table, log⟩, used⟩ bad
    cases q <;> simp only [newOutputs] <;> (repeat refine always_bind fun _ => ?_) <;> refine always_pure.2 ?_ <;>
      simp only [Record.bad, clash, callsOf_append] at bad ⊢ <;> grind
  · rintro q ⟨keys, real⟩ ⟨_, ⟨table, log⟩, used⟩ ⟨rfl, same, unasked⟩ _
    simp only at same unasked
    cases q <;> simp only [chainsOracle, newOutputs]
    case call key x =>
      have calls : callsOf (log ++ [.call key x]) = callsOf log ++ [(key, x)] := callsOf_append ..
      by_cases old : (key, x) ∈ used
      · exact .of_always (always_bind fun _ => always_pure.2 fun _ => .inl (.inr ⟨_, old, by simp [calls]⟩))
      · simp only [randomFunction, same _ old]
        cases table (key, x) <;> simp only [bind_assoc, pure_bind]
        · exact .same fun y => .pure (.inr ⟨rfl, rfl, by grind [update], by grind [update]⟩)
        · exact .pure (.inr ⟨rfl, rfl, same, by grind⟩)
    case step chain id i =>
      have calls : callsOf (log ++ [.step chain id i]) = callsOf log := by simp [callsOf]
      refine .same fun key => ?_
      by_cases old : (key, input id i) ∈ used ∨ (key, input id i) ∈ callsOf log
      · exact .of_always (always_bind fun _ => always_pure.2 fun _ => .inl (by simp only [Record.bad, clash]; grind))
      · simp only [randomFunction, show real (key, input id i) = none by grind, bind_assoc, pure_bind]
        exact .same fun y => .pure (.inr ⟨rfl, rfl, by grind [update], by grind⟩)
    case take chain => exact .same fun key => .pure (.inr ⟨rfl, rfl, same, by grind [callsOf_append]⟩)

variable {input}

theorem inputs_rare (injective : ∀ {a b : Sized 16 × BitVec 64}, input a.1 a.2 = input b.1 b.2 → a = b)
    {log : List ChainQuery} {μ : Nat} (rare : ∀ place, (stepsOf log).count place ≤ μ) (x : Sized 32) :
    (inputs input log).count x ≤ μ := by
  by_cases member : x ∈ inputs input log
  · obtain ⟨place, _, rfl⟩ := List.mem_map.1 (List.mem_reverse.1 member)
    rw [inputs, List.count_reverse, List.count_eq_countP, List.countP_map]
    exact Nat.le_trans (List.countP_mono_left fun a _ h => beq_iff_eq.2 (injective (beq_iff_eq.1 h))) (rare place)
  · simp [List.count_eq_zero.2 member]

theorem bound (injective : ∀ {a b : Sized 16 × BitVec 64}, input a.1 a.2 = input b.1 b.2 → a = b) : ManyChains input := by
  intro A T N μ spends
  have close := until_clash input A fun _ => randomBytes 16
  have ideal : (·.1) <$> run (newKeys input) A ((fun _ => none, []), []) = play randomKeys A fun _ => none := by
    rw [keys_last, ← play_logged A []]; simp [play_eq]
  rw [outcome_eq, ideal, keys_last, Pr_bind] at close
  refine Rat.le_trans close ((always_logged spends.always).mean_le fun ⟨_, _, log⟩ ⟨calls, steps, rare⟩ => ?_)
  refine Rat.le_trans (clash_chance (callsOf log) (inputs input log)) ?_
  have few : 2 * pairs ((callsOf log).map (·.2)) (inputs input log) ≤ 2 * (μ * T) + (μ - 1) * N :=
    Nat.le_trans (pairs_le (inputs_rare injective rare) _) (Nat.add_le_add
      (Nat.mul_le_mul_left _ (Nat.mul_le_mul_left _ (by simpa using calls)))
      (Nat.mul_le_mul_left _ (by simpa [inputs] using steps)))
  have := Rat.natCast_le_natCast.2 few
  generalize μ * T = hits, (μ - 1) * N = collisions at this
  simp only [Rat.natCast_add, Rat.natCast_mul, Rat.natCast_ofNat] at this
  grind

end Security.ManyChains
