//! What the streams need of a connection, beyond its public functions.

use super::Connection;
use crate::kemtls::buffer::Wire;
use core::mem;

impl Connection {
    /// How many bytes have arrived of a record that is not yet whole.
    pub(in crate::kemtls) fn partial_record(&self) -> usize {
        self.incoming.record.waiting().len()
    }

    /// Whether the server has its answer ready while the client is still sending, as in the fallback.
    /// If both wrote at once, a transport with little room would hold both for ever.
    pub(in crate::kemtls) fn is_within_peers_flight(&self) -> bool {
        self.channel.discards_record
    }

    /// Takes the outgoing bytes, so that they can be written while the connection is in other use.
    pub(in crate::kemtls) fn lend_outgoing(&mut self) -> Wire {
        mem::take(&mut self.channel.outgoing.bytes)
    }

    /// Takes back what is left of them. It goes before any alert that has been added meanwhile.
    pub(in crate::kemtls) fn return_outgoing(&mut self, rest: Wire) {
        let bytes = &mut self.channel.outgoing.bytes;
        let added = mem::replace(bytes, rest);
        bytes.push(added.waiting());
    }
}
