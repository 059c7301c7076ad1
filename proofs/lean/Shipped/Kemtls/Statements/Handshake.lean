import Shipped.Kemtls.Statements.Derivation

/-! # One handshake: its messages and secrets, in the direct flow and in the fallback -/

namespace Shipped.Kemtls
open Rust

namespace Design

/-- The primitive's name for a KEM. -/
def parameterSet : Kem → MlKem.MlKem
  | .MlKem512 => .MlKem512
  | .MlKem768 => .MlKem768
  | .MlKem1024 => .MlKem1024
  | .XWing => .XWing

/-- SH's. -/
def modeOf (fellBack isMutual : Bool) : Mode := if fellBack then .Fallback else if isMutual then .Mutual else .ServerOnly

/-- The server's first protocol that the client names, or the empty name if either side names none. -/
def choice (server client : List (List U8)) : Option (List U8) :=
  if server = [] ∨ client = [] then some [] else server.find? (· ∈ client)

variable [Kems]

/-- The values that make up one handshake. -/
structure Handshake where
  ch : ClientHello
  /-- CH's. The fallback drops it. -/
  ss_S : Bytes 32
  fellBack : Bool
  suite : CipherSuite
  /-- SH's. -/
  nonce : Bytes 32
  ct_e : List U8
  ss_e : Bytes 32
  protocol : List U8
  /-- The key that CH names, or in the fallback SCRT's. -/
  pk_S : PublicKey
  /-- CKC's. It and its secret count only in the fallback. -/
  ct_S' : List U8
  ss_S' : Bytes 32
  pk_C : Option PublicKey
  /-- It and its secret count only if `ch` asks for the mutual mode. -/
  ct_C : List U8
  ss_C : Bytes 32

variable (h : Handshake)

namespace Handshake

def terms : Terms := ⟨h.suite, h.protocol, h.pk_S, h.pk_C, h.fellBack⟩

def sh : ServerHello := ⟨h.nonce, Wire.suiteCode h.suite, h.ch.kem, h.ct_e, modeOf h.fellBack h.ch.mutual⟩

def CH := Wire.CH h.ch
def CCRT := h.pk_C.elim [] fun key => Wire.Certificate key.kem key.bytes
def SH := Wire.SH h.sh
def EE := Wire.EE h.protocol
def SCRT := Wire.Certificate h.pk_S.kem h.pk_S.bytes
def CKC := Wire.CKC h.ct_S'
def SKC := Wire.SKC h.ct_C

/-- `earlier`, and then a message that only the mutual mode has. -/
def andIfMutual (earlier message : List U8) := if h.ch.mutual then earlier ++ message else earlier

/-- What MS takes in. -/
def clientSecret := if h.ch.mutual then h.ss_C else zeros

end Handshake

variable [Hashes]

namespace Direct

def throughSH := h.andIfMutual h.CH h.CCRT ++ h.SH
def beforeSF := h.andIfMutual (throughSH h ++ h.EE) h.SKC

def ES := extract zeros h.ss_S
def ETS := derive (ES h) .earlyData h.CH
def HS := mix (ES h) h.ss_e
def CHTS := derive (HS h) .cHsTraffic (throughSH h)
def SHTS := derive (HS h) .sHsTraffic (throughSH h)
def MS := mix (HS h) h.clientSecret
def SF := Wire.Finished (mac (MS h) .sFinished (beforeSF h))
def SATS := derive (MS h) .sApTraffic (beforeSF h ++ SF h)
def CF := Wire.Finished (mac (MS h) .cFinished (beforeSF h ++ SF h))
def CATS := derive (MS h) .cApTraffic (beforeSF h ++ SF h ++ CF h)
def EMS := derive (MS h) .expMaster (beforeSF h ++ SF h ++ CF h)

end Direct

namespace Fallback

def throughSH := h.CH ++ h.SH
def throughCKC := h.andIfMutual (throughSH h ++ h.EE) Wire.CR ++ h.SCRT ++ h.CKC
def beforeCF := h.andIfMutual (h.andIfMutual (throughCKC h) h.CCRT) h.SKC

def HS := mix (extract zeros zeros) h.ss_e
def CHTS := derive (HS h) .cHsTraffic (throughSH h)
def SHTS := derive (HS h) .sHsTraffic (throughSH h)
def AHS := mix (HS h) h.ss_S'
def CAHTS := derive (AHS h) .cAhsTraffic (throughCKC h)
def SAHTS := derive (AHS h) .sAhsTraffic (throughCKC h)
def MS := mix (AHS h) h.clientSecret
def CF := Wire.Finished (mac (MS h) .cFinished (beforeCF h))
def CATS := derive (MS h) .cApTraffic (beforeCF h ++ CF h)
def SF := Wire.Finished (mac (MS h) .sFinished (beforeCF h ++ CF h))
def SATS := derive (MS h) .sApTraffic (beforeCF h ++ CF h ++ SF h)
def EMS := derive (MS h) .expMaster (beforeCF h ++ CF h ++ SF h)

end Fallback
end Design

end Shipped.Kemtls
