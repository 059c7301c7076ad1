import Shipped.Terms
import Spec.Shipped.Mudh

/-! # What holds of the shipped MuDH and pqMuDH, and under which laws

`Shipped/Mudh.lean` proves each statement, for every choice of the primitives that meets the laws that its theorem
names. Nothing is assumed of the hashes. Nothing here is about secrecy or forgery. -/

namespace Shipped.Mudh
open Rust Rust.Curve25519

section
variable [Hashes] [Curve25519] [Kems]

/-! ## Laws -/

/-- The X25519 public key of a secret key. A clamped scalar is no multiple of ℓ, so its point has order ℓ. -/
def own_u (secret : Bytes 32) : Bytes 32 := to_u (mul_base (clamp secret))

/-- One's own public key is the u-coordinate of some point. -/
def Lifts : Prop := ∀ secret, (from_u (own_u secret)).isSome

/-- ML-KEM-1024's keys and ciphertexts have 1568 bytes, and decapsulation refuses only other lengths. -/
structure KemLengths : Prop where
  key : ∀ seed, (Kems.public_bytes (Kems.from_seed .MlKem1024 seed)).length = 1568
  ciphertext : ∀ bytes key m, Kems.from_bytes .MlKem1024 bytes = some key → (Kems.encapsulate key m).1.length = 1568
  decapsulates : ∀ seed ct, ct.length = 1568 → (Kems.decapsulate (Kems.from_seed .MlKem1024 seed) ct).isSome

/-- Scalars are a commutative ring, which acts on the multiples of B. Nothing is said of any other point. -/
class Algebra extends Lean.Grind.CommRing Scalar where
  plus_eq : ∀ a b : Scalar, plus a b = a + b
  times_eq : ∀ a b : Scalar, times a b = a * b
  negate_eq : ∀ a : Scalar, negate a = -a
  equal_iff : ∀ p q, equal p q ↔ p = q
  opposite_base : ∀ a : Scalar, opposite (mul_base a) = mul_base (-a)
  sum_base : ∀ terms : List (Scalar × Scalar),
    sum (terms.map fun (k, a) => (k, mul_base a)) = mul_base (terms.map fun (k, a) => k * a).sum
  public_sum_base : ∀ k a b : Scalar, public_sum_with_base k (mul_base a) b = mul_base (k * a + b)

/-- What one encodes decodes again: a point up to its sign, and a key with a peer's checks. -/
structure Codecs : Prop where
  scalar : ∀ k, decode_scalar (encode_scalar k) = some k
  sign : ∀ secret p, from_u (own_u secret) = some p → p = mul_base (clamp secret) ∨ p = opposite (mul_base (clamp secret))
  canonical : ∀ secret, is_canonical (own_u secret)
  large_order : ∀ secret, has_small_order (own_u secret) = false
  lift : ∀ secret, lift (own_u secret) = from_u (own_u secret)
  kem_key : ∀ seed, EncapsulationKey.is_valid .MlKem1024 (Kems.public_bytes (Kems.from_seed .MlKem1024 seed))

/-- ML-KEM is correct for this one key pair and these coins. It is not for all of them. -/
def KemCorrect (pair : KemKeyPair) (m : Bytes 32) : Prop :=
  ∀ key, Kems.from_bytes .MlKem1024 pair.«public».toList = some key →
    Kems.decapsulate pair.unpacked (Kems.encapsulate key m).1 = some (Kems.encapsulate key m).2

/-! ## Keys and responders -/

def ascii (text : String) : List U8 := text.toList.map fun letter => BitVec.ofNat 8 letter.toNat

/-- The key is canonical, not of small order and on the curve. -/
def PublicKey.Checked (key : PublicKey) : Prop :=
  is_canonical key.bytes ∧ has_small_order key.bytes = false ∧ lift key.bytes = some key.point

/-- The pair came from `key_pair`, its only constructor. -/
def KeyPair.Made (pair : KeyPair) : Prop := ∃ secret, key_pair secret = .returns pair

/-- The pair came from `kem_key_pair`, its only constructor. -/
def KemKeyPair.Made (pair : KemKeyPair) : Prop := ∃ seed, kem_key_pair seed = .returns pair

/-- Its pairs are made, and it has a KEM key just in pqMuDH. -/
structure SignedPrekey.Made (prekey : SignedPrekey) (protocol : Protocol) : Prop where
  pair : prekey.pair.Made
  kem : ∀ kem ∈ prekey.kem, kem.1.Made
  protocol : prekey.kem.isSome ↔ protocol = .PqMudh

def Responder.prekeys (responder : Responder) : List SignedPrekey := responder.current :: responder.previous.map (·.2)

def Responder.pairs (responder : Responder) : List KeyPair := responder.one_time.map (·.2)

/-- Each entry of its tables is named by its public key. -/
structure Responder.Filed (responder : Responder) : Prop where
  previous : ∀ entry ∈ responder.previous, entry.1 = entry.2.pair.«public».bytes
  one_time : ∀ entry ∈ responder.one_time, entry.1 = entry.2.«public».bytes

structure Responder.Made (responder : Responder) : Prop where
  identity : responder.identity.Made
  prekeys : ∀ prekey ∈ responder.prekeys, prekey.Made responder.protocol
  one_time : ∀ pair ∈ responder.pairs, pair.Made
  filed : responder.Filed

/-- Each of its bundles passes `check_bundle`. -/
def Responder.Signed (responder : Responder) : Prop :=
  ∀ prekey ∈ responder.prekeys, check_bundle (bundle_of responder.identity prekey) = .ok ()

/-- Every call that changes a responder. -/
inductive Step (before : Responder) : Responder → Prop
  | rotate {seed after} : rotate before seed = .returns after → Step before after
  | add {secret key after} : add_one_time_prekey before secret = .returns (key, after) → Step before after
  | remove (name) : Step before (remove_prekey before name).2
  | use_up (first) : Step before (use_up before first)
  | respond {first info result after} : respond before first info = .returns (result, after) → Step before after

/-- The property holds of a new responder, and after every call. -/
structure Invariant (holds : Responder → Prop) : Prop where
  new : ∀ identity protocol seed responder,
    identity.Made → new_responder identity protocol seed = .returns responder → holds responder
  step : ∀ before after, holds before → Step before after → holds after

/-! ## No panic

The functions whose type is not `Run` have no operation that could panic. -/

/-- Under no law. -/
structure NoPanic : Prop where
  after_prefix : ∀ kind bytes, Safe (after_prefix kind bytes)
  take_mode : ∀ bytes, Safe (take_mode bytes)
  take_first_message : ∀ bytes, Safe (take_first_message bytes)
  parse_bundle : ∀ bytes, Safe (parse_bundle bytes)
  parse_first_message : ∀ bytes, Safe (parse_first_message bytes)
  sign : ∀ signer message z, Safe (sign signer message z)
  initiator_agreement : ∀ ik_a ek_a ik_b spk_b opk_b kem info, Safe (initiator_agreement ik_a ek_a ik_b spk_b opk_b kem info)
  responder_agreement : ∀ ik_b spk_b opk_b ik_a ek_a kem info, Safe (responder_agreement ik_b spk_b opk_b ik_a ek_a kem info)

/-- Each function under the laws that it needs. `Responder.Made` is an invariant under no law. -/
structure NoPanicWithKeys : Prop where
  key_pair : Lifts → ∀ secret, Safe (key_pair secret)
  add_one_time_prekey : Lifts → ∀ responder secret, Safe (add_one_time_prekey responder secret)
  kem_key_pair : KemLengths → ∀ seed, Safe (kem_key_pair seed)
  encapsulate : KemLengths → ∀ pq_b m, Safe (encapsulate pq_b m)
  decapsulate : KemLengths → ∀ pair ct, pair.Made → Safe (decapsulate pair ct)
  confirm : KemLengths → ∀ responder first info, responder.Made → Safe (confirm responder first info)
  respond : KemLengths → ∀ responder first info, responder.Made → Safe (respond responder first info)
  initiate : Lifts → KemLengths → ∀ ik_a bundle protocol info seed, Safe (initiate ik_a bundle protocol info seed)
  signed_prekey : Lifts → KemLengths → ∀ ik_b protocol seed, Safe (signed_prekey ik_b protocol seed)
  new_responder : Lifts → KemLengths → ∀ identity protocol seed, Safe (new_responder identity protocol seed)
  rotate : Lifts → KemLengths → ∀ responder seed, Safe (rotate responder seed)

/-! ## Formats -/

def Bundle.Checked (bundle : Bundle) : Prop :=
  bundle.identity.Checked ∧ bundle.signed.Checked ∧ (∀ key ∈ bundle.one_time, key.Checked) ∧ check_bundle bundle = .ok ()

/-- Each parser accepts the encodings of checked values, gives the value back, and accepts nothing else. -/
structure Formats : Prop where
  public_key : ∀ u key, public_key u = .ok key ↔ u = key.bytes ∧ key.Checked
  bundle : ∀ bytes bundle, parse_bundle bytes = .returns (.ok bundle) ↔ bytes = encode_bundle bundle ∧ bundle.Checked
  first_message : ∀ bytes first, parse_first_message bytes = .returns (.ok first) ↔
    bytes = encode_first_message first ∧ first.identity.Checked ∧ first.ephemeral.Checked
  take_first_message : ∀ bytes wire rest, take_first_message bytes = .returns (.ok wire, rest) ↔
    (∃ first, wire = encode_first_message first) ∧ bytes = wire ++ rest
  /-- A bundle is checked by its signatures, and by FIPS 203's check of its KEM key. -/
  check_bundle : ∀ bundle, check_bundle bundle = .ok () ↔
    verify bundle.identity (statement SPK_LABEL bundle.signed.bytes.toList) bundle.signature = .ok () ∧
    ∀ kem ∈ bundle.kem, EncapsulationKey.is_valid .MlKem1024 kem.1.toList ∧
      verify bundle.identity (statement PQPK_LABEL kem.1.toList) kem.2 = .ok ()

/-- The same of the readers of single fields, which the ratchet and the stored forms also use. -/
structure Readers : Prop where
  after_prefix : ∀ kind bytes rest, after_prefix kind bytes = .returns (.ok rest) ↔ bytes = («prefix» kind).toList ++ rest
  kinds : Function.Injective «prefix»
  take : ∀ n bytes field rest, take n bytes = (.ok field, rest) ↔ bytes = field.toList ++ rest
  take_if : ∀ n present bytes field rest,
    take_if n present bytes = (.ok field, rest) ↔ present = field.isSome ∧ bytes = Bytes.or_empty field ++ rest
  take_number : ∀ bytes number rest, take_number bytes = (.ok number, rest) ↔ bytes = (U64.to_be_bytes number).toList ++ rest
  expect_end : ∀ rest, expect_end rest = .ok () ↔ rest = []

/-! ## What is hashed, expanded and signed

First come the byte strings, then that the code uses just these, then that each tells its fields. Points and scalars
count by their encodings. -/

/-- `LP(field)`. -/
def framed (field : List U8) : List U8 := (Bytes.length_prefix field).toList ++ field

/-- The public keys of a handshake. -/
structure Keys where
  (ik_a ik_b ek_a spk_b : Bytes 32)
  opk_b : Option (Bytes 32)

def Keys.of (ik_a ik_b ek_a spk_b : PublicKey) (opk_b : Option PublicKey) : Keys :=
  ⟨ik_a.bytes, ik_b.bytes, ek_a.bytes, spk_b.bytes, opk_b.map (·.bytes)⟩

/-- T. Only its length tells whether it has a one-time prekey. -/
def Keys.bytes (keys : Keys) : List U8 :=
  keys.ik_a.toList ++ keys.ik_b.toList ++ keys.ek_a.toList ++ keys.spk_b.toList ++ Bytes.or_empty keys.opk_b

/-- What SHA-256 is given. Only their lengths keep the two apart. -/
inductive Hashed where
  | weight (keys : Keys) (i : U8)
  | binding (pq_b ct : KemBytes)

def Hashed.bytes : Hashed → List U8
  | .weight keys i => keys.bytes ++ [i]
  | .binding pq_b ct => pq_b.toList ++ ct.toList

def ikm (z : Bytes 32) (ss : Option (Bytes 32)) : List U8 := List.replicate 32 0xff ++ z.toList ++ Bytes.or_empty ss

def hkdf_info (label : List U8) (keys : Keys) (binding : Option (Bytes 32)) (info : List U8) : List U8 :=
  framed label ++ [mode_byte keys.opk_b.isSome binding.isSome] ++ keys.bytes ++ Bytes.or_empty binding ++ framed info

def KEY_LABEL : List U8 := ascii "skye-crypto mudh v1"
def CONFIRM_LABEL : List U8 := ascii "skye-crypto mudh confirm v1"

/-- The key and the confirmation, from Z/8. -/
def schedule (keys : Keys) (kem : Option KemSecret) (info : List U8) (sum : Point) : Except Error Agreement :=
  let prk := Hashes.hmac (List.replicate 32 0) (ikm (encode_point (clear_cofactor sum)) (kem.map (·.secret)))
  let output label := Hashes.expand 32 prk (hkdf_info label keys (kem.map (·.binding)) info)
  if equal (clear_cofactor sum) neutral then .error .NeutralSum
  else .ok ⟨output KEY_LABEL, Bytes.part 0 16 (output CONFIRM_LABEL)⟩

/-- XEdDSA's prefix of hash₁. As a point's encoding it would have y = 2^255 − 2, which is not reduced. -/
def NONCE_PREFIX : List U8 := 0xfe :: List.replicate 31 0xff

def nonce_input (a : Bytes 32) (message : List U8) (z : Bytes 64) : List U8 := NONCE_PREFIX ++ a.toList ++ message ++ z.toList

def challenge_input (big_r signer : Bytes 32) (message : List U8) : List U8 := big_r.toList ++ signer.toList ++ message

def seed_info (purpose : List U8) : List U8 := ascii "skye-crypto mudh seed v1 " ++ purpose

structure Inputs : Prop where
  weight : ∀ (keys : Keys) i, weight keys.bytes i = ofBytes (Hashes.sha256 (Hashed.weight keys i).bytes).toList
  binding : ∀ ss pq_b ct, kem_secret ss pq_b ct = ⟨ss, Hashes.sha256 (Hashed.binding pq_b ct).bytes⟩
  initiator : ∀ ik_a ek_a ik_b spk_b opk_b kem info,
    let keys := Keys.of ik_a.«public» ik_b ek_a.«public» spk_b opk_b
    initiator_agreement ik_a ek_a ik_b spk_b opk_b kem info =
      (initiator_sum keys.bytes ik_a ek_a ik_b spk_b opk_b).bind fun sum => .returns (schedule keys kem info sum)
  responder : ∀ ik_b spk_b opk_b ik_a ek_a kem info,
    let keys := Keys.of ik_a ik_b.«public» ek_a spk_b.«public» (opk_b.map (·.«public»))
    responder_agreement ik_b spk_b opk_b ik_a ek_a kem info =
      (responder_sum keys.bytes ik_b spk_b opk_b ik_a ek_a).bind fun sum => .returns (schedule keys kem info sum)
  statement : ∀ label prekey, statement label prekey = framed label ++ prekey
  challenge : ∀ big_r signer message,
    challenge big_r signer message = ofBytes (Hashes.sha512 (challenge_input big_r (encode_point signer.point) message)).toList
  sign : ∀ signer message z,
    let r := ofBytes (Hashes.sha512 (nonce_input (encode_scalar signer.logarithm) message z)).toList
    let big_r := encode_point (mul_base r)
    sign signer message z =
      .returns (Bytes.join big_r (encode_scalar (plus r (times (Mudh.challenge big_r signer.«public» message) signer.logarithm))))
  stretch : ∀ n seed purpose, stretch n seed purpose = Hashes.expand n seed (seed_info purpose)

/-- What each use of a seed is called. No two have the same name. -/
structure Purposes : Prop where
  distinct : [ascii "ek", ascii "m", ascii "spk", ascii "pqpk", SPK_LABEL, PQPK_LABEL].Nodup
  initiate : ∀ ik_a bundle protocol info seed key first, initiate ik_a bundle protocol info seed = .returns (.ok (key, first)) →
    (∃ ek_a, key_pair (stretch 32 seed (ascii "ek")) = .returns ek_a ∧ first.ephemeral = ek_a.«public») ∧
    ∀ kem ∈ bundle.kem, ∃ secret, ∃ ct ∈ first.ciphertext,
      encapsulate kem.1 (stretch 32 seed (ascii "m")) = .returns (.ok (secret, ct))
  signed_prekey : ∀ ik_b protocol seed prekey, signed_prekey ik_b protocol seed = .returns prekey →
    key_pair (stretch 32 seed (ascii "spk")) = .returns prekey.pair ∧
    sign ik_b (statement SPK_LABEL prekey.pair.«public».bytes.toList) (stretch 64 seed SPK_LABEL) = .returns prekey.signature ∧
    ∀ kem ∈ prekey.kem, kem_key_pair (stretch 64 seed (ascii "pqpk")) = .returns kem.1 ∧
      sign ik_b (statement PQPK_LABEL kem.1.«public».toList) (stretch 64 seed PQPK_LABEL) = .returns kem.2

structure Injective : Prop where
  transcript : Function.Injective Keys.bytes
  hashed : Function.Injective Hashed.bytes
  /-- The ratchet hashes a first message to name its session. -/
  not_first_message : ∀ (input : Hashed) first, input.bytes ≠ encode_first_message first
  ikm : ∀ z ss z' ss', ikm z ss = ikm z' ss' → z = z' ∧ ss = ss'
  info : ∀ label keys binding info label' keys' binding' info', Fits label → Fits label' →
    hkdf_info label keys binding info = hkdf_info label' keys' binding' info' →
    label = label' ∧ keys = keys' ∧ binding = binding' ∧ info = info'
  /-- Without the mode, a one-time prekey could pass for a KEM binding. -/
  needs_mode : ∀ (keys : Keys) field, { keys with opk_b := some field }.bytes = { keys with opk_b := none }.bytes ++ field.toList
  statement : ∀ label prekey label' prekey', Fits label → Fits label' →
    statement label prekey = statement label' prekey' → label = label' ∧ prekey = prekey'
  labels : [KEY_LABEL, CONFIRM_LABEL, SPK_LABEL, PQPK_LABEL].Nodup ∧ ∀ label ∈ [KEY_LABEL, CONFIRM_LABEL, SPK_LABEL, PQPK_LABEL], Fits label
  nonce : ∀ a message z a' message' z', nonce_input a message z = nonce_input a' message' z' → a = a' ∧ message = message' ∧ z = z'
  challenge : ∀ big_r signer message big_r' signer' message',
    challenge_input big_r signer message = challenge_input big_r' signer' message' → big_r = big_r' ∧ signer = signer' ∧ message = message'
  /-- XEdDSA's two hashes meet only at an R that `encode_point` never gives. `verify` does hash such an R. -/
  nonce_or_challenge : ∀ a message z big_r signer message',
    nonce_input a message z = challenge_input big_r signer message' → big_r.toList = NONCE_PREFIX
  seed : Function.Injective seed_info

/-! ## Agreement -/

/-- A signed prekey's bundle, to which a key server may have added a one-time prekey. -/
def offer (responder : Responder) (prekey : SignedPrekey) (opk_b : Option KeyPair) : Bundle :=
  { bundle_of responder.identity prekey with one_time := opk_b.map (·.«public») }

/-- The initiator has the bundle of prekeys that the responder still holds. -/
structure Honest (ik_a : KeyPair) (responder : Responder) (prekey : SignedPrekey) (opk_b : Option KeyPair) (seed : Bytes 32) : Prop where
  initiator : ik_a.Made
  made : responder.Made
  signed : responder.Signed
  /-- True of the current prekey, and of a previous one unless another has the same public key. -/
  found : find_signed responder prekey.pair.«public».bytes = some prekey
  held : ∀ pair ∈ opk_b, pair ∈ responder.pairs
  kem : ∀ kem ∈ prekey.kem, KemCorrect kem.1 (stretch 32 seed (ascii "m"))

/-- The bundle and the first message survive their encodings, and the responder gets the initiator's key. -/
def Completes (ik_a : KeyPair) (responder : Responder) (bundle : Bundle) (info : List U8) (seed : Bytes 32) : Prop :=
  ∃ key first,
    parse_bundle (encode_bundle bundle) = .returns (.ok bundle) ∧
    initiate ik_a bundle responder.protocol info seed = .returns (.ok (key, first)) ∧
    parse_first_message (encode_first_message first) = .returns (.ok first) ∧
    respond responder first info = .returns (.ok key, use_up responder first)

/-- In all four modes a handshake completes, unless the initiator finds that its sum is the neutral element. -/
def Agrees : Prop :=
  ∀ ik_a responder prekey opk_b info seed, Honest ik_a responder prekey opk_b seed →
    Completes ik_a responder (offer responder prekey opk_b) info seed ∨
    initiate ik_a (offer responder prekey opk_b) responder.protocol info seed = .returns (.error .NeutralSum)

/-! ## Refusals -/

def Responder.Holds (responder : Responder) (name : Bytes 32) : Prop := ∃ pair, (name, pair) ∈ responder.one_time

/-- Under no law. A first message that names no one-time prekey can be replayed: see `replay`. -/
structure Refusals : Prop where
  /-- A prekey's name is its public key, in every responder that the calls make. -/
  names : ∀ (responder : Responder) name, responder.Filed → (responder.Holds name ↔ ∃ pair ∈ responder.pairs, pair.«public».bytes = name)
  unchanged : ∀ before first info error after, respond before first info = .returns (.error error, after) → after = before
  /-- An accepted message is of the responder's protocol, and has the confirmation that goes with the key. -/
  confirmed : ∀ before first info key after, respond before first info = .returns (.ok key, after) →
    (first.ciphertext.isSome ↔ before.protocol = .PqMudh) ∧
    ∃ prekey opk_b kem, find_signed before first.signed = some prekey ∧ find_one_time before first = .ok opk_b ∧
      (∀ held ∈ prekey.kem, ∀ ct ∈ first.ciphertext, ∃ secret ∈ kem, decapsulate held.1 ct = .returns secret) ∧
      responder_agreement before.identity prekey.pair opk_b first.identity first.ephemeral kem info =
        .returns (.ok ⟨key, first.confirmation⟩)
  /-- It removes the one-time prekey that it names, and changes nothing else. -/
  used_up : ∀ before first info key after, respond before first info = .returns (.ok key, after) →
    after = { before with one_time := before.one_time.filter fun entry => first.one_time ≠ some entry.1 } ∧
    ∀ name ∈ first.one_time, before.Holds name ∧ ¬after.Holds name
  /-- Every message that names a missing one-time prekey is refused. -/
  missing : ∀ responder first info, ∀ name ∈ first.one_time, ¬responder.Holds name →
    ∃ error, respond responder first info = .returns (.error error, responder)
  /-- It stays missing, unless the caller adds the same key again. -/
  stays_missing : ∀ before after name, Step before after → ¬before.Holds name → after.Holds name →
    ∃ secret key, add_one_time_prekey before secret = .returns (key, after) ∧ key.bytes = name
  replay : ∀ before first info key after, respond before first info = .returns (.ok key, after) → first.one_time = none →
    respond after first info = .returns (.ok key, after)

/-! ## A restored responder -/

/-- The same secret, scalar and u, without the point. -/
def KeyPair.unlifted (pair : KeyPair) : KeyPair := unlifted_pair pair.secret (scalar pair) pair.«public».bytes

def Responder.unlifted (responder : Responder) : Responder :=
  { responder with one_time := responder.one_time.map fun entry => (entry.1, entry.2.unlifted) }

/-- They differ at most in the points of their one-time prekeys. -/
def Responder.Alike (a b : Responder) : Prop := a.unlifted = b.unlifted

/-- Under no law. No call tells a responder from one whose one-time prekeys, or some of them, are unlifted. -/
structure PointsUnused : Prop where
  restored : ∀ responder : Responder, responder.Alike responder.unlifted
  confirm : ∀ a b first info, Responder.Alike a b → confirm a first info = confirm b first info
  holds_prekey : ∀ a b name, Responder.Alike a b → holds_prekey a name = holds_prekey b name
  rotate : ∀ a b seed a', Responder.Alike a b → rotate a seed = .returns a' → ∃ b', rotate b seed = .returns b' ∧ a'.Alike b'
  add : ∀ a b secret key a', Responder.Alike a b → add_one_time_prekey a secret = .returns (key, a') →
    ∃ b', add_one_time_prekey b secret = .returns (key, b') ∧ a'.Alike b'
  remove : ∀ a b name, Responder.Alike a b →
    (remove_prekey a name).1 = (remove_prekey b name).1 ∧ (remove_prekey a name).2.Alike (remove_prekey b name).2
  use_up : ∀ a b first, Responder.Alike a b → (use_up a first).Alike (use_up b first)
  respond : ∀ a b first info result a', Responder.Alike a b → respond a first info = .returns (result, a') →
    ∃ b', respond b first info = .returns (result, b') ∧ a'.Alike b'

/-! ## An application's signatures, and fingerprints -/

/-- Under no law. -/
structure Signatures : Prop where
  statement : ∀ context message, message_statement context message = framed MESSAGE_LABEL ++ framed context ++ message
  sign : ∀ ik context message seed,
    sign_message ik context message seed = sign ik (message_statement context message) (stretch 64 seed MESSAGE_LABEL)
  verify : ∀ signer context message signature,
    verify_message signer context message signature = verify signer (message_statement context message) signature
  no_panic : ∀ ik context message seed, Safe (sign_message ik context message seed)
  injective : ∀ context message context' message', Fits context → Fits context' →
    message_statement context message = message_statement context' message' → context = context' ∧ message = message'
  not_prekey : ∀ context message prekey, ∀ label ∈ [SPK_LABEL, PQPK_LABEL], message_statement context message ≠ Mudh.statement label prekey
  /-- No other use of a seed has its name. -/
  purpose : MESSAGE_LABEL ∉ [ascii "ek", ascii "m", ascii "spk", ascii "pqpk", SPK_LABEL, PQPK_LABEL]

def SignaturesVerify : Prop := ∀ (ik : KeyPair) context message seed, ik.Made →
  ∃ signature, sign_message ik context message seed = .returns signature ∧ verify_message ik.«public» context message signature = .ok ()

def fingerprint_input (key : Bytes 32) (name : List U8) : List U8 := framed (ascii "skye-crypto safety number v1") ++ key.toList ++ name

/-- Under no law. -/
structure Fingerprints : Prop where
  value : ∀ key name, fingerprint key name = .returns (Bytes.part 0 30
    (Nat.repeat (fun digest => Hashes.sha512 (digest.toList ++ key.toList)) 4096 (Hashes.sha512 (fingerprint_input key name))))
  injective : ∀ key name key' name', fingerprint_input key name = fingerprint_input key' name' → key = key' ∧ name = name'

/-! ## The envelopes of stored states -/

/-- `prefix ‖ body ‖ SHA-256(prefix ‖ body)`. -/
def checksummed (kind : Kind) (body : List U8) : List U8 :=
  («prefix» kind).toList ++ body ++ (Hashes.sha256 ((«prefix» kind).toList ++ body)).toList

/-- Under no law. -/
structure Checksums : Prop where
  checksum : ∀ stored, checksum stored = Hashes.sha256 stored
  no_panic : ∀ kind bytes, Safe (checked_body kind bytes)
  exact : ∀ kind bytes body, checked_body kind bytes = .returns (.ok body) ↔ bytes = checksummed kind body
  /-- Damage that passes has changed the body. If it has spared the last 32 bytes, it is a collision of SHA-256. -/
  damage : ∀ kind body bytes other, bytes ≠ checksummed kind body → checked_body kind bytes = .returns (.ok other) →
    other ≠ body ∧ (Slice.last_chunk 32 bytes = Slice.last_chunk 32 (checksummed kind body) →
      Hashes.sha256 ((«prefix» kind).toList ++ other) = Hashes.sha256 ((«prefix» kind).toList ++ body))

variable [Ciphers]

/-- AES-256-GCM-SIV decrypts what it has encrypted, within its limits. -/
def SivCorrect : Prop := ∀ key nonce ad text, ad.length ≤ Aead.MAX_TEXT.toNat → text.length ≤ Aead.MAX_TEXT.toNat →
  let output := Ciphers.encrypt (.aes256GcmSiv key) nonce ad text
  Ciphers.decrypt (.aes256GcmSiv key) nonce ad output.1 output.2 = some text

/-- HKDF's 44 bytes: the cipher's key, then its nonce. -/
def storage_okm (key salt : Bytes 32) : Bytes 44 :=
  Hashes.expand 44 (Hashes.hmac salt.toList key.toList) (ascii "skye-crypto storage v2")

def storage_header (salt : Bytes 32) : List U8 := («prefix» .Encrypted).toList ++ salt.toList

structure Envelopes : Prop where
  /-- So it does not panic, and refuses only what is too long. -/
  encrypt : ∀ key place state salt, Fits place → Fits state →
    let okm := storage_okm key salt
    let output := Ciphers.encrypt (.aes256GcmSiv (Bytes.part 0 32 okm)) (Bytes.part 32 12 okm) (storage_header salt ++ place) state
    encrypt_state key place state salt = .returns
      (if state.length ≤ 2 ^ 36 - 32 ∧ place.length < 2 ^ 32 then .ok (storage_header salt ++ output.1 ++ output.2.toList)
        else .error .TooLong)
  no_panic : ∀ key place bytes, Safe (decrypt_state key place bytes)
  /-- Every byte, and the place, goes to the cipher's check. -/
  decrypt : ∀ key place bytes state, decrypt_state key place bytes = .returns (.ok state) ↔
    ∃ salt text tag, bytes = storage_header salt ++ text ++ tag.toList ∧
      let okm := storage_okm key salt
      Ciphers.decrypt (.aes256GcmSiv (Bytes.part 0 32 okm)) (Bytes.part 32 12 okm) (storage_header salt ++ place) text tag = some state
  inverts : SivCorrect → ∀ key place state salt bytes,
    encrypt_state key place state salt = .returns (.ok bytes) → decrypt_state key place bytes = .returns (.ok state)

end

/-! ## The controls -/

/-- Some primitives meet all the laws at once, and with them an honest handshake completes in each of the four modes. -/
def Satisfiable : Prop :=
  ∃ (_ : Hashes) (_ : Curve25519) (_ : Kems) (_ : Algebra), Lifts ∧ KemLengths ∧ Codecs ∧
    ∀ protocol has_opk, ∃ ik_a responder opk_b info seed, responder.protocol = protocol ∧ opk_b.isSome = has_opk ∧
      Honest ik_a responder responder.current opk_b seed ∧
      Completes ik_a responder (offer responder responder.current opk_b) info seed

/-- Some primitives meet the laws of signatures and of storage. With them one signature verifies and is refused for another
message, one state decrypts and is refused for another place, and a checksum notices damage. -/
def ExtrasSatisfiable : Prop :=
  ∃ (_ : Hashes) (_ : Ciphers) (_ : Curve25519) (_ : Kems) (_ : Algebra), Codecs ∧ SivCorrect ∧
    (∃ (ik : KeyPair) (seed : Bytes 32) (signature : Signature), ik.Made ∧ sign_message ik [1] [2] seed = .returns signature ∧
      verify_message ik.«public» [1] [2] signature = .ok () ∧ verify_message ik.«public» [1] [3] signature = .error .BadSignature) ∧
    (∃ key salt bytes, encrypt_state key [1] [2] salt = .returns (.ok bytes) ∧
      decrypt_state key [1] bytes = .returns (.ok [2]) ∧ decrypt_state key [3] bytes = .returns (.error .Undecryptable)) ∧
    checked_body .Record ((checksummed .Record [1]).set 2 3) = .returns (.error .Damaged)

end Shipped.Mudh
