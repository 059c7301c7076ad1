import Shipped.Kemtls.ServerSteps

/-! # `ServerFollowsDesign`, and what follows from it

A run fills in a handshake field by field. No earlier step depends on a later field, which `rfl` checks. -/

namespace Shipped.Kemtls
open Rust Wire Design

theorem seed_parts (seed : Bytes 96) :
    Bytes.part 0 32 (Bytes.part 0 64 seed) = Bytes.part 0 32 seed ∧
    Bytes.part 32 32 (Bytes.part 0 64 seed) = Bytes.part 32 32 seed := by
  simp [← Vector.toList_inj, List.take_take, List.drop_take]

variable [Hashes] [Kems]

/-- A handshake in which the server has made its choices for CH. The later values are arbitrary. -/
def ServerSide.greeted (s : ServerSide) (ch : ClientHello) (pk_S : PublicKey) (suite : CipherSuite) (protocol : List U8)
    (pk_e : Kems.Public) : Handshake :=
  let seed := Bytes.part 0 64 s.seed
  let sent := Kems.encapsulate pk_e (Bytes.part 32 32 seed)
  { ch, pk_S, suite, protocol, nonce := Bytes.part 0 32 seed, ct_e := sent.1, ss_e := sent.2
    fellBack := false, ss_S := zeros, ct_S' := [], ss_S' := zeros, pk_C := none, ct_C := [], ss_C := zeros }

/-- `h`, once the server has encapsulated to the client's key. -/
def ServerSide.challenged (s : ServerSide) (h : Handshake) (pk_C : PublicKey) : Handshake :=
  let sent := Kems.encapsulate pk_C.unpacked (Bytes.part 64 32 s.seed)
  { h with pk_C := some pk_C, ct_C := sent.1, ss_C := sent.2 }

theorem server_leads (s : ServerSide) :
    Leads s.receive (fun steps => steps = [] ∨ ∃ h n, steps = (s.steps h).take n) [] s.start := by
  refine server_stops.next server_at_hello (.inl rfl) ?_
  rintro _ event next ⟨ch, sk_S, suite, protocol, pk_e, inRange, meets, rfl, flow⟩
  let h := s.greeted ch sk_S.public suite protocol pk_e
  have took : s.TookCH h := ⟨inRange, meets.suite, meets.protocol, (seed_parts _).1, pk_e, meets.valid,
    congrArg _ (seed_parts _).2.symm⟩
  obtain ⟨ss_S, named, kem, opened, rfl, rfl⟩ | ⟨unnamed, asked, shown, rfl, rfl⟩ := flow
  · let h := { h with ss_S }
    have holds : s.HoldsKey h :=
      ⟨sk_S, List.mem_of_find?_eq_some named, rfl, of_decide_eq_true (List.find?_some named :), kem, opened⟩
    obtain ⟨_, _, _, _, _ | _, _, _, _⟩ := ch
    -- The direct flow, with an anonymous client.
    · refine ⟨_ ∧ _ ∧ s.TookAnonymous h, ⟨took, holds, meets.welcome, rfl⟩,
        server_stops.next server_at_finished (.inr ⟨h, 1, rfl⟩) ?_⟩
      rintro _ _ _ ⟨rfl, rfl, rfl⟩
      exact ⟨_, trivial, server_stops.leads rfl (.inr ⟨h, 2, rfl⟩)⟩
    -- The direct flow, in the mutual mode.
    · refine ⟨_, And.intro took holds, server_stops.next server_at_certificate (.inr ⟨h, 1, rfl⟩) ?_⟩
      rintro _ _ _ ⟨pk_C, admitted, rfl, rfl, rfl⟩
      let h := s.challenged h pk_C
      refine ⟨s.TookCCRT h, ⟨pk_C, rfl, admitted, rfl⟩, server_stops.next server_at_finished (.inr ⟨h, 2, rfl⟩) ?_⟩
      rintro _ _ _ ⟨rfl, rfl, rfl⟩
      exact ⟨_, trivial, server_stops.leads rfl (.inr ⟨h, 3, rfl⟩)⟩
  · let h := { h with fellBack := true }
    have shows : s.ShowsKey h :=
      ⟨⟨asked, fun key own same => List.find?_eq_none.1 unnamed key own (decide_eq_true same)⟩, sk_S, shown, rfl⟩
    obtain ⟨_, _, _, _, _ | _, _, _, _⟩ := ch
    -- The fallback, with an anonymous client.
    · refine ⟨_ ∧ _ ∧ s.TookAnonymous h, ⟨took, shows, meets.welcome, rfl⟩,
        server_stops.next server_at_ciphertext (.inr ⟨h, 1, rfl⟩) ?_⟩
      rintro _ _ _ ⟨ct_S', ss_S', short, opened, rfl, rfl, rfl⟩
      let h := { h with ct_S', ss_S' }
      refine ⟨s.TookCKC h, ⟨short, sk_S, shown, opened⟩, server_stops.next server_at_first_finished (.inr ⟨h, 2, rfl⟩) ?_⟩
      rintro _ _ _ ⟨rfl, rfl, rfl⟩
      exact ⟨_, trivial, server_stops.leads rfl (.inr ⟨h, 3, rfl⟩)⟩
    -- The fallback, in the mutual mode.
    · refine ⟨_, And.intro took shows, server_stops.next server_at_ciphertext (.inr ⟨h, 1, rfl⟩) ?_⟩
      rintro _ _ _ ⟨ct_S', ss_S', short, opened, rfl, rfl, rfl⟩
      let h := { h with ct_S', ss_S' }
      refine ⟨s.TookCKC h, ⟨short, sk_S, shown, opened⟩, server_stops.next server_at_client_key (.inr ⟨h, 2, rfl⟩) ?_⟩
      rintro _ _ _ ⟨pk_C, admitted, rfl, rfl, rfl⟩
      let h := s.challenged h pk_C
      refine ⟨s.TookCCRT h, ⟨pk_C, rfl, admitted, rfl⟩, server_stops.next server_at_first_finished (.inr ⟨h, 3, rfl⟩) ?_⟩
      rintro _ _ _ ⟨rfl, rfl, rfl⟩
      exact ⟨_, trivial, server_stops.leads rfl (.inr ⟨h, 4, rfl⟩)⟩

theorem server_follows_design : ServerFollowsDesign := server_leads

/-- An event comes from a run of some handshake. -/
theorem server_gives {s : ServerSide} {messages event} (given : Gives s.receive s.start messages event) :
    ∃ h n, TakesOnly s.receive s.start messages ((s.steps h).take n) := by
  obtain ⟨_, takes, rfl | ⟨h, n, rfl⟩⟩ := server_follows_design s messages
  · simpa using takes.mem given
  · exact ⟨h, n, takes⟩

/-- What a server has checked once it has taken all the steps. -/
theorem ServerSide.checks {s : ServerSide} {h : Handshake} (all : ∀ step ∈ s.steps h, step.checked) :
    s.TookCH h ∧ (h.fellBack → s.ShowsKey h ∧ s.TookCKC h) ∧ (h.ch.mutual → s.TookCCRT h) := by
  revert all
  unfold ServerSide.steps
  cases h.fellBack <;> cases h.ch.mutual <;> simp +contextual

theorem server_needs_finished : ServerNeedsFinished := by
  intro s messages event given final
  obtain ⟨h, n, takes⟩ := server_gives given
  refine ⟨h, takes.all (last := ⟨if h.fellBack then Fallback.CF h else Direct.CF h, h.serverEnd, True⟩)
    (·.terms.isSome) given final ?_⟩
  unfold ServerSide.steps
  cases h.fellBack <;> cases h.ch.mutual <;> exact ⟨_, rfl, rfl⟩

theorem server_falls_back_only_if_asked : ServerFallsBackOnlyIfAsked := by
  intro s messages event given fallback
  obtain ⟨h, n, takes⟩ := server_gives given
  obtain ⟨step, taken, rfl⟩ := takes.mem given
  cases fell : h.fellBack with
  | false =>
    have direct : (s.steps h).any (·.event.isFallback) = false := by
      unfold ServerSide.steps Handshake.serverEnd Handshake.terms
      rw [fell]
      cases h.ch.mutual <;> rfl
    exact absurd fallback (List.any_eq_false.1 direct step (List.mem_of_mem_take taken))
  | true =>
    obtain ⟨first, later, shape, hello, checks⟩ : ∃ first later, s.steps h = first :: later ∧ first.message = h.CH ∧
        (first.checked → s.TookCH h ∧ s.ShowsKey h) := by
      unfold ServerSide.steps
      rw [fell]
      cases h.ch.mutual
      · exact ⟨_, _, rfl, rfl, fun all => ⟨all.1, all.2.1⟩⟩
      · exact ⟨_, _, rfl, rfl, id⟩
    obtain _ | n := n
    · cases taken
    rw [shape] at takes
    obtain ⟨⟨_, rfl⟩, checked, -⟩ := takes
    obtain ⟨took, shows⟩ := checks (checked first (.head _))
    exact ⟨h.ch, took.1, congrArg some hello, shows.1⟩

end Shipped.Kemtls
