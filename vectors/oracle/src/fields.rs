//! One line of input, checked.

use serde_json::{Map, Value};

/// The longest line and the longest output, in bytes.
pub const LIMIT: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Malformed {
    #[error("the line is longer than {LIMIT} bytes")]
    TooLong,
    #[error("the line is not UTF-8: {0}")]
    Encoding(#[from] std::str::Utf8Error),
    #[error("the line is not a JSON object: {0}")]
    Json(#[from] serde_json::Error),
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("`op` must be one of {0:?}")]
    Op(Vec<&'static str>),
    #[error("`{0}` must be a string of {1} hex digits")]
    Bytes(String, usize),
    #[error("`{0}` must be a string of hex digits, two for each byte")]
    Hex(String),
    #[error("`{0}` must be a list")]
    List(&'static str),
    #[error("`{0}` must be an integer from 0 to {1}")]
    Number(&'static str, usize),
}

/// Fields that an operation does not ask for are ignored.
pub struct Fields(Map<String, Value>);

fn hex_array<const N: usize>(name: String, value: &Value) -> Result<[u8; N], Malformed> {
    let mut bytes = [0; N];
    let decoded = value
        .as_str()
        .and_then(|text| hex::decode_to_slice(text, &mut bytes).ok());
    decoded.map(|()| bytes).ok_or(Malformed::Bytes(name, 2 * N))
}

fn hex_string(name: String, value: &Value) -> Result<Vec<u8>, Malformed> {
    let decoded = value.as_str().and_then(|text| hex::decode(text).ok());
    decoded.ok_or(Malformed::Hex(name))
}

// Some are used only by protocols that a feature can leave out.
#[allow(dead_code)]
impl Fields {
    /// `None` for a blank line.
    pub fn parse(line: &[u8]) -> Result<Option<Self>, Malformed> {
        let line = str::from_utf8(line)?.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self(serde_json::from_str(line)?)))
    }

    pub fn get(&self, name: &'static str) -> Result<&Value, Malformed> {
        self.0.get(name).ok_or(Malformed::Missing(name))
    }

    pub fn bytes<const N: usize>(&self, name: &'static str) -> Result<[u8; N], Malformed> {
        hex_array(name.into(), self.get(name)?)
    }

    /// `None` for `null`.
    pub fn optional<const N: usize>(
        &self,
        name: &'static str,
    ) -> Result<Option<[u8; N]>, Malformed> {
        let present = !self.get(name)?.is_null();
        present.then(|| self.bytes(name)).transpose()
    }

    /// Bytes of any length.
    pub fn string(&self, name: &'static str) -> Result<Vec<u8>, Malformed> {
        hex_string(name.into(), self.get(name)?)
    }

    pub fn list<const N: usize>(&self, name: &'static str) -> Result<Vec<[u8; N]>, Malformed> {
        self.each(name, hex_array)
    }

    pub fn strings(&self, name: &'static str) -> Result<Vec<Vec<u8>>, Malformed> {
        self.each(name, hex_string)
    }

    fn each<T>(
        &self,
        name: &'static str,
        decode: fn(String, &Value) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let items = self.get(name)?.as_array().ok_or(Malformed::List(name))?;
        items
            .iter()
            .enumerate()
            .map(|(i, item)| decode(format!("{name}[{i}]"), item))
            .collect()
    }

    pub fn number(&self, name: &'static str, most: usize) -> Result<usize, Malformed> {
        let number = self
            .get(name)?
            .as_u64()
            .and_then(|number| usize::try_from(number).ok());
        number
            .filter(|&number| number <= most)
            .ok_or(Malformed::Number(name, most))
    }
}
