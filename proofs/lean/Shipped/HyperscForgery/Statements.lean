import Security.Model
import Shipped.HyperscStream.Statements

/-! # HyperSC cannot be forged: the game, and what ties it to the shipped code

One user is honest, and the attacker is everyone else, receivers included. `Shipped/HyperscForgery.lean` proves each statement.

`r`, `t`, `Pad(Z, ·)` and the two keys hashed from `x_a` come from a **random oracle**. All other hashes and pads are the spec's. -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra
open Security hiding Bytes

variable [NistP256]

/-- The laws beyond `Algebra`: scalars are finitely many, every point is a multiple of `P`, and encodings are one-to-one. -/
class Curve [Algebra] where
  scalars : List Scalar
  distinct : scalars.Nodup
  complete : ∀ k, k ∈ scalars
  minus : Point → Point → Point
  minus_base : ∀ a b : Scalar, minus (base a) (base b) = base (a - b)
  generated : ∀ p, ∃ k, base k = p
  infinity_zero : is_infinity (base 0)
  encode_point_inj : ∀ a b : Scalar, a ≠ 0 → b ≠ 0 → encode_point (base a) = encode_point (base b) → a = b
  reduce_encode : ∀ k : Scalar, ofBytes (encode_scalar k).toList = k

/-! ## Wrapping and checking, over any hash -/

/-- What follows `x_a` in `k_m`, and in a stream's `k`. -/
inductive Purpose
  | message (seed : Bytes 32) (k_ctx ad : List U8) (h_m : Digest)
  | stream (seed audience : Bytes 32)

/-- Keys and points stand for their encodings. -/
inductive Input
  | nonce (x : Scalar) (seed ctx d : Digest)
  | key (x : Scalar) (purpose : Purpose)
  | tag (z : Point) (ctx d : Digest)
  | pad (z : Point) (ctx : Digest)

/-- A nonce or a tag is the `scalar`, a key the `digest`, and a pad's key the `okm`. -/
structure Output where
  scalar : Scalar
  digest : Digest := Bytes.repeated 32 0
  okm : Bytes 48 := Bytes.repeated 48 0

def Output.xor (pad : Output) (data : List U8) : List U8 :=
  FExp.fexp_xor data (Bytes.part 0 16 pad.okm) (Bytes.part 16 32 pad.okm)

/-- All that is ever wrapped. A block stands for its body too, which `k_m` and `m` determine. -/
inductive Content
  | message (m : List U8)
  | block (k_m : Digest) (m : List U8)
  | stream_key (k : Digest)
  | head (before : Digest) (link : Link)

def Content.mode : Content → U8
  | .message _ => ONE | .block .. => MANY | .stream_key _ => STREAM | .head .. => SEGMENT

def Content.payload : Content → List U8
  | .message m => m | .block k _ | .stream_key k => k.toList | .head .. => []

structure Wrapped where
  (t s : Scalar)
  masked : List U8

/-- What a context holds beside the mode and the two keys. -/
structure Info where
  (id_a id_b k_ctx ad : List U8)
  fits : Fits id_a ∧ Fits id_b ∧ Fits k_ctx ∧ Fits ad

def Info.bytes (info : Info) (mode : U8) (y_a y_b : Point) : List U8 :=
  (Sha256Input.context mode (encode_point y_a) (encode_point y_b) info.id_a info.id_b info.k_ctx info.ad).bytes

variable [Hashes]

def Info.ctx (info : Info) (mode : U8) (y_a y_b : Point) : Digest := Hashes.sha256 (info.bytes mode y_a y_b)

def Content.digest : Content → Digest
  | .message m => Hashes.sha256 m
  | .block k_m m => block_digest k_m (Hashes.sha256 m)
  | .stream_key k => key_digest k
  | .head before link => head_digest before link

/-- The strings that `digest` gives to SHA-256. -/
def Content.hashed : Content → List (List U8)
  | .message m => [m]
  | .block k_m m => [(Sha256Input.block_digest k_m (Hashes.sha256 m)).bytes, m]
  | .stream_key k => [(Stream.Input.key_digest k).bytes]
  | .head before link => [(Stream.Input.head_digest before link).bytes]

variable [Algebra] {M : Type → Type} [Monad M]

def wrapping (hash : Input → M Output) (x_a : Scalar) (y_b : Point) (info : Info) (seed : Bytes 32) (c : Content) :
    M (Option Wrapped) := do
  let ctx := info.ctx c.mode (base x_a) y_b
  let r ← hash (.nonce x_a seed ctx c.digest)
  let t ← hash (.tag (scale y_b r.scalar) ctx c.digest)
  let pad ← hash (.pad (scale y_b r.scalar) ctx)
  let s := r.scalar * invert (t.scalar + x_a)
  return if is_zero s then none else some ⟨t.scalar, s, pad.xor c.payload⟩

/-- A receiver's `Z`. -/
def shared (x_b : Scalar) (y_a : Point) (t s : Scalar) : Point := sum_with_base (s * x_b * t) (s * x_b) y_a

/-- A wrap, with a receiver's private key and what that receiver is to find in it. -/
structure Delivery where
  x_b : Scalar
  info : Info
  content : Content
  wrapped : Wrapped

def checking (hash : Input → M Output) (y_a : Point) (f : Delivery) : M Prop := do
  let ctx := f.info.ctx f.content.mode y_a (base f.x_b)
  let z := shared f.x_b y_a f.wrapped.t f.wrapped.s
  let t ← hash (.tag z ctx f.content.digest)
  let pad ← hash (.pad z ctx)
  return is_infinity z = false ∧ f.content.payload = pad.xor f.wrapped.masked ∧ f.wrapped.t = t.scalar

/-! ## The game -/

/-- `α·P + β·Y`, where the user's key `Y` is the only point that the attacker is shown. -/
structure Combination where
  (α β : Scalar)

inductive Query
  /-- The game ignores `why`. -/
  | hash (input : Input) (why : Combination)
  /-- Gets any `k_m` or `k` of the user's. -/
  | key (purpose : Purpose)
  /-- The user wraps anything to any key, with any seed, even a repeated one. -/
  | send (b : Point) (info : Info) (seed : Bytes 32) (content : Content)
  /-- Gets the pad, or the tag for `d`, that the user computes on receiving a header. They tell all that opening would. -/
  | receive (mode : U8) (a : Point) (info : Info) (t s : Scalar) (d : Option Digest)

inductive Answer
  | hashed (output : Output)
  | sent (wrapped : Option Wrapped)

abbrev Attacker := Point → Adversary Query Answer Delivery

abbrev Log := List (Query × Answer)

def Query.isSend : Query → Bool
  | .send .. => true | _ => false

/-- The strings that the user gives to SHA-256. -/
def Query.hashed (y : Point) : Query → List (List U8)
  | .send b info _ c => info.bytes c.mode y b :: c.hashed
  | .receive mode a info .. => [info.bytes mode a y]
  | _ => []

def Collide (strings : List (List U8)) : Prop := ∃ a ∈ strings, ∃ b ∈ strings, a ≠ b ∧ Hashes.sha256 a = Hashes.sha256 b

/-- The user made these very bytes, for this receiver, context and content. -/
def Delivery.Made (f : Delivery) (log : Log) : Prop :=
  ∃ seed, (.send (base f.x_b) f.info seed f.content, .sent (some f.wrapped)) ∈ log

def recorded {σ : Type} (O : Oracle σ Query Answer) : Oracle (σ × Log) Query Answer :=
  fun q s => do let r ← O q s.1; return (r.1, r.2, (q, r.1) :: s.2)

variable [Curve]

/-- `q`. -/
def order : Nat := Curve.scalars.length

def randomScalar : Dist Scalar := do return Curve.scalars.getD (← below order) 0

def randomOutput : Dist Output := do
  return ⟨← randomScalar, FExp.first 32 (← randomBytes 32), FExp.first 48 (← randomBytes 48)⟩

abbrev Table := Input → Option Output

noncomputable instance : DecidableEq Input := fun _ _ => Classical.propDecidable _

noncomputable def oracle (input : Input) : StateT Table Dist Output := randomFunction randomOutput input

/-- The honest user, with the private key `x`. No `PublicKey` is infinity. -/
noncomputable def user (x : Scalar) : Query → StateT Table Dist Answer
  | .hash input _ => .hashed <$> oracle input
  | .key purpose => .hashed <$> oracle (.key x purpose)
  | .send b info seed content =>
    if is_infinity b then pure (.sent none) else .sent <$> wrapping oracle x b info seed content
  | .receive mode a info t s d =>
    let z := shared x a t s
    let ctx := info.ctx mode a (base x)
    .hashed <$> oracle (d.elim (.pad z ctx) (.tag z ctx))

structure Outcome where
  forged : Prop
  /-- Two of the strings that the user and the last receiver hashed are a collision. -/
  collided : Prop

/-- The last argument is the shipped check, unless a control names another. -/
noncomputable def game (keys : Dist Scalar) (A : Attacker) (check : Point → Delivery → StateT Table Dist Prop := checking oracle) :
    Dist Outcome := do
  let x ← keys
  let (f, table, log) ← run (recorded (user x)) (A (base x)) (fun _ => none, [])
  let (accepted, _) ← check (base x) f table
  return {
    forged := accepted ∧ ¬f.Made log
    collided := Collide (f.info.bytes f.content.mode (base x) (base f.x_b) :: f.content.hashed ++ log.flatMap (·.1.hashed (base x))) }

/-- It gets `x·P`, and may ask whether `V = x·U` for any `U` and `V`. -/
abbrev Solver := Point → (Point → Point → Prop) → Dist Scalar

/-- The gap discrete logarithm: the chance of finding `x`. -/
noncomputable def gapDl (keys : Dist Scalar) (B : Solver) : Rat :=
  Pr (do let x ← keys; return (← B (base x) fun u v => v = scale u x) = x) id

/-- At most `N` queries, of which at most `S` are wraps. -/
def Attacker.Within (A : Attacker) (N S : Nat) : Prop :=
  ∀ y, (A y).Asks fun queries => queries.length ≤ N ∧ queries.countP Query.isSend ≤ S

/-- It explains each point whose tag it asks for. -/
def Attacker.Algebraic (A : Attacker) : Prop :=
  ∀ y, (A y).Asks fun queries => ∀ z ctx d why, .hash (.tag z ctx d) why ∈ queries → z = sum_with_base why.α why.β y

/-- `B` runs the attacker once, and `F` rewinds it once. In the **algebraic group model** `loss` may be 0. For any other attacker
it is `√((N + 1)·(gapDl F + 1/q))`, or any rational above that. -/
def Unforgeable (B F : Attacker → Solver) : Prop :=
  ∀ (keys : Dist Scalar) (A : Attacker) (N S : Nat) (loss : Rat), keys.Always (· ≠ 0) → A.Within N S → 0 ≤ loss →
    A.Algebraic ∨ (N + 1 : Nat) * (gapDl keys (F A) + 1 / (order : Rat)) ≤ loss * loss →
    Pr (game keys A) (·.forged) ≤ loss + gapDl keys (B A) + Pr (game keys A) (·.collided) + ((2 * S + 1) * (N + 1) : Nat) / (order : Rat)

/-! ## With the spec's hashes for the oracle, the game's functions are the shipped ones -/

def specHash : Input → Id Output
  | .nonce x seed ctx d => { scalar := nonce (encode_scalar x) seed ctx d : Output }
  | .tag z ctx d => { scalar := tag (encode_point z) ctx d : Output }
  | .pad z ctx => { scalar := 0, okm := Hashes.expand 48 (Hashes.hmac [] (encode_point z).toList) (2 :: ctx.toList) : Output }
  | .key x (.message seed k_ctx ad h_m) =>
    { scalar := 0, digest := Hashes.sha256 (Sha256Input.message_key (encode_scalar x) seed k_ctx ad h_m).bytes : Output }
  | .key x (.stream seed all) => { scalar := 0, digest := Hashes.sha256 (Stream.Input.stream_key (encode_scalar x) seed all).bytes : Output }

def Info.sender (info : Info) (x : Scalar) : Own := ⟨encode_scalar x, ⟨public_key (base x), info.id_a⟩, info.k_ctx, info.ad⟩
def Info.receiver (info : Info) (x : Scalar) : Own := ⟨encode_scalar x, ⟨public_key (base x), info.id_b⟩, info.k_ctx, info.ad⟩

/-- `seal`, `seal_multi`, `seal_key` and `seal_head` send `Wraps`, and `open`, `open_multi` and `open_piece` accept `Unwraps`. -/
structure Linked : Prop where
  wraps : ∀ x y_b (info : Info) seed (c : Content) header masked,
    Wraps c.mode (info.sender x) ⟨public_key y_b, info.id_b⟩ seed c.digest c.payload header masked ↔
      ∃ t s, header = header_of t s ∧ (wrapping specHash x y_b info seed c).run = some ⟨t, s, masked⟩
  unwraps : ∀ x_b y_a (info : Info) (c : Content) header masked,
    Unwraps c.mode (info.receiver x_b) ⟨public_key y_a, info.id_a⟩ header masked c.digest c.payload ↔
      ∃ t s, header = header_of t s ∧ (checking specHash y_a ⟨x_b, info, c, t, s, masked⟩).run
  message_key : ∀ x (info : Info) seed h_m,
    message_key (info.sender x) seed h_m = (specHash (.key x (.message seed info.k_ctx info.ad h_m))).run.digest
  stream_key : ∀ x (info : Info) seed all, stream_key (info.sender x) seed all = (specHash (.key x (.stream seed all))).run.digest

/-- The receiver with the key `x_b` finds `c` in these bytes. -/
def Passes (x_b : Scalar) (y_a : Point) (info : Info) (c : Content) (header : Header) (masked : List U8) : Prop :=
  ∃ t s, header = header_of t s ∧ (checking specHash y_a ⟨x_b, info, c, t, s, masked⟩).run

/-- Whatever the shipped code accepts passes the game's check, and its content and wrap determine all its bytes. -/
structure Covered [Blake3] [BasePoint] : Prop where
  one : ∀ x_b y_a (info : Info) header c m,
    Hypersc.open (info.receiver x_b) ⟨public_key y_a, info.id_a⟩ header c = .returns (.ok (), m) → Passes x_b y_a info (.message m) header c
  many : ∀ x_b y_a (info : Info) block key_hash c m,
    open_multi (info.receiver x_b) ⟨public_key y_a, info.id_a⟩ block key_hash c = .returns (.ok (), m) →
    ∃ k_m, key_hash = commitment k_m ∧ c = mask_body k_m m ∧
      Passes x_b y_a info (.block k_m m) (Bytes.part 0 64 block) (Bytes.part 64 32 block).toList
  /-- `Shipped/HyperscStreamForgery` goes on from single pieces to whole streams. -/
  stream : ∀ x_b y_a (info : Info) o front text o' m,
    open_piece o (info.receiver x_b) ⟨public_key y_a, info.id_a⟩ front text = .returns (.ok (), o', m) →
    (o.stage = .Key → ∃ block : Block, front = block.toList ∧
      Passes x_b y_a info (.stream_key o'.k) (Bytes.part 0 64 block) (Bytes.part 64 32 block).toList) ∧
    (o.stage = .Body .Segment → ∃ (head : Head) (fits : _), front = head.toList ∧
      Passes (ofBytes common_key.1.toList) y_a ⟨info.id_a, [], o.k.toList, [], fits⟩ (.head o.after (Bytes.part 64 40 head)) (Bytes.part 0 64 head) [])

/-! ## Controls -/

/-- The published check, modelled by hand: `t` is a cipher's tag, under the key hashed from `Z`. It does not refuse infinity;
`mended` makes it. -/
noncomputable def published (cipherTag : Output → List U8 → Scalar) (mended : Bool) (y_a : Point) (f : Delivery) : StateT Table Dist Prop := do
  let z := shared f.x_b y_a f.wrapped.t f.wrapped.s
  let key ← oracle (.pad z (f.info.ctx f.content.mode y_a (base f.x_b)))
  return (mended → is_infinity z = false) ∧ f.content.payload = key.xor f.wrapped.masked ∧ f.wrapped.t = cipherTag key f.wrapped.masked

/-- With one hash and no wrap, an attacker always wins: by `s = 0`, or, once that is mended, by a ciphertext that
`solve` finds for a chosen tag under a known key, as one can for GCM. -/
def PublishedFalls : Prop :=
  ∀ cipherTag mended (solve : Output → List U8), (mended = true → ∀ key, cipherTag key (solve key) = 0) →
    ∃ A : Attacker, A.Within 1 0 ∧ A.Algebraic ∧
      ∀ keys : Dist Scalar, keys.Always (· ≠ 0) → (game keys A (published cipherTag mended)).Always (·.forged)

/-- Some primitives meet all the laws at once, and with them a message that is not empty is wrapped, and passes the check. -/
def Satisfiable : Prop :=
  ∃ (_ : NistP256) (_ : Hashes) (_ : BasePoint) (_ : Algebra) (_ : Curve), Codec ∧ Stream.Base ∧
    ∃ x_a x_b info seed m wrapped, x_a ≠ 0 ∧ m ≠ [] ∧ (wrapping specHash x_a (base x_b) info seed (.message m)).run = some wrapped ∧
      (checking specHash (base x_a) ⟨x_b, info, .message m, wrapped⟩).run

end Shipped.Hypersc.Forgery
