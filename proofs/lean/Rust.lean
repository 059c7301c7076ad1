import Rust.Language
import Rust.Library
import Rust.Primitives
import Rust.FExp
