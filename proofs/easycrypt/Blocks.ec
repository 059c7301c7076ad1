(* The code keeps a block in a 128-bit word, and the specification in a list of 16 bytes.

   This file converts between the two, and shows that XOR, the AES round instruction and the
   big-endian counter agree across the conversion. It is the only user of AesTies.ec. *)

require import AllCore IntDiv List.
from Jasmin require import JModel_x86.
require import SpecPrelude SpecBlock SpecAes AesTies.

(* Proves a statement about a small range by evaluating every case. *)
lemma by_cases n (p : int -> bool) : all p (iotared 0 n) => forall i, 0 <= i < n => p i.
proof. by rewrite iotaredE => /List.allP each i hi; apply each; rewrite mem_iota /#. qed.

op [opaque smt_opaque] bytes (w : W128.t) : Block = mkseq (fun i => w \bits8 i) 16.

op [opaque smt_opaque] word (b : Block) : W128.t = W16u8.pack16 b.

lemma nth_bytes w i : nth W8.zero (bytes w) i = w \bits8 i.
proof. by rewrite /bytes nth_mkseq_if; case: (0 <= i < 16) => // out; rewrite W16u8.get_out. qed.

lemma byte_word b i : 0 <= i < 16 => word b \bits8 i = nth W8.zero b i.
proof. by move=> hi; rewrite /word pack16bE // get_of_list. qed.

lemma byte_word_mkseq f i : 0 <= i < 16 => word (mkseq f 16) \bits8 i = f i.
proof. by move=> hi; rewrite byte_word 1:// nth_mkseq. qed.

lemma bytes_word f : bytes (word (mkseq f 16)) = mkseq f 16.
proof. by rewrite /bytes; apply eq_in_mkseq => i hi /=; rewrite byte_word_mkseq. qed.

lemma bytes_to_list w : bytes w = W16u8.to_list w.
proof. by rewrite /bytes /mkseq -iotaredE. qed.

lemma bytes_xor a b : bytes (a `^` b) = xor (bytes a) (bytes b).
proof. by rewrite {1}/bytes; apply eq_in_mkseq => i hi /=; rewrite !nth_bytes. qed.

(* ---- The AES round ---- *)

lemma bytes_SubBytes s : bytes (SubBytes s) = sub_bytes (bytes s).
proof.
rewrite {1}/bytes /sub_bytes; apply eq_in_mkseq => i hi /=; rewrite nth_bytes -Sbox_is_spec.
have -> : i = 4 * (i %/ 4) + i %% 4 by smt().
rewrite -!W128_bits32_bits8 1,2:/# /SubBytes W4u32.mapbE 1:/#.
by rewrite /SubWord W4u8.mapbE 1:/#.
qed.

lemma bytes_ShiftRows s : bytes (ShiftRows s) = shift_rows (bytes s).
proof. by rewrite !bytes_to_list ShiftRowsE /shift_rows /mkseq -iotaredE /to_matrix /to_state. qed.

lemma bytes_round s : bytes (AESENC s W128.zero) = round (bytes s).
proof.
rewrite AESENC_AESENC_ AESENC_E /AddRoundKey /= bytes_to_list MixColumns_is_spec.
by rewrite -bytes_to_list bytes_ShiftRows bytes_SubBytes.
qed.

lemma AESENC_key s k : AESENC s k = AESENC s W128.zero `^` k.
proof. by rewrite !AESENCE /AddRoundKey. qed.

lemma AESENC_xor s k x : AESENC s (k `^` x) = AESENC s k `^` x.
proof. by rewrite AESENC_key (AESENC_key s k) W128.xorwA. qed.

(* ---- The counter ---- *)

(* <c>, as a word. *)
op [opaque smt_opaque] counter_word (c : W64.t) : W128.t = word (u128_to_be_bytes (W128.of_int (to_uint c))).

lemma bytes_counter_word c :
  bytes (counter_word c) = u128_to_be_bytes (W128.of_int (to_uint c)).
proof. by rewrite /counter_word /u128_to_be_bytes bytes_word. qed.

lemma byte_counter_word c i :
  0 <= i < 16 => counter_word c \bits8 i = if i < 8 then W8.zero else c \bits8 (15 - i).
proof.
move=> hi; rewrite /counter_word byte_word 1:// nth_mkseq 1:// /= -/(W2u64.zeroextu128 c) zeroextu128E.
by rewrite bits8_W2u64_red 1:/# initiE 1:/# /=; smt(W8u8.get_zero).
qed.
