import Rust.Library

/-! # Terms that all statements about the shipped protocols use -/

namespace Shipped
open Rust

/-- The call neither panics, overflows nor indexes out of bounds. -/
def Safe {α : Type} (call : Run α) : Prop := ∃ value, call = .returns value

/-- What Rust guarantees of every slice: it has at most `isize::MAX` bytes. -/
def Fits (bytes : List U8) : Prop := 2 * bytes.length < USize.size

end Shipped
