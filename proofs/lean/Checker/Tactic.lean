import Lean.Elab.Tactic.Basic
import Lean.Elab.Deriving.ToExpr
import Lean.Meta.Eval
import Checker.Search

/-! # The tactic `check_code`

It proves `Passes program task`: it searches for a plan, and has the kernel run `check` on it. -/

namespace Checker
open Lean Meta Elab Tactic

deriving instance ToExpr for X86.AluOp
deriving instance ToExpr for X86.ShiftOp
deriving instance ToExpr for Lin
deriving instance ToExpr for Atom
deriving instance ToExpr for Sum
deriving instance ToExpr for Term
deriving instance ToExpr for Base
deriving instance ToExpr for Data
deriving instance ToExpr for Scalar
deriving instance ToExpr for Vec
deriving instance ToExpr for Flags
deriving instance ToExpr for Heap
deriving instance ToExpr for Sym
deriving instance ToExpr for Shape
deriving instance ToExpr for Loop
deriving instance ToExpr for Plan

/-- `search`, with its answer as two terms. -/
def searchTerms (program : X86.Program) (task : Task) : Except String (Expr × Expr) :=
  (search program task).map fun (shape, plan) => (toExpr shape, toExpr plan)

abbrev Found := Except String (Expr × Expr)

elab "check_code" : tactic => do
  let goal ← getMainGoal
  let_expr Passes program task := (← instantiateMVars (← goal.getType)).cleanupAnnotations
    | throwError "the goal is not `Passes program task`"
  match ← unsafe evalExpr Found (mkConst ``Found) (mkApp2 (mkConst ``searchTerms) program task) with
  | .error reason => throwError "{program}: {reason}"
  | .ok (shape, plan) =>
    replaceMainGoal (← goal.apply (mkApp4 (mkConst ``Passes.intro) program task shape plan))
    evalTactic (← `(tactic| decide +kernel))

end Checker
