//! The low layer: the exports of the assembly as safe functions, on whichever back end is active.
//!
//! Every function leaves nothing secret on the dead stack, nor, where there is assembly, in a register.
//! All of the crate's `unsafe` code is in `runnable` and `selection`.

#[macro_use]
#[path = "../asm/manifest.rs"]
mod manifest;

mod exports;
mod known_answer;
mod portable;
#[cfg_attr(
    not(all(
        any(
            all(target_arch = "x86_64", target_feature = "sse2"),
            all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ),
        ),
        any(target_os = "linux", target_os = "macos", target_os = "windows"),
        target_pointer_width = "64",
        not(any(miri, skye_no_asm)),
    )),
    path = "runnable_without_assembly.rs"
)]
#[allow(unsafe_code)]
mod runnable;
mod selection;
pub(crate) mod status;

pub(crate) use exports::*;
