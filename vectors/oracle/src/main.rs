//! Answers each JSON line of standard input with one line, as `vectors/README.md` describes.

mod fields;
mod protocols;

use fields::{Fields, LIMIT, Malformed};
use protocols::Implementation;
use serde_json::Value;
use skye_crypto::Backend;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::process::ExitCode;

const USAGE: &str = "usage: oracle spec|neon|avx512|vaes|aesni|portable < requests.jsonl";

fn choose() -> Result<Implementation, String> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match &arguments[..] {
        [name] if name == "spec" => Ok(Implementation::Specification),
        [name] => {
            let backend = Backend::ALL
                .iter()
                .find(|backend| *name == *backend.to_string());
            backend
                .ok_or(USAGE)?
                .force()
                .map_err(|error| format!("oracle: {error}"))?;
            Ok(Implementation::Library)
        }
        _ => Err(USAGE.into()),
    }
}

fn serve(
    implementation: Implementation,
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        if input
            .by_ref()
            .take(LIMIT as u64 + 1)
            .read_until(b'\n', &mut line)?
            == 0
        {
            return Ok(());
        }
        let request = if line.len() > LIMIT && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Err(Malformed::TooLong)
        } else {
            Fields::parse(&line)
        };
        let answer = |fields| protocols::answer(&fields, implementation);
        let (field, text) = match request.map(|fields| fields.map(answer)) {
            Ok(None) => continue,
            Ok(Some(Ok(bytes))) => ("output", hex::encode(bytes)),
            Ok(Some(Err(refusal))) => ("error", refusal.to_string()),
            Err(malformed) => ("error", malformed.to_string()),
        };
        writeln!(output, "{{\"{field}\": {}}}", Value::String(text))?;
        output.flush()?;
    }
}

fn main() -> ExitCode {
    match choose()
        .map(|implementation| serve(implementation, io::stdin().lock(), io::stdout().lock()))
    {
        Err(message) => {
            eprintln!("{message}");
            ExitCode::from(2)
        }
        Ok(Err(error)) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("oracle: {error}");
            ExitCode::FAILURE
        }
        Ok(_) => ExitCode::SUCCESS,
    }
}
