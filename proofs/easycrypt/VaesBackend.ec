(* The VAES back end is the shared program on vectors of two lanes.

   The clone proves every axiom of Vector.eca for 256-bit words. Then `sim` walks the extracted code
   and Program.eca side by side. *)

require import AllCore IntDiv List.
from Jasmin require import JModel_x86.
require import BArray32 BArray80 BArray96 BArray128 BArray256.
require Vaes Exports.

op half (v : W256.t) (l : int) : W128.t = v \bits128 (l %% 2).

lemma which_half l : l %% 2 = 0 \/ l %% 2 = 1.
proof. smt(). qed.

clone import Exports as Shared with
  type vec <- W256.t, op lanes <- 2, op width <- 32,
  op byte <- W32u8.(\bits8), op lane <- half,
  op vzero <- W256.zero, op broadcast <- VPBROADCAST_2u128, op broadcast64 <- VPBROADCAST_4u64,
  op vxor <- W256.(+^), op vand <- W256.andw, op vaesenc <- VAESENC_256, op vshuffle <- VPSHUFB_256,
  op vadd64 <- VPADD_4u64, op vshift16 <- VPSRL_16u16,
  op vload <- loadW256, op vstore <- storeW256,
  op read128 <- BArray128.get256d, op read256 <- BArray256.get256d,
  op write32 <- BArray32.set256d, op write80 <- BArray80.set256d, op write96 <- BArray96.set256d,
  op write128 <- BArray128.set256d, op write256 <- BArray256.set256d,
  type rows <- BArray256.t, op read_row <- BArray256.get256d, op write_row <- BArray256.set256d,
  op lOW_NIBBLES <- Vaes.lOW_NIBBLES, op bIG_ENDIAN <- Vaes.bIG_ENDIAN,
  op bLOCK_OFFSET <- Vaes.bLOCK_OFFSET, op bRANCH <- Vaes.bRANCH, op rOUND_CONSTANT <- Vaes.rOUND_CONSTANT,
  op l_HIGH <- Vaes.l_HIGH, op l_LOW <- Vaes.l_LOW, op h_POWER <- Vaes.h_POWER
  proof *.
realize widths by done.
realize byte_lane by move=> v l i hi; rewrite /half W256_bits128_bits8.
realize lane_ext by move=> a b same; apply W2u128.wordP => l hl; have := same l; rewrite /half pmod_small.
realize lane_zero by move=> l; rewrite /half W2u128.get_zero.
realize lane_broadcast by move=> x l; rewrite /half /VPBROADCAST_2u128 -iotaredE; case: (which_half l) => ->.
realize lane_broadcast64 by move=> x l; rewrite /half /VPBROADCAST_4u64 -iotaredE; case: (which_half l) => ->.
realize lane_xor by move=> a b l; rewrite /half.
realize lane_and by move=> a b l; rewrite /half.
realize lane_aesenc by move=> a b l; rewrite /half /VAESENC_256 W2u128.map2bE 1:/#.
realize lane_shuffle by move=> a b l; rewrite /half /VPSHUFB_256 W2u128.map2bE 1:/#.
realize lane_add64 by move=> a b l; rewrite /half !W256_bits128_bits64 1..3:// /VPADD_4u64 W4u64.map2bE 1:/#.
realize lane_shift16.
proof.
move=> a l; apply W8u16.wordP => i hi; rewrite /VPSRL_8u16 W8u16.mapbE 1:// /half.
by rewrite !W256_bits128_bits16 1,2:// /VPSRL_16u16 W16u16.mapbE 1:/#.
qed.
realize byte_load by move=> m p i hi; rewrite /loadW256 pack32bE 1:// initiE.
realize get_store by move=> m p v a; rewrite storeW256E get_storesE W32u8.size_to_list W32u8.nth_to_list.
realize byte_read128 by exact BArray128.get256d_byte.
realize byte_read256 by exact BArray256.get256d_byte.
realize get_write32 by exact BArray32.get8_set256dE.
realize get_write80 by exact BArray80.get8_set256dE.
realize get_write96 by exact BArray96.get8_set256dE.
realize get_write128 by exact BArray128.get8_set256dE.
realize get_write256 by exact BArray256.get8_set256dE.
realize read_write_row by move=> y b c v hb; rewrite BArray256.get_set256E 1,2:/#.

lemma low_half v : truncateu128 v = half v 0.
proof. by rewrite /half W2u128.bits128_div. qed.

equiv same_branch_output : Vaes.M.branch_output ~ P.branch_output : ={arg} ==> ={res}.
proof.
proc; inline *; auto => |> &m; rewrite low_half /half /VEXTRACTI128 /vector_of W8.nth_one /b2i /=.
by split=> [-> //|odd]; congr => /#.
qed.

equiv same_store_key : Vaes.M.store_key ~ P.store_key : ={arg} ==> ={res}.
proof.
proc; inline Vaes.M.lane; wp; call (: true); first by sim.
by auto => |> *; rewrite low_half.
qed.

equiv same_butterknife : Vaes.M.skye_butterknife ~ P.butterknife : ={arg, Glob.mem} ==> ={res, Glob.mem}.
proof. by proc; inline Vaes.M.butterknife; sim. qed.

equiv same_fexp_step : Vaes.M.skye_fexp_step ~ P.fexp_step : ={arg, Glob.mem} ==> ={res, Glob.mem}.
proof. by proc; inline Vaes.M.fexp_step; sim. qed.

equiv same_chain_step : Vaes.M.skye_chain_step ~ P.chain_step : ={arg, Glob.mem} ==> ={res, Glob.mem}.
proof.
proc; inline Vaes.M.chain_step; sim (Vaes.M.branch_output ~ P.branch_output : true).
by conseq same_branch_output => /#.
qed.

equiv same_fexp : Vaes.M.skye_fexp ~ E.fexp : ={arg, Glob.mem} ==> ={Glob.mem}.
proof. by sim (Vaes.M.store_key ~ P.store_key : true); conseq same_store_key => /#. qed.

equiv same_fexp_xor : Vaes.M.skye_fexp_xor ~ E.fexp_xor : ={arg, Glob.mem} ==> ={Glob.mem}.
proof. by sim (Vaes.M.store_key ~ P.store_key : true); conseq same_store_key => /#. qed.

equiv same_fexp_stream : Vaes.M.skye_fexp_stream ~ E.fexp_stream : ={arg, Glob.mem} ==> ={Glob.mem}.
proof. by sim (Vaes.M.store_key ~ P.store_key : true); conseq same_store_key => /#. qed.

equiv same_fexp_stream_xor : Vaes.M.skye_fexp_stream_xor ~ E.fexp_stream_xor : ={arg, Glob.mem} ==> ={Glob.mem}.
proof. by sim (Vaes.M.store_key ~ P.store_key : true); conseq same_store_key => /#. qed.
