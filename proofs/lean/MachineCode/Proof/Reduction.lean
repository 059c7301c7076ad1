import Checker.Sound.Plan
import MachineCode.Meets

/-!
# From a task that passes the check to a contract that is met

A `Reduction` reads each call as a world of the checker. That the world's memory is laid out rightly
follows here, once, from the contract's buffers being apart.
-/

namespace MachineCode
open Cpu Checker

def outputs (t : Task) (s : State) (length : Nat) : List Buffer :=
  (if t.lead = 0 then [] else [⟨s.gpr t.front, t.lead⟩]) ++ [⟨s.gpr t.out, t.outSize.getD length⟩]

/-- What a call is to compute. -/
structure Expected where
  secrets : Secrets
  want : Nat → Byte
  result : Word → Prop := fun _ => True

def Expected.world (x : Expected) (arch : Arch) (s : State) (length : Nat) (tables : Word) (readonly : Word → Prop) : World :=
  ⟨s, s.gpr arch.sp, tables, length, x.secrets, x.want, x.result, readonly⟩

def Contract.lengthOf (c : Contract) (arch : Arch) (s : State) : Nat := c.length.elim 0 fun i => (arg arch s i).toNat

theorem Contract.lengthOf_lt (c : Contract) (arch : Arch) (s : State) : c.lengthOf arch s < 2 ^ 64 := by
  unfold Contract.lengthOf; cases c.length
  · exact Nat.two_pow_pos 64
  · exact BitVec.isLt _

/-- The contract, at the call `s`, is the task `t`. -/
structure Reduction (c : Contract) (arch : Arch) (t : Task) (s : State) (x : Expected) : Prop where
  reads : c.reads (arg arch s) = t.inputs.map fun input => ⟨s.gpr input.1, input.2⟩
  writes : c.writes (arg arch s) = outputs t s (c.lengthOf arch s)
  small : t.lead < 2 ^ 64 ∧ t.outSize.getD 0 < 2 ^ 64
  pointers : ∀ r ∈ t.front :: t.out :: t.inputs.map (·.1), ∃ i < c.publicArguments, arch.convention.argument i = r
  named : ∀ tables readonly, (x.world arch s (c.lengthOf arch s) tables readonly).Named t
  ensures : ∀ tables readonly m rax, c.requires (arg arch s) →
    (let w := x.world arch s (c.lengthOf arch s) tables readonly; ∀ k < w.total t, m (w.place t k) = x.want k) →
    x.result rax → c.ensures (arg arch s) s.mem m rax

variable {c : Contract} {p : Program} {t : Task} {tables : Word} {s : State} {x : Expected} {w : World}

theorem inStack_iff (a : Word) : w.inStack a ↔ Buffer.Has ⟨w.top - 2048, 2048⟩ a := by
  simp only [World.inStack, stackSize, Buffer.Has]
  generalize w.top = sp
  exact ⟨fun h => ⟨_, h, by bv_omega⟩, fun ⟨i, hi, same⟩ => by bv_omega⟩

theorem aboveStack_of_world {now : State} {instr : p.arch.Instr} (top : w.top = w.entry.gpr p.arch.sp)
    (above : w.AboveStack (now.gpr p.arch.sp) (p.arch.accesses w.tables now instr)) : AboveStack p w.tables w.entry now instr := by
  refine ⟨_, above.1, ?_, fun event mem x touches ⟨i, hi, is⟩ => ?_⟩
  · simp only [World.height, frame, stackSize, top]; bv_omega
  · have := above.2 event mem x touches
    generalize w.height (now.gpr p.arch.sp) = free at *
    simp only [World.height, frame, stackSize, top] at *; bv_omega

theorem inOutput_iff (a : Word) : w.inOutput t a ↔ Within (outputs t w.entry w.length) a := by
  have parts : Within (outputs t w.entry w.length) a ↔
      Buffer.Has ⟨w.entry.gpr t.front, t.lead⟩ a ∨ Buffer.Has ⟨w.entry.gpr t.out, t.outSize.getD w.length⟩ a := by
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
  x.world p.arch s (c.lengthOf p.arch s) tables (Within (c.readonly p tables s))

namespace Reduction
variable (reduction : Reduction c p.arch t s x)
include reduction

theorem mayWrite_iff (a : Word) : (c.world p tables s x).mayWrite t a ↔ Within (c.writable p s) a := by
  rw [World.mayWrite, inStack_iff, inOutput_iff, Contract.writable, reduction.writes]
  simp [Within, Expected.world, frame]

theorem laid (before : c.Before p tables s) : (c.world p tables s x).Laid p t := by
  obtain ⟨stack, apart⟩ := List.pairwise_cons.1 before.writableApart
  rw [reduction.writes] at stack apart
  have readonly (a) (ro : Within (c.readonly p tables s) a) : ¬ (c.world p tables s x).mayWrite t a := by
    rw [reduction.mayWrite_iff]
    obtain ⟨b, mem, has⟩ := ro
    exact fun ⟨b', mem', has'⟩ => before.readonlyApart b mem b' mem' a has has'
  refine ⟨before.start, rfl, fun i hi j hj same => ?_, fun k hk inside => ?_, fun a ro => not_or.1 (readonly a ro),
    fun i hi => ⟨⟨⟨tables, p.tableSize⟩, by simp [Contract.readonly], i, hi, rfl⟩, before.loaded i hi⟩,
    fun r size mem i hi => ⟨⟨s.gpr r, size⟩, ?_, i, hi, rfl⟩, fun i hi => ⟨_, List.mem_cons_self, i, hi, rfl⟩⟩
  · have length := c.lengthOf_lt p.arch s
    have size : t.outSize.getD (c.lengthOf p.arch s) < 2 ^ 64 := by
      have := reduction.small.2; cases h : t.outSize <;> simp_all
    have lead := reduction.small.1
    have cross (i j) (hi : i < t.lead) (hj : j < t.outSize.getD (c.lengthOf p.arch s)) :
        s.gpr t.front + .ofNat 64 i ≠ s.gpr t.out + .ofNat 64 j := fun same => by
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
    (finished : (c.world p tables s x).Finished p.arch.convention t s') (allowed : ∀ event ∈ trace, (c.world p tables s x).allows t event) :
    c.After p tables s trace s' where
  ensures := reduction.ensures _ _ _ _ before.requires finished.output finished.result
  loads _ _ mem _ := fun ⟨i, hi, same⟩ => same ▸ (allowed _ mem i hi).imp_right (reduction.mayWrite_iff _).1
  stores _ _ mem _ := fun ⟨i, hi, same⟩ => same ▸ (reduction.mayWrite_iff _).1 (allowed _ mem i hi)
  unchanged a out := finished.unchanged a (out ∘ (reduction.mayWrite_iff a).1)
  wiped a inside := finished.wiped a ((inStack_iff a).2 inside)
  saved := finished.saved
  savedVectors := finished.savedVectors
  popped := finished.popped

end Reduction

/-- The task may depend on the length. -/
theorem meets_of_passes (task : Nat → Task) (expected : State → Expected)
    (reduction : ∀ s, Reduction c p.arch (task (c.lengthOf p.arch s)) s (expected s)) (length : ∀ i ∈ c.length, i < c.publicArguments)
    (satisfiable : ∀ n < 2 ^ 56, ∃ tables s, c.Before p tables s ∧ ∀ i ∈ c.length, (arg p.arch s i).toNat = n)
    (passes : ∀ n, Passes p (task n)) : Meets p c := by
  let Runs tables s := (c.world p tables s (expected s)).Runs p (task (c.lengthOf p.arch s)) (fun _ => False) s
  have both {tables s₁ s₂} (before₁ : c.Before p tables s₁) (before₂ : c.Before p tables s₂) (alike : c.Alike p s₁ s₂) :
      ∃ trace, (∃ s', Runs tables s₁ trace s') ∧ ∃ s', Runs tables s₂ trace s' := by
    have lengths : c.lengthOf p.arch s₂ = c.lengthOf p.arch s₁ := by
      unfold Contract.lengthOf
      cases h : c.length with
      | none => rfl
      | some i => exact congrArg BitVec.toNat (alike.arguments i (length i h)).symm
    obtain ⟨trace, runs⟩ := (passes (c.lengthOf p.arch s₁)).sound (c.world p tables s₁ (expected s₁))
    refine ⟨trace, runs _ ((reduction s₁).laid before₁) ((reduction s₁).named ..) ⟨rfl, rfl, rfl, fun _ _ => rfl⟩, ?_⟩
    rw [← lengths] at runs
    refine runs _ ((reduction s₂).laid before₂) ((reduction s₂).named ..)
      ⟨rfl, lengths, alike.stack.symm, fun r mem => ?_⟩
    obtain ⟨i, hi, rfl⟩ := (reduction s₂).pointers r mem
    exact (alike.arguments i hi).symm
  have one {tables s} (before : c.Before p tables s) : ∃ trace s', Runs tables s trace s' :=
    (both before before ⟨rfl, fun _ _ => rfl⟩).imp fun _ => And.left
  refine { satisfiable, correct := ?correct, constantTime := ?time, noResidue := ?residue, noRedZone := ?stack }
  case correct =>
    intro tables s before
    obtain ⟨trace, s', runs⟩ := one before
    exact ⟨trace, s', runs.returns, (reduction s).after before runs.finished runs.allowed⟩
  case time =>
    intro tables s₁ s₂ before₁ before₂ alike _ _ _ _ _ _ returns₁ returns₂
    obtain ⟨trace, ⟨_, runs₁⟩, _, runs₂⟩ := both before₁ before₂ alike
    exact (returns₁.unique runs₁.returns).1.trans (runs₂.returns.unique returns₂).1
  case residue =>
    intro tables s₁ s₂ before₁ before₂ alike _ _ _ _ _ _ returns₁ returns₂ x outside
    obtain ⟨trace, ⟨_, runs₁⟩, _, runs₂⟩ := both before₁ before₂ alike
    obtain ⟨rfl, -, rfl⟩ := returns₁.unique runs₁.returns
    obtain ⟨rfl, -, rfl⟩ := returns₂.unique runs₂.returns
    refine (Classical.em (Stored _ x)).imp (fun stored => ?_) fun never => ⟨runs₁.untouched x never, runs₂.untouched x never⟩
    have ⟨a, size, mem, has⟩ := stored
    obtain ⟨b, mem, has⟩ := ((reduction s₁).after before₁ runs₁.finished runs₁.allowed).stores a size mem x has
    obtain rfl : b = frame p.arch s₁ := (List.mem_cons.1 mem).resolve_right fun mem => outside ⟨b, mem, has⟩
    have same : frame p.arch s₁ = frame p.arch s₂ := by rw [frame, alike.stack]; rfl
    exact ⟨runs₁.zeroed x ((inStack_iff x).2 has) (.inr stored),
      runs₂.zeroed x ((inStack_iff x).2 (show (frame p.arch s₂).Has x from same ▸ has)) (.inr stored)⟩
  case stack =>
    intro tables s before now instr reaches
    obtain ⟨_, _, runs⟩ := one before
    exact aboveStack_of_world (w := c.world p tables s (expected s)) rfl (runs.aboveStack now instr reaches)

end MachineCode
