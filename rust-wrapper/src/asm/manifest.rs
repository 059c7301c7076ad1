//! The one list of the back ends in assembly, and of what each exports. The crate, its tests, the
//! adapter of jasminc's output and the decoder all include this file.

/// Calls `$then!` with any other arguments, and then the back ends, the fastest first.
///
/// Each has its `Backend`, its name in jasmin/ and in this folder, and the CPU features that it needs.
macro_rules! with_backends {
    ($then:ident $($arguments:tt)*) => {
        $then! {
            $($arguments)*
            Vaes vaes ["avx2", "aes", "vaes"]
            Aesni aesni ["avx2", "aes"]
        }
    };
}

/// Calls `$then!` with the exports of jasmin/common/exports.jinc, and where their arguments go.
macro_rules! with_exports {
    ($then:ident) => {
        $then! {
            butterknife(out: &mut [u8; 128], key: &[u8; 16], tweak: &[u8; 16], block: &[u8; 16])
                [in("rdi") out, in("rsi") key, in("rdx") tweak, in("rcx") block]
            fexp_step(out: &mut [u8; 96], key: &[u8; 16], gamma: &[u8; 32])
                [in("rdi") out, in("rsi") key, in("rdx") gamma]
            chain_step(key: &mut [u8; 16], out: &mut [u8; 80], id: &[u8; 16], index: u64)
                [in("rdi") key, in("rsi") out, in("rdx") id, in("rcx") index]
            fexp(out: &mut [u8], key: &[u8; 16], gamma: &[u8; 32])
                [in("rdi") out.as_mut_ptr(), in("rsi") out.len(), in("rdx") key, in("rcx") gamma]
            fexp_xor(out: &mut [u8], key: &[u8; 16], gamma: &[u8; 32])
                [in("rdi") out.as_mut_ptr(), in("rsi") out.len(), in("rdx") key, in("rcx") gamma]
            fexp_stream(out: &mut [u8], key: &[u8; 16], seed: &[u8; 32], first: u64)
                [in("rdi") out.as_mut_ptr(), in("rsi") out.len(), in("rdx") key, in("rcx") seed, in("r8") first]
            fexp_stream_xor(out: &mut [u8], key: &[u8; 16], seed: &[u8; 32], first: u64)
                [in("rdi") out.as_mut_ptr(), in("rsi") out.len(), in("rdx") key, in("rcx") seed, in("r8") first]
            dext(key: &mut [u8; 16], samples: &[[u8; 32]]) -> u64
                [in("rdi") key, in("rsi") samples.as_ptr(), in("rdx") samples.len()]
        }
    };
}

macro_rules! backend_names {
    ($($Backend:ident $name:ident $features:tt)*) => { &[$(stringify!($name)),*] };
}

macro_rules! export_names {
    ($($export:ident $parameters:tt $(-> $result:ty)? [$($operands:tt)*])*) => {
        &[$(stringify!($export)),*]
    };
}

/// The names of the back ends.
#[allow(dead_code, reason = "not everything that includes this file needs it")]
pub const BACKENDS: &[&str] = with_backends!(backend_names);

/// The names of the exports. Jasmin puts `skye_` before each, and each has its theorems in proofs/.
#[allow(dead_code, reason = "not everything that includes this file needs it")]
pub const EXPORTS: &[&str] = with_exports!(export_names);
