import Generated.Neon.Dext
import MachineCode.Tables

/-! The decoder gives every export of a back end the same tables, so any one will do. -/

open MachineCode

-- On a failure, this names the entries.
/-- info: [] -/
#guard_msgs in #eval unknownEntries Generated.Neon.dext

theorem MachineCode.Neon.tables : unknownEntries Generated.Neon.dext = [] := by decide +kernel
