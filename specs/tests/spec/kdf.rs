//! Contexts and the general KDF. The pinned answers come from a separate model of the definitions,
//! on another library's SHA-256 and HMAC. If one changes, so has every key that a user derives.

use skye_specs::kdf::{context, derive_key, kdf};
use std::collections::HashSet;

#[test]
fn contexts_are_pinned() {
    assert_eq!(
        hex::encode(context(b"", &[])),
        "8bba5a384202119173308aa97c6b8bc7471735c3f75b09ebe7ea32b9d0fe203c"
    );
    assert_eq!(
        hex::encode(context(b"label", &[b"ab", b"", b"c"])),
        "b99dd83b08a4d156055717095ac5ac5ca0418363591935dcd543d796ef29bc3c"
    );
}

#[test]
fn keys_are_pinned() {
    let gamma = std::array::from_fn(|i| i as u8);
    assert_eq!(
        hex::encode(kdf(b"salt", b"secret", gamma, 100)),
        "aaecc69edecbcc3f93ce8881825829b01e1ab6ea1e6f69e5707b9fd74e544e867995bbcd41d9f508\
         ea891ca96ebeeaa323de13f85ea43fcab0046d982eb965310d6437a097fec79790b4905e99e31f54\
         83b72a51436b7e0573d74cc1bb857112bb52bb7f"
    );
    assert_eq!(
        hex::encode(kdf(b"", b"", gamma, 32)),
        "85c6bfdd0cd47907cda710b921577d4398e1b04c1003175bc43464f1ad92b142"
    );
    assert_eq!(
        hex::encode(derive_key(b"salt", b"secret", b"public", 32)),
        "3db8740efc07744fb66879b1b1676664424947b73b96850e5c7e2a5141f06ba4"
    );
}

#[test]
fn the_same_bytes_cut_differently_give_different_contexts() {
    let contexts = [
        context(b"", &[b"ab", b"c"]),
        context(b"", &[b"a", b"bc"]),
        context(b"", &[b"abc"]),
        context(b"", &[b"abc", b""]),
        context(b"a", &[b"bc"]),
        context(b"abc", &[]),
        context(b"abc", &[b""]),
    ];
    assert_eq!(HashSet::from(contexts).len(), contexts.len());
}
