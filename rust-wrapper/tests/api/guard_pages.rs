//! Every buffer is put against an inaccessible page, so that a stray access kills the test.

#[cfg_attr(unix, path = "guard_pages/unix.rs")]
#[cfg_attr(windows, path = "guard_pages/windows.rs")]
mod system;

use crate::{array, on_every_backend};
use skye_crypto::{Context, Key, hazmat, skye};
use skye_specs as spec;

/// Accessible pages between two that are not.
struct Fenced(&'static mut [u8]);

/// Against which fence a buffer lies, and how many bytes short of it.
#[derive(Clone, Copy, Debug)]
enum Place {
    Start(usize),
    End(usize),
}

const FILLER: u8 = 0xc3;

impl Fenced {
    fn new() -> Self {
        Self(system::fenced_page())
    }

    /// Lends a copy of `content` to `work`, returns what became of it, and checks the bytes around it.
    fn lend(&mut self, place: Place, content: &[u8], work: impl FnOnce(&mut [u8])) -> Vec<u8> {
        let start = match place {
            Place::Start(gap) => gap,
            Place::End(gap) => self.0.len() - gap - content.len(),
        };
        let end = start + content.len();
        self.0.fill(FILLER);
        self.0[start..end].copy_from_slice(content);
        work(&mut self.0[start..end]);
        let stray = |bytes: &[u8]| bytes.iter().fold(0, |stray, byte| stray | (byte ^ FILLER));
        assert_eq!(
            stray(&self.0[..start]) | stray(&self.0[end..]),
            0,
            "{place:?}"
        );
        self.0[start..end].to_vec()
    }
}

/// Against each fence, and at every alignment for a 32-byte vector.
fn places() -> impl Iterator<Item = Place> {
    (0..32).map(Place::Start).chain([Place::End(0)])
}

#[test]
fn outputs_of_every_length_and_alignment() {
    type Writer<'a> = &'a dyn Fn(&mut [u8]);
    const ZEROS: &[u8] = &[0; 96 + 2 * 1024 + 33];
    let mut memory = Fenced::new();
    on_every_backend(|rng| {
        let (key, gamma) = (array(rng), array(rng));
        let stream = spec::fexp::fexp(key, gamma, ZEROS.len());
        let (key, context) = (Key::from_bytes(&key), Context::from_bytes(&gamma));
        let entries: [Writer; 4] = [
            &|out| key.expand(&context, out),
            &|out| key.xor_keystream(&context, out),
            &|out| key.reader(&context).fill(out).unwrap(),
            &|out| key.reader(&context).xor_keystream(out).unwrap(),
        ];
        for len in 0..=ZEROS.len() {
            for (place, entry) in places().flat_map(|place| entries.map(|entry| (place, entry))) {
                assert!(
                    memory.lend(place, &ZEROS[..len], entry) == stream[..len],
                    "{len} {place:?}"
                );
            }
        }
    });
}

#[test]
fn samples_at_every_alignment() {
    let mut memory = Fenced::new();
    on_every_backend(|rng| {
        for (place, count) in places().flat_map(|place| (0..6).map(move |count| (place, count))) {
            let samples: Vec<[u8; 32]> = (0..count).map(|_| array(rng)).collect();
            memory.lend(place, samples.as_flattened(), |fenced| {
                let mut out = vec![0; 32];
                let verdict = skye(
                    fenced.as_chunks().0,
                    &Context::from_bytes(&[1; 32]),
                    &mut out,
                );
                assert_eq!(
                    verdict.ok().map(|()| out),
                    spec::skye::skye(&samples, [1; 32], 32).ok()
                );
            });
        }
    });
}

#[test]
fn butterknife_arguments_at_every_alignment() {
    let mut memory = Fenced::new();
    on_every_backend(|rng| {
        for place in places() {
            let (x, mut out) = (array(rng), [0; 128]);
            let expected = spec::butterknife::butterknife(x, x, x);
            let written = memory.lend(place, &out, |out| {
                hazmat::butterknife(&x, &x, &x, out.try_into().unwrap());
            });
            memory.lend(place, &x, |x| {
                let x = x.first_chunk().unwrap();
                hazmat::butterknife(x, x, x, &mut out);
            });
            assert_eq!((&written[..], out), (&expected[..], expected));
        }
    });
}

/// The typed arguments cannot be made from a slice, so they are moved against the fence.
#[test]
fn keys_contexts_and_chains_against_the_fence() {
    use skye_crypto::{Chain, ChainKey, MessageKey};

    fn fenced<T>(memory: &mut Fenced, place: Place, value: T, work: impl FnOnce(&mut T)) {
        memory.lend(place, &vec![0; size_of::<T>()], |room| {
            let slot = room.as_mut_ptr().cast::<T>();
            assert!(slot.is_aligned());
            // SAFETY: the room has the size and alignment of a `T`, and is zeroed again afterwards.
            unsafe {
                slot.write(value);
                work(&mut *slot);
            }
            room.fill(0);
        });
    }

    let (mut first, mut second) = (Fenced::new(), Fenced::new());
    on_every_backend(|rng| {
        for place in [Place::Start(0), Place::End(0)] {
            let (k, gamma) = (array(rng), array(rng));
            fenced(&mut first, place, Key::from_bytes(&k), |key| {
                fenced(&mut second, place, Context::from_bytes(&gamma), |context| {
                    for len in [1, 96, 1500] {
                        let mut out = vec![0; len];
                        key.expand(context, &mut out);
                        assert_eq!(out, spec::fexp::fexp(k, gamma, len));
                        key.xor_keystream(context, &mut out);
                        assert_eq!(out, vec![0; len]);
                    }
                });
            });
            fenced(
                &mut first,
                place,
                Chain::new(&ChainKey::from_bytes(&k), k),
                |chain| {
                    fenced(&mut second, place, MessageKey::zeroed(), |out| {
                        chain.step(out).unwrap();
                        assert_eq!(*out.as_bytes(), spec::chain::chain_step(k, k, 0).1);
                    });
                },
            );
        }
    });
}

#[test]
fn the_byte_beyond_each_fence_cannot_be_read() {
    let mut memory = Fenced::new();
    for (place, step) in [(Place::Start(0), -1), (Place::End(0), 1)] {
        memory.lend(place, &[0], |byte| {
            assert!(system::is_readable(byte.as_ptr()));
            assert!(!system::is_readable(byte.as_ptr().wrapping_offset(step)));
        });
    }
}
