import Shipped.Kemtls.Schedule
import Shipped.Kemtls.Sequences

/-! # `ServerFollowsDesign` and `ServerNeedsFinished`: the server, against any messages -/

namespace Shipped.Kemtls
open Rust Wire Design

variable [Hashes] [Kems] {config : ServerConfig} {policy : Admission} {seed : Bytes 96} {h : Handshake} {key : Option PublicKey}

/-! ## Single steps -/

/-- `h`, with what the server chooses once it has `pk_e` and the client's `key`. -/
def answered (h : Handshake) (seed : Bytes 96) (pk_e : Kems.Public) (key : Option PublicKey) : Handshake :=
  let sent := Kems.encapsulate pk_e (Bytes.part 32 32 seed)
  let h := { h with nonce := Bytes.part 0 32 seed, ct_e := sent.1, ss_e := sent.2 }
  match key with
  | none => h
  | some pk_C =>
    let sent := Kems.encapsulate pk_C.unpacked (Bytes.part 64 32 seed)
    { h with kem_C := pk_C.kem, pk_C := pk_C.bytes, ct_C := sent.1, ss_C := sent.2 }

/-- The server that has sent its flight. -/
def waiting (config : ServerConfig) (h : Handshake) (key : Option PublicKey) : Server :=
  ⟨config, Bytes.repeated 96 0, ⟨h.beforeSF ++ h.SF, h.MS⟩, .Finished h.suite key⟩

theorem answer_safe (server : Server) (offer : Offer) (key : Option PublicKey) : Safe (answer server offer key) := by
  delta answer
  cases key <;>
    simp only [server_hello_eq, encrypted_extensions_eq, kem_ciphertext_eq, finished_eq, returns_bind, safe_returns]

theorem answer_eq (mode : h.ch.mutual = key.isSome) (pk_e : Kems.Public) :
    answer ⟨config, seed, ⟨key.elim h.CH fun pk_C => h.CH ++ CCRT pk_C.kem pk_C.bytes, h.ES⟩, .Over⟩
        ⟨h.suite, h.ch.kem, pk_e⟩ key =
      .returns ((answered h seed pk_e key).serverFlight, waiting config (answered h seed pk_e key) key) := by
  delta answer
  cases key <;>
    simp only [server_hello_eq, encrypted_extensions_eq, kem_ciphertext_eq, finished_eq, returns_bind, absorb_eq, advance_eq,
      labels_eq, traffic_secret_eq, finished_mac_eq, suite_code_eq, Maybe.is_some, Bytes.concat, Vec.new, Option.elim,
      List.flatten_cons, List.flatten_nil, List.append_nil, List.append_assoc, List.nil_append, waiting, answered, mode,
      Option.isSome_none, Option.isSome_some, if_true, Bool.false_eq_true, if_false, zeros, Handshake.serverFlight,
      Handshake.SATS, Handshake.SF, Handshake.MS, Handshake.SHTS, Handshake.CHTS, Handshake.HS, Handshake.ES,
      Handshake.beforeSF, Handshake.throughSH, Handshake.SKC, Handshake.SH, Handshake.sh, Handshake.CCRT, Handshake.CH]

theorem server_at_hello (config : ServerConfig) (policy : Admission) (seed : Bytes 96) (schedule : Schedule) (bytes : List U8) :
    Moves ⟨config, seed, schedule, .Over⟩ (fun event next => ∃ (h : Handshake) (pk_e : Kems.Public),
      let schedule : Schedule := ⟨schedule.transcript ++ h.CH, h.ES⟩
      ServerTookCH config h ∧ Kems.from_bytes (parameterSet h.ch.kem) h.ch.pk_e = some pk_e ∧ bytes = h.CH ∧
      (h.ch.mutual = false ∧ config.admits_anonymous ∧
          answer ⟨config, seed, schedule, .Over⟩ ⟨h.suite, h.ch.kem, pk_e⟩ none = .returns (event, next) ∨
        h.ch.mutual ∧ event = .EarlyKey (derive h.ES .earlyData schedule.transcript) ∧
          next = ⟨config, seed, schedule, .Certificate ⟨h.suite, h.ch.kem, pk_e⟩⟩))
      (server_receive ⟨config, seed, schedule, .ClientHello⟩ policy bytes) := by
  delta server_receive on_client_hello unpack decapsulate
  dsimp only
  step parse_client_hello_parses bytes with ch ⟨inRange, rfl⟩
  step ok_or_checks (named_key config.keys ch.fingerprint) .UnknownServerKey with sk_S named
  step require_checks (ch.kem = sk_S.public.kem) .IllegalParameter with _ kem
  step require_checks (ch.mutual || config.admits_anonymous) .ClientKeyRequired with _ welcome
  step ok_or_checks (negotiate config.suites ch.suites) .NoCipherSuite with suite chosen
  step ok_or_checks (Kems.from_bytes (parameters ch.kem) ch.pk_e) .InvalidKey with pk_e valid
  step ok_or_checks (Kems.decapsulate sk_S.unpacked ch.ct_s) .IllegalParameter with ss_S opened
  let h : Handshake := ⟨ch, ss_S, suite, zeros, [], zeros, .MlKem512, [], [], zeros⟩
  have took : ServerTookCH config h :=
    ⟨inRange, ⟨sk_S, List.mem_of_find?_eq_some named, by simpa using List.find?_some named,
        (of_decide_eq_true kem).symm, opened⟩,
      by simpa [negotiate, Slice.contains, suite_code_eq] using chosen⟩
  rw [parameters_eq] at valid
  simp only [start_eq, absorb_eq, labels_eq, traffic_secret_eq]
  cases mode : ch.mutual
  · obtain ⟨result, sent⟩ :=
      answer_safe ⟨config, seed, ⟨schedule.transcript ++ CH ch, extract zeros ss_S⟩, .Over⟩ ⟨suite, ch.kem, pk_e⟩ none
    rw [sent]
    exact .gives ⟨h, pk_e, took, valid, rfl, .inl ⟨mode, by simpa [mode] using welcome, sent⟩⟩
  · exact .gives ⟨h, pk_e, took, valid, rfl, .inr ⟨mode, rfl, rfl⟩⟩

theorem server_at_certificate (config : ServerConfig) (policy : Admission) (seed : Bytes 96) (schedule : Schedule)
    (offer : Offer) (bytes : List U8) :
    Moves ⟨config, seed, schedule, .Over⟩ (fun event next => ∃ pk_C : PublicKey,
      11 + pk_C.bytes.length < 2 ^ 24 ∧ pk_C.fingerprint = Hashes.sha256 pk_C.bytes ∧
      Kems.from_bytes (parameterSet pk_C.kem) pk_C.bytes = some pk_C.unpacked ∧ policy.admits pk_C ∧
      bytes = CCRT pk_C.kem pk_C.bytes ∧
      answer ⟨config, seed, ⟨schedule.transcript ++ bytes, schedule.secret⟩, .Over⟩ offer pk_C = .returns (event, next))
      (server_receive ⟨config, seed, schedule, .Certificate offer⟩ policy bytes) := by
  delta server_receive on_certificate public_key unpack
  dsimp only
  step parse_certificate_parses bytes with ⟨kem, pk_C⟩ ⟨inRange, encoded⟩
  step ok_or_checks (Kems.from_bytes (parameters kem) pk_C) .InvalidKey with unpacked valid
  step require_checks (policy.admits ⟨kem, Slice.to_vec pk_C, Hash.sha256 [pk_C], unpacked⟩) .ClientKeyRejected with _ admitted
  obtain ⟨result, sent⟩ := answer_safe ⟨config, seed, ⟨schedule.transcript ++ bytes, schedule.secret⟩, .Over⟩ offer
    (some ⟨kem, Slice.to_vec pk_C, Hash.sha256 [pk_C], unpacked⟩)
  rw [absorb_eq, sent]
  exact .gives ⟨_, inRange, congrArg Hashes.sha256 (List.append_nil _), parameters_eq ▸ valid, admitted, encoded, sent⟩

theorem server_at_finished (config : ServerConfig) (policy : Admission) (seed : Bytes 96) (schedule : Schedule)
    (suite : CipherSuite) (key : Option PublicKey) (bytes : List U8) :
    Moves ⟨config, seed, schedule, .Over⟩ (fun event next =>
      bytes = Finished (mac schedule.secret .cFinished schedule.transcript) ∧
      event = .Established suite key (derive schedule.secret .cApTraffic (schedule.transcript ++ bytes)) ∧
      ∃ last, next = ⟨config, seed, last, .Over⟩)
      (server_receive ⟨config, seed, schedule, .Finished suite key⟩ policy bytes) := by
  delta server_receive on_client_finished
  dsimp only
  step check_finished_parses schedule C_FINISHED bytes with _ right
  simp only [absorb_eq, labels_eq, traffic_secret_eq, finished_mac_eq] at right ⊢
  exact .gives ⟨right, rfl, _, rfl⟩

theorem server_stops {schedule : Schedule} : Stops (server_receive · policy) ⟨config, seed, schedule, .Over⟩ := fun _ => rfl

theorem server_receive_safe : ∀ server policy bytes, Safe (server_receive server policy bytes)
  | ⟨_, _, _, .ClientHello⟩, _, _ => (server_at_hello ..).safe
  | ⟨_, _, _, .Certificate _⟩, _, _ => (server_at_certificate ..).safe
  | ⟨_, _, _, .Finished _ _⟩, _, _ => (server_at_finished ..).safe
  | ⟨_, _, _, .Over⟩, _, _ => ⟨_, server_stops _⟩

/-! ## Whole runs -/

/-- The steps that `ServerFollowsDesign` allows. -/
def ServerMay (config : ServerConfig) (policy : Admission) (seed : Bytes 96) (steps : List (List U8 × ServerEvent)) : Prop :=
  ∃ (h : Handshake) (key : Option PublicKey) (n : Nat), steps = (h.serverSteps key).take n ∧
    (1 ≤ n → ServerTookCH config h) ∧ ((if h.ch.mutual then 2 else 1) ≤ n → ServerAnswered config policy seed h key)

theorem server_from_finished {past} (took : ServerTookCH config h) (sent : ServerAnswered config policy seed h key)
    (before : past = (h.serverSteps key).take (if h.ch.mutual then 2 else 1)) :
    Leads (server_receive · policy) (ServerMay config policy seed) past (waiting config h key) := by
  subst before
  refine .next (server_at_finished _ _ _ _ _ _) server_stops ⟨h, key, _, rfl, fun _ => took, fun _ => sent⟩ ?_
  rintro _ _ _ ⟨rfl, rfl, _, rfl⟩
  refine server_stops.leads ⟨h, key, 3, ?_, fun _ => took, fun _ => sent⟩
  unfold Handshake.serverSteps
  split <;> rfl

theorem server_follows_design : ServerFollowsDesign := by
  intro config policy seed messages
  suffices leads : Leads (server_receive · policy) (ServerMay config policy seed) [] (server_start config seed) by
    obtain ⟨_, takes, h, key, n, rfl, rest⟩ := leads messages
    exact ⟨h, key, n, takes, rest⟩
  let blank : Handshake :=
    ⟨⟨zeros, [], .MlKem512, [], false, zeros, []⟩, zeros, .Aes128Gcm, zeros, [], zeros, .MlKem512, [], [], zeros⟩
  refine .next (server_at_hello _ _ _ _) server_stops ⟨blank, none, 0, rfl, nofun, nofun⟩ ?_
  rintro _ event next ⟨h, pk_e, took, valid, rfl, ⟨mode, anonymous, sent⟩ | ⟨mode, rfl, rfl⟩⟩
  · cases (answer_eq (key := none) mode pk_e).symm.trans sent
    refine server_from_finished ⟨took.1, took.2, took.3⟩ ⟨rfl, ⟨pk_e, valid, rfl⟩, mode, fun _ => anonymous, nofun⟩ ?_
    simp [Handshake.serverSteps, answered, mode, Handshake.CH]
  · refine .next (server_at_certificate _ _ _ _ _) server_stops ⟨h, none, 1, ?_, fun _ => took, by simp [mode]⟩ ?_
    · simp only [Handshake.serverSteps, mode]
      rfl
    rintro _ event next ⟨pk_C, inRange, fingerprint, checked, admitted, rfl, sent⟩
    cases (answer_eq (key := some pk_C) mode pk_e).symm.trans sent
    refine server_from_finished ⟨took.1, took.2, took.3⟩ ⟨rfl, ⟨pk_e, valid, rfl⟩, mode, nofun, ?_⟩ ?_
    · rintro _ ⟨⟩
      exact ⟨rfl, rfl, inRange, fingerprint, checked, admitted, rfl⟩
    · simp only [Handshake.serverSteps, answered, mode, Handshake.CCRT]
      rfl

theorem server_needs_finished : ServerNeedsFinished := by
  intro config policy seed messages results suite key cats answered given
  obtain ⟨h, named, n, takes, took, sent⟩ := server_follows_design config policy seed messages
  have given := takes.mem answered given
  obtain ⟨late, all, same, rfl, secret⟩ : 2 ≤ n ∧ (h.serverSteps named).take n = h.serverSteps named ∧
      suite = h.suite ∧ key = named ∧ cats = h.CATS := by
    revert given
    unfold Handshake.serverSteps Handshake.serverFlight
    split <;> rcases n with _ | _ | _ | n <;> simp
  exact ⟨h, took (by omega), sent (by split <;> omega), all ▸ takes, same, secret⟩

end Shipped.Kemtls
