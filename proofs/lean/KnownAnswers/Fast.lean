import KnownAnswers.Packed
import Spec.ButterKnife

/-! `butterknife_eq`: the specification's ButterKnife equals a version on packed numbers.

The kernel is slow on lists of bit vectors, so the known answers are evaluated through this version.
Each step of the specification gets a twin, and a lemma that the twin preserves `Holds`. No final
statement mentions the twins. -/

namespace KnownAnswers.Fast
noncomputable section

/-- The S-box, with its first entry in the lowest byte. -/
def sboxTable : Nat :=
  0x16bb54b00f2d99416842e6bf0d89a18cdf2855cee9871e9b948ed9691198f8e1 <<< 1792 +
  0x9e1dc186b95735610ef6034866b53e708a8bbd4b1f74dde8c6b4a61c2e2578ba <<< 1536 +
  0x08ae7a65eaf4566ca94ed58d6d37c8e779e4959162acd3c25c2406490a3a32e0 <<< 1280 +
  0xdb0b5ede14b8ee4688902a22dc4f816073195d643d7ea7c41744975fec130ccd <<< 1024 +
  0xd2f3ff1021dab6bcf5389d928f40a351a89f3c507f02f94585334d43fbaaefd0 <<< 768 +
  0xcf584c4a39becb6a5bb1fc20ed00d153842fe329b3d63b52a05a6e1b1a2c8309 <<< 512 +
  0x75b227ebe28012079a059618c323c7041531d871f1e5a534ccf73f362693fdb7 <<< 256 +
  0xc072a49cafa2d4adf04759fa7dc982ca76abd7fe2b670130c56f6bf27b777c63

theorem SBOX_eq : Spec.SBOX = (List.range 256).map fun i => BitVec.ofNat 8 (byte sboxTable i) := by
  decide +kernel

theorem sbox_byte (n i : Nat) :
    Spec.sbox (BitVec.ofNat 8 (byte n i)) = BitVec.ofNat 8 (byte sboxTable (byte n i)) := by
  rw [Spec.sbox, SBOX_eq, BitVec.toNat_ofNat, Nat.mod_eq_of_lt (byte_lt n i),
    getD_map_range _ _ (byte_lt n i)]

def xtime (b : Nat) : Nat := Nat.xor (Nat.mul 2 b) (Nat.mul 0x1b (Nat.div b 128))

theorem xtime_eq : ∀ b < 256, Spec.xtime (BitVec.ofNat 8 b) = BitVec.ofNat 8 (xtime b) := by
  decide +kernel

def lfsr (b : Nat) : Nat :=
  Nat.add (Nat.mul 2 b) (Nat.mod (Nat.add (Nat.div b 128) (Nat.div b 32)) 2)

theorem lfsr_eq : ∀ b < 256, Spec.lfsr (BitVec.ofNat 8 b) = BitVec.ofNat 8 (lfsr b) := by
  decide +kernel

variable {n k t : Nat} {s key tweak : Spec.Block}

def subShift (n : Nat) : Nat := tabulate fun i => byte sboxTable (byte n ((i + 4 * (i % 4)) % 16))

theorem holds_subShift (hs : Holds n s) : Holds (subShift n) (Spec.shift_rows (Spec.sub_bytes s)) :=
  holds_from_fn fun i _ => by
    have hi : (i + 4 * (i % 4)) % 16 < 16 := by omega
    rw [Spec.sub_bytes, getD_map_range _ _ hi, hs _ hi, sbox_byte]

def below (n i rows : Nat) : Nat := byte n (4 * (i / 4) + (i + rows) % 4)

def mixColumns (n : Nat) : Nat := tabulate fun i =>
  ((((xtime (byte n i)).xor (xtime (below n i 1))).xor (below n i 1)).xor (below n i 2)).xor
    (below n i 3)

theorem holds_mixColumns (hs : Holds n s) : Holds (mixColumns n) (Spec.mix_columns s) :=
  holds_from_fn fun i hi => by
    have column (rows : Nat) := hs (4 * (i / 4) + (i + rows) % 4) (by omega)
    simp only [Spec.below, below, column, hs i hi, xtime_eq _ (byte_lt _ _), Nat.xor_eq,
      BitVec.ofNat_xor]

def round (n : Nat) : Nat := strict n fun n => strict (subShift n) mixColumns

theorem holds_round (hs : Holds n s) : Holds (round n) (Spec.round s) := by
  simp only [round, strict_eq]
  exact holds_mixColumns (holds_subShift hs)

def h (n : Nat) : Nat := strict n fun n => tabulate fun i => byte n (Spec.H.getD i 0)

theorem holds_h (hs : Holds n s) : Holds (h n) (Spec.h s) := by
  have small : ∀ i < 16, Spec.H.getD i 0 < 16 := by decide
  rw [h, strict_eq]
  exact holds_from_fn fun i hi => hs _ (small i hi)

/-- A loop preserves `Holds` if its body does. -/
theorem holds_foldl {f : Nat → Nat → Nat} {g : Spec.Block → Nat → Spec.Block}
    (body : ∀ n s r, Holds n s → Holds (f n r) (g s r)) (range : List Nat) (hs : Holds n s) :
    Holds (range.foldl f n) (range.foldl g s) := by
  induction range generalizing n s with
  | nil => exact hs
  | cons r _ ih => exact ih (body n s r hs)

/-- `TK1 ⊕ TK2` in round `r`. All branches share this term, so the kernel's cache finds it. -/
def tweakey (k t r : Nat) : Nat :=
  Nat.xor ((List.range r).foldl (fun word _ => h word) t)
    ((List.range r).foldl (fun word _ => h (tabulate fun i => lfsr (byte word i))) k)

def stk (k t r : Nat) (j : BitVec 8) : Nat :=
  strict r fun r => Nat.xor (tweakey k t r) (pack (Spec.rc r j))

theorem holds_stk (hk : Holds k key) (ht : Holds t tweak) (r : Nat) (j : BitVec 8) :
    Holds (stk k t r j) (Spec.stk key tweak r j) := by
  rw [stk, strict_eq]
  refine .xor (.xor (holds_foldl (fun _ _ _ => holds_h) _ ht) (holds_foldl ?_ _ hk)) (holds_pack _)
  exact fun n s _ hs => holds_h <| holds_from_fn fun i hi => by
    rw [hs i hi, lfsr_eq _ (byte_lt _ _)]

def rounds (k t : Nat) (j : BitVec 8) (range : List Nat) (n : Nat) : Nat :=
  range.foldl (fun n r => round (Nat.xor n (stk k t r j))) n

theorem holds_rounds (hk : Holds k key) (ht : Holds t tweak) (hs : Holds n s) (j : BitVec 8)
    (range : List Nat) :
    Holds (rounds k t j range n)
      (range.foldl (fun s r => Spec.round (Spec.xor s (Spec.stk key tweak r j))) s) :=
  holds_foldl (fun _ _ r hs => holds_round (hs.xor (holds_stk hk ht r j))) range hs

def branch (k t fork : Nat) (j : BitVec 8) : Nat :=
  Nat.xor (Nat.xor (rounds k t j (List.range' 7 8) fork) (stk k t 15 j)) fork

/-- Byte `i` of ButterKnife's output. -/
def outputByte (key tweak block : Spec.Block) (i : Nat) : BitVec 8 :=
  strict (pack key) fun k => strict (pack tweak) fun t =>
  strict (rounds k t 0#8 (List.range 7) (pack block)) fun fork => strict (i / 16) fun j =>
  BitVec.ofNat 8 (byte (branch k t fork (BitVec.ofNat 8 (j + 1))) (i % 16))

theorem butterknife_eq (key tweak block : Spec.Block) :
    Spec.butterknife key tweak block = (List.range 128).map (outputByte key tweak block) := by
  have hk := holds_pack key
  have ht := holds_pack tweak
  have fork := holds_rounds hk ht (holds_pack block) 0#8 (List.range 7)
  refine List.map_congr_left fun i hi => ?_
  have hi := List.mem_range.mp hi
  simp only [outputByte, strict_eq, getD_map_range _ _ (by omega : i / 16 < 8)]
  exact (((holds_rounds hk ht fork _ _).xor (holds_stk hk ht 15 _)).xor fork) _ (by omega)

end
end KnownAnswers.Fast
