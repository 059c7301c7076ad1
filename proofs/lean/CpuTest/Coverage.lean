import Lean
import Cpu.Program

/-!
# The samples cover the model

A shape is an instruction without its numbers: the constructors in it, from left to right. `cover`
lists the shapes that a type of instructions has, and fails if one of them has no sample.
-/

namespace CpuTest

open Lean Meta

def ours (name : Name) : Bool := [`Cpu, `X86, `Arm].contains name.getRoot

/-- The shapes of a type's values. A number has one, which is empty. -/
partial def shapes (type : Expr) : MetaM (List (List Name)) := do
  let name := (← whnf type).constName
  unless ours name do return [[]]
  (← getConstInfoInduct name).ctors.flatMapM fun constructor => do
    forallTelescope (← getConstInfo constructor).type fun fields _ =>
      fields.foldlM (init := [[constructor]]) fun heads field => do
        let tails ← shapes (← inferType field)
        return heads.flatMap fun head => tails.map (head ++ ·)

partial def shapeOf (term : Expr) : List Name :=
  let head := term.getAppFn.constName
  if ours head then head :: term.getAppArgs.toList.flatMap shapeOf else []

/-- The shapes of the instructions in a list of lines. -/
partial def shapesIn (lines : Expr) : MetaM (List (List Name)) := do
  let_expr List.cons _ line rest := ← whnf lines | return []
  return shapeOf line.appArg! :: (← shapesIn rest)

def cover (type samples : Name) (wanted : List Name → Bool) : MetaM Unit := withOptions (maxRecDepth.set · 10000) do
  let sampled ← shapesIn (.app (.const ``Cpu.Program.code []) (.const samples []))
  let missing := (← shapes (.const type [])).filter fun shape => wanted shape && !sampled.contains shape
  unless missing.isEmpty do throwError "the model has forms that no sample tests: {missing}"

/-- Splits the shapes of x86-64 between its two tests. -/
def needsAvx512 (shape : List Name) : Bool := [``X86.Width.zmm, ``X86.Instr.vbroadcasti32x4, ``X86.Instr.vshufi32x4].any shape.contains

end CpuTest
