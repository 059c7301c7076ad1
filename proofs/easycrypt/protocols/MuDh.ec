(* MuDH's sum, for both roles. It is written by hand after specs/src/mudh, and not extracted.

   An X25519 key fixes a point only up to its sign. `even` says whether a point's x is even: the peer
   lifts the key to the even point, and the owner negates the scalar to match. *)

require import AllCore IntDiv.
require import Groups.

op lift (G : 'p group) (even : 'p -> bool) (k : int) : 'p =
  if even (multiple G k) then multiple G k else G.`minus (multiple G k).

op scalar (G : 'p group) (even : 'p -> bool) (k : int) : int =
  (if even (multiple G k) then k else -k) %% G.`order.

(* k·P, with k reduced first. *)
op term (G : 'p group) (k : int) (P : 'p) : 'p = times G (k %% G.`order) P.

type weights = { a1 : int; a2 : int; a3 : int; a4 : int }.

op initiator (G : 'p group) (a : weights) (ik_a ek_a : int) (IK_B SPK_B : 'p) (OPK_B : 'p option) : 'p =
  let sum = G.`plus (term G (a.`a1 * ik_a + a.`a3 * ek_a) SPK_B) (term G (a.`a2 * ek_a) IK_B) in
  times G 8 (oapp (fun OPK => G.`plus sum (term G (a.`a4 * ek_a) OPK)) sum OPK_B).

op responder (G : 'p group) (a : weights) (ik_b spk_b : int) (opk_b : int option) (IK_A EK_A : 'p) : 'p =
  times G 8 (G.`plus (term G (a.`a1 * spk_b) IK_A)
                     (term G (a.`a2 * ik_b + a.`a3 * spk_b + a.`a4 * odflt 0 opk_b) EK_A)).

lemma lift_scalar (G : 'p group) even : prime_order G => lift G even = fun k => multiple G (scalar G even k).
proof.
move=> ok; apply fun_ext => k; rewrite /lift /scalar minus_multiple //.
by case: (even _); rewrite /multiple modz_mod.
qed.

lemma agreement (G : 'p group) even a ik_a ek_a ik_b spk_b opk_b : prime_order G =>
  let public = lift G even in let secret = scalar G even in
    initiator G a (secret ik_a) (secret ek_a) (public ik_b) (public spk_b) (omap public opk_b)
  = responder G a (secret ik_b) (secret spk_b) (omap secret opk_b) (public ik_a) (public ek_a).
proof.
move=> ok; rewrite lift_scalar // /initiator /responder /term.
by case: opk_b => [|opk_b] /=; rewrite !reduced_times_multiple // !multipleD //; do 2! congr; ring.
qed.
