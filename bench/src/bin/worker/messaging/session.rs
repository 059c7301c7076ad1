//! Sessions that have had a message each way, so that none carries a handshake any more.

use super::inputs::INFO;
use super::signal_chain;
use crate::run::Run;
use anyhow::{Result, bail};
use getrandom::SysRng;
use skye_crypto::mudh::{Identity, Protocol, Responder};
use skye_crypto::session::{Config, Session};
use std::hint::black_box;
use std::time::Duration;
use vodozemac::olm::{self, Account, OlmMessage, SessionConfig};

/// `send` times one message in a long turn, and `two-way` a turn of `count` messages each way.
fn converse<S, M>(
    run: Run,
    [mut alice, mut bob]: [S; 2],
    send: impl Fn(&mut S, &[u8]) -> M,
    receive: impl Fn(&mut S, &M) -> Vec<u8>,
) -> Duration {
    let turn = |from: &mut S, to: &mut S, text: &[u8], count| {
        for _ in 0..count {
            assert!(receive(to, &send(from, black_box(text))) == text);
        }
    };
    turn(&mut bob, &mut alice, b"", 1);
    turn(&mut alice, &mut bob, b"", 1);
    let count = run.count;
    if run.workload == "send" {
        run.time(|text| drop(black_box(send(&mut alice, black_box(text)))))
    } else {
        run.time(|text| {
            turn(&mut bob, &mut alice, text, count);
            turn(&mut alice, &mut bob, text, count);
        })
    }
}

fn olm_sessions() -> Result<[olm::Session; 2]> {
    let (alice, mut bob, config) = (Account::new(), Account::new(), SessionConfig::version_1());
    let one_time = bob.generate_one_time_keys(1).created[0];
    let mut outbound = alice.create_outbound_session(config, bob.curve25519_key(), one_time)?;
    let OlmMessage::PreKey(first) = outbound.encrypt(b"")? else {
        bail!("Olm's first message has no prekey");
    };
    let inbound = bob.create_inbound_session(config, alice.curve25519_key(), &first)?;
    Ok([outbound, inbound.session])
}

pub fn time(run: Run) -> Result<Duration> {
    Ok(match run.implementation {
        "skye" => {
            let [alice, bob] = [1, 2].map(|n| Identity::from_seed(&[n; 32]));
            let mut responder = Responder::from_seed(&bob, Protocol::Mudh, &[3; 32]);
            let (bundle, config) = (responder.bundle(), Config::new(INFO));
            let send = |from: &mut Session, text: &[u8]| {
                from.encrypt(text, &mut SysRng).expect("a message")
            };
            let mut alice =
                Session::initiate_with(&alice, &bundle, Protocol::Mudh, &config, &mut SysRng)?;
            let (bob, _) = Session::accept(&mut responder, &send(&mut alice, b""), INFO)?;
            converse(run, [alice, bob], send, |to, message| {
                to.decrypt(message).expect("a text")
            })
        }
        "signal-chain" => converse(
            run,
            signal_chain::sessions()?,
            |from, text| signal_chain::encrypt(from, text).expect("a message"),
            |to, message| signal_chain::decrypt(to, message).expect("a text"),
        ),
        "vodozemac" => converse(
            run,
            olm_sessions()?,
            |from, text| from.encrypt(text).expect("a message"),
            |to, message| to.decrypt(message).expect("a text"),
        ),
        other => bail!("no session {other:?}"),
    })
}
