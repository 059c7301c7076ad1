import Shipped.Ratchet.Steps

/-! # The memory of past turns tells the truth

Each index that a remembered turn has passed has opened, or its key is held, or it lies in the turn's range of dropped keys. -/

namespace Shipped.Ratchet
open Rust Session

attribute [local irreducible] keyAt root_step

section
variable {κ α : Type} [DecidableEq κ] {table : List (κ × α)} {name other : κ} {value : α}

theorem named_cons (entry : κ × α) : Table.named (entry :: table) name = if entry.1 = name then some entry.2 else Table.named table name := by
  by_cases same : entry.1 = name <;> simp [Table.named, same]

theorem names_amend : (Table.amend table name value).map (·.1) = table.map (·.1) := by
  induction table <;> grind [Table.amend]

theorem named_amend : Table.named (Table.amend table name value) other =
    if other = name then (Table.named table other).map fun _ => value else Table.named table other := by
  induction table with
  | nil => simp [Table.amend, Table.named]
  | cons => rw [Table.amend]; split <;> simp only [named_cons] <;> grind

theorem named_of_mem (nodup : (table.map (·.1)).Nodup) (there : (name, value) ∈ table) : Table.named table name = some value := by
  induction table with
  | nil => cases there
  | cons => rw [named_cons]; grind

end

/-- The index's key is held, or is noted as dropped. -/
def Covered (s : Skipped) (key : Bytes 32) (i : U64) : Prop :=
  (key, i) ∈ s.keys.map (·.1) ∨ ∀ turn, Table.named s.turns key = some turn → turn.first_dropped ≤ i ∧ i ≤ turn.last_dropped

def lengthOf (s : Skipped) (key : Bytes 32) : Option U64 := (Table.named s.turns key).map (·.length)

/-- The same turns are remembered, and no key has gone unnoted. -/
structure Widens (s t : Skipped) : Prop where
  names : t.turns.map (·.1) = s.turns.map (·.1)
  lengths : ∀ key, lengthOf t key = lengthOf s key
  covers : ∀ key i, Covered s key i → Covered t key i

variable {s t u : Skipped} {key : Bytes 32} {i : U64}

theorem Widens.refl (s : Skipped) : Widens s s := ⟨rfl, fun _ => rfl, fun _ _ => id⟩

theorem Widens.trans (first : Widens s t) (second : Widens t u) : Widens s u :=
  ⟨second.names.trans first.names, fun _ => (second.lengths _).trans (first.lengths _), fun _ _ => second.covers _ _ ∘ first.covers _ _⟩

theorem note_dropped_turns (s : Skipped) (key other : Bytes 32) (first last : U64) :
    Table.named (note_dropped s key first last).turns other = (Table.named s.turns other).map fun turn =>
      if other = key then ⟨turn.length, U64.min turn.first_dropped first, U64.max turn.last_dropped last⟩ else turn := by
  rcases found : Table.named s.turns key with _ | turn <;> simp only [note_dropped, found, named_amend] <;>
    by_cases same : other = key <;> simp [same, found]

theorem Widens.dropped (s : Skipped) (key : Bytes 32) (first last : U64) : Widens s (note_dropped s key first last) := by
  refine ⟨?_, fun other => ?_, fun other i => .imp (by simp only [note_dropped_table]; exact id) fun lost _ found => ?_⟩
  · simp only [note_dropped]
    split
    · exact names_amend
    · rfl
  · simp only [lengthOf, note_dropped_turns, Option.map_map]
    by_cases same : other = key <;> simp [same, Function.comp_def]
  · obtain ⟨turn, old, rfl⟩ := Option.map_eq_some_iff.1 (note_dropped_turns .. ▸ found)
    have := lost turn old
    split
    · simp only [U64.min, U64.max]; split <;> split <;> bv_omega
    · exact this

theorem Covered.dropped {first last : U64} (after : first ≤ i) (before : i ≤ last) : Covered (note_dropped s key first last) key i :=
  .inr fun _ found => by
    obtain ⟨turn, -, rfl⟩ := Option.map_eq_some_iff.1 (note_dropped_turns .. ▸ found)
    simp only [if_true, U64.min, U64.max]
    split <;> split <;> bv_omega

theorem Widens.dropOldest (s : Skipped) : Widens s (dropOldest s) := by
  obtain ⟨limits, _ | ⟨⟨⟨key, i⟩, _⟩, keys⟩, turns, dropped⟩ := s
  · exact .refl _
  have widens := Widens.dropped ⟨limits, keys, turns, dropped⟩ key i i
  refine ⟨widens.names, widens.lengths, fun _ _ covered => ?_⟩
  obtain (_ | ⟨_, held⟩) | lost := covered
  · exact .dropped (BitVec.le_refl _) (BitVec.le_refl _)
  · exact widens.covers _ _ (.inl held)
  · exact widens.covers _ _ (.inr lost)

theorem Widens.trim (s : Skipped) (most : U64) : Widens s (trim s most) :=
  List.foldlRecOn _ _ (Widens.refl s) fun _ widens _ _ => widens.trans (.dropOldest _)

theorem Widens.store (s : Skipped) (new : List Held) :
    Widens s (new.foldl store s) ∧ ∀ held ∈ new, Covered (new.foldl store s) held.1.1 held.1.2 := by
  induction new generalizing s with
  | nil => exact ⟨.refl _, nofun⟩
  | cons held _ ih =>
    have rest := (Widens.trim { s with keys := s.keys ++ [held] } s.limits.keys).trans (ih _).1
    exact ⟨⟨rest.names, rest.lengths, fun _ _ covered => rest.covers _ _ (covered.imp_left fun old => by
      rw [List.map_append]; exact List.mem_append_left _ old)⟩, List.forall_mem_cons.2 ⟨rest.covers _ _ (.inl (by simp)), (ih _).2⟩⟩

theorem Covered.missed {chain : Chain} {stop : U64} (after : chain.index ≤ i) (before : i < stop) :
    Covered ((missed key chain stop).foldl store s) key i :=
  (Widens.store ..).2 ((key, i), _) (List.mem_map.2 ⟨i, mem_range.2 ⟨after, before⟩, rfl⟩)

theorem noteLength_turns (s : Skipped) (key other : Bytes 32) (length : U64) :
    Table.named (noteLength s key length).turns other =
      (Table.named s.turns other).map fun turn => { turn with length := if other = key then length else turn.length } := by
  rcases found : Table.named s.turns key with _ | turn <;> simp only [noteLength, found, named_amend] <;>
    by_cases same : other = key <;> simp [same, found]

theorem noteLength_names {length : U64} : (noteLength s key length).turns.map (·.1) = s.turns.map (·.1) := by
  unfold noteLength
  split
  · exact names_amend
  · rfl

theorem note_turn_names {keys : List (Bytes 32)} (key : Bytes 32) (last : s.turns.map (·.1) <:+ keys)
    (few : (s.turns.map (·.1)).length ≤ MAX_TURNS) :
    (note_turn s key).turns.map (·.1) <:+ keys ++ [key] ∧ ((note_turn s key).turns.map (·.1)).length ≤ MAX_TURNS := by
  have : 0 < MAX_TURNS := by decide
  simp only [note_turn, decide_eq_true_eq, List.length_map] at few ⊢
  split <;> rename_i full <;> rw [Slice.len] at full <;> refine ⟨?_, by simp; omega⟩ <;> rw [List.map_append]
  · exact List.suffix_append_self_iff.2 (((List.tail_suffix _).map _).trans last)
  · exact List.suffix_append_self_iff.2 last

/-- `end_turn` covers the rest of the turn, and then notes its length. -/
theorem ended_covers (s : Skipped) (key : Bytes 32) (chain : Chain) (length : U64) :
    ∃ t, ended s key chain length = noteLength t key length ∧ Widens s t ∧ ∀ i, chain.index ≤ i → i < length → Covered t key i := by
  refine ⟨_, rfl, ?_⟩
  split
  · refine ⟨(Widens.store ..).1.trans (.dropped ..), fun i after before => ?_⟩
    by_cases kept : i < cutoff s chain length
    · exact (Widens.dropped ..).covers _ _ (.missed after kept)
    · exact .dropped (BitVec.not_lt.1 kept) (by rw [BitVec.le_def, toNat_saturating_sub]; bv_omega)
  · exact ⟨(Widens.store ..).1, fun i after before => .missed after (by bv_omega)⟩

/-- The memory holds turns of `known`, and explains each index before `front` that is not in `seen`. -/
structure Explains (s : Skipped) (front : Bytes 32 → U64 → U64) (known : List (Bytes 32)) (seen : List (Bytes 32 × U64)) : Prop where
  nodup : (s.turns.map (·.1)).Nodup
  known : s.turns.map (·.1) ⊆ known
  explains : ∀ key length i, lengthOf s key = some length → i < front key length → (key, i) ∈ seen ∨ Covered s key i

variable {front : Bytes 32 → U64 → U64} {known : List (Bytes 32)} {seen : List (Bytes 32 × U64)}

theorem Explains.widen (explains : Explains s front known seen) (widens : Widens s t) : Explains t front known seen :=
  ⟨widens.names ▸ explains.nodup, widens.names ▸ explains.known, fun _ _ _ length passed =>
    (explains.explains _ _ _ (widens.lengths _ ▸ length) passed).imp_right (widens.covers _ _)⟩

/-- The newest turn has come as far as `next`, and the others to their ends. -/
def frontOf (newest : Bytes 32) (next : U64) (key : Bytes 32) (length : U64) : U64 := if key = newest then next else length

theorem Explains.end_turn {chain : Chain} (explains : Explains s (frontOf key chain.index) known seen) (length : U64) :
    Explains (ended s key chain length) (fun _ length => length) known seen := by
  obtain ⟨t, same, widens, rest⟩ := ended_covers s key chain length
  replace explains := explains.widen widens
  have names := noteLength_names (s := t) (key := key) (length := length)
  rw [same]
  refine ⟨names ▸ explains.nodup, names ▸ explains.known, fun other _ i noted passed => ?_⟩
  simp only [lengthOf, noteLength_turns, Option.map_map, Option.map_eq_some_iff, Function.comp] at noted
  obtain ⟨turn, found, rfl⟩ := noted
  have old := explains.explains other turn.length i (congrArg (Option.map _) found)
  refine Or.imp_right (b := Covered t other i) (.imp (by simp only [noteLength_table]; exact id) fun lost _ noted => ?_) ?_
  · obtain ⟨turn, found, rfl⟩ := Option.map_eq_some_iff.1 (noteLength_turns .. ▸ noted)
    exact lost turn found
  by_cases same : other = key <;> simp only [frontOf, same, if_true, if_false] at old passed
  · exact same ▸ if early : i < chain.index then old early else .inr (rest i (BitVec.not_lt.1 early) passed)
  · exact old passed

theorem Explains.note_turn (explains : Explains s (fun _ length => length) known seen) (new : key ∉ s.turns.map (·.1)) :
    Explains (note_turn s key) (frontOf key 0) (key :: known) seen := by
  have fewer : (Session.note_turn s key).turns.Sublist (s.turns ++ [(key, ⟨CHAIN_END, CHAIN_END, 0⟩)]) := by
    simp only [Session.note_turn]
    split
    · exact (List.tail_sublist _).append_right _
    · exact .refl _
  have names := fewer.map (·.1)
  rw [List.map_append] at names
  refine ⟨names.nodup (List.nodup_append.2 ⟨explains.nodup, by simp, by grind⟩),
    fun _ there => by have := names.subset there; have := explains.known; grind, fun other length i noted passed => ?_⟩
  by_cases same : other = key <;> simp only [frontOf, same, if_true, if_false] at passed
  · exact absurd passed (Nat.not_lt_zero _)
  have old {turn} (found : Table.named (Session.note_turn s key).turns other = some turn) : Table.named s.turns other = some turn :=
    named_of_mem explains.nodup (by simpa [same] using fewer.subset (named_mem found))
  obtain ⟨_, found, rfl⟩ := Option.map_eq_some_iff.1 noted
  exact (explains.explains other _ i (congrArg (Option.map _) (old found)) passed).imp_right
    (.imp (by simp only [note_turn_table]; exact id) fun lost _ found => lost _ (old found))

theorem Explains.advance {chain : Chain} (explains : Explains s (frontOf key chain.index) known seen) (index : U64) :
    Explains ((missed key chain index).foldl store s) (frontOf key (index + 1)) known ((key, index) :: seen) := by
  replace explains := explains.widen (Widens.store s (missed key chain index)).1
  refine ⟨explains.nodup, explains.known, fun other length i noted passed => ?_⟩
  by_cases old : i < frontOf key chain.index other length
  · exact (explains.explains _ _ _ noted old).imp_left (.tail _)
  by_cases same : other = key <;> simp only [frontOf, same, if_true, if_false] at old passed
  case neg => exact absurd passed old
  by_cases opened : i = index
  · exact .inl (same ▸ opened ▸ .head _)
  · exact .inr (same ▸ .missed (BitVec.not_lt.1 old) (by bv_omega))

theorem Explains.discard (explains : Explains s front known seen) (name : Bytes 32 × U64) :
    Explains { s with keys := Table.discard s.keys name } front known (name :: seen) := by
  refine ⟨explains.nodup, explains.known, fun key _ i noted passed => ?_⟩
  by_cases same : (key, i) = name
  · exact .inl (same ▸ .head _)
  refine (explains.explains _ _ _ noted passed).imp (.tail _) (.imp_left fun held => ?_)
  obtain ⟨row, there, named⟩ := List.mem_map.1 held
  exact List.mem_map.2 ⟨row, List.mem_filter.2 ⟨there, decide_eq_true (named ▸ same)⟩, named⟩

variable [Curve25519] {side side' : Side}

def frontAt (r : Session.Ratchet) : Bytes 32 → U64 → U64 :=
  match r.receiving with
  | .Chain chain => frontOf r.theirs chain.index
  | .Unanswered _ => fun _ length => length

def Remembers (side : Side) : Prop := Explains side.ratchet.skipped (frontAt side.ratchet) (side.theirs.map (·.key))
  (side.opened.map fun entry => (entry.message.header.key, entry.message.header.index))

theorem closed_names (r : Session.Ratchet) (count : U64) : (closed r count).turns.map (·.1) = r.skipped.turns.map (·.1) := by
  unfold closed
  split
  next old _ =>
    obtain ⟨_, same, widens, -⟩ := ended_covers r.skipped r.theirs old count
    rw [same, noteLength_names, widens.names]
  · rfl

theorem Explains.switch {r : Session.Ratchet} {header : Header} (explains : Explains r.skipped (frontAt r) known seen)
    (unknown : Unknown r header) :
    Explains (Session.note_turn (closed r header.previous) header.key) (frontOf header.key 0) (header.key :: known) seen := by
  refine .note_turn ?_ (closed_names .. ▸ unknown.forgotten)
  rcases receiving : r.receiving with _ | _ <;> simp only [frontAt, closed, receiving] at explains ⊢
  · exact explains
  · exact explains.end_turn _

variable [Hashes] [Ciphers]

theorem Does.remembers {call : Call} (does : Does side call side') (remembers : Remembers side) : Remembers side' := by
  cases does with
  | nothing | sends | welcomes | upgrades => exact remembers
  | forgets => exact Explains.widen remembers (.trim ..)
  | @limits limits =>
    exact Explains.widen (s := { side.ratchet.skipped with limits }) ⟨remembers.nodup, remembers.known, remembers.explains⟩ (.trim ..)
  | joins unknown begins =>
    rw [begins.theirTurn unknown.other, root_step_index begins.step]
    exact Explains.switch remembers unknown
  | @opens _ m _ _ _ opens =>
    cases opens with
    | @ahead chain ahead =>
      simp only [Remembers, frontAt, ahead.1, ← ahead.2.1] at remembers
      have := remembers.advance m.header.index
      rw [advanced_theirs, side.theirTurn_same]
      exact (congrArg (fun key => Explains _ (frontOf key _) _ _) ahead.2.1).mp this
    | late => rw [side.theirTurn_same]; exact Explains.discard remembers _
    | @turn _ _ chain unknown begins =>
      rw [advanced_theirs, switched_theirs, begins.theirTurn unknown.other]
      exact Explains.advance (chain := chain) (root_step_zero begins.step ▸ Explains.switch remembers unknown) _

variable [Kems]

theorem Reached.remembers (reached : Reached side) : Remembers side := by
  refine reached.keeps (fun _ _ _ _ _ _ _ _ => ⟨.nil, nofun, nofun⟩)
    (fun _ _ _ _ header _ _ => ⟨by simp [Side.answered], fun _ => id, fun key _ i noted passed => ?_⟩) Does.remembers
  obtain ⟨_, found, -⟩ := Option.map_eq_some_iff.1 noted
  cases List.mem_singleton.1 (named_mem found)
  simp [frontAt, frontOf, Side.answered] at passed

theorem duplicates : DuplicateIsTrue := fun side m ad reached ⟨_, refused⟩ => by
  have refuses : Refuses side.ratchet m ad .Duplicate := by
    obtain refused | refused := refused
    · obtain ⟨_, ran, refuses⟩ | ⟨_, _, ran, -⟩ := decrypt_cases side.ratchet m ad <;> cases ran.symm.trans refused
      exact refuses
    · obtain ⟨_, ran, refuses⟩ | ⟨_, _, ran, -⟩ | ⟨_, _, _, ran, -⟩ := receive_cases side.ratchet m ad <;> cases ran.symm.trans refused
      exact refuses rfl
  cases refuses with
  | ahead _ _ other | turn _ _ other => exact absurd rfl other
  | late _ _ error | same _ _ error => cases error
  | @spent turn keyless known error =>
    have ⟨within, undropped⟩ := (why_spent_cases ..).2 error.symm
    have passed : m.header.index < frontAt side.ratchet m.header.key turn.length := by
      rcases receiving : side.ratchet.receiving with _ | chain <;> simp only [frontAt, receiving, frontOf]
      · exact within
      split
      · exact BitVec.not_le.1 fun ahead => keyless.behind chain ⟨receiving, ‹_›, ahead⟩
      · exact within
    obtain opened | held | lost := reached.remembers.explains _ _ _ (congrArg (Option.map _) known) passed
    · exact (List.mem_map.1 opened).imp fun _ => .imp_right Prod.mk.inj
    · exact absurd held keyless.absent
    · exact absurd (lost _ known) undropped

end Shipped.Ratchet
