import Shipped.Kemtls.Outcomes

/-! # Which records a connection takes -/

namespace Shipped.Kemtls
open Rust

theorem classify_parses (type : U8) (content : List U8) (established within : Bool) :
    Parses (fun kind => kind = .Data → type = 23 ∧ established ∧ !within) (classify type content established within) := by
  dsimp only [classify]
  step require_checks (type = APPLICATION_DATA || Op.not (Slice.is_empty content)) .UnexpectedMessage with _ -
  by_cases handshake : decide (type = HANDSHAKE)
  · rw [if_pos handshake]
    exact .gives nofun
  rw [if_neg handshake]
  step require_checks (Op.not within) .UnexpectedMessage with _ between
  by_cases alert : decide (type = ALERT)
  · rw [if_pos alert]
    step ok_or_checks (Bytes.sized 2 content) .Malformed with both -
    rw [index_array _ (by decide)]
    exact .gives nofun
  rw [if_neg alert]
  step require_checks (type = APPLICATION_DATA && established) .UnexpectedMessage with _ data
  rw [Bool.and_eq_true] at data
  exact .gives fun _ => ⟨of_decide_eq_true data.1, data.2, between⟩

theorem gates : Gates where
  safe _ _ _ _ := (classify_parses ..).safe
  data _ _ _ _ given := (classify_parses ..).of_ok given rfl
  empty type established within other := by
    simp [classify, require, show type ≠ APPLICATION_DATA from other]
  clear type waiting := by
    unfold is_protected require
    by_cases h : type = APPLICATION_DATA <;> by_cases alert : type = ALERT <;> cases waiting <;>
      simp_all [ALERT, APPLICATION_DATA]
  boundary type rest := by
    have passes (condition why) : require condition why = .ok () ↔ condition := by cases condition <;> simp [require]
    simp only [check_rest, passes, Bool.or_eq_true, decide_eq_true_eq, List.isEmpty_iff, or_assoc]
    rfl
  room key spent := by
    have fresh := of_decide_eq_false spent
    simp only [U64.saturating_sub, RECORD_LIMIT] at fresh
    bv_omega

end Shipped.Kemtls
