import Shipped.Kemtls.Client
import Shipped.Kemtls.Keys
import Shipped.Kemtls.Server

/-! # `HandshakesAgree`: an honest client and server complete one handshake -/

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

theorem negotiate_eq (own offer : List CipherSuite) : negotiate own (offer.map suiteCode) = own.find? (· ∈ offer) := by
  simp [negotiate, Slice.iter_find, Slice.contains, suite_code_eq, suiteCode_inj]

variable [Hashes] [Kems] {h : Handshake}

/-- A client takes every step of a handshake whose secrets it can decapsulate. -/
theorem client_completes {config : ClientConfig} {seed : Bytes 128} (began : ClientBegan config seed h)
    (sh : ClientTookSH config seed h) (skc : ClientTookSKC config h) :
    answers client_receive ⟨config, ⟨h.CH ++ h.CCRT, h.ES⟩, .ServerHello (ephemeral config seed)⟩
      (h.clientSteps.map (·.1)) =
      .returns (h.clientSteps.map (.ok ·.2)) := by
  obtain ⟨inRange, listed, ss_e⟩ := sh
  have mode := began.mode
  have kem : h.ch.kem = config.server_key.kem := congrArg (·.kem) began.hello
  have hello : client_receive ⟨config, ⟨h.CH ++ h.CCRT, h.ES⟩, .ServerHello (ephemeral config seed)⟩ h.SH =
      .returns (.ok (.HandshakeKeys h.suite h.CHTS h.SHTS),
        ⟨config, ⟨h.throughSH, h.HS⟩, .EncryptedExtensions h.suite⟩) := by
    delta client_receive on_server_hello decapsulate
    simp only [show parse_server_hello h.SH = _ from parse_server_hello_wire inRange, returns_bind, Handshake.sh,
      offered_eq listed, ok_or_some, kem, mode, decide_true, Bool.and_self, require_true, ss_e, absorb_eq, advance_eq,
      labels_eq, traffic_secret_eq]
    rfl
  have last : client_receive ⟨config, ⟨h.beforeSF, h.MS⟩, .Finished h.suite⟩ h.SF =
      .returns (.ok (.Established h.suite h.SATS h.CF h.CATS), ⟨config, ⟨h.beforeSF ++ h.SF ++ h.CF, h.MS⟩, .Over⟩) := by
    delta client_receive on_server_finished
    simp only [Handshake.SF, labels_eq, check_finished_wire, returns_bind, absorb_eq, finished_eq, finished_mac_eq,
      traffic_secret_eq]
    rfl
  cases identity : config.identity with
  | none =>
    rw [identity, Option.isSome_none] at mode
    have extensions : client_receive ⟨config, ⟨h.throughSH, h.HS⟩, .EncryptedExtensions h.suite⟩ EE =
        .returns (.ok .Nothing, ⟨config, ⟨h.beforeSF, h.MS⟩, .Finished h.suite⟩) := by
      delta client_receive on_extensions
      simp [parse_encrypted_extensions_wire, identity, absorb_eq, advance_eq, Handshake.beforeSF, Handshake.SKC,
        Handshake.MS, mode, zeros]
    simp [Handshake.clientSteps, mode, answers, hello, extensions, last]
  | some sk_C =>
    rw [identity, Option.isSome_some] at mode
    obtain ⟨short, ss_C⟩ := skc sk_C identity
    have extensions : client_receive ⟨config, ⟨h.throughSH, h.HS⟩, .EncryptedExtensions h.suite⟩ EE =
        .returns (.ok .Nothing, ⟨config, ⟨h.throughSH ++ EE, h.HS⟩, .KemCiphertext h.suite sk_C⟩) := by
      delta client_receive on_extensions
      simp only [parse_encrypted_extensions_wire, identity, absorb_eq, returns_bind]
    have ciphertext : client_receive ⟨config, ⟨h.throughSH ++ EE, h.HS⟩, .KemCiphertext h.suite sk_C⟩ h.SKC =
        .returns (.ok .Nothing, ⟨config, ⟨h.beforeSF, h.MS⟩, .Finished h.suite⟩) := by
      delta client_receive on_kem_ciphertext decapsulate
      simp only [Handshake.beforeSF, Handshake.SKC, Handshake.MS, mode, if_true, parse_kem_ciphertext_wire short,
        returns_bind, ss_C, ok_or_some, absorb_eq, advance_eq]
    simp [Handshake.clientSteps, mode, answers, hello, extensions, ciphertext, last]

/-- A server takes every step of a handshake whose first flight passes its checks. -/
theorem server_completes {config : ServerConfig} {policy : Admission} {key : Option PublicKey} {sk_S : PrivateKey}
    {pk_e : Kems.Public} (seed : Bytes 96) (inRange : h.ch.InRange) (named : named_key config.keys h.ch.fingerprint = some sk_S)
    (kem : sk_S.public.kem = h.ch.kem) (suite : negotiate config.suites h.ch.suites = some h.suite)
    (valid : Kems.from_bytes (parameterSet h.ch.kem) h.ch.pk_e = some pk_e)
    (ss_S : Kems.decapsulate sk_S.unpacked h.ch.ct_s = some h.ss_S) (mode : h.ch.mutual = key.isSome)
    (anonymous : key = none → config.admits_anonymous)
    (admitted : ∀ pk_C ∈ key, 11 + pk_C.bytes.length < 2 ^ 24 ∧
      public_key pk_C.kem pk_C.bytes = .ok pk_C ∧ policy.admits pk_C) :
    let steps := (answered h seed pk_e key).serverSteps key
    answers (server_receive · policy) (server_start config seed) (steps.map (·.1)) = .returns (steps.map (.ok ·.2)) := by
  have flight := answer_eq (config := config) (seed := seed) mode pk_e
  have welcome : (h.ch.mutual || config.admits_anonymous) = true := by cases key <;> simp [mode, anonymous]
  have hello : server_receive (server_start config seed) policy h.CH =
      if h.ch.mutual then
        .returns (.ok (.EarlyKey h.ETS), ⟨config, seed, ⟨h.CH, h.ES⟩, .Certificate ⟨h.suite, h.ch.kem, pk_e⟩⟩)
      else (answer ⟨config, seed, ⟨h.CH, h.ES⟩, .Over⟩ ⟨h.suite, h.ch.kem, pk_e⟩ none).bind fun sent =>
        .returns (.ok sent.1, sent.2) := by
    delta server_receive server_start on_client_hello unpack decapsulate
    simp only [show parse_client_hello h.CH = _ from parse_client_hello_wire inRange, returns_bind, named, ok_or_some, kem,
      decide_true, require_true, welcome, suite, parameters_eq, valid, ss_S, start_eq, absorb_eq, labels_eq,
      traffic_secret_eq, new_schedule, Sha256.default, List.nil_append, Handshake.ETS, Handshake.ES]
    cases h.ch.mutual
    · cases answer _ _ _ <;> rfl
    · rfl
  have last (h : Handshake) : server_receive (waiting config h key) policy h.CF =
      .returns (.ok (.Established h.suite key h.CATS),
        ⟨config, Bytes.repeated 96 0, ⟨h.beforeSF ++ h.SF ++ h.CF, h.MS⟩, .Over⟩) := by
    delta server_receive waiting on_client_finished
    simp only [Handshake.CF, labels_eq, check_finished_wire, returns_bind, absorb_eq, traffic_secret_eq]
    rfl
  have same : (answered h seed pk_e key).ch = h.ch ∧ (answered h seed pk_e key).CH = h.CH ∧
      (answered h seed pk_e key).ETS = h.ETS := by cases key <;> exact ⟨rfl, rfl, rfl⟩
  cases key with
  | none =>
    rw [Option.elim_none] at flight
    simp [Handshake.serverSteps, same, mode, answers, hello, flight, last]
  | some pk_C =>
    obtain ⟨short, checked, admits⟩ := admitted pk_C rfl
    rw [Option.elim_some] at flight
    have certificate : server_receive ⟨config, seed, ⟨h.CH, h.ES⟩, .Certificate ⟨h.suite, h.ch.kem, pk_e⟩⟩ policy
        (answered h seed pk_e pk_C).CCRT =
        .returns (.ok (answered h seed pk_e pk_C).serverFlight, waiting config (answered h seed pk_e pk_C) pk_C) := by
      rw [show (answered h seed pk_e pk_C).CCRT = CCRT pk_C.kem pk_C.bytes from if_pos mode]
      delta server_receive on_certificate
      simp only [parse_certificate_wire _ short, returns_bind, checked, admits, require_true, absorb_eq, flight]
    simp [Handshake.serverSteps, same, mode, answers, hello, certificate, last]

omit [Kems] in
theorem messages_short (suites : h.ch.suites.length ≤ 256) (pk_e : h.ch.pk_e.length ≤ 1568) (ct_S : h.ch.ct_s.length ≤ 1568)
    (ct_e : h.ct_e.length ≤ 1568) (pk_C : h.pk_C.length ≤ 1568) (ct_C : h.ct_C.length ≤ 1568) :
    ∀ m ∈ [h.CH, h.CCRT, h.SH, EE, h.SKC, h.SF, h.CF], m.length ≤ 4 + 4096 := by
  simp only [List.forall_mem_cons, Handshake.CH, Handshake.CCRT, Handshake.SH, Handshake.sh, Handshake.SKC, Handshake.SF,
    Handshake.CF, CH, CCRT, SH, EE, SKC, Finished]
  refine ⟨by lengths, by split <;> lengths, by lengths, by lengths, by split <;> lengths, by lengths, by lengths, nofun⟩

theorem handshakes_agree : HandshakesAgree := by
  rintro generates bounds ⟨⟨pk_S, identity, suites⟩, clientSeed, server, policy, seed, sk_S, suite⟩
    ⟨⟨generated, rfl : pk_S = sk_S.public⟩, named, chosen, few, anonymous, admitted, ss_S, ss_e, ss_C⟩
  dsimp only at *
  let config : ClientConfig := ⟨sk_S.public, identity, suites⟩
  obtain ⟨pk_e, valid⟩ := Option.isSome_iff_exists.1 (generates (parameterSet sk_S.public.kem) (Bytes.part 32 64 clientSeed))
  let first : Handshake := { begun config clientSeed with suite }
  have fewCodes : first.ch.suites.length ≤ 256 := (List.length_map _).symm ▸ few
  have pk_e_short : first.ch.pk_e.length ≤ 1568 := (bounds _ _ _ valid).1
  have ct_S_short : first.ch.ct_s.length ≤ 1568 := (bounds _ _ _ generated.checked.1).2 _
  have ct_e_short := (bounds _ _ _ valid).2 (Bytes.part 32 32 seed)
  have client_bounds (sk_C) (own : sk_C ∈ identity) := bounds _ _ _ (admitted sk_C own).1.checked.1
  have listed : suite ∈ suites := by simpa using List.find?_some chosen
  have served := server_completes (h := first) (config := server) (policy := policy) (key := identity.map (·.public)) seed
    ⟨by omega, by omega⟩ named rfl ((negotiate_eq _ _).trans chosen) valid ss_S Option.isSome_map.symm
    (by simpa using anonymous) (by
      simp only [Option.mem_def, Option.map_eq_some_iff]
      rintro _ ⟨sk_C, own, rfl⟩
      exact ⟨by have := (client_bounds sk_C own).1; omega, (admitted sk_C own).1.checked.2, (admitted sk_C own).2⟩)
  have began := begun_began config clientSeed
  have sh_fits : 18 + (Kems.encapsulate pk_e (Bytes.part 32 32 seed)).1.length < 2 ^ 16 := by omega
  cases identity with
  | none =>
    let h := answered first seed pk_e none
    exact ⟨h, _, rfl, rfl, client_start_eq config clientSeed,
      client_completes (h := h) ⟨began.1, began.2, began.3⟩ ⟨sh_fits, listed, ss_e pk_e valid⟩ nofun, served,
      messages_short fewCodes pk_e_short ct_S_short ct_e_short (Nat.zero_le _) (Nat.zero_le _)⟩
  | some sk_C =>
    let h := answered first seed pk_e sk_C.public
    obtain ⟨pk_C_short, ct_C_short⟩ := client_bounds sk_C rfl
    have skc : ClientTookSKC config h := by
      rintro _ ⟨⟩
      exact ⟨Nat.lt_of_le_of_lt (ct_C_short _) (by decide), ss_C sk_C rfl⟩
    exact ⟨h, _, rfl, rfl, client_start_eq config clientSeed,
      client_completes (h := h) ⟨began.1, began.2, began.3⟩ ⟨sh_fits, listed, ss_e pk_e valid⟩ skc, served,
      messages_short fewCodes pk_e_short ct_S_short ct_e_short pk_C_short (ct_C_short _)⟩

end Shipped.Kemtls
