//! The secrets of the fallback and of the exporter: on the stack, on the heap, and in branches.

use crate::options::*;
use crate::setup::*;
use crate::support::rerun::assert_constant_time;
use crate::support::residue::random_words as residue;
use crate::support::{allocator, taint};
use skye_crypto::kemtls::*;
use skye_specs::kemtls as spec;
use skye_specs::primitives::{Secret, hkdf};
use std::collections::HashSet;
use zeroize::Zeroizing;

fn residues(setup: &Setup) -> Vec<HashSet<u64>> {
    let mut sides = [setup.client(), setup.server()];
    let mut all = vec![residue(|| sides[0] = setup.client())];
    let (data, key) = (&mut Vec::new(), &mut vec![0; 100]);
    while let Some(from) = sides.iter().position(|side| !side.outgoing().is_empty()) {
        let flight = take(&mut sides[from]);
        all.push(residue(|| sides[1 - from].receive(&flight, data).unwrap()));
    }
    assert!(sides[0].new_server_key().is_some());
    all.push(residue(|| sides[0].export_key(b"label", b"", key).unwrap()));
    all
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised code copies secrets freely")]
fn no_step_leaves_a_secret_on_the_stack_or_in_a_register() {
    // What runs with other secrets leave too is not a secret: the allocator has a random word.
    let others = Setup::both_modes().map(|setup| residues(&setup.outdated()));
    let harmless: HashSet<_> = others.into_iter().flatten().flatten().collect();
    for (kem, suite) in [Kem::MlKem1024, Kem::XWing].into_iter().zip(SUITES) {
        for client in [None, Some(kem)] {
            let left = residues(&Setup::new(8, kem, client, suite).outdated());
            let counts =
                Vec::from_iter(left.iter().map(|words| words.difference(&harmless).count()));
            assert_eq!(counts, vec![0; left.len()], "{kem:?}, {client:?}");
        }
    }
}

/// The first 12 bytes of each secret of the mutual fallback.
fn secrets(options: Options) -> HashSet<Vec<u8>> {
    let longer = hkdf::derive::<160>(b"", &[&CLIENT_SEED], &[b"kemtls fallback"]).0;
    let mut all = longer[32..].to_vec();
    let schedule = &mut spec::new_schedule();
    spec::start(schedule, &Secret::ZERO);
    for (seed, coins) in [
        (&longer[32..96], &SERVER_SEED[32..64]),
        (&[2; 64], &longer[128..]),
        (&[3; 64], &SERVER_SEED[64..]),
    ] {
        let key = spec::private_key(Kem::MlKem512, seed.try_into().unwrap());
        let (_, shared) = key.public.unpacked.encapsulate(coins.try_into().unwrap());
        spec::advance(schedule, &shared);
        all.extend([shared.0, schedule.secret.0].as_flattened());
    }
    let dialogue = options.dialogue();
    let sealers = dialogue
        .epochs
        .iter()
        .flatten()
        .map(|epoch| epoch.0)
        .chain(dialogue.sealers);
    all.extend(
        sealers
            .filter_map(|sealer| sealer.0)
            .flat_map(|(_, secret)| secret),
    );
    all.extend(dialogue.ems);
    all.chunks(32).map(|secret| secret[..12].to_vec()).collect()
}

#[test]
fn no_freed_block_holds_a_secret() {
    let options = Options::fallbacks()[1];
    // On another thread, whose stack the specification may litter.
    let needles = std::thread::spawn(move || secrets(options)).join().unwrap();
    let frees_one = |work: &dyn Fn()| {
        allocator::freed(work)
            .windows(12)
            .any(|window| needles.contains(window))
    };
    for flights in 0..=6 {
        let run = || {
            let mut sides = Box::new(options.sides());
            for turn in 0..flights {
                let flight = take(&mut sides[turn % 2]);
                feed(&mut sides[1 - turn % 2], &flight).unwrap();
            }
            let exported = sides[0].export_key(b"label", b"", &mut Zeroizing::new(vec![0; 32]));
            assert_eq!(exported.is_ok(), flights == 6);
        };
        assert!(!frees_one(&run), "{flights} flights");
    }
    assert!(frees_one(&|| drop(std::hint::black_box(needles.clone()))));
}

/// As `machine::with_marked_secrets`. The client's seed is not marked, since all of it goes into the
/// public matrix of its ephemeral key.
#[test]
#[ignore = "it checks nothing unless the next test runs it under valgrind"]
fn with_marked_secrets() {
    let honest = Setup::mutual().outdated();

    // `ss_C`, and with it MS, both MACs, the application keys and EMS.
    let mut setup = honest.clone();
    setup.server_seed[64..].copy_from_slice(&taint::secret::<32>(1));
    let mut sides = [setup.client(), setup.server()];
    for turn in 0..6 {
        let flight = taint::publish(&take(&mut sides[turn % 2]));
        feed(&mut sides[1 - turn % 2], &flight).unwrap();
    }
    let key = &mut [0; 100];
    sides[1]
        .export_key(b"label", &taint::secret::<40>(2), key)
        .unwrap();
    std::hint::black_box(key);

    // The server's secret for implicit rejection, and with it `ss_S`, AHS, CAHTS and SAHTS.
    let mut seed = honest.key_seeds[0];
    seed[32..].copy_from_slice(&taint::secret::<32>(3));
    let config = ServerConfig::new(PrivateKey::from_seed(Kem::default(), &seed)).with_fallback();
    let mut server = Connection::server_from_seed(&config, &[1; 96]);
    let mut setup = Setup::anonymous().outdated();
    setup.client_config = setup.client_config.with_fallback(|_| true);
    let mut client = setup.client();
    carry(&mut client, &mut server).unwrap();
    carry(&mut server, &mut client).unwrap();
    feed(&mut server, &split_records(client.outgoing())[0]).unwrap();
}

#[test]
#[cfg_attr(debug_assertions, ignore = "debug assertions branch on secrets")]
fn only_the_verdict_on_a_finished_message_depends_on_a_marked_secret() {
    assert_constant_time(
        "fallback_secrets::with_marked_secrets",
        &["Verdict::declassify"],
    );
}
