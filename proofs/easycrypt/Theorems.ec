(* Every export of both back ends terminates and computes its specification.

   `phoare [f : P ==> Q] = 1%r` says that f, started where P holds, terminates and leaves Q true.
   Aesni.M and Vaes.M are what jasmin2ec extracts, and the Spec theories are translated from specs/.
   An argument of fixed size is an array, passed by value. Everything else is in Glob.mem, and
   `stores m p l` is m with the bytes l at address p and no other change.

   Conventions.ec defines bytes_at, samples_at and key_and_status. AesTies.ec holds the two
   assumptions, which the theorems about skye_dext do not use. *)

require import AllCore List.
from Jasmin require import JModel_x86.
require import BArray16 BArray32 BArray80 BArray96 BArray128.
require import SpecPrelude SpecButterKnife SpecFExp SpecChain SpecSkye Conventions.
require Aesni Vaes AesniBackend VaesBackend Dext.

(* ---- ButterKnife ---- *)

lemma aesni_butterknife m k t b :
  phoare [Aesni.M.skye_butterknife : Glob.mem = m /\ key = k /\ tweak = t /\ block = b
    ==> Glob.mem = m /\ to_list res = butterknife (to_list k) (to_list t) (to_list b)] = 1%r.
proof. by conseq AesniBackend.same_butterknife (AesniBackend.Shared.butterknife_correct m k t b) => /#. qed.

lemma vaes_butterknife m k t b :
  phoare [Vaes.M.skye_butterknife : Glob.mem = m /\ key = k /\ tweak = t /\ block = b
    ==> Glob.mem = m /\ to_list res = butterknife (to_list k) (to_list t) (to_list b)] = 1%r.
proof. by conseq VaesBackend.same_butterknife (VaesBackend.Shared.butterknife_correct m k t b) => /#. qed.

(* ---- The first 96 bytes of FExp ---- *)

lemma aesni_fexp_step m k g :
  phoare [Aesni.M.skye_fexp_step : Glob.mem = m /\ key = k /\ gamma = g
    ==> Glob.mem = m /\ to_list res = fexp_step (to_list k) (to_list g)] = 1%r.
proof. by conseq AesniBackend.same_fexp_step (AesniBackend.Shared.fexp_step_correct m k g) => /#. qed.

lemma vaes_fexp_step m k g :
  phoare [Vaes.M.skye_fexp_step : Glob.mem = m /\ key = k /\ gamma = g
    ==> Glob.mem = m /\ to_list res = fexp_step (to_list k) (to_list g)] = 1%r.
proof. by conseq VaesBackend.same_fexp_step (VaesBackend.Shared.fexp_step_correct m k g) => /#. qed.

(* ---- A step of the chain ---- *)

lemma aesni_chain_step m k name i :
  phoare [Aesni.M.skye_chain_step : Glob.mem = m /\ key = k /\ id = name /\ index = i
    ==> Glob.mem = m /\ (to_list res.`1, to_list res.`2) = chain_step (to_list k) (to_list name) i] = 1%r.
proof. by conseq AesniBackend.same_chain_step (AesniBackend.Shared.chain_step_correct m k name i) => /#. qed.

lemma vaes_chain_step m k name i :
  phoare [Vaes.M.skye_chain_step : Glob.mem = m /\ key = k /\ id = name /\ index = i
    ==> Glob.mem = m /\ (to_list res.`1, to_list res.`2) = chain_step (to_list k) (to_list name) i] = 1%r.
proof. by conseq VaesBackend.same_chain_step (VaesBackend.Shared.chain_step_correct m k name i) => /#. qed.

(* ---- FExp of any length, written to memory ---- *)

lemma aesni_fexp m p len k g :
  phoare [Aesni.M.skye_fexp : Glob.mem = m /\ arg = (p, len, k, g) /\ to_uint p + to_uint len <= 2 ^ 64
    ==> Glob.mem = stores m (to_uint p) (fexp (to_list k) (to_list g) (to_uint len))] = 1%r.
proof. by conseq AesniBackend.same_fexp (AesniBackend.Shared.fexp_correct m p len k g) => /#. qed.

lemma vaes_fexp m p len k g :
  phoare [Vaes.M.skye_fexp : Glob.mem = m /\ arg = (p, len, k, g) /\ to_uint p + to_uint len <= 2 ^ 64
    ==> Glob.mem = stores m (to_uint p) (fexp (to_list k) (to_list g) (to_uint len))] = 1%r.
proof. by conseq VaesBackend.same_fexp (VaesBackend.Shared.fexp_correct m p len k g) => /#. qed.

(* ---- FExp of any length, XORed into memory ---- *)

lemma aesni_fexp_xor m p len k g :
  phoare [Aesni.M.skye_fexp_xor : Glob.mem = m /\ arg = (p, len, k, g) /\ to_uint p + to_uint len <= 2 ^ 64
    ==> Glob.mem = stores m (to_uint p)
          (fexp_xor (to_list k) (to_list g) (bytes_at m (to_uint p) (to_uint len)))] = 1%r.
proof. by conseq AesniBackend.same_fexp_xor (AesniBackend.Shared.fexp_xor_correct m p len k g) => /#. qed.

lemma vaes_fexp_xor m p len k g :
  phoare [Vaes.M.skye_fexp_xor : Glob.mem = m /\ arg = (p, len, k, g) /\ to_uint p + to_uint len <= 2 ^ 64
    ==> Glob.mem = stores m (to_uint p)
          (fexp_xor (to_list k) (to_list g) (bytes_at m (to_uint p) (to_uint len)))] = 1%r.
proof. by conseq VaesBackend.same_fexp_xor (VaesBackend.Shared.fexp_xor_correct m p len k g) => /#. qed.

(* ---- The counter calls from B_c on, written to memory ---- *)

lemma aesni_fexp_stream m p len k s c :
  phoare [Aesni.M.skye_fexp_stream : Glob.mem = m /\ arg = (p, len, k, s, c) /\
      to_uint p + to_uint len <= 2 ^ 64 /\ to_uint c + div_ceil (to_uint len) 128 <= 2 ^ 64
    ==> Glob.mem = stores m (to_uint p) (fexp_stream (to_list k) (to_list s) c (to_uint len))] = 1%r.
proof.
by conseq AesniBackend.same_fexp_stream (AesniBackend.Shared.fexp_stream_correct m p len k s c) => /#.
qed.

lemma vaes_fexp_stream m p len k s c :
  phoare [Vaes.M.skye_fexp_stream : Glob.mem = m /\ arg = (p, len, k, s, c) /\
      to_uint p + to_uint len <= 2 ^ 64 /\ to_uint c + div_ceil (to_uint len) 128 <= 2 ^ 64
    ==> Glob.mem = stores m (to_uint p) (fexp_stream (to_list k) (to_list s) c (to_uint len))] = 1%r.
proof.
by conseq VaesBackend.same_fexp_stream (VaesBackend.Shared.fexp_stream_correct m p len k s c) => /#.
qed.

(* ---- The counter calls from B_c on, XORed into memory ---- *)

lemma aesni_fexp_stream_xor m p len k s c :
  phoare [Aesni.M.skye_fexp_stream_xor : Glob.mem = m /\ arg = (p, len, k, s, c) /\
      to_uint p + to_uint len <= 2 ^ 64 /\ to_uint c + div_ceil (to_uint len) 128 <= 2 ^ 64
    ==> Glob.mem = stores m (to_uint p)
          (fexp_stream_xor (to_list k) (to_list s) c (bytes_at m (to_uint p) (to_uint len)))] = 1%r.
proof.
by conseq AesniBackend.same_fexp_stream_xor (AesniBackend.Shared.fexp_stream_xor_correct m p len k s c) => /#.
qed.

lemma vaes_fexp_stream_xor m p len k s c :
  phoare [Vaes.M.skye_fexp_stream_xor : Glob.mem = m /\ arg = (p, len, k, s, c) /\
      to_uint p + to_uint len <= 2 ^ 64 /\ to_uint c + div_ceil (to_uint len) 128 <= 2 ^ 64
    ==> Glob.mem = stores m (to_uint p)
          (fexp_stream_xor (to_list k) (to_list s) c (bytes_at m (to_uint p) (to_uint len)))] = 1%r.
proof.
by conseq VaesBackend.same_fexp_stream_xor (VaesBackend.Shared.fexp_stream_xor_correct m p len k s c) => /#.
qed.

(* ---- DExt, with Skye's refusals ---- *)

lemma aesni_dext m (p n : W64.t) :
  (to_uint n = 3 \/ to_uint n = 4 => to_uint p + 32 * to_uint n <= 2 ^ 64) =>
  phoare [Aesni.M.skye_dext : Glob.mem = m /\ samples = p /\ count = n
    ==> Glob.mem = m /\
        (to_list res.`1, to_uint res.`2) = key_and_status (extract (samples_at m (to_uint p) (to_uint n)))] = 1%r.
proof. exact (Dext.skye_dext_correct m p n). qed.

lemma vaes_dext m (p n : W64.t) :
  (to_uint n = 3 \/ to_uint n = 4 => to_uint p + 32 * to_uint n <= 2 ^ 64) =>
  phoare [Vaes.M.skye_dext : Glob.mem = m /\ samples = p /\ count = n
    ==> Glob.mem = m /\
        (to_list res.`1, to_uint res.`2) = key_and_status (extract (samples_at m (to_uint p) (to_uint n)))] = 1%r.
proof. by move=> fits; conseq Dext.same_dext (Dext.skye_dext_correct m p n fits) => /#. qed.
