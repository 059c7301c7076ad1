import MachineCode.Proof.Example
import MachineCode.Proof.Reduction
import MachineCode.Proof.Stream
import MachineCode.Proof.Tasks

/-!
# Code that passes the task of a ButterKnife or FExp export meets its contract

Each task makes the output a stretch of `Secrets.pad`, or XORs one into it. Each proof names the secrets
of a call, and `MachineCode.Proof.Stream` turns the stretch into the specification's list.
-/

namespace MachineCode
open Cpu Checker

variable {p : Program} {arch : Arch}

/-- What the buffer at `a` is to hold. -/
def padded (xor : Bool) (m : Memory) (a : Word) (pad : List Byte) (n : Nat) : List Byte :=
  if xor then Spec.xor_bytes (bytes m a n) pad else pad

theorem meets_padded {c : Contract} {t : Checker.Task} (passes : Passes p t) (small : Small p) (secrets : State → Secrets)
    (names : ∀ s origin, ∀ name ∈ t.names, name.2.eval (secrets s) origin = s.mem.lane (s.gpr name.1.1 + .ofNat 64 name.1.2))
    (ensures : ∀ s m rax, c.requires (arg p.arch s) → bytes m (s.gpr t.front) t.lead = stretch (secrets s) t.skip t.lead →
      (let n := t.outSize.getD (c.lengthOf p.arch s)
       bytes m (s.gpr t.out) n = padded t.xor s.mem (s.gpr t.out) (stretch (secrets s) (t.skip + t.lead) n) n) →
      c.ensures (arg p.arch s) s.mem m rax)
    (seeded : t.seeded = true → ∀ s, (secrets s).Seeded := by nofun)
    (indexed : t.indexed = true → ∀ s, (secrets s).block = bigEndian (secrets s).first := by nofun)
    (first : ∀ (w : World) context, (secrets w.entry).first = w.base context t.first := by exact fun _ _ => rfl)
    (buffers : ∀ s, c.reads (arg p.arch s) = t.inputs.map (fun input => ⟨s.gpr input.1, input.2⟩) ∧
      c.writes (arg p.arch s) = outputs t s (c.lengthOf p.arch s) := by exact fun _ => ⟨rfl, rfl⟩)
    (known : c ∈ Contract.all := by simp [Contract.all])
    (noWords : t.acceptWord = fun _ _ => false := by rfl)
    (plain : (t.samples = none ∧ t.minLength = 0 ∧ t.maxLength = 2 ^ 64 - 1 ∧ (t.xor = true → t.lead = 0)) ∧
      (t.length = c.length.map p.arch.convention.argument ∧ ∀ i ∈ c.length, i < c.publicArguments) ∧
      (t.lead < 2 ^ 64 ∧ t.outSize.getD 0 < 2 ^ 64) ∧
      ∀ r ∈ t.front :: t.out :: t.inputs.map (·.1), ∃ i < c.publicArguments, p.arch.convention.argument i = r := by cases p.arch <;> decide) :
    Meets p c := by
  obtain ⟨⟨noSamples, least, most, noLead⟩, ⟨length, public_⟩, sizes, pointers⟩ := plain
  let want (s : State) (k : Nat) := (secrets s).pad (t.skip + k) ^^^ if t.xor then s.mem.byte (s.gpr t.out) k else 0
  refine meets_of_passes (fun _ => t) (fun s => { secrets := secrets s, want := want s }) (fun s => ?_) public_
    (satisfiable small known) fun _ => passes
  refine ⟨(buffers s).1, (buffers s).2, sizes, pointers, fun _ _ => ?_, fun _ _ m rax requires output _ => ?_⟩
  · exact {
      length := fun r is => by
        obtain ⟨i, hi, rfl⟩ := Option.map_eq_some_iff.1 (length ▸ is)
        simp [Expected.world, Contract.lengthOf, hi, arg]
      range := by have := c.lengthOf_lt p.arch s; simp only [least, most, Expected.world]; omega
      names := fun name mem origin => names s origin name mem
      seeded := (seeded · s)
      first := first (Expected.world ..)
      indexed := (indexed · s)
      samples := by simp [noSamples]
      padded := fun _ k => by
        cases xor : t.xor <;>
          simp [Expected.world, World.data, World.place, Memory.byte, want, xor, noLead, Int.toNat_add]
      word := by simp [noWords]
      result := fun _ _ _ _ _ => trivial }
  · simp only [World.total, World.place, Expected.world] at output
    refine ensures s m rax requires (map_range_congr fun i hi => ?_) ?_
    · have := output i (by omega)
      rw [if_pos hi] at this
      exact this.trans (by simp [want, show t.xor = false by grind])
    · have byte (i) (hi : i < t.outSize.getD (c.lengthOf p.arch s)) : m.byte (s.gpr t.out) i = want s (t.lead + i) := by
        simpa [Nat.not_lt.2 (Nat.le_add_right ..), Memory.byte] using output (t.lead + i) (by omega)
      cases xor : t.xor <;> simp only [padded, Bool.false_eq_true, if_false, if_true, Spec.xor_bytes, bytes, stretch,
        List.length_map, List.length_range] <;> refine map_range_congr fun i hi => (byte i hi).trans ?_
      · simp [want, xor, Nat.add_assoc]
      · simp only [getD_range hi, want, xor, noLead xor, if_true, Nat.zero_add, Nat.add_zero, BitVec.xor_comm]

/-- Secrets with a key, and with two lanes as the tweak and block of the first call and as `K1` and `K2`. -/
def secretsOf (key tweak block : Lane) (first : Word := 0) : Secrets := ⟨key, tweak, block, tweak, block, first, fun _ => 0⟩

/-- The key at `key`, and the 32 bytes at `context`. -/
def contextSecrets (m : Memory) (key context : Word) (first : Word := 0) : Secrets :=
  secretsOf (m.lane key) (m.lane context) (m.lane (context + 16#64)) first

theorem contextSecrets_firstCall (m : Memory) (key context first : Word) :
    FirstCall (contextSecrets m key context first) (bytes m key 16) (bytes m context 32) :=
  ⟨ofFn_lane .., by rw [block_at_bytes _ _ (by omega), BitVec.add_zero]; exact ofFn_lane ..,
    by rw [block_at_bytes _ _ (by omega)]; exact ofFn_lane ..⟩

attribute [local simp] Atom.eval secretsOf contextSecrets arg

theorem butterknife_meets (passes : Passes p (Task.butterknife p.arch)) (small : Small p := by decide) : Meets p .butterknife :=
  meets_padded passes small (fun s => secretsOf (s.mem.lane (arg p.arch s 1)) (s.mem.lane (arg p.arch s 2)) (s.mem.lane (arg p.arch s 3)))
    (by simp [Task.butterknife])
    fun s m _ _ _ output => output.trans <| (butterknife_eq 0).symm.trans <| by
      simp only [Secrets.tweakOf, Secrets.blockOf, secretsOf, ofFn_lane]

theorem fexp_step_meets (passes : Passes p (Task.fexp_step p.arch)) (small : Small p := by decide) : Meets p .fexp_step :=
  meets_padded passes small (fun s => contextSecrets s.mem (arg p.arch s 1) (arg p.arch s 2)) (by simp [Task.fexp_step])
    fun _ _ _ _ _ output => output.trans (contextSecrets_firstCall ..).fexp_step.symm

theorem chain_step_meets (passes : Passes p (Task.chain_step p.arch)) (small : Small p := by decide) : Meets p .chain_step :=
  meets_padded passes small (fun s => secretsOf (s.mem.lane (arg p.arch s 0)) (s.mem.lane (arg p.arch s 2)) (bigEndian (arg p.arch s 3)) (arg p.arch s 3))
    (by simp [Task.chain_step]) (indexed := fun _ _ => rfl)
    fun s _ _ _ key output => (Prod.ext key output).trans <| .symm <| FirstCall.chain_step
      ⟨ofFn_lane .., by rw [(block_at_join ..).1, toLane_bytes]; rfl, (block_at_join ..).2.symm⟩

/-- As `contextSecrets`, but with `K1` and `K2` from the first call. -/
def seededSecrets (arch : Arch) (s : State) : Secrets :=
  let seed := Spec.fexp_seed (bytes s.mem (arg arch s 2) 16) (bytes s.mem (arg arch s 3) 32)
  { contextSecrets s.mem (arg arch s 2) (arg arch s 3) with k1 := toLane (Spec.block_at seed 0), k2 := toLane (Spec.block_at seed 16) }

theorem seededSecrets_firstCall (s : State) :
    FirstCall (seededSecrets arch s) (bytes s.mem (arg arch s 2) 16) (bytes s.mem (arg arch s 3) 32) :=
  have h := contextSecrets_firstCall s.mem (arg arch s 2) (arg arch s 3) 0
  ⟨h.key, h.tweak, h.block⟩

theorem seededSecrets_seeded (s : State) : (seededSecrets arch s).Seeded := fun i => by
  have part {k} (small : k ≤ 16) := (congrArg (toLane · i) ((seededSecrets_firstCall (arch := arch) s).fexp_seed small)).trans (toLane_range _ i)
  exact ⟨(part (Nat.zero_le _)).trans (by rw [Nat.zero_add]), part (Nat.le_refl _)⟩

theorem seededSecrets_fexp (s : State) :
    Spec.fexp (bytes s.mem (arg arch s 2) 16) (bytes s.mem (arg arch s 3) 32) (arg arch s 1).toNat = stretch (seededSecrets arch s) 32 (arg arch s 1).toNat :=
  (seededSecrets_firstCall (arch := arch) s).fexp (ofFn_toLane (by simp [Spec.block_at])) (ofFn_toLane (by simp [Spec.block_at])) rfl (arg arch s 1).isLt

theorem bytes_length (m : Memory) (a : Word) (n : Nat) : (bytes m a n).length = n := by simp [bytes]

theorem fexp_meets (passes : Passes p (Task.fexp p.arch false)) (small : Small p := by decide) : Meets p .fexp :=
  meets_padded passes small (seededSecrets p.arch) (by simp [Task.fexp, seededSecrets]) (seeded := fun _ => seededSecrets_seeded)
    fun s _ _ _ _ output => output.trans (seededSecrets_fexp s).symm

theorem fexp_xor_meets (passes : Passes p (Task.fexp p.arch true)) (small : Small p := by decide) : Meets p .fexp_xor :=
  meets_padded passes small (seededSecrets p.arch) (by simp [Task.fexp, seededSecrets]) (seeded := fun _ => seededSecrets_seeded)
    fun s _ _ _ _ output => output.trans <| by
      simp only [Spec.fexp_xor, bytes_length, seededSecrets_fexp]; rfl

def streamSecrets (arch : Arch) (s : State) : Secrets := contextSecrets s.mem (arg arch s 2) (arg arch s 3) (arg arch s 4)

theorem streamSecrets_stream {s : State} (fits : Contract.counterFits (arg arch s)) :
    Spec.fexp_stream (bytes s.mem (arg arch s 2) 16) (bytes s.mem (arg arch s 3) 32) (arg arch s 4) (arg arch s 1).toNat =
      stretch (streamSecrets arch s) 128 (arg arch s 1).toNat :=
  have h := contextSecrets_firstCall s.mem (arg arch s 2) (arg arch s 3) (arg arch s 4)
  fexp_stream_eq (e := streamSecrets arch s) h.key h.tweak h.block fits

theorem fexp_stream_meets (passes : Passes p (Task.fexp_stream p.arch false)) (small : Small p := by decide) : Meets p .fexp_stream :=
  meets_padded passes small (streamSecrets p.arch) (by simp [Task.fexp_stream, streamSecrets])
    fun _ _ _ fits _ output => output.trans (streamSecrets_stream fits).symm

theorem fexp_stream_xor_meets (passes : Passes p (Task.fexp_stream p.arch true)) (small : Small p := by decide) :
    Meets p .fexp_stream_xor :=
  meets_padded passes small (streamSecrets p.arch) (by simp [Task.fexp_stream, streamSecrets])
    fun _ _ _ fits _ output => output.trans <| by
      simp only [Spec.fexp_stream_xor, bytes_length, streamSecrets_stream fits]; rfl

end MachineCode
