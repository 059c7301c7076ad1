import Shipped.Kemtls.Vectors

/-! # The handshake messages have the formats of the design

Each message has three lemmas: what its encoder writes, that its parser accepts nothing else, and that it accepts that. -/

namespace Shipped.Kemtls
open Rust Wire

@[simp] theorem length_framed (type : U8) (body : List U8) : (framed type body).length = 4 + body.length := by
  simp only [framed, List.length_cons, length_vec]
  omega

@[simp] theorem length_helloExtensions (share stored : List U8) :
    (helloExtensions share stored).length = 15 + share.length + stored.length := by
  simp only [helloExtensions, length_vec, List.length_append, List.length_cons, List.length_nil]
  omega

@[simp] theorem length_codes (codes : List (Bytes 2)) : (codes.flatMap (·.toList)).length = 2 * codes.length := by
  induction codes with
  | nil => rfl
  | cons _ _ ih => simp only [List.flatMap_cons, List.length_append, ih, Vector.length_toList, List.length_cons]; omega

/-- Proves a bound on the length of an encoding. -/
macro "lengths" : tactic => `(tactic| (
  try simp only [length_framed, length_helloExtensions, length_codes, length_vec, List.length_append, List.length_cons,
    List.length_nil, Vector.length_toList]
  omega))

theorem kem_code_eq : kem_code = kemCode := by funext kem; cases kem <;> rfl

theorem message_eq (type : U8) (parts : List (List U8)) : message type parts = .returns (framed type parts.flatten) := by
  simp [message, vector_eq (.inr rfl), framed]

theorem extensions_eq (share stored : List (List U8)) :
    extensions share stored = .returns (helloExtensions share.flatten stored.flatten) := by
  simp [extensions, vector_eq (.inl rfl), helloExtensions, VERSION_EXTENSION, KEY_SHARE, STORED_KEY]

/-! ## Parts of messages -/

theorem body_of_parses (type : U8) (bytes : List U8) :
    Parses (fun body => body.length < 2 ^ 24 ∧ bytes = framed type body) (body_of type bytes) := by
  dsimp only [body_of]
  step take_fixed_takes bytes #v[type] .UnexpectedMessage with _ rest rfl
  step parse_vector_parses 3 rest with body ⟨small, rfl⟩
  exact .gives ⟨small, rfl⟩

theorem body_of_framed (type : U8) {body : List U8} (fits : body.length < 2 ^ 24) :
    body_of type (framed type body) = .returns (.ok body) := by
  simp only [body_of, framed, take_fixed_one, parse_vector_vec (.inr rfl) fits]

theorem parse_kem_checks (code : Bytes 2) : Checks (code = kemCode ·) (parse_kem code) := by
  dsimp only [parse_kem]
  generalize found : Slice.iter_find _ _ = result
  cases result
  · exact .aborts
  · exact .gives (by simpa [kem_code_eq, eq_comm] using List.find?_some found)

theorem parse_kem_code (kem : Kem) : parse_kem (kemCode kem) = .ok kem := by cases kem <;> rfl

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

theorem parse_extensions_parses (bytes : List U8) :
    Parses (fun both => 13 + both.1.length + both.2.length < 2 ^ 16 ∧ bytes = helloExtensions both.1 both.2)
      (parse_extensions bytes) := by
  unfold parse_extensions
  step parse_vector_parses 2 bytes with rest ⟨small, rfl⟩
  step take_fixed_takes rest VERSION_EXTENSION .UnsupportedVersion with _ rest rfl
  step take_fixed_takes rest KEY_SHARE .IllegalParameter with _ rest rfl
  step take_vector_reads 2 rest with share rest ⟨-, rfl⟩
  step take_fixed_takes rest STORED_KEY .IllegalParameter with _ rest rfl
  step parse_vector_parses 2 rest with stored ⟨-, rfl⟩
  exact .gives ⟨by revert small; lengths, by simp [helloExtensions, VERSION_EXTENSION, KEY_SHARE, STORED_KEY]⟩

theorem parse_extensions_wire {share stored : List U8} (fits : 13 + share.length + stored.length < 2 ^ 16) :
    parse_extensions (helloExtensions share stored) = .returns (.ok (share, stored)) := by
  have version (rest why) : take_fixed 5 (0xff :: 0x50 :: 0 :: 1 :: 1 :: rest) VERSION_EXTENSION why = _ :=
    take_fixed_append VERSION_EXTENSION rest why
  simp (disch := lengths) only [parse_extensions, helloExtensions, List.append_assoc, List.cons_append, List.nil_append,
    parse_vector_vec (.inl rfl), take_vector_vec (.inl rfl), returns_bind, version, KEY_SHARE, STORED_KEY, take_fixed_two]

theorem parse_flag_parses (bytes : List U8) : Parses (bytes = [flag ·]) (parse_flag bytes) := by
  dsimp only [parse_flag]
  step take_flag_reads bytes with set rest rfl
  cases rest
  · exact .gives rfl
  · exact .aborts

theorem parse_flag_wire (set : Bool) : parse_flag [flag set] = .returns (.ok set) := by
  simp [parse_flag, take_flag_cons]

theorem parse_no_extensions_parses (bytes : List U8) : Parses (fun _ => bytes = [0, 0]) (parse_no_extensions bytes) := by
  unfold parse_no_extensions
  step parse_vector_parses 2 bytes with content ⟨-, rfl⟩
  cases content
  · exact .gives rfl
  · exact .aborts

theorem parse_no_extensions_wire : parse_no_extensions [0, 0] = .returns (.ok ()) := by
  rw [parse_no_extensions, show parse_vector 2 [0, 0] = _ from parse_vector_vec (content := []) (.inl rfl) (by decide)]
  rfl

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
  simp [client_hello, vector_eq (.inl rfl), extensions_eq, message_eq, CH, kem_code_eq, CLIENT_HELLO, LEGACY_VERSION,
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
  step parse_extensions_parses rest with ⟨shares, stored⟩ ⟨small, rfl⟩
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
    body_of_framed, take_nonce_append, take_vector_vec (.inl rfl), Slice.as_chunks, provided_pos, chunks_codes,
    Slice.is_empty, List.isEmpty_nil, require_true, take_fixed_two, parse_extensions_wire, parse_vector_vec (.inl rfl),
    take_append, parse_kem_code, take_flag_cons, returns_bind]

/-! ## SH -/

theorem server_hello_eq (hello : ServerHello) : server_hello hello = .returns (SH hello) := by
  simp [server_hello, vector_eq (.inl rfl), extensions_eq, message_eq, SH, kem_code_eq, SERVER_HELLO, LEGACY_VERSION, U8.from, flag]

theorem parse_server_hello_parses (bytes : List U8) :
    Parses (fun hello => hello.InRange ∧ bytes = SH hello) (parse_server_hello bytes) := by
  unfold parse_server_hello
  step body_of_parses SERVER_HELLO bytes with rest ⟨-, rfl⟩
  step take_nonce_takes rest with nonce rest rfl
  step take_takes 2 rest with suite rest rfl
  step take_fixed_takes rest #v[0] .IllegalParameter with _ rest rfl
  step parse_extensions_parses rest with ⟨share, stored⟩ ⟨small, rfl⟩
  step take_takes 2 share with code share rfl
  step parse_kem_checks code with kem rfl
  step parse_vector_parses 2 share with ct_e ⟨-, rfl⟩
  step parse_flag_parses stored with mode rfl
  exact .gives ⟨by revert small; unfold ServerHello.InRange; lengths, by simp [SH, SERVER_HELLO]⟩

theorem parse_server_hello_wire {hello : ServerHello} (fits : hello.InRange) :
    parse_server_hello (SH hello) = .returns (.ok hello) := by
  unfold ServerHello.InRange at fits
  simp (disch := lengths) only [parse_server_hello, SH, SERVER_HELLO, List.append_assoc, List.cons_append, List.nil_append,
    body_of_framed, take_nonce_append, take_fixed_one, parse_extensions_wire, parse_vector_vec (.inl rfl), take_append,
    parse_kem_code, parse_flag_wire, returns_bind]

/-! ## CCRT -/

theorem certificate_eq (kem : Kem) (pk_C : List U8) : certificate kem pk_C = .returns (CCRT kem pk_C) := by
  simp [certificate, vector_eq (.inr rfl), message_eq, CCRT, kem_code_eq, CERTIFICATE]

theorem parse_certificate_parses (bytes : List U8) :
    Parses (fun key => 11 + key.2.length < 2 ^ 24 ∧ bytes = CCRT key.1 key.2) (parse_certificate bytes) := by
  unfold parse_certificate
  step body_of_parses CERTIFICATE bytes with rest ⟨small, rfl⟩
  step take_fixed_takes rest #v[0] .IllegalParameter with _ rest rfl
  step parse_vector_parses 3 rest with entry ⟨-, rfl⟩
  step take_vector_reads 3 entry with key entry ⟨-, rfl⟩
  step parse_no_extensions_parses entry with _ rfl
  step take_takes 2 key with code key rfl
  step parse_kem_checks code with kem rfl
  exact .gives ⟨by revert small; lengths, rfl⟩

theorem parse_certificate_wire (kem : Kem) {pk_C : List U8} (fits : 11 + pk_C.length < 2 ^ 24) :
    parse_certificate (CCRT kem pk_C) = .returns (.ok (kem, pk_C)) := by
  simp (disch := lengths) only [parse_certificate, CCRT, CERTIFICATE, List.cons_append, List.nil_append, body_of_framed,
    take_fixed_one, parse_vector_vec (.inr rfl), take_vector_vec (.inr rfl), parse_no_extensions_wire, take_append,
    parse_kem_code, returns_bind]

/-! ## EE -/

theorem encrypted_extensions_eq : encrypted_extensions = .returns EE := message_eq _ _

theorem parse_encrypted_extensions_parses (bytes : List U8) :
    Parses (fun _ => bytes = EE) (parse_encrypted_extensions bytes) := by
  unfold parse_encrypted_extensions
  step body_of_parses ENCRYPTED_EXTENSIONS bytes with body ⟨-, rfl⟩
  step parse_no_extensions_parses body with _ rfl
  exact .gives rfl

theorem parse_encrypted_extensions_wire : parse_encrypted_extensions EE = .returns (.ok ()) := by
  simp (disch := lengths) only [parse_encrypted_extensions, EE, ENCRYPTED_EXTENSIONS, body_of_framed,
    parse_no_extensions_wire, returns_bind]

/-! ## SKC -/

theorem kem_ciphertext_eq (ct_C : List U8) : kem_ciphertext ct_C = .returns (SKC ct_C) := by
  simp [kem_ciphertext, vector_eq (.inl rfl), message_eq, SKC, KEM_CIPHERTEXT]

theorem parse_kem_ciphertext_parses (bytes : List U8) :
    Parses (fun ct_C => ct_C.length < 2 ^ 16 ∧ bytes = SKC ct_C) (parse_kem_ciphertext bytes) := by
  unfold parse_kem_ciphertext
  step body_of_parses KEM_CIPHERTEXT bytes with body ⟨-, rfl⟩
  step parse_vector_parses 2 body with ct_C ⟨small, rfl⟩
  exact .gives ⟨small, rfl⟩

theorem parse_kem_ciphertext_wire {ct_C : List U8} (fits : ct_C.length < 2 ^ 16) :
    parse_kem_ciphertext (SKC ct_C) = .returns (.ok ct_C) := by
  simp (disch := lengths) only [parse_kem_ciphertext, SKC, KEM_CIPHERTEXT, body_of_framed, parse_vector_vec (.inl rfl),
    returns_bind]

/-! ## Finished -/

theorem finished_eq (mac : Bytes 32) : finished mac = .returns (Finished mac) := by
  simp [finished, message_eq, Finished, FINISHED]

theorem parse_finished_parses (bytes : List U8) : Parses (bytes = Finished ·) (parse_finished bytes) := by
  unfold parse_finished
  step body_of_parses FINISHED bytes with body ⟨-, rfl⟩
  step ok_or_checks (Bytes.sized 32 body) .Malformed with mac sized
  exact .gives (congrArg (framed 20) (sized_eq_some.1 sized))

theorem parse_finished_wire (mac : Bytes 32) : parse_finished (Finished mac) = .returns (.ok mac) := by
  simp (disch := lengths) only [parse_finished, Finished, FINISHED, body_of_framed, sized_toList, ok_or_some, returns_bind]

/-! ## KeyUpdate -/

theorem key_update_eq (ask : Bool) : key_update ask = .returns (KeyUpdate ask) := message_eq _ _

theorem parse_key_update_parses (bytes : List U8) : Parses (bytes = KeyUpdate ·) (parse_key_update bytes) := by
  unfold parse_key_update
  step body_of_parses KEY_UPDATE bytes with body ⟨-, rfl⟩
  step parse_flag_parses body with ask rfl
  exact .gives rfl

theorem parse_key_update_wire (ask : Bool) : parse_key_update (KeyUpdate ask) = .returns (.ok ask) := by
  simp (disch := lengths) only [parse_key_update, KeyUpdate, KEY_UPDATE, body_of_framed, parse_flag_wire, returns_bind]

end Shipped.Kemtls
