import Generated.Vaes.Dext
import MachineCode.Tables

/-! The decoder gives every export of a back end the same tables, so any one will do. -/

open MachineCode

-- On a failure, this names the entries.
/-- info: [] -/
#guard_msgs in #eval unknownEntries Generated.Vaes.dext

theorem MachineCode.Vaes.tables : unknownEntries Generated.Vaes.dext = [] := by decide +kernel
