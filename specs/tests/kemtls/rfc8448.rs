//! HKDF-Expand-Label and record protection against RFC 8448, section 3 (Martin Thomson, 2019).
//!
//! With `ss_S` and `ss_C` zero, our schedule is TLS 1.3's, but for its finished keys and for the
//! transcript of CATS.

use skye_specs::kemtls::record::*;
use skye_specs::kemtls::schedule::*;
use skye_specs::primitives::hkdf::hmac;

fn bytes(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}

fn secret(text: &str) -> Secret {
    bytes(text).try_into().unwrap()
}

const CHTS: &str = "b3eddb126e067f35a780b3abf45e2d8f3b1a950738f52e9600746a0e27a55a21";
const SHTS: &str = "b67b7d690cc16c4e75e54213cb2d37b4e9c912bcded9105d42befd59d391ad38";
const CATS: &str = "9e40646ce79a7f9dc05af8889bce6552875afa0b06df0087f792ebb7c17504a5";
const SATS: &str = "a11af9f05531f856ad47116b45a950328204b4f44bfb6b3a4b4f1f3fcb631643";
const CLIENT_MAC: &str = "a8ec436d677634ae525ac1fcebe11a039ec17694fac6e98527b642f2edd5ce61";

#[test]
fn the_key_schedule() {
    let shared = secret("8bd4054fb55b9d63fdfbacf9f04b9f0d35e6d63f537563efd46272900f89492d");
    let to_sh = bytes("860c06edc07858ee8e78f0e7428c58edd6b43f2ca3e6e95f02ed063cf0e1cad8");
    let to_sf = bytes("9608102a0f1ccc6db6250b7b7e417b1a000eaada3daae4777a7686c9ff83df13");
    let es = early_secret(ZERO);
    let hs = handshake_secret(es, shared);
    let ms = main_secret(hs, ZERO);
    let finished_key = expand(secret(CHTS), b"finished", b"");
    for (found, expected) in [
        (
            es,
            "33ad0a1c607ec03b09e6cd9893680ce210adf300aa1f2660e1b22e10f170f92a",
        ),
        (
            hs,
            "1dc826e93606aa6fdc0aadc12f741b01046aa6b99f691ed221a9f0ca043fbeac",
        ),
        (
            ms,
            "18df06843d13a08bf2a449844c5f8a478001bc4d4c627984d5a41da8d0402919",
        ),
        (expand(hs, b"c hs traffic", &to_sh), CHTS),
        (expand(hs, b"s hs traffic", &to_sh), SHTS),
        (expand(ms, b"c ap traffic", &to_sf), CATS),
        (expand(ms, b"s ap traffic", &to_sf), SATS),
        (hmac(&finished_key, &[&to_sf]).0, CLIENT_MAC),
    ] {
        assert_eq!(hex::encode(found), expected);
    }
}

#[test]
fn write_keys_and_ivs() {
    for (traffic, key, iv) in [
        (
            CHTS,
            "dbfaa693d1762c5b666af5d950258d01",
            "5bd3c71b836e0b76bb73265f",
        ),
        (
            SHTS,
            "3fce516009c21727d0f2e4e86ee403bc",
            "5d313eb2671276ee13000b30",
        ),
        (
            CATS,
            "17422dda596ed5d9acd890e3c63f5051",
            "5b78923dee08579033e523d9",
        ),
        (
            SATS,
            "9f02283b6c9c07efc26bb9f2ac92e356",
            "cf782b88dd83549aadf1e984",
        ),
    ] {
        assert_eq!(hex::encode(write_key::<16>(secret(traffic))), key);
        assert_eq!(hex::encode(nonce(secret(traffic), 0)), iv);
    }
}

#[test]
fn protected_records() {
    let (finished, data) = (
        bytes(&format!("14000020{CLIENT_MAC}")),
        Vec::from_iter(0..50),
    );
    let close = vec![1, 0];
    let client_finished = "1703030035 75ec4dc238cce60b298044a71e219c56cc77b0517fe9b93c7a4bfc44d87f38f8\
        0338ac98fc46deb384bd1caeacab6867d726c40546";
    let client_data = "1703030043 a23f7054b62c94d0affafe8228ba55cbefacea42f914aa66bcab3f2b9819a8a5\
        b46b395bd54a9a20441e2b62974e1f5a6292a2977014bd1e3deae63aeebb21694915e4";
    let server_data = "1703030043 2e937e11ef4ac740e538ad36005fc4a46932fc3225d05f82aa1b36e30efaf97d\
        90e6dffc602dcb501a59a8fcc49c4bf2e5f0a21c0047c2abf332540dd032e167c2955d";
    let client_close = "1703030013 c9872760655666b74d7ff1153efd6db6d0b0e3";
    let server_close = "1703030013 b58fd67166ebf599d24720cfbe7efa7a8864a9";
    for (traffic, sequence, content_type, content, record) in [
        (CHTS, 0, HANDSHAKE, &finished, client_finished),
        (CATS, 0, APPLICATION_DATA, &data, client_data),
        (SATS, 1, APPLICATION_DATA, &data, server_data),
        (CATS, 1, ALERT, &close, client_close),
        (SATS, 2, ALERT, &close, server_close),
    ] {
        let (suite, traffic, record) = (Suite::Aes128Gcm, secret(traffic), bytes(record));
        let protected = protect(suite, traffic, sequence, content_type, content);
        assert_eq!(protected, record);
        let opened = unprotect(suite, traffic, sequence, &record);
        assert_eq!(opened, Some((content_type, content.clone())));
        assert_eq!(unprotect(suite, traffic, sequence + 1, &record), None);
    }
}
