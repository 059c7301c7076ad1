(* Every entry of every constant table in the code is what the specification says it should be.

   The prover evaluates each entry of the AES-NI back end's tables. VaesBackend.ec checks only because
   the VAES back end's tables are the same terms. *)

require import AllCore IntDiv List.
from Jasmin require import JModel_x86.
require import BArray128 BArray256 SpecButterKnife Blocks Tweakey Rounds.
require Aesni.

lemma low_nibbles_table : forall i, 0 <= i < 16 => Aesni.lOW_NIBBLES \bits8 i = W8.of_int 15.
proof. by apply by_cases => /=. qed.

lemma block_offset_table :
  forall b, 0 <= b < 8 => BArray128.get128 Aesni.bLOCK_OFFSET b \bits64 0 = W64.of_int b.
proof. by move=> b; rewrite BArray128.get128_of_list128 1://; move: b; apply by_cases => /=. qed.

lemma branch_table : forall j, 0 <= j < 8 => BArray128.get128 Aesni.bRANCH j = branch_tag j.
proof.
move=> j hj; rewrite BArray128.get128_of_list128 1://; apply W16u8.wordP => i hi.
rewrite /branch_tag byte_word_mkseq 1://.
by move: i hi; apply by_cases; move: j hj; apply by_cases; cbv.
qed.

lemma round_constant_table :
  forall r, 0 <= r < 16 => BArray256.get128 Aesni.rOUND_CONSTANT r = word (rc r W8.zero).
proof.
move=> r hr; rewrite BArray256.get128_of_list128 1://; apply W16u8.wordP => i hi.
rewrite byte_word 1:// /rc /C.
by move: i hi; apply by_cases; move: r hr; apply by_cases; cbv.
qed.

lemma big_endian_table w : VPSHUFB_128 w Aesni.bIG_ENDIAN = counter_word (w \bits64 0).
proof.
apply W16u8.wordP => i hi; rewrite byte_counter_word 1:// /VPSHUFB_128 W16u8.mapbE 1://.
by rewrite /VPSHUFB_128_B; move: i hi; apply by_cases; cbv.
qed.

(* In the three tables of powers, each row is checked against the row before it. *)

lemma h_power_table r : 0 <= r => is_h_mask r (BArray128.get128 Aesni.h_POWER (r %% 8)).
proof.
rewrite BArray128.get128_of_list128 1:// /is_h_mask /h_power; elim: r => [|r hr ih] i hi.
+ by rewrite iter0 1://; move: i hi; apply by_cases; cbv.
rewrite (iterS _ _ _ hr) -(ih i hi) -modzDml /H => {ih}.
have : 0 <= r %% 8 < 8 by smt().
by move: (r %% 8) => s hs; move: i hi; apply by_cases; move: s hs; apply by_cases; cbv.
qed.

op lfsr_rows (scale : int) (rows : W128.t list) =
  all (fun x =>
         nth W128.zero rows 0 \bits8 x = W8.of_int (scale * x) /\
         all (fun r => nth W128.zero rows (r + 1) \bits8 x =
                       W8.of_int (lfsr_int (to_uint (nth W128.zero rows r \bits8 x))))
             (iotared 0 15))
      (iotared 0 16).

lemma lfsr_rows_table scale rows r : size rows = 16 => lfsr_rows scale rows => 0 <= r < 16 =>
  is_l_table r scale (BArray256.get128 (BArray256.of_list128 rows) r).
proof.
move=> sized /by_cases each [ge0 lt16] x /each [row0 /by_cases later] {each}.
rewrite BArray256.get128_of_list128 1:sized 1://.
elim: r ge0 lt16 => [|r hr ih] lt16; first by rewrite iter0.
by rewrite (iterS _ _ _ hr) -ih 1:/# later 1:/# -lfsr_of_int W8.to_uintK.
qed.

lemma l_low_table r : 0 <= r < 16 => is_l_table r 1 (BArray256.get128 Aesni.l_LOW r).
proof. by apply lfsr_rows_table; [done | rewrite /lfsr_rows /lfsr_int; cbv]. qed.

lemma l_high_table r : 0 <= r < 16 => is_l_table r 16 (BArray256.get128 Aesni.l_HIGH r).
proof. by apply lfsr_rows_table; [done | rewrite /lfsr_rows /lfsr_int; cbv]. qed.
