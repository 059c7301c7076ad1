//! Reading and writing key files. `docs/reference/key-files.md` lists the forms.

mod der;
mod find;
mod foreign;
mod pem;
mod text;
