import Security.Games

/-! The reduction from HKDF followed by FExp to FExp on one context. It has two stages, and runs its adversary once. -/

namespace Security.GeneralKdf

variable {α X : Type}

/-- The inputs are numbered in the order of their first use. -/
def number [DecidableEq X] (reads : List (X × Nat)) (x : X) : Nat := (contexts reads).idxOf x

/-- A query is the number of an input, and a length. -/
abbrev NumberedAdversary := Adversary (Nat × Nat) Bytes

/-- HKDF's table, and the requests for output so far. -/
abbrev Memory := (Bytes × KdfInput → Option Bytes) × List (KdfInput × Nat)

/-- The first stage answers for HKDF itself, and passes on requests for output. -/
def renumber : KdfQuery → Memory → NumberedAdversary (Bytes × Memory)
  | .hkdf guess x, (table, reads) =>
    .draw (randomFunction (randomBytes 48) (guess, x) table) fun r => .done (r.1, r.2, reads)
  | .derive x n, (table, reads) => .ask (number reads x, n) fun output => .done (output, table, reads ++ [(x, n)])

def numbered (A : KdfAdversary α) : NumberedAdversary α := A.via renumber (fun _ => none, [])

variable (expand : Bytes → Nat → Bytes)

/-- Each number has 48 uniform bytes of its own, which are expanded. -/
def expanded : Oracle (Nat → Option Bytes) (Nat × Nat) Bytes := fun q okms => do
  let r ← randomFunction (randomBytes 48) q.1 okms
  return (expand r.1 q.2, r.2)

abbrev Mixed := (Nat → Option Bytes) × (Nat → Bytes)

/-- The numbers below `i` get random strings, and the others are expanded. -/
def mixed (i : Nat) : Oracle Mixed (Nat × Nat) Bytes := fun q s =>
  if q.1 < i then do let r ← randomStreams q s.2; return (r.1, s.1, r.2)
  else do let r ← expanded expand q s.1; return (r.1, r.2, s.2)

/-- The second stage answers for number `i` with its own oracle on the context `γ`. -/
def embed (i : Nat) (γ : Sized 32) (q : Nat × Nat) (s : Mixed) : FExpAdversary (Bytes × Mixed) :=
  if q.1 = i then .ask (γ, q.2) fun output => .done (output, s) else .draw (mixed expand i q s) .done

def atNumber (M : NumberedAdversary α) (i : Nat) : FExpAdversary α :=
  .draw (randomBytes 32) fun γ => M.via (embed expand i (fit 32 γ)) (fun _ => none, fun _ => [])

/-- The number is one of `u`, chosen at random. -/
def toFExp (u : Nat) (A : KdfAdversary α) : FExpAdversary α := .draw (below u) (atNumber expand (numbered A))

end Security.GeneralKdf
