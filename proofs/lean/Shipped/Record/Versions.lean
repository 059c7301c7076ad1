import Shipped.Ratchet.Versions
import Shipped.Record.Calls

/-! # No message takes a record back to version 1 -/

namespace Shipped.Record
open Rust Session

variable [Curve25519] {before record : Session.Record}

private theorem upheld_sends (two : SendsTwo before) (current : (upheld before record).current ∈ names (upheld before record)) :
    SendsTwo (upheld before record) := by
  obtain ⟨same, none⟩ | ⟨i, session, found, held, same⟩ := upheld_cases before record <;> rw [same] at current ⊢
  · exact absurd current (none two)
  have by_names (record : Session.Record) : find_session record record.current = Slice.iter_rposition (names record) (· = record.current) := by
    rw [names, rposition_map, find_session]
  have kept := (Moved.one (absence := record.absence) held (upgrade_continues session) (.inl rfl)).names_eq
  rw [SendsTwo, by_names, kept, ← by_names, found, Option.bind_some, List.getElem?_set_self (List.getElem?_eq_some_iff.1 held).1,
    Ratchet.upgrade_eq]
  exact decide_eq_true (Ratchet.raised_new _)

theorem stays_two [Hashes] [Ciphers] [Kems] : NoDowngrade := by
  intro record _ _ _ _ _ _ _ two h
  have current : record.current ∈ names record := by
    rw [← find_session_isSome]
    cases found : find_session record record.current
    · simp [SendsTwo, found] at two
    · rfl
  obtain ⟨_, -, rfl, -⟩ | ⟨_, _, _, -, -, moved, -, ⟨_, -, rfl⟩, -⟩ | ⟨_, _, _, rfl, -, started⟩ := decrypt_cases h
  · exact two
  · exact upheld_sends two (moved.names_eq ▸ moved.current.elim (· ▸ current) id)
  obtain ⟨⟨_, _, _⟩, -, ⟨⟩⟩ := bind_eq_returns.1 (decrypt_eq .. ▸ h)
  obtain ⟨session, -, -, -, named, _, sessions, -⟩ := started.session
  exact upheld_sends two (List.mem_map.2 ⟨session, (congrArg (session ∈ ·) sessions).mpr (by simp), named.symm⟩)

end Shipped.Record
