import Shipped.Kemtls.Statements.Keys
import Shipped.Kemtls.Statements.Runs

/-! # The client, against any messages -/

namespace Shipped.Kemtls
open Rust Design

variable [Hashes] [Kems]

/-- All that a client is given, apart from messages. -/
structure ClientSide where
  config : ClientConfig
  trust : Admission
  seed : Bytes 128
  coins : Bytes 32

def Design.Handshake.clientFlight (h : Handshake) : ClientFlight :=
  ⟨h.CH, if h.ch.mutual then some (Direct.ETS h, h.CCRT) else none⟩

/-- The event that ends the client's handshake. -/
def Design.Handshake.clientEnd (h : Handshake) : ClientEvent :=
  if h.fellBack then .FallbackEstablished h.terms (Fallback.SATS h) (Fallback.EMS h)
  else .Established h.terms (Direct.SATS h) (Direct.CF h) (Direct.CATS h) (Direct.EMS h)

/-- The terms, in the two events that have them. No other event has SATS or EMS. -/
def ClientEvent.terms : ClientEvent → Option Terms
  | .Established terms .. | .FallbackEstablished terms .. => some terms
  | _ => none

namespace ClientSide
variable (c : ClientSide) (h : Handshake)

def Starts (client : Client) (flight : ClientFlight) : Prop := client_start c.config c.seed c.coins = .returns (client, flight)

def receive (client : Client) (bytes : List U8) := client_receive client c.trust bytes

def sk_e : Kems.Private := Kems.from_seed (parameterSet c.config.ephemeral) (Bytes.part 32 64 c.seed)

/-- `ct_S` and `ss_S`, for the key that the client holds. -/
def encapsulated := Kems.encapsulate c.config.server_key.unpacked (Bytes.part 96 32 c.seed)

def hello : ClientHello where
  nonce := Bytes.part 0 32 c.seed
  suites := c.config.suites.map Wire.suiteCode ++ if c.config.falls_back then [Wire.fallbackSignal] else []
  kem := c.config.ephemeral
  pk_e := Kems.public_bytes c.sk_e
  «mutual» := c.config.identity.isSome
  fingerprint := c.config.server_key.fingerprint
  ct_s := c.encapsulated.1
  protocols :=
    if c.config.protocols = [] ∧ c.config.ephemeral = c.config.server_key.kem then none
    else some (Wire.protocolList c.config.protocols)

/-- The first flight is this client's. The server's key is the one that it holds, unless it allows the fallback. -/
def Began : Prop :=
  h.ch = c.hello ∧ h.ss_S = c.encapsulated.2 ∧ h.pk_C = c.config.identity.map (·.public) ∧
  if h.fellBack then c.config.falls_back = true else h.pk_S = c.config.server_key

/-- The client offered SH's suite, and `ss_e` is what it decapsulated from SH. -/
def TookSH : Prop := h.sh.InRange ∧ h.suite ∈ c.config.suites ∧ Kems.decapsulate c.sk_e h.ct_e = some h.ss_e

/-- The protocol is none, or one that the client offered. -/
def TookEE : Prop := h.protocol.length < 256 ∧ (h.protocol = [] ∨ h.protocol ∈ c.config.protocols)

/-- The client trusts SCRT's key, and encapsulated to it with the coins that it kept for that. -/
def TookSCRT : Prop := c.trust.Accepted h.pk_S ∧ Kems.encapsulate h.pk_S.unpacked c.coins = (h.ct_S', h.ss_S')

/-- `ss_C` is what the client decapsulated from SKC. -/
def TookSKC : Prop :=
  h.ct_C.length < 2 ^ 16 ∧ ∃ sk_C ∈ c.config.identity, Kems.decapsulate sk_C.unpacked h.ct_C = some h.ss_C

/-- In the fallback CF comes before SF, and CATS comes with it. -/
def steps : List (Step ClientEvent) :=
  if h.fellBack then
    open Fallback in
    ⟨h.SH, .HandshakeKeys h.suite (CHTS h) (SHTS h), c.TookSH h⟩ :: ⟨h.EE, .Nothing, c.TookEE h⟩ ::
    (if h.ch.mutual then
      [⟨Wire.CR, .Nothing, True⟩,
       ⟨h.SCRT, .FallbackKeys h.suite h.CKC (CAHTS h) (SAHTS h) h.CCRT none, c.TookSCRT h⟩,
       ⟨h.SKC, .FallbackFinished h.suite (CF h) (CATS h), c.TookSKC h⟩]
    else [⟨h.SCRT, .FallbackKeys h.suite h.CKC (CAHTS h) (SAHTS h) (CF h) (some (CATS h)), c.TookSCRT h⟩]) ++
    [⟨SF h, h.clientEnd, True⟩]
  else
    open Direct in
    ⟨h.SH, .HandshakeKeys h.suite (CHTS h) (SHTS h), c.TookSH h⟩ :: ⟨h.EE, .Nothing, c.TookEE h⟩ ::
    (if h.ch.mutual then [⟨h.SKC, .Nothing, c.TookSKC h⟩] else []) ++
    [⟨SF h, h.clientEnd, True⟩]

end ClientSide

/-- Whatever a client is sent, it takes the first `n` steps of one handshake, and from then on only aborts. -/
def ClientFollowsDesign : Prop :=
  ∀ (c : ClientSide) client flight, c.Starts client flight → ∀ messages,
    ∃ h n, c.Began h ∧ flight = h.clientFlight ∧ TakesOnly c.receive client messages ((c.steps h).take n)

/-- So the one event with the terms, SATS or EMS needs all the server's messages, the last being exactly SF. -/
def ClientNeedsFinished : Prop :=
  ∀ (c : ClientSide) client flight, c.Starts client flight → ∀ messages event,
    Gives c.receive client messages event → event.terms.isSome →
    ∃ h, c.Began h ∧ TakesOnly c.receive client messages (c.steps h) ∧ event = h.clientEnd

/-- A client reports another key of the server, or the fallback, only if it allowed the fallback, trusts that key,
encapsulated to it with the coins given for CKC, and got exactly the SF that follows from that secret. -/
def NewKeysAreTrusted : Prop :=
  ∀ (c : ClientSide) client flight, c.Starts client flight → ∀ messages event terms,
    Gives c.receive client messages event → event.terms = some terms →
    terms.server_key ≠ c.config.server_key ∨ terms.fell_back →
    c.config.falls_back ∧ terms.fell_back ∧ c.trust.Accepted terms.server_key ∧
    ∃ h, c.Began h ∧ terms = h.terms ∧ TakesOnly c.receive client messages (c.steps h) ∧
      Kems.encapsulate terms.server_key.unpacked c.coins = (h.ct_S', h.ss_S') ∧ Fallback.SF h ∈ messages

/-- A client that does not allow the fallback never leaves the direct flow, or the key that it holds. -/
def ClientStaysDirect : Prop :=
  ∀ (c : ClientSide) client flight, c.Starts client flight → c.config.falls_back = false → ∀ messages,
    ∃ h n, h.fellBack = false ∧ h.pk_S = c.config.server_key ∧ c.Began h ∧ flight = h.clientFlight ∧
      TakesOnly c.receive client messages ((c.steps h).take n)

/-- With no fallback, no protocols and one KEM, CH is of version 1, and lists nothing but suites. -/
def PlainHelloIsVersionOne : Prop :=
  ∀ (c : ClientSide) client flight, c.Starts client flight →
    c.config.falls_back = false → c.config.protocols = [] → c.config.ephemeral = c.config.server_key.kem →
    flight.hello =
      Wire.CH { c.hello with suites := c.config.suites.map Wire.suiteCode, kem := c.config.server_key.kem, protocols := none }

end Shipped.Kemtls
