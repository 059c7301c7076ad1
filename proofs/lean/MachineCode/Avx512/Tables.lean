import Generated.Avx512.Fexp
import MachineCode.Tables

/-! The decoder gives every export of a back end the same tables, so any one will do. -/

open MachineCode

-- On a failure, this names the entries.
/-- info: [] -/
#guard_msgs in #eval unknownEntries Generated.Avx512.fexp

theorem MachineCode.Avx512.tables : unknownEntries Generated.Avx512.fexp = [] := by decide +kernel
