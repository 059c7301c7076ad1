(* DExt's word operations compute the specification's tests and keys.

   A 256-bit load determines a sample, so comparing loads compares samples. The keys are compared bit
   by bit: bit t of lsb_w(D) is bit t of the 64-bit load one byte into the sample. *)

require import AllCore IntDiv List.
from Jasmin require import JModel_x86.
require import SpecPrelude SpecBlock SpecDExt BArray16 Conventions.

abbrev sample_at (m : global_mem_t) (a : int) : Sample = bytes_at m a 32.

(* ---- The refusals ---- *)

lemma sample_atE m a : sample_at m a = W32u8.to_list (loadW256 m a).
proof. by rewrite /bytes_at /loadW256 /mkseq -iotaredE. qed.

lemma bytes_inj (x y : W256.t) : (W32u8.to_list x = W32u8.to_list y) = (x = y).
proof. by rewrite eq_iff; split => [eq_bytes|-> //]; apply W32u8.allP; move: eq_bytes. qed.

lemma is_repeat m a b :
  (loadW256 m a +^ loadW256 m b = W256.zero) = (sample_at m b = sample_at m a).
proof.
rewrite !sample_atE bytes_inj eq_iff; split => [sum|->]; 2: exact W256.xorwK.
by rewrite -(W256.xor0w (loadW256 m b)) -sum -W256.xorwA W256.xorwK W256.xorw0.
qed.

lemma is_zero m a : (loadW256 m a = W256.zero) = (sample_at m a = nseq 32 W8.zero).
proof.
by rewrite -bytes_inj sample_atE -mkseq_nseq /mkseq -iotaredE /= !W32u8.get_zero.
qed.

(* ---- The keys ---- *)

lemma lsb_bit m a w t : 0 <= w <= 64 =>
  (lsb (sample_at m a) w).[t] = (0 <= t < w /\ (loadW64 m (a + 1)).[t]).
proof.
move=> hw; rewrite /lsb.
have -> : u128_from_le_bytes (block_at (sample_at m a) 1) = loadW128 m (a + 1).
+ apply W16u8.allP.
  by rewrite /u128_from_le_bytes /block_at /bytes_at /loadW128 /mkseq -!iotaredE.
have -> : (W128.one `<<<` w) - W128.one = W128.masklsb w by rewrite W128.shlMP 1:/# lez_maxr 1:/#.
rewrite W128.andwE W128.masklsbE; case (0 <= t < w) => ht; 2: smt().
have /= <- := loadW128_bits64 m (a + 1) 0.
by rewrite W2u64.bits64iE /#.
qed.

(* What the code stores, given the two halves of the key. *)
op stored (key : BArray16.t) (high low : W64.t) =
  BArray16.set64d (BArray16.set64d key 0 (BSWAP_64 high)) 8 (BSWAP_64 low).

lemma storedE key high low :
  BArray16.to_list (stored key high low) = u128_to_be_bytes (W2u64.pack2 [low; high]).
proof.
rewrite BArray16.to_listE /u128_to_be_bytes /stored /mkseq -iotaredE /= !BArray16.get8_set64dE.
by rewrite /BSWAP_64 /(\o) /W8u8.Pack.to_list /mkseq -iotaredE /rev.
qed.

lemma stored_zero key : BArray16.to_list (stored key W64.zero W64.zero) = nseq 16 W8.zero.
proof.
by rewrite storedE /u128_to_be_bytes -mkseq_nseq /mkseq -iotaredE /= !W8u8.get_zero.
qed.

lemma halves_bit (high low : W64.t) t : 0 <= t < 128 =>
  (W2u64.pack2 [low; high]).[t] = if t < 64 then low.[t] else high.[t - 64].
proof. by move=> ht; rewrite W2u64.pack2wE // W2u64.Pack.get_of_list /#. qed.

(* lsb_64 of the XOR of the samples at a and b. *)
op difference_at m (a b : int) = loadW64 m (a + 1) +^ loadW64 m (b + 1).

lemma key_of_three key m a b c :
  BArray16.to_list (stored key (difference_at m a b) (difference_at m b c))
  = dext3 (sample_at m a) (sample_at m b) (sample_at m c).
proof.
rewrite storedE /dext3 /=; congr; apply W128.wordP => t ht.
by rewrite halves_bit // /difference_at /= !lsb_bit // /#.
qed.

op high_of_four (x y : W64.t) = (x `<<<` 21) `|` ((y `<<<` 21) `>>>` 43).
op low_of_four (y z : W64.t) = ((z `<<<` 22) `>>>` 22) `|` (y `<<<` 42).

lemma key_of_four key m a b c d :
  BArray16.to_list (stored key (high_of_four (difference_at m a b) (difference_at m b c))
                               (low_of_four (difference_at m b c) (difference_at m c d)))
  = dext4 (sample_at m a) (sample_at m b) (sample_at m c) (sample_at m d).
proof.
rewrite storedE /dext4 /=; congr; apply W128.wordP => t ht.
rewrite halves_bit // /high_of_four /low_of_four /difference_at /= !lsb_bit //.
move: (loadW64 m (a + 1)) (loadW64 m (b + 1)) (loadW64 m (c + 1)) (loadW64 m (d + 1)) => A B C D.
have := W64.get_out A (t - 85); have := W64.get_out B (t - 85).
have := W64.get_out B (t - 42); have := W64.get_out C (t - 42).
smt().
qed.
