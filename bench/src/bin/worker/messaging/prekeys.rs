//! A responder with many one-time prekeys, or with few.

use super::inputs::INFO;
use crate::run::Run;
use anyhow::Result;
use getrandom::SysRng;
use sha2::{Digest, Sha256};
use skye_crypto::mudh::{self, Identity, Protocol, Responder};
use std::cell::RefCell;
use std::hint::black_box;
use std::time::Duration;

fn responder(prekeys: usize) -> RefCell<Responder> {
    let identity = Identity::from_seed(&[1; 32]);
    let mut responder = Responder::from_seed(&identity, Protocol::Mudh, &[2; 32]);
    for _ in 0..prekeys {
        responder.add_one_time_prekey(&mut SysRng).expect("a key");
    }
    RefCell::new(responder)
}

thread_local! {
    static FEW: RefCell<Responder> = responder(10);
    static MANY: RefCell<Responder> = responder(20_000);
}

pub fn time(run: Run) -> Result<Duration> {
    if run.workload == "restore" {
        let saved = MANY.with_borrow(Responder::save);
        return Ok(match run.implementation {
            "hash" => run.time(|_| _ = black_box(Sha256::digest(black_box(&saved)))),
            _ => run.time(|_| drop(black_box(Responder::restore(&saved).expect("a state")))),
        });
    }
    let alice = Identity::generate(&mut SysRng)?;
    let bob = if run.implementation == "few" {
        &FEW
    } else {
        &MANY
    };
    let first_message = |bob: &mut Responder| {
        let newest = bob.add_one_time_prekey(&mut SysRng)?;
        let bundle = bob.bundle().with_one_time_prekey(newest);
        mudh::initiate(&alice, &bundle, Protocol::Mudh, INFO, &mut SysRng)
    };
    Ok(run.time_prepared(
        |_| bob.with_borrow_mut(first_message).expect("a handshake").1,
        |first, _| {
            drop(
                bob.with_borrow_mut(|bob| bob.respond(&first, INFO))
                    .expect("a key"),
            )
        },
    ))
}
