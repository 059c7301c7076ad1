//! The heap: a peer cannot make it grow, and no secret is left in a freed block.

use crate::duplex::Breaking;
use crate::heap::freeing_spares;
use crate::setup::*;
use crate::stream::{Unreliable, transfer_a_gibibyte};
use crate::support::allocator;
use skye_crypto::kemtls::*;
use skye_specs::kemtls::{self as spec, APPLICATION_DATA, HANDSHAKE};
use std::collections::HashSet;
use std::io::{IoSlice, Read, Write};

#[test]
fn a_gibibyte_arrives_whole_under_aes_gcm_in_constant_memory() {
    transfer_a_gibibyte(CipherSuite::Aes128Gcm, || {
        assert!(allocator::peak_so_far() < 512 << 10)
    });
}

#[test]
fn a_flood_of_records_takes_no_memory() {
    let setup = Setup::anonymous();
    let mut sealer = setup.script().sealer(CATS);
    let mut flood = Vec::new();
    for _ in 0..10_000 {
        flood.extend(sealer.update(true));
        flood.extend(sealer.record(APPLICATION_DATA, b""));
        flood.extend(sealer.record(APPLICATION_DATA, b"x"));
    }
    // Then a message that never ends.
    flood.extend(sealer.record(HANDSHAKE, &[24, 0, 0x10, 0]));
    for _ in 0..100 {
        flood.extend(sealer.record(HANDSHAKE, &[0; 1 << 14]));
    }
    let (_, mut server) = setup.connected();
    let peak =
        allocator::peak(|| assert_eq!(feed(&mut server, &flood), Err(Error::UnexpectedMessage)));
    assert!(peak < 64 << 10);
}

/// The first 12 bytes of every secret of a handshake and of one key update.
fn secrets(setup: &Setup) -> HashSet<Vec<u8>> {
    let (server, client) = setup.spec_keys();
    let (c, s) = (&setup.client_seed, &setup.server_seed);
    let ephemeral = spec::private_key(server.public.kem, c[32..96].try_into().unwrap());
    let shared = [
        (server, &c[96..]),
        (ephemeral, &s[32..64]),
        (client.unwrap(), &s[64..]),
    ]
    .map(|(key, coins)| key.public.unpacked.encapsulate(coins.try_into().unwrap()).1);
    let mut all: Vec<u8> = shared.iter().flat_map(|ss| ss.0).collect();

    // ES, HS and MS.
    let schedule = &mut spec::new_schedule();
    for (step, ss) in [spec::start, spec::advance, spec::advance]
        .into_iter()
        .zip(&shared)
    {
        step(schedule, ss);
        all.extend(schedule.secret.0);
    }
    let stages = setup.script().stages;
    let traffic = [stages, stages.map(|secret| derived(secret, "traffic upd"))].concat();
    all.extend(traffic.as_flattened());
    all.extend([&c[32..], &s[32..], setup.key_seeds.as_flattened()].concat());
    let mut needles: Vec<_> = all.chunks(32).map(<[u8]>::to_vec).collect();
    for secret in traffic {
        needles.extend([
            derived::<16>(secret, "key").to_vec(),
            derived::<32>(secret, "key").to_vec(),
            derived::<12>(secret, "iv").to_vec(),
        ]);
    }
    needles.push(b"the plaintext".to_vec());
    needles.iter().map(|needle| needle[..12].to_vec()).collect()
}

#[test]
fn no_freed_block_holds_a_secret() {
    let plain = SUITES.map(|suite| (Kem::default(), suite));
    for (kem, suite) in plain.into_iter().chain([(Kem::XWing, SUITES[0])]) {
        let make = move || Setup::new(6, kem, Some(kem), suite);
        // On another thread, whose stack the specification may litter.
        let needles = std::thread::spawn(move || secrets(&make())).join().unwrap();
        let frees_one = |work: &dyn Fn()| {
            let freed = allocator::freed(|| freeing_spares(work));
            freed
                .windows(12)
                .any(|window| window != [0; 12] && needles.contains(window))
        };

        // The connections are dropped after each number of steps, failed or not.
        for (steps, cut) in (0..=6).flat_map(|steps| [(steps, false), (steps, true)]) {
            let run = || {
                let setup = make();
                drop(PrivateKey::from_bytes(&setup.server_key.to_bytes()));
                let mut sides = Box::new([setup.client(), setup.server()]);
                for step in 0..steps {
                    if step > 2 {
                        sides[step % 2].send(b"the plaintext").unwrap();
                        sides[step % 2].update_keys().unwrap();
                    }
                    let (bytes, mut data) =
                        (take(&mut sides[step % 2]), zeroize::Zeroizing::new(vec![]));
                    sides[1 - step % 2].receive(&bytes, &mut data).unwrap();
                }
                if cut {
                    assert!(sides.iter_mut().all(|side| side.receive_eof().is_err()));
                }
            };
            assert!(!frees_one(&run), "{steps} steps, cut: {cut}");
        }
        assert!(
            frees_one(&|| drop(std::hint::black_box(needles.clone()))),
            "the control"
        );
    }
}

const TEXT: &[u8] = b"the meeting is moved to thursday";

fn frees_text<T>(work: impl FnOnce() -> T) -> bool {
    allocator::frees(TEXT, || freeing_spares(|| drop(work())))
}

#[test]
fn a_stream_frees_no_plaintext_whether_unread_or_under_a_bad_tag() {
    for (setup, forged) in Setup::both_modes()
        .iter()
        .flat_map(|s| [(s, false), (s, true)])
    {
        let (_, mut server) = setup.connected();
        server.send(&TEXT.repeat(4)).unwrap();
        let mut input = [&setup.script().flights[1], server.outgoing()].concat();
        *input.last_mut().unwrap() ^= u8::from(forged);
        let client = || Stream::new(setup.client(), Unreliable::reading(&input));
        let read_a_byte = || assert_eq!(client().read(&mut [0]).is_err(), forged);
        assert!(!frees_text(read_a_byte));

        let mut kept = Vec::with_capacity(1000);
        let read_all = move || client().read_to_end(&mut kept).unwrap_err();
        assert_eq!(frees_text(read_all), !forged, "the control");
    }
}

#[test]
fn no_plaintext_is_left_where_buffers_grow_shrink_or_pack_slices() {
    let (setup, text) = (Setup::anonymous(), TEXT.repeat(7000));
    let (client, mut server) = setup.connected();
    server.send(&text).unwrap();
    let out = &mut vec![0; text.len()];
    assert!(!frees_text(|| {
        // The search for an alert gathers all the data, in a buffer that moves several times.
        let mut stream = Stream::new(client, Breaking::reset(server.outgoing()));
        let slices = [IoSlice::new(&text[..5000]); 3];
        assert_eq!(stream.write_vectored(&slices).unwrap(), 15_000);
        for piece in out.chunks_mut(1000) {
            stream.read_exact(piece).unwrap();
        }
    }));
    assert!(*out == text);
}

#[test]
fn a_callers_vector_with_just_enough_room_does_not_move_and_keeps_no_refused_plaintext() {
    let setup = Setup::anonymous();
    let (mut server, mut sealer) = (setup.connected().1, setup.script().sealer(CATS));
    let (good, bad) = (
        sealer.record(APPLICATION_DATA, TEXT),
        sealer.record(99, TEXT),
    );
    let mut data = Vec::with_capacity(TEXT.len());
    assert!(!frees_text(|| server.receive(&good, &mut data).unwrap()));
    assert_eq!(data, TEXT);
    assert!(!frees_text(|| {
        let result = server.receive(&bad, &mut Vec::with_capacity(1000));
        assert_eq!(result, Err(Error::UnexpectedMessage));
    }));
}
