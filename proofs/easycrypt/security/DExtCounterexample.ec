(* Three samples of two bits, each within 1/4 of uniform, for which DExt's output with c = 2 is at least
   9/32 from uniform. The paper's Theorem 5.1 gives (b/2) (2 eps)^c = 8/32.

   The two blocks share the middle sample, so they are not independent. The event is that neither block is 1,
   and that they are equal or one is 0. It holds for 7 of the 16 outputs, and for 46 of the 64 inputs. *)

require import AllCore Bool List IntDiv Distr DBool DList SDist StdOrder.
require import SpecPrelude SpecDExt Samples Resilience DExtBound DExtKeys.

lemma mu_next_bit (F : bool list -> 'a distr) n E : 0 <= n =>
  mu (dlet (dbits (n + 1)) F) E
  = (mu (dlet (dbits n) (fun x => F (true :: x))) E + mu (dlet (dbits n) (fun x => F (false :: x))) E) / 2%r.
proof.
by move=> hn; rewrite /dbits !dlist_djoin 1,2:/# nseqS // dlet_first dletE_bool !dbool1E /#.
qed.

lemma mu_two_bits (F : bool list -> 'a distr) E :
  mu (dlet (dbits 2) F) E
  = (mu (F [false; false]) E + mu (F [true; false]) E + mu (F [false; true]) E + mu (F [true; true]) E) / 4%r.
proof. by rewrite (mu_next_bit _ 1) // !(mu_next_bit _ 0) // /dbits dlist0 // !dlet_unit /#. qed.

lemma mu_skewed (F : bool list -> 'a distr) E :
  mu (dlet skewed F) E = (2%r * mu (F [false; false]) E + mu (F [false; true]) E + mu (F [true; true]) E) / 4%r.
proof. by rewrite dlet_dmap mu_two_bits /#. qed.

lemma skewed_near : near_uniform 2 (1%r / 4%r) skewed.
proof.
split; 1: exact/dmap_ll/dbits_ll.
split; 1: by move=> x /supp_dmap [z []]; rewrite supp_dbits // /#.
apply sdist_le_ub => E; rewrite -(dlet_d_unit skewed) -(dlet_d_unit (dbits 2)).
by rewrite mu_skewed mu_two_bits !dunitE /#.
qed.

lemma small_dext (a a' b b' c c' : bool) :
  dext [[a; a']; [b; b']; [c; c']] 2 2 [0; 1; 2; 3] = Some [a ^^ b; a' ^^ b'; b ^^ c; b' ^^ c'].
proof. by rewrite dextE //= 1,2:/# /kept_bits /= !xor_of_pair. qed.

op likely (output : bool list option) : bool =
  let y = take 2 (oget output) in
  let z = drop 2 (oget output) in
  y <> [true; false] /\ z <> [true; false] /\ (y = z \/ y = [false; false] \/ z = [false; false]).

lemma likely_real :
  mu (dmap (djoin [skewed; skewed; skewed]) (fun samples => dext samples 2 2 [0; 1; 2; 3])) likely = 46%r / 64%r.
proof.
rewrite /dmap /(\o); do 3!rewrite !dlet_first !mu_skewed /=.
by rewrite djoin_nil !dlet_unit /= !small_dext !dunitE /likely /(^^).
qed.

lemma likely_uniform : mu (dmap (dbits 4) Some) likely = 28%r / 64%r.
proof.
rewrite /dmap /(\o) (mu_next_bit _ 3) // !(mu_next_bit _ 2) // !mu_two_bits /= !dunitE.
by rewrite /likely.
qed.

lemma counterexample :
  let eps = 1%r / 4%r in
  near_uniform 2 eps skewed /\
  (dext_blocks 3 2)%r / 2%r * (2%r * eps) ^ 2 = 8%r / 32%r /\
  9%r / 32%r <= sdist (dmap (djoin [skewed; skewed; skewed]) (fun samples => dext samples 2 2 [0; 1; 2; 3]))
                      (dmap (dbits 4) Some).
proof.
move=> eps; split; 1: exact skewed_near.
split; 1: by rewrite RField.expr2 /#.
by apply: (RealOrder.ler_trans _ _ _ _ (sdist_upper_bound _ _ likely)); rewrite likely_real likely_uniform /#.
qed.
