import Checker.Step

/-!
# Checking a whole function

A plan says where to split on a public fact, and gives the invariant of each loop whose number of
rounds is not fixed. `check` follows it and trusts nothing in it.
-/

namespace Checker
open X86

/-- A loop whose rounds the variable `var` counts. -/
structure Loop where
  invariant : Sym
  var : Nat

inductive Plan
  | run (steps : Nat) (next : Plan)
  /-- Either the form is at least 0 or it is negative. -/
  | split (fact : Lin) (holds fails : Plan)
  /-- `body` starts from the invariant. It covers the way out of the loop too. -/
  | loop (loop : Loop) (body : Plan)
  /-- The invariant of the loop entered last holds again. -/
  | again
  | ret

/-- `code` is the code from `σ.pc` on. -/
def run (c : Context) : Nat → List Line → Sym → Option Sym
  | 0, _, σ => some σ
  | _, [], _ => none
  | steps + 1, line :: rest, σ =>
    match σ.step c line with
    | none => none
    | some σ' =>
      bif σ'.pc.beq (σ.pc.add line.size) && Nat.ble 1 line.size then run c steps rest σ'
      else run c steps (seek c.program.code σ'.pc) σ'

section
/-! In the goal the variable `v` is set to `value`, and `origin` is greater by `d`. -/
variable (v : Nat) (value : Lin) (d : Nat)

def Scalar.implies : Scalar → Scalar → Bool
  | _, .unknown => true
  | .offset base l, .offset base' l' => decide (base = base') && l.same (l'.subst v value)
  | _, _ => false

def Vec.implies : Vec → Vec → Bool
  | _, .unknown => true
  | .sum x, .sum y => decide (x = y.rebase d)
  | _, _ => false

def Heap.implies (h goal : Heap) : Bool :=
  (goal.cells.map fun cell => (cell.1, cell.2.rebase d)).isSublist h.cells &&
    (h.dirty.lor goal.dirty).beq goal.dirty && h.written.same (goal.written.subst v value) && h.ahead.beq goal.ahead

def Sym.implies (σ goal : Sym) : Bool :=
  ((goal.origin.subst v value).sub σ.origin).toNat?.any fun d =>
    σ.pc.beq goal.pc && (goal.flags matches .unknown) && σ.heap.implies v value d goal.heap &&
    (List.range goal.gpr.length).all (fun r => (σ.getGpr r).implies v value (goal.getGpr r)) &&
    (List.range goal.ymm.length).all (fun r =>
      (σ.getYmm r).1.implies d (goal.getYmm r).1 && (σ.getYmm r).2.implies d (goal.getYmm r).2) &&
    goal.facts.all fun fact => Lin.follows σ.facts (fact.subst v value)

end

/-- `rbx`, `rsp`, `rbp` and `r12` to `r15`. -/
def preserved : List Reg := [3, 4, 5, 12, 13, 14, 15]

def Sym.restored (σ : Sym) (r : Reg) : Bool :=
  match σ.getGpr r with
  | .offset base l => decide (base = .entry r) && l.same (.of 0)
  | _ => false

def Sym.complete (c : Context) (σ : Sym) : Bool :=
  Lin.follows σ.facts (σ.heap.written.sub (c.outSize.plus c.task.lead))

def Sym.mayReturn (c : Context) (σ : Sym) : Bool :=
  (seek c.program.code σ.pc matches ⟨_, .ret⟩ :: _) && preserved.all σ.restored && σ.heap.dirty.beq 0 &&
    σ.complete c && c.task.acceptResult (σ.getGpr 0).toTerm

/-- The counter never passes the length, so the loop ends. -/
def Loop.bounded (c : Context) (loop : Loop) : Bool :=
  Nat.ble 2 loop.var && Lin.follows loop.invariant.facts (c.length.sub (.var loop.var))

def Loop.next (loop : Loop) : Lin := (Lin.var loop.var).plus 1

def Plan.follow (c : Context) : Plan → Option Loop → Sym → Bool
  | .run steps next, inside, σ => (Checker.run c steps (seek c.program.code σ.pc) σ).any (next.follow c inside)
  | .split fact holds fails, inside, σ =>
    holds.follow c inside (σ.assume fact) && fails.follow c inside (σ.assume (below fact (.of 0)))
  | .loop l body, _, σ => l.bounded c && σ.implies l.var (.of 0) l.invariant && body.follow c (some l) l.invariant
  | .again, some l, σ => l.bounded c && σ.implies l.var l.next l.invariant
  | .again, none, _ => false
  | .ret, _, σ => σ.mayReturn c

def check (program : Program) (task : Task) (shape : Shape) (plan : Plan) : Bool :=
  let c : Context := ⟨program, task, shape⟩
  Nat.ble shape.vectorLog 6 && Nat.ble shape.alignLog 6 && plan.follow c none c.start

inductive Passes (program : Program) (task : Task) : Prop
  | intro (shape : Shape) (plan : Plan) (checked : check program task shape plan = true)

end Checker
