import Shipped.Ratchet.Toy

/-! # The control in which a cipher that ignores its key lets a message in twice -/

namespace Shipped.Ratchet.Toy
open Rust Session
open Mudh.Toy (filled)

/-- A turn of ours, and then an empty message that begins a turn under the ratchet key `n`. -/
def round (n : Nat) : List Call :=
  [.encrypt [] [] (some (filled 32 1)), .decrypt (put_header [] ⟨.One, none, filled 32 n, 0, 0, none⟩ ++ (filled 16 0).toList) []]

/-- The first key comes again after `MAX_TURNS` others. None is the toy group's neutral element. -/
def rounds : List Call := ((List.range 123).filter (fun n => 10 < n ∧ n % 11 ≠ 0) ++ [12]).flatMap round

def repeated [Ciphers] (start : Session.Ratchet) (_ _ : Side) : Bool :=
  match Side.afterAll { ratchet := start } rounds with
  | .returns side => (side.opened.map (·.message)).head?.any (· ∈ (side.opened.map (·.message)).tail)
  | .panics => false

theorem replay : ReplayWithoutTag := by
  let _ := keyless
  have ends : @play keyless .One roomy (@repeated keyless) = .returns true := by
    delta play repeated Side.afterAll Side.after Side.theirTurn decrypt use_key receive_turn switch_turn end_turn
    rw [Subsingleton.elim (@instDecidableEqVector U8 32 _) asLists]
    decide +kernel
  obtain ⟨_, _, _, _, _, _, -, initiated, -, -, ends⟩ := played ends
  unfold repeated at ends
  split at ends
  case h_2 => cases ends
  next side ran =>
    refine ⟨hashes, keyless, curve, kems, laws _, side, Reached.afterAll (.initiate ⟨_, _, _, _, _, _, initiated⟩) ran, fun nodup => ?_⟩
    generalize side.opened.map _ = messages at ends nodup
    cases messages
    · cases ends
    · exact (List.nodup_cons.1 nodup).1 (of_decide_eq_true ends)

end Shipped.Ratchet.Toy
