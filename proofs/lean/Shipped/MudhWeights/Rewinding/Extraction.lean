import Shipped.MudhWeights.Link
import Shipped.MudhWeights.Rewinding.Forking

/-! # Two runs that find the Z of one transcript give xy·B, unless they drew the same weight -/

namespace Shipped.MudhWeights.Rewinding
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes
open Security.Dist (always_bind always_pure)

variable [Curve25519] [Algebra]

theorem dot_set {ks cs : List Scalar} {t : Nat} (inside : t < cs.length) (enough : t < ks.length) (a b : Scalar) :
    dot (ks.set t a) cs = dot (ks.set t b) cs + (a - b) * cs[t] := by
  induction t generalizing ks cs with
  | zero => match ks, cs with | _ :: _, _ :: _ => simp only [List.set, dot, List.getElem_cons_zero]; grind only
  | succ t ih =>
    match ks, cs with
    | _ :: ks, _ :: cs =>
      simp only [List.set, dot, List.getElem_cons_succ]
      rw [ih (Nat.lt_of_succ_lt_succ inside) (Nat.lt_of_succ_lt_succ enough), Lean.Grind.Semiring.add_assoc]

variable [Logarithm] {c : Setting} {isZ : Recogniser}

/-- A find is the Z of a target, for the digests in the table. -/
def View.Sound (c : Setting) (view : View) : Prop :=
  ∀ find, view.found = some find → view.digests find.keys = some find.digests ∧ Targets c find.keys ∧ find.z = shared ofBytes find.keys find.digests

def View.Pending (view last : View) : Prop := ∃ find, last.found = some find ∧ view.digests find.keys = none

variable (only : ∀ keys digests z, isZ keys digests z → z = shared ofBytes keys digests)

include only in
theorem answer_sound {view : View} (sound : view.Sound c) (keys : Keys) (request : Request) (drawn : List (List U8)) :
    (answer c isZ keys request view ((view.digests keys).getD drawn)).Always fun r =>
      r.2.Sound c ∧ r.2.digests = update view.digests keys (some ((view.digests keys).getD drawn)) := by
  refine always_bind fun _ => always_pure.2 ⟨fun find found => ?_, rfl⟩
  obtain old | ⟨_, new⟩ := Option.or_eq_some_iff.1 found
  · refine (sound find old).imp_left fun hashed => ?_
    simp only [update]
    split
    next here => rw [← here, hashed]; rfl
    · exact hashed
  · cases request <;> simp only [finds, reduceCtorEq, Option.ite_none_right_eq_some, Option.some.injEq] at new
    obtain ⟨⟨targets, right⟩, rfl⟩ := new
    exact ⟨update_same .., targets, only _ _ _ right⟩

variable [Division]

include only in
/-- The run from a transcript's first use ends with its digests. -/
theorem branch_finds {α : Type} {view : View} (sound : view.Sound c) {keys : Keys} (new : view.digests keys = none) (request : Request)
    (digests : List (List U8)) (next : Answer → Adversary Query Answer α) :
    (answer c isZ keys request view digests >>= fun r => run (fork c isZ).oracle (next r.1) r.2).Always fun last =>
      last.2.found.map (·.keys) = some keys → Targets c keys ∧ last.2.found = some ⟨keys, digests, shared ofBytes keys digests⟩ := by
  have first := answer_sound only sound keys request digests
  rw [new] at first
  refine first.bind fun r h => (run_invariant (inv := fun later => later.Sound c ∧ later.digests keys = some digests) ?_ _
    ⟨h.1, h.2 ▸ update_same ..⟩).mono fun last ⟨sound, hashed⟩ opens => ?_
  · rintro (_ | ⟨other, _, request⟩) later ⟨sound, hashed⟩
    · exact always_bind fun _ => always_pure.2 ⟨sound, hashed⟩
    refine always_bind fun _ => always_bind fun _ => (answer_sound only sound other request _).mono fun r h => ⟨h.1, ?_⟩
    simp only [h.2, update]
    split
    next here => rw [← here, hashed]; rfl
    · exact hashed
  · obtain ⟨⟨other, digests', z⟩, found, rfl : other = keys⟩ := Option.map_eq_some_iff.1 opens
    obtain ⟨again, targets, rfl : z = shared ofBytes other digests'⟩ := sound _ found
    cases hashed.symm.trans again
    exact ⟨targets, found⟩

variable [Kems] (codecs : Codecs) {x y : Pair} {i j : Nat} {own : List Pair}
include codecs

theorem solve_eq {keys : Keys} (targets : Targets (.of x y i j own) keys) {drawn : List (List U8)} (four : drawn.length = 4) {d d' : List U8}
    (differ : ofBytes d' ≠ ofBytes d) :
    let find (d : List U8) : Find := ⟨keys, drawn.set (target (.of x y i j own) keys) d, shared ofBytes keys (drawn.set (target (.of x y i j own) keys) d)⟩
    solve (.of x y i j own) (find d) (find d') = mul_base (x.1.logarithm * y.1.logarithm) := by
  have inside : target (.of x y i j own) keys < (terms keys).length := List.findIdx_lt_length_of_exists ⟨_, targets, decide_eq_true rfl⟩
  have term : (terms keys)[target (.of x y i j own) keys] = (x.1.«public».bytes, y.1.«public».bytes) :=
    of_decide_eq_true (List.findIdx_getElem (w := inside))
  have short : (terms keys).length ≤ 4 := by cases h : keys.opk_b <;> simp [terms, h]
  simp only [solve, shared]
  generalize target _ keys = t at inside term
  refine (Algebra.sum_base [(_, _), (_, _)]).trans (congrArg _ ?_)
  simp only [List.map, List.sum_cons, List.sum_nil, List.map_set, List.getD_eq_getElem?_getD, List.getElem?_set_self (show t < drawn.length by omega),
    Option.getD_some]
  rw [dot_set (by rwa [List.length_map]) (by rw [List.length_map]; omega) (ofBytes d) (ofBytes d'), List.getElem_map, term,
    keyLog_made codecs x.2, keyLog_made codecs y.2]
  have cancel (k l gap rest w : Scalar) : k * l * (8 * (rest + gap * w)) + (-(k * l) * (8 * rest) + 0) = gap * k * (8 * l) * w := by
    clear term short inside differ targets; grind only
  rw [cancel, Division.mul_inverse 8 Division.eight, Division.mul_inverse _ (mt Lean.Grind.AddCommGroup.sub_eq_zero_iff.1 differ.symm),
    Lean.Grind.Semiring.one_mul, Lean.Grind.Semiring.one_mul]

include only in
theorem fork_sound (α : Type) {p : Rat} (rare : Spread p) :
    (fork (.of x y i j own) isZ).Sound α (View.Sound (.of x y i j own)) View.Pending (· = mul_base (x.1.logarithm * y.1.logarithm)) p where
  settled view sound := fun ⟨find, found, new⟩ => nomatch new.symm.trans (sound find found).1
  step := by
    rintro drawn (_ | ⟨keys, _, request⟩) view sound
    · exact always_pure.2 ⟨sound, by simp [fork]⟩
    refine always_bind fun _ => (answer_sound only sound keys request _).mono fun r h => ⟨h.1, fun last => ?_⟩
    simp only [View.Pending, h.2, fork, update]
    rcases last.found with _ | find
    · simp
    by_cases same : find.keys = keys <;> simp [same]
  extracts := by
    rintro (_ | ⟨keys, why, request⟩) next view sound
    · exact Dist.always_of_forall fun _ => Dist.always_of_forall nofun
    refine (Dist.times_length _ 4).mono fun drawn four => ?_
    cases new : view.digests keys
    case some => exact Dist.always_of_forall fun _ opens => nomatch new.symm.trans (of_decide_eq_true opens).1
    let c := Setting.of x y i j own
    let after (d : List U8) := answer c isZ keys request view (drawn.set (target c keys) d) >>= fun r => run (fork c isZ).oracle (next r.1) r.2
    have branch : (fork c isZ).branch drawn (.about keys why request) next view = randomBytes 32 >>= fun d => (·.2) <$> after d := by
      show randomBytes 32 >>= (fun d => (answer c isZ keys request view ((view.digests keys).getD _) >>= _)) = _
      rw [new]
      rfl
    have ends (d : List U8) : (after d).Always _ := branch_finds only sound new request _ next
    rw [branch]
    refine always_bind fun d => (ends d).mono fun first found opens => ?_
    obtain ⟨targets, found⟩ := found (of_decide_eq_true opens).2
    refine Rat.sub_right_le_iff_le_add.2 (Rat.le_trans ?_ (Rat.add_le_add_left.2 (rare (ofBytes d))))
    simp only [Pr_bind, Pr_map]
    rw [Pr, ← Dist.mean_add]
    refine Dist.mean_mono _ fun d' => ?_
    by_cases differ : ofBytes d' = ofBytes d
    · rw [indicator_of differ]
      exact Rat.le_trans (b := 0 + 1) (by rw [Rat.zero_add]; exact Pr_le_one) (Rat.add_le_add_right.2 Pr_nonneg)
    rw [indicator_of_not differ, Rat.add_zero]
    refine Pr_le_of_always ((ends d').mono fun second found' opens' => ?_)
    simp only [fork, found, (found' (of_decide_eq_true opens').2).2]
    exact solve_eq codecs targets four differ

end Shipped.MudhWeights.Rewinding
