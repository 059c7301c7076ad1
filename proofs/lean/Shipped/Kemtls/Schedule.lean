import Shipped.Kemtls.Messages

/-! # `Infos`, `RecordKeys` and `Exporter`: the key schedule's functions are those of the design -/

namespace Shipped.Kemtls
open Rust Wire Design

theorem suite_code_eq : suite_code = suiteCode := by funext suite; cases suite <;> rfl

theorem parameters_eq : parameters = parameterSet := by funext kem; cases kem <;> rfl

/-- The labels as the Rust spells them. -/
def spelling : Label → List U8
  | .derived => [116, 108, 115, 49, 51, 32, 100, 101, 114, 105, 118, 101, 100]
  | .earlyData => EARLY_DATA
  | .cHsTraffic => C_HS_TRAFFIC
  | .sHsTraffic => S_HS_TRAFFIC
  | .sFinished => S_FINISHED
  | .sApTraffic => S_AP_TRAFFIC
  | .cFinished => C_FINISHED
  | .cApTraffic => C_AP_TRAFFIC
  | .key => [116, 108, 115, 49, 51, 32, 107, 101, 121]
  | .iv => [116, 108, 115, 49, 51, 32, 105, 118]
  | .trafficUpd => [116, 108, 115, 49, 51, 32, 116, 114, 97, 102, 102, 105, 99, 32, 117, 112, 100]
  | .cAhsTraffic => C_AHS_TRAFFIC
  | .sAhsTraffic => S_AHS_TRAFFIC
  | .expMaster => EXP_MASTER
  | .exporter => [116, 108, 115, 49, 51, 32, 101, 120, 112, 111, 114, 116, 101, 114]

theorem spelling_eq (label : Label) : spelling label = label.bytes := by cases label <;> decide +kernel

theorem labels_eq : EARLY_DATA = Label.earlyData.bytes ∧ C_HS_TRAFFIC = Label.cHsTraffic.bytes ∧
    S_HS_TRAFFIC = Label.sHsTraffic.bytes ∧ S_FINISHED = Label.sFinished.bytes ∧ S_AP_TRAFFIC = Label.sApTraffic.bytes ∧
    C_FINISHED = Label.cFinished.bytes ∧ C_AP_TRAFFIC = Label.cApTraffic.bytes ∧ C_AHS_TRAFFIC = Label.cAhsTraffic.bytes ∧
    S_AHS_TRAFFIC = Label.sAhsTraffic.bytes ∧ EXP_MASTER = Label.expMaster.bytes := by
  simp only [← spelling_eq, spelling, and_self]

theorem label_inj {a b : Label} (same : a.bytes = b.bytes) : a = b := by
  let all : List Label := [.derived, .earlyData, .cHsTraffic, .sHsTraffic, .sFinished, .sApTraffic, .cFinished, .cApTraffic,
    .key, .iv, .trafficUpd, .cAhsTraffic, .sAhsTraffic, .expMaster, .exporter]
  have found (label) : all.find? (spelling · = spelling label) = some label := by cases label <;> rfl
  rw [← spelling_eq, ← spelling_eq] at same
  exact Option.some.inj ((found a).symm.trans (same ▸ found b))

theorem label_short (label : Label) : label.bytes.length < 256 ^ 1 := by
  rw [← spelling_eq]
  cases label <;> decide

variable [Hashes]

theorem expand_label_eq {n : Nat} (small : n < 256) (secret : Bytes 32) (label context : List U8) :
    expand_label n secret label context = Hashes.expand n secret (info n label context) := by
  simp [expand_label, info, vec, bigEndian, Nat.div_eq_of_lt small, Expander.expand, Hkdf.expand]

theorem infos : Infos := by
  refine ⟨fun _ => expand_label_eq, fun n small n' small' label label' context context' short short' same => ?_,
    fun label => ⟨label_short label, fun _ => label_inj⟩⟩
  simp only [info, List.append_assoc] at same
  obtain ⟨lengths, same⟩ := List.append_inj same (by simp)
  obtain ⟨labels, same⟩ := vec_inj (W := 1) short short' same
  exact ⟨bigEndian_inj (by omega) (by omega) lengths, labels, (List.append_inj same (by simp)).2⟩

theorem expand_eq {n : Nat} (small : n < 256) (secret : Bytes 32) (label : Label) (context : List U8) :
    expand n secret label context = expand_label n secret (spelling label) context := by
  rw [expand_label_eq small, spelling_eq, expand]

theorem record_keys : RecordKeys := by
  simp (disch := decide) only [RecordKeys, expand_eq]
  exact ⟨fun suite _ => by cases suite <;> rfl, fun _ => rfl⟩

theorem exporter : Exporter := by
  intro ems label context output
  have front : ascii "tls13 " = [116, 108, 115, 49, 51, 32] := by decide +kernel
  have length (n : Nat) : (Bytes.part 6 2 (U64.to_be_bytes (BitVec.ofNat 64 n))).toList = bigEndian 2 n := by
    rw [toList_part, drop_to_be_bytes .two, List.take_of_length_le (by simp)]
  simp only [export_key, Bool.or_eq_true, decide_eq_true_eq, Slice.len]
  by_cases short : label.length ≤ 249 ∧ output.length ≤ 255 * 32
  · rw [if_pos short, if_neg (by unfold MAX_EXPORT_LABEL MAX_EXPORT; omega), Expander.expand_into, provided_pos short.2,
      cast_u64, length, expand_label_eq (by decide)]
    simp [exported, expand, front, ← spelling_eq, spelling, info, vec, bigEndian, Hkdf.expand, Hash.sha256]
  · rw [if_neg short, if_pos (by unfold MAX_EXPORT_LABEL MAX_EXPORT; omega)]

/-! ## The schedule, in the design's terms -/

def Schedule.add (schedule : Schedule) (bytes : List U8) : Schedule := ⟨schedule.transcript ++ bytes, schedule.secret⟩

def Schedule.restart (transcript : List U8) (ss : Bytes 32) : Schedule := ⟨transcript, extract zeros ss⟩

def Schedule.mix (schedule : Schedule) (ss : Bytes 32) : Schedule := ⟨schedule.transcript, Design.mix schedule.secret ss⟩

def Schedule.derive (schedule : Schedule) (label : Label) : Bytes 32 := Design.derive schedule.secret label schedule.transcript

def Schedule.finished (schedule : Schedule) (label : Label) : List U8 :=
  Finished (mac schedule.secret label schedule.transcript)

omit [Hashes] in
theorem absorb_eq (schedule : Schedule) (bytes : List U8) : absorb schedule bytes = schedule.add bytes := by
  simp [absorb, Sha256.update, Schedule.add]

theorem start_eq (schedule : Schedule) (ss_S : Bytes 32) : start schedule ss_S = .restart schedule.transcript ss_S := by
  simp only [start, Hkdf.extract, Hkdf.hmac, List.flatten_singleton, extract, zeros, Schedule.restart]

theorem advance_eq (schedule : Schedule) (ss : Bytes 32) : advance schedule ss = schedule.mix ss := by
  simp (disch := decide) only [advance, Hkdf.extract, Hkdf.hmac, Hash.sha256, List.flatten_singleton, extract, derive,
    expand_eq, spelling, Schedule.mix, mix]

theorem traffic_secret_eq (schedule : Schedule) (label : Label) : traffic_secret schedule label.bytes = schedule.derive label :=
  expand_label_eq (by decide) ..

theorem finished_mac_eq (schedule : Schedule) (label : Label) :
    finished_mac schedule label.bytes = mac schedule.secret label schedule.transcript := by
  simp (disch := decide) only [finished_mac, Hkdf.hmac, List.flatten_singleton, mac, expand, expand_label_eq]

theorem own_finished_eq (schedule : Schedule) (label : Label) :
    own_finished schedule label.bytes = .returns (schedule.finished label, schedule.add (schedule.finished label)) := by
  simp only [own_finished, finished_eq, finished_mac_eq, absorb_eq, returns_bind, Schedule.finished]

theorem check_finished_parses (schedule : Schedule) (label : Label) (bytes : List U8) :
    Parses (fun _ => bytes = schedule.finished label) (check_finished schedule label.bytes bytes) := by
  unfold check_finished
  step parse_finished_parses bytes with given rfl
  step require_checks (Verdict.equal (finished_mac schedule label.bytes).toList given.toList) .BadFinished with _ same
  exact .gives (by rw [← Vector.toList_inj.1 (of_decide_eq_true same), finished_mac_eq, Schedule.finished])

theorem check_finished_wire (schedule : Schedule) (label : Label) :
    check_finished schedule label.bytes (schedule.finished label) = .returns (.ok ()) := by
  simp [check_finished, Schedule.finished, parse_finished_wire, finished_mac_eq, Verdict.equal]

/-- Runs the encoders and the schedule, with further facts. -/
macro "run " "[" facts:Lean.Parser.Tactic.simpLemma,* "]" : tactic => `(tactic| (
  simp only [returns_bind, require_true, ok_or_some, absorb_eq, start_eq, advance_eq, labels_eq, traffic_secret_eq,
    own_finished_eq, check_finished_wire, certificate_eq, encrypted_extensions_eq, certificate_request_eq,
    client_ciphertext_eq, kem_ciphertext_eq, $facts,*]
  try rfl))

end Shipped.Kemtls
