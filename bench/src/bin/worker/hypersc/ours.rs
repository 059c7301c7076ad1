//! HyperSC through skye-crypto's public API.

use super::random::rng;
use super::scheme::{Group, Scheme};
use skye_crypto::hypersc::{BLOCK_LEN, COMMITMENT_LEN, Peer, Receiver, SecretKey, Sender};

pub struct HyperSc {
    pub sender: SecretKey,
    pub receivers: Vec<SecretKey>,
}

pub fn peer(key: &SecretKey) -> Peer<'_> {
    Peer::new(key.public_key(), b"")
}

impl Scheme for HyperSc {
    fn new(receivers: usize) -> Self {
        let key = || SecretKey::generate(&mut rng()).expect("randomness");
        Self {
            sender: key(),
            receivers: (0..receivers).map(|_| key()).collect(),
        }
    }

    fn seal(&self, buffer: &mut [u8]) -> Vec<u8> {
        let header = Sender::new(&self.sender, b"").seal_in_place(
            peer(&self.receivers[0]),
            buffer,
            &mut rng(),
        );
        header.expect("randomness").into()
    }

    fn open(&self, extra: &[u8], buffer: &mut [u8]) {
        Receiver::new(&self.receivers[0], b"")
            .open_in_place(
                peer(&self.sender),
                extra.try_into().expect("a header"),
                buffer,
            )
            .expect("an honest message");
    }
}

impl Group for HyperSc {
    fn seal_multi(&self, buffer: &mut [u8]) -> Vec<u8> {
        let to: Vec<_> = self.receivers.iter().map(peer).collect();
        let mut extra = vec![0; COMMITMENT_LEN + to.len() * BLOCK_LEN];
        let (commitment, blocks) = extra.split_first_chunk_mut().expect("room");
        *commitment = Sender::new(&self.sender, b"")
            .seal_multi_in_place(&to, blocks.as_chunks_mut().0, buffer, &mut rng())
            .expect("randomness");
        extra
    }

    fn open_multi(&self, extra: &[u8], buffer: &mut [u8]) {
        let (commitment, blocks) = extra.split_first_chunk().expect("a commitment");
        let block = blocks.first_chunk().expect("a block");
        Receiver::new(&self.receivers[0], b"")
            .open_multi_in_place(peer(&self.sender), block, commitment, buffer)
            .expect("an honest message");
    }
}
