import Shipped.Kemtls.Vectors

/-! # The messages after the hellos have the formats of the design

Each message has three lemmas: what its encoder writes, that its parser accepts nothing else, and that it accepts that. -/

namespace Shipped.Kemtls
open Rust Wire

@[simp] theorem length_framed (type : U8) (body : List U8) : (framed type body).length = 4 + body.length := by
  simp only [framed, List.length_cons, length_vec]
  omega

@[simp] theorem length_alpn (list : List U8) : (alpn list).length = 6 + list.length := by
  simp only [alpn, length_vec, List.length_append, List.length_cons, List.length_nil]
  omega

@[simp] theorem length_helloExtensions (share stored : List U8) (protocols : Option (List U8)) :
    (helloExtensions share stored protocols).length = 15 + share.length + stored.length + (protocols.elim [] alpn).length := by
  simp only [helloExtensions, length_vec, List.length_append, List.length_cons, List.length_nil]
  omega

@[simp] theorem length_codes (codes : List (Bytes 2)) : (codes.flatMap (·.toList)).length = 2 * codes.length := by
  induction codes with
  | nil => rfl
  | cons _ _ ih => simp only [List.flatMap_cons, List.length_append, ih, Vector.length_toList, List.length_cons]; omega

/-- Proves a bound on the length of an encoding. -/
macro "lengths" : tactic => `(tactic| (
  try simp only [length_framed, length_helloExtensions, length_codes, length_vec, List.length_append, List.length_cons,
    List.length_nil, Vector.length_toList, length_alpn, Option.elim_none, Option.elim_some]
  omega))

theorem kem_code_eq : kem_code = kemCode := by funext kem; cases kem <;> rfl

theorem message_eq (type : U8) (parts : List (List U8)) : message type parts = .returns (framed type parts.flatten) := by
  simp [message, vector_eq .three, framed]

/-! ## Parts of messages -/

theorem body_of_parses (type : U8) (bytes : List U8) :
    Parses (fun body => body.length < 2 ^ 24 ∧ bytes = framed type body) (body_of type bytes) := by
  dsimp only [body_of]
  step take_fixed_takes bytes #v[type] .UnexpectedMessage with _ rest rfl
  step parse_vector_parses 3 rest with body ⟨small, rfl⟩
  exact .gives ⟨small, rfl⟩

theorem body_of_framed (type : U8) {body : List U8} (fits : body.length < 2 ^ 24) :
    body_of type (framed type body) = .returns (.ok body) := by
  simp only [body_of, framed, take_fixed_one, parse_vector_vec .three fits]

theorem parse_kem_checks (code : Bytes 2) : Checks (code = kemCode ·) (parse_kem code) := by
  dsimp only [parse_kem]
  generalize found : Slice.iter_find _ _ = result
  cases result
  · exact .aborts
  · exact .gives (by simpa [kem_code_eq, eq_comm] using List.find?_some found)

theorem parse_kem_code (kem : Kem) : parse_kem (kemCode kem) = .ok kem := by cases kem <;> rfl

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
  rw [parse_no_extensions, show parse_vector 2 [0, 0] = _ from parse_vector_vec (content := []) .two (by decide)]
  rfl

/-! ## CCRT and SCRT -/

theorem certificate_eq (kem : Kem) (pk : List U8) : certificate kem pk = .returns (Certificate kem pk) := by
  simp [certificate, vector_eq .three, message_eq, Certificate, kem_code_eq, CERTIFICATE]

theorem parse_certificate_parses (bytes : List U8) :
    Parses (fun key => 11 + key.2.length < 2 ^ 24 ∧ bytes = Certificate key.1 key.2) (parse_certificate bytes) := by
  unfold parse_certificate
  step body_of_parses CERTIFICATE bytes with rest ⟨small, rfl⟩
  step take_fixed_takes rest #v[0] .IllegalParameter with _ rest rfl
  step parse_vector_parses 3 rest with entry ⟨-, rfl⟩
  step take_vector_reads 3 entry with key entry ⟨-, rfl⟩
  step parse_no_extensions_parses entry with _ rfl
  step take_takes 2 key with code key rfl
  step parse_kem_checks code with kem rfl
  exact .gives ⟨by revert small; lengths, rfl⟩

theorem parse_certificate_wire (kem : Kem) {pk : List U8} (fits : 11 + pk.length < 2 ^ 24) :
    parse_certificate (Certificate kem pk) = .returns (.ok (kem, pk)) := by
  simp (disch := lengths) only [parse_certificate, Certificate, CERTIFICATE, List.cons_append, List.nil_append, body_of_framed,
    take_fixed_one, parse_vector_vec .three, take_vector_vec .three, parse_no_extensions_wire, take_append,
    parse_kem_code, returns_bind]

/-! ## ALPN's extension, and EE -/

theorem protocols_extension_eq (list : List U8) : protocols_extension list = .returns (alpn list) := by
  simp [protocols_extension, vector_eq .two, alpn, PROTOCOLS]

theorem parse_protocols_extension_parses (bytes : List U8) : Parses (bytes = alpn ·) (parse_protocols_extension bytes) := by
  dsimp only [parse_protocols_extension]
  step take_fixed_takes bytes PROTOCOLS .IllegalParameter with _ rest rfl
  step parse_vector_parses 2 rest with content ⟨-, rfl⟩
  step parse_vector_parses 2 content with list ⟨-, rfl⟩
  exact .gives rfl

theorem parse_protocols_extension_wire {list : List U8} (fits : 2 + list.length < 2 ^ 16) :
    parse_protocols_extension (alpn list) = .returns (.ok list) := by
  simp (disch := lengths) only [parse_protocols_extension, alpn, PROTOCOLS, List.cons_append, List.nil_append, take_fixed_two,
    parse_vector_vec .two, returns_bind]

theorem encrypted_extensions_eq (protocol : List U8) : encrypted_extensions protocol = .returns (EE protocol) := by
  cases protocol
  · exact message_eq _ _
  · simp [encrypted_extensions, vector_eq .one, vector_eq .two, protocols_extension_eq, message_eq, EE, ENCRYPTED_EXTENSIONS]

theorem parse_encrypted_extensions_parses (bytes : List U8) :
    Parses (fun protocol => protocol.length < 256 ∧ bytes = EE protocol) (parse_encrypted_extensions bytes) := by
  unfold parse_encrypted_extensions
  step body_of_parses ENCRYPTED_EXTENSIONS bytes with body ⟨-, rfl⟩
  step parse_vector_parses 2 body with content ⟨-, rfl⟩
  by_cases empty : content = []
  · subst empty
    exact .gives ⟨by decide, rfl⟩
  rw [if_neg (by simpa using empty)]
  step parse_protocols_extension_parses content with list rfl
  step parse_vector_parses 1 list with protocol ⟨short, rfl⟩
  cases protocol
  · exact .aborts
  · exact .gives ⟨short, by rw [EE, if_neg (List.cons_ne_nil _ _)]; rfl⟩

theorem parse_encrypted_extensions_wire {protocol : List U8} (fits : protocol.length < 256) :
    parse_encrypted_extensions (EE protocol) = .returns (.ok protocol) := by
  have filled (list) : Slice.is_empty (alpn list) = false := rfl
  unfold EE
  split <;> simp (disch := lengths) only [parse_encrypted_extensions, ENCRYPTED_EXTENSIONS, body_of_framed,
    parse_vector_vec .two, parse_vector_vec .one, parse_protocols_extension_wire, returns_bind, filled]
  · subst protocol
    rfl
  · cases protocol
    · contradiction
    · rfl

/-! ## CR -/

theorem certificate_request_eq : certificate_request = .returns CR := message_eq _ _

theorem parse_certificate_request_parses (bytes : List U8) :
    Parses (fun _ => bytes = CR) (parse_certificate_request bytes) := by
  unfold parse_certificate_request
  step body_of_parses CERTIFICATE_REQUEST bytes with body ⟨-, rfl⟩
  step take_fixed_takes body #v[0] .IllegalParameter with _ rest rfl
  step parse_no_extensions_parses rest with _ rfl
  exact .gives rfl

theorem parse_certificate_request_wire : parse_certificate_request CR = .returns (.ok ()) := by
  simp (disch := lengths) only [parse_certificate_request, CR, CERTIFICATE_REQUEST, body_of_framed, take_fixed_one,
    parse_no_extensions_wire, returns_bind]

/-! ## CKC -/

theorem client_ciphertext_eq (ct_S : List U8) : client_ciphertext ct_S = .returns (CKC ct_S) := by
  simp [client_ciphertext, vector_eq .two, message_eq, CKC, CLIENT_CIPHERTEXT]

theorem parse_client_ciphertext_parses (bytes : List U8) :
    Parses (fun ct_S => ct_S.length < 2 ^ 16 ∧ bytes = CKC ct_S) (parse_client_ciphertext bytes) := by
  unfold parse_client_ciphertext
  step body_of_parses CLIENT_CIPHERTEXT bytes with body ⟨-, rfl⟩
  step parse_vector_parses 2 body with ct_S ⟨small, rfl⟩
  exact .gives ⟨small, rfl⟩

theorem parse_client_ciphertext_wire {ct_S : List U8} (fits : ct_S.length < 2 ^ 16) :
    parse_client_ciphertext (CKC ct_S) = .returns (.ok ct_S) := by
  simp (disch := lengths) only [parse_client_ciphertext, CKC, CLIENT_CIPHERTEXT, body_of_framed, parse_vector_vec .two,
    returns_bind]

/-! ## SKC -/

theorem kem_ciphertext_eq (ct_C : List U8) : kem_ciphertext ct_C = .returns (SKC ct_C) := by
  simp [kem_ciphertext, vector_eq .two, message_eq, SKC, KEM_CIPHERTEXT]

theorem parse_kem_ciphertext_parses (bytes : List U8) :
    Parses (fun ct_C => ct_C.length < 2 ^ 16 ∧ bytes = SKC ct_C) (parse_kem_ciphertext bytes) := by
  unfold parse_kem_ciphertext
  step body_of_parses KEM_CIPHERTEXT bytes with body ⟨-, rfl⟩
  step parse_vector_parses 2 body with ct_C ⟨small, rfl⟩
  exact .gives ⟨small, rfl⟩

theorem parse_kem_ciphertext_wire {ct_C : List U8} (fits : ct_C.length < 2 ^ 16) :
    parse_kem_ciphertext (SKC ct_C) = .returns (.ok ct_C) := by
  simp (disch := lengths) only [parse_kem_ciphertext, SKC, KEM_CIPHERTEXT, body_of_framed, parse_vector_vec .two,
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
