import Shipped.Ratchet.Steps

/-! # A session's version only rises, and decides its cipher -/

namespace Shipped.Ratchet
open Rust Session

variable [Hashes] [Ciphers] [Curve25519] {side side' : Side} {call : Call}

omit [Hashes] [Ciphers] [Curve25519] in
theorem raised_new (version : Version) : raised version ≠ .One := by cases version <;> decide

theorem Opens.version {r r' : Session.Ratchet} {m ad p} (opens : Opens r m ad p r') : r'.version = r.version := by cases opens <;> rfl

theorem Does.version (does : Does side call side') :
    (side'.opened = side.opened ∧ (side'.ratchet.version = side.ratchet.version ∨
      call = .upgrade ∧ side'.ratchet.version = raised side.ratchet.version)) ∨
    ∃ entry, side'.opened = entry :: side.opened ∧
      side'.ratchet.version = if entry.message.header.version = .One then side.ratchet.version else raised side.ratchet.version := by
  cases does with
  | upgrades => exact .inl ⟨rfl, .inr ⟨rfl, rfl⟩⟩
  | opens opens => exact .inr ⟨_, rfl, by rw [← opens.version]; rfl⟩
  | _ => exact .inl ⟨rfl, .inl rfl⟩

theorem Does.stays (does : Does side call side') (new : side.ratchet.version ≠ .One) : side'.ratchet.version = side.ratchet.version := by
  have := does.version
  simp only [raised, if_neg new, ite_self] at this
  obtain ⟨-, same | ⟨-, same⟩⟩ | ⟨_, -, same⟩ := this <;> exact same

theorem never_back : NeverBack := fun side _ _ ran new =>
  afterAll_keeps (holds := (·.ratchet.version = side.ratchet.version)) ran (fun _ _ _ _ does same => (does.stays (same ▸ new)).trans same) rfl

theorem rises : RisesForCause := fun side _ _ ran old new => by
  obtain ⟨-, same | ⟨asked, -⟩⟩ | ⟨entry, opened, same⟩ := (after_does ran).version
  · exact absurd (same.trans old) new
  · exact .inl asked
  · exact .inr ⟨entry, opened, fun one => new (by rw [same, if_pos one, old])⟩

theorem seals_siv : SealsWithSiv := fun r p ad fresh _ _ new encrypted => by
  obtain ⟨_, ran, -⟩ | ⟨ours, _, -, -, -, ran⟩ := encrypt_cases r p ad fresh <;> rw [ran] at encrypted
  · cases encrypted
  obtain ⟨_, sealed, ⟨⟩⟩ := bind_eq_returns.1 encrypted
  refine ⟨keyAt ours.chain ours.chain.index, headerOf r ours, rfl, (seal_eq_returns.1 sealed).2.trans ?_⟩
  simp only [sealedMessage, cipherOf, if_neg (show (headerOf r ours).version ≠ .One from new)]

theorem follows [Kems] : FollowsPeer := by
  refine ⟨fun r => by rw [upgrade_eq]; exact raised_new _, fun side reached => ?_⟩
  refine reached.keeps (holds := fun side => ∀ entry ∈ side.opened, entry.message.header.version ≠ .One → side.ratchet.version ≠ .One)
    (fun _ _ _ _ _ _ _ _ => nofun) (fun _ _ _ _ _ _ _ => nofun) fun {side _ _} does before entry opened new => ?_
  by_cases old : entry ∈ side.opened
  · exact does.stays (before _ old new) ▸ before _ old new
  obtain ⟨same, -⟩ | ⟨_, same, version⟩ := does.version <;> rw [same] at opened
  · exact absurd opened old
  cases (List.mem_cons.1 opened).resolve_right old
  rw [version, if_neg new]
  exact raised_new _

end Shipped.Ratchet
