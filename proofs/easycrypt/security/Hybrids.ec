(* What the hybrid arguments for the chain and the PRF-PRNG share. *)

require import AllCore List Distr DList StdBigop.
require TotalProb.
from Jasmin require import JWord.
require import SpecBlock SpecFExp SpecMessaging Games RandomBytes.
import Bigreal.BRA.

clone TotalProb.TotalRange as Step with type input <- unit proof *.

(* A reduction that attacks a uniformly chosen one of n steps has the mean of the steps' advantages. *)
lemma mean_of_steps (H p0 p1 : int -> real) n :
  0 < n => (forall j, 0 <= j < n => p0 j - p1 j = H j - H (j + 1)) =>
  H 0 - H n = n%r * (bigi predT (fun j => p0 j / (n - 0)%r) 0 n - bigi predT (fun j => p1 j / (n - 0)%r) 0 n).
proof.
move=> gt0_n step; rewrite telescoping_sum 1:/# sumrB mulr_sumr.
by apply eq_big_int => j /step /= <-; field; smt().
qed.

lemma uniform_bytes_cat a b : 0 <= a => 0 <= b =>
  dbytes (a + b) = dmap (dbytes a `*` dbytes b) (fun (p : _ * _) => p.`1 ++ p.`2).
proof. exact dlist_add. qed.

lemma uniform_pair_sizes a b s r : 0 <= a => 0 <= b => (s, r) \in dbytes a `*` dbytes b => size s = a /\ size r = b.
proof. by move=> ge0_a ge0_b; rewrite supp_dprod /= !supp_dlist. qed.

lemma split_state_cat s r n : size s = 16 => size r = n => split_state (s ++ r) n = (s, r).
proof.
move=> size_s <-; rewrite /split_state /block_at /=; split.
+ by rewrite -{2}(mkseq_nth W8.zero s) size_s; apply eq_in_mkseq => i hi /=; rewrite nth_cat /#.
by rewrite -{3}(mkseq_nth W8.zero r); apply eq_in_mkseq => i hi /=; rewrite nth_cat /#.
qed.

(* A uniform string splits into a state and an output that are uniform and independent. *)
lemma uniform_split n : 0 <= n => dmap (dbytes (16 + n)) (fun y => split_state y n) = dbytes 16 `*` dbytes n.
proof.
move=> ge0_n; rewrite uniform_bytes_cat // dmap_comp -{2}(dmap_id (_ `*` _)).
apply eq_dmap_in => -[s r] h; have [size_s size_r] := uniform_pair_sizes 16 n s r _ _ h => //.
by rewrite /(\o) /= split_state_cat /#.
qed.

lemma fexp_of_fit key g n : fexp key (fit32 g) n = fexp key g n.
proof. by rewrite /fexp /fexp_seed /fexp_step /first_call !block_at_fit32. qed.
