import Security.Bytes
import Security.Machine.Buffers
import Cpu.Facts

/-! # A real call shows nothing but the specification's output

The run with the secret and the run on the adversary's own state are alike. So `Meets` gives them one trace, and the
same memory outside their outputs. The contract says what the outputs are. -/

namespace Security.Machine
open Cpu (Event Memory Program Returns State Word)
open MachineCode (Buffer Contract Meets arg keyOf statusOf)

variable {p : Program} {e : Export}

theorem outcome_eq {tables target : Word} {s s' : State} {trace : List Event} (returns : Returns tables p s trace target s') :
    outcome p tables s = (trace, s') := by
  have ends : ∃ o : List Event × State, ∃ target, Returns tables p s o.1 target o.2 := ⟨(trace, s'), target, returns⟩
  obtain ⟨_, chosen⟩ := ends.choose_spec
  rw [outcome, dif_pos ends]
  exact Prod.ext (chosen.unique returns).1 (chosen.unique returns).2.2

/-- The same call, with other bytes in a buffer that lies apart from the tables. -/
def Call.fill (call : Call p e) (b : Buffer) (data : Bytes) (apart : Buffer.Apart ⟨call.tables, p.tableSize⟩ b) : Call p e :=
  { call with
    state.mem := store call.state.mem b data
    before := { call.before with
      loaded i hi := (store_outside (apart _ ⟨i, hi, rfl⟩)).trans (call.before.loaded i hi) } }

theorem Call.real_eq (meets : Meets p e.contract) (call : Call p e) (secret : Bytes)
    (outputs : ∀ a, ∀ b ∈ e.contract.writes a, b = e.secretOut a ∨ b = e.publicOut a) :
    ∃ m status, e.contract.ensures (arg p.arch call.state) (store call.state.mem (e.secretIn (arg p.arch call.state)) secret) m status ∧
      call.real secret = ⟨call.ideal (load m (e.publicOut (arg p.arch call.state))), load m (e.secretOut (arg p.arch call.state)), status⟩ := by
  have before := (call.fill _ secret call.tablesApart).before
  obtain ⟨trace, s, real, after⟩ := meets.correct _ _ before
  obtain ⟨_, own, ideal, -⟩ := meets.correct _ _ call.before
  obtain rfl := meets.constantTime _ _ _ before call.before ⟨rfl, fun _ _ => rfl⟩ _ _ _ _ _ _ real ideal
  have residue := meets.noResidue _ _ _ before call.before ⟨rfl, fun _ _ => rfl⟩ _ _ _ _ _ _ real ideal
  refine ⟨s.mem, s.gpr 0, after.ensures, ?_⟩
  simp only [Call.fill] at real residue
  suffices same : call.hide s.mem = call.hide (store own.mem (e.publicOut (arg p.arch call.state)) (load s.mem (e.publicOut (arg p.arch call.state)))) by
    simp only [Call.real, Call.ideal, outcome_eq real, outcome_eq ideal, same]
  refine funext fun x => store_congr fun notSecretOut => store_congr fun notSecretIn => ?_
  by_cases output : (e.publicOut (arg p.arch call.state)).Has x
  · exact (store_load output).symm
  rw [store_outside output]
  obtain zero | kept := residue x fun ⟨b, mem, has⟩ => by
    obtain rfl | rfl := outputs _ b mem
    · exact notSecretOut has
    · exact output has
  · rw [zero.1, zero.2]
  · rw [kept.1, kept.2, store_outside notSecretIn]

structure BackEnd.Meets (code : BackEnd) : Prop where
  fexp : MachineCode.Meets code.fexp .fexp
  fexpStep : MachineCode.Meets code.fexpStep .fexp_step
  chainStep : MachineCode.Meets code.chainStep .chain_step
  dext : MachineCode.Meets code.dext .dext
  fexpShort : MachineCode.Meets code.fexpShort .fexp

theorem Expansion.real_eq {code : BackEnd} (meets : code.Meets) (x : Expansion code) {key : Bytes} (sized : key.length = 16) :
    (x.call.real key).view = x.call.ideal (Spec.fexp key x.query.1.bytes x.query.2) := by
  have short (γ) : Spec.fexp key γ 96 = Spec.fexp_step key γ := List.take_left' (by simp [Spec.fexp_step])
  have found (a) := load_store (m := x.call.state.mem) (b := ⟨a, 16⟩) sized (by simp)
  have context := load_store_apart (m := x.call.state.mem) (data := key) x.call.inputApart
  obtain ⟨call, ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩⟩ := x
  all_goals
    obtain ⟨m, _, ensures, real⟩ :=
      call.real_eq (by first | exact meets.fexp | exact meets.fexpStep | exact meets.fexpShort) key fun _ _ mem => .inr (List.mem_singleton.1 mem)
    rw [real, query, fit_bytes (n := 32) (y := call.input) length_load]
    simp only [Export.fexp, Export.fexpStep, Contract.fexp, Contract.fexp_step, Contract.anyLength, load, Call.input, short]
      at ensures found context ⊢
    rw [ensures, found, context]

theorem Call.real_chainStep (meets : Meets p .chain_step) (call : Call p .chainStep) {key : Bytes} (sized : key.length = 16) :
    (call.real key).view = call.ideal (Spec.chain_step key call.input (arg p.arch call.state 3)).2 ∧
    (call.real key).secret = (Spec.chain_step key call.input (arg p.arch call.state 3)).1 := by
  obtain ⟨m, _, ensures, real⟩ := call.real_eq meets key fun _ _ mem => (List.mem_cons.1 mem).imp_right List.mem_singleton.1
  have found := load_store (m := call.state.mem) (b := ⟨arg p.arch call.state 0, 16⟩) sized (by simp)
  have id := load_store_apart (m := call.state.mem) (data := key) call.inputApart
  rw [real]
  simp only [Export.chainStep, Contract.chain_step, load, Call.input] at ensures found id ⊢
  rw [found, id] at ensures
  rw [← ensures]
  exact ⟨rfl, rfl⟩

theorem Call.real_dext (meets : Meets p .dext) (call : Call p .dext) {samples : List Bytes}
    (sized : ∀ sample ∈ samples, sample.length = 32) (count : (arg p.arch call.state 2).toNat = samples.length) (few : samples.length ≤ 4) :
    call.real samples.flatten = ⟨call.ideal [], keyOf (Spec.extract samples), statusOf (Spec.extract samples)⟩ := by
  obtain ⟨m, status, ensures, real⟩ := call.real_eq meets samples.flatten fun _ _ mem => .inl (List.mem_singleton.1 mem)
  have total : samples.flatten.length = 32 * samples.length := by
    rw [List.length_flatten, List.map_congr_left sized, List.map_const', List.sum_replicate_nat, Nat.mul_comm]
  have found := load_pieces sized (load_store (m := call.state.mem) (b := ⟨arg p.arch call.state 1, _⟩) total (by simp only; omega))
  simp only [load] at found
  simp only [Export.dext, Contract.dext, count, found] at ensures
  rw [real, ← ensures.1, ← ensures.2]
  rfl

end Security.Machine
