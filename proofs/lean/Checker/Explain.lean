import Checker.Plan
import Cpu.Print

/-! # Saying where the code and the specification part ways

Nothing here is trusted. -/

namespace Checker
open Cpu X86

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
  | .unmixed a => s!"{a.describe} before MixColumns"
  | .entry r => s!"v{r} on entry"

def Term.describe : Term → String
  | .const value => s!"{value}"
  | .sample offset => s!"samples[{offset}..{offset + 8}]"
  | .alu op x y => s!"({x.describe} {(toString (repr op)).replace "Cpu.AluOp." ""} {y.describe})"
  | .shift op x count => s!"({x.describe} {if op matches .shl then "<<" else ">>"} {count})"
  | .bswap x => s!"bswap {x.describe}"
  | .nonzero low _ => low.describe
  | .ifZero test yes no => s!"(if {test.describe} is 0 then {yes.describe} else {no.describe})"

def Scalar.describe : Scalar → String
  | .unknown => "unknown"
  | .offset base l => base.describe ++ l.describe
  | .lowByte d => s!"low byte {d.describe}"
  | .secret t => t.describe

def describeLanes (name : String) (lanes : Nat) (lane : Nat → Vec) : List String :=
  (List.range lanes).map fun i => s!"{name}, lane {i}: {(lane i).describe}"

/-- Why `Sym.step` fails on an instruction. -/
def Sym.whyStuck (c : Context) (σ : Sym) (instr : Op) : List String :=
  let target := (access instr).toList.map fun (_, a, size) =>
    match σ.address a with
    | some (base, l) => s!"memory operand: {size} bytes at {base.describe}{l.describe}"
    | none => "the address is no public offset from an argument, the tables or the frame"
  let gpr (r : Reg) := [s!"r{r}: {(σ.getGpr r).describe}"]
  match σ.place c instr with
  | none => "the access may leave the memory that it is allowed" :: target
  | some place => (· ++ target) <|
    if !σ.aboveStack c place then "the access is below the stack pointer, or that has left the frame" :: gpr c.sp
    else match instr with
    | .jcc .. | .select .. => ["the condition depends on more than the lengths"]
    | .vstore lanes _ src => "this is not what the specification has there" :: describeLanes s!"v{src}" lanes (σ.getLane src)
    | .store _ src | .store8 _ src => "this is not what the specification has there" :: gpr src
    | .vector f lanes _ left right =>
      (if f matches .basic .vaesenc | .halfRound then "the specification applies no AES round to this value"
        else "the result is no value of the specification") :: describeLanes s!"v{left}" lanes (σ.getLane left) ++
      describeLanes "last operand" lanes fun i => (σ.source c place i right).getD .unknown
    | .alu _ _ left _ => "the result is no offset and no term of DExt" :: gpr left
    | _ => ["an operand holds no value of the specification"]

/-- Why `Sym.mayReturn` fails at a `ret`. -/
def Sym.whyNoReturn (c : Context) (σ : Sym) : List String :=
  (c.preserved.filter (!σ.restored c ·)).map (s!"r{·} is not restored") ++
  (c.program.arch.convention.savedVectors.filter (!σ.kept ·)).map (s!"v{·} is not restored") ++
  (if σ.heap.dirty = 0 then [] else [s!"byte {σ.heap.dirty.log2} of the frame is not wiped"]) ++
  (if σ.complete c then [] else [s!"the output is final only up to {σ.heap.written.describe}"]) ++
  (if c.task.acceptResult (σ.getGpr 0).toTerm then [] else ["the result is not the specification's"])

def Sym.report (c : Context) (σ : Sym) (reasons : List String) : String :=
  let instr := (seek c.program.code σ.pc).head?.elim "no instruction" (Arch.describe _ ·.instr)
  let path := σ.facts.reverse.drop c.start.facts.length
  "\n  ".intercalate <|
    s!"the code and the specification part ways at byte {σ.pc} of the function: {instr}" :: reasons ++
    if path.isEmpty then [] else
      s!"with length = {c.length.describe}, on the path where none of these is negative:" ::
        path.map fun fact => "  " ++ fact.describe

end Checker
