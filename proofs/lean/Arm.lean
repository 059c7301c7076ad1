import Arm.Semantics
