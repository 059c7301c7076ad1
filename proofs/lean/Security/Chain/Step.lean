import Security.Bytes
import Spec.Messaging

/-! A step of the chain, and one of the paper's KDF3, is one call of ButterKnife. -/

namespace Security.Chain

/-- `id ‖ ⟨i⟩`. -/
def context (id : Bytes) (i : BitVec 64) : Sized 32 :=
  ⟨Spec.join id (Spec.u128_to_be_bytes (i.setWidth 128)), by simp [Spec.join]⟩

def input : StepInput := fun id => context id.bytes

theorem split_eq {y : Bytes} (length : y.length = 128) :
    (Spec.block_at (y.drop 32) 0, (List.range 80).map fun k => (y.drop 32).getD (16 + k) 0#8) = kept y := by
  rw [Spec.block_at, range_map_getD (by simp [length]), range_map_getD (by simp [length]),
    List.take_of_length_le (i := 80) (by simp [length])]
  simp [kept]

theorem step_eq (key id : Bytes) (i : BitVec 64) : Spec.chain_step key id i = kept (butterknife key (context id i)) := by
  rw [← split_eq (butterknife_length ..), ← fexp_step_eq, context, Spec.chain_step]

theorem is_step : IsStep Spec.chain_step input := fun key id => step_eq key id.bytes

theorem join_eq {a b : Bytes} (ha : a.length = 16) (hb : b.length = 16) : Spec.join a b = a ++ b :=
  List.ext_getElem (by simp [Spec.join, ha, hb]) fun i _ _ => by simp only [Spec.join]; grind

theorem input_injective {a b : Sized 16 × BitVec 64} (h : input a.1 a.2 = input b.1 b.2) : a = b := by
  simp only [input, context, Sized.mk.injEq, join_eq (Sized.length _) (be_bytes_length _)] at h
  obtain ⟨ids, indices⟩ := List.append_inj h (by simp only [Sized.length])
  exact Prod.ext (Sized.ext ids) (by simpa using congrArg (·.setWidth 64) (be_bytes_injective indices))

/-- KDF3 gives ButterKnife the same input at every step of every chain. -/
def kdf3Input : StepInput := fun _ _ => ⟨Spec.KDF3_GAMMA, List.length_replicate⟩

theorem kdf3_is_step : IsStep (fun key _ _ => Spec.kdf3 key 80) kdf3Input := fun key id i => by
  have first := fexp_step_eq key (kdf3Input id i)
  have whole : Spec.fexp key (kdf3Input id i).bytes (16 + 80) = (butterknife key (kdf3Input id i)).drop 32 := by
    rw [Spec.fexp, first, List.take_left' (by simp)]
  rw [← split_eq (butterknife_length ..), ← whole]
  simp only [Spec.kdf3, Spec.split_state, kdf3Input]

end Security.Chain
