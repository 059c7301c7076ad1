import Shipped.Ratchet.Places
import Shipped.Ratchet.Refines

/-! # What holds of every run of one side: it goes on, its table is bounded, and keys and messages serve once -/

namespace Shipped.Ratchet
open Rust Session

variable [Hashes] [Ciphers] [Curve25519] {side : Side}

omit [Hashes] [Ciphers] [Curve25519] in
theorem Keeps.within {old kept : Skipped} {new : List Held} (keeps : Keeps old new kept) (within : Within old) : Within kept := by
  rw [Within, keeps.limits]
  exact ⟨keeps.bounded within.2 within.1, within.2⟩

theorem Does.within {side' : Side} {call : Call} (does : Does side call side')
    (finite : ∀ limits, call = .limit limits → limits.keys ≠ CHAIN_END) (within : Within side.ratchet.skipped) :
    Within side'.ratchet.skipped := by
  cases does with
  | nothing | sends | welcomes | upgrades => exact within
  | forgets | limits =>
    simp only [Within, trim_table, List.length_drop] at within ⊢
    exact ⟨by bv_omega, by first | exact within.2 | exact finite _ rfl⟩
  | joins => exact (Keeps.switch ..).within within
  | opens opens =>
    cases opens with
    | ahead => exact (Keeps.store ..).within within
    | late => exact ⟨Nat.le_trans (List.length_filter_le ..) within.1, within.2⟩
    | turn => exact ((Keeps.switch ..).trans (.store ..)).within within

variable [Kems]

theorem bounded : SkippedBounded := by
  refine ⟨fun _ initiated finite => ?_, fun _ _ _ _ _ accepts finite => ?_, fun _ _ _ ran finite =>
    afterAll_keeps (holds := fun side => Within side.ratchet.skipped) ran fun _ made _ _ does => does.within fun _ same => finite _ (same ▸ made)⟩
  · obtain ⟨_, _, _, _, _, _, _, _, rfl⟩ := initiated.shape
    exact ⟨Nat.zero_le _, finite⟩
  · obtain ⟨_, _, _, _, _, _, _, _, _, -, -, -, does⟩ := accepts.does
    exact does.within nofun ⟨Nat.zero_le _, finite⟩

theorem Reached.model (reached : Reached side) : ∃ M : Model, side = M.side ∧ M.Sound ∧ M.Tidy := by
  induction reached with
  | initiate initiated =>
    obtain ⟨id, peer, version, exporter, root, prekey, first, limits, rfl⟩ := initiated.model
    exact ⟨{ id, peer, version, exporter, root, prekey, first, limits }, rfl, fun _ => rfl, .new⟩
  | @accept _ m _ _ _ accepts =>
    obtain ⟨_, _, _, _, _, _, _, N, -, same, sound, moves, -⟩ := accepts.moves (heard := fun _ => True) trivial m.header.key
    exact ⟨N, same, sound, moves.keep Move.tidy .new⟩
  | call _ ran ih =>
    obtain ⟨M, rfl, sound, tidy⟩ := ih
    obtain ⟨N, same, moves⟩ := (after_does ran).moves (heard := fun _ => True) sound (fun _ _ => trivial)
      fun header _ => ⟨(⟨header, [], []⟩, []), trivial, rfl, rfl⟩
    exact ⟨N, same, moves.keep Move.sound sound, moves.keep Move.tidy tidy⟩

theorem goes_on : RunsGoOn := fun side call reached fits => by
  obtain ⟨M, rfl, -⟩ := reached.model
  cases call with
  | forget | upgrade | limit => simp only [Side.after, forget_eq, set_limits_eq, returns_bind, safe_returns]
  | decrypt | receive =>
    refine safe_bind (parse_safe _) fun parsed _ => ?_
    cases parsed
    · exact safe_returns _
    refine safe_bind (by first | apply decrypt_safe | apply receive_safe) fun result _ => ?_
    split <;> exact safe_returns _
  | encrypt p ad fresh =>
    refine safe_bind (encrypt_safe fresh M.header_fits (fits _ _ _ rfl).1 (fits _ _ _ rfl).2) fun _ encrypted => ?_
    obtain ⟨_, same, -⟩ | ⟨ours, _, -, -, -, same⟩ := encrypt_cases M.side.ratchet p ad fresh <;> rw [same] at encrypted
    · cases encrypted; exact safe_returns _
    obtain ⟨_, sealed, ⟨⟩⟩ := bind_eq_returns.1 encrypted
    simp only [parse_seal (M.header_formed ours) sealed]
    exact safe_returns _

theorem places : PlacesOnce := fun side reached => by
  obtain ⟨M, rfl, -, tidy⟩ := reached.model
  refine ⟨M.sent, M.opened, ⟨rfl, rfl, fun use sent => ?_, fun use opened => ?_⟩, ?_⟩
  · have sealed := tidy.sealed use sent
    exact ⟨⟨tidy.sent_turn sent, sealed.key, sealed.index⟩, sealed.sealed⟩
  · have opens := tidy.opens use opened
    exact ⟨⟨tidy.opened_turn opened, opens.key, opens.index⟩, opens.opens⟩
  · rw [List.map_append, List.nodup_append]
    refine ⟨tidy.out.nodup, (List.nodup_append.1 tidy.into.nodup).1, ?_⟩
    rintro place sent _ opened rfl
    exact tidy.apart _ (tidy.out.within _ sent) (tidy.into.within _ (List.mem_append_left _ opened))

theorem keys : KeysOnce := fun side reached differ => by
  obtain ⟨sent, opened, placed, once⟩ := places side reached
  have named : ∀ use ∈ sent ++ opened, side.Named use.1 := List.forall_mem_append.2
    ⟨fun use h => .inl ⟨use.2, placed.sent_eq ▸ List.mem_map_of_mem h, (placed.sealed use h).1⟩,
      fun use h => .inr ⟨use.2, placed.opened_eq ▸ List.mem_map_of_mem h, (placed.opens use h).1⟩⟩
  exact ⟨sent, opened, placed, List.pairwise_map.2 <| (List.pairwise_map.1 once).imp_of_mem
    fun a b other same => other (differ _ _ (named _ a) (named _ b) same)⟩

theorem two_turns : ReplayNeedsTwoTurns := fun side reached => Classical.or_iff_not_imp_right.2 fun none => by
  obtain ⟨sent, opened, placed, once⟩ := places side reached
  rw [placed.opened_eq, List.map_map]
  refine List.pairwise_map.2 <| (List.pairwise_append.1 (List.pairwise_map.1 once)).2.1.imp_of_mem ?_
  intro ⟨p, a⟩ ⟨q, b⟩ first second other (same : a.message = b.message)
  have ⟨names, opens⟩ := placed.opens _ first
  have ⟨names', opens'⟩ := placed.opens _ second
  refine none ⟨a, placed.opened_eq ▸ List.mem_map_of_mem first, b, placed.opened_eq ▸ List.mem_map_of_mem second, p, q, same,
    fun turn => other ?_, names, names', opens, opens'⟩
  have index : p.index = q.index := names.2.2.symm.trans (same ▸ names'.2.2)
  cases p; cases q; cases turn; cases index; rfl

theorem replays : NoReplay := fun side reached differ one => (two_turns side reached).resolve_right <| by
  rintro ⟨a, opened, b, opened', p, q, same, other, names, names', opens, opens'⟩
  exact other (congrArg _ (differ p q (.inr ⟨a, opened, names⟩) (.inr ⟨b, opened', names'⟩)
    (one a opened b opened' same p q _ _ names names' opens opens')))

end Shipped.Ratchet
