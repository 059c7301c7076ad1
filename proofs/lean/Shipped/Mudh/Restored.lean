import Shipped.Mudh.Calls

/-! # No call of a responder looks at the point of a one-time prekey

Each call commutes with `unlifted`, so it treats two responders alike if they are the same once unlifted. -/

namespace Shipped.Mudh
open Rust

variable [Curve25519]

private theorem discard_unlifted (table : List (Bytes 32 × KeyPair)) (name : Bytes 32) :
    (Table.discard table name).map (fun entry => (entry.1, entry.2.unlifted)) =
      Table.discard (table.map fun entry => (entry.1, entry.2.unlifted)) name := by
  simp [Table.discard, List.filter_map, Function.comp_def]

variable [Kems]

private theorem use_up_unlifted (responder : Responder) (first : FirstMessage) :
    (use_up responder first).unlifted = use_up responder.unlifted first := by
  cases named : first.one_time <;> simp [use_up, named, Responder.unlifted, discard_unlifted]

private theorem use_up_alike (a b : Responder) (first : FirstMessage) (alike : a.Alike b) : (use_up a first).Alike (use_up b first) := by
  rw [Responder.Alike, use_up_unlifted, use_up_unlifted, alike]

variable [Hashes]

private theorem confirm_unlifted (responder : Responder) (first : FirstMessage) (info : List U8) :
    confirm responder.unlifted first info = confirm responder first info := by
  have found : find_one_time responder.unlifted first = (find_one_time responder first).map (·.map (·.unlifted)) := by
    rcases named : first.one_time with _ | name <;> simp only [find_one_time, named, Responder.unlifted, Table.named_map]
    · rfl
    · cases Table.named responder.one_time name <;> rfl
  simp only [confirm, found]
  rcases find_one_time responder first with _ | _ | _ <;> rfl

private theorem confirm_alike (a b : Responder) (first : FirstMessage) (info : List U8) (alike : a.Alike b) :
    confirm a first info = confirm b first info := by
  rw [← confirm_unlifted a, alike, confirm_unlifted]

theorem points_unused : PointsUnused where
  restored _ := by
    simp only [Responder.Alike, Responder.unlifted, List.map_map]
    rfl
  confirm := confirm_alike
  holds_prekey a b name alike := by
    have same (responder : Responder) : holds_prekey responder.unlifted name = holds_prekey responder name := by
      simp only [holds_prekey, Responder.unlifted, Table.named_map, Maybe.is_some, Option.isSome_map]
      rfl
    rw [← same a, alike, same]
  rotate a b seed _ alike h := by
    obtain ⟨_, made, h⟩ := bind_eq_returns.1 h
    cases h
    simp_all [rotate, Responder.Alike, Responder.unlifted]
  add a b secret _ _ alike h := by
    obtain ⟨_, made, h⟩ := bind_eq_returns.1 h
    cases h
    simp_all [add_one_time_prekey, Responder.Alike, Responder.unlifted]
  remove a b name alike := by
    have same (responder : Responder) :
        remove_prekey responder.unlifted name = ((remove_prekey responder name).1, (remove_prekey responder name).2.unlifted) := by
      simp only [remove_prekey, Responder.unlifted, ← discard_unlifted, Slice.len, List.length_map]
    exact Prod.mk.inj ((same a).symm.trans (alike ▸ same b))
  use_up := use_up_alike
  respond a b first info _ _ alike h := by
    obtain ⟨_ | ⟨_, _⟩, confirmed, h⟩ := bind_eq_returns.1 h <;> cases h <;>
      simp only [respond, ← confirm_alike a b _ _ alike, confirmed]
    · exact ⟨_, rfl, alike⟩
    · exact ⟨_, rfl, use_up_alike a b _ alike⟩

end Shipped.Mudh
