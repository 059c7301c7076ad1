import Shipped.Kemtls.Statements.Client
import Shipped.Kemtls.Statements.Server

/-! # Encodings

Each primitive gets an explicit byte string, and that string is injective. Nothing is claimed of the primitive.
`ClientFollowsDesign` and `ServerFollowsDesign` say which messages and labels each secret of a handshake has. -/

namespace Shipped.Kemtls
open Rust Design

/-- The transcript is the concatenation of the messages, and determines them. -/
def Transcripts : Prop :=
  (∀ messages : List (List U8), (messages.foldl absorb new_schedule).transcript = messages.flatten) ∧
  ∀ these those : List (List U8), (∀ m ∈ these, Wire.IsMessage m) → (∀ m ∈ those, Wire.IsMessage m) →
    these.flatten = those.flatten → these = those

/-- The exporter's caller chooses a label and a length. All other lengths are 12, 16 or 32. -/
def Infos [Hashes] : Prop :=
  (∀ n < 256, ∀ secret label context, expand_label n secret label context = Hashes.expand n secret (info n label context)) ∧
  (∀ n < 2 ^ 16, ∀ n' < 2 ^ 16, ∀ label label' context context' : List U8, label.length < 256 → label'.length < 256 →
    info n label context = info n' label' context' → n = n' ∧ label = label' ∧ context = context') ∧
  ∀ label : Label, label.bytes.length < 256 ∧ ∀ other : Label, label.bytes = other.bytes → label = other

/-- `export_key` is RFC 8446's exporter wherever that is defined, and elsewhere writes nothing. -/
def Exporter [Hashes] : Prop :=
  ∀ ems (label context output : List U8), export_key ems label context output = .returns
    (if label.length ≤ 249 ∧ output.length ≤ 255 * 32 then (some (), (exported ems label context output.length).toList)
      else (none, output))

variable [Hashes] [Kems]

/-- Each length in each message fits its field, so that `Formats` and `Transcripts` apply. -/
def Design.Handshake.InRange (h : Handshake) : Prop :=
  h.ch.InRange ∧ h.sh.InRange ∧ h.protocol.length < 256 ∧
  (h.ch.mutual → (∃ pk_C ∈ h.pk_C, 11 + pk_C.bytes.length < 2 ^ 24) ∧ h.ct_C.length < 2 ^ 16) ∧
  (h.fellBack → 11 + h.pk_S.bytes.length < 2 ^ 24 ∧ h.ct_S'.length < 2 ^ 16)

/-- The crate lists at most two suites, and 512 bytes of protocols. -/
def ClientConfig.ListsAreShort (config : ClientConfig) : Prop :=
  2 * config.suites.length + (Wire.protocolList config.protocols).length ≤ 800

/-- That holds of every handshake that reaches the peer's Finished, whoever the peer is. A server that falls back needs
a valid key to show. A client needs a valid key of the server, a pair of its own if any, and short lists. -/
def HandshakesAreInRange : Prop :=
  KemLengths →
    (∀ (s : ServerSide) (h : Handshake), (h.fellBack → ∀ sk_S ∈ s.config.fallback_key, Paired sk_S) →
      (∀ step ∈ s.steps h, step.checked) → h.InRange) ∧
    (GeneratedKeysAreValid → ∀ (c : ClientSide) h,
      c.config.server_key.IsValid → (∀ sk_C ∈ c.config.identity, Paired sk_C) → c.config.ListsAreShort →
      c.Began h → (∀ step ∈ c.steps h, step.checked) → h.InRange)

end Shipped.Kemtls
