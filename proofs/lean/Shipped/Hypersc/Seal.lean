import Shipped.Hypersc.Pad

/-! # Every way in which sealing can end -/

namespace Shipped.Hypersc
open Rust Rust.NistP256

/-- A loop that fills a buffer from the front, entry by entry, and leaves at the first error. -/
private theorem fill {α β ρ : Type} {body : List β → Nat × α → Run (Flow ρ (List β))} {items : List α} {old : List β}
    {run : Run (Flow ρ (List β))} (ran : Op.loop (Slice.iter_enumerate items) old body = run)
    (made : α → β → Prop) (fails : α → Prop) (left : List β → ρ)
    (round : ∀ buffer j item, fails item ∧ body buffer (j, item) = .returns (.exit (left buffer)) ∨
      ∃ entry, made item entry ∧ body buffer (j, item) = (Op.set buffer j entry).bind fun buffer => .returns (.next buffer))
    (length : old.length = items.length) :
    ∃ new : List β, new.length = items.length ∧
      (run = .returns (.exit (left new)) ∧ (∃ item ∈ items, fails item) ∨
        run = .returns (.next new) ∧ ∀ entry ∈ items.zip new, made entry.1 entry.2) := by
  suffices ∀ done : List β, ∃ new : List β, new.length = items.length ∧
      let run := Op.loop ((items.zipIdx done.length).map fun (item, j) => (j, item)) (done ++ old) body
      run = .returns (.exit (left (done ++ new))) ∧ (∃ item ∈ items, fails item) ∨
        run = .returns (.next (done ++ new)) ∧ ∀ entry ∈ items.zip new, made entry.1 entry.2 from ran ▸ this []
  clear ran
  intro done
  induction items generalizing done old with
  | nil => exact ⟨old, length, .inr ⟨rfl, by simp⟩⟩
  | cons item items rest =>
    obtain ⟨failed, ends⟩ | ⟨entry, first, goes⟩ := round (done ++ old) done.length item
    · exact ⟨old, length, .inl ⟨by simp [Op.loop, ends], item, .head _, failed⟩⟩
    obtain _ | ⟨_, old⟩ := old
    · cases length
    obtain ⟨new, count, outcome⟩ := rest (old := old) (Nat.succ.inj length) (done ++ [entry])
    refine ⟨entry :: new, congrArg _ count, outcome.imp (.imp ?_ ?_) (.imp ?_ ?_)⟩
    · simp [Op.loop, goes, Op.set]
    · exact fun ⟨item, listed, failed⟩ => ⟨item, .tail _ listed, failed⟩
    · simp [Op.loop, goes, Op.set]
    · exact fun others => List.forall_mem_cons.2 ⟨first, others⟩

variable [Hashes] [NistP256]

theorem wrap_eq (mode a b seed d payload) : wrap mode a b seed d payload =
    let w := sent mode a b seed d
    if is_zero w.s then .returns (.error .UnusableSeed, payload) else .returns (.ok (header_of w.t w.s), mask w.z w.ctx payload) := rfl

theorem seal_eq (a b seed m) : Hypersc.seal a b seed m = wrap ONE a b seed (Hashes.sha256 m) m := by
  simp only [Hypersc.seal, Hash.sha256, List.flatten_singleton]
  cases wrap ONE a b seed (Hashes.sha256 m) m <;> rfl

theorem wrap_safe (mode a b seed d payload) : Safe (wrap mode a b seed d payload) := by
  simp only [wrap_eq]
  split <;> exact safe_returns _

theorem seal_cases {a b seed m result c} (h : Hypersc.seal a b seed m = .returns (result, c)) :
    match result with
    | .error error => c = m ∧ error = .UnusableSeed ∧ is_zero (sent ONE a b seed (Hashes.sha256 m)).s
    | .ok header => Wraps ONE a b seed (Hashes.sha256 m) m header c := by
  simp only [seal_eq, wrap_eq] at h
  split at h <;> cases h
  next zero => exact ⟨rfl, rfl, zero⟩
  next nonzero => exact ⟨Bool.eq_false_iff.2 nonzero, rfl, rfl⟩

theorem seal_eq_ok {a b seed m header c} :
    Hypersc.seal a b seed m = .returns (.ok header, c) ↔ Wraps ONE a b seed (Hashes.sha256 m) m header c :=
  ⟨seal_cases, fun ⟨nonzero, header, c⟩ => by simp [seal_eq, wrap_eq, nonzero, header, c]⟩

theorem seal_block_cases (a b seed k_m h_m) :
    is_zero (sent MANY a b seed (block_digest k_m h_m)).s ∧ seal_block a b seed k_m h_m = .returns (.error .UnusableSeed) ∨
    ∃ (header : Header) (masked : Digest), Wraps MANY a b seed (block_digest k_m h_m) k_m.toList header masked.toList ∧
      seal_block a b seed k_m h_m = .returns (.ok (Bytes.join header masked)) := by
  simp only [seal_block, wrap_eq, Wraps]
  generalize sent MANY a b seed (block_digest k_m h_m) = w
  obtain ⟨masked, same⟩ := mask_digest w.z w.ctx k_m
  cases is_zero w.s
  · exact .inr ⟨_, masked, ⟨rfl, rfl, same.symm⟩, by simp [same]⟩
  · exact .inl ⟨rfl, by simp⟩

theorem seal_multi_outcome (a receivers seed old m) :
    ∃ result blocks c, seal_multi a receivers seed old m = .returns (result, blocks, c) ∧ blocks.length = old.length ∧
      let k_m := message_key a seed (Hashes.sha256 m)
      let d := block_digest k_m (Hashes.sha256 m)
      match result with
      | .error error => c = m ∧ (error = .NoReceivers ∧ receivers = [] ∨ error = .BlockCount ∧ receivers.length ≠ old.length ∨
        error = .UnusableSeed ∧ ∃ b ∈ receivers, is_zero (sent MANY a b.peer seed d).s)
      | .ok key_hash => key_hash = commitment k_m ∧ c = mask_body k_m m ∧ receivers ≠ [] ∧ blocks.length = receivers.length ∧
        ∀ entry ∈ receivers.zip blocks, ∃ (header : Header) (masked : Digest), entry.2 = Bytes.join header masked ∧
          Wraps MANY a entry.1.peer seed d k_m.toList header masked.toList := by
  simp only [seal_multi, Hash.sha256, List.flatten_singleton, List.isEmpty_iff, decide_eq_true_eq]
  split
  next empty => exact ⟨_, _, _, rfl, rfl, rfl, .inl ⟨rfl, empty⟩⟩
  split
  next count => exact ⟨_, _, _, rfl, rfl, rfl, .inr (.inl ⟨rfl, count⟩)⟩
  rename_i nonempty count
  have count : old.length = receivers.length := (Decidable.not_not.1 count).symm
  generalize Hashes.sha256 m = h_m
  generalize message_key a seed h_m = k_m
  generalize ran : Op.loop _ old _ = run
  have filled := fill ran
    (fun b (block : Block) => ∃ (header : Header) (masked : Digest), block = Bytes.join header masked ∧
      Wraps MANY a b.peer seed (block_digest k_m h_m) k_m.toList header masked.toList)
    (fun b => is_zero (sent MANY a b.peer seed (block_digest k_m h_m)).s) (fun blocks => (.error .UnusableSeed, blocks, m))
    (fun _ _ b => by
      obtain ⟨zero, ends⟩ | ⟨header, masked, wraps, goes⟩ := seal_block_cases a b.peer seed k_m h_m
      · exact .inl ⟨zero, by simp only [ends, returns_bind]⟩
      · exact .inr ⟨Bytes.join header masked, ⟨header, masked, rfl, wraps⟩, by simp only [goes, returns_bind]⟩)
    count
  clear ran
  obtain ⟨new, length, ⟨rfl, failed⟩ | ⟨rfl, made⟩⟩ := filled
  · exact ⟨_, _, _, rfl, length.trans count.symm, rfl, .inr (.inr ⟨rfl, failed⟩)⟩
  · exact ⟨_, _, _, rfl, length.trans count.symm, rfl, rfl, nonempty, length, made⟩

theorem sends : Sends where
  «seal» _ _ _ _ _ _ := seal_eq_ok
  seal_multi a receivers seed old m _ _ _ h := by
    obtain ⟨_, _, _, ends, _, outcome⟩ := seal_multi_outcome a receivers seed old m
    cases h.symm.trans ends
    exact outcome

end Shipped.Hypersc
