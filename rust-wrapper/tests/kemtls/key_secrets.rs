//! Reading and writing a private key leaves none of it behind, and does not branch on it.

use crate::key_files::{ALL_KEMS, without_seed};
use crate::support::residue::random_words;
use crate::support::{allocator, random, rerun, taint};
use skye_crypto::kemtls::*;
use skye_specs::kemtls::parameters;
use skye_specs::primitives::Verdict;
use skye_specs::primitives::ml_kem::{DecapsulationKey, EncapsulationKey};
use std::collections::HashSet;
use std::hint::black_box;

const FORMS: [Pkcs8Form; 3] = [Pkcs8Form::Seed, Pkcs8Form::Expanded, Pkcs8Form::Both];

fn key(kem: Kem, seed: u64) -> PrivateKey {
    PrivateKey::from_seed(kem, &random::array(&mut fastrand::Rng::with_seed(seed)))
}

fn discard<T>(value: T) {
    drop(black_box(value));
}

/// Gives `watch` each way to write `key`, and to read it whole, damaged, or as a public key.
fn each_call(key: &PrivateKey, mut watch: impl FnMut(&str, &dyn Fn())) {
    let kem = key.public_key().kem();
    let mut files = vec![key.seed().unwrap().to_vec(), key.to_raw().to_vec()];
    for key in [key, &without_seed(key)] {
        watch("to_bytes", &|| discard(key.to_bytes()));
        watch("to_raw", &|| discard(key.to_raw()));
        watch("to_pkcs8_der", &|| discard(key.to_pkcs8_der()));
        watch("to_pkcs8_pem", &|| discard(key.to_pkcs8_pem()));
        files.push(key.to_bytes().to_vec());
    }
    for form in FORMS {
        watch("to_pkcs8_der_as", &|| discard(key.to_pkcs8_der_as(form)));
        watch("to_pkcs8_pem_as", &|| discard(key.to_pkcs8_pem_as(form)));
        files.extend(key.to_pkcs8_der_as(form).map(|der| der.to_vec()));
        files.extend(key.to_pkcs8_pem_as(form).map(|pem| pem.as_bytes().to_vec()));
    }
    for mut file in files {
        for _ in 0..2 {
            watch("from_bytes", &|| discard(PrivateKey::from_bytes(&file)));
            watch("from_raw", &|| discard(PrivateKey::from_raw(kem, &file)));
            watch("from_der", &|| discard(PrivateKey::from_der(&file)));
            watch("from_pem", &|| discard(PrivateKey::from_pem(&file)));
            watch("public from_bytes", &|| {
                discard(PublicKey::from_bytes(&file))
            });
            watch("public from_der", &|| discard(PublicKey::from_der(&file)));
            watch("public from_pem", &|| discard(PublicKey::from_pem(&file)));
            let at = file.len() / 3;
            file[at] ^= 1;
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised code copies secrets freely")]
fn nothing_is_left_on_the_stack_or_in_a_register() {
    // What a run with another key leaves too is not a secret.
    let mut harmless = HashSet::new();
    for kem in ALL_KEMS {
        each_call(&key(kem, 1), |_, call| harmless.extend(random_words(call)));
        each_call(&key(kem, 2), |name, call| {
            assert_eq!(
                random_words(call).difference(&harmless).count(),
                0,
                "{kem:?} {name}"
            );
        });
    }
    let raw = key(Kem::MlKem768, 2).to_raw();
    let unwiped = || {
        discard(DecapsulationKey::from_expanded(
            parameters(Kem::MlKem768),
            &raw,
        ))
    };
    assert!(
        random_words(unwiped).difference(&harmless).count() > 100,
        "the control"
    );
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised code copies secrets freely")]
fn nor_on_a_cpu_without_avx2() {
    let test = "key_secrets::nothing_is_left_on_the_stack_or_in_a_register";
    rerun::assert_passes_on(rerun::PLAIN_CPU, test);
}

/// Pieces of the seed, of what it expands to, and of their Base64.
fn needles(key: &PrivateKey) -> HashSet<Vec<u8>> {
    let (seed, raw) = (key.seed().unwrap(), key.to_raw());
    let mut secrets = vec![seed.to_vec(), raw[..32].to_vec()];
    if key.public_key().kem() == Kem::XWing {
        // ML-KEM's seed, and X25519's scalar.
        secrets.push(libcrux_sha3::shake256::<96>(seed).to_vec());
    }
    for pem in FORMS.iter().filter_map(|&form| key.to_pkcs8_pem_as(form)) {
        secrets.push(pem.lines().nth(1).unwrap().as_bytes()[44..].to_vec());
    }
    let pieces = secrets.iter().flat_map(|secret| secret.chunks_exact(16));
    pieces.map(<[u8]>::to_vec).collect()
}

#[test]
fn no_freed_block_holds_a_part_of_the_key() {
    for key in ALL_KEMS.map(|kem| key(kem, 3)) {
        let needles = needles(&key);
        let frees_one = |call: &dyn Fn()| {
            let freed = allocator::freed(call);
            freed
                .windows(16)
                .any(|window| window != [0; 16] && needles.contains(window))
        };
        each_call(&key, |name, call| {
            assert!(!frees_one(call), "{key:?} {name}")
        });
        assert!(frees_one(&|| discard(key.to_raw().to_vec())), "the control");
        assert!(
            frees_one(&|| discard(key.to_pkcs8_pem().to_string())),
            "the control"
        );
    }
}

/// A copy of `file` in which these parts are marked, wherever they occur.
fn marked(file: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let mut copy = file.to_vec();
    for part in parts {
        for at in (0..file.len()).filter(|&at| file[at..].starts_with(part)) {
            taint::mark(&mut copy[at..at + part.len()]);
        }
    }
    copy
}

/// Reading and writing with `ŝ` and `z` marked. The public matrix derives from the rest of a seed,
/// and its sampling branches, so a whole seed is followed only once its key has been generated. PEM
/// is left out: its characters are tested, though alike for all of Base64's digits.
#[test]
#[ignore = "it checks nothing unless the next test runs it under valgrind"]
fn with_marked_keys() {
    for kem in ALL_KEMS {
        let seed = taint::secret::<64>(9);
        let whole = taint::unwatched(|| PrivateKey::from_seed(kem, &seed));
        discard((
            whole.to_bytes(),
            whole.to_raw(),
            FORMS.map(|form| whole.to_pkcs8_der_as(form)),
        ));

        let private = taint::unwatched(|| DecapsulationKey::from_seed(parameters(kem), &seed));
        let public = taint::publish(&private.public_bytes());
        let public = EncapsulationKey::from_bytes(parameters(kem), &public).unwrap();
        let (ciphertext, sent) = public.encapsulate(&taint::secret(11));
        let received = private.decapsulate(&taint::publish(&ciphertext)).unwrap();
        assert!(Verdict::equal(&sent.0, &received.0).declassify());

        if kem == Kem::XWing {
            continue;
        }
        let key = key(kem, 4);
        let raw = key.to_raw();
        let secrets = [
            &raw[..key.public_key().as_raw().len() - 32],
            &raw[raw.len() - 32..],
        ];
        let read = PrivateKey::from_raw(kem, &marked(&raw, &secrets)).unwrap();
        discard((read.to_raw(), read.to_pkcs8_der()));
        PrivateKey::from_bytes(&read.to_bytes()).unwrap();
        PrivateKey::from_bytes(&marked(&raw, &secrets)).unwrap();
        for form in FORMS {
            let der = marked(&key.to_pkcs8_der_as(form).unwrap(), &secrets);
            PrivateKey::from_der(&der).unwrap();
            PrivateKey::from_pem(&der).unwrap();
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "debug assertions branch on secrets")]
fn only_the_verdicts_of_checks_depend_on_a_marked_key() {
    let places = ["Verdict::declassify", "from_expanded", "read_field"];
    rerun::assert_constant_time("key_secrets::with_marked_keys", &places);
}
