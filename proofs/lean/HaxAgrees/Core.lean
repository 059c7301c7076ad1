import Hax.core_models.epilogue.alloc
import Hax.core_models.epilogue.folds
import Hax.core_models.epilogue.function

/-! The parts of Rust's library that the specifications use and hax's Lean library lacks.
These models are trusted. The names are those that hax prints. -/

open rust_primitives.hax rust_primitives.sequence core_models.ops.range

instance : Cast u64 u128 := ⟨fun x => pure (.ofNat x.toNat)⟩
instance : Cast usize u128 := ⟨fun x => pure (.ofNat x.toNat)⟩

namespace core_models

/-- `usize::div_ceil`. -/
def num.Impl_11.div_ceil (a b : usize) : RustM usize :=
  if b = 0 then .fail .divisionByZero
  else pure (.ofNat (a.toNat / b.toNat + if a.toNat % b.toNat = 0 then 0 else 1))

/-- `usize::saturating_sub`. -/
def num.Impl_11.saturating_sub (a b : usize) : RustM usize :=
  pure (if a < b then 0 else a - b)

/-- `u128::to_be_bytes`. -/
def num.Impl_10.to_be_bytes (x : u128) : RustM (RustArray u8 16) :=
  pure ⟨(Vector.range _).map fun i => .ofNat (x.toNat / 256 ^ (15 - i) % 256)⟩

/-- `u128::from_le_bytes`. -/
def num.Impl_10.from_le_bytes (bytes : RustArray u8 16) : RustM u128 :=
  pure (.ofNat (bytes.toVec.toList.foldr (fun byte high => byte.toNat + 256 * high) 0))

instance (n : usize) : cmp.PartialEq.AssociatedTypes (RustArray u8 n) (RustArray u8 n) := {}

/-- `==` on byte arrays. -/
instance (n : usize) : cmp.PartialEq (RustArray u8 n) (RustArray u8 n) where
  eq a b := pure (a.toVec.toList == b.toVec.toList)

/-- `Iterator::map` only stores its arguments. -/
structure iter.adapters.map.Map (I F : Type) where
  iter : I
  f : F

namespace iter.traits.iterator.Iterator

def map (I _B F : Type) (iter : I) (f : F) : RustM (adapters.map.Map I F) := pure ⟨iter, f⟩

/-- `(a..b).map(f).collect::<Vec<_>>()`. -/
def collect {T : Type} (_I _B : Type) (it : adapters.map.Map (Range usize) (usize → RustM T)) :
    RustM (Seq T) := do
  let count := it.iter._end.toNat - it.iter.start.toNat
  let items ← (Vector.range count).mapM fun i => it.f (.ofNat (it.iter.start.toNat + i))
  pure ⟨items.toArray, by have := it.iter._end.toNat_lt; simp [USize64.size, UInt64.size]; omega⟩

/-- `(a..b).any(f)` stops at the first hit, and also returns what is left of the range. -/
def any (_I _F : Type) (range : Range usize) (f : usize → RustM Bool) :
    RustM (Tuple2 (Range usize) Bool) :=
  go (range._end.toNat - range.start.toNat) range.start
where
  go : Nat → usize → RustM (Tuple2 (Range usize) Bool)
    | 0, i => pure ⟨⟨i, range._end⟩, false⟩
    | left + 1, i => do if ← f i then pure ⟨⟨i + 1, range._end⟩, true⟩ else go left (i + 1)

end iter.traits.iterator.Iterator
end core_models

/-- `Vec::truncate`. -/
def alloc.vec.Impl_1.truncate (T _A : Type) (v : Seq T) (n : usize) : RustM (Seq T) :=
  pure ⟨v.val.take n.toNat, by have := v.size_lt_usizeSize; simp; omega⟩
