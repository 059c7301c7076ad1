import Shipped.Record.Runs
import Shipped.Record.Safety
import Shipped.Record.Settling
import Shipped.Record.Toy
import Shipped.Record.Versions

/-! # The theorems about the shipped record of one peer's sessions

Each proves statements of `Shipped/Record/Statements.lean`. `Calls.lean` says what one call does, and the rest follows from it. -/

namespace Shipped.Record
open Rust

theorem control : Satisfiable := Toy.satisfiable

theorem downgrade_without_upgrade : DowngradeWithoutUpgrade := Toy.downgrade

variable [Hashes] [Ciphers] [Curve25519]

theorem settles : Settles := settled

variable [Kems]

theorem no_panic : NoPanic := safe

theorem refusals : Refusals := unchanged

theorem sessions : StaysSound := stays_sound

theorem routing : Routing := routed

theorem no_replay : NoReplay := replays

theorem no_downgrade : NoDowngrade := stays_two

end Shipped.Record
