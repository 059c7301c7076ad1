(* ButterKnife on 128-bit words, in the order of the AES instruction.

   The specification adds a subtweakey and then runs a round. The instruction runs a round and then
   adds the next subtweakey. So the states below are those just after subtweakey r has been added. *)

require import AllCore IntDiv List.
from Jasmin require import JModel_x86.
require import SpecBlock SpecAes SpecButterKnife Blocks Tweakey.

(* The state after subtweakey r, for rounds that start from s with subtweakey `start`. *)
op [opaque smt_opaque] keyed (keys : int -> W128.t) (s : W128.t) (start r : int) : W128.t =
  foldl (fun s r => AESENC (s `^` keys r) W128.zero) s (range start r) `^` keys r.

lemma keyed_start keys s start : keyed keys s start start = s `^` keys start.
proof. by rewrite /keyed range_geq. qed.

lemma keyed_next keys s start r :
  start < r => keyed keys s start r = AESENC (keyed keys s start (r - 1)) (keys r).
proof.
move=> hr; have /= last_round := rangeSr start (r - 1).
by rewrite /keyed last_round 1:/# foldl_rcons (AESENC_key _ (keys r)).
qed.

lemma bytes_rounds keys spec_keys rs : (forall r, bytes (keys r) = spec_keys r) => forall s,
  bytes (foldl (fun s (r : int) => AESENC (s `^` keys r) W128.zero) s rs) =
  foldl (fun s r => round (xor s (spec_keys r))) (bytes s) rs.
proof. by move=> same; elim: rs => //= r rs ih s; rewrite ih bytes_round bytes_xor same. qed.

(* ---- The trunk ---- *)

op [opaque smt_opaque] trunk_state (key tweak block : W128.t) (r : int) : W128.t =
  keyed (round_key key tweak) block 0 r.

op [opaque smt_opaque] fork_state (key tweak block : W128.t) : W128.t =
  AESENC (trunk_state key tweak block 6) W128.zero.

lemma trunk_start key tweak block :
  trunk_state key tweak block 0 = block `^` round_key key tweak 0.
proof. by rewrite /trunk_state keyed_start. qed.

lemma trunk_next key tweak block r : 0 < r =>
  AESENC (trunk_state key tweak block (r - 1)) (round_key key tweak r) = trunk_state key tweak block r.
proof. by move=> hr; rewrite /trunk_state (keyed_next _ _ 0 r). qed.

lemma bytes_fork_state key tweak block :
  bytes (fork_state key tweak block) = trunk (bytes key) (bytes tweak) (bytes block).
proof.
have /= last_round := rangeSr 0 6.
rewrite /trunk /= -(bytes_rounds (round_key key tweak) (fun r => stk (bytes key) (bytes tweak) r W8.zero)).
+ by move=> r; rewrite /round_key /stk /xor bytes_word.
by rewrite last_round foldl_rcons /fork_state /trunk_state /keyed.
qed.

(* ---- The branches, numbered from 0 ---- *)

(* STK(r, j + 1) ^ STK(r, 0). *)
op [opaque smt_opaque] branch_tag (j : int) : W128.t =
  word (mkseq (fun i => if 8 <= i < 12 then W8.of_int (j + 1) else W8.zero) 16).

op [opaque smt_opaque] branch_state (key tweak fork : W128.t) (j r : int) : W128.t =
  keyed (fun r => round_key key tweak r `^` branch_tag j) fork 7 r.

(* Y_(j + 1). *)
op [opaque smt_opaque] branch_word (key tweak fork : W128.t) (j : int) : W128.t =
  branch_state key tweak fork j 15 `^` fork.

lemma branch_start key tweak fork j :
  fork `^` (round_key key tweak 7 `^` branch_tag j) = branch_state key tweak fork j 7.
proof. by rewrite /branch_state keyed_start. qed.

lemma branch_next key tweak fork j r : 7 < r =>
  AESENC (branch_state key tweak fork j (r - 1)) (round_key key tweak r `^` branch_tag j) =
  branch_state key tweak fork j r.
proof. by move=> hr; rewrite /branch_state (keyed_next _ _ 7 r). qed.

lemma branch_last key tweak fork j :
  AESENC (branch_state key tweak fork j 14) (fork `^` (round_key key tweak 15 `^` branch_tag j)) =
  branch_word key tweak fork j.
proof. by rewrite /branch_word W128.xorwC AESENC_xor (branch_next _ _ _ _ 15). qed.

lemma bytes_branch_key key tweak j r :
  bytes (round_key key tweak r `^` branch_tag j) = stk (bytes key) (bytes tweak) r (W8.of_int (j + 1)).
proof.
rewrite /round_key /branch_tag /stk; move: (xor (tk1 _ _) _) => words.
rewrite /bytes /xor; apply eq_in_mkseq => i hi /=; rewrite !byte_word_mkseq 1,2:// /= -W8.xorwA; congr.
by rewrite /rc; move: i hi; apply by_cases => /=.
qed.

lemma bytes_branch_word key tweak fork j :
  bytes (branch_word key tweak fork j) = branch (bytes key) (bytes tweak) (bytes fork) (W8.of_int (j + 1)).
proof.
rewrite /branch_word /branch_state /keyed 2!bytes_xor /= bytes_branch_key.
by rewrite (bytes_rounds _ _ _ (bytes_branch_key key tweak j)).
qed.

(* ---- The whole function ---- *)

(* Byte i of BK(key, tweak, block). *)
op [opaque smt_opaque] bk_byte (key tweak block : W128.t) (i : int) : W8.t =
  branch_word key tweak (fork_state key tweak block) (i %/ 16) \bits8 (i %% 16).

lemma butterknifeE key tweak block :
  butterknife (bytes key) (bytes tweak) (bytes block) = mkseq (bk_byte key tweak block) 128.
proof.
rewrite /butterknife /=; apply eq_in_mkseq => i hi /=; rewrite (nth_mkseq []) 1:/# /=.
by rewrite -bytes_fork_state -bytes_branch_word nth_bytes /bk_byte.
qed.
