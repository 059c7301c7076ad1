//! The values of `STRICT`, `FRESH` and `JOBS`. An empty one counts as not given.

use std::num::NonZeroUsize;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}={1} is neither on (1, true, yes, on) nor off (0, false, no, off)")]
    Switch(&'static str, String),
    #[error("JOBS={0} is not a whole number above 0")]
    Jobs(String),
}

pub fn switch(name: &'static str, value: &str) -> Result<bool, Error> {
    match &*value.trim().to_lowercase() {
        "1" | "true" | "yes" | "y" | "on" => Ok(true),
        "" | "0" | "false" | "no" | "n" | "off" => Ok(false),
        _ => Err(Error::Switch(name, value.into())),
    }
}

pub fn jobs(value: &str) -> Result<NonZeroUsize, Error> {
    match value.trim() {
        "" => Ok(std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)),
        number => number.parse().map_err(|_| Error::Jobs(value.into())),
    }
}
