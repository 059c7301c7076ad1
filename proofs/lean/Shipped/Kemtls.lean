import Shipped.Kemtls.Channel
import Shipped.Kemtls.Control
import Shipped.Kemtls.Formats
import Shipped.Kemtls.Records

/-! # The theorems about the shipped KEMTLS-PDK

`Kemtls/Statements.lean` says what each one means. -/

namespace Shipped.Kemtls
open Rust

theorem no_panic [Hashes] [Kems] [Ciphers] : HandshakeIsSafe ∧ OptionsAreSafe ∧ KeysAreSafe ∧ RecordsAreSafe :=
  ⟨⟨fun config seed coins => ⟨_, client_start_eq ⟨config, ⟨fun _ => false⟩, seed, coins⟩⟩, client_receive_safe,
      server_receive_safe, message_length_safe⟩,
    ⟨fun names => ⟨_, protocol_list_eq names⟩, fun bytes => (parse_protocol_list_parses bytes).safe,
      fun own list => (choose_protocol_parses own list).safe, fun _ _ _ _ => ⟨_, exporter _ _ _ _⟩⟩,
    keys_are_safe,
    fun header => (fragment_length_parses header).safe, fun ask => ⟨_, key_update_eq ask⟩,
    fun bytes => (parse_key_update_parses bytes).safe,
    fun law key header fragment => (unprotect_reads law key header fragment).safe,
    fun law key type content out short room => ⟨_, protect_eq law key type content out short room⟩⟩

theorem exact_formats : Formats ∧ ProtocolLists ∧ MessageLength ∧ RecordHeaders :=
  ⟨formats, protocol_lists, message_length_exact, record_headers⟩

theorem injective_encodings [Hashes] [Kems] [Ciphers] : Transcripts ∧ HandshakesAreInRange ∧ Infos ∧ RecordKeys ∧ Nonces :=
  ⟨transcripts, handshakes_are_in_range, infos, record_keys, nonces⟩

theorem agreement [Hashes] [Kems] [Ciphers] : HandshakesAgree ∧ SeededKeysArePaired ∧ ProtocolIsShared ∧ RecordsAgree :=
  ⟨handshakes_agree, seeded_keys_are_paired, protocol_is_shared, records_agree⟩

theorem nothing_before_finished [Hashes] [Kems] :
    ClientFollowsDesign ∧ ClientNeedsFinished ∧ ServerFollowsDesign ∧ ServerNeedsFinished :=
  ⟨client_follows_design, client_needs_finished, server_follows_design, server_needs_finished⟩

theorem fallback_is_guarded [Hashes] [Kems] :
    NewKeysAreTrusted ∧ ClientStaysDirect ∧ PlainHelloIsVersionOne ∧ ServerFallsBackOnlyIfAsked :=
  ⟨new_keys_are_trusted, client_stays_direct, plain_hello_is_version_one, server_falls_back_only_if_asked⟩

theorem exporter_is_rfc_8446 [Hashes] : Exporter := exporter

theorem records_are_gated : Gates := gates

theorem laws_are_satisfiable : Satisfiable := Toy.satisfiable

end Shipped.Kemtls
