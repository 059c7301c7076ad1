(* skye_dext, in both back ends, terminates and returns what the specification's `extract` does.

   The proof is for the AES-NI module. The VAES module has the same procedures, and `sim` carries the
   result over. The loops of check_samples each keep "the status is the cause if a test so far hit". *)

require import AllCore IntDiv List.
from Jasmin require import JModel_x86.
require import SpecPrelude SpecBlock SpecDExt SpecSkye BArray16 Addresses Conventions DextWords.
require Aesni Vaes.

lemma has_range_next (P : int -> bool) n :
  0 <= n => has P (range 0 (n + 1)) = (has P (range 0 n) \/ P n).
proof. by move=> hn; rewrite rangeSr // -cats1 has_cat. qed.

lemma refuse_if_zero_correct s v c :
  hoare [Aesni.M.refuse_if_zero : arg = (s, v, c) ==> res = if v = W256.zero then W64.of_int c else s].
proof. by proc; auto => />; rewrite /VPTEST_256 /= /ZF_of. qed.

op verdict (d : Sample list) = if has_zero d then 2 else if has_repeat d then 3 else 0.

(* The tests inside has_zero and has_repeat. *)
op blank (d : Sample list) i = nth [] d i = nseq 32 W8.zero.
op same (d : Sample list) i j = nth [] d j = nth [] d i.
op repeats (d : Sample list) i = has (same d i) (range 0 i).

lemma check_samples_correct m p n d :
  0 <= n => to_uint p + 32 * n <= W64.modulus => d = samples_at m (to_uint p) n =>
  hoare [Aesni.M.check_samples : Glob.mem = m /\ arg = (p, n) ==> res = W64.of_int (verdict d)].
proof.
move=> hn /= fits def_d.
have size_d : size d = n by rewrite def_d size_mkseq /#.
have sample : forall i, 0 <= i < n => nth [] d i = sample_at m (to_uint (p + W64.of_int (32 * i))).
+ by move=> i hi; rewrite def_d nth_mkseq // to_uint_add; smt(to_uint_range).
clear def_d fits; proc.
while (Glob.mem = m /\ samples = p /\ inc = n /\ 0 <= i <= n /\
       status = W64.of_int (if has (blank d) (range 0 i) then 2 else if has_repeat d then 3 else 0)).
+ wp; ecall (refuse_if_zero_correct status x 2); auto => /> &hr ge0 _ lt.
  by rewrite is_zero -sample // has_range_next // /#.
wp; while (Glob.mem = m /\ samples = p /\ inc = n /\ 0 <= i <= n /\
           status = W64.of_int (if has (repeats d) (range 0 i) then 3 else 0)).
+ wp; while (Glob.mem = m /\ samples = p /\ inc_0 = i /\ 0 <= j <= i /\ i < n /\
     status = W64.of_int (if has (repeats d) (range 0 i) \/ has (same d i) (range 0 j) then 3 else 0)).
  + wp; ecall (refuse_if_zero_correct status x 3); auto => /> &hr ge0 _ lti ltj.
    by rewrite is_repeat -!sample 1,2:/# has_range_next // /#.
  auto => /> &hr ge0 _ lt; rewrite (range_geq 0 0) //= => j *.
  by rewrite has_range_next // /#.
auto => />; rewrite (range_geq 0 0) //= => i *.
have -> : i = n by smt().
split => [|k *]; 1: by rewrite /has_repeat size_d.
have -> : k = n by smt().
by rewrite /verdict /has_zero size_d.
qed.

lemma difference_correct m p k :
  0 <= k => to_uint p + 32 * (k + 2) <= W64.modulus =>
  hoare [Aesni.M.difference : Glob.mem = m /\ arg = (p, k)
         ==> res = difference_at m (to_uint p + 32 * k) (to_uint p + 32 * (k + 1))].
proof. by move=> hk /= fits; proc; auto => />; rewrite !to_uint_add; smt(to_uint_range). qed.

lemma pack_four_correct m p :
  to_uint p + 128 <= W64.modulus =>
  hoare [Aesni.M.pack_four : Glob.mem = m /\ arg = p
         ==> let x = fun k => difference_at m (to_uint p + 32 * k) (to_uint p + 32 * (k + 1)) in
             res = (high_of_four (x 0) (x 1), low_of_four (x 1) (x 2))].
proof.
move=> /= fits; proc; wp.
call (difference_correct m p 2 _ _).
call (difference_correct m p 1 _ _); 1: smt().
call (difference_correct m p 0 _ _); 1: smt().
by auto => />; rewrite !W64.shl_shlw // !W64.shr_shrw.
qed.

(* What the last lines of dext return. *)
op report (key : BArray16.t) (status high low : W64.t) =
  (BArray16.to_list (stored key (if status <> W64.zero then W64.zero else high)
                                (if status <> W64.zero then W64.zero else low)),
   to_uint status).

lemma report_verdict key high low d :
  report key (W64.of_int (verdict d)) high low
  = key_and_status (if has_zero d then Err ZeroSample
                    else if has_repeat d then Err RepeatedSample
                    else Ok (BArray16.to_list (stored key high low))).
proof.
rewrite /report /verdict W64.to_uint_eq.
by case (has_zero d); case (has_repeat d) => _ _ //=; rewrite stored_zero.
qed.

lemma dext_correct m p n :
  (to_uint n = 3 \/ to_uint n = 4 => to_uint p + 32 * to_uint n <= W64.modulus) =>
  hoare [Aesni.M.dext : Glob.mem = m /\ samples = p /\ count = n
         ==> Glob.mem = m /\ (BArray16.to_list res.`1, to_uint res.`2)
             = key_and_status (extract (samples_at m (to_uint p) (to_uint n)))].
proof.
move=> /= fits; proc.
have size_d : size (samples_at m (to_uint p) (to_uint n)) = to_uint n.
+ by rewrite size_mkseq; smt(W64.to_uint_cmp).
seq 1 : (Glob.mem = m /\ report key status high low
         = key_and_status (extract (samples_at m (to_uint p) (to_uint n)))); 2: by auto.
have [three|not_three] : to_uint n = 3 \/ to_uint n <> 3 by smt().
+ rcondt 1; 1: by auto => />; rewrite W64.to_uint_eq.
  call (difference_correct m p 1 _ _); 1: smt().
  call (difference_correct m p 0 _ _); 1: smt().
  call (check_samples_correct m p 3 (samples_at m (to_uint p) 3) _ _ _); 1: smt().
  by auto => /> &hr; rewrite /extract size_d three report_verdict key_of_three /= !nth_mkseq.
rcondf 1; 1: by auto => />; rewrite W64.to_uint_eq.
have [four|not_four] : to_uint n = 4 \/ to_uint n <> 4 by smt().
+ rcondt 1; 1: by auto => />; rewrite W64.to_uint_eq.
  call (pack_four_correct m p _); 1: smt().
  call (check_samples_correct m p 4 (samples_at m (to_uint p) 4) _ _ _); 1: smt().
  by auto => /> &hr; rewrite /extract size_d four report_verdict key_of_four /= !nth_mkseq.
rcondf 1; 1: by auto => />; rewrite W64.to_uint_eq.
by auto => /> &hr; rewrite /extract size_d not_three not_four /report /= stored_zero.
qed.

lemma check_samples_ll : islossless Aesni.M.check_samples.
proof.
proc; inline *; while true (inc - i); 1: by auto => /#.
wp; while true (inc - i); 2: by auto => /#.
by move=> z; wp; while true (inc_0 - j); auto => /#.
qed.

lemma skye_dext_correct m p n :
  (to_uint n = 3 \/ to_uint n = 4 => to_uint p + 32 * to_uint n <= W64.modulus) =>
  phoare [Aesni.M.skye_dext : Glob.mem = m /\ samples = p /\ count = n
          ==> Glob.mem = m /\ (BArray16.to_list res.`1, to_uint res.`2)
              = key_and_status (extract (samples_at m (to_uint p) (to_uint n)))] = 1%r.
proof.
move=> fits; have terminates : islossless Aesni.M.skye_dext.
+ proc; inline Aesni.M.dext; wp; sp; if; 2: if; 3: by auto.
  + by do 2!(call (: true); 1: by auto); call check_samples_ll.
  by inline Aesni.M.pack_four Aesni.M.difference; wp; call check_samples_ll.
conseq terminates (: _ ==> _) => //.
by proc; call (dext_correct m p n fits); auto.
qed.

equiv same_dext : Vaes.M.skye_dext ~ Aesni.M.skye_dext : ={arg, Glob.mem} ==> ={res, Glob.mem}.
proof. by sim. qed.
