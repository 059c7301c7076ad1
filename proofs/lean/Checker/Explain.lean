import Checker.Plan

/-! # Saying where the code and the specification part ways

Nothing here is trusted. -/

namespace Checker
open X86

deriving instance Repr for Address, Operand, VOperand, Width, Cond, AluOp, ShiftOp, LaneOp, Instr

def hex (n : Nat) : String := "0x" ++ String.ofList (Nat.toDigits 16 n)

def Lin.describe (l : Lin) : String :=
  let name | 0 => "vectors" | 1 => "rest" | v + 2 => s!"round{v}"
  l.coefs.zipIdx.foldl (fun text (k, v) => if k = 0 then text else s!"{text} + {k}·{name v}") s!"{l.const}"

def Atom.describe : Atom → String
  | .state call j r => s!"state(call {call}, branch {j}, round {r})"
  | .output call j => s!"Y_{j + 1}(call {call})"
  | .block => "block"
  | .k2 => "K2"
  | .counter c => s!"counter({c})"
  | .keyLow r p => s!"h^{p} L^{r} (key's low nibbles)"
  | .keyHigh r p => s!"h^{p} L^{r} (key's high nibbles)"
  | .tweak p => s!"h^{p} tweak"
  | .k1 p => s!"h^{p} K1"
  | .keyShifted => "key >> 4"
  | .highNibbles => "key >> 4 & 15"
  | .sample offset => s!"samples[{offset}..]"

def Sum.describe (x : Sum) : String :=
  let const := if x.const = 0 ∧ !x.atoms.isEmpty then [] else [hex x.const]
  " ^ ".intercalate (x.atoms.map (·.describe.replace "h^0 " "") ++ const)

def Data.describe (d : Data) : String :=
  let parts := (if d.pad then ["the output"] else []) ++ (if d.old then ["the old buffer"] else [])
  s!"{if parts.isEmpty then "zero" else " ^ ".intercalate parts} at {d.pos.describe}"

def Base.describe : Base → String
  | .zero => ""
  | .entry r => s!"(r{r} on entry) + "
  | .frame => "frame + "
  | .tables => "tables + "

def Vec.describe : Vec → String
  | .unknown => "unknown"
  | .sum x => x.describe
  | .data d => d.describe
  | .lowWord base l => s!"low word {base.describe}{l.describe}"

def Term.describe : Term → String
  | .const value => s!"{value}"
  | .sample offset => s!"samples[{offset}..{offset + 8}]"
  | .alu op x y => s!"({x.describe} {(toString (repr op)).replace "X86.AluOp." ""} {y.describe})"
  | .shift op x count => s!"({x.describe} {if op matches .shl then "<<" else ">>"} {count})"
  | .bswap x => s!"bswap {x.describe}"
  | .nonzero low _ => low.describe
  | .ifZero test yes no => s!"(if {test.describe} is 0 then {yes.describe} else {no.describe})"

def Scalar.describe : Scalar → String
  | .unknown => "unknown"
  | .offset base l => base.describe ++ l.describe
  | .lowByte d => s!"low byte {d.describe}"
  | .secret t => t.describe

def Sym.describeYmm (σ : Sym) (r : Reg) : List String :=
  [s!"ymm{r}, low lane: {(σ.getYmm r).1.describe}", s!"ymm{r}, high lane: {(σ.getYmm r).2.describe}"]

/-- Why `Sym.step` fails on an instruction. -/
def Sym.whyStuck (c : Context) (σ : Sym) (instr : Instr) : List String :=
  let target := (access instr).toList.map fun (_, a, size) =>
    match σ.address a with
    | some (base, l) => s!"memory operand: {size} bytes at {base.describe}{l.describe}"
    | none => "the address is no public offset from an argument, the tables or the frame"
  let gpr (r : Reg) := [s!"r{r}: {(σ.getGpr r).describe}"]
  match σ.place c instr with
  | none => "the access may leave the memory that it is allowed" :: target
  | some place => (· ++ target) <|
    if !σ.aboveStack place then "the access is below the stack pointer, or that has left the frame" :: gpr rsp
    else match instr with
    | .jcc .. | .cmov .. => ["the condition depends on more than the lengths"]
    | .vstore _ _ src => "this is not what the specification has there" :: σ.describeYmm src
    | .store _ src | .store8 _ src => "this is not what the specification has there" :: gpr src
    | .lanewise op _ _ left right =>
      (if op matches .vaesenc then "the specification applies no AES round to this value"
        else "the result is no value of the specification") :: σ.describeYmm left ++
      [("low", σ.lowLane c place right), ("high", σ.highLane c place right)].map fun (name, lane) =>
        s!"last operand, {name} lane: {(lane.getD .unknown).describe}"
    | .alu _ dst _ => "the result is no offset and no term of DExt" :: gpr dst
    | _ => ["an operand holds no value of the specification"]

/-- Why `Sym.mayReturn` fails at a `ret`. -/
def Sym.whyNoReturn (c : Context) (σ : Sym) : List String :=
  (preserved.filter (!σ.restored ·)).map (s!"r{·} is not restored") ++
  (if σ.heap.dirty = 0 then [] else [s!"byte {σ.heap.dirty.log2} of the frame is not wiped"]) ++
  (if σ.complete c then [] else [s!"the output is final only up to {σ.heap.written.describe}"]) ++
  (if c.task.acceptResult (σ.getGpr 0).toTerm then [] else ["the result is not the specification's"])

def Sym.report (c : Context) (σ : Sym) (reasons : List String) : String :=
  let instr := (seek c.program.code σ.pc).head?.elim "no instruction" fun line =>
    ["X86.", "Instr.", "LaneOp.", "AluOp.", "ShiftOp.", "Cond.", "Width.", "VOperand.", "Operand.", "Address."].foldl
      (·.replace · "") ((repr line.instr).pretty 1000)
  let path := σ.facts.reverse.drop c.start.facts.length
  "\n  ".intercalate <|
    s!"the code and the specification part ways at byte {σ.pc} of the function: {instr}" :: reasons ++
    if path.isEmpty then [] else
      s!"with length = {c.length.describe}, on the path where none of these is negative:" ::
        path.map fun fact => "  " ++ fact.describe

end Checker
