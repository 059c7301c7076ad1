import Shipped.Kemtls.Statements.Encodings

/-! # Honest parties agree -/

namespace Shipped.Kemtls
open Rust Design

section
variable [Hashes] [Kems]

/-- Two parties, with the server's key for this client, and the flow, suite and protocol that they should choose. -/
structure Parties where
  client : ClientSide
  server : ServerSide
  sk_S : PrivateKey
  fellBack : Bool
  suite : CipherSuite
  protocol : List U8

/-- The client holds the server's key. -/
structure Parties.KeyIsCurrent (p : Parties) : Prop where
  held : p.client.config.server_key = p.sk_S.public
  /-- No earlier key of the server has the same fingerprint. -/
  named : p.server.config.keys.find? (·.public.fingerprint = p.sk_S.public.fingerprint) = some p.sk_S
  ss_S : Decapsulates p.sk_S.unpacked p.sk_S.public.unpacked (Bytes.part 96 32 p.client.seed)

/-- The client holds a key that the server lacks, and trusts the one that it shows. -/
structure Parties.KeyIsOutdated (p : Parties) : Prop where
  held : p.client.config.server_key.IsValid
  lacked : ∀ key ∈ p.server.config.keys, key.public.fingerprint ≠ p.client.config.server_key.fingerprint
  allowed : p.client.config.falls_back
  shown : p.server.config.fallback_key = some p.sk_S
  trusted : p.client.trust.admits p.sk_S.public
  ss_S : Decapsulates p.sk_S.unpacked p.sk_S.public.unpacked p.client.coins

/-- Their settings match, and none of the two or three encapsulations that this run uses fails. -/
structure Parties.Match (p : Parties) : Prop where
  paired : Paired p.sk_S
  flow : if p.fellBack then p.KeyIsOutdated else p.KeyIsCurrent
  suite : p.server.config.suites.find? (· ∈ p.client.config.suites) = some p.suite
  names : AreNames p.client.config.protocols
  protocol : choice p.server.config.protocols p.client.config.protocols = some p.protocol
  short : p.client.config.ListsAreShort
  anonymous : p.client.config.identity = none → p.server.config.admits_anonymous
  identity : ∀ sk_C ∈ p.client.config.identity, Paired sk_C ∧ p.server.policy.admits sk_C.public
  ss_e : ∀ pk_e ∈ Kems.from_bytes (parameterSet p.client.config.ephemeral) (Kems.public_bytes p.client.sk_e),
    Decapsulates p.client.sk_e pk_e (Bytes.part 32 32 p.server.seed)
  ss_C : ∀ sk_C ∈ p.client.config.identity,
    Decapsulates sk_C.unpacked sk_C.public.unpacked (Bytes.part 64 32 p.server.seed)

/-- Both take all the steps of one handshake. So each takes what the other sent, and they have the same terms, traffic
secrets and EMS. Only ETS is the client's alone in the fallback. No message is too long for `message_length`. -/
def Parties.Agree (p : Parties) : Prop :=
  ∃ (h : Handshake) (client : Client),
    h.terms = ⟨p.suite, p.protocol, p.sk_S.public, p.client.config.identity.map (·.public), p.fellBack⟩ ∧
    h.ch.mutual = p.client.config.identity.isSome ∧ p.client.Starts client h.clientFlight ∧
    Completes p.client.receive client (p.client.steps h) ∧ Completes p.server.receive p.server.start (p.server.steps h) ∧
    ∀ m ∈ (p.client.steps h).map (·.message) ++ (p.server.steps h).map (·.message), m.length ≤ 4 + 4096

def HandshakesAgree : Prop := GeneratedKeysAreValid → KemLengths → ∀ p : Parties, p.Match → p.Agree

end

/-- The chosen protocol is one that both sides named. There is none only if one side named none. -/
def ProtocolIsShared : Prop :=
  ∀ server client protocol, choice server client = some protocol →
    protocol ∈ server ∧ protocol ∈ client ∨ protocol = [] ∧ (server = [] ∨ client = [])

/-- Some primitives satisfy all the laws at once, and in each flow and mode some parties match and complete the
handshake, with a protocol and with two KEMs. -/
def Satisfiable : Prop :=
  ∃ (_ : Hashes) (_ : Kems) (_ : Ciphers),
    GeneratedKeysAreValid ∧ KemLengths ∧ SealingKeepsLength ∧ OpeningKeepsLength ∧ AeadIsCorrect ∧
    ∀ fellBack isMutual, ∃ p : Parties, p.fellBack = fellBack ∧ p.client.config.identity.isSome = isMutual ∧
      p.protocol ≠ [] ∧ p.client.config.ephemeral ≠ p.sk_S.public.kem ∧ p.Match ∧ p.Agree

end Shipped.Kemtls
