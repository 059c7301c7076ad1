import HaxAgrees.Words

/-! `run` walks through hax's output one operation at a time, with the rules of `Rules` and `Words`. -/

namespace HaxAgrees
open rust_primitives.hax

/-! ## `view` commutes with everything that cannot panic -/

theorem view_bool (b : Bool) : view b = b := (rfl)
theorem view_usize (n : Nat) : view (no_index (OfNat.ofNat n) : usize) = n % 2 ^ 64 := (rfl)
theorem view_u8 (n : Nat) : view (no_index (OfNat.ofNat n) : u8) = BitVec.ofNat 8 n := (rfl)
theorem view_u64 (n : Nat) : view (no_index (OfNat.ofNat n) : u64) = BitVec.ofNat 64 n := (rfl)
theorem view_u128 (n : Nat) : view (no_index (OfNat.ofNat n) : u128) = BitVec.ofNat 128 n := (rfl)
theorem xor_u8 (a b : u8) : view (a ^^^ b) = (view a : BitVec 8) ^^^ view b := (rfl)
theorem and_u8 (a b : u8) : view (a &&& b) = (view a : BitVec 8) &&& view b := (rfl)
theorem or_u8 (a b : u8) : view (a ||| b) = (view a : BitVec 8) ||| view b := (rfl)
theorem xor_u128 (a b : u128) : view (a ^^^ b) = (view a : BitVec 128) ^^^ view b := (rfl)
theorem and_u128 (a b : u128) : view (a &&& b) = (view a : BitVec 128) &&& view b := (rfl)
theorem or_u128 (a b : u128) : view (a ||| b) = (view a : BitVec 128) ||| view b := (rfl)

section
variable {α β γ δ : Type} [View α β] [View γ δ]
open core_models.option.Option core_models.result

theorem view_pair (a : α) (c : γ) : view (Tuple2.mk a c) = ((view a : β), (view c : δ)) := (rfl)
theorem view_triple {ε ζ : Type} [View ε ζ] (a : α) (c : γ) (e : ε) :
    view (Tuple3.mk a c e) = ((view a : β), (view c : δ), (view e : ζ)) := (rfl)
theorem view_some (a : α) : view (Some a) = some (view a : β) := (rfl)
theorem view_none : view (None : core_models.option.Option α) = (none : Option β) := (rfl)
theorem view_ok (a : α) : view (.Ok a : Result α γ) = (.ok (view a) : Except δ β) := (rfl)
theorem view_err (e : γ) : view (.Err e : Result α γ) = (.error (view e) : Except δ β) := (rfl)
end

theorem default_bits (n : Nat) : (default : BitVec n) = 0#n := (rfl)
theorem default_nat : (default : Nat) = 0 := (rfl)
theorem default_bool : (default : Bool) = false := (rfl)
theorem default_list {α : Type} : (default : List α) = [] := (rfl)

/-! ## Tactics -/

open Lean.Parser.Tactic in
/-- Moves `view` inwards, down to the variables. -/
macro "views" "[" more:(simpStar <|> simpErase <|> simpLemma),* "]" place:(location)? : tactic =>
  `(tactic| simp -failIfUnchanged only [view_bool, view_usize, view_u8, view_u64, view_u128, xor_u8, and_u8, or_u8,
    xor_u128, and_u128, or_u128, view_pair, view_triple, view_some, view_none, view_ok, view_err, default_bits,
    default_nat, default_bool, default_list, length_array, Nat.reducePow, Nat.reduceMod, Int32.reduceToNatClampNeg,
    Nat.zero_add, Nat.reduceAdd, decide_eq_true_eq, $(⟨more.elemsAndSeps⟩),*] $[$place]?)

/-- Flattens nested blocks, and inlines what cannot panic. -/
macro "flatten" : tactic =>
  `(tactic| simp -failIfUnchanged only [bind_assoc, pure_bind, bind_pure, logical_op.and, logical_op.or, logical_op.xor,
    core_models.iter.traits.iterator.Iterator.map])

/-- Tries to prove the condition under which an operation does not panic. -/
macro "bound" : tactic => `(tactic| first | (views [] <;> omega) | decide | skip)

/-- Names the result of an operation, and what is known of it. -/
macro "result" : tactic =>
  `(tactic| (
    intro _ known
    views [] at known
    try (have length := Nat.le_antisymm_iff.1 (congrArg List.length known); views [] at length)))

macro "first_rule" "[" rules:term,* "]" : tactic => `(tactic| with_reducible first $[| apply $rules]*)

/-- Applies the rule for one operation, or the theorem about one of `calls`. -/
macro "rule" "[" calls:term,* "]" : tactic =>
  `(tactic| first_rule [Returns.of_pure, index_array, index_seq, unsize_returns, repeat_returns, slice_len_returns,
    vec_len_returns, new_returns, to_vec_returns, deref_returns, extend_returns, truncate_returns, eq_bytes,
    add_returns, sub_returns, mul_returns, div_returns, rem_returns, eq_returns, ne_returns, lt_returns, le_returns,
    ge_returns, div_ceil_returns, saturating_sub_returns, cast_u8_usize, cast_usize_u8, cast_usize_u128,
    cast_u64_u128, eq_u8, eq_u64, shl_u8, shr_u8, shl_u128, shl_u128_usize, add_u128, sub_u128,
    to_be_bytes_returns, from_le_bytes_returns, $calls,*] <;> bound)

/-- Proves that two values are the same, given what is known of the results so far. -/
macro "same" : tactic => `(tactic| (views [*]; done))

/-- Goes as far as the rules do. It stops at a loop or a branch that is not in tail position (see `next_is`), and leaves
the conditions that it cannot prove. -/
macro "run" "[" calls:term,* "]" : tactic =>
  `(tactic| (flatten; repeat' (
    show Returns _ _
    first
    | (with_reducible apply Returns.bind
       case' first => rule [$calls,*]
       case' rest => result)
    | (first_rule [from_fn_returns, collect_returns]
       · same
       result)
    | (first_rule [fold_returns]
       (· same); (· same); (· same)
       intro _; result)
    | (first_rule [Returns.ite]
       · views [*, beq_iff_eq]
       all_goals intro _)
    | (apply Returns.of_eq
       case' h => rule [$calls,*]
       case' same => try same))))

/-- Says what the next loop or branch returns. -/
macro "next_is" value:term:max : tactic =>
  `(tactic| (refine Returns.bind (u := $value) ?loop ?rest; case' rest => result))

/-- Says what the next `any` tests. -/
macro "any_is" test:term:max : tactic =>
  `(tactic| (refine any_returns $test ?test ?rest; (case' rest => intro _; result); case' test => result))

end HaxAgrees
