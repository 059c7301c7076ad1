import MachineCode.Proof.Example
import Security.Chain.Step
import Security.FExp.Log
import Security.Machine.Simulation

/-! # The games on machine code are not empty

Every query of the specification's games is some call's, the adversary finds its output in what it sees, and adaptive
adversaries keep to the limits. -/

namespace Security.Machine
open Dist
open Cpu (Program Word)
open MachineCode (Buffer Contract Ordered Small arg exampleArgument exampleCall exampleCall_arg exampleCall_before)

variable {code : BackEnd} {p : Program} {e : Export} {n v : Nat}

inductive Export.Known : Export → Prop
  | fexp : Known .fexp
  | fexpStep : Known .fexpStep
  | chainStep : Known .chainStep
  | dext : Known .dext

theorem example_ordered (small : Small p) (known : e.Known) (fits : n < 2 ^ 56) :
    let a := arg p.arch (exampleCall e.contract p n)
    e.contract ∈ Contract.all ∧ Ordered ⟨0, p.tableSize⟩ (e.secretIn a) ∧ Ordered (e.publicIn a) (e.secretIn a) ∧
      Ordered ⟨0, p.tableSize⟩ (e.publicIn a) := by
  cases known <;> refine ⟨by simp [Contract.all, Export.fexp, Export.fexpStep, Export.chainStep, Export.dext], ?_⟩
  all_goals
    simp [Ordered, exampleCall_arg, exampleArgument, Export.fexp, Export.fexpStep, Export.chainStep,
      Export.dext, Contract.fexp, Contract.fexp_step, Contract.chain_step, Contract.dext, Contract.anyLength]
    omega

/-- A call with the length `n` and this public input. -/
def Call.of (small : Small p) (known : e.Known) (n : Nat) (fits : n < 2 ^ 56) (input : Bytes) : Call p e :=
  have ordered := example_ordered small known fits
  Call.fill ⟨0, _, (exampleCall_before small ordered.1 n fits).1, ordered.2.1.apart, ordered.2.2.1.apart⟩ _ input ordered.2.2.2.apart

theorem Call.of_length (small : Small p) (known : e.Known) (fits : n < 2 ^ 56) (input : Bytes) :
    ∀ i ∈ e.contract.length, (arg p.arch (of small known n fits input).state i).toNat = n :=
  (exampleCall_before small (example_ordered small known fits).1 n fits).2

theorem Call.of_input (small : Small p) (known : e.Known) (fits : n < 2 ^ 56) {k : Nat} (input : Sized k)
    (size : ∀ a, k = (e.publicIn a).size) (short : k ≤ 32 := by decide) : (of small known n fits input.bytes).input = input.bytes :=
  load_store (input.length.trans (size _)) (by rw [← size]; omega)

def Expansion.of (small : Small code.fexp) (γ : Sized 32) (n : Nat) (fits : n < 2 ^ 56 := by decide) : Expansion code :=
  ⟨.of small .fexp n fits γ.bytes, .inl ⟨rfl, rfl⟩⟩

@[simp] theorem Expansion.of_query (small : Small code.fexp) (γ : Sized 32) (fits : n < 2 ^ 56) : (of small γ n fits).query = (γ, n) := by
  simp only [query, of]
  rw [Call.of_input (e := .fexp) _ _ _ γ fun _ => rfl, fit_sized]
  exact congrArg _ (Call.of_length (e := .fexp) small .fexp fits γ.bytes 1 rfl)

theorem Call.any_fexpStep (small : Small p) (γ : Sized 32) : ∃ call : Call p .fexpStep, call.input = γ.bytes :=
  ⟨_, of_input (n := 0) small .fexpStep (by decide) γ fun _ => rfl⟩

theorem Call.any_step (small : Small p) (id : Sized 16) (index : Word) :
    ∃ call : Call p .chainStep, call.input = id.bytes ∧ arg p.arch call.state 3 = index := by
  have named := of_input (e := .chainStep) (n := 0) small .chainStep (by decide) id fun _ => rfl
  generalize of .. = call at named
  obtain ⟨tables, s, ⟨start, loaded, writable, readonly, _⟩, tablesApart, inputApart⟩ := call
  let t := s.setGpr (p.arch.convention.argument 3) index
  have stack : t.gpr p.arch.sp = s.gpr p.arch.sp := if_neg (by cases p.arch <;> decide)
  have same (i) (lt : i < 3) : arg p.arch t i = arg p.arch s i := if_neg (by revert i; cases p.arch <;> decide)
  refine ⟨⟨tables, t, ⟨start, loaded, ?_, ?_, trivial⟩, ?_, ?_⟩, ?_, if_pos rfl⟩
  all_goals
    simp only [input, Export.chainStep, Contract.chain_step, Contract.writable, Contract.readonly, MachineCode.frame, stack,
      same 0 (by decide), same 1 (by decide), same 2 (by decide), show t.mem = s.mem from rfl]
      at writable readonly named ⊢
    assumption

def Request.of (extracts : Small code.dext) (expands : Small code.fexp) (few : v ≤ 4) (challenge : Bool) (γ : Sized 32) (n : Nat)
    (fits : n < 2 ^ 56 := by decide) : Request code v :=
  ⟨challenge, .of extracts .dext v (by omega) [], .of expands γ n fits, Call.of_length _ _ _ _ 2 rfl⟩

/-- Hiding the secret's buffers hides no byte of FExp's output. -/
theorem Expansion.output_seen (meets : code.Meets) (x : Expansion code) {key : Bytes} (sized : key.length = 16) :
    load (x.call.real key).view.memory (x.e.publicOut (arg x.p.arch x.call.state)) = Spec.fexp key x.query.1.bytes x.query.2 := by
  have length (γ n) : (Spec.fexp key γ n).length = n := by
    simp [Spec.fexp, Spec.fexp_step, Spec.fexp_stream, Spec.saturating_sub, Spec.counter_call, Spec.div_ceil,
      spec_butterknife_length, Function.comp_def, List.map_const']
    omega
  obtain ⟨hidden, apart, short⟩ : let a := arg x.p.arch x.call.state
      (x.e.secretOut a).size = 0 ∧ (x.e.secretIn a).Apart (x.e.publicOut a) ∧ (x.e.publicOut a).size ≤ 2 ^ 64 := by
    obtain ⟨call, ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩⟩ := x
    all_goals refine ⟨rfl, call.before.readonlyApart _ (.tail _ (.tail _ (.head _))) _ (.tail _ (.head _)), ?_⟩
    · exact Nat.le_of_lt (BitVec.isLt _)
    · simp [Export.fexpStep]
    · exact Nat.le_of_lt (BitVec.isLt _)
  rw [x.real_eq meets sized, Call.ideal, Call.hide, load_store_apart fun _ _ ⟨_, empty, _⟩ => by omega,
    load_store_apart fun x out key => apart x key out]
  exact load_store (length ..) short

/-- Nor does it hide any byte of a chain's message key. -/
theorem Call.message_seen (meets : MachineCode.Meets p .chain_step) (call : Call p .chainStep) {key : Bytes} (sized : key.length = 16) :
    load (call.real key).view.memory (Export.chainStep.publicOut (arg p.arch call.state)) =
      (Spec.chain_step key call.input (arg p.arch call.state 3)).2 := by
  have apart : (Export.chainStep.publicOut (arg p.arch call.state)).Apart ⟨arg p.arch call.state 0, 16⟩ := fun x out key =>
    List.rel_of_pairwise_cons (List.Pairwise.of_cons call.before.writableApart) (.head _) x key out
  rw [(call.real_chainStep meets sized).1, Call.ideal, Call.hide]
  exact (load_store_apart apart).trans <| (load_store_apart apart).trans <|
    load_store (by simp [Security.Chain.step_eq, kept, Export.chainStep]) (by simp [Export.chainStep])

/-- The first 32 bytes of the output of an `Expansion.of`, as a context. -/
def View.context (view : View) : Sized 32 := fit 32 (load view.memory ⟨.ofNat 64 (2 ^ 57), 32⟩)

/-- Asks for 224 bytes, takes the first 32 as its next context, and bets that they come again. -/
def echo (small : Small code.fexp) : FExpCaller code Bool :=
  .ask (.of small (fit 32 []) 224) fun first =>
    .ask (.of small first.context 96) fun second => .done (second.context = first.context)

theorem echo_within (small : Small code.fexp) : (echo small).Asks fun calls => Within 2 1 (calls.map Expansion.query) :=
  fun _ _ => by simpa [Adversary.Asks] using within_two _ _ (m := 224) (n := 96) rfl rfl

/-- Takes `n` steps, and then tosses a coin. -/
def stepper (call : Call p .chainStep) : Nat → ChainCaller p
  | 0 => .done fun _ => coin
  | n + 1 => .ask call fun _ => stepper call n

theorem stepper_asks (call : Call p .chainStep) : ∀ n, (stepper call n).Asks (·.length = n)
  | 0 => rfl
  | n + 1 => fun _ => (stepper_asks call n).mono fun _ => congrArg (· + 1)

/-- As `echo`, against Skye. The second request is the challenge. -/
def skyeEcho (extracts : Small code.dext) (expands : Small code.fexp) (few : v ≤ 4) : SkyeCaller code v := fun _ =>
  let context (views : List View) := (views.getLast?.map View.context).getD (fit 32 [])
  .ask (.of extracts expands few false (fit 32 []) 224) fun first =>
    .ask (.of extracts expands few true (context first) 96) fun second => .done (context second = context first)

theorem skyeEcho_within (extracts : Small code.dext) (expands : Small code.fexp) (few : v ≤ 4) (publics : List Point) :
    (skyeEcho extracts expands few publics).Asks fun requests => Within 2 1 (requests.map (·.expand.query)) :=
  fun _ _ => by simpa [Adversary.Asks, Request.of] using within_two _ _ (m := 224) (n := 96) rfl rfl

end Security.Machine
