import Checker.Sound.Stack
import Checker.Sound.Wipe

/-!
# A function that passes the check is correct and runs in constant time

`Good σ` says that there is one trace with which every real state that `σ` describes runs to a correct
return. The trace is chosen before the secrets are. Each rule of `Follows` preserves this backwards, and a
loop does so by induction on how far its counter is from the length.
-/

namespace Checker
open Cpu X86

/-- What holds of a call when it has returned. -/
structure World.Finished (w : World) (convention : Convention) (t : Task) (s : State) : Prop where
  output : ∀ x < w.total t, s.mem (w.place t x) = w.want x
  result : w.result (s.gpr 0)
  unchanged : ∀ a, ¬ w.mayWrite t a → s.mem a = w.entry.mem a
  wiped : ∀ a, w.inStack a → s.mem a = 0 ∨ s.mem a = w.entry.mem a
  saved : ∀ r ∈ convention.calleeSaved, s.gpr r = w.entry.gpr r
  savedVectors : ∀ r ∈ convention.savedVectors, s.vec r 0 = w.entry.vec r 0
  popped : s.gpr convention.sp = w.top + .ofNat 64 convention.pushed

/-- The rest of a call, from `s` to `s'`, after stores to the bytes `stored`. -/
structure World.Runs (w : World) (p : Program) (t : Task) (stored : Word → Prop) (s : State) (trace : List Event)
    (s' : State) : Prop where
  returns : Returns w.tables p s trace (p.arch.convention.returnAddress w.entry) s'
  finished : w.Finished p.arch.convention t s'
  allowed : ∀ event ∈ trace, w.allows t event
  zeroed : ∀ x, w.inStack x → stored x ∨ Stored trace x → s'.mem x = 0
  untouched : ∀ x, ¬ Stored trace x → s'.mem x = s.mem x
  aboveStack : ∀ now instr, Reaches w.tables p s now instr → w.AboveStack (now.gpr p.arch.sp) (p.arch.accesses w.tables now instr)

def Good (c : Context) (reference : World) (ρ : Valuation) (σ : Sym) : Prop :=
  ∃ trace, ∀ w origin s, w.Alike c.task reference → σ.Holds c w ρ origin s →
    ∀ stored, Covers c w stored s.mem σ.heap.dirty → ∃ s', w.Runs c.program c.task stored s trace s'

variable {c : Context} {reference w : World} {ρ : Valuation} {origin : Nat} {σ σ' : Sym} {s : State}

theorem Good.step {line : c.Line} {rest : List c.Line} (code : seek c.program.code σ.pc = line :: rest)
    (h : σ.step c line.size (c.op line) = some σ') (good : Good c reference ρ σ') : Good c reference ρ σ := by
  obtain ⟨other, events, step⟩ := Sym.step_sound h ρ reference
  have other := mt lower_eq_ret.2 other
  obtain ⟨trace, good⟩ := good
  refine ⟨.fetch σ.pc :: events ++ trace, fun w origin s alike holds stored covers => ?_⟩
  obtain ⟨rfl, allowed, lowered, runs, holds'⟩ := step w origin s alike holds
  obtain ⟨s', executes, refines⟩ := lower_execute runs
  have memory : s'.mem = lowered.mem := by obtain ⟨_, _, rfl, -⟩ := refines; rfl
  have accesses : _ = (c.op line).accesses w.tables s := lower_accesses other
  obtain ⟨s'', later⟩ := good w origin s' alike (holds'.refines refines) _ (memory ▸ covers.step holds h runs)
  rw [← holds.pc] at code ⊢
  refine ⟨s'', accesses ▸ .step code other executes later.returns, later.finished,
    List.forall_mem_cons.2 ⟨trivial, List.forall_mem_append.2 ⟨allowed, later.allowed⟩⟩,
    by simpa only [List.cons_append, stored_fetch, stored_append, or_assoc] using later.zeroed,
    fun x never => ?_, fun now instr reaches => ?_⟩
  · rw [List.cons_append, stored_fetch, stored_append, not_or] at never
    rw [later.untouched x never.2, memory]
    exact (Op.execute_untouched runs never.1 :)
  cases reaches with
  | here code' => cases code.symm.trans code'; exact accesses ▸ Sym.step_aboveStack h holds
  | later code' _ executes' reaches =>
    cases code.symm.trans code'
    cases executes.symm.trans executes'
    exact later.aboveStack now instr reaches

theorem Good.run {steps : Nat} (h : run c steps (seek c.program.code σ.pc) σ = some σ')
    (good : Good c reference ρ σ') : Good c reference ρ σ := by
  induction steps generalizing σ with
  | zero => cases h; exact good
  | succ steps ih =>
    cases code : seek c.program.code σ.pc <;> rw [code] at h
    case nil => cases h
    simp only [Checker.run, skip_eq, Bool.cond_eq_ite, Bool.and_eq_true, Nat.beq_eq, Nat.ble_eq, Nat.add_eq] at h
    split at h
    · cases h
    · refine .step code ‹_› (ih ?_)
      split at h
      · rename_i next; rwa [next.1, seek_next code next.2]
      · exact h

theorem World.Valid.onEntry (valid : w.Valid c) (r : Reg) :
    w.base c (c.onEntry r).1 + .ofInt 64 ((c.onEntry r).2.eval ρ) = w.entry.gpr r := by
  unfold Context.onEntry
  split
  · rename_i is
    simp [World.base, World.frame, is.1, is.2, valid.top_eq, Context.sp, Nat.mod_one, BitVec.sub_add_cancel]
  · simp [World.base]

theorem Good.ret (h : σ.mayReturn c = true) : Good c reference ρ σ := by
  simp only [Sym.mayReturn, skip_eq, Bool.and_eq_true, List.all_eq_true, Nat.beq_eq, Option.any_eq_true, List.head?_eq_some_iff] at h
  obtain ⟨⟨⟨⟨⟨⟨⟨size, instr⟩, ⟨rest, found⟩, code⟩, restored⟩, kept⟩, wiped⟩, complete⟩, accepted⟩ := h
  obtain rfl : instr = c.program.arch.ret := by split at code; exact lower_eq_ret.1 ‹_›; cases code
  refine ⟨.fetch σ.pc :: retAccesses c.program.arch reference.top, fun w origin s alike holds stored covers => ?_⟩
  have valid := holds.valid
  have saved (r) (mem : r ∈ c.preserved) : s.gpr r = w.entry.gpr r := by
    have value := holds.gpr r
    have restored := restored r mem
    unfold Sym.restored at restored
    split at restored <;> simp only [reduceCtorEq, Bool.and_eq_true, decide_eq_true_eq] at restored
    simpa only [‹σ.getGpr r = _›, Scalar.Holds, restored.1, Lin.same_sound restored.2, valid.onEntry] using value
  have stack : s.gpr c.program.arch.sp = w.top := (saved _ (.head _)).trans valid.top_eq.symm
  obtain ⟨link, noResult, notSaved⟩ : let convention := c.program.arch.convention
      (∀ r ∈ convention.link, r ∈ convention.calleeSaved) ∧ 0 ≠ convention.sp ∧ ∀ r ∈ convention.calleeSaved, r ≠ convention.sp := by
    cases c.program.arch <;> decide
  have target : c.program.arch.convention.returnAddress s = c.program.arch.convention.returnAddress w.entry := by
    have pushed := valid.returnAddress
    unfold Convention.returnAddress Convention.pushed at *
    cases is : c.program.arch.convention.link <;> rw [is] at pushed
    · show s.mem.word (s.gpr c.program.arch.sp) = w.entry.mem.word (w.entry.gpr c.program.arch.sp)
      rw [stack, ← valid.top_eq]
      exact wordOf_congr fun i hi => holds.heap.readonly valid (pushed i hi)
    · exact saved _ (.tail _ (link _ is))
  have quiet (x) : ¬ Stored (.fetch σ.pc :: retAccesses c.program.arch w.top) x := by
    rw [stored_fetch]; exact fun ⟨_, _, mem, _⟩ => nomatch mem_retAccesses mem
  have complete := Lin.follows_sound holds.facts complete
  have total := c.outSize_eval holds.length
  simp only [Lin.eval_sub, Lin.eval_plus] at complete
  rw [← alike.top]
  refine ⟨s.setGpr c.program.arch.sp (w.top + .ofNat 64 c.program.arch.convention.pushed),
    ?_, ⟨?_, ?_, ?_, ?_, ?_, ?_, ?_⟩, ?_, ?_, fun _ _ => rfl, ?_⟩
  · rw [← target, ← stack, ← holds.pc, ← ret_accesses (tables := w.tables)]
    exact .ret (size := size) (rest := rest) (by rw [holds.pc, found]) (ret_execute _)
  · exact fun x hx => holds.heap.final x hx (.inl (by omega))
  · exact valid.result _ accepted origin _ fun _ is => (if_neg noResult).trans (Scalar.toTerm_sound (holds.gpr 0) is)
  · exact fun a out => holds.heap.outside a (fun i hi same => out (.inl (same ▸ valid.frame_stack hi))) (out ∘ .inr)
  · intro a inside
    by_cases frame : ∃ i < frameSize, a = w.frame c + .ofNat 64 i
    · obtain ⟨i, hi, rfl⟩ := frame
      exact holds.heap.clean i hi (by simp [wiped])
    · exact .inr (holds.heap.outside a (fun i hi same => frame ⟨i, hi, same⟩)
        fun ⟨x, hx, same⟩ => valid.place_stack x hx (same ▸ inside))
  · exact fun r mem => (if_neg (notSaved r mem)).trans (saved r (.tail _ mem))
  · exact fun r mem => (of_decide_eq_true (kept r mem) ▸ holds.vec r 0 : (Vec.entry r).Holds ..)
  · exact if_pos rfl
  · exact List.forall_mem_cons.2 ⟨trivial, fun _ mem => mem_retAccesses mem ▸ fun i hi => .inl (valid.returnAddress i hi)⟩
  · exact fun x inside was => (covers x inside (was.resolve_right (quiet x))).resolve_right (by simp [wiped])
  · intro now instr reaches
    rw [← holds.pc] at found
    cases reaches with
    | here code => cases found.symm.trans code; rw [ret_accesses, stack]; exact valid.ret_aboveStack
    | later code other => cases found.symm.trans code; contradiction

section
variable {v x d : Nat} {value : Lin}

theorem Scalar.implies_sound {a b : Scalar} {y : Word} (hx : value.eval ρ = x) (holds : a.Holds c w ρ origin y)
    (h : a.implies v value b = true) : b.Holds c w (ρ.set v x) (origin + d) y := by
  unfold Scalar.implies at h
  split at h
  · trivial
  · simp only [Bool.and_eq_true, decide_eq_true_eq] at h
    simpa only [Scalar.Holds, h.1, Lin.same_sound h.2, Lin.eval_subst _ hx] using holds
  · cases h

theorem Vec.implies_sound {a b : Vec} {y : Lane} {ρ' : Valuation} (holds : a.Holds c w ρ origin y)
    (h : a.implies d b = true) : b.Holds c w ρ' (origin + d) y := by
  unfold Vec.implies at h
  split at h
  · trivial
  · simpa only [Vec.Holds, of_decide_eq_true h, Sum.eval_rebase] using holds
  · exact Nat.eq_of_beq_eq_true h ▸ holds
  · cases h

theorem Heap.implies_sound {a b : Heap} {m : Memory} (hx : value.eval ρ = x) (holds : a.Holds c w ρ origin m)
    (h : a.implies v value d b = true) : b.Holds c w (ρ.set v x) (origin + d) m := by
  simp only [Heap.implies, Bool.and_eq_true, Nat.beq_eq, List.isSublist_iff_sublist, Nat.lor_eq] at h
  obtain ⟨⟨⟨cells, dirty⟩, written⟩, ahead⟩ := h
  have final : b.Final (ρ.set v x) = a.Final ρ := by
    funext y; simp only [Heap.Final, Lin.same_sound written, Lin.eval_subst _ hx, ahead]
  refine ⟨holds.outside, fun i hi clean => holds.clean i hi ?_, fun cell mem => ?_, final ▸ holds.final, final ▸ holds.pending⟩
  · rw [← dirty, Nat.testBit_or, Bool.or_eq_false_iff] at clean; exact clean.1
  · have := holds.cells _ (cells.subset (List.mem_map_of_mem mem))
    obtain ⟨k, _ | _⟩ := cell <;> simpa only [Cell.rebase, Cell.size, Cell.byte, Sum.eval_rebase] using this

theorem Good.implies {goal : Sym} (fresh : 2 ≤ v) (hx : value.eval ρ = x) (h : σ.implies v value goal = true)
    (good : Good c reference (ρ.set v x) goal) : Good c reference ρ σ := by
  obtain ⟨trace, good⟩ := good
  simp only [Sym.implies, Option.any_eq_true, Bool.and_eq_true, Nat.beq_eq, List.all_eq_true, List.mem_range] at h
  obtain ⟨d, hd, ⟨⟨⟨⟨pc, flags⟩, heap⟩, gpr⟩, vec⟩, facts⟩ := h
  have dirty {i : Nat} (set : σ.heap.dirty.testBit i = true) : goal.heap.dirty.testBit i = true := by
    simp only [Heap.implies, Bool.and_eq_true, Nat.beq_eq, Nat.lor_eq] at heap
    rw [← heap.1.1.2, Nat.testBit_or, set]; rfl
  refine ⟨trace, fun w origin s alike holds stored covers => good w (origin + d) s alike ?_ stored
    fun x inside was => (covers x inside was).imp_right (Exists.imp fun _ => And.imp_left dirty)⟩
  have hd := Lin.toNat?_sound hd ρ
  rw [Lin.eval_sub, Lin.eval_subst _ hx, holds.origin_eq] at hd
  have lanes (r i : Nat) : (σ.getLane r i).implies d (goal.getLane r i) = true := by
    by_cases inside : i < (entry goal.vec [] r).length
    · refine vec r (Nat.lt_of_not_le fun outside => ?_) i inside
      simp [entry_eq, List.getElem?_eq_none outside] at inside
    · rw [Sym.getLane.eq_1 goal, entry_eq, List.getD_eq_getElem?_getD, List.getElem?_eq_none (Nat.le_of_not_lt inside)]
      simp [Vec.implies]
  exact {
    valid := holds.valid
    length := by
      rw [← holds.length]
      simp [Context.length, Lin.eval, Lin.dot, Valuation.set, show 0 ≠ v by omega, show 1 ≠ v by omega]
    origin_eq := by omega
    facts := fun fact mem => fact.eval_subst hx ▸ Lin.follows_sound holds.facts (facts fact mem)
    pc := holds.pc.trans pc
    gpr := fun r => Scalar.implies_sound hx (holds.gpr r) <| by
      by_cases inside : r < goal.gpr.length
      · exact gpr r inside
      · simp [Sym.getGpr, entry_eq, List.getElem?_eq_none (Nat.le_of_not_lt inside), Scalar.implies]
    vec := fun r i => Vec.implies_sound (holds.vec r i) (lanes r i)
    flags := by split at flags <;> simp_all only [Flags.Holds, reduceCtorEq]
    heap := Heap.implies_sound hx holds.heap heap }

end

theorem Follows.good {inside : Option Loop} (follows : Follows c inside σ)
    (again : ∀ l, inside = some l → Good c reference (ρ.set l.var (ρ l.var + 1)) l.invariant) :
    Good c reference ρ σ := by
  induction follows generalizing ρ with
  | run steps σ' ran _ ih => exact .run (skip_eq .. ▸ ran) (ih again)
  | split fact _ _ ihHolds ihFails =>
    have assume {σ : Sym} {l : Lin} (known : 0 ≤ l.eval ρ) : Good c reference ρ (σ.assume l) → Good c reference ρ σ :=
      Exists.imp fun _ good w origin s alike holds => good w origin s alike (holds.assume known)
    by_cases sign : 0 ≤ fact.eval ρ
    · exact assume sign (ihHolds again)
    · exact assume (by simp [Checker.below]; omega) (ihFails again)
  | loop l h _ ih =>
    simp only [Loop.enters, Loop.bounded, Bool.and_eq_true, Nat.ble_eq] at h
    obtain ⟨⟨fresh, bounded⟩, enters⟩ := h
    have always (left : Nat) (ρ : Valuation) (near : reference.length < ρ l.var + left) : Good c reference ρ l.invariant := by
      induction left generalizing ρ with
      | zero =>
        refine ⟨[], fun w origin s alike holds => ?_⟩
        have := Lin.follows_sound holds.facts bounded
        rw [Lin.eval_sub, holds.length, Lin.eval_var, alike.length] at this
        omega
      | succ left later => exact ih fun _ same => by cases same; exact later _ (by simp [Valuation.set]; omega)
    exact .implies (x := 0) fresh (Lin.eval_of 0) enters (always (reference.length + 1) _ (by omega))
  | again h =>
    simp only [Loop.repeats, Loop.bounded, Bool.and_eq_true, Nat.ble_eq] at h
    exact .implies h.1.1 (by simp [Loop.next]) h.2 (again _ rfl)
  | ret h => exact .ret h

theorem Context.start_holds (valid : w.Valid c) :
    c.start.Holds c w (fun | 0 => w.length / 2 ^ c.shape.vectorLog | _ => w.length % 2 ^ c.shape.vectorLog) 0 w.entry := by
  generalize hρ : (fun | 0 => w.length / 2 ^ c.shape.vectorLog | _ => w.length % 2 ^ c.shape.vectorLog : Valuation) = ρ
  have length : c.length.eval ρ = w.length := by
    simp only [← hρ, Context.length, Lin.eval, Lin.dot, Int.zero_add, Int.add_zero, Int.one_mul]
    exact_mod_cast Nat.div_add_mod ..
  have rest : ρ 1 < 2 ^ c.shape.vectorLog := hρ ▸ Nat.mod_lt _ (Nat.two_pow_pos _)
  have range := valid.range
  exact {
    valid, length
    origin_eq := Lin.eval_of 0
    facts := by
      simp only [Context.start, Lin.Hold, List.forall_mem_cons, Lin.eval_plus, Lin.eval_sub, Lin.eval_of, Lin.eval_var, length]
      exact ⟨by omega, by omega, by omega, by simp⟩
    pc := valid.pc
    gpr := fun r => by
      simp only [Sym.getGpr, entry_eq, Context.start, List.getD_eq_getElem?_getD, List.getElem?_map]
      by_cases inside : r < 32
      · rw [List.getElem?_range inside, Option.map_some, Option.getD_some]
        split
        · rw [Scalar.number, length, valid.length r ‹_›]; rfl
        · exact (valid.onEntry r).symm
      · rw [List.getElem?_eq_none (by simpa using inside)]; trivial
    vec := fun r i => by
      simp only [Sym.getLane, entry_eq (l := c.start.vec)]
      simp only [Context.start, List.getD_eq_getElem?_getD, List.getElem?_map]
      by_cases inside : r < 32
      · rw [List.getElem?_range inside]; cases i; rfl; trivial
      · rw [List.getElem?_eq_none (by simpa using inside)]; trivial
    flags := trivial
    heap := ⟨fun _ _ _ => rfl, fun _ _ _ => .inr rfl, by simp [Context.start],
      fun x _ final => by simp [Heap.Final, Context.start] at final; omega, fun _ _ _ => rfl⟩ }

/-- The checker is sound: all calls that are alike return correctly, with one and the same trace. -/
theorem Passes.sound {p : Program} {t : Task} (passes : Passes p t) (reference : World) :
    ∃ trace, ∀ w : World, w.Laid p t → w.Named t → w.Alike t reference →
      ∃ s', w.Runs p t (fun _ => False) w.entry trace s' := by
  obtain ⟨shape, small, follows⟩ := passes
  obtain ⟨trace, good⟩ := follows.good (reference := reference) (by simp)
    (ρ := fun | 0 => reference.length / 2 ^ shape.vectorLog | _ => reference.length % 2 ^ shape.vectorLog)
  exact ⟨trace, fun w laid named alike => good w 0 w.entry alike
    (alike.length ▸ Context.start_holds (c := ⟨p, t, shape⟩) ⟨laid, named, small.1, small.2⟩) _ fun _ _ => False.elim⟩

end Checker
