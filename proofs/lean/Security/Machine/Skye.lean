import Security.Machine.Limits
import Security.Machine.Simulation
import Security.Probability.Reductions

/-! # From the specification's Skye to the machine code

`simulate` answers a request from the derived key alone, or from the fact that there is none. It keeps the challenger's
log, to tell a refusal of the samples from a context that may not be used again. -/

namespace Security.Machine.Skye
open Dist
open MachineCode (keyOf statusOf)

variable {α : Type} {code : BackEnd} {v : Nat}

noncomputable def answer (r : Request code v) (log : List CcsQuery) :
    Adversary CcsQuery (Option Bytes) (List View × List CcsQuery) :=
  if ∃ old ∈ log, old.context = r.query.context ∧ (old.challenge ∨ r.query.challenge) then .done ([], log)
  else .ask r.query fun key => .done (r.extract.ideal [] :: (key.map r.expand.call.ideal).toList, r.query :: log)

noncomputable def simulate (A : SkyeCaller code v) : CcsAdversary := fun publics => (A publics).via answer []

/-- The caller, the simulator and the challenger together. -/
noncomputable def together (real : Bool) (A : Adversary (Request code v) (List View) α) (log : List CcsQuery) :
    Adversary (Sized 32 × Nat) (Option Bytes) α :=
  (A.via answer log).via (challenger real) log

theorem together_ask (real : Bool) (r : Request code v) (next : List View → Adversary _ _ α) (log : List CcsQuery) :
    together real (.ask r next) log =
      if ∃ old ∈ log, old.context = r.query.context ∧ (old.challenge ∨ r.query.challenge) then together real (next []) log
      else .ask r.expand.query fun key =>
        if r.query.challenge ∧ ¬real then .draw (randomBytes r.query.length) fun random =>
          together real (next [r.extract.ideal [], r.expand.call.ideal random]) (r.query :: log)
        else together real (next (r.extract.ideal [] :: (key.map r.expand.call.ideal).toList)) (r.query :: log) := by
  rw [together, Adversary.via, answer]
  split
  · rfl
  rw [Adversary.ask_bind, Adversary.via, challenger, if_neg ‹_›, Adversary.ask_bind]
  congr 1; funext key
  split <;> rfl

theorem views_eq (meets : code.Meets) (r : Request code v) {samples : List Bytes}
    (sized : ∀ sample ∈ samples, sample.length = 32) (count : v = samples.length) (few : v ≤ 4) :
    let key := r.extract.real samples.flatten
    key.view :: (if key.status = 0 then [(r.expand.call.real key.secret).view] else []) =
      r.extract.ideal [] :: ((skye samples r.expand.query).map r.expand.call.ideal).toList := by
  have length : (r.extract.real samples.flatten).secret.length = 16 := length_load
  simp only [r.expand.real_eq meets length, skye, Spec.skye]
  rw [r.extract.real_dext meets.dext sized (r.count.trans count) (count ▸ few)]
  obtain (_ | _ | _) | _ := Spec.extract samples <;> rfl

theorem play_eq (meets : code.Meets) {samples : List Bytes}
    (sized : ∀ sample ∈ samples, sample.length = 32) (count : v = samples.length) (few : v ≤ 4)
    (real : Bool) (A : Adversary (Request code v) (List View) α) (log : List CcsQuery) :
    play (skyeOracle real samples) A log = play (function (skye samples)) (together real A log) () := by
  induction A generalizing log with
  | done => rfl
  | draw d next ih => exact bind_congr (m := Dist) fun b => ih b log
  | ask r next ih =>
    have challenge : r.challenge = r.query.challenge := rfl
    simp only [together_ask, play_ask, skyeOracle, views_eq meets r sized count few, challenge, ih]
    split
    · rfl
    simp only [play_ask, function, pure_bind]
    split <;> simp only [play_draw, bind_assoc, pure_bind]

theorem x3dh_sized (dh : Dh) : (x3dh dh).Always fun h => h.2.length = 4 ∧ ∀ sample ∈ h.2, sample.length = 32 := by
  iterate 5 refine always_bind fun _ => ?_
  exact always_pure.2 ⟨rfl, List.forall_mem_map.2 fun _ _ => Sized.length _⟩

theorem ccs_eq (meets : code.Meets) (few : v ≤ 4) (dh : Dh) (A : SkyeCaller code v) :
    ccs dh A = x3dh dh >>= Security.ccs skye v (simulate A) :=
  (x3dh_sized dh).bind_congr fun h ⟨four, sized⟩ => by
    have same := play_eq (α := Bool) (samples := h.2.take v) meets (fun _ mem => sized _ (List.mem_of_mem_take mem))
      (by rw [List.length_take]; omega) few
    simp only [same, Security.ccs, challenged, play_draw, Adversary.pure_eq, play_bind_done, bind_pure_comp, together, simulate]

theorem advantage_eq (meets : code.Meets) (few : v ≤ 4) (dh : Dh) (A : SkyeCaller code v) :
    ccsAdvantage dh A = Security.ccsAdvantage dh skye v (simulate A) := by
  rw [ccsAdvantage, ccs_eq meets few, Security.ccsAdvantage]

theorem simulate_asks {A : SkyeCaller code v} {publics : List Point} {allowed : List (Request code v) → Prop}
    (asks : (A publics).Asks allowed) :
    (simulate A publics).Asks fun queries => ∃ requests, allowed requests ∧ queries.Sublist (requests.map Request.query) := by
  refine asks.simulated (fun requests _ own => own.Sublist (requests.map Request.query)) .slnil (fun r _ log _ sub => ?_)
    fun _ _ _ sub allowed => ⟨_, allowed, sub⟩
  rw [answer]
  split
  · simpa [Adversary.Ends] using sub.trans (List.sublist_append_left ..)
  · simpa [Adversary.Ends] using sub

theorem together_asks (real : Bool) {A : Adversary (Request code v) (List View) α} {allowed : List (Request code v) → Prop}
    (asks : A.Asks allowed) (log : List CcsQuery) :
    (together real A log).Asks fun queries => ∃ requests, allowed requests ∧ queries.Sublist (requests.map (·.expand.query)) := by
  induction A generalizing allowed log with
  | done => exact ⟨[], asks, .slnil⟩
  | draw d next ih => exact Always.mono asks fun b asks => ih b asks log
  | ask r next ih =>
    rw [together_ask]
    split
    · exact (ih _ (asks _) _).mono fun _ ⟨_, allowed, sub⟩ => ⟨_, allowed, sub.cons _⟩
    intro key
    dsimp only
    split
    · exact always_of_forall fun _ => (ih _ (asks _) _).mono fun _ ⟨_, allowed, sub⟩ => ⟨_, allowed, sub.cons_cons _⟩
    · exact (ih _ (asks _) _).mono fun _ ⟨_, allowed, sub⟩ => ⟨_, allowed, sub.cons_cons _⟩

theorem secure {D : Dh → Nat → CcsAdversary → DdhAdversary} {B : Dh → CcsAdversary → PrfAdversary Bool} (bound : SkyeCcs skye D B)
    (meets : code.Meets) :
    SkyeSecure code (fun {v} dh A => D dh v (simulate A)) fun dh A => B dh (simulate A) := by
  intro dh v A q τ asks
  obtain ⟨queries, bound⟩ := bound dh (simulate A) q τ fun publics => always_of_forall fun real => .bind <|
    (together_asks real (asks publics) []).mono fun _ ⟨_, within, sub⟩ _ => within.sublist (by simpa using sub)
  refine ⟨queries, fun ε p agrees likeliest => ⟨?_, ?_⟩⟩ <;> rintro rfl <;> rw [advantage_eq meets (by omega)]
  · exact (bound ε p agrees likeliest).1
  · exact (bound ε p agrees likeliest).2

end Security.Machine.Skye
