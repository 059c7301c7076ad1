//! A pause in a server's handshake, for a verdict on the client's key that takes time.

use super::{Connection, PublicKey, wipe};

impl Connection {
    /// Makes the server stop before it answers a key that its settings admit.
    pub(in crate::kemtls) fn defer_admission(&mut self) {
        self.incoming.defers_admission = true;
    }

    /// The key at which the server has stopped. It takes no input until [`decide`](Self::decide).
    pub(in crate::kemtls) fn claim(&self) -> Option<&PublicKey> {
        self.incoming.claim.as_ref()
    }

    /// Answers the claim, or ends the connection.
    pub(in crate::kemtls) fn decide(&mut self, is_admitted: bool) {
        let incoming = &mut self.incoming;
        if let (Some(_), Some(handshake)) = (incoming.claim.take(), &mut incoming.handshake) {
            handshake.decide(is_admitted);
            incoming.defers_admission = false;
            if let Err(error) = wipe::after_aead(|| incoming.on_fragment(&[], &mut self.channel)) {
                self.fail(error);
            }
        }
    }
}
