import Shipped.Kemtls.Messages

/-! # CH and SH have the formats of the design -/

namespace Shipped.Kemtls
open Rust Wire

/-! ## What both have -/

theorem take_nonce_takes (bytes : List U8) :
    Takes (fun nonce rest => bytes = 3 :: 3 :: (nonce.toList ++ 0 :: rest)) (take_nonce bytes) := by
  unfold take_nonce
  step take_fixed_takes bytes LEGACY_VERSION .UnsupportedVersion with _ rest rfl
  step take_takes 32 rest with nonce rest rfl
  step take_fixed_takes rest #v[0] .IllegalParameter with _ rest rfl
  exact .gives rfl

theorem take_nonce_append (nonce : Bytes 32) (rest : List U8) :
    take_nonce (3 :: 3 :: (nonce.toList ++ 0 :: rest)) = (.ok nonce, rest) := by
  simp only [take_nonce, LEGACY_VERSION, take_fixed_two, take_append, take_fixed_one]

theorem extensions_eq (share stored : List (List U8)) (protocols : Option (List U8)) :
    extensions share stored protocols = .returns (helloExtensions share.flatten stored.flatten protocols) := by
  cases protocols <;> simp [extensions, vector_eq .two, protocols_extension_eq, helloExtensions, VERSION, KEY_SHARE, STORED_KEY]

theorem parse_extensions_parses (bytes : List U8) (latest : U8) (known : latest ≤ 2) :
    Parses (fun all => 13 + all.key_share.length + all.stored_key.length + (all.protocols.elim [] alpn).length < 2 ^ 16 ∧
      (latest = 1 → all.protocols = none) ∧ bytes = helloExtensions all.key_share all.stored_key all.protocols)
      (parse_extensions bytes latest) := by
  unfold parse_extensions
  step parse_vector_parses 2 bytes with rest ⟨small, rfl⟩
  step take_fixed_takes rest VERSION .UnsupportedVersion with _ rest rfl
  step take_byte_takes rest with _ rest ⟨version, rfl, rfl⟩
  rw [index_byte, returns_bind]
  step require_checks (1 ≤ version && version ≤ latest) .UnsupportedVersion with _ supported
  step take_fixed_takes rest KEY_SHARE .IllegalParameter with _ rest rfl
  step take_vector_reads 2 rest with share rest ⟨-, rfl⟩
  step take_fixed_takes rest STORED_KEY .IllegalParameter with _ rest rfl
  step take_vector_reads 2 rest with stored rest ⟨-, rfl⟩
  obtain rfl | ⟨rfl, rfl⟩ : version = 1 ∨ version = 2 ∧ latest = 2 := by
    simp only [Bool.and_eq_true, decide_eq_true_eq] at supported
    clear small
    bv_omega
  · cases rest
    · exact .gives ⟨by revert small; lengths, fun _ => rfl, by simp [helloExtensions, VERSION, KEY_SHARE, STORED_KEY]⟩
    · exact .aborts
  · rw [if_neg (by decide)]
    step parse_protocols_extension_parses rest with list rfl
    exact .gives ⟨by revert small; lengths, by simp, by simp [helloExtensions, VERSION, KEY_SHARE, STORED_KEY]⟩

theorem parse_extensions_wire {latest : U8} {protocols : Option (List U8)}
    (allowed : latest = 2 ∨ latest = 1 ∧ protocols = none)
    {share stored : List U8} (fits : 13 + share.length + stored.length + (protocols.elim [] alpn).length < 2 ^ 16) :
    parse_extensions (helloExtensions share stored protocols) latest = .returns (.ok ⟨share, stored, protocols⟩) := by
  have version (rest why) : take_fixed 4 (0xff :: 0x50 :: 0 :: 1 :: rest) VERSION why = _ := take_fixed_append VERSION rest why
  simp (disch := lengths) only [parse_extensions, helloExtensions, List.append_assoc, List.cons_append, List.nil_append,
    parse_vector_vec .two, take_vector_vec .two, returns_bind, version, take_byte, index_byte, KEY_SHARE, STORED_KEY,
    take_fixed_two]
  obtain rfl | ⟨rfl, rfl⟩ := allowed
  · cases protocols
    · rfl
    · rw [Option.elim_some, parse_protocols_extension_wire (by revert fits; lengths)]
      rfl
  · rfl

/-! ## CH -/

theorem chunks_flatten (count : Nat) (bytes : List U8) :
    (Slice.chunks 2 count bytes).1.flatMap (·.toList) ++ (Slice.chunks 2 count bytes).2 = bytes := by
  induction count generalizing bytes with
  | zero => rfl
  | succ count ih =>
    unfold Slice.chunks
    split
    · rfl
    · next found => simp [ih, split_first_chunk_eq_some.1 found]

theorem chunks_codes (codes : List (Bytes 2)) (count : Nat) (enough : codes.length ≤ count) :
    Slice.chunks 2 count (codes.flatMap (·.toList)) = (codes, []) := by
  induction codes generalizing count with
  | nil => cases count <;> rfl
  | cons code codes ih =>
    match count, enough with
    | count + 1, enough => simp [Slice.chunks, ih count (Nat.le_of_succ_le_succ enough)]

theorem client_hello_eq (hello : ClientHello) : client_hello hello = .returns (CH hello) := by
  simp [client_hello, vector_eq .two, extensions_eq, message_eq, CH, kem_code_eq, CLIENT_HELLO, LEGACY_VERSION,
    Slice.as_flattened, U8.from, flag]

theorem parse_client_hello_parses (bytes : List U8) :
    Parses (fun hello => hello.InRange ∧ bytes = CH hello) (parse_client_hello bytes) := by
  unfold parse_client_hello
  step body_of_parses CLIENT_HELLO bytes with rest ⟨-, rfl⟩
  step take_nonce_takes rest with nonce rest rfl
  step take_vector_reads 2 rest with codes rest ⟨few, rfl⟩
  rw [Slice.as_chunks, provided_pos Nat.two_pos]
  have joined := chunks_flatten codes.length codes
  generalize Slice.chunks 2 codes.length codes = split at joined ⊢
  obtain ⟨suites, _ | _⟩ := split
  case cons => exact .aborts
  obtain rfl := (List.append_nil _).symm.trans joined
  dsimp only [returns_bind, Slice.is_empty, List.isEmpty_nil, require_true]
  step take_fixed_takes rest #v[1, 0] .IllegalParameter with _ rest rfl
  step parse_extensions_parses rest 2 (by decide) with ⟨shares, stored, protocols⟩ ⟨small, -, rfl⟩
  step parse_vector_parses 2 shares with share ⟨-, rfl⟩
  step take_takes 2 share with code share rfl
  step parse_kem_checks code with kem rfl
  step parse_vector_parses 2 share with pk_e ⟨-, rfl⟩
  step take_flag_reads stored with mode stored rfl
  step take_takes 32 stored with fingerprint stored rfl
  step parse_vector_parses 2 stored with ct_s ⟨-, rfl⟩
  exact .gives ⟨⟨by revert few; lengths, by revert small; lengths⟩, by simp [CH, CLIENT_HELLO]⟩

theorem parse_client_hello_wire {hello : ClientHello} (fits : hello.InRange) :
    parse_client_hello (CH hello) = .returns (.ok hello) := by
  obtain ⟨few, small⟩ := fits
  simp (disch := lengths) only [parse_client_hello, CH, CLIENT_HELLO, List.append_assoc, List.cons_append, List.nil_append,
    body_of_framed, take_nonce_append, take_vector_vec .two, Slice.as_chunks, provided_pos, chunks_codes,
    Slice.is_empty, List.isEmpty_nil, require_true, take_fixed_two, parse_extensions_wire (.inl rfl), parse_vector_vec .two,
    take_append, parse_kem_code, take_flag_cons, returns_bind]

/-! ## SH -/

theorem mode_code_eq : mode_code = modeCode := by funext mode; cases mode <;> rfl

theorem parse_mode_parses (bytes : List U8) : Parses (bytes = [modeCode ·]) (parse_mode bytes) := by
  dsimp only [parse_mode]
  step take_byte_takes bytes with _ rest ⟨byte, rfl, rfl⟩
  rw [index_byte, returns_bind]
  generalize found : Slice.iter_find _ _ = result
  cases result
  · exact .aborts
  cases rest
  · exact .gives (by simpa [mode_code_eq, eq_comm] using List.find?_some found)
  · exact .aborts

theorem parse_mode_wire (mode : Mode) : parse_mode [modeCode mode] = .returns (.ok mode) := by
  simp only [parse_mode, take_byte]
  cases mode <;> rfl

theorem server_hello_eq (hello : ServerHello) : server_hello hello = .returns (SH hello) := by
  simp [server_hello, vector_eq .two, extensions_eq, message_eq, SH, kem_code_eq, SERVER_HELLO, LEGACY_VERSION,
    mode_code_eq]

theorem parse_server_hello_parses (bytes : List U8) :
    Parses (fun hello => hello.InRange ∧ bytes = SH hello) (parse_server_hello bytes) := by
  unfold parse_server_hello
  step body_of_parses SERVER_HELLO bytes with rest ⟨-, rfl⟩
  step take_nonce_takes rest with nonce rest rfl
  step take_takes 2 rest with suite rest rfl
  step take_fixed_takes rest #v[0] .IllegalParameter with _ rest rfl
  step parse_extensions_parses rest 1 (by decide) with ⟨share, stored, protocols⟩ ⟨small, first, rfl⟩
  obtain rfl : protocols = none := first rfl
  step take_takes 2 share with code share rfl
  step parse_kem_checks code with kem rfl
  step parse_vector_parses 2 share with ct_e ⟨-, rfl⟩
  step parse_mode_parses stored with mode rfl
  exact .gives ⟨by revert small; unfold ServerHello.InRange; lengths, by simp [SH, SERVER_HELLO]⟩

theorem parse_server_hello_wire {hello : ServerHello} (fits : hello.InRange) :
    parse_server_hello (SH hello) = .returns (.ok hello) := by
  unfold ServerHello.InRange at fits
  simp (disch := lengths) only [parse_server_hello, SH, SERVER_HELLO, List.append_assoc, List.cons_append, List.nil_append,
    body_of_framed, take_nonce_append, take_fixed_one, parse_extensions_wire (.inr ⟨rfl, rfl⟩), parse_vector_vec .two,
    take_append, parse_kem_code, parse_mode_wire, returns_bind]

end Shipped.Kemtls
