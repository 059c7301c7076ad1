//! Every call that takes a generator uses its bytes, and reports its failure.

use crate::support::random::Tape;
use crate::{INFO, Parties, established};
use fastrand::Rng;
use skye_crypto::mudh::{self, Identity, Protocol, Responder};
use skye_crypto::session::{self, Session};

#[test]
fn a_failing_generator_is_an_error_and_changes_nothing() {
    let (rng, broken) = (&mut Rng::with_seed(1), &mut Tape(&[7; 31]));
    let Parties {
        protocol,
        alice,
        mut bob,
        bundle,
    } = Parties::new((Protocol::PqMudh, true), rng);
    let before = bob.save();
    let errors = [
        Identity::generate(broken).err(),
        Responder::new(&alice, protocol, broken).err(),
        bob.add_one_time_prekey(broken).err(),
        bob.rotate(broken).err(),
        mudh::initiate(&alice, &bundle, protocol, INFO, broken).err(),
    ];
    assert_eq!(errors, [Some(mudh::Error::Random); 5]);
    assert!(bob.save() == before);
    let session = Session::initiate(&alice, &bundle, protocol, INFO, broken);
    assert_eq!(session.unwrap_err(), session::Error::Random);

    let (mut alice, mut bob) = established(rng);
    let before = alice.save();
    assert_eq!(
        alice.encrypt(b"a new turn", broken),
        Err(session::Error::Random)
    );
    assert!(alice.save() == before);
    assert_eq!(
        alice
            .decrypt(&bob.encrypt(b"no new turn", broken).unwrap())
            .unwrap(),
        b"no new turn"
    );
}

#[test]
fn each_call_is_its_seeded_variant_on_the_generators_bytes() {
    let (rng, seed) = (&mut Tape(&[7; 7 * 32]), &[7; 32]);
    let (identity, protocol) = (Identity::generate(rng).unwrap(), Protocol::PqMudh);
    assert!(identity.save() == Identity::from_seed(seed).save());

    let mut drawn = Responder::new(&identity, protocol, rng).unwrap();
    let mut seeded = Responder::from_seed(&identity, protocol, seed);
    assert_eq!(
        drawn.add_one_time_prekey(rng),
        Ok(seeded.add_one_time_prekey_from_seed(seed))
    );
    drawn.rotate(rng).unwrap();
    seeded.rotate_from_seed(seed);
    assert!(drawn.save() == seeded.save());

    let bundle = drawn.bundle();
    assert_eq!(
        mudh::initiate(&identity, &bundle, protocol, INFO, rng)
            .unwrap()
            .1,
        mudh::initiate_from_seed(&identity, &bundle, protocol, INFO, seed)
            .unwrap()
            .1,
    );
    let mut drawn = Session::initiate(&identity, &bundle, protocol, INFO, rng).unwrap();
    let mut seeded = Session::initiate_from_seed(&identity, &bundle, protocol, INFO, seed).unwrap();
    assert_eq!(
        drawn.encrypt(b"", rng).unwrap(),
        seeded.encrypt_from_seed(b"", seed).unwrap()
    );
}
