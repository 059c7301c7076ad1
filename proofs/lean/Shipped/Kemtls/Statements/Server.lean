import Shipped.Kemtls.Statements.Keys
import Shipped.Kemtls.Statements.Runs

/-! # The server, against any messages -/

namespace Shipped.Kemtls
open Rust Design

variable [Hashes] [Kems]

/-- All that a server is given, apart from messages. -/
structure ServerSide where
  config : ServerConfig
  policy : Admission
  seed : Bytes 96

/-- The event that ends the server's handshake. -/
def Design.Handshake.serverEnd (h : Handshake) : ServerEvent :=
  if h.fellBack then .FallbackEstablished h.terms (Fallback.CATS h) (Fallback.SF h) (Fallback.SATS h) (Fallback.EMS h)
  else .Established h.terms (Direct.CATS h) (Direct.EMS h)

/-- The terms, in the two events that have them. No other event has a client's key, CATS or EMS. -/
def ServerEvent.terms : ServerEvent → Option Terms
  | .Established terms .. | .FallbackEstablished terms .. => some terms
  | _ => none

def ServerEvent.isFallback : ServerEvent → Bool
  | .EarlyKey .. | .Flight .. => false
  | .Established terms .. => terms.fell_back
  | _ => true

/-- CH's list, if it has one, is that of some names, and `protocol` is the choice among them. -/
def Design.Chosen (own : List (List U8)) (list : Option (List U8)) (protocol : List U8) : Prop :=
  ∃ names, AreNames names ∧ list.getD [] = Wire.protocolList names ∧ choice own names = some protocol

namespace ServerSide
variable (s : ServerSide) (h : Handshake)

def start : Server := server_start s.config s.seed

def receive (server : Server) (bytes : List U8) := server_receive server s.policy bytes

/-- The suite and the protocol are the server's first that CH offers, and it encapsulated `ss_e` to CH's key. -/
def TookCH : Prop :=
  h.ch.InRange ∧ s.config.suites.find? (Wire.suiteCode · ∈ h.ch.suites) = some h.suite ∧
  Chosen s.config.protocols h.ch.protocols h.protocol ∧ h.nonce = Bytes.part 0 32 s.seed ∧
  ∃ pk_e, Kems.from_bytes (parameterSet h.ch.kem) h.ch.pk_e = some pk_e ∧
    Kems.encapsulate pk_e (Bytes.part 32 32 s.seed) = (h.ct_e, h.ss_e)

/-- `ss_S` is what the server decapsulated from CH, with the key that CH names. Version 1 has one KEM for both keys. -/
def HoldsKey : Prop :=
  ∃ sk_S ∈ s.config.keys, sk_S.public = h.pk_S ∧ h.pk_S.fingerprint = h.ch.fingerprint ∧
    (h.ch.protocols = none → h.ch.kem = h.pk_S.kem) ∧ Kems.decapsulate sk_S.unpacked h.ch.ct_s = some h.ss_S

/-- CH offers the fallback, and names none of the server's keys. -/
def MayFallBack (ch : ClientHello) : Prop :=
  Wire.fallbackSignal ∈ ch.suites ∧ ∀ key ∈ s.config.keys, key.public.fingerprint ≠ ch.fingerprint

/-- It then shows the key that it has for this. -/
def ShowsKey : Prop := s.MayFallBack h.ch ∧ ∃ sk_S ∈ s.config.fallback_key, sk_S.public = h.pk_S

/-- The server admits clients without a key, and names none. -/
def TookAnonymous : Prop := s.config.admits_anonymous ∧ h.pk_C = none

/-- `ss_S'` is what the server decapsulated from CKC. -/
def TookCKC : Prop :=
  h.ct_S'.length < 2 ^ 16 ∧ ∃ sk_S ∈ s.config.fallback_key, Kems.decapsulate sk_S.unpacked h.ct_S' = some h.ss_S'

/-- The server admitted CCRT's key, and encapsulated `ss_C` to it. -/
def TookCCRT : Prop :=
  ∃ pk_C ∈ h.pk_C, s.policy.Accepted pk_C ∧ Kems.encapsulate pk_C.unpacked (Bytes.part 64 32 s.seed) = (h.ct_C, h.ss_C)

/-- In the direct flow SATS comes with the server's own SF: by design, the client is not yet authenticated then. -/
def steps : List (Step ServerEvent) :=
  if h.fellBack then
    open Fallback in
    let flight := .FallbackFlight h.suite h.ch.mutual h.SH (CHTS h) (SHTS h) (h.andIfMutual h.EE Wire.CR ++ h.SCRT)
    let keys := .FallbackKeys h.suite (CAHTS h) (SAHTS h)
    (if h.ch.mutual then
      [⟨h.CH, flight, s.TookCH h ∧ s.ShowsKey h⟩, ⟨h.CKC, keys, s.TookCKC h⟩,
       ⟨h.CCRT, .FallbackChallenge h.SKC, s.TookCCRT h⟩]
    else [⟨h.CH, flight, s.TookCH h ∧ s.ShowsKey h ∧ s.TookAnonymous h⟩, ⟨h.CKC, keys, s.TookCKC h⟩]) ++
    [⟨CF h, h.serverEnd, True⟩]
  else
    open Direct in
    let flight := .Flight h.suite h.SH (CHTS h) (SHTS h) (h.andIfMutual h.EE h.SKC ++ SF h) (SATS h)
    (if h.ch.mutual then [⟨h.CH, .EarlyKey (ETS h), s.TookCH h ∧ s.HoldsKey h⟩, ⟨h.CCRT, flight, s.TookCCRT h⟩]
    else [⟨h.CH, flight, s.TookCH h ∧ s.HoldsKey h ∧ s.TookAnonymous h⟩]) ++
    [⟨CF h, h.serverEnd, True⟩]

end ServerSide

/-- Whatever a server is sent, it takes no step or the first `n` of one handshake, and from then on only aborts. -/
def ServerFollowsDesign : Prop :=
  ∀ (s : ServerSide) messages, ∃ steps,
    TakesOnly s.receive s.start messages steps ∧ (steps = [] ∨ ∃ h n, steps = (s.steps h).take n)

/-- So the one event with the terms, CATS or EMS needs all the client's messages, the last being exactly CF. -/
def ServerNeedsFinished : Prop :=
  ∀ (s : ServerSide) messages event, Gives s.receive s.start messages event → event.terms.isSome →
    ∃ h, TakesOnly s.receive s.start messages (s.steps h) ∧ event = h.serverEnd

/-- A server falls back only if its first message is a CH that offers that, and names a key which it lacks. -/
def ServerFallsBackOnlyIfAsked : Prop :=
  ∀ (s : ServerSide) messages event, Gives s.receive s.start messages event → event.isFallback →
    ∃ ch : ClientHello, ch.InRange ∧ messages.head? = some (Wire.CH ch) ∧ s.MayFallBack ch

end Shipped.Kemtls
