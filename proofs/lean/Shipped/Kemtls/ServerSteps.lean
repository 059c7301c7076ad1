import Shipped.Kemtls.Hellos
import Shipped.Kemtls.Keys
import Shipped.Kemtls.Protocols
import Shipped.Kemtls.Sequences

/-! # What the server takes in each state, reachable or not -/

namespace Shipped.Kemtls
open Rust Wire Design

variable [Hashes] [Kems] {s : ServerSide} {config : ServerConfig} {seed : Bytes 64} {coins : Bytes 32} {schedule : Schedule}
  {terms : Terms} {offer : Offer}

def Server.IsOver (server : Server) : Prop := server.step = .Over

theorem server_stops : Stops s.receive Server.IsOver := by
  rintro ⟨_, _, _, _, _⟩ ⟨⟩ _
  rfl

/-! ## The second flight -/

/-- SH, and the schedule at HS. -/
def greeting (seed : Bytes 64) (schedule : Schedule) (offer : Offer) (mode : Mode) : List U8 × Schedule :=
  let sent := Kems.encapsulate offer.pk_e (Bytes.part 32 32 seed)
  let sh := SH ⟨Bytes.part 0 32 seed, suiteCode offer.terms.suite, offer.kem, sent.1, mode⟩
  (sh, (schedule.add sh).mix sent.2)

theorem greet_eq (step : ServerStep) (mode : Mode) :
    greet ⟨config, seed, coins, schedule, step⟩ offer mode = .returns
      ((greeting seed schedule offer mode).1,
        ⟨config, Bytes.repeated 64 0, coins, (greeting seed schedule offer mode).2, step⟩) := by
  delta greet
  run [server_hello_eq, suite_code_eq]

/-- SKC, and the schedule at MS. -/
def challenging (coins : Bytes 32) (schedule : Schedule) (pk_C : PublicKey) : List U8 × Schedule :=
  let sent := Kems.encapsulate pk_C.unpacked coins
  (SKC sent.1, (schedule.add (SKC sent.1)).mix sent.2)

theorem challenge_eq (step : ServerStep) (pk_C : PublicKey) :
    challenge ⟨config, seed, coins, schedule, step⟩ pk_C = .returns
      ((challenging coins schedule pk_C).1, ⟨config, seed, zeros, (challenging coins schedule pk_C).2, step⟩) := by
  delta challenge
  run []

/-- The direct flow's, and the server that has sent it. -/
def answered (config : ServerConfig) (seed : Bytes 64) (coins : Bytes 32) (schedule : Schedule) (offer : Offer)
    (key : Option PublicKey) : ServerEvent × Server :=
  let hs := greeting seed schedule offer (modeOf false key.isSome)
  let ee := EE offer.terms.protocol
  let finish (earlier coins) (ms : Schedule) : ServerEvent × Server :=
    let last := ms.add (ms.finished .sFinished)
    (.Flight offer.terms.suite hs.1 (hs.2.derive .cHsTraffic) (hs.2.derive .sHsTraffic) (earlier ++ ms.finished .sFinished)
        (last.derive .sApTraffic),
      ⟨config, Bytes.repeated 64 0, coins, last, .Finished { offer.terms with client_key := key }⟩)
  match key with
  | none => finish ee coins ((hs.2.add ee).mix zeros)
  | some pk_C => finish (ee ++ (challenging coins (hs.2.add ee) pk_C).1) zeros (challenging coins (hs.2.add ee) pk_C).2

omit [Hashes] [Kems] in
theorem concat_three (a b c : List U8) : Bytes.concat [a, b, c] = a ++ b ++ c := by simp

theorem answer_eq (key : Option PublicKey) :
    answer ⟨config, seed, coins, schedule, .Over⟩ offer key = .returns (answered config seed coins schedule offer key) := by
  delta answer
  cases key <;> run [greet_eq, challenge_eq, concat_three, Vec.new, List.append_nil]

/-- The same in the fallback. -/
def fallen (config : ServerConfig) (seed : Bytes 64) (coins : Bytes 32) (schedule : Schedule) (offer : Offer)
    (sk_S : PrivateKey) (isMutual : Bool) : ServerEvent × Server :=
  let hs := greeting seed schedule offer .Fallback
  let ee := EE offer.terms.protocol
  let scrt := Certificate sk_S.public.kem sk_S.public.bytes
  (.FallbackFlight offer.terms.suite isMutual hs.1 (hs.2.derive .cHsTraffic) (hs.2.derive .sHsTraffic)
      ((if isMutual then ee ++ CR else ee) ++ scrt),
    ⟨config, Bytes.repeated 64 0, coins, (if isMutual then (hs.2.add ee).add CR else hs.2.add ee).add scrt,
      .FallbackCiphertext offer.terms sk_S isMutual⟩)

/-! ## CH -/

/-- CH meets the server's settings, with these choices. -/
structure Meets (config : ServerConfig) (ch : ClientHello) (suite : CipherSuite) (protocol : List U8) (pk_e : Kems.Public) :
    Prop where
  welcome : (ch.mutual || config.admits_anonymous) = true
  suite : config.suites.find? (suiteCode · ∈ ch.suites) = some suite
  protocol : Chosen config.protocols ch.protocols protocol
  valid : Kems.from_bytes (parameterSet ch.kem) ch.pk_e = some pk_e

omit [Hashes] [Kems] in
theorem negotiate_eq (own : List CipherSuite) (codes : List (Bytes 2)) :
    negotiate own codes = own.find? (suiteCode · ∈ codes) := by
  simp [negotiate, Slice.iter_find, Slice.contains, suite_code_eq]

omit [Hashes] [Kems] in
theorem offers_fallback_iff (codes : List (Bytes 2)) : offers_fallback codes = true ↔ fallbackSignal ∈ codes := by
  simp [offers_fallback, FALLBACK_SIGNAL, fallbackSignal]

omit [Hashes] in
theorem take_offer_parses (config : ServerConfig) (ch : ClientHello) (sk_S : PrivateKey) (fellBack : Bool) :
    Parses (fun offer => ∃ suite protocol pk_e, Meets config ch suite protocol pk_e ∧
      offer = ⟨⟨suite, protocol, sk_S.public, none, fellBack⟩, ch.kem, pk_e⟩) (take_offer config ch sk_S fellBack) := by
  dsimp only [take_offer, unpack]
  step require_checks (ch.mutual || config.admits_anonymous) .ClientKeyRequired with _ welcome
  step ok_or_checks (negotiate config.suites ch.suites) .NoCipherSuite with suite first
  step choose_protocol_parses config.protocols ch.protocols with protocol chosen
  step ok_or_checks (Kems.from_bytes (parameters ch.kem) ch.pk_e) .InvalidKey with pk_e valid
  exact .gives ⟨suite, protocol, pk_e, ⟨welcome, negotiate_eq .. ▸ first, chosen, parameters_eq ▸ valid⟩, rfl⟩

omit [Hashes] in
theorem take_offer_eq {ch suite protocol pk_e} (meets : Meets config ch suite protocol pk_e)
    (sk_S : PrivateKey) (fellBack : Bool) :
    take_offer config ch sk_S fellBack = .returns (.ok ⟨⟨suite, protocol, sk_S.public, none, fellBack⟩, ch.kem, pk_e⟩) := by
  obtain ⟨welcome, first, ⟨names, fine, encoded, chosen⟩, valid⟩ := meets
  run [take_offer, unpack, welcome, negotiate_eq, first, choose_protocol_eq fine encoded, chosen, parameters_eq, valid]

theorem server_at_hello :
    Exactly s.receive Server.IsOver ⟨config, seed, coins, schedule, .ClientHello⟩ fun bytes event next =>
      ∃ (ch : ClientHello) (sk_S suite protocol pk_e : _), ch.InRange ∧ Meets config ch suite protocol pk_e ∧ bytes = CH ch ∧
        let offer fellBack : Offer := ⟨⟨suite, protocol, sk_S.public, none, fellBack⟩, ch.kem, pk_e⟩
        let early ss := (Schedule.restart schedule.transcript ss).add bytes
        (∃ ss_S, named_key config.keys ch.fingerprint = some sk_S ∧ (ch.protocols = none → ch.kem = sk_S.public.kem) ∧
          Kems.decapsulate sk_S.unpacked ch.ct_s = some ss_S ∧
          let result := if ch.mutual then
            (.EarlyKey ((early ss_S).derive .earlyData), ⟨config, seed, coins, early ss_S, .Certificate (offer false)⟩)
            else answered config seed coins (early ss_S) (offer false) none
          event = result.1 ∧ next = result.2) ∨
        named_key config.keys ch.fingerprint = none ∧ fallbackSignal ∈ ch.suites ∧ config.fallback_key = some sk_S ∧
          let result := fallen config seed coins (early zeros) (offer true) sk_S ch.mutual
          event = result.1 ∧ next = result.2 := by
  have allowed (ch : ClientHello) (kem) :
      (Maybe.is_some ch.protocols || ch.kem = kem) = true ↔ (ch.protocols = none → ch.kem = kem) := by
    cases ch.protocols <;> simp
  constructor <;> delta ServerSide.receive server_receive on_client_hello fall_back decapsulate <;>
    run [greet_eq, answer_eq, concat_three, Vec.new]
  · intro bytes
    step parse_client_hello_parses bytes with ch ⟨inRange, encoded⟩
    cases named : named_key config.keys ch.fingerprint with
    | some sk_S =>
      dsimp only
      step require_checks (Maybe.is_some ch.protocols || ch.kem = sk_S.public.kem) .IllegalParameter with _ kem
      step take_offer_parses config ch sk_S false with _ ⟨suite, protocol, pk_e, meets, rfl⟩
      step ok_or_checks (Kems.decapsulate sk_S.unpacked ch.ct_s) .IllegalParameter with ss_S opened
      cases mode : ch.mutual <;> exact .gives ⟨ch, sk_S, suite, protocol, pk_e, inRange, meets, encoded,
        .inl ⟨ss_S, named, (allowed _ _).1 kem, opened, by rw [mode]; exact ⟨rfl, rfl⟩⟩⟩
    | none =>
      dsimp only
      step require_checks (offers_fallback ch.suites) .UnknownServerKey with _ asked
      step ok_or_checks config.fallback_key .UnknownServerKey with sk_S shown
      step take_offer_parses config ch sk_S true with _ ⟨suite, protocol, pk_e, meets, rfl⟩
      cases mode : ch.mutual <;> run [if_true, Bool.false_eq_true, if_false, List.append_nil] <;>
        exact .gives ⟨ch, sk_S, suite, protocol, pk_e, inRange, meets, encoded,
          .inr ⟨named, (offers_fallback_iff _).1 asked, shown, by rw [mode]; exact ⟨rfl, rfl⟩⟩⟩
  · rintro _ _ _ ⟨ch, sk_S, suite, protocol, pk_e, inRange, meets, rfl,
      ⟨ss_S, named, kem, opened, rfl, rfl⟩ | ⟨named, asked, shown, rfl, rfl⟩⟩
    · run [parse_client_hello_wire inRange, named, (allowed _ _).2 kem, take_offer_eq meets, opened]
      cases ch.mutual <;> rfl
    · run [parse_client_hello_wire inRange, named, (offers_fallback_iff _).2 asked, shown, take_offer_eq meets]
      cases ch.mutual <;> run [if_true, Bool.false_eq_true, if_false, List.append_nil]

/-! ## The rest of the direct flow -/

theorem server_at_certificate :
    Exactly s.receive Server.IsOver ⟨config, seed, coins, schedule, .Certificate offer⟩ fun bytes event next =>
      ∃ pk_C, s.policy.Accepted pk_C ∧ bytes = Certificate pk_C.kem pk_C.bytes ∧
        let result := answered config seed coins (schedule.add bytes) offer (some pk_C)
        event = result.1 ∧ next = result.2 := by
  constructor <;> delta ServerSide.receive server_receive on_certificate take_claim <;> dsimp only
  · intro bytes
    step parse_certificate_parses bytes with ⟨kem, key⟩ ⟨short, encoded⟩
    step public_key_checks kem key with pk_C ⟨rfl, rfl, valid, named⟩
    step require_checks (s.policy.admits pk_C) .ClientKeyRejected with _ admitted
    run [answer_eq]
    exact .gives ⟨pk_C, ⟨short, valid, named, admitted⟩, encoded, rfl, rfl⟩
  · rintro _ _ _ ⟨pk_C, ⟨short, valid, named, admitted⟩, rfl, rfl, rfl⟩
    run [parse_certificate_wire _ short, public_key_eq valid named, admitted, answer_eq]

theorem server_at_finished :
    Exactly s.receive Server.IsOver ⟨config, seed, coins, schedule, .Finished terms⟩ fun bytes event next =>
      let last := schedule.add bytes
      bytes = schedule.finished .cFinished ∧ event = .Established terms (last.derive .cApTraffic) (last.derive .expMaster) ∧
      next = ⟨config, seed, coins, last, .Over⟩ := by
  constructor <;> delta ServerSide.receive server_receive on_client_finished <;> run []
  · intro bytes
    step check_finished_parses schedule .cFinished bytes with _ right
    exact .gives ⟨right, rfl, rfl⟩
  · rintro _ _ _ ⟨rfl, rfl, rfl⟩
    run []

/-! ## The rest of the fallback -/

theorem server_at_ciphertext {sk_S : PrivateKey} {isMutual : Bool} :
    Exactly s.receive Server.IsOver ⟨config, seed, coins, schedule, .FallbackCiphertext terms sk_S isMutual⟩
      fun bytes event next =>
      ∃ ct_S ss_S, ct_S.length < 2 ^ 16 ∧ Kems.decapsulate sk_S.unpacked ct_S = some ss_S ∧ bytes = CKC ct_S ∧
        let ahs := (schedule.add bytes).mix ss_S
        event = .FallbackKeys terms.suite (ahs.derive .cAhsTraffic) (ahs.derive .sAhsTraffic) ∧
        next = if isMutual then ⟨config, seed, coins, ahs, .FallbackCertificate terms⟩
          else ⟨config, seed, coins, ahs.mix zeros, .FallbackFinished terms⟩ := by
  constructor <;> delta ServerSide.receive server_receive on_client_ciphertext decapsulate <;> run []
  · intro bytes
    step parse_client_ciphertext_parses bytes with ct_S ⟨short, encoded⟩
    step ok_or_checks (Kems.decapsulate sk_S.unpacked ct_S) .IllegalParameter with ss_S opened
    exact .gives ⟨ct_S, ss_S, short, opened, encoded, rfl, rfl⟩
  · rintro _ _ _ ⟨ct_S, ss_S, short, opened, rfl, rfl, rfl⟩
    run [parse_client_ciphertext_wire short, opened]

theorem server_at_client_key :
    Exactly s.receive Server.IsOver ⟨config, seed, coins, schedule, .FallbackCertificate terms⟩ fun bytes event next =>
      ∃ pk_C, s.policy.Accepted pk_C ∧ bytes = Certificate pk_C.kem pk_C.bytes ∧
        let ms := challenging coins (schedule.add bytes) pk_C
        event = .FallbackChallenge ms.1 ∧
        next = ⟨config, seed, zeros, ms.2, .FallbackFinished { terms with client_key := some pk_C }⟩ := by
  constructor <;> delta ServerSide.receive server_receive on_client_key take_claim <;> dsimp only
  · intro bytes
    step parse_certificate_parses bytes with ⟨kem, key⟩ ⟨short, encoded⟩
    step public_key_checks kem key with pk_C ⟨rfl, rfl, valid, named⟩
    step require_checks (s.policy.admits pk_C) .ClientKeyRejected with _ admitted
    run [challenge_eq]
    exact .gives ⟨pk_C, ⟨short, valid, named, admitted⟩, encoded, rfl, rfl⟩
  · rintro _ _ _ ⟨pk_C, ⟨short, valid, named, admitted⟩, rfl, rfl, rfl⟩
    run [parse_certificate_wire _ short, public_key_eq valid named, admitted, challenge_eq]

theorem server_at_first_finished :
    Exactly s.receive Server.IsOver ⟨config, seed, coins, schedule, .FallbackFinished terms⟩ fun bytes event next =>
      let sf := (schedule.add bytes).finished .sFinished
      let last := (schedule.add bytes).add sf
      bytes = schedule.finished .cFinished ∧
      event = .FallbackEstablished terms ((schedule.add bytes).derive .cApTraffic) sf (last.derive .sApTraffic)
        (last.derive .expMaster) ∧
      next = ⟨config, seed, coins, last, .Over⟩ := by
  constructor <;> delta ServerSide.receive server_receive on_first_finished <;> run []
  · intro bytes
    step check_finished_parses schedule .cFinished bytes with _ right
    exact .gives ⟨right, rfl, rfl⟩
  · rintro _ _ _ ⟨rfl, rfl, rfl⟩
    run []

theorem server_receive_safe (server : Server) (policy : Admission) (bytes : List U8) :
    Safe (server_receive server policy bytes) := by
  obtain ⟨config, _, _, _, step⟩ := server
  show Safe (ServerSide.receive ⟨config, policy, Bytes.repeated 96 0⟩ _ _)
  cases step
  · exact server_at_hello.safe _
  · exact server_at_certificate.safe _
  · exact server_at_finished.safe _
  · exact server_at_ciphertext.safe _
  · exact server_at_client_key.safe _
  · exact server_at_first_finished.safe _
  · exact ⟨_, rfl⟩

end Shipped.Kemtls
