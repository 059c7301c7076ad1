import Shipped.Ratchet.Places
import Shipped.Ratchet.Refines

/-! # What holds of every run of one side: it goes on, its queue is bounded, and keys and messages serve once -/

namespace Shipped.Ratchet
open Rust Session

variable [Hashes] [Ciphers] [Curve25519] {side : Side}

theorem after_bounded {side' : Side} {call : Call} (ran : side.after call = .returns side')
    (bounded : side.ratchet.skipped.length ≤ MAX_SKIPPED_KEYS) : side'.ratchet.skipped.length ≤ MAX_SKIPPED_KEYS := by
  cases call with
  | forget => cases ran; exact Nat.zero_le _
  | decrypt bytes =>
    obtain ⟨_ | m, -, ran⟩ := bind_eq_returns.1 ran
    · cases ran; exact bounded
    obtain ⟨_, decrypted, -⟩ | ⟨_, _, decrypted, opens⟩ := decrypt_cases side.ratchet m <;> simp only [decrypted] at ran <;> cases ran
    · exact bounded
    rw [Side.logOpened_ratchet]
    cases opens with
    | ahead _ _ _ _ _ keeps | turn _ _ _ _ _ _ keeps => exact keeps.bounded bounded
    | late => exact Nat.le_trans (List.length_eraseIdx_le ..) bounded
  | encrypt p fresh =>
    obtain ⟨_, encrypted, ran⟩ := bind_eq_returns.1 ran
    obtain ⟨_, same, -⟩ | ⟨_, _, -, -, -, same⟩ := encrypt_cases side.ratchet p fresh <;> rw [same] at encrypted
    · cases encrypted; cases ran; exact bounded
    obtain ⟨_, -, ⟨⟩⟩ := bind_eq_returns.1 encrypted
    obtain ⟨_ | _, -, ⟨⟩⟩ := bind_eq_returns.1 ran
    exact bounded

variable [Kems]

theorem bounded : SkippedBounded := by
  refine ⟨fun side reached => ?_, fun _ _ _ => after_bounded⟩
  induction reached with
  | initiate initiated =>
    obtain ⟨_, _, _, _, _, rfl⟩ := initiated.model
    exact Nat.zero_le _
  | @accept responder m info _ accepts =>
    obtain ⟨_, _, _, accepted, rfl⟩ := accepts
    obtain ⟨ran, -⟩ | ⟨_, ran, -⟩ | ⟨_, _, _, _, _, _, _, _, _, -, -, -, -, keeps, ran⟩ := accept_cases responder m info <;>
      cases ran.symm.trans accepted
    rw [Side.logOpened_ratchet]
    exact keeps.bounded (Nat.zero_le _)
  | call _ ran ih => exact after_bounded ran ih

theorem Reached.model (reached : Reached side) : ∃ M : Model, side = M.side ∧ M.Sound ∧ M.Tidy := by
  induction reached with
  | initiate initiated =>
    obtain ⟨id, peer, root, prekey, first, rfl⟩ := initiated.model
    exact ⟨{ id, peer, root, prekey, first }, rfl, fun _ => rfl, .new⟩
  | @accept _ m _ _ accepts =>
    obtain ⟨_, _, _, _, _, N, -, same, sound, moves, -⟩ := accepts.moves (heard := fun _ => True) trivial m.header.key
    exact ⟨N, same, sound, moves.keep Move.tidy .new⟩
  | call _ ran ih =>
    obtain ⟨M, rfl, sound, tidy⟩ := ih
    obtain ⟨N, same, moves⟩ := after_moves (heard := fun _ => True) sound ran fun _ _ => trivial
    exact ⟨N, same, moves.keep Move.sound sound, moves.keep Move.tidy tidy⟩

theorem goes_on : RunsGoOn := fun side call reached fits => by
  obtain ⟨M, rfl, -⟩ := reached.model
  cases call with
  | forget => exact safe_returns _
  | decrypt bytes =>
    refine safe_bind (parse_safe _) fun parsed _ => ?_
    rcases parsed with _ | m
    · exact safe_returns _
    obtain ⟨_, ran, -⟩ | ⟨_, _, ran, -⟩ := decrypt_cases M.side.ratchet m <;> simp only [ran] <;> exact safe_returns _
  | encrypt p fresh =>
    refine safe_bind (encrypt_safe fresh M.header_fits (fits _ _ rfl)) fun _ encrypted => ?_
    obtain ⟨_, same, -⟩ | ⟨ours, _, -, -, -, same⟩ := encrypt_cases M.side.ratchet p fresh <;> rw [same] at encrypted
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
  rintro ⟨a, opened, b, -, p, q, same, other, names, names', opens, opens'⟩
  rw [Names, ← same] at names'
  rw [OpensWith, ← same] at opens'
  exact other (congrArg _ (differ p q (.inr ⟨a, opened, names⟩) (.inr ⟨a, opened, names'⟩)
    (one a opened p q _ _ names names' opens opens')))

end Shipped.Ratchet
