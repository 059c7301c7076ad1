import Shipped.MudhWeights.Algebraic.Cancelling
import Shipped.MudhWeights.Algebraic.Polynomials
import Shipped.MudhWeights.Naming

/-! # A fair attacker cannot tell the reduction from either game, until it guesses a hard Z or the weights cancel -/

namespace Shipped.MudhWeights
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes
open Security.Dist (Coupled always_bind always_pure)

variable [Curve25519] [Algebra] {x y : Pair} {i j : Nat} {own : List Pair}

/-- The two tables of HKDF differ only at the hard Z of sessions, where the reduction's is empty. -/
structure Agree (x y : Pair) (entries : Keys → Option Entry) (asked : List (Keys × Use)) (real table : HkdfTable) : Prop where
  same : ∀ z keys use, real (z, keys, use) = table (z, keys, use) ∨
    (keys, use) ∈ asked ∧ ∃ entry, entries keys = some entry ∧ Right x y (z, entry.2)
  empty : ∀ z keys use, table (z, keys, use) = none ∨ ∃ entry, entries keys = some entry ∧ ¬Right x y (z, entry.2)

section
variable {entries more : Keys → Option Entry} {asked later : List (Keys × Use)} {real table : HkdfTable} {keys : Keys}
  {entry : Entry} {z : Point} {use : Use}

theorem Agree.mono (agree : Agree x y entries asked real table) (kept : ∀ keys entry, entries keys = some entry → more keys = some entry)
    (grows : asked ⊆ later) : Agree x y more later real table where
  same z keys use := (agree.same z keys use).imp_right fun ⟨old, entry, found, h⟩ => ⟨grows old, entry, kept _ _ found, h⟩
  empty z keys use := (agree.empty z keys use).imp_right fun ⟨entry, found, h⟩ => ⟨entry, kept _ _ found, h⟩

theorem Agree.wrong (agree : Agree x y entries asked real table) (found : entries keys = some entry) (wrong : ¬Right x y (z, entry.2)) :
    Coupled (hkdf (z, keys, use) real) (hkdf (z, keys, use) table) fun a b => a.1 = b.1 ∧ Agree x y entries asked a.2 b.2 := by
  have same := (agree.same z keys use).resolve_right fun ⟨_, _, again, right⟩ => wrong (Option.some.inj (found.symm.trans again) ▸ right)
  simp only [hkdf, randomFunction_eq, same, bind_assoc, pure_bind]
  refine .same fun output => .pure ⟨rfl, fun z' keys' use' => ?_, fun z' keys' use' => ?_⟩ <;> simp only [update] <;> split
  · exact .inl rfl
  · exact agree.same ..
  next here => cases here; exact .inr ⟨entry, found, wrong⟩
  · exact agree.empty ..

theorem Agree.right (agree : Agree x y entries asked real table) (found : entries keys = some entry) (right : Right x y (z, entry.2))
    (new : (keys, use) ∉ asked) :
    real (z, keys, use) = none ∧ ∀ output, Agree x y entries (asked ++ [(keys, use)]) (update real (z, keys, use) output) table := by
  have wider := agree.mono (later := asked ++ [(keys, use)]) (fun _ _ => id) (List.subset_append_left ..)
  refine ⟨((agree.same z keys use).resolve_right (new ·.1)).trans ((agree.empty z keys use).resolve_right ?_),
    fun output => ⟨fun z' keys' use' => ?_, wider.empty⟩⟩
  · exact fun ⟨_, again, wrong⟩ => wrong (Option.some.inj (found.symm.trans again) ▸ right)
  · simp only [update]
    split
    next here => cases here; exact .inr ⟨by simp, entry, found, right⟩
    · exact wider.same ..

end

def Setting.Bad (c : Setting) (x y : Pair) (view : View) : Prop := c.Cancelled view.entries ∨ ∃ guess ∈ view.guesses, Right x y guess

theorem bad_stays [Division] (c : Setting) (query : Query) (view : View) (bad : c.Bad x y view) :
    (c.oracle query view).Always (c.Bad x y ·.2) := by
  cases query
  · exact always_pure.2 bad
  refine (randomFunction_keeps ..).bind fun hashed kept => always_bind fun _ => always_pure.2 (bad.imp ?_ ?_)
  · exact fun ⟨keys, entry, found, h⟩ => ⟨keys, entry, kept.2 _ _ found, h⟩
  · exact fun ⟨guess, member, right⟩ => ⟨guess, .tail _ member, right⟩

variable [Logarithm]

/-- The reduction has the game's digests, and polynomials for its Z. -/
def Describes (x y : Pair) (digests : Keys → Option (List (List U8))) (entries : Keys → Option Entry) : Prop :=
  ∀ keys, digests keys = (entries keys).map (·.1) ∧
    ∀ entry, entries keys = some entry → shared ofBytes keys entry.1 = mul_base (8 * eval x.1.logarithm y.1.logarithm entry.2)

variable [Kems] (codecs : Codecs)
include codecs

theorem hashes_alike {digests : Keys → Option (List (List U8))} {entries : Keys → Option Entry} {keys : Keys} {why : Bytes 32 → List Scalar}
    (describes : Describes x y digests entries)
    (explained : ∀ term ∈ terms keys, Explained ((own.set i x).set j y) why term.1 ∧ Explained ((own.set i x).set j y) why term.2) :
    Coupled (randomFunction ((randomBytes 32).times 4) keys digests)
      (randomFunction (Setting.entry (.of x y i j own) keys why) keys entries) fun a b =>
      a.1 = b.1.1 ∧ Describes x y a.2 b.2 ∧ b.2 keys = some b.1 ∧ ∀ keys entry, entries keys = some entry → b.2 keys = some entry := by
  cases found : entries keys <;> simp only [randomFunction, (describes keys).1, found, Option.map, Setting.entry, bind_assoc, pure_bind]
  case some => exact .pure ⟨rfl, describes, found, fun _ _ => id⟩
  refine .same fun drawn => .pure ⟨rfl, fun other => ?_, update_same .., fun other _ old => ?_⟩
  · simp only [update]
    split
    next here => exact ⟨rfl, by rintro _ ⟨⟩; rw [here]; exact shared_eq codecs x y i j own drawn explained⟩
    · exact describes other
  · exact (update_other _ _ fun here => by rw [here, found] at old; cases old).trans old

variable [Division]

theorem serves_alike (real : Bool) {entries : Keys → Option Entry} {asked : List (Keys × Use)} {table table' : HkdfTable} {keys : Keys}
    {entry : Entry} (why : Bytes 32 → List Scalar) {request : Request} (agree : Agree x y entries asked table table')
    (found : entries keys = some entry) (wrong : ¬Right x y (request.guess, entry.2))
    (tested : ∀ use, request = .session true use → Hard entry.2) (once : (asked ++ sessions [.about keys why request]).Nodup) :
    Coupled (serve real keys entry.1 (mul_base (8 * eval x.1.logarithm y.1.logarithm entry.2)) table request)
      (Setting.serve (.of x y i j own) keys entry table' request) fun a b =>
      a.1 = b.1 ∧ Agree x y entries (asked ++ sessions [.about keys why request]) a.2 b.2 := by
  have wider := agree.mono (later := asked ++ sessions [.about keys why request]) (fun _ _ => id) (List.subset_append_left ..)
  cases request with
  | weights => exact .pure ⟨rfl, wider⟩
  | hkdf z use => exact wider.wrong found wrong
  | session test use =>
    rw [serve, Setting.serve]
    by_cases hard : Hard entry.2
    · rw [if_pos hard, if_neg fun h => wrong ⟨hard, h.symm⟩]
      split
      · exact .same fun _ => .pure ⟨rfl, wider⟩
      have ⟨empty, after⟩ := agree.right (z := mul_base (8 * eval x.1.logarithm y.1.logarithm entry.2)) (use := use) found ⟨hard, rfl⟩
        fun old => (List.nodup_append.1 once).2.2 _ old _ (.head _) rfl
      simp only [hkdf, randomFunction, empty, bind_assoc, pure_bind]
      exact .same fun _ => .pure ⟨rfl, after _⟩
    · rw [if_neg hard, known_eq codecs x y i j own hard]
      split
      · exact .pure ⟨rfl, wider⟩
      rw [if_neg fun h => hard (tested use (by rw [h.1]))]
      exact wider.wrong found (hard ·.1)

theorem answers_alike (real : Bool) (queries : List Query) (query : Query) (tables : (Keys → Option (List (List U8))) × HkdfTable) (view : View)
    (fair : Fair Algebraic ((own.set i x).set j y) i j (queries ++ [query]))
    (related : Describes x y tables.1 view.entries ∧ Agree x y view.entries (sessions queries) tables.2 view.table) :
    let c : Setting := .of x y i j own
    Coupled (oracle ofBytes real ((own.set i x).set j y) query tables) (c.oracle query view) fun a b => c.Bad x y b.2 ∨
      a.1 = b.1 ∧ Describes x y a.2.1 b.2.entries ∧ Agree x y b.2.entries (sessions (queries ++ [query])) a.2.2 b.2.table := by
  intro c
  have allowed := fair.1 query (by simp)
  have once := fair.2
  rw [sessions_append] at once ⊢
  cases query with
  | leak n =>
    refine .pure (.inr ⟨?_, related.1, related.2.mono (fun _ _ => id) (List.subset_append_left ..)⟩)
    rw [List.getElem?_set_ne allowed.2.2.symm, List.getElem?_set_ne allowed.2.1.symm]
  | about keys why request =>
    refine (hashes_alike codecs related.1 allowed.1).bind ?_
    rintro ⟨_, digests⟩ ⟨entry, entries⟩ ⟨rfl : _ = entry.1, describes, found, kept⟩
    by_cases bad : c.Cancelled entries ∨ Right x y (request.guess, entry.2)
    · exact .of_always (always_bind fun _ => always_pure.2 fun _ => .inl (bad.imp_right fun right => ⟨_, .head _, right⟩))
    have tested (use) (test : request = .session true use) : Hard entry.2 := by
      obtain ⟨a, first, b, second, member⟩ := allowed.2 use test
      have either {n : Nat} {a : Pair} (place : n = i ∨ n = j) (h : a ∈ ((own.set i x).set j y)[n]?) :
          a.1.«public».bytes = c.X.bytes ∨ a.1.«public».bytes = c.Y.bytes := by
        obtain ⟨_, rfl⟩ | ⟨_, ⟨_, rfl⟩ | ⟨_, _⟩⟩ := placed h
        · exact .inr rfl
        · exact .inl rfl
        · omega
      exact Classical.byContradiction fun easy =>
        bad (.inl ⟨keys, entry, found, ⟨_, member, either (.inl rfl) first, either (.inr rfl) second⟩, easy⟩)
    dsimp only
    rw [(describes keys).2 entry found]
    exact (serves_alike codecs real why (related.2.mono kept (List.Subset.refl _)) found (bad ∘ .inr) tested once).bind
      fun a b same => .pure (.inr ⟨same.1, describes, same.2⟩)

end Shipped.MudhWeights
