//! What a call leaves in registers and on the dead stack must not depend on its secrets.
//!
//! Each call runs twice at the same addresses, with different secrets, and the two records are
//! compared. That finds every intermediate value, without our having to know it.

use crate::support::observer::Record;
use crate::{array, on_every_backend};
use fastrand::Rng;
use skye_crypto::kdf::Kdf;
use skye_crypto::*;
use std::hint::black_box;

const CONTEXT: Context = Context::from_bytes(&[3; 32]);

/// Everything secret that a call reads or writes, on the heap.
struct Secrets {
    samples: [[u8; 32]; 4],
    key: Key,
    prk: Prk,
    chain: Chain,
    message_key: MessageKey,
    reader: Reader,
    data: [u8; 3000],
}

impl Secrets {
    fn new(rng: &mut Rng) -> Self {
        Self {
            samples: [(); 4].map(|()| array(rng)),
            key: Key::from_bytes(&array(rng)),
            prk: Prk::from_bytes(&array(rng)),
            chain: Chain::new(&ChainKey::from_bytes(&array(rng)), [1; 16]),
            message_key: MessageKey::zeroed(),
            reader: Key::from_bytes(&array(rng)).reader(&CONTEXT),
            data: array(rng),
        }
    }
}

type Call = fn(&mut Secrets);

/// How many bytes of the dead stack, and of the registers, depend on the secrets.
fn residue(rng: &mut Rng, call: Call) -> (usize, usize) {
    let (mut secrets, mut record) = (Box::new(Secrets::new(rng)), Record::new());
    let mut runs = Vec::new();
    // The first run does what a process does only once, such as asking the CPU for its features.
    for _ in 0..black_box(3) {
        *secrets = Secrets::new(rng);
        record.call(call, &mut secrets);
        runs.push((record.stack.to_vec(), record.registers()));
    }
    let differences = |a: &[u8], b: &[u8]| a.iter().zip(b).filter(|(a, b)| a != b).count();
    (
        differences(&runs[1].0, &runs[2].0),
        differences(&runs[1].1, &runs[2].1),
    )
}

#[test]
#[cfg_attr(
    debug_assertions,
    ignore = "unoptimised code copies secrets freely: use --release"
)]
fn no_call_leaves_a_secret() {
    let calls: &[(&str, Call)] = &[
        ("skye, 3", |s| {
            skye(&s.samples[..3], &CONTEXT, &mut s.data).unwrap()
        }),
        ("skye, 4", |s| {
            skye(&s.samples, &CONTEXT, &mut s.data[..32]).unwrap()
        }),
        ("expand, 5", |s| s.key.expand(&CONTEXT, &mut s.data[..5])),
        ("expand, 96", |s| s.key.expand(&CONTEXT, &mut s.data[..96])),
        ("expand", |s| s.key.expand(&CONTEXT, &mut s.data)),
        ("xor_keystream", |s| {
            s.key.xor_keystream(&CONTEXT, &mut s.data)
        }),
        ("reader, fill 70", |s| {
            s.reader.fill(&mut s.data[..70]).unwrap()
        }),
        ("reader, fill", |s| s.reader.fill(&mut s.data).unwrap()),
        ("reader, xor", |s| {
            s.reader.xor_keystream(&mut s.data).unwrap()
        }),
        ("new reader", |s| {
            s.key.reader(&CONTEXT).fill(&mut s.data).unwrap()
        }),
        ("chain", |s| {
            assert_eq!(s.chain.step(&mut s.message_key), Ok(0))
        }),
        ("butterknife", |s| {
            let secret = s.key.as_bytes();
            hazmat::butterknife(secret, secret, secret, s.data.first_chunk_mut().unwrap());
        }),
        ("derive", |s| {
            GeneralKdf::new(&s.samples[0]).derive(&s.samples[1], &CONTEXT, &mut s.data)
        }),
        ("kdf trait", |s| {
            GeneralKdf::new(&s.data)
                .derive_key(&s.data, b"", &mut s.samples[0])
                .unwrap();
        }),
        ("prk, expand", |s| s.prk.expand(&CONTEXT, &mut s.data)),
        ("prk, reader", |s| {
            s.prk.reader(&CONTEXT).fill(&mut s.data).unwrap()
        }),
        ("extract", |s| {
            GeneralKdf::default()
                .extract(&s.samples[0])
                .expand(&CONTEXT, &mut s.data)
        }),
        // Alone, since any call after these would clear the registers for them.
        ("extract alone", |s| {
            black_box(&GeneralKdf::default().extract(&s.samples[0]));
        }),
        ("prk, reader alone", |s| {
            black_box(&s.prk.reader(&CONTEXT));
        }),
        // Borrowed, because moving the key out of its `Result` would leave a copy in our own frame.
        ("dext", |s| {
            Key::from_dh_samples(&s.samples)
                .as_ref()
                .unwrap()
                .expand(&CONTEXT, &mut s.data)
        }),
    ];
    on_every_backend(|rng| {
        let found = calls.iter().map(|&(name, call)| (name, residue(rng, call)));
        assert_eq!(
            found
                .filter(|(_, residue)| *residue != (0, 0))
                .collect::<Vec<_>>(),
            []
        );
    });
}

#[test]
fn the_scan_finds_what_plain_hkdf_leaves() {
    let (stack, registers) = residue(&mut Rng::with_seed(1), |s| {
        let hkdf = hkdf::Hkdf::<sha2::Sha256>::new(None, &s.samples[0]);
        hkdf.expand(b"", &mut s.data[..48]).unwrap();
    });
    println!("{stack} bytes of stack, {registers} of registers");
    assert!(stack >= 32 && registers >= 16);
}

/// The address of an export of the assembly, which is hidden from other binaries but not from this one.
#[rustfmt::skip] // It indents the attribute further on every run.
macro_rules! export {
    ($backend:literal, $export:literal) => {{
        unsafe extern "sysv64" {
            #[link_name = concat!(
                "skye_crypto_",
                env!("CARGO_PKG_VERSION_MAJOR"), "_",
                env!("CARGO_PKG_VERSION_MINOR"), "_",
                env!("CARGO_PKG_VERSION_PATCH"), "_",
                $backend, "_", $export
            )]
            fn export();
        }
        export as *const ()
    }};
}

#[test]
fn the_assembly_keeps_callee_saved_registers() {
    let mut memory = [[1_u8; 4096]; 4];
    let [a, b, c, d] = memory.each_mut().map(|buffer| buffer.as_mut_ptr() as usize);
    let mut record = Record::new();
    macro_rules! check {
        ($($export:literal: $arguments:expr,)*) => {$(
            let vaes = (Backend::Vaes, export!("vaes", $export));
            for (backend, function) in [vaes, (Backend::Aesni, export!("aesni", $export))] {
                if backend.is_available() {
                    // SAFETY: the CPU can run it, and each pointer is to a buffer of its own.
                    assert_eq!(unsafe { record.observe(function, $arguments) }, Ok(()), $export);
                }
            }
        )*};
    }
    for (len, count) in [(0, 2), (50, 3), (3500, 4)] {
        check! {
            "butterknife": [a, b, c, d, 0],
            "fexp_step": [a, b, c, 0, 0],
            "chain_step": [a, b, c, 7, 0],
            "fexp": [a, len, b, c, 0],
            "fexp_xor": [a, len, b, c, 0],
            "fexp_stream": [a, len, b, c, 7],
            "fexp_stream_xor": [a, len, b, c, 7],
            "dext": [a, b, count, 0, 0],
        }
    }

    #[unsafe(naked)]
    extern "sysv64" fn control() {
        std::arch::naked_asm!("inc r14", "ret");
    }
    // SAFETY: it changes only a register that the observer declares clobbered.
    assert!(unsafe { record.observe(control as _, [0; 5]) }.is_err());
}
