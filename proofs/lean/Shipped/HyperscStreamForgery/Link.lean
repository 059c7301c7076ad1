import Shipped.HyperscForgery.Collisions
import Shipped.HyperscForgery.Link
import Shipped.HyperscForgery.Scalars
import Shipped.HyperscStream.Agreement
import Shipped.HyperscStreamForgery.Chain

/-! # The shipped sealer writes chained bodies, and the shipped opener accepts no others

Streams with one `k` have one seed and one audience, and so the same blocks, and the same head at the same place. -/

namespace Shipped.Hypersc.Forgery
open Rust Rust.NistP256 Algebra
open Shipped.Hypersc.Stream (SealsBody SealsChunks Allowed seal_head_cases seal_key_cases)

variable [NistP256] [Hashes] [Blake3]

private theorem chunks_read {k links tail texts pieces first rest last all} (allowed : Allowed tail)
    (sealed : SealsChunks k (place links.tail) tail texts pieces first) (reads : Reads k tail links rest last all) :
    Allowed first ∧ ∃ parts, Reads k first links (parts ++ rest) last all ∧ parts.map (Part.piece k) = pieces ∧
      parts.flatMap Part.text = texts.flatten ∧ ∀ earlier t s link, .head earlier t s link ∉ parts := by
  induction sealed with
  | nil => exact ⟨allowed, [], reads, rfl, rfl, nofun⟩
  | @cons m _ _ next _ _ _ _ step later =>
    obtain ⟨allowed, parts, reads, rfl, text, headless⟩ := later
    simp only [seal_chunk] at step
    split at step <;> cases step
    rename_i length
    exact ⟨(Stream.is_chunk_length_iff _).1 (by simpa using length), .chunk _ (encode_link next) m :: parts,
      .chunk rfl ((Stream.links ..).2 ⟨rfl, allowed⟩) reads, rfl, congrArg (m ++ ·) text, by simpa using headless⟩

variable [BasePoint]

private theorem body_reads {a seed k before segments pieces} (sealed : SealsBody a seed k before segments pieces) :
    ∀ links, before = place links → ∃ parts all, Reads k (if segments = [] then .End else .Segment) links parts .End all ∧
      parts.map (Part.piece k) = pieces ∧ parts.flatMap Part.text = segments.flatten.flatten ∧ ∀ earlier t s link, .head earlier t s link ∈ parts →
        ∃ next after, seal_head a seed k (place earlier) next = .returns (.ok (Bytes.join (header_of t s) link), after) := by
  induction sealed with
  | nil => exact fun _ _ => ⟨[], _, .nil .., rfl, rfl, nofun⟩
  | @cons before _ _ _ _ first _ _ chunks head _ later =>
    rintro links rfl
    obtain h | ⟨_, ⟨_, rfl, _⟩, h⟩ := seal_head_cases a seed k (place links) first <;> cases head.symm.trans h
    obtain ⟨rest, all, reads, rfl, text, heads⟩ := later (encode_link first :: links) rfl
    obtain ⟨allowed, parts, reads, rfl, text', headless⟩ := chunks_read (links := encode_link first :: links) (by split <;> trivial) chunks reads
    refine ⟨.head links _ _ (encode_link first) :: (parts ++ rest), all, .head ((Stream.links ..).2 ⟨rfl, allowed⟩) reads,
      congrArg (_ :: ·) List.map_append, by simp [Part.text, text, text'], fun _ _ _ _ member => ?_⟩
    cases member with
    | head => exact ⟨_, _, head⟩
    | tail _ member => exact heads _ _ _ _ ((List.mem_append.1 member).resolve_left (headless _ _ _ _))

theorem describes : Describes := fun _ _ _ _ _ nonempty sealed =>
  let ⟨parts, all, reads, rest⟩ := body_reads sealed [] rfl
  ⟨parts, ⟨all, by rwa [if_neg nonempty] at reads⟩, rest⟩

variable [Algebra] [Curve] {x : Scalar}

private theorem opens_reads (codec : Codec) (base' : Stream.Base) {x_b y} {info : Info} {o pieces text last}
    (opens : Stream.Opens (info.receiver x_b) ⟨public_key y, info.id_a⟩ o pieces text last) :
    ∀ due k links, o = ⟨.Body due, k, place links.tail, place links⟩ → ∃ parts next all, Reads k due links parts next all ∧
      pieces = parts.map (Part.piece k) ∧ parts.flatMap Part.text = text ∧ last.stage = .Body next ∧ k = last.k ∧
      ∀ earlier t s link, .head earlier t s link ∈ parts → (checking specHash y ⟨common, info.signing k, .head (place earlier) link, t, s, []⟩).run := by
  induction opens with
  | nil => rintro _ _ _ rfl; exact ⟨[], _, _, .nil .., rfl, rfl, rfl, rfl, nofun⟩
  | cons step _ later =>
    rintro due k links rfl
    have passes := ((covered codec base').stream _ _ _ _ _ _ _ _ step).2
    cases (Stream.accepts codec ..).1 step with
    | block _ _ stage => cases stage
    | head head next stage _ parsed =>
      cases stage
      obtain ⟨head', _, same, t, s, header, passes⟩ := passes rfl
      obtain rfl := Vector.toList_inj.1 same
      obtain ⟨parts, _, _, reads, rfl, text, ends, key, heads⟩ := later next k (Bytes.part 64 40 head :: links) rfl
      refine ⟨.head links t s _ :: parts, _, _, .head parsed reads, ?_, text, ends, key, fun _ _ _ _ member => ?_⟩
      · rw [List.map_cons, Part.piece, ← (eq_join_iff (n := 64) (m := 40)).2 ⟨header, rfl⟩]
      · cases member with | head => exact passes | tail _ member => exact heads _ _ _ _ member
    | chunk link c d next stage digest parsed =>
      cases stage
      dsimp only at digest
      obtain ⟨parts, _, _, reads, rfl, rfl, ends, key, heads⟩ := later next k links rfl
      exact ⟨.chunk _ link (mask_chunk k d c) :: parts, _, _, .chunk (by simp [digest, length_of]) parsed reads,
        by simp [Part.piece, digest], rfl, ends, key, by simpa using heads⟩

omit [Blake3] [Curve] in
private theorem sent_cases {streams : List Sealed} {b info seed c w} (sent : (.send b info seed c, .sent w) ∈ streams.flatMap (·.log x)) :
    ∃ s ∈ streams, seed = s.seed ∧ (wrapping specHash x b info seed c).run = w ∧ (c = .stream_key s.k ∧ (b, info) ∈ s.receivers ∨
      info = s.info.signing s.k ∧ ∃ earlier t s' link, c = .head (place earlier) link ∧ .head earlier t s' link ∈ s.parts) := by
  obtain ⟨s, member, sent⟩ := List.mem_flatMap.1 sent
  obtain block | head := List.mem_append.1 sent
  · obtain ⟨_, listed, ⟨⟩⟩ := List.mem_map.1 block
    exact ⟨s, member, rfl, rfl, .inl ⟨rfl, listed⟩⟩
  · obtain ⟨_ | _, listed, ⟨⟩⟩ := List.mem_filterMap.1 head
    exact ⟨s, member, rfl, rfl, .inr ⟨rfl, _, _, _, _, rfl, listed⟩⟩

omit [Curve] in
private theorem key_eq {s : Sealed} (honest : s.By x) : s.k = Hashes.sha256 (Stream.Input.stream_key (encode_scalar x) s.seed
    (Hashes.sha256 (Stream.Input.audience (s.receivers.map fun b => b.2.ctx STREAM (base x) b.1)).bytes)).bytes := by
  obtain ⟨all, heard, key⟩ := honest.key
  rw [Stream.inputs.audience] at heard
  split at heard <;> cases heard
  rw [key, Stream.inputs.stream_key, List.map_map, List.map_congr_left (g := fun b => b.2.ctx STREAM (base x) b.1)]
  · rfl
  · intro b listed
    rw [← (honest.blocks b listed).2.1]
    exact inputs.context ..

private theorem same_key {strings} (free : ¬Collide strings) {s s' : Sealed} (honest : s.By x) (honest' : s'.By x)
    (first : s.keying x ⊆ strings) (second : s'.keying x ⊆ strings) (same : s.k = s'.k) : s.seed = s'.seed ∧ s.receivers ⊆ s'.receivers := by
  simp only [Sealed.keying, List.cons_subset] at first second
  rw [key_eq honest, key_eq honest'] at same
  obtain ⟨_, seed, audience⟩ := Stream.Input.stream_key.inj (input_inj free first.1 second.1 same)
  have contexts := Stream.Input.audience.inj (input_inj free first.2.1 second.2.1 audience)
  refine ⟨seed, fun b listed => ?_⟩
  obtain ⟨b', listed', context⟩ := List.mem_map.1 (contexts ▸ List.mem_map_of_mem (f := fun b : Point × Info => b.2.ctx STREAM (base x) b.1) listed)
  obtain ⟨info, _, point⟩ := ctx_inj free (second.2.2 (List.mem_map_of_mem listed')) (first.2.2 (List.mem_map_of_mem listed)) context
  exact Prod.ext (encode_inj (honest'.blocks _ listed').1 (honest.blocks _ listed).1 point) info ▸ listed'

omit [Hashes] [Blake3] [BasePoint] in
private theorem header_inj {t s t' s' : Scalar} (same : header_of t s = header_of t' s') : t = t' ∧ s = s' := by
  have ⟨first, second⟩ := field_inj.1 ((toList_join ..).symm.trans ((congrArg Vector.toList same).trans (toList_join ..)))
  exact ⟨by rw [← Curve.reduce_encode t, first, Curve.reduce_encode], by rw [← Curve.reduce_encode s, second, Curve.reduce_encode]⟩

private theorem head_wrapping (base' : Stream.Base) {s : Sealed} (honest : s.By x) {earlier t s' link} (member : .head earlier t s' link ∈ s.parts) :
    (wrapping specHash x (base common) (s.info.signing s.k) s.seed (.head (place earlier) link)).run = some ⟨t, s', []⟩ := by
  obtain ⟨next, _, sealed⟩ := honest.heads _ _ _ _ member
  obtain h | ⟨header, wraps, h⟩ := seal_head_cases (s.info.sender x) s.seed s.k (place earlier) next
  · cases sealed.symm.trans h
  have joined := Except.ok.inj (Prod.mk.inj (Run.returns.inj (sealed.symm.trans h))).1
  obtain ⟨rfl, links⟩ := field_inj.1 ((toList_join ..).symm.trans ((congrArg Vector.toList joined).trans (toList_join ..)))
  obtain rfl := Vector.toList_inj.1 links
  obtain ⟨_, _, same, wrapped⟩ := (linked.wraps x P (s.info.signing s.k) s.seed (.head (place earlier) (encode_link next)) _ _).1 wraps
  obtain ⟨rfl, rfl⟩ := header_inj same
  rwa [common, ← base'.1]

private theorem block_wrapping {s : Sealed} (honest : s.By x) {b info w} (listed : (b, info) ∈ s.receivers)
    (wrapped : (wrapping specHash x b info s.seed (.stream_key s.k)).run = some w) :
    ∃ block, seal_key (s.info.sender x) (peer (b, info)) s.seed s.k = .returns (.ok block) ∧ block.toList = (header_of w.t w.s).toList ++ w.masked := by
  obtain ⟨_, sender, _, sealed⟩ := honest.blocks _ listed
  obtain h | ⟨header, masked, wraps, h⟩ := seal_key_cases (s.info.sender x) (peer (b, info)) s.seed s.k
  · cases sealed.symm.trans h
  rw [← sender] at wraps
  obtain ⟨_, _, rfl, wrapped'⟩ := (linked.wraps x b info s.seed (.stream_key s.k) _ _).1 wraps
  cases wrapped.symm.trans wrapped'
  exact ⟨_, h, toList_join ..⟩

private theorem sealed_starts (base' : Stream.Base) {streams : List Sealed} {r : Received} (honest : ∀ s ∈ streams, s.By x) (chained : r.Chained)
    (made : ∀ f ∈ r.wraps, f.Made (streams.flatMap (·.log x))) (free : ¬Broken (r.toBody :: streams.map (·.toBody)))
    (apart : ¬Collide (streams.flatMap (·.keying x))) {finished : Prop} (ends : finished → r.next = .End) :
    ∃ s ∈ streams, s.Starts x (base r.x_b, r.info) (⟨(header_of r.block.t r.block.s).toList ++ r.block.masked, []⟩ :: r.pieces) r.text finished := by
  have keyed {s s'} (member : s ∈ streams) (member' : s' ∈ streams) := same_key apart (honest s member) (honest s' member')
    (fun _ h => List.mem_flatMap.2 ⟨s, member, h⟩) fun _ h => List.mem_flatMap.2 ⟨s', member', h⟩
  have signed {info info' : Info} {k k'} (same : info.signing k = info'.signing k') : k' = k :=
    (Vector.toList_inj.1 (congrArg Info.k_ctx same)).symm
  have explains : Explains streams (streams.flatMap (·.log x)) := {
    whole := fun s member => (honest s member).whole
    keys := fun _ member _ member' same => (keyed member member' same).2
    blocks := fun _ _ _ _ _ sent => by
      obtain ⟨s, member, _, _, ⟨⟨⟩, listed⟩ | ⟨_, _, _, _, _, ⟨⟩, _⟩⟩ := sent_cases sent
      exact ⟨s, member, rfl, listed⟩
    heads := fun _ _ _ _ _ _ _ sent => by
      obtain ⟨s, member, _, _, ⟨⟨⟩, _⟩ | ⟨info, _, _, _, _, ⟨⟩, listed⟩⟩ := sent_cases sent
      exact ⟨s, member, signed info, _, _, _, rfl, listed⟩ }
  obtain ⟨s, member, key, addressed, follows⟩ := starts explains chained made free
  obtain ⟨start, whole⟩ := follows id fun earlier t u t' u' link mine theirs => by
    obtain ⟨_, sent⟩ := made _ (Received.head_wrap mine)
    obtain ⟨s', member', rfl, wrapped, ⟨⟨⟩, _⟩ | ⟨info, _⟩⟩ := sent_cases sent
    have sender : r.info.id_a = s.info.id_a := congrArg (·.«public».id) ((honest s member).blocks _ addressed).2.1
    have context : r.info.signing r.k = s.info.signing s.k := by simp only [Info.signing, sender, key]
    dsimp only at wrapped info
    rw [context, (keyed member' member ((signed info).trans key.symm)).1, head_wrapping base' (honest s member) theirs] at wrapped
    cases wrapped
    rfl
  obtain ⟨_, sent⟩ := made _ (.head _)
  obtain ⟨s', member', rfl, wrapped, ⟨content, _⟩ | ⟨_, _, _, _, _, ⟨⟩, _⟩⟩ := sent_cases sent
  dsimp only [Received.first] at wrapped
  rw [← (keyed member member' (key.trans (Content.stream_key.inj content))).1, ← key] at wrapped
  obtain ⟨block, sealed, bytes⟩ := block_wrapping (honest s member) addressed wrapped
  simp only [List.map_id] at start whole
  refine ⟨s, member, addressed, block, sealed, ?_⟩
  simp only [bytes, Body.pieces, Body.text, key, List.prefix_cons_inj]
  refine ⟨start.map _, ?_, fun done => (whole (ends done)).imp_right fun same => by simp only [same, and_self]⟩
  obtain ⟨_, same⟩ := start
  exact ⟨_, same ▸ List.flatMap_append.symm⟩

theorem authenticity (codec : Codec) (base' : Stream.Base) : Authentic := by
  intro x streams x_b info pieces text last honest nonempty opens
  cases opens with
  | nil => exact (nonempty rfl).elim
  | cons step rest =>
    cases (Stream.accepts codec ..).1 step with
    | head _ _ stage | chunk _ _ _ _ stage => cases stage
    | block block k _ unwraps =>
      obtain ⟨t, s, header, passes⟩ := (linked.unwraps _ _ _ (.stream_key k) ..).1 unwraps
      obtain ⟨parts, next, all, reads, rfl, rfl, stage, key, heads⟩ := opens_reads codec base' rest .Segment k [] rfl
      let r : Received := ⟨⟨k, parts, next⟩, x_b, info, t, s, (Bytes.part 64 32 block).toList⟩
      rw [congrArg Vector.toList ((eq_join_iff (n := 64) (m := 32) (whole := block)).2 ⟨header, rfl⟩), toList_join]
      refine ⟨r, rfl, rfl, key, ⟨all, reads⟩, rfl, rfl, Classical.byContradiction fun neither => ?_⟩
      have ⟨new, unforged, free⟩ := (not_or.1 neither).imp_right not_or.1
      refine new (sealed_starts (r := r) base' honest ⟨all, reads⟩ (fun f member => ?_) (free ∘ .inl) (free ∘ .inr)
        fun done => Stage.Body.inj (stage.symm.trans ((Stream.refusals.finish _).1 done)))
      refine Classical.byContradiction fun unmade => unforged ⟨f, member, ?_, unmade⟩
      obtain rfl | member := List.mem_cons.1 member
      · exact passes
      · obtain ⟨_ | _, listed, ⟨⟩⟩ := List.mem_filterMap.1 member
        exact heads _ _ _ _ listed

end Shipped.Hypersc.Forgery
