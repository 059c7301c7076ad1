import Shipped.Ratchet.Chain
import Shipped.Ratchet.Format

/-! # What one call of `encrypt`, `decrypt` or `accept` does, in any state -/

namespace Shipped.Ratchet
open Rust Session

attribute [local irreducible] keyAt root_step

variable [Hashes] [Ciphers] [Curve25519] {r : Session.Ratchet} {m : Message}

/-! ## `decrypt` -/

/-- The keys that the peer's turn still owes, when the next turn says that it had `count` messages. -/
def owed (r : Session.Ratchet) (count : U64) : Skipped :=
  match r.receiving with
  | .Chain old => missed r.theirs old count
  | .Unanswered _ => []

/-- The three ways in which a message opens, each with the next state. -/
inductive Opens (r : Session.Ratchet) (m : Message) (p : List U8) : Session.Ratchet → Prop where
  | ahead {chain kept} : r.receiving = .Chain chain → m.header.key = r.theirs → chain.index ≤ m.header.index →
    m.header.index ≠ CHAIN_END → Session.open (keyAt chain m.header.index) m = .ok p →
    Keeps r.skipped (missed m.header.key chain m.header.index) kept →
    Opens r m p { r with skipped := kept, receiving := .Chain (seek chain (m.header.index + 1)) }
  | late {n held} : r.skipped[n]? = some held → held.ratchet_key = m.header.key → held.index = m.header.index →
    Session.open held.key m = .ok p → Opens r m p { r with skipped := r.skipped.eraseIdx n }
  | turn {ours root chain kept} : m.header.key ≠ r.theirs → r.sending = some ours →
    root_step r.root ours.secret m.header.key = .ok (root, chain) → m.header.index ≠ CHAIN_END →
    Session.open (keyAt chain m.header.index) m = .ok p →
    (∀ held ∈ r.skipped, ¬(held.ratchet_key = m.header.key ∧ held.index = m.header.index)) →
    Keeps r.skipped (owed r m.header.previous ++ missed m.header.key chain m.header.index) kept →
    Opens r m p { r with
      root, skipped := kept, theirs := m.header.key, previous := ours.chain.index, sending := none
      receiving := .Chain (seek chain (m.header.index + 1)) }

/-- The message is within the gap of `chain`, and opens with its key. -/
def InReach (chain : Chain) (m : Message) : Prop :=
  m.header.index.toNat ≤ chain.index.toNat + MAX_GAP.toNat ∧ m.header.index ≠ CHAIN_END ∧
    ∃ p, Session.open (keyAt chain m.header.index) m = .ok p

def Ahead (r : Session.Ratchet) (m : Message) (chain : Chain) : Prop :=
  r.receiving = .Chain chain ∧ m.header.key = r.theirs ∧ chain.index ≤ m.header.index

def Begins (r : Session.Ratchet) (m : Message) : Prop :=
  (∀ old, r.receiving = .Chain old → m.header.previous.toNat ≤ old.index.toNat + MAX_GAP.toNat) ∧
    ∃ ours root chain, r.sending = some ours ∧ root_step r.root ours.secret m.header.key = .ok (root, chain) ∧ InReach chain m

/-- Whichever way `decrypt` tries, the message passes. -/
structure Openable (r : Session.Ratchet) (m : Message) : Prop where
  ahead : ∀ chain, Ahead r m chain → InReach chain m
  late : ∀ held ∈ r.skipped, held.ratchet_key = m.header.key → held.index = m.header.index → ∃ p, Session.open held.key m = .ok p
  turn : (∀ chain, ¬Ahead r m chain) → (∀ held ∈ r.skipped, ¬(held.ratchet_key = m.header.key ∧ held.index = m.header.index)) →
    m.header.key ≠ r.theirs ∧ Begins r m

/-- The call refuses and changes nothing, which `passes` rules out, or the message opens. -/
inductive Decides (r : Session.Ratchet) (m : Message) (passes : Prop) : Run (Except Error (List U8) × Session.Ratchet) → Prop where
  | refuses {error} : ¬passes → Decides r m passes (.returns (.error error, r))
  | opens {p r'} : Opens r m p r' → Decides r m passes (.returns (.ok p, r'))

omit [Hashes] [Curve25519] in
theorem open_ahead_cases (chain : Chain) (m : Message) (ahead : chain.index ≤ m.header.index) :
    (∃ error, open_ahead chain m = .returns (.error error) ∧ ¬InReach chain m) ∨
      ∃ p, open_ahead chain m = .returns (.ok (seek chain (m.header.index + 1), p)) ∧ m.header.index ≠ CHAIN_END ∧
        Session.open (keyAt chain m.header.index) m = .ok p := by
  rw [open_ahead_eq ahead, InReach]
  split
  · exact .inl ⟨_, rfl, fun reach => reach.2.1 ‹_›⟩
  · cases Session.open (keyAt chain m.header.index) m
    · exact .inl ⟨_, rfl, nofun⟩
    · exact .inr ⟨_, rfl, ‹_›, rfl⟩

omit [Ciphers] in
theorem root_step_zero {root secret theirs next : Bytes 32} {chain : Chain}
    (step : root_step root secret theirs = .ok (next, chain)) : chain.index = 0 := by rw [root_step_index step]

theorem receive_turn_spec {passes : Prop} (other : m.header.key ≠ r.theirs) (begins : passes → Begins r m)
    (absent : ∀ held ∈ r.skipped, ¬(held.ratchet_key = m.header.key ∧ held.index = m.header.index)) :
    Decides r m passes (receive_turn r m) := by
  simp only [receive_turn, check_gap_eq]
  by_cases near : m.header.index.toNat ≤ (0 : U64).toNat + MAX_GAP.toNat <;> simp only [near, if_true, if_false]
  case neg => exact .refuses fun h => let ⟨_, _, _, _, _, step, reach⟩ := begins h; near (root_step_zero step ▸ reach.1)
  have : (∃ first, r.receiving = .Unanswered first) ∨ ∃ old, r.receiving = .Chain old ∧
      (m.header.previous.toNat ≤ old.index.toNat + MAX_GAP.toNat ∨ ¬m.header.previous.toNat ≤ old.index.toNat + MAX_GAP.toNat) := by
    cases r.receiving
    · exact .inl ⟨_, rfl⟩
    · exact .inr ⟨_, rfl, Decidable.em _⟩
  obtain ⟨_, receiving⟩ | ⟨old, receiving, gap | gap⟩ := this <;> simp only [receiving] <;> try simp only [gap, if_true, if_false]
  case pos.inr.inr => exact .refuses fun h => gap ((begins h).1 _ receiving)
  all_goals
    rcases sending : r.sending with _ | ours <;> simp only [Maybe.ok_or]
    · exact .refuses fun h => by simpa [sending] using (begins h).2
    rcases step : root_step r.root ours.secret m.header.key with _ | ⟨root, chain⟩ <;> dsimp only
    · exact .refuses fun h => by simpa [sending, step] using (begins h).2
    obtain ⟨_, ran, far⟩ | ⟨p, ran, live, opens⟩ := open_ahead_cases chain m (by simp [root_step_zero step, BitVec.le_def]) <;>
      simp only [ran, returns_bind]
    · exact .refuses fun h => far (by simpa [sending, step, and_assoc] using (begins h).2)
  · obtain ⟨kept, ran, keeps⟩ := keep_spec r.skipped m.header.key chain m.header.index
    simp only [ran, returns_bind]
    exact .opens (.turn other sending step live opens absent (by simpa only [owed, receiving, List.nil_append] using keeps))
  · obtain ⟨between, first, owes⟩ := keep_spec r.skipped r.theirs old m.header.previous
    obtain ⟨kept, second, keeps⟩ := keep_spec between m.header.key chain m.header.index
    simp only [first, second, returns_bind]
    exact .opens (.turn other sending step live opens absent (by simpa only [owed, receiving] using owes.trans keeps))

theorem decrypt_spec (r : Session.Ratchet) (m : Message) : Decides r m (Openable r m) (decrypt r m) := by
  by_cases ahead : ∃ chain, Ahead r m chain
  · obtain ⟨chain, ahead⟩ := ahead
    have ⟨receiving, same, ordered⟩ := ahead
    simp only [decrypt, receiving, eq_true same, ordered, decide_true, Bool.and_self, if_true, check_gap_eq]
    by_cases near : m.header.index.toNat ≤ chain.index.toNat + MAX_GAP.toNat <;> simp only [near, if_true, if_false]
    case neg => exact .refuses fun h => near (h.ahead _ ahead).1
    obtain ⟨_, ran, far⟩ | ⟨p, ran, live, opens⟩ := open_ahead_cases chain m ordered <;> simp only [ran, returns_bind]
    · exact .refuses fun h => far (h.ahead _ ahead)
    obtain ⟨kept, ran, keeps⟩ := keep_spec r.skipped m.header.key chain m.header.index
    simp only [ran, returns_bind]
    exact .opens (.ahead receiving same ordered live opens keeps)
  rw [not_exists] at ahead
  have search := find_skipped_spec r.skipped m.header
  rcases found : find_skipped r.skipped m.header with _ | n <;> rw [found] at search
  · have : decrypt r m = if m.header.key = r.theirs then .returns (.error .Decryption, r) else receive_turn r m := by
      have unit (call : Run (Except Error (List U8) × Session.Ratchet)) : call.bind (fun x => .returns (x.1, x.2)) = call := by
        cases call <;> rfl
      simp only [decrypt, found, unit, decide_eq_true_eq, Bool.and_eq_true]
      split
      · exact if_neg fun h => ahead _ ⟨‹_›, h⟩
      · rfl
    rw [this]
    split
    · exact .refuses fun h => (h.turn ahead search).1 ‹_›
    · exact receive_turn_spec ‹_› (fun h => (h.turn ahead search).2) search
  · obtain ⟨held, there, key, index⟩ := search
    have : decrypt r m = match Session.open held.key m with
        | .error error => .returns (.error error, r)
        | .ok p => .returns (.ok p, { r with skipped := r.skipped.eraseIdx n }) := by
      simp only [decrypt, found, Op.index, items_list, there, Vec.remove, provided_pos (List.getElem?_eq_some_iff.1 there).1,
        returns_bind, decide_eq_true_eq, Bool.and_eq_true]
      split
      · exact if_neg fun h => ahead _ ⟨‹_›, h⟩
      · rfl
    rw [this]
    split <;> rename_i opens
    · exact .refuses fun h => by simpa [opens] using h.late held (List.mem_of_getElem? there) key index
    · exact .opens (.late there key index opens)

theorem decrypt_cases (r : Session.Ratchet) (m : Message) :
    (∃ error, decrypt r m = .returns (.error error, r) ∧ ¬Openable r m) ∨
      ∃ p r', decrypt r m = .returns (.ok p, r') ∧ Opens r m p r' := by
  have spec := decrypt_spec r m
  generalize decrypt r m = call at spec
  cases spec
  · exact .inl ⟨_, rfl, ‹_›⟩
  · exact .inr ⟨_, _, rfl, ‹_›⟩

theorem decrypt_safe (r : Session.Ratchet) (m : Message) : Safe (decrypt r m) := by
  obtain ⟨_, ran, -⟩ | ⟨_, _, ran, -⟩ := decrypt_cases r m <;> exact ⟨_, ran⟩

/-! ## `encrypt` -/

/-- The turn in which `encrypt` sends, and the root key with it. -/
inductive Turns (r : Session.Ratchet) (fresh : Option (Bytes 32)) : Sending → Bytes 32 → Prop where
  | same {ours} : r.sending = some ours → Turns r fresh ours r.root
  | new {secret root chain} : r.sending = none → fresh = some secret → root_step r.root secret r.theirs = .ok (root, chain) →
    Turns r fresh (our_turn secret chain) root

def headerOf (r : Session.Ratchet) (ours : Sending) : Header :=
  ⟨match r.receiving with | .Unanswered first => some first | .Chain _ => none, ours.public, r.previous, ours.chain.index⟩

omit [Hashes] [Ciphers] [Curve25519] in
theorem short_iff {p : List U8} (fits : Fits p) :
    Aead.MAX_TEXT < BitVec.ofNat 64 p.length ↔ ¬p.length ≤ Aead.MAX_TEXT.toNat := by
  have := fits.lt
  rw [BitVec.lt_def, BitVec.toNat_ofNat]
  omega

theorem encrypt_cases (r : Session.Ratchet) (p : List U8) (fresh : Option (Bytes 32)) :
    (∃ error, encrypt r p fresh = .returns (.error error, r) ∧
      (Aead.MAX_TEXT < BitVec.ofNat 64 p.length ∨ match r.sending with
        | some ours => ours.chain.index = CHAIN_END
        | none => ∀ secret, fresh = some secret → Curve25519.x25519 secret r.theirs = Bytes.repeated 32 0)) ∨
    ∃ ours root, Turns r fresh ours root ∧ ours.chain.index ≠ CHAIN_END ∧ ¬Aead.MAX_TEXT < BitVec.ofNat 64 p.length ∧
      encrypt r p fresh = (Session.seal (keyAt ours.chain ours.chain.index) (headerOf r ours) p).bind fun bytes =>
        .returns (.ok bytes, { r with root, sending := some { ours with chain := seek ours.chain (ours.chain.index + 1) } }) := by
  simp only [encrypt, cast_u64, decide_eq_true_eq]
  by_cases long : Aead.MAX_TEXT < BitVec.ofNat 64 p.length
  · exact .inl ⟨_, if_pos long, .inl long⟩
  rw [if_neg long]
  obtain ⟨id, peer, root, theirs, previous, _ | ours, receiving, skipped⟩ := r <;> dsimp only
  · rcases fresh with _ | secret
    · exact .inl ⟨_, rfl, .inr nofun⟩
    rcases step : root_step root secret theirs with _ | ⟨next, chain⟩ <;> simp only [Maybe.ok_or, begin_turn, step]
    · refine .inl ⟨_, rfl, .inr ?_⟩
      rintro _ ⟨⟩
      simp only [root_step, decide_eq_true_eq, Vector.toList_inj] at step
      split at step <;> trivial
    have live : (our_turn secret chain).chain.index ≠ CHAIN_END := by rw [our_turn, root_step_zero step]; decide
    refine .inr ⟨_, _, .new rfl rfl step, live, long, ?_⟩
    rw [if_neg live, next_key_eq live]
    rfl
  by_cases live : ours.chain.index = CHAIN_END
  · exact .inl ⟨_, if_pos live, .inr live⟩
  refine .inr ⟨_, _, .same rfl, live, long, ?_⟩
  rw [if_neg live, next_key_eq live]
  rfl

omit [Hashes] in
theorem seal_safe {p : List U8} (key : MessageKey) (ours : Sending) (header : HeaderFits r) (short : p.length ≤ Aead.MAX_TEXT.toNat) :
    Safe (Session.seal key (headerOf r ours) p) := by
  refine ⟨_, seal_eq_returns.2 ⟨⟨short, ?_⟩, rfl⟩⟩
  rw [put_header_eq, headerOf]
  cases receiving : r.receiving <;> simp only [opening, List.length_append, Vector.length_toList]
  · have := header _ receiving
    omega
  · decide

theorem encrypt_safe {p : List U8} (fresh : Option (Bytes 32)) (header : HeaderFits r) (fits : Fits p) : Safe (encrypt r p fresh) := by
  obtain ⟨_, ran, _⟩ | ⟨_, _, _, _, short, ran⟩ := encrypt_cases r p fresh <;> rw [ran]
  · exact safe_returns _
  · exact safe_bind (seal_safe _ _ header (by simpa [short_iff fits] using short)) fun _ _ => safe_returns _

theorem encrypt_ok : EncryptSucceeds := fun r p fresh header short able => by
  obtain ⟨_, _, long | unable⟩ | ⟨ours, _, _, _, _, ran⟩ := encrypt_cases r p fresh
  · rw [BitVec.lt_def, BitVec.toNat_ofNat] at long
    omega
  · split at unable <;> rename_i sending <;> rw [sending] at able
    · exact absurd unable able
    · obtain ⟨_, given, nonzero⟩ := able
      exact absurd (unable _ given) nonzero
  · obtain ⟨_, sealed⟩ := seal_safe (keyAt ours.chain ours.chain.index) ours header short
    exact ⟨_, _, by rw [ran, sealed]; rfl⟩

/-! ## `initiate` and `accept` -/

variable [Kems]

omit [Ciphers] in
theorem Initiated.shape (initiated : Initiated r) : ∃ id peer root theirs first,
    r = ⟨id, peer, root, theirs, 0, none, .Unanswered (Mudh.encode_first_message first), []⟩ := by
  obtain ⟨_, _, _, _, _, ran⟩ := initiated
  obtain ⟨_ | _, _, ran⟩ := bind_eq_returns.1 ran <;> cases ran
  exact ⟨_, _, _, _, _, rfl⟩

variable {responder : Mudh.Responder} {info : List U8}

/-- The handshake in the message gives this key, and names this signed prekey. -/
def Confirms (responder : Mudh.Responder) (m : Message) (info : List U8) (key : Bytes 32) (prekey : Mudh.KeyPair) : Prop :=
  ∃ handshake first, m.header.handshake = some handshake ∧ Mudh.parse_first_message handshake = .returns (.ok first) ∧
    Mudh.confirm responder first info = .returns (.ok (key, prekey))

/-- `accept` panics only if MuDH does. Otherwise it refuses and changes nothing, or opens the message in a first turn. -/
theorem accept_cases (responder : Mudh.Responder) (m : Message) (info : List U8) :
    (accept responder m info = .panics ∧ (∀ key prekey, ¬Confirms responder m info key prekey) ∧
      ¬((∀ bytes, Safe (Mudh.parse_first_message bytes)) ∧ ∀ first, Safe (Mudh.confirm responder first info))) ∨
    (∃ error, accept responder m info = .returns (.error error, responder) ∧ ∀ key prekey root chain,
      Confirms responder m info key prekey → root_step key prekey.secret m.header.key = .ok (root, chain) → ¬InReach chain m) ∨
    ∃ key prekey root chain p id peer kept rest, Confirms responder m info key prekey ∧
      root_step key prekey.secret m.header.key = .ok (root, chain) ∧ m.header.index ≠ CHAIN_END ∧
      Session.open (keyAt chain m.header.index) m = .ok p ∧ Keeps [] (missed m.header.key chain m.header.index) kept ∧
      accept responder m info =
        .returns (.ok (⟨id, peer, root, m.header.key, 0, none, .Chain (seek chain (m.header.index + 1)), kept⟩, p), rest) := by
  generalize call : accept responder m info = result
  simp only [accept, check_gap_eq] at call
  rcases carries : m.header.handshake with _ | handshake <;> simp only [carries, Maybe.ok_or] at call
  · exact .inr (.inl ⟨_, call.symm, by simp [Confirms, carries]⟩)
  by_cases near : m.header.index.toNat ≤ (0 : U64).toNat + MAX_GAP.toNat <;> simp only [near, if_true, if_false] at call
  case neg => exact .inr (.inl ⟨_, call.symm, fun _ _ _ _ _ step reach => near (root_step_zero step ▸ reach.1)⟩)
  rcases parsed : Mudh.parse_first_message handshake with (_ | first) | _ <;> simp only [parsed, returns_bind, Fallible.map_err] at call
  · exact .inr (.inl ⟨_, call.symm, by simp [Confirms, carries, parsed]⟩)
  case pos.panics =>
    exact .inl ⟨call.symm, by simp [Confirms, carries, parsed], fun safe => by simpa [Safe, parsed] using safe.1 handshake⟩
  have confirms (key prekey) :
      Confirms responder m info key prekey ↔ Mudh.confirm responder first info = .returns (.ok (key, prekey)) := by
    simp [Confirms, carries, parsed]
  rcases confirmed : Mudh.confirm responder first info with (_ | ⟨key, prekey⟩) | _ <;> simp only [confirmed, returns_bind] at call confirms
  · exact .inr (.inl ⟨_, call.symm, by simp [confirms]⟩)
  case pos.returns.ok.panics =>
    exact .inl ⟨call.symm, by simp [confirms], fun safe => by simpa [Safe, confirmed] using safe.2 first⟩
  rcases step : root_step key prekey.secret m.header.key with _ | ⟨root, chain⟩ <;> simp only [step] at call
  · exact .inr (.inl ⟨_, call.symm, fun _ _ _ _ same => by cases (confirms ..).1 same; simp [step]⟩)
  obtain ⟨_, ran, far⟩ | ⟨p, ran, live, opens⟩ := open_ahead_cases chain m (by simp [root_step_zero step, BitVec.le_def]) <;>
    simp only [ran, returns_bind] at call
  · exact .inr (.inl ⟨_, call.symm, fun _ _ _ _ same step' => by cases (confirms ..).1 same; cases step.symm.trans step'; exact far⟩)
  obtain ⟨kept, ran, keeps⟩ := keep_spec [] m.header.key chain m.header.index
  simp only [ran, returns_bind] at call
  exact .inr (.inr ⟨_, _, _, _, _, _, _, _, _, (confirms ..).2 rfl, step, live, opens, keeps, call.symm⟩)

theorem unchanged : RefusalsChangeNothing := by
  refine ⟨fun r p fresh _ _ refused => ?_, fun r m _ _ refused => ?_, fun responder m info _ _ refused => ?_⟩
  · obtain ⟨_, ran, _⟩ | ⟨_, _, _, _, _, ran⟩ := encrypt_cases r p fresh <;> rw [ran] at refused
    · cases refused; rfl
    · obtain ⟨_, _, ⟨⟩⟩ := bind_eq_returns.1 refused
  · obtain ⟨_, ran, _⟩ | ⟨_, _, ran, _⟩ := decrypt_cases r m <;> cases ran.symm.trans refused
    rfl
  · obtain ⟨ran, _⟩ | ⟨_, ran, _⟩ | ⟨_, _, _, _, _, _, _, _, _, _, _, _, _, _, ran⟩ := accept_cases responder m info <;>
      cases ran.symm.trans refused
    rfl

end Shipped.Ratchet
