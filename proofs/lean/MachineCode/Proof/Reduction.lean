import Checker.Sound.Plan
import MachineCode.Meets

/-!
# From a task that passes the check to a contract that is met

A `Reduction` reads each call as a world of the checker. That the world's memory is laid out rightly
follows here, once, from the contract's buffers being apart.
-/

namespace MachineCode
open X86 Checker

theorem Returns.trace_unique {tables : Word} {code : List Line} {s s₁ s₂ : State} {trace₁ trace₂ : List Event}
    {target₁ target₂ : Word} (one : Returns tables code s trace₁ target₁ s₁) (other : Returns tables code s trace₂ target₂ s₂) :
    trace₁ = trace₂ := by
  induction one generalizing trace₂ with
  | ret code _ =>
    cases other with
    | ret => rfl
    | step code' differs => cases code.symm.trans code'; contradiction
  | step code differs executes _ ih =>
    cases other with
    | ret code' => cases code.symm.trans code'; contradiction
    | step code' _ executes' rest =>
      cases code.symm.trans code'
      cases executes.symm.trans executes'
      rw [ih rest]

def outputs (t : Task) (s : State) (length : Nat) : List Buffer :=
  (if t.lead = 0 then [] else [⟨s.gpr rdi, t.lead⟩]) ++ [⟨s.gpr t.out, t.outSize.getD length⟩]

/-- What a call is to compute. -/
structure Expected where
  secrets : Secrets
  want : Nat → Byte
  result : Word → Prop := fun _ => True

def Expected.world (x : Expected) (s : State) (length : Nat) (tables : Word) (readonly : Word → Prop) : World :=
  ⟨s, tables, length, x.secrets, x.want, x.result, readonly⟩

def Contract.lengthOf (c : Contract) (s : State) : Nat := c.length.elim 0 fun i => (arg s i).toNat

theorem Contract.lengthOf_lt (c : Contract) (s : State) : c.lengthOf s < 2 ^ 64 := by
  unfold Contract.lengthOf; cases c.length
  · exact Nat.two_pow_pos 64
  · exact BitVec.isLt _

/-- The contract, at the call `s`, is the task `t`. -/
structure Reduction (c : Contract) (t : Task) (s : State) (x : Expected) : Prop where
  reads : c.reads (arg s) = t.inputs.map fun input => ⟨s.gpr input.1, input.2⟩
  writes : c.writes (arg s) = outputs t s (c.lengthOf s)
  small : t.lead < 2 ^ 64 ∧ t.outSize.getD 0 < 2 ^ 64
  pointers : ∀ r ∈ rdi :: t.out :: t.inputs.map (·.1), ∃ i < c.publicArguments, argumentRegister i = r
  named : ∀ tables readonly, (x.world s (c.lengthOf s) tables readonly).Named t
  ensures : ∀ tables readonly m rax, c.requires (arg s) →
    (let w := x.world s (c.lengthOf s) tables readonly; ∀ k < w.total t, m (w.place t k) = x.want k) →
    x.result rax → c.ensures (arg s) s.mem m rax

variable {c : Contract} {p : Program} {t : Task} {tables : Word} {s : State} {x : Expected} {w : World}

theorem inStack_iff (a : Word) : w.inStack a ↔ (frame w.entry).Has a := by
  simp only [World.inStack, stackSize, frame, Buffer.Has]
  generalize w.entry.gpr rsp = sp
  exact ⟨fun h => ⟨_, h, by bv_omega⟩, fun ⟨i, hi, same⟩ => by bv_omega⟩

theorem inOutput_iff (a : Word) : w.inOutput t a ↔ Within (outputs t w.entry w.length) a := by
  have parts : Within (outputs t w.entry w.length) a ↔
      Buffer.Has ⟨w.entry.gpr rdi, t.lead⟩ a ∨ Buffer.Has ⟨w.entry.gpr t.out, t.outSize.getD w.length⟩ a := by
    unfold outputs Within; split <;> simp [Buffer.Has, *]
  simp only [parts, World.inOutput, World.total, World.place, Buffer.Has]
  constructor
  · rintro ⟨k, hk, rfl⟩
    split
    · exact .inl ⟨k, ‹_›, rfl⟩
    · exact .inr ⟨_, by omega, rfl⟩
  · rintro (⟨k, hk, rfl⟩ | ⟨k, hk, rfl⟩)
    · exact ⟨k, by omega, (if_pos hk).symm⟩
    · exact ⟨t.lead + k, by omega, by rw [if_neg (by omega), Nat.add_sub_cancel_left]⟩

abbrev Contract.world (c : Contract) (p : Program) (tables : Word) (s : State) (x : Expected) : World :=
  x.world s (c.lengthOf s) tables (Within (c.readonly p tables s))

namespace Reduction
variable (reduction : Reduction c t s x)
include reduction

theorem mayWrite_iff (a : Word) : (c.world p tables s x).mayWrite t a ↔ Within (c.writable s) a := by
  rw [World.mayWrite, inStack_iff, inOutput_iff, Contract.writable, reduction.writes]
  simp [Within, Expected.world]

theorem laid (before : c.Before p tables s) : (c.world p tables s x).Laid p t := by
  obtain ⟨stack, apart⟩ := List.pairwise_cons.1 before.writableApart
  rw [reduction.writes] at stack apart
  have readonly (a) (ro : Within (c.readonly p tables s) a) : ¬ (c.world p tables s x).mayWrite t a := by
    rw [reduction.mayWrite_iff]
    obtain ⟨b, mem, has⟩ := ro
    exact fun ⟨b', mem', has'⟩ => before.readonlyApart b mem b' mem' a has has'
  refine ⟨before.start, fun i hi j hj same => ?_, fun k hk inside => ?_, fun a ro => not_or.1 (readonly a ro),
    fun i hi => ⟨⟨⟨tables, p.tableSize⟩, by simp [Contract.readonly], i, hi, rfl⟩, before.loaded i hi⟩,
    fun r size mem i hi => ⟨⟨s.gpr r, size⟩, ?_, i, hi, rfl⟩, fun i hi => ⟨_, List.mem_cons_self, i, hi, rfl⟩⟩
  · have length := c.lengthOf_lt s
    have size : t.outSize.getD (c.lengthOf s) < 2 ^ 64 := by
      have := reduction.small.2; cases h : t.outSize <;> simp_all
    have lead := reduction.small.1
    have cross (i j) (hi : i < t.lead) (hj : j < t.outSize.getD (c.lengthOf s)) :
        s.gpr rdi + .ofNat 64 i ≠ s.gpr t.out + .ofNat 64 j := fun same => by
      rw [outputs, if_neg (by omega)] at apart
      exact List.rel_of_pairwise_cons apart List.mem_cons_self _ ⟨i, hi, rfl⟩ ⟨j, hj, same⟩
    simp only [World.total, World.place, Expected.world] at hi hj same
    split at same <;> split at same
    · exact add_ofNat_inj (by omega) (by omega) same
    · exact absurd same (cross _ _ ‹_› (by omega))
    · exact absurd same.symm (cross _ _ ‹_› (by omega))
    · have := add_ofNat_inj (by omega) (by omega) same; omega
  · obtain ⟨b, mem, has⟩ := (inOutput_iff _).1 ⟨k, hk, rfl⟩
    exact stack b mem _ ((inStack_iff _).1 inside) has
  · rw [Contract.readonly, reduction.reads]
    exact .tail _ (.tail _ (List.mem_map.2 ⟨_, mem, rfl⟩))

theorem after {trace : List Event} {s' : State} (before : c.Before p tables s)
    (finished : (c.world p tables s x).Finished t s') (allowed : ∀ event ∈ trace, (c.world p tables s x).allows t event) :
    c.After p tables s trace s' where
  ensures := reduction.ensures _ _ _ _ before.requires finished.output finished.result
  loads _ _ mem _ := fun ⟨i, hi, same⟩ => same ▸ (allowed _ mem i hi).imp_right (reduction.mayWrite_iff _).1
  stores _ _ mem _ := fun ⟨i, hi, same⟩ => same ▸ (reduction.mayWrite_iff _).1 (allowed _ mem i hi)
  unchanged a out := finished.unchanged a (out ∘ (reduction.mayWrite_iff a).1)
  wiped a inside := finished.wiped a ((inStack_iff a).2 inside)
  saved r mem := by
    have kept : ∀ r ∈ calleeSaved, r ∈ preserved ∧ r ≠ rsp := by decide
    exact finished.saved r (kept r mem).1 (kept r mem).2
  popped := finished.popped

end Reduction

/-- The task may depend on the length. -/
theorem meets_of_passes (task : Nat → Task) (expected : State → Expected)
    (reduction : ∀ s, Reduction c (task (c.lengthOf s)) s (expected s)) (length : ∀ i ∈ c.length, i < c.publicArguments)
    (satisfiable : ∀ n < 2 ^ 56, ∃ tables s, c.Before p tables s ∧ ∀ i ∈ c.length, (arg s i).toNat = n)
    (passes : ∀ n, Passes p (task n)) : Meets p c where
  correct tables s before := by
    obtain ⟨trace, runs⟩ := (passes (c.lengthOf s)).sound (c.world p tables s (expected s))
    obtain ⟨s', returns, finished, allowed⟩ :=
      runs _ ((reduction s).laid before) ((reduction s).named ..) ⟨rfl, rfl, fun _ _ => rfl⟩
    exact ⟨trace, s', returns, (reduction s).after before finished allowed⟩
  constantTime tables s₁ s₂ before₁ before₂ stack arguments _ _ _ _ _ _ returns₁ returns₂ := by
    have lengths : c.lengthOf s₁ = c.lengthOf s₂ := by
      unfold Contract.lengthOf
      cases h : c.length with
      | none => rfl
      | some i => exact congrArg BitVec.toNat (arguments i (length i h))
    have one := reduction s₁
    rw [lengths] at one
    obtain ⟨trace, runs⟩ := (passes (c.lengthOf s₂)).sound (c.world p tables s₂ (expected s₂))
    obtain ⟨_, same₁, -⟩ := runs _ (one.laid before₁) (one.named ..) ⟨rfl, lengths, List.forall_mem_cons.2 ⟨stack, fun r mem =>
      have ⟨i, hi, is⟩ := one.pointers r mem
      is ▸ arguments i hi⟩⟩
    obtain ⟨_, same₂, -⟩ := runs _ ((reduction s₂).laid before₂) ((reduction s₂).named ..) ⟨rfl, rfl, fun _ _ => rfl⟩
    exact (Returns.trace_unique returns₁ same₁).trans (Returns.trace_unique same₂ returns₂)
  satisfiable

end MachineCode
