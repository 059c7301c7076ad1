import Shipped.Ratchet.Runs
import Shipped.Rules

/-! # What the loops over a chain compute: `next_key` and `open_ahead` -/

namespace Shipped.Ratchet
open Rust Session

attribute [local irreducible] FExp.chain_step

variable {chain : Chain} {i j : U64}

theorem toNat_succ (live : i ≠ CHAIN_END) : (i + 1).toNat = i.toNat + 1 := by
  unfold CHAIN_END at live
  bv_omega

@[simp] theorem seek_index : (seek chain i).index = i := rfl

@[simp] theorem seek_self : seek chain chain.index = chain := by simp [seek, stateAfter]

theorem seek_seek (first : chain.index ≤ i) (second : i ≤ j) : seek (seek chain i) j = seek chain j := by
  have states (n : Nat) : stateAfter (seek chain i) n = stateAfter chain (i.toNat - chain.index.toNat + n) := by
    induction n with
    | zero => rfl
    | succ n ih =>
      rw [← Nat.add_assoc, stateAfter, stateAfter, ih, seek_index, BitVec.ofNat_add, ← BitVec.add_assoc,
        show chain.index + BitVec.ofNat 64 (i.toNat - chain.index.toNat) = i by bv_omega]
  rw [seek, states, seek_index, seek, show i.toNat - chain.index.toNat + (j.toNat - i.toNat) = j.toNat - chain.index.toNat by bv_omega]

theorem keyAt_seek (first : chain.index ≤ i) (second : i ≤ j) : keyAt (seek chain i) j = keyAt chain j := by
  rw [keyAt, seek_seek first second, keyAt]

theorem next_key_eq (live : chain.index ≠ CHAIN_END) :
    next_key chain = .returns (keyAt chain chain.index, seek chain (chain.index + 1)) := by
  have succ := toNat_succ live
  have : chain.index.toNat + (1 : U64).toNat < 2 ^ 64 := succ ▸ (chain.index + 1).isLt
  rw [keyAt, seek_self, seek, succ, Nat.add_sub_cancel_left]
  simp only [next_key, add_u64, provided_pos this, returns_bind, stateAfter, chainStep, BitVec.add_zero]

theorem next_key_seek (reached : chain.index ≤ i) (live : i ≠ CHAIN_END) :
    next_key (seek chain i) = .returns (keyAt chain i, seek chain (i + 1)) := by
  have := toNat_succ live
  rw [next_key_eq (chain := seek chain i) live, seek_index, keyAt_seek reached (BitVec.le_refl _),
    seek_seek reached (by rw [BitVec.le_def]; omega)]

theorem range_eq (i j : U64) : Op.range i j = (List.range' i.toNat (j.toNat - i.toNat)).map (BitVec.ofNat 64) := rfl

theorem mem_range {k : U64} : k ∈ Op.range i j ↔ i ≤ k ∧ k < j := by
  simp only [range_eq, List.mem_map, List.mem_range'_1]
  exact ⟨fun ⟨n, _, _⟩ => by bv_omega, fun _ => ⟨k.toNat, by bv_omega, by simp⟩⟩

theorem range_nodup (i j : U64) : (Op.range i j).Nodup := by
  rw [range_eq, List.Nodup, List.pairwise_map]
  refine (List.nodup_range' (s := i.toNat) (n := j.toNat - i.toNat)).imp_of_mem fun a b _ => ?_
  rw [List.mem_range'_1] at a b
  bv_omega

/-- A loop over `i..j` with an invariant that depends on the index and on the indices so far. -/
theorem fold_range {σ : Type} {body : σ → U64 → Run σ} (holds : U64 → List U64 → σ → Prop) {state : σ} (ordered : i ≤ j)
    (start : holds i [] state)
    (step : ∀ k done state, i ≤ k → k ≠ CHAIN_END → holds k done state →
      ∃ next, body state k = .returns next ∧ holds (k + 1) (done ++ [k]) next) :
    ∃ last, Op.fold (Op.range i j) state body = .returns last ∧ holds j (Op.range i j) last := by
  suffices ∀ n k done state, i ≤ k → k.toNat + n = j.toNat → holds k done state →
      ∃ last, Op.fold ((List.range' k.toNat n).map (BitVec.ofNat 64)) state body = .returns last ∧
        holds j (done ++ (List.range' k.toNat n).map (BitVec.ofNat 64)) last from
    this _ i [] state (BitVec.le_refl _) (by bv_omega) start
  intro n
  induction n with
  | zero => exact fun k done state _ last so_far => ⟨state, rfl, by simpa [BitVec.eq_of_toNat_eq (x := k) last] using so_far⟩
  | succ n ih =>
    intro k done state reached left so_far
    have live : k ≠ CHAIN_END := by unfold CHAIN_END; bv_omega
    have succ := toNat_succ live
    obtain ⟨next, ran, so_far⟩ := step k done state reached live so_far
    have := ih (k + 1) _ next (by rw [BitVec.le_def] at *; omega) (by omega) so_far
    rw [succ] at this
    simpa [List.range'_succ, Op.fold, ran] using this

theorem open_ahead_eq [Ciphers] {message : Message} (ad : List U8) (ahead : chain.index ≤ message.header.index) :
    open_ahead chain message ad = .returns (if message.header.index = CHAIN_END then .error .Decryption else
      (Session.open (keyAt chain message.header.index) message ad).map (seek chain (message.header.index + 1), ·)) := by
  by_cases live : message.header.index = CHAIN_END
  · simp [open_ahead, live]
  obtain ⟨_, ran, rfl⟩ := fold_range (body := fun after _ => (next_key after).bind fun (_, after) => .returns after)
    (fun k _ after => after = seek chain k) ahead seek_self.symm
    fun k _ _ reached live so_far => ⟨_, by rw [so_far, next_key_seek reached live]; rfl, rfl⟩
  simp only [open_ahead, live, decide_false, Bool.false_eq_true, if_false, ran, returns_bind, next_key_seek ahead live]
  cases Session.open (keyAt chain message.header.index) message ad <;> rfl

theorem toNat_saturating_sub (a b : U64) : (U64.saturating_sub a b).toNat = a.toNat - b.toNat :=
  (BitVec.toNat_ofNat ..).trans (Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt (Nat.sub_le ..) a.isLt))

theorem check_gap_eq (limits : Limits) (next claimed : U64) :
    check_gap limits next claimed = if claimed.toNat ≤ next.toNat + limits.gap.toNat then .ok () else .error .GapTooLarge := by
  have : limits.gap < U64.saturating_sub claimed next ↔ ¬claimed.toNat ≤ next.toNat + limits.gap.toNat := by
    rw [BitVec.lt_def, toNat_saturating_sub]
    omega
  simp only [check_gap, this, decide_eq_true_eq, ite_not]

theorem root_step_index [Hashes] [Curve25519] {root secret theirs next : Bytes 32}
    (step : root_step root secret theirs = .ok (next, chain)) : chain = ⟨chain.state, 0⟩ := by
  simp only [root_step] at step
  split at step <;> cases step
  rfl

end Shipped.Ratchet
