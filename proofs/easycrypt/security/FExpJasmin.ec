(* The gexp game played against the exported Jasmin procedure skye_fexp.

   A caller chooses the whole memory, the buffer and the context, and gets back the whole memory that the
   procedure leaves. By Theorems.ec that is the gexp game, for the adversary InMemory(A). *)

require import AllCore List Distr.
from Jasmin require import JWord JMemory.
require import BArray16 BArray32 SpecFExp Games RandomBytes FExpReduction.
require Aesni Vaes Theorems.

module type FExpExport = { proc skye_fexp(out : W64.t, n : W64.t, key : BArray16.t, gamma : BArray32.t) : unit }.

module type FExpCall = { proc fexp(mem : global_mem_t, out : W64.t, n : W64.t, gamma : BArray32.t) : global_mem_t }.
module type FExpCaller (O : FExpCall) = { proc distinguish() : bool }.

module CodeKey = { var key : BArray16.t }.

(* A buffer that would wrap around the address space is the one call that is not made. *)
module Exported (M : FExpExport) : FExpCall = {
  proc fexp(mem : global_mem_t, out : W64.t, n : W64.t, gamma : BArray32.t) = {
    Glob.mem <- mem;
    if (to_uint out + to_uint n <= 2 ^ 64) { M.skye_fexp(out, n, CodeKey.key, gamma); }
    return Glob.mem;
  }
}.

module CodeGexp (O : FExpCall) (A : FExpCaller) = {
  proc main() = {
    var key, b;
    key <$ dbytes 16;
    CodeKey.key <- BArray16.of_list key;
    b <@ A(O).distinguish();
    return b;
  }
}.

(* The same call to a gexp oracle: its answer is stored in the buffer, and nothing else changes. *)
module Stored (G : GexpOracle) : FExpCall = {
  proc fexp(mem : global_mem_t, out : W64.t, n : W64.t, gamma : BArray32.t) = {
    var y;
    if (to_uint out + to_uint n <= 2 ^ 64) {
      y <@ G.query(BArray32.to_list gamma, to_uint n);
      mem <- stores mem (to_uint out) y;
    }
    return mem;
  }
}.

module InMemory (A : FExpCaller) (G : GexpOracle) = { proc distinguish = A(Stored(G)).distinguish }.

section.

declare module A <: FExpCaller {-Glob, -CodeKey, -Count, -PrfReal, -PrfIdeal, -Log, -GexpReal, -GexpIdeal, -Cache}.

lemma in_memory_stops : (forall (O <: FExpCall {-A}), islossless O.fexp => islossless A(O).distinguish) =>
  forall (G <: GexpOracle {-A}), islossless G.query => islossless InMemory(A, G).distinguish.
proof. by move=> stops G answers; apply (stops (Stored(G))); islossless. qed.

lemma aesni_is_real &m :
  Pr[CodeGexp(Exported(Aesni.M), A).main() @ &m : res] = Pr[Gexp(GexpReal, InMemory(A)).main() @ &m : res].
proof.
byequiv (: ={glob A} ==> ={res}) => //; proc; call (: to_list CodeKey.key{1} = GexpReal.key{2}).
+ proc; sp; if => //; inline{2} *; wp; ecall{1} (Theorems.aesni_fexp mem{1} out{1} n{1} CodeKey.key{1} gamma{1}).
  by auto => /> *; rewrite fit32_id 1:BArray32.size_to_list.
by inline *; auto => /> k /size_dbytes sized; rewrite BArray16.of_listK.
qed.

lemma vaes_is_real &m :
  Pr[CodeGexp(Exported(Vaes.M), A).main() @ &m : res] = Pr[Gexp(GexpReal, InMemory(A)).main() @ &m : res].
proof.
byequiv (: ={glob A} ==> ={res}) => //; proc; call (: to_list CodeKey.key{1} = GexpReal.key{2}).
+ proc; sp; if => //; inline{2} *; wp; ecall{1} (Theorems.vaes_fexp mem{1} out{1} n{1} CodeKey.key{1} gamma{1}).
  by auto => /> *; rewrite fit32_id 1:BArray32.size_to_list.
by inline *; auto => /> k /size_dbytes sized; rewrite BArray16.of_listK.
qed.

end section.

(* The premises can be met, here by a caller whose second context is the start of its first answer. *)
module TwoCalls (O : FExpCall) = {
  proc distinguish() = {
    var mem;
    mem <@ O.fexp(witness, W64.zero, W64.of_int 224, witness);
    mem <@ O.fexp(mem, W64.of_int 224, W64.of_int 96, BArray32.init (fun i => mem.[i]));
    return mem.[96] = mem.[224];
  }
}.

lemma two_calls_stops (O <: FExpCall) : islossless O.fexp => islossless TwoCalls(O).distinguish.
proof. by move=> answers; islossless. qed.

lemma two_calls_within : hoare [Gexp(GexpIdeal, InMemory(TwoCalls)).main : true ==> within 2 1 Log.queries].
proof.
proc; inline *; rcondt ^if; first by auto.
rcondt ^if; first by auto.
auto => &m _ /= y _ z _; rewrite /within /total_calls /contexts /sumz /= /calls /div_ceil /saturating_sub /max /=.
by move: (fit32 (to_list witness<:BArray32.t>)) (fit32 _) => a b; case (b = a) => /= /#.
qed.
