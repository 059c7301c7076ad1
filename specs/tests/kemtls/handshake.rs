//! The two parties' steps against each other.

use crate::script::{Anyone, Script, plain_client, plain_server};
use skye_specs::kemtls::*;

const CLIENT_SEED: &[u8; 128] = &[3; 128];
const SERVER_SEED: &[u8; 96] = &[4; 96];

fn parties(mutual: bool) -> (ClientConfig, ServerConfig, Script) {
    let [key, identity] = [1, 2].map(|n| private_key(Kem::MlKem512, &[n; 64]));
    let client = plain_client(&key, mutual.then_some(identity));
    let server = plain_server(key, &SUITES, !mutual);
    let script = Script::new((&client, CLIENT_SEED), (&server, SERVER_SEED));
    (client, server, script)
}

#[test]
fn ml_kem_512_gives_the_papers_2336_bytes_of_kem_objects() {
    let [to_server, to_client] = parties(false).2.epochs;
    let ch = parse_client_hello(&to_server[0].1[0]).unwrap();
    let sh = parse_server_hello(&to_client[0].1[0]).unwrap();
    assert_eq!(ch.pk_e.len() + ch.ct_s.len() + sh.ct_e.len(), 2336);
}

/// Whether a side takes all of `messages`. Once it has aborted, it must take none.
fn takes_all<T>(messages: &[Vec<u8>], mut receive: impl FnMut(&[u8]) -> Result<T, Abort>) -> bool {
    let taken: Vec<_> = messages.iter().map(|m| receive(m).is_ok()).collect();
    assert!(taken.is_sorted_by(|earlier, later| earlier >= later));
    !taken.contains(&false)
}

#[test]
fn a_changed_shortened_or_lengthened_message_aborts() {
    type Completes<'a> = &'a dyn Fn(&[Vec<u8>]) -> bool;
    for mutual in [false, true] {
        let (client, server, script) = parties(mutual);
        let sides: [Completes; 2] = [
            &|messages| {
                let server = &mut server_start(&server, SERVER_SEED);
                takes_all(messages, |m| server_receive(server, &Anyone, m))
            },
            &|messages| {
                let (client, _) = &mut client_start(&client, CLIENT_SEED, &[5; 32]);
                takes_all(messages, |m| client_receive(client, &Anyone, m))
            },
        ];
        for (completes, epochs) in sides.into_iter().zip(script.epochs) {
            let honest: Vec<_> = epochs.into_iter().flat_map(|epoch| epoch.1).collect();
            assert!(completes(&honest));
            for index in 0..honest.len() {
                let aborts = |change: &dyn Fn(&mut Vec<u8>)| {
                    let mut messages = honest.clone();
                    change(&mut messages[index]);
                    !completes(&messages)
                };
                assert!(aborts(&|message| message.push(0)));
                // Every byte of the headers, and a sample of the rest.
                for at in (0..honest[index].len()).filter(|at| *at < 70 || at % 61 == 0) {
                    assert!(aborts(&|message| message[at] ^= 1), "{index}, {at}");
                    assert!(aborts(&|message| message.truncate(at)), "{index}, {at}");
                }
            }
        }
    }
}
