import Shipped.Kemtls.Statements.Laws

/-! # The bytes of each message -/

namespace Shipped.Kemtls
open Rust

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
  | .XWing => #v[0xfe, 4]

def suiteCode : CipherSuite → Bytes 2
  | .Aes128Gcm => #v[0x13, 1]
  | .ChaCha20Poly1305 => #v[0x13, 3]

/-- Among the suites, it says that the client can fall back. -/
def fallbackSignal : Bytes 2 := #v[0xff, 0x51]

def modeCode : Mode → U8
  | .ServerOnly => 0
  | .Mutual => 1
  | .Fallback => 2

def protocolList (names : List (List U8)) : List U8 := names.flatMap (vec 1)

/-- RFC 7301's extension. -/
def alpn (list : List U8) : List U8 := [0, 16] ++ vec 2 (vec 2 list)

/-- Of version 2 if there is a list of protocols, even an empty one, and else of version 1. -/
def helloExtensions (share stored : List U8) (protocols : Option (List U8)) : List U8 :=
  vec 2 ([0xff, 0x50, 0, 1, if protocols.isSome then 2 else 1] ++ [0, 0x33] ++ vec 2 share ++ [0xff, 0x51] ++ vec 2 stored ++
    protocols.elim [] alpn)

def CH (hello : ClientHello) : List U8 :=
  framed 1 ([3, 3] ++ hello.nonce.toList ++ [0] ++ vec 2 (hello.suites.flatMap (·.toList)) ++ [1, 0] ++
    helloExtensions (vec 2 ((kemCode hello.kem).toList ++ vec 2 hello.pk_e))
      ([flag hello.mutual] ++ hello.fingerprint.toList ++ vec 2 hello.ct_s) hello.protocols)

def SH (hello : ServerHello) : List U8 :=
  framed 2 ([3, 3] ++ hello.nonce.toList ++ [0] ++ hello.suite.toList ++ [0] ++
    helloExtensions ((kemCode hello.kem).toList ++ vec 2 hello.ct_e) [modeCode hello.mode] none)

/-- CCRT or SCRT. -/
def Certificate (kem : Kem) (key : List U8) : List U8 :=
  framed 11 ([0] ++ vec 3 (vec 3 ((kemCode kem).toList ++ key) ++ [0, 0]))

/-- The empty name stands for no protocol. -/
def EE (protocol : List U8) : List U8 := framed 8 (vec 2 (if protocol = [] then [] else alpn (vec 1 protocol)))

def CR : List U8 := framed 13 [0, 0, 0]

def CKC (ct_S : List U8) : List U8 := framed 225 (vec 2 ct_S)

def SKC (ct_C : List U8) : List U8 := framed 224 (vec 2 ct_C)

def Finished (mac : Bytes 32) : List U8 := framed 20 mac.toList

def KeyUpdate (ask : Bool) : List U8 := framed 24 [flag ask]

def recordHeader (type : U8) (length : Nat) : List U8 := [type, 3, 3] ++ bigEndian 2 length

/-- A type, and a body after its true length. -/
def IsMessage (bytes : List U8) : Prop := ∃ type body, body.length < 2 ^ 24 ∧ bytes = framed type body

end Wire

/-- Each length fits its field. -/
def ClientHello.InRange (hello : ClientHello) : Prop :=
  2 * hello.suites.length < 2 ^ 16 ∧
  54 + hello.pk_e.length + hello.ct_s.length + (hello.protocols.elim [] Wire.alpn).length < 2 ^ 16

/-- Each length fits its field. -/
def ServerHello.InRange (hello : ServerHello) : Prop := 18 + hello.ct_e.length < 2 ^ 16

/-- Each name has 1 to 255 bytes. -/
def AreNames (names : List (List U8)) : Prop := ∀ name ∈ names, name ≠ [] ∧ name.length < 256

end Shipped.Kemtls
