import Shipped.HyperscStream.Formats
import Shipped.HyperscStreamForgery.Statements

/-! # If the sender made every wrap, the body starts the stream of its last head

That head's `before` tells the links of all earlier heads, and each link tells the chunks after it. -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra

variable [Hashes] {strings texts : List (List U8)}

theorem input_inj (free : ¬Collide strings) {a b : Stream.Input} (first : a.bytes ∈ strings) (second : b.bytes ∈ strings)
    (same : Hashes.sha256 a.bytes = Hashes.sha256 b.bytes) : a = b :=
  Stream.injective.sha256 (Decidable.byContradiction fun differ => free ⟨_, first, _, second, differ, same⟩)

variable [NistP256] [Blake3]

private theorem place_inj (free : ¬Breaks strings texts) :
    ∀ {a b : List Link}, chain a ⊆ strings → chain b ⊆ strings → place a = place b → a = b
  | [], [], _, _, _ => rfl
  | [], _ :: _, _, hashed, same => (free (.inr (.inl ⟨_, hashed (.head _), (same.trans (Stream.inputs.head_digest ..)).symm⟩))).elim
  | _ :: _, [], hashed, _, same => (free (.inr (.inl ⟨_, hashed (.head _), (Stream.inputs.head_digest ..).symm.trans same⟩))).elim
  | _ :: _, _ :: _, first, second, same => by
    rw [chain, List.cons_subset] at first second
    simp only [place, Stream.inputs.head_digest] at same
    obtain ⟨earlier, rfl⟩ := Stream.Input.head_digest.inj (input_inj (free ∘ .inl) first.1 second.1 same)
    rw [place_inj free first.2 second.2 earlier]

section
variable {k : Digest} {due last : Next} {links all : List Link} {parts : List Part}

private theorem Reads.grows (reads : Reads k due links parts last all) : links <:+ all := by
  induction reads with
  | nil => exact List.suffix_rfl
  | head _ _ later => exact (List.suffix_cons ..).trans later
  | chunk _ _ _ later => exact later

private theorem Reads.has (reads : Reads k due links parts last all) {earlier t s link} (member : .head earlier t s link ∈ parts) :
    link :: earlier <:+ all := by
  induction reads with
  | nil => cases member
  | head _ rest later => cases member with | head => exact rest.grows | tail _ member => exact later member
  | chunk _ _ _ later => cases member with | tail _ member => exact later member

private theorem Reads.latest (reads : Reads k due links parts last all) :
    all = links ∨ ∃ earlier t s link, .head earlier t s link ∈ parts ∧ all = link :: earlier := by
  induction reads with
  | nil => exact .inl rfl
  | head _ _ later =>
    obtain same | ⟨_, _, _, _, member, same⟩ := later
    · exact .inr ⟨_, _, _, _, .head _, same⟩
    · exact .inr ⟨_, _, _, _, .tail _ member, same⟩
  | chunk _ _ _ later => exact later.imp_right fun ⟨_, _, _, _, member, same⟩ => ⟨_, _, _, _, .tail _ member, same⟩

/-- `view` does not tell apart two heads that differ only in their wraps. -/
def Blind {α : Type} (view : Part → α) (parts others : List Part) : Prop :=
  ∀ earlier t s t' s' link, .head earlier t s link ∈ parts → .head earlier t' s' link ∈ others →
    view (.head earlier t s link) = view (.head earlier t' s' link)

private theorem Reads.follows {α : Type} {view : Part → α} (free : ¬Breaks strings texts) {others last' all'}
    (one : Reads k due links parts last all) (two : Reads k due links others last' all') (whole : last' = .End ∨ last' = .Segment)
    (within : all <:+ all') (first : ∀ p ∈ parts, p.hashed k ⊆ strings ∧ p.text ∈ texts)
    (second : ∀ p ∈ others, p.hashed k ⊆ strings ∧ p.text ∈ texts) (blind : Blind view parts others) :
    parts.map view <+: others.map view ∧ (last = .End → last' = .End ∧ parts.map view = others.map view) := by
  induction one generalizing others with
  | nil =>
    refine ⟨List.nil_prefix, ?_⟩
    rintro rfl
    cases two with
    | nil => exact ⟨rfl, rfl⟩
    | chunk named => cases named
  | head parsed rest later =>
    have mine := rest.grows.trans within
    cases two with
    | nil => exact absurd mine.length_le (Nat.not_succ_le_self _)
    | chunk named => cases named
    | head parsed' rest' =>
      cases (List.suffix_of_suffix_length_le mine rest'.grows (Nat.le_refl _)).eq_of_length rfl
      cases parsed.symm.trans parsed'
      have := later rest' within (fun p h => first p (.tail _ h)) (fun p h => second p (.tail _ h))
        fun _ _ _ _ _ _ h h' => blind _ _ _ _ _ _ (.tail _ h) (.tail _ h')
      simpa only [List.map_cons, blind _ _ _ _ _ _ (.head _) (.head _), List.prefix_cons_inj, List.cons.injEq, true_and] using this
  | @chunk _ _ _ m _ _ _ _ named parsed _ later =>
    cases two with
    | nil => obtain rfl | rfl := whole <;> cases named
    | head => cases named
    | @chunk _ _ _ m' _ _ _ _ named' parsed' rest' =>
      have same := (Next.Chunk.inj (named.symm.trans named')).2
      simp only [Stream.inputs.chunk_digest] at same
      have mine := first _ (.head _)
      have theirs := second _ (.head _)
      obtain ⟨_, _, rfl, hashes⟩ := Stream.Input.chunk_digest.inj (input_inj (free ∘ .inl) (mine.1 (.head _)) (theirs.1 (.head _)) same)
      obtain rfl : m = m' := Decidable.byContradiction fun differ => free (.inr (.inr ⟨_, mine.2, _, theirs.2, differ, hashes⟩))
      cases parsed.symm.trans parsed'
      have := later rest' within (fun p h => first p (.tail _ h)) (fun p h => second p (.tail _ h))
        fun _ _ _ _ _ _ h h' => blind _ _ _ _ _ _ (.tail _ h) (.tail _ h')
      simpa only [List.map_cons, List.prefix_cons_inj, List.cons.injEq, true_and] using this

end

variable [BasePoint] {r : Received} {streams : List Sealed} {log : Log}

omit [Blake3] in
theorem Received.head_wrap {earlier t s link} (member : .head earlier t s link ∈ r.parts) :
    ⟨common, r.info.signing r.k, .head (place earlier) link, t, s, []⟩ ∈ r.wraps := .tail _ (List.mem_filterMap.2 ⟨_, member, rfl⟩)

variable [Algebra]

theorem starts (explains : Explains streams log) (chained : r.Chained) (made : ∀ f ∈ r.wraps, f.Made log)
    (free : ¬Broken (r.toBody :: streams.map (·.toBody))) :
    ∃ s ∈ streams, s.k = r.k ∧ (base r.x_b, r.info) ∈ s.receivers ∧ ∀ {α : Type} (view : Part → α), Blind view r.parts s.parts →
      r.parts.map view <+: s.parts.map view ∧ (r.next = .End → s.next = .End ∧ r.parts.map view = s.parts.map view) := by
  obtain ⟨strings, texts, free, mine, theirs⟩ : ∃ strings texts, ¬Breaks strings texts ∧
      (∀ p ∈ r.parts, p.hashed r.k ⊆ strings ∧ p.text ∈ texts) ∧ ∀ s ∈ streams, ∀ p ∈ s.parts, p.hashed s.k ⊆ strings ∧ p.text ∈ texts := by
    refine ⟨_, _, free, List.forall_mem_cons (p := fun body : Body => ∀ p ∈ body.parts, p.hashed body.k ⊆ _ ∧ p.text ∈ _)
      (a := r.toBody) (l := streams.map (·.toBody)) |>.1 ?_ |>.imp_right List.forall_mem_map.1⟩
    exact fun body listed p member => ⟨fun _ h => List.mem_flatMap.2 ⟨body, listed, List.mem_flatMap.2 ⟨p, member, h⟩⟩,
      List.mem_flatMap.2 ⟨body, listed, List.mem_map_of_mem member⟩⟩
  obtain ⟨all, reads⟩ := chained
  obtain ⟨_, block⟩ := made _ (.head _)
  obtain ⟨origin, listed, key, addressed⟩ := explains.blocks _ _ _ _ _ block
  obtain ⟨s, member, same, within⟩ : ∃ s ∈ streams, s.k = r.k ∧ ∀ all', Reads s.k .Segment [] s.parts s.next all' → all <:+ all' := by
    obtain rfl | ⟨earlier, _, _, _, head, rfl⟩ := reads.latest
    · exact ⟨origin, listed, key, fun _ _ => List.nil_suffix⟩
    obtain ⟨_, sent⟩ := made _ (Received.head_wrap head)
    obtain ⟨s, member, same, earlier', _, _, before, head'⟩ := explains.heads _ _ _ _ _ _ _ sent
    obtain rfl : earlier = earlier' :=
      place_inj free (List.cons_subset.1 (mine _ head).1).2 (List.cons_subset.1 (theirs s member _ head').1).2 before
    exact ⟨s, member, same, fun _ reads' => reads'.has head'⟩
  obtain ⟨⟨_, reads'⟩, whole⟩ := explains.whole s member
  exact ⟨s, member, same, explains.keys _ listed _ member (key.trans same.symm) addressed, fun _ blind =>
    reads.follows free (same ▸ reads') whole (within _ reads') mine (same ▸ theirs s member) blind⟩

theorem genuine (explains : Explains streams log) (chained : r.Chained) (made : ∀ f ∈ r.wraps, f.Made log)
    (free : ¬Broken (r.toBody :: streams.map (·.toBody))) : r.Genuine streams := by
  obtain ⟨s, member, _, addressed, follows⟩ := starts explains chained made free
  obtain ⟨⟨rest, start⟩, ends⟩ := follows Part.text fun _ _ _ _ _ _ _ _ => rfl
  exact ⟨s, member, addressed, ⟨rest.flatten, by rw [Body.text, Body.text, List.flatMap_def, List.flatMap_def, ← start, List.flatten_append]⟩,
    fun ended => (ends ended).imp_right (congrArg List.flatten)⟩

end Shipped.Hypersc.Forgery
