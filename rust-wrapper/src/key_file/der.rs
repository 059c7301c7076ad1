//! Telling what a file in DER is.

use super::Fault;
use alloc::vec::Vec;
use pkcs8::der::{AnyRef, Decode, Tag, Tagged};

pub(crate) enum Form {
    Spki,
    Pkcs8,
    Sec1,
    /// It spells out its curve.
    Sec1WithParameters,
}

pub(crate) fn decode<'a, T: Decode<'a>>(der: &'a [u8]) -> Result<T, Fault> {
    T::from_der(der).map_err(|_| Fault::Der)
}

/// Tells the forms apart by their outermost fields, and names what is often mistaken for them.
pub(crate) fn form(der: &[u8]) -> Result<Form, Fault> {
    use Tag::{BitString, Integer, OctetString, Sequence};
    // Version 3, after a length of two bytes or BER's indefinite one, which the library refuses.
    if let [0x30, 0x82, _, _, 2, 1, 3, 0x30, ..] | [0x30, 0x80, 2, 1, 3, 0x30, ..] = der {
        return Err(Fault::Pkcs12);
    }
    let fields: Vec<AnyRef> = decode(der)?;
    let tags: Vec<_> = fields.iter().map(Tagged::tag).collect();
    let is_sequence = |field: &AnyRef| decode::<Vec<AnyRef>>(field.value()).is_ok();
    match tags[..] {
        [Sequence, BitString] => Ok(Form::Spki),
        [Integer, Sequence, OctetString, ..] => Ok(Form::Pkcs8),
        [Integer, OctetString, _, ..] if is_sequence(&fields[2]) => Ok(Form::Sec1WithParameters),
        [Integer, OctetString, ..] => Ok(Form::Sec1),
        [Integer, Integer, ..] => Err(Fault::WrongAlgorithm),
        [Sequence, OctetString] => Err(Fault::Encrypted),
        [Sequence, Sequence, BitString] => Err(Fault::Certificate),
        _ => Err(Fault::Der),
    }
}
