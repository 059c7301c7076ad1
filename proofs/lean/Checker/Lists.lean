import Cpu.Runs

/-!
# List functions that cost the kernel little

They are written with the bare recursor, which takes a third of the reductions that pattern matching does.
Each is proved equal to its usual form.
-/

namespace Checker

variable {α β : Type}

def recurCompiled (l : List α) (nil : β) (cons : α → List α → β → β) : β :=
  match l with
  | [] => nil
  | x :: rest => cons x rest (recurCompiled rest nil cons)

noncomputable def recur (l : List α) (nil : β) (cons : α → List α → β → β) : β := l.rec nil cons

@[simp] theorem recur_nil (nil : β) (cons) : recur ([] : List α) nil cons = nil := rfl

@[simp] theorem recur_cons (x : α) (l) (nil : β) (cons) : recur (x :: l) nil cons = cons x l (recur l nil cons) := rfl

@[csimp] theorem recur_eq : @recur = @recurCompiled := by
  funext _ _ l _ _; induction l <;> simp [recurCompiled, *]

def entry (l : List α) (default : α) : Nat → α :=
  recur l (fun _ => default) fun x _ later i => i.casesOn x later

theorem entry_eq (l : List α) (default : α) (i : Nat) : entry l default i = l.getD i default := by
  induction l generalizing i with
  | nil => rfl
  | cons x rest ih => cases i; rfl; exact ih _

def update (l : List α) (y : α) : Nat → List α :=
  recur l (fun _ => []) fun x rest later i => i.casesOn (y :: rest) fun i => x :: later i

theorem update_eq (l : List α) (y : α) (i : Nat) : update l y i = l.set i y := by
  induction l generalizing i with
  | nil => rfl
  | cons x rest ih => cases i; rfl; exact congrArg (x :: ·) (ih _)

def keep (l : List α) (test : α → Bool) : List α := recur l [] fun x _ later => (test x).casesOn later (x :: later)

theorem keep_eq (l : List α) (test : α → Bool) : keep l test = l.filter test := by
  induction l with
  | nil => rfl
  | cons x rest ih => cases h : test x <;> simp_all [keep]

/-- Whether two lists have the same codes. -/
def sameBy (code : α → Nat) (l : List α) : List α → Bool :=
  recur l List.isEmpty fun x _ later other =>
    other.casesOn false fun y rest => ((code x).beq (code y)).casesOn false (later rest)

theorem sameBy_iff {code : α → Nat} (injective : ∀ {x y}, code x = code y ↔ x = y) {l other : List α} :
    sameBy code l other = true ↔ l = other := by
  induction l generalizing other with
  | nil => cases other <;> simp [sameBy]
  | cons x rest ih =>
    cases other with
    | nil => simp [sameBy]
    | cons y others =>
      rw [List.cons.injEq, ← injective, ← ih, ← Nat.beq_eq]
      cases h : (code x).beq (code y) <;> simp [sameBy, h]

def cellAt (key : Nat) (l : List (Nat × α)) : Option α :=
  recur l none fun cell _ later => (cell.1.beq key).casesOn later (some cell.2)

theorem cellAt_mem {key : Nat} {x : α} {l : List (Nat × α)} (found : cellAt key l = some x) : (key, x) ∈ l := by
  induction l with
  | nil => cases found
  | cons cell rest ih =>
    cases h : cell.1.beq key <;> simp only [cellAt, recur_cons, h] at found
    · exact .tail _ (ih found)
    · cases found; cases Nat.eq_of_beq_eq_true h; exact .head _

def skip (code : List (Cpu.Line α)) : Nat → List (Cpu.Line α) :=
  recur code (fun _ => []) fun line rest later offset =>
    (offset.ble line.size).casesOn (later (offset.sub line.size)) (Cpu.seek (line :: rest) offset)

theorem skip_eq (code : List (Cpu.Line α)) (offset : Nat) : skip code offset = Cpu.seek code offset := by
  induction code generalizing offset with
  | nil => cases offset <;> rfl
  | cons line rest ih =>
    cases h : offset.ble line.size <;> simp only [skip, recur_cons, h]
    have : ¬ offset ≤ line.size := Nat.not_le_of_not_ble_eq_true (by simp [h])
    rw [Cpu.seek.eq_3 _ _ _ (by omega), if_neg (by omega)]
    exact ih _

end Checker
