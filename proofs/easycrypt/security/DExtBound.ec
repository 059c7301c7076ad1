(* The generic extractor's output is within 1/2 C(v, c) (2 eps)^c of uniform.

   By Resilience.ec it is enough that the output is exactly uniform while fewer than c samples are biased.
   For each block there are c disjoint sets of samples, its routes, such that flipping bit t in all the
   samples of a route flips bit t of that block and of no other. Some route holds only uniform samples, so
   no flip of an output bit changes the output's distribution. *)

require import AllCore Bool List IntDiv Distr DBool DList SDist Binomial.
require import SpecPrelude SpecDExt Samples Resilience.

(* ---- The uniform distribution on k bits is the only one that no flip of a bit changes ---- *)

lemma dbits_ll w : is_lossless (dbits w).
proof. exact/dlist_ll/dbool_ll. qed.

lemma dbits_uni w : is_uniform (dbits w).
proof. exact/dlist_uni/dbool_uni. qed.

lemma supp_dbits w x : 0 <= w => x \in dbits w <=> size x = w.
proof. by move=> hw; rewrite supp_dlist // allP; smt(dbool_fu). qed.

lemma same_uniform (d e : 'a distr) :
  is_lossless d => is_lossless e => is_uniform d => is_uniform e => (forall x, x \in d <=> x \in e) => d = e.
proof.
move=> d_ll e_ll d_uni e_uni same; apply eq_distr => x; rewrite !mu1_uni_ll //.
by have -> : support d = support e by apply fun_ext => y; rewrite same.
qed.

op flip (t : int) (x : bool list) : bool list = put x t (! nth false x t).

lemma size_flip t x : size (flip t x) = size x.
proof. exact size_put. qed.

lemma nth_flip t x i : 0 <= t < size x => nth false (flip t x) i = if i = t then ! nth false x i else nth false x i.
proof. by move=> ht; rewrite nth_put /#. qed.

lemma flipK t x : flip t (flip t x) = x.
proof.
case (0 <= t < size x) => ht; 2: by rewrite /flip !put_out.
by apply (eq_from_nth false); rewrite !size_flip // => i _; rewrite !nth_flip ?size_flip /#.
qed.

lemma mu1_flip d t x : mu1 (dmap d (flip t)) x = mu1 d (flip t x).
proof. by apply (dmap1E_can d (flip t) (flip t)) => [y|y _]; exact flipK. qed.

lemma dbits_flip w t : 0 <= w => dmap (dbits w) (flip t) = dbits w.
proof.
move=> hw; apply eq_distr => x.
by rewrite mu1_flip !mu1_uni 1,2:dbits_uni !supp_dbits // size_flip.
qed.

lemma flips_to_uniform (d : bool list distr) k :
  0 <= k => is_lossless d => (forall x, x \in d => size x = k) =>
  (forall t, 0 <= t < k => dmap d (flip t) = d) => d = dbits k.
proof.
move=> hk d_ll sized stable.
have agree : forall n, 0 <= n => n <= k => forall x y, size x = k => size y = k =>
  (forall i, n <= i < k => nth false x i = nth false y i) => mu1 d x = mu1 d y.
+ elim => [|n hn ih] le_k x y hx hy rest.
  + by have -> // : x = y by apply (eq_from_nth false) => /#.
  case (nth false x n = nth false y n) => [same|other]; 1: by apply ih => /#.
  rewrite -{1}(stable n) 1:/# mu1_flip; apply ih; rewrite ?size_flip; 1..3: smt().
  by move=> i hi; rewrite nth_flip /#.
have {agree} flat : forall x y, size x = k => size y = k => mu1 d x = mu1 d y.
+ by move=> x y hx hy; apply (agree k) => /#.
have [z [z_in _]] := neq0_mu d predT _; 1: by rewrite d_ll.
by apply same_uniform; rewrite ?dbits_ll ?dbits_uni //; smt(supp_dbits).
qed.

(* ---- Parities ---- *)

op parity (f : int -> bool) (n : int) : bool = foldl (fun b i => b ^^ f i) false (range 0 n).

lemma parity0 f : parity f 0 = false.
proof. by rewrite /parity range_geq. qed.

lemma parityS f n : 0 <= n => parity f (n + 1) = parity f n ^^ f n.
proof. by move=> hn; rewrite /parity rangeSr // foldl_rcons. qed.

lemma parity_xor f g h n :
  0 <= n => (forall i, 0 <= i < n => h i = f i ^^ g i) => parity h n = parity f n ^^ parity g n.
proof. by elim: n => [|n hn ih] sum; [rewrite !parity0 | rewrite !parityS // ih /#]. qed.

lemma parity_single a p n : 0 <= n => parity (fun i => i = a /\ p) n = (0 <= a < n /\ p).
proof. by elim: n => [|n hn ih]; [rewrite parity0 /# | rewrite parityS // ih /#]. qed.

lemma xor_of_groupE samples start c t :
  xor_of_group samples start c t = parity (fun i => nth false (nth [] samples (start + i)) t) c.
proof. by []. qed.

(* ---- Routes ---- *)

(* The route of block j on which sample p lies, or -1, where s is the stride. A route keeps one residue
   modulo s. It runs from the block to the first sample, or to the last, or is one sample that only this
   block reads. *)
op route (c s j p : int) : int =
  if p %% s < c - s then (if p %/ s <= j then p %% s else p %% s + s)
  else if p %/ s = j then p %% s else -1.

lemma route_parity c s j r i : 0 < s <= c <= 2 * s => 0 <= r < c =>
  parity (fun k => route c s j (i * s + k) = r) c = (i = j).
proof.
move=> hs hr; pose m := if r < s then r else r - s.
pose near := if s <= r then j < i else if r < c - s then i <= j else i = j.
pose far := if s <= r then j <= i else i < j.
rewrite (parity_xor (fun k => k = m /\ near) (fun k => k = m + s /\ far)) 1:/#; 2: by rewrite !parity_single /#.
move=> k hk /=; rewrite /route; case (k < s) => low.
+ by rewrite modzMDl divzMDl 1:/# pmod_small 1:/# pdiv_small /#.
have -> : i * s + k = (i + 1) * s + (k - s) by ring.
by rewrite modzMDl divzMDl 1:/# pmod_small 1:/# pdiv_small /#.
qed.

lemma free_class (class : int -> int) (u : 'a) ds c : count (predC1 u) ds < c =>
  exists r, 0 <= r < c /\ forall p, 0 <= p < size ds => class p = r => nth u ds p = u.
proof.
move=> few; pose biased := filter (fun p => nth u ds p <> u) (range 0 (size ds)).
have size_biased : size biased = count (predC1 u) ds.
+ by rewrite size_filter -{3}(map_nth_range u ds) count_map.
have /hasP [r [/mem_range hr @/predC free]] : has (predC (mem (map class biased))) (range 0 c).
+ rewrite has_predC; apply/negP => /allP taken; have := uniq_leq_size _ _ (range_uniq 0 c) taken.
  by rewrite size_map size_range /#.
exists r; rewrite hr /= => p hp on_route; apply: contraR free => other.
by apply/mapP; exists p; rewrite mem_filter mem_range /#.
qed.

(* ---- Flipping a route ---- *)

lemma djoin_stable (x0 : 'a distr) (f : int -> 'a -> 'a) ds m :
  (forall p, 0 <= p < size ds => dmap (nth x0 ds p) (f (m + p)) = nth x0 ds p) =>
  dmap (djoin ds) (fun xs => mapi_rec f xs m) = djoin ds.
proof.
elim: ds m => [|d ds ih] m stable; 1: by rewrite djoin_nil dmap_dunit.
have /= first := stable 0 _; 1: smt(size_ge0).
have rest := ih (m + 1) _; 1: by move=> p hp; have := stable (p + 1) _; smt().
by rewrite djoin_cons /= -{2}first -{2}rest dmap_dprod !dmap_comp.
qed.

lemma nth_djoin (x0 : 'a) d0 ds xs p : xs \in djoin ds => 0 <= p < size ds => nth x0 xs p \in nth d0 ds p.
proof.
move=> /supp_djoin [sizes /(all_nthP _ _ (d0, x0)) inside] hp.
by have := inside p _; [rewrite size_zip /# | rewrite nth_zip].
qed.

(* The bits at the positions `kept`, whatever the samples' sizes. *)
op kept_bits (w c : int) (kept : int list) (samples : bool list list) : bool list =
  map (fun p => xor_of_group samples (p %/ w * div_ceil c 2) c (p %% w)) kept.

lemma group_inside v c w p : 0 < c => 0 <= w => 0 <= p < dext_blocks v c * w =>
  0 < w /\ 0 <= p %/ w * div_ceil c 2 <= v - c.
proof.
move=> hc hw hp; have w_gt0 : 0 < w by smt().
have s_gt0 : 0 < div_ceil c 2 by smt().
have : p %/ w < dext_blocks v c by rewrite ltz_divLR /#.
rewrite ltzS lez_divRL //; have := divz_ge0 p w w_gt0.
by move: (p %/ w) (div_ceil c 2) s_gt0; smt().
qed.

lemma flip_output ds w c kept i :
  0 < c => 0 <= w => uniq kept => (forall p, p \in kept => 0 <= p < dext_blocks (size ds) c * w) =>
  count (predC1 (dbits w)) ds < c => 0 <= i < size kept =>
  dmap (dmap (djoin ds) (kept_bits w c kept)) (flip i) = dmap (djoin ds) (kept_bits w c kept).
proof.
move=> hc hw distinct exist few hi; pose s := div_ceil c 2; pose j := nth 0 kept i %/ w; pose t := nth 0 kept i %% w.
have [r [hr free]] := free_class (route c s j) (dbits w) ds c few.
pose f p x := if route c s j p = r then flip t x else x.
rewrite -{2}(djoin_stable (dbits w) f ds 0).
+ move=> p hp @/f /=; case (route c s j p = r) => on_route; 2: exact dmap_id.
  by rewrite free // dbits_flip.
rewrite !dmap_comp; apply eq_dmap_in => xs xs_in @/(\o) /=; rewrite -/(mapi f xs).
have size_xs := supp_djoin_size _ _ xs_in.
apply (eq_from_nth false); rewrite size_flip !size_map // => n hn.
rewrite nth_flip 1:size_map // !(nth_map 0) //= -/s.
have [w_gt0 inside] := group_inside (size ds) c w (nth 0 kept n) hc hw _; 1: exact/exist/mem_nth.
have -> : (n = i) = (nth 0 kept n %/ w = j /\ nth 0 kept n %% w = t).
+ rewrite eq_iff; split => [-> //|[same_j same_t]].
  rewrite -(index_uniq 0 n kept) // -(index_uniq 0 i kept) //.
  by rewrite (divz_eq (nth 0 kept n) w) same_j same_t -divz_eq.
have ht : 0 <= t < w by smt(modz_ge0 ltz_pmod).
move: inside; rewrite -/s; move: (nth 0 kept n %/ w) (nth 0 kept n %% w) => j' t' inside.
rewrite !xor_of_groupE.
rewrite (parity_xor (fun k => nth false (nth [] xs (j' * s + k)) t')
  (fun k => route c s j (j' * s + k) = r /\ t' = t)
  (fun k => nth false (nth [] (mapi f xs) (j' * s + k)) t')) 1:/#.
+ move=> k hk /=; have : 0 <= j' * s + k < size ds by smt().
  move: (j' * s + k) => p hp; rewrite (nth_mapi []) 1:/# /f; case (route c s j p = r) => on_route; 2: smt().
  have := nth_djoin [] (dbits w) ds xs p xs_in hp; rewrite free // supp_dbits // => sized.
  by rewrite nth_flip 1:/#; case (t' = t).
case (t' = t) => _ /=; 1: by rewrite route_parity 1:/# //; case (j' = j).
by have /= -> := parity_single 0 false c _; smt().
qed.

lemma kept_bits_bound ds w c kept eps :
  0 < c => 0 <= w => uniq kept => (forall p, p \in kept => 0 <= p < dext_blocks (size ds) c * w) =>
  (forall d, d \in ds => is_lossless d /\ sdist d (dbits w) <= eps) =>
  sdist (dmap (djoin ds) (kept_bits w c kept)) (dbits (size kept))
    <= 1%r / 2%r * (bin (size ds) c)%r * (2%r * eps) ^ c.
proof.
move=> hc hw distinct exist close; apply (resilient_bound (dbits w)) => //; 1: exact dbits_ll.
move=> es sizes /allP es_ll few; rewrite dlet_dunit; apply flips_to_uniform.
+ exact size_ge0.
+ exact/dmap_ll/djoin_ll.
+ by move=> x /supp_dmap [xs [_ ->]]; rewrite size_map.
by move=> i hi; apply flip_output; rewrite ?sizes.
qed.

(* ---- The specification's extractor ---- *)

lemma dextE samples w c kept :
  0 < c < size samples => (forall i, 0 <= i < size samples => size (nth [] samples i) = w) =>
  (forall p, p \in kept => 0 <= p < dext_blocks (size samples) c * w) =>
  dext samples w c kept = Some (kept_bits w c kept samples).
proof.
move=> hc sized exist; have {exist} exist : forall i, 0 <= i < size kept =>
  0 <= nth 0 kept i < dext_blocks (size samples) c * w by move=> i hi; exact/exist/mem_nth.
rewrite /dext /= -/(dext_blocks (size samples) c) ifF.
+ by rewrite negb_or hasPn; smt(mem_range).
rewrite ifF; 1: by rewrite hasPn; smt(mem_range).
congr; rewrite /kept_bits -{3}(mkseq_nth 0 kept) map_mkseq; apply eq_in_mkseq => i hi /=.
by rewrite nth_mkseq 1:exist.
qed.

lemma generic_bound ds w c kept eps :
  0 < c < size ds => all (near_uniform w eps) ds =>
  uniq kept => all (fun p => 0 <= p < dext_blocks (size ds) c * w) kept =>
  sdist (dmap (djoin ds) (fun samples => dext samples w c kept)) (dmap (dbits (size kept)) Some)
    <= 1%r / 2%r * (bin (size ds) c)%r * (2%r * eps) ^ c.
proof.
move=> hc /allP near distinct /allP /= exist.
have hw : 0 <= w.
+ have [d_ll [sized _]] := near (nth witness ds 0) _; 1: by apply mem_nth => /#.
  by have := neq0_mu (nth witness ds 0) predT; rewrite d_ll; smt(size_ge0).
rewrite (eq_dmap_in _ _ (Some \o kept_bits w c kept)).
+ move=> xs xs_in /=; apply dextE; rewrite (supp_djoin_size _ _ xs_in) // => i hi.
  have [_ [sized _]] := near (nth witness ds i) _; 1: exact mem_nth.
  exact/sized/nth_djoin.
rewrite -dmap_comp; apply (StdOrder.RealOrder.ler_trans _ _ _ (sdist_dmap _ _ _)).
by have := kept_bits_bound ds w c kept eps _ hw distinct exist _ => [/#|d /near @/near_uniform|].
qed.
