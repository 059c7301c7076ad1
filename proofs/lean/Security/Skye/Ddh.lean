import Security.Probability.Uniform
import Security.Skye.Reductions

/-! Replacing the `v` samples by fresh public keys changes the game by `v` times the advantage of `toDdh`. -/

namespace Security.Skye
open Dist

variable {α β : Type} {dh : Dh}

/-- With known secrets behind `gx` and `gy`, `embed` makes an honest handshake. -/
theorem embed_honest (agrees : dh.Agrees) {i : Nat} (hi : i < 4) (rest : List Point → List Bytes → Dist β) :
    (do let x ← secretKey; let y ← secretKey; let h ← embed dh (dh.publicKey x) (dh.publicKey y) i
        rest h.1 ((dh x (dh.publicKey y)).bytes :: h.2))
      = x3dh dh >>= fun h => rest h.1 (h.2.drop i) := by
  obtain rfl | rfl | rfl | rfl : i = 0 ∨ i = 1 ∨ i = 2 ∨ i = 3 := by omega
  all_goals simp only [embed, x3dh, bind_assoc, pure_bind, List.map, List.drop]
  -- The swaps put the secrets in the order in which `x3dh` draws them.
  · conv => lhs; enter [2, x]; rw [bind_swap]; enter [2, a]; rw [bind_swap]
  · conv => lhs; enter [2, x]; rw [bind_swap]
    conv => lhs; rw [bind_swap]; enter [2, a, 2, x, 2, y, 2, b, 2, c]; rw [agrees b x, agrees c x]
  · conv => lhs; enter [2, x]; rw [bind_swap]; enter [2, a]; rw [bind_swap]
    conv => lhs; rw [bind_swap]; enter [2, a, 2, x, 2, b, 2, y, 2, c]; rw [agrees c x]
  · conv => lhs; enter [2, x]; rw [bind_swap]; enter [2, a]; rw [bind_swap]; enter [2, b]; rw [bind_swap]
    conv => lhs; rw [bind_swap]

/-- The game in which the first `i` samples are fresh. -/
def mixed (dh : Dh) (game : List Point × List Bytes → Dist Bool) (i : Nat) : Dist Bool := do
  let before ← dh.fresh.times i
  let h ← x3dh dh
  game (h.1, before ++ h.2.drop i)

theorem ddh_step (agrees : dh.Agrees) (kdf : Kdf) (A : CcsAdversary) {v : Nat} (pos : 0 < v) (few : v ≤ 4) :
    advantage (x3dh dh >>= ccs kdf v A) (mixed dh (ccs kdf v A) v) = v * ddhAdvantage dh (toDdh kdf dh v A) := by
  let place (genuine : Bool) (i : Nat) : Dist Bool := do
    let before ← dh.fresh.times i
    let z ← secretKey; let x ← secretKey; let y ← secretKey
    let h ← embed dh (dh.publicKey x) (dh.publicKey y) i
    ccs kdf v A (h.1, before ++ (if genuine then dh x (dh.publicKey y) else dh.publicKey z).bytes :: h.2)
  have placed genuine : ddh dh (toDdh kdf dh v A) genuine = below v >>= place genuine := by
    simp only [ddh, toDdh, place, bind_swap secretKey (below v), bind_swap secretKey (times _ _)]
    conv => lhs; enter [2, i, 2, before, 2, x]; rw [bind_swap]
    conv => lhs; enter [2, i, 2, before]; rw [bind_swap]
  rw [ddhAdvantage, placed, placed, ← hybrid (mixed dh (ccs kdf v A)) pos]
  · simp [mixed, times]
  refine fun i hi => ⟨?_, ?_⟩
  · simp only [place, mixed, if_true, bind_const]
    exact bind_congr fun before => embed_honest agrees (by omega) fun publics later => ccs kdf v A (publics, before ++ later)
  · rw [mixed, times_add]
    simp only [place, times, Dh.fresh, bind_assoc, pure_bind]
    refine bind_congr fun before => bind_congr fun z => ?_
    simpa using embed_honest agrees (i := i) (by omega) fun publics later =>
      ccs kdf v A (publics, before ++ (dh.publicKey z).bytes :: later.tail)

end Security.Skye
