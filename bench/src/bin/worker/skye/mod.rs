//! Key derivation: our back ends, the CPU's limit, and other libraries.

mod inputs;
mod limit;
mod ours;
mod peers;
#[cfg(target_arch = "x86_64")]
mod wide_ctr;
#[cfg(not(target_arch = "x86_64"))]
mod wide_ctr {
    pub fn time(_: crate::run::Run) -> Option<std::time::Duration> {
        None
    }
}

use crate::run::{Answer, Run};
use anyhow::Result;
use skye_crypto::Backend;

pub fn answer(run: Run) -> Result<Answer> {
    let (workload, implementation) = (run.workload, run.implementation);
    let backend = Backend::ALL
        .iter()
        .find(|backend| backend.to_string() == implementation);
    let time = match backend {
        Some(backend) if backend.force().is_err() => None,
        Some(&backend) if workload == "limit" => limit::time(backend, run),
        Some(_) => Some(ours::time(workload, run)?),
        None if matches!(implementation, "ctr-256" | "ctr-512") => wide_ctr::time(run),
        None => Some(peers::time(workload, implementation, run)?),
    };
    Ok(time.map_or(Answer::Unavailable, Answer::Time))
}
