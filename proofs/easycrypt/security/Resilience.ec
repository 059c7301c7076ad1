(* A function whose output does not change while fewer than c of its v independent inputs are biased is
   within 1/2 C(v, c) (2 eps)^c of that output when all of them are biased by eps.

   The proof is by induction on the inputs. Write the first as uniform + D, where D sums to 0 and has
   L1 norm at most 2 eps. The uniform part leaves a function of v - 1 inputs with the same c. Each value
   of the input leaves one with c - 1, which D weighs. Pascal's rule adds the two. *)

require import AllCore List Distr RealSeries SDist Binomial StdOrder.
import RField RealOrder.

(* The randomised function F maps v independent inputs to `target` if fewer than c differ from u. *)
op resilient (u : 'a distr) (v c : int) (F : 'a list -> 'b distr) (target : 'b distr) : bool =
  forall ds, size ds = v => all is_lossless ds => count (predC1 u) ds < c => dlet (djoin ds) F = target.

lemma dlet_first (d : 'a distr) ds (F : 'a list -> 'b distr) :
  dlet (djoin (d :: ds)) F = dlet d (fun x => dlet (djoin ds) (fun xs => F (x :: xs))).
proof.
rewrite djoin_cons /= dmap_dprodE dlet_dlet; apply eq_dlet => // x /=.
by rewrite dlet_dmap.
qed.

lemma dlet_first_last (d : 'a distr) ds (F : 'a list -> 'b distr) :
  dlet (djoin (d :: ds)) F = dlet (djoin ds) (fun xs => dlet d (fun x => F (x :: xs))).
proof. by rewrite dlet_first (dlet_swap d (djoin ds) (fun x xs => F (x :: xs))). qed.

(* A bias of eps moves the mean of a quantity that stays within r of m by at most 2 eps r. *)
lemma bias_moves_mean (d u : 'a distr) (K : 'a -> 'b distr) E m r eps :
  is_lossless d => is_lossless u => sdist d u <= eps => (forall x, `|mu (K x) E - m| <= r) =>
  `|mu (dlet d K) E - mu (dlet u K) E| <= 2%r * eps * r.
proof.
move=> d_ll u_ll close near; have r_ge0 : 0%r <= r by have := near witness; smt().
pose D x := mu1 d x - mu1 u x.
have sum_D : summable D by apply summableD; [exact summable_mu1 | exact/summableN/summable_mu1].
have weighed : forall (e : 'a distr), summable (fun x => mu1 e x * mu (K x) E).
+ by move=> e; apply summable_mu1_wght => x /=; exact mu_bounded.
have centred : summable (fun x => D x * (mu (K x) E - m)).
+ by apply (summableM_bound (r + 1%r)) => // [/#|x /=]; have := near x; smt().
have -> : mu (dlet d K) E - mu (dlet u K) E = sum (fun x => D x * (mu (K x) E - m)) + sum (fun x => m * D x).
+ rewrite -sumD //; 1: exact summableZ.
  by rewrite !dletE -sumB 1,2:weighed; apply eq_sum => x @/D /=; ring.
have -> /= : sum (fun x => m * D x) = 0%r.
+ by rewrite sumZ sumB 1,2:summable_mu1 -!weightE d_ll u_ll.
apply (ler_trans _ _ _ (ler_norm_sum _ centred)) => /=.
apply (ler_trans (sum (fun x => `|D x| * r))).
+ apply ler_sum_pos => [x /=|]; 1: by rewrite normr_ge0 /= normrM ler_wpmul2l 1:normr_ge0 near.
  by apply (summableM_bound (r + 1%r)); [smt() | exact summable_norm | smt()].
rewrite sumZr ler_wpmul2r //; move: close; rewrite sdist_tvd d_ll u_ll /D /=; smt().
qed.

(* With c = 0 nothing is known, and a probability is within 1/2 of 1/2. *)
lemma resilient_event (u : 'a distr) (target : 'b distr) eps E ds :
  is_lossless u => (forall d, d \in ds => is_lossless d /\ sdist d u <= eps) =>
  forall c F, 0 <= c => resilient u (size ds) c F target =>
  `|mu (dlet (djoin ds) F) E - (if c = 0 then 1%r / 2%r else mu target E)|
    <= 1%r / 2%r * (bin (size ds) c)%r * (2%r * eps) ^ c.
proof.
move=> u_ll; elim: ds => [|d ds ih] close c F c_ge0 resil.
+ case (c = 0) => [->|c_gt0]; 1: by rewrite bin0 // expr0; smt(mu_bounded).
  by rewrite (resil []) //= 1:/# bin0n c_gt0 /b2i.
case (c = 0) => [->|c_gt0]; 1: by rewrite bin0 ?expr0; smt(size_ge0 mu_bounded).
have [d_ll d_close] := close d _; 1: done.
have rest : forall e, e \in ds => is_lossless e /\ sdist e u <= eps by move=> e e_in; apply close; right.
have := ih rest c (fun xs => dlet u (fun x => F (x :: xs))) c_ge0 _.
+ by move=> es size_es es_ll few; rewrite -dlet_first_last; apply resil; rewrite /= ?size_es ?u_ll.
rewrite c_gt0 -dlet_first_last !dlet_first.
have := bias_moves_mean d u (fun x => dlet (djoin ds) (fun xs => F (x :: xs))) E
  (if c - 1 = 0 then 1%r / 2%r else mu target E)
  (1%r / 2%r * (bin (size ds) (c - 1))%r * (2%r * eps) ^ (c - 1)) eps d_ll u_ll d_close _.
+ move=> x; apply (ih rest (c - 1)) => [/#|es size_es es_ll few].
  rewrite -(resil (dunit x :: es)); 4: by rewrite dlet_first dlet_unit.
  + by rewrite /= size_es.
  + by split; [exact dunit_ll | exact es_ll].
  by move: few => /=; move: (count _ _) (predC1 _ _) => k other /#.
have -> : bin (size (d :: ds)) c = bin (size ds) c + bin (size ds) (c - 1).
+ by rewrite /= addzC; apply (binSn (size ds) (c - 1)); smt(size_ge0).
have -> : (2%r * eps) ^ c = 2%r * eps * (2%r * eps) ^ (c - 1) by rewrite -exprS /#.
rewrite fromintD; move: (mu _ E) (mu _ E) (mu target E) (bin _ _)%r (bin _ _)%r ((2%r * eps) ^ (c - 1)) => p p' m a b e.
smt().
qed.

lemma resilient_bound (u : 'a distr) (f : 'a list -> 'b) target c eps ds :
  is_lossless u => 0 < c => (forall d, d \in ds => is_lossless d /\ sdist d u <= eps) =>
  resilient u (size ds) c (dunit \o f) target =>
  sdist (dmap (djoin ds) f) target <= 1%r / 2%r * (bin (size ds) c)%r * (2%r * eps) ^ c.
proof.
move=> u_ll c_gt0 close resil; apply sdist_le_ub => E.
by have := resilient_event u target eps E ds u_ll close c (dunit \o f) _ resil; [smt() | rewrite (: c <> 0) 1:/#].
qed.
