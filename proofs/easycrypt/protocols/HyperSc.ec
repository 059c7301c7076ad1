(* The repaired HyperSC, for one receiver and for many. It is written by hand after specs/src/hypersc,
   apart from the pad, which is the extracted FExp.

   A sealed message is a tuple here and not bytes. The hashes, HKDF and the encodings are any functions. *)

require import AllCore IntDiv List.
from Jasmin require import JWord.
require import SpecBlock SpecFExp Groups.

type bytes = W8.t list.

op sha256 : bytes -> bytes.
op sha512_as_integer : bytes -> int.
op hkdf : bytes -> bytes -> Block * Gamma.
op scalar_bytes : int -> bytes.
op length_prefixed : bytes -> bytes.

op tagged (tag : int) (x : bytes) : bytes = W8.of_int tag :: x.

op hq (G : 'p group) (x : bytes) : int = sha512_as_integer x %% G.`order.

(* data ⊕ Pad(ikm, info). *)
op padded (ikm info data : bytes) : bytes = fexp_xor (hkdf ikm info).`1 (hkdf ikm info).`2 data.

op challenge (G : 'p group) (z ctx digest : bytes) : int = hq G (tagged 1 (z ++ ctx ++ digest)).

op wrap (G : 'p group) (encode : 'p -> bytes) (x_a : int) (Y_b : 'p) (seed ctx digest payload : bytes)
    : (int * int * bytes) option =
  let r = hq G (tagged 0 (scalar_bytes x_a ++ seed ++ ctx ++ digest)) in
  let z = encode (times G r Y_b) in
  let t = challenge G z ctx digest in
  if r = 0 \/ (t + x_a) %% G.`order = 0 then None
  else Some (t, (r * invm (t + x_a) G.`order) %% G.`order, padded z (tagged 2 ctx) payload).

(* `digest` recomputes D from the payload. *)
op unwrap (G : 'p group) (encode : 'p -> bytes) (x_b : int) (Y_a : 'p) (ctx : bytes) (digest : bytes -> bytes)
    (block : int * int * bytes) : bytes option =
  let (t, s, c) = block in
  let point = G.`plus (times G t G.`base) Y_a in
  let z = encode (times G ((s * x_b) %% G.`order) point) in
  let payload = padded z (tagged 2 ctx) c in
  if 0 <= t < G.`order /\ 0 < s < G.`order /\ point <> G.`identity /\ t = challenge G z ctx (digest payload)
  then Some payload else None.

op seal (G : 'p group) encode x_a Y_b seed ctx m = wrap G encode x_a Y_b seed ctx (sha256 m) m.

op open (G : 'p group) encode x_b Y_a ctx sealed = unwrap G encode x_b Y_a ctx sha256 sealed.

op message_key (x_a : int) (seed k_ctx ad m : bytes) : bytes =
  sha256 (tagged 3 (scalar_bytes x_a ++ seed ++ length_prefixed k_ctx ++ length_prefixed ad ++ sha256 m)).

op body_digest (k_m m : bytes) : bytes = sha256 (tagged 6 (k_m ++ sha256 m)).

(* One receiver's block, and the body that all share. *)
op seal_many (G : 'p group) encode x_a Y_b seed k_ctx ad ctx m =
  let k_m = message_key x_a seed k_ctx ad m in
  let body = (sha256 (tagged 4 k_m), padded k_m (tagged 5 []) m) in
  omap (fun block => (block, body)) (wrap G encode x_a Y_b seed ctx (body_digest k_m m) k_m).

op open_many (G : 'p group) encode x_b Y_a ctx block (body : bytes * bytes) : bytes option =
  let decrypt = fun k_m => padded k_m (tagged 5 []) body.`2 in
  obind (fun k_m => if body.`1 = sha256 (tagged 4 k_m) then Some (decrypt k_m) else None)
        (unwrap G encode x_b Y_a ctx (fun k_m => body_digest k_m (decrypt k_m)) block).

lemma paddedK ikm info data : padded ikm info (padded ikm info data) = data.
proof.
rewrite /padded /fexp_xor /xor_bytes !size_mkseq (: max 0 (size data) = size data) 1:#smt:(size_ge0).
apply (eq_trans _ (mkseq (nth W8.zero data) (size data))); last exact mkseq_nth.
apply eq_in_mkseq => i hi /=.
by rewrite nth_mkseq //= -W8.xorwA W8.xorwK W8.xorw0.
qed.

lemma unwrap_wrap (G : 'p group) encode x_a x_b seed ctx digest payload block : prime_order G =>
  wrap G encode x_a (multiple G x_b) seed ctx (digest payload) payload = Some block =>
  unwrap G encode x_b (multiple G x_a) ctx digest block = Some payload.
proof.
move=> ^ok @/prime_order [#] _ _ _ _ prime_q _; have gt1 := order_gt1 G ok; rewrite /wrap /=.
pose r := hq G _; pose t := challenge G _ _ _.
case: (r = 0) => //= r_ne0; case: ((t + x_a) %% G.`order = 0) => //= sum_ne0 <-.
have r_range : 0 <= r < G.`order by rewrite /r /hq /#.
have t_range : 0 <= t < G.`order by rewrite /t /challenge /hq /#.
rewrite /unwrap /=; pose s := (r * _) %% G.`order.
have undone : (s * (t + x_a)) %% G.`order = r.
+ by rewrite /s modzMml mulzA -modzMmr (mulzC (invm _ _)) mulmV //= modz_small /#.
rewrite -multipleE // 1:/# multipleD // multiple_eq0 // reduced_times_multiple //.
have -> : multiple G (s * x_b * (t + x_a)) = times G r (multiple G x_b).
+ by rewrite -undone reduced_times_multiple //; congr; ring.
have s_range : 0 < s < G.`order by have : s <> 0; [apply/negP => h; move: undone; rewrite h /= /# | rewrite /s /#].
by rewrite paddedK t_range s_range sum_ne0.
qed.

lemma open_seal (G : 'p group) encode x_a x_b seed ctx m sealed : prime_order G =>
  seal G encode x_a (multiple G x_b) seed ctx m = Some sealed =>
  open G encode x_b (multiple G x_a) ctx sealed = Some m.
proof. exact (unwrap_wrap G encode x_a x_b seed ctx sha256 m). qed.

lemma open_seal_many (G : 'p group) encode x_a x_b seed k_ctx ad ctx m block body : prime_order G =>
  seal_many G encode x_a (multiple G x_b) seed k_ctx ad ctx m = Some (block, body) =>
  open_many G encode x_b (multiple G x_a) ctx block body = Some m.
proof.
move=> ok; rewrite /seal_many /=; pose k_m := message_key _ _ _ _ _.
case _ : (wrap _ _ _ _ _ _ _ _) => //= b wrapped [<- <-].
by rewrite /open_many /= (unwrap_wrap G encode x_a x_b seed ctx _ k_m) //= paddedK.
qed.
