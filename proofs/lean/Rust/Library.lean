import Rust.Language

/-! # Rust's library, and the plain functions of primitives/

These are our own models, and are trusted. A function gives Rust's result, and then the new value of each
`&mut` argument. extraction/translator/prelude/library.txt declares them for the translator. -/

namespace Rust

variable {α β ε ε' : Type} {n m : Nat}

abbrev Mem.replace (place value : α) : α × α := (place, value)

def U8.from (flag : Bool) : U8 := if flag then 1 else 0

def U64.to_be_bytes (w : U64) : Bytes 8 := Vector.ofFn fun i => BitVec.ofNat 8 (w.toNat / 256 ^ (7 - i.val))
def U64.from_be_bytes (bytes : Bytes 8) : U64 := BitVec.ofNat 64 (bytes.toList.foldl (256 * · + ·.toNat) 0)
def U64.saturating_sub (a b : U64) : U64 := BitVec.ofNat 64 (a.toNat - b.toNat)
def U64.min (a b : U64) : U64 := if a ≤ b then a else b
def U64.max (a b : U64) : U64 := if a ≤ b then b else a
def Usize.saturating_add (a b : Nat) : Nat := min (a + b) (USize.size - 1)

namespace Maybe

abbrev is_some (value : Option α) : Bool := value.isSome
abbrev map (value : Option α) (function : α → β) : Option β := value.map function
abbrev take (place : Option α) : Option α × Option α := (place, none)

def zip : Option α → Option β → Option (α × β)
  | some a, some b => some (a, b)
  | _, _ => none

abbrev unzip (pair : Option (α × β)) : Option α × Option β := (pair.map (·.1), pair.map (·.2))

def ok_or : Option α → ε → Except ε α
  | some value, _ => .ok value
  | none, error => .error error

def expect : Option α → Unit → Run α
  | some value, _ => .returns value
  | none, _ => .panics

end Maybe

def Fallible.ok : Except ε α → Option α
  | .ok value => some value
  | .error _ => none

def Fallible.map_err : Except ε α → (ε → ε') → Except ε' α
  | .ok value, _ => .ok value
  | .error error, function => .error (function error)

/-- The bytes as an array, if there are exactly `n`. -/
def Bytes.sized (n : Nat) (items : List α) : Option (Vector α n) :=
  if h : items.length = n then some ⟨items.toArray, h⟩ else none

namespace Slice

abbrev len (items : List α) : Nat := items.length
abbrev is_empty (items : List α) : Bool := items.isEmpty
abbrev as_slice (items : List α) : List α := items
abbrev to_vec (items : List α) : List α := items
abbrev contains [DecidableEq α] (items : List α) (item : α) : Bool := decide (item ∈ items)

def split_first_chunk (n : Nat) (items : List α) : Option (Vector α n × List α) :=
  (Bytes.sized n (items.take n)).map (·, items.drop n)

def last_chunk (n : Nat) (items : List α) : Option (Vector α n) :=
  Bytes.sized n (items.drop (items.length - n))

def split_at_checked (items : List α) (i : Nat) : Option (List α × List α) :=
  if i ≤ items.length then some (items.take i, items.drop i) else none

/-- The first `count` chunks, and what follows them. -/
def chunks (n : Nat) : (count : Nat) → List α → List (Vector α n) × List α
  | 0, items => ([], items)
  | count + 1, items => match split_first_chunk n items with
    | none => ([], items)
    | some (chunk, rest) => (chunk :: (chunks n count rest).1, (chunks n count rest).2)

def as_chunks (n : Nat) (items : List α) : Run (List (Vector α n) × List α) :=
  .provided (0 < n) (chunks n items.length items)

def as_flattened (items : List (Vector α n)) : List α := items.flatMap (·.toList)

abbrev iter_enumerate (items : List α) : List (Nat × α) := items.zipIdx.map fun (item, i) => (i, item)
abbrev iter_find (items : List α) (test : α → Bool) : Option α := items.find? test
abbrev iter_map (items : List α) (function : α → β) : List β := items.map function

/-- The index of the last item that passes. -/
def iter_rposition : List α → (α → Bool) → Option Nat
  | [], _ => none
  | item :: rest, test => match iter_rposition rest test with
    | some i => some (i + 1)
    | none => if test item then some 0 else none

end Slice

namespace Vec

abbrev new : List α := []
abbrev with_capacity (_ : Nat) : List α := []
abbrev reserve (items : List α) (_ : Nat) : List α := items
abbrev push (items : List α) (item : α) : List α := items ++ [item]
abbrev extend_from_slice (items more : List α) : List α := items ++ more
abbrev retain (items : List α) (test : α → Bool) : List α := items.filter test

def remove (items : List α) (i : Nat) : Run (List α) := .provided (i < items.length) (items.eraseIdx i)

end Vec

namespace Table
variable {κ : Type}

abbrev new : List (κ × α) := []
abbrev append (table : List (κ × α)) (name : κ) (value : α) : List (κ × α) := table ++ [(name, value)]
abbrev discard_oldest (table : List (κ × α)) : Option κ × List (κ × α) := (table.head?.map (·.1), table.tail)

variable [DecidableEq κ]

def named (table : List (κ × α)) (name : κ) : Option α := (table.find? (·.1 = name)).map (·.2)
def discard (table : List (κ × α)) (name : κ) : List (κ × α) := table.filter (·.1 ≠ name)

def amend : List (κ × α) → κ → α → List (κ × α)
  | [], _, _ => []
  | entry :: rest, name, value => if entry.1 = name then (name, value) :: rest else entry :: amend rest name value

end Table

namespace Bytes

def length_prefix (field : List U8) : Bytes 8 := U64.to_be_bytes (BitVec.ofNat 64 field.length)

/-- rustc checks the bound, as Lean does. -/
def part (start count : Nat) (bytes : Bytes n) (fits : start + count ≤ n := by decide) : Bytes count :=
  ⟨((bytes.toList.drop start).take count).toArray, by simp; omega⟩

def join (a : Bytes n) (b : Bytes m) : Bytes (n + m) := a ++ b
def xor (a b : Bytes n) : Bytes n := Vector.zipWith (· ^^^ ·) a b

def or_empty : Option (Bytes n) → List U8
  | some bytes => bytes.toList
  | none => []

abbrev concat (parts : List (List U8)) : List U8 := parts.flatten

end Bytes

/-- A verdict is its Boolean. Lean says nothing of timing. -/
abbrev Verdict.equal (a b : List U8) : Bool := decide (a = b)

abbrev Wipe.bytes (buffer : List U8) : List U8 := List.replicate buffer.length 0

end Rust
