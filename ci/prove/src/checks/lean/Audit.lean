import Lean

/-! Prints theorems, their axioms, and the hand-written definitions that their statements unfold to.
The driver puts the claims' imports before this text and a call of `write` after it. -/

namespace SkyeAudit
open Lean Meta

/-- Lean's and hax's libraries are fixed by their versions, and generated modules by their sources. -/
def handWritten (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index =>
    let module := env.header.modules[index.toNat]!.module
    ![`Init, `Std, `Lean, `Hax, `Spec, `skye_specs].contains module.getRoot
      && !module.components.contains `Generated

/-- The output of hax, and ours for the shipped protocols, is generated but calls hand-written models. -/
def followed (env : Environment) (name : Name) : Bool :=
  handWritten env name || [`skye_specs, `Shipped].contains name.getRoot

/-- A definition's body as it was written, before recursion was compiled away. -/
def body (env : Environment) (info : ConstantInfo) : Option Expr :=
  match info with
  | .defnInfo definition =>
    ((Elab.Structural.eqnInfoExt.find? env info.name).map (·.value))
      <|> ((Elab.WF.eqnInfoExt.find? env info.name).map (·.value))
      <|> some definition.value
  | _ => none

def mentions (env : Environment) (info : ConstantInfo) : Array Name :=
  let constructors := match info with
    | .inductInfo type => type.ctors.toArray
    | _ => #[]
  let inBody := ((body env info).map (·.getUsedConstants)).getD #[]
  (info.type.getUsedConstants ++ inBody ++ constructors).filter (followed env)

/-- Proofs do not matter, and what Lean derives from a type or a `match` shows in them. -/
def worthShowing (env : Environment) (info : ConstantInfo) : Bool :=
  handWritten env info.name && !(info matches .thmInfo _ | .recInfo _)
    && !isMatcherCore env info.name && !isAuxRecursor env info.name && !env.isProjectionFn info.name

/-- The hash covers what printing hides, such as implicit arguments and instances. -/
def text (env : Environment) (info : ConstantInfo) : MetaM String := do
  let mut shown := (← PrettyPrinter.ppSignature info.name).fmt
  let mut terms := [info.type]
  if let some value := body env info then
    shown := shown ++ " :=" ++ .nest 2 (.line ++ (← ppExpr value))
    terms := value :: terms
  return s!"{shown.pretty 100}\n-- term hash {hash terms}"

def options (options : Options) : Options :=
  options.setBool `pp.deepTerms true |>.set `pp.maxSteps (1000000 : Nat)

def write (path : String) (names : List String) : MetaM Unit := withOptions options do
  let env ← getEnv
  let mut edges : NameMap (Array Name) := {}
  let mut texts : List (String × Json) := []
  let mut theorems : List (String × Json) := []
  for name in names do
    let some root@(.thmInfo _) := env.find? name.toName | continue
    texts := (name, Json.str (← text env root)) :: texts
    let mut seen : NameSet := {}
    let mut pending := mentions env root
    let mut definitions : Array String := #[]
    while let some next := pending.back? do
      pending := pending.pop
      if seen.contains next then continue
      seen := seen.insert next
      let info ← getConstInfo next
      if info matches .thmInfo _ then continue
      unless edges.contains next do
        edges := edges.insert next (mentions env info)
        if worthShowing env info then texts := (toString next, Json.str (← text env info)) :: texts
      pending := pending ++ (edges.find? next).getD #[]
      if worthShowing env info then definitions := definitions.push (toString next)
    let axioms := (← collectAxioms root.name).map toString
    let entry := Json.mkObj [("axioms", toJson axioms), ("definitions", toJson definitions)]
    theorems := (name, entry) :: theorems
  let answer := Json.mkObj [("theorems", Json.mkObj theorems), ("texts", Json.mkObj texts)]
  IO.FS.writeFile path answer.compress

end SkyeAudit

set_option maxHeartbeats 0
set_option maxRecDepth 100000
