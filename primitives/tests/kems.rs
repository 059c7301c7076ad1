//! X-Wing against its draft's vectors, and ML-KEM's expanded keys against Wycheproof's.

use skye_crypto_primitives::hash::sha256;
use skye_crypto_primitives::ml_kem::{DecapsulationKey, EncapsulationKey, Flaw, MlKem, x_wing};
use wycheproof::TestResult;
use wycheproof::mlkem::{Test, TestFlag, TestName, TestSet};

const ML_KEMS: [MlKem; 3] = [MlKem::MlKem512, MlKem::MlKem768, MlKem::MlKem1024];

#[test]
fn x_wing_gives_the_drafts_vectors() {
    let lines = include_str!("../../vectors/x-wing.txt").lines();
    let lines: Vec<_> = lines.filter(|line| !line.starts_with('#')).collect();
    assert_eq!(lines.len(), 3);
    for line in lines {
        let fields: Vec<_> = line.split(' ').map(|x| hex::decode(x).unwrap()).collect();
        let [sk, eseed, pk_hash, ct_hash, ss] = fields.try_into().unwrap();
        let seed = [sk, vec![0xa5; 32]].concat().try_into().unwrap();
        let private = DecapsulationKey::from_seed(MlKem::XWing, &seed);
        let pk = private.public_bytes();
        assert_eq!(sha256(&[&pk])[..], pk_hash);

        let public = x_wing::Key::from_bytes(&pk).unwrap();
        let (ct, sent) = public.encapsulate_derand(&eseed.try_into().unwrap());
        assert_eq!(sha256(&[&ct])[..], ct_hash);
        assert_eq!(sent.0[..], ss);
        assert_eq!(private.decapsulate(&ct).unwrap().0[..], ss);
    }
}

#[test]
fn x_wings_secret_depends_on_both_halves_and_lengths_are_checked() {
    let private = DecapsulationKey::from_seed(MlKem::XWing, &[1; 64]);
    let mut pk = private.public_bytes();
    let public = EncapsulationKey::from_bytes(MlKem::XWing, &pk).unwrap();
    let (ct, sent) = public.encapsulate(&[2; 32]);
    let stretched = libcrux_sha3::shake256(&[2; 32]);
    assert_eq!(
        ct,
        x_wing::Key::from_bytes(&pk)
            .unwrap()
            .encapsulate_derand(&stretched)
            .0
    );
    assert_eq!(private.decapsulate(&ct).unwrap().0, sent.0);
    // X25519 ignores the last bit, but the combiner does not.
    for at in [0, 1087, 1088, 1119] {
        let mut changed = ct.clone();
        changed[at] ^= 0x80;
        assert_ne!(private.decapsulate(&changed).unwrap().0, sent.0);
    }
    for len in [0, 31, 32, 1088, 1119, 1121, 1184, 1215, 1217] {
        assert!(private.decapsulate(&vec![0; len]).is_none());
        assert!(EncapsulationKey::from_bytes(MlKem::XWing, &vec![0; len]).is_none());
    }
    pk[..2].fill(0xff);
    assert!(EncapsulationKey::from_bytes(MlKem::XWing, &pk).is_none());
}

/// The draft refuses no point. With one of low order, ML-KEM alone makes the secret.
#[test]
fn x_wing_takes_a_point_of_low_order() {
    let private = DecapsulationKey::from_seed(MlKem::XWing, &[1; 64]);
    let public = EncapsulationKey::from_bytes(MlKem::XWing, &private.public_bytes()).unwrap();
    let [a, b] = [2, 3].map(|coins| {
        let mut ct = public.encapsulate(&[coins; 32]).0;
        ct[1088..].fill(0);
        private.decapsulate(&ct).unwrap().0
    });
    assert_ne!(a, b);
}

fn wycheproof(names: [TestName; 3]) -> Vec<(MlKem, Test)> {
    let tests = ML_KEMS.into_iter().zip(names).flat_map(|(kem, name)| {
        let groups = TestSet::load(name).unwrap().test_groups.into_iter();
        groups
            .flat_map(|group| group.tests)
            .map(move |test| (kem, test))
    });
    tests.collect()
}

#[test]
fn seeds_expand_as_wycheproof_says_and_expanded_keys_are_read_back() {
    use TestName::*;
    let tests = wycheproof([MlKem512KeyGenSeed, MlKem768KeyGenSeed, MlKem1024KeyGenSeed]);
    assert!(tests.len() >= 300);
    for (kem, test) in tests {
        let (ek, dk) = (test.encaps_key.unwrap(), test.decaps_key.unwrap());
        let seeded = DecapsulationKey::from_seed(kem, test.seed.unwrap()[..].try_into().unwrap());
        for key in [seeded, DecapsulationKey::from_expanded(kem, &dk).unwrap()] {
            assert_eq!(key.public_bytes(), ek[..]);
            assert_eq!(*key.expanded_bytes().unwrap(), dk[..]);
        }
    }
}

#[test]
fn expanded_keys_open_and_are_refused_as_wycheproof_says() {
    use TestName::*;
    let mut seen = [0; 2];
    for (kem, test) in wycheproof([
        MlKem512SemiExpandedDecaps,
        MlKem768SemiExpandedDecaps,
        MlKem1024SemiExpandedDecaps,
    ]) {
        let key = DecapsulationKey::from_expanded(kem, &test.decaps_key.unwrap());
        let flaw = match test.flags[..] {
            [TestFlag::IncorrectDecapsulationKeyLength] => Some(Flaw::Length),
            [TestFlag::InvalidDecapsulationKey] => Some(Flaw::Mismatch),
            _ => None,
        };
        assert_eq!(key.as_ref().err(), flaw.as_ref(), "{}", test.tc_id);
        let opened = key.ok().and_then(|key| key.decapsulate(&test.ct.unwrap()));
        let expected = test.shared_secret.map(|secret| secret.to_vec());
        assert_eq!(opened.map(|secret| secret.0.to_vec()), expected);
        seen[usize::from(test.result == TestResult::Valid)] += 1;
    }
    assert!(seen.iter().all(|&count| count >= 9), "{seen:?}");
}

/// Sets the 12-bit coefficient number `index`, and returns what it was.
fn replace(key: &mut [u8], index: usize, value: u16) -> u16 {
    let (bytes, shift) = (
        key[index * 3 / 2..].first_chunk_mut().unwrap(),
        index % 2 * 4,
    );
    let old = u16::from_le_bytes(*bytes);
    *bytes = (old & !(0xfff << shift) | value << shift).to_le_bytes();
    old >> shift & 0xfff
}

#[test]
fn a_wrong_coefficient_is_found_even_under_a_right_hash() {
    for kem in ML_KEMS {
        let honest = DecapsulationKey::from_seed(kem, &[7; 64])
            .expanded_bytes()
            .unwrap();
        let vector = kem.public_len() - 32;
        let count = vector * 2 / 3;
        // The ends of `ŝ` and of the public vector after it.
        for index in [0, 1, count - 2, count - 1, count, 2 * count - 1] {
            for (value, flaw) in [
                (3328, Flaw::Mismatch),
                (3329, Flaw::OutOfRange),
                (4095, Flaw::OutOfRange),
            ] {
                let mut key = honest.to_vec();
                assert_ne!(replace(&mut key, index, value), value);
                let (ek, rest) = key[vector..].split_at_mut(kem.public_len());
                rest[..32].copy_from_slice(&libcrux_sha3::sha256(ek));
                let refusal = DecapsulationKey::from_expanded(kem, &key).err();
                assert_eq!(refusal, Some(flaw), "{kem:?} {index} {value}");
            }
        }
    }
}
