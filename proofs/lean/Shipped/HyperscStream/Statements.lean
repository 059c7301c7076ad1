import Shipped.Hypersc.Statements

/-! # What holds of HyperSC's streams, and under which laws

`Shipped/HyperscStream.lean` proves each statement. The laws are those of `Shipped/Hypersc/Statements.lean`, and one more.
Nothing is assumed of the hashes, and streams have any number of segments and chunks. -/

namespace Shipped.Hypersc.Stream
open Rust Rust.NistP256

/-! ## Links -/

def Allowed : Next → Prop
  | .Chunk length _ => 0 < length.toNat ∧ length.toNat ≤ 2 ^ 20
  | _ => True

/-- The parser accepts exactly what the encoder writes, and no chunk above 1 MiB. -/
def Links : Prop := ∀ link next, parse_link link = some next ↔ link = encode_link next ∧ Allowed next

/-! ## What is hashed and expanded -/

/-- What streams give SHA-256, beside the contexts of `Wrap`. -/
inductive Input where
  | audience (contexts : List Digest)
  | stream_key (x_a seed audience : Bytes 32)
  | key_digest (k : Digest)
  | head_digest (before : Digest) (link : Link)
  | chunk_digest (k before : Digest) (link : Link) (text_hash : Digest)

def Input.bytes : Input → List U8
  | .audience contexts => [7] ++ contexts.flatMap (·.toList)
  | .stream_key x_a seed all => [8] ++ x_a.toList ++ seed.toList ++ all.toList
  | .key_digest k => [9] ++ STREAM_LABEL ++ k.toList
  | .head_digest before link => [10] ++ before.toList ++ link.toList
  | .chunk_digest k before link text_hash => [11] ++ k.toList ++ before.toList ++ link.toList ++ text_hash.toList

/-- HKDF's info for the pad of the chunk with this digest. -/
def pad_info (d : Digest) : List U8 := [12] ++ d.toList

structure Injective : Prop where
  sha256 : Function.Injective Input.bytes
  sha256_apart : ∀ (a : Input) (b : Sha256Input), a.bytes ≠ b.bytes
  pad : Function.Injective pad_info
  pad_apart : ∀ d (b : PadInput), pad_info d ≠ b.info
  modes : [ONE, MANY, STREAM, SEGMENT].Nodup

section
variable [Hashes] [Blake3] [NistP256] [BasePoint]

structure Inputs : Prop where
  audience : ∀ a receivers, audience a receivers = .returns (if receivers = [] then .error .NoReceivers else
    .ok (Hashes.sha256 (Input.audience (receivers.map fun b => context STREAM a.«public» b.peer a.k_ctx a.ad)).bytes))
  stream_key : ∀ a seed audience, stream_key a seed audience = Hashes.sha256 (Input.stream_key a.x seed audience).bytes
  key_digest : ∀ k, key_digest k = Hashes.sha256 (Input.key_digest k).bytes
  head_digest : ∀ before link, head_digest before link = Hashes.sha256 (Input.head_digest before link).bytes
  chunk_digest : ∀ k before link m, chunk_digest k before link m = Hashes.sha256 (Input.chunk_digest k before link (Blake3.hash m)).bytes
  mask_chunk : ∀ k d m, mask_chunk k d m =
    let okm := Hashes.expand 48 (Hashes.hmac [] k.toList) (pad_info d)
    FExp.fexp_xor m (Bytes.part 0 16 okm) (Bytes.part 16 32 okm)

/-! ## No panic -/

/-- Under no law. The functions whose type is not `Run` have no operation that could panic. -/
structure NoPanic : Prop where
  audience : ∀ a receivers, Safe (audience a receivers)
  seal_key : ∀ a b seed k, Safe (seal_key a b seed k)
  seal_head : ∀ a seed k before next, Safe (seal_head a seed k before next)
  open_piece : ∀ o b a front text, Safe (open_piece o b a front text)

/-! ## Nothing is released before its check -/

structure Piece where
  (front text : List U8)

/-- The holder of the common key, with `k` as its context key. -/
def anyone (k : Digest) : Own := ⟨common_key.1, ⟨common_key.2, []⟩, k.toList, []⟩

/-- In the state `o` the piece passes its check, and gives this plaintext and this state. -/
inductive Checked (b : Own) (a : Peer) (o : Opening) : Piece → List U8 → Opening → Prop
  | block (block : Block) (k : Digest) : o.stage = .Key →
    Unwraps STREAM b a (Bytes.part 0 64 block) (Bytes.part 64 32 block).toList (key_digest k) k.toList →
    Checked b a o ⟨block.toList, []⟩ [] ⟨.Body .Segment, k, o.before, o.after⟩
  | head (head : Head) (next : Next) : o.stage = .Body .Segment →
    Unwraps SEGMENT (anyone o.k) a (Bytes.part 0 64 head) [] (head_digest o.after (Bytes.part 64 40 head)) [] →
    parse_link (Bytes.part 64 40 head) = some next →
    Checked b a o ⟨head.toList, []⟩ [] ⟨.Body next, o.k, o.after, head_digest o.after (Bytes.part 64 40 head)⟩
  | chunk (link : Link) (c : List U8) (d : Digest) (next : Next) : o.stage = .Body (.Chunk (length_of c) d) →
    chunk_digest o.k o.before link (mask_chunk o.k d c) = d → parse_link link = some next →
    Checked b a o ⟨link.toList, c⟩ (mask_chunk o.k d c) ⟨.Body next, o.k, o.before, o.after⟩

/-- Exactly what is accepted. -/
def Accepts : Prop :=
  ∀ o b a piece m o', open_piece o b a piece.front piece.text = .returns (.ok (), o', m) ↔ Checked b a o piece m o'

/-- Under no law. -/
structure Refusals : Prop where
  zeros : ∀ o b a front text error o' m, open_piece o b a front text = .returns (.error error, o', m) →
    m = List.replicate text.length 0 ∧ o'.stage = .Failed
  final : ∀ o b a front text, o.stage = .Failed ∨ o.stage = .Body .End → ∃ error rest, open_piece o b a front text = .returns (.error error, rest)
  finish : ∀ o, finish_opening o = .ok () ↔ o.stage = .Body .End

/-! ## Whole streams

The crate's writer calls the spec in the order of `SealsBody`; that it does is tested. -/

/-- From the first state, `open_piece` accepts each piece, gives this plaintext in all, and is left in the second. -/
inductive Opens (b : Own) (a : Peer) : Opening → List Piece → List U8 → Opening → Prop
  | nil (o) : Opens b a o [] [] o
  | cons {o o' o'' piece pieces m rest} : open_piece o b a piece.front piece.text = .returns (.ok (), o', m) →
    Opens b a o' pieces rest o'' → Opens b a o (piece :: pieces) (m ++ rest) o''

/-- `seal_chunk` on each text from the last, starting from `tail`, gives these pieces and names the first. -/
inductive SealsChunks (k before : Digest) (tail : Next) : List (List U8) → List Piece → Next → Prop
  | nil : SealsChunks k before tail [] [] tail
  | cons {m texts pieces next link first c} : SealsChunks k before tail texts pieces next →
    seal_chunk k before next m = (.ok link, first, c) → SealsChunks k before tail (m :: texts) (⟨link.toList, c⟩ :: pieces) first

/-- From this `before`, each segment's chunks and then its head are sealed, and the last is followed by `End`. -/
inductive SealsBody (a : Own) (seed k : Digest) : Digest → List (List (List U8)) → List Piece → Prop
  | nil (before) : SealsBody a seed k before [] []
  | cons {before after texts segments chunks first head rest} :
    SealsChunks k before (if segments = [] then .End else .Segment) texts chunks first →
    seal_head a seed k before first = .returns (.ok head, after) → SealsBody a seed k after segments rest →
    SealsBody a seed k before (texts :: segments) (⟨head.toList, []⟩ :: chunks ++ rest)

/-- What one receiver is sent: its block, and the body. -/
def Seals (a : Own) (b : Peer) (seed k : Digest) (segments : List (List (List U8))) (pieces : List Piece) : Prop :=
  ∃ block body, segments ≠ [] ∧ seal_key a b seed k = .returns (.ok block) ∧ SealsBody a seed k START segments body ∧
    pieces = ⟨block.toList, []⟩ :: body

/-- Why the state `o` accepts both `piece` and another one, `other`. -/
inductive Breaks (b : Own) (a : Peer) (o : Opening) (piece other : Piece) : Prop
  /-- `other` is a second block, or a second head for this key and place, that passes `Wrap`'s check: the sender made it
  for another stream, or it is forged. -/
  | wrap {m o'} : o.stage = .Key ∨ o.stage = .Body .Segment → other.front ≠ piece.front → Checked b a o other m o' → Breaks b a o piece other
  /-- The two plaintexts collide under BLAKE3. -/
  | blake3 {length d} : o.stage = .Body (.Chunk length d) → mask_chunk o.k d piece.text ≠ mask_chunk o.k d other.text →
    Blake3.hash (mask_chunk o.k d piece.text) = Blake3.hash (mask_chunk o.k d other.text) → Breaks b a o piece other
  /-- The two inputs of their digests collide under SHA-256. -/
  | sha256 {length d} {link link' : Link} {x y} : o.stage = .Body (.Chunk length d) → piece.front = link.toList → other.front = link'.toList →
    x = (Input.chunk_digest o.k o.before link (Blake3.hash (mask_chunk o.k d piece.text))).bytes →
    y = (Input.chunk_digest o.k o.before link' (Blake3.hash (mask_chunk o.k d other.text))).bytes →
    x ≠ y → Hashes.sha256 x = Hashes.sha256 y → Breaks b a o piece other

/-- If `pieces` open to the end, whatever else is accepted is a start of them, gives a start of their plaintext, and
finishes only if it is all of them. Otherwise the first piece that differs is a second wrap or gives a collision. The
attacker may know `k`. -/
def Binds : Prop := ∀ b a o pieces text last others text' last',
  Opens b a o pieces text last → finish_opening last = .ok () → Opens b a o others text' last' →
    others <+: pieces ∧ text' <+: text ∧ (finish_opening last' = .ok () → others = pieces ∧ text' = text) ∨
    ∃ same piece other so_far o', same ++ [piece] <+: pieces ∧ same ++ [other] <+: others ∧ Opens b a o same so_far o' ∧
      Breaks b a o' piece other

variable [Algebra]

/-- The law: `P` is the public key of the private key 1, which is not 0. -/
def Base : Prop := P = Algebra.base (ofBytes common_key.1.toList) ∧ ofBytes common_key.1.toList ≠ 0

/-- What was sealed opens, and finishes. -/
def Agrees : Prop := ∀ a b seed k segments pieces, Honest a b → Seals a b.«public» seed k segments pieces →
  ∃ last, Opens b a.«public» start_opening pieces segments.flatten.flatten last ∧ finish_opening last = .ok ()

end

/-! ## The control -/

/-- Some primitives meet all the laws at once, and with them three chunks in two segments are sealed, and open. -/
def Satisfiable : Prop :=
  ∃ (_ : Hashes) (_ : Blake3) (_ : NistP256) (_ : BasePoint) (_ : Algebra), Codec ∧ Base ∧ ∃ a b seed k pieces last, Honest a b ∧
    Seals a b.«public» seed k [[[1, 2], [3]], [[4]]] pieces ∧
    Opens b a.«public» start_opening pieces [1, 2, 3, 4] last ∧ finish_opening last = .ok ()

end Shipped.Hypersc.Stream
