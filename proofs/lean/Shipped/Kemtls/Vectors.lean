import Shipped.Kemtls.Outcomes

/-! # The writers and readers of encoding.rs handle exactly TLS's numbers and vectors -/

namespace Shipped.Kemtls
open Rust Wire

variable {W N : Nat}

@[simp] theorem length_bigEndian (n : Nat) : (bigEndian W n).length = W := by
  induction W <;> simp [bigEndian, *]

@[simp] theorem length_vec (content : List U8) : (vec W content).length = W + content.length := by simp [vec]

theorem bigEndian_inj {a b : Nat} (ha : a < 256 ^ W) (hb : b < 256 ^ W) (h : bigEndian W a = bigEndian W b) : a = b := by
  suffices a % 256 ^ W = b % 256 ^ W by rwa [Nat.mod_eq_of_lt ha, Nat.mod_eq_of_lt hb] at this
  clear ha hb
  induction W with
  | zero => simp [Nat.mod_one]
  | succ W ih =>
    obtain ⟨first, rest⟩ := List.cons.inj h
    have first : a / 256 ^ W % 256 = b / 256 ^ W % 256 := congrArg BitVec.toNat first
    rw [Nat.mod_pow_succ, Nat.mod_pow_succ, ih rest, first]

theorem vec_inj {a b x y : List U8} (ha : a.length < 256 ^ W) (hb : b.length < 256 ^ W) (h : vec W a ++ x = vec W b ++ y) :
    a = b ∧ x = y := by
  simp only [vec, List.append_assoc] at h
  obtain ⟨lengths, rest⟩ := List.append_inj h (by simp)
  exact List.append_inj rest (bigEndian_inj ha hb lengths)

/-- The widths in use. -/
abbrev Width (W : Nat) : Prop := W = 1 ∨ W = 2 ∨ W = 3

theorem Width.one : Width 1 := by decide
theorem Width.two : Width 2 := by decide
theorem Width.three : Width 3 := by decide

theorem drop_to_be_bytes (width : Width W) (n : Nat) :
    (U64.to_be_bytes (BitVec.ofNat 64 n)).toList.drop (8 - W) = bigEndian W n := by
  rw [toList_to_be_bytes]
  rcases width with rfl | rfl | rfl <;>
    simp only [List.map, List.drop, bigEndian, List.cons.injEq, and_true, BitVec.toNat_eq, BitVec.toNat_ofNat] <;> omega

theorem vector_eq (width : Width W) (parts : List (List U8)) : vector W parts = .returns (vec W parts.flatten) := by
  have : W ≤ 8 := by omega
  simp [vector, number, sub_usize, this, Op.slice, Op.length, List.take_of_length_le, drop_to_be_bytes width, vec]

theorem parse_number_spec (width : Width W) (bytes : List U8) (length : bytes.length = W) :
    ∃ n, parse_number bytes = .returns n ∧ n < 256 ^ W ∧ bytes = bigEndian W n := by
  have := usize_bounds.1
  rcases width with rfl | rfl | rfl
  · match bytes, length with
    | [a], _ =>
      refine ⟨a.toNat, ?_, by omega, by simp [bigEndian]⟩
      simp (disch := omega) only [parse_number, Op.fold, mul_usize, add_usize, cast_usize, provided_pos, returns_bind,
        Nat.zero_mul, Nat.zero_add]
  · match bytes, length with
    | [a, b], _ =>
      refine ⟨a.toNat * 256 + b.toNat, ?_, by omega, ?_⟩
      · simp (disch := omega) only [parse_number, Op.fold, mul_usize, add_usize, cast_usize, provided_pos, returns_bind,
          Nat.zero_mul, Nat.zero_add]
      · simp only [bigEndian, List.cons.injEq, and_true, BitVec.toNat_eq, BitVec.toNat_ofNat]
        omega
  · match bytes, length with
    | [a, b, c], _ =>
      refine ⟨(a.toNat * 256 + b.toNat) * 256 + c.toNat, ?_, by omega, ?_⟩
      · simp (disch := omega) only [parse_number, Op.fold, mul_usize, add_usize, cast_usize, provided_pos, returns_bind,
          Nat.zero_mul, Nat.zero_add]
      · simp only [bigEndian, List.cons.injEq, and_true, BitVec.toNat_eq, BitVec.toNat_ofNat]
        omega

theorem parse_number_bigEndian (width : Width W) {n : Nat} (fits : n < 256 ^ W) :
    parse_number (bigEndian W n) = .returns n := by
  obtain ⟨m, parsed, small, same⟩ := parse_number_spec width (bigEndian W n) (by simp)
  rw [parsed, bigEndian_inj fits small same]

/-! ## What the readers accept -/

theorem take_takes (N : Nat) (bytes : List U8) : Takes (fun field rest => bytes = field.toList ++ rest) (take N bytes) := by
  unfold take
  step ok_or_checks (Slice.split_first_chunk N bytes) .Malformed with ⟨field, rest⟩ h
  exact .gives (split_first_chunk_eq_some.1 h)

theorem take_byte_takes (bytes : List U8) :
    Takes (fun field rest => ∃ byte, field = #v[byte] ∧ bytes = byte :: rest) (take 1 bytes) := by
  step take_takes 1 bytes with ⟨⟨field⟩, length⟩ rest rfl
  match field, length with
  | [byte], _ => exact .gives ⟨byte, rfl, rfl⟩

theorem index_byte (byte : U8) : Op.index #v[byte] 0 = .returns byte := rfl

theorem take_fixed_takes (bytes : List U8) (value : Bytes N) (why : Abort) :
    Takes (fun _ rest => bytes = value.toList ++ rest) (take_fixed N bytes value why) := by
  unfold take_fixed
  step take_takes N bytes with field rest rfl
  step require_checks (field = value) why with _ same
  exact .gives (by rw [of_decide_eq_true same])

theorem take_flag_reads (bytes : List U8) : Reads (fun set rest => bytes = flag set :: rest) (take_flag bytes) := by
  unfold take_flag
  step take_byte_takes bytes with _ rest ⟨byte, rfl, rfl⟩
  rw [index_byte, returns_bind]
  step require_checks (byte ≤ 1) .IllegalParameter with _ small
  have : byte = 0 ∨ byte = 1 := by have := of_decide_eq_true small; bv_omega
  rcases this with rfl | rfl <;> exact .gives rfl

theorem take_vector_reads (W : Nat) (bytes : List U8) (width : Width W := by decide) :
    Reads (fun content rest => content.length < 256 ^ W ∧ bytes = vec W content ++ rest) (take_vector W bytes) := by
  unfold take_vector
  step take_takes W bytes with field rest rfl
  obtain ⟨n, parsed, small, encoded⟩ := parse_number_spec width field.toList (by simp)
  rw [parsed, returns_bind, Slice.split_at_checked]
  by_cases enough : n ≤ rest.length
  · rw [if_pos enough]
    exact .gives (by simp [vec, Nat.min_eq_left enough, small, encoded])
  · rw [if_neg enough]
    exact .aborts

theorem parse_vector_parses (W : Nat) (bytes : List U8) (width : Width W := by decide) :
    Parses (fun content => content.length < 256 ^ W ∧ bytes = vec W content) (parse_vector W bytes) := by
  dsimp only [parse_vector]
  step take_vector_reads W bytes width with content rest ⟨small, rfl⟩
  cases rest
  · exact .gives ⟨small, List.append_nil _⟩
  · exact .aborts

/-! ## What they make of what was written -/

@[simp] theorem take_append (field : Bytes N) (rest : List U8) : take N (field.toList ++ rest) = (.ok field, rest) := by
  simp [take]

theorem take_byte (byte : U8) (rest : List U8) : take 1 (byte :: rest) = (.ok #v[byte], rest) := take_append #v[byte] rest

theorem take_fixed_append (value : Bytes N) (rest : List U8) (why : Abort) :
    take_fixed N (value.toList ++ rest) value why = (.ok (), rest) := by
  simp [take_fixed]

theorem take_fixed_one (a : U8) (rest : List U8) (why : Abort) : take_fixed 1 (a :: rest) #v[a] why = (.ok (), rest) :=
  take_fixed_append #v[a] rest why

theorem take_fixed_two (a b : U8) (rest : List U8) (why : Abort) :
    take_fixed 2 (a :: b :: rest) #v[a, b] why = (.ok (), rest) :=
  take_fixed_append #v[a, b] rest why

theorem take_flag_cons (set : Bool) (rest : List U8) : take_flag (flag set :: rest) = .returns (.ok set, rest) := by
  rw [take_flag, take_byte]
  cases set <;> rfl

theorem take_vector_vec (width : Width W) {content : List U8} (fits : content.length < 256 ^ W) (rest : List U8) :
    take_vector W (vec W content ++ rest) = .returns (.ok content, rest) := by
  have := take_append (N := W) ⟨(bigEndian W content.length).toArray, by simp⟩ (content ++ rest)
  simp only [Vector.toList_mk] at this
  simp [take_vector, vec, this, parse_number_bigEndian width fits, Slice.split_at_checked]

theorem parse_vector_vec (width : Width W) {content : List U8} (fits : content.length < 256 ^ W) :
    parse_vector W (vec W content) = .returns (.ok content) := by
  have := take_vector_vec width fits []
  rw [List.append_nil] at this
  simp [parse_vector, this]

end Shipped.Kemtls
