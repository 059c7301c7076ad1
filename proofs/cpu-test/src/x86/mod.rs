//! The test of x86-64, on this processor.

mod cases;
mod machine;
mod samples;

use crate::choices::SEED;
use crate::{Error, lean};
use fastrand::Rng;
use iced_x86::{Code, EncodingKind};
use machine::Machine;
use skye_decoder::{decode, exports, lean_module};
use std::path::Path;

/// Two tests, since many processors can run only the first.
#[derive(Clone, Copy, PartialEq)]
pub enum Suite {
    /// All that needs no AVX-512, on 16 vector registers of 256 bits.
    Avx2,
    /// Every vector instruction, on 32 registers of 512 bits.
    Avx512,
}

impl Suite {
    fn has(self, code: Code) -> bool {
        let without = match self {
            Self::Avx2 => EncodingKind::EVEX,
            Self::Avx512 => EncodingKind::Legacy,
        };
        code.encoding() != without
    }

    /// The number of vector registers, and the bytes in each.
    fn vectors(self) -> (usize, usize) {
        match self {
            Self::Avx2 => (16, 32),
            Self::Avx512 => (32, 64),
        }
    }
}

pub fn test(suite: Suite, rlib: &[u8], project: &Path) -> Result<(), Error> {
    let (name, program) = match suite {
        Suite::Avx2 => ("samples", "X86"),
        Suite::Avx512 => ("avx512", "Avx512"),
    };
    let mut machine = Machine::new(suite)?;
    let rng = &mut Rng::with_seed(SEED);
    let mut function = samples::function(rng, suite)?;
    function.name = name.to_owned();
    let lines = decode(&function)?;

    for export in exports(rlib)? {
        let mut code = decode(&export)?;
        code.retain(|line| suite.has(line.instruction.code()));
        samples::check_coverage(&lines, &code)?;
    }

    let mut records = Vec::new();
    for line in &lines {
        cases::record(&mut records, &mut machine, rng, &function, line)?;
    }
    lean::compare(project, program, lean_module(&function, &lines), &records)
}
