import Shipped.Kemtls.Statements.Agreement
import Shipped.Kemtls.Statements.Formats
import Shipped.Kemtls.Statements.Records
import Shipped.Kemtls.Statements.Safety

/-! # What holds of the shipped KEMTLS-PDK

`Shipped/Kemtls.lean` proves each statement. Names in `snake_case` are the Rust's, from specs/src/kemtls. `Wire` and
`Design` restate docs/reference/kemtls.md, and call none of its functions. A statement assumes only the laws that it names.

`Laws`, `Wire`, `Derivation`, `Handshake`, `Keys` and `Runs` define the terms. The statements are in `Safety`, `Formats`,
`Client`, `Server`, `Encodings`, `Records` and `Agreement`. -/
