//! Reading and writing key files. `docs/reference/key-files.md` lists the forms.

mod der;
mod foreign;
mod pem;
