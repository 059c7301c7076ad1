import skye_specs
import Spec

/-! What it means for the two translations to agree. -/

namespace HaxAgrees
open rust_primitives.hax rust_primitives.sequence

/-- Reads one of hax's values as one of our translator's. -/
class View (α : Type) (β : outParam Type) where
  view : α → β
export View (view)

variable {α β γ δ : Type} [View α β] [View γ δ]

instance : View Bool Bool := ⟨id⟩
instance : View u8 (BitVec 8) := ⟨(·.toBitVec)⟩
instance : View u64 (BitVec 64) := ⟨(·.toBitVec)⟩
instance : View u128 (BitVec 128) := ⟨(·.toBitVec)⟩
instance : View usize Nat := ⟨(·.toNat)⟩
instance {n : usize} : View (RustArray α n) (List β) := ⟨(·.toVec.toList.map view)⟩
instance : View (Seq α) (List β) := ⟨(·.val.toList.map view)⟩
instance : View (Tuple2 α γ) (β × δ) := ⟨fun t => (view t._0, view t._1)⟩

instance {ε ζ : Type} [View ε ζ] : View (Tuple3 α γ ε) (β × δ × ζ) :=
  ⟨fun t => (view t._0, view t._1, view t._2)⟩

instance : View (core_models.option.Option α) (Option β) where
  view | .Some a => some (view a) | .None => none

instance : View (core_models.result.Result α γ) (Except δ β) where
  view | .Ok a => .ok (view a) | .Err e => .error (view e)

instance : View skye_specs.skye.Refusal Spec.Refusal where
  view
    | .SampleCount => .SampleCount
    | .ZeroSample => .ZeroSample
    | .RepeatedSample => .RepeatedSample

/-- hax's computation ends, does not panic, and returns `value`. -/
def Returns (computation : RustM α) (value : β) : Prop :=
  ∃ result, computation = .ok result ∧ view result = value

end HaxAgrees
