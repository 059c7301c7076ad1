import Shipped.Ratchet.Runs
import Shipped.Rules

/-! # What the loops over a chain compute: `next_key`, `open_ahead`, `keep` and `find_skipped` -/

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

theorem open_ahead_eq [Ciphers] {message : Message} (ahead : chain.index ≤ message.header.index) :
    open_ahead chain message = .returns (if message.header.index = CHAIN_END then .error .Decryption else
      (Session.open (keyAt chain message.header.index) message).map (seek chain (message.header.index + 1), ·)) := by
  by_cases live : message.header.index = CHAIN_END
  · simp [open_ahead, live]
  obtain ⟨_, ran, rfl⟩ := fold_range (body := fun after _ => (next_key after).bind fun (_, after) => .returns after)
    (fun k _ after => after = seek chain k) ahead seek_self.symm
    fun k _ _ reached live so_far => ⟨_, by rw [so_far, next_key_seek reached live]; rfl, rfl⟩
  simp only [open_ahead, live, decide_false, Bool.false_eq_true, if_false, ran, returns_bind, next_key_seek ahead live]
  cases Session.open (keyAt chain message.header.index) message <;> rfl

/-- `kept` is `all`, less its oldest keys if the queue is full. -/
structure Trimmed (all kept : Skipped) : Prop where
  suffix : kept <:+ all
  whole : kept.length < MAX_SKIPPED_KEYS → kept = all

/-- The keys that `chain` gives before index `stop`. -/
def missed (key : Bytes 32) (chain : Chain) (stop : U64) : Skipped :=
  (Op.range chain.index stop).map fun i => ⟨key, i, keyAt chain i⟩

/-- From `old`, the queue has taken `new` and become `kept`. -/
structure Keeps (old new kept : Skipped) : Prop extends Trimmed (old ++ new) kept where
  grows : old.length ≤ kept.length
  bounded : old.length ≤ MAX_SKIPPED_KEYS → kept.length ≤ MAX_SKIPPED_KEYS

theorem Keeps.nothing (old : Skipped) : Keeps old [] old := ⟨⟨by simp, by simp⟩, Nat.le_refl _, id⟩

theorem Keeps.trans {a b c x y : Skipped} (first : Keeps a x b) (second : Keeps b y c) : Keeps a (x ++ y) c := by
  refine ⟨⟨second.suffix.trans ?_, fun room => ?_⟩, Nat.le_trans first.grows second.grows, second.bounded ∘ first.bounded⟩
  · obtain ⟨dropped, all⟩ := first.suffix
    exact ⟨dropped, by simp only [← List.append_assoc, all]⟩
  · rw [second.whole room, first.whole (Nat.lt_of_le_of_lt second.grows room), List.append_assoc]

theorem Keeps.one (old : Skipped) (new : SkippedKey) :
    Keeps old [new] ((if MAX_SKIPPED_KEYS ≤ old.length then old.tail else old) ++ [new]) := by
  have : 0 < MAX_SKIPPED_KEYS := by decide
  split
  · obtain ⟨dropped, all⟩ := List.tail_suffix old
    refine ⟨⟨⟨dropped, by rw [← List.append_assoc, all]⟩, ?_⟩, ?_, ?_⟩ <;>
      simp only [List.length_append, List.length_tail, List.length_singleton] <;> omega
  · exact ⟨⟨List.suffix_rfl, fun _ => rfl⟩, by simp, by simp; omega⟩

theorem keep_spec (old : Skipped) (key : Bytes 32) (chain : Chain) (stop : U64) :
    ∃ kept, keep old key chain stop = .returns kept ∧ Keeps old (missed key chain stop) kept := by
  by_cases ordered : chain.index ≤ stop
  · obtain ⟨⟨_, kept⟩, ran, -, keeps⟩ := fold_range (state := (chain, old))
      (body := fun (ahead, skipped) index => (next_key ahead).bind fun (mk, ahead) =>
        .returns (ahead, (if MAX_SKIPPED_KEYS ≤ skipped.length then skipped.tail else skipped) ++ [⟨key, index, mk⟩]))
      (fun k done (state : Chain × Skipped) => state.1 = seek chain k ∧ Keeps old (done.map fun i => ⟨key, i, keyAt chain i⟩) state.2)
      ordered (by exact ⟨seek_self.symm, .nothing old⟩) (by
        rintro k done ⟨_, skipped⟩ reached live ⟨rfl, keeps⟩
        simp only [next_key_seek reached live, returns_bind, List.map_append]
        exact ⟨_, rfl, rfl, keeps.trans (.one ..)⟩)
    refine ⟨kept, ?_, keeps⟩
    simp only [keep, decide_eq_true_eq]
    exact congrArg (Run.bind · _) ran
  · have none : Op.range chain.index stop = [] := by
      rw [range_eq, show stop.toNat - chain.index.toNat = 0 by bv_omega]; rfl
    exact ⟨old, by simp [keep, none, Op.fold], by simpa [missed, none] using Keeps.nothing old⟩

/-- The search finds a key with the header's name, unless there is none. -/
theorem find_skipped_spec (skipped : Skipped) (header : Header) :
    match find_skipped skipped header with
    | none => ∀ held ∈ skipped, ¬(held.ratchet_key = header.key ∧ held.index = header.index)
    | some at' => ∃ held, skipped[at']? = some held ∧ held.ratchet_key = header.key ∧ held.index = header.index := by
  induction skipped with
  | nil => exact nofun
  | cons held rest ih =>
    simp only [find_skipped, Slice.iter_rposition] at ih ⊢
    split at ih <;> rename_i found <;> simp only [found]
    · by_cases named : held.ratchet_key = header.key ∧ held.index = header.index
      · simp [named]
      · rw [if_neg (by simpa [and_comm] using named)]
        exact List.forall_mem_cons.2 ⟨named, ih⟩
    · exact ih

theorem check_gap_eq (next claimed : U64) :
    check_gap next claimed = if claimed.toNat ≤ next.toNat + MAX_GAP.toNat then .ok () else .error .GapTooLarge := by
  have : MAX_GAP < U64.saturating_sub claimed next ↔ ¬claimed.toNat ≤ next.toNat + MAX_GAP.toNat := by
    unfold U64.saturating_sub MAX_GAP
    bv_omega
  simp only [check_gap, this, decide_eq_true_eq, ite_not]

theorem root_step_index [Hashes] [Curve25519] {root secret theirs next : Bytes 32}
    (step : root_step root secret theirs = .ok (next, chain)) : chain = ⟨chain.state, 0⟩ := by
  simp only [root_step] at step
  split at step <;> cases step
  rfl

end Shipped.Ratchet
