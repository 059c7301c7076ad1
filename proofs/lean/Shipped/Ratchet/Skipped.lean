import Shipped.Ratchet.Chain

/-! # The functions of skipped.rs without their loops, and what they do to the table of keys -/

namespace Shipped.Ratchet
open Rust Session

attribute [local irreducible] keyAt

section
variable {κ α : Type} [DecidableEq κ] {table : List (κ × α)} {name : κ} {value : α}

theorem named_eq_none : Table.named table name = none ↔ name ∉ table.map (·.1) := by
  simp only [Table.named, Option.map_eq_none_iff, List.find?_eq_none, decide_eq_true_eq, List.mem_map, not_exists, not_and]

theorem named_mem (found : Table.named table name = some value) : (name, value) ∈ table := by
  obtain ⟨entry, first, rfl⟩ := Option.map_eq_some_iff.1 found
  cases of_decide_eq_true (List.find?_some first :)
  exact List.mem_of_find?_eq_some first

end

/-- A row of the table of keys. -/
abbrev Held := (Bytes 32 × U64) × MessageKey

def dropOldest (s : Skipped) : Skipped :=
  match s.keys with
  | [] => s
  | held :: keys => note_dropped { s with keys } held.1.1 held.1.2 held.1.2

/-- `drop_beyond`. -/
def trim (s : Skipped) (most : U64) : Skipped := (Op.range most (BitVec.ofNat 64 s.keys.length)).foldl (fun s _ => dropOldest s) s

/-- One round of `keep`. -/
def store (s : Skipped) (held : Held) : Skipped := trim { s with keys := s.keys ++ [held] } s.limits.keys

/-- The keys that `chain` gives before index `stop`. -/
def missed (key : Bytes 32) (chain : Chain) (stop : U64) : List Held :=
  (Op.range chain.index stop).map fun i => ((key, i), keyAt chain i)

/-- Where `end_turn` stops computing keys. -/
def cutoff (s : Skipped) (chain : Chain) (length : U64) : U64 :=
  U64.saturating_sub length (U64.saturating_sub (U64.saturating_sub length chain.index) (U64.max s.limits.gap s.limits.keys))

def noteLength (s : Skipped) (key : Bytes 32) (length : U64) : Skipped :=
  match Table.named s.turns key with
  | some turn => { s with turns := Table.amend s.turns key { turn with length } }
  | none => s

/-- `end_turn`. -/
def ended (s : Skipped) (key : Bytes 32) (chain : Chain) (length : U64) : Skipped :=
  let stop := cutoff s chain length
  let s := (missed key chain stop).foldl store s
  noteLength (if stop < length then note_dropped s key stop (U64.saturating_sub length 1) else s) key length

theorem toNat_cutoff (s : Skipped) (chain : Chain) (length : U64) :
    (cutoff s chain length).toNat = min length.toNat (chain.index.toNat + span s.limits) := by
  simp only [cutoff, toNat_saturating_sub, span, U64.max, BitVec.le_def]
  split <;> omega

theorem drop_beyond_eq (s : Skipped) (most : U64) : drop_beyond s most = .returns (trim s most) := by
  simp only [drop_beyond, trim, cast_u64, Slice.len]
  generalize Op.range most _ = rounds
  induction rounds generalizing s with
  | nil => rfl
  | cons _ _ ih =>
    rw [List.foldl_cons, ← ih]
    obtain ⟨_, _ | _, _⟩ := s <;> rfl

theorem keep_eq (s : Skipped) (key : Bytes 32) (chain : Chain) (stop : U64) :
    keep s key chain stop = .returns ((missed key chain stop).foldl store s) := by
  by_cases ordered : chain.index ≤ stop
  · obtain ⟨_, ran, rfl⟩ := fold_range (state := (chain, s))
      (body := fun (ahead, s) index => (next_key ahead).bind fun (mk, ahead) => .returns (ahead, store s ((key, index), mk)))
      (fun k done (state : Chain × Skipped) => state = (seek chain k, (done.map fun i => ((key, i), keyAt chain i)).foldl store s))
      ordered (by rw [seek_self]; rfl) (by
        rintro k done _ reached live rfl
        simp only [next_key_seek reached live, returns_bind, List.map_append, List.foldl_append]
        exact ⟨_, rfl, rfl⟩)
    simp only [keep, drop_beyond_eq, returns_bind]
    exact congrArg (Run.bind · _) ran
  · have none : Op.range chain.index stop = [] := by
      rw [range_eq, show stop.toNat - chain.index.toNat = 0 by bv_omega]; rfl
    simp [keep, missed, none, Op.fold]

theorem end_turn_eq (s : Skipped) (key : Bytes 32) (chain : Chain) (length : U64) :
    end_turn s key chain length = .returns (ended s key chain length) := by
  simp only [end_turn, keep_eq, returns_bind, decide_eq_true_eq]
  generalize same : (if _ < length then _ else _ : Skipped) = t
  rw [show ended s key chain length = noteLength t key length from same ▸ rfl, noteLength]
  cases Table.named t.turns key <;> rfl

/-! ## The table of keys -/

variable {s : Skipped} {key : Bytes 32}

@[simp] theorem note_dropped_table {first last : U64} :
    (note_dropped s key first last).keys = s.keys ∧ (note_dropped s key first last).limits = s.limits := by
  simp only [note_dropped]; split <;> exact ⟨rfl, rfl⟩

@[simp] theorem noteLength_table {length : U64} : (noteLength s key length).keys = s.keys ∧ (noteLength s key length).limits = s.limits := by
  simp only [noteLength]; split <;> exact ⟨rfl, rfl⟩

@[simp] theorem note_turn_table : (note_turn s key).keys = s.keys ∧ (note_turn s key).limits = s.limits := by
  simp only [note_turn]; split <;> exact ⟨rfl, rfl⟩

theorem trim_table (s : Skipped) (most : U64) :
    (trim s most).keys = s.keys.drop (s.keys.length % 2 ^ 64 - most.toNat) ∧ (trim s most).limits = s.limits := by
  have length : (Op.range most (BitVec.ofNat 64 s.keys.length)).length = s.keys.length % 2 ^ 64 - most.toNat := by simp [range_eq]
  rw [trim, ← length]
  generalize Op.range most _ = rounds
  clear length
  induction rounds generalizing s with
  | nil => exact ⟨rfl, rfl⟩
  | cons _ _ ih =>
    simp only [List.foldl_cons, ih]
    obtain ⟨_, _ | _, _⟩ := s <;> simp [dropOldest]

/-- From `old`, the table has taken `new` and become `kept`. It has lost its oldest keys only if it is full. -/
structure Keeps (old : Skipped) (new : List Held) (kept : Skipped) : Prop where
  limits : kept.limits = old.limits
  suffix : kept.keys <:+ old.keys ++ new
  whole : kept.keys.length < kept.limits.keys.toNat → kept.keys = old.keys ++ new
  bounded : old.limits.keys ≠ CHAIN_END → old.keys.length ≤ old.limits.keys.toNat → kept.keys.length ≤ old.limits.keys.toNat

theorem Keeps.same {old kept : Skipped} (same : kept.keys = old.keys ∧ kept.limits = old.limits) : Keeps old [] kept :=
  ⟨same.2, by simp [same], by simp [same], fun _ within => same.1 ▸ within⟩

theorem Keeps.trans {a b c : Skipped} {x y : List Held} (first : Keeps a x b) (second : Keeps b y c) : Keeps a (x ++ y) c := by
  refine ⟨second.limits.trans first.limits, second.suffix.trans ?_, fun room => ?_,
    fun finite within => (first.limits ▸ second.bounded) finite (first.bounded finite within)⟩
  · obtain ⟨dropped, all⟩ := first.suffix
    exact ⟨dropped, by simp only [← List.append_assoc, all]⟩
  · have whole := second.whole room
    rw [whole, second.limits, List.length_append] at room
    rw [whole, first.whole (by omega), List.append_assoc]

theorem Keeps.trim (s : Skipped) (new : List Held) (single : new.length ≤ 1) :
    Keeps s new (trim { s with keys := s.keys ++ new } s.limits.keys) := by
  have ⟨keys, limits⟩ := trim_table { s with keys := s.keys ++ new } s.limits.keys
  refine ⟨limits, keys ▸ List.drop_suffix .., ?_, ?_⟩ <;> simp only [keys, limits, List.length_drop, List.length_append]
  · exact fun _ => (congrArg (List.drop · _) (by omega)).trans List.drop_zero
  · unfold CHAIN_END
    bv_omega

theorem Keeps.store (s : Skipped) (new : List Held) : Keeps s new (new.foldl store s) := by
  induction new generalizing s with
  | nil => exact .same ⟨rfl, rfl⟩
  | cons held _ ih => exact (Keeps.trim s [held] (Nat.le_refl _)).trans (ih _)

theorem Keeps.ended (s : Skipped) (key : Bytes 32) (chain : Chain) (length : U64) :
    Keeps s (missed key chain (cutoff s chain length)) (ended s key chain length) := by
  rw [← List.append_nil (missed ..)]
  refine (Keeps.store ..).trans (.same ?_)
  simp only [Ratchet.ended, noteLength_table]
  split <;> simp

end Shipped.Ratchet
