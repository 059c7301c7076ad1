import Shipped.Ratchet.Agreement

/-! # However many messages are lost, the peer's next turn is taken up, at a bounded cost -/

namespace Shipped.Ratchet
open Rust Session

attribute [local irreducible] keyAt root_step

theorem ended_eq (s : Skipped) (key : Bytes 32) (chain : Chain) (length : U64) : ∃ turns dropped,
    ended s key chain length = { (missed key chain (cutoff s chain length)).foldl store s with turns, dropped } := by
  have rest (a b : Skipped) (same : a.keys = b.keys ∧ a.limits = b.limits) : ∃ turns dropped, a = { b with turns, dropped } :=
    ⟨a.turns, a.dropped, by rw [← same.1, ← same.2]⟩
  apply rest
  simp only [ended, noteLength_table]
  split <;> simp

variable [Curve25519] [Hashes] [Ciphers]

theorem cost : CostBounded where
  ending s key chain length :=
    have ⟨turns, dropped, same⟩ := ended_eq s key chain length
    ⟨cutoff s chain length, _, turns, dropped, toNat_cutoff .., keep_eq .., (end_turn_eq ..).trans (congrArg _ same)⟩
  ahead r m ad chain receiving same ordered := by
    simp only [use_key, receiving, eq_true same, ordered, decide_true, Bool.and_self, if_true, check_gap_eq]
    by_cases near : m.header.index.toNat ≤ chain.index.toNat + r.skipped.limits.gap.toNat <;> simp only [near, if_true, if_false]
    exact congrArg _ (funext fun result => by obtain _ | ⟨_, _⟩ := result <;> rfl)
  turn r m ad root chain begun := by
    have zero : chain.index = 0 := by
      obtain ⟨_, fails, -⟩ | ⟨_, _, _, begins⟩ := their_turn_cases r m.header
      · cases fails.symm.trans begun
      · cases begins.their_turn.symm.trans begun
        exact root_step_zero begins.step
    simp only [receive_turn, check_gap_eq, begun, zero]
    by_cases near : m.header.index.toNat ≤ (0 : U64).toNat + r.skipped.limits.gap.toNat <;> simp only [near, if_true, if_false]
    exact congrArg _ (funext fun result => by obtain _ | ⟨_, _⟩ := result <;> rfl)

theorem receive_far {r : Session.Ratchet} {m ad ours root chain} (unknown : Unknown r m.header) (begins : Begins r m.header ours root chain)
    (far : r.skipped.limits.gap < m.header.index) (new : m.header.version ≠ .One) (vouched : is_vouched root m.header) :
    receive r m ad = .returns (.ok none, switched r ours m.header root chain) := by
  have gap : check_gap r.skipped.limits 0 m.header.index = .error .GapTooLarge := (check_gap_eq ..).trans (if_neg (by bv_omega))
  have refused : decrypt r m ad = .returns (.error .GapTooLarge, r) := by
    simp only [decrypt, use_key_unknown unknown, receive_turn, gap, returns_bind]
  simp only [receive, refused, returns_bind, join_turn, unknown.other, new, begins.their_turn, vouched, switch_turn_eq begins.sending]
  rfl

variable [Kems] {start : Session.Ratchet} {a b : Side} {entry : Entry}

/-- A side that has one more turn than before has all of the peer's. -/
theorem Conversation.caught_up {b' : Side} {turn : Turn} (before : Conversation start a b) (after : Conversation start a b') (laws : Laws)
    (more : b'.theirs = turn :: b.theirs) : b'.theirs = a.ours := by
  obtain same | behind := (agree laws _ _ _ after).2
  · exact same.symm
  obtain old | old := (agree laws _ _ _ before).2 <;> have := congrArg List.length old <;> have := congrArg List.length behind <;>
    simp only [more, List.length_tail, List.length_cons] at * <;> omega

theorem near_turn (laws : Laws) : NewTurnOpens := by
  intro start a b entry ⟨conversation, sent, new⟩ near
  obtain ⟨A, B, rfl, rfl, -, sound, joint⟩ := conversation.model laws
  obtain ⟨use, said, rfl⟩ := List.mem_map.1 sent
  obtain ⟨unknown, _, begins⟩ := joint.begins sound conversation.reached.2.remembers said new
  have sealed := joint.left.sealed _ said
  have ran := opensTo (b := B.side) sealed.parses (decrypt_turn unknown begins (sealed.first_reach laws near))
  rw [show (followed (advanced (switched ..) ..) _).theirs = use.2.message.header.key from rfl,
    begins.theirTurn (side := B.side) unknown.other] at ran
  have after := (conversation.swap.call ran.1 (conversation.taken laws sent (.inr ⟨_, rfl, new⟩))).swap
  exact ⟨_, ran, after, conversation.caught_up after laws rfl⟩

theorem far_turn (laws : Laws) : FarTurnTakenUp := by
  intro start a b entry ⟨conversation, sent, new⟩ far two
  obtain ⟨A, B, rfl, rfl, -, sound, joint⟩ := conversation.model laws
  obtain ⟨use, said, rfl⟩ := List.mem_map.1 sent
  obtain ⟨unknown, ours, begins⟩ := joint.begins sound conversation.reached.2.remembers said new
  obtain ⟨_, -, -, vouched⟩ := joint.first_of_turn said new
  have received := receive_far (r := B.side.ratchet) (ad := use.2.ad) unknown begins far two (vouched two)
  have ran : B.side.after (.receive use.2.bytes use.2.ad) = .returns (B.side.logTaken
      (switched B.side.ratchet ours use.2.message.header A.root use.1.turn.chain)
      [⟨B.side.steps, use.2.message.header.key, use.1.turn.chain.state⟩] use.2.message use.2.ad none) := by
    simp only [Side.after, (joint.left.sealed _ said).parses, returns_bind, received, switched_theirs,
      begins.theirTurn (side := B.side) unknown.other]
  have after := (conversation.swap.call ran (conversation.taken laws sent (.inr ⟨_, rfl, new⟩))).swap
  exact ⟨_, ran, rfl, rfl, after, conversation.caught_up after laws rfl⟩

theorem far_start (laws : Laws) : FarStartWelcomed := by
  intro start a responder terms calling matched entry sent far two
  obtain ⟨_, r, first, -, answered, -, vouched⟩ := calling.answers laws terms matched sent
  refine ⟨r, Mudh.use_up responder first, ?_⟩
  simp only [welcome, BitVec.not_le.2 far, two, answered, returns_bind, vouched two]
  rfl

end Shipped.Ratchet
