//! Answers each state on its standard input with the state after one instruction.

use std::io;

#[cfg(all(target_arch = "aarch64", target_os = "linux"))]
mod machine;

#[cfg(all(target_arch = "aarch64", target_os = "linux"))]
fn main() -> io::Result<()> {
    use io::BufRead;
    let mut machine = machine::Machine::new()?;
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    while !input.fill_buf()?.is_empty() {
        let mut message = skye_arm_runner::Message::read(&mut input)?;
        machine.run(&mut message)?;
        message.write(&mut output)?;
    }
    Ok(())
}

#[cfg(not(all(target_arch = "aarch64", target_os = "linux")))]
fn main() -> io::Result<()> {
    Err(io::Error::other("this program is for AArch64 Linux"))
}
