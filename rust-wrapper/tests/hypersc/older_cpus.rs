//! On older CPUs the dependencies choose other code, which takes other amounts of stack.

use crate::support::rerun::{PLAIN_CPU, assert_passes_on, assert_passes_on_other_cpus};

#[test]
fn version_1_opens_on_each() {
    assert_passes_on_other_cpus("stored::version_1_opens");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised code copies secrets freely")]
fn no_secret_is_left_without_avx2_and_aes() {
    assert_passes_on(PLAIN_CPU, "residue::no_call_leaves_a_secret");
}

#[test]
#[cfg(feature = "std")]
#[cfg_attr(debug_assertions, ignore = "unoptimised code copies secrets freely")]
fn a_stream_opens_on_each_and_leaves_no_secret_without_avx2() {
    assert_passes_on_other_cpus("stream::agreement::version_1_opens");
    assert_passes_on(PLAIN_CPU, "stream::residue::no_piece_leaves_a_secret");
}
