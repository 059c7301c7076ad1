//! The crate against the specification, on seeded random inputs.

use crate::support::allocator::allocations;
use crate::{LONGEST, array, bytes, on_every_backend};
use skye_crypto::kdf::Kdf;
use skye_crypto::{Chain, ChainKey, Context, GeneralKdf, Key, MessageKey, Prk, hazmat, skye};
use skye_specs as spec;

#[test]
fn butterknife() {
    on_every_backend(|rng| {
        for _ in 0..500 {
            let (key, tweak, block, mut out) = (array(rng), array(rng), array(rng), array(rng));
            hazmat::butterknife(&key, &tweak, &block, &mut out);
            assert_eq!(out, spec::butterknife::butterknife(key, tweak, block));
        }
    });
}

#[test]
fn fexp_at_every_length() {
    on_every_backend(|rng| {
        for lengths in [0..=LONGEST, 16_383..=16_385, 65_631..=65_633] {
            let (key, gamma) = (array(rng), array(rng));
            let stream = spec::fexp::fexp(key, gamma, *lengths.end());
            let (key, context) = (Key::from_bytes(&key), Context::from_bytes(&gamma));
            for len in lengths {
                let data = bytes(rng, len);
                let (mut written, mut xored) = (data.clone(), data.clone());
                key.expand(&context, &mut written);
                key.xor_keystream(&context, &mut xored);
                assert!(written == stream[..len], "expand, {len} bytes");
                assert!(
                    xored == spec::fexp::xor_bytes(&data, &stream),
                    "XOR, {len} bytes"
                );
            }
        }
    });
}

#[test]
fn skye_and_its_key() {
    on_every_backend(|rng| {
        for _ in 0..500 {
            let samples: Vec<_> = (0..rng.usize(3..=4)).map(|_| array(rng)).collect();
            let (gamma, mut out) = (array(rng), vec![0; rng.usize(..300)]);
            skye(&samples, &Context::from_bytes(&gamma), &mut out).unwrap();
            assert_eq!(out, spec::skye::skye(&samples, gamma, out.len()).unwrap());
            let key = Key::from_dh_samples(&samples).unwrap();
            assert_eq!(*key.as_bytes(), spec::skye::extract(&samples).unwrap());
        }
    });
}

#[test]
fn chain_across_every_carry() {
    on_every_backend(|rng| {
        for first in (1..64).map(|bit| (1 << bit) - 2) {
            let (mut key, id) = (array(rng), array(rng));
            let mut chain = Chain::resume(&ChainKey::from_bytes(&key), id, first);
            let (mut message_key, mut expected);
            for index in first..first + 4 {
                message_key = MessageKey::from_bytes(&array(rng));
                assert_eq!(chain.step(&mut message_key), Ok(index));
                (key, expected) = spec::chain::chain_step(key, id, index);
                assert_eq!(*message_key.as_bytes(), expected);
                assert_eq!((*chain.key().as_bytes(), chain.id()), (key, id));
                assert_eq!(chain.index(), index + 1);
            }
        }
    });
}

#[test]
fn contexts_frame_their_parts() {
    let inputs: [(&[u8], &[&[u8]]); 8] = [
        (b"", &[]),
        (b"", &[b""]),
        (b"", &[b"", b""]),
        (b"abc", &[]),
        (b"", &[b"abc"]),
        (b"", &[b"ab", b"c"]),
        (b"", &[b"a", b"bc"]),
        (&[1; 300], &[&[2; 70_000], b"c"]),
    ];
    let mut seen = std::collections::HashSet::new();
    for (label, parts) in inputs {
        let context = Context::new(label, parts);
        assert_eq!(*context.as_bytes(), spec::kdf::context(label, parts));
        assert!(seen.insert(context));
    }
}

#[test]
fn general_kdf_by_every_route() {
    on_every_backend(|rng| {
        // Around SHA-256's block, and past the 8,160 bytes at which HKDF stops.
        for (input_len, len) in [
            (0, 0),
            (1, 32),
            (55, 96),
            (64, 97),
            (65, 1200),
            (1000, 9000),
        ] {
            let (salt, secret) = (bytes(rng, input_len), bytes(rng, input_len));
            let (kdf, context) = (GeneralKdf::new(&salt), Context::from_bytes(&array(rng)));
            let expected = spec::kdf::kdf(&salt, &secret, *context.as_bytes(), len);
            let prk = Prk::from_bytes(kdf.extract(&secret).as_bytes());

            let mut outs = [(); 4].map(|()| bytes(rng, len));
            kdf.derive(&secret, &context, &mut outs[0]);
            prk.expand(&context, &mut outs[1]);
            prk.reader(&context).fill(&mut outs[2]).unwrap();
            assert!(outs[..3].iter().all(|out| *out == expected));

            kdf.derive_key(&secret, b"info", &mut outs[3]).unwrap();
            assert_eq!(outs[3], spec::kdf::derive_key(&salt, &secret, b"info", len));
        }
        let mut out = [0; 32];
        GeneralKdf::default()
            .derive_key(b"secret", b"", &mut out)
            .unwrap();
        assert_eq!(out[..], spec::kdf::derive_key(b"", b"secret", b"", 32));
    });
}

#[test]
fn parts_and_expanding_alone_need_no_allocator() {
    on_every_backend(|rng| {
        let (prk, mut outs) = (array(rng), [[0; 2000]; 3]);
        let count = allocations(|| {
            let context = Context::new(b"label", &[b"ab", b"c"]);
            Prk::from_bytes(&prk).expand(&context, &mut outs[0]);
            Key::from_bytes(&[1; 16]).expand(&context, &mut outs[1]);
            GeneralKdf::new(b"salt").derive(&prk, &context, &mut outs[2]);
            std::hint::black_box(&outs);
        });
        assert_eq!(count, 0);
        let control = allocations(|| drop(std::hint::black_box(outs.to_vec())));
        assert_eq!(control, 1);
    });
}
