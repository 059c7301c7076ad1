import Checker.Dext
import Checker.State
import MachineCode.Meets

/-! # What the checker is asked of each export

Nothing here is trusted: `MachineCode.Proof.Expand` and `MachineCode.Proof.Extract` show that each
task implies its contract. -/

namespace MachineCode.Task
open Checker

variable (arch : Cpu.Arch)

set_option hygiene false in
local macro:max "#" i:num : term => `(arch.convention.argument $i)

def butterknife : Checker.Task where
  inputs := [(#1, 16), (#2, 16), (#3, 16)]
  names := [((#1, 0), .key), ((#2, 0), .atom (.tweak 0)), ((#3, 0), .atom .block)]
  front := #0
  out := #0
  outSize := some 128

def fexp_step : Checker.Task where
  inputs := [(#1, 16), (#2, 32)]
  names := [((#1, 0), .key), ((#2, 0), .atom (.tweak 0)), ((#2, 16), .atom .block)]
  front := #0
  out := #0
  outSize := some 96
  skip := 32

def chain_step : Checker.Task where
  inputs := [(#2, 16)]
  names := [((#0, 0), .key), ((#2, 0), .atom (.tweak 0))]
  lead := 16
  front := #0
  out := #1
  outSize := some 80
  skip := 32
  first := .entry #3
  indexed := true

def fexp (xor : Bool) : Checker.Task where
  length := some #1
  inputs := [(#2, 16), (#3, 32)]
  names := [((#2, 0), .key), ((#3, 0), .atom (.tweak 0)), ((#3, 16), .atom .block)]
  front := #0
  out := #0
  outSize := none
  skip := 32
  xor
  seeded := true

def fexp_stream (xor : Bool) : Checker.Task :=
  { fexp arch xor with
    names := [((#2, 0), .key), ((#3, 0), .atom (.k1 0)), ((#3, 16), .atom .k2)]
    skip := 128
    seeded := false
    first := .entry #4 }

/-- For the counts from `least` to `most`, at which it reads `count` samples. -/
def dext (least most count : Nat) : Checker.Task where
  length := some #2
  minLength := least
  maxLength := most
  inputs := [(#1, 32 * count)]
  names := (List.range (2 * count)).map fun k => ((#1, 16 * k), .atom (.sample (16 * k)))
  front := #0
  out := #0
  outSize := some 16
  samples := some #1
  acceptWord offset term := term.isKey count offset
  acceptResult term := term.any (·.isStatus count)

end MachineCode.Task
