import MachineCode.Proof.Example

/-!
# Code that the clauses about the stack rule out

The contract `idle` asks for no result, so each program fails by the named clause itself.
-/

namespace MachineCode.Counterexamples
open Cpu X86

def idle : Contract := { publicArguments := 0, reads _ := [], writes _ := [], ensures _ _ _ _ := True }

def program (code : List Instr) : Program := ⟨.x86, code.map (⟨1, ·⟩), 0, 0⟩

/-- Every byte of memory is 1, and every register but the stack pointer holds the secret. -/
def call (secret : Word) : State where
  pc := 0
  gpr r := if r = rsp then 4096 else secret
  vec _ _ := .zero
  cf := none
  zf := none
  mem _ := 1

theorem before (code : List Instr) (secret : Word) : idle.Before (program code) 0 (call secret) where
  start := rfl
  loaded := nofun
  writableApart := List.pairwise_singleton ..
  readonlyApart := by
    suffices ∀ b ∈ idle.readonly (program code) 0 (call secret), ∀ b' ∈ idle.writable (program code) (call secret), Ordered b b' from
      fun b mem b' mem' => (this b mem b' mem').apart
    simp [Contract.readonly, Contract.writable, idle, program, call, frame, Ordered, Arch.sp, Arch.convention, Convention.pushed]
  requires := trivial

/-- Replaces a byte of its frame by `old & secret`. -/
def masks : Program := program
  [.alu .sub rsp (.imm 8), .load8 0 (.base rsp 0), .alu .and 0 (.reg 7), .store8 (.base rsp 0) 0, .alu .add rsp (.imm 8), .ret]

theorem masks_returns (secret : Fin 2) : ∃ trace target s',
    Returns 0 masks (call (.ofNat 64 secret)) trace target s' ∧ s'.mem 4088 = .ofNat 8 secret := by
  refine ⟨_, _, _, .step rfl nofun rfl <| .step rfl nofun rfl <| .step rfl nofun rfl <| .step rfl nofun rfl <|
    .step rfl nofun rfl <| .ret rfl rfl, ?_⟩
  revert secret
  decide +kernel

/-- Each byte is then zero or as it was, as `After.wiped` asks, and which of the two tells a bit of the secret. -/
theorem masks_leaves_residue : ¬ NoResidue masks idle := fun noResidue => by
  obtain ⟨_, _, _, returns₀, mem₀⟩ := masks_returns 0
  obtain ⟨_, _, _, returns₁, mem₁⟩ := masks_returns 1
  have same := noResidue 0 _ _ (before _ 0) (before _ 1) ⟨rfl, nofun⟩ _ _ _ _ _ _ returns₀ returns₁ 4088 nofun
  rw [mem₀, mem₁] at same
  exact absurd same (by decide)

/-- Stores a zero to the byte just below the stack pointer. -/
def dips : Program := program [.mov 0 (.imm 0), .store8 (.base rsp (-1)) 0, .ret]

theorem dips_uses_red_zone : ¬ NoRedZone dips idle := fun noRedZone => by
  obtain ⟨free, small, top, untouched⟩ := noRedZone 0 _ (before _ 0) _ _ (.later rfl nofun rfl (.here rfl))
  have top : 4096#64 = 2048#64 + .ofNat 64 free := top
  have small : free ≤ 2048 := small
  exact untouched _ (.head _) 4095 ⟨0, by omega, rfl⟩ ⟨2047, show _ < free by bv_omega, rfl⟩

end MachineCode.Counterexamples
