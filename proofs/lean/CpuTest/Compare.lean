import Cpu.Arch
import CpuTest.Case

/-!
# Comparing a model with the processor

They must agree on every register, on the window of memory, on each flag that the model defines, and
on the next instruction. The processor must fault just when the model's accesses leave the page, or
write to it while it is read-only.
-/

namespace CpuTest

open Cpu

structure Model (Instr : Type) where
  execute : Word → State → Instr → Option State
  accesses : Word → State → Instr → List Event

/-- The definitions that the theorems use. -/
def model (arch : Arch) : Model arch.Instr := ⟨arch.execute, arch.accesses⟩

def Case.allows (c : Case) : Event → Bool
  | .fetch _ => true
  | .load address size => (address - c.page).toNat + size ≤ pageSize
  | .store address size => c.writable && (address - c.page).toNat + size ≤ pageSize

def same {α} [BEq α] [Repr α] (name : Unit → String) (model cpu : α) : Except String Unit :=
  unless model == cpu do
    throw s!"{name ()} is {repr model} in the model, and {repr cpu} on the processor"

/-- Whether the model has left this very object alone, and the processor its bytes. That saves comparing them. -/
def kept {α} (old new : α) (oldBytes newBytes : ByteArray) : Bool := (unsafe ptrEq old new) && oldBytes == newBytes

def compareStates (c : Case) (before model : State) (new : Snapshot) : Except String Unit := do
  let cpu := c.layout.state c.window new
  same (fun _ => "the next offset") model.pc cpu.pc
  same (fun _ => "CF") (model.cf <|> cpu.cf) cpu.cf
  same (fun _ => "ZF") (model.zf <|> cpu.zf) cpu.zf
  for r in List.range c.layout.gprs do
    same (fun _ => s!"general register {r}") (model.gpr r) (cpu.gpr r)
  let lanes := c.layout.lanes
  let right (k : Nat) := (model.vec (k / 16 / lanes) (k / 16 % lanes)).get k == (new.vectors.get! k).toBitVec
  unless kept before.vec model.vec c.old.vectors new.vectors || new.vectors.size.all fun k _ => right k do
    for r in List.range c.layout.vectors do
      for lane in List.range lanes do
        same (fun _ => s!"lane {lane} of vector {r}") (List.ofFn (model.vec r lane)) (.ofFn (cpu.vec r lane))
  let window (s : State) := (List.range windowSize).map (s.mem.byte c.window)
  unless kept before.mem model.mem c.old.window new.window do
    same (fun _ => "memory") (window model) (window cpu)

def returns : {arch : Arch} → arch.Instr → Bool
  | .x86, .ret | .arm, .ret => true
  | _, _ => false

/-- Takes one step as `Cpu.Returns` does, and says where it parts from the processor's. -/
def Model.compare {arch : Arch} (m : Model arch.Instr) (line : Line arch.Instr) (c : Case) : Except String Unit := do
  let s := c.before
  let allowed := (m.accesses c.tables s line.instr).all c.allows
  let some cpu := c.new
    | if allowed then throw "the processor faults on an access that the model lacks" else return
  unless allowed do throw "the model has an access that the processor does not make"
  let some next := m.execute c.tables { s with pc := s.pc + line.size } line.instr
    | throw "the model is stuck"
  let pc := if returns line.instr then (arch.convention.returnAddress s - c.origin).toNat else next.pc
  compareStates c s { next with pc } cpu

end CpuTest
