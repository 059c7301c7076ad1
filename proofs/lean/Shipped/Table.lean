import Rust.Library

/-! # Rules for tables, whose names may repeat -/

namespace Rust.Table

variable {κ α β : Type} [DecidableEq κ] {table : List (κ × α)} {name other : κ} {value : α} {entry : κ × α}

@[simp] theorem named_nil : named ([] : List (κ × α)) name = none := rfl

theorem named_cons : named (entry :: table) name = if entry.1 = name then some entry.2 else named table name := by
  by_cases same : entry.1 = name <;> simp [named, same]

theorem named_append {more : List (κ × α)} : named (table ++ more) name = (named table name).or (named more name) := by
  simp [named, Option.map_or]

theorem named_map (change : α → β) :
    named (table.map fun entry => (entry.1, change entry.2)) name = (named table name).map change := by
  simp [named, Function.comp_def]

theorem mem_of_named (found : named table name = some value) : (name, value) ∈ table := by
  obtain ⟨entry, first, rfl⟩ := Option.map_eq_some_iff.1 found
  have same := List.find?_some first
  exact of_decide_eq_true same ▸ List.mem_of_find?_eq_some first

theorem named_isSome : (named table name).isSome ↔ ∃ value, (name, value) ∈ table := by
  simp [named]

theorem named_eq_none : named table name = none ↔ ∀ entry ∈ table, entry.1 ≠ name := by
  simp [named]

theorem mem_discard : entry ∈ discard table name ↔ entry ∈ table ∧ entry.1 ≠ name := by
  simp [discard]

theorem discard_sublist : (discard table name).Sublist table := List.filter_sublist

theorem named_discard : named (discard table other) name = if name = other then none else named table name := by
  induction table <;> grind [discard, named_cons, named_nil]

@[simp] theorem names_amend : (amend table name value).map (·.1) = table.map (·.1) := by
  induction table <;> grind [amend]

@[simp] theorem length_amend : (amend table name value).length = table.length := by
  simpa only [List.length_map] using congrArg List.length (names_amend (table := table) (name := name) (value := value))

theorem named_amend :
    named (amend table other value) name = if name = other then (named table name).map fun _ => value else named table name := by
  induction table <;> grind [amend, named_cons, named_nil]

end Rust.Table
