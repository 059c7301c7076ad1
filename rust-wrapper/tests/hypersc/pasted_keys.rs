//! Keys as editors, shells, mail and configuration files leave them.

use crate::{Party, fixture};
use base64ct::{Base64, Base64UrlUnpadded, Encoding};
use skye_crypto::hypersc::KeyError::{self, *};
use skye_crypto::hypersc::{PublicKey, SecretKey};

type Reader = fn(&[u8]) -> Result<PublicKey, KeyError>;
const SECRET: Reader = |file| SecretKey::from_pem(file).map(|key| *key.public_key());
const PUBLIC: Reader = |file| PublicKey::from_pem(file);

/// Checks that `change`, of the PEM and the DER of each of Alice's files, gives `expected`.
#[track_caller]
fn check(expected: Result<(), KeyError>, change: impl Fn(&str, &[u8]) -> Vec<Vec<u8>>) {
    let alice = *Party::named("alice").key.public_key();
    for (read, pem, der) in [
        (SECRET, "alice.pem", "secret-pkcs8.der"),
        (SECRET, "secret-sec1.pem", "secret-sec1.der"),
        (PUBLIC, "public.pem", "public.der"),
    ] {
        let [pem, der] = [pem, der].map(|name| fixture(&format!("keys/{name}")));
        for file in change(str::from_utf8(&pem).unwrap(), &der) {
            let shown = String::from_utf8_lossy(&file[..file.len().min(500)]);
            assert_eq!(read(&file), expected.map(|()| alice), "{shown}");
        }
    }
}

fn files<const N: usize>(texts: [String; N]) -> Vec<Vec<u8>> {
    texts.map(String::into_bytes).into()
}

fn body(pem: &str) -> String {
    let lines = pem.split_inclusive('\n');
    lines.filter(|line| !line.starts_with('-')).collect()
}

#[test]
fn layout_and_surroundings_make_no_difference() {
    check(Ok(()), |pem, _| {
        let ends = ["\r\n", "\r", " \t\n", "\n\n", "\n    ", " ", ""];
        let quoted = ["\n> ", "\n\u{a0}", "\u{200b}\n", "\",\n\"", "\\\n"];
        let ends = ends.into_iter().chain(quoted);
        let mut all: Vec<_> = ends.map(|end| pem.replace('\n', end).into()).collect();
        all.extend([" ", "\u{a0}", "\n"].map(|space| pem.replace(' ', space).into()));
        let around = [
            &b"\xef\xbb\xbf"[..],
            b"Cl\xe9 d'Alice\n",
            b"-----\n",
            b"\0\x1a",
            b"```\n",
            b"C:\\u",
            b"-----\nBEGINNERS, READ THIS\n",
        ];
        all.extend(around.map(|text| [text, pem.as_bytes(), text].concat()));
        all
    });
}

#[test]
fn utf16_gives_the_key() {
    check(Ok(()), |pem, _| {
        let texts = [
            pem.into(),
            format!("\u{feff}{pem}"),
            format!("\u{feff}{}", body(pem)),
        ];
        let encode = |text: &String| {
            [u16::to_le_bytes, u16::to_be_bytes]
                .map(|order| text.encode_utf16().flat_map(order).collect())
        };
        texts.iter().flat_map(encode).collect()
    });
}

#[test]
fn a_string_from_json_or_an_environment_file_gives_the_key() {
    check(Ok(()), |pem, _| {
        let json = |text: &str| serde_json::to_string(text).unwrap();
        let escaped = |c: char| format!("\\u{:04X}", u32::from(c));
        files([
            json(pem),
            json(&json(pem)),
            json(&pem.replace('\n', "\r\n\t")),
            json(&body(pem)),
            json(pem).replace('/', "\\/"),
            pem.chars().map(escaped).collect(),
            format!("{{\"id\": 7, \"key\": {}}}", json(pem)),
            format!("export KEY='{}'\n", pem.replace('\n', "\\n")),
        ])
    });
}

#[test]
fn der_and_its_hex_and_base64_give_the_key() {
    check(Ok(()), |pem, der| {
        let pairs: Vec<_> = der.iter().map(|byte| format!("{byte:02X}")).collect();
        let mut all = files([
            body(pem),
            Base64UrlUnpadded::encode_string(der),
            Base64::encode_string(pem.as_bytes()),
            format!("0x{}\n", hex::encode(der)),
            pairs.join(":"),
            pairs.join(" "),
        ]);
        all.push(der.into());
        all
    });
}

#[test]
fn a_label_that_a_program_made_up_counts_if_there_is_no_other() {
    let odd = |pem: &str| {
        pem.replace("BEGIN ", "BEGIN ECDSA ")
            .replace("END ", "END ECDSA ")
    };
    let bob = Party::named("bob").key;
    let bobs = odd(&bob.to_pkcs8_pem()) + &odd(&bob.public_key().to_spki_pem());
    check(Ok(()), |pem, _| files([odd(pem), bobs.clone() + pem]));
    check(Err(SeveralKeys), |pem, _| {
        files([odd(pem) + &bobs, pem.repeat(2)])
    });
}

#[test]
fn damage_gets_its_cause() {
    check(Err(NoPemKey), |_, _| {
        files(["", "\n", "\u{feff}", "undefined", "/etc/keys/alice.pem"].map(String::from))
    });
    check(Err(Pem), |pem, _| {
        let mut all = files([
            pem.replace("END ", "END RSA "),
            pem.replacen("\nM", "\n*", 1),
            pem.replace("-----", "\u{2014}\u{2013}"),
            pem[1..].into(),
        ]);
        all.extend(("-----BEGIN".len()..pem.len() - 1).map(|cut| pem[..cut].into()));
        all
    });
    check(Err(Der), |pem, der| {
        let mut all = files([pem.replacen("\nM", "\nAAAAM", 1), body(pem)[..64].into()]);
        all.push(der[..50].into());
        all
    });
}

#[test]
fn a_bare_scalar_or_point_is_not_taken_for_p256() {
    let key = Party::named("alice").key;
    let spki = key.public_key().to_spki_der();
    let (compressed, point) = (key.public_key().as_bytes(), &spki[spki.len() - 65..]);
    for bare in [key.as_bytes(), &compressed[..], point, &point[1..]] {
        check(Err(Bare), |_, _| {
            let mut all = files([
                hex::encode(bare) + "\n",
                Base64::encode_string(bare),
                Base64UrlUnpadded::encode_string(bare),
            ]);
            all.push(bare.into());
            all
        });
    }
}

#[test]
fn a_file_may_have_one_mebibyte() {
    let padded = |pem: &str, len: usize| files([pem.to_owned() + &"\n".repeat(len - pem.len())]);
    check(Ok(()), |pem, _| padded(pem, 1 << 20));
    check(Err(TooLong), |pem, _| padded(pem, (1 << 20) + 1));
    let long = vec![0x30; (1 << 20) + 1];
    assert_eq!(SecretKey::from_der(&long).unwrap_err(), TooLong);
    assert_eq!(PublicKey::from_der(&long), Err(TooLong));
}
