import Shipped.Kemtls.Statements.Wire

/-! # Labels, and how one secret gives another -/

namespace Shipped.Kemtls
open Rust

namespace Design

inductive Label where
  | derived | earlyData | cHsTraffic | sHsTraffic | sFinished | sApTraffic | cFinished | cApTraffic | key | iv | trafficUpd
  | cAhsTraffic | sAhsTraffic | expMaster | exporter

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
  | .cAhsTraffic => "tls13 c ahs traffic"
  | .sAhsTraffic => "tls13 s ahs traffic"
  | .expMaster => "tls13 exp master"
  | .exporter => "tls13 exporter"

def ascii (text : String) : List U8 := text.toList.map fun letter => BitVec.ofNat 8 letter.toNat

def Label.bytes (label : Label) : List U8 := ascii label.text

/-- RFC 8446's `HkdfLabel`. -/
def info (length : Nat) (label context : List U8) : List U8 :=
  Wire.bigEndian 2 length ++ Wire.vec 1 label ++ Wire.vec 1 context

def zeros : Bytes 32 := Vector.replicate 32 0

def recordNonce (iv : Bytes 12) (number : U64) : Bytes 12 :=
  Bytes.xor iv (Bytes.join (Bytes.repeated 4 0) (U64.to_be_bytes number))

def aeadKey : Cipher → Aead.Key
  | .Aes key | .ChaCha key => key

variable [Hashes]

def extract (salt secret : Bytes 32) : Bytes 32 := Hashes.hmac salt.toList secret.toList

def expand (length : Nat) (secret : Bytes 32) (label : Label) (context : List U8) : Bytes length :=
  Hashes.expand length secret (info length label.bytes context)

def derive (secret : Bytes 32) (label : Label) (transcript : List U8) : Bytes 32 :=
  expand 32 secret label (Hashes.sha256 transcript).toList

def mac (secret : Bytes 32) (label : Label) (transcript : List U8) : Bytes 32 :=
  Hashes.hmac (expand 32 secret label []).toList (Hashes.sha256 transcript).toList

/-- The secret that follows `secret`, with `ss` mixed in. -/
def mix (secret ss : Bytes 32) : Bytes 32 := extract (derive secret .derived []) ss

/-- RFC 8446's `TLS-Exporter` (section 7.5). -/
def exported (ems : Bytes 32) (label context : List U8) (length : Nat) : Bytes length :=
  let secret := Hashes.expand 32 ems (info 32 (ascii "tls13 " ++ label) (Hashes.sha256 []).toList)
  expand length secret .exporter (Hashes.sha256 context).toList

end Design

end Shipped.Kemtls
