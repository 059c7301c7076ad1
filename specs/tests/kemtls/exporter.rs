//! The exporter against TLS 1.3's.

use skye_specs::kemtls::export_key;
use skye_specs::primitives::Secret;

/// From `openssl s_client -keylogfile … -keymatexport EXPORTER-Channel-Binding -keymatexportlen 50`.
#[test]
fn it_gives_what_openssl_gives_for_the_same_secret() {
    let (mut ems, mut key) = (Secret::ZERO, [0; 50]);
    let secret = "8fe600cf57c67b429322c8baf4558fbabf8ac6c84cfab26e009608ff83b1c306";
    hex::decode_to_slice(secret, &mut ems.0).unwrap();
    export_key(&ems, b"EXPORTER-Channel-Binding", b"", &mut key).unwrap();
    assert_eq!(
        hex::encode(key),
        "eff974b8a47f4fdd0df83aeada718371419a0b0d110d55819b4d8cbb63f51c7cac53616325d89d588762d149e0124062fa9f"
    );
}
