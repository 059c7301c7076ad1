import Shipped.Kemtls.Vectors

/-! # `ProtocolLists` and `ProtocolIsShared`: the list of protocols, and the choice from it -/

namespace Shipped.Kemtls
open Rust Wire Design

variable {α β σ : Type} {names own : List (List U8)} {protocol : List U8}

/-! ## Loops, with an invariant of the items left and the state -/

/-- One round of a loop that may abort. -/
inductive Round (good : σ → Prop) : Run (Flow (Except Abort β) σ) → Prop
  | aborts {why} : Round good (.returns (.exit (.error why)))
  | gives {state} : good state → Round good (.returns (.next state))

theorem loop_parses {body : σ → α → Run (Flow (Except Abort β) σ)} {after : _ → Run (Except Abort β)} {good : β → Prop}
    (holds : List α → σ → Prop) {items state} (first : holds items state)
    (round : ∀ item items state, holds (item :: items) state → Round (holds items) (body state item))
    (aborts : ∀ why, Parses good (after (.exit (.error why))))
    (last : ∀ state, holds [] state → Parses good (after (.next state))) :
    Parses good ((Op.loop items state body).bind after) := by
  induction items generalizing state with
  | nil => exact last _ first
  | cons item items ih =>
    unfold Op.loop
    exact (round _ _ _ first).rec (aborts _) ih

theorem loop_returns {ρ : Type} {body : σ → α → Run (Flow ρ σ)} {after : _ → Run β} {result : Run β}
    (holds : List α → σ → Prop) {items state} (first : holds items state)
    (round : ∀ item items state, holds (item :: items) state →
      ∃ next, holds items next ∧ body state item = .returns (.next next))
    (last : ∀ state, holds [] state → after (.next state) = result) : (Op.loop items state body).bind after = result := by
  induction items generalizing state with
  | nil => exact last _ first
  | cons item items ih =>
    obtain ⟨next, kept, ran⟩ := round _ _ _ first
    rw [Op.loop, ran]
    exact ih kept

/-! ## The list -/

theorem protocol_list_eq (names : List (List U8)) : protocol_list names = .returns (protocolList names) := by
  simp only [protocol_list, vector_eq .one, returns_bind]
  show _ = Run.returns (Vec.new ++ protocolList names)
  generalize (Vec.new : List U8) = list
  induction names generalizing list with
  | nil => simp [Op.fold, protocolList]
  | cons name names ih => rw [Op.fold, returns_bind, ih]; simp [protocolList]

theorem protocolList_eq_nil : protocolList names = [] ↔ names = [] := by
  cases names <;> simp [protocolList, vec, bigEndian]

theorem parse_protocol_list_parses (bytes : List U8) :
    Parses (fun names => AreNames names ∧ bytes = protocolList names) (parse_protocol_list bytes) := by
  refine loop_parses
    (fun left state => state.2.length ≤ left.length ∧ AreNames state.1 ∧ bytes = protocolList state.1 ++ state.2)
    ⟨Nat.le_refl _, nofun, rfl⟩ ?_ (fun _ => .aborts) ?_
  · rintro _ left ⟨names, rest⟩ ⟨enough, fine, whole⟩
    dsimp only at *
    by_cases empty : rest = []
    · subst empty
      exact .gives ⟨Nat.zero_le _, fine, whole⟩
    rw [if_pos (by simpa using empty)]
    step take_vector_reads 1 rest with name rest ⟨short, rfl⟩
    step require_checks (Op.not (Slice.is_empty name)) .Malformed with _ filled
    refine .gives ⟨by simp at enough ⊢; omega, ?_, by simpa [protocolList] using whole⟩
    exact List.forall_mem_append.2 ⟨fine, List.forall_mem_singleton.2 ⟨by simpa using filled, short⟩⟩
  · rintro ⟨names, rest⟩ ⟨enough, fine, whole⟩
    obtain rfl : rest = [] := by simpa using enough
    exact .gives ⟨fine, by simpa using whole⟩

theorem parse_protocol_list_wire (fine : AreNames names) : parse_protocol_list (protocolList names) = .returns (.ok names) := by
  refine loop_returns
    (fun left state => ∃ later, state.2.length ≤ left.length ∧ names = state.1 ++ later ∧ state.2 = protocolList later)
    ⟨names, Nat.le_refl _, rfl, rfl⟩ ?_ ?_
  · rintro _ left ⟨done, rest⟩ ⟨later, enough, whole, rfl : rest = _⟩
    obtain _ | ⟨name, later⟩ := later
    · exact ⟨(done, []), ⟨[], Nat.zero_le _, whole, rfl⟩, rfl⟩
    obtain ⟨filled, short⟩ := fine name (by simp [whole])
    refine ⟨(done ++ [name], protocolList later),
      ⟨later, by simp [protocolList] at enough ⊢; omega, by simpa using whole, rfl⟩, ?_⟩
    dsimp only
    rw [show take_vector 1 (protocolList (name :: later)) = _ from take_vector_vec .one short (protocolList later)]
    cases name
    · contradiction
    · rfl
  · rintro ⟨done, rest⟩ ⟨later, enough, whole, rfl : rest = _⟩
    obtain rfl := protocolList_eq_nil.1 (List.eq_nil_of_length_eq_zero (Nat.le_zero.1 enough))
    simp [whole]

theorem protocol_lists : ProtocolLists :=
  ⟨protocol_list_eq,
    fun bytes _ => ⟨(parse_protocol_list_parses bytes).of_ok, fun ⟨fine, same⟩ => same ▸ parse_protocol_list_wire fine⟩,
    fun a b fine fine' same => by simpa [same, parse_protocol_list_wire fine', eq_comm] using parse_protocol_list_wire fine⟩

/-! ## The choice -/

theorem choose_protocol_eq {list : Option (List U8)} (fine : AreNames names) (encoded : list.getD [] = protocolList names) :
    choose_protocol own list = .returns (Maybe.ok_or (choice own names) .NoApplicationProtocol) := by
  cases list with
  | none => simp [protocolList_eq_nil.1 encoded.symm, choose_protocol, choice]
  | some bytes =>
    obtain rfl : bytes = _ := encoded
    simp only [choose_protocol, parse_protocol_list_wire fine, returns_bind, choice]
    cases own <;> cases names <;> simp [Slice.contains]

theorem choose_protocol_parses (own : List (List U8)) (list : Option (List U8)) :
    Parses (Chosen own list) (choose_protocol own list) := by
  obtain _ | bytes := list
  · exact .gives ⟨[], nofun, rfl, by simp [choice]⟩
  have parses := parse_protocol_list_parses bytes
  generalize parsed : parse_protocol_list bytes = result at parses
  obtain _ | @⟨names, fine, encoded⟩ := parses
  · simp only [choose_protocol, parsed]
    exact .aborts
  · rw [choose_protocol_eq (list := some bytes) fine encoded]
    step ok_or_checks (choice own names) .NoApplicationProtocol with protocol chosen
    exact .gives ⟨names, fine, encoded, chosen⟩

theorem protocol_is_shared : ProtocolIsShared := by
  intro server client protocol chosen
  unfold choice at chosen
  split at chosen
  · exact .inr ⟨(Option.some.inj chosen).symm, ‹_›⟩
  · exact .inl ⟨List.mem_of_find?_eq_some chosen, by simpa using List.find?_some chosen⟩

theorem choice_offered (fine : AreNames names) (chosen : choice own names = some protocol) :
    protocol.length < 256 ∧ (protocol = [] ∨ protocol ∈ names) := by
  obtain ⟨-, named⟩ | ⟨rfl, -⟩ := protocol_is_shared _ _ _ chosen
  · exact ⟨(fine _ named).2, .inr named⟩
  · exact ⟨by decide, .inl rfl⟩

end Shipped.Kemtls
