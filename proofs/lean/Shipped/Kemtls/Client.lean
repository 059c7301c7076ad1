import Shipped.Kemtls.ClientSteps

/-! # `ClientFollowsDesign`, and what follows from it

A run fills in a handshake field by field. No earlier step depends on a later field, which `rfl` checks. -/

namespace Shipped.Kemtls
open Rust Wire Design

variable [Hashes] [Kems]

/-- A handshake that the client has begun. The values that the server will choose are arbitrary. -/
def ClientSide.begun (c : ClientSide) : Handshake :=
  { ch := c.hello, ss_S := c.encapsulated.2, pk_S := c.config.server_key, pk_C := c.config.identity.map (·.public)
    fellBack := false, suite := .Aes128Gcm, nonce := zeros, ct_e := [], ss_e := zeros, protocol := []
    ct_S' := [], ss_S' := zeros, ct_C := [], ss_C := zeros }

theorem ClientSide.Began.flight {c : ClientSide} {h : Handshake} (began : c.Began h) : c.started.2 = h.clientFlight := by
  obtain ⟨hello, ss_S, pk_C, -⟩ := began
  simp only [Handshake.clientFlight, Direct.ETS, Direct.ES, Handshake.CH, Handshake.CCRT, hello, ss_S, pk_C]
  obtain ⟨⟨_, _ | _, _, _, _, _⟩, _, _, _⟩ := c <;> rfl

theorem client_leads (c : ClientSide) :
    Leads c.receive (fun steps => ∃ h n, c.Began h ∧ steps = (c.steps h).take n) [] c.started.1 := by
  let h := c.begun
  obtain ⟨⟨_, _ | sk_C, _, _, _, _⟩, _, _, coins⟩ := c
  all_goals
    refine client_stops.next client_at_hello ⟨h, 0, ⟨rfl, rfl, rfl, rfl⟩, rfl⟩ ?_
    rintro _ _ _ ⟨_ | _, suite, nonce, ct_e, ss_e, took, allowed, rfl, rfl, rfl⟩
  -- The direct flow, with an anonymous client.
  · let h := { h with suite, nonce, ct_e, ss_e }
    refine ⟨_, took, client_stops.next client_at_extensions ⟨h, 1, ⟨rfl, rfl, rfl, rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨protocol, took, rfl, rfl, rfl⟩
    let h := { h with protocol }
    refine ⟨_, took, client_stops.next client_at_finished ⟨h, 2, ⟨rfl, rfl, rfl, rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨rfl, rfl, rfl⟩
    exact ⟨_, trivial, client_stops.leads rfl ⟨h, 3, ⟨rfl, rfl, rfl, rfl⟩, rfl⟩⟩
  -- The fallback, with an anonymous client.
  · let h := { h with fellBack := true, suite, nonce, ct_e, ss_e }
    refine ⟨_, took, client_stops.next client_at_fallback_extensions ⟨h, 1, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨protocol, took, rfl, rfl, rfl⟩
    let h := { h with protocol }
    refine ⟨_, took, client_stops.next client_at_server_key ⟨h, 2, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨pk_S, trusted, rfl, rfl, rfl⟩
    let sent := Kems.encapsulate pk_S.unpacked coins
    let h := { h with pk_S, ct_S' := sent.1, ss_S' := sent.2 }
    refine ⟨_, And.intro trusted (Eq.refl sent),
      client_stops.next client_at_last_finished ⟨h, 3, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨rfl, rfl, rfl⟩
    exact ⟨_, trivial, client_stops.leads rfl ⟨h, 4, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩⟩
  -- The direct flow, in the mutual mode.
  · let h := { h with suite, nonce, ct_e, ss_e }
    refine ⟨_, took, client_stops.next client_at_extensions ⟨h, 1, ⟨rfl, rfl, rfl, rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨protocol, took, rfl, rfl, rfl⟩
    let h := { h with protocol }
    refine ⟨_, took, client_stops.next client_at_ciphertext ⟨h, 2, ⟨rfl, rfl, rfl, rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨ct_C, ss_C, short, opened, rfl, rfl, rfl⟩
    let h := { h with ct_C, ss_C }
    refine ⟨_ ∧ ∃ key ∈ some sk_C, Kems.decapsulate key.unpacked ct_C = some ss_C, ⟨short, sk_C, rfl, opened⟩,
      client_stops.next client_at_finished ⟨h, 3, ⟨rfl, rfl, rfl, rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨rfl, rfl, rfl⟩
    exact ⟨_, trivial, client_stops.leads rfl ⟨h, 4, ⟨rfl, rfl, rfl, rfl⟩, rfl⟩⟩
  -- The fallback, in the mutual mode.
  · let h := { h with fellBack := true, suite, nonce, ct_e, ss_e }
    refine ⟨_, took, client_stops.next client_at_fallback_extensions ⟨h, 1, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨protocol, took, rfl, rfl, rfl⟩
    let h := { h with protocol }
    refine ⟨_, took, client_stops.next client_at_request ⟨h, 2, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨rfl, rfl, rfl⟩
    refine ⟨_, trivial, client_stops.next client_at_server_key ⟨h, 3, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨pk_S, trusted, rfl, rfl, rfl⟩
    let sent := Kems.encapsulate pk_S.unpacked coins
    let h := { h with pk_S, ct_S' := sent.1, ss_S' := sent.2 }
    refine ⟨_, And.intro trusted (Eq.refl sent),
      client_stops.next client_at_challenge ⟨h, 4, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨ct_C, ss_C, short, opened, rfl, rfl, rfl⟩
    let h := { h with ct_C, ss_C }
    refine ⟨_ ∧ ∃ key ∈ some sk_C, Kems.decapsulate key.unpacked ct_C = some ss_C, ⟨short, sk_C, rfl, opened⟩,
      client_stops.next client_at_last_finished ⟨h, 5, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩ ?_⟩
    rintro _ _ _ ⟨rfl, rfl, rfl⟩
    exact ⟨_, trivial, client_stops.leads rfl ⟨h, 6, ⟨rfl, rfl, rfl, allowed rfl⟩, rfl⟩⟩

theorem ClientSide.Starts.eq {c : ClientSide} {client flight} (starts : c.Starts client flight) :
    client = c.started.1 ∧ flight = c.started.2 :=
  Prod.ext_iff.1 (Run.returns.inj (starts.symm.trans (client_start_eq c)))

theorem client_follows_design : ClientFollowsDesign := by
  intro c client flight starts messages
  obtain ⟨rfl, rfl⟩ := starts.eq
  obtain ⟨steps, takes, h, n, began, rfl : steps = _⟩ := client_leads c messages
  exact ⟨h, n, began, began.flight, takes⟩

theorem ClientSide.steps_end (c : ClientSide) (h : Handshake) :
    ∃ earlier, c.steps h = earlier ++ [⟨if h.fellBack then Fallback.SF h else Direct.SF h, h.clientEnd, True⟩] ∧
      earlier.any (·.event.terms.isSome) = false := by
  unfold ClientSide.steps
  cases h.fellBack <;> cases h.ch.mutual <;> exact ⟨_, rfl, rfl⟩

/-- What a client has checked once it has taken all the steps. -/
theorem ClientSide.checks {c : ClientSide} {h : Handshake} (all : ∀ step ∈ c.steps h, step.checked) :
    c.TookSH h ∧ c.TookEE h ∧ (h.fellBack → c.TookSCRT h) ∧ (h.ch.mutual → c.TookSKC h) := by
  revert all
  unfold ClientSide.steps
  cases h.fellBack <;> cases h.ch.mutual <;> simp +contextual

theorem client_needs_finished : ClientNeedsFinished := by
  intro c client flight starts messages event given final
  obtain ⟨h, n, began, -, takes⟩ := client_follows_design c client flight starts messages
  exact ⟨h, began, takes.all (·.terms.isSome) given final (c.steps_end h)⟩

theorem new_keys_are_trusted : NewKeysAreTrusted := by
  intro c client flight starts messages event terms given final new
  obtain ⟨h, began, takes, rfl⟩ := client_needs_finished c client flight starts messages event given (by rw [final]; rfl)
  obtain rfl : h.terms = terms := by
    unfold Handshake.clientEnd at final
    split at final <;> exact Option.some.inj final
  have flow := began.2.2.2
  split at flow
  case isFalse direct => exact (new.elim (· flow) direct).elim
  case isTrue fell =>
    obtain ⟨trusted, sent⟩ := (ClientSide.checks takes.2.1).2.2.1 fell
    obtain ⟨earlier, shape, -⟩ := c.steps_end h
    exact ⟨flow, fell, trusted, h, began, rfl, takes, sent, takes.1.subset (by simp [shape, fell])⟩

theorem client_stays_direct : ClientStaysDirect := by
  intro c client flight starts off messages
  obtain ⟨h, n, began, rest⟩ := client_follows_design c client flight starts messages
  have flow : h.fellBack = false ∧ h.pk_S = c.config.server_key := by simpa [off] using began.2.2.2
  exact ⟨h, n, flow.1, flow.2, began, rest⟩

theorem plain_hello_is_version_one : PlainHelloIsVersionOne := by
  intro c client flight starts off none same
  rw [starts.eq.2, ClientSide.Began.flight (h := c.begun) ⟨rfl, rfl, rfl, rfl⟩]
  exact congrArg CH (by simp [ClientSide.begun, ClientSide.hello, off, none, same])

end Shipped.Kemtls
