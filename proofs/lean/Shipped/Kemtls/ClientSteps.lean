import Shipped.Kemtls.Hellos
import Shipped.Kemtls.Keys
import Shipped.Kemtls.Protocols
import Shipped.Kemtls.Sequences

/-! # What the client takes in each state, reachable or not -/

namespace Shipped.Kemtls
open Rust Wire Design

theorem suiteCode_inj {a b : CipherSuite} : suiteCode a = suiteCode b ↔ a = b := by
  cases a <;> cases b <;> decide

theorem offered_eq {suites : List CipherSuite} {suite : CipherSuite} (listed : suite ∈ suites) :
    offered suites (suiteCode suite) = some suite := by
  simp only [offered, Slice.iter_find, suite_code_eq, suiteCode_inj]
  cases found : suites.find? (· = suite) with
  | none => simpa using List.find?_eq_none.1 found suite listed
  | some other => simpa using List.find?_some found

theorem offered_protocol_checks (own : List (List U8)) (name : List U8) :
    Checks (fun same => name = same ∧ (name = [] ∨ name ∈ own)) (offered_protocol own name) := by
  dsimp only [offered_protocol, Slice.to_vec]
  step require_checks (Slice.is_empty name || Slice.contains own name) .IllegalParameter with _ listed
  exact .gives ⟨rfl, by simpa using listed⟩

theorem offered_protocol_eq {own : List (List U8)} {name : List U8} (listed : name = [] ∨ name ∈ own) :
    offered_protocol own name = .ok name := by
  simp [offered_protocol, require, listed]

variable [Hashes] [Kems]

/-! ## The start -/

/-- The schedule after CH. -/
def ClientSide.early (c : ClientSide) : Schedule := .restart (CH c.hello) c.encapsulated.2

def ClientSide.started (c : ClientSide) : Client × ClientFlight :=
  let state schedule : Client := ⟨c.config, schedule, CH c.hello, c.coins, .ServerHello c.sk_e⟩
  match c.config.identity with
  | none => (state c.early, ⟨CH c.hello, none⟩)
  | some sk_C =>
    let ccrt := Certificate sk_C.public.kem sk_C.public.bytes
    (state (c.early.add ccrt), ⟨CH c.hello, some (c.early.derive .earlyData, ccrt)⟩)

theorem client_start_eq (c : ClientSide) : client_start c.config c.seed c.coins = .returns c.started := by
  have suites (own on) : offer own on = own.map suiteCode ++ if on then [fallbackSignal] else [] := by
    cases on <;> simp [offer, suite_code_eq, FALLBACK_SIGNAL, fallbackSignal]
  have version : version_two c.config (protocolList c.config.protocols) = c.hello.protocols := by
    simp [version_two, ClientSide.hello, protocolList_eq_nil]
  delta client_start
  simp only [protocol_list_eq, returns_bind, version, suites, parameters_eq, client_hello_eq]
  obtain ⟨⟨_, _ | _, _, _, _, _⟩, _, _, _⟩ := c <;> run []

/-! ## The direct flow -/

def Client.IsOver (client : Client) : Prop := client.step = .Over

theorem client_stops {c : ClientSide} : Stops c.receive Client.IsOver := by
  rintro ⟨_, _, _, _, _⟩ ⟨⟩ _
  rfl

variable {c : ClientSide} {config : ClientConfig} {schedule : Schedule} {hello protocol : List U8} {coins : Bytes 32}
  {suite : CipherSuite} {terms : Terms} {sk_C : PrivateKey}

theorem client_at_hello {sk_e : Kems.Private} :
    Exactly c.receive Client.IsOver ⟨config, schedule, hello, coins, .ServerHello sk_e⟩ fun bytes event next =>
      ∃ (fellBack : Bool) (suite nonce ct_e ss_e : _),
        let sh : ServerHello := ⟨nonce, suiteCode suite, config.ephemeral, ct_e, modeOf fellBack config.identity.isSome⟩
        let after := ((if fellBack then .restart hello zeros else schedule).add bytes).mix ss_e
        (sh.InRange ∧ suite ∈ config.suites ∧ Kems.decapsulate sk_e ct_e = some ss_e) ∧ (fellBack → config.falls_back) ∧
        bytes = SH sh ∧ event = .HandshakeKeys suite (after.derive .cHsTraffic) (after.derive .sHsTraffic) ∧
        next = ⟨config, after, hello, coins, if fellBack then .FallbackExtensions suite else .EncryptedExtensions suite⟩ := by
  constructor <;> delta ClientSide.receive client_receive on_server_hello decapsulate <;> dsimp only
  · intro bytes
    step parse_server_hello_parses bytes with ⟨nonce, code, kem, ct_e, mode⟩ ⟨inRange, encoded⟩
    step ok_or_checks (offered config.suites code) .IllegalParameter with suite found
    step require_checks (kem = config.ephemeral) .IllegalParameter with _ same
    obtain rfl := of_decide_eq_true same
    obtain rfl : suiteCode suite = code := by simpa [suite_code_eq] using List.find?_some found
    have listed := List.mem_of_find?_eq_some found
    by_cases fell : mode = .Fallback
    · rw [if_pos (decide_eq_true fell)]
      step require_checks config.falls_back .IllegalParameter with _ allowed
      step ok_or_checks (Kems.decapsulate sk_e ct_e) .IllegalParameter with ss_e opened
      subst fell
      run []
      exact .gives ⟨true, suite, nonce, ct_e, ss_e, ⟨inRange, listed, opened⟩, fun _ => allowed, encoded, rfl, rfl⟩
    · rw [if_neg (mt of_decide_eq_true fell)]
      step require_checks (mode = direct_mode (Maybe.is_some config.identity)) .IllegalParameter with _ same
      step ok_or_checks (Kems.decapsulate sk_e ct_e) .IllegalParameter with ss_e opened
      obtain rfl := of_decide_eq_true same
      run []
      exact .gives ⟨false, suite, nonce, ct_e, ss_e, ⟨inRange, listed, opened⟩, nofun, encoded, rfl, rfl⟩
  · rintro _ _ _ ⟨fellBack, suite, nonce, ct_e, ss_e, ⟨inRange, listed, opened⟩, allowed, rfl, rfl, rfl⟩
    run [parse_server_hello_wire inRange, offered_eq listed, opened, decide_true, Maybe.is_some]
    cases fellBack
    · cases config.identity <;> rfl
    · rw [allowed rfl]
      rfl

theorem client_at_extensions :
    Exactly c.receive Client.IsOver ⟨config, schedule, hello, coins, .EncryptedExtensions suite⟩ fun bytes event next =>
      ∃ protocol, (protocol.length < 256 ∧ (protocol = [] ∨ protocol ∈ config.protocols)) ∧ bytes = EE protocol ∧
        event = .Nothing ∧
        let terms : Terms := ⟨suite, protocol, config.server_key, config.identity.map (·.public), false⟩
        next = match config.identity with
          | some sk_C => ⟨config, schedule.add bytes, hello, coins, .KemCiphertext terms sk_C⟩
          | none => ⟨config, (schedule.add bytes).mix zeros, hello, coins, .Finished terms⟩ := by
  constructor <;> delta ClientSide.receive client_receive on_extensions take_extensions <;> dsimp only
  · intro bytes
    step parse_encrypted_extensions_parses bytes with protocol ⟨short, encoded⟩
    step offered_protocol_checks config.protocols protocol with _ ⟨rfl, listed⟩
    run []
    exact .gives ⟨protocol, ⟨short, listed⟩, encoded, rfl, by cases config.identity <;> rfl⟩
  · rintro _ _ _ ⟨protocol, ⟨short, listed⟩, rfl, rfl, rfl⟩
    run [parse_encrypted_extensions_wire short, offered_protocol_eq listed]
    cases config.identity <;> rfl

theorem client_at_ciphertext :
    Exactly c.receive Client.IsOver ⟨config, schedule, hello, coins, .KemCiphertext terms sk_C⟩ fun bytes event next =>
      ∃ ct_C ss_C, ct_C.length < 2 ^ 16 ∧ Kems.decapsulate sk_C.unpacked ct_C = some ss_C ∧ bytes = SKC ct_C ∧
        event = .Nothing ∧ next = ⟨config, (schedule.add bytes).mix ss_C, hello, coins, .Finished terms⟩ := by
  constructor <;> delta ClientSide.receive client_receive on_kem_ciphertext take_challenge decapsulate <;> dsimp only
  · intro bytes
    step parse_kem_ciphertext_parses bytes with ct_C ⟨short, encoded⟩
    step ok_or_checks (Kems.decapsulate sk_C.unpacked ct_C) .IllegalParameter with ss_C opened
    run []
    exact .gives ⟨ct_C, ss_C, short, opened, encoded, rfl, rfl⟩
  · rintro _ _ _ ⟨ct_C, ss_C, short, opened, rfl, rfl, rfl⟩
    run [parse_kem_ciphertext_wire short, opened]

theorem client_at_finished :
    Exactly c.receive Client.IsOver ⟨config, schedule, hello, coins, .Finished terms⟩ fun bytes event next =>
      let cf := (schedule.add bytes).finished .cFinished
      let last := (schedule.add bytes).add cf
      bytes = schedule.finished .sFinished ∧
      event = .Established terms ((schedule.add bytes).derive .sApTraffic) cf (last.derive .cApTraffic)
        (last.derive .expMaster) ∧
      next = ⟨config, last, hello, coins, .Over⟩ := by
  constructor <;> delta ClientSide.receive client_receive on_server_finished <;> run []
  · intro bytes
    step check_finished_parses schedule .sFinished bytes with _ right
    exact .gives ⟨right, rfl, rfl⟩
  · rintro _ _ _ ⟨rfl, rfl, rfl⟩
    run []

/-! ## The fallback -/

theorem client_at_fallback_extensions :
    Exactly c.receive Client.IsOver ⟨config, schedule, hello, coins, .FallbackExtensions suite⟩ fun bytes event next =>
      ∃ protocol, (protocol.length < 256 ∧ (protocol = [] ∨ protocol ∈ config.protocols)) ∧ bytes = EE protocol ∧
        event = .Nothing ∧ next = ⟨config, schedule.add bytes, hello, coins,
          if config.identity.isSome then .FallbackRequest suite protocol else .FallbackCertificate suite protocol⟩ := by
  constructor <;> delta ClientSide.receive client_receive on_fallback_extensions take_extensions <;> dsimp only
  · intro bytes
    step parse_encrypted_extensions_parses bytes with protocol ⟨short, encoded⟩
    step offered_protocol_checks config.protocols protocol with _ ⟨rfl, listed⟩
    run []
    exact .gives ⟨protocol, ⟨short, listed⟩, encoded, rfl, by cases config.identity <;> rfl⟩
  · rintro _ _ _ ⟨protocol, ⟨short, listed⟩, rfl, rfl, rfl⟩
    run [parse_encrypted_extensions_wire short, offered_protocol_eq listed]
    cases config.identity <;> rfl

theorem client_at_request :
    Exactly c.receive Client.IsOver ⟨config, schedule, hello, coins, .FallbackRequest suite protocol⟩ fun bytes event next =>
      bytes = CR ∧ event = .Nothing ∧
      next = ⟨config, schedule.add bytes, hello, coins, .FallbackCertificate suite protocol⟩ := by
  constructor <;> delta ClientSide.receive client_receive on_request <;> run []
  · intro bytes
    step parse_certificate_request_parses bytes with _ encoded
    exact .gives ⟨encoded, rfl, rfl⟩
  · rintro _ _ _ ⟨rfl, rfl, rfl⟩
    run [parse_certificate_request_wire]

theorem client_at_server_key :
    Exactly c.receive Client.IsOver ⟨config, schedule, hello, coins, .FallbackCertificate suite protocol⟩
      fun bytes event next =>
      ∃ pk_S, c.trust.Accepted pk_S ∧ bytes = Certificate pk_S.kem pk_S.bytes ∧
        let sent := Kems.encapsulate pk_S.unpacked coins
        let ahs := ((schedule.add bytes).add (CKC sent.1)).mix sent.2
        let keys := ClientEvent.FallbackKeys suite (CKC sent.1) (ahs.derive .cAhsTraffic) (ahs.derive .sAhsTraffic)
        let terms : Terms := ⟨suite, protocol, pk_S, config.identity.map (·.public), true⟩
        match config.identity with
        | some sk_C =>
          let ccrt := Certificate sk_C.public.kem sk_C.public.bytes
          event = keys ccrt none ∧ next = ⟨config, ahs.add ccrt, hello, zeros, .FallbackCiphertext terms sk_C⟩
        | none =>
          let cf := (ahs.mix zeros).finished .cFinished
          let last := (ahs.mix zeros).add cf
          event = keys cf (some (last.derive .cApTraffic)) ∧ next = ⟨config, last, hello, zeros, .FallbackFinished terms⟩ := by
  constructor <;> delta ClientSide.receive client_receive on_server_key <;> run []
  · intro bytes
    step parse_certificate_parses bytes with ⟨kem, key⟩ ⟨short, encoded⟩
    step public_key_checks kem key with pk_S ⟨rfl, rfl, valid, named⟩
    step require_checks (c.trust.admits pk_S) .UntrustedServerKey with _ trusted
    cases config.identity <;> exact .gives ⟨pk_S, ⟨short, valid, named, trusted⟩, encoded, rfl, rfl⟩
  · rintro _ _ _ ⟨pk_S, ⟨short, valid, named, trusted⟩, rfl, rest⟩
    run [parse_certificate_wire _ short, public_key_eq valid named, trusted]
    revert rest
    cases config.identity <;> rintro ⟨rfl, rfl⟩ <;> rfl

theorem client_at_challenge :
    Exactly c.receive Client.IsOver ⟨config, schedule, hello, coins, .FallbackCiphertext terms sk_C⟩ fun bytes event next =>
      ∃ ct_C ss_C, ct_C.length < 2 ^ 16 ∧ Kems.decapsulate sk_C.unpacked ct_C = some ss_C ∧ bytes = SKC ct_C ∧
        let ms := (schedule.add bytes).mix ss_C
        let last := ms.add (ms.finished .cFinished)
        event = .FallbackFinished terms.suite (ms.finished .cFinished) (last.derive .cApTraffic) ∧
        next = ⟨config, last, hello, coins, .FallbackFinished terms⟩ := by
  constructor <;> delta ClientSide.receive client_receive on_challenge take_challenge decapsulate <;> run []
  · intro bytes
    step parse_kem_ciphertext_parses bytes with ct_C ⟨short, encoded⟩
    step ok_or_checks (Kems.decapsulate sk_C.unpacked ct_C) .IllegalParameter with ss_C opened
    exact .gives ⟨ct_C, ss_C, short, opened, encoded, rfl, rfl⟩
  · rintro _ _ _ ⟨ct_C, ss_C, short, opened, rfl, rfl, rfl⟩
    run [parse_kem_ciphertext_wire short, opened]

theorem client_at_last_finished :
    Exactly c.receive Client.IsOver ⟨config, schedule, hello, coins, .FallbackFinished terms⟩ fun bytes event next =>
      let last := schedule.add bytes
      bytes = schedule.finished .sFinished ∧
      event = .FallbackEstablished terms (last.derive .sApTraffic) (last.derive .expMaster) ∧
      next = ⟨config, last, hello, coins, .Over⟩ := by
  constructor <;> delta ClientSide.receive client_receive on_last_finished <;> run []
  · intro bytes
    step check_finished_parses schedule .sFinished bytes with _ right
    exact .gives ⟨right, rfl, rfl⟩
  · rintro _ _ _ ⟨rfl, rfl, rfl⟩
    run []

theorem client_receive_safe (client : Client) (trust : Admission) (bytes : List U8) :
    Safe (client_receive client trust bytes) := by
  obtain ⟨config, _, _, coins, step⟩ := client
  show Safe (ClientSide.receive ⟨config, trust, Bytes.repeated 128 0, coins⟩ _ _)
  cases step
  · exact client_at_hello.safe _
  · exact client_at_extensions.safe _
  · exact client_at_ciphertext.safe _
  · exact client_at_finished.safe _
  · exact client_at_fallback_extensions.safe _
  · exact client_at_request.safe _
  · exact client_at_server_key.safe _
  · exact client_at_challenge.safe _
  · exact client_at_last_finished.safe _
  · exact ⟨_, rfl⟩

end Shipped.Kemtls
