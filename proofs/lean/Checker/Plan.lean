import Checker.Step

/-!
# Checking a whole function

`Follows` has five rules: run some instructions, split on a public fact, enter a loop with an invariant,
come back to that invariant, and return. The kernel decides the side condition of each.
-/

namespace Checker
open Cpu X86

/-- A loop whose rounds the variable `var` counts. -/
structure Loop where
  invariant : Sym
  var : Nat

abbrev Context.Line (c : Context) := Cpu.Line c.program.arch.Instr

def Context.op (c : Context) (line : c.Line) : Op := lower c.program.arch line.instr

/-- `code` is the code from `σ.pc` on. -/
def run (c : Context) : Nat → List c.Line → Sym → Option Sym
  | 0, _, σ => some σ
  | _, [], _ => none
  | steps + 1, line :: rest, σ =>
    match σ.step c line.size (c.op line) with
    | none => none
    | some σ' =>
      bif σ'.pc.beq (σ.pc.add line.size) && Nat.ble 1 line.size then run c steps rest σ'
      else run c steps (skip c.program.code σ'.pc) σ'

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
  | .entry r, .entry r' => r.beq r'
  | _, _ => false

def Heap.implies (h goal : Heap) : Bool :=
  (goal.cells.map fun cell => (cell.1, cell.2.rebase d)).isSublist h.cells &&
    (h.dirty.lor goal.dirty).beq goal.dirty && h.written.same (goal.written.subst v value) && h.ahead.beq goal.ahead

def Sym.implies (σ goal : Sym) : Bool :=
  ((goal.origin.subst v value).sub σ.origin).toNat?.any fun d =>
    σ.pc.beq goal.pc && (goal.flags matches .unknown) && σ.heap.implies v value d goal.heap &&
    (List.range goal.gpr.length).all (fun r => (σ.getGpr r).implies v value (goal.getGpr r)) &&
    (List.range goal.vec.length).all (fun r =>
      (List.range (entry goal.vec [] r).length).all fun i => (σ.getLane r i).implies d (goal.getLane r i)) &&
    goal.facts.all fun fact => Lin.follows σ.facts (fact.subst v value)

end

def Context.preserved (c : Context) : List Reg := c.sp :: c.program.arch.convention.calleeSaved

def Sym.restored (c : Context) (σ : Sym) (r : Reg) : Bool :=
  match σ.getGpr r with
  | .offset base l => decide (base = (c.onEntry r).1) && l.same (c.onEntry r).2
  | _ => false

def Sym.kept (σ : Sym) (r : Reg) : Bool := σ.getLane r 0 = .entry r

def Sym.complete (c : Context) (σ : Sym) : Bool :=
  Lin.follows σ.facts (σ.heap.written.sub (c.outSize.plus c.task.lead))

def Sym.mayReturn (c : Context) (σ : Sym) : Bool :=
  (skip c.program.code σ.pc).head?.any (c.op · matches .ret) && c.preserved.all (σ.restored c) &&
    c.program.arch.convention.savedVectors.all σ.kept && σ.heap.dirty.beq 0 &&
    σ.complete c && c.task.acceptResult (σ.getGpr 0).toTerm

/-- The counter never passes the length, so the loop ends. -/
def Loop.bounded (c : Context) (loop : Loop) : Bool :=
  Nat.ble 2 loop.var && Lin.follows loop.invariant.facts (c.length.sub (.var loop.var))

def Loop.next (loop : Loop) : Lin := (Lin.var loop.var).plus 1

def Loop.enters (c : Context) (loop : Loop) (σ : Sym) : Bool :=
  loop.bounded c && σ.implies loop.var (.of 0) loop.invariant

def Loop.repeats (c : Context) (loop : Loop) (σ : Sym) : Bool :=
  loop.bounded c && σ.implies loop.var loop.next loop.invariant

/-- `Follows c inside σ`: from `σ`, every path returns or comes round to the head of the loop `inside`. -/
inductive Follows (c : Context) : Option Loop → Sym → Prop
  | run {inside σ} (steps : Nat) (σ' : Sym) :
    run c steps (skip c.program.code σ.pc) σ = some σ' → Follows c inside σ' → Follows c inside σ
  | split {inside σ} (fact : Lin) :
    Follows c inside (σ.assume fact) → Follows c inside (σ.assume (below fact (.of 0))) → Follows c inside σ
  /-- The paths from the invariant include the way out of the loop. -/
  | loop {inside σ} (l : Loop) :
    l.enters c σ = true → Follows c (some l) l.invariant → Follows c inside σ
  | again {l σ} : l.repeats c σ = true → Follows c (some l) σ
  | ret {inside σ} : σ.mayReturn c = true → Follows c inside σ

inductive Passes (program : Program) (task : Task) : Prop
  | intro (shape : Shape) (small : shape.vectorLog ≤ 6 ∧ shape.alignLog ≤ 6)
    (follows : Follows ⟨program, task, shape⟩ none (Context.start ⟨program, task, shape⟩))

end Checker
