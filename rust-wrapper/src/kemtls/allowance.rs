//! How many records without data a peer may send, so that it cannot hold a reader for ever.
//!
//! A side may send 32 key updates in a row, and its own data starts a new row. Beyond that, each costs
//! a credit, and it earns one with each record of data from the other side. The sender counts the
//! records that have arrived and the receiver those that have left, so the sender never has more
//! credit than the receiver grants.

use super::Error;

const IN_A_ROW: u8 = 32;

/// The key updates of one side.
#[derive(Default)]
struct Updates {
    in_a_row: u8,
    credit: u64,
}

impl Updates {
    fn admit(&mut self, free: u8) -> bool {
        if self.in_a_row < free {
            self.in_a_row += 1;
        } else if self.credit > 0 {
            self.credit -= 1;
        } else {
            return false;
        }
        true
    }
}

#[derive(Default)]
pub(super) struct Allowance {
    own: Updates,
    peer: Updates,
    empty_in_a_row: u8,
}

impl Allowance {
    /// Gives both sides more credit than they can spend.
    pub(super) fn lift_update_limit(&mut self) {
        (self.own.credit, self.peer.credit) = (u64::MAX, u64::MAX);
    }

    /// Counts an update that the caller asks for, unless the peer might refuse it.
    ///
    /// The last of a row is kept for the one update that may have to go before the next data.
    pub(super) fn admit_own_update(&mut self) -> bool {
        self.own.admit(IN_A_ROW - 1)
    }

    /// Counts a whole message, however many records it came in. Its length bounds their number.
    pub(super) fn on_peer_update(&mut self) -> Result<(), Error> {
        let is_allowed = self.peer.admit(IN_A_ROW);
        is_allowed.then_some(()).ok_or(Error::TooManyKeyUpdates)
    }

    pub(super) fn on_own_data(&mut self, records: usize) {
        if records > 0 {
            self.own.in_a_row = 0;
            self.peer.credit = self.peer.credit.saturating_add(records as u64);
        }
    }

    /// Counts one record with this much data.
    pub(super) fn on_peer_data(&mut self, length: usize) -> Result<(), Error> {
        if length > 0 {
            (self.peer.in_a_row, self.empty_in_a_row) = (0, 0);
            self.own.credit = self.own.credit.saturating_add(1);
        } else if self.empty_in_a_row < IN_A_ROW {
            self.empty_in_a_row += 1;
        } else {
            return Err(Error::TooManyEmptyRecords);
        }
        Ok(())
    }
}
