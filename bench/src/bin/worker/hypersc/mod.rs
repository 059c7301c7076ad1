//! Signcryption: HyperSC and two peers, all on the `p256` crate and all in place.
//!
//! A `count` of 0 is the form for one receiver; any other is the form for that many.

mod ecies;
mod hpke;
mod ours;

use crate::{Answer, Run};
use aes_gcm::{AeadInOut, Aes128Gcm, KeyInit};
use anyhow::{Result, bail};
use skye_crypto::rand_core::{Rng, UnwrapErr};
use std::hint::black_box;

/// A sender and its receivers. Sealing returns all that is sent beside the ciphertext, which the first
/// receiver opens.
trait Scheme {
    fn new(receivers: usize) -> Self;
    fn seal(&self, buffer: &mut [u8]) -> Vec<u8>;
    fn open(&self, extra: &[u8], buffer: &mut [u8]);
    fn seal_multi(&self, buffer: &mut [u8]) -> Vec<u8>;
    fn open_multi(&self, extra: &[u8], buffer: &mut [u8]);
}

fn rng() -> UnwrapErr<getrandom::SysRng> {
    UnwrapErr(getrandom::SysRng)
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    rng().fill_bytes(&mut bytes);
    bytes
}

/// AES-128-GCM under a key that is used once.
fn encrypt(key: [u8; 16], buffer: &mut [u8]) -> [u8; 16] {
    let cipher = Aes128Gcm::new(&key.into());
    let tag = cipher.encrypt_inout_detached(&[0; 12].into(), b"", buffer.into());
    tag.expect("a message within GCM's limit").into()
}

fn decrypt(key: [u8; 16], buffer: &mut [u8], tag: &[u8]) {
    let tag = tag.try_into().expect("16 bytes");
    Aes128Gcm::new(&key.into())
        .decrypt_inout_detached(&[0; 12].into(), b"", buffer.into(), tag)
        .expect("an honest message");
}

fn answer_with<S: Scheme>(run: Run) -> Result<Answer> {
    let (scheme, multi) = (S::new(run.count.max(1)), run.count > 0);
    let seal = if multi { S::seal_multi } else { S::seal };
    let open = if multi { S::open_multi } else { S::open };
    Ok(match run.workload {
        "seal" => Answer::Time(run.time(|buffer| drop(black_box(seal(&scheme, buffer))))),
        "open" => Answer::Time(run.time_prepared(
            |buffer| seal(&scheme, buffer),
            |extra, buffer| open(&scheme, &extra, buffer),
        )),
        "extra-bytes" => Answer::Number(seal(&scheme, run.buffer).len()),
        "hold" => Answer::Number(run.buffer.len()),
        workload => bail!("unknown workload {workload:?}"),
    })
}

pub fn answer(run: Run) -> Result<Answer> {
    match run.implementation {
        "hypersc" => answer_with::<ours::HyperSc>(run),
        "hpke" => answer_with::<hpke::Hpke>(run),
        "ecies-ecdsa" => answer_with::<ecies::EciesEcdsa>(run),
        name => bail!("unknown scheme {name:?}"),
    }
}
