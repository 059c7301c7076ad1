import Checker.Meaning
import Checker.Plan
import Checker.Sound.Bytes

/-!
# What a symbolic state says of a real one

A `World` is one call: the state on entry, and what is to come of it. `World.Valid` ties it to a task.
`Sym.Holds` is the relation that every instruction preserves.
-/

namespace Checker
open Cpu X86

/-- The bytes below the stack pointer that a function may use. -/
def stackSize : Nat := 2048

structure World where
  entry : State
  /-- The stack pointer on entry. -/
  top : Word
  tables : Word
  length : Nat
  secrets : Secrets
  /-- The output, by position. -/
  want : Nat → Byte
  /-- What the result must satisfy on return. -/
  result : Word → Prop
  readonly : Word → Prop

namespace World
variable (w : World)

def total (t : Task) : Nat := t.lead + t.outSize.getD w.length

/-- The address of an output position. -/
def place (t : Task) (x : Nat) : Word :=
  if x < t.lead then w.entry.gpr t.front + .ofNat 64 x else w.entry.gpr t.out + .ofNat 64 (x - t.lead)

def inOutput (t : Task) (a : Word) : Prop := ∃ x < w.total t, a = w.place t x

def inStack (a : Word) : Prop := (a - (w.top - .ofNat 64 stackSize)).toNat < stackSize

def frame (c : Context) : Word :=
  w.top - .ofNat 64 (w.top.toNat % 2 ^ c.shape.alignLog) - .ofNat 64 frameSize

def base (c : Context) : Base → Word
  | .zero => 0
  | .entry r => w.entry.gpr r
  | .frame => w.frame c
  | .tables => w.tables

def data (t : Task) (pad old : Bool) (pos : Int) : Byte :=
  (if pad then w.secrets.pad (t.skip + pos).toNat else 0) ^^^ (if old then w.entry.mem (w.place t pos.toNat) else 0)

/-- The memory of the call is laid out as the task says. -/
structure Laid (p : Program) (t : Task) : Prop where
  pc : w.entry.pc = 0
  top_eq : w.top = w.entry.gpr p.arch.sp
  place_inj : ∀ x < w.total t, ∀ y < w.total t, w.place t x = w.place t y → x = y
  place_stack : ∀ x < w.total t, ¬ w.inStack (w.place t x)
  apart : ∀ a, w.readonly a → ¬ w.inStack a ∧ ¬ w.inOutput t a
  tables : ∀ i < p.tableSize,
    w.readonly (w.tables + .ofNat 64 i) ∧ w.entry.mem.byte w.tables i = .ofNat 8 (p.tables >>> (8 * i))
  inputs : ∀ r size, (r, size) ∈ t.inputs → ∀ i < size, w.readonly (w.entry.gpr r + .ofNat 64 i)
  returnAddress : ∀ i < p.arch.convention.pushed, w.readonly (w.top + .ofNat 64 i)

/-- The secrets and the output of the call are what the task says. -/
structure Named (t : Task) : Prop where
  length : ∀ r, t.length = some r → w.entry.gpr r = .ofNat 64 w.length
  range : t.minLength ≤ w.length ∧ w.length ≤ t.maxLength
  names : ∀ name ∈ t.names, ∀ origin,
    name.2.eval w.secrets origin = w.entry.mem.lane (w.entry.gpr name.1.1 + .ofNat 64 name.1.2)
  seeded : t.seeded = true → w.secrets.Seeded
  first : ∀ c, w.secrets.first = w.base c t.first
  indexed : t.indexed = true → w.secrets.block = bigEndian w.secrets.first
  samples : ∀ r, t.samples = some r → w.secrets.sample = w.entry.mem.byte (w.entry.gpr r)
  padded : t.samples = none → ∀ x : Nat, w.want x = w.data t true t.xor x
  word : ∀ k term, t.acceptWord k term = true →
    ∀ origin, ∀ i < 8, byteOf (term.eval w.secrets origin) i = w.want (k + i)
  result : ∀ term, t.acceptResult term = true →
    ∀ origin x, (∀ known ∈ term, x = known.eval w.secrets origin) → w.result x

structure Valid (c : Context) : Prop extends w.Laid c.program c.task, w.Named c.task where
  vectorLog : c.shape.vectorLog ≤ 6
  alignLog : c.shape.alignLog ≤ 6

/-- Two calls have the same pointers, length and load address. -/
structure Alike (t : Task) (w' : World) : Prop where
  tables : w.tables = w'.tables
  length : w.length = w'.length
  top : w.top = w'.top
  pointers : ∀ r ∈ t.front :: t.out :: t.inputs.map (·.1), w.entry.gpr r = w'.entry.gpr r

def mayWrite (t : Task) (a : Word) : Prop := w.inStack a ∨ w.inOutput t a

def allows (t : Task) : Event → Prop
  | .fetch _ => True
  | .load a size => ∀ i < size, w.readonly (a + .ofNat 64 i) ∨ w.mayWrite t (a + .ofNat 64 i)
  | .store a size => ∀ i < size, w.mayWrite t (a + .ofNat 64 i)

variable {w} {c : Context}

theorem Valid.frame_stack (valid : w.Valid c) {i : Nat} (h : i < frameSize) : w.inStack (w.frame c + .ofNat 64 i) := by
  have : w.top.toNat % 2 ^ c.shape.alignLog < 2 ^ 6 :=
    Nat.lt_of_lt_of_le (Nat.mod_lt _ (Nat.two_pow_pos _)) (Nat.pow_le_pow_right (by omega) valid.alignLog)
  simp only [inStack, frame, stackSize, frameSize] at h ⊢
  generalize w.top.toNat % 2 ^ c.shape.alignLog = lost at this
  bv_omega

theorem Valid.frame_ne_place (valid : w.Valid c) {i x : Nat} (hi : i < frameSize) (hx : x < w.total c.task) :
    w.frame c + .ofNat 64 i ≠ w.place c.task x :=
  fun same => valid.place_stack x hx (same ▸ valid.frame_stack hi)

end World

variable (c : Context) (w : World) (ρ : Valuation) (origin : Nat)

def Data.byte (d : Data) (i : Nat) : Byte := w.data c.task d.pad d.old (d.pos.eval ρ + i)

def Scalar.Holds (x : Word) : Scalar → Prop
  | .unknown => True
  | .offset base l => x = w.base c base + .ofInt 64 (l.eval ρ)
  | .lowByte d => byteOf x 0 = d.byte c w ρ 0
  | .secret t => x = t.eval w.secrets origin

def Vec.Holds (x : Lane) : Vec → Prop
  | .unknown => True
  | .sum s => x = s.eval w.secrets origin
  | .data d => ∀ i : Fin 16, x i = d.byte c w ρ i
  | .lowWord base l => x.word 0 = w.base c base + .ofInt 64 (l.eval ρ)
  | .unmixed a => Arm.aesmc x = a.eval w.secrets origin
  | .entry r => x = w.entry.vec r 0

def Flags.Holds (cf zf : Option Bool) : Flags → Prop
  | .unknown => True
  | .compare x y =>
    cf = some (decide ((BitVec.ofInt 64 (x.eval ρ)).toNat < (BitVec.ofInt 64 (y.eval ρ)).toNat)) ∧
      zf = some (BitVec.ofInt 64 (x.eval ρ) == .ofInt 64 (y.eval ρ))
  | .test t => zf = some (t.eval w.secrets origin == 0)

def Cell.byte : Cell → Nat → Byte
  | .lane x => (x.eval w.secrets origin).get
  | .word base offset => byteOf (w.base c base + .ofNat 64 offset)

def Heap.Final (h : Heap) (x : Nat) : Prop :=
  x < h.written.eval ρ ∨ h.ahead.testBit (x - h.written.eval ρ).toNat = true

structure Heap.Holds (m : Memory) (h : Heap) : Prop where
  outside : ∀ a, (∀ i < frameSize, a ≠ w.frame c + .ofNat 64 i) → ¬ w.inOutput c.task a → m a = w.entry.mem a
  clean : ∀ i < frameSize, h.dirty.testBit i = false →
    m.byte (w.frame c) i = 0 ∨ m.byte (w.frame c) i = w.entry.mem.byte (w.frame c) i
  cells : ∀ cell ∈ h.cells,
    cell.1 + cell.2.size ≤ frameSize ∧ ∀ i < cell.2.size, m.byte (w.frame c) (cell.1 + i) = cell.2.byte c w origin i
  final : ∀ x < w.total c.task, h.Final ρ x → m (w.place c.task x) = w.want x
  pending : ∀ x < w.total c.task, ¬ h.Final ρ x → m (w.place c.task x) = w.entry.mem (w.place c.task x)

/-- The `size` bytes at `a` are at this place. -/
def Place.Holds (a : Word) (size : Nat) : Place → Prop
  | .table k => a = w.tables + .ofNat 64 k ∧ k + size ≤ c.program.tableSize
  | .frame l => ∃ k : Nat, l.eval ρ = k ∧ a = w.frame c + .ofNat 64 k ∧ k + size ≤ frameSize
  | .input r k => a = w.entry.gpr r + .ofNat 64 k ∧ ∀ i < size, w.readonly (a + .ofNat 64 i)
  | .output r l pos => a = w.entry.gpr r + .ofInt 64 (l.eval ρ) ∧
    ∃ x : Nat, pos.eval ρ = x ∧ x + size ≤ w.total c.task ∧ ∀ i < size, a + .ofNat 64 i = w.place c.task (x + i)

structure Sym.Holds (s : State) (σ : Sym) : Prop where
  valid : w.Valid c
  length : c.length.eval ρ = w.length
  origin_eq : σ.origin.eval ρ = origin
  facts : Lin.Hold ρ σ.facts
  pc : s.pc = σ.pc
  gpr : ∀ r, (σ.getGpr r).Holds c w ρ origin (s.gpr r)
  vec : ∀ r i, (σ.getLane r i).Holds c w ρ origin (s.vec r i)
  flags : σ.flags.Holds w ρ origin s.cf s.zf
  heap : σ.heap.Holds c w ρ origin s.mem

end Checker
