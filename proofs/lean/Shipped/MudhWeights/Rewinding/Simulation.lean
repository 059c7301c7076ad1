import Shipped.MudhWeights.Naming
import Shipped.MudhWeights.Rewinding.Reduction

/-! # A fair attacker cannot tell the reduction from either game, until it finds the Z of a transcript with the term (X, Y) -/

namespace Shipped.MudhWeights.Rewinding
open Rust Rust.Curve25519 Mudh
open Security hiding Bytes
open Security.Dist (Coupled always_bind always_pure)

variable [Curve25519] [Algebra] {c : Setting} {isZ : Recogniser} {hashed : Keys → Option (List (List U8))} {asked : List (Keys × Use)}
  {real : HkdfTable} {table : Table} {keys : Keys} {digests : List (List U8)} {z : Point} {use : Use}

/-- For all digests that a transcript may still get, the two tables differ only at the Z of a target's sessions. -/
structure Agree (c : Setting) (isZ : Recogniser) (hashed : Keys → Option (List (List U8))) (asked : List (Keys × Use)) (real : HkdfTable)
    (table : Table) : Prop where
  same : ∀ z keys use digests, (hashed keys).getD digests = digests → real (z, keys, use) = table (place (isZ keys digests) z, keys, use) ∨
    (keys, use) ∈ asked ∧ Targets c keys ∧ isZ keys digests z
  empty : ∀ keys use, Targets c keys → table (none, keys, use) = none

omit [Algebra] in
theorem Agree.widen (agree : Agree c isZ hashed asked real table) (more : List (Keys × Use)) : Agree c isZ hashed (asked ++ more) real table :=
  ⟨fun z keys use digests h => (agree.same z keys use digests h).imp_right (.imp_left (List.mem_append_left _)), agree.empty⟩

omit [Algebra] in
theorem Agree.hash (agree : Agree c isZ hashed asked real table) (possible : (hashed keys).getD digests = digests) :
    Agree c isZ (update hashed keys (some digests)) asked real table := by
  refine ⟨fun z other use digests' h => agree.same z other use digests' ?_, agree.empty⟩
  unfold update at h
  split at h
  next here => rwa [here, ← show digests = digests' from h]
  · exact h

theorem Agree.look (agree : Agree c isZ hashed asked real table) (drawn : hashed keys = some digests)
    (unique : ∀ z z', isZ keys digests z → isZ keys digests z' → z = z') (plain : ¬(Targets c keys ∧ isZ keys digests z)) :
    Coupled (hkdf (z, keys, use) real) (hkdf (place (isZ keys digests) z, keys, use) table) fun a b =>
      a.1 = b.1 ∧ Agree c isZ hashed asked a.2 b.2 := by
  have same := (agree.same z keys use digests (by rw [drawn]; rfl)).resolve_right (plain ·.2)
  simp only [hkdf, randomFunction_eq, same, bind_assoc, pure_bind]
  refine .same fun output => .pure ⟨rfl, fun z' keys' use' digests' possible => ?_, fun keys' use' targets => ?_⟩
  · by_cases here : (z', keys', use') = (z, keys, use)
    · cases here
      obtain rfl : digests = digests' := by rwa [drawn] at possible
      exact .inl (by simp only [update_same])
    dsimp only
    rw [update_other _ _ here, update_other]
    · exact agree.same _ _ _ _ possible
    simp only [ne_eq, Prod.mk.injEq] at here ⊢
    rintro ⟨places, rfl, rfl⟩
    obtain rfl : digests = digests' := by rwa [drawn] at possible
    refine here ⟨?_, rfl, rfl⟩
    unfold place at places
    split at places <;> split at places <;> cases places
    · exact unique _ _ ‹_› ‹_›
    · rfl
  · refine (update_other _ _ fun here => ?_).trans (agree.empty _ _ targets)
    obtain ⟨places, here⟩ := Prod.mk.inj here
    cases here
    rw [place, if_neg fun h => plain ⟨targets, h⟩] at places
    cases places

theorem Agree.target (agree : Agree c isZ hashed asked real table) (drawn : hashed keys = some digests) (targets : Targets c keys)
    (right : isZ keys digests z) (new : (keys, use) ∉ asked) :
    real (z, keys, use) = none ∧ ∀ output, Agree c isZ hashed (asked ++ [(keys, use)]) (update real (z, keys, use) output) table := by
  refine ⟨?_, fun output => ⟨fun z' keys' use' digests' possible => ?_, agree.empty⟩⟩
  · rw [(agree.same z keys use digests (by rw [drawn]; rfl)).resolve_right (new ·.1), place, if_pos right, agree.empty _ _ targets]
  unfold update
  split
  next here =>
    cases here
    obtain rfl : digests = digests' := by rwa [drawn] at possible
    exact .inr ⟨by simp, targets, right⟩
  · exact (agree.widen _).same _ _ _ _ possible

theorem replies_alike (genuine : Bool) (why : Bytes 32 → List Scalar) {request : Request} (agree : Agree c isZ hashed asked real table)
    (drawn : hashed keys = some digests) (only : ∀ z', isZ keys digests z' → z' = z) (missed : finds c isZ keys digests request = none)
    (session : ∀ test use, request = .session test use → isZ keys digests z ∧ (test → Targets c keys))
    (once : (asked ++ sessions [.about keys why request]).Nodup) :
    Coupled (serve genuine keys digests z real request) (reply c isZ keys digests table request) fun a b =>
      a.1 = b.1 ∧ Agree c isZ hashed (asked ++ sessions [.about keys why request]) a.2 b.2 := by
  have wider := agree.widen (sessions [.about keys why request])
  have unique (a b) (ha : isZ keys digests a) (hb : isZ keys digests b) : a = b := (only a ha).trans (only b hb).symm
  cases request with
  | weights => exact .pure ⟨rfl, wider⟩
  | hkdf guess use => exact wider.look drawn unique fun h => by rw [finds, if_pos h] at missed; cases missed
  | session test use =>
    have ⟨right, tested⟩ := session test use rfl
    rw [serve, reply]
    by_cases refused : z = neutral
    · rw [if_pos refused, if_pos (refused ▸ right)]
      exact .pure ⟨rfl, wider⟩
    rw [if_neg refused, if_neg (c := isZ keys digests neutral) fun h => refused (only _ h).symm]
    by_cases targets : Targets c keys
    · rw [if_pos targets]
      split
      · exact .same fun _ => .pure ⟨rfl, wider⟩
      have ⟨empty, after⟩ := agree.target (use := use) drawn targets right fun old => (List.nodup_append.1 once).2.2 _ old _ (.head _) rfl
      simp only [hkdf, randomFunction, empty, bind_assoc, pure_bind]
      exact .same fun _ => .pure ⟨rfl, after _⟩
    · rw [if_neg targets, if_neg fun h => targets (tested h.1), ← show place (isZ keys digests) z = none from if_pos right]
      exact wider.look drawn unique (targets ·.1)

variable [Division]

theorem oracle_leak (n : Nat) (view : View) : (fork c isZ).oracle (.leak n) view = pure (.pair c.own[n]?, view) := Dist.bind_const ..

theorem oracle_about (why : Bytes 32 → List Scalar) (request : Request) (view : View) :
    (fork c isZ).oracle (.about keys why request) view =
      (randomBytes 32).times 4 >>= fun drawn => answer c isZ keys request view ((view.digests keys).getD drawn) := by
  ext f
  simp only [Fork.oracle, fork, Dist.mean_bind]
  rw [Dist.mean_swap]
  exact times_set (randomBytes 32) 4 (target c keys) fun drawn => (answer c isZ keys request view ((view.digests keys).getD drawn)).mean f

theorem found_stays (query : Query) (view : View) (found : view.found.isSome) : ((fork c isZ).oracle query view).Always (·.2.found.isSome) := by
  cases query
  · exact oracle_leak .. ▸ always_pure.2 found
  · exact oracle_about .. ▸ always_bind fun _ => always_bind fun _ => always_pure.2 (by simp [found])

theorem answers_alike [Logarithm] {x y : Pair} {i j : Nat} {own : List Pair} (only : ∀ keys digests z, isZ keys digests z → z = shared ofBytes keys digests)
    (all : ∀ keys digests why test use, Hosted ((own.set i x).set j y) i j (.about keys why (.session test use)) →
      isZ keys digests (shared ofBytes keys digests))
    (genuine : Bool) (queries : List Query) (query : Query) (tables : (Keys → Option (List (List U8))) × HkdfTable) (view : View)
    (fair : Fair Hosted ((own.set i x).set j y) i j (queries ++ [query]))
    (related : tables.1 = view.digests ∧ Agree (.of x y i j own) isZ view.digests (sessions queries) tables.2 view.table) :
    Coupled (oracle ofBytes genuine ((own.set i x).set j y) query tables) ((fork (.of x y i j own) isZ).oracle query view) fun a b =>
      b.2.found.isSome ∨ a.1 = b.1 ∧ a.2.1 = b.2.digests ∧
        Agree (.of x y i j own) isZ b.2.digests (sessions (queries ++ [query])) a.2.2 b.2.table := by
  have ⟨hosted, spares⟩ := fair.1 query (by simp)
  have once := fair.2
  rw [sessions_append] at once ⊢
  cases query with
  | leak n =>
    rw [oracle_leak]
    refine .pure (.inr ⟨?_, related.1, related.2.widen _⟩)
    rw [List.getElem?_set_ne spares.2.symm, List.getElem?_set_ne spares.1.symm]
  | about keys why request =>
    have early (old : Option (List (List U8))) (d : Dist (List (List U8))) : old.elim d pure = d >>= fun new => pure (old.getD new) := by
      cases old <;> simp
    simp only [oracle_about, oracle, randomFunction_eq, related.1, early, bind_assoc, pure_bind]
    refine .same fun drawn => ?_
    have possible : (view.digests keys).getD ((view.digests keys).getD drawn) = (view.digests keys).getD drawn := by cases view.digests keys <;> rfl
    generalize (view.digests keys).getD drawn = digests at possible
    cases found : finds (.of x y i j own) isZ keys digests request
    case some => exact .of_always (always_bind fun _ => always_pure.2 fun _ => .inl (by simp [found]))
    refine (replies_alike genuine why (related.2.hash possible) (update_same ..) (only keys digests) found ?_ once).bind
      fun a b same => .pure (.inr ⟨same.1, rfl, same.2⟩)
    rintro test use rfl
    refine ⟨all _ _ _ _ _ hosted, fun tested => ?_⟩
    obtain ⟨a, first, b, second, member⟩ := spares use (by rw [tested])
    obtain rfl : a = x := (((placed first).resolve_left (hosted.1 ·.1)).2.resolve_right (·.1 rfl)).2
    obtain rfl : b = y := ((placed second).resolve_right (·.1 rfl)).2
    exact member

end Shipped.MudhWeights.Rewinding
