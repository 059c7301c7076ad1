import CpuTest.Case

/-!
# Comparing a model with the processor

They must agree on every register, on the window of memory, on each flag that the model defines, and
on the next instruction. The processor must fault just when the model's accesses leave the page, or
write to it while it is read-only.
-/

namespace CpuTest

open X86

structure Model where
  execute : Word → State → Instr → Option State
  accesses : Word → State → Instr → List Event

/-- The definitions that the theorems use. -/
def model : Model := ⟨X86.execute, X86.Instr.accesses⟩

def Case.allows (c : Case) : Event → Bool
  | .fetch _ => true
  | .load address size => (address - c.page).toNat + size ≤ pageSize
  | .store address size => c.writable && (address - c.page).toNat + size ≤ pageSize

def same {α} [BEq α] [Repr α] (name : Unit → String) (model cpu : α) : Except String Unit :=
  unless model == cpu do
    throw s!"{name ()} is {repr model} in the model, and {repr cpu} on the processor"

/-- Compares the bytes of two values, unless they are one object. -/
def sameBytes {α} (name : Unit → String) (bytes : α → List Byte) (model cpu : α) : Except String Unit :=
  unless withPtrEq model cpu (fun _ => bytes model == bytes cpu) (by simp +contextual) do
    same name (bytes model) (bytes cpu)

def compareStates (window : Word) (model cpu : State) : Except String Unit := do
  same (fun _ => "the next offset") model.pc cpu.pc
  same (fun _ => "CF") (model.cf <|> cpu.cf) cpu.cf
  same (fun _ => "ZF") (model.zf <|> cpu.zf) cpu.zf
  for r in List.range 16 do
    same (fun _ => s!"general register {r}") (model.gpr r) (cpu.gpr r)
    sameBytes (fun _ => s!"ymm{r}") (fun x => .ofFn x.1 ++ .ofFn x.2) (model.ymm r) (cpu.ymm r)
  sameBytes (fun _ => "memory") (fun m => (List.range windowSize).map (m.byte window)) model.mem cpu.mem

/-- Takes one step as `X86.Returns` does, and says where it parts from the processor's. -/
def Model.compare (m : Model) (line : Line) (c : Case) : Except String Unit := do
  let s := c.before
  let allowed := (m.accesses c.tables s line.instr).all c.allows
  let some cpu := c.after
    | if allowed then throw "the processor faults on an access that the model lacks" else return
  unless allowed do throw "the model has an access that the processor does not make"
  let some next := m.execute c.tables { s with pc := s.pc + line.size } line.instr
    | throw "the model is stuck"
  let pc := if line.instr matches .ret then (s.mem.word (s.gpr rsp) - c.origin).toNat else next.pc
  compareStates c.window { next with pc } cpu

end CpuTest
