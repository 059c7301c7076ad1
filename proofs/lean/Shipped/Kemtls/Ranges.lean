import Shipped.Kemtls.Client
import Shipped.Kemtls.Server

/-! # `HandshakesAreInRange`: a party's own messages fit their fields, as those that it parses do -/

namespace Shipped.Kemtls
open Rust Wire Design

variable [Hashes] [Kems]

omit [Hashes] in
theorem KemLengths.sent (bounds : KemLengths) {set bytes key coins ct ss} (valid : Kems.from_bytes set bytes = some key)
    (sent : Kems.encapsulate key coins = (ct, ss)) : ct.length ≤ 1568 := by
  simpa only [sent] using (bounds _ _ _ valid).2 coins

omit [Hashes] in
/-- A client's own CH fits its fields, and `message_length`. -/
theorem ClientSide.hello_short (c : ClientSide) (generates : GeneratedKeysAreValid) (bounds : KemLengths)
    (valid : c.config.server_key.IsValid) (short : c.config.ListsAreShort) :
    c.hello.InRange ∧ (CH c.hello).length ≤ 4 + 4096 := by
  obtain ⟨_, checked⟩ := Option.isSome_iff_exists.1 (generates (parameterSet c.config.ephemeral) (Bytes.part 32 64 c.seed))
  have : c.hello.pk_e.length ≤ 1568 := (bounds _ _ _ checked).1
  have : c.hello.ct_s.length ≤ 1568 := (bounds _ _ _ valid).2 _
  have : c.hello.suites.length ≤ c.config.suites.length + 1 := by
    dsimp only [ClientSide.hello]
    split <;> simp
  have : (c.hello.protocols.elim [] alpn).length ≤ 6 + (protocolList c.config.protocols).length := by
    dsimp only [ClientSide.hello]
    split <;> simp
  unfold ClientConfig.ListsAreShort at short
  exact ⟨⟨by omega, by omega⟩, by unfold CH; lengths⟩

theorem handshakes_are_in_range : HandshakesAreInRange := by
  refine fun bounds => ⟨fun s h own all => ?_, fun generates c h valid own short began all => ?_⟩
  · obtain ⟨⟨inRange, -, ⟨names, fine, -, chosen⟩, -, pk_e, valid, sent⟩, fallback, certificate⟩ := ServerSide.checks all
    refine ⟨inRange, ?_, (choice_offered fine chosen).1, fun mode => ?_, fun fell => ?_⟩
    · have := bounds.sent valid sent
      show 18 + h.ct_e.length < _
      omega
    · obtain ⟨pk_C, claimed, accepted, sent⟩ := certificate mode
      exact ⟨⟨pk_C, claimed, accepted.1⟩, by have := bounds.sent accepted.2.1 sent; omega⟩
    · obtain ⟨⟨-, sk_S, shown, same⟩, ckc⟩ := fallback fell
      have := (bounds _ _ _ (own fell sk_S shown).checked.1).1
      exact ⟨by rw [← same]; omega, ckc.1⟩
  · obtain ⟨sh, ee, scrt, skc⟩ := ClientSide.checks all
    refine ⟨began.1 ▸ (c.hello_short generates bounds valid short).1, sh.1, ee.1, fun mode => ?_, fun fell => ?_⟩
    · obtain ⟨fits, sk_C, found, -⟩ := skc mode
      have := (bounds _ _ _ (own sk_C found).checked.1).1
      exact ⟨⟨sk_C.public, began.2.2.1 ▸ Option.mem_map_of_mem _ found, by omega⟩, fits⟩
    · obtain ⟨accepted, sent⟩ := scrt fell
      exact ⟨accepted.1, by have := bounds.sent accepted.2.1 sent; omega⟩

end Shipped.Kemtls
