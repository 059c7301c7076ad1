import Shipped.Ratchet.Memory
import Shipped.Ratchet.Once
import Shipped.Ratchet.Toy

/-! # The control in which a cipher that ignores its key lets a message in twice

Forged turns push the first out of the session's memory. An induction follows them, since the kernel would be slow to run so many. -/

namespace Shipped.Ratchet.Toy
open Rust Session
open Mudh.Toy (filled number)

attribute [local instance] keyless

def secret : Bytes 32 := filled 32 1

def Usable (key : Bytes 32) : Prop := Curve25519.x25519 secret key ≠ Bytes.repeated 32 0

theorem Usable.step {key : Bytes 32} (usable : Usable key) (root : Bytes 32) : ∃ next start, root_step root secret key = .ok (next, ⟨start, 0⟩) :=
  ⟨_, _, if_neg fun zero => usable (Vector.toList_inj.1 (of_decide_eq_true zero))⟩

attribute [local irreducible] keyAt root_step

/-- An empty message that begins a turn. -/
def forged (key : Bytes 32) : Message := sealedMessage (filled 76 0) ⟨.One, none, key, 0, 0, none⟩ [] []

theorem forged_opens (messageKey : MessageKey) (key : Bytes 32) : Session.open messageKey (forged key) [] = .ok [] :=
  open_sealed (key := messageKey) (header := ⟨.One, none, key, 0, 0, none⟩) (plaintext := []) (laws _)

/-- The session's next message begins a turn. It holds no skipped key, and remembers at most the last `MAX_TURNS` of `keys`. -/
structure Idle (side : Side) (keys : List (Bytes 32)) : Prop where
  reached : Reached side
  sending : side.ratchet.sending = none
  usable : Usable side.ratchet.theirs
  empty : side.ratchet.skipped.keys = []
  turns : side.ratchet.skipped.turns.map (·.1) <:+ keys
  few : (side.ratchet.skipped.turns.map (·.1)).length ≤ MAX_TURNS

variable {side : Side} {keys : List (Bytes 32)} {key : Bytes 32}

theorem Idle.speaks (idle : Idle side keys) : ∃ after ours, Reached after ∧ after.ratchet.sending = some ours ∧ ours.secret = secret ∧
    after.ratchet.theirs = side.ratchet.theirs ∧ after.ratchet.skipped = side.ratchet.skipped ∧ after.opened = side.opened := by
  have fits : Fits [] := Nat.lt_of_lt_of_le (by decide) usize_bounds.1
  obtain ⟨after, ran⟩ := goes_on side (.encrypt [] [] (some secret)) idle.reached (by rintro _ _ _ ⟨⟩; exact ⟨fits, fits⟩)
  obtain ⟨_, encrypted, logged⟩ := bind_eq_returns.1 ran
  obtain ⟨_, -, long | zero⟩ | ⟨_, _, turns, -, -, same⟩ := encrypt_cases side.ratchet [] [] (some secret)
  · exact absurd (by decide) long
  · rw [idle.sending] at zero
    exact absurd (zero _ rfl) idle.usable
  obtain ⟨_, -, ⟨⟩⟩ := bind_eq_returns.1 (same ▸ encrypted)
  obtain ⟨_ | _, -, ⟨⟩⟩ := bind_eq_returns.1 logged
  refine ⟨_, _, idle.reached.call ran, rfl, ?_, rfl, rfl, rfl⟩
  cases turns with
  | same sending => cases idle.sending.symm.trans sending
  | new _ given => cases given; rfl

/-- A turn of ours, and then a forged one. -/
theorem Idle.round (idle : Idle side keys) (usable : Usable key) (other : key ≠ side.ratchet.theirs)
    (forgotten : key ∉ side.ratchet.skipped.turns.map (·.1)) :
    ∃ after, Idle after (keys ++ [key]) ∧ after.ratchet.theirs = key ∧ after.opened = ⟨forged key, [], []⟩ :: side.opened := by
  obtain ⟨spoke, ours, reached, sending, mine, theirs, skipped, opened⟩ := idle.speaks
  obtain ⟨root, start, step⟩ := usable.step spoke.ratchet.root
  have decrypted := decrypt_turn (r := spoke.ratchet) (m := forged key) (ad := []) (p := [])
    ⟨theirs ▸ other, by rw [skipped, idle.empty]; exact nofun, skipped ▸ forgotten⟩ ⟨sending, mine ▸ step⟩
    ⟨Nat.zero_le _, (by decide : 0 ≠ CHAIN_END), forged_opens ..⟩
  have parsed : parse_message ((forged key).associated ++ (forged key).sealed) = .returns (.ok (forged key)) :=
    parse_header (header := ⟨.One, none, key, 0, 0, none⟩) ⟨nofun, rfl⟩ (filled 16 0).toList
  have reached := reached.call (call := .decrypt ((forged key).associated ++ (forged key).sealed) [])
    (by simp only [Side.after, parsed, returns_bind, decrypted]; rfl)
  have none : owed spoke.ratchet 0 = [] := by
    unfold owed
    split <;> simp [missed, range_eq, toNat_cutoff]
  have empty := (Keeps.switch spoke.ratchet 0 key).suffix
  rw [none, skipped, idle.empty] at empty
  have names := closed_names spoke.ratchet 0
  rw [skipped] at names
  have ⟨turns, few⟩ := note_turn_names key (names ▸ idle.turns) (names ▸ idle.few)
  exact ⟨_, ⟨reached, rfl, usable, List.suffix_nil.1 empty, turns, few⟩, rfl, congrArg _ opened⟩

/-- The toy group reads only a key's first byte. -/
def keyOf (n : Nat) : Bytes 32 := ⟨⟨1 :: List.replicate 31 (BitVec.ofNat 8 n)⟩, rfl⟩

theorem keyOf_usable (n : Nat) : Usable (keyOf n) := (by decide +kernel : Curve25519.x25519 secret (keyOf 0) ≠ Bytes.repeated 32 0)

theorem keyOf_ne {i j : Nat} (less : i < j) (small : j < 256) : keyOf i ≠ keyOf j := fun same => by
  have : BitVec.ofNat 8 i = BitVec.ofNat 8 j := congrArg (·.toList.getD 1 0) same
  bv_omega

theorem Idle.rounds (idle : Idle side []) (other : keyOf 0 ≠ side.ratchet.theirs) (n : Nat) (small : n < 256) :
    ∃ after, Idle after ((List.range (n + 1)).map keyOf) ∧ after.ratchet.theirs = keyOf n ∧ ⟨forged (keyOf 0), [], []⟩ ∈ after.opened := by
  induction n with
  | zero =>
    obtain ⟨after, idle, theirs, opened⟩ := idle.round (keyOf_usable 0) other fun old => nomatch idle.turns.subset old
    exact ⟨after, idle, theirs, opened ▸ .head _⟩
  | succ n ih =>
    obtain ⟨_, idle, theirs, first⟩ := ih (by omega)
    obtain ⟨after, idle, theirs, opened⟩ := idle.round (keyOf_usable (n + 1)) (theirs ▸ (keyOf_ne n.lt_succ_self small).symm) fun old =>
      let ⟨_, earlier, same⟩ := List.mem_map.1 (idle.turns.subset old)
      keyOf_ne (List.mem_range.1 earlier) small same
    exact ⟨after, by rwa [List.range_succ, List.map_append], theirs, opened ▸ .tail _ first⟩

theorem replay : ReplayWithoutTag := by
  have ends : play .One roomy (fun start _ _ => (Curve25519.x25519 secret start.theirs ≠ Bytes.repeated 32 0 ∧ keyOf 0 ≠ start.theirs)) =
    .returns true := by decide +kernel
  obtain ⟨_, _, _, start, _, _, -, initiated, -, -, ends⟩ := played ends
  replace initiated : Initiated start := ⟨_, _, _, _, _, _, initiated⟩
  have ⟨usable, other⟩ := of_decide_eq_true ends
  obtain ⟨_, _, _, _, _, _, _, _, rfl⟩ := initiated.shape
  obtain ⟨_, idle, theirs, first⟩ := Idle.rounds ⟨.initiate initiated, rfl, usable, rfl, List.suffix_rfl, Nat.zero_le _⟩ other 100 (by decide)
  obtain ⟨side, idle, -, opened⟩ := idle.round (keyOf_usable 0) (theirs ▸ keyOf_ne (by decide) (by decide)) fun old => by
    have later : _ <:+ (List.range' 1 100).map keyOf := List.suffix_of_suffix_length_le idle.turns ⟨[keyOf 0], rfl⟩ idle.few
    obtain ⟨_, within, same⟩ := List.mem_map.1 (later.subset old)
    rw [List.mem_range'_1] at within
    exact keyOf_ne within.1 (by omega) same.symm
  exact ⟨hashes, keyless, curve, kems, laws _, side, idle.reached, fun nodup =>
    (List.nodup_cons.1 (opened ▸ nodup :)).1 (List.mem_map_of_mem first)⟩

end Shipped.Ratchet.Toy
