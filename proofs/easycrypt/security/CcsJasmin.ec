(* The CCS game on the exported Jasmin procedures is the game on the specification.

   The samples are put in memory and skye_dext makes the key. Each answer is what skye_fexp writes to memory.
   By Theorems.ec both procedures compute the specification, at these addresses as at any others. *)

require import AllCore List IntDiv BitEncoding.
from Jasmin require import JWord JMemory.
require import BArray16 BArray32 SpecPrelude SpecDExt SpecFExp SpecSkye Conventions Games X3dh Ccs.
require Aesni Vaes Theorems.

module type SkyeExports = {
  proc skye_dext(key : BArray16.t, samples : W64.t, count : W64.t) : BArray16.t * W64.t
  proc skye_fexp(out : W64.t, n : W64.t, key : BArray16.t, gamma : BArray32.t) : unit
}.

module Extracted = { var key : BArray16.t  var status : W64.t }.

module SkyeCode (M : SkyeExports) : Kdf = {
  proc init(samples : Sample list) = {
    Glob.mem <- stores Glob.mem 0 (flatten samples);
    (Extracted.key, Extracted.status) <@ M.skye_dext(Extracted.key, W64.zero, W64.of_int (size samples));
  }

  proc derive(gamma : Gamma, n : W64.t) = {
    var y <- None;
    if (W64.to_uint Extracted.status = 0) {
      M.skye_fexp(W64.zero, n, Extracted.key, BArray32.of_list gamma);
      y <- Some (bytes_at Glob.mem 0 (W64.to_uint n));
    }
    return y;
  }
}.

lemma size_fexp key gamma n : 0 <= n => size (fexp key gamma n) = n.
proof.
have blocks : forall (f : int -> W8.t list) l start, (forall i, size (f i) = 128) =>
  size (foldl (fun out i => out ++ f i) start l) = size start + 128 * size l.
+ by move=> f l + wide; elim: l => //= i l ih start; rewrite ih size_cat wide /#.
move=> hn; rewrite /fexp /fexp_step /fexp_stream /= size_take // size_cat size_mkseq size_take 1:/#.
rewrite blocks; 1: by move=> i; rewrite /counter_call /SpecButterKnife.butterknife /= size_mkseq.
by rewrite size_range /#.
qed.

lemma bytes_at_stores m l : bytes_at (stores m 0 l) 0 (size l) = l.
proof. by rewrite -{3}(mkseq_nth W8.zero l); apply eq_in_mkseq => i hi /=; rewrite get_storesE /= hi. qed.

lemma samples_at_stores m (samples : Sample list) : all (fun s => size s = 32) samples =>
  samples_at (stores m 0 (flatten samples)) 0 (size samples) = samples.
proof.
move=> wide; rewrite -{3}(mkseq_nth [] samples); apply eq_in_mkseq => i hi /=.
have /List.allP /= each := wide; have sized := each _ (mem_nth [] _ _ hi).
rewrite -(mkseq_nth W8.zero (nth [] samples i)) sized; apply eq_in_mkseq => j hj /=.
rewrite get_storesE (size_flatten_ctt 32) // ifT 1:/# (BitChunking.nth_flatten _ 32) // /#.
qed.

lemma key_and_statusE r key status : (key, status) = key_and_status r =>
  forall (f : W8.t list -> W8.t list),
  unless_refused (and_then r (fun k => Ok (f k))) = if status = 0 then Some (f key) else None.
proof. by case: r => [k /#|cause]; case: cause => /#. qed.

(* The code holds what the specification extracts from the samples. *)
op holds (key : BArray16.t) (status : W64.t) (samples : Sample list) : bool =
  (BArray16.to_list key, W64.to_uint status) = key_and_status (extract samples).

op well_formed (samples : Sample list) : bool = size samples <= 4 /\ all (fun s => size s = 32) samples.

equiv same_handshake : X3dh.handshake ~ X3dh.handshake : ={v} ==> ={res} /\ well_formed res{1}.`2.
proof.
proc; auto => &1 &2 -> /= *; rewrite /well_formed /encode.
by case (v{2} <= 0); case (v{2} - 1 <= 0); case (v{2} - 2 <= 0); case (v{2} - 3 <= 0); rewrite /= ?size_mkseq.
qed.

lemma stored_samples m s : well_formed s => samples_at (stores m 0 (flatten s)) 0 (to_uint (W64.of_int (size s))) = s.
proof. by move=> [few wide]; rewrite W64.to_uint_small 2:samples_at_stores //=; smt(size_ge0). qed.

lemma answer key status s m gamma (n : W64.t) : holds key status s => size gamma = 32 =>
  unless_refused (skye s gamma (to_uint n))
  = if to_uint status = 0
    then Some (bytes_at (stores m 0 (fexp (to_list key) (to_list (BArray32.of_list gamma)) (to_uint n))) 0 (to_uint n))
    else None.
proof.
move=> /key_and_statusE same wide; rewrite /skye same BArray32.of_listK //=.
by rewrite -{3}(size_fexp (to_list key) gamma (to_uint n)) 2:bytes_at_stores //; smt(W64.to_uint_cmp).
qed.

lemma aesni_game (A <: CcsAdversary {-Glob, -Extracted, -Skye, -Challenger}) v &m :
  Pr[Ccs(SkyeCode(Aesni.M), A).main(v) @ &m : res] = Pr[Ccs(Skye, A).main(v) @ &m : res].
proof.
have derive : equiv [SkyeCode(Aesni.M).derive ~ Skye.derive :
  ={arg} /\ size gamma{1} = 32 /\ holds Extracted.key{1} Extracted.status{1} Skye.samples{2} ==> ={res}].
+ proc; sp; if{1}; last first.
  + by skip => &1 &2 [#] -> <- <- wide held refused; rewrite (answer _ _ _ witness _ _ held wide) refused.
  wp; ecall{1} (Theorems.aesni_fexp Glob.mem{1} W64.zero n{1} Extracted.key{1} (BArray32.of_list gamma{1})).
  skip => &1 &2 [#] _ <- <- wide held accepted; rewrite (answer _ _ _ Glob.mem{1} _ _ held wide) accepted /=.
  by have /= := W64.to_uint_cmp n{1}; smt().
byequiv (: ={arg, glob A} ==> _) => //; proc; inline Ccs(SkyeCode(Aesni.M), A).play Ccs(Skye, A).play; wp.
call (: ={glob Challenger} /\ holds Extracted.key{1} Extracted.status{1} Skye.samples{2}).
+ by proc; sp; if => //; call derive; auto => /> *; rewrite size_mkseq.
+ by proc; sp; if => //; auto; call derive; auto => /> *; rewrite size_mkseq.
auto; call (: ={arg} /\ well_formed arg{1} ==> holds Extracted.key{1} Extracted.status{1} Skye.samples{2}).
+ proc; exlim Glob.mem{1}, samples{1} => mem s.
  call{1} (Theorems.aesni_dext (stores mem 0 (flatten s)) W64.zero (W64.of_int (size s)) _); 1: by rewrite /= /#.
  by auto => &1 &2 [#] <- <- <- fine /=; rewrite stored_samples.
by wp; call same_handshake; auto.
qed.

lemma vaes_game (A <: CcsAdversary {-Glob, -Extracted, -Skye, -Challenger}) v &m :
  Pr[Ccs(SkyeCode(Vaes.M), A).main(v) @ &m : res] = Pr[Ccs(Skye, A).main(v) @ &m : res].
proof.
have derive : equiv [SkyeCode(Vaes.M).derive ~ Skye.derive :
  ={arg} /\ size gamma{1} = 32 /\ holds Extracted.key{1} Extracted.status{1} Skye.samples{2} ==> ={res}].
+ proc; sp; if{1}; last first.
  + by skip => &1 &2 [#] -> <- <- wide held refused; rewrite (answer _ _ _ witness _ _ held wide) refused.
  wp; ecall{1} (Theorems.vaes_fexp Glob.mem{1} W64.zero n{1} Extracted.key{1} (BArray32.of_list gamma{1})).
  skip => &1 &2 [#] _ <- <- wide held accepted; rewrite (answer _ _ _ Glob.mem{1} _ _ held wide) accepted /=.
  by have /= := W64.to_uint_cmp n{1}; smt().
byequiv (: ={arg, glob A} ==> _) => //; proc; inline Ccs(SkyeCode(Vaes.M), A).play Ccs(Skye, A).play; wp.
call (: ={glob Challenger} /\ holds Extracted.key{1} Extracted.status{1} Skye.samples{2}).
+ by proc; sp; if => //; call derive; auto => /> *; rewrite size_mkseq.
+ by proc; sp; if => //; auto; call derive; auto => /> *; rewrite size_mkseq.
auto; call (: ={arg} /\ well_formed arg{1} ==> holds Extracted.key{1} Extracted.status{1} Skye.samples{2}).
+ proc; exlim Glob.mem{1}, samples{1} => mem s.
  call{1} (Theorems.vaes_dext (stores mem 0 (flatten s)) W64.zero (W64.of_int (size s)) _); 1: by rewrite /= /#.
  by auto => &1 &2 [#] <- <- <- fine /=; rewrite stored_samples.
by wp; call same_handshake; auto.
qed.
