import Shipped.Ratchet.Format
import Shipped.Ratchet.Skipped

/-! # What one call of `decrypt` or `receive` does, in any state -/

namespace Shipped.Ratchet
open Rust Session

attribute [local irreducible] keyAt root_step

/-- The message is within the gap of `chain`, and opens with its key. -/
structure InReach [Ciphers] (limits : Limits) (chain : Chain) (m : Message) (ad p : List U8) : Prop where
  near : m.header.index.toNat ≤ chain.index.toNat + limits.gap.toNat
  live : m.header.index ≠ CHAIN_END
  opens : Session.open (keyAt chain m.header.index) m ad = .ok p

theorem open_ahead_cases [Ciphers] (chain : Chain) (m : Message) (ad : List U8) (ahead : chain.index ≤ m.header.index) :
    (open_ahead chain m ad = .returns (.error .Decryption) ∧ ∀ limits p, ¬InReach limits chain m ad p) ∨
      ∃ p, open_ahead chain m ad = .returns (.ok (seek chain (m.header.index + 1), p)) ∧ m.header.index ≠ CHAIN_END ∧
        Session.open (keyAt chain m.header.index) m ad = .ok p := by
  rw [open_ahead_eq ad ahead]
  split
  · exact .inl ⟨rfl, fun _ _ reach => reach.live ‹_›⟩
  · obtain fails | ⟨_, opens⟩ := open_cases (keyAt chain m.header.index) m ad
    · exact .inl ⟨by rw [fails]; rfl, fun _ _ reach => nomatch fails.symm.trans reach.opens⟩
    · exact .inr ⟨_, by rw [opens]; rfl, ‹_›, opens⟩

/-- The version after `upgrade`. -/
def raised (version : Version) : Version := if version = .One then .Upgraded else version

variable [Curve25519] {r r' : Session.Ratchet} {m : Message} {ad p : List U8} {header : Header}

theorem upgrade_eq (r : Session.Ratchet) : upgrade r = { r with version := raised r.version } := by
  simp only [upgrade, raised, decide_eq_true_eq]
  split <;> rfl

/-- The state once the version has followed an opened message. -/
def followed (r : Session.Ratchet) (header : Header) : Session.Ratchet :=
  { r with version := if header.version = .One then r.version else raised r.version }

/-- The skipped keys after the end of the peer's turn, when the next says that it had `count` messages. -/
def closed (r : Session.Ratchet) (count : U64) : Skipped :=
  match r.receiving with
  | .Chain old => ended r.skipped r.theirs old count
  | .Unanswered _ => r.skipped

/-- The keys that are computed for that. -/
def owed (r : Session.Ratchet) (count : U64) : List Held :=
  match r.receiving with
  | .Chain old => missed r.theirs old (cutoff r.skipped old count)
  | .Unanswered _ => []

theorem Keeps.switch (r : Session.Ratchet) (count : U64) (key : Bytes 32) :
    Keeps r.skipped (owed r count) (note_turn (closed r count) key) := by
  rw [← List.append_nil (owed ..)]
  refine .trans ?_ (.same note_turn_table)
  unfold owed closed
  split
  · exact .ended ..
  · exact .same ⟨rfl, rfl⟩

/-- `switch_turn`, from our turn `ours`. -/
def switched (r : Session.Ratchet) (ours : Sending) (header : Header) (root : Bytes 32) (chain : Chain) : Session.Ratchet :=
  { r with
    root, theirs := header.key, previous := ours.chain.index, sending := none, receiving := .Chain chain
    skipped := note_turn (closed r header.previous) header.key }

theorem switch_turn_eq {ours : Sending} (sending : r.sending = some ours) (header : Header) (root : Bytes 32) (chain : Chain) :
    switch_turn r header root chain = .returns (switched r ours header root chain) := by
  obtain ⟨_, _, _, _, _, _, _, _, _ | _, _⟩ := r <;> cases sending <;> simp only [switch_turn, end_turn_eq] <;> rfl

/-- The state once the message with this header has opened ahead in `chain`. -/
def advanced (r : Session.Ratchet) (header : Header) (chain : Chain) : Session.Ratchet :=
  { r with
    skipped := (missed header.key chain header.index).foldl store r.skipped, receiving := .Chain (seek chain (header.index + 1)) }

def Ahead (r : Session.Ratchet) (header : Header) (chain : Chain) : Prop :=
  r.receiving = .Chain chain ∧ header.key = r.theirs ∧ chain.index ≤ header.index

/-- Neither the newest chain nor the table has the header's key. -/
structure Keyless (r : Session.Ratchet) (header : Header) : Prop where
  behind : ∀ chain, ¬Ahead r header chain
  absent : (header.key, header.index) ∉ r.skipped.keys.map (·.1)

/-- The header is taken for one of a new turn. -/
structure Unknown (r : Session.Ratchet) (header : Header) : Prop where
  other : header.key ≠ r.theirs
  absent : (header.key, header.index) ∉ r.skipped.keys.map (·.1)
  forgotten : header.key ∉ r.skipped.turns.map (·.1)

theorem Unknown.keyless (unknown : Unknown r header) : Keyless r header := ⟨fun _ ahead => unknown.other ahead.2.1, unknown.absent⟩

variable [Hashes]

/-- The root step for the header's turn, in answer to `ours`. -/
structure Begins (r : Session.Ratchet) (header : Header) (ours : Sending) (root : Bytes 32) (chain : Chain) : Prop where
  sending : r.sending = some ours
  step : root_step r.root ours.secret header.key = .ok (root, chain)

theorem root_step_zero {root secret theirs next : Bytes 32} {chain : Chain}
    (step : root_step root secret theirs = .ok (next, chain)) : chain.index = 0 := by rw [root_step_index step]

theorem root_step_first {root secret theirs next : Bytes 32} {chain : Chain}
    (step : root_step root secret theirs = .ok (next, chain)) (i : U64) : chain.index ≤ i := root_step_zero step ▸ Nat.zero_le _

theorem Begins.their_turn {ours root chain} (begins : Begins r header ours root chain) : their_turn r header = .ok (root, chain) := by
  simp only [Session.their_turn, begins.sending, Maybe.ok_or, begins.step]

theorem their_turn_cases (r : Session.Ratchet) (header : Header) :
    (∃ error, their_turn r header = .error error ∧ error ≠ .GapTooLarge ∧ error ≠ .Duplicate) ∨
      ∃ ours root chain, Begins r header ours root chain := by
  rcases sending : r.sending with _ | ours <;> simp only [their_turn, sending, Maybe.ok_or]
  · exact .inl ⟨_, rfl, nofun, nofun⟩
  rcases step : root_step r.root ours.secret header.key with _ | ⟨root, chain⟩
  · simp only [root_step] at step
    split at step <;> cases step
    exact .inl ⟨_, rfl, nofun, nofun⟩
  · exact .inr ⟨_, _, _, sending, step⟩

variable [Ciphers]

/-- The three ways in which a message opens, each with the next state. -/
inductive Opens (r : Session.Ratchet) (m : Message) (ad p : List U8) : Session.Ratchet → Prop where
  | ahead {chain} : Ahead r m.header chain → InReach r.skipped.limits chain m ad p → Opens r m ad p (advanced r m.header chain)
  | late {key} : ((m.header.key, m.header.index), key) ∈ r.skipped.keys → Session.open key m ad = .ok p →
    Opens r m ad p { r with skipped.keys := Table.discard r.skipped.keys (m.header.key, m.header.index) }
  | turn {ours root chain} : Unknown r m.header → Begins r m.header ours root chain → InReach r.skipped.limits chain m ad p →
    Opens r m ad p (advanced (switched r ours m.header root chain) m.header chain)

/-- Why `decrypt` refuses. -/
inductive Refuses (r : Session.Ratchet) (m : Message) (ad : List U8) (error : Error) : Prop where
  | ahead {chain} : Ahead r m.header chain → (∀ p, ¬InReach r.skipped.limits chain m ad p) → error ≠ .Duplicate → Refuses r m ad error
  | late {key} : ((m.header.key, m.header.index), key) ∈ r.skipped.keys → Session.open key m ad = .error .Decryption →
    error = .Decryption → Refuses r m ad error
  | spent {turn} : Keyless r m.header → Table.named r.skipped.turns m.header.key = some turn →
    error = why_spent turn m.header.index → Refuses r m ad error
  | same : Keyless r m.header → m.header.key = r.theirs → error = .Decryption → Refuses r m ad error
  | turn : Unknown r m.header → (∀ ours root chain p, Begins r m.header ours root chain → ¬InReach r.skipped.limits chain m ad p) →
    error ≠ .Duplicate → Refuses r m ad error

/-- The call refuses and changes nothing, or the message opens. -/
inductive Decides (r : Session.Ratchet) (m : Message) (ad : List U8) : Run (Except Error (List U8) × Session.Ratchet) → Prop where
  | refuses {error} : Refuses r m ad error → Decides r m ad (.returns (.error error, r))
  | opens {text after} : Opens r m ad text after → Decides r m ad (.returns (.ok text, after))

theorem receive_turn_spec (unknown : Unknown r m.header) : Decides r m ad (receive_turn r m ad) := by
  simp only [receive_turn, check_gap_eq]
  by_cases near : m.header.index.toNat ≤ (0 : U64).toNat + r.skipped.limits.gap.toNat <;> simp only [near, if_true, if_false]
  case neg => exact .refuses (.turn unknown (fun _ _ _ _ begins reach => near (root_step_zero begins.step ▸ reach.near)) nofun)
  obtain ⟨_, fails, -, other⟩ | ⟨ours, root, chain, begins⟩ := their_turn_cases r m.header
  · simp only [fails]
    exact .refuses (.turn unknown (fun _ _ _ _ begins => nomatch fails.symm.trans begins.their_turn) other)
  obtain ⟨ran, far⟩ | ⟨p, ran, live, opens⟩ := open_ahead_cases chain m ad (root_step_first begins.step _) <;>
    simp only [begins.their_turn, ran, returns_bind, switch_turn_eq begins.sending, keep_eq]
  · exact .refuses (.turn unknown (fun _ _ _ _ other => by cases begins.their_turn.symm.trans other.their_turn; exact far _ _) nofun)
  · exact .opens (.turn unknown begins ⟨root_step_zero begins.step ▸ near, live, opens⟩)

theorem use_key_behind (behind : ∀ chain, ¬Ahead r m.header chain) : use_key r m ad =
    match Table.named r.skipped.keys (m.header.key, m.header.index), Table.named r.skipped.turns m.header.key with
    | some key, _ => (match Session.open key m ad with
      | .error error => .returns (.error error, r)
      | .ok p => .returns (.ok p, { r with skipped.keys := Table.discard r.skipped.keys (m.header.key, m.header.index) }))
    | none, some turn => .returns (.error (why_spent turn m.header.index), r)
    | none, none => if m.header.key = r.theirs then .returns (.error .Decryption, r) else receive_turn r m ad := by
  have unit (call : Run (Except Error (List U8) × Session.Ratchet)) : call.bind (fun x => .returns (x.1, x.2)) = call := by
    cases call <;> rfl
  simp only [use_key, unit, decide_eq_true_eq, Bool.and_eq_true]
  cases Table.named r.skipped.keys (m.header.key, m.header.index) <;> cases Table.named r.skipped.turns m.header.key <;>
    dsimp only <;> split <;> first | exact if_neg fun h => behind _ ⟨‹_›, h⟩ | rfl

theorem use_key_spec (r : Session.Ratchet) (m : Message) (ad : List U8) : Decides r m ad (use_key r m ad) := by
  by_cases ahead : ∃ chain, Ahead r m.header chain
  · obtain ⟨chain, ahead⟩ := ahead
    have ⟨receiving, same, ordered⟩ := ahead
    simp only [use_key, receiving, eq_true same, ordered, decide_true, Bool.and_self, if_true, check_gap_eq]
    by_cases near : m.header.index.toNat ≤ chain.index.toNat + r.skipped.limits.gap.toNat <;> simp only [near, if_true, if_false]
    case neg => exact .refuses (.ahead ahead (fun _ reach => near reach.near) nofun)
    obtain ⟨ran, far⟩ | ⟨p, ran, live, opens⟩ := open_ahead_cases chain m ad ordered <;> simp only [ran, returns_bind, keep_eq]
    · exact .refuses (.ahead ahead (far _) nofun)
    · exact .opens (.ahead ahead ⟨near, live, opens⟩)
  rw [not_exists] at ahead
  rw [use_key_behind ahead]
  split
  next key held =>
    obtain fails | ⟨_, opens⟩ := open_cases key m ad
    · exact fails ▸ .refuses (.late (named_mem held) fails rfl)
    · exact opens ▸ .opens (.late (named_mem held) opens)
  next absent known => exact .refuses (.spent ⟨ahead, named_eq_none.1 absent⟩ known rfl)
  next absent forgotten =>
    split
    · exact .refuses (.same ⟨ahead, named_eq_none.1 absent⟩ ‹_› rfl)
    · exact receive_turn_spec ⟨‹_›, named_eq_none.1 absent, named_eq_none.1 forgotten⟩

theorem decrypt_cases (r : Session.Ratchet) (m : Message) (ad : List U8) :
    (∃ error, decrypt r m ad = .returns (.error error, r) ∧ Refuses r m ad error) ∨
      ∃ p r', decrypt r m ad = .returns (.ok p, followed r' m.header) ∧ Opens r m ad p r' := by
  have spec := use_key_spec r m ad
  rw [decrypt]
  generalize use_key r m ad = call at spec
  cases spec with
  | refuses refuses => exact .inl ⟨_, rfl, refuses⟩
  | opens opens =>
    refine .inr ⟨_, _, ?_, opens⟩
    by_cases old : m.header.version = .One <;> simp [followed, upgrade_eq, old]

theorem decrypt_ahead {chain : Chain} (ahead : Ahead r m.header chain) (reach : InReach r.skipped.limits chain m ad p) :
    decrypt r m ad = .returns (.ok p, followed (advanced r m.header chain) m.header) := by
  have ⟨receiving, same, ordered⟩ := ahead
  have used : use_key r m ad = .returns (.ok p, advanced r m.header chain) := by
    simp only [use_key, receiving, eq_true same, ordered, decide_true, Bool.and_self, if_true, check_gap_eq, reach.near,
      open_ahead_eq ad ordered, if_neg reach.live, reach.opens, keep_eq]
    rfl
  by_cases old : m.header.version = .One <;> simp [decrypt, used, followed, upgrade_eq, old]

theorem use_key_unknown (unknown : Unknown r m.header) : use_key r m ad = receive_turn r m ad := by
  simp only [use_key_behind unknown.keyless.behind, named_eq_none.2 unknown.absent, named_eq_none.2 unknown.forgotten, if_neg unknown.other]

theorem decrypt_turn {ours root chain} (unknown : Unknown r m.header) (begins : Begins r m.header ours root chain)
    (reach : InReach r.skipped.limits chain m ad p) :
    decrypt r m ad = .returns (.ok p, followed (advanced (switched r ours m.header root chain) m.header chain) m.header) := by
  have used : use_key r m ad = .returns (.ok p, advanced (switched r ours m.header root chain) m.header chain) := by
    simp only [use_key_unknown unknown, receive_turn, check_gap_eq, if_pos (root_step_zero begins.step ▸ reach.near), begins.their_turn,
      open_ahead_eq ad (root_step_first begins.step _), if_neg reach.live, reach.opens, switch_turn_eq begins.sending, keep_eq]
    rfl
  by_cases old : m.header.version = .One <;> simp [decrypt, used, followed, upgrade_eq, old]

omit [Hashes] [Ciphers] [Curve25519] in
theorem why_spent_cases (turn : PastTurn) (index : U64) : why_spent turn index ≠ .GapTooLarge ∧ (why_spent turn index = .Duplicate →
    index < turn.length ∧ ¬(turn.first_dropped ≤ index ∧ index ≤ turn.last_dropped)) := by
  simp only [why_spent, decide_eq_true_eq, Bool.and_eq_true]
  repeat' split
  all_goals simp_all

theorem Refuses.unknown (refuses : Refuses r m ad .GapTooLarge) (other : m.header.key ≠ r.theirs) : Unknown r m.header := by
  cases refuses with
  | ahead ahead => exact absurd ahead.2.1 other
  | late _ _ error | same _ _ error => cases error
  | spent _ _ error => exact absurd error.symm (why_spent_cases ..).1
  | turn unknown => exact unknown

theorem receive_opens (decrypted : decrypt r m ad = .returns (.ok p, r')) : receive r m ad = .returns (.ok (some p), r') := by
  simp only [receive, decrypted, returns_bind]

/-- `receive` refuses and changes nothing, opens the message as `decrypt` does, or takes up a turn on its voucher. -/
theorem receive_cases (r : Session.Ratchet) (m : Message) (ad : List U8) :
    (∃ error, receive r m ad = .returns (.error error, r) ∧ (error = .Duplicate → Refuses r m ad error)) ∨
    (∃ p r', receive r m ad = .returns (.ok (some p), followed r' m.header) ∧ Opens r m ad p r') ∨
    ∃ ours root chain, receive r m ad = .returns (.ok none, switched r ours m.header root chain) ∧ Unknown r m.header ∧
      Begins r m.header ours root chain ∧ is_vouched root m.header := by
  obtain ⟨error, ran, refuses⟩ | ⟨p, r', ran, opens⟩ := decrypt_cases r m ad
  case inr => exact .inr (.inl ⟨p, r', receive_opens ran, opens⟩)
  simp only [receive, ran, returns_bind]
  cases error
  case GapTooLarge =>
    simp only [join_turn, Bool.or_eq_true, decide_eq_true_eq]
    split
    · exact .inl ⟨_, rfl, nofun⟩
    have unknown := refuses.unknown fun same => ‹¬_› (Or.inl same)
    obtain ⟨_, fails, -, other⟩ | ⟨ours, root, chain, begins⟩ := their_turn_cases r m.header
    · simp only [fails]
      exact .inl ⟨_, rfl, (absurd · other)⟩
    simp only [begins.their_turn, switch_turn_eq begins.sending]
    cases vouched : is_vouched root m.header
    · exact .inl ⟨_, rfl, nofun⟩
    · exact .inr (.inr ⟨_, _, _, rfl, unknown, begins, vouched⟩)
  all_goals exact .inl ⟨_, rfl, fun _ => refuses⟩

theorem decrypt_safe (r : Session.Ratchet) (m : Message) (ad : List U8) : Safe (decrypt r m ad) := by
  obtain ⟨_, ran, -⟩ | ⟨_, _, ran, -⟩ := decrypt_cases r m ad <;> exact ⟨_, ran⟩

theorem receive_safe (r : Session.Ratchet) (m : Message) (ad : List U8) : Safe (receive r m ad) := by
  obtain ⟨_, ran, -⟩ | ⟨_, _, ran, -⟩ | ⟨_, _, _, ran, -⟩ := receive_cases r m ad <;> exact ⟨_, ran⟩

theorem decrypt_refused {error : Error} (refused : decrypt r m ad = .returns (.error error, r')) : r' = r := by
  obtain ⟨_, ran, -⟩ | ⟨_, _, ran, -⟩ := decrypt_cases r m ad <;> cases ran.symm.trans refused
  rfl

theorem receive_refused {error : Error} (refused : receive r m ad = .returns (.error error, r')) : r' = r := by
  obtain ⟨_, ran, -⟩ | ⟨_, _, ran, -⟩ | ⟨_, _, _, ran, -⟩ := receive_cases r m ad <;> cases ran.symm.trans refused
  rfl

end Shipped.Ratchet
