//! The one list of the back ends in assembly, and of what each exports. The crate, its tests, the
//! adapter of jasminc's output and the decoder all include this file.

/// Calls `$then!` with any other arguments, and then the back ends for x86-64, the fastest first.
///
/// Each has its `Backend`, its name in this folder, and the CPU features that it needs.
macro_rules! with_x86_backends {
    ($then:ident $($arguments:tt)*) => {
        $then! {
            $($arguments)*
            Avx512 avx512 ["avx2", "aes", "vaes", "avx512f", "avx512bw", "avx512vl"]
            Vaes vaes ["avx2", "aes", "vaes"]
            Aesni aesni ["avx2", "aes"]
        }
    };
}

/// The same for AArch64.
macro_rules! with_arm_backends {
    ($then:ident $($arguments:tt)*) => {
        $then! {
            $($arguments)*
            Neon neon ["aes"]
        }
    };
}

/// The same for the architecture that this is compiled for.
#[cfg(not(target_arch = "aarch64"))]
#[allow(
    unused_macros,
    reason = "not everything that includes this file needs it"
)]
macro_rules! with_backends {
    ($($arguments:tt)*) => { with_x86_backends! { $($arguments)* } };
}
#[cfg(target_arch = "aarch64")]
#[allow(
    unused_macros,
    reason = "not everything that includes this file needs it"
)]
macro_rules! with_backends {
    ($($arguments:tt)*) => { with_arm_backends! { $($arguments)* } };
}

/// Calls `$then!` with the exports of jasmin/common/exports.jinc, and what each gets in its registers.
macro_rules! with_exports {
    ($then:ident) => {
        $then! {
            butterknife(out: &mut [u8; 128], key: &[u8; 16], tweak: &[u8; 16], block: &[u8; 16])
                [out, key, tweak, block]
            fexp_step(out: &mut [u8; 96], key: &[u8; 16], gamma: &[u8; 32])
                [out, key, gamma]
            chain_step(key: &mut [u8; 16], out: &mut [u8; 80], id: &[u8; 16], index: u64)
                [key, out, id, index]
            fexp(out: &mut [u8], key: &[u8; 16], gamma: &[u8; 32])
                [out.as_mut_ptr(), out.len(), key, gamma]
            fexp_xor(out: &mut [u8], key: &[u8; 16], gamma: &[u8; 32])
                [out.as_mut_ptr(), out.len(), key, gamma]
            fexp_stream(out: &mut [u8], key: &[u8; 16], seed: &[u8; 32], first: u64)
                [out.as_mut_ptr(), out.len(), key, seed, first]
            fexp_stream_xor(out: &mut [u8], key: &[u8; 16], seed: &[u8; 32], first: u64)
                [out.as_mut_ptr(), out.len(), key, seed, first]
            dext(key: &mut [u8; 16], samples: &[[u8; 32]]) -> u64
                [key, samples.as_ptr(), samples.len()]
        }
    };
}

/// Calls `$then!` with the back end whose code serves this one for an export, and the other arguments.
#[allow(unused_macros, reason = "not everything that includes this file needs it")]
#[rustfmt::skip]
macro_rules! with_owner {
    // One call of ButterKnife gains nothing from 512 bits.
    ($then:ident avx512 butterknife $($rest:tt)*) => { $then!(vaes butterknife $($rest)*) };
    ($then:ident avx512 fexp_step $($rest:tt)*) => { $then!(vaes fexp_step $($rest)*) };
    ($then:ident avx512 chain_step $($rest:tt)*) => { $then!(vaes chain_step $($rest)*) };
    ($then:ident avx512 dext $($rest:tt)*) => { $then!(vaes dext $($rest)*) };
    ($then:ident $($rest:tt)*) => { $then!($($rest)*) };
}

macro_rules! backend_names {
    ($($Backend:ident $name:ident $features:tt)*) => { &[$(stringify!($name)),*] };
}

macro_rules! export_names {
    ($($export:ident $parameters:tt $(-> $result:ty)? [$($operands:tt)*])*) => {
        &[$(stringify!($export)),*]
    };
}

/// The names of the back ends for x86-64.
#[allow(dead_code, reason = "not everything that includes this file needs it")]
pub const BACKENDS: &[&str] = with_x86_backends!(backend_names);

/// And for AArch64.
#[allow(dead_code, reason = "not everything that includes this file needs it")]
pub const ARM_BACKENDS: &[&str] = with_arm_backends!(backend_names);

/// The names of the exports. Jasmin puts `skye_` before each, and each has its theorems in proofs/.
#[allow(dead_code, reason = "not everything that includes this file needs it")]
pub const EXPORTS: &[&str] = with_exports!(export_names);

/// The exports for which a back end has code of its own, as `with_owner!` has it.
#[allow(dead_code, reason = "not everything that includes this file needs it")]
pub(crate) fn exports_of(backend: &str) -> &'static [&'static str] {
    match backend {
        "avx512" => &["fexp", "fexp_xor", "fexp_stream", "fexp_stream_xor"],
        _ => EXPORTS,
    }
}
