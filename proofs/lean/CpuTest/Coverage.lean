import Lean
import Generated.Cpu.Samples

/-!
# The samples cover the model

A shape is an instruction without its numbers: the constructors in it, from left to right. This file
lists the shapes that the type `X86.Instr` has, and fails to build if one of them has no sample.
-/

namespace CpuTest

open Lean Meta

/-- The shapes of a type's values. A number has one, which is empty. -/
partial def shapes (type : Expr) : MetaM (List (List Name)) := do
  let name := (← whnf type).constName
  unless (`X86).isPrefixOf name do return [[]]
  (← getConstInfoInduct name).ctors.flatMapM fun constructor => do
    forallTelescope (← getConstInfo constructor).type fun fields _ =>
      fields.foldlM (init := [[constructor]]) fun heads field => do
        let tails ← shapes (← inferType field)
        return heads.flatMap fun head => tails.map (head ++ ·)

partial def shapeOf (term : Expr) : List Name :=
  let head := term.getAppFn.constName
  if (`X86).isPrefixOf head then head :: term.getAppArgs.toList.flatMap shapeOf else []

/-- The shapes of the instructions in a list of lines. -/
partial def shapesIn (lines : Expr) : MetaM (List (List Name)) := do
  let_expr List.cons _ line rest := ← whnf lines | return []
  return shapeOf line.appArg! :: (← shapesIn rest)

set_option maxRecDepth 10000 in
run_meta do
  let sampled ← shapesIn (.app (.const ``X86.Program.code []) (.const ``Generated.Cpu.samples []))
  let missing := (← shapes (.const ``X86.Instr [])).filter (!sampled.contains ·)
  unless missing.isEmpty do throwError "the model has forms that no sample tests: {missing}"

end CpuTest
