import Shipped.Kemtls.Schedule
import Shipped.Kemtls.Sequences

/-! # `ClientFollowsDesign` and `ClientNeedsFinished`: the client, against any messages -/

namespace Shipped.Kemtls
open Rust Wire Design

variable [Hashes] [Kems] {config : ClientConfig} {seed : Bytes 128} {h : Handshake}

/-! ## Single steps, from any state -/

/-- A handshake that the client has begun. The values that the server will choose are arbitrary. -/
def begun (config : ClientConfig) (seed : Bytes 128) : Handshake :=
  let sent := Kems.encapsulate config.server_key.unpacked (Bytes.part 96 32 seed)
  { ch := ⟨Bytes.part 0 32 seed, config.suites.map suiteCode, config.server_key.kem, Kems.public_bytes (ephemeral config seed),
      config.identity.isSome, config.server_key.fingerprint, sent.1⟩
    ss_S := sent.2
    kem_C := config.identity.elim .MlKem512 (·.public.kem), pk_C := config.identity.elim [] (·.public.bytes)
    suite := .Aes128Gcm, nonce := zeros, ct_e := [], ss_e := zeros, ct_C := [], ss_C := zeros }

theorem client_start_eq (config : ClientConfig) (seed : Bytes 128) :
    client_start config seed = .returns
      (⟨config, ⟨(begun config seed).CH ++ (begun config seed).CCRT, (begun config seed).ES⟩,
          .ServerHello (ephemeral config seed)⟩,
        (begun config seed).clientFlight) := by
  obtain ⟨key, _ | sk_C, suites⟩ := config <;> delta client_start <;>
    simp [client_hello_eq, certificate_eq, start_eq, absorb_eq, new_schedule, labels_eq, traffic_secret_eq, offer,
      suite_code_eq, parameters_eq, begun, ephemeral, Handshake.clientFlight, Handshake.CH, Handshake.CCRT, Handshake.ETS,
      Handshake.ES, Sha256.default, Maybe.is_some, Slice.iter_map]

theorem client_at_hello (config : ClientConfig) (schedule : Schedule) (sk_e : Kems.Private) (bytes : List U8) :
    Moves ⟨config, schedule, .Over⟩ (fun event next => ∃ suite nonce ct_e ss_e,
      let sh : ServerHello := ⟨nonce, suiteCode suite, config.server_key.kem, ct_e, config.identity.isSome⟩
      let HS := extract (derive schedule.secret .derived []) ss_e
      let transcript := schedule.transcript ++ bytes
      (sh.InRange ∧ suite ∈ config.suites ∧ Kems.decapsulate sk_e ct_e = some ss_e) ∧ bytes = SH sh ∧
      event = .HandshakeKeys suite (derive HS .cHsTraffic transcript) (derive HS .sHsTraffic transcript) ∧
      next = ⟨config, ⟨transcript, HS⟩, .EncryptedExtensions suite⟩)
      (client_receive ⟨config, schedule, .ServerHello sk_e⟩ bytes) := by
  delta client_receive on_server_hello decapsulate
  dsimp only
  step parse_server_hello_parses bytes with ⟨nonce, code, kem, ct_e, mode⟩ ⟨inRange, encoded⟩
  step ok_or_checks (offered config.suites code) .IllegalParameter with suite found
  step require_checks (kem = config.server_key.kem && mode = Maybe.is_some config.identity) .IllegalParameter with _ same
  step ok_or_checks (Kems.decapsulate sk_e ct_e) .IllegalParameter with ss_e opened
  obtain ⟨rfl, rfl⟩ : kem = config.server_key.kem ∧ mode = config.identity.isSome := by simpa using same
  obtain rfl : suiteCode suite = code := by simpa [suite_code_eq] using List.find?_some found
  simp only [absorb_eq, advance_eq, labels_eq, traffic_secret_eq]
  exact .gives ⟨suite, nonce, ct_e, ss_e, ⟨inRange, List.mem_of_find?_eq_some found, opened⟩, encoded, rfl, rfl⟩

theorem client_at_extensions (config : ClientConfig) (schedule : Schedule) (suite : CipherSuite) (bytes : List U8) :
    Moves ⟨config, schedule, .Over⟩ (fun event next => bytes = EE ∧ event = .Nothing ∧ next = match config.identity with
      | some sk_C => ⟨config, ⟨schedule.transcript ++ EE, schedule.secret⟩, .KemCiphertext suite sk_C⟩
      | none => ⟨config, ⟨schedule.transcript ++ EE, extract (derive schedule.secret .derived []) zeros⟩, .Finished suite⟩)
      (client_receive ⟨config, schedule, .EncryptedExtensions suite⟩ bytes) := by
  delta client_receive on_extensions
  dsimp only
  step parse_encrypted_extensions_parses bytes with _ rfl
  simp only [absorb_eq, advance_eq]
  exact .gives ⟨trivial, rfl, by cases config.identity <;> rfl⟩

theorem client_at_ciphertext (config : ClientConfig) (schedule : Schedule) (suite : CipherSuite) (sk_C : PrivateKey)
    (bytes : List U8) :
    Moves ⟨config, schedule, .Over⟩ (fun event next => ∃ ct_C ss_C,
      (ct_C.length < 2 ^ 16 ∧ Kems.decapsulate sk_C.unpacked ct_C = some ss_C) ∧ bytes = SKC ct_C ∧ event = .Nothing ∧
      next = ⟨config, ⟨schedule.transcript ++ bytes, extract (derive schedule.secret .derived []) ss_C⟩, .Finished suite⟩)
      (client_receive ⟨config, schedule, .KemCiphertext suite sk_C⟩ bytes) := by
  delta client_receive on_kem_ciphertext decapsulate
  dsimp only
  step parse_kem_ciphertext_parses bytes with ct_C ⟨inRange, encoded⟩
  step ok_or_checks (Kems.decapsulate sk_C.unpacked ct_C) .IllegalParameter with ss_C opened
  simp only [absorb_eq, advance_eq]
  exact .gives ⟨ct_C, ss_C, ⟨inRange, opened⟩, encoded, rfl, rfl⟩

theorem client_at_finished (config : ClientConfig) (schedule : Schedule) (suite : CipherSuite) (bytes : List U8) :
    Moves ⟨config, schedule, .Over⟩ (fun event next =>
      let transcript := schedule.transcript ++ bytes
      let cf := Finished (mac schedule.secret .cFinished transcript)
      bytes = Finished (mac schedule.secret .sFinished schedule.transcript) ∧
      event = .Established suite (derive schedule.secret .sApTraffic transcript) cf
        (derive schedule.secret .cApTraffic (transcript ++ cf)) ∧
      ∃ last, next = ⟨config, last, .Over⟩)
      (client_receive ⟨config, schedule, .Finished suite⟩ bytes) := by
  delta client_receive on_server_finished
  dsimp only
  step check_finished_parses schedule S_FINISHED bytes with _ right
  simp only [absorb_eq, finished_eq, labels_eq, traffic_secret_eq, finished_mac_eq, returns_bind] at right ⊢
  exact .gives ⟨right, rfl, _, rfl⟩

theorem client_stops {schedule : Schedule} : Stops client_receive ⟨config, schedule, .Over⟩ := fun _ => rfl

theorem client_receive_safe : ∀ client bytes, Safe (client_receive client bytes)
  | ⟨_, _, .ServerHello _⟩, _ => (client_at_hello ..).safe
  | ⟨_, _, .EncryptedExtensions _⟩, _ => (client_at_extensions ..).safe
  | ⟨_, _, .KemCiphertext _ _⟩, _ => (client_at_ciphertext ..).safe
  | ⟨_, _, .Finished _⟩, _ => (client_at_finished ..).safe
  | ⟨_, _, .Over⟩, _ => ⟨_, client_stops _⟩

/-! ## Whole runs, from the last step back to the first -/

omit [Hashes] in
theorem begun_began (config : ClientConfig) (seed : Bytes 128) : ClientBegan config seed (begun config seed) :=
  ⟨rfl, rfl, fun sk_C (found : _ = _) => by simp [begun, found]⟩

omit [Hashes] in
theorem ClientBegan.mode (began : ClientBegan config seed h) : h.ch.mutual = config.identity.isSome :=
  congrArg (·.mutual) began.hello

/-- The steps that `ClientFollowsDesign` allows. -/
def ClientMay (config : ClientConfig) (seed : Bytes 128) (flight : ClientFlight) (steps : List (List U8 × ClientEvent)) : Prop :=
  ∃ (h : Handshake) (n : Nat), flight = h.clientFlight ∧ steps = h.clientSteps.take n ∧
    ClientBegan config seed h ∧ (1 ≤ n → ClientTookSH config seed h) ∧ (3 ≤ n → ClientTookSKC config h)

theorem client_from_finished (began : ClientBegan config seed h) (sh : ClientTookSH config seed h)
    (skc : ClientTookSKC config h) :
    Leads client_receive (ClientMay config seed h.clientFlight) (h.clientSteps.take (if h.ch.mutual then 3 else 2))
      ⟨config, ⟨h.beforeSF, h.MS⟩, .Finished h.suite⟩ := by
  refine .next (client_at_finished _ _ _) client_stops ⟨h, _, rfl, rfl, began, fun _ => sh, fun _ => skc⟩ ?_
  rintro _ _ _ ⟨rfl, rfl, _, rfl⟩
  refine client_stops.leads ⟨h, 4, rfl, ?_, began, fun _ => sh, fun _ => skc⟩
  unfold Handshake.clientSteps
  split <;> rfl

theorem client_from_extensions (began : ClientBegan config seed h) (sh : ClientTookSH config seed h) :
    Leads client_receive (ClientMay config seed h.clientFlight) (h.clientSteps.take 1)
      ⟨config, ⟨h.throughSH, h.HS⟩, .EncryptedExtensions h.suite⟩ := by
  refine .next (client_at_extensions _ _ _) client_stops ⟨h, 1, rfl, rfl, began, fun _ => sh, by omega⟩ ?_
  rintro _ _ _ ⟨rfl, rfl, rfl⟩
  have mode := began.mode
  cases identity : config.identity with
  | none =>
    simpa [mode, identity, Handshake.clientSteps, Handshake.beforeSF, Handshake.SKC, Handshake.MS] using
      client_from_finished began sh (by simp [ClientTookSKC, identity])
  | some sk_C =>
    refine .next (client_at_ciphertext _ _ _ _) client_stops ⟨h, 2, rfl, rfl, began, fun _ => sh, by omega⟩ ?_
    rintro _ _ _ ⟨ct_C, ss_C, opened, rfl, rfl, rfl⟩
    have := client_from_finished (h := { h with ct_C, ss_C }) ⟨began.1, began.2, began.3⟩ sh
      (by simpa [ClientTookSKC, identity] using opened)
    simp only [mode, identity, Option.isSome_some, if_true, Handshake.clientSteps, Handshake.beforeSF, Handshake.SKC,
      Handshake.MS] at this ⊢
    exact this

theorem client_follows_design : ClientFollowsDesign := by
  intro config seed client flight started messages
  cases (client_start_eq config seed).symm.trans started
  have began := begun_began config seed
  suffices leads : Leads client_receive (ClientMay config seed (begun config seed).clientFlight) [] _ by
    obtain ⟨_, takes, h, n, flight, rfl, rest⟩ := leads messages
    exact ⟨h, n, flight, takes, rest⟩
  refine .next (client_at_hello _ _ _) client_stops ⟨_, 0, rfl, rfl, began, by omega, by omega⟩ ?_
  rintro _ _ _ ⟨suite, nonce, ct_e, ss_e, took, rfl, rfl, rfl⟩
  exact client_from_extensions (h := { begun config seed with suite, nonce, ct_e, ss_e }) ⟨began.1, began.2, began.3⟩ took

theorem client_needs_finished : ClientNeedsFinished := by
  intro config seed client flight started messages results suite sats cf cats answered given
  obtain ⟨h, n, -, takes, began, sh, skc⟩ := client_follows_design config seed client flight started messages
  have given := takes.mem answered given
  obtain ⟨late, all, same⟩ : 3 ≤ n ∧ h.clientSteps.take n = h.clientSteps ∧
      suite = h.suite ∧ sats = h.SATS ∧ cf = h.CF ∧ cats = h.CATS := by
    revert given
    unfold Handshake.clientSteps
    split <;> rcases n with _ | _ | _ | _ | n <;> simp
  exact ⟨h, began, sh (by omega), skc late, all ▸ takes, same⟩

end Shipped.Kemtls
