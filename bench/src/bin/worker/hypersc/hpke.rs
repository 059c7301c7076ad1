//! The `hpke` crate's Auth mode with P-256, HKDF-SHA-256 and AES-128-GCM.
//!
//! HPKE has no form for many receivers. Ours encrypts the message once and seals its key to each, which
//! is the cheapest way, but lets one receiver forge to another.

use super::gcm::{decrypt, encrypt};
use super::random::{random, rng};
use super::scheme::{Group, Scheme};
use hpke::aead::{AeadTag, AesGcm128};
use hpke::kdf::HkdfSha256;
use hpke::kem::DhP256HkdfSha256 as P256;
use hpke::{Deserializable, Kem, OpModeR, OpModeS, Serializable};

type PublicKey = <P256 as Kem>::PublicKey;
type Pair = (<P256 as Kem>::PrivateKey, PublicKey);

/// An uncompressed point and a tag.
const HEADER: usize = 65 + 16;

pub struct Hpke {
    sending: OpModeS<'static, P256>,
    receiving: OpModeR<'static, P256>,
    receivers: Vec<Pair>,
}

impl Hpke {
    fn with_pairs(sender: Pair, receivers: Vec<Pair>) -> Self {
        Self {
            receiving: OpModeR::Auth(sender.1.clone()),
            sending: OpModeS::Auth(sender),
            receivers,
        }
    }

    /// From the sender's private key and one receiver's.
    pub fn with_scalars(scalars: [Vec<u8>; 2]) -> Self {
        let [sender, receiver] = scalars.map(|scalar| {
            let secret = Deserializable::from_bytes(&scalar).expect("a valid key");
            let public = P256::sk_to_pk(&secret);
            (secret, public)
        });
        Self::with_pairs(sender, vec![receiver])
    }

    fn seal_to(&self, key: &PublicKey, buffer: &mut [u8]) -> Vec<u8> {
        let seal = hpke::single_shot_seal_inout_detached_with_rng::<AesGcm128, HkdfSha256, P256>;
        let (encapped, tag) =
            seal(&self.sending, key, b"", buffer.into(), b"", &mut rng()).expect("a valid key");
        [&encapped.to_bytes()[..], &tag.to_bytes()].concat()
    }
}

impl Scheme for Hpke {
    fn new(receivers: usize) -> Self {
        let pair = || P256::gen_keypair_with_rng(&mut rng());
        Self::with_pairs(pair(), (0..receivers).map(|_| pair()).collect())
    }

    fn seal(&self, buffer: &mut [u8]) -> Vec<u8> {
        self.seal_to(&self.receivers[0].1, buffer)
    }

    fn open(&self, extra: &[u8], buffer: &mut [u8]) {
        let encapped = Deserializable::from_bytes(&extra[..65]).expect("a point");
        let tag = AeadTag::from_bytes(&extra[65..HEADER]).expect("a tag");
        let open = hpke::single_shot_open_inout_detached::<AesGcm128, HkdfSha256, P256>;
        let key = &self.receivers[0].0;
        open(
            &self.receiving,
            key,
            &encapped,
            b"",
            buffer.into(),
            b"",
            &tag,
        )
        .expect("an honest message");
    }
}

impl Group for Hpke {
    fn seal_multi(&self, buffer: &mut [u8]) -> Vec<u8> {
        let key = random();
        let mut extra = encrypt(key, buffer).to_vec();
        for (_, public) in &self.receivers {
            let mut wrapped = key;
            extra.extend(self.seal_to(public, &mut wrapped));
            extra.extend(wrapped);
        }
        extra
    }

    fn open_multi(&self, extra: &[u8], buffer: &mut [u8]) {
        let (tag, blocks) = extra.split_at(16);
        let mut key = *blocks[HEADER..].first_chunk().expect("a block");
        self.open(blocks, &mut key);
        decrypt(key, buffer, tag);
    }
}
