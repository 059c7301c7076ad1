import Checker.Explain

/-!
# Finding a plan

The search runs the symbolic interpreter, and splits wherever the facts do not decide a condition.
If that condition guards a backward jump, it runs one round of the loop, guesses that whatever
changed by a constant goes on doing so, and drops the guesses that a further round refutes.

Nothing here is trusted: the kernel checks the result.
-/

namespace Checker
open Cpu X86

/-- A derivation of `Follows`, without the side conditions. -/
inductive Plan
  | run (steps : Nat) (reached : Sym) (next : Plan)
  | split (fact : Lin) (holds fails : Plan)
  | loop (loop : Loop) (body : Plan)
  | again
  | ret

/-- The kernel forgets nothing within one side condition, so each covers only this many instructions. -/
def stride : Nat := 150

def Plan.after (c : Context) (σ : Sym) (steps : Nat) (next : Plan) : Plan :=
  let now := min steps stride
  let reached := (Checker.run c now (seek c.program.code σ.pc) σ).getD σ
  .run now reached (if stride < steps then after c reached (steps - stride) next else next)
termination_by steps
decreasing_by unfold stride at *; omega

/-- An equivalent fact whose coefficients have no common factor. -/
def Lin.tighten (l : Lin) : Lin := l.quotient (max 1 (l.coefs.foldl (fun g k => Nat.gcd g k.natAbs) 0) : Nat)

/-- `b - a`, if that is constant. -/
def Lin.distance (a b : Lin) : Option Int :=
  if (b.sub a).coefs.all Lin.isZero then some (b.sub a).const else none

/-- The fact under which a condition holds. For an equality, a fact that helps to decide it. -/
def Sym.guard (σ : Sym) (cond : Cond) : Option Lin :=
  match σ.flags with
  | .compare x y => some <| Lin.tighten <| match cond with
    | .b => below x y
    | .ae => x.sub y
    | .a => below y x
    | .be => y.sub x
    | .e | .ne => if (settle σ.facts (below x y)).isNone then below x y else below y x
  | _ => none

/-- How a stretch of code without splits ended. -/
structure Stretch where
  steps : Nat
  state : Sym
  /-- The instruction that could not run, unless the stretch ended at `stop`. -/
  stuck : Option Op
  /-- The number of steps and the state before the last `cmp`. -/
  compared : Option (Nat × Sym)

def explore (c : Context) (stop : Option Nat) (start : Sym) : Except String Stretch := do
  let mut σ := start
  let mut code := seek c.program.code σ.pc
  let mut compared := none
  for steps in [0:20000] do
    if steps > 0 ∧ stop = some σ.pc then return ⟨steps, σ, none, compared⟩
    let line :: rest := code | throw (σ.report c [])
    if c.op line matches .cmp .. then compared := some (steps, σ)
    let some next := σ.step c line.size (c.op line) | return ⟨steps, σ, c.op line, compared⟩
    code := if next.pc = σ.pc + line.size then rest else seek c.program.code next.pc
    σ := next
  throw (σ.report c ["this loop does not end"])

def Stretch.failure (c : Context) (s : Stretch) : String :=
  s.state.report c (s.stuck.elim ["the loop has no guard"] (s.state.whyStuck c))

/-- From the head of a loop, once round. Gives the guard too. -/
def onceRound (c : Context) (head : Sym) : Except String (Lin × Sym) := do
  let test ← explore c head.pc head
  let some (.jcc cond _) := test.stuck | throw (test.failure c)
  let some guard := test.state.guard cond | throw (test.failure c)
  let body ← explore c head.pc (test.state.assume guard)
  if body.stuck.isSome then throw (body.failure c)
  return (guard, body.state)

/-- What is left of an invariant if it is to hold again in `σ`. -/
def Loop.weaken (loop : Loop) (σ : Sym) : Loop :=
  let goal := loop.invariant
  let d := ((goal.origin.subst loop.var loop.next).sub σ.origin).toNat?.getD 0
  let lane (x y : Vec) := if x.implies d y then y else .unknown
  { loop with invariant := { goal with
    gpr := σ.gpr.zipWith (fun x y => if x.implies loop.var loop.next y then y else .unknown) goal.gpr
    vec := σ.vec.zipWith (List.zipWith lane) goal.vec
    heap := { goal.heap with
      cells := goal.heap.cells.filter fun (k, x) => cellAt k σ.heap.cells == some (x.rebase d)
      dirty := goal.heap.dirty ||| σ.heap.dirty } } }

def findLoop (c : Context) (var : Nat) (head : Sym) (cond : Cond) : Except String Loop := do
  let (guard, after) ← onceRound c head
  let line (start : Lin) (slope : Int) := start.add ((Lin.var var).scale slope)
  let progress := (head.heap.written.distance after.heap.written).getD 0
  let tested := (run c 1 (seek c.program.code after.pc) after).getD after
  let slope := ((tested.guard cond).bind guard.distance).getD 0
  let register : Scalar → Scalar → Scalar
    | .offset base a, .offset _ b => (a.distance b).elim .unknown fun slope => .offset base (line a slope)
    | _, _ => .unknown
  let mut loop : Loop := { var, invariant := { head with
    gpr := head.gpr.zipWith register after.gpr
    flags := .unknown
    heap := { head.heap with written := line head.heap.written progress }
    facts := (line guard slope).plus (-slope) :: head.facts
    origin := line head.origin (progress / 128) } }
  for _ in [0:4] do
    let (_, after) ← onceRound c loop.invariant
    if loop.enters c head && loop.repeats c after then return loop
    loop := loop.weaken after
  throw (head.report c ["the rounds of this loop do not put out one stretch of the output after another",
    s!"after the first, the output is final up to {after.heap.written.describe}"])

def findPlan (c : Context) : Nat → Option Loop → Sym → Except String Plan
  | 0, _, σ => throw (σ.report c ["too many branches"])
  | fuel + 1, inside, start => do
    let head := inside.map (·.invariant.pc)
    let s ← explore c head start
    let σ := s.state
    let split (cond : Cond) : Except String Plan := do
      let some fact := σ.guard cond | throw (s.failure c)
      if (settle σ.facts fact).isSome then throw (σ.report c ["a compared number may have wrapped around"])
      return .after c start s.steps (.split fact (← findPlan c fuel inside (σ.assume fact))
        (← findPlan c fuel inside (σ.assume (below fact (.of 0)))))
    match s.stuck, s.compared with
    | none, _ => return .after c start s.steps .again
    | some .ret, _ => if σ.mayReturn c then return .after c start s.steps .ret else throw (σ.report c (σ.whyNoReturn c))
    | some (.jcc cond target), some (steps, compared) =>
      if σ.pc < target ∨ head = some compared.pc then split cond else
        let loop ← findLoop c (inside.elim 2 (·.var + 1)) compared cond
        return .after c start steps (.loop loop (← findPlan c fuel loop loop.invariant))
    | some (.jcc cond _), _ | some (.select cond ..), _ => split cond
    | _, _ => throw (s.failure c)

/-- The powers of two in the code's first `and` of the stack pointer, and in its first other one. -/
def findShape (program : Program) : Shape :=
  let first (stack : Bool) := (·.getD 0) <| program.code.findSome? fun line =>
    match lower _ line.instr with
    | .alu .and _ r (.imm mask) => if (r == program.arch.sp) == stack then some (min 6 mask.natAbs.log2) else none
    | _ => none
  ⟨first false, first true⟩

def search (program : Program) (task : Task) : Except String (Shape × Plan) := do
  let c : Context := ⟨program, task, findShape program⟩
  return (c.shape, ← findPlan c 32 none c.start)

end Checker
