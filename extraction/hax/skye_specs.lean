
-- Legacy lean backend for Hax
-- The Hax prelude library can be found in hax/proof-libs/legacy-lean
import Hax
import Std.Tactic.Do
import Std.Do.Triple
import Std.Tactic.Do.Syntax
open Std.Do
open Std.Tactic

set_option mvcgen.warning false
set_option linter.unusedVariables false


namespace skye_specs.aes

--  The AES S-box.
def SBOX : (RustArray u8 256) :=
  RustM.of_isOk
    (do
    (pure (RustArray.ofVec #v[(99 : u8),
                                (124 : u8),
                                (119 : u8),
                                (123 : u8),
                                (242 : u8),
                                (107 : u8),
                                (111 : u8),
                                (197 : u8),
                                (48 : u8),
                                (1 : u8),
                                (103 : u8),
                                (43 : u8),
                                (254 : u8),
                                (215 : u8),
                                (171 : u8),
                                (118 : u8),
                                (202 : u8),
                                (130 : u8),
                                (201 : u8),
                                (125 : u8),
                                (250 : u8),
                                (89 : u8),
                                (71 : u8),
                                (240 : u8),
                                (173 : u8),
                                (212 : u8),
                                (162 : u8),
                                (175 : u8),
                                (156 : u8),
                                (164 : u8),
                                (114 : u8),
                                (192 : u8),
                                (183 : u8),
                                (253 : u8),
                                (147 : u8),
                                (38 : u8),
                                (54 : u8),
                                (63 : u8),
                                (247 : u8),
                                (204 : u8),
                                (52 : u8),
                                (165 : u8),
                                (229 : u8),
                                (241 : u8),
                                (113 : u8),
                                (216 : u8),
                                (49 : u8),
                                (21 : u8),
                                (4 : u8),
                                (199 : u8),
                                (35 : u8),
                                (195 : u8),
                                (24 : u8),
                                (150 : u8),
                                (5 : u8),
                                (154 : u8),
                                (7 : u8),
                                (18 : u8),
                                (128 : u8),
                                (226 : u8),
                                (235 : u8),
                                (39 : u8),
                                (178 : u8),
                                (117 : u8),
                                (9 : u8),
                                (131 : u8),
                                (44 : u8),
                                (26 : u8),
                                (27 : u8),
                                (110 : u8),
                                (90 : u8),
                                (160 : u8),
                                (82 : u8),
                                (59 : u8),
                                (214 : u8),
                                (179 : u8),
                                (41 : u8),
                                (227 : u8),
                                (47 : u8),
                                (132 : u8),
                                (83 : u8),
                                (209 : u8),
                                (0 : u8),
                                (237 : u8),
                                (32 : u8),
                                (252 : u8),
                                (177 : u8),
                                (91 : u8),
                                (106 : u8),
                                (203 : u8),
                                (190 : u8),
                                (57 : u8),
                                (74 : u8),
                                (76 : u8),
                                (88 : u8),
                                (207 : u8),
                                (208 : u8),
                                (239 : u8),
                                (170 : u8),
                                (251 : u8),
                                (67 : u8),
                                (77 : u8),
                                (51 : u8),
                                (133 : u8),
                                (69 : u8),
                                (249 : u8),
                                (2 : u8),
                                (127 : u8),
                                (80 : u8),
                                (60 : u8),
                                (159 : u8),
                                (168 : u8),
                                (81 : u8),
                                (163 : u8),
                                (64 : u8),
                                (143 : u8),
                                (146 : u8),
                                (157 : u8),
                                (56 : u8),
                                (245 : u8),
                                (188 : u8),
                                (182 : u8),
                                (218 : u8),
                                (33 : u8),
                                (16 : u8),
                                (255 : u8),
                                (243 : u8),
                                (210 : u8),
                                (205 : u8),
                                (12 : u8),
                                (19 : u8),
                                (236 : u8),
                                (95 : u8),
                                (151 : u8),
                                (68 : u8),
                                (23 : u8),
                                (196 : u8),
                                (167 : u8),
                                (126 : u8),
                                (61 : u8),
                                (100 : u8),
                                (93 : u8),
                                (25 : u8),
                                (115 : u8),
                                (96 : u8),
                                (129 : u8),
                                (79 : u8),
                                (220 : u8),
                                (34 : u8),
                                (42 : u8),
                                (144 : u8),
                                (136 : u8),
                                (70 : u8),
                                (238 : u8),
                                (184 : u8),
                                (20 : u8),
                                (222 : u8),
                                (94 : u8),
                                (11 : u8),
                                (219 : u8),
                                (224 : u8),
                                (50 : u8),
                                (58 : u8),
                                (10 : u8),
                                (73 : u8),
                                (6 : u8),
                                (36 : u8),
                                (92 : u8),
                                (194 : u8),
                                (211 : u8),
                                (172 : u8),
                                (98 : u8),
                                (145 : u8),
                                (149 : u8),
                                (228 : u8),
                                (121 : u8),
                                (231 : u8),
                                (200 : u8),
                                (55 : u8),
                                (109 : u8),
                                (141 : u8),
                                (213 : u8),
                                (78 : u8),
                                (169 : u8),
                                (108 : u8),
                                (86 : u8),
                                (244 : u8),
                                (234 : u8),
                                (101 : u8),
                                (122 : u8),
                                (174 : u8),
                                (8 : u8),
                                (186 : u8),
                                (120 : u8),
                                (37 : u8),
                                (46 : u8),
                                (28 : u8),
                                (166 : u8),
                                (180 : u8),
                                (198 : u8),
                                (232 : u8),
                                (221 : u8),
                                (116 : u8),
                                (31 : u8),
                                (75 : u8),
                                (189 : u8),
                                (139 : u8),
                                (138 : u8),
                                (112 : u8),
                                (62 : u8),
                                (181 : u8),
                                (102 : u8),
                                (72 : u8),
                                (3 : u8),
                                (246 : u8),
                                (14 : u8),
                                (97 : u8),
                                (53 : u8),
                                (87 : u8),
                                (185 : u8),
                                (134 : u8),
                                (193 : u8),
                                (29 : u8),
                                (158 : u8),
                                (225 : u8),
                                (248 : u8),
                                (152 : u8),
                                (17 : u8),
                                (105 : u8),
                                (217 : u8),
                                (142 : u8),
                                (148 : u8),
                                (155 : u8),
                                (30 : u8),
                                (135 : u8),
                                (233 : u8),
                                (206 : u8),
                                (85 : u8),
                                (40 : u8),
                                (223 : u8),
                                (140 : u8),
                                (161 : u8),
                                (137 : u8),
                                (13 : u8),
                                (191 : u8),
                                (230 : u8),
                                (66 : u8),
                                (104 : u8),
                                (65 : u8),
                                (153 : u8),
                                (45 : u8),
                                (15 : u8),
                                (176 : u8),
                                (84 : u8),
                                (187 : u8),
                                (22 : u8)])))
    (by rfl)

--  The S-box on one byte.
@[spec]
def sbox (b : u8) : RustM u8 := do
  SBOX[(← (rust_primitives.hax.cast_op b : RustM usize))]_?

--  SubBytes: the S-box on every byte.
@[spec]
def sub_bytes (s : (RustArray u8 16)) : RustM (RustArray u8 16) := do
  (core_models.array.from_fn u8 ((16 : usize)) (usize -> RustM u8)
    (fun i => (do (sbox (← s[i]_?)) : RustM u8)))

--  ShiftRows: row `r` moves `r` columns to the left.
@[spec]
def shift_rows (s : (RustArray u8 16)) : RustM (RustArray u8 16) := do
  (core_models.array.from_fn u8 ((16 : usize)) (usize -> RustM u8)
    (fun i =>
      (do
      s[
        (← ((← (i +? (← ((4 : usize) *? (← (i %? (4 : usize)))))))
          %? (16 : usize)))
        ]_? :
      RustM u8)))

--  Multiplication by x in GF(2)\[x\] / (x⁸ + x⁴ + x³ + x + 1).
@[spec]
def xtime (b : u8) : RustM u8 := do
  ((← (b <<<? (1 : i32)))
    ^^^? (← if (← ((← (b &&&? (128 : u8))) ==? (0 : u8))) then do
      (pure (0 : u8))
    else do
      (pure (27 : u8))))

--  The byte `k` rows below byte `i` in the same column, wrapping around.
@[spec]
def below (s : (RustArray u8 16)) (i : usize) (k : usize) : RustM u8 := do
  s[
    (← ((← ((4 : usize) *? (← (i /? (4 : usize)))))
      +? (← ((← (i +? k)) %? (4 : usize)))))
    ]_?

--  MixColumns: every column times the circulant matrix (2 3 1 1).
@[spec]
def mix_columns (s : (RustArray u8 16)) : RustM (RustArray u8 16) := do
  (core_models.array.from_fn u8 ((16 : usize)) (usize -> RustM u8)
    (fun i =>
      (do
      let next : u8 ← (below s i (1 : usize));
      ((← ((← ((← ((← (xtime (← s[i]_?))) ^^^? (← (xtime next)))) ^^^? next))
          ^^^? (← (below s i (2 : usize)))))
        ^^^? (← (below s i (3 : usize)))) :
      RustM u8)))

--  `A(s) = MixColumns(ShiftRows(SubBytes(s)))`.
@[spec]
def round (s : (RustArray u8 16)) : RustM (RustArray u8 16) := do
  (mix_columns (← (shift_rows (← (sub_bytes s)))))

end skye_specs.aes


namespace skye_specs.block

--  A key, a tweak or an AES state. As in FIPS 197, byte `i` is row `i % 4` of column `i / 4`.
abbrev Block : Type := (RustArray u8 16)

--  `a ⊕ b`.
@[spec]
def xor (a : (RustArray u8 16)) (b : (RustArray u8 16)) :
    RustM (RustArray u8 16) := do
  (core_models.array.from_fn u8 ((16 : usize)) (usize -> RustM u8)
    (fun i => (do ((← a[i]_?) ^^^? (← b[i]_?)) : RustM u8)))

--  `bytes[offset..offset + 16]`.
@[spec]
def block_at (bytes : (RustSlice u8)) (offset : usize) :
    RustM (RustArray u8 16) := do
  (core_models.array.from_fn u8 ((16 : usize)) (usize -> RustM u8)
    (fun i => (do bytes[(← (offset +? i))]_? : RustM u8)))

--  `a ‖ b`.
@[spec]
def join (a : (RustArray u8 16)) (b : (RustArray u8 16)) :
    RustM (RustArray u8 32) := do
  (core_models.array.from_fn u8 ((32 : usize)) (usize -> RustM u8)
    (fun i =>
      (do
      if (← (i <? (16 : usize))) then do
        a[i]_?
      else do
        b[(← (i -? (16 : usize)))]_? :
      RustM u8)))

end skye_specs.block


namespace skye_specs.butterknife

--  The byte permutation of the tweakey schedule.
def H : (RustArray usize 16) :=
  RustM.of_isOk
    (do
    (pure (RustArray.ofVec #v[(1 : usize),
                                (6 : usize),
                                (11 : usize),
                                (12 : usize),
                                (5 : usize),
                                (10 : usize),
                                (15 : usize),
                                (0 : usize),
                                (9 : usize),
                                (14 : usize),
                                (3 : usize),
                                (4 : usize),
                                (13 : usize),
                                (2 : usize),
                                (7 : usize),
                                (8 : usize)])))
    (by rfl)

--  The round constants `c_0 … c_15`.
def C : (RustArray u8 16) :=
  RustM.of_isOk
    (do
    (pure (RustArray.ofVec #v[(47 : u8),
                                (94 : u8),
                                (188 : u8),
                                (99 : u8),
                                (198 : u8),
                                (151 : u8),
                                (53 : u8),
                                (106 : u8),
                                (212 : u8),
                                (179 : u8),
                                (125 : u8),
                                (250 : u8),
                                (239 : u8),
                                (197 : u8),
                                (145 : u8),
                                (57 : u8)])))
    (by rfl)

--  `h(s)[i] = s[H[i]]`.
@[spec]
def h (s : (RustArray u8 16)) : RustM (RustArray u8 16) := do
  (core_models.array.from_fn u8 ((16 : usize)) (usize -> RustM u8)
    (fun i => (do s[(← H[i]_?)]_? : RustM u8)))

--  `L(b7 … b0) = (b6 … b0, b7 ⊕ b5)`.
@[spec]
def lfsr (b : u8) : RustM u8 := do
  ((← (b <<<? (1 : i32)))
    |||? (← ((← ((← (b >>>? (7 : i32))) ^^^? (← (b >>>? (5 : i32)))))
      &&&? (1 : u8))))

--  The tweak's word in round `r`: `h^r(tweak)`.
@[spec]
def tk1 (tweak : (RustArray u8 16)) (r : usize) : RustM (RustArray u8 16) := do
  let word : (RustArray u8 16) := tweak;
  let word : (RustArray u8 16) ←
    (rust_primitives.hax.folds.fold_range
      (0 : usize)
      r
      (fun word _ => (do (pure true) : RustM Bool))
      word
      (fun word _ => (do (h word) : RustM (RustArray u8 16))));
  (pure word)

--  The key's word in round `r`: `h^r(L^r(key))`, with `L` on every byte.
@[spec]
def tk2 (key : (RustArray u8 16)) (r : usize) : RustM (RustArray u8 16) := do
  let word : (RustArray u8 16) := key;
  let word : (RustArray u8 16) ←
    (rust_primitives.hax.folds.fold_range
      (0 : usize)
      r
      (fun word _ => (do (pure true) : RustM Bool))
      word
      (fun word _ =>
        (do
        (h
          (← (core_models.array.from_fn u8 ((16 : usize)) (usize -> RustM u8)
            (fun i => (do (lfsr (← word[i]_?)) : RustM u8))))) :
        RustM (RustArray u8 16))));
  (pure word)

--  The constant of round `r` in branch `j`. The trunk has `j = 0`.
@[spec]
def rc (r : usize) (j : u8) : RustM (RustArray u8 16) := do
  let c : u8 ← C[r]_?;
  (pure (RustArray.ofVec #v[(1 : u8),
                              (2 : u8),
                              (4 : u8),
                              (8 : u8),
                              c,
                              c,
                              c,
                              c,
                              j,
                              j,
                              j,
                              j,
                              (0 : u8),
                              (0 : u8),
                              (0 : u8),
                              (0 : u8)]))

--  The subtweakey `STK(r, j)`. With `j = 0` this is the schedule of Deoxys-BC-256.
@[spec]
def stk
    (key : (RustArray u8 16))
    (tweak : (RustArray u8 16))
    (r : usize)
    (j : u8) :
    RustM (RustArray u8 16) := do
  (skye_specs.block.xor
    (← (skye_specs.block.xor (← (tk1 tweak r)) (← (tk2 key r))))
    (← (rc r j)))

--  Rounds 0 to 6, which end in the fork state `F`.
@[spec]
def trunk
    (key : (RustArray u8 16))
    (tweak : (RustArray u8 16))
    (block : (RustArray u8 16)) :
    RustM (RustArray u8 16) := do
  let s : (RustArray u8 16) := block;
  let s : (RustArray u8 16) ←
    (rust_primitives.hax.folds.fold_range
      (0 : usize)
      (7 : usize)
      (fun s _ => (do (pure true) : RustM Bool))
      s
      (fun s r =>
        (do
        (skye_specs.aes.round
          (← (skye_specs.block.xor s (← (stk key tweak r (0 : u8)))))) :
        RustM (RustArray u8 16))));
  (pure s)

--  `Y_j`, for `j` from 1 to 8: rounds 7 to 14, the last subtweakey, and `F` fed forward.
@[spec]
def branch
    (key : (RustArray u8 16))
    (tweak : (RustArray u8 16))
    (fork : (RustArray u8 16))
    (j : u8) :
    RustM (RustArray u8 16) := do
  let u : (RustArray u8 16) := fork;
  let u : (RustArray u8 16) ←
    (rust_primitives.hax.folds.fold_range
      (7 : usize)
      (15 : usize)
      (fun u _ => (do (pure true) : RustM Bool))
      u
      (fun u r =>
        (do
        (skye_specs.aes.round
          (← (skye_specs.block.xor u (← (stk key tweak r j))))) :
        RustM (RustArray u8 16))));
  (skye_specs.block.xor
    (← (skye_specs.block.xor u (← (stk key tweak (15 : usize) j))))
    fork)

--  `BK(key, tweak, block) = Y_1 ‖ … ‖ Y_8`.
@[spec]
def butterknife
    (key : (RustArray u8 16))
    (tweak : (RustArray u8 16))
    (block : (RustArray u8 16)) :
    RustM (RustArray u8 128) := do
  let fork : (RustArray u8 16) ← (trunk key tweak block);
  let y : (RustArray (RustArray u8 16) 8) ←
    (core_models.array.from_fn
      (RustArray u8 16)
      ((8 : usize))
      (usize -> RustM (RustArray u8 16))
      (fun j =>
        (do
        (branch
          key
          tweak
          fork
          (← (rust_primitives.hax.cast_op (← (j +? (1 : usize))) : RustM u8))) :
        RustM (RustArray u8 16))));
  (core_models.array.from_fn u8 ((128 : usize)) (usize -> RustM u8)
    (fun i =>
      (do
      (← y[(← (i /? (16 : usize)))]_?)[(← (i %? (16 : usize)))]_? : RustM u8)))

end skye_specs.butterknife


namespace skye_specs.chain

--  What one step gives for its message.
abbrev MessageKey : Type := (RustArray u8 80)

--  The index at which a chain ends, 2^64 − 1. It has no message key.
def CHAIN_END : u64 := (18446744073709551615 : u64)

end skye_specs.chain


namespace skye_specs.dext

--  Bit `t` of the XOR of the `c` samples that start at index `start`.
@[spec]
def xor_of_group
    (samples : (RustSlice (alloc.vec.Vec Bool alloc.alloc.Global)))
    (start : usize)
    (c : usize)
    (t : usize) :
    RustM Bool := do
  let bit : Bool := false;
  let bit : Bool ←
    (rust_primitives.hax.folds.fold_range
      (0 : usize)
      c
      (fun bit _ => (do (pure true) : RustM Bool))
      bit
      (fun bit i =>
        (do (bit ^^? (← (← samples[(← (start +? i))]_?)[t]_?)) : RustM Bool)));
  (pure bit)

--  The generic extractor, on `v` samples that a weak extractor has reduced to `w` bits each.
-- 
--  It forms `b = ⌊(v − c) / ⌈c/2⌉⌋ + 1` blocks of `w` bits. Block `j` is the XOR of the `c` samples
--  that start at index `j·⌈c/2⌉`. Of the `b·w` bits, those at the positions `kept` are the output.
--  It is undefined unless `0 < c < v`, every sample has `w` bits and every position exists.
@[spec]
def dext
    (samples : (RustSlice (alloc.vec.Vec Bool alloc.alloc.Global)))
    (w : usize)
    (c : usize)
    (kept : (RustSlice usize)) :
    RustM
    (core_models.option.Option (alloc.vec.Vec Bool alloc.alloc.Global))
    := do
  let v : usize ←
    (core_models.slice.Impl.len (alloc.vec.Vec Bool alloc.alloc.Global)
      samples);
  let ⟨_, out⟩ ←
    (core_models.iter.traits.iterator.Iterator.any
      (core_models.ops.range.Range usize) (usize -> RustM Bool)
      (core_models.ops.range.Range.mk (start := (0 : usize)) (_end := v))
      (fun i =>
        (do
        ((← (alloc.vec.Impl_1.len Bool alloc.alloc.Global (← samples[i]_?)))
          !=? w) :
        RustM Bool)));
  if (← ((← ((← (c ==? (0 : usize))) ||? (← (v <=? c)))) ||? out)) then do
    (pure core_models.option.Option.None)
  else do
    let stride : usize ← (core_models.num.Impl_11.div_ceil c (2 : usize));
    let b : usize ← ((← ((← (v -? c)) /? stride)) +? (1 : usize));
    let bits : (alloc.vec.Vec Bool alloc.alloc.Global) ←
      (core_models.iter.traits.iterator.Iterator.collect
        (core_models.iter.adapters.map.Map
          (core_models.ops.range.Range usize)
          (usize -> RustM Bool)) (alloc.vec.Vec Bool alloc.alloc.Global)
        (← (core_models.iter.traits.iterator.Iterator.map
          (core_models.ops.range.Range usize) Bool (usize -> RustM Bool)
          (core_models.ops.range.Range.mk
            (start := (0 : usize))
            (_end := (← (b *? w))))
          (fun p =>
            (do
            (xor_of_group samples (← ((← (p /? w)) *? stride)) c (← (p %? w))) :
            RustM Bool)))));
    let ⟨_, out⟩ ←
      (core_models.iter.traits.iterator.Iterator.any
        (core_models.ops.range.Range usize) (usize -> RustM Bool)
        (core_models.ops.range.Range.mk
          (start := (0 : usize))
          (_end := (← (core_models.slice.Impl.len usize kept))))
        (fun i => (do ((← kept[i]_?) >=? (← (b *? w))) : RustM Bool)));
    if out then do
      (pure core_models.option.Option.None)
    else do
      (pure (core_models.option.Option.Some
        (← (core_models.iter.traits.iterator.Iterator.collect
          (core_models.iter.adapters.map.Map
            (core_models.ops.range.Range usize)
            (usize -> RustM Bool)) (alloc.vec.Vec Bool alloc.alloc.Global)
          (← (core_models.iter.traits.iterator.Iterator.map
            (core_models.ops.range.Range usize) Bool (usize -> RustM Bool)
            (core_models.ops.range.Range.mk
              (start := (0 : usize))
              (_end := (← (core_models.slice.Impl.len usize kept))))
            (fun i => (do bits[(← kept[i]_?)]_? : RustM Bool))))))))

--  An X25519 output.
abbrev Sample : Type := (RustArray u8 32)

--  `lsb_w(D)` for `w < 128`, where `D` is `d` read little-endian with its lowest byte dropped.
@[spec]
def lsb (d : (RustArray u8 32)) (w : usize) : RustM u128 := do
  ((← (core_models.num.Impl_10.from_le_bytes
      (← (skye_specs.block.block_at
        (← (rust_primitives.unsize d))
        (1 : usize)))))
    &&&? (← ((← ((1 : u128) <<<? w)) -? (1 : u128))))

--  The instance for three X25519 outputs: `lsb_64(D1 ⊕ D2) ‖ lsb_64(D2 ⊕ D3)`.
@[spec]
def dext3
    (d1 : (RustArray u8 32))
    (d2 : (RustArray u8 32))
    (d3 : (RustArray u8 32)) :
    RustM (RustArray u8 16) := do
  let a : u128 ← ((← (lsb d1 (64 : usize))) ^^^? (← (lsb d2 (64 : usize))));
  let b : u128 ← ((← (lsb d2 (64 : usize))) ^^^? (← (lsb d3 (64 : usize))));
  (core_models.num.Impl_10.to_be_bytes (← ((← (a <<<? (64 : i32))) |||? b)))

--  The instance for four: `lsb_43(D1 ⊕ D2) ‖ lsb_43(D2 ⊕ D3) ‖ lsb_42(D3 ⊕ D4)`.
@[spec]
def dext4
    (d1 : (RustArray u8 32))
    (d2 : (RustArray u8 32))
    (d3 : (RustArray u8 32))
    (d4 : (RustArray u8 32)) :
    RustM (RustArray u8 16) := do
  let a : u128 ← ((← (lsb d1 (43 : usize))) ^^^? (← (lsb d2 (43 : usize))));
  let b : u128 ← ((← (lsb d2 (43 : usize))) ^^^? (← (lsb d3 (43 : usize))));
  let c : u128 ← ((← (lsb d3 (42 : usize))) ^^^? (← (lsb d4 (42 : usize))));
  (core_models.num.Impl_10.to_be_bytes
    (← ((← ((← (a <<<? (85 : i32))) |||? (← (b <<<? (42 : i32))))) |||? c)))

end skye_specs.dext


namespace skye_specs.fexp

--  The context `γ`.
abbrev Gamma : Type := (RustArray u8 32)

--  `K1 ‖ K2`.
abbrev Seed : Type := (RustArray u8 32)

--  `Y`.
@[spec]
def first_call (key : (RustArray u8 16)) (gamma : (RustArray u8 32)) :
    RustM (RustArray u8 128) := do
  (skye_specs.butterknife.butterknife
    key
    (← (skye_specs.block.block_at
      (← (rust_primitives.unsize gamma))
      (0 : usize)))
    (← (skye_specs.block.block_at
      (← (rust_primitives.unsize gamma))
      (16 : usize))))

--  `K1 ‖ K2 = Y[0..32]`.
@[spec]
def fexp_seed (key : (RustArray u8 16)) (gamma : (RustArray u8 32)) :
    RustM (RustArray u8 32) := do
  let y : (RustArray u8 128) ← (first_call key gamma);
  (core_models.array.from_fn u8 ((32 : usize)) (usize -> RustM u8)
    (fun i => (do y[i]_? : RustM u8)))

--  `Y[32..128]`: all the output that one ButterKnife call gives.
@[spec]
def fexp_step (key : (RustArray u8 16)) (gamma : (RustArray u8 32)) :
    RustM (RustArray u8 96) := do
  let y : (RustArray u8 128) ← (first_call key gamma);
  (core_models.array.from_fn u8 ((96 : usize)) (usize -> RustM u8)
    (fun i => (do y[(← ((32 : usize) +? i))]_? : RustM u8)))

end skye_specs.fexp


namespace skye_specs.chain

--  `ck_(i+1)` and message key `i`.
@[spec]
def chain_step
    (chain_key : (RustArray u8 16))
    (id : (RustArray u8 16))
    (i : u64) :
    RustM (rust_primitives.hax.Tuple2 (RustArray u8 16) (RustArray u8 80)) := do
  let out : (RustArray u8 96) ←
    (skye_specs.fexp.fexp_step
      chain_key
      (← (skye_specs.block.join
        id
        (← (core_models.num.Impl_10.to_be_bytes
          (← (rust_primitives.hax.cast_op i : RustM u128)))))));
  (pure (rust_primitives.hax.Tuple2.mk
    (← (skye_specs.block.block_at (← (rust_primitives.unsize out)) (0 : usize)))
    (← (core_models.array.from_fn u8 ((80 : usize)) (usize -> RustM u8)
      (fun k => (do out[(← ((16 : usize) +? k))]_? : RustM u8))))))

--  Step `i`, unless the chain has ended.
@[spec]
def chain_next
    (chain_key : (RustArray u8 16))
    (id : (RustArray u8 16))
    (i : u64) :
    RustM
    (core_models.option.Option
      (rust_primitives.hax.Tuple2 (RustArray u8 16) (RustArray u8 80)))
    := do
  if (← (i ==? CHAIN_END)) then do
    (pure core_models.option.Option.None)
  else do
    (pure (core_models.option.Option.Some (← (chain_step chain_key id i))))

end skye_specs.chain


namespace skye_specs.fexp

--  `B_i`.
@[spec]
def counter_call
    (key : (RustArray u8 16))
    (seed : (RustArray u8 32))
    (i : u128) :
    RustM (RustArray u8 128) := do
  let k1 : (RustArray u8 16) ←
    (skye_specs.block.block_at (← (rust_primitives.unsize seed)) (0 : usize));
  let k2 : (RustArray u8 16) ←
    (skye_specs.block.block_at (← (rust_primitives.unsize seed)) (16 : usize));
  (skye_specs.butterknife.butterknife
    key
    k1
    (← (skye_specs.block.xor k2 (← (core_models.num.Impl_10.to_be_bytes i)))))

--  The first `n` bytes of `B_first ‖ B_(first + 1) ‖ …`.
@[spec]
def fexp_stream
    (key : (RustArray u8 16))
    (seed : (RustArray u8 32))
    (first : u64)
    (n : usize) :
    RustM (alloc.vec.Vec u8 alloc.alloc.Global) := do
  let out : (alloc.vec.Vec u8 alloc.alloc.Global) ←
    (alloc.vec.Impl.new u8 rust_primitives.hax.Tuple0.mk);
  let out : (alloc.vec.Vec u8 alloc.alloc.Global) ←
    (rust_primitives.hax.folds.fold_range
      (0 : usize)
      (← (core_models.num.Impl_11.div_ceil n (128 : usize)))
      (fun out _ => (do (pure true) : RustM Bool))
      out
      (fun out i =>
        (do
        (alloc.vec.Impl_2.extend_from_slice u8 alloc.alloc.Global
          out
          (← (rust_primitives.unsize
            (← (counter_call
              key
              seed
              (← ((← (rust_primitives.hax.cast_op first : RustM u128))
                +? (← (rust_primitives.hax.cast_op i : RustM u128))))))))) :
        RustM (alloc.vec.Vec u8 alloc.alloc.Global))));
  let out : (alloc.vec.Vec u8 alloc.alloc.Global) ←
    (alloc.vec.Impl_1.truncate u8 alloc.alloc.Global out n);
  (pure out)

--  `FExp(K, γ, n)`.
@[spec]
def fexp (key : (RustArray u8 16)) (gamma : (RustArray u8 32)) (n : usize) :
    RustM (alloc.vec.Vec u8 alloc.alloc.Global) := do
  let seed : (RustArray u8 32) ← (fexp_seed key gamma);
  let out : (alloc.vec.Vec u8 alloc.alloc.Global) ←
    (alloc.slice.Impl.to_vec u8
      (← (rust_primitives.unsize (← (fexp_step key gamma)))));
  let out : (alloc.vec.Vec u8 alloc.alloc.Global) ←
    (alloc.vec.Impl_2.extend_from_slice u8 alloc.alloc.Global
      out
      (← (core_models.ops.deref.Deref.deref
        (alloc.vec.Vec u8 alloc.alloc.Global)
        (← (fexp_stream
          key
          seed
          (0 : u64)
          (← (core_models.num.Impl_11.saturating_sub n (96 : usize))))))));
  let out : (alloc.vec.Vec u8 alloc.alloc.Global) ←
    (alloc.vec.Impl_1.truncate u8 alloc.alloc.Global out n);
  (pure out)

--  `data ⊕ pad`, for a `pad` as long as `data`.
@[spec]
def xor_bytes (data : (RustSlice u8)) (pad : (RustSlice u8)) :
    RustM (alloc.vec.Vec u8 alloc.alloc.Global) := do
  (core_models.iter.traits.iterator.Iterator.collect
    (core_models.iter.adapters.map.Map
      (core_models.ops.range.Range usize)
      (usize -> RustM u8)) (alloc.vec.Vec u8 alloc.alloc.Global)
    (← (core_models.iter.traits.iterator.Iterator.map
      (core_models.ops.range.Range usize) u8 (usize -> RustM u8)
      (core_models.ops.range.Range.mk
        (start := (0 : usize))
        (_end := (← (core_models.slice.Impl.len u8 data))))
      (fun i => (do ((← data[i]_?) ^^^? (← pad[i]_?)) : RustM u8)))))

--  `data ⊕ FExp(K, γ, |data|)`.
@[spec]
def fexp_xor
    (key : (RustArray u8 16))
    (gamma : (RustArray u8 32))
    (data : (RustSlice u8)) :
    RustM (alloc.vec.Vec u8 alloc.alloc.Global) := do
  (xor_bytes
    data
    (← (core_models.ops.deref.Deref.deref
      (alloc.vec.Vec u8 alloc.alloc.Global)
      (← (fexp key gamma (← (core_models.slice.Impl.len u8 data)))))))

--  `data ⊕ (B_first ‖ B_(first + 1) ‖ …)`.
@[spec]
def fexp_stream_xor
    (key : (RustArray u8 16))
    (seed : (RustArray u8 32))
    (first : u64)
    (data : (RustSlice u8)) :
    RustM (alloc.vec.Vec u8 alloc.alloc.Global) := do
  (xor_bytes
    data
    (← (core_models.ops.deref.Deref.deref
      (alloc.vec.Vec u8 alloc.alloc.Global)
      (← (fexp_stream
        key
        seed
        first
        (← (core_models.slice.Impl.len u8 data)))))))

end skye_specs.fexp


namespace skye_specs.papers.messaging

--  KDF3's context. The paper asks only that it be constant; the value is ours.
def KDF3_GAMMA : (RustArray u8 32) :=
  RustM.of_isOk (do (rust_primitives.hax.repeat (0 : u8) (32 : usize))) (by rfl)

--  KDF2, on a ratchet's Diffie-Hellman output: the next root key, a chain key and a header key.
@[spec]
def kdf2 (root_key : (RustArray u8 16)) (dh : (RustArray u8 32)) :
    RustM
    (rust_primitives.hax.Tuple3
      (RustArray u8 16)
      (RustArray u8 16)
      (RustArray u8 16))
    := do
  let out : (alloc.vec.Vec u8 alloc.alloc.Global) ←
    (skye_specs.fexp.fexp root_key dh (48 : usize));
  (pure (rust_primitives.hax.Tuple3.mk
    (← (skye_specs.block.block_at
      (← (core_models.ops.deref.Deref.deref
        (alloc.vec.Vec u8 alloc.alloc.Global) out))
      (0 : usize)))
    (← (skye_specs.block.block_at
      (← (core_models.ops.deref.Deref.deref
        (alloc.vec.Vec u8 alloc.alloc.Global) out))
      (16 : usize)))
    (← (skye_specs.block.block_at
      (← (core_models.ops.deref.Deref.deref
        (alloc.vec.Vec u8 alloc.alloc.Global) out))
      (32 : usize)))))

--  A new 16-byte state, and the `n` bytes that follow it.
@[spec]
def split_state (out : (RustSlice u8)) (n : usize) :
    RustM
    (rust_primitives.hax.Tuple2
      (RustArray u8 16)
      (alloc.vec.Vec u8 alloc.alloc.Global))
    := do
  (pure (rust_primitives.hax.Tuple2.mk
    (← (skye_specs.block.block_at out (0 : usize)))
    (← (core_models.iter.traits.iterator.Iterator.collect
      (core_models.iter.adapters.map.Map
        (core_models.ops.range.Range usize)
        (usize -> RustM u8)) (alloc.vec.Vec u8 alloc.alloc.Global)
      (← (core_models.iter.traits.iterator.Iterator.map
        (core_models.ops.range.Range usize) u8 (usize -> RustM u8)
        (core_models.ops.range.Range.mk (start := (0 : usize)) (_end := n))
        (fun i => (do out[(← ((16 : usize) +? i))]_? : RustM u8))))))))

--  KDF3, on every message: the next chain key and a message key of `n` bytes.
@[spec]
def kdf3 (chain_key : (RustArray u8 16)) (n : usize) :
    RustM
    (rust_primitives.hax.Tuple2
      (RustArray u8 16)
      (alloc.vec.Vec u8 alloc.alloc.Global))
    := do
  (split_state
    (← (core_models.ops.deref.Deref.deref
      (alloc.vec.Vec u8 alloc.alloc.Global)
      (← (skye_specs.fexp.fexp chain_key KDF3_GAMMA (← ((16 : usize) +? n))))))
    n)

--  The PRF-PRNG's next state and `n` bytes of output, from FExp keyed by the state.
@[spec]
def prf_prng_update
    (state : (RustArray u8 16))
    (input : (RustArray u8 32))
    (n : usize) :
    RustM
    (rust_primitives.hax.Tuple2
      (RustArray u8 16)
      (alloc.vec.Vec u8 alloc.alloc.Global))
    := do
  (split_state
    (← (core_models.ops.deref.Deref.deref
      (alloc.vec.Vec u8 alloc.alloc.Global)
      (← (skye_specs.fexp.fexp state input (← ((16 : usize) +? n))))))
    n)

end skye_specs.papers.messaging


namespace skye_specs.skye

--  Why Skye refuses its samples. The first cause that applies is the one given.
inductive Refusal : Type
| --  There are not three or four.
    SampleCount : Refusal
| --  One is all zero.
    ZeroSample : Refusal
| --  Two are equal in all 32 bytes.
    RepeatedSample : Refusal

@[spec]
def Refusal_cast_to_repr (x : Refusal) : RustM isize := do
  match x with
    | (Refusal.SampleCount ) => do (pure (0 : isize))
    | (Refusal.ZeroSample ) => do (pure (1 : isize))
    | (Refusal.RepeatedSample ) => do (pure (2 : isize))

@[instance] opaque Impl.AssociatedTypes :
  core_models.clone.Clone.AssociatedTypes Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl :
  core_models.clone.Clone Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_1.AssociatedTypes :
  core_models.marker.Copy.AssociatedTypes Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_1 :
  core_models.marker.Copy Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_2.AssociatedTypes :
  core_models.fmt.Debug.AssociatedTypes Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_2 :
  core_models.fmt.Debug Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_3.AssociatedTypes :
  core_models.marker.StructuralPartialEq.AssociatedTypes Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_3 :
  core_models.marker.StructuralPartialEq Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_4.AssociatedTypes :
  core_models.cmp.PartialEq.AssociatedTypes Refusal Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_4 :
  core_models.cmp.PartialEq Refusal Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_5.AssociatedTypes :
  core_models.cmp.Eq.AssociatedTypes Refusal :=
  by constructor <;> exact Inhabited.default

@[instance] opaque Impl_5 :
  core_models.cmp.Eq Refusal :=
  by constructor <;> exact Inhabited.default

--  Whether a sample is all zero.
@[spec]
def has_zero (samples : (RustSlice (RustArray u8 32))) : RustM Bool := do
  let ⟨_, out⟩ ←
    (core_models.iter.traits.iterator.Iterator.any
      (core_models.ops.range.Range usize) (usize -> RustM Bool)
      (core_models.ops.range.Range.mk
        (start := (0 : usize))
        (_end := (← (core_models.slice.Impl.len (RustArray u8 32) samples))))
      (fun i =>
        (do
        (core_models.cmp.PartialEq.eq
          (RustArray u8 32)
          (RustArray u8 32)
          (← samples[i]_?)
          (← (rust_primitives.hax.repeat (0 : u8) (32 : usize)))) :
        RustM Bool)));
  (pure out)

--  Whether two samples are equal.
@[spec]
def has_repeat (samples : (RustSlice (RustArray u8 32))) : RustM Bool := do
  let ⟨_, out⟩ ←
    (core_models.iter.traits.iterator.Iterator.any
      (core_models.ops.range.Range usize) (usize -> RustM Bool)
      (core_models.ops.range.Range.mk
        (start := (0 : usize))
        (_end := (← (core_models.slice.Impl.len (RustArray u8 32) samples))))
      (fun i =>
        (do
        let ⟨_, out⟩ ←
          (core_models.iter.traits.iterator.Iterator.any
            (core_models.ops.range.Range usize) (usize -> RustM Bool)
            (core_models.ops.range.Range.mk (start := (0 : usize)) (_end := i))
            (fun j =>
              (do
              (core_models.cmp.PartialEq.eq
                (RustArray u8 32)
                (RustArray u8 32) (← samples[j]_?) (← samples[i]_?)) :
              RustM Bool)));
        (pure out) :
        RustM Bool)));
  (pure out)

--  DExt with Skye's refusals.
@[spec]
def extract (samples : (RustSlice (RustArray u8 32))) :
    RustM (core_models.result.Result (RustArray u8 16) Refusal) := do
  if
  (← ((← ((← (core_models.slice.Impl.len (RustArray u8 32) samples))
      !=? (3 : usize)))
    &&? (← ((← (core_models.slice.Impl.len (RustArray u8 32) samples))
      !=? (4 : usize))))) then do
    (pure (core_models.result.Result.Err Refusal.SampleCount))
  else do
    if (← (has_zero samples)) then do
      (pure (core_models.result.Result.Err Refusal.ZeroSample))
    else do
      if (← (has_repeat samples)) then do
        (pure (core_models.result.Result.Err Refusal.RepeatedSample))
      else do
        if
        (← ((← (core_models.slice.Impl.len (RustArray u8 32) samples))
          ==? (3 : usize))) then do
          (pure (core_models.result.Result.Ok
            (← (skye_specs.dext.dext3
              (← samples[(0 : usize)]_?)
              (← samples[(1 : usize)]_?)
              (← samples[(2 : usize)]_?)))))
        else do
          (pure (core_models.result.Result.Ok
            (← (skye_specs.dext.dext4
              (← samples[(0 : usize)]_?)
              (← samples[(1 : usize)]_?)
              (← samples[(2 : usize)]_?)
              (← samples[(3 : usize)]_?)))))

--  `Skye(d_1 … d_v, γ, n) = FExp(DExt(d_1 … d_v), γ, n)`.
@[spec]
def skye
    (samples : (RustSlice (RustArray u8 32)))
    (gamma : (RustArray u8 32))
    (n : usize) :
    RustM
    (core_models.result.Result (alloc.vec.Vec u8 alloc.alloc.Global) Refusal)
    := do
  match (← (extract samples)) with
    | (core_models.result.Result.Ok  key) => do
      (pure (core_models.result.Result.Ok
        (← (skye_specs.fexp.fexp key gamma n))))
    | (core_models.result.Result.Err  err) => do
      (pure (core_models.result.Result.Err err))

end skye_specs.skye


namespace skye_specs.papers.messaging

--  KDF1, on the handshake's outputs: Skye itself.
@[spec]
def kdf1
    (samples : (RustSlice (RustArray u8 32)))
    (gamma : (RustArray u8 32))
    (n : usize) :
    RustM
    (core_models.result.Result
      (alloc.vec.Vec u8 alloc.alloc.Global)
      skye_specs.skye.Refusal)
    := do
  (skye_specs.skye.skye samples gamma n)

--  The PRF-PRNG's first state and `n` bytes of output, from Skye.
@[spec]
def prf_prng_init
    (samples : (RustSlice (RustArray u8 32)))
    (gamma : (RustArray u8 32))
    (n : usize) :
    RustM
    (core_models.result.Result
      (rust_primitives.hax.Tuple2
        (RustArray u8 16)
        (alloc.vec.Vec u8 alloc.alloc.Global))
      skye_specs.skye.Refusal)
    := do
  match (← (skye_specs.skye.skye samples gamma (← ((16 : usize) +? n)))) with
    | (core_models.result.Result.Ok  out) => do
      (pure (core_models.result.Result.Ok
        (← (split_state
          (← (core_models.ops.deref.Deref.deref
            (alloc.vec.Vec u8 alloc.alloc.Global) out))
          n))))
    | (core_models.result.Result.Err  err) => do
      (pure (core_models.result.Result.Err err))

end skye_specs.papers.messaging

