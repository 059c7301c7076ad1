(* The identities that proofs/cryptoverif/hypersc/primitives.ocvl declares, under the same names.

   A group of prime order q is the integers modulo q, so a point is written as its logarithm: P is 1,
   and both exp and mult are mul. All follows from three facts: multiplying by a unit can be undone,
   it distributes over add, and sub undoes add. *)

require import AllCore IntDiv.

op scalar (q t : int) = 0 <= t < q.
op nonzero (q x : int) = 0 < x < q.

op mul (q a b : int) = a * b %% q.
op div (q r u : int) = mul q r (invm u q).
op add (q t x : int) = if (t + x) %% q = 0 then t else (t + x) %% q.
op sub (q t w : int) = if w = t then q - t else if t < w then w - t else w - t + q.

op shift (q t Y K : int) = add q (mul q t Y) K.
op spread (q s t Y K : int) = mul q (shift q t Y K) s.
op strip (q s t Y W : int) = sub q (mul q t Y) (div q W s).
op commitment (q s t Y : int) = spread q s t 1 Y.

lemma mulC q a b : mul q a b = mul q b a.
proof. by rewrite /mul mulzC. qed.

lemma mulA q a b c : mul q (mul q a b) c = mul q a (mul q b c).
proof. by rewrite /mul modzMml modzMmr mulzA. qed.

lemma mul1 q a : scalar q a => mul q a 1 = a.
proof. by move=> range; rewrite /mul /= pmod_small. qed.

lemma mul0 q a : mul q 0 a = 0.
proof. by rewrite /mul. qed.

lemma mul_scalar q a b : prime q => scalar q (mul q a b).
proof. by move=> /gt1_prime gt1; rewrite /scalar /mul modz_ge0 1:/# ltz_pmod /#. qed.

lemma mul_inverse q u : prime q => nonzero q u => mul q u (invm u q) = 1.
proof. by move=> ok unit_u; apply/mulmV => //; rewrite pmod_small /#. qed.

lemma div_mul q a u : prime q => scalar q a => nonzero q u => div q (mul q a u) u = a.
proof. by move=> ok range unit_u; rewrite /div mulA mul_inverse // mul1. qed.

lemma mul_div q a u : prime q => scalar q a => nonzero q u => mul q (div q a u) u = a.
proof. by move=> ok range unit_u; rewrite /div mulA (mulC q _ u) mul_inverse // mul1. qed.

lemma mul_injective q a b u : prime q => scalar q a => scalar q b => nonzero q u =>
  (mul q a u = mul q b u) = (a = b).
proof. by move=> ok ra rb unit_u; have := div_mul q a u ok ra unit_u; have /# := div_mul q b u ok rb unit_u. qed.

lemma mul_nonzero q a u : prime q => nonzero q a => nonzero q u => nonzero q (mul q a u).
proof.
move=> ok unit_a unit_u; have := mul_injective q a 0 u ok _ _ unit_u; 1,2: smt().
by rewrite mul0; have /# := mul_scalar q a u ok.
qed.

lemma addE q t x : scalar q t => nonzero q x =>
  add q t x = if t + x = q then t else if t + x < q then t + x else t + x - q.
proof.
move=> range unit_x; rewrite /add; case: (t + x < q) => small; first by rewrite pmod_small /#.
by rewrite -(modzMDr (-1)) pmod_small /#.
qed.

lemma add_nonzero q t x : scalar q t => nonzero q x => nonzero q (add q t x).
proof. by move=> range unit_x; rewrite addE // /#. qed.

lemma mul_add q t x u : prime q => nonzero q u => mul q (add q t x) u = add q (mul q t u) (mul q x u).
proof.
move=> ok unit_u; have gt1 := gt1_prime q ok; rewrite /add.
have -> : (mul q t u + mul q x u) %% q = mul q ((t + x) %% q) u by rewrite /mul modzDm modzMml mulzDl.
have := mul_injective q ((t + x) %% q) 0 u ok _ _ unit_u; 1,2: smt().
by rewrite mul0 => ->; case: ((t + x) %% q = 0).
qed.

(* The functions stay within the types that the model gives them. *)
lemma shift_nonzero q t Y K : prime q => nonzero q K => nonzero q (shift q t Y K).
proof. by move=> ok; apply/add_nonzero/mul_scalar. qed.

lemma spread_nonzero q s t Y K : prime q => nonzero q s => nonzero q K => nonzero q (spread q s t Y K).
proof. by move=> ok unit_s unit_K; apply/mul_nonzero => //; apply/shift_nonzero. qed.

lemma div_nonzero q r u : prime q => nonzero q r => nonzero q u => nonzero q (div q r u).
proof.
move=> ok unit_r unit_u; have restored : mul q (div q r u) u = r by apply/mul_div => /#.
by have := mul0 q u; have := mul_scalar q r (invm u q) ok; rewrite -/(div q r u) /#.
qed.

lemma strip_nonzero q s t Y W : prime q => nonzero q s => nonzero q W => nonzero q (strip q s t Y W).
proof.
move=> ok unit_s unit_W; have := div_nonzero q W s ok unit_W unit_s; have := mul_scalar q t Y ok.
by rewrite /strip; move: (mul q t Y) (div q W s) => /#.
qed.

(* With mul_injective, this gives every bound of 1/(q − 1), and that commitment is one-to-one in s. *)
lemma spread_injective q s s' t Y K : prime q => nonzero q s => nonzero q s' => nonzero q K =>
  (spread q s t Y K = spread q s' t Y K) = (s = s').
proof.
move=> ok unit_s unit_s' unit_K; rewrite /spread !(mulC q (shift q t Y K)).
by apply/mul_injective => //; [smt() | smt() | apply/shift_nonzero].
qed.

lemma sender_Z q r t x Y : prime q => nonzero q r => scalar q t => nonzero q x => nonzero q Y =>
  spread q (div q r (add q t x)) t Y (mul q Y x) = mul q Y r.
proof.
move=> ok unit_r range unit_x unit_Y; rewrite /spread /shift (mulC q Y x) -mul_add //.
by rewrite (mulC q _ Y) mulA (mulC q (add q t x)) mul_div //; [smt() | apply/add_nonzero].
qed.

lemma receiver_Z q s t x Y : prime q => nonzero q x =>
  mul q (shift q t 1 Y) (mul q s x) = spread q s t (mul q 1 x) (mul q Y x).
proof. by move=> ok unit_x; rewrite /spread /shift -(mulA q t) -mul_add // mulA (mulC q x). qed.

lemma same_Z q s t Y s' t' Y' x : prime q => nonzero q x =>
  (spread q s t (mul q 1 x) (mul q Y x) = spread q s' t' (mul q 1 x) (mul q Y' x))
  = (commitment q s t Y = commitment q s' t' Y').
proof. by move=> ok unit_x; rewrite -!receiver_Z // -!mulA mul_injective // mul_scalar. qed.

lemma solve_Z q W s t Y K : prime q => nonzero q W => nonzero q s => nonzero q K =>
  (W = spread q s t Y K) = (strip q s t Y W = K).
proof.
move=> ok unit_W unit_s unit_K; have range := mul_scalar q t Y ok.
have restored : mul q (div q W s) s = W by apply/mul_div => /#.
have quotient := div_nonzero q W s ok unit_W unit_s.
rewrite -{1}restored /spread mul_injective //; [smt() | by have /# := shift_nonzero q t Y K ok unit_K |].
by rewrite /strip /shift addE // /sub; move: range quotient unit_K; move: (mul q t Y) (div q W s) => /#.
qed.
