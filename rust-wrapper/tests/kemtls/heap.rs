//! Watching the heap, although all connections of a process share their spare buffers.

use crate::setup::Setup;
use crate::support::allocator;
use std::process::Command;

/// The most that the spare buffers of one thread take.
pub const SPARES: usize = 256 << 10;

/// Runs the body of the test with this name in a process of its own.
pub fn alone(test: &str, body: impl FnOnce()) {
    const FLAG: &str = "KEMTLS_TEST_IS_ALONE";
    if std::env::var_os(FLAG).is_some() {
        return body();
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    let command = command.env(FLAG, "").args(["--exact", test, "--nocapture"]);
    let output = command.output().unwrap();
    let [out, log] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(out.contains("ok. 1 passed"), "{out}{log}");
    print!("{log}");
}

/// Runs `work`, and then has the spare buffers that it left freed, by pushing them out with others.
pub fn freeing_spares(work: impl FnOnce()) {
    let setup = Setup::anonymous();
    let mut others = [(); 4].map(|()| setup.connected().0);
    for other in &mut others {
        other.send(&[0; SPARES / 4]).unwrap();
    }
    work();
    for other in &mut others {
        other.consume_outgoing(usize::MAX);
    }
}

/// The bytes that this thread holds, with the spare buffers always the same.
pub fn settled() -> isize {
    freeing_spares(|| ());
    allocator::held()
}
