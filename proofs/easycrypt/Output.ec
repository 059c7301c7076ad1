(* What the exports of any length do to memory: they write a run of bytes, or XOR it in. *)

require import AllCore IntDiv List.
from Jasmin require import JWord JMemory.
require import Conventions.
require SpecFExp.

op mix (xor : bool) (old pad : W8.t) : W8.t = if xor then old `^` pad else pad.

(* The memory m after pad 0, ..., pad (n - 1) have been put out from address p on. *)
op [opaque smt_opaque] output (xor : bool) (m : global_mem_t) (p : int) (pad : int -> W8.t) (n : int) =
  stores m p (mkseq (fun i => mix xor m.[p + i] (pad i)) n).

lemma get_output xor m p pad n a :
  (output xor m p pad n).[a] = if p <= a < p + n then mix xor m.[a] (pad (a - p)) else m.[a].
proof. by rewrite /output get_storesE size_mkseq nth_mkseq_if /#. qed.

lemma output0 xor m p pad : output xor m p pad 0 = m.
proof. by apply mem_eq_ext => a; rewrite get_output /#. qed.

lemma output_ext xor m p pad more n :
  (forall i, 0 <= i < n => more i = pad i) => output xor m p more n = output xor m p pad n.
proof. by move=> same; apply mem_eq_ext => a; rewrite !get_output /#. qed.

lemma output_append xor m p q pad more n k total :
  0 <= n => 0 <= k => q = p + n => total = n + k => (forall i, 0 <= i < k => more i = pad (n + i)) =>
  output xor (output xor m p pad n) q more k = output xor m p pad total.
proof. by move=> hn hk -> -> same; apply mem_eq_ext => a; rewrite !get_output /#. qed.

lemma output_byte xor m p pad n : 0 <= n =>
  storeW8 (output xor m p pad n) (p + n) (mix xor (loadW8 (output xor m p pad n) (p + n)) (pad n)) =
  output xor m p pad (n + 1).
proof. by move=> hn; apply mem_eq_ext => a; rewrite storeW8E get_setE /loadW8 !get_output /#. qed.

lemma output_write m p pad n : output false m p pad n = stores m p (mkseq pad n).
proof. by rewrite /output /mix. qed.

lemma output_xor m p pad n :
  output true m p pad n = stores m p (SpecFExp.xor_bytes (bytes_at m p n) (mkseq pad n)).
proof.
apply mem_eq_ext => a; rewrite get_output get_storesE /SpecFExp.xor_bytes /bytes_at !size_mkseq nth_mkseq_if /=.
by rewrite !nth_mkseq_if /#.
qed.
