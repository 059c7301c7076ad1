//! MuDH and sessions, and their peers.

mod handshake;
mod session;

use crate::{Answer, Run};
use anyhow::{Result, bail};

const INFO: &[u8] = b"skye-bench";

pub fn answer(run: Run) -> Result<Answer> {
    Ok(Answer::Time(match run.workload {
        "initiator" | "responder" => handshake::time(run)?,
        "send" | "two-way" => session::time(run)?,
        other => bail!("no workload {other:?}"),
    }))
}
