(* The specification's FExp and chain step, byte by byte and in terms of words.

   The specification counts in 128 bits and the code in 64. They agree while the counter does not
   wrap, which is the condition of `fexp_streamE`. FExp itself starts at 0 and cannot get that far. *)

require import AllCore IntDiv List.
from Jasmin require import JModel_x86.
require import BArray16 BArray32 SpecPrelude SpecBlock SpecButterKnife SpecFExp SpecChain Blocks Rounds.

(* ---- Arguments ---- *)

lemma bytes_argument (a : BArray16.t) : BArray16.to_list a = bytes (BArray16.get128d a 0).
proof.
by rewrite BArray16.to_listE /bytes; apply eq_in_mkseq => i hi /=; rewrite BArray16.get128d_byte.
qed.

lemma bytes_half (a : BArray32.t) o : block_at (BArray32.to_list a) o = bytes (BArray32.get128d a o).
proof. by rewrite /block_at /bytes; apply eq_in_mkseq => i hi /=; rewrite BArray32.get128d_byte. qed.

(* ---- The counter calls ---- *)

(* Byte i of B_start || B_(start + 1) || ..., with a counter of 64 bits. *)
op [opaque smt_opaque] stream_byte (key k1 k2 : W128.t) (start : W64.t) (i : int) : W8.t =
  bk_byte key k1 (k2 `^` counter_word (start + W64.of_int (i %/ 128))) (i %% 128).

lemma stream_byte_skip key k1 k2 start calls i :
  stream_byte key k1 k2 (start + W64.of_int calls) i = stream_byte key k1 k2 start (128 * calls + i).
proof. by rewrite /stream_byte W64.addA_ofint (mulzC 128) divzMDl 1:// modzMDl. qed.

lemma fexp_streamE key seed k1 k2 start n :
  block_at seed 0 = bytes k1 => block_at seed 16 = bytes k2 =>
  0 <= n => W64.to_uint start + div_ceil n 128 <= 2 ^ 64 =>
  fexp_stream (bytes key) seed start n = mkseq (stream_byte key k1 k2 start) n.
proof.
move=> e1 e2 hn /= fits; rewrite -(take_mkseq _ n (128 * div_ceil n 128)) 1:/# /fexp_stream /=; congr.
have : 0 <= div_ceil n 128 by smt().
move: (div_ceil n 128) fits => calls + ge0; elim: calls ge0 => [|c hc ih] fits.
+ by rewrite range_geq 1:// mkseq0.
rewrite rangeSr 1:// foldl_rcons /= ih 1:/# mulzDr mkseq_add 1,2:/#; congr.
have -> : W64.to_uint start + c = W64.to_uint (start + W64.of_int c).
+ by have := W64.to_uint_cmp start; rewrite W64.to_uintD W64.of_uintK; move=> /= /#.
rewrite /counter_call /= e1 e2 -bytes_counter_word -bytes_xor butterknifeE.
apply eq_in_mkseq => i hi /=.
by rewrite -stream_byte_skip /stream_byte pdiv_small 1:// pmod_small 1:// W64.addr0_s.
qed.

(* ---- FExp ---- *)

(* K1 for j = 0, and K2 for j = 1. *)
op [opaque smt_opaque] seed_word (key g1 g2 : W128.t) (j : int) : W128.t =
  branch_word key g1 (fork_state key g1 g2) j.

(* Byte i of FExp(key, g1 || g2). *)
op [opaque smt_opaque] fexp_byte (key g1 g2 : W128.t) (i : int) : W8.t =
  if i < 96 then bk_byte key g1 g2 (32 + i)
  else stream_byte key (seed_word key g1 g2 0) (seed_word key g1 g2 1) W64.zero (i - 96).

lemma fexp_stepE key gamma g1 g2 : block_at gamma 0 = bytes g1 => block_at gamma 16 = bytes g2 =>
  fexp_step (bytes key) gamma = mkseq (fun i => bk_byte key g1 g2 (32 + i)) 96.
proof.
move=> e1 e2; rewrite /fexp_step /first_call e1 e2 butterknifeE /=.
by apply eq_in_mkseq => i hi /=; rewrite nth_mkseq 1:/#.
qed.

lemma fexp_seedE key gamma g1 g2 j :
  block_at gamma 0 = bytes g1 => block_at gamma 16 = bytes g2 => 0 <= j < 2 =>
  block_at (fexp_seed (bytes key) gamma) (16 * j) = bytes (seed_word key g1 g2 j).
proof.
move=> e1 e2 hj; rewrite /fexp_seed /first_call e1 e2 butterknifeE /block_at /bytes /=.
apply eq_in_mkseq => i hi /=; rewrite nth_mkseq 1:/# /= nth_mkseq 1:/#.
by rewrite /bk_byte /seed_word; congr => /#.
qed.

lemma fexpE key gamma g1 g2 n :
  block_at gamma 0 = bytes g1 => block_at gamma 16 = bytes g2 => 0 <= n < 2 ^ 64 =>
  fexp (bytes key) gamma n = mkseq (fexp_byte key g1 g2) n.
proof.
move=> e1 e2 /= hn; rewrite /fexp /= (fexp_stepE _ _ _ _ e1 e2).
rewrite (fexp_streamE _ _ _ _ _ _ (fexp_seedE key _ _ _ 0 e1 e2 _) (fexp_seedE key _ _ _ 1 e1 e2 _)) 1,2:// 1:/#.
+ by rewrite /= /#.
rewrite -(take_mkseq _ n (96 + saturating_sub n 96)) 1:/# mkseq_add 1,2:/#; do 2!congr.
+ by apply eq_in_mkseq => i [_ head]; rewrite /fexp_byte head.
by apply eq_in_mkseq => i hi; rewrite /fexp_byte /= ifF 1:/#; congr => /#.
qed.

(* ---- The chain ---- *)

lemma chain_stepE key id index :
  chain_step (bytes key) (bytes id) index =
  (mkseq (fun i => bk_byte key id (counter_word index) (32 + i)) 16,
   mkseq (fun i => bk_byte key id (counter_word index) (48 + i)) 80).
proof.
rewrite /chain_step -bytes_counter_word (fexp_stepE _ _ id (counter_word index)).
+ rewrite /block_at {3}/bytes; apply eq_in_mkseq => i hi /=.
  by rewrite nth_mkseq 1:/# /= ifT 1:/# nth_bytes.
+ rewrite /block_at {3}/bytes; apply eq_in_mkseq => i hi /=.
  by rewrite nth_mkseq 1:/# /= ifF 1:/# nth_bytes.
by rewrite /block_at /=; split; apply eq_in_mkseq => i hi /=; rewrite nth_mkseq 1:/#.
qed.
