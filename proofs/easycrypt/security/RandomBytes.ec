(* Facts about the strings of Games.ec: uniform bytes, and inputs fitted to 32 bytes. *)

require import AllCore List Distr DList StdOrder StdBigop.
from Jasmin require import JWord.
require import SpecBlock Games.
import RealOrder.

lemma dbytes_ll n : is_lossless (dbytes n).
proof. exact/dlist_ll/W8.dword_ll. qed.

lemma size_dbytes n x : x \in dbytes n => size x = max 0 n.
proof. by rewrite /dbytes; smt(supp_dlist0 supp_dlist_size). qed.

lemma dbytes_cat a b : 0 <= a => 0 <= b => dbytes (a + b) = dlet (dbytes a) (fun x => dmap (dbytes b) (fun y => x ++ y)).
proof. by move=> ha hb; rewrite /dbytes dlist_add // dmap_dprodE. qed.

lemma mu1_byte b : mu1 W8.dword b = 1%r / 2%r ^ 8.
proof.
rewrite duniform1E W8.all_wordsP /= undup_id W8.all_wordsE.
+ rewrite map_inj_in_uniq 2:iota_uniq => i j; rewrite !mem_iota /= => hi hj same.
  by have := W8.of_uintK i; rewrite same W8.of_uintK /= /#.
by rewrite size_map size_iota RField.fromintXn.
qed.

lemma mu1_dbytes n x : 0 <= n => mu1 (dbytes n) x = if size x = n then 1%r / 2%r ^ (8 * n) else 0%r.
proof.
move=> hn; rewrite dlist1E // (eq_sym n); case (size x = n) => // <-.
elim: x => [|b x ih]; first by rewrite Bigreal.BRM.big_nil /= RField.expr0.
by rewrite Bigreal.BRM.big_consT ih /= mu1_byte mulzDr RField.exprD // RField.invfM.
qed.

lemma mu1_dbytes_le n x : 0 <= n => mu1 (dbytes n) x <= 1%r / 2%r ^ (8 * n).
proof. by move=> hn; rewrite mu1_dbytes //; case (size x = n) => //= _; rewrite invr_ge0 expr_ge0. qed.

lemma mu_prefix a b x : size x = a => 0 <= b => mu (dbytes (a + b)) (fun y => take a y = x) = 1%r / 2%r ^ (8 * a).
proof.
move=> <- hb; rewrite /dbytes dlist_add 1:size_ge0 1:// dmapE -!/(dbytes _).
rewrite (mu_eq_support _ _ (fun (p : _ * _) => pred1 x p.`1)).
+ by move=> p /supp_dprod [/size_dbytes sized _]; rewrite /(\o) /= take_size_cat //; smt(size_ge0).
by rewrite (dprodEl _ _ (pred1 x)) dbytes_ll mu1_dbytes 1:size_ge0.
qed.

lemma size_fit32 x : size (fit32 x) = 32.
proof. by rewrite size_mkseq. qed.

lemma fit32_id x : size x = 32 => fit32 x = x.
proof. by rewrite /fit32 => <-; rewrite mkseq_nth. qed.

lemma block_at_fit32 x o : 0 <= o <= 16 => block_at (fit32 x) o = block_at x o.
proof. by move=> ho; apply eq_in_mkseq => i hi /=; rewrite nth_mkseq 1:/#. qed.
