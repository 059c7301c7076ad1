//! KEMTLS-PDK against a peer that has the record keys, and so reaches the code behind the encryption.
//!
//! The keys come from `vectors/kemtls.jsonl`, and the records are protected by other libraries.

use crate::kemtls::{KEMS, Parties, SUITES, finish, records};
use crate::transcript::{Outcome, Transcript, flipped};
use aes_gcm::Aes128Gcm;
use aes_gcm::aead::{AeadInOut, KeyInit};
use chacha20poly1305::ChaCha20Poly1305;
use hkdf::Hkdf;
use serde_json::Value;
use sha2::Sha256;
use skye_crypto::kemtls::{CipherSuite, PrivateKey};

const ALERT: u8 = 21;
const HANDSHAKE: u8 = 22;
const DATA: u8 = 23;

/// A traffic secret under its suite, or nothing for records in the clear.
#[derive(Clone, Copy)]
struct Epoch(Option<(CipherSuite, [u8; 32])>);

fn expand<const N: usize>(secret: &[u8], label: &str) -> [u8; N] {
    let (label, mut out) = (format!("tls13 {label}"), [0; N]);
    let info = [&[0, N as u8, label.len() as u8], label.as_bytes(), &[0]];
    let hkdf = Hkdf::<Sha256>::from_prk(secret).unwrap();
    hkdf.expand_multi_info(&info, &mut out).unwrap();
    out
}

fn header(content_type: u8, length: usize) -> [u8; 5] {
    let [high, low] = (length as u16).to_be_bytes();
    [content_type, 3, 3, high, low]
}

impl Epoch {
    /// Record `number` of this epoch. `inner` is its content, its type and any padding.
    fn seal(self, number: usize, inner: &[u8]) -> Vec<u8> {
        let Some((suite, secret)) = self.0 else {
            let (content_type, content) = inner.split_last().unwrap();
            return [&header(*content_type, content.len()), content].concat();
        };
        let (header, mut text) = (header(DATA, inner.len() + 16), inner.to_vec());
        let mut nonce = expand::<12>(&secret, "iv");
        nonce[11] ^= u8::try_from(number).unwrap();
        let (nonce, buffer) = (&nonce.into(), text.as_mut_slice().into());
        let tag = if suite == CipherSuite::Aes128Gcm {
            let cipher = Aes128Gcm::new(&expand::<16>(&secret, "key").into());
            cipher.encrypt_inout_detached(nonce, &header, buffer)
        } else {
            let cipher = ChaCha20Poly1305::new(&expand::<32>(&secret, "key").into());
            cipher.encrypt_inout_detached(nonce, &header, buffer)
        };
        [&header[..], &text, &tag.unwrap()].concat()
    }

    /// The handshake messages in this epoch's first record.
    fn messages(self, record: &[u8]) -> Vec<Vec<u8>> {
        let mut content = record[5..].to_vec();
        if self.0.is_some() {
            // Both ciphers add a key stream, so to encrypt again is to decrypt.
            let length = content.len() - 17;
            content = self.seal(0, &content[..=length])[5..][..length].to_vec();
        }
        let (mut rest, mut messages) = (&content[..], Vec::new());
        while let [_, 0, high, low, ..] = *rest {
            let length = 4 + usize::from(u16::from_be_bytes([high, low]));
            messages.push(rest.split_off(..length).unwrap().to_vec());
        }
        messages
    }
}

fn bytes<T: TryFrom<Vec<u8>, Error: std::fmt::Debug>>(value: &Value) -> T {
    T::try_from(hex::decode(value.as_str().unwrap()).unwrap()).unwrap()
}

fn typed(content: &[u8], content_type: u8) -> Vec<u8> {
    [content, &[content_type]].concat()
}

/// One side of a published handshake, and what its honest peer sends.
struct Victim<'a> {
    parties: &'a Parties,
    side: usize,
    handshake: Vec<(Epoch, Vec<Vec<u8>>)>,
    application: Epoch,
}

impl Victim<'_> {
    /// Sends the handshake, one record a message, with `change` to the contents of one epoch's records.
    fn altered(&self, epoch: usize, change: impl Fn(&mut Vec<Vec<u8>>)) -> Outcome {
        let mut input = Vec::new();
        for (at, (key, messages)) in self.handshake.iter().enumerate() {
            let mut inners = messages.iter().map(|it| typed(it, HANDSHAKE)).collect();
            if at == epoch {
                change(&mut inners);
            }
            input.extend((0..).zip(inners).flat_map(|(n, inner)| key.seal(n, &inner)));
        }
        finish(self.parties.side(self.side), &input)
    }

    fn handshake_messages(&self, t: &mut Transcript, title: &str) {
        for (epoch, (_, messages)) in self.handshake.iter().enumerate() {
            for (index, honest) in messages.iter().enumerate() {
                t.section(format!(
                    "{title} gets message {}, {} bytes",
                    honest[0],
                    honest.len()
                ));
                let instead = |inners: &[Vec<u8>]| {
                    self.altered(epoch, |all| {
                        drop(all.splice(index..=index, inners.to_vec()))
                    })
                };
                let message = |bytes: &[u8]| typed(bytes, HANDSHAKE);
                let one = |bytes: &[u8]| instead(&[message(bytes)]);
                t.each("flip", honest.len(), |at| one(&flipped(honest, at)));
                // Up to one byte too many, under a header that tells the truth.
                let body = [&honest[4..], &[0]].concat();
                t.each("body of", body.len() + 1, |length| {
                    let [_, high, middle, low] = (length as u32).to_be_bytes();
                    one(&[&[honest[0], high, middle, low], &body[..length]].concat())
                });
                t.step("dropped", instead(&[]));
                t.step("twice in a record", one(&honest.repeat(2)));
                let (front, back) = (message(&honest[..3]), message(&honest[3..]));
                t.step("in two records", instead(&[front.clone(), back.clone()]));
                let close = typed(&[1, 0], ALERT);
                t.step("around a close", instead(&[front, close.clone(), back]));
                for (name, before) in [
                    ("itself", message(honest)),
                    ("data", typed(b"data", DATA)),
                    ("a close", close),
                    ("a key update", message(&[24, 0, 0, 1, 0])),
                ] {
                    t.step(format!("after {name}"), instead(&[before, message(honest)]));
                }
            }
        }
    }

    fn later_records(&self, t: &mut Transcript, title: &str) {
        let attempt = |inner: &[u8]| {
            let side = self.parties.after(3).into_iter().nth(self.side).unwrap();
            finish(side, &self.application.seal(0, inner))
        };
        for (name, inner) in [
            ("padded data", &[7, DATA, 0, 0][..]),
            ("a key update", &[24, 0, 0, 1, 1, HANDSHAKE]),
            ("a close", &[1, 0, ALERT]),
        ] {
            t.damage(format!("{title} gets {name}"), inner, attempt);
        }
        t.section(format!("{title} gets other records"));
        t.each("type", 32, |content_type| attempt(&[content_type as u8]));
        for (content, padding) in [(1 << 14, 0), ((1 << 14) + 1, 0), (1 << 14, 1), (0, 1 << 14)] {
            let inner = [vec![7; content], vec![DATA], vec![0; padding]].concat();
            t.step(
                format!("{content} bytes and {padding} of padding"),
                attempt(&inner),
            );
        }
    }
}

#[test]
fn kemtls_meets_a_rogue_peer_as_released() {
    let mut t = Transcript::default();
    let key = |value: &Value| {
        let index = [512, 768, 1024].iter().position(|n| value["kem"] == *n)?;
        Some(PrivateKey::from_seed(KEMS[index], &bytes(&value["seed"])))
    };
    let lines: Vec<_> = include_str!("../../../vectors/kemtls.jsonl")
        .lines()
        .collect();
    // One for each KEM, with both modes and both suites among them.
    for line in [lines[1], lines[2], lines[4]] {
        let vector: Value = serde_json::from_str(line).unwrap();
        let suite = SUITES[usize::from(vector["suite"] == "1303")];
        let (key, identity) = (
            key(&vector["server_key"]).unwrap(),
            key(&vector["client_key"]),
        );
        let title = format!("{:?}, {suite:?}", key.public_key().kem());
        let mut parties = Parties::of(key, identity, suite);
        parties.client.1 = bytes(&vector["client_random"]);
        parties.server.1 = bytes(&vector["server_random"]);

        let stage = |n: usize, suite| Epoch(Some((suite, bytes(&vector["stages"][n]))));
        let [chts, shts, sats, cats] = [1, 2, 3, 4].map(|n| stage(n, suite));
        let flight = |n: usize, epochs: &[Epoch]| -> Vec<_> {
            let flight: Vec<u8> = bytes(&vector["flights"][n]);
            let records = epochs.iter().zip(records(&flight));
            records
                .map(|(&epoch, record)| (epoch, epoch.messages(record)))
                .collect()
        };
        let first = flight(0, &[Epoch(None), stage(0, SUITES[0])]);
        for (side, name, handshake, application) in [
            (0, "client", flight(1, &[Epoch(None), shts]), sats),
            (1, "server", [first, flight(2, &[chts])].concat(), cats),
        ] {
            let (parties, title) = (&parties, format!("{title}: the {name}"));
            let victim = Victim {
                parties,
                side,
                handshake,
                application,
            };
            victim.handshake_messages(&mut t, &title);
            victim.later_records(&mut t, &title);
        }
    }
    t.compare("kemtls-rogue-peer");
}
