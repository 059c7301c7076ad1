import Spec.Skye

/-! # How `dext` hands back a result of `Spec.extract` -/

namespace MachineCode

def statusOf : Except Spec.Refusal Spec.Block → BitVec 64
  | .ok _ => 0
  | .error .SampleCount => 1
  | .error .ZeroSample => 2
  | .error .RepeatedSample => 3

def keyOf : Except Spec.Refusal Spec.Block → Spec.Block
  | .ok key => key
  | .error _ => List.replicate 16 0

end MachineCode
