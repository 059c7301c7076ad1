import Lean.Elab.Tactic.Basic
import Lean.Elab.Deriving.ToExpr
import Lean.Meta.Eval
import Lean.Meta.Tactic.AuxLemma
import Checker.Search

/-! # The tactic `check_code`

It proves `Passes program task`. It searches for a plan, and hands the kernel each side condition as a
lemma of its own. -/

namespace Checker
open Lean Meta Elab Tactic

deriving instance ToExpr for Cpu.AluOp
deriving instance ToExpr for Cpu.ShiftOp
deriving instance ToExpr for Lin
deriving instance ToExpr for Atom
deriving instance ToExpr for Sum
deriving instance ToExpr for Term
deriving instance ToExpr for Base
deriving instance ToExpr for Data
deriving instance ToExpr for Scalar
deriving instance ToExpr for Vec
deriving instance ToExpr for Flags
deriving instance ToExpr for Cell
deriving instance ToExpr for Heap
deriving instance ToExpr for Sym
deriving instance ToExpr for Shape
deriving instance ToExpr for Loop

/-- Proves the first premise of a rule by evaluation in the kernel. -/
def discharge (rule : Expr) : MetaM Expr := do
  let premise := (← inferType rule).bindingDomain!
  let decidable ← synthInstance (mkApp (mkConst ``Decidable) premise)
  let proof := mkApp3 (mkConst ``of_decide_eq_true) premise decidable reflBoolTrue
  return mkApp rule (mkConst (← withOptions (Elab.async.set · false) (mkAuxLemma [] premise proof)))

/-- A proof of `Follows c inside σ`. -/
def Plan.prove (c inside σ : Expr) : Plan → MetaM Expr
  | .run steps reached next => do
    let reached := ShareCommon.shareCommon' (toExpr reached)
    return mkApp (← discharge (mkApp5 (mkConst ``Follows.run) c inside σ (toExpr steps) reached))
      (← next.prove c inside reached)
  | .split fact holds fails => do
    let assume (fact : Lin) := mkApp2 (mkConst ``Sym.assume) σ (toExpr fact)
    return mkApp6 (mkConst ``Follows.split) c inside σ (toExpr fact)
      (← holds.prove c inside (assume fact)) (← fails.prove c inside (assume (below fact (.of 0))))
  | .loop l body => do
    let term := ShareCommon.shareCommon' (toExpr l)
    return mkApp (← discharge (mkApp4 (mkConst ``Follows.loop) c inside σ term))
      (← body.prove c (← mkSome (mkConst ``Loop) term) (mkApp (mkConst ``Loop.invariant) term))
  | .again => discharge (mkApp3 (mkConst ``Follows.again) c inside.appArg! σ)
  | .ret => discharge (mkApp3 (mkConst ``Follows.ret) c inside σ)

abbrev Found := Except String (Shape × Plan)

elab "check_code" : tactic => withOptions (maxRecDepth.set · 100000) do
  let goal ← getMainGoal
  let_expr Passes program task := (← instantiateMVars (← goal.getType)).cleanupAnnotations
    | throwError "the goal is not `Passes program task`"
  match ← unsafe evalExpr Found (mkConst ``Found) (mkApp2 (mkConst ``search) program task) with
  | .error reason => throwError "{program}: {reason}"
  | .ok (shape, plan) =>
    let c := mkApp3 (mkConst ``Context.mk) program task (toExpr shape)
    let follows ← plan.prove c (toExpr (none : Option Loop)) (mkApp (mkConst ``Context.start) c)
    goal.assign (mkApp (← discharge (mkApp3 (mkConst ``Passes.intro) program task (toExpr shape))) follows)

end Checker
