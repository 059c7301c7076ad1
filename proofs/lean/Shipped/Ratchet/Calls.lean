import Shipped.Ratchet.Receiving

/-! # What one call does, in any state: `encrypt`, the limits, and the calls that start a session -/

namespace Shipped.Ratchet
open Rust Session

attribute [local irreducible] keyAt root_step

theorem fits_iff {p ad : List U8} (text : p.length < 2 ^ 64) (data : ad.length < 2 ^ 64) :
    Mudh.fits_cipher p ad ↔ p.length ≤ Aead.MAX_TEXT.toNat ∧ ad.length ≤ Mudh.MAX_ASSOCIATED.toNat := by
  simp only [Mudh.fits_cipher, cast_u64, Slice.len, Bool.and_eq_true, decide_eq_true_eq, BitVec.le_def, BitVec.toNat_ofNat,
    Nat.mod_eq_of_lt text, Nat.mod_eq_of_lt data]

variable [Curve25519] {r r' : Session.Ratchet} {m : Message} {p ad : List U8}

theorem forget_eq (r : Session.Ratchet) : forget_skipped_keys r = .returns { r with skipped := trim r.skipped 0 } := by
  simp only [forget_skipped_keys, drop_beyond_eq, returns_bind]

theorem set_limits_eq (r : Session.Ratchet) (limits : Limits) :
    set_limits r limits = .returns { r with skipped := trim { r.skipped with limits } limits.keys } := by
  simp only [set_limits, drop_beyond_eq, returns_bind]

/-! ## `encrypt` -/

def headerOf (r : Session.Ratchet) (ours : Sending) : Header :=
  ⟨r.version, match r.receiving with | .Unanswered first => some first | .Chain _ => none, ours.public, r.previous, ours.chain.index,
    match r.version with | .One => none | _ => some ours.voucher⟩

variable [Hashes]

/-- The turn in which `encrypt` sends, and the root key with it. -/
inductive Turns (r : Session.Ratchet) (fresh : Option (Bytes 32)) : Sending → Bytes 32 → Prop where
  | same {ours} : r.sending = some ours → Turns r fresh ours r.root
  | new {secret root chain} : r.sending = none → fresh = some secret → root_step r.root secret r.theirs = .ok (root, chain) →
    Turns r fresh (our_turn secret root r.previous chain) root

variable [Ciphers]

theorem encrypt_cases (r : Session.Ratchet) (p ad : List U8) (fresh : Option (Bytes 32)) :
    (∃ error, encrypt r p ad fresh = .returns (.error error, r) ∧
      (¬Mudh.fits_cipher p ad ∨ match r.sending with
        | some ours => ours.chain.index = CHAIN_END
        | none => ∀ secret, fresh = some secret → Curve25519.x25519 secret r.theirs = Bytes.repeated 32 0)) ∨
    ∃ ours root, Turns r fresh ours root ∧ ours.chain.index ≠ CHAIN_END ∧ Mudh.fits_cipher p ad ∧
      encrypt r p ad fresh = (Session.seal (keyAt ours.chain ours.chain.index) (headerOf r ours) p ad).bind fun bytes =>
        .returns (.ok bytes, { r with root, sending := some { ours with chain := seek ours.chain (ours.chain.index + 1) } }) := by
  simp only [encrypt, decide_eq_true_eq]
  cases Mudh.fits_cipher p ad
  · exact .inl ⟨_, rfl, .inl nofun⟩
  rw [if_neg (by decide)]
  obtain ⟨id, peer, version, exporter, root, theirs, previous, _ | ours, receiving, skipped⟩ := r <;> dsimp only
  · rcases fresh with _ | secret
    · exact .inl ⟨_, rfl, .inr nofun⟩
    rcases step : root_step root secret theirs with _ | ⟨next, chain⟩ <;> simp only [Maybe.ok_or, begin_turn, step]
    · refine .inl ⟨_, rfl, .inr ?_⟩
      rintro _ ⟨⟩
      simp only [root_step, decide_eq_true_eq, Vector.toList_inj] at step
      split at step <;> trivial
    have live : (our_turn secret next previous chain).chain.index ≠ CHAIN_END := by
      rw [our_turn, root_step_zero step]; decide
    refine .inr ⟨_, _, .new rfl rfl step, live, by trivial, ?_⟩
    rw [if_neg live, next_key_eq live]
    rfl
  by_cases live : ours.chain.index = CHAIN_END
  · exact .inl ⟨_, if_pos live, .inr live⟩
  refine .inr ⟨_, _, .same rfl, live, by trivial, ?_⟩
  rw [if_neg live, next_key_eq live]
  rfl

omit [Hashes] in
theorem seal_safe (key : MessageKey) (ours : Sending) (header : HeaderFits r)
    (short : p.length ≤ Aead.MAX_TEXT.toNat ∧ ad.length ≤ Mudh.MAX_ASSOCIATED.toNat) :
    Safe (Session.seal key (headerOf r ours) p ad) := by
  refine ⟨_, seal_eq_returns.2 ⟨⟨short.1, ?_⟩, rfl⟩⟩
  have voucher : (Bytes.or_empty (headerOf r ours).voucher).length ≤ 16 := by cases (headerOf r ours).voucher <;> simp [Bytes.or_empty]
  have first : ((headerOf r ours).handshake.getD []).length + 66 + Mudh.MAX_ASSOCIATED.toNat ≤ Aead.MAX_TEXT.toNat := by
    simp only [headerOf]
    split
    · exact header _ ‹_›
    · decide
  simp only [put_header_eq, List.length_append, Vector.length_toList]
  omega

theorem encrypt_safe (fresh : Option (Bytes 32)) (header : HeaderFits r) (text : Fits p) (data : Fits ad) :
    Safe (encrypt r p ad fresh) := by
  obtain ⟨_, ran, _⟩ | ⟨_, _, _, _, short, ran⟩ := encrypt_cases r p ad fresh <;> rw [ran]
  · exact safe_returns _
  · exact safe_bind (seal_safe _ _ header ((fits_iff (Nat.lt_trans text.lt (by decide)) (Nat.lt_trans data.lt (by decide))).1 short))
      fun _ _ => safe_returns _

theorem encrypt_refused {fresh : Option (Bytes 32)} {error : Error} (refused : encrypt r p ad fresh = .returns (.error error, r')) :
    r' = r := by
  obtain ⟨_, ran, _⟩ | ⟨_, _, _, _, _, ran⟩ := encrypt_cases r p ad fresh <;> rw [ran] at refused
  · cases refused; rfl
  · obtain ⟨_, _, ⟨⟩⟩ := bind_eq_returns.1 refused

theorem encrypt_ok : EncryptSucceeds := fun r p ad fresh header text data able => by
  obtain ⟨_, _, long | unable⟩ | ⟨ours, _, _, _, _, ran⟩ := encrypt_cases r p ad fresh
  · exact absurd ((fits_iff (Nat.lt_of_le_of_lt text (BitVec.isLt _)) (Nat.lt_of_le_of_lt data (BitVec.isLt _))).2 ⟨text, data⟩) long
  · split at unable <;> rename_i sending <;> rw [sending] at able
    · exact absurd unable able
    · obtain ⟨_, given, nonzero⟩ := able
      exact absurd (unable _ given) nonzero
  · obtain ⟨_, sealed⟩ := seal_safe (keyAt ours.chain ours.chain.index) ours header ⟨text, data⟩
    exact ⟨_, _, by rw [ran, sealed]; rfl⟩

/-! ## `initiate`, `answer`, `accept` and `welcome` -/

variable [Kems] {responder rest : Mudh.Responder} {terms : Terms} {header : Header} {first : Mudh.FirstMessage}

omit [Ciphers] in
theorem Initiated.shape (initiated : Initiated r) : ∃ id peer version exporter root theirs first limits,
    r = ⟨id, peer, version, exporter, root, theirs, 0, none, .Unanswered (Mudh.encode_first_message first), limits, [], [], 0⟩ := by
  obtain ⟨_, _, _, _, _, _, ran⟩ := initiated
  obtain ⟨_ | _, _, ran⟩ := bind_eq_returns.1 ran <;> cases ran
  exact ⟨_, _, _, _, _, _, _, _, rfl⟩

/-- The header's handshake is `first`, gives this key, and names this signed prekey. -/
def Confirms (responder : Mudh.Responder) (header : Header) (info handshake : List U8) (first : Mudh.FirstMessage) (key : Bytes 32)
    (prekey : Mudh.KeyPair) : Prop :=
  header.handshake = some handshake ∧ Mudh.parse_first_message handshake = .returns (.ok first) ∧
    Mudh.confirm responder first (bound_info header.version info) = .returns (.ok (key, prekey))

omit [Ciphers] in
theorem answer_eq_ok : answer responder header terms = .returns (.ok (r, first)) ↔
    ∃ handshake key prekey root chain, Confirms responder header terms.info handshake first key prekey ∧
      root_step key prekey.secret header.key = .ok (root, chain) ∧
      r = ⟨session_id handshake, first.identity, header.version, exporter_of header.version key, root, header.key, 0, none, .Chain chain,
        note_turn (nothing_skipped terms.limits) header.key⟩ := by
  constructor
  · intro ran
    rcases carries : header.handshake with _ | handshake <;> simp only [answer, carries, Maybe.ok_or] at ran
    · cases ran
    obtain ⟨_ | _, parsed, ran⟩ := bind_eq_returns.1 ran
    · cases ran
    obtain ⟨_ | ⟨key, prekey⟩, confirmed, ran⟩ := bind_eq_returns.1 ran
    · cases ran
    rcases step : root_step key prekey.secret header.key with _ | ⟨root, chain⟩ <;> simp only [Fallible.map_err, step] at ran <;> cases ran
    exact ⟨_, _, _, _, _, ⟨carries, parsed, confirmed⟩, step, rfl⟩
  · rintro ⟨_, _, _, _, _, ⟨carries, parsed, confirmed⟩, step, rfl⟩
    simp only [answer, carries, Maybe.ok_or, parsed, returns_bind, Fallible.map_err, confirmed, step]

omit [Ciphers] in
/-- `answer` panics only if MuDH does. -/
theorem answer_safe_of (parses : ∀ bytes, Safe (Mudh.parse_first_message bytes))
    (confirms : ∀ first info, Safe (Mudh.confirm responder first info)) : Safe (answer responder header terms) := by
  unfold answer
  split
  · exact safe_returns _
  refine safe_bind (parses _) fun _ _ => ?_
  split
  · exact safe_returns _
  refine safe_bind (confirms ..) fun _ _ => ?_
  repeat' split
  all_goals exact safe_returns _

theorem accept_safe_of (answers : Safe (answer responder m.header terms)) : Safe (accept responder m ad terms) := by
  unfold accept
  repeat' split
  iterate 2 exact safe_returns _
  refine safe_bind answers fun result _ => ?_
  rcases result with _ | ⟨_, _⟩
  · exact safe_returns _
  exact safe_bind (decrypt_safe ..) fun ⟨result, _⟩ _ => by cases result <;> exact safe_returns _

theorem welcome_safe_of (answers : Safe (answer responder m.header terms)) : Safe (welcome responder m ad terms) := by
  simp only [welcome]
  split
  · exact safe_bind (accept_safe_of answers) fun ⟨result, _⟩ _ => by cases result <;> exact safe_returns _
  refine safe_bind answers fun _ _ => ?_
  repeat' split
  all_goals exact safe_returns _

/-- `accept` refuses and changes nothing, or opens the message in the session that `answer` gives. -/
theorem accept_cases {result} (ran : accept responder m ad terms = .returns (result, rest)) :
    (∃ error, result = .error error ∧ rest = responder) ∨
    ∃ r first p r', answer responder m.header terms = .returns (.ok (r, first)) ∧ Opens r m ad p r' ∧
      result = .ok (followed r' m.header, p) ∧ rest = Mudh.use_up responder first := by
  unfold accept at ran
  repeat' split at ran
  iterate 2 cases ran; exact .inl ⟨_, rfl, rfl⟩
  obtain ⟨_ | ⟨r, first⟩, answered, ran⟩ := bind_eq_returns.1 ran
  · cases ran; exact .inl ⟨_, rfl, rfl⟩
  obtain ⟨_, decrypted, -⟩ | ⟨_, _, decrypted, opens⟩ := decrypt_cases r m ad <;> simp only [decrypted] at ran <;> cases ran
  · exact .inl ⟨_, rfl, rfl⟩
  · exact .inr ⟨_, _, _, _, answered, opens, rfl, rfl⟩

/-- `welcome` does as `accept`, or gives that session untouched on its voucher. -/
theorem welcome_cases {result} (ran : welcome responder m ad terms = .returns (result, rest)) :
    (∃ error, result = .error error ∧ rest = responder) ∨
    ∃ r first, answer responder m.header terms = .returns (.ok (r, first)) ∧ rest = Mudh.use_up responder first ∧
      ((∃ p r', Opens r m ad p r' ∧ result = .ok (followed r' m.header, some p)) ∨ is_vouched r.root m.header ∧ result = .ok (r, none)) := by
  simp only [welcome] at ran
  split at ran
  · obtain ⟨⟨_, _⟩, accepted, ends⟩ := bind_eq_returns.1 ran
    obtain ⟨_, rfl, rfl⟩ | ⟨_, _, _, _, answered, opens, rfl, rfl⟩ := accept_cases accepted <;> cases ends
    · exact .inl ⟨_, rfl, rfl⟩
    · exact .inr ⟨_, _, answered, rfl, .inl ⟨_, _, opens, rfl⟩⟩
  obtain ⟨_ | ⟨r, first⟩, answered, ran⟩ := bind_eq_returns.1 ran
  · cases ran; exact .inl ⟨_, rfl, rfl⟩
  cases vouched : is_vouched r.root m.header <;> simp only [vouched] at ran <;> cases ran
  · exact .inl ⟨_, rfl, rfl⟩
  · exact .inr ⟨_, _, answered, rfl, .inr ⟨vouched, rfl⟩⟩

theorem accept_refused {error : Error} (refused : accept responder m ad terms = .returns (.error error, rest)) : rest = responder := by
  obtain ⟨_, -, same⟩ | ⟨_, _, _, _, -, -, ⟨⟩, -⟩ := accept_cases refused
  exact same

theorem welcome_refused {error : Error} (refused : welcome responder m ad terms = .returns (.error error, rest)) : rest = responder := by
  obtain ⟨_, -, same⟩ | ⟨_, _, -, -, ⟨_, _, -, ⟨⟩⟩ | ⟨-, ⟨⟩⟩⟩ := welcome_cases refused
  exact same

theorem unchanged : RefusalsChangeNothing :=
  ⟨fun _ _ _ _ _ _ => encrypt_refused, fun _ _ _ _ _ => decrypt_refused, fun _ _ _ _ _ => receive_refused,
    fun _ _ _ _ _ _ => accept_refused, fun _ _ _ _ _ _ => welcome_refused⟩

end Shipped.Ratchet
