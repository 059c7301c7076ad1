//! This program runs itself under valgrind, with every secret marked as undefined.

#[path = "../system/probe/taint.rs"]
mod taint;

use crate::Script;
use skye_crypto::hypersc::{Error, Peer, PublicKey, Receiver, SecretKey, Sender};
use std::hint::black_box;
use std::process::Command;
use taint::{publish, secret};

#[test]
#[ignore = "the test below runs it under valgrind"]
fn probe() {
    let alice = SecretKey::generate(&mut Script(&secret::<64>(1))).unwrap();
    let bob = SecretKey::from_bytes(&secret(2)).unwrap();
    assert!(SecretKey::from_bytes(&secret(0)).is_err());
    let public = |key: &SecretKey| PublicKey::from_bytes(&publish(key.public_key().as_bytes()));
    let (y_a, y_b) = (public(&alice).unwrap(), public(&bob).unwrap());
    let (from, to) = (Peer::new(&y_a, b"alice"), Peer::new(&y_b, b"bob"));
    let (k_ctx, seed, message) = (secret::<32>(3), secret::<32>(4), secret::<300>(5));
    let sender = Sender::new(&alice, b"alice").with_context_key(&k_ctx);
    let receiver = Receiver::new(&bob, b"bob").with_context_key(&k_ctx);

    let mut sealed = publish(&sender.seal(to, &message, &mut Script(&seed)).unwrap());
    let opened = receiver.open(from, &sealed).unwrap();
    assert_eq!(publish(&opened), publish(&message));
    sealed[100] ^= 1;
    assert_eq!(receiver.open(from, &sealed), Err(Error::Open));

    let (blocks, body) = sender
        .seal_multi(&[to], &message, &mut Script(&seed))
        .unwrap();
    let (block, mut body) = (publish(&blocks[0]), publish(&body));
    assert_eq!(
        publish(&receiver.open_multi(from, &block, &body).unwrap()),
        publish(&message)
    );
    body[0] ^= 1;
    assert_eq!(receiver.open_multi(from, &block, &body), Err(Error::Open));

    if std::env::var_os("PLANT_A_LEAK").is_some() {
        (0..opened[0] % 4).for_each(|i| _ = black_box(i));
    }
}

#[test]
#[cfg_attr(
    debug_assertions,
    ignore = "debug assertions branch on secrets: use --release"
)]
fn no_branch_or_address_depends_on_a_secret() {
    let run = |environment: &[(&str, &str)]| {
        let output = Command::new("valgrind")
            .args(["--quiet", "--leak-check=no", "--error-exitcode=99"])
            .arg("--suppressions=tests/system/declassified.supp")
            .arg(std::env::current_exe().unwrap())
            .args(["--ignored", "--exact", "constant_time::probe"])
            .envs(environment.iter().copied())
            .output()
            .expect("this test needs valgrind");
        assert!(
            String::from_utf8_lossy(&output.stdout).contains("1 passed"),
            "{output:?}"
        );
        (
            output.status.code(),
            String::from_utf8(output.stderr).unwrap(),
        )
    };
    let (status, log) = run(&[]);
    assert_eq!(status, Some(0), "{log}");
    let (status, log) = run(&[("PLANT_A_LEAK", "1")]);
    assert!(
        status == Some(99) && log.contains("Conditional jump"),
        "{log}"
    );
}
