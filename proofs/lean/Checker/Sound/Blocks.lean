import Checker.Sound.Tweakey

/-!
# An operation on symbolic blocks is the instruction's

`Sum.round` and `Sum.fold` compare their argument with the specification's own recurrence, so they
are right by unfolding it.
-/

namespace Checker
open Cpu X86

variable {e : Secrets} {origin : Nat}

theorem Atom.toggle_sound (c : Nat) (a : Atom) (atoms : List Atom) (i : Fin 16) :
    (Sum.mk c (a.toggle atoms)).eval e origin i = a.eval e origin i ^^^ (Sum.mk c atoms).eval e origin i := by
  induction atoms with
  | nil => rfl
  | cons b rest ih =>
    simp only [Atom.toggle, Bool.cond_eq_ite, Bool.and_eq_true, decide_eq_true_eq]
    split
    · split
      · rename_i same
        rw [Sum.eval_cons, same.2, ← BitVec.xor_assoc, BitVec.xor_self, BitVec.zero_xor]
      · simp only [Sum.eval_cons, ih]; ac_rfl
    · rfl

theorem Sum.xor_sound (x y : Sum) (i : Fin 16) :
    (x.xor y).eval e origin i = x.eval e origin i ^^^ y.eval e origin i := by
  obtain ⟨c, xs⟩ := x
  obtain ⟨d, ys⟩ := y
  simp only [Sum.xor]
  induction xs with
  | cons a rest ih => rw [List.foldr_cons, Atom.toggle_sound, ih, Sum.eval_cons, BitVec.xor_assoc]
  | nil =>
    rw [List.foldr_nil]
    induction ys with
    | nil => simp [constLane, Nat.shiftRight_xor_distrib]
    | cons a rest ih => simp only [Sum.eval_cons, ih]; ac_rfl

theorem Sum.eval_rebase (x : Sum) (d : Nat) : (x.rebase d).eval e origin = x.eval e (origin + d) := by
  have atom (a : Atom) : (a.rebase d).eval e origin = a.eval e (origin + d) := by
    have moved (c : Nat) : origin + (c + d) = origin + d + c := by omega
    cases a
    case state call _ _ | output call _ => cases call <;> simp only [Atom.rebase, Atom.eval, absolute, moved]
    all_goals simp only [Atom.rebase, Atom.eval, moved]
  funext i
  simp only [Sum.rebase, Sum.eval, List.foldr_map, atom]

theorem ofFn_toLane {a : Spec.Block} (length : a.length = 16) : List.ofFn (toLane a) = a := by
  apply List.ext_getElem (by rw [List.length_ofFn, length])
  intro i _ hi
  simp only [List.getElem_ofFn, toLane, List.getD_eq_getElem?_getD, List.getElem?_eq_getElem hi, Option.getD_some]

theorem Secrets.state_trunk (call j : Nat) {r : Nat} (h : r ≤ 7) : e.state call j r = e.state call 0 r := by
  induction r with
  | zero => rfl
  | succ r ih => simp only [Secrets.state, ih (by omega), if_pos (show r < 7 by omega)]

theorem Secrets.state_next {call j r : Nat} {x : Lane} (trunk : r < 7 → j = 0)
    (input : ∀ i, x i = toLane (e.state call j r) i ^^^
      toLane (Spec.stk (List.ofFn e.key) (e.tweakOf call) r (.ofNat 8 j)) i) :
    e.state call j (r + 1) = Spec.round (List.ofFn x) := by
  simp only [← toLane_xor] at input
  rw [funext input, ofFn_toLane (by simp [Spec.xor]), Secrets.state]
  split
  · rw [trunk ‹_›]; rfl
  · rfl

theorem Sum.round_sound {x : Sum} {a : Atom} (h : x.round = some a) :
    a.eval e origin = toLane (Spec.round (List.ofFn (x.eval e origin))) := by
  unfold Sum.round at h
  split at h <;> simp only [Bool.cond_eq_ite, Option.ite_some_none_eq_some, Bool.and_eq_true, Sum.beq_iff,
    Nat.ble_eq, Nat.beq_eq] at h <;> obtain ⟨h, rfl⟩ := h <;> refine congrArg toLane (Secrets.state_next ?_ fun i => ?_)
  · intro _; rw [if_pos (by omega)]
  · rename_i call j r _ _
    obtain ⟨⟨hr, hj⟩, same⟩ := h
    refine (congrArg (Sum.eval e origin · i) same).trans ?_
    simp only [Sum.keyed_cons, Sum.keyed_nil _ hj (show r < 16 by omega), Atom.eval]
    by_cases trunk : r ≤ 7
    · rw [Secrets.state_trunk _ j trunk, Secrets.state_trunk _ (ite ..) trunk]
    · rw [if_neg (by omega), if_neg (by omega)]
  · exact fun _ => rfl
  · rw [h]
    simp only [Sum.keyed_cons, Sum.keyed_nil _ (Nat.zero_le 8) (Nat.zero_lt_succ 15), Atom.eval, Secrets.state, absolute,
      Secrets.blockOf, toLane_xor, toLane_ofFn]
    ac_rfl
  · exact fun _ => rfl
  · rw [h]
    simp only [Sum.keyed_cons, Sum.keyed_nil _ (Nat.zero_le 8) (Nat.zero_lt_succ 15), Atom.eval, Secrets.state, absolute,
      Secrets.blockOf, toLane_ofFn]

theorem Secrets.pad_eq (call : Nat) {j : Nat} (hj : j < 8) (i : Fin 16) :
    e.pad (128 * call + 16 * j + i) = toLane (e.state call (j + 1) 15) i ^^^
      toLane (Spec.stk (List.ofFn e.key) (e.tweakOf call) 15 (.ofNat 8 (j + 1))) i ^^^ toLane (e.state call 0 7) i := by
  have trunk : Spec.trunk (List.ofFn e.key) (e.tweakOf call) (e.blockOf call) = e.state call 0 7 := by
    simp only [Spec.trunk, show List.range 7 = [0, 1, 2, 3, 4, 5, 6] from rfl, List.foldl, Secrets.state, Nat.reduceLT, if_true,
      BitVec.ofNat_eq_ofNat]
  have branch (n : Nat) : (List.range' 7 n).foldl
      (fun u r => Spec.round (Spec.xor u (Spec.stk (List.ofFn e.key) (e.tweakOf call) r (.ofNat 8 (j + 1)))))
      (e.state call 0 7) = e.state call (j + 1) (7 + n) := by
    induction n with
    | zero => exact (e.state_trunk _ _ (Nat.le_refl 7)).symm
    | succ n ih =>
      rw [List.range'_1_concat, List.foldl_append, ih, ← Nat.add_assoc, Secrets.state.eq_2 _ _ _ (7 + n), if_neg (by omega)]; rfl
  have index {α : Type} (f : Nat → α) {n k : Nat} (d : α) (h : k < n) : ((List.range n).map f).getD k d = f k := by simp [h]
  rw [Secrets.pad, show (128 * call + 16 * j + i) / 128 = call by omega,
    show (128 * call + 16 * j + i) % 128 = 16 * j + i by omega, Spec.butterknife, index _ _ (by omega),
    show (16 * j + i) / 16 = j by omega, show (16 * j + i) % 16 = i by omega, index _ _ hj, trunk, Spec.branch, branch]
  exact (toLane_xor ..).trans (congrArg (· ^^^ _) (toLane_xor ..))

theorem Sum.fold_sound {seeded : Bool} (hs : seeded = true → e.Seeded) (x : Sum) :
    (x.fold seeded).eval e origin = x.eval e origin := by
  unfold Sum.fold
  split
  case h_2 => rfl
  rename_i call j r _ _
  simp only [Bool.cond_eq_ite, Bool.and_eq_true, Sum.beq_iff, Nat.ble_eq, Nat.beq_eq]
  split
  case isFalse => rfl
  rename_i found
  obtain ⟨⟨-, hj⟩, same⟩ := found
  have output : x.eval e origin = (Atom.output call j).eval e origin := funext fun i => by
    rw [same]
    simp only [Sum.keyed_cons, Sum.keyed_nil _ (Nat.succ_le_succ hj) (Nat.lt_succ_self 15), Atom.eval,
      e.pad_eq _ (Nat.lt_succ_of_le hj), Nat.succ_eq_add_one]
    ac_rfl
  rw [output]
  split
  case isFalse => exact Sum.eval_atom _
  rename_i seed
  obtain ⟨⟨yes, rfl⟩, small⟩ := seed
  funext i
  obtain rfl | rfl : j = 0 ∨ j = 1 := by omega
  all_goals simp [Atom.eval, absolute, hs yes i]

theorem Sum.apply_sound {seeded : Bool} {op : LaneOp} {x y z : Sum} (hs : seeded = true → e.Seeded)
    (h : Sum.apply seeded op x y = some z) : z.eval e origin = op.apply (x.eval e origin) (y.eval e origin) := by
  cases op <;> simp only [Sum.apply] at h
  case vpxor => cases h; rw [Sum.fold_sound hs]; exact funext (x.xor_sound y)
  case vpand =>
    funext i
    obtain h | ⟨-, h⟩ := Option.or_eq_some_iff.1 h
    · exact Sum.nibbles_sound h i
    · exact (Sum.nibbles_sound h i).trans (BitVec.and_comm ..)
  case vpaddq => cases h
  case vpshufb => exact Sum.shuffle_sound h
  case vaesenc =>
    obtain ⟨a, round, rfl⟩ := Option.map_eq_some_iff.1 h
    funext i
    rw [Sum.fold_sound hs, Atom.toggle_sound, Sum.round_sound round]; rfl

end Checker
