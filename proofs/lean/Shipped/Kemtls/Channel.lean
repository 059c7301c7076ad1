import Shipped.Rules
import Shipped.Kemtls.Statements

/-! # Which records a connection takes -/

namespace Shipped.Kemtls
open Rust

theorem gates : Gates where
  safe type content established within := by
    unfold classify
    dsimp only
    repeat' split
    all_goals simp
  data type content established within := by
    unfold classify require
    by_cases h : type = APPLICATION_DATA <;> cases established <;> cases within <;> (repeat' split) <;>
      simp_all [HANDSHAKE, ALERT, APPLICATION_DATA]
  clear type waiting := by
    unfold is_protected require
    by_cases h : type = APPLICATION_DATA <;> by_cases alert : type = ALERT <;> cases waiting <;>
      simp_all [ALERT, APPLICATION_DATA]
  boundary type rest := by
    by_cases ee : type = ENCRYPTED_EXTENSIONS <;> by_cases skc : type = KEM_CIPHERTEXT <;>
      simp_all [check_rest, require, ENCRYPTED_EXTENSIONS, KEM_CIPHERTEXT]
  room key spent := by
    have fresh := of_decide_eq_false spent
    simp only [U64.saturating_sub, RECORD_LIMIT] at fresh
    bv_omega

end Shipped.Kemtls
