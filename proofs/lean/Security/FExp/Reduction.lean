import Security.Games
import Security.Probability.Reductions

/-! The reduction computes FExp with its oracle in ButterKnife's place. It keeps what it has computed, so it makes one
query for each context and one for each counter call, however often they are asked for. -/

namespace Security.FExp

/-- `K1 ‖ K2 ⊕ ⟨i⟩`. -/
def counterInput (seed : Bytes) (i : Nat) : Sized 32 :=
  ⟨(List.range 32).map fun k => seed.getD k 0#8 ^^^ (BitVec.ofNat 128 i).extractLsb' (8 * (31 - k)) 8, by simp⟩

structure Cache where
  log : List (Sized 32 × Nat)
  seed : Sized 32 → Bytes
  output : Sized 32 → Bytes

def Cache.empty : Cache := ⟨[], fun _ => [], fun _ => []⟩

/-- A context's seed, and its output so far. -/
def known (γ : Sized 32) (cache : Cache) : PrfAdversary (Bytes × Bytes) :=
  if γ ∈ contexts cache.log then .done (cache.seed γ, cache.output γ) else .ask γ fun y => .done (y.take 32, y.drop 32)

def answer (query : Sized 32 × Nat) (cache : Cache) : PrfAdversary (Bytes × Cache) := do
  let (γ, n) := query
  let (seed, output) ← known γ cache
  let made := callsOn cache.log γ
  let more ← Adversary.askAll ((List.range' made (calls n - made)).map (counterInput seed))
  let output := output ++ more.flatten
  return (output.take n, ⟨cache.log ++ [query], update cache.seed γ seed, update cache.output γ output⟩)

def reduction {α : Type} (A : FExpAdversary α) : PrfAdversary α := A.via answer .empty

end Security.FExp
