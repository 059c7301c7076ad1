import Shipped.Ratchet.Model

/-! # No move uses a place twice

Each place that has served or is held lies behind the front of its turn, and a move takes places only from the front. -/

namespace Shipped.Ratchet
open Rust Session

variable [Ciphers] [Curve25519]

/-- The places of the peer's that have served, or whose keys are held. -/
def Model.taken (M : Model) : List Place := M.opened.map (·.1) ++ M.held

/-- `places` are distinct, lie in `turns`, and are behind `next` in the newest turn. -/
structure Behind (turns : List Turn) (next : U64) (places : List Place) : Prop where
  nodup : places.Nodup
  within : ∀ place ∈ places, place.turn ∈ turns
  front : ∀ place ∈ places, turns.head? = some place.turn → place.index < next

structure Model.Tidy (M : Model) : Prop where
  numbered : ∀ turn, turn ∈ M.ours ∨ turn ∈ M.theirs → turn.number < M.steps
  apart : ∀ turn ∈ M.ours, turn ∉ M.theirs
  sealed : ∀ use ∈ M.sent, Sealed use.1 use.2
  opens : ∀ use ∈ M.opened, Opened use.1 use.2
  out : Behind M.ours M.nextOut (M.sent.map (·.1))
  into : Behind M.theirs M.nextIn M.taken

theorem Model.Tidy.new {id peer version exporter root prekey first limits secret} :
    Model.Tidy { id, peer, version, exporter, root, prekey, first, limits, secret } :=
  ⟨nofun, nofun, nofun, nofun, ⟨.nil, nofun, nofun⟩, ⟨.nil, nofun, nofun⟩⟩

section
omit [Ciphers] [Curve25519]
variable {turns older : List Turn} {turn : Turn} {next stop : U64} {places others : List Place}

theorem Behind.sublist (behind : Behind turns next places) (fewer : others.Sublist places) : Behind turns next others :=
  ⟨behind.nodup.sublist fewer, fun _ h => behind.within _ (fewer.subset h), fun _ h => behind.front _ (fewer.subset h)⟩

theorem Behind.perm (behind : Behind turns next places) (same : others.Perm places) : Behind turns next others :=
  ⟨same.nodup_iff.2 behind.nodup, fun _ h => behind.within _ (same.subset h), fun _ h => behind.front _ (same.subset h)⟩

theorem Behind.begin (behind : Behind turns next places) (new : turn ∉ turns) : Behind (turn :: turns) 0 places :=
  ⟨behind.nodup, fun _ h => .tail _ (behind.within _ h), fun _ h same => absurd (Option.some.inj same ▸ behind.within _ h) new⟩

theorem Behind.skip (behind : Behind (turn :: older) next places) (ordered : next ≤ stop) :
    Behind (turn :: older) stop (places ++ turn.between next stop) := by
  refine ⟨List.nodup_append.2 ⟨behind.nodup, between_nodup .., ?_⟩, List.forall_mem_append.2 ⟨behind.within, ?_⟩,
    List.forall_mem_append.2 ⟨fun _ h newest => Nat.lt_of_lt_of_le (behind.front _ h newest) ordered, ?_⟩⟩
  · rintro place old _ new rfl
    obtain ⟨rfl, reached, -⟩ := mem_between.1 new
    exact Nat.not_le.2 (behind.front _ old rfl) reached
  · exact fun _ new => (mem_between.1 new).1 ▸ .head _
  · exact fun _ new _ => (mem_between.1 new).2.2

theorem Behind.use (behind : Behind (turn :: older) next places) (live : next ≠ CHAIN_END) :
    Behind (turn :: older) (next + 1) (⟨turn, next⟩ :: places) := by
  have less : next < next + 1 := by rw [BitVec.lt_def, toNat_succ live]; omega
  exact ⟨List.nodup_cons.2 ⟨fun old => Nat.lt_irrefl _ (behind.front _ old rfl), behind.nodup⟩,
    List.forall_mem_cons.2 ⟨.head _, behind.within⟩,
    List.forall_mem_cons.2 ⟨fun _ => less, fun _ h newest => Nat.lt_trans (behind.front _ h newest) less⟩⟩

end

omit [Ciphers] in
theorem Behind.owed {M : Model} (behind : Behind M.theirs M.nextIn M.taken) (count : U64) :
    ∃ next, Behind M.theirs next (M.taken ++ M.owed count) := by
  unfold Model.owed
  split <;> rename_i theirs
  · exact ⟨_, by rwa [List.append_nil]⟩
  rw [theirs] at behind ⊢
  by_cases ordered : M.nextIn ≤ count
  · exact ⟨_, behind.skip ordered⟩
  · rw [List.eq_nil_iff_forall_not_mem.2 fun _ h => ordered (Nat.le_trans (mem_between.1 h).2.1 (Nat.le_of_lt (mem_between.1 h).2.2)),
      List.append_nil]
    exact ⟨_, behind⟩

theorem Move.tidy [Hashes] {heard : Message × List U8 → Prop} {M N : Model} (move : Move heard M N) (tidy : M.Tidy) : N.Tidy := by
  have new (key start) : ¬((⟨M.steps, key, start⟩ : Turn) ∈ M.ours ∨ (⟨M.steps, key, start⟩ : Turn) ∈ M.theirs) :=
    fun old => Nat.lt_irrefl _ (tidy.numbered _ old)
  have numbered := tidy.numbered
  have apart := tidy.apart
  cases move with
  | begin =>
    refine { tidy with numbered := ?_, apart := ?_, out := tidy.out.begin fun old => new _ _ (.inl old) }
    · simp only [Model.steps, List.mem_cons, List.length_cons] at numbered ⊢
      grind
    · exact List.forall_mem_cons.2 ⟨fun old => new _ _ (.inr old), apart⟩
  | send _ ours sealed =>
    exact { tidy with sealed := List.forall_mem_cons.2 ⟨sealed, tidy.sealed⟩, out := ours ▸ (ours ▸ tidy.out).use sealed.live }
  | @switch header =>
    obtain ⟨_, owed⟩ := tidy.into.owed header.previous
    rw [Model.taken, List.append_assoc] at owed
    refine { tidy with numbered := ?_, apart := ?_, into := owed.begin fun old => new _ _ (.inr old) }
    · simp only [Model.steps, List.mem_cons, List.length_cons] at numbered ⊢
      grind
    · exact fun _ ours => List.not_mem_cons_of_ne_of_not_mem (fun same => new _ _ (.inl (same ▸ ours))) (apart _ ours)
  | ahead _ theirs opens ordered live =>
    have := ((theirs ▸ tidy.into).skip ordered).use live
    rw [Model.taken, List.append_assoc, ← theirs] at this
    exact { tidy with opens := List.forall_mem_cons.2 ⟨opens, tidy.opens⟩, into := this }
  | @late place _ _ held opens =>
    obtain ⟨before, after, held⟩ := List.append_of_mem held
    have moved : Behind M.theirs M.nextIn (place :: (M.opened.map (·.1) ++ (before ++ after))) := tidy.into.perm <| by
      simp only [Model.taken, held, ← List.append_assoc]
      exact List.perm_middle.symm
    refine { tidy with opens := List.forall_mem_cons.2 ⟨opens, tidy.opens⟩, into := moved.sublist (.cons_cons _ (.append_left ?_ _)) }
    rw [held, List.filter_append, List.filter_cons_of_neg (by simp)]
    exact List.filter_sublist.append List.filter_sublist
  | sweep fewer => exact { tidy with into := tidy.into.sublist (fewer.append_left _) }
  | note => exact { tidy with }

variable {M : Model} {use : Place × Entry}

theorem Model.Tidy.sent_turn (tidy : M.Tidy) (sent : use ∈ M.sent) : use.1.turn ∈ M.ours :=
  tidy.out.within _ (List.mem_map_of_mem sent)

theorem Model.Tidy.opened_turn (tidy : M.Tidy) (opened : use ∈ M.opened) : use.1.turn ∈ M.theirs :=
  tidy.into.within _ (List.mem_append_left _ (List.mem_map_of_mem opened))

theorem Model.Tidy.held_turn {place : Place} (tidy : M.Tidy) (held : place ∈ M.held) : place.turn ∈ M.theirs :=
  tidy.into.within _ (List.mem_append_right _ held)

end Shipped.Ratchet
