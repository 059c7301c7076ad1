//! What all wire and stored formats share: a version byte, a kind byte, then fixed-size fields.

use super::FormatError;
use alloc::vec::Vec;
use zeroize::Zeroizing;

const VERSION: u8 = 1;

/// The second byte of an encoding.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "session"), expect(dead_code))]
pub(crate) enum Kind {
    Identity = 1,
    Responder = 2,
    Bundle = 3,
    FirstMessage = 4,
    Message = 5,
    OpeningMessage = 6,
    Session = 7,
}

impl Kind {
    pub(crate) const fn prefix(self) -> [u8; 2] {
        [VERSION, self as u8]
    }
}

/// Which optional parts a handshake has.
#[derive(Clone, Copy)]
pub(crate) struct Mode {
    pub(crate) one_time: bool,
    pub(crate) kem: bool,
}

impl Mode {
    pub(crate) fn byte(self) -> u8 {
        u8::from(self.one_time) + 2 * u8::from(self.kem)
    }
}

/// The part of an encoding that has not been read yet.
pub(crate) struct Fields<'a>(pub(crate) &'a [u8]);

impl<'a> Fields<'a> {
    /// Starts after the prefix, which must be that of `kind`.
    pub(crate) fn of(kind: Kind, bytes: &'a [u8]) -> Result<Self, FormatError> {
        let mut fields = Self(bytes);
        match *fields.array()? {
            prefix if prefix == kind.prefix() => Ok(fields),
            [VERSION, _] => Err(FormatError::WrongKind),
            [version, _] => Err(FormatError::UnknownVersion(version)),
        }
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<&'a [u8; N], FormatError> {
        let (field, rest) = self.0.split_first_chunk().ok_or(FormatError::Truncated)?;
        self.0 = rest;
        Ok(field)
    }

    pub(crate) fn array_if<const N: usize>(
        &mut self,
        present: bool,
    ) -> Result<Option<&'a [u8; N]>, FormatError> {
        present.then(|| self.array()).transpose()
    }

    pub(crate) fn number(&mut self) -> Result<u64, FormatError> {
        self.array().map(|bytes| u64::from_be_bytes(*bytes))
    }

    pub(crate) fn flag(&mut self) -> Result<bool, FormatError> {
        match self.array()? {
            [byte @ 0..=1] => Ok(*byte == 1),
            _ => Err(FormatError::InvalidField),
        }
    }

    pub(crate) fn mode(&mut self) -> Result<Mode, FormatError> {
        match self.array()? {
            [byte @ 0..=3] => Ok(Mode {
                one_time: byte & 1 != 0,
                kem: byte & 2 != 0,
            }),
            _ => Err(FormatError::InvalidField),
        }
    }

    pub(crate) fn end(self) -> Result<(), FormatError> {
        match self.0 {
            [] => Ok(()),
            _ => Err(FormatError::TrailingBytes),
        }
    }
}

/// An encoding with secrets in it.
pub(crate) struct SecretWriter(pub(crate) Zeroizing<Vec<u8>>);

impl SecretWriter {
    pub(crate) fn new(kind: Kind) -> Self {
        let mut bytes = Vec::with_capacity(512);
        bytes.extend(kind.prefix());
        Self(Zeroizing::new(bytes))
    }

    pub(crate) fn put(&mut self, field: &[u8]) {
        // Left to itself, a `Vec` that grows frees its old buffer unwiped.
        if self.0.capacity() - self.0.len() < field.len() {
            let mut larger = Vec::with_capacity(2 * (self.0.len() + field.len()));
            larger.extend_from_slice(&self.0);
            self.0 = Zeroizing::new(larger);
        }
        self.0.extend_from_slice(field);
    }

    pub(crate) fn put_number(&mut self, number: u64) {
        self.put(&number.to_be_bytes());
    }
}
