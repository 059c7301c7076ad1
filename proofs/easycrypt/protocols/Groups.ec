(* Commutative groups, written additively, with a base point of prime order.

   The laws are a premise of each theorem and not axioms. The group may be larger than what the base
   point generates, as edwards25519 is. *)

require import AllCore IntDiv Bool.

type 'p group = { plus : 'p -> 'p -> 'p; minus : 'p -> 'p; identity : 'p; base : 'p; order : int }.

(* k·P, for k >= 0. *)
op times (G : 'p group) (k : int) (P : 'p) : 'p = iter k (G.`plus P) G.`identity.

op prime_order (G : 'p group) : bool =
     associative G.`plus /\ commutative G.`plus /\ left_id G.`identity G.`plus
  /\ (forall P, G.`plus P (G.`minus P) = G.`identity)
  /\ prime G.`order
  /\ (forall k, 0 <= k => (times G k G.`base = G.`identity <=> G.`order %| k)).

(* k·B for any integer k. *)
op multiple (G : 'p group) (k : int) : 'p = times G (k %% G.`order) G.`base.

lemma times0 (G : 'p group) P : times G 0 P = G.`identity.
proof. exact iter0. qed.

lemma timesS (G : 'p group) k P : 0 <= k => times G (k + 1) P = G.`plus P (times G k P).
proof. exact iterS. qed.

lemma order_gt1 (G : 'p group) : prime_order G => 1 < G.`order.
proof. by move=> @/prime_order [#] _ _ _ _ /gt1_prime. qed.

lemma timesD (G : 'p group) a b P : prime_order G => 0 <= a => 0 <= b =>
  times G (a + b) P = G.`plus (times G a P) (times G b P).
proof.
move=> @/prime_order [#] assoc _ id _ _ _ + ge0_b; elim: a => [|a ge0_a ih]; first by rewrite times0 id.
by rewrite addzAC !timesS 1,2:/# ih assoc.
qed.

lemma multipleE (G : 'p group) k : prime_order G => 0 <= k => multiple G k = times G k G.`base.
proof.
move=> ^ok @/prime_order [#] _ _ id _ _ zero ge0_k; have gt1 := order_gt1 G ok.
have ge0 : 0 <= k %/ G.`order * G.`order by smt().
rewrite {2}(divz_eq k G.`order) timesD // 1:/#.
by have [_ ->] := zero _ ge0; [apply/dvdz_mull/dvdzz | rewrite id].
qed.

lemma multipleD (G : 'p group) a b : prime_order G => G.`plus (multiple G a) (multiple G b) = multiple G (a + b).
proof.
move=> ok; have gt1 := order_gt1 G ok.
by rewrite {1 2}/multiple -timesD // 1,2:/# -multipleE // 1:/# /multiple modzDm.
qed.

lemma multiple0 (G : 'p group) : multiple G 0 = G.`identity.
proof. exact times0. qed.

lemma times_multiple (G : 'p group) a b : prime_order G => 0 <= a => times G a (multiple G b) = multiple G (a * b).
proof.
move=> ok; elim: a => [|a ge0_a ih]; first by rewrite times0 multiple0.
by rewrite timesS // ih multipleD //; congr; ring.
qed.

lemma reduced_times_multiple (G : 'p group) a b : prime_order G =>
  times G (a %% G.`order) (multiple G b) = multiple G (a * b).
proof. by move=> ok; have gt1 := order_gt1 G ok; rewrite times_multiple // 1:/# /multiple modzMml. qed.

lemma minus_multiple (G : 'p group) a : prime_order G => G.`minus (multiple G a) = multiple G (-a).
proof.
move=> ^ok @/prime_order [#] assoc comm id inv _ _.
have := assoc (multiple G (-a)) (multiple G a) (G.`minus (multiple G a)).
by rewrite inv multipleD //= multiple0 comm !id => ->.
qed.

lemma multiple_eq0 (G : 'p group) a : prime_order G => multiple G a = G.`identity <=> a %% G.`order = 0.
proof. by move=> ^ok @/prime_order [#] _ _ _ _ _ zero; have gt1 := order_gt1 G ok; rewrite zero 1:/# dvdzE modz_mod. qed.

(* The premise can be met. *)
lemma two_elements : prime_order {| plus = (^^); minus = idfun; identity = false; base = true; order = 2 |}.
proof.
rewrite /prime_order /=; do 4! (split; first smt()); split; first by split => // q /#.
by elim => [|k ge0_k]; [rewrite times0 | rewrite timesS //= /#].
qed.
