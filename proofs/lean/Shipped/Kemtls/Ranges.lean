import Shipped.Kemtls.Keys

/-! # `HandshakesAreInRange`: a party's own messages fit their fields, as those that it parses do -/

namespace Shipped.Kemtls
open Rust Design

theorem handshakes_are_in_range [Hashes] [Kems] : HandshakesAreInRange := by
  refine fun bounds => ⟨fun config policy seed h key took sent => ⟨took.inRange, ?_, fun mode => ?_⟩,
    fun generates config seed h valid own few began sh skc => ⟨?_, sh.1, fun mode => ?_⟩⟩
  · obtain ⟨pk_e, valid, ct_e⟩ := sent.ss_e
    have : h.ct_e.length ≤ 1568 := by simpa only [ct_e] using (bounds _ _ _ valid).2 (Bytes.part 32 32 seed)
    show 18 + h.ct_e.length < _
    omega
  · obtain ⟨pk_C, found⟩ := Option.isSome_iff_exists.1 (sent.mode ▸ mode)
    obtain ⟨-, -, short, -, valid, -, ct_C⟩ := sent.named pk_C found
    have : h.ct_C.length ≤ 1568 := by simpa only [ct_C] using (bounds _ _ _ valid).2 (Bytes.part 64 32 seed)
    omega
  · obtain ⟨_, checked⟩ := Option.isSome_iff_exists.1 (generates (parameterSet config.server_key.kem) (Bytes.part 32 64 seed))
    have := (bounds _ _ _ checked).1
    have := (bounds _ _ _ valid).2 (Bytes.part 96 32 seed)
    simp only [began.hello, ClientHello.InRange, List.length_map, ephemeral]
    omega
  · rw [began.hello] at mode
    obtain ⟨sk_C, found⟩ := Option.isSome_iff_exists.1 mode
    have := (bounds _ _ _ (own sk_C found).checked.1).1
    exact ⟨by rw [(began.identity sk_C found).2]; omega, (skc sk_C found).1⟩

end Shipped.Kemtls
