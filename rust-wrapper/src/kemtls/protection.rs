//! The protection of one direction's records under one traffic secret (RFC 8446, section 5.2).

use super::Error;
use super::schedule::Expander;
use alloc::boxed::Box;
use skye_primitives::Secret;
use skye_primitives::aead::{Aes128Gcm, ChaCha20Poly1305, TAG};

/// How many records one key may protect. RFC 8446 allows AES-GCM 2^24.5.
pub(super) const RECORD_LIMIT: u64 = 1 << 24;

/// The AEAD that protects records. The hash is always SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CipherSuite {
    /// `TLS_AES_128_GCM_SHA256`.
    Aes128Gcm,
    /// `TLS_CHACHA20_POLY1305_SHA256`.
    ChaCha20Poly1305,
}

impl CipherSuite {
    pub(super) const ALL: [Self; 2] = [Self::Aes128Gcm, Self::ChaCha20Poly1305];
    /// The suite of the client's key, which is sent before negotiation.
    pub(super) const EARLY: Self = Self::Aes128Gcm;

    pub(super) fn code(self) -> [u8; 2] {
        match self {
            Self::Aes128Gcm => [0x13, 1],
            Self::ChaCha20Poly1305 => [0x13, 3],
        }
    }
}

/// Boxed one by one: the unused part of an enum would carry old stack contents to the heap.
enum Cipher {
    Aes(Box<Aes128Gcm>),
    ChaCha(Box<ChaCha20Poly1305>),
}

pub(super) struct Protection {
    cipher: Cipher,
    iv: Secret<12>,
    secret: Secret<32>,
    /// The number of the next record.
    pub(super) sequence: u64,
}

impl Protection {
    pub(super) fn new(suite: CipherSuite, secret: Secret<32>) -> Box<Self> {
        let expander = Expander::new(&secret);
        let cipher = match suite {
            CipherSuite::Aes128Gcm => {
                let key = expander.expand::<16>("key", &[]);
                Cipher::Aes(Box::new(Aes128Gcm::new(&key.0)))
            }
            CipherSuite::ChaCha20Poly1305 => {
                let key = expander.expand::<32>("key", &[]);
                Cipher::ChaCha(Box::new(ChaCha20Poly1305::new(&key.0)))
            }
        };
        Box::new(Self {
            cipher,
            iv: expander.expand("iv", &[]),
            secret,
            sequence: 0,
        })
    }

    /// The protection after a KeyUpdate.
    pub(super) fn updated(&self) -> Box<Self> {
        let suite = match self.cipher {
            Cipher::Aes(_) => CipherSuite::Aes128Gcm,
            Cipher::ChaCha(_) => CipherSuite::ChaCha20Poly1305,
        };
        let secret = Expander::new(&self.secret).expand("traffic upd", &[]);
        Self::new(suite, secret)
    }

    fn next_nonce(&mut self) -> [u8; 12] {
        let mut nonce = self.iv.0;
        crate::bytes::xor_into(&mut nonce[4..], &self.sequence.to_be_bytes());
        self.sequence += 1;
        nonce
    }

    /// Encrypts in place. The caller updates the key before its limit.
    pub(super) fn seal(&mut self, header: &[u8], inner: &mut [u8]) -> [u8; TAG] {
        let nonce = self.next_nonce();
        match &self.cipher {
            Cipher::Aes(cipher) => cipher.seal_in_place(&nonce, header, inner),
            Cipher::ChaCha(cipher) => cipher.seal_in_place(&nonce, header, inner),
        }
    }

    /// Decrypts in place, and returns the fragment without its tag.
    pub(super) fn open<'a>(
        &mut self,
        header: &[u8],
        fragment: &'a mut [u8],
    ) -> Result<&'a [u8], Error> {
        if self.sequence >= RECORD_LIMIT {
            return Err(Error::KeyExhausted);
        }
        let (inner, tag) = fragment
            .split_last_chunk_mut::<TAG>()
            .ok_or(Error::Decryption)?;
        let nonce = self.next_nonce();
        match &self.cipher {
            Cipher::Aes(cipher) => cipher.open_in_place(&nonce, header, inner, tag),
            Cipher::ChaCha(cipher) => cipher.open_in_place(&nonce, header, inner, tag),
        }
        .ok_or(Error::Decryption)?;
        Ok(inner)
    }
}
