(* The AES-NI back end is the shared program on vectors of one lane.

   The clone proves every axiom of Vector.eca for 128-bit words. Then `sim` walks the extracted code
   and Program.eca side by side. *)

require import AllCore IntDiv List.
from Jasmin require import JModel_x86.
require import BArray32 BArray80 BArray96 BArray128 BArray256.
require Aesni Exports.

op only_lane (v : W128.t) (l : int) : W128.t = v.

clone import Exports as Shared with
  type vec <- W128.t, op lanes <- 1, op width <- 16,
  op byte <- W16u8.(\bits8), op lane <- only_lane,
  op vzero <- W128.zero, op broadcast <- fun (x : W128.t) => x, op broadcast64 <- VPBROADCAST_2u64,
  op vxor <- W128.(+^), op vand <- W128.andw, op vaesenc <- AESENC, op vshuffle <- VPSHUFB_128,
  op vadd64 <- VPADD_2u64, op vshift16 <- VPSRL_8u16,
  op vload <- loadW128, op vstore <- storeW128,
  op read128 <- BArray128.get128d, op read256 <- BArray256.get128d,
  op write32 <- BArray32.set128d, op write80 <- BArray80.set128d, op write96 <- BArray96.set128d,
  op write128 <- BArray128.set128d, op write256 <- BArray256.set128d,
  type rows <- BArray128.t, op read_row <- BArray128.get128d, op write_row <- BArray128.set128d,
  op lOW_NIBBLES <- Aesni.lOW_NIBBLES, op bIG_ENDIAN <- Aesni.bIG_ENDIAN,
  op bLOCK_OFFSET <- Aesni.bLOCK_OFFSET, op bRANCH <- Aesni.bRANCH, op rOUND_CONSTANT <- Aesni.rOUND_CONSTANT,
  op l_HIGH <- Aesni.l_HIGH, op l_LOW <- Aesni.l_LOW, op h_POWER <- Aesni.h_POWER
  proof *.
realize widths by done.
realize byte_lane by done.
realize lane_ext by move=> a b /(_ 0).
realize lane_zero by done.
realize lane_broadcast by done.
realize lane_broadcast64 by move=> x l; rewrite /only_lane /VPBROADCAST_2u64 -iotaredE.
realize lane_xor by done.
realize lane_and by done.
realize lane_aesenc by done.
realize lane_shuffle by done.
realize lane_add64 by move=> a b l; rewrite /only_lane /VPADD_2u64 W2u64.map2bE.
realize lane_shift16 by done.
realize byte_load by exact loadW128_bits8.
realize get_store by move=> m p v a; rewrite storeW128E get_storesE W16u8.size_to_list W16u8.nth_to_list.
realize byte_read128 by exact BArray128.get128d_byte.
realize byte_read256 by exact BArray256.get128d_byte.
realize get_write32 by exact BArray32.get8_set128dE.
realize get_write80 by exact BArray80.get8_set128dE.
realize get_write96 by exact BArray96.get8_set128dE.
realize get_write128 by exact BArray128.get8_set128dE.
realize get_write256 by exact BArray256.get8_set128dE.
realize read_write_row by move=> y b c v hb; rewrite BArray128.get_set128E 1,2:/#.

(* The extracted `lane` returns nothing defined for a lane other than 0. Neither caller asks for one. *)

equiv same_branch_output : Aesni.M.branch_output ~ P.branch_output : ={arg} ==> ={res}.
proof. by proc; inline *; auto. qed.

equiv same_store_key : Aesni.M.store_key ~ P.store_key : ={arg} ==> ={res}.
proof. by proc; inline Aesni.M.lane; wp; call (: true); [sim | auto]. qed.

equiv same_butterknife : Aesni.M.skye_butterknife ~ P.butterknife : ={arg, Glob.mem} ==> ={res, Glob.mem}.
proof. by proc; inline Aesni.M.butterknife; sim. qed.

equiv same_fexp_step : Aesni.M.skye_fexp_step ~ P.fexp_step : ={arg, Glob.mem} ==> ={res, Glob.mem}.
proof. by proc; inline Aesni.M.fexp_step; sim. qed.

equiv same_chain_step : Aesni.M.skye_chain_step ~ P.chain_step : ={arg, Glob.mem} ==> ={res, Glob.mem}.
proof.
proc; inline Aesni.M.chain_step; sim (Aesni.M.branch_output ~ P.branch_output : true).
by conseq same_branch_output => /#.
qed.

equiv same_fexp : Aesni.M.skye_fexp ~ E.fexp : ={arg, Glob.mem} ==> ={Glob.mem}.
proof. by sim (Aesni.M.store_key ~ P.store_key : true); conseq same_store_key => /#. qed.

equiv same_fexp_xor : Aesni.M.skye_fexp_xor ~ E.fexp_xor : ={arg, Glob.mem} ==> ={Glob.mem}.
proof. by sim (Aesni.M.store_key ~ P.store_key : true); conseq same_store_key => /#. qed.

equiv same_fexp_stream : Aesni.M.skye_fexp_stream ~ E.fexp_stream : ={arg, Glob.mem} ==> ={Glob.mem}.
proof. by sim (Aesni.M.store_key ~ P.store_key : true); conseq same_store_key => /#. qed.

equiv same_fexp_stream_xor : Aesni.M.skye_fexp_stream_xor ~ E.fexp_stream_xor : ={arg, Glob.mem} ==> ={Glob.mem}.
proof. by sim (Aesni.M.store_key ~ P.store_key : true); conseq same_store_key => /#. qed.
