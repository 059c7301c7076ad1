import Shipped.Kemtls.Ranges

/-! # `HandshakesAgree`: an honest client and server complete one handshake -/

namespace Shipped.Kemtls
open Rust Wire Design

variable [Hashes] [Kems] {p : Parties} {pk_e : Kems.Public}

/-- The handshake of two honest parties. `pk_e` is the client's ephemeral key, as the server unpacks it. -/
def Parties.handshake (p : Parties) (pk_e : Kems.Public) : Handshake :=
  let sent := Kems.encapsulate p.sk_S.public.unpacked p.client.coins
  let h := { p.server.greeted p.client.hello p.sk_S.public p.suite p.protocol pk_e with
    fellBack := p.fellBack, ss_S := p.client.encapsulated.2, ct_S' := sent.1, ss_S' := sent.2 }
  p.client.config.identity.elim h (p.server.challenged h ·.public)

theorem Parties.Match.held (m : p.Match) : p.client.config.server_key.IsValid := by
  have flow := m.flow
  split at flow
  · exact flow.held
  · exact flow.held ▸ m.paired.checked.1

theorem Parties.Match.meets (m : p.Match)
    (valid : Kems.from_bytes (parameterSet p.client.config.ephemeral) (Kems.public_bytes p.client.sk_e) = some pk_e) :
    Meets p.server.config p.client.hello p.suite p.protocol pk_e where
  welcome := by cases found : p.client.config.identity <;> simp [ClientSide.hello, found, m.anonymous]
  suite := by
    have (any : CipherSuite) : suiteCode any ≠ fallbackSignal := by cases any <;> decide
    simpa [ClientSide.hello, suiteCode_inj, this] using m.suite
  protocol := by
    refine ⟨_, m.names, ?_, m.protocol⟩
    dsimp only [ClientSide.hello]
    split
    · next plain => rw [plain.1]; rfl
    · rfl
  valid := valid

theorem client_completes (m : p.Match) (bounds : KemLengths)
    (valid : Kems.from_bytes (parameterSet p.client.config.ephemeral) (Kems.public_bytes p.client.sk_e) = some pk_e) :
    p.client.Began (p.handshake pk_e) ∧ Completes p.client.receive p.client.started.1 (p.client.steps (p.handshake pk_e)) := by
  let h := p.server.greeted p.client.hello p.sk_S.public p.suite p.protocol pk_e
  have sh : p.client.TookSH h :=
    ⟨by have : h.ct_e.length ≤ 1568 := (bounds _ _ _ valid).2 _; show 18 + h.ct_e.length < _; omega,
      of_decide_eq_true (List.find?_some m.suite :),
      show Decapsulates _ pk_e _ from (seed_parts _).2 ▸ m.ss_e pk_e valid⟩
  have ee := choice_offered m.names m.protocol
  have skc (sk_C) (own : sk_C ∈ p.client.config.identity) (coins) :=
    Nat.lt_of_le_of_lt ((bounds _ _ _ (m.identity sk_C own).1.checked.1).2 coins) (show _ < 2 ^ 16 by decide)
  obtain ⟨⟨⟨key, identity, _, _, _, _⟩, _, _, _⟩, server, sk_S, _ | _, suite, protocol⟩ := p
  · obtain rfl : key = sk_S.public := Parties.KeyIsCurrent.held m.flow
    obtain _ | sk_C := identity
    all_goals
      refine ⟨⟨rfl, rfl, rfl, rfl⟩, .cons client_at_hello ⟨false, suite, h.nonce, h.ct_e, h.ss_e, sh, nofun, rfl, rfl, rfl⟩ ?_⟩
      refine .cons client_at_extensions ⟨protocol, ee, rfl, rfl, rfl⟩ ?_
    · exact .cons client_at_finished ⟨rfl, rfl, rfl⟩ .nil
    · refine .cons client_at_ciphertext ⟨_, _, skc sk_C rfl _, m.ss_C sk_C rfl, rfl, rfl, rfl⟩ ?_
      exact .cons client_at_finished ⟨rfl, rfl, rfl⟩ .nil
  · have flow : Parties.KeyIsOutdated _ := m.flow
    have trusted := m.paired.accepted bounds flow.trusted
    obtain _ | sk_C := identity
    all_goals
      refine ⟨⟨rfl, rfl, rfl, flow.allowed⟩,
        .cons client_at_hello ⟨true, suite, h.nonce, h.ct_e, h.ss_e, sh, fun _ => flow.allowed, rfl, rfl, rfl⟩ ?_⟩
      refine .cons client_at_fallback_extensions ⟨protocol, ee, rfl, rfl, rfl⟩ ?_
    · refine .cons client_at_server_key ⟨_, trusted, rfl, rfl, rfl⟩ ?_
      exact .cons client_at_last_finished ⟨rfl, rfl, rfl⟩ .nil
    · refine .cons client_at_request ⟨rfl, rfl, rfl⟩ ?_
      refine .cons client_at_server_key ⟨_, trusted, rfl, rfl, rfl⟩ ?_
      refine .cons client_at_challenge ⟨_, _, skc sk_C rfl _, m.ss_C sk_C rfl, rfl, rfl, rfl⟩ ?_
      exact .cons client_at_last_finished ⟨rfl, rfl, rfl⟩ .nil

theorem server_completes (m : p.Match) (bounds : KemLengths) (inRange : p.client.hello.InRange)
    (meets : Meets p.server.config p.client.hello p.suite p.protocol pk_e) :
    Completes p.server.receive p.server.start (p.server.steps (p.handshake pk_e)) := by
  have admitted (sk_C own) := (m.identity sk_C own).1.accepted bounds (m.identity sk_C own).2
  have short := Nat.lt_of_le_of_lt ((bounds _ _ _ m.paired.checked.1).2 p.client.coins) (show _ < 2 ^ 16 by decide)
  have kem : p.client.hello.protocols = none → p.client.hello.kem = p.client.config.server_key.kem := by
    simp +contextual [ClientSide.hello]
  have asked : p.client.config.falls_back → fallbackSignal ∈ p.client.hello.suites := by simp +contextual [ClientSide.hello]
  obtain ⟨⟨⟨key, identity, _, _, _, _⟩, _, _, _⟩, server, sk_S, _ | _, suite, protocol⟩ := p
  · have flow : Parties.KeyIsCurrent _ := m.flow
    obtain rfl : key = sk_S.public := flow.held
    obtain _ | sk_C := identity
    all_goals
      refine .cons server_at_hello ⟨_, sk_S, _, _, _, inRange, meets, rfl,
        .inl ⟨_, flow.named, kem, flow.ss_S, rfl, rfl⟩⟩ ?_
    · exact .cons server_at_finished ⟨rfl, rfl, rfl⟩ .nil
    · refine .cons server_at_certificate ⟨_, admitted sk_C rfl, rfl, rfl, rfl⟩ ?_
      exact .cons server_at_finished ⟨rfl, rfl, rfl⟩ .nil
  · have flow : Parties.KeyIsOutdated _ := m.flow
    have unnamed : named_key server.config.keys key.fingerprint = none :=
      List.find?_eq_none.2 fun other own => mt of_decide_eq_true (flow.lacked other own)
    obtain _ | sk_C := identity
    all_goals
      refine .cons server_at_hello ⟨_, sk_S, _, _, _, inRange, meets, rfl,
        .inr ⟨unnamed, asked flow.allowed, flow.shown, rfl, rfl⟩⟩ ?_
      refine .cons server_at_ciphertext ⟨_, _, short, flow.ss_S, rfl, rfl, rfl⟩ ?_
    · exact .cons server_at_first_finished ⟨rfl, rfl, rfl⟩ .nil
    · refine .cons server_at_client_key ⟨_, admitted sk_C rfl, rfl, rfl, rfl⟩ ?_
      exact .cons server_at_first_finished ⟨rfl, rfl, rfl⟩ .nil

theorem messages_short (c : ClientSide) (s : ServerSide) {h : Handshake} (ch : h.CH.length ≤ 4 + 4096)
    (ct_e : h.ct_e.length ≤ 1568)
    (protocol : h.protocol.length < 256) (pk_S : h.pk_S.bytes.length ≤ 1568) (ct_S : h.ct_S'.length ≤ 1568)
    (pk_C : ∀ key ∈ h.pk_C, key.bytes.length ≤ 1568) (ct_C : h.ct_C.length ≤ 1568) :
    ∀ m ∈ (c.steps h).map (·.message) ++ (s.steps h).map (·.message), m.length ≤ 4 + 4096 := by
  have sh : h.SH.length ≤ 4 + 4096 := by dsimp only [Handshake.SH, Handshake.sh, SH]; lengths
  have ee : h.EE.length ≤ 4 + 4096 := by unfold Handshake.EE EE; split <;> lengths
  have scrt : h.SCRT.length ≤ 4 + 4096 := by unfold Handshake.SCRT Certificate; lengths
  have ckc : h.CKC.length ≤ 4 + 4096 := by unfold Handshake.CKC CKC; lengths
  have skc : h.SKC.length ≤ 4 + 4096 := by unfold Handshake.SKC SKC; lengths
  have ccrt : h.CCRT.length ≤ 4 + 4096 := by
    unfold Handshake.CCRT Certificate
    cases found : h.pk_C
    · exact Nat.zero_le _
    · have := pk_C _ found; lengths
  unfold ClientSide.steps ServerSide.steps
  cases h.fellBack <;> cases h.ch.mutual <;>
    simp [ch, sh, ee, scrt, ckc, skc, ccrt, CR, Direct.SF, Direct.CF, Fallback.SF, Fallback.CF, Finished]

theorem handshakes_agree : HandshakesAgree := by
  intro generates bounds p m
  obtain ⟨pk_e, valid⟩ :=
    Option.isSome_iff_exists.1 (generates (parameterSet p.client.config.ephemeral) (Bytes.part 32 64 p.client.seed))
  obtain ⟨inRange, ch⟩ := p.client.hello_short generates bounds m.held m.short
  obtain ⟨began, completes⟩ := client_completes m bounds valid
  refine ⟨p.handshake pk_e, _, ?_, congrArg (·.mutual) began.1, began.flight ▸ client_start_eq _, completes,
    server_completes m bounds inRange (m.meets valid), ?_⟩ <;> unfold Parties.handshake
  · cases p.client.config.identity <;> rfl
  have ⟨pk_S, ct_S⟩ := bounds _ _ _ m.paired.checked.1
  have ct_e := (bounds _ _ _ valid).2
  have protocol := (choice_offered m.names m.protocol).1
  cases own : p.client.config.identity with
  | none => exact messages_short _ _ ch (ct_e _) protocol pk_S (ct_S _) nofun (Nat.zero_le _)
  | some sk_C =>
    have ⟨pk_C, ct_C⟩ := bounds _ _ _ (m.identity sk_C own).1.checked.1
    exact messages_short _ _ ch (ct_e _) protocol pk_S (ct_S _) (by rintro _ ⟨⟩; exact pk_C) (ct_C _)

end Shipped.Kemtls
