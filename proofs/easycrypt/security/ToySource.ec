(* A function in X25519's place, of no use against DDH, that meets the premises of Skye's bound with eps = 0. *)

require import AllCore List IntDiv Distr DBool DList SDist.
from Jasmin require import JWord.
require import Samples DExtBound.
require X3dh.

clone X3dh as Toy with op x25519 <- fun (k u : W256.t) => k +^ u.

lemma toy_agrees : Toy.both_sides_agree.
proof. by move=> a b; rewrite /Toy.public /= !W256.xorwA (W256.xorwC a). qed.

lemma toy_public_bits : dmap W256.dword (fun k => W256.w2bits (Toy.public k)) = dbits 256.
proof.
have twice : forall k, Toy.public (Toy.public k) = k by move=> k; rewrite /Toy.public /= -W256.xorwA.
apply same_uniform; [exact/dmap_ll/W256.dword_ll | exact dbits_ll | | exact dbits_uni |].
+ apply dmap_uni; last exact W256.dword_uni.
  by move=> x y /= same; rewrite -(twice x) -(W256.w2bitsK (Toy.public x)) same W256.w2bitsK twice.
move=> bits; rewrite supp_dmap supp_dbits //; split => [[k [_ ->]]|sized]; first exact W256.size_w2bits.
by exists (Toy.public (W256.bits2w bits)); rewrite W256.dword_fu /= twice W256.bits2wK.
qed.

lemma middle_bits a b c : 0 <= a => 0 <= b => 0 <= c => dmap (dbits (a + (b + c))) (fun x => take b (drop a x)) = dbits b.
proof.
move=> ge0_a ge0_b ge0_c; rewrite /dbits dlist_add 1,2:/# dmap_comp dmap_dprodE /(\o) /=.
rewrite -(dlet_cst (dbits a) (dlist dbool b)) 1:dbits_ll; apply in_eq_dlet => x /(supp_dlist_size _ _ _ ge0_a) size_x /=.
rewrite dlist_add // dmap_comp dmap_dprodE_swap /(\o) /= -{2}(dlet_cst (dbits c) (dlist dbool b)) 1:dbits_ll.
apply eq_dlet => // z /=; rewrite -{2}(dmap_id (dlist dbool b)).
by apply eq_dmap_in => y /(supp_dlist_size _ _ _ ge0_b) size_y /=; rewrite drop_size_cat // take_size_cat.
qed.

lemma toy_sample w : 0 <= w <= 64 => good_sample w 0%r Toy.dsample.
proof.
move=> range_w; split; first exact/dmap_ll/W256.dword_ll.
suff -> : dmap Toy.dsample (sample_bits w) = dbits w by rewrite sdistdd.
rewrite -(middle_bits 8 w (248 - w)) 1..3:/# (: 8 + (w + (248 - w)) = 256) 1:/# -toy_public_bits /Toy.dsample !dmap_comp.
apply eq_dmap => k; rewrite /(\o) /=; move: (Toy.public k) => u; apply (eq_from_nth false).
+ by rewrite size_mkseq size_take 1:/# size_drop // W256.size_w2bits /#.
move=> t; rewrite size_mkseq => range_t.
by rewrite nth_take 1,2:/# nth_drop 1,2:/# W256.get_w2bits nth_mkseq 1:/# /= nth_mkseq 1:/# /= W32u8.bits8iE 1:/#; congr => /#.
qed.
