//! Keys in the forms of other programs: raw, PKCS#8 and SPKI.

use crate::setup::*;
use base64ct::{Base64, Encoding};
use skye_crypto::kemtls::*;
use skye_specs::kemtls::parameters;
use skye_specs::primitives::hash::sha256;
use skye_specs::primitives::ml_kem::DecapsulationKey;
use std::array::from_fn;

pub const ALL_KEMS: [Kem; 4] = [Kem::MlKem512, Kem::MlKem768, Kem::MlKem1024, Kem::XWing];
const SIZES: [(Kem, u16); 3] = [
    (Kem::MlKem512, 512),
    (Kem::MlKem768, 768),
    (Kem::MlKem1024, 1024),
];

/// A file that `make-keys.sh` wrote.
pub fn fixture(name: &str) -> Vec<u8> {
    let path = format!(
        "{}/tests/kemtls/fixtures/{name}",
        env!("CARGO_MANIFEST_DIR")
    );
    std::fs::read(&path).expect(&path)
}

/// The key of the seed 00 01 02 …, which the fixtures hold.
pub fn counting_key(kem: Kem) -> PrivateKey {
    PrivateKey::from_seed(kem, &from_fn(|i| i as u8))
}

/// An X-Wing key keeps its seed.
pub fn without_seed(key: &PrivateKey) -> PrivateKey {
    PrivateKey::from_raw(key.public_key().kem(), &key.to_raw()).unwrap()
}

#[test]
fn files_are_read_and_written_as_by_openssl() {
    for (kem, size) in SIZES {
        let file = |suffix| fixture(&format!("openssl/{size}{suffix}.pem"));
        let key = counting_key(kem);
        assert_eq!(key.to_pkcs8_pem().as_bytes(), file(""));
        assert_eq!(
            without_seed(&key).to_pkcs8_pem().as_bytes(),
            file("-priv-only")
        );
        for (form, suffix, seed) in [
            (Pkcs8Form::Both, "", key.seed()),
            (Pkcs8Form::Seed, "-seed-only", key.seed()),
            (Pkcs8Form::Expanded, "-priv-only", None),
        ] {
            assert_eq!(key.to_pkcs8_pem_as(form).unwrap().as_bytes(), file(suffix));
            let read = PrivateKey::from_pem(file(suffix)).unwrap();
            assert_eq!((read.seed(), read.to_raw()), (seed, key.to_raw()));
            assert_eq!(
                without_seed(&key).to_pkcs8_der_as(form).is_some(),
                seed.is_none()
            );
        }
        assert_eq!(key.public_key().to_spki_pem().as_bytes(), file("-public"));
        assert_eq!(
            &PublicKey::from_pem(file("-public")).unwrap(),
            key.public_key()
        );
    }
    let key = counting_key(Kem::MlKem512);
    assert_eq!(*key.to_pkcs8_der(), fixture("openssl/512.der"));
    assert_eq!(
        key.public_key().to_spki_der(),
        fixture("openssl/512-public.der")
    );
    for (form, seed) in [
        ("bare-seed", key.seed()),
        ("bare-priv", None),
        ("oqskeypair", None),
    ] {
        let read = PrivateKey::from_der(&fixture(&format!("openssl/512-{form}.der"))).unwrap();
        assert_eq!((read.seed(), read.to_raw()), (seed, key.to_raw()));
    }
}

#[test]
fn a_secret_that_openssl_encapsulated_opens() {
    for (kem, size) in SIZES {
        let file = |suffix| fixture(&format!("openssl/{size}{suffix}"));
        let raw = PrivateKey::from_pem(file(".pem")).unwrap().to_raw();
        let key = DecapsulationKey::from_expanded(parameters(kem), &raw).unwrap();
        assert_eq!(
            key.decapsulate(&file(".ciphertext")).unwrap().0[..],
            file(".secret")
        );
    }
}

/// The digests are of the two PEM files in the appendix "Example of use in X.509" of
/// draft-connolly-cfrg-xwing-kem, by Deirdre Connolly, Peter Schwabe and Bas Westerbaan.
#[test]
fn x_wings_files_are_those_of_its_draft() {
    let key = counting_key(Kem::XWing);
    let (private, public) = (key.to_pkcs8_pem(), key.public_key().to_spki_pem());
    assert_eq!(
        [&*private, &public].map(|file| hex::encode(sha256(&[file.as_bytes()]))),
        [
            "c55496d271b166a984ea6748180a2ec718c946c74cc7c5ac63d5a4f5759b771e",
            "327374bbb92ab6122ae5d5918dd21fa99b297447016557c211b419c9fd9389d3"
        ]
    );
    let seed: [u8; 32] = from_fn(|i| i as u8);
    assert_eq!(
        PrivateKey::from_pem(&private).unwrap().seed(),
        Some(&seed[..])
    );
    assert_eq!(&PublicKey::from_pem(public).unwrap(), key.public_key());
    assert_eq!(*key.to_raw(), seed);
    assert_eq!(key.to_pkcs8_pem_as(Pkcs8Form::Seed), Some(private));
    assert_eq!(key.to_pkcs8_pem_as(Pkcs8Form::Expanded), None);
    assert_eq!(key.to_pkcs8_pem_as(Pkcs8Form::Both), None);
}

#[test]
fn raw_keys_and_seeds_are_read_back() {
    for kem in ALL_KEMS {
        let key = counting_key(kem);
        let read = PrivateKey::from_raw(kem, key.seed().unwrap()).unwrap();
        assert_eq!(read.to_bytes(), key.to_bytes());
        let raw = key.public_key().as_raw();
        assert_eq!(&PublicKey::from_raw(kem, raw).unwrap(), key.public_key());
        assert_eq!(sha256(&[raw]), *key.public_key().fingerprint());
    }
}

#[test]
fn an_imported_key_gives_the_same_handshake_on_either_side() {
    for kem in ALL_KEMS {
        let honest = Setup::new(3, kem, Some(kem), SUITES[0]);
        let import = |key| PrivateKey::from_bytes(&without_seed(key).to_bytes()).unwrap();
        let mut setup = honest.clone();
        setup.client_config = setup
            .client_config
            .with_identity(import(honest.client_key.as_ref().unwrap()));
        setup.server_config = ServerConfig::new(import(&honest.server_key))
            .with_cipher_suites(&[SUITES[0]])
            .unwrap()
            .with_required_client_key(|_| true);
        let (mut client, mut server) = (setup.client(), setup.server());
        carry(&mut client, &mut server).unwrap();
        assert_eq!(server.outgoing(), honest.script().flights[1]);
        carry(&mut server, &mut client).unwrap();
        client.send(b"hello").unwrap();
        assert_eq!(carry(&mut client, &mut server).unwrap(), b"hello");
    }
}

/// A PEM file as editors, shells and configuration files change it.
fn as_saved(pem: &str, der: &[u8]) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        let text = format!("\u{feff}{}", pem.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(bytes).collect()
    };
    let certificate = String::from_utf8(fixture("refused/certificate.pem")).unwrap();
    let texts = [
        format!("\u{feff}{pem}"),
        pem.replace('\n', "\r\n"),
        pem.replace('\n', "\r"),
        pem.replace('\n', " "),
        pem.replace('\n', "\n    "),
        pem.trim().into(),
        format!("The key of the café:\n\n{pem}\nRegards\n"),
        format!("{certificate}{pem}"),
        format!("{{\"key\": {pem:?}}}"),
        Base64::encode_string(pem.as_bytes()),
        Base64::encode_string(der),
        hex::encode(der) + "\n",
    ];
    let binary = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), der.into()];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain(binary)
        .collect()
}

#[test]
fn a_file_as_users_save_it_gives_the_same_key() {
    for key in ALL_KEMS.map(counting_key) {
        let public = key.public_key();
        for file in as_saved(&key.to_pkcs8_pem(), &key.to_pkcs8_der()) {
            assert_eq!(
                PrivateKey::from_pem(&file).unwrap().to_bytes(),
                key.to_bytes()
            );
            assert!(PublicKey::from_pem(&file).is_err());
        }
        for file in as_saved(&public.to_spki_pem(), &public.to_spki_der()) {
            assert_eq!(&PublicKey::from_pem(file).unwrap(), public);
        }
        let pair = public.to_spki_pem() + &key.to_pkcs8_pem();
        assert_eq!(&PublicKey::from_pem(&pair).unwrap(), public);
        assert_eq!(PrivateKey::from_pem(&pair).unwrap().seed(), key.seed());
    }
    let with_text = PrivateKey::from_pem(fixture("openssl/512-text.pem")).unwrap();
    assert_eq!(with_text.to_bytes(), counting_key(Kem::MlKem512).to_bytes());
}
