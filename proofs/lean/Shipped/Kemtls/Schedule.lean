import Shipped.Kemtls.Messages

/-! # `Infos` and `RecordKeys`: the key schedule's functions are those of the design -/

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

theorem spelling_eq (label : Label) : spelling label = label.bytes := by cases label <;> decide +kernel

theorem labels_eq : EARLY_DATA = Label.earlyData.bytes ∧ C_HS_TRAFFIC = Label.cHsTraffic.bytes ∧
    S_HS_TRAFFIC = Label.sHsTraffic.bytes ∧ S_FINISHED = Label.sFinished.bytes ∧ S_AP_TRAFFIC = Label.sApTraffic.bytes ∧
    C_FINISHED = Label.cFinished.bytes ∧ C_AP_TRAFFIC = Label.cApTraffic.bytes := by
  simp only [← spelling_eq, spelling, and_self]

theorem label_inj {a b : Label} (same : a.bytes = b.bytes) : a = b := by
  rw [← spelling_eq, ← spelling_eq] at same
  cases a <;> cases b <;> first | rfl | exact absurd same (by decide)

theorem label_short (label : Label) : label.bytes.length < 256 ^ 1 := by
  rw [← spelling_eq]
  cases label <;> decide

variable [Hashes]

theorem expand_label_eq {n : Nat} (small : n < 256) (secret : Bytes 32) (label context : List U8) :
    expand_label n secret label context = Hashes.expand n secret (info n label context) := by
  simp [expand_label, info, vec, bigEndian, Nat.div_eq_of_lt small, Expander.expand, Hkdf.expand]

theorem infos : Infos := by
  refine ⟨fun _ => expand_label_eq, fun n small n' small' label label' context context' same => ?_⟩
  simp only [info, List.append_assoc] at same
  obtain ⟨lengths, same⟩ := List.append_inj same (by simp)
  obtain ⟨labels, same⟩ := vec_inj (label_short label) (label_short label') same
  exact ⟨bigEndian_inj (by omega) (by omega) lengths, label_inj labels, (List.append_inj same (by simp)).2⟩

theorem expand_eq {n : Nat} (small : n < 256) (secret : Bytes 32) (label : Label) (context : List U8) :
    expand n secret label context = expand_label n secret (spelling label) context := by
  rw [expand_label_eq small, spelling_eq, expand]

theorem record_keys : RecordKeys := by
  simp (disch := decide) only [RecordKeys, expand_eq]
  exact ⟨fun suite _ => by cases suite <;> rfl, fun _ => rfl⟩

omit [Hashes] in
theorem absorb_eq (schedule : Schedule) (bytes : List U8) :
    absorb schedule bytes = ⟨schedule.transcript ++ bytes, schedule.secret⟩ := by
  simp [absorb, Sha256.update]

theorem start_eq (schedule : Schedule) (ss_S : Bytes 32) : start schedule ss_S = ⟨schedule.transcript, extract zeros ss_S⟩ := by
  simp only [start, Hkdf.extract, Hkdf.hmac, List.flatten_singleton, extract, zeros]

theorem advance_eq (schedule : Schedule) (ss : Bytes 32) :
    advance schedule ss = ⟨schedule.transcript, extract (derive schedule.secret .derived []) ss⟩ := by
  simp (disch := decide) only [advance, Hkdf.extract, Hkdf.hmac, Hash.sha256, List.flatten_singleton, extract, derive,
    expand_eq, spelling]

theorem traffic_secret_eq (schedule : Schedule) (label : Label) :
    traffic_secret schedule label.bytes = derive schedule.secret label schedule.transcript :=
  expand_label_eq (by decide) ..

theorem finished_mac_eq (schedule : Schedule) (label : Label) :
    finished_mac schedule label.bytes = mac schedule.secret label schedule.transcript := by
  simp (disch := decide) only [finished_mac, Hkdf.hmac, List.flatten_singleton, mac, expand, expand_label_eq]

theorem check_finished_parses (schedule : Schedule) (label bytes : List U8) :
    Parses (fun _ => bytes = Finished (finished_mac schedule label)) (check_finished schedule label bytes) := by
  unfold check_finished
  step parse_finished_parses bytes with given rfl
  step require_checks (Verdict.equal (finished_mac schedule label).toList given.toList) .BadFinished with _ same
  exact .gives (by rw [Vector.toList_inj.1 (of_decide_eq_true same)])

theorem check_finished_wire (transcript : List U8) (secret : Bytes 32) (label : Label) :
    check_finished ⟨transcript, secret⟩ label.bytes (Finished (mac secret label transcript)) = .returns (.ok ()) := by
  simp [check_finished, parse_finished_wire, finished_mac_eq, Verdict.equal]

end Shipped.Kemtls
