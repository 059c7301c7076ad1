import Shipped.Hypersc.Toy
import Shipped.HyperscStream.Agreement

/-! # The toy primitives of `Shipped/Hypersc/Toy.lean` also meet the streams' law, and seal a stream -/

namespace Shipped.Hypersc.Stream.Toy
open Rust Hypersc.Toy

scoped instance : Blake3 := ⟨fun bytes => filled 32 (checksum bytes)⟩
scoped instance : BasePoint := ⟨(1 : Fin 11)⟩

theorem base : Base := show (1 : Fin 11) = Fin.ofNat 11 (number common_key.1.toList.reverse) ∧
  Fin.ofNat 11 (number common_key.1.toList.reverse) ≠ 0 by decide +kernel

private theorem signs_head {a seed k before next} (ran : succeeds (seal_head a seed k before next)) :
    ∃ head, seal_head a seed k before next = .returns (.ok head, head_digest before (encode_link next)) := by
  obtain h | ⟨_, _, h⟩ := seal_head_cases a seed k before next
  · simp [h, succeeds] at ran
  · exact ⟨_, h⟩

private def named (k before : Digest) (next : Next) (m : List U8) : Next := .Chunk (length_of m) (chunk_digest k before (encode_link next) m)

private theorem seals_chunk (k before next m) (length : is_chunk_length (length_of m) := by decide +kernel) :
    seal_chunk k before next m =
      (.ok (encode_link next), named k before next m, mask_chunk k (chunk_digest k before (encode_link next) m) m) := by
  simp [seal_chunk, length, named]

theorem satisfiable : Satisfiable := by
  have honest := honest 2 3 (by decide +kernel)
  let k := filled 32 6
  let first := named k START (named k START .Segment [3]) [1, 2]
  let after := head_digest START (encode_link first)
  obtain ⟨_, one⟩ := signs_head (a := party 2) (seed := filled 32 5) (k := k) (before := START) (next := first) (by decide +kernel)
  obtain ⟨_, two⟩ := signs_head (a := party 2) (seed := filled 32 5) (k := k) (before := after) (next := named k after .End [4]) (by decide +kernel)
  obtain refused | ⟨_, _, _, key⟩ := seal_key_cases (party 2) (party 3).«public» (filled 32 5) k
  · have ran : succeeds ((seal_key (party 2) (party 3).«public» (filled 32 5) k).bind fun block => .returns (block, ())) := by decide +kernel
    simp [refused, succeeds] at ran
  have sealed : Seals (party 2) (party 3).«public» (filled 32 5) k [[[1, 2], [3]], [[4]]] _ := ⟨_, _, nofun, key,
    .cons (.cons (.cons .nil (seals_chunk k START .Segment [3])) (seals_chunk k START _ [1, 2])) one
      (.cons (.cons .nil (seals_chunk k after .End [4])) two (.nil _)), rfl⟩
  obtain ⟨last, opens, finished⟩ := agrees codec base _ _ _ _ _ _ honest sealed
  exact ⟨inferInstance, inferInstance, inferInstance, inferInstance, inferInstance, codec, base, _, _, _, _, _, last, honest, sealed, opens, finished⟩

end Shipped.Hypersc.Stream.Toy
