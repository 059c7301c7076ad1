//! One line of input, checked.

use serde_json::{Map, Value};

/// The longest line and the longest output, in bytes.
pub const LIMIT: usize = 16 << 20;

pub enum Request {
    ButterKnife {
        key: [u8; 16],
        tweak: [u8; 16],
        block: [u8; 16],
    },
    FExp {
        key: [u8; 16],
        gamma: [u8; 32],
        length: usize,
    },
    Skye {
        dh: Vec<[u8; 32]>,
        gamma: [u8; 32],
        length: usize,
    },
    Chain {
        key: [u8; 16],
        id: [u8; 16],
        steps: usize,
    },
}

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
    #[error("`op` must be \"butterknife\", \"fexp\", \"skye\" or \"chain\"")]
    Op,
    #[error("`{0}` must be a string of {1} hex digits")]
    Bytes(String, usize),
    #[error("`{0}` must be a list")]
    List(&'static str),
    #[error("`{0}` must be an integer from 0 to {1}")]
    Number(&'static str, usize),
}

struct Fields(Map<String, Value>);

fn hex_array<const N: usize>(name: String, value: &Value) -> Result<[u8; N], Malformed> {
    let mut bytes = [0; N];
    let decoded = value
        .as_str()
        .and_then(|text| hex::decode_to_slice(text, &mut bytes).ok());
    decoded.map(|()| bytes).ok_or(Malformed::Bytes(name, 2 * N))
}

impl Fields {
    fn get(&self, name: &'static str) -> Result<&Value, Malformed> {
        self.0.get(name).ok_or(Malformed::Missing(name))
    }

    fn bytes<const N: usize>(&self, name: &'static str) -> Result<[u8; N], Malformed> {
        hex_array(name.into(), self.get(name)?)
    }

    fn list<const N: usize>(&self, name: &'static str) -> Result<Vec<[u8; N]>, Malformed> {
        let items = self.get(name)?.as_array().ok_or(Malformed::List(name))?;
        items
            .iter()
            .enumerate()
            .map(|(i, item)| hex_array(format!("{name}[{i}]"), item))
            .collect()
    }

    fn number(&self, name: &'static str, most: usize) -> Result<usize, Malformed> {
        let number = self
            .get(name)?
            .as_u64()
            .and_then(|number| usize::try_from(number).ok());
        number
            .filter(|&number| number <= most)
            .ok_or(Malformed::Number(name, most))
    }
}

impl Request {
    /// `None` for a blank line. Fields that the operation does not take are ignored.
    pub fn parse(line: &[u8]) -> Result<Option<Self>, Malformed> {
        let line = str::from_utf8(line)?.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return Ok(None);
        }
        let fields = Fields(serde_json::from_str(line)?);
        Ok(Some(match fields.get("op")?.as_str() {
            Some("butterknife") => Self::ButterKnife {
                key: fields.bytes("key")?,
                tweak: fields.bytes("tweak")?,
                block: fields.bytes("block")?,
            },
            Some("fexp") => Self::FExp {
                key: fields.bytes("key")?,
                gamma: fields.bytes("gamma")?,
                length: fields.number("length", LIMIT)?,
            },
            Some("skye") => Self::Skye {
                dh: fields.list("dh")?,
                gamma: fields.bytes("gamma")?,
                length: fields.number("length", LIMIT)?,
            },
            Some("chain") => Self::Chain {
                key: fields.bytes("key")?,
                id: fields.bytes("id")?,
                steps: fields.number("steps", LIMIT / 80)?,
            },
            _ => return Err(Malformed::Op),
        }))
    }
}
