import MachineCode.Counterexamples
import Security.Machine.FExp
import Security.Machine.Witness

/-! # Code that leaks its key loses the games

Each program tells whether the key's first byte is the one with which the adversary filled memory. None writes any
output, and the adversaries look at none: they win by the trace or the stack alone. -/

namespace Security.Machine.Controls
open Dist
open Cpu (Byte Program Reg Returns State Word)
open X86 (rsp)
open MachineCode (Buffer arg)
open MachineCode.Counterexamples (program)

variable {p : Program} {code : BackEnd} {e : Export}

/-- A call in which every byte of memory is `b`. -/
def filled {instrs : List X86.Instr} (known : e.Known) (n : Nat) (b : Byte) (fits : n < 2 ^ 56 := by decide) :
    Call (program instrs) e :=
  let call : Call (program instrs) e := .of (Nat.zero_le _) known n fits []
  { call with state.mem := fun _ => b, before := { call.before with loaded := nofun } }

theorem low_byte (high : BitVec 56) (b : Byte) : Cpu.byteOf (high ++ b) 0 = b := BitVec.extractLsb'_append_eq_right

local instance (b : Buffer) (x : Word) : Decidable (b.Has x) := decidable_of_iff _ has_iff.symm

/-- Skips an instruction if the byte at `key` is the return address's first. -/
def branching (key : Reg) : Program := program [.load8 0 (.base rsp 0), .xor8 0 (.base key 0), .jcc .e 4, .lfence, .ret]

def longer (view : View) : Bool := view.trace.length != 7

theorem branching_trace {key : Reg} (other : key ≠ 0) (tables : Word) (s : State) (start : s.pc = 0) (memory : Cpu.Memory) :
    longer ⟨(outcome (branching key) tables s).1, memory⟩ = (s.mem (s.gpr rsp) != s.mem (s.gpr key)) := by
  obtain ⟨_, gpr, vec, cf, zf, mem⟩ := s
  cases start
  have compares : ∃ t : State, (∀ trace target s', Returns tables (branching key) t trace target s' →
      ∃ whole, Returns tables (branching key) ⟨0, gpr, vec, cf, zf, mem⟩ whole target s' ∧ whole.length = trace.length + 4) ∧
      t.pc = 2 ∧ t.zf = some (mem (gpr rsp) == mem (gpr key)) := by
    refine ⟨_, fun _ _ _ returns => ⟨_, .step rfl nofun rfl <| .step rfl nofun rfl returns, rfl⟩, rfl, ?_⟩
    simp [State.setLowByte, State.setGpr, State.setFlags, X86.Address.eval, other, low_byte, Bool.beq_eq_decide_eq]
  obtain ⟨⟨_, _, _, _, _, _⟩, extend, rfl, rfl⟩ := compares
  simp only [longer, bne]
  cases equal : mem (gpr rsp) == mem (gpr key) <;> rw [equal] at extend
  · obtain ⟨_, returns, length⟩ := extend _ _ _ (.step rfl nofun rfl <| .step rfl nofun rfl <| .ret rfl rfl)
    rw [outcome_eq returns, length]; rfl
  · obtain ⟨_, returns, length⟩ := extend _ _ _ (.step rfl nofun rfl <| .ret rfl rfl)
    rw [outcome_eq returns, length]; rfl

/-- The test finds whether the secret's first byte is another than `b`, and finds nothing in an ideal answer. -/
structure Tells (call : Call p e) (b : Byte) (test : View → Bool) : Prop where
  real secret : test (call.real secret).view = (b != secret.getD 0 0)
  ideal output : test (call.ideal output) = false

theorem store_first {m : Cpu.Memory} {b : Buffer} {x : Word} (data : Bytes) (first : x = b.start ∧ b.Has x) :
    store m b data x = data.getD 0 0 := by
  rw [store_inside first.2, first.1, BitVec.sub_self]; rfl

theorem branching_tells {key : Reg} {call : Byte → Call (branching key) e} (mem : ∀ b, (call b).state.mem = fun _ => b)
    (layout : ∀ b, let s := (call b).state; let secret := e.secretIn (arg (branching key).arch s)
      key ≠ 0 ∧ ¬secret.Has (s.gpr rsp) ∧ s.gpr key = secret.start ∧ secret.Has (s.gpr key)) (b : Byte) : Tells (call b) b longer := by
  obtain ⟨other, outside, first⟩ := layout b
  constructor <;> intro <;> refine (branching_trace other _ _ (by exact (call b).before.start) _).trans ?_
  · simp only [store_outside outside, store_first _ first, mem]
  · simp [mem]

/-- Never branches, and leaves the key's first byte in its frame. -/
def spilling : Program :=
  program [.alu .sub rsp (.imm 8), .load8 0 (.base 2 0), .store8 (.base rsp 0) 0, .alu .add rsp (.imm 8), .ret]

theorem spilling_memory (tables : Word) (s : State) (start : s.pc = 0) :
    (outcome spilling tables s).2.mem (s.gpr rsp - 8) = s.mem (s.gpr 2) := by
  obtain ⟨_, gpr, vec, cf, zf, mem⟩ := s
  cases start
  suffices ∃ trace target s', Returns tables spilling ⟨0, gpr, vec, cf, zf, mem⟩ trace target s' ∧ s'.mem (gpr rsp - 8) = mem (gpr 2) by
    obtain ⟨_, _, _, returns, left⟩ := this
    rwa [outcome_eq returns]
  refine ⟨_, _, _, .step rfl nofun rfl <| .step rfl nofun rfl <| .step rfl nofun rfl <| .step rfl nofun rfl <| .ret rfl rfl, ?_⟩
  simp [State.setLowByte, State.setGpr, State.setFlags, State.write, Cpu.Memory.write, X86.Address.eval, X86.Operand.eval,
    Cpu.AluOp.apply, rsp, low_byte]

theorem Pr_misses (x : Byte) : Pr randomByte (· ≠ x) = 255 / 256 := by
  rw [Pr_not, Pr_randomByte_eq]; decide +kernel

/-- Makes one call with a random byte in memory, and says whether the test finds that the key's is another. -/
def spy {α Q R : Type} (call : Byte → Q) (test : Byte → R → α) : Adversary Q R α :=
  .draw randomByte fun b => .ask (call b) fun view => .done (test b view)

/-- A back end whose every export is `p`. -/
def only (p : Program) : BackEnd := ⟨p, p, p, p, p⟩

def viaFExp (call : Call p .fexp) : Expansion (only p) := ⟨call, .inl ⟨rfl, rfl⟩⟩

/-- The bound is false of `code`, whatever the reduction from FExp to ButterKnife answers. -/
def FExpBroken (code : BackEnd) (A : FExpCaller code Bool) : Prop :=
  advantage (fexpReal A) (fexpIdeal A) = 255 / 256 ∧
    ∀ {σ : Type} (answer : Sized 32 × Nat → σ → PrfAdversary (Bytes × σ)) (start : σ),
      ¬FExpSecure code fun A => (FExp.simulate A).via answer start

theorem fexp_broken {call : Byte → Expansion code} {test : Byte → View → Bool} (empty : ∀ b, (call b).query.2 = 0)
    (tells : ∀ b, Tells (call b).call b (test b)) : FExpBroken code (spy call test) := by
  have wins : advantage (fexpReal (spy call test)) (fexpIdeal (spy call test)) = 255 / 256 := by
    simp [advantage, fexpReal, fexpIdeal, spy, function, (tells _).real, (tells _).ideal, Pr_bind, Pr_misses]
    decide +kernel
  refine ⟨wins, fun answer start secure => ?_⟩
  have asks : (spy call test).Asks fun calls => Within 1 0 (calls.map Expansion.query) := always_of_forall fun b _ => by
    simp [Adversary.Asks, Within, contexts, callsOn, List.eraseDups_cons, empty, show calls 0 = 0 from rfl]
  have claimed := (secure _ 1 0).1 asks.always
  have blind : prfAdvantage ((FExp.simulate (spy call test)).via answer start) = 0 := by
    simp [prfAdvantage, prfReal, prfIdeal, play_via, spy, (tells _).ideal]
  rw [wins, blind] at claimed
  exact absurd claimed (by decide +kernel)

theorem branching_fexp : FExpBroken (only (branching 2)) (spy (fun b => viaFExp (filled .fexp 0 b)) fun _ => longer) :=
  fexp_broken (by decide +kernel) (branching_tells (key := 2) (call := (filled .fexp 0 ·)) (fun _ => rfl) (by decide +kernel))

/-- Where `spilling` leaves the byte. -/
def slot : Word := .ofNat 64 (2 ^ 63 - 8)

theorem spilling_fexp :
    FExpBroken (only spilling) (spy (fun b => viaFExp (filled .fexp 0 b)) fun b view => b != view.memory slot) := by
  refine fexp_broken (by decide +kernel) fun b => ?_
  generalize is : (filled .fexp 0 b : Call spilling .fexp) = call
  show Tells call _ _
  have mem : call.state.mem = fun _ => b := is ▸ rfl
  obtain ⟨at_, h₁, h₂, h₃, first⟩ : let a := arg spilling.arch call.state; call.state.gpr rsp - 8 = slot ∧
      ¬(Export.fexp.secretIn a).Has slot ∧ ¬(Export.fexp.secretOut a).Has slot ∧ ¬(Export.fexp.publicOut a).Has slot ∧
      call.state.gpr 2 = (Export.fexp.secretIn a).start ∧ (Export.fexp.secretIn a).Has (call.state.gpr 2) := by
    subst is; clear mem; revert b; decide +kernel
  have left (m) := spilling_memory call.tables { call.state with mem := m } call.before.start
  simp only [at_, spilling] at left h₁ h₂ h₃ first
  constructor <;> intro <;> simp only [Call.real, Call.ideal, Call.hide, store_outside h₁, store_outside h₂, store_outside h₃]
  · rw [left, store_first _ first]
  · rw [left call.state.mem, mem]; simp

def chainSpy : ChainCaller (branching 7) := spy (filled .chainStep 0 ·) fun _ view _ => pure (longer view)

theorem branching_chain : advantage (chainReal chainSpy) (chainIdeal chainSpy) = 255 / 256 := by
  obtain ⟨call, is, tells⟩ : ∃ call, chainSpy = spy call _ ∧ ∀ b, Tells (call b) b longer :=
    ⟨_, rfl, branching_tells (fun _ => rfl) (by decide +kernel)⟩
  simp [is, advantage, chainReal, chainIdeal, spy, run, (tells _).real, (tells _).ideal, Pr_bind, Pr_misses]
  decide +kernel

/-- Its one request is a challenge, and it looks at the call of `dext` alone. -/
def skyeSpy : SkyeCaller (only (branching 6)) 3 := fun _ =>
  spy (fun b => ⟨true, filled .dext 3 b, viaFExp (filled .fexp 0 b), by revert b; decide +kernel⟩) fun _ views => views.head?.any longer

theorem branching_skye (dh : Dh) : ccsAdvantage dh skyeSpy = 255 / 256 := by
  obtain ⟨request, is, challenge, tells⟩ : ∃ request : Byte → Request (only (branching 6)) 3,
      skyeSpy = (fun _ => spy request _) ∧ (∀ b, (request b).challenge = true) ∧ ∀ b, Tells (request b).extract b longer :=
    ⟨_, rfl, fun _ => rfl, branching_tells (key := 6) (call := (filled .dext 3 ·)) (fun _ => rfl) (by decide +kernel)⟩
  simp [is, challenge, ccsAdvantage, ccs, spy, skyeOracle, (tells _).real, (tells _).ideal, Pr_bind, mean_coin]
  have misses (x : Byte) : (randomByte.mean fun b => indicator ¬b = x) = 255 / 256 := Pr_misses x
  simp [misses, Pr]
  decide +kernel

end Security.Machine.Controls
