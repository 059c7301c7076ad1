import Shipped.Terms
import Spec.Shipped.Kemtls

/-! # What holds of the shipped KEMTLS-PDK

`Shipped/Kemtls.lean` proves each statement. Names in `snake_case` are the Rust's, from specs/src/kemtls. `Wire` and
`Design` restate docs/reference/kemtls.md, and call none of its functions. A statement assumes only the laws that it names. -/

namespace Shipped.Kemtls
open Rust

/-! ## The laws of the primitives

SHA-256, HMAC and HKDF have none. -/

section
variable [Kems]

/-- A generated encapsulation key passes FIPS 203's checks. -/
def GeneratedKeysAreValid : Prop :=
  ∀ set seed, (Kems.from_bytes set (Kems.public_bytes (Kems.from_seed set seed))).isSome

/-- No valid key and no ciphertext is longer than ML-KEM-1024's. -/
def KemLengths : Prop :=
  ∀ set bytes key, Kems.from_bytes set bytes = some key →
    bytes.length ≤ 1568 ∧ ∀ coins, (Kems.encapsulate key coins).1.length ≤ 1568

/-- ML-KEM is correct for these keys and coins. That fails with a tiny probability, so it is no law. -/
def Decapsulates (sk : Kems.Private) (pk : Kems.Public) (coins : Bytes 32) : Prop :=
  Kems.decapsulate sk (Kems.encapsulate pk coins).1 = some (Kems.encapsulate pk coins).2

end

section
variable [Ciphers]

/-- Without its tag, a ciphertext is as long as its plaintext. -/
def SealingKeepsLength : Prop := ∀ key nonce ad text, (Ciphers.encrypt key nonce ad text).1.length = text.length

/-- What a ciphertext opens to is as long as it. -/
def OpeningKeepsLength : Prop :=
  ∀ key nonce ad sealed tag text, Ciphers.decrypt key nonce ad sealed tag = some text → text.length = sealed.length

/-- Opening gives what was sealed, within the ciphers' limit. -/
def AeadIsCorrect : Prop :=
  ∀ key nonce ad text, ad.length ≤ Aead.MAX_TEXT.toNat → text.length ≤ Aead.MAX_TEXT.toNat →
    Ciphers.decrypt key nonce ad (Ciphers.encrypt key nonce ad text).1 (Ciphers.encrypt key nonce ad text).2 = some text

end

/-! ## No panic

The crate also calls `require`, `public_key`, `kem_code`, `parse_kem`, `server_start`, `client_expects`,
`server_expects`, `protection`, `updated` and `record_header`. They are not `Run`s, as they contain no operation that
could panic. `Formats` covers the other parsers and encoders. -/

/-- For every state, reachable or not, and whatever the primitives return. -/
def HandshakeIsSafe [Hashes] [Kems] : Prop :=
  (∀ config seed, Safe (client_start config seed)) ∧
  (∀ client bytes, Safe (client_receive client bytes)) ∧
  (∀ server policy bytes, Safe (server_receive server policy bytes)) ∧
  (∀ header expected, Safe (message_length header expected))

def KeysAreSafe [Hashes] [Kems] : Prop := GeneratedKeysAreValid → ∀ kem seed, Safe (private_key kem seed)

/-- `protect`'s caller keeps the content to 2^14 bytes, and the record's number far below the bound here. -/
def RecordsAreSafe [Ciphers] : Prop :=
  (∀ header, Safe (fragment_length header)) ∧
  (∀ ask, Safe (key_update ask)) ∧
  (∀ bytes, Safe (parse_key_update bytes)) ∧
  (OpeningKeepsLength → ∀ key header fragment, Safe (unprotect key header fragment)) ∧
  (SealingKeepsLength → ∀ (key : Protection) type (content out : List U8),
    content.length ≤ 2 ^ 14 → key.sequence.toNat + 1 < 2 ^ 64 → Safe (protect key type content out))

/-! ## Formats -/

namespace Wire

/-- `n` in `width` big-endian bytes. -/
def bigEndian : (width n : Nat) → List U8
  | 0, _ => []
  | width + 1, n => BitVec.ofNat 8 (n / 256 ^ width) :: bigEndian width n

/-- `<width: content>`. -/
def vec (width : Nat) (content : List U8) : List U8 := bigEndian width content.length ++ content

def framed (type : U8) (body : List U8) : List U8 := type :: vec 3 body

def flag (set : Bool) : U8 := if set then 1 else 0

def kemCode : Kem → Bytes 2
  | .MlKem512 => #v[0xfe, 1]
  | .MlKem768 => #v[0xfe, 2]
  | .MlKem1024 => #v[0xfe, 3]

def suiteCode : CipherSuite → Bytes 2
  | .Aes128Gcm => #v[0x13, 1]
  | .ChaCha20Poly1305 => #v[0x13, 3]

def helloExtensions (share stored : List U8) : List U8 :=
  vec 2 ([0xff, 0x50, 0, 1, 1] ++ [0, 0x33] ++ vec 2 share ++ [0xff, 0x51] ++ vec 2 stored)

def CH (hello : ClientHello) : List U8 :=
  framed 1 ([3, 3] ++ hello.nonce.toList ++ [0] ++ vec 2 (hello.suites.flatMap (·.toList)) ++ [1, 0] ++
    helloExtensions (vec 2 ((kemCode hello.kem).toList ++ vec 2 hello.pk_e))
      ([flag hello.mutual] ++ hello.fingerprint.toList ++ vec 2 hello.ct_s))

def SH (hello : ServerHello) : List U8 :=
  framed 2 ([3, 3] ++ hello.nonce.toList ++ [0] ++ hello.suite.toList ++ [0] ++
    helloExtensions ((kemCode hello.kem).toList ++ vec 2 hello.ct_e) [flag hello.mutual])

def CCRT (kem : Kem) (pk_C : List U8) : List U8 :=
  framed 11 ([0] ++ vec 3 (vec 3 ((kemCode kem).toList ++ pk_C) ++ [0, 0]))

def EE : List U8 := framed 8 [0, 0]

def SKC (ct_C : List U8) : List U8 := framed 224 (vec 2 ct_C)

def Finished (mac : Bytes 32) : List U8 := framed 20 mac.toList

def KeyUpdate (ask : Bool) : List U8 := framed 24 [flag ask]

def recordHeader (type : U8) (length : Nat) : List U8 := [type, 3, 3] ++ bigEndian 2 length

/-- A type, and a body after its true length. -/
def IsMessage (bytes : List U8) : Prop := ∃ type body, body.length < 2 ^ 24 ∧ bytes = framed type body

end Wire

/-- Each length fits its field. -/
def ClientHello.InRange (hello : ClientHello) : Prop :=
  2 * hello.suites.length < 2 ^ 16 ∧ 54 + hello.pk_e.length + hello.ct_s.length < 2 ^ 16

/-- Each length fits its field. -/
def ServerHello.InRange (hello : ServerHello) : Prop := 18 + hello.ct_e.length < 2 ^ 16

/-- The encoder writes `wire`, and the parser accepts exactly the `wire` of the values whose lengths fit their fields. -/
structure Format {α : Type} (encode : α → Run (List U8)) (parse : List U8 → Run (Except Abort α))
    (wire : α → List U8) (inRange : α → Prop) : Prop where
  encodes : ∀ value, encode value = .returns (wire value)
  safe : ∀ bytes, Safe (parse bytes)
  parses : ∀ bytes value, parse bytes = .returns (.ok value) ↔ inRange value ∧ bytes = wire value
  isMessage : ∀ value, inRange value → Wire.IsMessage (wire value)

def Formats : Prop :=
  (∀ type, Format (message type [·]) (body_of type) (Wire.framed type) (·.length < 2 ^ 24)) ∧
  Format client_hello parse_client_hello Wire.CH (·.InRange) ∧
  Format server_hello parse_server_hello Wire.SH (·.InRange) ∧
  Format (fun key => certificate key.1 key.2) parse_certificate (fun key => Wire.CCRT key.1 key.2) (11 + ·.2.length < 2 ^ 24) ∧
  Format (fun _ => encrypted_extensions) parse_encrypted_extensions (fun _ => Wire.EE) (fun _ => True) ∧
  Format kem_ciphertext parse_kem_ciphertext Wire.SKC (·.length < 2 ^ 16) ∧
  Format finished parse_finished Wire.Finished (fun _ => True) ∧
  Format key_update parse_key_update Wire.KeyUpdate (fun _ => True) ∧
  ∀ code kem, parse_kem code = .ok kem ↔ code = kem_code kem

/-- Of the bytes that start with a header, `body_of` accepts exactly those of the length that `message_length` gives.
`message_length` refuses another type, and a body above 4,096 bytes. -/
def MessageLength : Prop :=
  ∀ (header : Bytes 4) type,
    (∀ length, message_length header type = .returns (.ok length) ↔
      ∃ n ≤ 4096, length = 4 + n ∧ header.toList = type :: Wire.bigEndian 3 n) ∧
    ∀ length, message_length header type = .returns (.ok length) → ∀ rest body,
      body_of type (header.toList ++ rest) = .returns (.ok body) ↔ body = rest ∧ (header.toList ++ rest).length = length

/-- The types are those of alerts, of handshake messages and of protected records. -/
def RecordHeaders : Prop :=
  (∀ type length, (record_header type length).toList = Wire.recordHeader type length) ∧
  ∀ header length, fragment_length header = .returns (.ok length) ↔
    ∃ type, header = record_header type length ∧
      ((type = 21 ∨ type = 22) ∧ length ≤ 2 ^ 14 ∨ type = 23 ∧ length ≤ 2 ^ 14 + 256)

/-! ## The key schedule -/

namespace Design

inductive Label where
  | derived | earlyData | cHsTraffic | sHsTraffic | sFinished | sApTraffic | cFinished | cApTraffic | key | iv | trafficUpd

def Label.text : Label → String
  | .derived => "tls13 derived"
  | .earlyData => "tls13 early data"
  | .cHsTraffic => "tls13 c hs traffic"
  | .sHsTraffic => "tls13 s hs traffic"
  | .sFinished => "tls13 s finished"
  | .sApTraffic => "tls13 s ap traffic"
  | .cFinished => "tls13 c finished"
  | .cApTraffic => "tls13 c ap traffic"
  | .key => "tls13 key"
  | .iv => "tls13 iv"
  | .trafficUpd => "tls13 traffic upd"

def Label.bytes (label : Label) : List U8 := label.text.toList.map fun letter => BitVec.ofNat 8 letter.toNat

/-- RFC 8446's `HkdfLabel`. -/
def info (length : Nat) (label context : List U8) : List U8 :=
  Wire.bigEndian 2 length ++ Wire.vec 1 label ++ Wire.vec 1 context

def zeros : Bytes 32 := Vector.replicate 32 0

def recordNonce (iv : Bytes 12) (number : U64) : Bytes 12 :=
  Bytes.xor iv (Bytes.join (Bytes.repeated 4 0) (U64.to_be_bytes number))

def aeadKey : Cipher → Aead.Key
  | .Aes key | .ChaCha key => key

/-- The values that make up one handshake. The last four count only if `ch` asks for the mutual mode. -/
structure Handshake where
  ch : ClientHello
  ss_S : Bytes 32
  suite : CipherSuite
  /-- SH's. -/
  nonce : Bytes 32
  ct_e : List U8
  ss_e : Bytes 32
  kem_C : Kem
  pk_C : List U8
  ct_C : List U8
  ss_C : Bytes 32

variable [Hashes]

def extract (salt secret : Bytes 32) : Bytes 32 := Hashes.hmac salt.toList secret.toList

def expand (length : Nat) (secret : Bytes 32) (label : Label) (context : List U8) : Bytes length :=
  Hashes.expand length secret (info length label.bytes context)

def derive (secret : Bytes 32) (label : Label) (transcript : List U8) : Bytes 32 :=
  expand 32 secret label (Hashes.sha256 transcript).toList

def mac (secret : Bytes 32) (label : Label) (transcript : List U8) : Bytes 32 :=
  Hashes.hmac (expand 32 secret label []).toList (Hashes.sha256 transcript).toList

namespace Handshake
variable (h : Handshake)

def sh : ServerHello := ⟨h.nonce, Wire.suiteCode h.suite, h.ch.kem, h.ct_e, h.ch.mutual⟩

def CH := Wire.CH h.ch
def CCRT := if h.ch.mutual then Wire.CCRT h.kem_C h.pk_C else []
def SH := Wire.SH h.sh
def SKC := if h.ch.mutual then Wire.SKC h.ct_C else []

def throughSH := h.CH ++ h.CCRT ++ h.SH
def beforeSF := h.throughSH ++ Wire.EE ++ h.SKC

def ES := extract zeros h.ss_S
def ETS := derive h.ES .earlyData h.CH
def HS := extract (derive h.ES .derived []) h.ss_e
def CHTS := derive h.HS .cHsTraffic h.throughSH
def SHTS := derive h.HS .sHsTraffic h.throughSH
def MS := extract (derive h.HS .derived []) (if h.ch.mutual then h.ss_C else zeros)
def SF := Wire.Finished (mac h.MS .sFinished h.beforeSF)
def SATS := derive h.MS .sApTraffic (h.beforeSF ++ h.SF)
def CF := Wire.Finished (mac h.MS .cFinished (h.beforeSF ++ h.SF))
def CATS := derive h.MS .cApTraffic (h.beforeSF ++ h.SF ++ h.CF)

def clientFlight : ClientFlight := ⟨h.CH, if h.ch.mutual then some (h.ETS, h.CCRT) else none⟩

/-- Each message that the client takes, with the event that it then gives. -/
def clientSteps : List (List U8 × ClientEvent) :=
  [(h.SH, .HandshakeKeys h.suite h.CHTS h.SHTS), (Wire.EE, .Nothing)] ++
  (if h.ch.mutual then [(h.SKC, .Nothing)] else []) ++
  [(h.SF, .Established h.suite h.SATS h.CF h.CATS)]

def serverFlight [Kems] : ServerEvent := .Flight h.suite h.SH h.CHTS h.SHTS (Wire.EE ++ h.SKC ++ h.SF) h.SATS

/-- The same for a server, which ends by naming the client's `key`. -/
def serverSteps [Kems] (key : Option PublicKey) : List (List U8 × ServerEvent) :=
  (if h.ch.mutual then [(h.CH, .EarlyKey h.ETS), (h.CCRT, h.serverFlight)] else [(h.CH, h.serverFlight)]) ++
  [(h.CF, .Established h.suite key h.CATS)]

end Handshake
end Design

open Design

/-! ## Encodings

Each primitive gets an explicit byte string, and that string is injective. Nothing is claimed of the primitive.
`ClientFollowsDesign` and `ServerFollowsDesign` say which messages and labels each secret of a handshake has. -/

/-- The transcript is the concatenation of the messages, and determines them. -/
def Transcripts : Prop :=
  (∀ messages : List (List U8), (messages.foldl absorb new_schedule).transcript = messages.flatten) ∧
  ∀ these those : List (List U8), (∀ m ∈ these, Wire.IsMessage m) → (∀ m ∈ those, Wire.IsMessage m) →
    these.flatten = those.flatten → these = those

/-- The lengths in use are 12, 16 and 32, and a context has 0 or 32 bytes. -/
def Infos [Hashes] : Prop :=
  (∀ n < 256, ∀ secret label context, expand_label n secret label context = Hashes.expand n secret (info n label context)) ∧
  (∀ n < 256, ∀ n' < 256, ∀ (label label' : Label) (context context' : List U8),
    info n label.bytes context = info n' label'.bytes context' → n = n' ∧ label = label' ∧ context = context')

/-- A traffic secret gives the key, the IV and the next secret, each under its own label. -/
def RecordKeys [Hashes] : Prop :=
  (∀ suite secret, protection suite secret =
    { suite, secret, sequence := 0, iv := expand 12 secret .iv []
      cipher := match suite with
        | .Aes128Gcm => .Aes (.aes128Gcm (expand 16 secret .key []))
        | .ChaCha20Poly1305 => .ChaCha (.chaCha20Poly1305 (expand 32 secret .key [])) }) ∧
  ∀ key, updated key = protection key.suite (expand 32 key.secret .trafficUpd [])

/-- Each record is sealed and opened under the nonce of its number, with its header as associated data. The number
then rises by one, and no two numbers share a nonce. -/
def Nonces [Ciphers] : Prop :=
  (∀ iv a b, recordNonce iv a = recordNonce iv b → a = b) ∧
  (SealingKeepsLength → ∀ (key : Protection) type (content out : List U8),
    content.length ≤ 2 ^ 14 → key.sequence.toNat + 1 < 2 ^ 64 →
    let header := Wire.recordHeader 23 (content.length + 17)
    let sealed := Ciphers.encrypt (aeadKey key.cipher) (recordNonce key.iv key.sequence) header (content ++ [type])
    protect key type content out =
      .returns ({ key with sequence := key.sequence + 1 }, out ++ header ++ sealed.1 ++ sealed.2.toList)) ∧
  (OpeningKeepsLength → ∀ key header fragment type length next buffer,
    unprotect key header fragment = .returns (.ok (type, length), next, buffer) →
    key.sequence.toNat < 2 ^ 24 ∧ next = { key with sequence := key.sequence + 1 } ∧
    ∃ sealed tag padding, fragment = sealed ++ tag.toList ∧
      Ciphers.decrypt (aeadKey key.cipher) (recordNonce key.iv key.sequence) header.toList sealed tag =
        some (buffer.take length ++ type :: List.replicate padding 0))

/-! ## Nothing before Finished -/

section
variable {σ ε : Type} (receive : σ → List U8 → Run (Except Abort ε × σ))

/-- A party's answers to the messages, in turn. It gets them all, even after it has aborted. -/
def answers : σ → List (List U8) → Run (List (Except Abort ε))
  | _, [] => .returns []
  | state, first :: rest =>
    (receive state first).bind fun (result, state) => (answers state rest).bind fun results => .returns (result :: results)

/-- The messages start with those of `steps`, and the party answers them with the events of `steps`. It answers every
later message with an abort. -/
def TakesOnly (state : σ) (messages : List (List U8)) (steps : List (List U8 × ε)) : Prop :=
  steps.map (·.1) <+: messages ∧
  ∃ aborts : List Abort, answers receive state messages = .returns (steps.map (.ok ·.2) ++ aborts.map .error)

end

section
variable [Hashes] [Kems]

/-- ML-KEM's name for a parameter set. -/
def Design.parameterSet : Kem → MlKem.MlKem
  | .MlKem512 => .MlKem512
  | .MlKem768 => .MlKem768
  | .MlKem1024 => .MlKem1024

/-- `sk_e`. -/
def Design.ephemeral (config : ClientConfig) (seed : Bytes 128) : Kems.Private :=
  Kems.from_seed (parameterSet config.server_key.kem) (Bytes.part 32 64 seed)

/-- The first flight is this client's, and `ss_S` is what it encapsulated to the server's key. -/
structure ClientBegan (config : ClientConfig) (seed : Bytes 128) (h : Handshake) : Prop where
  hello : h.ch =
    { nonce := Bytes.part 0 32 seed, suites := config.suites.map Wire.suiteCode, kem := config.server_key.kem
      pk_e := Kems.public_bytes (ephemeral config seed), «mutual» := config.identity.isSome
      fingerprint := config.server_key.fingerprint
      ct_s := (Kems.encapsulate config.server_key.unpacked (Bytes.part 96 32 seed)).1 }
  ss_S : h.ss_S = (Kems.encapsulate config.server_key.unpacked (Bytes.part 96 32 seed)).2
  identity : ∀ sk_C ∈ config.identity, h.kem_C = sk_C.public.kem ∧ h.pk_C = sk_C.public.bytes

/-- The client offered SH's suite, and `ss_e` is what it decapsulated from SH. -/
def ClientTookSH (config : ClientConfig) (seed : Bytes 128) (h : Handshake) : Prop :=
  h.sh.InRange ∧ h.suite ∈ config.suites ∧ Kems.decapsulate (ephemeral config seed) h.ct_e = some h.ss_e

/-- In the mutual mode, `ss_C` is what the client decapsulated from SKC. -/
def ClientTookSKC (config : ClientConfig) (h : Handshake) : Prop :=
  ∀ sk_C ∈ config.identity, h.ct_C.length < 2 ^ 16 ∧ Kems.decapsulate sk_C.unpacked h.ct_C = some h.ss_C

/-- Whatever a client is sent, it takes the first `n` steps of one handshake, and from then on only aborts. -/
def ClientFollowsDesign : Prop :=
  ∀ config seed client flight, client_start config seed = .returns (client, flight) → ∀ messages,
    ∃ (h : Handshake) (n : Nat), flight = h.clientFlight ∧ TakesOnly client_receive client messages (h.clientSteps.take n) ∧
      ClientBegan config seed h ∧ (1 ≤ n → ClientTookSH config seed h) ∧ (3 ≤ n → ClientTookSKC config h)

/-- So the one event with SATS or CATS needs all the server's messages, the last being exactly SF. -/
def ClientNeedsFinished : Prop :=
  ∀ config seed client flight, client_start config seed = .returns (client, flight) →
    ∀ messages results suite sats cf cats, answers client_receive client messages = .returns results →
    .ok (.Established suite sats cf cats) ∈ results →
    ∃ h : Handshake, ClientBegan config seed h ∧ ClientTookSH config seed h ∧ ClientTookSKC config h ∧
      TakesOnly client_receive client messages h.clientSteps ∧ suite = h.suite ∧ sats = h.SATS ∧ cf = h.CF ∧ cats = h.CATS

/-- `ss_S` is what the server decapsulated from CH, with the key that CH names. The suite is its first that CH offers. -/
structure ServerTookCH (config : ServerConfig) (h : Handshake) : Prop where
  inRange : h.ch.InRange
  ss_S : ∃ sk_S ∈ config.keys, sk_S.public.fingerprint = h.ch.fingerprint ∧ sk_S.public.kem = h.ch.kem ∧
    Kems.decapsulate sk_S.unpacked h.ch.ct_s = some h.ss_S
  suite : config.suites.find? (Wire.suiteCode · ∈ h.ch.suites) = some h.suite

/-- The server encapsulated `ss_e` to CH's key. Either it admits anonymous clients and this is one, or `key` is CCRT's,
is valid, was admitted, and is the one to which it encapsulated `ss_C`. -/
structure ServerAnswered (config : ServerConfig) (policy : Admission) (seed : Bytes 96) (h : Handshake)
    (key : Option PublicKey) : Prop where
  nonce : h.nonce = Bytes.part 0 32 seed
  ss_e : ∃ pk_e, Kems.from_bytes (parameterSet h.ch.kem) h.ch.pk_e = some pk_e ∧
    Kems.encapsulate pk_e (Bytes.part 32 32 seed) = (h.ct_e, h.ss_e)
  mode : h.ch.mutual = key.isSome
  anonymous : key = none → config.admits_anonymous
  named : ∀ pk_C ∈ key, pk_C.kem = h.kem_C ∧ pk_C.bytes = h.pk_C ∧ 11 + h.pk_C.length < 2 ^ 24 ∧
    pk_C.fingerprint = Hashes.sha256 h.pk_C ∧ Kems.from_bytes (parameterSet h.kem_C) h.pk_C = some pk_C.unpacked ∧
    policy.admits pk_C ∧ Kems.encapsulate pk_C.unpacked (Bytes.part 64 32 seed) = (h.ct_C, h.ss_C)

/-- Whatever a server is sent, it takes the first `n` steps of one handshake, and from then on only aborts. SATS comes
with its flight, which ends in its own SF: by design, the client is not yet authenticated then. -/
def ServerFollowsDesign : Prop :=
  ∀ config policy seed messages, ∃ (h : Handshake) (key : Option PublicKey) (n : Nat),
    TakesOnly (server_receive · policy) (server_start config seed) messages ((h.serverSteps key).take n) ∧
    (1 ≤ n → ServerTookCH config h) ∧ ((if h.ch.mutual then 2 else 1) ≤ n → ServerAnswered config policy seed h key)

/-- So the one event with CATS or a client's key needs all the client's messages, the last being exactly CF. -/
def ServerNeedsFinished : Prop :=
  ∀ config policy seed messages results suite key cats,
    answers (server_receive · policy) (server_start config seed) messages = .returns results →
    .ok (.Established suite key cats) ∈ results →
    ∃ h : Handshake, ServerTookCH config h ∧ ServerAnswered config policy seed h key ∧
      TakesOnly (server_receive · policy) (server_start config seed) messages (h.serverSteps key) ∧
      suite = h.suite ∧ cats = h.CATS

/-! ## Which records are taken

The crate passes its own state as the flags, which is not proved. -/

structure Gates : Prop where
  safe : ∀ type content established within, Safe (classify type content established within)
  /-- Data is given out only after the handshake, and never from within a message. -/
  data : ∀ type content established within,
    classify type content established within = .returns (.ok .Data) → type = 23 ∧ established ∧ !within
  /-- Once there is a key, the only record taken in the clear is an alert to a server that waits for CF. -/
  clear : ∀ type waiting, is_protected type true waiting = .ok false → type = 21 ∧ waiting
  /-- Only EE and SKC may share a record with what follows. -/
  boundary : ∀ type rest, check_rest type rest = .ok () ↔ (type = 8 ∨ type = 224) ∨ rest = []
  /-- A key that is not spent has room for a record and then for its KeyUpdate. -/
  room : ∀ key, is_spent key = false → key.sequence.toNat + 2 ≤ 2 ^ 24

/-! ## What a party hashes -/

/-- The pair came from `private_key`, as all the crate's do. -/
def Generated (key : PrivateKey) : Prop := ∃ kem seed, private_key kem seed = .returns key

/-- Each length in each message fits its field, so that `Formats` and `Transcripts` apply. -/
def Design.Handshake.InRange (h : Handshake) : Prop :=
  h.ch.InRange ∧ h.sh.InRange ∧ (h.ch.mutual → 11 + h.pk_C.length < 2 ^ 24 ∧ h.ct_C.length < 2 ^ 16)

/-- That holds of every handshake that reaches a Finished, whoever the peer is. A client needs a valid key of the server,
a generated key of its own if any, and few suites. -/
def HandshakesAreInRange : Prop :=
  KemLengths →
    (∀ config policy seed h key, ServerTookCH config h → ServerAnswered config policy seed h key → h.InRange) ∧
    (GeneratedKeysAreValid → ∀ (config : ClientConfig) seed h,
      Kems.from_bytes (parameterSet config.server_key.kem) config.server_key.bytes = some config.server_key.unpacked →
      (∀ sk_C ∈ config.identity, Generated sk_C) → config.suites.length ≤ 256 →
      ClientBegan config seed h → ClientTookSH config seed h → ClientTookSKC config h → h.InRange)

/-! ## Agreement -/

/-- Two parties, with their randomness, the server's key for this client, and the suite that they should choose. -/
structure Parties where
  client : ClientConfig
  clientSeed : Bytes 128
  server : ServerConfig
  policy : Admission
  serverSeed : Bytes 96
  sk_S : PrivateKey
  suite : CipherSuite

/-- Their settings match, and none of this run's two or three encapsulations fails. -/
structure Parties.Match (p : Parties) : Prop where
  serverKey : Generated p.sk_S ∧ p.client.server_key = p.sk_S.public
  /-- No earlier key of the server has the same fingerprint. -/
  named : p.server.keys.find? (·.public.fingerprint = p.sk_S.public.fingerprint) = some p.sk_S
  suite : p.server.suites.find? (· ∈ p.client.suites) = some p.suite
  /-- The crate lists each of the two suites at most once. -/
  fewSuites : p.client.suites.length ≤ 256
  anonymous : p.client.identity = none → p.server.admits_anonymous
  identity : ∀ sk_C ∈ p.client.identity, Generated sk_C ∧ p.policy.admits sk_C.public
  ss_S : Decapsulates p.sk_S.unpacked p.sk_S.public.unpacked (Bytes.part 96 32 p.clientSeed)
  ss_e : ∀ pk_e ∈
      Kems.from_bytes (parameterSet p.client.server_key.kem) (Kems.public_bytes (ephemeral p.client p.clientSeed)),
    Decapsulates (ephemeral p.client p.clientSeed) pk_e (Bytes.part 32 32 p.serverSeed)
  ss_C : ∀ sk_C ∈ p.client.identity, Decapsulates sk_C.unpacked sk_C.public.unpacked (Bytes.part 64 32 p.serverSeed)

/-- Both take all the steps of one handshake. So each takes what the other sent, they have the same suite, ETS, CHTS,
SHTS, SATS and CATS, and the server names the client's key. No message is too long for `message_length`. -/
def Parties.Agree (p : Parties) : Prop :=
  ∃ (h : Handshake) (client : Client), h.suite = p.suite ∧ h.ch.mutual = p.client.identity.isSome ∧
    client_start p.client p.clientSeed = .returns (client, h.clientFlight) ∧
    answers client_receive client (h.clientSteps.map (·.1)) = .returns (h.clientSteps.map (.ok ·.2)) ∧
    (let steps := h.serverSteps (p.client.identity.map (·.public))
     answers (server_receive · p.policy) (server_start p.server p.serverSeed) (steps.map (·.1)) =
       .returns (steps.map (.ok ·.2))) ∧
    ∀ m ∈ [h.CH, h.CCRT, h.SH, Wire.EE, h.SKC, h.SF, h.CF], m.length ≤ 4 + 4096

def HandshakesAgree : Prop := GeneratedKeysAreValid → KemLengths → ∀ p : Parties, p.Match → p.Agree

/-- What happens in one direction of a connection. -/
inductive Traffic where
  | record (type : U8) (content : List U8)
  | update

/-- Each record within the limits has the header that the receiver needs to find its end, and opens to its type and
content. No type is 0, which is padding. -/
def Delivers [Ciphers] : (sender receiver : Protection) → List Traffic → Prop
  | _, _, [] => True
  | sender, receiver, .update :: later => Delivers (updated sender) (updated receiver) later
  | sender, receiver, .record type content :: later =>
    type ≠ 0 → content.length ≤ 2 ^ 14 → sender.sequence.toNat < 2 ^ 24 →
    ∃ (header : Bytes 5) (fragment rest : List U8) (sender' receiver' : Protection),
      (∀ out, protect sender type content out = .returns (sender', out ++ header.toList ++ fragment)) ∧
      fragment_length header = .returns (.ok fragment.length) ∧
      unprotect receiver header fragment = .returns (.ok (type, content.length), receiver', content ++ rest) ∧
      Delivers sender' receiver' later

def RecordsAgree [Ciphers] : Prop :=
  SealingKeepsLength → AeadIsCorrect → ∀ suite secret traffic, Delivers (protection suite secret) (protection suite secret) traffic

end

/-! ## Control -/

/-- Some primitives satisfy all the laws at once, and in each mode some parties match and complete the handshake. -/
def Satisfiable : Prop :=
  ∃ (_ : Hashes) (_ : Kems) (_ : Ciphers),
    GeneratedKeysAreValid ∧ KemLengths ∧ SealingKeepsLength ∧ OpeningKeepsLength ∧ AeadIsCorrect ∧
    ∀ isMutual, ∃ p : Parties, p.client.identity.isSome = isMutual ∧ p.Match ∧ p.Agree

end Shipped.Kemtls
