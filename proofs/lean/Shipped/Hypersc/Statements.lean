import Shipped.Terms
import Spec.Shipped.Hypersc

/-! # What holds of the shipped HyperSC, and under which laws

`Shipped/Hypersc.lean` proves each statement, for every choice of the primitives that meets the laws that its theorem
names. Nothing is assumed of the hashes. Nothing here is about secrecy or forgery. -/

namespace Shipped.Hypersc
open Rust Rust.NistP256

section
variable [Hashes] [NistP256]

/-! ## Laws

Nothing is assumed of `encode_point`, which gives infinity the bytes of a finite point. -/

/-- A scalar has one encoding, and only that decodes to it. -/
def Codec : Prop := ∀ bytes k, decode_scalar bytes = some k ↔ bytes = (encode_scalar k).toList

/-- Scalars are a field, which acts on the multiples of a base point of prime order. -/
class Algebra extends Lean.Grind.CommRing Scalar where
  /-- `k·P`. -/
  base : Scalar → Point
  plus_eq : ∀ a b : Scalar, plus a b = a + b
  times_eq : ∀ a b : Scalar, times a b = a * b
  is_zero_iff : ∀ a : Scalar, is_zero a ↔ a = 0
  invert_zero : invert (0 : Scalar) = 0
  mul_invert : ∀ a : Scalar, a ≠ 0 → a * invert a = 1
  scale_base : ∀ a k : Scalar, scale (base a) k = base (a * k)
  sum_base : ∀ a b y : Scalar, sum_with_base a b (base y) = base (a + b * y)
  infinity_base : ∀ a : Scalar, is_infinity (base a) → a = 0

/-! ## No panic -/

/-- Under no law. The functions whose type is not `Run` have no operation that could panic. -/
structure NoPanic : Prop where
  wrap : ∀ mode a b seed d payload, Safe (wrap mode a b seed d payload)
  «seal» : ∀ a b seed m, Safe (Hypersc.seal a b seed m)
  seal_block : ∀ a b seed k_m h_m, Safe (seal_block a b seed k_m h_m)
  seal_multi : ∀ a receivers seed blocks m, Safe (seal_multi a receivers seed blocks m)
  unwrap : ∀ mode b a header payload, Safe (unwrap mode b a header payload)
  «open» : ∀ b a header c, Safe (Hypersc.open b a header c)
  open_multi : ∀ b a block key_hash c, Safe (open_multi b a block key_hash c)

/-! ## Formats -/

/-- `t ‖ s`. -/
def header_of (t s : Scalar) : Header := Bytes.join (encode_scalar t) (encode_scalar s)

/-- `ctx`, `r`, `Z`, `t` and `s`, as a sender computes them. -/
structure Sent where
  ctx : Digest
  r : Scalar
  z : Compressed
  (t s : Scalar)

def sent (mode : U8) (a : Own) (b : Peer) (seed : Bytes 32) (d : Digest) : Sent :=
  let ctx := context mode a.«public» b a.k_ctx a.ad
  let r := nonce a.x seed ctx d
  let z := encode_point (scale b.y.point r)
  let t := tag z ctx d
  ⟨ctx, r, z, t, times r (invert (plus t (ofBytes a.x.toList)))⟩

/-- A sender's header and masked payload, for a payload that stands for `d`. -/
def Wraps (mode : U8) (a : Own) (b : Peer) (seed : Bytes 32) (d : Digest) (payload : List U8) (header : Header) (masked : List U8) : Prop :=
  let w := sent mode a b seed d
  is_zero w.s = false ∧ header = header_of w.t w.s ∧ masked = mask w.z w.ctx payload

/-- `Z = (s·x_b·t)·P + (s·x_b)·Y_a`, as a receiver computes it. -/
def recovered (b : Own) (a : Peer) (t s : Scalar) : Point :=
  sum_with_base (times (times s (ofBytes b.x.toList)) t) (times s (ofBytes b.x.toList)) a.y.point

/-- The header is the canonical encoding of a `t` and an `s`, whose `Z` is finite, unmasks the payload and gives `t` again. -/
def Unwraps (mode : U8) (b : Own) (a : Peer) (header : Header) (masked : List U8) (d : Digest) (payload : List U8) : Prop :=
  ∃ t s, let z := recovered b a t s
    let ctx := context mode a b.«public» b.k_ctx b.ad
    header = header_of t s ∧ is_infinity z = false ∧ payload = mask (encode_point z) ctx masked ∧ t = tag (encode_point z) ctx d

/-- What is sent, under no law. -/
structure Sends : Prop where
  «seal» : ∀ a b seed m header c, Hypersc.seal a b seed m = .returns (.ok header, c) ↔ Wraps ONE a b seed (Hashes.sha256 m) m header c
  /-- Block `j` is receiver `j`'s, whatever the buffer held. -/
  seal_multi : ∀ a receivers seed old m key_hash blocks c, seal_multi a receivers seed old m = .returns (.ok key_hash, blocks, c) →
    let k_m := message_key a seed (Hashes.sha256 m)
    key_hash = commitment k_m ∧ c = mask_body k_m m ∧ receivers ≠ [] ∧ blocks.length = receivers.length ∧
    ∀ entry ∈ receivers.zip blocks, ∃ (header : Header) (masked : Digest), entry.2 = Bytes.join header masked ∧
      Wraps MANY a entry.1.peer seed (block_digest k_m (Hashes.sha256 m)) k_m.toList header masked.toList

/-- Exactly what is accepted. -/
structure Accepts : Prop where
  «open» : ∀ b a header c m, Hypersc.open b a header c = .returns (.ok (), m) ↔ Unwraps ONE b a header c (Hashes.sha256 m) m
  open_multi : ∀ b a block key_hash c m, open_multi b a block key_hash c = .returns (.ok (), m) ↔
    ∃ k_m, key_hash = commitment k_m ∧ m = mask_body k_m c ∧
      Unwraps MANY b a (Bytes.part 0 64 block) (Bytes.part 64 32 block).toList (block_digest k_m (Hashes.sha256 m)) k_m.toList

/-- No buffer changes its length, whether or not the call succeeds. -/
structure Lengths : Prop where
  «seal» : ∀ a b seed m result c, Hypersc.seal a b seed m = .returns (result, c) → c.length = m.length
  seal_multi : ∀ a receivers seed old m result blocks c,
    seal_multi a receivers seed old m = .returns (result, blocks, c) → blocks.length = old.length ∧ c.length = m.length
  «open» : ∀ b a header c result m, Hypersc.open b a header c = .returns (result, m) → m.length = c.length
  open_multi : ∀ b a block key_hash c result m, open_multi b a block key_hash c = .returns (result, m) → m.length = c.length

/-! ## What is hashed and expanded

First come the byte strings, then that the code uses just these, then that each tells its purpose and its fields.
Points count by their encodings. -/

/-- `LP(field)`. -/
def framed (field : List U8) : List U8 := (Bytes.length_prefix field).toList ++ field

/-- What SHA-256 is given, apart from the message itself. A context's first byte is 0, from the label's length. -/
inductive Sha256Input where
  | context (mode : U8) (y_a y_b : Compressed) (id_a id_b k_ctx ad : List U8)
  | message_key (x_a seed : Bytes 32) (k_ctx ad : List U8) (h_m : Digest)
  | commitment (k_m : Digest)
  | block_digest (k_m h_m : Digest)

def Sha256Input.bytes : Sha256Input → List U8
  | .context mode y_a y_b id_a id_b k_ctx ad =>
    framed LABEL ++ [mode] ++ y_a.toList ++ y_b.toList ++ framed id_a ++ framed id_b ++ framed k_ctx ++ framed ad
  | .message_key x_a seed k_ctx ad h_m => [3] ++ x_a.toList ++ seed.toList ++ framed k_ctx ++ framed ad ++ h_m.toList
  | .commitment k_m => [4] ++ k_m.toList
  | .block_digest k_m h_m => [6] ++ k_m.toList ++ h_m.toList

def Sha256Input.Fit : Sha256Input → Prop
  | .context _ _ _ id_a id_b k_ctx ad => Fits id_a ∧ Fits id_b ∧ Fits k_ctx ∧ Fits ad
  | .message_key _ _ k_ctx ad _ => Fits k_ctx ∧ Fits ad
  | _ => True

/-- What SHA-512 is given. -/
inductive Sha512Input where
  | nonce (x_a seed : Bytes 32) (ctx d : Digest)
  | tag (z : Compressed) (ctx d : Digest)

def Sha512Input.bytes : Sha512Input → List U8
  | .nonce x_a seed ctx d => [0] ++ x_a.toList ++ seed.toList ++ ctx.toList ++ d.toList
  | .tag z ctx d => [1] ++ z.toList ++ ctx.toList ++ d.toList

/-- What HKDF is given. -/
inductive PadInput where
  | payload (z : Compressed) (ctx : Digest)
  | body (k_m : Digest)

def PadInput.ikm : PadInput → List U8
  | .payload z _ => z.toList
  | .body k_m => k_m.toList

def PadInput.info : PadInput → List U8
  | .payload _ ctx => [2] ++ ctx.toList
  | .body _ => [5]

def PadInput.xor (input : PadInput) (data : List U8) : List U8 :=
  let okm := Hashes.expand 48 (Hashes.hmac [] input.ikm) input.info
  FExp.fexp_xor data (Bytes.part 0 16 okm) (Bytes.part 16 32 okm)

structure Inputs : Prop where
  context : ∀ mode a b k_ctx ad,
    context mode a b k_ctx ad = Hashes.sha256 (Sha256Input.context mode a.y.bytes b.y.bytes a.id b.id k_ctx ad).bytes
  message_key : ∀ a seed h_m, message_key a seed h_m = Hashes.sha256 (Sha256Input.message_key a.x seed a.k_ctx a.ad h_m).bytes
  commitment : ∀ k_m, commitment k_m = Hashes.sha256 (Sha256Input.commitment k_m).bytes
  block_digest : ∀ k_m h_m, block_digest k_m h_m = Hashes.sha256 (Sha256Input.block_digest k_m h_m).bytes
  nonce : ∀ x_a seed ctx d, nonce x_a seed ctx d = ofBytes (Hashes.sha512 (Sha512Input.nonce x_a seed ctx d).bytes).toList
  tag : ∀ z ctx d, tag z ctx d = ofBytes (Hashes.sha512 (Sha512Input.tag z ctx d).bytes).toList
  mask : ∀ z ctx payload, mask z ctx payload = (PadInput.payload z ctx).xor payload
  mask_body : ∀ k_m m, mask_body k_m m = (PadInput.body k_m).xor m

structure Injective : Prop where
  sha256 : ∀ a b : Sha256Input, a.Fit → b.Fit → a.bytes = b.bytes → a = b
  sha512 : Function.Injective Sha512Input.bytes
  pad : ∀ a b : PadInput, a.ikm = b.ikm → a.info = b.info → a = b
  /-- Each half alone tells the two pads apart. -/
  pads_apart : ∀ z ctx k_m,
    (PadInput.payload z ctx).ikm ≠ (PadInput.body k_m).ikm ∧ (PadInput.payload z ctx).info ≠ (PadInput.body k_m).info
  /-- `H(m)` has no leading byte, so one receiver's `D` can be a block's `D`. Only the mode in `ctx` keeps them apart. -/
  modes : ONE ≠ MANY

/-! ## Refusals -/

/-- Under no law. A failed `seal_multi` may have written the blocks of earlier receivers. -/
structure Refusals : Prop where
  «seal» : ∀ a b seed m error c, Hypersc.seal a b seed m = .returns (.error error, c) →
    c = m ∧ error = .UnusableSeed ∧ is_zero (sent ONE a b seed (Hashes.sha256 m)).s
  seal_multi : ∀ a receivers seed old m error blocks c, seal_multi a receivers seed old m = .returns (.error error, blocks, c) →
    let d := block_digest (message_key a seed (Hashes.sha256 m)) (Hashes.sha256 m)
    c = m ∧ (error = .NoReceivers ∧ receivers = [] ∨ error = .BlockCount ∧ receivers.length ≠ old.length ∨
      error = .UnusableSeed ∧ ∃ b ∈ receivers, is_zero (sent MANY a b.peer seed d).s)
  «open» : ∀ b a header c error m, Hypersc.open b a header c = .returns (.error error, m) → m = List.replicate c.length 0 ∧ error = .Open
  open_multi : ∀ b a block key_hash c error m,
    open_multi b a block key_hash c = .returns (.error error, m) → m = List.replicate c.length 0 ∧ error = .Open

/-! ## Agreement -/

variable [Algebra]

/-- Each public key is its owner's, the receiver's is not infinity, and both bind the same strings. -/
structure Honest (a b : Own) : Prop where
  sender : a.«public».y.point = Algebra.base (ofBytes a.x.toList)
  receiver : b.«public».y.point = Algebra.base (ofBytes b.x.toList)
  nonzero : ofBytes b.x.toList ≠ 0
  k_ctx : b.k_ctx = a.k_ctx
  ad : b.ad = a.ad

structure Agrees : Prop where
  one : ∀ a b seed m header c, Honest a b → Hypersc.seal a b.«public» seed m = .returns (.ok header, c) →
    Hypersc.open b a.«public» header c = .returns (.ok (), m)
  /-- Whoever the other receivers are. -/
  many : ∀ a b receivers seed old m key_hash blocks c (j : Nat), Honest a b → receivers[j]? = some ⟨b.«public»⟩ →
    seal_multi a receivers seed old m = .returns (.ok key_hash, blocks, c) →
    ∃ block, blocks[j]? = some block ∧ open_multi b a.«public» block key_hash c = .returns (.ok (), m)
  /-- A seed is unusable only if one of two hashes hits one value. -/
  unusable : ∀ mode a b seed d, let w := sent mode a b seed d
    is_zero w.s ↔ w.r = 0 ∨ w.t + ofBytes a.x.toList = 0

end

/-! ## The control -/

/-- Some primitives meet all the laws at once, and with them a message that is not empty is sealed and opened: for one
receiver, and for each of two. -/
def Satisfiable : Prop :=
  ∃ (_ : Hashes) (_ : NistP256) (_ : Algebra), Codec ∧ ∃ a b b' seed m, m ≠ [] ∧ Honest a b ∧ Honest a b' ∧
    (∃ header c, Hypersc.seal a b.«public» seed m = .returns (.ok header, c) ∧ Hypersc.open b a.«public» header c = .returns (.ok (), m)) ∧
    ∃ old key_hash blocks c, seal_multi a [⟨b.«public»⟩, ⟨b'.«public»⟩] seed old m = .returns (.ok key_hash, blocks, c) ∧
      (∃ block, blocks[0]? = some block ∧ open_multi b a.«public» block key_hash c = .returns (.ok (), m)) ∧
      ∃ block, blocks[1]? = some block ∧ open_multi b' a.«public» block key_hash c = .returns (.ok (), m)

end Shipped.Hypersc
