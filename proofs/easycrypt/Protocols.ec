(* The algebra of MuDH and HyperSC, in any commutative group whose base point has prime order.

   The definitions are in protocols/, and are written by hand after the specifications, without byte
   encodings, length checks or MuDH's refusals. `multiple G k` is k times the base point. *)

require import AllCore Groups MuDh HyperSc.

lemma some_group_has_prime_order : exists (G : bool group), prime_order G.
proof. by exists {| plus = Bool.(^^); minus = idfun; identity = false; base = true; order = 2 |}; exact two_elements. qed.

(* Both roles compute the same Z, for all keys and weights, with a one-time prekey or without. *)
lemma mudh_agreement (G : 'p group) even a ik_a ek_a ik_b spk_b opk_b : prime_order G =>
  let public = lift G even in let secret = scalar G even in
    initiator G a (secret ik_a) (secret ek_a) (public ik_b) (public spk_b) (omap public opk_b)
  = responder G a (secret ik_b) (secret spk_b) (omap secret opk_b) (public ik_a) (public ek_a).
proof. exact (agreement G even a ik_a ek_a ik_b spk_b opk_b). qed.

(* Whatever is sealed opens to its message. *)
lemma hypersc_correct (G : 'p group) encode x_a x_b seed ctx m sealed : prime_order G =>
  seal G encode x_a (multiple G x_b) seed ctx m = Some sealed =>
  open G encode x_b (multiple G x_a) ctx sealed = Some m.
proof. exact open_seal. qed.

lemma hypersc_correct_for_many (G : 'p group) encode x_a x_b seed k_ctx ad ctx m block body : prime_order G =>
  seal_many G encode x_a (multiple G x_b) seed k_ctx ad ctx m = Some (block, body) =>
  open_many G encode x_b (multiple G x_a) ctx block body = Some m.
proof. exact open_seal_many. qed.
